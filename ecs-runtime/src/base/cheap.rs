//! Stand-ins for parts of the standard library that cost a debug build a call or two. They are for
//! code that runs for each row.

/// As `?` on an `Option`.
macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}

/// As `bool::then`.
macro_rules! some_if {
    ($condition:expr, $value:expr) => {
        if $condition { Some($value) } else { None }
    };
}

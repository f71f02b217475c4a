//! Implementing a trait for tuples.

/// Calls a macro for each width from 0 to 16, with a position and two type names per element.
macro_rules! for_tuples {
    ($apply:ident) => {
        for_tuples!(@grow $apply []
            0 T0 U0 1 T1 U1 2 T2 U2 3 T3 U3 4 T4 U4 5 T5 U5 6 T6 U6 7 T7 U7 8 T8 U8
            9 T9 U9 10 T10 U10 11 T11 U11 12 T12 U12 13 T13 U13 14 T14 U14 15 T15 U15);
    };
    (@grow $apply:ident [$($done:tt)*]) => {
        $apply!($($done)*);
    };
    (@grow $apply:ident [$($done:tt)*] $n:tt $t:ident $u:ident $($rest:tt)*) => {
        $apply!($($done)*);
        for_tuples!(@grow $apply [$($done)* $n $t $u] $($rest)*);
    };
}

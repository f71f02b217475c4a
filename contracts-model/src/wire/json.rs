//! Writes JSON without serde. The checker's probe runs this in the user's own build, which need
//! not have serde in it.

use std::fmt::Write;

pub(super) trait Json {
    fn write(&self, out: &mut String);
}

pub(super) struct Object<'a>(pub &'a [(&'a str, &'a dyn Json)]);

impl Json for Object<'_> {
    fn write(&self, out: &mut String) {
        out.push('{');
        for (position, (name, value)) in self.0.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { "," });
            name.write(out);
            out.push(':');
            value.write(out);
        }
        out.push('}');
    }
}

macro_rules! displayed {
    ($($ty:ty),*) => {$(
        impl Json for $ty {
            fn write(&self, out: &mut String) {
                let _ = write!(out, "{self}");
            }
        }
    )*};
}

displayed!(bool, u32, usize);

impl Json for str {
    fn write(&self, out: &mut String) {
        out.push('"');
        for c in self.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                ..' ' => _ = write!(out, "\\u{:04x}", c as u32),
                _ => out.push(c),
            }
        }
        out.push('"');
    }
}

impl Json for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (position, value) in self.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { "," });
            value.write(out);
        }
        out.push(']');
    }
}

//! Writes a [`Program`] as the JSON that its `serde` derives read.
//!
//! The checker's probe runs this in the user's own build, which need not have serde in it.

use std::fmt::Write;

use super::*;

pub trait Json {
    fn write(&self, out: &mut String);

    fn to_json(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

fn object(out: &mut String, fields: &[(&str, &dyn Json)]) {
    out.push('{');
    for (position, (name, value)) in fields.iter().enumerate() {
        out.push_str(if position == 0 { "\"" } else { ",\"" });
        out.push_str(name);
        out.push_str("\":");
        value.write(out);
    }
    out.push('}');
}

struct Object<'a>(&'a [(&'a str, &'a dyn Json)]);

impl Json for Object<'_> {
    fn write(&self, out: &mut String) {
        object(out, self.0);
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

/// The patterns are exhaustive, so a new field cannot be forgotten.
macro_rules! structs {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Json for $ty {
            fn write(&self, out: &mut String) {
                let Self { $($field),* } = self;
                object(out, &[$((stringify!($field), $field)),*]);
            }
        }
    )*};
}

structs! {
    Program { version, components, resources, messages, archetypes, systems, schedules, manifests }
    Span { line, column, end_line, end_column }
    Item { name, path, file, span }
    Waiver { lint, reason, span }
    Component { item, tracked, sparse }
    Message { item, waivers }
    Archetype { item, is_abstract, parents, members, waivers }
    Member { component, required, accessor, span, waivers }
    System { item, phases, calls, waivers }
    Phase { name, params }
    Param { name, text, span, access }
    Query { binding, exact, view, terms }
    Term { kind, component, group }
    Entry { step, span }
    Schedule { item, entries }
    Listed { index, span }
    Field { name, resource, optional, span }
    Manifest { item, archetypes, fields, systems, schedules, waivers }
}

macro_rules! enums {
    ($($ty:ident { $($variant:ident $(($value:ident))? $({ $($field:ident),* })? => $tag:literal,)* })*) => {$(
        impl Json for $ty {
            fn write(&self, out: &mut String) {
                match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => {
                        let content: &[&dyn Json] = &[$($value)? $(&Object(&[$((stringify!($field), $field)),*]))?];
                        match content {
                            [content] => object(out, &[($tag, *content)]),
                            _ => $tag.write(out),
                        }
                    })*
                }
            }
        }
    )*};
}

enums! {
    Access {
        Query(query) => "query",
        Resource { resource, writes, optional } => "resource",
        Message { message, writes } => "message",
        Removed { component } => "removed",
        Spawner { archetype } => "spawner",
        Shared { slot, name } => "shared",
        Row { component } => "row",
        Commands => "commands",
        Nothing => "nothing",
    }
    Step {
        System(system) => "system",
        Parallel(systems) => "parallel",
        Schedule(schedule) => "schedule",
    }
    TermKind {
        Read => "read",
        Write => "write",
        OptionalRead => "optional_read",
        OptionalWrite => "optional_write",
        Has => "has",
        With => "with",
        Without => "without",
        Added => "added",
        Changed => "changed",
    }
}

//! How types and systems are named.

use std::any::type_name;
use std::marker::PhantomData;

use super::text::same;
use crate::descriptor::without_arguments;

/// Starts a pair that rustc infers as a type argument, and that a name shows as `_`.
pub struct Inferred<T>(PhantomData<T>);

/// `game::Cooldown<game::Fire>` becomes `Cooldown<Fire>`.
pub fn short_name(path: &str) -> String {
    let path = hide_inferred(path);
    let is_in_segment = |c: char| c.is_alphanumeric() || "_{}".contains(c);
    let (modules, last) = path.rsplit_once("::").unwrap_or(("", &path));
    let parts = modules
        .split("::")
        .map(|part| part.trim_end_matches(is_in_segment));
    parts.chain([last]).collect()
}

fn hide_inferred(mut path: &str) -> String {
    let start = without_arguments(type_name::<(Inferred<()>, ())>());
    let mut shown = String::new();
    while let Some((before, rest)) = path.split_once(start) {
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        shown = shown + before + "_";
        path = end.map_or("", |end| &rest[end + 1..]);
    }
    shown + path
}

/// Whether a system is a function, whose one phase has its name.
pub const fn is_function(system: &str, phase: &str) -> bool {
    same(system, phase) || same(without_arguments(system), phase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_neither_modules_nor_inferred_arguments() {
        struct Hatch<A, P, B>(A, P, B);
        let path =
            type_name::<Hatch<Vec<u8>, (Inferred<(Option<u8>, u8)>, ((), u8)), Option<String>>>();
        assert_eq!(short_name(path), "Hatch<Vec<u8>, _, Option<String>>");
    }
}

//! Takes apart the names of types, as `type_name` and symbols spell them.

/// Arguments that are nested more deeply are taken as plain text, which bounds the work on a name.
const DEPTH: usize = 6;

/// `Cooldown<Fire>` is `Cooldown` and `<Fire>`. A path that starts with a bracket stays whole.
pub fn split_generic(name: &str) -> (&str, &str) {
    name.split_at(name.find('<').filter(|&at| at > 0).unwrap_or(name.len()))
}

/// `A` and `B<C>` for `Pair<A, B<C>>`.
pub fn arguments_of(name: &str) -> Vec<&str> {
    split_types(split_generic(name).1.get(1..).unwrap_or(""))
}

/// The types of `A, B<C, D>>` or `A, B)`, which is what follows an opening bracket.
pub fn split_types(list: &str) -> Vec<&str> {
    let mut types = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, character) in list.char_indices() {
        match character {
            '>' if list[..at].ends_with('-') => {}
            ',' | '>' | ')' if depth == 0 => {
                types.push(list[start..at].trim());
                start = at + 1;
            }
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    types
}

/// Pairs of a type, and the type that takes its place.
pub type Replacements<'a> = Vec<(&'a str, &'a str)>;

/// The type with these replaced, be they the whole of it or among its arguments.
pub fn replace(name: &str, replacements: &[(&str, &str)]) -> String {
    fn within(name: &str, replacements: &[(&str, &str)], depth: usize) -> String {
        if let Some(&(_, new)) = replacements.iter().find(|(old, _)| *old == name) {
            return new.to_owned();
        }
        let arguments = arguments_of(name);
        if depth == DEPTH || arguments.is_empty() {
            return name.to_owned();
        }
        let replaced = arguments
            .iter()
            .map(|it| within(it, replacements, depth + 1));
        format!(
            "{}<{}>",
            split_generic(name).0,
            Vec::from_iter(replaced).join(", ")
        )
    }
    within(name, replacements, 0)
}

/// What turns `from` into `to`, if it takes no more than replacing some of the `variables`.
pub fn replacements<'a>(
    from: &'a str,
    to: &'a str,
    variables: &[&str],
) -> Option<Replacements<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![(from, to, 0)]);
    while let Some((from, to, depth)) = pending.pop() {
        if from != to && variables.contains(&from) {
            found.push((from, to));
        } else if from != to && depth < DEPTH {
            let pairs = arguments_of(from).into_iter().zip(arguments_of(to));
            pending.extend(pairs.map(|(from, to)| (from, to, depth + 1)));
        }
    }
    (replace(from, &found) == to).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_types_stay_whole() {
        let types = split_types("dyn a::A, a::B<(u8, u8), fn() -> u8>>");
        assert_eq!(types, ["dyn a::A", "a::B<(u8, u8), fn() -> u8>"]);
    }

    #[test]
    fn only_variables_are_replaced_and_each_in_one_way() {
        let found = |from, to| replacements(from, to, &["A"]);
        assert_eq!(found("P<V<A>, B>", "P<V<C>, B>"), Some(vec![("A", "C")]));
        for (from, to) in [
            ("P<A, B>", "P<C, D>"),
            ("P<A, A>", "P<C, D>"),
            ("P<A>", "Q<C>"),
            ("P<V<A>>", "P<W<C>>"),
            ("P<AB>", "P<CB>"),
        ] {
            assert_eq!(found(from, to), None, "{from} to {to}");
        }
    }
}

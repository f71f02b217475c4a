//! Small pieces of English.

use std::fmt::Display;

/// The most names that one sentence lists.
const LISTED: usize = 8;

/// "`a`", "`a` and `b`", "`a`, `b` and `c`", with `joint` for the "and".
pub fn list(names: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(LISTED);
    let mut shown: Vec<_> = shown.map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// "1 system", "2 systems".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "; did you mean `x`?" if a known name is close, or else nothing.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let shorten = |text: &str| text.chars().take(100).collect::<String>().to_lowercase();
    let given = shorten(given);
    let known = known.into_iter();
    let scored = known.map(|name| (strsim::jaro_winkler(&given, &shorten(name)), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score > 0.8 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// Escapes control characters, so that a name cannot start a line or steer a terminal.
pub fn printable(text: &str) -> String {
    let mut printed = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printed.extend(character.escape_default());
        } else {
            printed.push(character);
        }
    }
    printed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_well_and_stay_short() {
        assert_eq!(list(["a"], "and"), "`a`");
        assert_eq!(list(["a", "b", "c"], "or"), "`a`, `b` or `c`");
        assert!(list(0..100, "and").ends_with("`7` and 92 more"));
    }

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(
            did_you_mean("shp", ["Ship", "Wreck"]),
            "; did you mean `Ship`?"
        );
        assert_eq!(did_you_mean("zebra", ["Ship", "Wreck"]), "");
    }
}

//! The source files that findings point into, and the way from lines and columns to bytes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use contracts_model::lints::Level;
use contracts_model::program::Span;

use crate::input::{MIB, read_bytes};
use crate::lints::{Finding, Skipped};

/// A finding in a larger file has no snippet.
const SIZE_LIMIT: u64 = 16 * MIB;
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Default)]
pub struct Sources(BTreeMap<String, Option<Source>>);

pub struct Source {
    /// Without a byte order mark, which rustc does not count as a column.
    pub text: String,
    /// The length of that mark, if the file has one.
    pub skipped: usize,
    line_starts: Vec<usize>,
}

impl Sources {
    pub fn read(root: &Path, findings: &[(Level, Finding)], skipped: &[Skipped]) -> Self {
        let mut sources = BTreeMap::new();
        let labels = findings
            .iter()
            .flat_map(|(_, each)| each.labels.iter().chain([&each.primary]));
        let places = labels
            .map(|label| &label.place)
            .chain(skipped.iter().map(|note| &note.place));
        for file in places.map(|place| &place.file) {
            sources.entry(file.clone()).or_insert_with(|| {
                // A manifest from a file can name anything: only source code is worth quoting.
                let path =
                    Some(root.join(file)).filter(|path| file.ends_with(".rs") && path.is_file())?;
                Some(Source::new(
                    &String::from_utf8(read_bytes(&path, SIZE_LIMIT).ok()?).ok()?,
                ))
            });
        }
        Self(sources)
    }

    pub fn get(&self, file: &str) -> Option<&Source> {
        self.0.get(file)?.as_ref()
    }
}

impl Source {
    pub fn new(file: &str) -> Self {
        let text = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text: text.to_owned(),
            skipped: file.len() - text.len(),
            line_starts: [0].into_iter().chain(breaks).collect(),
        }
    }

    /// Where a line starts, and its text without the line ending. Lines count from 1.
    pub fn line(&self, line: u32) -> Option<(usize, &str)> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        Some((start, self.text[start..].lines().next().unwrap_or("")))
    }

    /// The span's bytes in `text`, or `None` if the file has no such place.
    pub fn range(&self, span: Span) -> Option<Range<usize>> {
        let offset = |line, column: u32| {
            let (start, text) = self.line(line)?;
            let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
            Some(start + offsets.nth((column as usize).checked_sub(1)?)?)
        };
        let (start, end) = (
            offset(span.line, span.column)?,
            offset(span.end_line, span.end_column)?,
        );
        (start <= end).then_some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_after_a_byte_order_mark() {
        let source = Source::new("\u{feff}é Ship\r\n世界 Wreck\r\n");
        let text = |line, column, end_column| {
            let range = source.range(Span {
                line,
                column,
                end_line: line,
                end_column,
            });
            range.map(|range| &source.text[range])
        };
        assert_eq!(text(1, 3, 7), Some("Ship"));
        assert_eq!(text(2, 4, 9), Some("Wreck"));
        assert_eq!(
            [text(2, 4, 10), text(0, 1, 1), text(9, 1, 1), text(1, 3, 2)],
            [None; 4]
        );
    }
}

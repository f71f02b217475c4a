//! Building a message during const evaluation, which has no `format!`.

use super::each;

const CAPACITY: usize = 8192;
const CUT: &str = "\n\n(and more: `cargo contract-check` lists them all)";

pub(super) struct Text {
    bytes: [u8; CAPACITY],
    len: usize,
    is_cut: bool,
}

impl Text {
    pub const fn new() -> Self {
        Self {
            bytes: [0; CAPACITY],
            len: 0,
            is_cut: false,
        }
    }

    /// Starts a finding, below any earlier one.
    pub const fn begin(&mut self, parts: &[&str]) -> &mut Self {
        if self.len != 0 {
            self.say(&["\n\n"]);
        }
        self.say(parts)
    }

    pub const fn say(&mut self, parts: &[&str]) -> &mut Self {
        each!(part in parts => self.push(part.as_bytes()));
        self
    }

    pub const fn number(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push(&[b'0' + (number % 10) as u8]);
        self
    }

    /// Takes a part whole or not at all, so that the text stays UTF-8.
    const fn push(&mut self, mut part: &[u8]) {
        if self.is_cut {
            return;
        }
        if self.len + part.len() > CAPACITY - CUT.len() {
            self.is_cut = true;
            part = CUT.as_bytes();
        }
        let (_, free) = self.bytes.split_at_mut(self.len);
        free.split_at_mut(part.len()).0.copy_from_slice(part);
        self.len += part.len();
    }

    #[track_caller]
    pub const fn fail_unless_empty(&self) {
        if self.len != 0
            && let Ok(message) = str::from_utf8(self.bytes.split_at(self.len).0)
        {
            panic!("{}", message);
        }
    }
}

pub(super) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_of_a @ ..], [y, rest_of_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.is_empty() && b.is_empty()
}

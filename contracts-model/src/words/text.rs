//! Building a message during const evaluation, which has no `format!`.

const CAPACITY: usize = 8192;
const CUT: &str = "\n\n(and more: `cargo contract-check` lists them all)";

/// A string of limited length that a `const fn` can append to.
pub struct Text {
    bytes: [u8; CAPACITY],
    len: usize,
    is_cut: bool,
}

impl Text {
    pub(crate) const fn new() -> Self {
        Self {
            bytes: [0; CAPACITY],
            len: 0,
            is_cut: false,
        }
    }

    /// What `write` says, for callers outside const evaluation.
    pub fn string(write: impl FnOnce(&mut Self)) -> String {
        let mut text = Self::new();
        write(&mut text);
        text.as_str().to_owned()
    }

    /// Starts a message, below any earlier one.
    pub(crate) const fn begin(&mut self) -> &mut Self {
        if self.len != 0 {
            self.push(b"\n\n");
        }
        self
    }

    /// Appends the template, with one of `values` in place of each `{}`. It is called by [`say!`].
    pub(super) const fn fill(&mut self, template: &str, mut values: &[&str]) {
        let (mut rest, mut literal) = (template.as_bytes(), 0);
        while literal < rest.len() {
            if let (before, [b'{', b'}', after @ ..]) = rest.split_at(literal) {
                let (value, later) = values.split_first().expect("each `{}` has a value");
                self.push(before);
                self.push(value.as_bytes());
                (rest, values, literal) = (after, later, 0);
            } else {
                literal += 1;
            }
        }
        self.push(rest);
    }

    pub(super) const fn number(&mut self, number: usize) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push(&[b'0' + (number % 10) as u8]);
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

    pub(super) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => panic!("parts are taken whole"),
        }
    }

    /// In const evaluation, this panic is the compile error.
    #[track_caller]
    pub(crate) const fn fail_unless_empty(&self) {
        if self.len != 0 {
            panic!("{}", self.as_str());
        }
    }
}

/// `write!` for a [`Text`], with `{}` for each `&str`.
macro_rules! say {
    ($text:expr, $template:expr $(, $value:expr)* $(,)?) => {
        $text.fill($template, &[$($value),*])
    };
}
pub(super) use say;

/// `==`, which a `const fn` cannot use on strings.
pub(crate) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_of_a @ ..], [y, rest_of_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.is_empty() && b.is_empty()
}

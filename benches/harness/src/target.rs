//! Bounds on a measured ratio, and the table that judges them.

use crate::report::Table;

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Bound {
    pub fn holds(self, measured: f64) -> bool {
        match self {
            Self::AtLeast(bound) => measured >= bound,
            Self::AtMost(bound) => measured <= bound,
        }
    }

    pub fn verdict(self, measured: f64) -> &'static str {
        if self.holds(measured) {
            "met"
        } else {
            "**missed**"
        }
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::AtLeast(bound) => write!(out, "≥ {bound}"),
            Self::AtMost(bound) => write!(out, "≤ {bound}"),
        }
    }
}

/// A table of ratios between two measurements.
pub struct Comparisons(pub Table);

impl Default for Comparisons {
    fn default() -> Self {
        Self(Table::new([
            "measurement",
            "result",
            "against",
            "ratio",
            "target",
            "verdict",
        ]))
    }
}

impl Comparisons {
    /// Adds a row that wants `result / against.1` to be at most `bound`.
    pub fn add(
        &mut self,
        what: &str,
        unit: &str,
        result: f64,
        against: (&str, f64),
        bound: Option<f64>,
    ) {
        let amount = |value| format!("{} {unit}", crate::report::figure(value));
        let (ratio, bound) = (result / against.1, bound.map(Bound::AtMost));
        self.0.row([
            what.to_owned(),
            amount(result),
            format!("{}: {}", against.0, amount(against.1)),
            format!("{ratio:.2}"),
            bound.map(|bound| bound.to_string()).unwrap_or_default(),
            bound.map_or("", |bound| bound.verdict(ratio)).to_owned(),
        ]);
    }
}

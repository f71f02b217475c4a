//! The waves file. Each value is checked as it is parsed, so that a mistake of sense gets a line
//! number, as one of syntax does.

use std::fmt::Display;
use std::ops::{Deref, RangeInclusive};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::creeps::Breed;

/// There is at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Waves(#[serde(deserialize_with = "waves")] Vec<Wave>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    #[serde(deserialize_with = "rest")]
    pub rest: f32,
    #[serde(deserialize_with = "groups")]
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub breed: Breed,
    #[serde(deserialize_with = "count")]
    pub count: u32,
    #[serde(deserialize_with = "health")]
    pub health: u32,
    #[serde(deserialize_with = "gap")]
    pub gap: f32,
}

impl Waves {
    /// An error names the file and the line, and quotes that line.
    pub fn parse(file: &str, text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Err(format!("{file} is empty, and needs a list of waves"));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        ron::from_str(&text).map_err(|error| {
            let ron::error::Position { line, col } = error.span.start;
            let mut message = format!("{file}:{line}:{col}: {}", error.code);
            // With the line before, since what is missing from one line is noticed on the next.
            for (number, quoted) in (1..=line).zip(text.lines()).skip(line.saturating_sub(2)) {
                let quoted = quoted.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
                message += &format!("\n{number:>4} | {quoted:.200}");
            }
            message
        })
    }
}

impl Default for Waves {
    fn default() -> Self {
        Self::parse("waves.ron", include_str!("../waves.ron")).unwrap_or_else(|e| panic!("{e}"))
    }
}

impl Deref for Waves {
    type Target = [Wave];

    fn deref(&self) -> &[Wave] {
        &self.0
    }
}

impl Wave {
    /// The group of the creep that sets out after `sent` others.
    pub fn group_of(&self, sent: u32) -> Option<Group> {
        let mut through = 0;
        self.groups.iter().copied().find(|group| {
            through += group.count;
            sent < through
        })
    }
}

fn waves<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Wave>, D::Error> {
    let waves = Vec::deserialize(from)?;
    within("the number of waves", waves.len(), 1..=100).map(|_| waves)
}

fn groups<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Group>, D::Error> {
    let groups = Vec::deserialize(from)?;
    within("the number of groups", groups.len(), 1..=10).map(|_| groups)
}

fn rest<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within("`rest`", f32::deserialize(from)?, 0.0..=600.0)
}

fn count<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    whole("`count`", f64::deserialize(from)?, 500)
}

fn health<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    whole("`health`", f64::deserialize(from)?, 1_000_000)
}

fn gap<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within("`gap`", f32::deserialize(from)?, 0.02..=60.0)
}

/// Parsed as a `u32`, `8.5` would get only "expected comma".
fn whole<E: Error>(what: &str, value: f64, most: u32) -> Result<u32, E> {
    if within(what, value, 1.0..=most.into())?.fract() != 0.0 {
        return Err(E::custom(format!("{what} must be a whole number, and is {value}")));
    }
    Ok(value as u32)
}

fn within<T: PartialOrd + Display, E: Error>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, E> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(E::custom(format!("{what} must be from {least} to {most}, and is {value}")))
}

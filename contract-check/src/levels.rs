//! Lint levels, from the defaults, `Cargo.toml` and the command line.

use anyhow::{Context, Result, bail, ensure};
use contracts_model::lints::{Level, Lint};
use serde_json::Value;

use crate::lints;

/// Stands for every lint that would otherwise warn.
const WARNINGS: &str = "warnings";

/// The settings of one source. A later one wins.
#[derive(Default)]
pub struct Levels(Vec<(&'static str, Level)>);

impl Levels {
    pub fn from_flags(flags: &[(Level, String)]) -> Result<Self> {
        let mut levels = Self::default();
        for (level, names) in flags {
            for name in names.split(',') {
                levels.set(name.trim(), *level)?;
            }
        }
        Ok(levels)
    }

    /// Reads the `contract-check` table of a package's or a workspace's `metadata`.
    pub fn from_metadata(metadata: &Value) -> Result<Self> {
        const FORM: &str = r#"write one line for each lint, such as `dead_optional = "deny"`"#;
        let mut levels = Self::default();
        let tables = ["contract_check", "contract-check"].map(|key| metadata.get(key));
        for table in tables.into_iter().flatten() {
            let fault = || format!("it is not a table; {FORM}");
            for (name, value) in table.as_object().with_context(fault)? {
                let mut known = [Level::Allow, Level::Warn, Level::Deny].into_iter();
                let Some(level) = known.find(|level| value == level.name()) else {
                    bail!(r#"`{name} = {value}` is not "allow", "warn" or "deny"; {FORM}"#);
                };
                levels.set(name, level)?;
            }
        }
        Ok(levels)
    }

    fn set(&mut self, name: &str, level: Level) -> Result<()> {
        if name == WARNINGS {
            self.0.push((WARNINGS, level));
            return Ok(());
        }
        let lint = lints::named(name)?;
        ensure!(
            lint.is_waivable() || level == Level::Deny,
            "`{}` is always an error: a program that has it cannot run",
            lint.name
        );
        self.0.push((lint.name, level));
        Ok(())
    }
}

/// A lint's level under these sources, of which a later one wins.
pub fn level_of(lint: &Lint, sources: &[&Levels]) -> Level {
    let latest = |name: &str| {
        let mut settings = sources.iter().flat_map(|source| &source.0);
        Some(settings.rfind(|setting| setting.0 == name)?.1)
    };
    match latest(lint.name).unwrap_or(lint.default) {
        Level::Warn => latest(WARNINGS).unwrap_or(Level::Warn),
        level => level,
    }
}

/// Whether one of these sources sets the lint by its own name.
pub fn is_set(lint: &Lint, sources: &[&Levels]) -> bool {
    let mut settings = sources.iter().flat_map(|source| &source.0);
    settings.any(|setting| setting.0 == lint.name)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn table(table: Value) -> Result<Levels> {
        Levels::from_metadata(&json!({ "contract-check": table }))
    }

    fn level(name: &str, sources: &[&Levels]) -> Level {
        level_of(lints::named(name).unwrap(), sources)
    }

    #[test]
    fn the_later_source_wins() {
        let deny = table(json!({ "dead-optional": "deny" })).unwrap();
        let allow = Levels::from_flags(&[(Level::Allow, "dead_optional".into())]).unwrap();
        assert_eq!(level("dead_optional", &[]), Level::Warn);
        assert_eq!(level("dead_optional", &[&deny, &allow]), Level::Allow);
        assert_eq!(level("dead_optional", &[&allow, &deny]), Level::Deny);
    }

    #[test]
    fn denying_warnings_leaves_allowed_lints_alone() {
        let strict = table(json!({ "warnings": "deny" })).unwrap();
        assert_eq!(level("dead_optional", &[&strict]), Level::Deny);
        assert_eq!(level("unused_component", &[&strict]), Level::Allow);
    }

    #[test]
    fn a_wrong_table_names_its_fault() {
        let error = |value| table(value).err().unwrap().to_string();
        assert!(error(json!({ "dead_optinal": "deny" })).contains("mean `dead_optional`"));
        assert!(error(json!({ "deny": ["dead_optional"] })).contains("one line for each lint"));
        assert!(error(json!({ "missing_resource": "warn" })).contains("always an error"));
        assert!(error(json!(3)).contains("not a table"));
    }
}

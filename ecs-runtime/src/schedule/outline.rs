//! A manifest's schedules, as text.

use std::fmt;

use crate::declare::{EntryDesc, ManifestDesc, StepDesc, SystemDesc};

pub(crate) struct Outline(pub &'static ManifestDesc);

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        list(f, "tick", self.0.systems)?;
        let mut others = self.0.schedules.iter();
        others.try_for_each(|(schedule, _)| list(f, schedule.name, schedule.entries))
    }
}

fn list(f: &mut fmt::Formatter<'_>, title: &str, entries: &'static [EntryDesc]) -> fmt::Result {
    writeln!(f, "{title}")?;
    EntryDesc::walk(entries).try_for_each(|(depth, step)| {
        let indent = 2 * (depth + 1);
        match *step {
            StepDesc::System(only) => system(f, indent, only),
            StepDesc::Schedule(nested) => writeln!(f, "{:indent$}{}", "", nested.name),
            StepDesc::Parallel(group) => {
                writeln!(f, "{:indent$}parallel", "")?;
                group
                    .iter()
                    .try_for_each(|member| system(f, indent + 2, member))
            }
        }
    })
}

fn system(f: &mut fmt::Formatter<'_>, indent: usize, system: &SystemDesc) -> fmt::Result {
    write!(f, "{:indent$}{}", "", system.name)?;
    let phases: Vec<_> = system.phases.iter().map(|phase| phase.name).collect();
    if phases != [system.name] {
        write!(f, " ({})", phases.join(", "))?;
    }
    writeln!(f)
}

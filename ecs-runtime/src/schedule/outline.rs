//! A manifest's schedules, as text.

use std::fmt;

use contracts_model::words::is_function;

use crate::declare::{EntryDesc, KeptStep, ManifestDesc, StepDesc, SystemDesc};

pub(crate) struct Outline(pub &'static ManifestDesc);

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        list(f, "tick", self.0.systems)?;
        for (schedule, _) in self.0.schedules {
            list(f, schedule.name, schedule.entries)?;
        }
        match self.0.on_load {
            [] => Ok(()),
            entries => list(f, "on_load", entries),
        }
    }
}

fn list(f: &mut fmt::Formatter<'_>, title: &str, entries: &'static [EntryDesc]) -> fmt::Result {
    writeln!(f, "{title}")?;
    steps(f, 2, &KeptStep::list(entries))
}

fn steps(f: &mut fmt::Formatter<'_>, indent: usize, list: &[KeptStep]) -> fmt::Result {
    for step in list {
        write!(f, "{:indent$}", "")?;
        match step.entry.step {
            StepDesc::System(only) => system(f, only)?,
            StepDesc::Schedule(nested) => writeln!(f, "{}", nested.name)?,
            StepDesc::Without(nested, names) => {
                writeln!(f, "{} without {}", nested.name, names.join(", "))?;
            }
            StepDesc::Guard(guard) => {
                f.write_str(if guard.repeats { "repeat " } else { "when " })?;
                system(f, guard.condition)?;
            }
            StepDesc::Parallel(_) => {
                writeln!(f, "parallel")?;
                for member in &step.systems {
                    write!(f, "{:indent$}  ", "")?;
                    system(f, member)?;
                }
            }
        }
        steps(f, indent + 2, &step.nested)?;
    }
    Ok(())
}

fn system(f: &mut fmt::Formatter<'_>, system: &SystemDesc) -> fmt::Result {
    f.write_str(&system.full_name())?;
    let phases: Vec<_> = system.phases.iter().map(|phase| phase.name).collect();
    if !matches!(phases[..], [only] if is_function(system.name, only)) {
        write!(f, " ({})", phases.join(", "))?;
    }
    writeln!(f)
}

//! Generic systems: which systems of a program come from one definition.

use std::collections::BTreeMap;

use contracts_model::program::{Program, Span, System};

use crate::type_names::split_generic;

/// A generic system, with its instantiations.
#[derive(Default)]
pub struct Generic {
    /// The definition, such as `cool<T>`, which has no phases. That of a crate outside the
    /// workspace is not recorded.
    pub template: Option<usize>,
    /// Those that some list names, such as `cool<Shot>`.
    pub instances: Vec<usize>,
}

/// The generic systems of a program.
pub struct Generics<'a>(BTreeMap<(&'a str, Span, &'a str), Generic>);

impl<'a> Generics<'a> {
    pub(super) fn new(program: &'a Program) -> Self {
        let mut generics = BTreeMap::<_, Generic>::new();
        for (index, system) in program.systems.iter().enumerate() {
            let Some(key) = key(system) else { continue };
            let generic = generics.entry(key).or_default();
            match is_template(system) {
                true => generic.template = Some(index),
                false => generic.instances.push(index),
            }
        }
        Self(generics)
    }

    /// The generic system of which this is the template or an instantiation.
    pub fn of(&self, system: &'a System) -> Option<&Generic> {
        self.0.get(&key(system)?)
    }

    /// The instantiations of a template. Any other system has none.
    pub fn instances_of(&self, system: &'a System) -> &[usize] {
        let generic = self.of(system).filter(|_| is_template(system));
        generic.map_or(&[], |generic| &generic.instances)
    }
}

/// By place, since a module that two targets share has two paths. `None` if it is not generic.
fn key(system: &System) -> Option<(&str, Span, &str)> {
    let (name, arguments) = split_generic(&system.item.name);
    (!arguments.is_empty()).then_some((&system.item.file, system.item.span, name))
}

pub fn is_template(system: &System) -> bool {
    system.phases.is_empty() && key(system).is_some()
}

/// A system's name as a list takes it: `cool::<Shot>` for `cool<Shot>`.
pub fn as_listed(name: &str) -> String {
    name.replacen('<', "::<", 1)
}

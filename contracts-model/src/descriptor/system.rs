//! A system and its parameters.

use std::any::{TypeId, type_name};

use super::{Access, RuntimeData, Site, Span, WaiverDesc};
use crate::words::short_name;

pub struct SystemDesc<'a> {
    /// A generic system's has its arguments as a list spells them, if one does. Const evaluation
    /// has no other way to know them; elsewhere use [`full_name`](Self::full_name).
    pub name: &'a str,
    pub site: Site<'a>,
    pub identity: Identity,
    pub phases: &'a [PhaseDesc<'a>],
    /// The method names that the body mentions, separated by spaces.
    pub calls: &'a str,
    pub waivers: &'a [WaiverDesc<'a>],
    pub runtime: RuntimeData<'a>,
}

/// Which system it is, and of what sort.
#[derive(Clone, Copy)]
pub struct Identity {
    pub id: TypeId,
    /// For an instantiation of a generic system, its path with its arguments.
    pub instance: Option<fn() -> &'static str>,
    pub is_condition: bool,
}

impl Identity {
    pub const fn of<S: 'static>() -> Self {
        Self {
            id: TypeId::of::<S>(),
            instance: None,
            is_condition: false,
        }
    }
}

/// One method of a system with state. A function has one phase, with its own name.
pub struct PhaseDesc<'a> {
    pub name: &'a str,
    pub params: &'a [ParamDesc<'a>],
}

#[derive(Clone, Copy)]
pub struct ParamDesc<'a> {
    /// Empty for the query behind an `#[each]` or `#[each_block]`. That of a field of a
    /// [group](Access::Group) starts with a dot, to follow the group's own.
    pub name: &'a str,
    /// The type, as it was written. Empty for an element of a tuple.
    pub text: &'a str,
    /// A field has none, since it may be in another file than its system.
    pub span: Span,
    pub access: Access<'a>,
}

impl ParamDesc<'_> {
    pub const fn is_field(&self) -> bool {
        matches!(self.name.as_bytes(), [b'.', ..])
    }
}

impl<'a> SystemDesc<'a> {
    /// A step with no waivers, which the type `S` stands for.
    pub const fn of<S: 'static>(
        name: &'a str,
        site: Site<'a>,
        phases: &'a [PhaseDesc<'a>],
        calls: &'a str,
        runtime: RuntimeData<'a>,
    ) -> Self {
        Self {
            name,
            site,
            identity: Identity::of::<S>(),
            phases,
            calls,
            waivers: &[],
            runtime,
        }
    }

    /// The same system, as the instantiation `S` of a generic one.
    pub const fn instance<S>(mut self) -> Self {
        self.identity.instance = Some(type_name::<S>);
        self
    }

    pub const fn condition(mut self) -> Self {
        self.identity.is_condition = true;
        self
    }

    pub const fn waiving(self, waivers: &'a [WaiverDesc<'a>]) -> Self {
        Self { waivers, ..self }
    }

    /// The same system, under the name that a list gives it.
    pub const fn named(&self, name: &'a str) -> Self {
        Self { name, ..*self }
    }

    /// Its name in reports and saves: `cool<Shot>` for an instantiation of a generic system.
    pub fn full_name(&self) -> String {
        match self.identity.instance {
            Some(path) => short_name(path()),
            None => self.name.to_owned(),
        }
    }

    /// The parameters of all its phases, with the fields of each group in its place.
    pub fn params(&self) -> impl Iterator<Item = &'a ParamDesc<'a>> + use<'a> {
        let mut all = Vec::new();
        for phase in self.phases {
            each_field!(param, _later in (phase.params, 0) => all.push(param));
        }
        all.into_iter()
    }
}

/// Counting the fields of each group in its place: the member of the list that is or holds the
/// `n`th parameter, and that parameter. If the list is too short, `n` is lowered by its length.
pub(crate) const fn nth_param<'a>(
    params: &'a [ParamDesc<'a>],
    n: &mut usize,
) -> Option<(&'a ParamDesc<'a>, &'a ParamDesc<'a>)> {
    each!(param in params => match param.access {
        Access::Group(fields) => if let Some((_, field)) = nth_param(fields, n) {
            return Some((param, field));
        },
        _ if *n == 0 => return Some((param, param)),
        _ => *n -= 1,
    });
    None
}

/// `cool` for `cool<Shot>`.
pub(crate) const fn without_arguments(name: &str) -> &str {
    each!(byte, rest in name.as_bytes() => if *byte == b'<' {
        return name.split_at(name.len() - 1 - rest.len()).0;
    });
    name
}

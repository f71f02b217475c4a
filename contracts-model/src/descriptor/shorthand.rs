//! Short ways for the macros to write the descriptors that a program has many of.
//!
//! After each edit rustc reads all of the macros' output again, and its time goes by the token. A
//! struct literal takes a long path and the names of its fields, and a method takes neither.

use super::{Access, ComponentDesc, EntryDesc, MemberDesc, ParamDesc, Span, StepDesc, WaiverDesc};

impl<'a> Access<'a> {
    /// The parameter that has this access.
    pub const fn param(self, name: &'a str, text: &'a str, span: Span) -> ParamDesc<'a> {
        ParamDesc {
            name,
            text,
            span,
            access: self,
        }
    }
}

impl<'a> StepDesc<'a> {
    /// The entry that lists this step.
    pub const fn at(self, span: Span) -> EntryDesc<'a> {
        EntryDesc { step: self, span }
    }
}

impl<'a> ComponentDesc<'a> {
    /// The member that declares this component, with no attribute.
    pub const fn member(&'a self, accessor: &'a str, required: bool, span: Span) -> MemberDesc<'a> {
        MemberDesc {
            component: self,
            required,
            one_of: "",
            packed: false,
            accessor,
            span,
            waivers: &[],
        }
    }
}

impl<'a> MemberDesc<'a> {
    pub const fn one_of(self, one_of: &'a str) -> Self {
        Self { one_of, ..self }
    }

    pub const fn packed(self) -> Self {
        Self {
            packed: true,
            ..self
        }
    }

    pub const fn waiving(self, waivers: &'a [WaiverDesc<'a>]) -> Self {
        Self { waivers, ..self }
    }
}

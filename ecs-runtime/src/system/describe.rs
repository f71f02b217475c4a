//! Short ways for the macros to write a system's descriptor.
//!
//! rustc reads all of the macros' output again after each edit, and its time goes by the token. So
//! a descriptor is a chain of methods, which need no paths. Where one takes `&'static self`, rustc
//! keeps the value before it as a constant. Such a method's name starts with `__`, since rustc would
//! prefer one of the same name that a user's trait gives to every type, and that takes `self`.

use std::ptr;

use super::{Condition, System, SystemData};
use crate::declare::{
    Access, ArchetypeDesc, ParamDesc, PhaseDesc, QueryDesc, Role, RuntimeData, Site, Span,
    SystemDesc, Terms,
};

/// The phases of a system, in the order in which they run.
pub struct Phases<const N: usize>(pub [PhaseDesc; N]);

impl Phases<1> {
    /// Those of a function.
    pub const fn one(name: &'static str, params: &'static [ParamDesc]) -> Self {
        Self([PhaseDesc { name, params }])
    }
}

impl<const N: usize> Phases<N> {
    /// The descriptor of a step that is not generic.
    pub const fn __step<S: System>(
        &'static self,
        name: &'static str,
        file: &'static str,
        module: &'static str,
        span: Span,
        calls: &'static str,
    ) -> SystemDesc {
        let data = const { &SystemData(S::__build) };
        self.__with_data::<S>(name, file, module, span, calls, data)
    }

    /// The descriptor of a condition that is not generic.
    pub const fn __condition<S: Condition>(
        &'static self,
        name: &'static str,
        file: &'static str,
        module: &'static str,
        span: Span,
        calls: &'static str,
    ) -> SystemDesc {
        let data = const { &SystemData(S::__build) };
        self.__with_data::<S>(name, file, module, span, calls, data)
            .condition()
    }

    /// The descriptor of the system that `S` stands for.
    pub const fn __with_data<S: 'static>(
        &'static self,
        name: &'static str,
        file: &'static str,
        module: &'static str,
        span: Span,
        calls: &'static str,
        data: RuntimeData,
    ) -> SystemDesc {
        SystemDesc::of::<S>(name, Site { file, module, span }, &self.0, calls, data)
    }
}

/// What a parameter of an `#[each]` or `#[each_block]` reaches by itself, and the terms that it
/// adds to the query for the rows.
pub struct Reach(pub(super) Access, pub(super) Terms);

impl Reach {
    /// The parameter that has this reach.
    pub const fn param(
        self,
        name: &'static str,
        text: &'static str,
        span: Span,
    ) -> (ParamDesc, Terms) {
        (self.0.param(name, text, span), self.1)
    }
}

/// The parameters that an `#[each]` or `#[each_block]` function has, and the terms of each.
pub struct Written<const N: usize> {
    params: [ParamDesc; N],
    terms: [Terms; N],
}

impl<const N: usize> Written<N> {
    /// Takes the pairs apart.
    pub const fn new(pairs: [(ParamDesc, Terms); N]) -> Self {
        let mut params = [Access::Nothing.param("", "", 0); N];
        let (mut terms, mut next) = ([Terms::NONE; N], 0);
        while next < N {
            (params[next], terms[next]) = pairs[next];
            next += 1;
        }
        Self { params, terms }
    }

    /// Adds the query for the rows, which the attribute `text` asks for.
    pub const fn __over(
        &'static self,
        binding: Option<&'static ArchetypeDesc>,
        text: &'static str,
        span: Span,
    ) -> WithRows<N> {
        let query = QueryDesc {
            binding,
            data: Terms::All(&self.terms),
            filter: Terms::NONE,
            role: Role::Rows,
        };
        WithRows {
            rows: Access::Query(query).param("", text, span),
            written: self.params,
        }
    }
}

/// The query for the rows, and then the parameters that were written: an array of `N + 1`, a length
/// that stable Rust cannot name.
#[repr(C)]
pub struct WithRows<const N: usize> {
    rows: ParamDesc,
    written: [ParamDesc; N],
}

impl<const N: usize> WithRows<N> {
    /// Gives the query a filter.
    pub const fn filter(mut self, filter: Terms) -> Self {
        if let Access::Query(query) = &mut self.rows.access {
            query.filter = filter;
        }
        self
    }

    /// The one phase of the function `name`.
    pub const fn __phase(&'static self, name: &'static str) -> Phases<1> {
        // SAFETY: by `repr(C)`, the struct is `N + 1` of these with nothing between them.
        let params = unsafe { std::slice::from_raw_parts(ptr::from_ref(self).cast(), N + 1) };
        Phases::one(name, params)
    }
}

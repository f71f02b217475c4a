//! Whether one query item, or one bundle, would reach a component twice and write it.
//!
//! Host queries and bundles are in no manifest, so nothing else checks them. Equal types have equal
//! keys, so where [`may_borrow_twice`] says no the check costs nothing; `TypeId`s decide the rest.

use contracts_model::limits;
use contracts_model::rules::{self, FlatTerm};

use crate::declare::QueryDesc;

pub(crate) const fn may_borrow_twice(query: &QueryDesc) -> bool {
    match query.flatten(&mut [FlatTerm::UNUSED; limits::MEMBERS]) {
        Some(flat) => rules::may_borrow_twice(&flat),
        None => true,
    }
}

/// The name of a written component that is borrowed a second time.
pub(crate) fn borrowed_twice(query: &QueryDesc) -> Option<String> {
    query.with_flat(|flat| {
        let mut written = flat.terms.iter().filter(|term| term.kind.writes());
        let twice = written.find(|written| {
            let ty = &written.component.ty;
            let is_it = |term: &&FlatTerm<'_>| term.kind.borrows() && term.component.ty.id == ty.id;
            let viewed = query
                .binding
                .filter(|binding| flat.view && binding.flat.declares(ty.key));
            flat.terms.iter().filter(is_it).count() > 1
                || viewed.is_some_and(|binding| {
                    binding
                        .all_members()
                        .any(|each| each.component.ty.id == ty.id)
                })
        });
        twice.map(|term| term.component.ty.name.to_owned())
    })
}

//! A query's nested terms as the flat list that the rules take, by hashed key.

use super::each;
use crate::descriptor::{QueryDesc, Terms};
use crate::limits;
use crate::rules::{Pattern, Term, TermKind};

pub(super) struct Lowered {
    terms: [Term; limits::TERMS],
    len: usize,
    groups: u32,
    exact: bool,
    view: bool,
}

impl Lowered {
    pub const EMPTY: Self = Self {
        terms: [Term {
            component: 0,
            kind: TermKind::Has,
            group: 0,
            vague: false,
        }; limits::TERMS],
        len: 0,
        groups: 0,
        exact: false,
        view: false,
    };

    /// False if the query has more terms than the limit.
    pub const fn fill(&mut self, query: &QueryDesc) -> bool {
        self.add(&query.data, 0) && self.add(&query.filter, 0)
    }

    const fn add(&mut self, terms: &Terms, group: u32) -> bool {
        match *terms {
            Terms::One(..) if self.len == limits::TERMS => return false,
            Terms::One(kind, component) => {
                self.terms[self.len] = Term {
                    component: component.ty.key,
                    kind,
                    group,
                    vague: component.ty.vague,
                };
                self.len += 1;
            }
            Terms::All(list) => each!(terms in list => if !self.add(terms, group) {
                return false;
            }),
            Terms::Or(list) => {
                self.groups += 1;
                return self.add(&Terms::All(list), self.groups);
            }
            Terms::View => self.view = true,
            Terms::Exact => self.exact = true,
        }
        true
    }

    pub const fn pattern(&self, query: &QueryDesc) -> Pattern<'_> {
        Pattern {
            binding: match query.binding {
                Some(binding) => Some(binding.shape),
                None => None,
            },
            exact: self.exact,
            view: self.view,
            terms: self.terms.split_at(self.len).0,
        }
    }
}

/// The name of the component of a query that has this key.
pub(super) const fn name_of(query: &QueryDesc, key: u64) -> &'static str {
    const fn find(list: &[Terms], key: u64) -> Option<&'static str> {
        each!(terms in list => match *terms {
            Terms::One(_, component) if component.ty.key == key => return Some(component.ty.name),
            Terms::All(list) | Terms::Or(list) if let Some(name) = find(list, key) => return Some(name),
            _ => {}
        });
        None
    }
    find(&[query.data, query.filter], key).expect("the key is from this query")
}

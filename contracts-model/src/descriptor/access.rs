//! What a system's parameter reaches, and the one flattening of a query's nested terms.

use super::{ArchetypeDesc, ComponentDesc, Indexing, MessageDesc, ParamDesc, Site, TypeDesc};
use crate::limits;
use crate::rules::{FlatQuery, FlatTerm, TermKind};

#[derive(Clone, Copy)]
pub enum Access<'a> {
    Query(QueryDesc<'a>),
    Resource {
        ty: &'a TypeDesc<'a>,
        writes: bool,
        optional: bool,
    },
    Message {
        message: &'a MessageDesc<'a>,
        writes: bool,
    },
    Removed(&'a ComponentDesc<'a>),
    Spawner(&'a ArchetypeDesc<'a>),
    /// Any type can be shared, so no macro has given this one a key: it counts as generic.
    Shared(&'a TypeDesc<'a>),
    /// A component of the row that `#[each]` or `#[each_block]` visits. The system's query for its
    /// rows has it as a term too.
    Row(&'a ComponentDesc<'a>),
    /// A tuple, or a struct with `#[derive(SystemParam)]`. The rules see its fields in its place.
    Group(&'a [ParamDesc<'a>]),
    Commands,
    Nothing,
}

#[derive(Clone, Copy)]
pub struct QueryDesc<'a> {
    /// `None` for `AnyArchetype`.
    pub binding: Option<&'a ArchetypeDesc<'a>>,
    pub data: Terms<'a>,
    pub filter: Terms<'a>,
    pub role: Role,
}

/// What a parameter does with the entities that its query matches. The rules treat all alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It visits them.
    #[default]
    Rows,
    /// It finds them by the value of a component, which is the query's one term.
    Lookup,
    Entered,
    Left,
}

/// The terms of a query, or the components of a bundle, nested as their tuples are.
#[derive(Clone, Copy)]
pub enum Terms<'a> {
    One(TermKind, &'a ComponentDesc<'a>),
    All(&'a [Terms<'a>]),
    Or(&'a [Terms<'a>]),
    View,
    Exact,
    Except(&'a ArchetypeDesc<'a>),
}

impl<'a> Terms<'a> {
    pub const NONE: Self = Self::All(&[]);

    /// A query of any archetype, with these terms as its data.
    pub const fn unbound(self) -> QueryDesc<'a> {
        QueryDesc {
            binding: None,
            data: self,
            filter: Self::NONE,
            role: Role::Rows,
        }
    }

    /// The archetype of the `n`th `Except` among these terms.
    pub const fn excepted(&self, mut n: usize) -> Option<&'a ArchetypeDesc<'a>> {
        self.skip_excepted(&mut n)
    }

    const fn skip_excepted(&self, count: &mut usize) -> Option<&'a ArchetypeDesc<'a>> {
        match *self {
            Self::Except(archetype) if *count == 0 => return Some(archetype),
            Self::Except(_) => *count -= 1,
            Self::All(list) => {
                each!(terms in list => if let found @ Some(_) = terms.skip_excepted(count) {
                    return found;
                })
            }
            Self::One(..) | Self::Or(_) | Self::View | Self::Exact => {}
        }
        None
    }
}

impl FlatTerm<'_> {
    /// What an array holds until [`QueryDesc::flatten`] fills it.
    pub const UNUSED: Self = FlatTerm {
        kind: TermKind::Has,
        group: 0,
        component: &ComponentDesc {
            ty: TypeDesc::of::<()>("", Site::NOWHERE, 0, false),
            tracked: false,
            sparse: false,
            indexing: Indexing::None,
            runtime: &(),
        },
    };
}

impl<'a> QueryDesc<'a> {
    /// The query with its terms in a plain list, which is kept in `room`. `None` if they do not fit.
    pub const fn flatten<'r>(&self, room: &'r mut [FlatTerm<'a>]) -> Option<FlatQuery<'r>> {
        let mut list = TermList {
            room,
            len: 0,
            groups: 0,
            exact: false,
            view: false,
            has_except: false,
        };
        if !(list.add(&self.data, 0) && list.add(&self.filter, 0)) {
            return None;
        }
        Some(FlatQuery {
            binding: match self.binding {
                Some(binding) => Some(binding.flat),
                None => None,
            },
            exact: list.exact,
            view: list.view,
            except: if list.has_except {
                Some(self.filter)
            } else {
                None
            },
            terms: list.room.split_at(list.len).0,
        })
    }

    /// Calls `read` with the flattened query, however many terms it has.
    pub fn with_flat<R>(&self, read: impl FnOnce(FlatQuery<'_>) -> R) -> R {
        let (mut on_stack, mut on_heap) = ([FlatTerm::UNUSED; limits::TERMS], Vec::new());
        let mut room = &mut on_stack[..];
        loop {
            if let Some(flat) = self.flatten(room) {
                return read(flat);
            }
            let twice = 2 * room.len();
            on_heap.resize(twice, FlatTerm::UNUSED);
            room = &mut on_heap;
        }
    }
}

struct TermList<'r, 'a> {
    room: &'r mut [FlatTerm<'a>],
    len: usize,
    groups: u32,
    exact: bool,
    view: bool,
    has_except: bool,
}

impl<'a> TermList<'_, 'a> {
    /// False if there is no room left.
    const fn add(&mut self, terms: &Terms<'a>, group: u32) -> bool {
        match *terms {
            Terms::One(..) if self.len == self.room.len() => return false,
            Terms::One(kind, component) => {
                self.room[self.len] = FlatTerm {
                    kind,
                    group,
                    component,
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
            Terms::Except(_) => self.has_except = true,
        }
        true
    }
}

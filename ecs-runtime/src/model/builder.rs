//! Turns descriptors into a [`Program`], telling types apart by `TypeId`.

use std::any::TypeId;
use std::collections::HashMap;

use super::*;
use crate::descriptor::{self as desc, Site, StepDesc, Terms, TypeDesc};

/// One type can be several kinds of thing, such as a component and a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Component,
    Resource,
    Message,
    Archetype,
    System,
    Schedule,
    Shared,
}

pub(crate) struct Builder {
    program: Program,
    indexes: HashMap<(Kind, TypeId), usize>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            program: Program {
                version: FORMAT_VERSION,
                ..Program::default()
            },
            indexes: HashMap::new(),
        }
    }
}

impl Builder {
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The index of a type in `list`, where `describe` adds it the first time.
    fn intern<T>(
        &mut self,
        key: (Kind, TypeId),
        list: fn(&mut Program) -> &mut Vec<T>,
        describe: impl FnOnce(&mut Self) -> T,
    ) -> usize {
        if let Some(&index) = self.indexes.get(&key) {
            return index;
        }
        let described = describe(self);
        let list = list(&mut self.program);
        self.indexes.insert(key, list.len());
        list.push(described);
        list.len() - 1
    }

    fn component(&mut self, component: &desc::ComponentDesc) -> usize {
        let describe = |_: &mut Self| Component {
            item: type_item(&component.ty),
            tracked: component.tracked,
            sparse: component.sparse,
        };
        self.intern(
            (Kind::Component, component.ty.id),
            |p| &mut p.components,
            describe,
        )
    }

    fn resource(&mut self, ty: &TypeDesc) -> usize {
        self.intern(
            (Kind::Resource, ty.id),
            |p| &mut p.resources,
            |_| type_item(ty),
        )
    }

    pub fn message(&mut self, message: &desc::MessageDesc) -> usize {
        let describe = |_: &mut Self| Message {
            item: type_item(&message.ty),
            waivers: waivers(message.waivers),
        };
        self.intern(
            (Kind::Message, message.ty.id),
            |p| &mut p.messages,
            describe,
        )
    }

    pub fn archetype(&mut self, archetype: &desc::ArchetypeDesc) -> usize {
        let describe = |builder: &mut Self| Archetype {
            item: item(archetype.ty.name, &archetype.ty.site),
            is_abstract: archetype.is_abstract,
            parents: map(archetype.parents, |parent| builder.archetype(parent)),
            members: map(archetype.members, |member| Member {
                component: builder.component(member.component),
                required: member.required,
                accessor: member.accessor.to_owned(),
                span: span(member.span),
                waivers: waivers(member.waivers),
            }),
            waivers: waivers(archetype.waivers),
        };
        self.intern(
            (Kind::Archetype, archetype.ty.id),
            |p| &mut p.archetypes,
            describe,
        )
    }

    pub fn system(&mut self, system: &desc::SystemDesc) -> usize {
        let describe = |builder: &mut Self| System {
            item: item(system.name, &system.site),
            phases: map(system.phases, |phase| Phase {
                name: phase.name.to_owned(),
                params: map(phase.params, |param| Param {
                    name: param.name.to_owned(),
                    text: param.text.to_owned(),
                    span: span(param.span),
                    access: builder.access(&param.access),
                }),
            }),
            calls: calls::of(system),
            waivers: waivers(system.waivers),
        };
        self.intern((Kind::System, system.id), |p| &mut p.systems, describe)
    }

    fn access(&mut self, access: &desc::Access) -> Access {
        match *access {
            desc::Access::Query(ref query) => {
                query.binding.map(|binding| self.archetype(binding));
                flatten(query, &mut |_, component, _| _ = self.component(component));
                Access::Query(self.query(query))
            }
            desc::Access::Resource {
                ty,
                writes,
                optional,
            } => Access::Resource {
                resource: self.resource(ty),
                writes,
                optional,
            },
            desc::Access::Message { message, writes } => Access::Message {
                message: self.message(message),
                writes,
            },
            desc::Access::Removed(component) => Access::Removed {
                component: self.component(component),
            },
            desc::Access::Spawner(archetype) => Access::Spawner {
                archetype: self.archetype(archetype),
            },
            desc::Access::Shared(id, path) => {
                let unused = self.indexes.len();
                Access::Shared {
                    slot: *self.indexes.entry((Kind::Shared, id())).or_insert(unused),
                    name: without_modules(path()),
                }
            }
            desc::Access::Row(component) => Access::Row {
                component: self.component(component),
            },
            desc::Access::Commands => Access::Commands,
            desc::Access::Nothing => Access::Nothing,
        }
    }

    /// The query must be that of a system which has been added.
    pub fn query(&self, query: &desc::QueryDesc) -> Query {
        let mut terms = Vec::new();
        let (exact, view) = flatten(query, &mut |kind, component, group| {
            terms.push(Term {
                kind,
                component: self.indexes[&(Kind::Component, component.ty.id)],
                group,
            });
        });
        Query {
            binding: query
                .binding
                .map(|binding| self.indexes[&(Kind::Archetype, binding.ty.id)]),
            exact,
            view,
            terms,
        }
    }

    fn entries(&mut self, entries: &[desc::EntryDesc]) -> Vec<Entry> {
        map(entries, |entry| Entry {
            step: match entry.step {
                StepDesc::System(system) => Step::System(self.system(system)),
                StepDesc::Parallel(group) => {
                    Step::Parallel(map(group, |system| self.system(system)))
                }
                StepDesc::Schedule(schedule) => Step::Schedule(self.schedule(schedule)),
            },
            span: span(entry.span),
        })
    }

    pub fn schedule(&mut self, schedule: &desc::ScheduleDesc) -> usize {
        let describe = |builder: &mut Self| Schedule {
            item: item(schedule.name, &schedule.site),
            entries: builder.entries(schedule.entries),
        };
        self.intern(
            (Kind::Schedule, schedule.id),
            |p| &mut p.schedules,
            describe,
        )
    }

    pub fn manifest(&mut self, manifest: &desc::ManifestDesc) -> usize {
        let manifest = Manifest {
            item: item(manifest.name, &manifest.site),
            archetypes: map(manifest.archetypes, |&(archetype, at)| Listed {
                index: self.archetype(archetype),
                span: span(at),
            }),
            fields: map(manifest.fields, |field| Field {
                name: field.name.to_owned(),
                resource: self.resource(field.resource),
                optional: field.optional,
                span: span(field.span),
            }),
            systems: self.entries(manifest.systems),
            schedules: map(manifest.schedules, |&(schedule, at)| Listed {
                index: self.schedule(schedule),
                span: span(at),
            }),
            waivers: waivers(manifest.waivers),
        };
        self.program.manifests.push(manifest);
        self.program.manifests.len() - 1
    }
}

/// Visits each term with its `Or` group, and returns whether the query is exact and has a view.
fn flatten(
    query: &desc::QueryDesc,
    visit: &mut dyn FnMut(TermKind, &desc::ComponentDesc, u32),
) -> (bool, bool) {
    let (mut exact, mut view, mut groups) = (false, false, 0);
    let mut pending = vec![(&query.filter, 0), (&query.data, 0)];
    while let Some((terms, group)) = pending.pop() {
        match terms {
            Terms::One(kind, component) => visit(*kind, component, group),
            Terms::All(list) => pending.extend(list.iter().rev().map(|terms| (terms, group))),
            Terms::Or(list) => {
                groups += 1;
                pending.extend(list.iter().rev().map(|terms| (terms, groups)));
            }
            Terms::View => view = true,
            Terms::Exact => exact = true,
        }
    }
    (exact, view)
}

fn map<T, U>(list: &[T], convert: impl FnMut(&T) -> U) -> Vec<U> {
    list.iter().map(convert).collect()
}

fn span([line, column, end_line, end_column]: desc::Span) -> Span {
    Span {
        line,
        column,
        end_line,
        end_column,
    }
}

fn waivers(waivers: &[desc::WaiverDesc]) -> Vec<Waiver> {
    map(waivers, |waiver| Waiver {
        lint: waiver.lint.to_owned(),
        reason: waiver.reason.to_owned(),
        span: span(waiver.span),
    })
}

fn item(name: &str, site: &Site) -> Item {
    Item {
        name: name.to_owned(),
        path: format!("{}::{name}", site.module),
        file: site.file.to_owned(),
        span: span(site.span),
    }
}

fn type_item(ty: &TypeDesc) -> Item {
    let path = (ty.path)();
    Item {
        name: without_modules(path),
        path: path.to_owned(),
        ..item(ty.name, &ty.site)
    }
}

/// `game::Cooldown<game::Fire>` becomes `Cooldown<Fire>`.
fn without_modules(path: &str) -> String {
    let is_in_segment = |c: char| c.is_alphanumeric() || "_{}".contains(c);
    let (modules, last) = path.rsplit_once("::").unwrap_or(("", path));
    let parts = modules
        .split("::")
        .map(|part| part.trim_end_matches(is_in_segment));
    parts.chain([last]).collect()
}

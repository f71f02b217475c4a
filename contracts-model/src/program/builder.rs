//! Turns descriptors into a [`Program`], telling types apart by `TypeId`.

use std::any::TypeId;
use std::collections::HashMap;

use super::lists::{list, map};
use super::*;
use crate::descriptor::{self as desc, Indexing, KeptStep, Site, StepDesc, TypeDesc};
use crate::words::short_name;

/// One type can be several kinds of thing, such as a component and a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Component,
    Resource,
    Message,
    Archetype,
    System,
    Condition,
    Schedule,
    Shared,
}

/// How much of the descriptors a program keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Enough to find mistakes. All text is empty, but for the names of groups and of waived lints.
    Structure,
    /// Also what it takes to explain them.
    Everything,
}

pub struct Builder {
    program: Program,
    indexes: HashMap<(Kind, TypeId), usize>,
    detail: Detail,
    /// Relations, each with its target, which is yet to be added. A target may declare the relation
    /// itself, so adding it at once would never end.
    unlinked: Vec<(TypeId, &'static desc::ArchetypeDesc<'static>)>,
}

impl Builder {
    pub fn new(detail: Detail) -> Self {
        Self {
            program: Program::default(),
            indexes: HashMap::new(),
            detail,
            unlinked: Vec::new(),
        }
    }

    pub fn program(&mut self) -> &Program {
        while let Some((relation, target)) = self.unlinked.pop() {
            let (target, index) = (
                self.archetype(target),
                self.indexes[&(Kind::Component, relation)],
            );
            if let Some(relation) = &mut self.program.components[index].relation {
                relation.target = Some(target);
            }
        }
        &self.program
    }

    /// The index of a type among those `of_kind`, where `describe` adds it the first time.
    fn intern<T>(
        &mut self,
        key: (Kind, TypeId),
        of_kind: fn(&mut Program) -> &mut Vec<T>,
        describe: impl FnOnce(&mut Self) -> T,
    ) -> usize {
        if let Some(&index) = self.indexes.get(&key) {
            return index;
        }
        let described = describe(self);
        let list = of_kind(&mut self.program);
        self.indexes.insert(key, list.len());
        list.push(described);
        list.len() - 1
    }

    fn component(&mut self, component: &desc::ComponentDesc) -> usize {
        let describe = |builder: &mut Self| Component {
            item: builder.detail.type_item(&component.ty),
            tracked: component.tracked,
            sparse: component.sparse,
            indexed: component.indexing.is_indexed(),
            relation: match component.indexing {
                Indexing::None | Indexing::ByValue => None,
                Indexing::Relation(relation) => {
                    let target = (relation.describe_target)();
                    if let Some(target) = target {
                        builder.unlinked.push((component.ty.id, target));
                    }
                    Some(Relation {
                        target: None,
                        cascade: relation.cascade,
                        acyclic: relation.acyclic,
                    })
                }
            },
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
            |builder| builder.detail.type_item(ty),
        )
    }

    pub fn message(&mut self, message: &desc::MessageDesc) -> usize {
        let describe = |builder: &mut Self| Message {
            item: builder.detail.type_item(&message.ty),
            waivers: builder.detail.waivers(message.waivers),
        };
        self.intern(
            (Kind::Message, message.ty.id),
            |p| &mut p.messages,
            describe,
        )
    }

    pub fn archetype(&mut self, archetype: &desc::ArchetypeDesc) -> usize {
        let describe = |builder: &mut Self| Archetype {
            item: builder.detail.item(archetype.ty.name, &archetype.ty.site),
            is_abstract: archetype.flat.is_abstract,
            parents: map(archetype.parents, |parent| builder.archetype(parent)),
            members: map(archetype.members, |member| Member {
                component: builder.component(member.component),
                required: member.required,
                one_of: (!member.one_of.is_empty()).then(|| member.one_of.to_owned()),
                packed: member.packed,
                accessor: builder.detail.copy(member.accessor),
                span: member.span.into(),
                waivers: builder.detail.waivers(member.waivers),
            }),
            waivers: builder.detail.waivers(archetype.waivers),
        };
        self.intern(
            (Kind::Archetype, archetype.ty.id),
            |p| &mut p.archetypes,
            describe,
        )
    }

    pub fn system(&mut self, system: &desc::SystemDesc) -> usize {
        let describe = |builder: &mut Self| System {
            item: builder.detail.system_item(system),
            is_condition: system.identity.is_condition,
            phases: map(system.phases, |phase| Phase {
                name: builder.detail.copy(phase.name),
                params: {
                    let mut params = Vec::with_capacity(phase.params.len());
                    for param in phase.params {
                        builder.add_param(param, ("", ""), param.span, &mut params);
                    }
                    params
                },
            }),
            calls: match builder.detail {
                Detail::Structure => Vec::new(),
                Detail::Everything => calls::of(system),
            },
            waivers: builder.detail.waivers(system.waivers),
        };
        let kind = match system.identity.is_condition {
            true => Kind::Condition,
            false => Kind::System,
        };
        self.intern((kind, system.identity.id), |p| &mut p.systems, describe)
    }

    /// Adds a parameter, or each field of a group. `outer` is the name and the text of the group
    /// that has it.
    fn add_param(
        &mut self,
        param: &desc::ParamDesc,
        outer: (&str, &str),
        span: desc::Span,
        params: &mut Vec<Param>,
    ) {
        let name = self.detail.text(|| outer.0.to_owned() + param.name);
        let text = if param.text.is_empty() {
            outer.1
        } else {
            param.text
        };
        let desc::Access::Group(fields) = param.access else {
            return params.push(Param {
                name,
                text: self.detail.copy(text),
                span: span.into(),
                access: self.access(&param.access),
            });
        };
        for field in fields {
            self.add_param(field, (&name, text), span, params);
        }
    }

    pub fn access(&mut self, access: &desc::Access) -> Access {
        match *access {
            desc::Access::Query(ref query) => Access::Query(self.query(query)),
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
            desc::Access::Shared(ty) => {
                let unused = self.indexes.len();
                Access::Shared {
                    slot: *self.indexes.entry((Kind::Shared, ty.id)).or_insert(unused),
                    name: self.detail.text(|| short_name((ty.path)())),
                }
            }
            desc::Access::Row(component) => Access::Row {
                component: self.component(component),
            },
            desc::Access::Commands => Access::Commands,
            // A group reaches nothing but through its fields.
            desc::Access::Nothing | desc::Access::Group(_) => Access::Nothing,
        }
    }

    pub fn query(&mut self, query: &desc::QueryDesc) -> Query {
        let binding = query.binding.map(|binding| self.archetype(binding));
        query.with_flat(|flat| Query {
            binding,
            exact: flat.exact,
            view: flat.view,
            terms: map(flat.terms, |term| Term {
                kind: term.kind,
                component: self.component(term.component),
                group: term.group,
            }),
            except: list((0..).map_while(|n| Some(self.archetype(flat.excepted(n)?)))),
            role: query.role,
        })
    }

    fn entries<'a>(&mut self, entries: &'a [desc::EntryDesc<'a>]) -> Vec<Entry> {
        self.kept_entries(&KeptStep::list(entries))
    }

    fn kept_entries(&mut self, steps: &[KeptStep]) -> Vec<Entry> {
        map(steps, |kept| Entry {
            step: self.step(kept),
            span: kept.entry.span.into(),
        })
    }

    fn step(&mut self, kept: &KeptStep) -> Step {
        match kept.entry.step {
            StepDesc::System(system) => Step::System(self.system(system)),
            StepDesc::Parallel(_) => Step::Parallel(map(&kept.systems, |each| self.system(each))),
            StepDesc::Schedule(schedule) | StepDesc::Without(schedule, _) => {
                Step::Schedule(self.kept_schedule(schedule, kept))
            }
            StepDesc::Guard(guard) => {
                let step = if guard.repeats {
                    Step::Repeat
                } else {
                    Step::When
                };
                step(Guard {
                    condition: self.system(guard.condition),
                    entries: self.kept_entries(&kept.nested),
                })
            }
        }
    }

    /// The schedule itself, unless this listing leaves out more of it than it does by itself.
    fn kept_schedule(&mut self, schedule: &desc::ScheduleDesc, kept: &KeptStep) -> usize {
        let own = KeptStep::list(schedule.entries);
        if kept.left_out.len() == own.iter().map(|step| step.left_out.len()).sum() {
            return self.schedule(schedule);
        }
        let name = self.detail.text(|| {
            let names = map(&kept.left_out, |system| system.full_name());
            format!("without({}, {})", schedule.name, names.join(", "))
        });
        let partial = Schedule {
            item: self.detail.item(&name, &schedule.site),
            entries: self.kept_entries(&kept.nested),
            left_out: map(&kept.left_out, |system| self.system(system)),
        };
        let schedules = &mut self.program.schedules;
        let known = schedules.iter().position(|other| *other == partial);
        known.unwrap_or_else(|| {
            schedules.push(partial);
            schedules.len() - 1
        })
    }

    pub fn schedule(&mut self, schedule: &desc::ScheduleDesc) -> usize {
        let describe = |builder: &mut Self| Schedule {
            item: builder.detail.item(schedule.name, &schedule.site),
            entries: builder.entries(schedule.entries),
            left_out: Vec::new(),
        };
        self.intern(
            (Kind::Schedule, schedule.id),
            |p| &mut p.schedules,
            describe,
        )
    }

    pub fn manifest(&mut self, manifest: &desc::ManifestDesc) -> usize {
        let manifest = Manifest {
            item: self.detail.item(manifest.name, &manifest.site),
            archetypes: map(manifest.archetypes, |&(archetype, at)| Listed {
                index: self.archetype(archetype),
                span: at.into(),
            }),
            fields: map(manifest.fields, |field| Field {
                name: self.detail.copy(field.name),
                resource: self.resource(field.resource),
                optional: field.optional,
                span: field.span.into(),
            }),
            systems: self.entries(manifest.systems),
            schedules: map(manifest.schedules, |&(schedule, at)| Listed {
                index: self.schedule(schedule),
                span: at.into(),
            }),
            on_load: self.entries(manifest.on_load),
            waivers: self.detail.waivers(manifest.waivers),
        };
        self.program.manifests.push(manifest);
        self.program.manifests.len() - 1
    }
}

impl Detail {
    fn text(self, text: impl FnOnce() -> String) -> String {
        if self == Self::Everything {
            text()
        } else {
            String::new()
        }
    }

    fn copy(self, text: &str) -> String {
        self.text(|| text.to_owned())
    }

    fn waivers(self, waivers: &[desc::WaiverDesc]) -> Vec<Waiver> {
        map(waivers, |waiver| Waiver {
            lint: waiver.lint.to_owned(),
            reason: self.copy(waiver.reason),
            span: waiver.span.into(),
        })
    }

    fn item(self, name: &str, site: &Site) -> Item {
        Item {
            name: self.copy(name),
            path: self.text(|| format!("{}::{name}", site.module)),
            file: self.copy(site.file),
            span: site.span.into(),
        }
    }

    fn system_item(self, system: &desc::SystemDesc) -> Item {
        let mut item = self.item(system.name, &system.site);
        if let Some(path) = system.identity.instance {
            (item.name, item.path) = (self.text(|| system.full_name()), self.copy(path()));
        }
        item
    }

    fn type_item(self, ty: &TypeDesc) -> Item {
        Item {
            name: self.text(|| short_name((ty.path)())),
            path: self.copy((ty.path)()),
            ..self.item(ty.name, &ty.site)
        }
    }
}

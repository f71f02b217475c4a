//! Reads a test's items into the program that the macros would record.

use contracts_model::program::*;
use syn::{Attribute, FnArg, Ident, ItemFn, ItemStruct, ItemTrait, ReturnType, TraitItem};

use super::functions;
use super::tree::{Tree, arguments, source_of, span_of, unsupported};
use crate::subject::Subject;

/// The program is the crate `game`. Its plain functions say what the compiled code does.
pub fn read(program: &str) -> Subject {
    let mut reader = Reader::default();
    let mut plain_functions = Vec::new();
    for item in syn::parse_file(program).unwrap().items {
        match item {
            syn::Item::Trait(item) => reader.add_archetype(&item),
            syn::Item::Struct(item) => reader.add_struct(&item),
            syn::Item::Fn(item) if has(&item.attrs, "system") => reader.add_system(&item),
            syn::Item::Fn(item) => plain_functions.push(item),
            _ => unsupported(&item),
        }
    }
    for (component, target) in std::mem::take(&mut reader.targets) {
        let target = reader.archetype(&target);
        reader.program.components[component]
            .relation
            .as_mut()
            .unwrap()
            .target = target;
    }
    let coverage = functions::coverage(&mut reader, &plain_functions);
    Subject {
        program: reader.program,
        coverage,
    }
}

#[derive(Default)]
pub struct Reader {
    pub program: Program,
    /// Each relation with its target, which may be declared after it.
    targets: Vec<(usize, Tree)>,
}

/// Adding the items.
impl Reader {
    fn add_archetype(&mut self, source: &ItemTrait) {
        let parents = source.supertraits.iter().map(Tree::of_bound);
        let archetype = Archetype {
            item: defined(&source.ident),
            is_abstract: source
                .attrs
                .iter()
                .any(|each| source_of(each).contains("(abstract")),
            parents: parents.filter_map(|each| self.archetype(&each)).collect(),
            members: source.items.iter().map(|each| self.member(each)).collect(),
            waivers: waivers(&source.attrs),
        };
        self.program.archetypes.push(archetype);
    }

    fn member(&mut self, source: &TraitItem) -> Member {
        let TraitItem::Fn(method) = source else {
            unsupported(source)
        };
        let ReturnType::Type(_, returned) = &method.sig.output else {
            unsupported(source)
        };
        let returned = Tree::of_type(returned);
        let (reference, optional) = returned.without_option();
        Member {
            component: self.component(&reference.args[0]),
            required: !optional,
            one_of: arguments(&method.attrs, "one_of")
                .pop()
                .map(|group| group.name),
            accessor: method.sig.ident.to_string(),
            span: span_of(&method.sig.ident),
            waivers: waivers(&method.attrs),
        }
    }

    fn add_system(&mut self, source: &ItemFn) {
        let item = defined(&source.sig.ident);
        let params = source.sig.inputs.iter().map(|each| self.param(each));
        let phases = vec![Phase {
            name: item.name.clone(),
            params: params.collect(),
        }];
        let (calls, waivers) = (functions::method_names(source), waivers(&source.attrs));
        self.program.systems.push(System {
            item,
            is_condition: false,
            phases,
            calls,
            waivers,
        });
    }

    fn param(&mut self, source: &FnArg) -> Param {
        let FnArg::Typed(typed) = source else {
            unsupported(source)
        };
        let ty = Tree::of_type(&typed.ty);
        let (inner, optional) = ty.without_option();
        let access = match inner.parts() {
            ("Query", [binding, terms @ ..]) => Access::Query(self.query(binding, terms)),
            ("Lookup", [binding, key]) => {
                let mut query = self.query(binding, &[]);
                query.terms.push(Term {
                    kind: TermKind::With,
                    component: self.component(key),
                    group: 0,
                });
                Access::Query(Query {
                    role: Role::Lookup,
                    ..query
                })
            }
            (kind @ ("Entered" | "Left"), [binding]) => Access::Query(Query {
                role: if kind == "Left" {
                    Role::Left
                } else {
                    Role::Entered
                },
                ..self.query(binding, &[])
            }),
            (kind @ ("Res" | "ResMut"), [resource]) => Access::Resource {
                resource: self.resource(resource),
                writes: kind == "ResMut",
                optional,
            },
            (kind @ ("MessageReader" | "MessageWriter"), [message]) => Access::Message {
                message: self.message(message),
                writes: kind == "MessageWriter",
            },
            ("Spawner", [archetype]) => Access::Spawner {
                archetype: self.archetype(archetype).unwrap(),
            },
            _ => unsupported(source),
        };
        Param {
            name: source_of(&typed.pat),
            text: source_of(&typed.ty),
            span: ty.span,
            access,
        }
    }

    fn query(&mut self, binding: &Tree, terms: &[Tree]) -> Query {
        let binding = self.archetype(binding);
        let mut query = Query {
            binding,
            ..Query::default()
        };
        self.add_terms(&mut query, terms, 0);
        query
    }

    /// `group` is the number of the `Or` that the terms are in, or 0.
    fn add_terms(&mut self, query: &mut Query, terms: &[Tree], group: u32) {
        for term in terms {
            let (inner, optional) = term.without_option();
            let mut add = |kind| {
                let component = self.component(&inner.args[0]);
                query.terms.push(Term {
                    kind,
                    component,
                    group,
                });
            };
            match (inner.name.as_str(), optional) {
                ("&", false) => add(TermKind::Read),
                ("&", true) => add(TermKind::OptionalRead),
                ("&mut", false) => add(TermKind::Write),
                ("&mut", true) => add(TermKind::OptionalWrite),
                ("With", _) => add(TermKind::With),
                ("Without", _) => add(TermKind::Without),
                ("Exact", _) => query.exact = true,
                ("Except", _) => query.except.extend(self.archetype(&inner.args[0])),
                ("View", _) => query.view = true,
                ("()", _) => self.add_terms(query, &inner.args, group),
                ("Or", _) => self.add_terms(query, &inner.args, query.terms.len() as u32 + 1),
                (name, _) => panic!("the tests' reader does not know the term `{name}`"),
            }
        }
    }

    fn add_struct(&mut self, source: &ItemStruct) {
        let (item, waivers) = (defined(&source.ident), waivers(&source.attrs));
        let derives = |name| {
            arguments(&source.attrs, "derive")
                .iter()
                .any(|it| it.name == name)
        };
        if has(&source.attrs, "manifest") {
            let manifest = Manifest {
                item,
                waivers,
                ..self.manifest(source)
            };
            self.program.manifests.push(manifest);
        } else if has(&source.attrs, "schedule") {
            let entries = self.entries(&arguments(&source.attrs, "schedule"));
            self.program.schedules.push(Schedule {
                item,
                entries,
                left_out: Vec::new(),
            });
        } else if has(&source.attrs, "component") {
            self.add_indexed(source, item);
        } else if derives("Message") {
            self.program.messages.push(Message { item, waivers });
        } else {
            unsupported(source)
        }
    }

    /// A struct with `#[component(indexed)]` or `#[component(relation(..))]`.
    fn add_indexed(&mut self, source: &ItemStruct, item: Item) {
        let relation = match arguments(&source.attrs, "component")[0].parts() {
            ("indexed", []) => None,
            ("relation", options) => {
                let mut handle = Tree::of_type(&source.fields.iter().next().unwrap().ty);
                let component = self.program.components.len();
                self.targets
                    .extend(handle.args.pop().map(|target| (component, target)));
                let has = |name| options.iter().any(|option| option.name == name);
                Some(Relation {
                    target: None,
                    cascade: has("cascade"),
                    acyclic: has("acyclic"),
                })
            }
            _ => unsupported(source),
        };
        self.program.components.push(Component {
            item,
            indexed: true,
            relation,
            ..Component::default()
        });
    }

    fn manifest(&mut self, source: &ItemStruct) -> Manifest {
        let mut manifest = Manifest::default();
        let listed = |index, at: &Tree| Listed {
            index,
            span: at.span,
        };
        for list in arguments(&source.attrs, "manifest") {
            let names = list.args.iter();
            let archetype = |name| listed(self.archetype(name).unwrap(), name);
            let schedule = |name| listed(self.schedule(name).expect("a schedule"), name);
            match list.name.as_str() {
                "archetypes" => manifest.archetypes = names.map(archetype).collect(),
                "schedules" => manifest.schedules = names.map(schedule).collect(),
                "systems" => manifest.systems = self.entries(&list.args),
                name => panic!("a manifest has no list `{name}`"),
            }
        }
        for field in &source.fields {
            let ty = Tree::of_type(&field.ty);
            let (resource, optional) = ty.without_option();
            let (name, resource) = (source_of(&field.ident), self.resource(resource));
            manifest.fields.push(Field {
                name,
                resource,
                optional,
                span: ty.span,
            });
        }
        manifest
    }

    fn entries(&self, steps: &[Tree]) -> Vec<Entry> {
        let system = |name| declared(self.program.systems.iter().map(|it| &it.item), name);
        let step = |step| match (self.schedule(step), step.parts()) {
            (Some(schedule), _) => Step::Schedule(schedule),
            (None, ("parallel", systems)) => Step::Parallel(systems.iter().map(system).collect()),
            (None, _) => Step::System(system(step)),
        };
        let entries = steps.iter().map(|each| Entry {
            step: step(each),
            span: each.span,
        });
        entries.collect()
    }
}

/// Finding an item's index by its name. A component, resource or message is added at its first use.
impl Reader {
    /// `None` for `AnyArchetype`.
    pub fn archetype(&self, name: &Tree) -> Option<usize> {
        let archetypes = self.program.archetypes.iter().map(|each| &each.item);
        (name.name != "AnyArchetype").then(|| declared(archetypes, name))
    }

    pub fn schedule(&self, name: &Tree) -> Option<usize> {
        position(self.program.schedules.iter().map(|each| &each.item), name)
    }

    pub fn component(&mut self, name: &Tree) -> usize {
        let new = |item| Component {
            item,
            ..Component::default()
        };
        find_or_add(&mut self.program.components, name, |each| &each.item, new)
    }

    pub fn message(&mut self, name: &Tree) -> usize {
        let new = |item| Message {
            item,
            waivers: Vec::new(),
        };
        find_or_add(&mut self.program.messages, name, |each| &each.item, new)
    }

    fn resource(&mut self, name: &Tree) -> usize {
        find_or_add(&mut self.program.resources, name, |each| each, |item| item)
    }
}

fn position<'a>(mut items: impl Iterator<Item = &'a Item>, name: &Tree) -> Option<usize> {
    items.position(|item| item.name == name.name)
}

pub fn declared<'a>(items: impl Iterator<Item = &'a Item>, name: &Tree) -> usize {
    position(items, name).unwrap_or_else(|| panic!("`{}` is not declared yet", name.name))
}

fn find_or_add<T>(
    list: &mut Vec<T>,
    name: &Tree,
    item_of: fn(&T) -> &Item,
    new: fn(Item) -> T,
) -> usize {
    position(list.iter().map(item_of), name).unwrap_or_else(|| {
        list.push(new(new_item(name.name.clone(), name.span)));
        list.len() - 1
    })
}

fn new_item(name: String, span: Span) -> Item {
    let (path, file) = (format!("game::{name}"), "src/main.rs".into());
    Item {
        name,
        path,
        file,
        span,
    }
}

fn defined(name: &Ident) -> Item {
    new_item(name.to_string(), span_of(name))
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|each| each.path().is_ident(name))
}

fn waivers(attributes: &[Attribute]) -> Vec<Waiver> {
    let allowed = arguments(attributes, "contract")
        .into_iter()
        .flat_map(|allow| allow.args);
    // `reason = ".."` is no name, and so is read as `_`.
    let lints = allowed.filter(|each| each.name != "_");
    let waiver = |lint: Tree| Waiver {
        lint: lint.name,
        reason: String::new(),
        span: lint.span,
    };
    lints.map(waiver).collect()
}

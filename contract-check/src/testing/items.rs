//! Reads a test's items into the program that the macros would record.

use std::collections::BTreeMap;

use contracts_model::program::*;
use contracts_model::words::short_name;
use syn::{
    Attribute, FnArg, GenericParam, Ident, ItemFn, ItemStruct, ItemTrait, ReturnType, TraitItem,
};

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
    /// The generic systems, by name.
    generics: BTreeMap<String, ItemFn>,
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
            packed: method.attrs.iter().any(|it| it.path().is_ident("packed")),
            accessor: method.sig.ident.to_string(),
            span: span_of(&method.sig.ident),
            waivers: waivers(&method.attrs),
        }
    }

    /// A generic one is added as its template.
    fn add_system(&mut self, source: &ItemFn) {
        let (mut item, names) = (defined(&source.sig.ident), parameter_names(source));
        if names.is_empty() {
            return self.add_function(source, item, Some(&[]));
        }
        self.generics.insert(item.name.clone(), source.clone());
        item = new_item(format!("{}<{}>", item.name, names.join(", ")), item.span);
        self.add_function(source, item, None);
    }

    /// A listed system. An instantiation is added at its first use.
    pub(super) fn system(&mut self, name: &Tree) -> usize {
        let systems = self.program.systems.iter().map(|it| &it.item);
        let Some(source) = self.generics.get(&name.name).cloned() else {
            return declared(systems, name);
        };
        let item = Item {
            span: span_of(&source.sig.ident),
            ..self.item(name)
        };
        position(systems, &item.name).unwrap_or_else(|| {
            let arguments = parameter_names(&source).into_iter().zip(name.args.clone());
            self.add_function(&source, item, Some(&Vec::from_iter(arguments)));
            self.program.systems.len() - 1
        })
    }

    /// `arguments` is `None` for a template.
    fn add_function(&mut self, source: &ItemFn, item: Item, arguments: Option<&[(String, Tree)]>) {
        let phase = arguments.map(|arguments| Phase {
            name: source.sig.ident.to_string(),
            params: Vec::from_iter(
                source
                    .sig
                    .inputs
                    .iter()
                    .flat_map(|it| self.params(it, arguments)),
            ),
        });
        self.program.systems.push(System {
            item,
            is_condition: matches!(source.sig.output, ReturnType::Type(..)),
            phases: Vec::from_iter(phase),
            calls: functions::method_names(source),
            waivers: waivers(&source.attrs),
        });
    }

    /// The parameter, or each element of a tuple.
    fn params(&mut self, source: &FnArg, arguments: &[(String, Tree)]) -> Vec<Param> {
        let FnArg::Typed(typed) = source else {
            unsupported(source)
        };
        let (name, ty) = (
            source_of(&typed.pat),
            Tree::of_type(&typed.ty).with(arguments),
        );
        let param = |(position, element)| Param {
            name: if ty.name == "()" {
                format!("{name}.{position}")
            } else {
                name.clone()
            },
            text: source_of(&typed.ty),
            span: ty.span,
            access: self.access(element, source),
        };
        ty.elements().iter().enumerate().map(param).collect()
    }

    fn access(&mut self, ty: &Tree, source: &FnArg) -> Access {
        let (inner, optional) = ty.without_option();
        match inner.parts() {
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
                "on_load" => manifest.on_load = self.entries(&list.args),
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
}

/// Finding an item's index by its name. A component, resource or message is added at its first use.
impl Reader {
    /// `None` for `AnyArchetype`.
    pub fn archetype(&self, name: &Tree) -> Option<usize> {
        let archetypes = self.program.archetypes.iter().map(|each| &each.item);
        (name.name != "AnyArchetype").then(|| declared(archetypes, name))
    }

    pub fn schedule(&self, name: &Tree) -> Option<usize> {
        position(
            self.program.schedules.iter().map(|each| &each.item),
            &name.name,
        )
    }

    pub fn component(&mut self, name: &Tree) -> usize {
        let new = Component {
            item: self.item(name),
            ..Component::default()
        };
        find_or_add(&mut self.program.components, new, |each| &each.item)
    }

    pub fn message(&mut self, name: &Tree) -> usize {
        let new = Message {
            item: self.item(name),
            waivers: Vec::new(),
        };
        find_or_add(&mut self.program.messages, new, |each| &each.item)
    }

    fn resource(&mut self, name: &Tree) -> usize {
        let new = self.item(name);
        find_or_add(&mut self.program.resources, new, |each| each)
    }

    /// A type, named as the macros would name it.
    pub(super) fn item(&self, name: &Tree) -> Item {
        let path = self.path(name);
        Item {
            path: path.clone(),
            ..new_item(short_name(&path), name.span)
        }
    }

    fn path(&self, ty: &Tree) -> String {
        let archetypes = self.program.archetypes.iter().map(|each| &each.item);
        let arguments = Vec::from_iter(ty.args.iter().map(|each| self.path(each)));
        match &ty.name {
            number if number.parse::<u32>().is_ok() => number.clone(),
            name if position(archetypes, name).is_some() => format!("dyn game::{name}"),
            name if arguments.is_empty() => format!("game::{name}"),
            name => format!("game::{name}<{}>", arguments.join(", ")),
        }
    }
}

fn position<'a>(mut items: impl Iterator<Item = &'a Item>, name: &str) -> Option<usize> {
    items.position(|item| item.name == name)
}

pub fn declared<'a>(items: impl Iterator<Item = &'a Item>, name: &Tree) -> usize {
    position(items, &name.name).unwrap_or_else(|| panic!("`{}` is not declared yet", name.name))
}

fn find_or_add<T>(list: &mut Vec<T>, new: T, item_of: fn(&T) -> &Item) -> usize {
    position(list.iter().map(item_of), &item_of(&new).name).unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

fn parameter_names(source: &ItemFn) -> Vec<String> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Type(it) => it.ident.to_string(),
        GenericParam::Const(it) => it.ident.to_string(),
        _ => unsupported(parameter),
    };
    source.sig.generics.params.iter().map(name).collect()
}

pub(super) fn new_item(name: String, span: Span) -> Item {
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

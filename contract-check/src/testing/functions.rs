//! Reads a test's plain functions into the evidence that a binary's symbols would give.
//!
//! Every one of them counts as reachable. A call belongs to the last world made above it, and a
//! manifest of which no world is made stays unknown.

use std::collections::BTreeMap;

use syn::visit::{self, Visit};
use syn::{Expr, ExprMethodCall, ItemFn, Local, Pat, PatType};

use super::items::{Reader, declared};
use super::tree::{Tree, source_of, unsupported};
use crate::subject::{Coverage, Host, Reach};

pub fn coverage(reader: &mut Reader, functions: &[ItemFn]) -> Coverage {
    let (coverage, handles) = Default::default();
    let mut calls = Calls {
        reader,
        coverage,
        handles,
    };
    functions.iter().for_each(|each| calls.visit_item_fn(each));
    calls.coverage
}

/// The names of the methods that a function calls.
pub fn method_names(function: &ItemFn) -> Vec<String> {
    struct Names(Vec<String>);
    impl Visit<'_> for Names {
        fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
            self.0.push(call.method.to_string());
            visit::visit_expr_method_call(self, call);
        }
    }
    let mut names = Names(Vec::new());
    names.visit_item_fn(function);
    names.0
}

struct Calls<'a> {
    reader: &'a mut Reader,
    coverage: Coverage,
    /// The archetype of each variable that is an `Entity` or a `View`. `None` is any.
    handles: BTreeMap<String, Option<usize>>,
}

impl Visit<'_> for Calls<'_> {
    fn visit_pat_type(&mut self, typed: &PatType) {
        if let ("Entity" | "View", [archetype]) = Tree::of_type(&typed.ty).parts() {
            let archetype = self.reader.archetype(archetype);
            self.handles.insert(source_of(&typed.pat), archetype);
        }
    }

    fn visit_local(&mut self, local: &Local) {
        visit::visit_local(self, local);
        if let (Pat::Ident(name), Some(init)) = (&local.pat, &local.init)
            && let ("spawn" | "convert", [spawner, ..]) = Tree::of_value(&init.expr).parts()
        {
            let archetype = self.made_by(spawner);
            self.handles.insert(name.ident.to_string(), archetype);
        }
    }

    fn visit_expr(&mut self, value: &Expr) {
        visit::visit_expr(self, value);
        match value {
            Expr::MethodCall(_) => self.method_call(value),
            Expr::Call(call) if source_of(&call.func) == "World::new" => {
                self.make_world(&Tree::of_value(&call.args[0]), false);
            }
            Expr::Call(call) if source_of(&call.func).ends_with(">::load") => {
                let Expr::Path(function) = &*call.func else {
                    unsupported(call)
                };
                let world = Tree::of_path(&function.path.segments[0].clone().into());
                self.make_world(&world.args[0], true);
            }
            _ => {}
        }
    }
}

impl Calls<'_> {
    fn make_world(&mut self, name: &Tree, loads: bool) {
        let manifest = declared(
            self.reader.program.manifests.iter().map(|it| &it.item),
            name,
        );
        self.coverage.reach.push(Reach {
            manifest,
            ..Reach::default()
        });
        self.coverage.hosts.push(Host {
            manifest,
            loads,
            ..Host::default()
        });
    }

    fn reach(&mut self) -> &mut Reach {
        self.coverage.reach.last_mut().expect("a world")
    }

    fn host(&mut self) -> &mut Host {
        self.coverage.hosts.last_mut().expect("a world")
    }

    /// The archetype of `world.spawner::<dyn A>()`.
    fn made_by(&self, spawner: &Tree) -> Option<usize> {
        self.reader.archetype(&spawner.args[1])
    }

    fn attach(&mut self, archetype: Option<usize>, bundle: &Tree) {
        for component in bundle.elements() {
            let component = self.reader.component(component);
            self.reach().attached.insert((archetype, component));
        }
    }

    fn method_call(&mut self, call: &Expr) {
        match Tree::of_value(call).parts() {
            ("spawner" | "upcast" | "erase", _) => {}
            ("spawn", [spawner, bundle]) => {
                let archetype = self.made_by(spawner);
                self.reach().spawned.insert(archetype);
                self.attach(archetype, bundle);
            }
            ("convert", [spawner, entity, bundle]) => {
                let (from, to) = (self.handles[&entity.name], self.made_by(spawner));
                self.reach().converted.insert((from, to));
                self.attach(to, bundle);
            }
            ("insert", [_, entity, component]) => {
                self.attach(self.handles[&entity.name], component)
            }
            ("get", [_, component, entity]) => {
                let pair = (self.handles[&entity.name], self.reader.component(component));
                self.host().inspected.insert(pair);
            }
            ("lookup", [_, archetype, key]) => {
                let pair = (self.reader.archetype(archetype), self.reader.component(key));
                self.host().inspected.insert(pair);
            }
            ("read_messages", [_, message, ..]) => {
                let message = self.reader.message(message);
                self.host().received.insert(message);
            }
            ("write_message", [_, message]) => {
                let message = self.reader.message(message);
                self.host().sent.insert(message);
            }
            ("run", [_, schedule]) => {
                let schedule = self.reader.schedule(schedule).expect("a schedule");
                self.host().ran.insert(schedule);
            }
            (accessor, [view]) if let Some(&Some(archetype)) = self.handles.get(&view.name) => {
                let members = self.reader.program.members(archetype);
                let found = members.iter().find(|(_, each)| each.accessor == accessor);
                let component = found.expect("an accessor").1.component;
                self.host().viewed.insert((Some(archetype), component));
            }
            _ => unsupported(call),
        }
    }
}

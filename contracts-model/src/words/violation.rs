//! The message for each [`Violation`].

use super::contract::{insert_instead, writes_indexed};
use super::mismatch::{mismatch, remedy};
use super::text::{Text, say};
use super::{HELP, listed_twice};
use crate::descriptor::{Access, Indexing, ParamDesc, nth_param, unpack};
use crate::limits;
use crate::rules::{self, Claim, Contested, FlatQuery, FlatTerm, Key, Mismatch, ValueKind};
use crate::verify::{ParamRef, Scope, Violation};

/// How many archetypes a message lists.
const LISTED: usize = 3;

/// The whole message.
pub(crate) const fn violation(text: &mut Text, scope: &Scope<'_>, violation: Violation) {
    if violation.lint().fails_build {
        say!(text, "{}: ", violation.lint().name);
    }
    headline(text, scope, violation);
    match violation {
        Violation::Unregistered { at, .. } => {
            place(text, scope, at);
            say!(
                text,
                "{}add `{}` to the manifest's `archetypes(..)`",
                HELP,
                archetype_of(scope, at)
            );
        }
        Violation::Undeclared {
            at,
            component,
            is_demand,
        } => undeclared(text, scope, at, component, is_demand),
        Violation::Unsatisfiable { at } => unsatisfiable(text, scope, at),
        Violation::MissingResource { at, resource } => {
            place(text, scope, at);
            let name = claimed(scope, at, resource);
            match field_of(scope, resource) {
                Some(field) => say!(
                    text,
                    "{}make the field `{}` a plain `{}`",
                    HELP,
                    field,
                    name
                ),
                None => say!(
                    text,
                    "{}add a field of type `{}` to `{}`",
                    HELP,
                    name,
                    scope.world.name
                ),
            }
            match scope.param(at) {
                ParamDesc { text: written, .. } if !written.is_empty() => {
                    say!(text, ", or take `Option<{}>`", written);
                }
                _ => say!(text, ", or take it in an `Option`"),
            }
        }
        Violation::Conflict {
            writer,
            other,
            over,
            parallel,
        } => {
            place(text, scope, writer);
            let is_one = !parallel && writer.param == other.param;
            if !is_one {
                place(text, scope, other);
            }
            say!(
                text,
                "{}{}",
                HELP,
                match over {
                    _ if parallel => "move one of the two systems out of the group",
                    _ if is_one =>
                        "keep only the term that writes, which can read too; a `View` reads all that its archetype declares",
                    Contested::Component { .. } =>
                        "bind the queries to archetypes that share no entity, split them by `With` and `Without` of an optional, or merge them",
                    Contested::Value(..) =>
                        "keep one of the two parameters, or put them in separate phases or systems",
                }
            );
        }
        Violation::WritesIndexed { at, component } => {
            place(text, scope, at);
            insert_instead(text, "commands", claimed(scope, at, component));
        }
        Violation::UnregisteredTarget { position, relation } => {
            let target = target_of(scope, position, relation);
            say!(
                text,
                "{}add `{}`, or an archetype that extends it, to the manifest's `archetypes(..)`",
                HELP,
                target
            );
        }
        Violation::TooManyTerms { at } => {
            place(text, scope, at);
            say!(text, "{}split it in two, and join them with `get`", HELP);
        }
        Violation::ArchetypeListedTwice { .. } => say!(text, "{}remove one of its two names", HELP),
        Violation::ResourceListedTwice { .. } => {
            say!(
                text,
                "{}systems find a resource by its type, so remove one field or give it a type of its own",
                HELP
            );
        }
        Violation::DeclaredTwoWays { .. } => {}
    }
}

/// What is wrong, in one clause. It does not name the manifest, so that the checker can tell that a
/// mistake in two manifests is one.
pub(crate) const fn headline(text: &mut Text, scope: &Scope<'_>, violation: Violation) {
    match violation {
        Violation::Unregistered { at, .. } => {
            system(text, scope, at);
            say!(
                text,
                " needs `{}`, which the manifest does not list",
                archetype_of(scope, at)
            );
        }
        Violation::Undeclared {
            at,
            component,
            is_demand,
        } => {
            query(text, scope, at);
            say!(text, " names `{}`, which ", claimed(scope, at, component));
            match scope.archetype_of(at) {
                Some(binding) if is_demand => say!(text, "`{}` does not declare", binding.ty.name),
                Some(binding) => say!(
                    text,
                    "neither `{}` nor an archetype that extends it declares",
                    binding.ty.name
                ),
                None => say!(text, "no archetype of the manifest declares"),
            }
        }
        Violation::Unsatisfiable { at } => {
            query(text, scope, at);
            say!(text, " can never match");
        }
        Violation::MissingResource { at, resource } => {
            system(text, scope, at);
            let held = if field_of(scope, resource).is_some() {
                "holds only as an `Option`"
            } else {
                "does not hold"
            };
            say!(
                text,
                " needs `{}`, which the manifest {}",
                claimed(scope, at, resource),
                held
            );
        }
        Violation::Conflict {
            writer,
            other,
            over,
            parallel,
        } => conflict(text, scope, [writer, other], over, parallel),
        Violation::WritesIndexed { at, component } => {
            query(text, scope, at);
            writes_indexed(text, claimed(scope, at, component));
        }
        Violation::UnregisteredTarget { position, relation } => {
            let (holder, name) = (
                scope.world.listed[position].0.ty.name,
                scope.relation(position, relation).component.ty.name,
            );
            say!(text, "the relation `{}` of `{}` needs ", name, holder);
            say!(
                text,
                "`{}`, which the manifest does not list",
                target_of(scope, position, relation)
            );
        }
        Violation::TooManyTerms { at } => {
            query(text, scope, at);
            say!(text, " is past the limit of ");
            text.number(limits::TERMS);
            say!(text, " terms");
        }
        Violation::ArchetypeListedTwice { position } => {
            listed_twice(
                text,
                "archetype",
                scope.world.registry.archetypes[position].name,
            );
        }
        Violation::ResourceListedTwice {
            fields: [first, second],
        } => {
            let (first, second) = (&scope.world.fields[first], &scope.world.fields[second]);
            say!(
                text,
                "two fields hold `{}`: `{}` and `{}`",
                first.resource.name,
                first.name,
                second.name
            );
        }
        // Only its declarations can say where the two are: see `declared_two_ways`.
        Violation::DeclaredTwoWays { .. } => {}
    }
}

const fn conflict(
    text: &mut Text,
    scope: &Scope<'_>,
    [writer, other]: [ParamRef; 2],
    over: Contested,
    parallel: bool,
) {
    let is_one = !parallel && writer.param == other.param;
    if is_one {
        query(text, scope, writer);
        say!(text, " borrows ");
    } else {
        system(text, scope, writer);
        say!(text, " writes ");
    }
    match over {
        Contested::Component {
            component,
            archetype,
        } => {
            let registry = &scope.world.registry;
            let position = registry
                .position(archetype)
                .expect("the rules found it there");
            say!(
                text,
                "`{}` of `{}`",
                claimed(scope, writer, component),
                registry.archetypes[position].name
            );
        }
        Contested::Value(ValueKind::Shared, _) => say!(text, "`{}`", written(scope, writer).text),
        Contested::Value(_, key) => say!(text, "`{}`", claimed(scope, writer, key)),
    }
    if is_one {
        say!(text, " twice, once to write it");
    } else if parallel {
        say!(text, ", which ");
        system(text, scope, other);
        say!(text, " uses in the same `parallel` group");
    } else {
        say!(text, " through one parameter and uses it through another");
    }
}

const fn undeclared(
    text: &mut Text,
    scope: &Scope<'_>,
    at: ParamRef,
    component: Key,
    is_demand: bool,
) {
    place(text, scope, at);
    let (name, binding) = (claimed(scope, at, component), scope.archetype_of(at));
    let (mut first, mut heir, mut listed) = (None, None, 0);
    let mut candidates = scope.world.registry.having(component);
    while let Some(holder) = candidates.advance() {
        if !holder.declares(component) {
            continue;
        }
        if listed < LISTED {
            say!(text, "\nnote: `{}` declares it", holder.name);
        }
        if listed == 0 {
            first = Some(holder.name);
        }
        if heir.is_none() && matches!(binding, Some(binding) if holder.is(binding.ty.key)) {
            heir = Some(holder.name);
        }
        listed += 1;
    }
    say!(text, HELP);
    match (heir, first) {
        (Some(heir), _) => say!(
            text,
            "ask for `Option<&{}>`, bind the query to `{}`",
            name,
            heir
        ),
        (None, Some(holder)) if is_demand => say!(text, "bind the query to `{}`", holder),
        (None, _) => say!(text, "remove the term"),
    }
    match binding {
        Some(binding) => say!(text, ", or declare `{}` in `{}`", name, binding.ty.name),
        None => say!(text, ", or declare `{}` in an archetype", name),
    }
}

/// Says why the first few archetypes that come into question do not match.
const fn unsatisfiable(text: &mut Text, scope: &Scope<'_>, at: ParamRef) {
    let room = &mut [FlatTerm::UNUSED; limits::TERMS];
    let query = &flatten(scope, at, room);
    let mut candidates = scope.world.registry.candidates(query);
    let (mut nearest, mut listed) = (None, 0);
    while let Some(archetype) = candidates.advance() {
        let reason = match rules::mismatch(query, archetype) {
            None | Some(Mismatch::OutsideBinding) => continue,
            Some(reason) => reason,
        };
        // An `Exact` query is about its binding, so any other reason says more.
        if matches!(nearest, None | Some((_, Mismatch::NotExact))) {
            nearest = Some((archetype, reason));
        }
        if listed < LISTED {
            say!(
                text,
                "{} `{}` ",
                if listed == 0 { ":" } else { ";" },
                archetype.name
            );
            mismatch(text, query, archetype, reason);
        }
        listed += 1;
    }
    if listed > LISTED {
        say!(text, "; and so on");
    } else if listed == 0 {
        say!(
            text,
            ": the manifest `{}` lists no archetype",
            scope.world.name
        );
        match (query.binding, query.first_demand()) {
            (Some(binding), _) => say!(text, " that extends `{}`", binding.name),
            (None, Some(component)) => say!(text, " that declares `{}`", component.ty.name),
            (None, None) => {}
        }
    }
    place(text, scope, at);
    say!(text, HELP);
    remedy(text, query, nearest);
}

/// A line with the system, its file and line, and the parameter.
const fn place(text: &mut Text, scope: &Scope<'_>, at: ParamRef) {
    let (system, param) = (scope.systems[at.system], written(scope, at));
    say!(text, "\n  in `{}` at {}:", system.name, system.site.file);
    text.number(param.line);
    let name = param.name.as_str();
    let colon = if name.is_empty() { "" } else { ": " };
    say!(text, ": {}{}{}", name, colon, param.text);
}

/// A parameter as the user wrote it.
struct Written<'a> {
    /// For a field of a group, the way to it: `armoury.ships`.
    name: Text,
    /// Its type, or for an element of a tuple the tuple's.
    text: &'a str,
    /// Where the system takes it.
    line: usize,
}

const fn written<'a>(scope: &Scope<'a>, at: ParamRef) -> Written<'a> {
    let (mut params, mut n) = (scope.systems[at.system].phases[at.phase].params, at.param);
    let mut written = Written {
        name: Text::new(),
        text: "",
        line: 0,
    };
    while let [first, rest @ ..] = params {
        let mut after = n;
        if nth_param(std::slice::from_ref(first), &mut after).is_none() {
            (params, n) = (rest, after);
            continue;
        }
        say!(written.name, "{}", first.name);
        if !first.text.is_empty() {
            written.text = first.text;
        }
        if written.line == 0 {
            written.line = unpack(first.span)[0] as usize;
        }
        params = match first.access {
            Access::Group(fields) => fields,
            _ => &[],
        };
    }
    written
}

const fn system(text: &mut Text, scope: &Scope<'_>, at: ParamRef) {
    let system = scope.systems[at.system];
    say!(text, "system `");
    super::phase(text, system.name, system.phases[at.phase].name);
    say!(text, "`");
}

const fn query(text: &mut Text, scope: &Scope<'_>, at: ParamRef) {
    let system = scope.systems[at.system];
    super::query(
        text,
        system.name,
        system.phases[at.phase].name,
        written(scope, at).name.as_str(),
        match scope.param(at).access {
            Access::Query(query) => query.role,
            _ => panic!("it is a query"),
        },
    );
}

const fn archetype_of<'a>(scope: &Scope<'a>, at: ParamRef) -> &'a str {
    scope
        .archetype_of(at)
        .expect("it needs an archetype")
        .ty
        .name
}

const fn target_of<'a>(scope: &Scope<'a>, position: usize, relation: Key) -> &'a str {
    match scope.relation(position, relation).component.indexing {
        Indexing::Relation(relation) => relation.target.expect("it has a target").1,
        Indexing::None | Indexing::ByValue => panic!("it is a relation"),
    }
}

/// The name of the manifest's field that holds the resource.
const fn field_of<'a>(scope: &Scope<'a>, resource: Key) -> Option<&'a str> {
    each!(field in scope.world.fields => if field.resource.key == resource {
        return Some(field.name);
    });
    None
}

/// The name of the type with this key among those that the parameter names.
const fn claimed<'a>(scope: &Scope<'a>, at: ParamRef, key: Key) -> &'a str {
    if let Claim::Value(_, ty, _) = scope.param(at).access.claim() {
        return ty.name;
    }
    let mut room = [FlatTerm::UNUSED; limits::TERMS];
    flatten(scope, at, &mut room);
    each!(term in &room => if term.component.ty.key == key {
        return term.component.ty.name;
    });
    panic!("the key is from this parameter")
}

const fn flatten<'r, 'a>(
    scope: &Scope<'a>,
    at: ParamRef,
    room: &'r mut [FlatTerm<'a>],
) -> FlatQuery<'r> {
    match scope.param(at).access {
        Access::Query(query) => query.flatten(room).expect("the rules have flattened it"),
        _ => panic!("only a query has terms"),
    }
}

//! How the queries of a generic system change with its arguments, for `unscheduled_instance`.
//!
//! A program has only the instantiations that are listed. That `cool<Shot>` names `Cooldown<Shot>`
//! may be chance, so each such component needs evidence that it follows the argument.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::{ParamRef, Query, Term};
use contracts_model::words::short_name;

use crate::survey::{Generic, Survey, as_listed};
use crate::type_names::{Replacements, arguments_of, replace, split_generic};

/// One instantiation, from which to infer others.
pub struct Instantiation<'a> {
    survey: &'a Survey<'a>,
    system: usize,
    arguments: Vec<&'a str>,
    /// Each query, and for each of its terms the positions of the arguments that it follows.
    pub queries: Vec<(&'a Query, Vec<Vec<usize>>)>,
}

/// The index of each component and archetype, by its path.
pub struct Paths<'a> {
    components: BTreeMap<&'a str, usize>,
    archetypes: BTreeMap<&'a str, usize>,
}

impl<'a> Paths<'a> {
    pub fn new(survey: &Survey<'a>) -> Self {
        let components = survey.program.components.iter().map(|it| &*it.item.path);
        let archetypes = survey.program.archetypes.iter().map(|it| &*it.item.path);
        Self {
            components: components.zip(0..).collect(),
            archetypes: archetypes.zip(0..).collect(),
        }
    }
}

/// New arguments, by position.
pub type Changes<'a> = BTreeMap<usize, &'a str>;

impl<'a> Instantiation<'a> {
    pub fn new(survey: &'a Survey<'a>, generic: &Generic, system: usize) -> Self {
        let program = survey.program;
        let mut this = Self {
            survey,
            system,
            arguments: arguments_of(&program.systems[system].item.path),
            queries: Vec::new(),
        };
        let sibling = generic.instances.iter().copied().find(|&it| it != system);
        for (at, query) in program.queries(system) {
            let texts = this.texts(at);
            let follows = |position: usize| {
                let path = &program.components[query.terms[position].component]
                    .item
                    .path;
                let mut followed = this.occurring_in(path);
                let written = this.written_with(generic, at, path, &followed, &texts);
                followed.retain(|&argument| {
                    let seen = sibling.and_then(|it| this.differs_in(it, at, position, argument));
                    seen.unwrap_or(written.contains(&argument))
                });
                followed
            };
            let follows = (0..query.terms.len()).map(follows).collect();
            this.queries.push((query, follows));
        }
        this
    }

    pub fn argument(&self, position: usize) -> &'a str {
        self.arguments[position]
    }

    /// The positions of the arguments that are the type, or are among its own.
    fn occurring_in(&self, path: &str) -> Vec<usize> {
        let occurs = |&position: &usize| replace(path, &[(self.arguments[position], "")]) != path;
        (0..self.arguments.len()).filter(occurs).collect()
    }

    /// The source of a query, without modules. The parameters of an `#[each]` have its terms.
    fn texts(&self, at: ParamRef) -> Vec<String> {
        let program = self.survey.program;
        let is_each = program.param(at).name.is_empty();
        let params = program.params(self.system);
        let own = params.filter(|(other, it)| *other == at || is_each && it.query().is_none());
        own.map(|(_, param)| tokens(&short_name(&param.text)))
            .collect()
    }

    /// Those of the `occurring` arguments for which the source has a type parameter.
    fn written_with(
        &self,
        generic: &Generic,
        at: ParamRef,
        path: &str,
        occurring: &[usize],
        texts: &[String],
    ) -> BTreeSet<usize> {
        let program = self.survey.program;
        let is_written = |ty: &str| {
            let ty = tokens(&short_name(ty));
            texts.iter().any(|text| text.contains(&ty))
        };
        let names = generic
            .template
            .map(|it| arguments_of(&program.systems[it].item.name));
        // A field of a grouped parameter is written with its struct's type parameters.
        let is_field = program.param(at).name.contains('.');
        let Some(names) = names.filter(|it| it.len() == self.arguments.len() && !is_field) else {
            // Their names are unknown, so it is enough that the argument is not spelled out.
            let is_named = is_written(split_generic(path).0);
            let is_variable = |&it: &usize| is_named && !is_written(self.arguments[it]);
            return occurring.iter().copied().filter(is_variable).collect();
        };
        let is_written_with = |positions: &&[usize]| {
            let named = positions.iter().map(|&it| (self.arguments[it], names[it]));
            is_written(&replace(path, &Vec::from_iter(named)))
        };
        // One at a time first, which tells two equal arguments apart.
        let mut choices = Vec::from_iter(occurring.chunks(1).filter(is_written_with));
        if choices.is_empty() {
            choices.extend(Some(occurring).filter(is_written_with));
        }
        choices.into_iter().flatten().copied().collect()
    }

    /// Whether a term changes with an argument, if another instantiation differs in that one alone.
    /// This sees through type aliases.
    fn differs_in(&self, other: usize, at: ParamRef, term: usize, argument: usize) -> Option<bool> {
        let program = self.survey.program;
        let theirs = arguments_of(&program.systems[other].item.path);
        let pairs = self.arguments.iter().zip(theirs).enumerate();
        let differing = pairs
            .filter(|(_, (own, other))| *own != other)
            .map(|it| it.0);
        let component = |system: usize| {
            let param = program.systems[system]
                .phases
                .get(at.phase)?
                .params
                .get(at.param)?;
            Some(param.query()?.terms.get(term)?.component)
        };
        differing
            .eq([argument])
            .then(|| component(self.system) != component(other))
    }

    /// The changes that make these replacements in a term that `follows` those arguments.
    pub fn changes(&self, follows: &[usize], replacements: &Replacements<'a>) -> Changes<'a> {
        let change = |&position: &usize| {
            let replaced = replacements
                .iter()
                .find(|it| it.0 == self.arguments[position]);
            Some((position, replaced?.1))
        };
        follows.iter().filter_map(change).collect()
    }

    /// The path of the instantiation with these changes.
    pub fn path_with(&self, changes: &Changes<'_>) -> String {
        let arguments = self.arguments.iter().enumerate();
        let arguments = arguments.map(|(position, old)| *changes.get(&position).unwrap_or(old));
        let (name, _) = split_generic(&self.survey.program.systems[self.system].item.path);
        format!("{name}<{}>", Vec::from_iter(arguments).join(", "))
    }

    /// What a list would say for it. Its arguments have their modules only if nothing else differs.
    pub fn entry_with(&self, changes: &Changes<'_>) -> String {
        let (path, own) = (
            self.path_with(changes),
            &self.survey.program.systems[self.system],
        );
        match short_name(&path) {
            name if name != own.item.name => as_listed(&name),
            name => format!("{}::{}", split_generic(&name).0, split_generic(&path).1),
        }
    }

    /// Its queries with these changes. `None` if one would name what the program does not have.
    pub fn queries_with(&self, changes: &Changes<'_>, paths: &Paths<'_>) -> Option<Vec<Query>> {
        let program = self.survey.program;
        let archetype = |old: usize| {
            let path = Some(&*program.archetypes[old].item.path);
            let mut changes = changes.iter();
            match changes.find(|it| self.arguments[*it.0].strip_prefix("dyn ") == path) {
                Some((_, new)) => paths.archetypes.get(new.strip_prefix("dyn ")?).copied(),
                None => Some(old),
            }
        };
        let changed = |(query, follows): &(&Query, Vec<Vec<usize>>)| {
            let mut terms = Vec::new();
            for (term, follows) in query.terms.iter().zip(follows) {
                let change = |it: &usize| Some((self.arguments[*it], *changes.get(it)?));
                let replacements = Vec::from_iter(follows.iter().filter_map(change));
                let component = match &replacements[..] {
                    [] => Some(term.component),
                    some => {
                        let path = replace(&program.components[term.component].item.path, some);
                        paths.components.get(&*path).copied()
                    }
                };
                terms.push(Term {
                    component: component?,
                    ..term.clone()
                });
            }
            let binding = match query.binding {
                Some(binding) => Some(archetype(binding)?),
                None => None,
            };
            let except = query.except.iter().map(|&it| archetype(it));
            Some(Query {
                binding,
                terms,
                except: except.collect::<Option<_>>()?,
                ..**query
            })
        };
        self.queries.iter().map(changed).collect()
    }
}

/// The text with a space around each word and sign, so that `contains` finds only whole ones.
fn tokens(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.chars() {
        match character.is_alphanumeric() || character == '_' {
            true => spaced.push(character),
            false => spaced.extend([' ', character, ' ']),
        }
    }
    format!(" {} ", Vec::from_iter(spaced.split_whitespace()).join(" "))
}

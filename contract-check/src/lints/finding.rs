//! What a lint reports.

use contracts_model::lints::Lint;
use contracts_model::program::{Access, Item, Mistake, ParamRef, Program, Span, Waiver};

use super::Cause;
use super::skipped::Reason;
use crate::survey::{Survey, World};

/// One problem at one place. A lint makes one for each use of a mistake.
pub struct Finding {
    pub lint: &'static Lint,
    pub message: String,
    pub primary: Label,
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    /// How to fix it.
    pub help: String,
    /// The end of the help, if it is about a library's system: how to do without that system.
    pub way_out: String,
    /// The waivers that cover it.
    pub waivers: Vec<Place>,
    /// The systems alone would give it, but compiled code shows that it is not so; or another
    /// lint has said it. It is not reported, and a waiver of it is not stale: another run may need it.
    pub is_refuted: bool,
    /// What it may have in common with other findings.
    pub causes: Vec<Cause>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub span: Span,
}

/// Identifies an item in the source: a module that two targets share gives it two paths.
pub fn definition(item: &Item) -> (&str, Span, &str) {
    (&item.file, item.span, &item.name)
}

impl Label {
    pub fn new(place: Place, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { place, text }
    }
}

impl Place {
    pub fn of(item: &Item) -> Self {
        Self::within(item, item.span)
    }

    pub fn within(item: &Item, span: Span) -> Self {
        let file = item.file.clone();
        Self { file, span }
    }

    pub fn of_archetype(program: &Program, archetype: usize) -> Self {
        Self::of(&program.archetypes[archetype].item)
    }

    pub fn of_param(program: &Program, at: ParamRef) -> Self {
        Self::within(&program.systems[at.system].item, program.param(at).span)
    }

    /// Where a query names a component: an `#[each]` system has a parameter for it.
    pub fn of_term(program: &Program, at: ParamRef, component: usize) -> Self {
        let is_each = program.param(at).name.is_empty();
        let mut params = program.params(at.system);
        let row = params.find(|(_, param)| is_each && param.access == Access::Row { component });
        Self::of_param(program, row.map_or(at, |(row, _)| row))
    }

    /// Where the archetype, or else an ancestor, declares a component.
    pub fn of_member(program: &Program, archetype: usize, component: usize) -> Option<Self> {
        let mut members = program.members(archetype).into_iter();
        let (owner, member) = members.rfind(|(_, member)| member.component == component)?;
        Some(Self::within(&program.archetypes[owner].item, member.span))
    }

    /// A manifest's list of archetypes. A tall one is shown by its first line only, which would
    /// seem to blame that archetype, so the manifest's name stands for a list of several lines.
    pub fn of_registry(world: &World<'_>) -> Self {
        let (item, listed) = (&world.manifest.item, &world.manifest.archetypes);
        let (Some(first), Some(last)) = (listed.first(), listed.last()) else {
            return Self::of(item);
        };
        if first.span.line != last.span.line {
            return Self::of(item);
        }
        let mut span = first.span;
        (span.end_line, span.end_column) = (last.span.end_line, last.span.end_column);
        Self::within(item, span)
    }
}

impl Finding {
    pub fn new(
        lint: &'static Lint,
        message: String,
        place: Place,
        label: impl Into<String>,
    ) -> Self {
        Self {
            lint,
            message,
            primary: Label::new(place, label),
            labels: Vec::new(),
            notes: Vec::new(),
            help: String::new(),
            way_out: String::new(),
            waivers: Vec::new(),
            is_refuted: false,
            causes: Vec::new(),
        }
    }

    /// A mistake that the build refuses too, in the same words and under the same waivers.
    pub fn of_mistake(mistake: &Mistake<'_>, place: Place, label: impl Into<String>) -> Self {
        let (lint, waivers) = (mistake.violation.lint(), mistake.waivers.iter());
        Self {
            waivers: waivers
                .map(|&(item, span)| Place::within(item, span))
                .collect(),
            ..Self::new(lint, mistake.headline.clone(), place, label).help(&mistake.help)
        }
    }

    pub fn label(mut self, place: impl Into<Option<Place>>, text: impl Into<String>) -> Self {
        let label = place.into().map(|place| Label::new(place, text));
        self.labels.extend(label);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        let help = help.into();
        Self { help, ..self }
    }

    /// If the world has the system from a library's schedule, ends the help with how to leave it out.
    pub fn with_way_out(mut self, survey: &Survey<'_>, world: &World<'_>, system: usize) -> Self {
        if let Some(schedule) = world.library_systems.get(&system) {
            self.way_out = survey.program.way_out(schedule, system, self.lint);
            // The help of a mistake that the build refuses has it already.
            if !self.help.contains(&self.way_out) {
                self.help += &self.way_out;
            }
        }
        self
    }

    /// Names those of the parameters that are fields of a group, whose place is the whole group's.
    pub fn naming_fields(
        mut self,
        survey: &Survey<'_>,
        params: impl IntoIterator<Item = ParamRef>,
    ) -> Self {
        for at in params {
            let name = &survey.program.param(at).name;
            let field = name.rsplit_once('.').map_or("", |(_, field)| field);
            let is_field = field.starts_with(|first: char| first.is_alphanumeric() || first == '_');
            if is_field && !self.message.contains(&format!("`{name}`")) {
                self = self.note(format!(
                    "`{}` has it through the field `{name}`",
                    survey.phase(at)
                ));
            }
        }
        self
    }

    pub fn caused_by(mut self, cause: impl Into<Option<Cause>>) -> Self {
        self.causes.extend(cause.into());
        self
    }

    /// Says whose compiled code the finding rests on.
    pub fn judged_on_binaries_of(self, world: &World<'_>) -> Self {
        let name = world.name;
        self.note(format!(
            "judged on the binaries that make a world of `{name}`"
        ))
    }

    pub fn refuted_if(self, is_refuted: bool) -> Self {
        Self { is_refuted, ..self }
    }

    /// For a lint that the host can refute: if some of the host's code was not seen, says why, and
    /// how to waive the lint. `deed` is what the host may do, as in "reads it".
    pub fn unless_the_host(
        mut self,
        deed: &str,
        survey: &Survey<'_>,
        worlds: &[&World<'_>],
    ) -> Self {
        let reasons = worlds.iter().map(|world| Reason::of_world(survey, world));
        let mut unseen = reasons.zip(worlds);
        let Some((Some(reason), world)) = unseen.find(|(reason, _)| reason.is_some()) else {
            return self;
        };
        let (lint, world, reason) = (self.lint.name, world.name, reason.text());
        self.help += &format!(
            "; if the host {deed}, put `#[contract(allow({lint}, reason = \"..\"))]` on it"
        );
        self.note(format!(
            "the host of `{world}` was not wholly seen: {reason}"
        ))
    }

    /// Lets those of an item's waivers that name this lint cover the finding.
    pub fn waivable_on(mut self, item: &Item, waivers: &[Waiver]) -> Self {
        for waiver in waivers.iter().filter(|each| each.lint == self.lint.name) {
            self.waivers.push(Place::within(item, waiver.span));
        }
        self
    }

    pub fn waivable_on_system(self, program: &Program, system: usize) -> Self {
        let system = &program.systems[system];
        self.waivable_on(&system.item, &system.waivers)
    }

    pub fn waivable_on_archetype(self, program: &Program, archetype: usize) -> Self {
        let archetype = &program.archetypes[archetype];
        self.waivable_on(&archetype.item, &archetype.waivers)
    }

    pub fn waivable_on_manifest(self, world: &World<'_>) -> Self {
        self.waivable_on(&world.manifest.item, &world.manifest.waivers)
    }

    /// Two findings are the same if these are.
    pub(super) fn identity(&self) -> (&Place, &str, &str) {
        (&self.primary.place, self.lint.name, &self.message)
    }
}

//! Finds every waiver of a program.

use contracts_model::program::{Item, Program, Waiver};

/// The item that a waiver is on. A member's belongs to its archetype.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Archetype(usize),
    Message(usize),
    System(usize),
    Manifest(usize),
}

impl Owner {
    pub fn item(self, program: &Program) -> &Item {
        match self {
            Self::Archetype(index) => &program.archetypes[index].item,
            Self::Message(index) => &program.messages[index].item,
            Self::System(index) => &program.systems[index].item,
            Self::Manifest(index) => &program.manifests[index].item,
        }
    }
}

pub fn waivers_of(program: &Program) -> impl Iterator<Item = (Owner, &Waiver)> {
    let archetypes = program
        .archetypes
        .iter()
        .enumerate()
        .flat_map(|(index, archetype)| {
            let of_members = archetype.members.iter().map(|member| &member.waivers);
            of_members
                .chain([&archetype.waivers])
                .map(move |waivers| (Owner::Archetype(index), waivers))
        });
    let lists = archetypes
        .chain(
            (0..)
                .map(Owner::Message)
                .zip(program.messages.iter().map(|each| &each.waivers)),
        )
        .chain(
            (0..)
                .map(Owner::System)
                .zip(program.systems.iter().map(|each| &each.waivers)),
        )
        .chain(
            (0..)
                .map(Owner::Manifest)
                .zip(program.manifests.iter().map(|each| &each.waivers)),
        );
    lists.flat_map(|(owner, waivers)| waivers.iter().map(move |waiver| (owner, waiver)))
}

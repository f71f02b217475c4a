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
    let mut lists = Vec::new();
    for (index, archetype) in program.archetypes.iter().enumerate() {
        let owner = Owner::Archetype(index);
        lists.extend(archetype.members.iter().map(|it| (owner, &it.waivers)));
        lists.push((owner, &archetype.waivers));
    }
    let owners = |owner: fn(usize) -> Owner| (0..).map(owner);
    lists.extend(owners(Owner::Message).zip(program.messages.iter().map(|it| &it.waivers)));
    lists.extend(owners(Owner::System).zip(program.systems.iter().map(|it| &it.waivers)));
    lists.extend(owners(Owner::Manifest).zip(program.manifests.iter().map(|it| &it.waivers)));
    let lists = lists.into_iter();
    lists.flat_map(|(owner, waivers)| waivers.iter().map(move |waiver| (owner, waiver)))
}

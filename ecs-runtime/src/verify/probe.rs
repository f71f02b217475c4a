//! What the checker's probe runs. Macros submit items only in the checker's build, so a shipped
//! program runs nothing before `main`.

use contracts_model::descriptor::unpack;
use contracts_model::program::{Builder, Detail};
use contracts_model::wire;

use crate::declare::{ArchetypeDesc, ManifestDesc, MessageDesc, ScheduleDesc, SystemDesc};

pub enum Declared {
    Archetype(&'static ArchetypeDesc),
    Message(&'static MessageDesc),
    System(&'static SystemDesc),
    Schedule(&'static ScheduleDesc),
    Manifest(&'static ManifestDesc),
}

inventory::collect!(Declared);

impl Declared {
    fn place(&self) -> impl Ord {
        let (name, site) = match *self {
            Self::Archetype(ArchetypeDesc { ty, .. }) | Self::Message(MessageDesc { ty, .. }) => {
                (ty.name, &ty.site)
            }
            Self::System(SystemDesc { name, site, .. })
            | Self::Schedule(ScheduleDesc { name, site, .. })
            | Self::Manifest(ManifestDesc { name, site, .. }) => (*name, site),
        };
        (site.file, unpack(site.span), site.module, name)
    }
}

/// Prints every submitted item, and all that those refer to, as one line of JSON.
pub fn print_program() {
    // The order of an inventory is unspecified. Every user compiles this, so it is sorted by
    // insertion, which takes little code.
    let mut items: Vec<&Declared> = Vec::new();
    for item in inventory::iter::<Declared> {
        items.insert(
            items.partition_point(|other| other.place() <= item.place()),
            item,
        );
    }
    let mut builder = Builder::new(Detail::Everything);
    for item in items {
        match *item {
            Declared::Archetype(archetype) => builder.archetype(archetype),
            Declared::Message(message) => builder.message(message),
            Declared::System(system) => builder.system(system),
            Declared::Schedule(schedule) => builder.schedule(schedule),
            Declared::Manifest(manifest) => builder.manifest(manifest),
        };
    }
    println!("{}", wire::to_json(builder.program()));
}

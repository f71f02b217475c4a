//! What the checker's probe runs. Macros submit items only in the checker's build, so a shipped
//! program runs nothing before `main`.

use contracts_model::program::{Builder, Detail};
use contracts_model::wire;

use crate::declare::{ArchetypeDesc, ManifestDesc, MessageDesc, ScheduleDesc, Site, SystemDesc};

pub enum Declared {
    Archetype(&'static ArchetypeDesc),
    Message(&'static MessageDesc),
    System(&'static SystemDesc),
    Schedule(&'static ScheduleDesc),
    Manifest(&'static ManifestDesc),
}

inventory::collect!(Declared);

impl Declared {
    fn name_and_site(&self) -> (&'static str, &'static Site) {
        match *self {
            Self::Archetype(ArchetypeDesc { ty, .. }) | Self::Message(MessageDesc { ty, .. }) => {
                (ty.name, &ty.site)
            }
            Self::System(SystemDesc { name, site, .. })
            | Self::Schedule(ScheduleDesc { name, site, .. })
            | Self::Manifest(ManifestDesc { name, site, .. }) => (name, site),
        }
    }
}

/// Prints every submitted item, and all that those refer to, as one line of JSON.
pub fn print_program() {
    let mut items: Vec<&Declared> = inventory::iter::<Declared>.into_iter().collect();
    // The order of an inventory is unspecified.
    items.sort_by_key(|item| {
        let (name, site) = item.name_and_site();
        (site.file, site.span, site.module, name)
    });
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
    println!("{}", wire::to_json(builder.program().clone()));
}

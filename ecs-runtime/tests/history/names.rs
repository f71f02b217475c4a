//! Two types never share a stored name.

use std::marker::PhantomData;

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of};
use crate::tables::columns;

mod physics {
    use super::*;

    #[derive(Component, Serialize, Deserialize)]
    pub struct Body(pub u8);

    #[archetype]
    pub trait Thing {}

    #[archetype(abstract)]
    pub trait Item {}
}

mod mail {
    use super::*;

    #[derive(Component, Serialize, Deserialize)]
    pub struct Body(pub String);

    #[archetype]
    pub trait Thing {}

    #[archetype(abstract)]
    pub trait Item {}
}

mod renamed {
    use super::*;

    #[derive(Component, Serialize, Deserialize)]
    #[history(rename = "letter")]
    pub struct Body(pub String);
}

#[test]
fn two_components_with_one_short_name_are_an_error_that_names_both() {
    #[archetype]
    trait Parcel {
        fn body(&self) -> &physics::Body;
        fn letter(&self) -> &mail::Body;
    }
    #[manifest(archetypes(Parcel), systems())]
    struct Post {}

    let words = ["physics::Body", "mail::Body", "#[history(rename = "];
    assert_fails(History::<Post>::in_memory(), ErrorKind::Name, &words);
    assert_fails(
        World::new(Post {}).save_to(Vec::new()),
        ErrorKind::Name,
        &words,
    );
}

#[test]
fn two_archetypes_with_one_short_name_are_an_error_that_names_both() {
    #[manifest(archetypes(physics::Thing, mail::Thing), systems())]
    struct Post {}

    assert_fails(
        History::<Post>::in_memory(),
        ErrorKind::Name,
        &["physics::Thing", "mail::Thing"],
    );
}

#[test]
fn a_field_cannot_take_the_presence_column() {
    #[derive(Component, Serialize, Deserialize)]
    struct Gift {
        present: bool,
    }
    #[archetype]
    trait Guest {
        fn gift(&self) -> Option<&Gift>;
    }
    #[manifest(archetypes(Guest), systems())]
    struct Party {}

    assert_fails(
        History::<Party>::in_memory(),
        ErrorKind::Name,
        &["gift__present", "serde(rename"],
    );
}

#[test]
fn renames_and_generic_arguments_give_distinct_columns() {
    #[derive(Component, Serialize, Deserialize)]
    struct CoolDown<T: Send + Sync + 'static>(T);
    #[archetype]
    trait Parcel {
        fn body(&self) -> &physics::Body;
        fn letter(&self) -> &renamed::Body;
        fn short(&self) -> &CoolDown<u8>;
        fn long(&self) -> &CoolDown<Option<String>>;
    }
    #[manifest(archetypes(Parcel), systems())]
    struct Post {}

    let mut world = World::new(Post {});
    let bodies = (physics::Body(3), renamed::Body("Dear".into()));
    let parcel =
        world
            .spawner::<dyn Parcel>()
            .spawn((bodies, CoolDown(1_u8), CoolDown(None::<String>)));
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    assert_eq!(
        columns(&history.batches::<dyn Parcel>(..).unwrap()[0]),
        "entity_id tick is_active body__value cooldown_option_string__value? cooldown_u8__value \
         letter__value archetype"
    );
    let loaded = World::<Post>::load_from(&bytes_of(&world)[..]).unwrap();
    let parcel = loaded.view(parcel).unwrap();
    assert_eq!((parcel.body().0, &*parcel.letter().0), (3, "Dear"));
}

#[test]
fn two_watched_archetypes_with_one_short_name_are_an_error() {
    #[archetype]
    trait Parcel: physics::Item + mail::Item {}
    #[system]
    fn watch(_: ecs_runtime::Left<dyn physics::Item>, _: ecs_runtime::Left<dyn mail::Item>) {}
    #[manifest(archetypes(Parcel), systems(watch))]
    struct Post {}

    let words = ["physics::Item", "mail::Item", "#[history(rename = "];
    assert_fails(History::<Post>::in_memory(), ErrorKind::Name, &words);
}

mod spells {
    use super::*;

    #[derive(Component, Resource, Serialize, Deserialize, Debug, PartialEq)]
    pub struct Wait<T: Send + Sync + 'static>(pub u8, #[serde(skip)] pub PhantomData<T>);

    pub fn wait<T: Send + Sync>(ticks: u8) -> Wait<T> {
        Wait(ticks, PhantomData)
    }

    pub mod fire {
        #[derive(Debug, PartialEq)]
        pub struct Spell;
    }

    pub mod frost {
        #[derive(Debug, PartialEq)]
        pub struct Spell;
    }
}

#[test]
fn generic_arguments_are_spelt_out_until_they_differ() {
    use spells::{Wait, fire, frost, wait};

    #[archetype]
    trait Mage {
        fn fire(&self) -> &Wait<fire::Spell>;
        fn frost(&self) -> &Wait<frost::Spell>;
        fn bare(&self) -> Option<&Wait<u8>>;
        fn single(&self) -> Option<&Wait<(u8,)>>;
    }
    #[manifest(archetypes(Mage))]
    struct Tower(Wait<fire::Spell>, Wait<frost::Spell>);

    let mut world = World::new(Tower(wait(3), wait(4)));
    let waits = (wait::<fire::Spell>(1), wait::<frost::Spell>(2));
    let mage = world.spawner::<dyn Mage>().spawn(waits);
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    let columns = columns(&history.batches::<dyn Mage>(..).unwrap()[0]);
    assert!(
        columns.contains(" wait_fire_spell__0 wait_frost_spell__0 wait_u8_"),
        "{columns}"
    );
    let loaded = World::<Tower>::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!(loaded.get::<Wait<frost::Spell>>(mage), Some(&wait(2)));
    assert_eq!((loaded.resources().0.0, loaded.resources().1.0), (3, 4));

    // One is left, under its short name. The other has the alias that the error suggests.
    #[derive(Resource, Serialize, Deserialize)]
    #[history(alias = "wait_frost_spell")]
    struct Delay<T: Send + Sync + 'static>(u8, #[serde(skip)] PhantomData<T>);
    #[manifest]
    struct Ruin(Wait<fire::Spell>, Delay<u8>);

    world.despawn(mage).unwrap();
    let loaded = World::<Ruin>::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!((loaded.resources().0.0, loaded.resources().1.0), (3, 4));

    // Nothing says which of the two the short name was.
    let words = ["`wait_spell`"];
    assert_fails(
        World::<Tower>::load_from(&bytes_of(&loaded)[..]),
        ErrorKind::Contract,
        &words,
    );
}

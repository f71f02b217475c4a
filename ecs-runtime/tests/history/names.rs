//! Two types never share a stored name.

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

//! A game before and after each change of contracts that the manual allows, with a table for each.
//! `xtask/src/readers.py` has the rows that other programs must find in them.

use std::path::Path;

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

/// Declares the components, an archetype for each line, a manifest `Game`, and a function `spawn`
/// that gives each archetype one entity.
macro_rules! game {
    (
        components { $($component:item)* }
        $($(#[$attribute:meta])* $name:ident { $($member:tt)* } $(= $bundle:expr)?;)*
    ) => {
        $(#[derive(Component, Serialize, Deserialize)] $component)*
        $(#[archetype] $(#[$attribute])* pub trait $name { $($member)* })*

        #[manifest(archetypes($($name),*))]
        pub struct Game;

        pub fn spawn(world: &mut World<Game>) {
            $($(world.spawner::<dyn $name>().spawn($bundle);)?)*
        }
    };
}

#[derive(Component, Serialize, Deserialize)]
pub struct Hp(u8);

#[derive(Component, Serialize, Deserialize)]
pub struct Mana(u8);

pub mod before {
    use super::*;

    #[derive(Serialize, Deserialize)]
    pub struct Point {
        x: u8,
    }

    game! {
        components {
            pub struct Grown { a: u8 }
            pub struct Shrunk { a: u8, b: u8 }
            pub struct Turned { a: u8, b: u8 }
            pub struct Route { to: Point }
            pub struct Label { old: u8 }
            pub struct Health(u8);
            pub struct Score(u8);
            pub struct Debt(u64);
            pub enum Order { Go(u8) }
            pub enum Mood { Calm }
            pub enum Colour { Grey }
            pub struct Hidden { a: u8 }
            #[history(opaque)]
            pub struct Shown { a: u8 }
            pub struct Cache(u8);
        }
        NewOptional { fn hp(&self) -> &Hp; } = Hp(1);
        NewRequired { fn hp(&self) -> &Hp; } = Hp(1);
        DroppedComponent { fn hp(&self) -> &Hp; fn mana(&self) -> Option<&Mana>; } = (Hp(1), Mana(2));
        NowOptional { fn hp(&self) -> &Hp; } = Hp(1);
        NowRequired { fn hp(&self) -> Option<&Hp>; } = Hp(1);
        NowStates { fn hp(&self) -> Option<&Hp>; fn mana(&self) -> Option<&Mana>; } = Hp(1);
        NewField { fn grown(&self) -> &Grown; } = Grown { a: 1 };
        DroppedField { fn shrunk(&self) -> &Shrunk; } = Shrunk { a: 1, b: 2 };
        ReorderedFields { fn turned(&self) -> &Turned; } = Turned { a: 1, b: 2 };
        NewNestedField { fn route(&self) -> &Route; } = Route { to: Point { x: 1 } };
        RenamedField { fn label(&self) -> &Label; } = Label { old: 1 };
        RenamedComponent { fn health(&self) -> &Health; } = Health(1);
        OldName { fn hp(&self) -> &Hp; } = Hp(1);
        WiderNumber { fn score(&self) -> &Score; } = Score(1);
        SignedNumber { fn debt(&self) -> &Debt; } = Debt((1 << 60) + 1);
        NewVariant { fn order(&self) -> &Order; } = Order::Go(1);
        FirstData { fn mood(&self) -> &Mood; } = Mood::Calm;
        RenamedVariant { fn colour(&self) -> &Colour; } = Colour::Grey;
        NowOpaque { fn hidden(&self) -> &Hidden; } = Hidden { a: 1 };
        NoLongerOpaque { fn shown(&self) -> &Shown; } = Shown { a: 1 };
        NowTransient { fn cache(&self) -> &Cache; } = Cache(1);
        Gone { fn hp(&self) -> &Hp; } = Hp(1);
        NoRows { fn hp(&self) -> &Hp; };
    }
}

pub mod after {
    use super::*;

    #[derive(Serialize, Deserialize)]
    pub struct Point {
        x: u8,
        #[serde(default)]
        y: u8,
    }

    game! {
        components {
            pub struct Grown { a: u8, #[serde(default)] b: u8 }
            pub struct Shrunk { a: u8 }
            pub struct Turned { b: u8, a: u8 }
            pub struct Route { to: Point }
            pub struct Label { #[serde(alias = "old")] new: u8 }
            #[history(alias = "Health")]
            pub struct Vigour(u8);
            pub struct Score(u32);
            pub struct Debt(i64);
            pub enum Order { Say(String), Go(u8) }
            pub enum Mood { Calm, Cross(u8) }
            pub enum Colour { #[serde(alias = "Grey")] Silver }
            #[history(opaque)]
            pub struct Hidden { a: u8 }
            pub struct Shown { a: u8 }
            #[derive(Default)]
            #[history(transient)]
            pub struct Cache(u8);
            #[derive(Default)]
            #[history(default)]
            pub struct Level(u8);
            pub enum Gene { Variant { g: u8, #[serde(rename = "G")] constant: u8 } }
        }
        NewOptional { fn hp(&self) -> &Hp; fn mana(&self) -> Option<&Mana>; } = (Hp(3), Mana(4));
        NewRequired { fn hp(&self) -> &Hp; fn level(&self) -> &Level; } = (Hp(3), Level(4));
        #[history(discard = "Mana")]
        DroppedComponent { fn hp(&self) -> &Hp; } = Hp(3);
        NowOptional { fn hp(&self) -> Option<&Hp>; } = ();
        NowRequired { fn hp(&self) -> &Hp; } = Hp(3);
        NowStates {
            #[one_of(state)] fn hp(&self) -> Option<&Hp>;
            #[one_of(state)] fn mana(&self) -> Option<&Mana>;
        } = Mana(4);
        NewField { fn grown(&self) -> &Grown; } = Grown { a: 3, b: 4 };
        DroppedField { fn shrunk(&self) -> &Shrunk; } = Shrunk { a: 3 };
        ReorderedFields { fn turned(&self) -> &Turned; } = Turned { a: 3, b: 4 };
        NewNestedField { fn route(&self) -> &Route; } = Route { to: Point { x: 3, y: 4 } };
        RenamedField { fn label(&self) -> &Label; } = Label { new: 3 };
        RenamedComponent { fn vigour(&self) -> &Vigour; } = Vigour(3);
        #[history(alias = "OldName")]
        RenamedArchetype { fn hp(&self) -> &Hp; } = Hp(3);
        WiderNumber { fn score(&self) -> &Score; } = Score(70_000);
        SignedNumber { fn debt(&self) -> &Debt; } = Debt(-3);
        NewVariant { fn order(&self) -> &Order; } = Order::Say("hi".into());
        FirstData { fn mood(&self) -> &Mood; } = Mood::Cross(3);
        RenamedVariant { fn colour(&self) -> &Colour; } = Colour::Silver;
        NowOpaque { fn hidden(&self) -> &Hidden; } = Hidden { a: 3 };
        NoLongerOpaque { fn shown(&self) -> &Shown; } = Shown { a: 3 };
        NowTransient { fn cache(&self) -> &Cache; } = Cache(3);
        NoRows { fn hp(&self) -> &Hp; };
        ClashingNames { fn gene(&self) -> &Gene; } = Gene::Variant { g: 3, constant: 4 };
    }
}

/// Records ticks 0 and 1 under the old contracts, and tick 2, which has a second entity in each
/// table, under the new ones.
pub fn record(folder: &Path) -> History<after::Game> {
    let mut world = World::new(before::Game);
    let mut history = History::to_folder(folder).unwrap();
    before::spawn(&mut world);
    history.record(&world).unwrap();
    let gone = world.query::<dyn before::Gone, Entity>().iter().next();
    world.despawn(gone.unwrap()).unwrap();
    world.tick().unwrap();
    history.record(&world).unwrap();
    drop(history);

    let mut history = History::to_folder(folder).unwrap();
    let mut world = history.restore(1).unwrap();
    after::spawn(&mut world);
    world.tick().unwrap();
    history.record(&world).unwrap();
    history.flush().unwrap();
    history
}

//! A world with states, keys and relations, whose future depends on the order of its lookups and on
//! its unread logs. The sample of format version 2 holds it, so what it does must not change.

use ecs_runtime::prelude::*;
use ecs_runtime::{Entered, Left, Lookup};
use serde::{Deserialize, Serialize};

use crate::space::draw;

#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, Hash)]
#[component(indexed)]
pub struct Cell(pub u8);

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(relation)]
pub struct Home(pub Entity<dyn Nest>);

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(relation(acyclic), sparse)]
pub struct Follows(pub Entity<dyn Ant>);

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(tracked)]
pub struct Digging;

#[derive(Component, Serialize, Deserialize, Debug)]
pub struct Sleeping(pub u8);

#[archetype(abstract)]
pub trait Placed {
    fn cell(&self) -> &Cell;
}

#[archetype]
pub trait Nest: Placed {}

#[archetype]
pub trait Ant: Placed {
    fn home(&self) -> &Home;
    fn follows(&self) -> Option<&Follows>;
    #[one_of(task)]
    fn digging(&self) -> Option<&Digging>;
    #[one_of(task)]
    fn sleeping(&self) -> Option<&Sleeping>;
}

#[derive(Resource, Serialize, Deserialize)]
pub struct Dice(u64);

/// What each log held when it was last read.
#[derive(Resource, Serialize, Deserialize, Debug, Default)]
pub struct News(pub [Vec<Entity>; 5]);

/// It runs before `live`, so each tick ends with entries that it has yet to read.
#[system]
fn watch(
    mut hatched: Entered<dyn Ant>,
    mut died: Left<dyn Ant>,
    mut placed: Entered<dyn Placed>,
    mut gone: Left<AnyArchetype>,
    mut tired: Removed<Digging>,
    mut news: ResMut<News>,
) {
    news.0 = [
        hatched.read().map(Entity::erase).collect(),
        died.read().collect(),
        placed.read().map(Entity::erase).collect(),
        gone.read().collect(),
        tired.read().collect(),
    ];
}

#[system]
fn live(
    ants_in: Lookup<dyn Ant, Cell>,
    nests_in: Lookup<dyn Nest, Cell>,
    mut ants: Spawner<dyn Ant>,
    mut nests: Spawner<dyn Nest>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    let mut cell = || Cell(draw(&mut dice.0, 3) as u8);
    let nest = nests.spawn(cell());
    for _ in 0..4 {
        let leader = ants_in.of(&cell()).last().map(Follows);
        ants.spawn((cell(), Home(nest), leader, Digging));
    }
    for ant in ants_in.of(&cell()).take(2) {
        commands.insert(ant, cell());
        commands.insert(ant, Sleeping(cell().0));
    }
    if let Some(second) = (0..3).find_map(|cell| nests_in.of(&Cell(cell)).nth(1)) {
        commands.despawn(second);
    }
}

#[manifest(archetypes(Nest, Ant), systems(watch, live))]
pub struct Colony {
    dice: Dice,
    pub news: News,
}

pub fn at(tick: u64) -> World<Colony> {
    let mut world = World::new(Colony {
        dice: Dice(3),
        news: News::default(),
    });
    (0..tick).for_each(|_| drop(world.tick().unwrap()));
    world
}

pub fn describe(world: &World<Colony>) -> String {
    let mut text = format!("{:?}\n", world.resources().news);
    for cell in (0..3).map(Cell) {
        for entity in world.lookup::<dyn Placed, Cell>().of(&cell) {
            text += &format!("{cell:?} {entity:?}: ");
            if let Some(nest) = world.downcast::<dyn Nest>(entity) {
                let ants = Vec::from_iter(world.lookup::<dyn Ant, Home>().of(&nest));
                text += &format!("{ants:?}\n");
            } else if let Some(ant) = world.downcast::<dyn Ant>(entity) {
                let trail = Vec::from_iter(world.lookup::<dyn Ant, Follows>().descendants(&ant));
                let task = (world.get::<Digging>(ant), world.get::<Sleeping>(ant));
                text += &format!("{task:?} {trail:?}\n");
            }
        }
    }
    text
}

#[track_caller]
pub fn assert_continues(mut world: World<Colony>, tick: u64) {
    let mut original = at(tick);
    for _ in 0..20 {
        assert_eq!(describe(&world), describe(&original));
        world.tick().unwrap();
        original.tick().unwrap();
    }
}

//! A world remembers where the last change of each kind went. The next must not go there by mistake.

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

/// Its instantiations share a key, so they compete for one shortcut.
#[derive(Component, Debug, PartialEq)]
struct Load<T: Send + Sync + 'static>(T);
#[derive(Component, Debug, PartialEq)]
struct Flag(u32);

#[archetype]
trait Boat {
    fn small(&self) -> Option<&Load<u8>>;
    fn large(&self) -> Option<&Load<u64>>;
    fn flag(&self) -> Option<&Flag>;
}

#[archetype]
trait Barge: Boat {}

#[archetype]
trait Hulk {
    fn flag(&self) -> Option<&Flag>;
}

#[manifest(archetypes(Boat, Barge, Hulk))]
struct Harbour;

fn is_stale<T>(result: Result<T, EntityError>) -> bool {
    matches!(result, Err(EntityError::Stale { .. }))
}

#[test]
fn each_table_and_each_instantiation_gets_its_own_values() {
    let mut world = World::new(Harbour);
    let boat = world.spawner::<dyn Boat>().spawn(());
    let barge = world.spawner::<dyn Barge>().spawn(()).upcast();
    let boats = [(boat, 1), (barge, 2)];
    for (boat, n) in boats {
        assert_eq!(world.insert(boat, Load(n)), Ok(None));
        assert_eq!(world.insert(boat, Load(u64::from(n) << 32)), Ok(None));
        assert_eq!(world.insert(boat, Flag(n.into())), Ok(None));
    }
    for (boat, n) in boats {
        assert_eq!(world.remove::<Load<u8>>(boat), Ok(Some(Load(n))));
        assert_eq!(world.remove(boat), Ok(Some(Load(u64::from(n) << 32))));
        assert_eq!(world.insert(boat, Flag(0)), Ok(Some(Flag(n.into()))));
    }
    world.despawn(boat).unwrap();
    world.despawn(barge).unwrap();
    assert_eq!(world.entity_count(), 0);
}

#[test]
fn a_stale_handle_is_refused_after_live_ones_were_not() {
    let mut world = World::new(Harbour);
    let [live, gone, converted] = [(); 3].map(|()| world.spawner::<dyn Boat>().spawn(()));
    let spare = world.spawner::<dyn Hulk>().spawn(());
    let hulk = world.spawner::<dyn Hulk>().convert(converted, ()).unwrap();
    world.insert(live, Flag(1)).unwrap();
    world.insert(hulk, Flag(2)).unwrap();
    world.despawn(spare).unwrap();
    world.despawn(gone).unwrap();
    let successor = world.spawner::<dyn Boat>().spawn(Flag(3));
    for stale in [gone, converted] {
        assert!(is_stale(world.insert(stale, Flag(9))));
        assert!(is_stale(world.remove::<Flag>(stale)));
        assert!(is_stale(world.despawn(stale)));
    }
    assert_eq!(world.get(hulk), Some(&Flag(2)));
    assert_eq!(world.get(successor), Some(&Flag(3)));
}

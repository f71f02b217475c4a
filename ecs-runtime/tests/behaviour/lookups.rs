//! Finding entities by the value of an indexed component.

use ecs_runtime::Manifest;

use crate::siege::*;

fn at(world: &World<impl Manifest>, cell: i32) -> Vec<u64> {
    ids_of(world.lookup::<dyn Placed, Cell>().of(&Cell(cell)))
}

#[test]
fn entities_come_in_the_order_in_which_they_got_the_value() {
    let mut world = siege!();
    let [a, b, c] = creeps!(world, [2, 1, 1]);
    let base = world.spawner::<dyn Base>().spawn(Cell(1));
    assert_eq!(world.insert(a, Cell(1)), Ok(Some(Cell(2))));
    assert_eq!(
        (at(&world, 1), at(&world, 2)),
        (ids![b, c, base, a], ids![])
    );
    assert!(world.lookup::<dyn Creep, Cell>().of(&Cell(1)).eq([b, c, a]));

    // An equal value keeps the entity's place.
    world.insert(b.erase(), Cell(1)).unwrap();
    assert_eq!(at(&world, 1), ids![b, c, base, a]);

    // A new entity in an old slot comes last.
    world.despawn(c).unwrap();
    let [d] = creeps!(world, [1]);
    assert_eq!(d.id() as u32, c.id() as u32);
    assert_eq!(at(&world, 1), ids![b, base, a, d]);
}

#[test]
fn convert_keeps_a_carried_key_in_place_and_follows_a_given_or_lost_one() {
    let mut world = siege!();
    let [a, b, c, d] = creeps!(world, [1; 4]);
    world.spawner::<dyn Base>().convert(a, ()).unwrap();
    world.spawner::<dyn Creep>().convert(b, Cell(1)).unwrap();
    assert_eq!(at(&world, 1), ids![a, b, c, d]);
    assert!(world.lookup::<dyn Creep, Cell>().of(&Cell(1)).eq([b, c, d]));

    world.spawner::<dyn Creep>().convert(b, Cell(2)).unwrap();
    world.spawner::<dyn Junk>().convert(c, ()).unwrap();
    assert_eq!((at(&world, 1), at(&world, 2)), (ids![a, d], ids![b]));
    let all = world.lookup::<AnyArchetype, Cell>();
    assert_eq!(ids_of(all.of(&Cell(1))), ids![a, d]);
}

#[test]
fn an_optional_key_is_found_while_it_is_there() {
    let mut world = siege!();
    let batch = [Some("red"), None, Some("red")].map(|name| (Cell(0), name.map(Banner)));
    let creeps = Vec::from_iter(world.spawner::<dyn Creep>().spawn_batch(batch));
    world.insert(creeps[1], Banner("red")).unwrap();
    assert_eq!(world.remove::<Banner>(creeps[0]), Ok(Some(Banner("red"))));
    let banners = world.lookup::<dyn Creep, Banner>();
    assert!(banners.of(&Banner("red")).eq([creeps[2], creeps[1]]));
    assert_eq!(banners.of(&Banner("blue")).count(), 0);
}

#[test]
fn a_displaced_state_leaves_its_lookup() {
    let mut world = siege!();
    let turrets = [(); 3].map(|()| turret!(world).1);
    for turret in turrets {
        world.insert(turret, Reloading(1)).unwrap();
    }
    world.insert(turrets[0], Idle).unwrap();
    let mut cannons = world.spawner::<dyn Cannon>();
    cannons.convert(turrets[1], Idle).unwrap();
    let reloading = world.lookup::<dyn Turret, Reloading>();
    assert!(reloading.of(&Reloading(1)).eq([turrets[2]]));
}

#[test]
fn commands_show_in_the_next_step() {
    #[system]
    fn march(
        cells: Lookup<dyn Creep, Cell>,
        mut creeps: Spawner<dyn Creep>,
        mut commands: Commands,
    ) {
        creeps.spawn(Cell(1));
        for creep in cells.of(&Cell(0)) {
            commands.insert(creep, Cell(1));
        }
        assert_eq!(cells.of(&Cell(1)).count(), 0);
    }
    #[system]
    fn look(cells: Lookup<dyn Creep, Cell>, mut log: ResMut<Log>) {
        log.note(ids_of(cells.of(&Cell(1))));
    }
    let mut world = siege!(systems(march, look));
    let [a, b] = creeps!(world, [0, 0]);
    let seen = tick(&mut world);
    let new = world.query::<dyn Creep, Entity>().iter().last().unwrap();
    assert_eq!(seen, noted([ids![new, a, b]]));
}

#[test]
fn states_ids_and_lookup_order_are_the_same_on_any_number_of_threads() {
    #[each(dyn Turret, partitioned)]
    fn warm(heat: &mut Heat, base: &MountedOn, mounted: Lookup<dyn Turret, MountedOn>) {
        heat.0 += mounted.of(&base.0).take(3).count() as u32;
    }
    #[each(dyn Turret)]
    fn switch(turret: Entity<dyn Turret>, heat: &Heat, mut commands: Commands) {
        match heat.0 % 5 {
            0 => commands.insert(turret, Idle),
            left => commands.insert(turret, Reloading(left % 2)),
        }
    }
    #[system]
    fn rebuild(
        cells: Lookup<dyn Base, Cell>,
        mut bases: Spawner<dyn Base>,
        mut turrets: Spawner<dyn Turret>,
        mut commands: Commands,
    ) {
        commands.despawn(cells.of(&Cell(0)).next().unwrap());
        let base = bases.spawn(Cell(0));
        turrets.spawn_batch((0..7).map(|n| (MountedOn(base), Heat(n), Reloading(0))));
    }
    #[system]
    fn breed(mut creeps: Spawner<dyn Creep>) {
        creeps.spawn_batch([Cell(0); 3]);
    }
    let run = |threads| {
        let mut world = siege!(systems(warm, parallel(rebuild, switch, breed)));
        world.set_threads(threads);
        for _ in 0..30 {
            let base = world.spawner::<dyn Base>().spawn(Cell(0));
            let batch = (0..100).map(|n| (MountedOn(base), Heat(n), Idle));
            world.spawner::<dyn Turret>().spawn_batch(batch);
        }
        (0..5).for_each(|_| drop(world.tick().unwrap()));
        let reloading = world.lookup::<dyn Turret, Reloading>();
        let idle = world.query_filtered::<dyn Turret, Entity, With<Idle>>();
        [
            at(&world, 0),
            ids_of(reloading.of(&Reloading(0))),
            ids_of(reloading.of(&Reloading(1))),
            ids_of(idle.iter()),
        ]
    };
    let alone = run(1);
    assert!(alone.iter().all(|ids| ids.len() > 40));
    assert!(alone == run(2) && alone == run(4));
}

//! `Entered`, `Left` and `Except`.

use crate::siege::*;

macro_rules! watcher {
    ($name:ident, $archetype:ty) => {
        #[system]
        fn $name(mut came: Entered<$archetype>, mut went: Left<$archetype>, mut log: ResMut<Log>) {
            log.note(ids_of(came.read()));
            log.note(ids_of(went.read()));
        }
    };
}

watcher!(watch_creeps, dyn Creep);
watcher!(watch_placed, dyn Placed);
watcher!(watch_all, AnyArchetype);

#[test]
fn convert_is_reported_only_for_the_archetypes_that_it_crosses() {
    let mut world = siege!(systems(watch_creeps, watch_placed, watch_all));
    let [it] = creeps!(world, [0]);
    // In pairs of entered and left: creeps, then placed, then all.
    let expect = |seen: [u8; 6]| noted(seen.map(|times| vec![it.id(); times.into()]));
    assert_eq!(tick(&mut world), expect([1, 0, 1, 0, 1, 0]));

    world.spawner::<dyn Creep>().convert(it, ()).unwrap();
    world.spawner::<dyn Boss>().convert(it, ()).unwrap();
    assert_eq!(tick(&mut world), expect([0; 6]));

    let base = world.spawner::<dyn Base>().convert(it, ()).unwrap();
    assert_eq!(tick(&mut world), expect([0, 1, 0, 0, 0, 0]));

    let junk = world.spawner::<dyn Junk>().convert(base, ()).unwrap();
    world.spawner::<dyn Boss>().convert(junk, Cell(0)).unwrap();
    assert_eq!(tick(&mut world), expect([1, 0, 1, 1, 0, 0]));

    world.despawn(it).unwrap();
    assert_eq!(tick(&mut world), expect([0, 1, 0, 1, 0, 1]));
}

#[test]
fn a_table_of_plain_components_reports_every_way_in_and_out() {
    #[archetype]
    trait Ember {
        fn heat(&self) -> &Heat;
    }
    watcher!(watch_embers, dyn Ember);
    #[system]
    fn flicker(mut embers: Spawner<dyn Ember>, mut commands: Commands, mut log: ResMut<Log>) {
        let ember = embers.spawn(Heat(0));
        commands.despawn(ember);
        log.0.push(ember.id().to_string());
    }
    #[manifest(archetypes(Ember), systems(flicker, watch_embers))]
    struct Hearth(Log);

    let mut world = World::new(Hearth(Log::default()));
    let mut embers = world.spawner::<dyn Ember>();
    embers.reserve(100);
    let mut came = ids![embers.spawn(Heat(0))];
    came.extend(ids_of(embers.spawn_batch((0..3).map(Heat))));
    let first = Entity::from_id(came[0]).unwrap();
    world.despawn(first).unwrap();
    world.tick().unwrap();

    let log = &world.resources().0.0;
    let brief = log[0].parse().unwrap();
    came.push(brief);
    assert_eq!(log[1..], noted([came, vec![first.id(), brief]]));
}

#[test]
fn what_a_reader_does_not_take_stays_for_it() {
    #[system]
    fn greet_one(mut came: Entered<dyn Creep>, mut log: ResMut<Log>) {
        let next: Option<Entity<dyn Creep>> = came.read().next();
        log.note(ids_of(next.into_iter()));
    }
    let mut world = siege!(systems(greet_one, watch_creeps));
    let [a, b] = creeps!(world, [0; 2]);
    assert_eq!(tick(&mut world), noted([ids![a], ids![a, b], ids![]]));
    assert_eq!(tick(&mut world), noted([ids![b], ids![], ids![]]));
}

#[test]
fn except_leaves_out_an_archetype_and_its_heirs() {
    #[system]
    fn exchange(
        mut cannons: Query<dyn Cannon, &mut Heat>,
        mut others: Query<dyn Turret, &mut Heat, Except<dyn Cannon>>,
    ) {
        for (cannon, other) in cannons.iter_mut().zip(others.iter_mut()) {
            std::mem::swap(cannon, other);
        }
    }
    let mut world = siege!(systems(exchange));
    let (base, turret) = turret!(world);
    let mut cannons = world.spawner::<dyn Cannon>();
    cannons.spawn((MountedOn(base), Heat(9), Idle));
    world.tick().unwrap();
    assert_eq!(world.get::<Heat>(turret), Some(&Heat(9)));

    let [creep] = creeps!(world, [0]);
    let boss = world.spawner::<dyn Boss>().spawn(Cell(0));
    let rest = world.query_filtered::<dyn Placed, Entity, Except<dyn Creep>>();
    assert_eq!(ids_of(rest.iter()), ids![base]);
    assert!(!rest.contains(boss.erase()));
    let rest = world.query_filtered::<dyn Placed, Entity, Except<dyn Boss>>();
    assert_eq!(ids_of(rest.iter()), ids![base, creep]);
}

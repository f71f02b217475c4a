//! Faults that other ECS libraries have shipped. Those of alignment are in `layouts`, and those of
//! a panicking `Drop` in `panics`.

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

use crate::ledger::{Ledger, Token};

#[derive(Component)]
#[component(tracked)]
struct Health(u32);

#[derive(Component)]
#[component(tracked)]
struct Cargo(u32, #[expect(dead_code)] Token);

#[archetype]
trait Unit {
    fn health(&self) -> &Health;
    fn cargo(&self) -> Option<&Cargo>;
}

#[derive(Resource)]
struct Subject(Entity<dyn Unit>, Ledger);

#[derive(Message)]
struct Hit(u32);

#[derive(Resource, Debug, Default, PartialEq)]
struct Log {
    healths: Vec<u32>,
    hits: Vec<u32>,
    unloaded: usize,
}

#[system]
fn destroy(subject: Option<Res<Subject>>, mut commands: Commands) {
    commands.despawn(subject.unwrap().0);
}

#[system]
fn load(subject: Option<Res<Subject>>, mut commands: Commands) {
    let Subject(unit, ledger) = *subject.unwrap();
    commands.insert(unit, Cargo(1, ledger.token()));
}

#[system]
fn reload(subject: Option<Res<Subject>>, mut commands: Commands) {
    let Subject(unit, ledger) = *subject.unwrap();
    commands.remove::<Cargo>(unit);
    commands.insert(unit, Cargo(2, ledger.token()));
}

#[system]
fn recruit(mut units: Spawner<dyn Unit>) {
    units.spawn(Health(50));
}

#[system]
fn watch(
    changed: Query<dyn Unit, &Health, Changed<Health>>,
    mut hits: MessageReader<Hit>,
    mut unloaded: Removed<Cargo>,
    mut log: ResMut<Log>,
) {
    log.healths.extend(changed.iter().map(|health| health.0));
    log.hits.extend(hits.read().map(|hit| hit.0));
    log.unloaded += unloaded.read().count();
}

#[each(dyn Unit)]
fn wound(
    unit: Entity<dyn Unit>,
    health: &mut Health,
    mut hits: MessageWriter<Hit>,
    mut commands: Commands,
) {
    health.0 -= 1;
    hits.write(Hit(health.0));
    commands.remove::<Cargo>(unit);
}

#[system]
fn use_a_stale_handle(
    subject: Option<Res<Subject>>,
    mut healths: Query<dyn Unit, &mut Health>,
    entities: Entities,
    mut units: Spawner<dyn Unit>,
    mut commands: Commands,
) {
    let stale = subject.unwrap().0;
    assert!(healths.get(stale).is_none() && healths.get_mut(stale).is_none());
    assert!(!healths.contains(stale) && healths.get_disjoint_mut([stale]).is_err());
    assert!(!entities.contains(stale) && entities.downcast::<dyn Unit>(stale).is_none());
    commands.insert(stale, Health(0));
    commands.remove::<Cargo>(stale);
    units.convert(stale, ());
    commands.despawn(stale);
}

#[schedule(destroy, load)]
struct InTwoSteps;
#[schedule(parallel(destroy, load))]
struct InOneStep;
#[schedule(reload)]
struct Reload;
#[schedule(recruit, watch)]
struct RecruitAndWatch;
#[schedule(watch)]
struct Watch;
#[schedule(use_a_stale_handle)]
struct UseAStaleHandle;

#[manifest(
    archetypes(Unit),
    systems(watch, wound),
    schedules(InTwoSteps, InOneStep, Reload, RecruitAndWatch, Watch, UseAStaleHandle)
)]
#[derive(Default)]
struct Battle {
    subject: Option<Subject>,
    log: Log,
}

fn battle() -> (World<Battle>, Entity<dyn Unit>, Ledger) {
    let (mut world, ledger) = (World::new(Battle::default()), Ledger::new());
    let unit = world
        .spawner::<dyn Unit>()
        .spawn((Health(10), Cargo(0, ledger.token())));
    world.resources_mut().subject = Some(Subject(unit, ledger));
    (world, unit, ledger)
}

#[test]
fn an_insert_after_a_despawn_is_skipped_and_reported_and_its_payload_drops_once() {
    for run in [World::run::<InTwoSteps>, World::run::<InOneStep>] {
        let (mut world, _, ledger) = battle();
        let report = run(&mut world).unwrap();
        let [skipped] = report.skipped() else {
            panic!("{report:?}")
        };
        assert_eq!((skipped.system(), skipped.command()), ("load", "insert"));
        assert!(matches!(skipped.reason(), EntityError::Stale { .. }));
        assert_eq!(ledger.alive(), 0);
    }
}

#[test]
fn remove_then_insert_in_one_buffer_leaves_the_component() {
    let (mut world, unit, ledger) = battle();
    world.run::<Reload>().unwrap();
    assert_eq!(
        (world.get::<Cargo>(unit).unwrap().0, ledger.alive()),
        (2, 1)
    );
}

#[test]
fn the_next_step_sees_a_spawn() {
    let (mut world, ..) = battle();
    world.run::<RecruitAndWatch>().unwrap();
    assert_eq!(world.resources().log.healths, [10, 50]);
}

#[test]
fn a_reader_that_runs_before_the_writer_or_skips_ticks_misses_nothing() {
    let (mut world, ..) = battle();
    let mut take_log = |run: fn(&mut World<Battle>) -> _, times| {
        (0..times).for_each(|_| drop::<Result<_, _>>(run(&mut world)));
        let Log {
            healths,
            hits,
            unloaded,
        } = std::mem::take(&mut world.resources_mut().log);
        (healths, hits, unloaded)
    };
    assert_eq!(
        take_log(World::tick, 4),
        (vec![10, 9, 8, 7], vec![9, 8, 7], 1)
    );
    assert_eq!(
        take_log(World::run::<Watch>, 2),
        (vec![6], vec![9, 8, 7, 6], 1)
    );
    take_log(World::tick, 3);
    assert_eq!(
        take_log(World::run::<Watch>, 1),
        (vec![3], vec![5, 4, 3], 0)
    );
}

#[track_caller]
fn assert_refused(world: &mut World<Battle>, stale: Entity<dyn Unit>) {
    assert!(!world.contains(stale) && !world.contains(stale.erase()));
    assert!(!world.has::<Health>(stale) && world.view(stale).is_none());
    assert!(world.get::<Health>(stale).is_none() && world.get_mut::<Health>(stale).is_none());
    assert!(world.downcast::<dyn Unit>(stale).is_none());
    assert!(world.insert(stale, Health(0)).is_err() && world.remove::<Cargo>(stale).is_err());
    assert!(world.spawner::<dyn Unit>().convert(stale, ()).is_err());
    assert!(world.despawn(stale).is_err());
    world.resources_mut().subject.as_mut().unwrap().0 = stale;
    assert_eq!(world.run::<UseAStaleHandle>().unwrap().skipped().len(), 4);
}

#[test]
fn a_reused_slot_refuses_its_old_handle_on_every_path() {
    let (mut world, old, _) = battle();
    world.despawn(old).unwrap();
    assert_refused(&mut world, old);
    let new = world.spawner::<dyn Unit>().spawn(Health(3));
    assert_eq!(new.id() as u32, old.id() as u32, "the slot is reused");
    assert_refused(&mut world, old);
    assert_eq!(world.get::<Health>(new).unwrap().0, 3);
}

#[test]
#[cfg_attr(miri, ignore = "a million spawns")]
fn a_slot_is_retired_when_its_generations_run_out() {
    let (mut world, first, _) = battle();
    let mut handles = vec![first];
    loop {
        let old = *handles.last().unwrap();
        world.despawn(old).unwrap();
        let new = world.spawner::<dyn Unit>().spawn(Health(3));
        if new.id() as u32 != first.id() as u32 {
            break;
        }
        assert!(new.id() > old.id(), "an id came round again");
        handles.push(new);
    }
    assert_eq!(handles.len(), (1 << 20) - 1);
    assert!(!handles.iter().any(|&old| world.contains(old)));
    for n in [0, 1, 4096, handles.len() - 1] {
        assert_refused(&mut world, handles[n]);
    }
    world.run::<RecruitAndWatch>().unwrap();
    assert_eq!(world.resources().log.healths, [3, 50]);
}

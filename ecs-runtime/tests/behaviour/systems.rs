//! Parameters, state and schedules.

use std::sync::Mutex;

use crate::fleet::*;

#[derive(Resource, Debug, PartialEq)]
struct Fuel(u32);

#[system]
fn count_runs(mut runs: Local<u32>, mut log: ResMut<Log>) {
    *runs += 1;
    log.note(*runs);
}

#[test]
fn a_system_listed_twice_is_two_instances_with_their_own_locals() {
    let mut world = world!(systems(count_runs, count_runs));
    assert_eq!(tick(&mut world), ["1", "1"]);
    assert_eq!(tick(&mut world), ["2", "2"]);
}

#[test]
fn the_function_stays_callable() {
    #[each(dyn Ship)]
    fn push(position: &mut Position, fuel: Res<Fuel>) {
        position.0 += fuel.0 as i32;
    }
    let (mut position, mut runs, mut log) = (Position(1), 4, Log::default());
    push(&mut position, Res::from(&Fuel(2)));
    count_runs(Local::from(&mut runs), ResMut::from(&mut log));
    assert_eq!((position, log.0), (Position(3), vec!["5".to_owned()]));
}

#[test]
fn an_optional_resource_follows_its_field() {
    #[system]
    fn burn(fuel: Option<ResMut<Fuel>>) {
        if let Some(mut fuel) = fuel {
            fuel.0 -= 1;
        }
    }
    #[system]
    fn gauge(fuel: Option<Res<Fuel>>, mut log: ResMut<Log>) {
        log.note(fuel);
    }
    #[manifest(systems(burn, gauge))]
    struct Maybe(Log, Option<Fuel>);
    #[manifest(systems(burn, gauge))]
    struct Always(Fuel, Log);

    let mut maybe = World::new(Maybe(Log::default(), None));
    maybe.tick().unwrap();
    maybe.resources_mut().1 = Some(Fuel(5));
    maybe.tick().unwrap();
    assert_eq!(maybe.resources().0.0, ["None", "Some(Fuel(4))"]);
    let mut always = World::new(Always(Fuel(2), Log::default()));
    always.tick().unwrap();
    assert_eq!(always.resources().1.0, ["Some(Fuel(1))"]);
    assert_eq!(tick(&mut world!(systems(burn, gauge))), ["None"]);
}

#[test]
fn entities_shows_the_world_as_the_step_began() {
    #[system]
    fn check(
        ships: Query<dyn Ship, Entity>,
        entities: Entities,
        mut commands: Commands,
        mut log: ResMut<Log>,
    ) {
        for ship in &ships {
            commands.despawn(ship);
            log.note((
                entities.contains(ship),
                entities.downcast::<dyn Flagship>(ship).is_some(),
            ));
        }
    }
    let mut world = world!(systems(check));
    ships!(world, 1);
    world
        .spawner::<dyn Flagship>()
        .spawn((Position(0), Hull(0)));
    assert_eq!(tick(&mut world), ["(true, false)", "(true, true)"]);
}

#[derive(Default)]
struct Survey {
    runs: u32,
}

#[system]
impl Survey {
    #[after]
    fn close(&self, notes: Shared<Vec<u32>>, mut log: ResMut<Log>) {
        log.note(&*notes);
    }

    #[phase]
    fn second_by_name(&mut self, mut notes: Shared<Vec<u32>>, mut other: Shared<u32>) {
        *other += 100;
        notes.push(*other);
    }

    #[phase]
    fn first_by_name(&mut self, mut notes: Shared<Vec<u32>>, other: Shared<u32>) {
        notes.push(*other + self.doubled());
    }

    #[before]
    fn open(&mut self, mut notes: Shared<Vec<u32>>) {
        self.runs += 1;
        notes.push(self.runs);
    }

    fn doubled(&self) -> u32 {
        2 * self.runs
    }
}

#[test]
fn state_lasts_phases_run_in_order_and_shared_values_start_afresh() {
    let mut world = world!(systems(Survey));
    assert_eq!(tick(&mut world), ["[1, 100, 102]"]);
    assert_eq!(tick(&mut world), ["[2, 100, 104]"]);
}

#[test]
fn systems_drop_with_the_world_in_schedule_order() {
    static DROPPED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    macro_rules! disposable {
        ($($name:ident)*) => {$(
            #[derive(Default)]
            struct $name;
            #[system]
            impl $name {
                #[phase]
                fn idle(&mut self) {}
            }
            impl Drop for $name {
                fn drop(&mut self) {
                    DROPPED.lock().unwrap().push(stringify!($name));
                }
            }
        )*};
    }
    disposable!(A B C D E);
    #[schedule(parallel(D, A))]
    struct Nested;
    #[schedule(B)]
    struct Other;
    let world = world!(schedules(Other), systems(E, Nested, C));
    assert!(DROPPED.lock().unwrap().is_empty());
    drop(world);
    assert_eq!(*DROPPED.lock().unwrap(), ["E", "D", "A", "C", "B"]);
}

#[test]
fn what_is_listed_runs_in_that_order_and_run_is_no_tick() {
    macro_rules! announce {
        ($($name:ident)*) => {$(
            #[system]
            fn $name(mut log: ResMut<Log>) {
                log.note(stringify!($name));
            }
        )*};
    }
    announce!(a b c);
    #[schedule(c, a)]
    struct Inner;
    #[schedule(b, Inner)]
    struct Outer;
    let mut world = world!(systems(a, Outer, c), schedules(Inner, Outer));
    assert_eq!(tick(&mut world), ["a", "b", "c", "a", "c"]);
    world.run::<Outer>().unwrap();
    world.run::<Inner>().unwrap();
    assert_eq!(logged(&mut world), ["b", "c", "a", "c", "a"]);
    assert_eq!(world.ticks(), 1);
}

//! `#[each]`.

use crate::fleet::*;

#[derive(Message)]
struct Hail(i32);

#[test]
fn it_takes_every_form_of_component_and_handle() {
    #[each(dyn Ship, filter = Without<Frozen>)]
    fn service(
        ship: Entity<dyn Ship>,
        placed: Entity<dyn Placed>,
        erased: Entity,
        position: &Position,
        mut hull: Mut<Hull>,
        shield: Option<&mut Shield>,
        cargo: Option<&Cargo>,
    ) {
        assert!(ship.upcast() == placed && ship.erase() == erased);
        hull.0 = position.0 as u32 + cargo.map_or(0, |cargo| cargo.0.len() as u32);
        shield.into_iter().for_each(|shield| shield.0 += 1);
    }
    let mut world = world!(systems(service));
    let ships = ships!(world, 3);
    world.insert(ships[0], Frozen).unwrap();
    world.insert(ships[1], Cargo("tea".into())).unwrap();
    world.insert(ships[2], Shield(1)).unwrap();
    world.tick().unwrap();
    let hulls: Vec<_> = world
        .query::<dyn Ship, &Hull>()
        .iter()
        .map(|hull| hull.0)
        .collect();
    assert_eq!(
        (hulls, world.get::<Shield>(ships[2])),
        (vec![10, 4, 2], Some(&Shield(2)))
    );
}

#[test]
fn it_takes_any_system_parameter_and_each_lasts_the_whole_run() {
    #[each(dyn Ship)]
    fn visit(
        ship: View<dyn Ship>,
        handle: Entity<dyn Ship>,
        mut heaps: Query<dyn Wreck, &mut Scrap>,
        mut wrecks: Spawner<dyn Wreck>,
        mut commands: Commands,
        mut hails: MessageReader<Hail>,
        mut visits: Local<u32>,
        mut in_run: Shared<u32>,
        mut log: ResMut<Log>,
    ) {
        (*visits, *in_run) = (*visits + 1, *in_run + 1);
        heaps.for_each(|scrap| scrap.0 += 1);
        wrecks.spawn((*ship.position(), Scrap(0)));
        commands.insert(handle, Frozen);
        log.note((*visits, *in_run, hails.read().next().map(|hail| hail.0)));
    }
    let mut world = world!(systems(visit));
    ships!(world, 2);
    (7..10).for_each(|n| world.write_message(Hail(n)));
    assert_eq!(tick(&mut world), ["(1, 1, Some(7))", "(2, 2, Some(8))"]);
    assert_eq!(tick(&mut world), ["(3, 1, Some(9))", "(4, 2, None)"]);
    let scrap: Vec<_> = world
        .query::<dyn Wreck, &Scrap>()
        .iter()
        .map(|scrap| scrap.0)
        .collect();
    assert_eq!(scrap, [2, 2, 0, 0]);
    assert_eq!(
        world.query_filtered::<dyn Ship, (), With<Frozen>>().count(),
        2
    );
}

#[test]
fn it_can_be_unbound_and_its_lifetimes_can_be_named() {
    #[each(AnyArchetype)]
    fn add<'a>(position: &'a mut Position, scrap: &'a Scrap) {
        position.0 += scrap.0 as i32;
    }
    let mut world = world!(systems(add));
    ships!(world, 1);
    world.spawner::<dyn Wreck>().spawn((Position(1), Scrap(2)));
    world.tick().unwrap();
    assert_eq!(all_positions(&world), [0, 3]);
}

const PANIC_LINE: u32 = line!() + 4;

#[each(dyn Ship)]
fn run_aground(position: &Position) {
    assert!(position.0 < 0, "aground");
}

#[test]
#[ignore = "panics on purpose: `a_panic_names_the_function_and_line` runs it"]
fn panics_in_each() {
    let mut world = world!(systems(run_aground));
    ships!(world, 1);
    world.tick().unwrap();
}

#[test]
#[cfg_attr(miri, ignore = "starts a process")]
fn a_panic_names_the_function_and_line() {
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args([
            "each::panics_in_each",
            "--exact",
            "--ignored",
            "--nocapture",
        ])
        .env("RUST_BACKTRACE", "1")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        errors.contains(&format!("panicked at {}:{PANIC_LINE}:", file!())),
        "{errors}"
    );
    assert!(errors.contains("from the system `run_aground`"), "{errors}");
    if cfg!(debug_assertions) {
        assert!(
            errors.contains("each::run_aground"),
            "no frame of its own: {errors}"
        );
    }
}

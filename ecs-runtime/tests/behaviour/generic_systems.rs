//! Systems with type and const parameters. `tests/across_crates.rs` has each form in another crate.

use ecs_runtime::{Archetype, Concrete, Spawns};

use crate::fleet::*;

#[test]
fn each_instantiation_is_a_system_with_its_own_state_and_window() {
    #[system]
    fn watch<A: Archetype + ecs_runtime::Declares<Hull> + ?Sized, const STEP: u32>(
        hit: Query<A, (), Changed<Hull>>,
        mut total: Local<u32>,
        mut log: ResMut<Log>,
    ) {
        *total += STEP;
        log.note((*total, hit.count()));
    }
    let mut world = world!(systems(
        watch::<dyn Ship, 1>,
        watch::<dyn Ship, 10>,
        watch::<dyn Flagship, 1>
    ));
    ships!(world, 2);
    assert_eq!(tick(&mut world), ["(1, 2)", "(10, 2)", "(1, 0)"]);
    assert_eq!(tick(&mut world), ["(2, 0)", "(20, 0)", "(2, 0)"]);
}

#[test]
fn instantiations_that_touch_different_types_share_a_parallel_group() {
    #[each(AnyArchetype)]
    fn touch<T: Component>(_: &mut T, entity: Entity, mut commands: Commands) {
        commands.despawn(entity);
    }
    let mut world = world!(systems(parallel(touch::<Hull>, touch::<Position>)));
    world.set_threads(2);
    ships!(world, 1);
    let report = world.tick().unwrap();
    let skipped = report.skipped().iter().map(|skipped| skipped.system());
    assert_eq!(Vec::from_iter(skipped), ["touch<Position>"]);
}

#[test]
fn an_instantiation_is_named_by_its_real_arguments_without_their_modules() {
    #[system]
    fn fail<T: ?Sized, const N: i32>() -> SystemResult {
        Err("no".into())
    }
    #[system]
    fn launch<A: Concrete + ?Sized, Proof>(mut ships: Spawner<A>)
    where
        (Position, Hull): Spawns<A, Proof>,
    {
        ships.spawn((Position(0), Hull(1)));
    }
    type Loads = Vec<(crate::fleet::Cargo, [u8; 2])>;

    let mut world = world!(systems(
        launch::<dyn Flagship, _>,
        fail::<Loads, -1>,
        fail::<dyn Ship, { 1 + 1 }>
    ));
    let error = world.tick().unwrap_err();
    assert_eq!(error.system(), "fail<Vec<(Cargo, [u8; 2])>, -1>");
    assert_eq!(world.query::<dyn Flagship, ()>().count(), 1);
    let expected = "\
tick
  launch<dyn Flagship, _>
  fail<Vec<(Cargo, [u8; 2])>, -1>
  fail<dyn Ship, 2>
";
    assert_eq!(world.schedule().to_string(), expected);
}

//! What a query visits and yields.

use ecs_runtime::QueryError;

use crate::fleet::*;

#[manifest(archetypes(Wreck, Flagship, Ship))]
struct Harbour;

/// A ship at 0 and a frozen one at 1, a shielded flagship at 2, and a wreck at 3.
fn harbour() -> (World<Harbour>, [Entity<dyn Placed>; 4]) {
    let mut world = World::new(Harbour);
    let handles = [
        world
            .spawner::<dyn Ship>()
            .spawn((Position(0), Hull(10)))
            .upcast(),
        world
            .spawner::<dyn Ship>()
            .spawn((Position(1), Hull(11), Frozen))
            .upcast(),
        world
            .spawner::<dyn Flagship>()
            .spawn((Position(2), Hull(12), Shield(5)))
            .upcast(),
        world
            .spawner::<dyn Wreck>()
            .spawn((Position(3), Scrap(1)))
            .upcast(),
    ];
    (world, handles)
}

#[test]
fn it_visits_the_binding_and_its_heirs_in_manifest_order_then_row_order() {
    let (world, _) = harbour();
    assert_eq!(
        positions(world.query::<dyn Placed, &Position>()),
        [3, 2, 0, 1]
    );
    assert_eq!(positions(world.query::<dyn Ship, &Position>()), [2, 0, 1]);
    assert_eq!(positions(world.query::<dyn Flagship, &Position>()), [2]);
}

#[test]
fn despawning_swaps_the_last_row_in() {
    let mut world = world!();
    let ships = ships!(world, 4);
    world.despawn(ships[1]).unwrap();
    assert_eq!(all_positions(&world), [0, 3, 2]);
}

#[test]
fn exact_leaves_out_heirs() {
    #[system]
    fn plain(ships: Query<dyn Ship, &Position, Exact>, mut log: ResMut<Log>) {
        log.note(positions(&ships));
    }
    let mut world = world!(systems(plain));
    ships!(world, 2);
    let flagship = world
        .spawner::<dyn Flagship>()
        .spawn((Position(9), Hull(1)));
    assert_eq!(tick(&mut world), ["[0, 1]"]);
    let on_host = world.query_filtered::<dyn Ship, &Position, Exact>();
    assert_eq!(positions(&on_host), [0, 1]);
    assert!(!on_host.contains(flagship));
}

#[test]
fn any_archetype_may_demand_any_component() {
    let (world, _) = harbour();
    let found = world.query::<AnyArchetype, (&Position, &Hull)>();
    assert_eq!(
        positions(found.iter().map(|(position, _)| position)),
        [2, 0, 1]
    );
}

#[test]
fn lenient_terms_may_name_what_only_an_heir_declares() {
    #[system]
    fn survey(
        all: Query<dyn Placed, (Option<&Scrap>, Has<Shield>), Without<Frozen>>,
        mut log: ResMut<Log>,
    ) {
        all.iter().for_each(|item| log.note(item));
    }
    let mut world = world!(systems(survey));
    world
        .spawner::<dyn Ship>()
        .spawn((Position(0), Hull(1), Frozen));
    world
        .spawner::<dyn Ship>()
        .spawn((Position(0), Hull(1), Shield(1)));
    world.spawner::<dyn Wreck>().spawn((Position(0), Scrap(4)));
    assert_eq!(
        tick(&mut world),
        ["(None, true)", "(Some(Scrap(4)), false)"]
    );
}

#[test]
fn filters_combine() {
    type Either = Or<(With<Frozen>, With<Shield>)>;
    let (world, _) = harbour();
    assert_eq!(
        positions(world.query_filtered::<dyn Ship, &Position, With<Frozen>>()),
        [1]
    );
    assert_eq!(
        positions(world.query_filtered::<dyn Ship, &Position, Either>()),
        [2, 1]
    );
    let thawed = world.query_filtered::<dyn Ship, &Position, (Either, Without<Frozen>)>();
    assert_eq!(positions(thawed), [2]);
}

#[test]
fn optional_terms_write_where_the_component_is() {
    let (mut world, [.., flagship, _]) = harbour();
    for shield in world
        .query_mut::<dyn Placed, Option<&mut Shield>>()
        .into_iter()
        .flatten()
    {
        shield.0 += 1;
    }
    world
        .query_mut::<dyn Ship, Option<Mut<Shield>>>()
        .for_each(|shield| {
            if let Some(mut shield) = shield {
                shield.0 *= 2;
            }
        });
    assert_eq!(world.get::<Shield>(flagship.erase()), Some(&Shield(12)));
}

#[test]
fn entity_yields_a_handle_of_the_binding_and_a_view_implements_its_trait() {
    fn strength(ship: &dyn Ship) -> u32 {
        ship.hull().0 + ship.shield().map_or(0, |shield| shield.0)
    }
    let (world, handles) = harbour();
    let (handle, view): (Entity<dyn Flagship>, View<dyn Flagship>) = world
        .query::<dyn Flagship, (Entity, View)>()
        .single()
        .unwrap();
    assert_eq!((handle.upcast(), strength(&view)), (handles[2], 17));
}

#[test]
fn lookups_take_any_handle_and_apply_the_binding_and_the_filter() {
    let (mut world, handles) = harbour();
    let mut free = world.query_filtered_mut::<dyn Ship, &mut Position, Without<Frozen>>();
    assert_eq!(
        handles.map(|handle| free.contains(handle)),
        [true, false, true, false]
    );
    assert_eq!(
        handles.map(|handle| free.get_mut(handle.erase()).is_some()),
        [true, false, true, false]
    );
    assert_eq!(
        handles.map(|handle| free.get(handle).copied()),
        [Some(Position(0)), None, Some(Position(2)), None]
    );
}

#[test]
fn disjoint_entities_can_be_written_together() {
    let (mut world, [ship, _, flagship, wreck]) = harbour();
    let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    let [first, second] = hulls.get_disjoint_mut([ship, flagship]).unwrap();
    std::mem::swap(first, second);
    assert_eq!(hulls.get(ship), Some(&Hull(12)));
    assert!(matches!(
        hulls.get_disjoint_mut([ship, ship]),
        Err(QueryError::Repeated { .. })
    ));
    assert!(matches!(
        hulls.get_disjoint_mut([ship, wreck]),
        Err(QueryError::NoMatch { .. })
    ));
}

#[test]
fn single_wants_exactly_one() {
    let (mut world, _) = harbour();
    world
        .query_mut::<dyn Wreck, &mut Scrap>()
        .single_mut()
        .unwrap()
        .0 = 8;
    assert_eq!(world.query::<dyn Wreck, &Scrap>().single(), Ok(&Scrap(8)));
    let errors = [
        world.query::<dyn Ship, ()>().single().unwrap_err(),
        world
            .query_filtered::<dyn Wreck, (), With<Cargo>>()
            .single()
            .unwrap_err(),
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        [
            "expected one matching Ship, found several",
            "expected one matching Wreck, found none"
        ]
    );
}

#[test]
fn every_way_of_visiting_agrees_across_word_boundaries() {
    let patterns: [fn(i32) -> bool; 6] = [
        |_| true,
        |_| false,
        |n| n % 3 == 0,
        |n| (60..200).contains(&n),
        |n| n >= 64,
        |n| n != 127,
    ];
    for count in [0, 1, 63, 64, 65, 128, 257] {
        for is_shielded in patterns {
            let mut world = world!();
            let batch =
                (0..count).map(|n| (Position(n), Hull(0), is_shielded(n).then_some(Shield(0))));
            world.spawner::<dyn Ship>().spawn_batch(batch);
            let expected: Vec<_> = (0..count).filter(|&n| is_shielded(n)).collect();
            let mut query = world.query_filtered_mut::<dyn Ship, &mut Position, With<Shield>>();
            let mut visits = [const { Vec::new() }; 4];
            query.for_each(|position| visits[0].push(position.0));
            query.iter().for_each(|position| visits[1].push(position.0));
            for position in &mut query {
                visits[2].push(position.0);
            }
            let mut resumed = query.iter_mut();
            visits[3].extend(resumed.next().map(|position| position.0));
            resumed.for_each(|position| visits[3].push(position.0));
            assert_eq!(visits, [(); 4].map(|()| expected.clone()));
            assert_eq!(
                (query.count(), query.is_empty()),
                (expected.len(), expected.is_empty())
            );
            let (least, most) = query.iter().size_hint();
            assert!((least..=most.unwrap()).contains(&expected.len()));
        }
    }
}

#[test]
fn items_of_a_host_query_outlive_the_query() {
    fn hull_of(world: &World<Harbour>, entity: Entity<dyn Placed>) -> Option<&Hull> {
        world.query::<dyn Ship, &Hull>().get(entity)
    }
    fn hulls(world: &World<Harbour>) -> Vec<&Hull> {
        world.query::<dyn Ship, &Hull>().iter().collect()
    }
    let (world, handles) = harbour();
    assert_eq!(
        (hull_of(&world, handles[1]), hulls(&world).len()),
        (Some(&Hull(11)), 3)
    );
}

#[test]
#[should_panic = "this query borrows `Hull` twice"]
fn a_host_query_cannot_alias_itself() {
    harbour().0.query_mut::<dyn Ship, (View, &mut Hull)>();
}

#[test]
fn queries_that_share_no_entity_may_write_one_component() {
    #[system]
    fn drift(
        mut frozen: Query<dyn Ship, &mut Position, With<Frozen>>,
        mut free: Query<dyn Ship, &mut Position, Without<Frozen>>,
        mut wrecks: Query<dyn Wreck, &mut Position>,
    ) {
        for ((a, b), c) in frozen.iter_mut().zip(&mut free).zip(&mut wrecks) {
            (a.0, b.0, c.0) = (b.0, c.0, a.0);
        }
    }
    let mut world = world!(systems(drift));
    world
        .spawner::<dyn Ship>()
        .spawn((Position(1), Hull(0), Frozen));
    world.spawner::<dyn Ship>().spawn((Position(2), Hull(0)));
    world.spawner::<dyn Wreck>().spawn((Position(3), Scrap(0)));
    world.tick().unwrap();
    assert_eq!(all_positions(&world), [2, 3, 1]);
}

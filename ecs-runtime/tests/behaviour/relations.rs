//! Relations: what happens when a target goes, and what is refused.

use crate::siege::*;

#[system]
fn note_left(mut left: Left<AnyArchetype>, mut log: ResMut<Log>) {
    log.note(ids_of(left.read()));
}

#[system]
fn note_removed(mut bases: Removed<MountedOn>, mut targets: Removed<Target>, mut log: ResMut<Log>) {
    log.note(ids_of(bases.read()));
    log.note(ids_of(targets.read()));
}

#[test]
fn an_optional_relation_is_removed_and_a_required_one_ends_its_source() {
    let mut world = siege!(systems(note_left, note_removed));
    let (base, turret) = turret!(world);
    let [creep] = creeps!(world, [0]);
    world.insert(turret, Target(creep)).unwrap();
    assert!(world.lookup::<dyn Turret, Target>().of(&creep).eq([turret]));

    world.despawn(creep).unwrap();
    assert!(world.contains(turret) && !world.has::<Target>(turret));
    assert_eq!(tick(&mut world), noted([ids![creep], ids![], ids![turret]]));

    world.despawn(base.erase()).unwrap();
    assert!(!world.contains(turret));
    let expected = [ids![base, turret], ids![turret], ids![]];
    assert_eq!(tick(&mut world), noted(expected));
}

#[test]
fn a_converted_target_goes_only_if_it_stops_being_of_the_relations_archetype() {
    let mut world = siege!();
    let (base, turret) = turret!(world);
    let mut creeps = world.spawner::<dyn Creep>();
    let creep = creeps.spawn((Cell(0), BoundTo(base.erase())));
    world.spawner::<dyn Base>().convert(base, ()).unwrap();
    world.spawner::<dyn Fort>().convert(base, ()).unwrap();
    assert!(
        world
            .lookup::<dyn Turret, MountedOn>()
            .of(&base)
            .eq([turret])
    );

    let junk = world.spawner::<dyn Junk>().convert(base, ()).unwrap();
    assert!(!world.contains(turret) && world.contains(creep));
    world.despawn(junk).unwrap();
    assert!(!world.contains(creep));
}

#[test]
fn a_source_that_has_let_go_is_spared() {
    let mut world = siege!();
    let [leader, other, removed, replaced, converted] = creeps!(world, [0; 5]);
    for creep in [removed, replaced, converted] {
        world.insert(creep, Follows(leader)).unwrap();
    }
    let [(_, displaced), (_, holding)] = [turret!(world), turret!(world)];
    for turret in [displaced, holding] {
        world.insert(turret, Grappling(leader)).unwrap();
    }
    world.remove::<Follows>(removed).unwrap();
    world.insert(replaced, Follows(other)).unwrap();
    let converted = world.spawner::<dyn Base>().convert(converted, ()).unwrap();
    world.insert(displaced, Idle).unwrap();

    world.despawn(leader).unwrap();
    assert!(world.contains(removed) && world.contains(replaced) && world.contains(converted));
    assert!(world.contains(displaced) && !world.contains(holding));
}

#[test]
fn a_cascade_goes_level_by_level_and_ends_in_a_cycle() {
    let mut world = siege!(systems(note_left));
    let [root, a, b, under_a, under_b] = creeps!(world, [0; 5]);
    let bonds = [
        (b, root),
        (a, root),
        (under_a, a),
        (under_b, b),
        (root, under_a),
    ];
    for (source, target) in bonds {
        world.insert(source, BoundTo(target.erase())).unwrap();
    }
    world.despawn(root).unwrap();
    assert_eq!(
        tick(&mut world),
        noted([ids![root, b, a, under_b, under_a]])
    );
}

#[test]
fn an_entity_can_lead_to_itself() {
    let mut world = siege!(systems(note_left));
    let [a, b] = creeps!(world, [0; 2]);
    world.insert(a, BoundTo(a.erase())).unwrap();
    world.despawn(a).unwrap();
    assert_eq!(tick(&mut world), noted([ids![a]]));

    // A given target is judged as what it is about to become.
    world.insert(b, Target(b)).unwrap();
    let refused = world.spawner::<dyn Junk>().convert(b, Target(b));
    assert!(matches!(refused, Err(EntityError::TargetGone { .. })));
    let junk = world.spawner::<dyn Junk>().convert(b, ()).unwrap();
    assert!(!world.has::<Target>(junk));
    let mut creeps = world.spawner::<dyn Creep>();
    creeps.convert(junk, (Cell(0), Target(b))).unwrap();
    assert!(world.lookup::<dyn Creep, Target>().of(&b).eq([b]));
}

#[test]
fn a_target_that_is_gone_is_refused_even_if_its_slot_is_in_use_again() {
    let mut world = siege!();
    let [gone, leader, creep] = creeps!(world, [0; 3]);
    world.despawn(gone).unwrap();
    let [new] = creeps!(world, [0]);
    assert_eq!(new.id() as u32, gone.id() as u32);
    world.insert(leader, Follows(new)).unwrap();
    world.insert(creep, Follows(leader)).unwrap();

    let refused = world.insert(creep, Follows(gone));
    assert!(matches!(refused, Err(EntityError::TargetGone { .. })));
    let mut bosses = world.spawner::<dyn Boss>();
    let refused = bosses.convert(creep, (Cell(7), Follows(gone)));
    assert!(matches!(refused, Err(EntityError::TargetGone { .. })));

    assert_eq!(world.query::<dyn Boss, ()>().count(), 0);
    assert_eq!(world.lookup::<dyn Creep, Cell>().of(&Cell(7)).count(), 0);
    let followers = world.lookup::<dyn Creep, Follows>();
    assert!(followers.ancestors(&creep).eq([leader, new]));
    assert_eq!(
        followers
            .of(&gone)
            .chain(followers.descendants(&gone))
            .count(),
        0
    );
}

#[test]
fn a_spawn_whose_target_is_gone_loses_it_at_once() {
    let mut world = siege!(systems(note_left, note_removed));
    let [gone, leader] = creeps!(world, [0; 2]);
    world.despawn(gone).unwrap();
    let mut creeps = world.spawner::<dyn Creep>();
    let kept = creeps.spawn((Cell(0), Target(gone)));
    let batch = [leader, gone, leader].map(|target| (Cell(0), Follows(target)));
    let batch = Vec::from_iter(creeps.spawn_batch(batch));

    assert!(world.contains(kept) && !world.has::<Target>(kept));
    assert!(
        batch
            .iter()
            .map(|&it| world.contains(it))
            .eq([true, false, true])
    );
    assert_eq!(
        tick(&mut world),
        noted([ids![gone, batch[1]], ids![], ids![kept]])
    );
}

#[test]
fn commands_cascade_at_once_and_report_what_a_lost_target_prevents() {
    #[system]
    fn raid(mut creeps: Spawner<dyn Creep>, mut bosses: Spawner<dyn Boss>, mut commands: Commands) {
        let leader = creeps.spawn(Cell(0));
        let follower = creeps.spawn((Cell(0), Follows(leader)));
        commands.insert(leader, Follows(follower));
        commands.despawn(leader);
        commands.despawn(follower);
        creeps.spawn((Cell(0), Follows(leader)));
        let survivor = creeps.spawn((Cell(1), Target(leader)));
        commands.insert(survivor, Target(leader));
        bosses.convert(survivor, Target(leader));
    }
    let mut world = siege!(systems(raid));
    let report = world.tick().unwrap();
    let skipped = report
        .skipped()
        .iter()
        .map(|skipped| match skipped.reason() {
            EntityError::Cycle { .. } => (skipped.command(), "cycle"),
            EntityError::TargetGone { .. } => (skipped.command(), "gone"),
            _ => (skipped.command(), "stale"),
        });
    let expected = [
        ("insert", "cycle"),
        ("despawn", "stale"),
        ("spawn", "gone"),
        ("insert", "gone"),
        ("convert", "gone"),
    ];
    assert_eq!(Vec::from_iter(skipped), expected);
    let left = world.query::<dyn Creep, (&Cell, Option<&Target>)>();
    assert!(matches!(left.single(), Ok((Cell(1), None))));
}

#[test]
fn an_acyclic_relation_refuses_a_cycle_of_any_length() {
    let mut world = siege!();
    let [a, b, c] = creeps!(world, [0; 3]);
    world.insert(b, Follows(a)).unwrap();
    world.insert(c, Follows(b)).unwrap();
    for target in [a, b, c] {
        let refused = world.insert(a, Follows(target));
        assert!(matches!(refused, Err(EntityError::Cycle { .. })));
        let refused = world.spawner::<dyn Boss>().convert(a, Follows(target));
        assert!(matches!(refused, Err(EntityError::Cycle { .. })));
    }
    world.insert(c, Follows(a)).unwrap();
    world.insert(b, Follows(c)).unwrap();
    assert!(
        world
            .lookup::<dyn Creep, Follows>()
            .ancestors(&b)
            .eq([c, a])
    );
}

#[test]
fn descendants_are_depth_first_and_pass_through_other_archetypes() {
    let mut world = siege!();
    let [root, a, b, under_a, deepest, under_b] = creeps!(world, [0; 6]);
    let tree = [
        (a, root),
        (b, root),
        (under_b, b),
        (under_a, a),
        (deepest, under_a),
    ];
    for (source, target) in tree {
        world.insert(source, Follows(target)).unwrap();
    }
    let bosses = [deepest, b].map(|it| world.spawner::<dyn Boss>().convert(it, ()).unwrap());

    let followers = world.lookup::<dyn Creep, Follows>();
    assert!(
        followers
            .descendants(&root)
            .eq([a, under_a, deepest, b, under_b])
    );
    assert!(followers.descendants(&a).eq([under_a, deepest]));
    assert!(followers.ancestors(&deepest).eq([under_a, a, root]));
    assert_eq!(followers.ancestors(&root).count(), 0);
    assert!(
        world
            .lookup::<dyn Boss, Follows>()
            .descendants(&root)
            .eq(bosses)
    );
}

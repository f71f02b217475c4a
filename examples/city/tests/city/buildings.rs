use city::archetypes::PowerPlant;
use city::components::*;

use crate::town::{Town, assert_chance};

#[test]
fn a_lot_without_full_power_or_a_road_never_develops() {
    for row in ["R#", "RP", "RP#"] {
        let mut town = Town::new(&[row]);
        for plant in town.world.query_mut::<dyn PowerPlant, &mut Generator>() {
            plant.output = if row == "RP#" { 9 } else { 50 };
        }
        assert_eq!(
            town.run(200).get::<Development>(0, 0).stage,
            Stage::EmptyLot,
            "{row}"
        );
        assert_eq!(town.census().population, 0);
    }
}

#[test]
fn a_quarter_of_served_lots_start_and_take_three_ticks() {
    let mut town = Town::of_many('I');
    let started = town.run(1).share(|lot| lot.stage != Stage::EmptyLot);
    assert_chance(started, 0.25);
    assert_eq!(town.run(2).share(|lot| lot.level > 0), 0.0);
    let finished = town
        .run(1)
        .share(|lot| lot.stage == Stage::Developed && lot.level == 1);
    assert_eq!(finished, started);
}

#[test]
fn one_building_in_twenty_grows_up_to_level_three() {
    let mut town = Town::of_many('I');
    town.set_all(Stage::Developed, 2);
    assert_chance(town.run(1).share(|lot| lot.level == 3), 0.05);
    town.set_all(Stage::Developed, 3);
    assert_eq!(town.run(1).share(|lot| lot.level == 3), 1.0);
}

#[test]
fn a_quarter_are_abandoned_after_ten_unserved_ticks_and_a_quarter_recover() {
    let set_output = |town: &mut Town, output| {
        let mut plants = town.world.query_mut::<dyn PowerPlant, &mut Generator>();
        plants.for_each(|plant| plant.output = output);
    };
    let abandoned = |lot: &Development| lot.stage == Stage::Abandoned;
    let mut town = Town::of_many('I');
    town.set_all(Stage::Developed, 1);
    set_output(&mut town, 0);
    assert_eq!(
        town.run(10).share(|lot| abandoned(lot) || lot.level > 1),
        0.0
    );
    assert_chance(town.run(1).share(abandoned), 0.25);

    town.set_all(Stage::Abandoned, 1);
    assert_eq!(town.run(1).share(abandoned), 1.0);
    set_output(&mut town, 50);
    assert_chance(1.0 - town.run(1).share(abandoned), 0.25);
}

#[test]
fn one_served_tick_restarts_the_count() {
    let mut town = Town::new(&["#I "]);
    assert_eq!(town.run(9).get::<Development>(1, 0).unserved_ticks, 9);
    town.build(2, 0, 'P');
    assert_eq!(town.run(1).get::<Development>(1, 0).unserved_ticks, 0);
}

#[test]
fn a_shops_capacity_follows_its_level_and_staff() {
    let mut town = Town::new(&["CR"]);
    assert_eq!(town.run(1).get::<Shop>(0, 0).capacity, 0);
    town.set(0, 0, Stage::Developed, 3);
    assert_eq!(town.run(1).get::<Shop>(0, 0).capacity, 4); // 30 × 1 / 8
    town.settle(1, 0, [CitizenStatus::Unemployed; 8]);
    assert_eq!(town.run(2).get::<Shop>(0, 0).capacity, 34); // 30 × 9 / 8
    town.set(0, 0, Stage::Abandoned, 2);
    assert_eq!(town.run(1).get::<Shop>(0, 0).capacity, 20); // no posts count as one
}

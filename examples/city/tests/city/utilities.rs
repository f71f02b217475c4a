use city::components::*;

use crate::town::Town;

/// What each building of the first row is given, from left to right.
fn supplies(row: &str) -> Vec<u32> {
    let mut town = Town::new(&[row]);
    town.run(2);
    let lots = row.match_indices(['R', 'C', 'I']);
    lots.map(|(x, _)| town.get::<PowerConsumer>(x as i32, 0).supplied)
        .collect()
}

#[test]
fn a_plant_powers_the_five_nearest_buildings() {
    assert_eq!(supplies("PRCIRRR"), [10, 10, 10, 10, 10, 0]);
    assert_eq!(supplies("RRRRPRR"), [0, 10, 10, 10, 10, 10]);
}

#[test]
fn power_crosses_lines_and_roads_but_not_grass() {
    assert_eq!(supplies("P--#R R"), [10, 0]);
}

#[test]
fn power_does_not_cross_a_corner() {
    let mut town = Town::new(&["P", " R"]);
    assert!(!town.run(1).get::<PowerConductor>(1, 1).live);
    town.build(0, 1, '-');
    assert!(town.run(1).get::<PowerConsumer>(1, 1).is_powered());
}

#[test]
fn connected_plants_add_up_and_separate_ones_do_not() {
    assert_eq!(
        supplies("PPRRRRRRRRRRR"),
        [[10; 10].as_slice(), &[0]].concat()
    );
    assert_eq!(supplies("PR PRRRRRR"), [10, 10, 10, 10, 10, 10, 0]);
}

#[test]
fn a_cut_line_cuts_the_power() {
    let mut town = Town::new(&["P-R"]);
    assert!(town.run(1).get::<PowerConsumer>(2, 0).is_powered());
    town.bulldoze(1, 0);
    assert_eq!(town.run(1).get::<PowerConsumer>(2, 0).supplied, 0);
}

#[test]
fn a_road_serves_three_steps_in_every_direction() {
    let mut rows = ["RRRRRRRRR"; 9];
    rows[4] = "RRRR#RRRR";
    let mut town = Town::new(&rows);
    town.run(1);
    for (x, y) in (0..81)
        .map(|n| (n % 9, n / 9))
        .filter(|&tile| tile != (4, 4))
    {
        let steps = i32::abs(x - 4) + i32::abs(y - 4);
        assert_eq!(
            town.get::<RoadAccessUser>(x, y).has_road,
            steps <= 3,
            "{x}, {y}"
        );
    }
}

#[test]
fn no_power_outranks_no_road() {
    let mut town = Town::new(&["#RP--RP R"]);
    town.run(1);
    let states = [1, 2, 5, 6, 8].map(|x| *town.get::<BuildingState>(x, 0));
    use BuildingState::*;
    assert_eq!(states, [Fine, Fine, NoRoad, NoRoad, NoPower]);
}

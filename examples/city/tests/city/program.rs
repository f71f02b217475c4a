use std::process::{Command, Output};

use city::components::GridPosition;
use city::{Census, Map, Plot};

fn city(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_city"));
    command.args(arguments.split(' ')).output().unwrap()
}

#[test]
fn it_prints_the_map_and_population_that_its_seed_decides_on_any_number_of_threads() {
    let mut world = city::found(12, 5);
    world.set_threads(3);
    for _ in 0..20 {
        world.tick().unwrap();
    }
    let (map, census) = (Map(&world), Census::of(&world));
    assert!(census.employed > 0);
    let expected = format!("{map}\n\nAfter 20 ticks, {census}\n").into_bytes();
    assert_eq!(city("--size 12 --ticks 20 --seed 5").stdout, expected);
    assert_ne!(city("--size 12 --ticks 20 --seed 6").stdout, expected);
}

#[test]
fn the_map_shows_each_kind_of_tile() {
    let mut town = crate::town::Town::new(&["#P---RC I"]);
    let map = Map(&town.run(1).world).to_string();
    assert_eq!(map.lines().next(), Some("::()~~~~~~R?C?  I!"));
}

#[test]
fn a_size_past_the_limit_is_refused() {
    for size in ["0", "2049", "99999999999"] {
        let output = city(&format!("--size {size}"));
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("1..=2048"));
    }
}

#[test]
fn nothing_is_built_on_a_taken_tile_or_off_the_map() {
    let mut world = city::found(4, 1);
    for (x, y) in [(0, 0), (4, 0), (-1, 2)] {
        assert_eq!(
            city::build(&mut world, GridPosition { x, y }, Plot::Road),
            None
        );
    }
}

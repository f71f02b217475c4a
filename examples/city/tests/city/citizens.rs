use city::archetypes::Citizen;
use city::components::CitizenStatus::*;
use city::components::*;
use ecs_runtime::prelude::*;

use crate::town::{Town, assert_chance};

#[test]
fn a_served_lot_fills_with_citizens() {
    let mut town = Town::new(&["R#P"]);
    town.run(300);
    assert_eq!(town.get::<Development>(0, 0).level, 3);
    assert_eq!(town.census().population, 8);
    assert!(!town.world.has::<Vacancies>(town.at(0, 0)));
}

#[test]
fn room_and_posts_double_with_each_level() {
    let mut town = Town::new(&["RCI"]);
    for (level, places) in [(1, 2), (2, 4), (3, 8)] {
        town.set_all(Stage::Developed, level);
        assert_eq!(town.run(1).get::<Residence>(0, 0).room, places);
        assert_eq!(
            [1, 2].map(|x| town.get::<Employer>(x, 0).posts),
            [places; 2]
        );
        assert!(town.world.has::<Vacancies>(town.at(0, 0)));
    }
}

#[test]
fn half_of_the_vacancies_fill_with_people_of_every_age() {
    let mut town = Town::of_many('R');
    town.set_all(Stage::Developed, 3);
    assert_chance(town.run(1).census().population as f64 / 16_000.0, 0.5);

    let people = town
        .world
        .query::<dyn Citizen, (&CitizenInfo, &CitizenStatus)>();
    for (status, ages) in [
        (AtSchool, (1, 15)),
        (Unemployed, (16, 64)),
        (Retired, (65, 100)),
    ] {
        let group = people.iter().filter(|person| *person.1 == status);
        let found: Vec<u8> = group.map(|person| person.0.age).collect();
        assert_eq!(
            (found.iter().min(), found.iter().max()),
            (Some(&ages.0), Some(&ages.1))
        );
    }
}

#[test]
fn the_unemployed_take_free_posts_within_four_steps_nearest_first() {
    let mut town = Town::new(&["I    R C", "", "   I"]);
    town.set_all(Stage::Developed, 1);
    town.settle(5, 0, [Unemployed; 8]);
    town.run(1);
    let staff = [(0, 0), (7, 0), (3, 2)].map(|(x, y)| town.get::<Employer>(x, y).staff);
    assert_eq!(staff, [0, 2, 2]);
    assert_eq!((town.census().employed, town.census().unemployed), (4, 4));
    let jobs = town.world.query::<dyn Citizen, &Job>();
    assert_eq!(jobs.iter().next().unwrap().0.erase(), town.at(7, 0));
}

#[test]
fn children_and_the_retired_do_not_work() {
    let mut town = Town::new(&["RI"]);
    town.set_all(Stage::Developed, 3);
    town.settle(0, 0, std::array::from_fn(|n| [AtSchool, Retired][n % 2]));
    assert_eq!(town.run(2).get::<Employer>(1, 0).staff, 0);
}

/// A home at 0 whose eight residents all work at 1.
fn company_town() -> Town {
    let mut town = Town::new(&["RI"]);
    town.set_all(Stage::Developed, 3);
    town.settle(0, 0, [Unemployed; 8]);
    assert_eq!(town.run(1).census().employed, 8);
    town
}

#[test]
fn losing_a_workplace_lays_everyone_off() {
    let losses: [fn(&mut Town); 2] = [
        |town| town.set(1, 0, Stage::Abandoned, 3),
        |town| town.bulldoze(1, 0),
    ];
    for lose in losses {
        let mut town = company_town();
        lose(&mut town);
        assert_eq!(town.run(1).census().unemployed, 8);
        assert!(town.world.query::<dyn Citizen, &Job>().is_empty());
    }
}

#[test]
fn the_evicted_give_up_their_jobs_and_leave() {
    let losses: [fn(&mut Town); 2] = [
        |town| town.set(0, 0, Stage::Abandoned, 3),
        |town| town.bulldoze(0, 0),
    ];
    for lose in losses {
        let mut town = company_town();
        lose(&mut town);
        assert_eq!(town.run(1).census().population, 0);
        assert_eq!(town.get::<Employer>(1, 0).staff, 0);
        assert!(town.world.query::<AnyArchetype, &Vacancies>().is_empty());
    }
}

#[test]
fn a_demolition_takes_jobs_and_residents_with_it_at_once() {
    let mut town = company_town();
    town.bulldoze(1, 0);
    assert!(town.world.query::<dyn Citizen, &Job>().is_empty());
    assert_eq!(town.census().population, 8);
    town.bulldoze(0, 0);
    assert_eq!(town.census().population, 0);
}

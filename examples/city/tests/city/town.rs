//! A city drawn in text.

use city::archetypes::*;
use city::components::*;
use city::{Census, City, Dice, Grid, Plot};
use ecs_runtime::prelude::*;

pub struct Town {
    pub world: World<City>,
}

impl Town {
    /// One character a tile: `R`, `C`, `I`, `P` for a plant, `-` for a line and `#` for a road.
    pub fn new(rows: &[&str]) -> Self {
        let widest = rows.iter().map(|row| row.len()).max().unwrap();
        let size = widest.max(rows.len()) as u16;
        let grid = Grid { size };
        let dice = Dice(1);
        let world = World::new(City { grid, dice });
        let mut town = Self { world };
        town.world.set_strict(true);
        for (y, row) in (0..).zip(rows) {
            for (x, tile) in (0..).zip(row.chars()).filter(|&(_, tile)| tile != ' ') {
                town.build(x, y, tile);
            }
        }
        town
    }

    /// 2,000 served lots, for measuring chances.
    pub fn of_many(lot: char) -> Self {
        let row = format!("P{lot}{lot}{lot}{lot}{lot}").repeat(20);
        let road = "#".repeat(row.len());
        Self::new(&[row.as_str(), &road].repeat(20))
    }

    pub fn build(&mut self, x: i32, y: i32, tile: char) {
        let plot = match tile {
            'R' => Plot::Residential,
            'C' => Plot::Commercial,
            'I' => Plot::Industrial,
            'P' => Plot::PowerPlant,
            '-' => Plot::PowerLine,
            '#' => Plot::Road,
            _ => panic!("no such tile: {tile}"),
        };
        city::build(&mut self.world, GridPosition { x, y }, plot).unwrap();
    }

    pub fn bulldoze(&mut self, x: i32, y: i32) {
        self.world.despawn(self.at(x, y)).unwrap();
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.world.tick().unwrap();
        }
        self
    }

    pub fn at(&self, x: i32, y: i32) -> Entity {
        let tiles = self.world.lookup::<dyn GridOccupant, GridPosition>();
        tiles.of(&GridPosition { x, y }).next().unwrap().erase()
    }

    pub fn get<T: Component>(&self, x: i32, y: i32) -> &T {
        self.world.get(self.at(x, y)).unwrap()
    }

    pub fn set(&mut self, x: i32, y: i32, stage: Stage, level: u32) {
        let lot = self.world.get_mut::<Development>(self.at(x, y)).unwrap();
        (lot.stage, lot.level) = (stage, level);
    }

    pub fn set_all(&mut self, stage: Stage, level: u32) {
        for lot in self.world.query_mut::<dyn Building, &mut Development>() {
            (lot.stage, lot.level) = (stage, level);
        }
    }

    /// The fraction of lots that pass the test.
    pub fn share(&self, test: impl Fn(&Development) -> bool) -> f64 {
        let lots = self.world.query::<dyn Building, &Development>();
        lots.iter().filter(|lot| test(lot)).count() as f64 / lots.count() as f64
    }

    /// Fills the home with citizens, at the top level so that no room comes free.
    pub fn settle(&mut self, x: i32, y: i32, statuses: [CitizenStatus; 8]) {
        self.set(x, y, Stage::Developed, 3);
        let home = self.world.downcast(self.at(x, y)).unwrap();
        let people = statuses.map(|status| (CitizenInfo { age: 30 }, status, Residency(home)));
        self.world.spawner::<dyn Citizen>().spawn_batch(people);
    }

    pub fn census(&self) -> Census {
        Census::of(&self.world)
    }
}

/// Allows four standard deviations of 2,000 trials.
#[track_caller]
pub fn assert_chance(measured: f64, chance: f64) {
    let margin = 4.0 * (chance * (1.0 - chance) / 2000.0).sqrt();
    assert!(
        (measured - chance).abs() < margin,
        "{measured} is not near {chance}"
    );
}

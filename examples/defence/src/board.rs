//! The grid and the road. Lengths are in cells.
//!
//! The rules use only arithmetic and `sqrt`, which give the same bits on every platform. `sin`,
//! `atan2` and `hypot` do not, so a turret faces a point and has no angle.

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

pub const COLUMNS: i32 = 20;
pub const ROWS: i32 = 12;

/// The road's corners. It starts off the board, and ends at the keep.
pub const ROAD: [Cell; 10] = [
    Cell(-1, 2),
    Cell(4, 2),
    Cell(4, 9),
    Cell(8, 9),
    Cell(8, 2),
    Cell(16, 2),
    Cell(16, 5),
    Cell(12, 5),
    Cell(12, 9),
    Cell(18, 9),
];

/// A column and a row. It is indexed, so a `Lookup` says what stands there.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(indexed)]
pub struct Cell(pub i32, pub i32);

impl Cell {
    pub fn centre(self) -> Point {
        Point(self.0 as f32 + 0.5, self.1 as f32 + 0.5)
    }

    pub fn is_on_board(self) -> bool {
        (0..COLUMNS).contains(&self.0) && (0..ROWS).contains(&self.1)
    }

    pub fn is_road(self) -> bool {
        let between = |n, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&n);
        ROAD.array_windows().any(|[a, b]| between(self.0, a.0, b.0) && between(self.1, a.1, b.1))
    }

    /// This cell and the eight that touch it.
    pub fn neighbourhood(self) -> impl Iterator<Item = Cell> {
        (0..9).map(move |n| Cell(self.0 + n % 3 - 1, self.1 + n / 3 - 1))
    }
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point(pub f32, pub f32);

impl Point {
    /// The point this far along the road, or `None` past its end.
    pub fn on_road(mut distance: f32) -> Option<Self> {
        for [from, to] in ROAD.array_windows() {
            let length = from.centre().distance(to.centre());
            if distance <= length {
                return Some(from.centre().towards(to.centre(), distance));
            }
            distance -= length;
        }
        None
    }

    pub fn cell(self) -> Cell {
        Cell(self.0.floor() as i32, self.1.floor() as i32)
    }

    pub fn distance(self, other: Self) -> f32 {
        let (x, y) = (other.0 - self.0, other.1 - self.1);
        (x * x + y * y).sqrt()
    }

    /// Goes at most `length` towards the goal, and stops exactly on it.
    pub fn towards(self, goal: Self, length: f32) -> Self {
        let distance = self.distance(goal);
        if distance <= length {
            return goal;
        }
        let part = |from, to| from + (to - from) * length / distance;
        Self(part(self.0, goal.0), part(self.1, goal.1))
    }
}

//! A random generator that a component can carry.

use crate::data::{self, Bits, mix};

/// Marsaglia's xorshift with 128 bits of state.
#[derive(Clone, Copy)]
pub struct Random([u32; 4]);

impl Random {
    pub fn of(entity: u32) -> Self {
        Self([0, 1, 2, 3].map(|word| mix(u64::from(entity) << 2 | word) as u32 | 1))
    }

    #[inline]
    pub fn draw(&mut self) -> u32 {
        let [oldest, second, third, newest] = self.0;
        let stirred = oldest ^ (oldest << 11);
        let drawn = newest ^ (newest >> 19) ^ stirred ^ (stirred >> 8);
        self.0 = [second, third, newest, drawn];
        drawn
    }
}

impl Bits for Random {
    fn bits(self) -> u64 {
        data::combine(self.0.map(u64::from))
    }
}

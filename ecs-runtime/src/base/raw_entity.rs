//! An entity's identity, without its archetype.

#![allow(unsafe_code)]

use std::num::NonZeroU64;

/// Generations count in steps of this. A slot keeps its table in the bits below.
pub const GENERATION: u32 = 1 << 12;

/// The low half is the index of the entity's slot. The high half is its generation, which tells it
/// from the entities that had the slot before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct RawEntity(NonZeroU64);

impl RawEntity {
    /// # Safety
    ///
    /// The generation must not be 0.
    #[inline]
    pub unsafe fn new(index: u32, generation: u32) -> Self {
        debug_assert!(generation >= GENERATION && generation.is_multiple_of(GENERATION));
        // SAFETY: the caller's promise.
        Self(unsafe { NonZeroU64::new_unchecked(u64::from(generation) << 32 | u64::from(index)) })
    }

    /// The first entity of the slot.
    #[inline]
    pub fn first_in(index: u32) -> Self {
        // SAFETY: the constant is not 0.
        unsafe { Self::new(index, GENERATION) }
    }

    /// The first entities of the slots from `index` on.
    #[inline]
    pub fn first_in_each(index: u32) -> impl Iterator<Item = Self> {
        // Counting in the width of what is stored lets a loop over these vectorise.
        let bits = Self::first_in(index).0.get()..;
        // SAFETY: it counts up from a number that is not 0, and no loop gets as far as wrapping.
        bits.map(|bits| Self(unsafe { NonZeroU64::new_unchecked(bits) }))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get() as u32 as usize
    }

    #[inline(always)]
    pub fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// The number that users see, in which generations count from 0 in steps of 1.
    #[inline]
    pub fn id(self) -> u64 {
        u64::from(self.generation() / GENERATION - 1) << 32 | self.index() as u64
    }

    pub fn from_id(id: u64) -> Option<Self> {
        let generation = ((id >> 32) as u32)
            .checked_add(1)?
            .checked_mul(GENERATION)?;
        // SAFETY: it is a product of two numbers above 0.
        Some(unsafe { Self::new(id as u32, generation) })
    }
}

//! The values that entities start with, and what happens to each row.

pub const ROWS: u32 = 10_000;
pub const MANY_ROWS: u32 = 100_000;
pub const SCATTERED_ROWS: u32 = 1 << 14;
pub const MILLION: u32 = 1_000_000;
/// Entities that the despawn workload leaves, so that its checksum has something to compare.
pub const SURVIVORS: u32 = 100;
/// The side of the square that [`advance_and_wrap`] keeps points in.
pub const SIDE: f32 = 1000.0;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

pub const GRAVITY: Vec3 = Vec3 {
    x: 0.5,
    y: -9.8,
    z: 0.25,
};

/// The time step, hidden from the optimiser as a game's would be.
#[inline]
pub fn delta() -> f32 {
    std::hint::black_box(0.016)
}

#[inline]
pub fn position(entity: u32) -> Vec3 {
    let x = entity as f32;
    Vec3 { x, y: 1.0, z: 2.0 }
}

#[inline]
pub fn velocity(entity: u32) -> Vec3 {
    let y = (entity % 8) as f32;
    Vec3 { x: 1.0, y, z: -3.0 }
}

pub fn point(entity: u32) -> Vec2 {
    let [x, y] = [0, 1].map(|axis| unit(entity, axis) * SIDE);
    Vec2 { x, y }
}

pub fn heading(entity: u32) -> Vec2 {
    let [x, y] = [2, 3].map(|axis| (unit(entity, axis) - 0.5) * 400.0);
    Vec2 { x, y }
}

#[inline]
pub fn advance(position: &mut Vec3, velocity: &Vec3, delta: f32) {
    position.x += velocity.x * delta;
    position.y += velocity.y * delta;
    position.z += velocity.z * delta;
}

#[inline]
pub fn glide(point: &mut Vec2, heading: &Vec2, delta: f32) {
    point.x += heading.x * delta;
    point.y += heading.y * delta;
}

#[inline]
pub fn advance_and_wrap(point: &mut Vec2, heading: &Vec2, delta: f32) {
    point.x += heading.x * delta;
    point.y += heading.y * delta;
    if point.x < 0.0 {
        point.x += SIDE;
    } else if point.x >= SIDE {
        point.x -= SIDE;
    }
    if point.y < 0.0 {
        point.y += SIDE;
    } else if point.y >= SIDE {
        point.y -= SIDE;
    }
}

/// Adds whole numbers, since a sum of floats would keep any loop scalar.
#[inline]
pub fn tally(total: &mut u32, point: &Vec2, heading: &Vec2) {
    *total = total.wrapping_add((point.x * heading.x + point.y * heading.y).to_bits());
}

#[inline]
pub fn age(age: &mut f32) {
    *age += 1.0;
}

/// Arithmetic enough that a row costs far more than fetching it.
#[inline]
pub fn grind(position: &mut Vec3) {
    for _ in 0..8 {
        let Vec3 { x, y, z } = *position;
        let length = (x * x + y * y + z * z).sqrt();
        *position = Vec3 {
            x: y / length + 0.5,
            y: z / length - 0.25,
            z: x / length + 1.0,
        };
    }
}

/// One step of the system with this number.
#[inline]
pub fn count(counter: &mut u32, system: u32) {
    *counter = counter.wrapping_add(system);
}

/// Whether the entity is among a percentage of all, picked at random.
pub fn is_among(percent: u32, entity: u32) -> bool {
    draw(entity, 0, 100) < percent
}

/// The items in an order that is random, and the same for every contender.
pub fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut keyed: Vec<_> = (0..).map(mix).zip(items).collect();
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// The handles that the despawn workload despawns, in its order.
pub fn doomed<T>(handles: impl IntoIterator<Item = T>) -> Vec<T> {
    shuffled(handles).split_off(SURVIVORS as usize)
}

/// A value that checksums can take in, bit for bit.
pub trait Bits {
    fn bits(self) -> u64;
}

impl Bits for u8 {
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Bits for u32 {
    #[inline]
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Bits for (u32, u32) {
    fn bits(self) -> u64 {
        self.0.bits() << 32 | self.1.bits()
    }
}

impl Bits for f32 {
    #[inline]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
}

impl Bits for Vec2 {
    fn bits(self) -> u64 {
        mix(self.x.bits()) ^ self.y.bits()
    }
}

impl Bits for Vec3 {
    fn bits(self) -> u64 {
        mix(mix(self.x.bits()) ^ self.y.bits()) ^ self.z.bits()
    }
}

/// A digest that ignores order, since libraries order their rows differently.
pub fn checksum(values: impl IntoIterator<Item = impl Bits>) -> u64 {
    let digests = values.into_iter().map(|value| mix(value.bits()));
    digests.fold(0, u64::wrapping_add)
}

/// A digest of parts that every contender lists in the same order.
pub fn combine(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, |digest, part| mix(digest) ^ part)
}

/// A seeded number below `bound`. Each stream is independent of the others.
pub(crate) fn draw(entity: u32, stream: u32, bound: u32) -> u32 {
    (mix(u64::from(stream + 1) << 32 | u64::from(entity)) % u64::from(bound)) as u32
}

/// The SplitMix64 function.
pub(crate) fn mix(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A seeded number from 0 up to 1.
fn unit(entity: u32, stream: u64) -> f32 {
    (mix(u64::from(entity) * 4 + stream) >> 40) as f32 / (1 << 24) as f32
}

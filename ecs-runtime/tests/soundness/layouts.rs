//! Components of every size and alignment keep their bytes and their alignment.

use ecs_runtime::prelude::*;

use crate::scaled;

#[derive(Component, Debug, PartialEq)]
struct Bytes<const N: usize>([u8; N]);

impl<const N: usize> Bytes<N> {
    fn new(seed: u8) -> Self {
        Self(std::array::from_fn(|n| (n as u8).wrapping_mul(7) ^ seed))
    }
}

#[derive(Component)]
struct First;

/// Rows are copied by a different path for each class of size, so this has both ends of each.
macro_rules! sizes {
    ($($accessor:ident $size:literal)*) => {
        #[archetype]
        trait Required {
            $(fn $accessor(&self) -> &Bytes<$size>;)*
        }

        #[archetype]
        trait Optional {
            $(fn $accessor(&self) -> Option<&Bytes<$size>>;)*
        }

        #[archetype]
        trait Sorted {
            $(fn $accessor(&self) -> &Bytes<$size>;)*
            #[packed]
            fn first(&self) -> Option<&First>;
        }

        #[manifest(archetypes(Required, Optional, Sorted))]
        struct Sizes;

        #[test]
        fn values_of_every_size_survive_being_swapped_as_their_table_grows() {
            let mut world = World::new(Sizes);
            let mut entities = Vec::new();
            for n in 0..20 {
                let values = ($(Bytes::<$size>::new(n),)*);
                let entity = world.spawner::<dyn Sorted>().spawn((values, None::<First>));
                if n % 2 == 1 {
                    world.insert(entity, First).unwrap();
                }
                entities.push(entity);
            }
            world.despawn(entities.remove(1)).unwrap();
            assert_eq!(world.query::<dyn Sorted, Entity>().iter().next(), entities.pop());
            for (n, entity) in (0..).filter(|&n| n != 1).zip(entities) {
                $(assert_eq!(world.get(entity), Some(&Bytes::<$size>::new(n)));)*
            }
        }

        #[test]
        fn values_of_every_size_survive_being_moved() {
            let mut world = World::new(Sizes);
            let batch = (0..8).map(|n| ($(Bytes::<$size>::new(n),)*));
            let entities: Vec<_> = world.spawner::<dyn Required>().spawn_batch(batch).collect();
            for &entity in &entities[..4] {
                world.spawner::<dyn Optional>().convert(entity, ()).unwrap();
            }
            for n in [0, 5] {
                world.despawn(entities[n].erase()).unwrap();
            }
            let left = world.query::<dyn Required, Entity>();
            assert!(left.iter().eq([7, 6, 4].map(|n| entities[n])));
            for n in [1, 2, 3, 4, 6, 7] {
                let entity = entities[usize::from(n)].erase();
                $(assert_eq!(world.get(entity), Some(&Bytes::<$size>::new(n)));)*
            }
        }
    };
}

sizes!(a 0 b 1 c 2 d 3 e 4 f 7 g 8 h 9 i 16 j 17 k 32 l 33 m 64 n 65 o 300 p 12);

#[derive(Component)]
struct Byte(#[expect(dead_code)] u8);

#[derive(Component)]
#[repr(align(64))]
struct Line(usize);

#[derive(Component)]
#[component(sparse)]
#[repr(align(4096))]
struct Page(usize);

#[derive(Component)]
#[repr(align(256))]
struct Nothing;

fn is_aligned<T>(value: &T) -> bool {
    // The compiler would take a reference's alignment for granted.
    std::hint::black_box(&raw const *value).is_aligned()
}

// These run wherever an unapplied or refused command leaves the value.

impl Drop for Line {
    fn drop(&mut self) {
        assert!(is_aligned(self));
    }
}

impl Drop for Nothing {
    fn drop(&mut self) {
        assert!(is_aligned(self));
    }
}

#[archetype]
trait Strict {
    fn line(&self) -> &Line;
    fn nothing(&self) -> &Nothing;
    fn page(&self) -> Option<&Page>;
    fn byte(&self) -> Option<&Byte>;
}

#[system]
fn spawn_more(
    all: Query<dyn Strict, ()>,
    mut spawner: Spawner<dyn Strict>,
    mut commands: Commands,
) {
    let n = all.count();
    let entity = spawner.spawn((Line(usize::MAX), Nothing));
    // Puts the commands that follow at an odd offset in their buffer.
    commands.insert(entity, Byte(0));
    commands.insert(entity, Line(n));
    commands.insert(entity, Nothing);
    commands.insert(entity, Page(n));
}

#[manifest(archetypes(Strict), systems(spawn_more))]
struct Alignments;

#[test]
fn zero_sized_and_over_aligned_values_are_aligned_in_columns_buffers_and_after_growth() {
    let mut world = World::new(Alignments);
    for ticks in 1..=scaled(70, 9) {
        world.tick().unwrap();
        let rows = world.query::<dyn Strict, (&Line, &Nothing, &Page)>();
        assert_eq!(rows.count(), ticks);
        for (n, (line, nothing, page)) in rows.iter().enumerate() {
            assert!(is_aligned(line) && is_aligned(nothing) && is_aligned(page));
            assert_eq!((line.0, page.0), (n, n));
        }
    }
}

/// Sixteen of these are more than the address space. No entity ever has one.
#[derive(Component)]
#[component(sparse)]
struct Vast(#[expect(dead_code)] [u8; 1 << (usize::BITS - 4)]);

#[derive(Component)]
struct Name(String);

#[archetype]
trait Roomy {
    fn vast(&self) -> Option<&Vast>;
    fn name(&self) -> &Name;
}

#[manifest(archetypes(Roomy))]
struct Rooms;

#[test]
fn a_table_may_have_more_rows_than_its_sparse_column_could_ever_hold() {
    let mut world = World::new(Rooms);
    let names = (0..20).map(|n| Name(n.to_string()));
    let mut entities: Vec<_> = world.spawner::<dyn Roomy>().spawn_batch(names).collect();
    world.despawn(entities.remove(17)).unwrap();
    for (n, entity) in (0..).filter(|&n| n != 17).zip(entities) {
        assert_eq!(world.get::<Name>(entity).unwrap().0, n.to_string());
    }
}

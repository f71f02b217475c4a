//! How components are laid out, as far as addresses show it.

use crate::fleet::*;

fn address<T>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}

fn gaps<'a, T: 'a>(values: impl IntoIterator<Item = &'a T>) -> Vec<usize> {
    let addresses: Vec<_> = values.into_iter().map(address).collect();
    addresses
        .windows(2)
        .map(|pair| pair[1].abs_diff(pair[0]) / size_of::<T>())
        .collect()
}

#[test]
fn a_column_is_contiguous_whatever_optionals_its_rows_have() {
    let mut world = world!();
    let ships = ships!(world, 4);
    let before = address(world.get::<Position>(ships[1]).unwrap());
    world.insert(ships[1], Frozen).unwrap();
    world.insert(ships[2], Shield(1)).unwrap();
    assert_eq!(address(world.get::<Position>(ships[1]).unwrap()), before);
    assert_eq!(gaps(world.query::<dyn Ship, &Position>()), [1, 1, 1]);
}

#[test]
fn an_optional_is_a_column_and_a_sparse_one_is_packed() {
    let mut world = world!();
    let ships = ships!(world, 300);
    for row in [0, 100, 299] {
        world.insert(ships[row], Shield(1)).unwrap();
        world.insert(ships[row], Cargo(String::new())).unwrap();
    }
    assert_eq!(gaps(world.query::<dyn Ship, &Shield>()), [100, 199]);
    assert_eq!(gaps(world.query::<dyn Ship, &Cargo>()), [1, 1]);
}

#[test]
fn sparse_components_are_visited_in_row_order() {
    let mut world = world!();
    let ships = ships!(world, 5);
    for row in [4, 0, 3, 1] {
        world.insert(ships[row], Cargo(row.to_string())).unwrap();
    }
    world.remove::<Cargo>(ships[3]).unwrap();
    world.despawn(ships[0]).unwrap();
    let cargo = world.query::<dyn Ship, &Cargo>().into_iter();
    assert_eq!(cargo.map(|cargo| &*cargo.0).collect::<String>(), "41");
}

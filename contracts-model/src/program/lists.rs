//! Making a `Vec`. Every user compiles this crate, and `collect` gives several times as much code as
//! these loops.

pub(super) fn list<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        list.push(item);
    }
    list
}

pub(super) fn map<'a, T, U>(items: &'a [T], mut convert: impl FnMut(&'a T) -> U) -> Vec<U> {
    tabulate(items.len(), |index| convert(&items[index]))
}

pub(super) fn tabulate<T>(len: usize, mut make: impl FnMut(usize) -> T) -> Vec<T> {
    let mut list = Vec::with_capacity(len);
    for index in 0..len {
        list.push(make(index));
    }
    list
}

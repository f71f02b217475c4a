//! Data cannot pose as a filter, nor a filter as data. Each impl must give an error.

use ecs_runtime::prelude::*;
use ecs_runtime::{QueryData, QueryFilter};

#[derive(Component)]
struct Hull;

#[archetype]
trait Ship {
    fn hull(&self) -> &Hull;
}

impl QueryFilter<dyn Ship> for &mut Hull {}

impl QueryFilter<dyn Ship> for (With<Hull>, Has<Hull>) {}

unsafe impl QueryData<dyn Ship> for With<Hull> {
    type Item<'w> = ();
    type ReadItem<'w: 'q, 'q> = ();
    type Stage = ();
    const EMPTY_STAGE: () = ();

    unsafe fn fetch<'w>(_: &Self::Columns, _: usize) -> Self::Item<'w> {}
    unsafe fn read<'w: 'q, 'q>(_: &Self::Columns, _: usize) -> Self::ReadItem<'w, 'q> {}
}

fn main() {}

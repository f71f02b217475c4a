//! A subtype of a component is another component, for which no conflict was checked. So nothing
//! that finds rows by a type, or writes one, may be coerced. Each function must give an error.

use ecs_runtime::prelude::*;
use ecs_runtime::{Iter, IterMut, WorldSpawner};

#[derive(Component)]
struct Hook<F>(F);

type Sub = Hook<for<'a> fn(&'a u8)>;
type Super = Hook<fn(&'static u8)>;
type Any = AnyArchetype;

fn query_data(x: Query<Any, Has<Sub>>) -> Query<Any, Has<Super>> { x }
fn query_filter(x: Query<Any, (), Without<Sub>>) -> Query<Any, (), Without<Super>> { x }
fn iter_data<'a>(x: Iter<'a, 'a, Any, Has<Sub>, ()>) -> Iter<'a, 'a, Any, Has<Super>, ()> { x }
fn iter_filter<'a>(x: Iter<'a, 'a, Any, (), With<Sub>>) -> Iter<'a, 'a, Any, (), With<Super>> { x }
fn iter_mut_data(x: IterMut<Any, Has<Sub>, ()>) -> IterMut<Any, Has<Super>, ()> { x }
fn iter_mut_filter(x: IterMut<Any, (), Without<Sub>>) -> IterMut<Any, (), Without<Super>> { x }
fn component(x: Mut<Sub>) -> Mut<Super> { x }
fn resource(x: ResMut<Sub>) -> ResMut<Super> { x }
fn local(x: Local<Sub>) -> Local<Super> { x }
fn shared(x: Shared<Sub>) -> Shared<Super> { x }
fn writer(x: MessageWriter<Sub>) -> MessageWriter<Super> { x }
fn spawner(x: WorldSpawner<Sub>) -> WorldSpawner<Super> { x }
fn world(x: World<Sub>) -> World<Super> { x }

fn main() {}

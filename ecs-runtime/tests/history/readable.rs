//! What only the readable form of a value holds is kept.

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::bytes_of;

#[derive(Component, Serialize, Deserialize)]
struct Address(std::net::SocketAddrV6);

#[archetype]
trait Peer {
    fn address(&self) -> &Address;
}

#[manifest(archetypes(Peer))]
struct Lobby;

#[test]
fn a_change_that_only_the_readable_form_shows_is_recorded() {
    let (mut world, mut history) = (World::new(Lobby), History::in_memory().unwrap());
    let address = Address("[fe80::1]:80".parse().unwrap());
    world.spawner::<dyn Peer>().spawn(address);
    history.record(&world).unwrap();
    for address in world.query_mut::<dyn Peer, &mut Address>().iter_mut() {
        address.0.set_scope_id(7);
    }
    world.tick().unwrap();
    history.record(&world).unwrap();
    let loaded = World::<Lobby>::load_from(&bytes_of(&world)[..]);
    for world in [history.restore(1).unwrap(), loaded.unwrap()] {
        let addresses = world.query::<dyn Peer, &Address>();
        assert_eq!(addresses.iter().next().unwrap().0.scope_id(), 7);
    }
}

//! Types whose compact form may lack something that their readable form has.

use std::collections::HashSet;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{Shape, assert_says, opaque, packed};

#[derive(Serialize, Deserialize)]
struct Peers {
    addresses: HashSet<SocketAddr>,
    #[serde(skip_deserializing)]
    greeted: u8,
}

fn peers(last: &str) -> Peers {
    let others = (0..20).map(|port| SocketAddr::from(([10, 0, 0, 1], port)));
    Peers {
        addresses: others.chain(last.parse()).collect(),
        greeted: 3,
    }
}

#[test]
fn a_value_that_loses_nothing_keeps_its_columns() {
    assert_ne!(packed(&peers("[fe80::1]:80")).unwrap().0, Shape::Cbor);
}

#[test]
fn a_value_that_would_lose_something_is_left_to_cbor() {
    let scoped = peers("[fe80::1%7]:80");
    assert_says(packed(&scoped), "does not fit");
    let loaded: Peers = opaque(&scoped).unwrap().load().unwrap();
    assert_eq!(loaded.addresses, scoped.addresses);
}

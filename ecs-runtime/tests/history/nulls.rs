//! CBOR has one null, and still a `Some` around a null is kept.

use std::collections::BTreeMap;

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::bytes_of;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Unit;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Wrapper(Option<u8>);

#[derive(Resource, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[history(opaque)]
enum Orders {
    Twice(Option<Option<u8>>),
    Marked { mark: Option<Unit> },
    Wrapped(u8, BTreeMap<u8, Option<Wrapper>>),
    Listed(Option<Vec<Option<()>>>),
}

#[manifest]
struct Desk(Orders);

#[test]
fn every_null_is_kept() {
    for orders in [
        Orders::Twice(Some(None)),
        Orders::Marked { mark: Some(Unit) },
        Orders::Wrapped(0, [(1, Some(Wrapper(None)))].into()),
        Orders::Listed(Some(vec![Some(())])),
        Orders::Twice(None),
        Orders::Twice(Some(Some(1))),
        Orders::Wrapped(0, [(1, None), (2, Some(Wrapper(Some(3))))].into()),
        Orders::Listed(Some(vec![None])),
    ] {
        let bytes = bytes_of(&World::new(Desk(orders.clone())));
        assert_eq!(
            World::<Desk>::load_from(&bytes[..]).unwrap().resources().0,
            orders
        );
    }
}

//! A struct or variant loses its last field, or gains its first.

use serde::{Deserialize, Serialize};

use super::{Serde, Stored, assert_says, opaque, packed};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Tag;

#[derive(Serialize, Deserialize, Debug, PartialEq, Default)]
#[serde(default)]
struct Tired {
    hours: u8,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Plain {
    Rest,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Timed {
    Rest {
        #[serde(default)]
        hours: u8,
    },
}

fn both<T: Serde>(value: T) -> [Stored; 2] {
    [packed(&value).unwrap(), opaque(&value).unwrap()]
}

#[test]
fn the_last_field_goes() {
    for stored in both((Tired { hours: 3 }, Timed::Rest { hours: 4 }, 5_u8)) {
        assert_eq!(stored.load::<(_, _, u8)>().unwrap(), (Tag, Plain::Rest, 5));
        assert_says(
            stored.load::<(Tag, Plain, Tag)>(),
            "expected unit struct Tag",
        );
    }
    // As a newtype is stored.
    for stored in both(3_u8) {
        assert_eq!(stored.load::<Tag>().unwrap(), Tag);
    }
}

#[test]
fn the_first_field_comes() {
    for stored in both((Tag, Plain::Rest, 5_u8)) {
        let expected = (Tired { hours: 0 }, Timed::Rest { hours: 0 }, 5);
        assert_eq!(stored.load::<(_, _, u8)>().unwrap(), expected);
    }
}

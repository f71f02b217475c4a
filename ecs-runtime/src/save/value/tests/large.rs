//! A large value is read back without a copy, and what would not load is still refused.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::{assert_says, packed};
use crate::save::value::skim::LARGE;

fn short<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    let items = Some(Vec::deserialize(from)?).filter(|items| items.len() < 10);
    items.ok_or_else(|| D::Error::custom("too long"))
}

#[test]
fn code_that_looks_at_a_collection_sees_all_of_it() {
    #[derive(Serialize, Deserialize)]
    struct Field {
        #[serde(deserialize_with = "short")]
        items: Vec<u8>,
    }
    #[derive(Serialize, Deserialize)]
    struct Newtype(#[serde(deserialize_with = "short")] Vec<u8>);

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Self")]
    struct Checked {
        items: Vec<u8>,
    }
    impl Serialize for Checked {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, to)
        }
    }
    impl<'de> Deserialize<'de> for Checked {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let checked = Some(Self::deserialize(from)?).filter(|it| it.items.len() < 10);
            checked.ok_or_else(|| D::Error::custom("too long"))
        }
    }

    let items = || vec![1; LARGE + 1];
    assert_says(packed(&Field { items: items() }), "too long");
    assert_says(packed(&vec![Some(Newtype(items()))]), "too long");
    assert_says(packed(&Checked { items: items() }), "too long");
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn the_last_item_is_read_too() {
    #[derive(Serialize, Deserialize, Clone)]
    #[serde(try_from = "u8")]
    struct Small(u8);
    impl TryFrom<u8> for Small {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            (number < 10).then_some(Self(number)).ok_or("too large")
        }
    }
    let mut items = vec![Small(1); LARGE];
    assert!(packed(&items).is_ok());
    items.push(Small(10));
    assert_says(packed(&items), "too large");
    let items = Vec::from_iter(items.into_iter().map(Some));
    assert_says(packed(&items), "too large");
}

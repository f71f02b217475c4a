//! Types written by hand, and values at the limits.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Check, Form, Serde, Shape, assert_says, opaque, packed};

#[track_caller]
fn assert_loads<T: Serde + PartialEq + Debug>(value: T) {
    for stored in [packed(&value), opaque(&value)] {
        assert_eq!(stored.unwrap().load::<T>().unwrap(), value);
    }
}

#[test]
fn habits_that_rely_on_json() {
    fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<u8>>, D::Error> {
        Option::deserialize(from).map(Some)
    }
    fn parse_keys<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<u8, u8>, D::Error> {
        let entries = BTreeMap::<String, u8>::deserialize(from)?.into_iter();
        Ok(entries
            .flat_map(|(key, value)| Some((key.parse().ok()?, value)))
            .collect())
    }
    fn miscount<S: Serializer>(items: &[u8], to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(Some(1000))?;
        items
            .iter()
            .try_for_each(|item| list.serialize_element(item))?;
        list.end()
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Patch {
        #[serde(
            default,
            skip_serializing_if = "Option::is_none",
            deserialize_with = "present"
        )]
        limit: Option<Option<u8>>,
        #[serde(deserialize_with = "parse_keys")]
        parsed: BTreeMap<u8, u8>,
        typed: BTreeMap<bool, BTreeMap<i8, u8>>,
        #[serde(serialize_with = "miscount")]
        items: Vec<u8>,
    }
    for limit in [None, Some(None), Some(Some(3))] {
        assert_loads(Patch {
            limit,
            parsed: [(1, 2)].into(),
            typed: [(true, [(-1, 2)].into())].into(),
            items: vec![7; 30],
        });
    }
}

#[test]
fn an_untagged_variant_that_would_load_as_another_is_refused() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Eq, Hash)]
    #[serde(untagged)]
    enum Loose {
        Small(u8),
        Large(u16),
        Flat { x: u8 },
        Deep { x: u8, y: u8 },
    }
    // A set comes back in another order.
    let numbers = (0..20).flat_map(|n| [Loose::Small(n), Loose::Large(300 + u16::from(n))]);
    assert_loads(HashSet::<_>::from_iter(
        numbers.chain([Loose::Flat { x: 1 }]),
    ));
    for shadowed in [Loose::Large(3), Loose::Deep { x: 1, y: 2 }] {
        assert_says(packed(&shadowed), "would load as a different value");
    }
}

#[test]
fn a_field_that_is_never_read_is_no_reason_to_refuse() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "t")]
    enum Route {
        Known {
            #[serde(skip_deserializing)]
            cache: Vec<u8>,
        },
    }
    let loaded: Route = packed(&Route::Known { cache: vec![1] })
        .unwrap()
        .load()
        .unwrap();
    assert_eq!(loaded, Route::Known { cache: vec![] });
}

#[test]
fn plain_types_get_the_quick_check() {
    type Plain = (
        [f32; 3],
        Option<String>,
        Vec<Result<(), std::time::Duration>>,
    );
    assert_eq!(Form::find::<Plain>().check, Check::ByPosition);
}

#[test]
fn a_sample_of_a_usize_fits_in_32_bits() {
    #[derive(Serialize)]
    struct Narrow(usize);
    impl<'de> Deserialize<'de> for Narrow {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let number = usize::deserialize(from)?;
            u32::try_from(number).map_err(serde::de::Error::custom)?;
            Ok(Self(number))
        }
    }
    let shape = Form::find::<(Narrow, crate::declare::Entity)>().shape;
    assert_eq!(*shape, Shape::Tuple(vec![Shape::U64; 2]));
}

#[derive(Serialize, Deserialize)]
struct Chain(Option<Box<Chain>>);

#[derive(Serialize, Deserialize)]
struct Trail {
    before: Option<Box<Trail>>,
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_value_past_the_limit_is_refused_at_any_depth() {
    for (depth, fits) in [(256, true), (600, false), (100_000, false)] {
        let chain = (1..depth).fold(Chain(None), |chain, _| Chain(Some(chain.into())));
        let trail = (1..depth).fold(Trail { before: None }, |trail, _| Trail {
            before: Some(trail.into()),
        });
        for stored in [packed(&chain), packed(&trail)] {
            match fits {
                true => assert!(stored.is_ok()),
                false => assert_says(stored, "limit of 256"),
            }
        }
        // Dropping them whole would overflow the stack.
        let (mut chain, mut trail) = (chain.0, trail.before);
        while let (Some(link), Some(step)) = (chain, trail) {
            (chain, trail) = (link.0, step.before);
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_recursive_newtype_does_not_read_other_data_for_ever() {
    for stored in [packed(&1_u8), opaque(&1_u8)] {
        assert_says(stored.unwrap().load::<Chain>(), "nests deeper");
    }
}

//! Random types and values, with `serde_json` as the oracle.
//!
//! Each sort of type is really derived, and has [`Part`]s for fields. What a part holds is chosen at
//! run time, so a few compiled types nest into thousands.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt;
use std::net::Ipv4Addr;
use std::sync::Mutex;

use fastrand::Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Form, Shape, opaque, store};

struct Type {
    sort: Sort,
    parts: Vec<&'static Type>,
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}{:?}", self.sort, self.parts)
    }
}

thread_local! {
    /// The type whose parts are being made.
    static WHOLE: Cell<Option<&'static Type>> = const { Cell::new(None) };
}

/// A value of the type that is this part of the whole, and whether it is that type's default.
#[derive(Clone, PartialEq)]
struct Part<const N: usize>(Box<Value>, bool);

type A = Part<0>;
type B = Part<1>;

impl<const N: usize> Part<N> {
    fn make<E>(make: impl FnOnce(Sort) -> Result<Value, E>) -> Result<Self, E> {
        let whole = WHOLE.get();
        let part = whole.unwrap().parts[N];
        WHOLE.set(Some(part));
        let made = make(part.sort).map(|value| {
            let is_default = value == part.sort.draw(&mut Rng::with_seed(1));
            Self(Box::new(value), is_default)
        });
        WHOLE.set(whole);
        made
    }

    fn is_default(&self) -> bool {
        self.1
    }

    fn is_empty(&self) -> bool {
        match &*self.0 {
            Value::Option(option) => option.is_none(),
            Value::List(list) => list.is_empty(),
            value => *value == Value::U8(0),
        }
    }

    fn is_either(&self) -> bool {
        self.is_default() || self.is_empty()
    }
}

fn part<const N: usize>(rng: &mut Rng) -> Part<N> {
    Part::make(|sort| Ok::<_, ()>(sort.draw(rng))).unwrap()
}

/// Any value of the type, so often neither `None` nor empty.
impl<const N: usize> Default for Part<N> {
    fn default() -> Self {
        part(&mut Rng::with_seed(1))
    }
}

impl<const N: usize> fmt::Debug for Part<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<const N: usize> Serialize for Part<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Part<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::make(|sort| sort.read(deserializer))
    }
}

macro_rules! derived {
    ($($item:item)*) => {$(#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)] $item)*};
}

derived! {
    struct Unit;
    struct Newtype(A);
    #[serde(deny_unknown_fields)]
    struct Named { #[serde(alias = "old")] a: A, #[serde(rename = "other")] b: B }
    struct Short(A, #[serde(default, skip_serializing_if = "Part::is_default")] B);
    struct SkipsDefault { #[serde(default, skip_serializing_if = "Part::is_default")] a: A }
    struct SkipsEmpty { #[serde(skip_serializing_if = "Part::is_empty")] a: A }
    struct SkipsEither { #[serde(default, skip_serializing_if = "Part::is_either")] a: A }
    struct OneWay { #[serde(skip_deserializing)] a: A, #[serde(default, skip_serializing)] b: B }
    enum External {
        Unit,
        Newtype(A),
        #[serde(rename(serialize = "out", deserialize = "in"))]
        Lost,
        Named { b: B },
        #[serde(other)]
        Other,
    }
    #[serde(tag = "t")]
    enum Internal { Unit, Named { a: A } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Unit, Newtype(A) }
    #[serde(untagged)]
    enum Untagged { A(A), B(B) }
    struct Flat { #[serde(flatten)] rest: SkipsDefault }
    /// Only a number below 200 loads.
    #[serde(try_from = "u8", into = "u8")]
    struct Checked(u8);
}

impl TryFrom<u8> for Checked {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        (number < 200).then_some(Self(number)).ok_or("too high")
    }
}

impl From<Checked> for u8 {
    fn from(checked: Checked) -> Self {
        checked.0
    }
}

fn pick<T, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    rng.choice(choices).unwrap()
}

fn some<T, C: FromIterator<T>>(rng: &mut Rng, draw: fn(&mut Rng) -> T) -> C {
    (0..rng.u8(..3)).map(|_| draw(rng)).collect()
}

/// Each sort: how many parts it has, its Rust type, and how to draw a value.
macro_rules! sorts {
    ($rng:ident; $($sort:ident $parts:literal $type:ty = $draw:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Sort { $($sort),* }

        #[derive(Serialize, Clone, Debug, PartialEq)]
        #[serde(untagged)]
        enum Value { $($sort($type)),* }

        const SORTS: &[(Sort, usize)] = &[$((Sort::$sort, $parts)),*];

        impl Sort {
            fn draw(self, $rng: &mut Rng) -> Value {
                match self { $(Self::$sort => Value::$sort($draw)),* }
            }

            fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
                match self { $(Self::$sort => <$type>::deserialize(deserializer).map(Value::$sort)),* }
            }
        }
    };
}

sorts! { rng;
    Unit 0 Unit = Unit;
    U8 0 u8 = pick(rng, [0, 1, 255]);
    I128 0 i128 = pick(rng, [0, -7, i128::MIN, i128::MAX]);
    F32 0 f32 = pick(rng, [0.0, 0.1, -3.0, f32::INFINITY]);
    F64 0 f64 = pick(rng, [0.0, 0.1, 1e60]);
    Text 0 String = pick(rng, ["", "1", "Unit"]).into();
    Bytes 0 CString = pick(rng, [c"", c"\xff"]).into();
    Address 0 Ipv4Addr = rng.u32(..2).into();
    Checked 0 Checked = Checked(pick(rng, [0, 9, 199, 200]));
    Option 1 Option<A> = (rng.u8(..3) > 0).then(|| part(rng));
    List 1 Vec<A> = some(rng, part);
    Map 1 BTreeMap<i8, A> = some(rng, |rng| (rng.i8(-1..2), part(rng)));
    Array 1 [A; 8] = std::array::from_fn(|_| part(rng));
    Newtype 1 Newtype = Newtype(part(rng));
    Named 2 Named = Named { a: part(rng), b: part(rng) };
    Short 2 Short = Short(part(rng), part(rng));
    SkipsDefault 1 SkipsDefault = SkipsDefault { a: part(rng) };
    SkipsEmpty 1 SkipsEmpty = SkipsEmpty { a: part(rng) };
    SkipsEither 1 SkipsEither = SkipsEither { a: part(rng) };
    OneWay 2 OneWay = OneWay { a: if rng.bool() { part(rng) } else { A::default() }, b: B::default() };
    External 2 External = match rng.u8(..9) {
        0 => External::Lost,
        1 => External::Other,
        2 => External::Unit,
        3..6 => External::Newtype(part(rng)),
        _ => External::Named { b: part(rng) },
    };
    Internal 1 Internal = if rng.bool() { Internal::Named { a: part(rng) } } else { Internal::Unit };
    Adjacent 1 Adjacent = if rng.bool() { Adjacent::Newtype(part(rng)) } else { Adjacent::Unit };
    Untagged 2 Untagged = if rng.bool() { Untagged::A(part(rng)) } else { Untagged::B(part(rng)) };
    Flat 1 Flat = Flat { rest: SkipsDefault { a: part(rng) } };
}

impl Type {
    fn draw(rng: &mut Rng, depth: usize) -> &'static Self {
        let sorts = SORTS.iter().filter(|(_, parts)| depth > 0 || *parts == 0);
        // An `Option` meets most attributes in a way of its own.
        let options = [&(Sort::Option, 1); 4].into_iter().filter(|_| depth > 0);
        let &(sort, parts) = rng.choice(Vec::from_iter(sorts.chain(options))).unwrap();
        let parts = (0..parts).map(|_| Self::draw(rng, depth - 1)).collect();
        Self { sort, parts }.keep()
    }

    /// It stays reachable, so that the sanitiser sees no leak.
    fn keep(self) -> &'static Self {
        static KEPT: Mutex<Vec<&Type>> = Mutex::new(Vec::new());
        let kept = Box::leak(Box::new(self));
        KEPT.lock().unwrap().push(kept);
        kept
    }

    fn has(&self, sorts: &[Sort]) -> bool {
        sorts.contains(&self.sort) || self.parts.iter().any(|part| part.has(sorts))
    }
}

/// These write two values alike, or do not read what they write. No format could help them.
const LOSSY: [Sort; 4] = [
    Sort::SkipsEither,
    Sort::OneWay,
    Sort::External,
    Sort::Untagged,
];

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn what_is_stored_loads_and_what_json_can_store_is_stored() {
    let (mut in_columns, mut beyond_json, mut refused) = (0, 0, 0);
    let (mut failures, mut strays) = (Vec::new(), 0);
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let root = Type::draw(rng, 1 + seed as usize % 4);
        let (sort, parts) = (Sort::Newtype, vec![root]);
        WHOLE.set(Some(Type { sort, parts }.keep()));
        let form = Form::find::<A>();
        // Where serde buffers a field that nothing reads, JSON rounds 128 bits to fit.
        let is_rounded = root.has(&[Sort::OneWay]) && root.has(&[Sort::I128]);
        for _ in 0..6 {
            let value: A = part(rng);
            let json = serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text));
            let suits_json = json.is_ok_and(|loaded: A| loaded == value);
            // As a save or a recorded tick does.
            let stored = store(&value, &form.shape, form.check).or_else(|_| {
                strays += usize::from(suits_json && *form.shape != Shape::Cbor);
                opaque(&value)
            });
            for stored in [stored, opaque(&value)] {
                let shape = stored.as_ref().ok().map(|stored| stored.0.clone());
                let outcome = stored.map(|stored| stored.load::<A>());
                let is_right = match &outcome {
                    Err(_) => !suits_json || is_rounded,
                    Ok(Err(_)) => false,
                    Ok(Ok(loaded)) => *loaded == value || !suits_json && root.has(&LOSSY),
                };
                if !is_right {
                    failures.push(format!(
                        "seed {seed}: {value:?} of {root:?} gave {outcome:?}"
                    ));
                }
                refused += usize::from(shape.is_none());
                beyond_json += usize::from(shape.is_some() && !suits_json);
                in_columns += usize::from(shape.is_some_and(|shape| shape != Shape::Cbor));
            }
        }
    }
    failures.sort_by_key(String::len);
    let shortest = failures[..failures.len().min(20)].join("\n");
    assert!(failures.is_empty(), "{} fail:\n{shortest}", failures.len());
    assert!(strays < 10, "{strays} values lost their columns");
    let counts = [in_columns, beyond_json, refused];
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

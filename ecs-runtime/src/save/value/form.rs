//! Finding how a type is stored, once in a process.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::observe::Observer;
use super::places::Probe;
use super::sample::{Recipe, Stop};
use super::shape::Shape;
use super::{Buffer, Input, cbor, positional, push_made, unpack, write};

/// How packed values are read back, to see that they load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    /// As loading reads them.
    ByName,
    /// Far quicker, for a type that has shown that it reads the same values in this way.
    ByPosition,
    /// By name, for a type that asks `is_human_readable`. Its compact form may lack something, as
    /// that of a `SocketAddrV6` lacks the scope, so the readable forms are compared too.
    Readable,
}

/// It depends on the type alone, and never on a value that was saved.
#[derive(Clone)]
pub(crate) struct Form {
    pub shape: Arc<Shape>,
    pub check: Check,
    /// Whether a check costs more than to compare a value's bytes: it reads names, or allocates.
    /// Never with [`Check::Readable`], where equal bytes may stand for different values.
    pub is_slow_to_check: bool,
}

/// The numbers to try, since some types refuse some: `NonZero`, an entity id, a checked range.
const NUMBERS: [u64; 3] = [1 << 32 | 1, 1, 0];

/// The lengths from which to take a tuple for an array. Serde's own tuples have up to 16 items.
const ARRAY_LENGTHS: [usize; 3] = [8, 17, usize::MAX];

impl Form {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape: Arc::new(shape),
            check: Check::ByName,
            is_slow_to_check: false,
        }
    }

    pub fn of<T: Serialize + DeserializeOwned + 'static>() -> Self {
        Self::cached(TypeId::of::<T>(), Self::find::<T>)
    }

    fn cached(id: TypeId, find: fn() -> Self) -> Self {
        static FOUND: Mutex<BTreeMap<TypeId, Form>> = Mutex::new(BTreeMap::new());
        let found = || FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        // The lock is not held while the user's code runs.
        let known = found().get(&id).cloned();
        known.unwrap_or_else(|| {
            let form = find();
            found().insert(id, form.clone());
            form
        })
    }

    /// Builds samples with `Deserialize`, and watches what `Serialize` makes of them. A type with
    /// no fixed shape is [`Shape::Cbor`].
    pub(super) fn find<T: Serialize + DeserializeOwned>() -> Self {
        let found = search(observe::<T>).and_then(|(recipe, shape)| {
            let check = rehearse::<T>(recipe, &shape)?;
            let allocates = |shape: &Shape| {
                matches!(
                    shape,
                    Shape::Text | Shape::Bytes | Shape::List(_) | Shape::Map(_)
                )
            };
            Some(Self {
                is_slow_to_check: match check {
                    Check::ByName => true,
                    Check::ByPosition => shape.contains(&allocates),
                    Check::Readable => false,
                },
                shape: Arc::new(shape),
                check,
            })
        });
        found.unwrap_or_else(|| Self::new(Shape::Cbor))
    }
}

/// The shape from the first recipe that the type accepts.
fn search(observe: fn(Recipe, &mut Shape) -> Result<(), Stop>) -> Option<(Recipe, Shape)> {
    'lengths: for array_length in ARRAY_LENGTHS {
        for number in NUMBERS {
            let recipe = Recipe {
                number,
                array_length,
            };
            let mut shape = Shape::Unknown;
            match observe(recipe, &mut shape) {
                Ok(()) => {
                    shape.settle();
                    return shape.validate().is_ok().then_some((recipe, shape));
                }
                Err(Stop::Refused) => {}
                Err(Stop::Unfit) => continue 'lengths,
            }
        }
        break;
    }
    None
}

fn observe<T: Serialize + DeserializeOwned>(recipe: Recipe, shape: &mut Shape) -> Result<(), Stop> {
    recipe.sample(&[Probe::Emptied, Probe::Omitted], &mut |part, probe| {
        let mut made = Vec::new();
        push_made(&mut made, || T::deserialize(part)).map_err(|_| Stop::Refused)?;
        let observer = Observer {
            shape,
            array_length: recipe.array_length,
            shows_defaults: probe == Some(Probe::Omitted),
        };
        made[0].serialize(observer).map_err(|_| Stop::Unfit)?;
        Ok(())
    })
}

/// Packs and loads a sample of each variant. `None` if the type is better stored as CBOR.
fn rehearse<T: Serialize + DeserializeOwned>(recipe: Recipe, shape: &Shape) -> Option<Check> {
    let (mut by_position, mut is_first) = (!shape.contains(&Shape::has_skips), true);
    let mut asks = false;
    let rehearsed = recipe.sample(&[], &mut |part, _| {
        let (mut made, buffer) = (Vec::new(), || Buffer::over(Vec::new()));
        push_made(&mut made, || T::deserialize(part)).map_err(|_| Stop::Refused)?;
        let mut loaded = Vec::<T>::new();
        let mut packed = |values: &[T]| {
            let mut out = buffer();
            let written = write(values, shape, &mut out);
            asks |= out.was_asked.get();
            written.and_then(|()| out.finish()).ok()
        };
        let bytes =
            packed(&made).filter(|bytes| unpack(shape, &mut Input(bytes), &mut loaded).is_ok());
        // A variant that loads in no form does not cost the others their columns.
        if bytes.is_none() && (is_first || cbor::pack(&made[0], &mut buffer()).is_ok()) {
            return Err(Stop::Unfit);
        }
        is_first = false;
        by_position = by_position
            && bytes.is_some_and(|bytes| {
                positional::read(&bytes, &mut loaded) && packed(&loaded) == Some(bytes.repeat(2))
            });
        Ok(())
    });
    rehearsed.ok().map(|()| match by_position {
        _ if asks => Check::Readable,
        true => Check::ByPosition,
        false => Check::ByName,
    })
}

//! A number loads into another type if it is the same number there, and is an error if not.

use serde::{Deserialize, Serialize};

use super::{Serde, Stored, assert_says, opaque, packed};

/// Serde buffers this, and converts the number itself.
#[derive(Serialize, Deserialize)]
#[serde(tag = "t")]
enum Buffered<T> {
    It { number: T },
}

/// The oracle: a number's every digit.
trait Digits: Serde + Copy {
    fn digits(self) -> String;
    fn from_digits(digits: &str) -> Option<Self>;
}

macro_rules! digits {
    ($($type:ty)*) => {$(
        impl Digits for $type {
            fn digits(self) -> String {
                let text = format!("{self:.200}");
                match text.contains('.') {
                    true => text.trim_end_matches('0').trim_end_matches('.').into(),
                    false => text,
                }
            }

            fn from_digits(digits: &str) -> Option<Self> {
                digits.parse().ok().filter(|number: &Self| number.digits() == digits)
            }
        }
    )*};
}

digits!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64);

/// Each edge of each type, and the numbers beside it.
fn edges() -> Vec<String> {
    let floats = [
        0.5,
        0.1,
        0.1_f32.into(),
        1e60,
        1e-50,
        u128::MAX as f64,
        f64::INFINITY,
        f64::NAN,
    ];
    let powers = [0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127].map(|bits| 1_u128 << bits);
    let integers = powers
        .into_iter()
        .flat_map(|power| [power - 1, power, power + 1]);
    let all = (integers.chain([u128::MAX]).map(Digits::digits)).chain(floats.map(Digits::digits));
    let signed = all.flat_map(|digits| [format!("-{digits}"), digits]);
    signed.filter(|digits| digits != "-0").collect()
}

struct Case {
    digits: String,
    plain: [Stored; 2],
    buffered: Option<Stored>,
}

fn cases<T: Digits>() -> Vec<Case> {
    let case = |digits: String| {
        let number = T::from_digits(&digits)?;
        Some(Case {
            digits,
            plain: [packed(&number).unwrap(), opaque(&number).unwrap()],
            buffered: opaque(&Buffered::It { number }).ok(),
        })
    };
    edges().into_iter().filter_map(case).collect()
}

fn load_all<T: Digits>(cases: &[Case]) {
    for Case {
        digits,
        plain,
        buffered,
    } in cases
    {
        let expected = T::from_digits(digits).map(T::digits);
        let to = std::any::type_name::<T>();
        for stored in plain {
            let loaded = stored.load().ok().map(T::digits);
            assert_eq!(loaded, expected, "{digits} from {:?} to {to}", stored.0);
        }
        // Serde's buffer has no room for 128 bits.
        if let Some(stored) = buffered.as_ref().filter(|_| size_of::<T>() < 16) {
            let loaded = stored
                .load()
                .ok()
                .map(|Buffered::<T>::It { number }| number.digits());
            assert_eq!(loaded, expected, "buffered {digits} to {to}");
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn every_pair_of_types() {
    macro_rules! all_pairs {
        ($($type:ty)*) => {
            let cases: Vec<_> = [$(cases::<$type>()),*].into_iter().flatten().collect();
            assert!(cases.len() > 400, "{}", cases.len());
            $(load_all::<$type>(&cases);)*
        };
    }
    all_pairs!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64);
}

#[test]
fn a_packed_number_is_not_rounded_by_a_type_that_now_buffers_it() {
    #[derive(Serialize, Deserialize)]
    struct Bank<T> {
        coins: T,
    }
    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        bank: Bank<f32>,
    }
    let load = |coins: f64| packed(&Bank { coins })?.load::<Flat>();
    assert_eq!(load(0.5).unwrap().bank.coins, 0.5);
    assert_says(load(1e60), "the stored number 1e60 does not fit `f32`");
}

#[test]
fn a_float_keeps_its_bits() {
    for bits in [0x7f80_0001, 0xffc0_1234, 0x8000_0000, 1] {
        let number = f32::from_bits(bits);
        for stored in [packed(&number), opaque(&number)] {
            assert_eq!(stored.unwrap().load::<f32>().unwrap().to_bits(), bits);
        }
        let Buffered::<f32>::It { number } =
            opaque(&Buffered::It { number }).unwrap().load().unwrap();
        assert_eq!(number.to_bits(), bits);
    }
    let number = f64::from_bits(0x7ff0_0000_0000_0001);
    let loaded: f64 = opaque(&number).unwrap().load().unwrap();
    assert_eq!(loaded.to_bits(), number.to_bits());
}

//! How far two floats are apart, in units in the last place.

use std::collections::BTreeMap;

use svesim_lanes::Format;

/// The place of a float among all of its format. The two zeros are -1 and 0.
pub fn rank(format: Format, bits: u64) -> i64 {
    let magnitude = format.magnitude(bits) as i64;
    if bits & format.sign() == 0 { magnitude } else { !magnitude }
}

pub fn of_rank(format: Format, rank: i64) -> u64 {
    if rank < 0 { !rank as u64 | format.sign() } else { rank as u64 }
}

/// One float of the output, as the source and the target leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    /// How many floats lie from one to the other. The two zeros are one.
    pub ulp: u64,
    pub format: Format,
    pub bits: [u64; 2],
}

impl Distance {
    /// `None` if just one is a NaN, or if only the source has overflowed, since that may be by far.
    pub fn between(format: Format, bits: [u64; 2]) -> Option<Self> {
        let [a, b] = bits.map(|it| rank(format, it)).map(|it| if it < 0 { it + 1 } else { it });
        let ulp = match bits.map(|it| format.is_nan(it)) {
            [true, true] => 0,
            [false, false] if a == b || !format.is_infinite(bits[0]) => a.abs_diff(b),
            _ => return None,
        };
        Some(Self { ulp, format, bits })
    }

    /// The first, unless the second is greater.
    pub fn worse(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        if b.map(|it| it.ulp) > a.map(|it| it.ulp) { b } else { a }
    }
}

/// What `--ulp` allows in one trial.
#[derive(Clone)]
pub struct Tolerance {
    pub ulp: f64,
    pub floats: Floats,
    /// Those in a struct that is returned as integers, each by its offset.
    pub packed: Vec<(u64, Format)>,
}

/// Which of the bytes that the source writes are floats.
#[derive(Clone)]
pub enum Floats {
    None,
    /// All are, and each is aligned.
    All(Format),
    /// By where each starts.
    Some(std::sync::Arc<BTreeMap<u64, Format>>),
}

impl Floats {
    /// The start and the format of the float that has a byte.
    pub fn at(&self, address: u64) -> Option<(u64, Format)> {
        match self {
            Self::None => None,
            Self::All(format) => Some((address & !(format.size().bytes() as u64 - 1), *format)),
            Self::Some(floats) => {
                let (&start, &format) = floats.range(..=address).next_back()?;
                (address - start < format.size().bytes() as u64).then_some((start, format))
            }
        }
    }
}

//! Whether what the target left refines what the source left, lane by lane and byte by byte.

use std::ops::Range;

use svesim_interp::LaneType;
use svesim_interp::shadow::{self, EITHER_SIGN, NAN, OPEN, OR_NAN, POISON};
use svesim_lanes::Format;
use svesim_memory::{Memory, WrittenByte};

use crate::run::Output;
use crate::spot::Spot;
use crate::ulp::{Distance, Tolerance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Value,
    Poison,
    /// The target wrote where the source did not.
    StrayWrite,
}

/// The bytes of the source's output, by what could be said of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub compared: u64,
    pub open: u64,
    pub poison: u64,
}

#[derive(Default)]
pub struct Compared {
    pub tally: Tally,
    /// In order.
    pub mismatches: Vec<(Spot, Flaw)>,
    /// The bytes of output that they take up.
    pub mismatched_bytes: u64,
    /// With a [`Tolerance`], the floats that are furthest apart.
    pub worst: Option<Distance>,
}

/// What may differ between the two.
#[derive(Clone, Default)]
pub struct Leeway {
    /// Where the target may write, as long as it leaves the right value.
    pub writable: Vec<Range<u64>>,
    /// What the caller never reads again.
    pub dead: Vec<Range<u64>>,
    /// Where the target may leave anything that the source does not write.
    pub scratch: Vec<Range<u64>>,
    pub tolerance: Option<Tolerance>,
    /// The leaves of the result that may well be set only in part, as `out` ZA may.
    pub partial: Vec<usize>,
    /// The two are peers: each may write anywhere, and what either leaves open or poison matches.
    pub symmetric: bool,
}

impl Leeway {
    /// Whether two words of a result differ only in floats that are near enough.
    fn tolerates_packed(
        &self,
        word: usize,
        values: [u64; 2],
        worst: &mut Option<Distance>,
    ) -> bool {
        let mut unlike = values[0] ^ values[1];
        let packed = self.tolerance.iter().flat_map(|it| &it.packed);
        for &(offset, format) in packed.filter(|it| it.0 / 8 == word as u64) {
            let (shift, mask) =
                (offset % 8 * 8, svesim_lanes::vector::low_mask(format.size().bits()));
            if unlike >> shift & mask != 0
                && self.tolerates(format, values.map(|it| it >> shift & mask), worst)
            {
                unlike &= !(mask << shift);
            }
        }
        unlike == 0
    }

    /// Whether two floats that are not the same are near enough. Keeps the `worst` distance.
    fn tolerates(&self, format: Format, bits: [u64; 2], worst: &mut Option<Distance>) -> bool {
        let Some(tolerance) = &self.tolerance else { return false };
        let distance = Distance::between(format, bits);
        *worst = Distance::worse(*worst, distance);
        distance.is_some_and(|it| it.ulp as f64 <= tolerance.ulp)
    }
}

/// A byte as a run left it.
pub fn final_byte(output: &Output, memory: &Memory, address: u64) -> WrittenByte {
    output.effects.get(address).unwrap_or_else(|| memory.initial(address))
}

/// Whether two floats with these shadows, none of them wholly open, can be the same.
fn floats_match(format: Format, [ours, theirs]: [u64; 2], shadows: [u8; 2]) -> bool {
    let may_be_nan = |value, shadow| format.is_nan(value) || shadow == OR_NAN;
    let ignored = if shadows.contains(&EITHER_SIGN) { format.sign() } else { 0 };
    let any_nan = shadows.iter().any(|shadow| shadow & NAN != 0);
    (ours ^ theirs) & !ignored == 0
        || any_nan && may_be_nan(ours, shadows[0]) && may_be_nan(theirs, shadows[1])
}

/// Whether `other` holds a legal value where `output` may have any NaN at `address`; `None` if that
/// has been partly overwritten, and so is merely open.
fn nan_matches(output: &Output, other: &Output, memory: &Memory, address: u64) -> Option<bool> {
    let (format, at) = shadow::nan_part(final_byte(output, memory, address).shadow)?;
    let [ours, theirs] = [output, other].map(|output| {
        let addresses = (address - at as u64..).take(format.size().bytes());
        let bytes = addresses.map(|address| final_byte(output, memory, address));
        let (values, shadows): (Vec<u8>, Vec<u8>) = bytes.map(|it| (it.value, it.shadow)).unzip();
        (
            svesim_lanes::vector::from_bytes(&values),
            shadow::from_memory(&shadows, LaneType::Float(format)),
        )
    });
    matches!(ours.1, NAN | OR_NAN)
        .then(|| floats_match(format, [ours.0, theirs.0], [ours.1, theirs.1]))
}

fn is_open(shadow: u8) -> bool {
    shadow & OPEN != 0 && !matches!(shadow, EITHER_SIGN | OR_NAN)
}

/// The lane, or the aligned word that holds the byte, as a pointer would be.
pub fn word_at(output: &Output, memory: &Memory, spot: Spot) -> u64 {
    match spot {
        Spot::Lane { leaf, lane } => output.value[leaf].get(lane),
        Spot::Byte(address) => u64::from_le_bytes(std::array::from_fn(|at| {
            final_byte(output, memory, (address & !7) + at as u64).value
        })),
    }
}

impl Compared {
    /// Files one lane or byte, whose `matches` is `None` if it is open.
    fn note(
        &mut self,
        spot: Spot,
        bytes: u64,
        [source, target]: [u8; 2],
        symmetric: bool,
        matches: impl FnOnce(&mut Option<Distance>) -> Option<bool>,
    ) {
        let free = if symmetric { source | target } else { source };
        let flaw = match (free & POISON != 0, target & POISON != 0) {
            (true, _) => return self.tally.poison += bytes,
            (_, true) => Flaw::Poison,
            _ if is_open(source) || symmetric && is_open(target) => {
                return self.tally.open += bytes;
            }
            _ => match matches(&mut self.worst) {
                None => return self.tally.open += bytes,
                Some(true) => return self.tally.compared += bytes,
                Some(false) => Flaw::Value,
            },
        };
        self.mismatches.push((spot, flaw));
        self.mismatched_bytes += bytes;
    }
}

pub fn compare(source: &Output, target: &Output, memory: &Memory, leeway: &Leeway) -> Compared {
    let mut result = Compared::default();
    for (leaf, (ours, theirs)) in source.value.iter().zip(&target.value).enumerate() {
        let shadowed = |shadows: &[u8]| shadows.iter().any(|&shadow| shadow != 0);
        if ours.bytes == theirs.bytes && !shadowed(&ours.shadow) && !shadowed(&theirs.shadow) {
            result.tally.compared += ours.bytes.len() as u64;
            continue;
        }
        if let Some(&(_, mut mask)) = source.defined_bits.iter().find(|it| it.0 == leaf)
            && ours.shadow[0] & POISON == 0
        {
            if leeway.symmetric && theirs.shadow[0] != 0 {
                mask &= target.defined_bits.iter().find(|it| it.0 == leaf).map_or(0, |it| it.1);
            }
            if mask != 0 {
                let bytes = u64::from(mask.count_ones() / 8);
                let (spot, shadows) =
                    (Spot::Lane { leaf, lane: 0 }, [0, theirs.shadow[0] & POISON]);
                let matches = |_: &mut _| Some((ours.get(0) ^ theirs.get(0)) & mask == 0);
                result.note(spot, bytes, shadows, leeway.symmetric, matches);
                result.tally.open += ours.bytes.len() as u64 - bytes;
                continue;
            }
        }
        let open = result.tally.open;
        for lane in 0..ours.shape.lanes {
            let shadows = [ours.shadow[lane], theirs.shadow[lane]];
            result.note(
                Spot::Lane { leaf, lane },
                ours.shape.lane.bytes() as u64,
                shadows,
                leeway.symmetric,
                |worst| {
                    Some(match ours.shape.lane {
                        LaneType::Float(format) => {
                            let bits = [ours.get(lane), theirs.get(lane)];
                            floats_match(format, bits, shadows)
                                || leeway.tolerates(format, bits, worst)
                        }
                        LaneType::Int(..=64)
                            if leeway.tolerance.is_some() && ours.shape.lanes == 1 =>
                        {
                            leeway.tolerates_packed(leaf, [ours.get(0), theirs.get(0)], worst)
                        }
                        _ => ours.lane_bytes(lane) == theirs.lane_bytes(lane),
                    })
                },
            );
        }
        if leeway.partial.contains(&leaf) {
            result.tally.open = result.tally.open.min(open + 1);
        }
    }

    let within =
        |ranges: &[Range<u64>], address| ranges.iter().any(|range| range.contains(&address));
    let mut alike = source.effects.count() as u64;
    for address in source.effects.unlike(&target.effects) {
        let written = source.effects.get(address).is_some();
        alike -= u64::from(written);
        let is_left = !written || leeway.symmetric && target.effects.get(address).is_none();
        if within(&leeway.dead, address) || is_left && within(&leeway.scratch, address) {
            continue;
        }
        if !written && !leeway.symmetric && !within(&leeway.writable, address) {
            result.mismatches.push((Spot::Byte(address), Flaw::StrayWrite));
            continue;
        }
        let [ours, theirs] = [source, target].map(|output| final_byte(output, memory, address));
        let shadows = [ours, theirs].map(|byte| shadow::of_byte(byte.shadow));
        result.note(Spot::Byte(address), 1, shadows, leeway.symmetric, |worst| {
            let matches = match shadows {
                [NAN | OR_NAN, _] => nan_matches(source, target, memory, address),
                [_, NAN | OR_NAN] => nan_matches(target, source, memory, address),
                [EITHER_SIGN, _] | [_, EITHER_SIGN] => Some((ours.value ^ theirs.value) << 1 == 0),
                _ => Some(ours.value == theirs.value),
            };
            let float = leeway.tolerance.as_ref().filter(|_| written && matches == Some(false));
            let Some((start, format)) = float.and_then(|it| it.floats.at(address)) else {
                return matches;
            };
            let bits = [source, target].map(|output| {
                let bytes = (start..start + format.size().bytes() as u64).rev();
                bytes
                    .fold(0, |high, at| high << 8 | u64::from(final_byte(output, memory, at).value))
            });
            Some(leeway.tolerates(format, bits, worst))
        });
    }
    result.tally.compared += alike;
    result
}

//! Moves of lanes whose places are known beforehand. A segment has 128 bits.

use svesim_lanes::permute::Permute;

use crate::{Bits, Value};

/// How many lanes of `a` fill a segment.
pub fn segment_lanes(a: Value) -> usize {
    (128 / a.width()) as usize
}

/// Which operand, and which of its `lanes` lanes, gives a lane of the result.
pub fn source(permutation: Permute, lanes: usize, lane: usize) -> (usize, usize) {
    let part = usize::from(matches!(permutation, Permute::Zip2 | Permute::Uzp2 | Permute::Trn2));
    match permutation {
        Permute::Zip1 | Permute::Zip2 => (lane % 2, (part * lanes + lane) / 2),
        Permute::Uzp1 | Permute::Uzp2 => (2 * lane / lanes, 2 * lane % lanes + part),
        Permute::Trn1 | Permute::Trn2 => (lane % 2, lane / 2 * 2 + part),
    }
}

pub fn whole(permutation: Permute, a: Value, b: Value) -> Value {
    Value::permute(&[a, b], a.lanes(), |lane| source(permutation, a.lanes(), lane))
}

/// Permutes each segment alone, where `source` names an operand and a lane of that segment.
pub fn in_segments(sources: &[Value], source: impl Fn(usize) -> (usize, usize)) -> Value {
    let lanes = segment_lanes(sources[0]);
    Value::permute(sources, sources[0].lanes(), |lane| {
        let (operand, place) = source(lane % lanes);
        (operand, lane - lane % lanes + place)
    })
}

/// Each segment is filled with its own lane `index`, as an indexed operand is.
pub fn broadcast_in_segments(a: Value, index: usize) -> Value {
    in_segments(&[a], |_| (0, index))
}

/// `ext`: the lanes of `a` from `start`, and then the first of `b`.
pub fn extract(a: Value, b: Value, start: usize) -> Value {
    let lanes = a.lanes();
    Value::permute(&[a, b], lanes, |lane| ((start + lane) / lanes, (start + lane) % lanes))
}

/// The even lanes, which SVE2 calls the bottom ones, or else the odd.
pub fn half(a: Value, top: bool) -> Value {
    a.pick(a.lanes() / 2, |lane| 2 * lane + usize::from(top))
}

/// The even lanes of `even`, and the odd lanes of `odd`.
pub fn alternate(even: Value, odd: Value) -> Value {
    Value::permute(&[even, odd], even.lanes(), |lane| (lane % 2, lane))
}

/// Each lane, so many times in a row.
pub fn repeat_lanes(a: Value, times: usize) -> Value {
    a.pick(times * a.lanes(), |lane| lane / times)
}

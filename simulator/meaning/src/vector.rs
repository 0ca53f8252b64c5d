//! What IR and machine code do across the lanes of a vector.

use svesim_lanes::{Bits, Primitive};

use crate::predicate::{self, COUNT_BITS};
use crate::{Function, Value};

/// Arm's `Reduce`: a balanced tree, which `identity` pads to a power of two.
pub fn reduce_as_tree(function: impl Into<Function>, a: Value, identity: Value) -> Value {
    let (function, lanes) = (function.into(), a.lanes().next_power_of_two());
    let mut left =
        Value::permute(&[a, identity], lanes, |it| if it < a.lanes() { (0, it) } else { (1, 0) });
    while left.lanes() > 1 {
        left = Value::apply(
            function,
            &[0, 1].map(|odd| left.pick(left.lanes() / 2, |it| 2 * it + odd)),
        );
    }
    left
}

/// One lane of each field in turn, as memory holds records.
pub fn interleave(fields: &[Value]) -> Value {
    let factor = fields.len();
    Value::permute(fields, factor * fields[0].lanes(), |lane| (lane % factor, lane / factor))
}

pub fn deinterleave(records: Value, factor: usize) -> Vec<Value> {
    let field = |field| records.pick(records.lanes() / factor, |lane| lane * factor + field);
    (0..factor).map(field).collect()
}

/// The lane `after` places past the last active one, wrapping round. With none active it is as if
/// the last lane were.
pub fn last_active(mask: Value, a: Value, after: usize) -> Value {
    let rotated = a.pick(a.lanes(), |lane| (lane + after) % a.lanes());
    rotated.look_up(predicate::end_of_active(mask) - 1, rotated.lane(a.lanes() - 1))
}

/// The active lanes at the bottom, and then the remaining lanes of `rest`.
pub fn compact(mask: Value, a: Value, rest: Value) -> Value {
    let (so_far, lanes) = (mask.zext(COUNT_BITS).scan(Primitive::Add), a.lanes());
    // Lane `i` comes from the first place with more than `i` active lanes up to it.
    let steps = Value::steps(COUNT_BITS, lanes);
    let from = (0..=lanes.ilog2()).rev().fold(steps.like(0), |from, bit| {
        let further = from + (1 << bit);
        so_far.look_up(further - 1, steps.like(-1)).ule(steps).choose(further, from)
    });
    a.look_up(from, rest)
}

/// `splice`: the lanes of `a` from the first active one to the last, and then the first of `b`.
pub fn splice(mask: Value, a: Value, b: Value) -> Value {
    let (start, end) = (predicate::leading_inactive(mask), predicate::end_of_active(mask));
    let (steps, kept) = (Value::steps(COUNT_BITS, a.lanes()), end.saturating_sub(start, false));
    b.look_up(steps - kept, a.look_up(steps + start, a))
}

/// `histcnt`: each active lane `i` counts the active `j <= i` with `b[j] == a[i]`, in `bits` bits.
pub fn count_matches(mask: Value, a: Value, b: Value, bits: u32) -> Value {
    let counts = (0..a.lanes()).map(|lane| {
        let hits = mask.slice(0..lane + 1) & b.slice(0..lane + 1).equals(a.lane(lane));
        hits.zext(bits).reduce(Primitive::Add)
    });
    mask.select(Value::concatenate(&Vec::from_iter(counts)), 0)
}

//! What IR and machine code do across the lanes of a vector.

use svesim_lanes::float::FloatBinary;
use svesim_lanes::integer::{IntBinary, Reduction};
use svesim_lanes::permute::Permute;
use svesim_lanes::{Bits, ElementSize, Format, Primitive};

use crate::permute::{self, broadcast_in_segments, segment_lanes};
use crate::predicate::{self, COUNT_BITS};
use crate::{Float, Function, Value};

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

/// `smaxv` and its kin, of the active lanes. A sum has the width of a lane.
pub fn reduce_integers(reduction: Reduction, mask: Value, a: Value) -> Value {
    let size = ElementSize::from_bits(a.width()).expect("the lanes are a register's");
    mask.select(a, reduction.identity(size)).reduce(step_of(reduction))
}

/// What a reduction does with two lanes.
pub fn step_of(reduction: Reduction) -> IntBinary {
    match reduction {
        Reduction::Uadd | Reduction::Sadd => IntBinary::Add,
        Reduction::Mul => IntBinary::Mul,
        Reduction::And => IntBinary::And,
        Reduction::Orr => IntBinary::Orr,
        Reduction::Eor => IntBinary::Eor,
        Reduction::Smax => IntBinary::Smax,
        Reduction::Smin => IntBinary::Smin,
        Reduction::Umax => IntBinary::Umax,
        Reduction::Umin => IntBinary::Umin,
    }
}

/// `faddv` and its kin, of the active lanes.
pub fn reduce_floats(operation: FloatBinary, format: Format, mask: Value, a: Value) -> Value {
    let identity = a.like(match operation {
        FloatBinary::Fmax => format.infinity() | format.sign(),
        FloatBinary::Fmin => format.infinity(),
        FloatBinary::Fmaxnm | FloatBinary::Fminnm => format.default_nan(),
        _ => 0,
    });
    reduce_as_tree(Float::Binary(operation, format), mask.choose(a, identity), identity)
}

/// `fadda`: adds the active lanes to `start`, lowest first. No number can stand in for an inactive
/// lane, since adding it would flush the sum or make it quiet.
pub fn add_in_order(format: Format, start: Value, mask: Value, a: Value) -> Value {
    let add = Float::Binary(FloatBinary::Fadd, format);
    let step = |sum, lane| mask.lane(lane).choose(Value::apply(add, &[sum, a.lane(lane)]), sum);
    (0..a.lanes()).fold(start, step)
}

/// One segment, in which each lane is `reduce` of the mask and the lanes at its place in all.
pub fn reduce_segments(mask: Value, a: Value, reduce: impl Fn(Value, Value) -> Value) -> Value {
    let [masks, places] = [mask, a].map(|it| deinterleave(it, segment_lanes(a)));
    Value::concatenate(&Vec::from_iter(masks.into_iter().zip(places).map(|it| reduce(it.0, it.1))))
}

/// SVE2's pairwise form: even lanes combine a pair of `a`, and odd lanes a pair of `b`.
pub fn pairwise(function: impl Into<Function>, a: Value, b: Value) -> Value {
    Value::apply(function, &[Permute::Trn1, Permute::Trn2].map(|it| permute::whole(it, a, b)))
}

/// `tblq` and `tbxq`: [`Value::look_up`] within each segment.
pub fn look_up_in_segments(table: Value, indices: Value, otherwise: Value) -> Value {
    let (lanes, otherwise) = (segment_lanes(table), otherwise.splat(table.lanes()));
    let segments = (0..table.lanes()).step_by(lanes).map(|start| {
        let [table, indices, otherwise] =
            [table, indices, otherwise].map(|it| it.slice(start..start + lanes));
        table.look_up(indices, otherwise)
    });
    Value::concatenate(&Vec::from_iter(segments))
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

/// `expand`: the first lanes of `a` in the active places, and zeros in the others.
pub fn expand(mask: Value, a: Value) -> Value {
    let so_far = mask.zext(COUNT_BITS).scan(Primitive::Add);
    a.look_up(mask.select(so_far - 1, -1), a.like(0))
}

/// `luti2` and `luti4`: `lanes` lanes of `table`. Their indices have `bits` bits each, and are the
/// `part`th run of so many in `packed`.
pub fn look_up_packed(table: Value, packed: Value, bits: u32, part: usize, lanes: usize) -> Value {
    let indices = packed.reinterpret(bits).slice(part * lanes..(part + 1) * lanes);
    table.slice(0..1 << bits).look_up(indices.zext(table.width()), table.like(0))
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

/// For each place in a segment, whether the lanes of `a` equal the one there in their own of `b`.
fn hits_in_segments(a: Value, b: Value) -> impl Iterator<Item = Value> {
    (0..segment_lanes(b)).map(move |place| a.equals(broadcast_in_segments(b, place)))
}

/// `histseg`: how often each lane of `a` occurs in its segment of `b`.
pub fn count_in_segments(a: Value, b: Value) -> Value {
    hits_in_segments(a, b).fold(a.like(0), |count, hit| count + hit.zext(a.width()))
}

/// `match`: whether each lane of `a` occurs in its segment of `b`.
pub fn occurs_in_segment(a: Value, b: Value) -> Value {
    hits_in_segments(a, b).fold(Value::truth(false), |any, hit| any | hit)
}

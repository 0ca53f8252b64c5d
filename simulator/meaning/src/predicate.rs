//! What IR and machine code do with predicates, which have a truth value for each lane.

use svesim_lanes::{Bits, Counter, ElementSize, Primitive, VectorLength, While};

use crate::Value;

/// The width of a number of lanes.
pub const COUNT_BITS: u32 = 16;

const INVERT: u32 = 15;

/// How many of `lanes` lanes a `while` makes active.
pub fn while_count<B: Bits>(condition: While, a: B, b: B, lanes: usize) -> B {
    condition.count(a, b, lanes, COUNT_BITS)
}

/// `whilewr`, or `whilerw` if `either_order`: how many of `lanes` lanes can be handled at once by
/// accesses at the addresses `a` and `b`.
pub fn conflict_free<B: Bits>(
    a: B,
    b: B,
    size: ElementSize,
    lanes: usize,
    either_order: bool,
) -> B {
    let apart =
        b.ult(a).choose(if either_order { a - b } else { a.like(0) }, b - a).lshr(size.log2());
    apart.differs(0).select(apart.umin(lanes), lanes).trunc(COUNT_BITS)
}

/// The flags of a `while` that makes `count` of `lanes` lanes active.
pub fn while_flags(count: Value, lanes: usize, descends: bool) -> [Value; 4] {
    let (any, all) = (count.differs(0), count.equals(lanes));
    let (first, last) = if descends { (all, any) } else { (any, all) };
    [first, !any, !last, Value::truth(false)]
}

/// The first `count` of `lanes` lanes.
pub fn first(count: Value, lanes: usize) -> Value {
    Value::steps(count.width(), lanes).ult(count)
}

/// The result of a `while`, and with [`While::Lo`] of `llvm.get.active.lane.mask`.
pub fn while_mask(condition: While, a: Value, b: Value, lanes: usize) -> Value {
    let mask = first(while_count(condition, a, b, lanes), lanes);
    if condition.descends() { mask.reverse() } else { mask }
}

/// The 16 bits of a counter for the first `count` of `lanes` lanes, or the last if it `descends`.
pub fn counter<B: Bits>(size: ElementSize, count: B, lanes: usize, descends: bool) -> B {
    Counter::encode(size, count, lanes, descends)
}

/// The lanes of `size` in the first `vectors` vectors that the 16 bits of a counter stand for.
pub fn of_counter(counter: Value, vl: VectorLength, size: ElementSize, vectors: usize) -> Value {
    let field = counter & (2 * (4 * vl.bytes()).next_power_of_two() - 1);
    let boundary = (field & (field - 1)).lshr(1);
    let offsets =
        Value::from_fn(COUNT_BITS, vectors * vl.lanes(size), |it| (it << size.log2()) as u128);
    // A lane is the start of an element if the counter's size divides its offset.
    let sizes = Value::from_fn(COUNT_BITS, offsets.lanes(), |lane| {
        (2 << (lane << size.log2()).trailing_zeros().min(3)) - 1
    });
    (counter & sizes).differs(0) & (offsets.ult(boundary) ^ counter.bit(INVERT))
}

/// How many lanes are active.
pub fn count(mask: Value, bits: u32) -> Value {
    mask.zext(COUNT_BITS).reduce(Primitive::Add).resize(bits, false)
}

/// Each lane says whether an earlier one is active.
pub fn any_before(mask: Value) -> Value {
    let sources = [Value::truth(false), mask.scan(Primitive::Or)];
    Value::permute(&sources, mask.lanes(), |lane| lane.checked_sub(1).map_or((0, 0), |it| (1, it)))
}

/// Only the first active lane.
pub fn only_first(mask: Value) -> Value {
    mask & !any_before(mask)
}

/// Only the last active lane.
pub fn only_last(mask: Value) -> Value {
    only_first(mask.reverse()).reverse()
}

/// `brkb`, or `brka` if `inclusive`: the lanes of `pg` before the first that is active in both.
pub fn break_at_first(pg: Value, pn: Value, inclusive: bool) -> Value {
    pg & !if inclusive { any_before(pg & pn) } else { (pg & pn).scan(Primitive::Or) }
}

/// Whether `mask` is set in the first lane that is active in `pg`.
pub fn is_first_set(pg: Value, mask: Value) -> Value {
    (only_first(pg) & mask).any()
}

/// Whether `mask` is set in the last lane that is active in `pg`.
pub fn is_last_set(pg: Value, mask: Value) -> Value {
    (only_last(pg) & mask).any()
}

/// Arm's `PredTest`: N, Z, C and V.
pub fn test(pg: Value, mask: Value) -> [Value; 4] {
    [is_first_set(pg, mask), !(pg & mask).any(), !is_last_set(pg, mask), Value::truth(false)]
}

/// `pnext`: only the first lane of `pg` that is past all of those in `mask`.
pub fn next(pg: Value, mask: Value) -> Value {
    only_first(pg & !mask.reverse().scan(Primitive::Or).reverse())
}

/// How many lanes lie before the first active one: all, if there is none.
pub fn leading_inactive(mask: Value) -> Value {
    count(!mask.scan(Primitive::Or), COUNT_BITS)
}

/// How many lanes lie up to the last active one, with it: zero, if there is none.
pub fn end_of_active(mask: Value) -> Value {
    count(mask.reverse().scan(Primitive::Or), COUNT_BITS)
}

//! Choosing lanes by a predicate or a mask, which is how every kernel becomes predicated.

use crate::{ElementSize, Predicate, Ternary, Vector};

/// `d = pg ? a : b`. Any of the vectors may be the same.
#[inline]
pub fn select(d: &Vector, pg: &Predicate, size: ElementSize, a: &Vector, b: &Vector) {
    let (a, b) = (&a[..d.len()], &b[..d.len()]);
    pg.each_granule(size, d.len(), |at, mask| {
        let [a, b]: [[u64; 2]; 2] = [bytemuck::cast(a[at].get()), bytemuck::cast(b[at].get())];
        let pick = |half: usize| a[half] & mask[half] | b[half] & !mask[half];
        d[at].set(bytemuck::cast([pick(0), pick(1)]));
    });
}

/// Copies the active lanes of `result` into `d`: `/m` predication.
#[inline]
pub fn merge(d: &Vector, pg: &Predicate, size: ElementSize, result: &Vector) {
    select(d, pg, size, result, d);
}

/// Clears the inactive lanes of `d`: `/z` predication.
#[inline]
pub fn zero_inactive(d: &Vector, pg: &Predicate, size: ElementSize) {
    pg.each_granule(size, d.len(), |at, mask| {
        let value: [u64; 2] = bytemuck::cast(d[at].get());
        d[at].set(bytemuck::cast([value[0] & mask[0], value[1] & mask[1]]));
    });
}

/// `d = f(mask, a, b)`: each bit from `a` where `mask` has it set, else from `b`.
pub fn bitwise() -> Ternary {
    lanewise!(u64; hot |mask, a, b| a & mask | b & !mask)
}

//! Where each lane of a permute comes from, for an engine that moves more than a lane's bits.
//!
//! Each answer comes from running a kernel of [`permute`] on lanes that hold their own numbers. So
//! the kernel stays the one definition, and serves lanes of any type and vectors of any length.

use std::ops::Range;

use crate::ElementSize::{self, D, Q};
use crate::permute::{self, Permute};
use crate::{Granule, Vector, vector};

/// An operand and a lane of it, or `None` for zero.
pub type Origin = Option<(usize, usize)>;

/// Runs `kernel` on operands of `lanes` lanes, which are followed by zeros to the end of a granule.
fn trace<const N: usize>(
    size: ElementSize,
    lanes: usize,
    kernel: impl FnOnce(&Vector, [&Vector; N]),
) -> Vec<Origin> {
    let granules = (lanes * size.bytes()).div_ceil(16);
    let mut storage = vec![Granule::default(); (N + 1) * granules];
    let (d, sources) = vector::cells(&mut storage).split_at(granules);
    let operands: [&Vector; N] = std::array::from_fn(|at| &sources[at * granules..][..granules]);
    for number in 0..N * lanes {
        vector::set(operands[number / lanes], size, number % lanes, number as u64 + 1);
    }
    kernel(d, operands);
    let origin = |lane| {
        let number = vector::get(d, size, lane).checked_sub(1)? as usize;
        Some((number / lanes, number % lanes))
    };
    (0..16 * granules / size.bytes()).map(origin).collect()
}

/// `zip`, `uzp` or `trn`. An odd number of lanes can only be of quadwords, and the last is zero.
pub fn pair(op: Permute, lanes: usize) -> Vec<Origin> {
    let (size, kernel) = match op.kernel(D).filter(|_| lanes.is_multiple_of(2)) {
        Some(kernel) => (D, kernel),
        None => (Q, op.quadword_kernel()),
    };
    trace(size, lanes, |d, [a, b]| kernel.run(d, a, b))
}

pub fn reverse(lanes: usize) -> Vec<Origin> {
    let kernel = permute::reverse(D).expect("doublewords can be reversed");
    // The zero that follows an odd number of lanes comes first.
    trace(D, lanes, |d, [a]| kernel.run(d, a)).split_off(lanes % 2)
}

/// The `kept` lanes of one operand, and then the first lanes of the other.
pub fn splice(kept: Range<usize>, lanes: usize) -> Vec<Origin> {
    let bytes = kept.start * D.bytes()..kept.end * D.bytes();
    let mut origins = trace(D, lanes, |d, [a, b]| {
        permute::splice_through(&mut vec![[0; 16]; 2 * d.len()], d, a, bytes, b);
    });
    origins.truncate(lanes);
    origins
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for the operand and a digit for the lane.
    fn spelled(origins: Vec<Origin>) -> String {
        let spell = |origin: Origin| match origin {
            Some((operand, lane)) => format!("{}{lane}", ['a', 'b'][operand]),
            None => "0".to_owned(),
        };
        Vec::from_iter(origins.into_iter().map(spell)).join(" ")
    }

    #[test]
    fn lanes_need_not_fill_a_register() {
        assert_eq!(spelled(pair(Permute::Zip2, 6)), "a3 b3 a4 b4 a5 b5");
        assert_eq!(spelled(pair(Permute::Uzp2, 6)), "a1 a3 a5 b1 b3 b5");
        assert_eq!(spelled(pair(Permute::Trn2, 3)), "a1 b1 0");
        assert_eq!(spelled(reverse(3)), "a2 a1 a0");
        assert_eq!(spelled(splice(1..3, 3)), "a1 a2 b0");
        assert_eq!(spelled(splice(3..3, 3)), "b0 b1 b2");
        assert_eq!(spelled(splice(0..1, 1)), "a0");
    }

    #[test]
    fn lanes_may_outnumber_a_register() {
        assert_eq!(pair(Permute::Zip1, 1000)[999], Some((1, 499)));
        assert_eq!(reverse(1001)[0], Some((0, 1000)));
        assert_eq!(splice(1..1000, 1000)[998..], [Some((0, 999)), Some((1, 0))]);
    }
}

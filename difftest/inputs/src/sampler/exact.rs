//! Floats on which no order of operations rounds, for code that fast-math may rewrite.
//!
//! No one set of values suits every operation, so a trial has a theme, which most of its vectors and
//! objects follow.

use crate::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    sizes: Sizes,
    /// One value in this many is not zero.
    rarity: u16,
    signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sizes {
    /// For sums, and for products of a few factors.
    Whole,
    /// For divisors, and for what is multiplied by a constant that fills its significand.
    Powers,
    /// For roots.
    Squares,
    /// For long products and high powers.
    Units,
    /// Ones and twos whose squares sum to a power of four, for norms and what is divided by them.
    Normed,
}

impl Theme {
    pub fn new(dice: &mut Dice) -> Self {
        use Sizes::{Normed, Powers, Squares, Units, Whole};
        Self {
            sizes: dice.pick(&[Whole, Whole, Whole, Powers, Powers, Squares, Units, Units, Normed]),
            rarity: dice.pick(&[1, 1, 1, 1, 1, 2, 4, 16, 64, 1024]),
            signed: !dice.one_in(4),
        }
    }

    pub fn nonzero(self, dice: &mut Dice) -> f64 {
        let size = match self.sizes {
            Sizes::Whole => 1.0 + dice.below(8) as f64,
            Sizes::Powers => dice.pick(&[0.25, 0.5, 1.0, 1.0, 2.0, 2.0, 4.0, 8.0]),
            Sizes::Squares => dice.pick(&[0.25, 1.0, 4.0, 4.0, 9.0, 16.0, 25.0]),
            Sizes::Units if dice.one_in(16) => 2.0,
            Sizes::Units | Sizes::Normed => 1.0,
        };
        if self.signed && dice.one_in(3) { -size } else { size }
    }

    /// The lane at `index` of a vector or an object. `own` is the same for all its lanes, and any of
    /// `lengths` may be its length.
    pub fn lane(self, own: &mut Dice, dice: &mut Dice, index: u64, lengths: &[u64]) -> f64 {
        if self.sizes == Sizes::Normed
            && !lengths.is_empty()
            && let length @ 1..=8192 = own.pick(lengths)
            && index < length
        {
            let sum = 1 << length.next_power_of_two().ilog2().next_multiple_of(2);
            let twos = u64::div_ceil(sum - length, 3);
            let zeros = length + 3 * twos - sum;
            let size = match (index + own.below(length)) % length {
                at if at < twos => 2.0,
                at if at < twos + zeros => 0.0,
                _ => 1.0,
            };
            return size * self.nonzero(dice);
        }
        // A scalar is a first lane, and a faulty tail drops a last one.
        let is_end = index == 0 || lengths.contains(&index.wrapping_add(1));
        let kept = dice.one_in(self.rarity.into()) || is_end && dice.one_in(2);
        if kept { self.nonzero(dice) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normed_vector_has_a_norm_that_is_a_power_of_two() {
        let theme = Theme { sizes: Sizes::Normed, rarity: 1, signed: true };
        for length in 1..300 {
            let lane = |at| theme.lane(&mut Dice::new(length), &mut Dice::new(at), at, &[length]);
            let norm = (0..length).map(|at| lane(at).powi(2)).sum::<f64>().sqrt();
            assert!(norm.fract() == 0.0 && (norm as u64).is_power_of_two(), "{length}: {norm}");
        }
    }
}

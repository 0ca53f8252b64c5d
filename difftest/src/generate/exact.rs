//! Floats on which no order of operations rounds, for code that fast-math may rewrite.
//!
//! No one set of values suits every operation, so a trial has a theme, which most of its vectors and
//! objects follow.

use super::values::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme {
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
    /// For long products, high powers, and sums of squares that are squares.
    Units,
}

impl Theme {
    pub fn new(dice: &mut Dice) -> Self {
        use Sizes::{Powers, Squares, Units, Whole};
        Self {
            sizes: dice.pick(&[Whole, Whole, Whole, Powers, Powers, Squares, Units, Units]),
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
            Sizes::Units => 1.0,
        };
        if self.signed && dice.one_in(3) { -size } else { size }
    }

    /// A `telling` lane is zero half of the time at most.
    pub fn value(self, dice: &mut Dice, telling: bool) -> f64 {
        let kept = dice.one_in(self.rarity.into()) || telling && dice.one_in(2);
        if kept { self.nonzero(dice) } else { 0.0 }
    }
}

//! Values that gather where programs go wrong.
//!
//! A [`Style`] is a pure function of a position, so a vector or an object has one character
//! throughout, and memory does not depend on the order in which it is read.

use std::sync::Arc;

use svesim_analysis::{Aims, Constants};
use svesim_lanes::Format;
use svesim_lanes::vector::low_mask;
use svesim_memory::Content;

use super::exact::Theme;
use crate::dice::{Dice, Temper};

/// What the values of one trial are drawn from.
#[derive(Clone)]
pub struct Palette {
    pub constants: Arc<Constants>,
    pub vscale: u64,
    /// The integer arguments so far, since values often need to meet.
    pub earlier: Vec<u64>,
    pub floats: Floats,
}

impl Palette {
    /// A count of elements: about a whole number of vectors, or of unrolled iterations.
    pub fn length(&self, dice: &mut Dice) -> u64 {
        let unit = (if dice.one_in(5) { 1 } else { self.vscale })
            << dice.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]);
        match dice.below(10) {
            0..=1 => dice.below(5),
            2..=5 => {
                let whole = unit * dice.pick(&[1, 1, 1, 2, 2, 3, 4]);
                dice.near(whole)
            }
            6..=8 => dice.below(3 * unit + 2),
            _ => dice.magnitude(11),
        }
    }

    /// The index of a lane that a mistake may leave out or take in: at the end of a vector, or at a
    /// length that the arguments or the programs give.
    pub fn place(&self, dice: &mut Dice) -> u64 {
        let known = if dice.one_in(2) { &self.earlier } else { &self.constants.mentioned.integers };
        let known = if known.is_empty() { &self.constants.mentioned.integers } else { known };
        let end = (!known.is_empty() && !dice.one_in(4)).then(|| dice.pick(known));
        let end = end.filter(|&end| end <= 1 << 13).unwrap_or_else(|| self.length(dice));
        end.saturating_sub(dice.pick(&[0, 1, 1]))
    }

    /// One of a parameter's aims, or a neighbour, if it has any of this type.
    pub fn aimed(&self, dice: &mut Dice, param: usize, lane: u64, content: Content) -> Option<u64> {
        let Aims { integers, floats, by_lane } = self.constants.aims(param);
        let own = &by_lane[by_lane.partition_point(|it| it.0 < lane)..];
        let own = &own[..own.partition_point(|it| it.0 == lane)];
        let (value, bits) = match content {
            Content::Integer(bits) if !own.is_empty() && !dice.one_in(4) => {
                (dice.pick(own).1, bits.into())
            }
            Content::Integer(bits) if !integers.is_empty() => (dice.pick(integers), bits.into()),
            Content::Float(format) if !floats.is_empty() => {
                (format.nearest(dice.pick(floats)), format.size().bits())
            }
            _ => return None,
        };
        Some(dice.near(value) & low_mask(bits))
    }

    pub fn integer(&self, dice: &mut Dice, bits: u32, temper: Temper) -> u64 {
        let boundary = |dice: &mut Dice| {
            1u64 << dice.pick(&[bits - 1, bits - 1, bits - 1, 7, 8, 15, 16, 31, 32]).min(bits - 1)
        };
        let known = |dice: &mut Dice, values: &[u64]| match values {
            [] => self.length(dice),
            _ => {
                let value = dice.pick(values);
                dice.near(value)
            }
        };
        let value = match (temper, dice.below(32)) {
            (Temper::Tiny, _) => dice.below(4),
            (Temper::Small, _) => dice.below(17),
            (Temper::Bounded, 0..=3) => Some(known(dice, &self.constants.mentioned.integers))
                .filter(|&value| value <= 4096)
                .unwrap_or(1),
            (Temper::Bounded, 4..=9) if !self.earlier.is_empty() => {
                (dice.pick(&self.earlier) ^ dice.below(2) << dice.below(8)) & 4095
            }
            (Temper::Bounded, _) | (_, 0..=9) => self.length(dice),
            (_, 10..=12) => (1 + dice.magnitude(7)).wrapping_neg(),
            (_, 13..=16) => known(dice, &self.constants.mentioned.integers),
            (_, 17..=18) => known(dice, &self.earlier).wrapping_add(match dice.below(3) {
                0 => 0,
                1 => 1 << dice.below(9),
                _ => self.length(dice),
            }),
            (_, 19..=20) => {
                let value = boundary(dice);
                dice.near(value)
            }
            (_, 21..=23) => boundary(dice).wrapping_sub(1 + dice.magnitude(7)),
            (_, 24) => boundary(dice).wrapping_add(dice.magnitude(7)),
            (_, 25) => {
                let power = 1 << dice.below(bits.into());
                dice.near(power)
            }
            // A small value with a far bit set is small to code that looks at too few bits.
            (_, 26) => dice.below(8) | 1 << (bits - 1 - dice.below(bits.min(4).into()) as u32),
            (_, 27) => dice.magnitude(bits),
            (_, 28) => dice.pick(&[0, 1, u64::MAX]),
            _ => dice.word(),
        };
        value & low_mask(bits)
    }

    pub fn float(&self, dice: &mut Dice, format: Format) -> u64 {
        let sign = if dice.one_in(3) { format.sign() } else { 0 };
        let whole = |dice: &mut Dice| format.nearest(dice.below(9) as f64) | sign;
        match (self.floats, dice.below(16)) {
            (Floats::Exact, _) => whole(dice),
            (Floats::Themed(theme), _) => format.nearest(theme.nonzero(dice)),
            (Floats::Bits, _) => dice.word() & low_mask(format.size().bits()),
            (Floats::Special, 0..=7) | (Floats::Sprinkled, 15) => {
                let (infinity, normal) = (format.infinity(), 1 << format.fraction_bits());
                let nan = infinity | dice.below(normal).max(1);
                sign | dice.pick(&[
                    0,
                    0,
                    infinity,
                    infinity - 1,
                    1,
                    normal - 1,
                    normal,
                    format.default_nan(),
                    nan,
                ])
            }
            (_, 8) => whole(dice),
            (_, 9) if !self.constants.mentioned.floats.is_empty() => {
                let constant = format.nearest(dice.pick(&self.constants.mentioned.floats));
                dice.near(constant) & low_mask(format.size().bits())
            }
            // Ties, and the limits of conversions to integers.
            (_, 10) => format.nearest(dice.below(9) as f64 + 0.5) | sign,
            (Floats::Special, 11..=12) => {
                let limit = format
                    .nearest((1u128 << dice.pick(&[7, 8, 15, 16, 24, 31, 32, 63, 64])) as f64);
                dice.near(limit) | sign
            }
            _ => {
                format.nearest(f64::from_bits((1019 + dice.below(10)) << 52 | dice.word() >> 12))
                    | sign
            }
        }
    }
}

/// A short range that just crosses a signed or unsigned limit. Arguments that are drawn one by one
/// would hardly ever describe one.
#[derive(Clone, Copy)]
pub struct Straddle {
    length: u64,
    /// How much of it lies past the limit.
    past: u64,
    limit: u64,
}

impl Straddle {
    pub fn new(palette: &Palette, dice: &mut Dice) -> Self {
        let length = 1 + if dice.one_in(2) { dice.magnitude(4) } else { palette.length(dice) };
        Self { length, past: dice.magnitude(3).min(length), limit: dice.word() }
    }

    /// Its start, its end or its length.
    pub fn part(self, dice: &mut Dice, bits: u32) -> u64 {
        let limit = Dice::new(self.limit).pick(&[bits - 1, bits - 1, bits, 31, 32]).min(bits);
        let end = ((1u128 << limit) as u64).wrapping_add(self.past);
        let start = end.wrapping_sub(self.length);
        dice.pick(&[start, start, end, self.length, self.length]) & low_mask(bits)
    }
}

/// The floats of one trial. They share a character, since one inexact term spoils a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floats {
    /// Small integers, on which fusing makes no difference.
    Exact,
    /// Such that products, quotients and roots are often exact too.
    Themed(Theme),
    Ordinary,
    /// Ordinary, with a few special values.
    Sprinkled,
    Special,
    Bits,
}

#[derive(Clone, Copy, Debug)]
enum Integers {
    Below(u64),
    /// Small, and of either sign.
    Around(u64),
    /// A few values, again and again.
    Repeated(u64, Temper),
    /// Small values that differ in their top bits alone.
    Aliased,
    Ascending(u64),
    Extremes,
    /// Close to the unsigned maximum, or to the signed limits, so that sums overflow.
    Near(Limit),
    Edges,
    Random,
    /// One small value in every lane, or for floats a zero.
    Flat,
}

#[derive(Clone, Copy, Debug)]
enum Limit {
    Unsigned,
    Largest,
    Least,
}

/// The character of one vector or object.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    integers: Integers,
    seed: u64,
    /// One lane in this many is poison.
    pub poison: Option<u64>,
    /// The parameter whose aims the lanes take.
    pub aim: Option<usize>,
    pub outlier: Option<Outlier>,
}

/// The one lane that is unlike the rest. A search or a reduction shows little of a lane otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Outlier {
    pub index: u64,
    pub seed: u64,
}

impl Style {
    pub fn new(dice: &mut Dice, temper: Temper) -> Self {
        let integers = match (temper, dice.below(32)) {
            (Temper::Tiny, _) => Integers::Below(2),
            (Temper::Small, 0..=7) => Integers::Repeated(1, Temper::Tiny),
            (Temper::Small, _) => Integers::Below(dice.pick(&[2, 4, 8])),
            (_, 0..=4) | (Temper::Bounded, 10..=19) => {
                Integers::Below(dice.pick(&[2, 3, 4, 16, 64, 256]))
            }
            (_, 5) | (Temper::Bounded, 20..=23) => Integers::Ascending(dice.pick(&[1, 1, 2, 3])),
            (_, 6..=9) | (Temper::Bounded, _) => {
                Integers::Repeated(dice.pick(&[1, 2, 3, 5]), temper)
            }
            (_, 10..=12) => Integers::Around(dice.pick(&[2, 4, 100])),
            (_, 13..=14) => Integers::Aliased,
            (_, 15..=16) => Integers::Extremes,
            (_, 17..=19) => Integers::Near(dice.pick(&[
                Limit::Unsigned,
                Limit::Unsigned,
                Limit::Largest,
                Limit::Least,
            ])),
            (_, 20..=23) => Integers::Edges,
            _ => Integers::Random,
        };
        Self { integers, seed: dice.word(), poison: None, aim: None, outlier: None }
    }

    /// The same character, with other values.
    pub fn reseeded(self, seed: u64) -> Self {
        Self { seed: self.seed ^ seed, ..self }
    }

    /// A background for outliers.
    pub fn uniform(dice: &mut Dice) -> Self {
        use Integers::{Below, Flat, Random, Repeated};
        let integers = dice.pick(&[Flat, Flat, Flat, Repeated(1, Temper::Wild), Below(64), Random]);
        Self { integers, ..Self::new(dice, Temper::Tiny) }
    }

    /// The lane with this index, and whether it is poison.
    #[inline]
    pub fn lane(&self, palette: &Palette, index: i64, content: Content) -> (u64, bool) {
        let mut dice =
            Dice::new(self.seed.wrapping_add((index as u64).wrapping_mul(0xd134_2543_de82_ef95)));
        let special = self.special(palette, &mut dice, index, content);
        let special = special.or_else(|| self.themed(palette, &mut dice, index, content));
        let value = match (special, content) {
            (Some(value), _) => value,
            // A copy is best seen when all bytes differ.
            (_, Content::Bytes | Content::Pointer) => return (dice.word(), false),

            (_, Content::Float(format)) => match self.integers {
                Integers::Flat => format.sign() * (self.seed & 1),
                Integers::Repeated(count, Temper::Wild) => {
                    palette.float(&mut Dice::new(self.seed ^ dice.below(count)), format)
                }
                _ => palette.float(&mut dice, format),
            },
            (_, Content::Integer(bits)) => self.integer(palette, &mut dice, index, bits.into()),
        };
        (value, self.poison.is_some_and(|odds| dice.one_in(odds)))
    }

    /// The lane, if the trial has a theme that covers it. A uniform background stays as it is.
    #[inline]
    fn themed(
        &self,
        palette: &Palette,
        dice: &mut Dice,
        index: i64,
        content: Content,
    ) -> Option<u64> {
        let Floats::Themed(theme) = palette.floats else { return None };
        let own = &mut Dice::new(!self.seed);
        let theme = if own.one_in(4) { Theme::new(own) } else { theme };
        let covers_integers = own.one_in(2);
        let mut value = || theme.lane(own, dice, index as u64, &palette.earlier);
        match content {
            _ if matches!(self.integers, Integers::Flat) => None,
            Content::Float(format) => Some(format.nearest(value())),
            // Pixels and samples become floats.
            Content::Integer(bits) if covers_integers => {
                Some(value().abs() as u64 & low_mask(bits.into()))
            }
            _ => None,
        }
    }

    /// The lane, if it is the outlier or is aimed. Where there is an outlier, it alone is aimed.
    #[inline]
    fn special(
        &self,
        palette: &Palette,
        dice: &mut Dice,
        index: i64,
        content: Content,
    ) -> Option<u64> {
        let Some(outlier) = self.outlier else {
            return palette.aimed(dice, self.aim?, index as u64, content);
        };
        let dice = &mut Dice::new((outlier.index == index as u64).then_some(outlier.seed)?);
        let aimed = self.aim.and_then(|param| palette.aimed(dice, param, index as u64, content));
        Some(aimed.unwrap_or_else(|| match content {
            Content::Float(format) => palette.float(dice, format),
            Content::Integer(bits) if dice.one_in(2) => {
                palette.integer(dice, bits.into(), Temper::Wild)
            }
            Content::Integer(bits) => !dice.magnitude(bits.into()) & low_mask(bits.into()),
            Content::Bytes | Content::Pointer => dice.word(),
        }))
    }

    #[inline]
    fn integer(&self, palette: &Palette, dice: &mut Dice, index: i64, bits: u32) -> u64 {
        let (ones, largest) = (low_mask(bits), low_mask(bits) >> 1);
        ones & match self.integers {
            Integers::Below(bound) => dice.below(bound),
            Integers::Around(bound) => dice.below(2 * bound).wrapping_sub(bound),
            Integers::Repeated(count, temper) => {
                palette.integer(&mut Dice::new(self.seed ^ dice.below(count)), bits, temper)
            }
            Integers::Aliased => {
                dice.below(3)
                    | dice.below(4)
                        << (bits - 1 - (self.seed % u64::from(bits / 2 + 1)) as u32 % bits)
            }
            Integers::Ascending(step) => (index as u64).wrapping_mul(step),
            Integers::Extremes => dice.pick(&[0, 1, ones, largest, largest + 1]),
            Integers::Near(Limit::Unsigned) => ones.wrapping_sub(dice.below(3)),
            Integers::Near(Limit::Largest) => largest.wrapping_sub(dice.below(3)),
            Integers::Near(Limit::Least) => largest + 1 + dice.below(2),
            Integers::Edges => palette.integer(dice, bits, Temper::Wild),
            Integers::Random => dice.word(),
            Integers::Flat => Dice::new(self.seed).pick(&[0, 0, 1, 2, ones]),
        }
    }
}

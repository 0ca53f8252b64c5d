//! When no order of sums and products can round.
//!
//! Multiplied out, an expression is a sum of terms. If they are all multiples of `grain`, and their
//! magnitudes sum to `bound`, then so it is for any sum of some of them. A common factor that is
//! taken out, or a part of one product, needs no more bits than that. But it may be larger or smaller,
//! since other factors may be tiny, huge or zero; `ceiling` and `floor` leave those factors out.

use svesim_lanes::Format;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    bound: f64,
    /// Infinite if every term is zero.
    grain: f64,
    ceiling: f64,
    floor: f64,
}

/// The greatest power of two that a number is a multiple of.
fn grain(value: f64) -> f64 {
    let size = value.abs();
    match size.to_bits() {
        0 => f64::INFINITY,
        bits if bits.trailing_zeros() >= 52 => size,
        bits => size - f64::from_bits(bits & (bits - 1)),
    }
}

pub(super) fn is_power_of_two(value: f64) -> bool {
    value.is_finite() && grain(value) == value.abs()
}

impl Extent {
    /// Of a number that is not looked into. That of an infinity or a NaN fits no format.
    pub fn of(value: f64) -> Self {
        let (bound, grain) = (value.abs(), grain(value));
        let ceiling = if value.is_finite() { bound.max(1.0) } else { f64::INFINITY };
        Self { bound, grain, ceiling, floor: grain.min(1.0) }
    }

    /// Of integers whose magnitudes sum to `bound`.
    pub fn of_integers(bound: f64) -> Self {
        Self { grain: if bound == 0.0 { f64::INFINITY } else { 1.0 }, ..Self::of(bound) }
    }

    pub fn is_zero(self) -> bool {
        self.bound == 0.0
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            bound: self.bound + other.bound,
            grain: self.grain.min(other.grain),
            ceiling: self.ceiling + other.ceiling,
            floor: self.floor.min(other.floor),
        }
    }

    pub fn times(self, other: Self) -> Self {
        Self {
            bound: self.bound * other.bound,
            grain: self.grain * other.grain,
            ceiling: self.ceiling * other.ceiling,
            floor: self.floor * other.floor,
        }
    }

    /// Of a quotient, which is a product with the reciprocal; `None` if that rounds and it matters.
    pub fn over(self, divisor: Self, value: f64) -> Option<Self> {
        let size = value.abs().recip();
        let (ceiling, floor) = (divisor.floor.recip(), divisor.ceiling.recip());
        (is_power_of_two(value) || self.is_zero() && value != 0.0)
            .then(|| self.times(Self { bound: size, grain: size, ceiling, floor }))
    }

    /// Of the square root, if that is exact. It counts as wide as its square, since a product of
    /// roots may become the root of a product.
    pub fn root(self, value: f64) -> Option<Self> {
        let root = value.sqrt();
        let grain = if root == 0.0 { f64::INFINITY } else { root / (value / grain(value)) };
        is_square(value).then_some(Self { bound: root, grain, ..self })
    }

    /// Whether every rearrangement is exact in a format. The limits on range hold for reciprocals too.
    pub fn fits(self, format: Format) -> bool {
        let exponent_bits = format.size().bits() - 1 - format.fraction_bits();
        let range = f64::from_bits((1023 + (1 << (exponent_bits - 1)) - 2) << 52);
        let span = (2u64 << format.fraction_bits()) as f64;
        self.bound < self.grain * span && self.ceiling <= self.floor * range
    }
}

pub(super) fn is_square(value: f64) -> bool {
    let root = value.sqrt();
    root * root == value && (root == 0.0 || root / grain(root) < f64::from(1 << 26))
}

#[cfg(test)]
mod tests {
    use svesim_lanes::junk;

    use super::*;

    /// Whatever fits gives one result in the host's singles, however it is arranged.
    #[test]
    fn what_fits_is_exact_in_every_arrangement() {
        let (mut fitting, mut rounding) = (0, 0);
        for seed in 0..20_000 {
            let values: [f32; 4] = std::array::from_fn(|at| {
                let word = junk::word(seed, at as u64);
                let whole = (word as i16 >> ((word >> 16) % 16)) as f32;
                whole * 2f32.powi([0, 0, 0, 1, -3, 9, -60, 60][(word >> 32) as usize % 8])
            });
            let ([a, b, c, d], [p, q, r, s]) = (values, values.map(|it| Extent::of(it.into())));
            let ways = [
                (a + b) * c * d + a,
                (a * c * d + a) + b * d * c,
                a * (c * d + 1.0) + b * (c * d),
                (a * d + b * d) * c + a,
            ];
            let alike = ways.iter().all(|&way| way == ways[0]);
            let fits = p.plus(q).times(r).times(s).plus(p).fits(Format::Single);
            assert!(alike || !fits, "{values:?} gives {ways:?}");
            (fitting, rounding) = (fitting + u32::from(fits), rounding + u32::from(!alike));
        }
        assert!(fitting > 1000 && rounding > 1000, "{fitting} fit and {rounding} round");
    }
}

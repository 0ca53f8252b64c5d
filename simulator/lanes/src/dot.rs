//! Integer dot products: each accumulator lane gains the products of the narrow lanes within it.

use crate::{Bits, ElementSize, Host, Ternary, Vector};

/// How the two multiplicands are extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dot {
    Udot,
    Sdot,
    /// The first is unsigned, and the second signed.
    Usdot,
    /// The first is signed, and the second unsigned.
    Sudot,
}

#[inline(always)]
fn matrix(d: &Vector, sums: &Vector, a: &Vector, b: &Vector, dot: fn(u32, u32, u32) -> u32) {
    for (at, d) in d.iter().enumerate() {
        let [sums, a, b]: [[u32; 4]; 3] = [sums, a, b].map(|it| bytemuck::cast(it[at].get()));
        d.set(bytemuck::cast([0, 1, 2, 3].map(|lane| {
            let (row, column) = (lane / 2 * 2, lane % 2 * 2);
            dot(dot(sums[lane], a[row], b[column]), a[row + 1], b[column + 1])
        })));
    }
}

macro_rules! on_host {
    ($dot:ident, $lane:ident, $narrow:literal, $($operand:ident),*) => {
        Dot::$dot.of($narrow, $(Host::<$lane>::new($lane::BITS, $operand)),*).value
    };
}

impl Dot {
    /// `d = f(accumulator, a, b)`: in each segment, a 2x2 matrix of words gains the product of the
    /// 2x8 bytes of `a` and the transpose of those of `b`.
    pub fn matrix_kernel(self) -> Ternary {
        macro_rules! of {
            ($dot:ident) => {
                kernel!(
                    Ternary | d,
                    s,
                    a,
                    b | matrix(d, s, a, b, |s, a, b| on_host!($dot, u32, 8, s, a, b))
                )
            };
        }
        match self {
            Self::Udot => of!(Udot),
            Self::Sdot => of!(Sdot),
            Self::Usdot => of!(Usdot),
            Self::Sudot => of!(Sudot),
        }
    }

    /// Whether each multiplicand is signed.
    #[inline(always)]
    pub fn signs(self) -> [bool; 2] {
        [matches!(self, Self::Sdot | Self::Sudot), matches!(self, Self::Sdot | Self::Usdot)]
    }

    /// One lane, whose multiplicands have `narrow` bits each.
    #[inline(always)]
    pub fn of<B: Bits>(self, narrow: u32, mut sum: B, a: B, b: B) -> B {
        let signs = self.signs();
        for part in 0..sum.width() / narrow {
            let factor =
                |of: B, signed| of.extract(part * narrow, narrow).extend(of.width(), signed);
            sum = sum + factor(a, signs[0]) * factor(b, signs[1]);
        }
        sum
    }

    /// `d = f(accumulator, a, b)`, with `wide` accumulator lanes and `narrow` inputs.
    pub fn kernel(self, wide: ElementSize, narrow: ElementSize) -> Option<Ternary> {
        use ElementSize::{B, D, H, S};
        Some(match (self, wide, narrow) {
            (Self::Udot, S, B) => lanewise!(u32; hot |s, a, b| on_host!(Udot, u32, 8, s, a, b)),
            (Self::Sdot, S, B) => lanewise!(u32; hot |s, a, b| on_host!(Sdot, u32, 8, s, a, b)),
            (Self::Usdot, S, B) => lanewise!(u32; hot |s, a, b| on_host!(Usdot, u32, 8, s, a, b)),
            (Self::Sudot, S, B) => lanewise!(u32; |s, a, b| on_host!(Sudot, u32, 8, s, a, b)),
            (Self::Udot, D, H) => lanewise!(u64; hot |s, a, b| on_host!(Udot, u64, 16, s, a, b)),
            (Self::Sdot, D, H) => lanewise!(u64; hot |s, a, b| on_host!(Sdot, u64, 16, s, a, b)),
            (Self::Udot, S, H) => lanewise!(u32; |s, a, b| on_host!(Udot, u32, 16, s, a, b)),
            (Self::Sdot, S, H) => lanewise!(u32; |s, a, b| on_host!(Sdot, u32, 16, s, a, b)),
            _ => return None,
        })
    }
}

//! One lane of one operation under fast-math, in either reading.

use svesim_ir::{Flags, FpClass};
use svesim_lanes::float::{FloatBinary, FloatTernary, FloatUnary};
use svesim_lanes::{Format, Fpcr};

use super::extent::{Extent, is_power_of_two, is_square};
use super::hostile::times_reciprocal;
use crate::compile::Word;
use crate::compile::float::is_of_class;
use crate::frame::Rule;
use crate::run::State;
use crate::shadow::{self, EITHER_SIGN, NAN, OPEN, OR_NAN, POISON};
use crate::{Fusing, Rewriting};

/// The flags that change more than rounding once or twice.
const REWRITES: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::AFN);

/// How a float was made, as far as a rewrite can look into that.
#[derive(Clone, Copy, Debug)]
pub(super) enum Past {
    None,
    /// Under `reassoc`, and exactly.
    Terms(Extent),
    /// As this product, which a sum may take unrounded.
    Product([f64; 2]),
    /// By a conversion or a function under `contract`, whose rounding another may undo.
    Rounded,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub bits: u64,
    pub shadow: u8,
    pub past: Past,
}

impl Number {
    pub const fn unknown(shadow: u8) -> Self {
        Self { bits: 0, shadow, past: Past::None }
    }

    /// Whether its bits are its value, but for a sign or a NaN's payload.
    pub fn is_known(self) -> bool {
        matches!(self.shadow, 0 | NAN | EITHER_SIGN)
    }

    /// Whether it may be of one of these classes, given that it is known.
    #[inline]
    pub fn may_be(self, format: Format, classes: FpClass) -> bool {
        let is = |bits| {
            !classes.is_empty()
                && is_of_class(format, classes, Word::new(format.size().bits(), bits)).value != 0
        };
        match self.shadow {
            _ if classes.is_empty() => false,
            NAN => classes.intersects(FpClass::SNAN | FpClass::QNAN),
            shadow => is(self.bits) || shadow == EITHER_SIGN && is(self.bits ^ format.sign()),
        }
    }
}

/// The classes that flags make poison.
pub(crate) fn forbidden(flags: Flags) -> FpClass {
    let mut classes = FpClass::empty();
    classes.set(FpClass::SNAN | FpClass::QNAN, flags.contains(Flags::NNAN));
    classes.set(FpClass::PINF | FpClass::NINF, flags.contains(Flags::NINF));
    classes
}

/// What rewrites can make of an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Add,
    Sub,
    Mul,
    Div,
    /// Of `(addend, a, b)`.
    Fma,
    /// As `Fma`, with one rounding or two.
    MulAdd,
    Sqrt,
    Neg,
    Abs,
    Convert,
    /// `minnum` or `maxnum`.
    NumberExtremum,
    /// A function of libm whose result may be rounded.
    Function,
    /// One that no rewrite changes: it gives an operand or a whole number, or is one instruction.
    Fixed,
    /// One whose result is no new float.
    Other(Rule),
}

impl Kind {
    pub fn of_unary(op: FloatUnary) -> Self {
        match op {
            FloatUnary::Fabs => Self::Abs,
            FloatUnary::Fneg => Self::Neg,
            FloatUnary::Fsqrt => Self::Sqrt,
            _ => Self::Fixed,
        }
    }

    pub fn of_binary(op: FloatBinary) -> Self {
        match op {
            FloatBinary::Fadd => Self::Add,
            FloatBinary::Fsub | FloatBinary::Fabd => Self::Sub,
            FloatBinary::Fmul => Self::Mul,
            FloatBinary::Fdiv => Self::Div,
            FloatBinary::Fmaxnm | FloatBinary::Fminnm => Self::NumberExtremum,
            _ => Self::Fixed,
        }
    }

    pub fn of_ternary(op: FloatTernary) -> Self {
        use FloatTernary::{Fmla, Fmls, Fnmla, Fnmls};
        if matches!(op, Fmla | Fmls | Fnmla | Fnmls) { Self::Fma } else { Self::Fixed }
    }

    /// Whether it computes, and so is no mere move that a compiler may make up.
    pub(super) fn is_arithmetic(self) -> bool {
        use Kind::{Add, Div, Fma, Function, Mul, MulAdd, Sqrt, Sub};
        matches!(self, Add | Sub | Mul | Div | Fma | MulAdd | Sqrt | Function)
    }
}

/// An operation's flags in the target reading, and in the source's.
#[derive(Clone, Copy)]
pub(super) struct Readings(pub [Flags; 2]);

impl Readings {
    #[inline]
    pub fn of(self, state: &State) -> Flags {
        let flags = self.0[usize::from(state.choices.marks_open())];
        if state.choices.rewriting == Rewriting::Any { flags } else { flags - REWRITES }
    }
}

pub(super) type Definition<const N: usize> = dyn Fn([u64; N]) -> Option<u64> + Send + Sync;

pub(super) struct Operation<const N: usize> {
    pub kind: Kind,
    pub flags: Readings,
    pub flushes: bool,
    /// It is a function that `afn` is sure to cover.
    pub approximable: bool,
    /// The formats of those operands that are floats, and the result's.
    pub from: [Option<Format>; N],
    pub to: Option<Format>,
    /// An index into [`FastMath::sites`](super::FastMath::sites).
    pub site: usize,
    /// `None` is poison.
    pub strict: Box<Definition<N>>,
}

impl<const N: usize> Operation<N> {
    pub fn apply(&self, state: &mut State, operands: [Number; N]) -> Number {
        let (flags, is_source) = (self.flags.of(state), state.choices.marks_open());
        let forbidden = forbidden(flags);
        // An open value may be one that makes poison.
        let risky = !forbidden.is_empty() || self.kind == Kind::Other(Rule::MayPoison);
        let open = |doubt| Number::unknown(if risky { POISON } else { shadow::derived(doubt) });
        let sees_payloads = matches!(self.kind, Kind::Other(Rule::Bits | Rule::MayPoison));

        let (mut doubt, mut unsigned) = (0, 0u32);
        for (at, operand) in operands.iter().enumerate() {
            let Some(format) = self.from[at].filter(|_| operand.is_known()) else {
                doubt |= operand.shadow;
                continue;
            };
            let (tiny, zero) = (format.is_tiny(operand.bits), format.is_zero(operand.bits));
            if operand.may_be(format, forbidden) {
                doubt |= POISON;
            } else if operand.shadow == NAN && sees_payloads
                || is_source && self.flushes && tiny && !zero
            {
                doubt |= OPEN;
            }
            let ignored = is_source && zero && flags.contains(Flags::NSZ);
            unsigned |= u32::from(ignored || operand.shadow == EITHER_SIGN) << at;
        }
        if doubt != 0 {
            return open(doubt);
        }
        let inputs = operands.map(|operand| operand.bits);
        let by_reciprocal = self.kind == Kind::Div
            && state.choices.rewriting == Rewriting::Reciprocals
            && self.flags.0[1].contains(Flags::ARCP);
        let compute = |inputs: [u64; N]| match self.to {
            Some(format) if by_reciprocal => Some(times_reciprocal(format, &inputs)),
            _ => (self.strict)(inputs),
        };
        let Some(bits) = compute(inputs) else { return Number::unknown(POISON) };
        let mut result = Number { bits, shadow: 0, past: Past::None };

        for flipped in (1..=unsigned).filter(|flipped| flipped & !unsigned == 0) {
            let sign = |at: usize| {
                self.from[at].filter(|_| flipped >> at & 1 == 1).map_or(0, Format::sign)
            };
            match (compute(std::array::from_fn(|at| inputs[at] ^ sign(at))), self.to) {
                (None, _) => return Number::unknown(POISON),
                (Some(other), _) if other == bits => {}
                (Some(other), Some(to)) if to.is_nan(other) && to.is_nan(bits) => {
                    result.shadow = NAN
                }
                (Some(other), Some(to)) if other == bits ^ to.sign() => result.shadow = EITHER_SIGN,
                _ => return open(OPEN),
            }
        }
        let Some(format) = self.to else { return result };
        if !is_source {
            // LLVM takes a signalling NaN as quiet when it infers `nnan` on what follows `minnum`.
            let number = inputs.into_iter().find(|&input| !format.is_nan(input));
            let drops_nan = self.kind == Kind::NumberExtremum && format.is_nan(bits);
            let bits = number.filter(|_| drops_nan).unwrap_or(bits);
            result.bits = self.hostile(state, flags, format, inputs, bits);
        } else if !self.cover(state, flags, format, operands, &mut result) {
            return open(OPEN);
        }
        if result.may_be(format, forbidden) { Number::unknown(POISON) } else { result }
    }

    /// Widens a strict result to all that is legal. False if that leaves it open.
    fn cover(
        &self,
        state: &mut State,
        flags: Flags,
        format: Format,
        operands: [Number; N],
        result: &mut Number,
    ) -> bool {
        let values = std::array::from_fn(|at| match self.from.get(at) {
            Some(Some(format)) => format.to_f64(operands[at].bits),
            _ => 1.0,
        });
        let pasts = std::array::from_fn(|at| operands.get(at).map_or(Past::None, |it| it.past));
        let Some(past) = self.past(state, flags, format, (values, pasts), result.bits) else {
            state.choices.usage.fates[self.site].lost = true;
            // A conversion may be made first, and the flags of the terms then apply in its format.
            if self.kind == Kind::Convert && matches!(pasts[0], Past::Terms(_)) {
                *result = Number::unknown(POISON);
                return true;
            }
            return false;
        };
        result.past = past;
        if !self.fuse(state, flags, format, (values, pasts), result) {
            return false;
        }
        let zero = format.is_zero(result.bits);
        state.choices.usage.fates[self.site].shown |= match self.kind {
            Kind::Add | Kind::Sub => values[..2] != [0.0; 2],
            Kind::Fma | Kind::MulAdd => !values[1..].contains(&0.0),
            _ => !values.contains(&0.0),
        };

        // Only a sum of zeros has one sign in every order.
        let is_sum = matches!(self.kind, Kind::Add | Kind::Sub);
        let reordered = self.kind.is_arithmetic()
            && matches!(past, Past::Terms(extent) if !(is_sum && extent.is_zero()));
        let underflows = self.flushes && !values.contains(&0.0);
        if zero && (flags.contains(Flags::NSZ) || reordered || underflows) {
            result.shadow = EITHER_SIGN;
        }
        if format.is_nan(result.bits) {
            let moves_bits = matches!(self.kind, Kind::Neg | Kind::Abs | Kind::Other(_));
            let is_open = !moves_bits || operands[0].shadow == NAN || result.shadow != 0;
            (result.shadow, result.past) = (if is_open { NAN } else { 0 }, Past::None);
        }
        if self.kind == Kind::NumberExtremum {
            if state.choices.unordered_zeros
                && zero
                && operands[0].bits ^ operands[1].bits == format.sign()
            {
                result.shadow = EITHER_SIGN;
            }
            let signals = |it: &Number| it.shadow == NAN || format.is_signalling(it.bits);
            if let Some(at) = operands.iter().position(signals) {
                let other = operands[1 - at].bits;
                let shadow = if format.is_nan(other) { NAN } else { OR_NAN };
                let unsigned = result.shadow == EITHER_SIGN
                    || operands[1 - at].shadow == EITHER_SIGN
                    || flags.contains(Flags::NSZ) && format.is_zero(other);
                *result = Number { bits: other, shadow, past: Past::None };
                return !unsigned;
            }
        }
        // Flushing goes by the unrounded result, which may round up to the least normal number.
        !(self.flushes && !zero && format.magnitude(result.bits) <= 1 << format.fraction_bits())
    }

    /// The result's past, or `None` if a rewrite could change it.
    fn past(
        &self,
        state: &State,
        flags: Flags,
        format: Format,
        (values, pasts): ([f64; 3], [Past; 3]),
        bits: u64,
    ) -> Option<Past> {
        let (has, stance) = (|wanted| flags.intersects(wanted), state.ledger.stance);
        let extent = |at: usize| match pasts[at] {
            Past::Terms(extent) => extent,
            _ => Extent::of(values[at]),
        };
        let terms = |extent: Extent| extent.fits(format).then_some(Past::Terms(extent));
        let contracts = has(Flags::CONTRACT) && state.choices.fusing == Fusing::Either;
        let is_rounded = |at: usize| contracts && matches!(pasts[at], Past::Rounded);
        let rounded = if has(Flags::CONTRACT) { Past::Rounded } else { Past::None };
        let [a, b, _] = values;
        match (self.kind, pasts[0]) {
            (Kind::Neg, Past::Product([a, b])) => Some(Past::Product([-a, b])),
            // LLVM takes `fsub -0.0, x` for a negation.
            (Kind::Sub, _)
                if a == 0.0 && a.is_sign_negative() && matches!(pasts[1], Past::Product(_)) =>
            {
                let Past::Product([x, y]) = pasts[1] else { return None };
                Some(Past::Product([-x, y]))
            }
            (Kind::Neg | Kind::Abs, Past::Terms(_)) => Some(pasts[0]),
            (Kind::Convert, _) if is_rounded(0) => None,
            (Kind::Convert, Past::Terms(_)) => terms(extent(0)),
            (Kind::Convert, _) if self.from[0]?.size() < format.size() => Some(pasts[0]),
            (Kind::Convert, _) if format.to_f64(bits) == a => Some(Past::None),
            (Kind::Convert, _) => (!has(Flags::REASSOC)).then_some(rounded),
            (Kind::Function, _) => (!has(Flags::REASSOC | Flags::AFN)).then_some(rounded),
            (Kind::Mul, _) if is_rounded(0) && is_rounded(1) => None,
            (Kind::Sqrt, _) if has(Flags::AFN) && !(stance.exact_roots && is_square(a)) => None,
            (Kind::Div, _) if has(Flags::AFN | Flags::ARCP) && !stance.exact_quotients => None,
            (kind, _) if has(Flags::REASSOC) => match kind {
                Kind::Add | Kind::Sub => terms(extent(0).plus(extent(1))),
                Kind::Mul => terms(extent(0).times(extent(1))),
                Kind::Fma | Kind::MulAdd => terms(extent(0).plus(extent(1).times(extent(2)))),
                Kind::Div => terms(extent(0).over(extent(1), b)?),
                Kind::Sqrt => terms(extent(0).root(a)?),
                _ => Some(Past::None),
            },
            (Kind::Div, _) if has(Flags::ARCP) => {
                (is_power_of_two(b) && Extent::of(b).fits(format)).then_some(Past::None)
            }
            (Kind::Mul, _) if has(Flags::CONTRACT) && a != 0.0 && b != 0.0 => {
                Some(Past::Product([a, b]))
            }
            _ => Some(Past::None),
        }
    }

    /// Fuses products with a sum, or not, as the choices say. False if that leaves it open.
    fn fuse(
        &self,
        state: &mut State,
        flags: Flags,
        format: Format,
        (values, pasts): ([f64; 3], [Past; 3]),
        result: &mut Number,
    ) -> bool {
        let fma = |operands: [f64; 3]| {
            let [addend, a, b] = operands.map(|value| format.nearest(value));
            FloatTernary::Fmla.scalar(format, addend, a, b, Fpcr::DEFAULT)
        };
        let fused = |at: usize, sign: f64, addend: f64| match pasts[at] {
            Past::Product([a, b]) if flags.contains(Flags::CONTRACT) => {
                Some(fma([addend, sign * a, b]))
            }
            _ => None,
        };
        let [a, b, c] = values;
        let (unfused, ways) = match self.kind {
            Kind::Add => (result.bits, [fused(0, 1.0, b), fused(1, 1.0, a)]),
            Kind::Sub => (result.bits, [fused(0, 1.0, -b), fused(1, -1.0, a)]),
            Kind::MulAdd => {
                let product = format.to_f64(fma([-0.0, b, c]));
                (fma([a, product, 1.0]), [Some(result.bits), fused(0, 1.0, product)])
            }
            _ => return true,
        };
        let mut ways = ways.into_iter().flatten();
        let alike = |way| way == unfused || format.is_nan(way) && format.is_nan(unfused);
        match state.choices.fusing {
            Fusing::Fused => result.bits = ways.next().unwrap_or(unfused),
            Fusing::Unfused => result.bits = unfused,
            Fusing::Either if ways.all(alike) => {}
            Fusing::Either => {
                state.choices.usage.fusing_mattered = true;
                return false;
            }
        }
        true
    }
}

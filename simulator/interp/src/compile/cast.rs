//! Conversions.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{FromPrimitive, ToPrimitive};
use svesim_ir::{CastOp, Flags};
use svesim_lanes::integer::{IntBinary, Overflow};
use svesim_lanes::{ElementSize, Format, Fpcr, Rounding, cast, float};
use svesim_meaning::{Bits, Float, Value};

use super::float::{Floats, call, format_of, to_integer};
use super::integer::{breaks, rule_for};
use super::{Compiled, Compiler, Word, unsupported, wide};
use crate::frame::{Rule, Slot};
use crate::meaning::{Flag, Term, lane, on_host};
use crate::run::State;
use crate::{LaneType, Shape, shadow};

#[inline(always)]
fn resize<B: Bits>(signed: bool, flags: Flags, to: u32, a: B) -> (B, B) {
    let result = a.resize(to, signed);
    let loses = |flag, signed| breaks(flags, flag, || result.resize(a.width(), signed).differs(a));
    let is_negative = breaks(flags, Flags::NNEG, || a.sign());
    (result, loses(Flags::NUW, false) | loses(Flags::NSW, true) | is_negative)
}

/// `fptosi` or `fptoui`, to at most 64 bits.
#[derive(Clone, Copy)]
pub(crate) struct Truncation {
    format: Format,
    function: Float,
    limits: [u64; 2],
}

impl Truncation {
    pub fn new(format: Format, signed: bool, bits: u32) -> Self {
        let function = to_integer(format, signed, bits, Rounding::TowardZero, 0);
        Self { format, function, limits: limits(format, signed, bits) }
    }

    /// The result, and whether it is poison.
    #[inline(always)]
    pub fn of<B: Floats>(self, a: B) -> (B, B) {
        let limit = a.sign().choose(a.like(self.limits[1]), a.like(self.limits[0]));
        (call(self.function, [a]), (a & a.like(!self.format.sign())).uge(limit))
    }
}

/// The least magnitudes of a positive and of a negative float whose integer part does not fit.
fn limits(format: Format, signed: bool, bits: u32) -> [u64; 2] {
    let limit = 2f64.powi(bits as i32 - i32::from(signed));
    let lowest = if signed { limit } else { 0.0 };
    let beyond = format.nearest(lowest + 1.0);
    [format.nearest(limit), beyond + u64::from(format.to_f64(beyond) <= lowest)]
}

/// The float nearest to an integer of `bits` bits.
pub(crate) fn wide_to_float(format: Format, signed: bool, bits: u32, value: &BigUint) -> u64 {
    let exact = if signed { wide::signed(value, bits) } else { value.clone().into() };
    let (sign, magnitude) = exact.into_parts();
    // The top 64 bits, with the lowest set if any below is, round as the whole does.
    let dropped = magnitude.bits().saturating_sub(64);
    let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = (magnitude >> dropped).to_i128().unwrap_or(0) | i128::from(sticky);
    // Scaled into the range of every format first, so that only the rounding is done here.
    let scale = if dropped == 0 { 0 } else { 63 };
    let rounded = format.to_f64(float::from_integer(format, top, scale, Fpcr::DEFAULT));
    let result = format.nearest(rounded * 2f64.powi(dropped as i32 + scale as i32));
    if sign == Sign::Minus { result | format.sign() } else { result }
}

/// A float's integer part, if `bits` bits hold it.
pub(crate) fn float_to_wide(value: f64, signed: bool, bits: u32) -> Option<BigUint> {
    let exact = BigInt::from_f64(value.trunc())?;
    let result = wide::wrap(&exact, bits);
    let kept = if signed { wide::signed(&result, bits) } else { result.clone().into() };
    (kept == exact).then_some(result)
}

impl Compiler<'_> {
    pub fn cast(&mut self, op: CastOp, flags: Flags, a: Slot, to: Shape) -> Compiled<Slot> {
        let (from, lane) = (a.bits(), to.lane);
        let signed = matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp);
        Ok(match (op, lane) {
            (CastOp::AddrSpaceCast, _) => return Err(unsupported(op.name())),
            (CastOp::Bitcast, _) => self.bitcast(a, to),
            (CastOp::FpExt | CastOp::FpTrunc, LaneType::Float(format)) => {
                self.convert(Float::Convert { from: format_of(a)?, to: format }, lane, a)
            }
            (CastOp::UiToFp | CastOp::SiToFp, LaneType::Float(format)) if from > 64 => self
                .lanewise_wide(lane, [a], rule_for(flags), move |[a]| {
                    let allowed = !flags.contains(Flags::NNEG) || a.bits() < from.into();
                    allowed.then(|| wide_to_float(format, signed, from, &a).into())
                }),
            (CastOp::UiToFp | CastOp::SiToFp, LaneType::Float(to)) => {
                let function = Float::FromInteger { to, signed, fraction: 0 };
                self.compute(
                    lane,
                    [a],
                    rule_for(flags),
                    lane!(|[a]| { (call(function, [a]), breaks(flags, Flags::NNEG, || a.sign())) }),
                )
            }
            (CastOp::FpToUi | CastOp::FpToSi, _) => {
                let (format, bits) = (format_of(a)?, lane.bits());
                if bits <= 64 {
                    let truncation = Truncation::new(format, signed, bits);
                    self.compute(lane, [a], Rule::MayPoison, lane!(|[a]| truncation.of(a)))
                } else {
                    self.lanewise_wide(lane, [a], Rule::MayPoison, move |[a]| {
                        float_to_wide(format.to_f64(a.to_u64()?), signed, bits)
                    })
                }
            }
            _ => self.resize(signed, flags, a, lane),
        })
    }

    /// Truncates or extends integers or pointers.
    pub fn resize(&mut self, signed: bool, flags: Flags, a: Slot, lane: LaneType) -> Slot {
        if a.bits() == lane.bits() {
            return Slot::new(a.at, a.shape().with_lane(lane));
        }
        let (mark, d) = (self.mark(), self.emit_resize(signed, flags, a, lane));
        self.means_lanewise(mark, (d, [a]), move |[a]| resize(signed, flags, lane.bits(), a))
    }

    fn emit_resize(&mut self, signed: bool, flags: Flags, a: Slot, lane: LaneType) -> Slot {
        let (from, to, rule) = (a.bits(), lane.bits(), rule_for(flags));
        let on_word = move |[a]: [u64; 1]| on_host(resize(signed, flags, to, Word::new(from, a)));
        if from.max(to) > 64 {
            return self.lanewise_wide(lane, [a], rule, move |[a]| {
                wide::resize(signed, flags, from, to, a)
            });
        }
        if a.is_word() {
            return self.scalar(lane, [a], rule, on_word);
        }
        let kernel = match (a.lane.element_size(), lane.element_size()) {
            (Some(from), Some(to)) if to < from => cast::truncate(from, to),
            (Some(from), Some(to)) if signed => cast::sign_extend(from, to),
            (Some(from), Some(to)) => cast::zero_extend(from, to),
            (Some(from), None) if to == 1 => cast::to_bools(from),
            (None, Some(to)) if from == 1 && signed => cast::from_bools(to),
            (None, Some(to)) if from == 1 => cast::zero_extend(ElementSize::B, to),
            _ => None,
        };
        let (size, is_narrower) = (a.kernel_size(), to < from);
        match (kernel, size.and_then(|size| IntBinary::Eor.kernel(size))) {
            (Some(kernel), _) if flags.is_empty() => self.unary_kernel(kernel, lane, a),
            (Some(kernel), Some(differ)) if is_narrower == (flags != Flags::NNEG) => {
                let d = self.unary_kernel(kernel, lane, a);
                self.emit(move |state| state.frame.inherit(d, [a], rule));
                for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
                    if flags.contains(flag) {
                        let back = self.resize(signed, Flags::empty(), d, a.lane);
                        self.poison_where(d, differ, a, back);
                    }
                }
                if let Some(signs) =
                    size.and_then(|it| Overflow::Signs.kernel(it)).filter(|_| !is_narrower)
                {
                    let zeros = self.computed(a.shape(), |_| 0);
                    self.poison_where(d, signs, a, zeros);
                }
                d
            }
            _ => self.lanewise(lane, [a], rule, on_word),
        }
    }

    /// The same bits as other lanes. Each takes the shadows of those that it overlaps.
    pub fn bitcast(&mut self, a: Slot, to: Shape) -> Slot {
        if a.shape() == to {
            return a;
        }
        let (a, d) = (self.revealed(a, false), self.slot(to));
        let mark = self.mark();
        let (from, bits) = (a.bits() as usize, d.bits() as usize);
        let overlapped = move |lane: usize| lane * bits / from..((lane + 1) * bits).div_ceil(from);
        let whole_bytes = from == 8 * a.lane_bytes() && bits == 8 * d.lane_bytes();
        self.emit(move |State { frame, .. }| {
            let (source, start) = (a.span(0..a.lanes()), d.span(0..0).start);
            if whole_bytes {
                frame.data.as_flattened_mut().copy_within(source, start);
            } else {
                frame.bytes_mut(d, 0..d.lanes()).fill(0);
                let bytes = frame.data.as_flattened_mut();
                for bit in 0..bits * d.lanes() {
                    let value = bytes[source.start + bit / from * a.lane_bytes() + bit % from / 8]
                        >> (bit % from % 8)
                        & 1;
                    bytes[start + bit / bits * d.lane_bytes() + bit % bits / 8] |=
                        value << (bit % bits % 8);
                }
            }
            frame.clean(d);
            if frame.is_dirty(a) {
                for lane in 0..d.lanes() {
                    let inputs = overlapped(lane).fold(0, |all, lane| all | frame.shadow(a, lane));
                    frame.set_shadow(d, lane, shadow::derived(inputs));
                }
            }
        });
        if a.is_word() && d.is_word() {
            self.word_short_cut(mark, (d, [a]), |[a]| Some(a));
        } else if whole_bytes && !d.is_word() {
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&[a]).map(|()| frame.copy(d, a))
            });
        }
        self.means(mark, (d, [a]), move |[a]| {
            if from == bits {
                return a;
            }
            let reaches = |flag: Flag| flag.within(d.lanes(), overlapped);
            let is_whole = |undef: Value| !reaches((!undef).into()).value(d.lanes());
            let undef = a.undef.map(is_whole);
            let poison = reaches(a.doubt()) & !undef.value(d.lanes());
            Term { value: a.value.reinterpret(d.bits()), poison, undef }
        })
    }
}

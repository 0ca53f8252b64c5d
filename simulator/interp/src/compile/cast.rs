//! Conversions.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{FromPrimitive, ToPrimitive};
use svesim_ir::{CastOp, Flags};
use svesim_lanes::integer::{IntBinary, Overflow};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{ElementSize, Format, Fpcr, cast, float};

use super::float::format_of;
use super::integer::rule_for;
use super::{Compiled, Compiler, unsupported, wide};
use crate::frame::{Rule, Slot};
use crate::run::State;
use crate::{LaneType, Shape, shadow};

#[inline(always)]
fn resize(signed: bool, flags: Flags, from: u32, to: u32, value: u64) -> Option<u64> {
    let exact = sign_extend(value, from);
    let result = if signed { exact as u64 } else { value } & low_mask(to);
    let lost = flags.contains(Flags::NUW) && result != value
        || flags.contains(Flags::NSW) && sign_extend(result, to) != exact
        || flags.contains(Flags::NNEG) && exact < 0;
    (!lost).then_some(result)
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
                let from = format_of(a)?;
                self.float_lanewise(format, [a], move |[a]| {
                    float::convert(from, format, a, Fpcr::DEFAULT)
                })
            }
            (CastOp::UiToFp | CastOp::SiToFp, LaneType::Float(format)) => {
                let rounded = move |value: i128| {
                    let allowed =
                        signed || !flags.contains(Flags::NNEG) || value >> (from - 1) == 0;
                    allowed.then(|| float::from_integer(format, value, 0, Fpcr::DEFAULT))
                };
                if from > 64 {
                    self.lanewise_wide(lane, [a], rule_for(flags), move |[a]| {
                        let allowed = !flags.contains(Flags::NNEG) || a.bits() < from.into();
                        allowed.then(|| wide_to_float(format, signed, from, &a).into())
                    })
                } else {
                    self.lanewise(lane, [a], rule_for(flags), move |[a]| {
                        rounded(if signed { sign_extend(a, from).into() } else { a.into() })
                    })
                }
            }
            (CastOp::FpToUi | CastOp::FpToSi, _) => {
                let (format, bits) = (format_of(a)?, lane.bits());
                let limit = 2f64.powi(bits as i32 - i32::from(signed));
                let fitting = move |a: u64| {
                    Some(format.to_f64(a).trunc())
                        .filter(|&v| v < limit && v >= if signed { -limit } else { 0.0 })
                };
                if bits <= 64 {
                    self.lanewise(lane, [a], Rule::MayPoison, move |[a]| {
                        Some(fitting(a)? as i128 as u64 & low_mask(bits))
                    })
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
        let (from, to, rule) = (a.bits(), lane.bits(), rule_for(flags));
        if from == to {
            return Slot::new(a.at, a.shape().with_lane(lane));
        }
        if from.max(to) > 64 {
            return self.lanewise_wide(lane, [a], rule, move |[a]| {
                wide::resize(signed, flags, from, to, a)
            });
        }
        if a.is_word() {
            return self.scalar(lane, [a], rule, move |[a]| resize(signed, flags, from, to, a));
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
            _ => self.lanewise(lane, [a], rule, move |[a]| resize(signed, flags, from, to, a)),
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
                    let overlapped = lane * bits / from..((lane + 1) * bits).div_ceil(from);
                    let inputs = overlapped.fold(0, |all, lane| all | frame.shadow(a, lane));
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
        d
    }
}

//! Intrinsics whose lanes move or are enabled by amounts known only at run time: compression and
//! expansion, matching, and the masks and lengths that steer a vector loop.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::Primitive;
use svesim_lanes::integer::{IntBinary, Reduction};
use svesim_meaning::predicate::COUNT_BITS;
use svesim_meaning::{Bits, Choice, vector};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::{Compiled, Compiler, Word};
use crate::frame::{Rule, Slot};
use crate::meaning::{Term, is_source, lane};
use crate::run::State;
use crate::shadow::{self, OPEN, POISON};
use crate::{Form, LaneType};

const NONE: Flags = Flags::empty();

fn distance<B: Bits>(a: B, b: B) -> B {
    IntBinary::Uabd.of(a, b)
}

/// Whether a dependence mask is poison, since an access would wrap, and whether it is open.
fn dependence_doubts<B: Bits>(
    write_first: bool,
    (size, span): (u64, u64),
    [a, b]: [B; 2],
) -> [B; 2] {
    let apart = distance(a, b);
    let (is_near, is_hazard) = (apart.ult(span), B::truth(write_first) | a.ult(b));
    let is_ragged = is_near & is_hazard & apart.urem(size).differs(0);
    [is_near & a.umax(b).uadd_overflows(span), is_ragged | apart.sign()]
}

impl Compiler<'_> {
    /// Moves the active lanes of `a` to the start or, to `expand`, its first lanes to the active
    /// ones. The other lanes are those of `passthru`.
    pub(super) fn compact(
        &mut self,
        a: Slot,
        mask: Slot,
        passthru: Slot,
        expand: bool,
    ) -> Compiled<Slot> {
        let mark = self.mark();
        let d = self.move_lanes(a.shape(), (mask, [a, passthru]), move |mask, [a, rest]| {
            let so_far = || mask.zext(COUNT_BITS).scan(Primitive::Add);
            match expand {
                true => mask.choose(a.look_up(so_far() - 1, rest), rest),
                false => vector::compact(mask, a, rest),
            }
        })?;
        self.short_cut(mark, move |State { frame, .. }| {
            frame.all_clean(&[mask])?;
            frame.copy(d, passthru);
            let mut packed = 0;
            for lane in 0..d.lanes() {
                if frame.get(mask, lane) != 0 {
                    let (to, from) = if expand { (lane, packed) } else { (packed, lane) };
                    frame.copy_lane((d, to), (a, from));
                    packed += 1;
                }
            }
            frame.tidy(d);
            Some(())
        });
        Ok(d)
    }

    pub(super) fn compress(&mut self, call: &Intrinsic) -> Lowered {
        let [a, mask, passthru] = call.take("VPV>V")?;
        one(self.compact(a, mask, passthru, false)?)
    }

    /// `llvm.masked.expandload` and `llvm.masked.compressstore`.
    pub(super) fn compacted_access(&mut self, loads: bool, call: &Intrinsic) -> Lowered {
        call.check(if loads { "pPV>V" } else { "VpP>" })?;
        let (pointer, data) = if loads { (0, call.args[2]) } else { (1, call.args[0]) };
        let mask = call.args[pointer + 1];
        let ones = self.resize(false, NONE, mask, LaneType::Int(32));
        let count = self.reduce_integers(Reduction::Uadd, None, ones, ones.lane);
        let first = self.range_mask(
            mask.shape(),
            [count],
            false,
            lane!(|[count]| count.umin(mask.lanes())),
        );
        let align = call.call.args[pointer].attributes.align().unwrap_or(1);
        let access = self.masked_access(call, pointer, first, align);
        if loads {
            let packed = self.zeroing_load(access, data.shape())?;
            return one(self.compact(packed, mask, data, true)?);
        }
        let packed = self.compact(data, mask, data, false)?;
        self.masked_store(access, packed)
    }

    pub(super) fn vector_match(&mut self, call: &Intrinsic) -> Lowered {
        let [a, needles, mask] = call.take("NvP>P")?;
        require(a.lane == needles.lane, "the vectors must have one lane type")?;
        let none = self.computed(mask.shape(), |_| 0);
        let found = (0..needles.lanes()).fold(none, |found, lane| {
            let needle = self.permute(a.shape(), &[needles], |_| Some((0, lane)));
            let equal = self.icmp(IntPredicate::Eq, NONE, a, needle);
            self.binary(BinaryOp::Or, NONE, found, equal)
        });
        one(self.select(mask, found, none))
    }

    /// `llvm.loop.dependence.war.mask` and `.raw.mask`. The LangRef and `whilewr` part ways where
    /// the distance is no multiple of the element or is half the address space, so that is open.
    pub(super) fn dependence_mask(&mut self, write_first: bool, call: &Intrinsic) -> Lowered {
        // LLVM 23 passes the addresses as integers.
        let [a, b] = call.take("ppx>B").or_else(|error| call.take("xxx>B").or(Err(error)))?;
        let (size, shape) = (call.immediate(2)?, call.results[0]);
        require(size != 0, "the element size must not be zero")?;
        let (lanes, span) = (shape.lanes as u64, size.saturating_mul(shape.lanes as u64));
        let d = self.range_mask(
            shape,
            [a, b],
            false,
            lane!(|[a, b]| {
                let is_safe = if write_first { a.equals(b) } else { b.ule(a) };
                let elements = (distance(a, b) - 1).udiv(size) + 1;
                is_safe.choose(a.like(lanes), elements.umin(lanes))
            }),
        );
        let mark = self.mark();
        self.emit(move |State { frame, choices, .. }| {
            let words = [a, b].map(|it| Word::new(64, frame.word(it)));
            let [wraps, is_open] = dependence_doubts(write_first, (size, span), words);
            if wraps.value != 0 {
                frame.fill_shadow(d, POISON);
            } else if choices.marks_open() && is_open.value != 0 {
                frame.fill_shadow(d, shadow::derived(frame.any_shadow(d) | OPEN));
            }
        });
        one(self.means(mark, (d, [d, a, b]), move |[mask, a, b]| {
            let [wraps, is_open] = dependence_doubts(write_first, (size, span), [a.value, b.value]);
            let value =
                (is_open & is_source()).choose(mask.value.or_any(Choice::Freeze), mask.value);
            Term { value, ..mask }.poisoned(wraps)
        }))
    }

    /// The LangRef allows a shorter length near the end, but on AArch64 it is always the longest.
    pub(super) fn vector_length(&mut self, call: &Intrinsic) -> Lowered {
        let [count] = call.take("Nwb>w")?;
        require(count.form == Form::Scalar, "argument 1 has the wrong type")?;
        let scale = if call.immediate(2)? != 0 { self.environment.vl.granules() } else { 1 };
        let most = call.immediate(1)? * scale as u64;
        let count = match count.bits() {
            ..=64 => count,
            _ => {
                let limit = self.computed(count.shape(), |_| most);
                let is_short = self.icmp(IntPredicate::Ult, NONE, count, limit);
                self.select(is_short, count, limit)
            }
        };
        let count = self.resize(false, NONE, count, LaneType::I64);
        one(self.compute(
            LaneType::Int(32),
            [count],
            Rule::Bits,
            lane!(|[count]| {
                let length = count.umin(most);
                (length.trunc(32), length.ugt(u32::MAX))
            }),
        ))
    }
}

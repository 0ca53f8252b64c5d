//! Intrinsics whose lanes move or are enabled by amounts known only at run time: compression and
//! expansion, matching, and the masks and lengths that steer a vector loop.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::integer::Reduction;

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::Compiler;
use crate::frame::{Frame, Rule, Slot};
use crate::run::State;
use crate::shadow::{self, OPEN, POISON};
use crate::{Form, LaneType, Shape};

const NONE: Flags = Flags::empty();

impl Compiler<'_> {
    /// As [`Self::permute`], with `pick` asked in each run. Doubt about any of `controls` spreads
    /// to every lane.
    pub(super) fn permute_at_run_time(
        &mut self,
        shape: Shape,
        controls: &[Slot],
        pick: impl Fn(&Frame, usize) -> Option<(Slot, usize)> + Send + Sync + 'static,
    ) -> Slot {
        let (d, controls) = (self.slot(shape), controls.to_vec());
        self.emit(move |State { frame, .. }| {
            frame.clean(d);
            if controls.iter().any(|&control| frame.any_shadow(control) != 0) {
                return frame.fill_shadow(d, POISON);
            }
            for lane in 0..d.lanes() {
                match pick(frame, lane) {
                    Some(from) => frame.copy_lane((d, lane), from),
                    None => frame.set_shadow(d, lane, POISON),
                }
            }
        });
        d
    }

    /// Moves the active lanes of `a` to the start or, to `expand`, its first lanes to the active
    /// ones. The other lanes are those of `passthru`.
    pub(super) fn compact(&mut self, a: Slot, mask: Slot, passthru: Slot, expand: bool) -> Slot {
        let d = self.slot(a.shape());
        self.emit(move |State { frame, .. }| {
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
            if frame.any_shadow(mask) != 0 {
                let inputs =
                    [a, mask, passthru].iter().fold(0, |all, &it| all | frame.any_shadow(it));
                frame.fill_shadow(d, shadow::derived(inputs));
            }
        });
        d
    }

    pub(super) fn compress(&mut self, call: &Intrinsic) -> Lowered {
        let [a, mask, passthru] = call.take("VPV>V")?;
        one(self.compact(a, mask, passthru, false))
    }

    /// `llvm.masked.expandload` and `llvm.masked.compressstore`.
    pub(super) fn compacted_access(&mut self, loads: bool, call: &Intrinsic) -> Lowered {
        call.check(if loads { "pPV>V" } else { "VpP>" })?;
        let (pointer, data) = if loads { (0, call.args[2]) } else { (1, call.args[0]) };
        let mask = call.args[pointer + 1];
        let ones = self.resize(false, NONE, mask, LaneType::Int(32));
        let count = self.reduce_integers(Reduction::Uadd, None, ones, ones.lane);
        let first = self
            .range_mask(mask.shape(), [count], move |[count]| 0..mask.lanes().min(count as usize));
        let align = call.call.args[pointer].attributes.align().unwrap_or(1);
        let access = self.masked_access(call, pointer, first, align);
        if loads {
            let packed = self.zeroing_load(access, data.shape())?;
            return one(self.compact(packed, mask, data, true));
        }
        let packed = self.compact(data, mask, data, false);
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
        let d = self.range_mask(shape, [a, b], move |[a, b]| {
            let safe = a == b || b < a && !write_first;
            let count = if safe { lanes } else { a.abs_diff(b).div_ceil(size).min(lanes) };
            0..count as usize
        });
        self.emit(move |State { frame, choices, .. }| {
            let (a, b) = (frame.word(a), frame.word(b));
            let (near, hazard) = (a.abs_diff(b) < span, write_first || a < b);
            let ragged = near && hazard && !a.abs_diff(b).is_multiple_of(size);
            if near && a.max(b).checked_add(span).is_none() {
                frame.fill_shadow(d, POISON);
            } else if choices.marks_open() && (ragged || a.abs_diff(b) >> 63 != 0) {
                frame.fill_shadow(d, shadow::derived(frame.any_shadow(d) | OPEN));
            }
        });
        one(d)
    }

    /// The LangRef allows a shorter length near the end, but on AArch64 it is always the longest.
    pub(super) fn vector_length(&mut self, call: &Intrinsic) -> Lowered {
        let [count] = call.take("Nwb>w")?;
        require(count.form == Form::Scalar, "argument 1 has the wrong type")?;
        let scale = if call.immediate(2)? != 0 { self.environment.vl.granules() } else { 1 };
        let most = call.immediate(1)? * scale as u64;
        one(self.lanewise_wide(LaneType::Int(32), [count], Rule::Bits, move |[count]| {
            Some(count.min(most.into())).filter(|length| length.bits() <= 32)
        }))
    }
}

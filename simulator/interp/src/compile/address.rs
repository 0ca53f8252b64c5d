//! `getelementptr`.

use svesim_ir::{Flags, Type, Value};
use svesim_lanes::vector::sign_extend;
use svesim_memory::Memory;

use super::{Compiled, Compiler, Mark, unsupported};
use crate::LaneType;
use crate::frame::Slot;
use crate::globals::{Stride, strides};
use crate::run::State;
use crate::shadow::{self, OPEN, POISON};

/// An index and its stride.
type Term = (Slot, u64);

/// An address being built, one index at a time.
struct Walk {
    address: u64,
    offset: i64,
    flags: Flags,
    poison: bool,
}

impl Walk {
    #[inline(always)]
    fn from(address: u64, flags: Flags) -> Self {
        Self { address, offset: 0, flags, poison: false }
    }

    #[inline(always)]
    fn end(self) -> Option<u64> {
        (!self.poison).then_some(self.address)
    }

    #[inline(always)]
    fn add(&mut self, index: i64, stride: u64, memory: &mut Memory) {
        let (step, wrapped) = index.overflowing_mul(stride as i64);
        let (from, to) = (self.address, self.address.wrapping_add_signed(step));
        if self.flags.contains(Flags::NUSW) {
            let (offset, sum_wrapped) = self.offset.overflowing_add(step);
            self.poison |= wrapped | sum_wrapped | from.checked_add_signed(step).is_none();
            self.offset = offset;
        }
        if self.flags.contains(Flags::NUW) {
            self.poison |= (index as u64)
                .checked_mul(stride)
                .and_then(|step| from.checked_add(step))
                .is_none();
        }
        if self.flags.contains(Flags::INBOUNDS) && step != 0 && !self.poison {
            self.poison = !memory.in_bounds(from, to);
        }
        self.address = to;
    }
}

impl Compiler<'_> {
    pub(super) fn gep(&mut self, source: &Type, base: &Value, indices: &[Value]) -> Compiled<Slot> {
        let flags = self.inst().flags;
        let constants = indices.iter().map(|index| index.as_constant()?.uniform_u64());
        let strides = strides(source, constants, (self.layout(), self.environment.vl));
        let mut terms = Vec::new();
        for (stride, index) in strides
            .ok_or_else(|| unsupported(format!("getelementptr on {source}")))?
            .iter()
            .zip(indices)
        {
            terms.push(match *stride {
                Stride::Field(offset) => {
                    (self.computed(crate::Shape::scalar(LaneType::I64), |_| 1), offset)
                }
                Stride::Elements(size) => (self.index(index, flags)?, size),
            });
        }
        let (base, shape) = (self.operand(base)?, self.shape(&self.inst().ty)?);
        let d = self.slot(shape);
        self.offset_pointers(d, base, terms, flags);
        Ok(d)
    }

    fn index(&mut self, index: &Value, flags: Flags) -> Compiled<Slot> {
        let index = self.operand(index)?;
        let mut kept = flags & Flags::NUW;
        kept.set(Flags::NSW, flags.contains(Flags::NUSW));
        Ok(if index.bits() > 64 { self.resize(false, kept, index, LaneType::I64) } else { index })
    }

    /// `d = base + index * stride + ...`, with signed indices. A scalar stands for every lane.
    pub fn offset_pointers(&mut self, d: Slot, base: Slot, mut terms: Vec<Term>, flags: Flags) {
        terms.retain(|&(index, _)| !self.is_below(index, 1));
        let (mark, is_scalar) = (self.mark(), d.is_word());
        self.walk_each_lane(d, base, terms.clone(), flags);
        match terms[..] {
            [] if is_scalar => self.walk_once(mark, (d, base), [], flags),
            [a] if is_scalar => {
                self.walk_once(mark, (d, base), [a], flags);
                self.step_forwards(mark, (d, base), a, flags);
            }
            [a, b] if is_scalar => self.walk_once(mark, (d, base), [a, b], flags),
            [a] if base.is_word() && a.0.bits() == 64 && !a.0.is_word() => {
                self.walk_to_extremes(mark, (d, base), a, flags)
            }
            _ => {}
        }
    }

    fn walk_once<const N: usize>(
        &mut self,
        mark: Mark,
        (d, base): (Slot, Slot),
        terms: [Term; N],
        flags: Flags,
    ) {
        let (indices, bits) = (terms.map(|term| term.0), terms.map(|term| term.0.bits()));
        self.short_cut(mark, move |State { frame, memory, .. }| {
            let ([address], indices) = (frame.ordinary([base])?, frame.ordinary(indices)?);
            let mut walk = Walk::from(address, flags);
            for at in 0..N {
                walk.add(sign_extend(indices[at], bits[at]), terms[at].1, memory);
            }
            frame.put(d, walk.end()?)
        });
    }

    /// A short step forwards cannot wrap, which leaves only the bounds to look at.
    fn step_forwards(&mut self, mark: Mark, (d, base): (Slot, Slot), term: Term, flags: Flags) {
        let (index, stride) = term;
        if index.bits() < 32 || stride >= 1 << 31 {
            return;
        }
        let is_bounded = flags.contains(Flags::INBOUNDS);
        self.short_cut(mark, move |State { frame, memory, .. }| {
            let [address, index] = frame.ordinary([base, index])?;
            let to = address.checked_add(index.wrapping_mul(stride)).filter(|_| index < 1 << 31)?;
            (!is_bounded || memory.known_in_bounds(address, address..=to)).then_some(())?;
            frame.put(d, to)
        });
    }

    /// From one base, no index gives poison unless the least or the greatest does.
    fn walk_to_extremes(&mut self, mark: Mark, (d, base): (Slot, Slot), term: Term, flags: Flags) {
        let (indices, stride) = term;
        self.short_cut(mark, move |State { frame, memory, .. }| {
            let [address] = frame.ordinary([base])?;
            frame.all_clean(&[indices])?;
            frame.clean(d);
            let spans = [d, indices].map(|slot| slot.span(0..d.lanes()));
            let [to, from] = frame.data.as_flattened_mut().get_disjoint_mut(spans).ok()?;
            let (mut least, mut greatest) = (i64::MAX, i64::MIN);
            for (to, &index) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
                let index = i64::from_le_bytes(index);
                (least, greatest) = (least.min(index), greatest.max(index));
                *to = address.wrapping_add(stride.wrapping_mul(index as u64)).to_le_bytes();
            }
            for index in [least, greatest] {
                let mut walk = Walk::from(address, flags);
                walk.add(index, stride, memory);
                walk.end()?;
            }
            Some(())
        });
    }

    fn walk_each_lane(&mut self, d: Slot, base: Slot, terms: Vec<Term>, flags: Flags) {
        let is_null_valid = self.is_null_valid();
        self.emit(move |State { frame, memory, .. }| {
            frame.clean(d);
            for lane in 0..d.lanes() {
                let of = |slot: Slot| lane.min(slot.lanes() - 1);
                let mut walk = Walk::from(frame.get(base, of(base)), flags);
                if is_null_valid && walk.address < super::memory::NULL_BYTES {
                    walk.flags -= Flags::INBOUNDS;
                }
                let inputs = terms.iter().fold(frame.shadow(base, of(base)), |all, &(index, _)| {
                    all | frame.shadow(index, of(index))
                });
                if inputs != 0 {
                    let risky = inputs & OPEN != 0 && !flags.is_empty();
                    frame.set_shadow(d, lane, if risky { POISON } else { shadow::derived(inputs) });
                    continue;
                }
                for &(index, stride) in &terms {
                    walk.add(
                        sign_extend(frame.get(index, of(index)), index.bits()),
                        stride,
                        memory,
                    );
                }
                frame.set(d, lane, walk.address);
                if walk.poison {
                    frame.set_shadow(d, lane, POISON);
                }
            }
        });
    }
}

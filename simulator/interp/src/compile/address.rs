//! `getelementptr`.

use svesim_ir::{Flags, Type, Value};
use svesim_lanes::Bits;
use svesim_memory::Memory;

use super::{Compiled, Compiler, Mark, Word, unsupported};
use crate::LaneType;
use crate::frame::Slot;
use crate::globals::{Stride, strides};
use crate::meaning::{self, on_host};
use crate::run::State;
use crate::shadow::{self, OPEN, POISON};

/// An index and its stride.
type Term = (Slot, u64);

/// An address being built, one index at a time.
struct Walk<B> {
    address: B,
    offset: B,
    flags: Flags,
    poison: B,
}

impl<B: Bits> Walk<B> {
    #[inline(always)]
    fn from(address: B, flags: Flags) -> Self {
        Self { address, offset: address.like(0), flags, poison: B::truth(false) }
    }

    /// `strays` is given whether its answer matters, and two addresses that should lie in one object.
    #[inline(always)]
    fn add(&mut self, index: B, stride: u64, strays: impl FnOnce(B, B, B) -> B) {
        let index = index.sext(64);
        let (stride, from) = (index.like(stride), self.address);
        let step = index * stride;
        let to = from + step;
        if self.flags.contains(Flags::NUSW) {
            let overflows = index.mul_overflows(stride, true) | self.offset.sadd_overflows(step);
            self.poison = self.poison | overflows | (to.ult(from) ^ step.sign());
            self.offset = self.offset + step;
        }
        if self.flags.contains(Flags::NUW) {
            self.poison = self.poison | index.mul_overflows(stride, false) | to.ult(from);
        }
        if self.flags.contains(Flags::INBOUNDS) {
            self.poison = self.poison | strays(step.differs(0) & !self.poison, from, to);
        }
        self.address = to;
    }
}

impl Walk<Word> {
    #[inline(always)]
    fn start(address: u64, flags: Flags) -> Self {
        Self::from(Word::new(64, address), flags)
    }

    /// Asking whether an address is in bounds may make it so, so nothing is asked in vain.
    #[inline(always)]
    fn step(&mut self, index: Word, stride: u64, memory: &mut Memory) {
        self.add(index, stride, |matters, from, to| {
            Word::truth(matters.value != 0 && !memory.in_bounds(from.value, to.value))
        });
    }

    #[inline(always)]
    fn end(self) -> Option<u64> {
        on_host((self.address, self.poison))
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
                Stride::Elements(size) => {
                    let index = self.index(index, flags)?;
                    // The base must then be in bounds, though the step is none.
                    if size == 0 && flags.contains(Flags::INBOUNDS) && !self.is_below(index, 1) {
                        self.is_unmodelled_in_target("`inbounds` over elements of no size");
                    }
                    (index, size)
                }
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
        if self.recorder.is_none() || self.is_null_valid() && flags.contains(Flags::INBOUNDS) {
            return;
        }
        let operands = Vec::from_iter(std::iter::once(base).chain(terms.iter().map(|it| it.0)));
        self.means_of_many(mark, (d, &operands), move |operands| {
            let mut walk = Walk::from(operands[0].value, flags);
            for (index, (_, stride)) in operands[1..].iter().zip(terms) {
                walk.add(index.value, stride, |matters, from, to| matters & !from.in_bounds(to));
            }
            operands[0].value.derives(walk.address);
            meaning::Term::computed(walk.address.splat(d.lanes()), operands).poisoned(walk.poison)
        });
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
            let mut walk = Walk::start(address, flags);
            for at in 0..N {
                walk.step(Word::new(bits[at], indices[at]), terms[at].1, memory);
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
                let mut walk = Walk::start(address, flags);
                walk.step(Word::new(64, index as u64), stride, memory);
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
                let mut walk = Walk::start(frame.get(base, of(base)), flags);
                if is_null_valid && walk.address.value < super::memory::NULL_BYTES {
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
                    walk.step(Word::new(index.bits(), frame.get(index, of(index))), stride, memory);
                }
                frame.set(d, lane, walk.address.value);
                if walk.end().is_none() {
                    frame.set_shadow(d, lane, POISON);
                }
            }
        });
    }
}

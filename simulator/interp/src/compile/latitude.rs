//! What lets a run take, or tell of, freedoms that C has and single instructions hide.

use svesim_ir::{InstId, Op, Value};

use super::Compiler;
use crate::frame::Slot;
use crate::shadow::{OPEN, POISON};
use crate::{LaneType, Site};

impl Compiler<'_> {
    /// See [`Choices::refills`](crate::Choices::refills).
    pub(super) fn allow_refill(&mut self, pointer: Slot) {
        let (site, mark) = (self.site, self.mark());
        self.emit_fallible(move |state| {
            for (_, bytes, value) in state.choices.refills.iter().filter(|it| it.0 == site) {
                let start = state.frame.word(pointer).wrapping_add(bytes.start);
                state.memory.fill(start, *value, 0, bytes.end - bytes.start)?;
            }
            Ok(())
        });
        self.means_nothing(mark);
    }

    /// See [`Choices::open_calls`](crate::Choices::open_calls).
    pub(super) fn allow_opening(&mut self, result: Slot) -> Slot {
        let site = self.site;
        if matches!(self.inst().op, Op::Call(_)) {
            self.emit_note(move |state| {
                if state.choices.open_calls.contains(&site) {
                    state.frame.fill_shadow(result, OPEN);
                }
            });
        }
        result
    }

    /// The `ret` of the entry function that returns this instruction's value, with no call between.
    fn returner(&self) -> Option<Site> {
        let mut blocks = self.function.blocks.iter().filter(|_| self.unit.program.codes.is_empty());
        let is_this = |value: &Value| *value == Value::Inst(self.site.inst);
        blocks.find_map(|block| {
            let (&last, before) = block.insts.split_last()?;
            matches!(&self.function[last].op, Op::Ret(Some(value)) if is_this(value))
                .then_some(())?;
            let is_call =
                |&id: &InstId| matches!(&self.function[id].op, Op::Call(it) if it.intrinsic().is_none());
            let after = &before[before.iter().position(|&id| id == self.site.inst)?..];
            (!after.iter().any(is_call)).then_some(Site { inst: last, ..self.site })
        })
    }

    /// See [`Usage::defined_bits`](crate::Usage::defined_bits). A small struct is returned so.
    pub(super) fn note_defined_bits(
        &mut self,
        leaf: usize,
        d: Slot,
        (pointer, offset): (Slot, u64),
    ) {
        let LaneType::Int(bits @ (16 | 24 | 32 | 40 | 48 | 56 | 64)) = d.lane else { return };
        let Some(site) = (d.lanes() == 1).then(|| self.returner()).flatten() else { return };
        self.emit_note(move |state| {
            let defined = &mut state.choices.usage.defined_bits;
            defined.retain(|it| (it.0, it.1) != (site, leaf));
            if state.frame.shadow(d, 0) & (OPEN | POISON) == OPEN {
                let shadows = &mut [0; 8][..bits as usize / 8];
                state.memory.read_shadow(state.frame.word(pointer).wrapping_add(offset), shadows);
                let mask = shadows
                    .iter()
                    .rev()
                    .fold(0, |mask, &it| mask << 8 | if it == 0 { 0xff } else { 0 });
                defined.push((site, leaf, mask));
            }
        });
    }
}

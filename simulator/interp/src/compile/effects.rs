//! The promises about memory and results that a run checks as it goes: `initializes`, `writeonly`
//! and `returned`. Code that has none of these pays nothing.

use std::ops::Range;

use svesim_ir::{Attributes, ConstExpr, ConstKind, Op, Value};
use svesim_meaning::Bits;

use super::{Compiled, Compiler};
use crate::alias::Permission;
use crate::frame::Slot;
use crate::meaning::{Flag, is_source};
use crate::run::{State, not_concrete, undefined};
use crate::shadow::{POISON, UNDEF};

/// The offsets in `initializes((0, 4), (8, 12))`.
pub fn initialised(attributes: &Attributes) -> Vec<Range<i64>> {
    let text = attributes.arguments("initializes").filter(|_| !attributes.has("byval"));
    let numbers = text.unwrap_or_default().split(['(', ')', ',', ' ']);
    let numbers: Vec<i64> = numbers.filter_map(|number| number.parse().ok()).collect();
    numbers.as_chunks().0.iter().map(|&[low, high]| low..high).collect()
}

impl State<'_> {
    /// Whether a byte that the caller gave still holds what it did.
    fn is_untouched(&self, address: u64) -> bool {
        self.memory.input_at(address).is_some() && !self.memory.has_written(address)
    }
}

impl Compiler<'_> {
    pub(super) fn permission(&self, pointer: &Value) -> Permission {
        let mut base = pointer;
        // Blocks that cannot be reached are not compiled, so this chain has no cycle.
        while let Value::Inst(id) = base
            && let Op::Gep { base: inner, .. } = &self.function[*id].op
        {
            base = inner;
        }
        let mut constant = base.as_constant();
        while let Some(ConstKind::Expr(expression)) = constant.map(|it| &it.kind) {
            constant =
                if let ConstExpr::Gep { base, .. } = &**expression { Some(base) } else { None };
        }
        let is_variable = matches!(constant.map(|it| &it.kind), Some(ConstKind::Global(name))
            if self.environment.module.global(name).is_some_and(|global| !global.constant));
        Permission::new(self.function, self.provenance.of(pointer), is_variable)
    }

    /// Makes poison of the lanes of a load that were promised to be written first.
    pub(super) fn poison_unwritten(
        &mut self,
        ptr: &Value,
        d: Slot,
        (pointer, offset): (Slot, u64),
    ) -> Compiled<()> {
        let (index, write_only) =
            (self.provenance.of(ptr).only_param(), self.permission(ptr).is_write_only());
        let param = (index != 0).then(|| index.trailing_zeros());
        let ranges = param
            .map_or(Vec::new(), |at| initialised(&self.function.params[at as usize].attributes));
        if ranges.is_empty() && !write_only {
            return Ok(());
        }
        let base = param.map_or(Ok(pointer), |at| self.operand(&Value::Param(at)))?;
        let size = u64::from(d.bits().div_ceil(8));
        self.emit_note(move |state| {
            let (start, base) = (state.frame.word(pointer) + offset, state.frame.word(base));
            for at in 0..size * d.lanes() as u64 {
                let distance = (start + at).wrapping_sub(base) as i64;
                let promised = write_only || ranges.iter().any(|range| range.contains(&distance));
                if promised && state.is_untouched(start + at) {
                    state.frame.set_shadow(d, (at / size) as usize, POISON);
                }
            }
        });
        Ok(())
    }

    /// What happens as the function returns `leaves`.
    pub(super) fn keep_promises(&mut self, leaves: &[Slot]) -> Compiled<()> {
        for (index, param) in (0..).zip(&self.function.params) {
            if let ([result], true) = (leaves, param.attributes.has("returned")) {
                let (result, given) = (*result, self.operand(&Value::Param(index))?);
                let mark = self.mark();
                // A NaN may have been quieted on its way.
                let is_float = matches!(result.lane, crate::LaneType::Float(_));
                self.emit_fallible(move |State { frame, .. }| {
                    let doubt = frame.any_shadow(result) | frame.any_shadow(given);
                    if doubt & UNDEF != 0 && result != given {
                        return Err(not_concrete(UNDEF, "has `returned` on"));
                    }
                    let ordinary = doubt == 0;
                    match ordinary && !is_float && frame.bytes(result) != frame.bytes(given) {
                        true => Err(undefined("does not return its `returned` argument")),
                        false => Ok(()),
                    }
                });
                if result == given {
                    self.means_nothing(mark);
                } else if is_float {
                    self.means_nothing(mark);
                    self.is_unmodelled_in_target("`returned` on a float");
                } else if result.shape() == given.shape() {
                    self.means_effect(mark, [result, given], |[result, given]| {
                        // A target's poison may stand for a value that undef went into.
                        let doubt = (result.shadowed() | given.shadowed()).any().value(1);
                        let differs = result.value.differs(given.value).any();
                        Flag::from(doubt.choose(!is_source(), differs))
                            .is_undefined("does not return its `returned` argument");
                    });
                }
            }
            for range in initialised(&param.attributes) {
                let (pointer, mark) = (self.operand(&Value::Param(index))?, self.mark());
                self.emit_fallible(move |state| {
                    let base = state.concrete(pointer, "has `initializes` on")?;
                    state.spend(range.end.abs_diff(range.start) / 64)?;
                    for address in range.clone().map(|offset| base.wrapping_add_signed(offset)) {
                        if state.is_untouched(address) {
                            state.forget(address, 1, true)?;
                        }
                    }
                    Ok(())
                });
                self.means_nothing(mark);
            }
        }
        Ok(())
    }
}

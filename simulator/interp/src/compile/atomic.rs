//! `atomicrmw` and `cmpxchg`, as one thread sees them.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::float::FloatBinary;

use super::memory::Accessor;
use super::{Compiled, Compiler, Refusal, unsupported};
use crate::alias::{READ, WRITE};
use crate::frame::Slot;
use crate::shadow::{POISON, UNDEF};

const NONE: Flags = Flags::empty();

impl Compiler<'_> {
    /// Gives the pointer, how it is accessed, what it held, and the other operands.
    fn atomic_load(&mut self) -> Compiled<(Slot, Accessor, Slot, Vec<Slot>)> {
        let op = &self.inst().op;
        let values = op.operands();
        let operands = values.iter().map(|it| self.operand(it)).collect::<Compiled<Vec<_>>>()?;
        let (pointer, old) = (operands[0], self.slot(operands[1].shape()));
        if old.bits() as usize != 8 * old.lane_bytes() {
            return Err(Refusal::Malformed(
                "an atomic access needs a power of two of bytes".into(),
            ));
        }
        if op.words().any(|word| word == "volatile") {
            self.blur_volatile();
        }
        let stated = op.words().skip_while(|word| *word != "align").nth(1);
        let align = stated.and_then(|it| it.parse().ok());
        let natural = old.shape().bytes().next_power_of_two() as u64;
        let accessor = self.accessor(values[0], align.unwrap_or(natural), READ | WRITE);
        self.emit_fallible(move |state| {
            state.frame.clean(old);
            state.read_lanes(old, 0..old.lanes(), state.address(pointer, 0, accessor)?, accessor)
        });
        self.note_atomic(pointer, natural);
        operands[1..].iter().chain([&old]).for_each(|&value| self.note_atomic_value(value));
        Ok((pointer, accessor, old, operands[1..].to_vec()))
    }

    /// See [`Usage::atomic`](crate::Usage::atomic).
    pub fn note_atomic(&mut self, pointer: Slot, size: u64) {
        self.emit(move |state| {
            let start = state.frame.word(pointer);
            crate::choices::cover(&mut state.choices.usage.atomic, start, size);
        });
    }

    /// See [`Usage::has_atomic_poison`](crate::Usage::has_atomic_poison).
    pub fn note_atomic_value(&mut self, value: Slot) {
        self.emit(move |state| {
            state.choices.usage.has_atomic_poison |=
                state.frame.any_shadow(value) & (POISON | UNDEF) != 0;
        });
    }

    pub(super) fn cmpxchg(&mut self) -> Compiled<Vec<Slot>> {
        let (pointer, accessor, old, operands) = self.atomic_load()?;
        let (equal, new) = (self.icmp(IntPredicate::Eq, NONE, old, operands[0]), operands[1]);
        let is_weak = self.inst().op.words().any(|word| word == "weak");
        self.emit_fallible(move |state| match state.concrete(equal, "compares and exchanges")? {
            0 => Ok(()),
            _ if is_weak && state.choices.fails_attempt() => {
                state.frame.set_word(equal, 0);
                Ok(())
            }
            _ => state.write_lanes(new, 0..new.lanes(), state.frame.word(pointer), accessor),
        });
        Ok(vec![old, equal])
    }

    pub(super) fn atomicrmw(&mut self) -> Compiled<Slot> {
        let name = self
            .inst()
            .op
            .words()
            .find(|word| !matches!(*word, "volatile" | "elementwise"))
            .unwrap_or_default();
        let (pointer, accessor, old, operands) = self.atomic_load()?;
        let new = self.updated(name, old, operands[0])?;
        self.emit_fallible(move |state| {
            state.write_lanes(new, 0..new.lanes(), state.frame.word(pointer), accessor)
        });
        Ok(old)
    }

    fn updated(&mut self, name: &str, old: Slot, value: Slot) -> Compiled<Slot> {
        use IntPredicate::{Sgt, Slt, Uge, Ugt, Ult};
        let [zero, one] = [0, 1].map(|n| self.computed(old.shape(), |_| n));
        let (predicate, if_so, otherwise) = match name {
            "xchg" => return Ok(value),
            "fmaximumnum" | "fminimumnum" => {
                return self.extreme_number(name == "fmaximumnum", old, value);
            }
            "fadd" => return self.float_binary(FloatBinary::Fadd, old, value),
            "fsub" => return self.float_binary(FloatBinary::Fsub, old, value),
            "fmax" => return self.float_binary(FloatBinary::Fmaxnm, old, value),
            "fmin" => return self.float_binary(FloatBinary::Fminnm, old, value),
            "fmaximum" => return self.float_binary(FloatBinary::Fmax, old, value),
            "fminimum" => return self.float_binary(FloatBinary::Fmin, old, value),
            "add" => return Ok(self.binary(BinaryOp::Add, NONE, old, value)),
            "sub" => return Ok(self.binary(BinaryOp::Sub, NONE, old, value)),
            "and" => return Ok(self.binary(BinaryOp::And, NONE, old, value)),
            "or" => return Ok(self.binary(BinaryOp::Or, NONE, old, value)),
            "xor" => return Ok(self.binary(BinaryOp::Xor, NONE, old, value)),
            "nand" => {
                let both = self.binary(BinaryOp::And, NONE, old, value);
                let ones = self.binary(BinaryOp::Sub, NONE, zero, one);
                return Ok(self.binary(BinaryOp::Xor, NONE, both, ones));
            }
            "max" => (Sgt, old, value),
            "min" => (Slt, old, value),
            "umax" => (Ugt, old, value),
            "umin" => (Ult, old, value),
            "uinc_wrap" => (Uge, zero, self.binary(BinaryOp::Add, NONE, old, one)),
            "usub_cond" => (Uge, self.binary(BinaryOp::Sub, NONE, old, value), old),
            "usub_sat" => (Uge, self.binary(BinaryOp::Sub, NONE, old, value), zero),
            // One less than zero is above every value.
            "udec_wrap" => {
                let less = self.binary(BinaryOp::Sub, NONE, old, one);
                let wraps = self.icmp(Uge, NONE, less, value);
                return Ok(self.select(wraps, value, less));
            }
            _ => return Err(unsupported(format!("atomicrmw {name}"))),
        };
        let holds = self.icmp(predicate, NONE, old, value);
        Ok(self.select(holds, if_so, otherwise))
    }
}

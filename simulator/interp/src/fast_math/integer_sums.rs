//! Sums of integers that become floats.
//!
//! The conversion is exact, so under `reassoc` a factor may be taken into the sum: `k * (a + b)` may
//! be `k * a + k * b`. Integers keep no past. Instead a run counts all that cancels in such sums,
//! which with the result bounds the magnitudes of its terms.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{BinaryOp, CastOp, Flags, Function, InstId, Op, Value};
use svesim_lanes::vector::sign_extend;

use super::Relaxation;
use super::extent::Extent;
use super::operation::{Number, Past};
use crate::LaneType;
use crate::compile::Compiler;
use crate::frame::Slot;

/// The sums of one function that reach a conversion, and those conversions.
#[derive(Default)]
pub(crate) struct IntegerSums(FxHashSet<InstId>);

impl IntegerSums {
    pub fn of(function: &Function, relaxation: Relaxation) -> Self {
        let flags = function.instructions().fold(relaxation.flags, |all, (_, it)| all | it.flags);
        let mut found = FxHashSet::default();
        if !flags.contains(Flags::REASSOC) {
            return Self(found);
        }
        let mut stored: FxHashMap<&Value, Vec<&Value>> = FxHashMap::default();
        for (_, inst) in function.instructions() {
            if let Op::Store { value, ptr, .. } = &inst.op {
                stored.entry(ptr).or_default().push(value);
            }
        }
        for (conversion, inst) in function.instructions() {
            let Op::Cast { op: CastOp::SiToFp | CastOp::UiToFp, value } = &inst.op else {
                continue;
            };
            let (mut pending, mut seen) = (vec![value], FxHashSet::default());
            while let Some(value) = pending.pop() {
                let Value::Inst(id) = value else { continue };
                let inst = &function[*id];
                if !inst.ty.scalar().is_int() || !seen.insert(*id) {
                    continue;
                }
                let is_sum = match &inst.op {
                    Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, .. } => true,
                    Op::Call(call) if call.intrinsic() == Some("vector.reduce.add") => true,
                    Op::Binary { op: BinaryOp::Mul | BinaryOp::Shl, .. }
                    | Op::Cast { op: CastOp::SExt | CastOp::ZExt | CastOp::Trunc, .. }
                    | Op::Phi(_)
                    | Op::Select { .. } => false,
                    Op::Load { ptr, .. } => {
                        pending.extend(stored.get(ptr).into_iter().flatten());
                        continue;
                    }
                    _ => continue,
                };
                if is_sum {
                    found.extend([*id, conversion]);
                }
                pending.extend(inst.op.operands());
            }
        }
        Self(found)
    }
}

impl Compiler<'_> {
    /// Counts what cancels, if the current instruction is such a sum of two operands or of the
    /// lanes of one.
    pub fn note_cancellation(&mut self, operands: &[Slot]) {
        if !self.integer_sums.0.contains(&self.site.inst) || operands[0].bits() > 64 {
            return;
        }
        let subtracts = matches!(self.inst().op, Op::Binary { op: BinaryOp::Sub, .. });
        let operands = operands.to_vec();
        self.emit(move |state| {
            let term = |a: Slot, lane| sign_extend(state.frame.get(a, lane), a.bits()) as f64;
            let lanes = 0..operands[0].lanes();
            let (sizes, size) = match operands[..] {
                [a, b] => lanes.fold((0.0, 0.0), |(sizes, size), lane| {
                    let (a, b) = (term(a, lane), term(b, lane));
                    (sizes + a.abs() + b.abs(), size + if subtracts { a - b } else { a + b }.abs())
                }),
                _ => {
                    let terms = lanes.map(|lane| term(operands[0], lane));
                    (terms.clone().map(f64::abs).sum(), terms.sum::<f64>().abs())
                }
            };
            state.ledger.cancelled += sizes - size;
        });
    }

    /// Gives `d` the past of a sum, if the current instruction has converted one to it.
    pub fn give_integer_past(&mut self, d: Slot) {
        let LaneType::Float(format) = d.lane else { return };
        if !self.integer_sums.0.contains(&self.site.inst) {
            return;
        }
        self.emit(move |state| {
            for lane in 0..d.lanes() {
                let number = state.number(d, lane);
                if number.shadow == 0 && state.choices.marks_open() {
                    let bound = format.to_f64(number.bits).abs() + state.ledger.cancelled;
                    let past = Past::Terms(Extent::of_integers(bound));
                    state.set_number(d, lane, Number { past, ..number });
                }
            }
        });
    }
}

//! The kinds of thing that a run of a function could do.

use svesim_exec::{Engine, Place};
use svesim_ir::{Call, Inst, Op, Value};
use svesim_load::is_external;
use svesim_machine::{Float, Operation};

pub trait Survey {
    /// Whether a run could call one of these intrinsics, named without `llvm.` and their types.
    fn calls_any(&self, intrinsics: &[&str]) -> bool;

    /// Whether a run could reach a variable that only its own file can name.
    fn may_use_own_variables(&self) -> bool;

    /// Whether a run could make this operation, with an instruction or by a call.
    fn computes(&self, operation: Float) -> bool;

    /// Whether a run could make an atomic access in IR.
    fn has_atomics(&self) -> bool;

    /// Whether a block may be part of a loop. Machine code is not looked into.
    fn may_loop(&self, block: usize) -> bool;

    /// Whether a run could write to memory at all.
    fn may_write(&self) -> bool;

    /// Whether it is IR with no vectors, no wide integers and no calls that do the work of a loop.
    fn is_scalar(&self) -> bool;
}

impl Survey for Engine<'_> {
    fn is_scalar(&self) -> bool {
        let mut insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        let is_bulk = |call: &Call| {
            let name = call.intrinsic().or(call.name().filter(|it| !self.file.defines(it)));
            name.is_some_and(|it| {
                !it.starts_with("lifetime.") && !it.starts_with("dbg.") && it != "assume"
            })
        };
        self.ir().is_some()
            && self.assembly().next().is_none()
            && !insts.any(|(_, inst)| {
                inst.ty.shape().is_some()
                    || inst.ty.scalar_bits() > Some(64)
                    || matches!(&inst.op, Op::Call(call) if is_bulk(call))
            })
    }

    fn calls_any(&self, intrinsics: &[&str]) -> bool {
        let blocks = self.blocks.iter().filter(|_| self.ir().is_some());
        let mut insts =
            blocks.flat_map(|block| self.block_places(block)).filter_map(|it| self.instruction(it));
        insts.any(|(_, inst)| matches!(&inst.op, Op::Call(call) if call.intrinsic().is_some_and(|it| intrinsics.contains(&it))))
    }

    fn may_use_own_variables(&self) -> bool {
        let Some(module) = self.file.module() else {
            let mut instructions = self.places().filter_map(|place| self.decoded(place));
            return instructions.any(|it| it.operation() == Operation::PcRelative);
        };
        let mut assembly = self.assembly().flat_map(|it| it.instructions());
        let mut found = assembly.any(|it| it.operation() == Operation::PcRelative);
        let insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        for constant in
            insts.flat_map(|(_, inst)| inst.op.operands()).filter_map(Value::as_constant)
        {
            constant.symbols(&mut |name| {
                found |=
                    module.global(name).is_some_and(|it| !it.constant && !is_external(it.linkage));
            });
        }
        found
    }

    fn computes(&self, operation: Float) -> bool {
        let is_it =
            |it: &svesim_machine::Instruction| it.operation() == Operation::Float(operation);
        self.places().any(|place| match (self.instruction(place), self.decoded(place)) {
            (Some((_, Inst { op: Op::Call(call), .. })), _) => called(call) == Some(operation),
            (_, decoded) => decoded.as_ref().is_some_and(is_it),
        }) || self.assembly().flat_map(|it| it.instructions()).any(is_it)
    }

    fn has_atomics(&self) -> bool {
        let mut insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        insts.any(|(_, inst)| match &inst.op {
            Op::Load { access, .. } | Op::Store { access, .. } => access.atomic.is_some(),
            Op::Call(call) => matches!(
                call.intrinsic().and_then(|it| it.strip_prefix("aarch64.")),
                Some("ldxr" | "ldaxr" | "ldxp" | "ldaxp")
            ),
            op => matches!(op, Op::Other { opcode: "atomicrmw" | "cmpxchg", .. }),
        })
    }

    fn may_loop(&self, block: usize) -> bool {
        let start = self.blocks[block].start;
        let (Place::Ir(site), Some((function, _))) = (start, self.instruction(start)) else {
            return true;
        };
        let loops = svesim_ir::Loops::new(function);
        let places = self.block_places(&self.blocks[block]);
        function.block_ids().any(|id| function[id].insts[0] == site.inst && loops.of(id).is_some())
            || self.assembly().any(|it| it.has_loop() && places.contains(&Place::Ir(it.site)))
    }

    fn may_write(&self) -> bool {
        let mut places = self.places();
        places.any(|place| {
            self.instruction(place)
                .is_none_or(|(_, inst)| matches!(inst.op, Op::Store { .. } | Op::Call(_)))
        })
    }
}

/// The square root or the estimate that a call stands for.
fn called(call: &Call) -> Option<Float> {
    let name = call.name()?;
    name.split('.').find_map(|part| match part {
        "sqrt" | "sqrtf" | "sqrtl" | "fsqrt" => Some(Float::SquareRoot),
        "frecpe" => Some(Float::ReciprocalEstimate),
        "frsqrte" => Some(Float::ReciprocalRootEstimate),
        _ => None,
    })
}

//! What can be told of a function by reading the code that it can reach.

use svesim_interp::Site;
use svesim_ir::{Op, Value};

use super::{Block, Engine, Kind, Place};
use crate::program::is_external;

impl<'a> Engine<'a> {
    /// The integers and floats that the function named `entry` mentions, with those that it calls.
    pub fn constants(&self, entry: &str) -> crate::generate::Constants {
        let mut constants = crate::generate::Constants::default();
        constants.wants_exact_floats = self.may_be_rewritten();
        for place in self.blocks.iter().flat_map(|block| self.block_places(block)) {
            match (self.instruction(place), &self.kind, place) {
                (Some((function, inst)), ..) => {
                    constants.add_ir(inst, Some(function).filter(|it| it.name == entry))
                }
                (_, Kind::Machine(function), Place::Machine(pc)) => {
                    constants.add_assembly(&function.text(pc))
                }
                _ => {}
            }
        }
        constants
    }

    pub(super) fn block_places(&self, block: &Block) -> Vec<Place> {
        match (block.start, self.instruction(block.start)) {
            (Place::Ir(site), Some((function, _))) => {
                let insts = function
                    .blocks
                    .iter()
                    .find(|block| block.insts[0] == site.inst)
                    .map(|block| &block.insts[..]);
                insts
                    .unwrap_or_default()
                    .iter()
                    .map(|&inst| Place::Ir(Site { inst, ..site }))
                    .collect()
            }
            (Place::Machine(start), _) => {
                (start..).step_by(4).take(block.length).map(Place::Machine).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The functions of IR that a run could enter, by index, starting with the entry.
    pub fn functions(&self) -> Vec<(usize, &'a svesim_ir::Function)> {
        let (mut functions, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for block in &self.blocks {
            if let (Place::Ir(site), Some((function, _))) =
                (block.start, self.instruction(block.start))
                && seen.insert(site.function)
            {
                functions.push((site.function, function));
            }
        }
        functions
    }

    /// Whether a run could call one of these intrinsics, named without `llvm.` and their types.
    pub fn calls_any(&self, intrinsics: &[&str]) -> bool {
        let blocks = self.blocks.iter().filter(|_| self.ir().is_some());
        let mut insts =
            blocks.flat_map(|block| self.block_places(block)).filter_map(|it| self.instruction(it));
        insts.any(|(_, inst)| matches!(&inst.op, Op::Call(call) if call.intrinsic().is_some_and(|it| intrinsics.contains(&it))))
    }

    /// Whether a run could reach a variable that only its own file can name.
    pub fn may_use_own_variables(&self) -> bool {
        let Some(module) = self.file.module() else {
            let mut places = self.blocks.iter().flat_map(|block| self.block_places(block));
            return places.any(|place| match (&self.kind, place) {
                (Kind::Machine(function), Place::Machine(pc)) => {
                    function.text(pc).starts_with("adr")
                }
                _ => false,
            });
        };
        let mut found = false;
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

    /// Whether a run could make an atomic access in IR.
    pub fn has_atomics(&self) -> bool {
        let mut insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        insts.any(|(_, inst)| match &inst.op {
            Op::Load { access, .. } | Op::Store { access, .. } => access.atomic.is_some(),
            op => matches!(op, Op::Other { opcode: "atomicrmw" | "cmpxchg", .. }),
        })
    }

    /// Whether a block may be part of a loop. Machine code is not looked into.
    pub fn may_loop(&self, block: usize) -> bool {
        let start = self.blocks[block].start;
        let (Place::Ir(site), Some((function, _))) = (start, self.instruction(start)) else {
            return true;
        };
        let loops = svesim_ir::Loops::new(function);
        function.block_ids().any(|id| function[id].insts[0] == site.inst && loops.of(id).is_some())
    }

    /// Whether a run could write to memory at all.
    pub fn may_write(&self) -> bool {
        let mut places = self.blocks.iter().flat_map(|block| self.block_places(block));
        places.any(|place| {
            self.instruction(place)
                .is_none_or(|(_, inst)| matches!(inst.op, Op::Store { .. } | Op::Call(_)))
        })
    }
}

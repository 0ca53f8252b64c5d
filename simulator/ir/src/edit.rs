//! Questions about a function's instructions, and the edits that transforms share.

use rustc_hash::FxHashMap;

use crate::{Block, BlockId, Call, Function, Inst, InstId, Op, Type, Value};

impl Op {
    /// The instructions among the operands, once for each use. Debug information does not count.
    pub fn used_insts(&self) -> impl Iterator<Item = InstId> {
        self.operands().into_iter().filter_map(Value::as_inst)
    }

    /// Names `new` wherever a terminator or a phi names `old`.
    pub fn replace_block(&mut self, old: BlockId, new: BlockId) {
        self.blocks_mut().into_iter().filter(|block| **block == old).for_each(|block| *block = new);
    }
}

impl Function {
    /// The instruction that a value is the result of.
    pub fn definition(&self, value: &Value) -> Option<&Inst> {
        if let Value::Inst(id) = value { Some(&self[*id]) } else { None }
    }

    /// The call that a value is the result of, if it is to the intrinsic with this [base name](Call::intrinsic).
    pub fn intrinsic_call(&self, value: &Value, name: &str) -> Option<&Call> {
        match &self.definition(value)?.op {
            Op::Call(call) if call.intrinsic() == Some(name) => Some(call),
            _ => None,
        }
    }

    /// Searches every block; [`Uses::place`](crate::Uses::place) serves many queries.
    pub fn place_of(&self, id: InstId) -> Option<(BlockId, usize)> {
        self.block_ids().find_map(|block| {
            Some((block, self[block].insts.iter().position(|&listed| listed == id)?))
        })
    }

    /// Adds an empty block, at the end of the text.
    pub fn add_block(&mut self, name: &str) -> BlockId {
        self.blocks.push(Block { name: Some(name.to_owned()), ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn phis(&self, block: BlockId) -> Vec<InstId> {
        self.block_insts(block)
            .take_while(|(_, inst)| matches!(inst.op, Op::Phi(_)))
            .map(|(id, _)| id)
            .collect()
    }

    /// Leads the edges from `predecessors` to `block` through one new block, which merges what they give to its phis.
    pub fn split_predecessors(
        &mut self,
        block: BlockId,
        predecessors: &[BlockId],
        name: &str,
    ) -> BlockId {
        let middle = self.add_block(name);
        for phi in self.phis(block) {
            let Op::Phi(incoming) = &self[phi].op else { continue };
            let (moved, mut kept): (Vec<_>, Vec<_>) =
                incoming.iter().cloned().partition(|(_, from)| predecessors.contains(from));
            let merged = match &moved[..] {
                [(first, _), rest @ ..] if rest.iter().all(|(value, _)| value == first) => {
                    first.clone()
                }
                _ => {
                    let inst = Inst {
                        location: self[phi].location,
                        ..Inst::new(Op::Phi(moved), self[phi].ty.clone())
                    };
                    Value::Inst(self.insert(middle, self[middle].insts.len(), inst))
                }
            };
            kept.push((merged, middle));
            self[phi].op = Op::Phi(kept);
        }
        let branch =
            self.insert(middle, self[middle].insts.len(), Inst::new(Op::Br(block), Type::Void));
        for &from in predecessors {
            let Some(&terminator) = self[from].insts.last() else { continue };
            self[terminator].op.replace_block(block, middle);
            self[branch].location = self[terminator].location;
        }
        middle
    }

    /// Replaces the uses of many instructions in one pass. A replacement may itself be replaced.
    pub fn replace_all(&mut self, replacements: &FxHashMap<InstId, Value>) {
        for inst in &mut self.insts {
            inst.visit_values(&mut |value| {
                while let Some(new) =
                    if let Value::Inst(id) = value { replacements.get(id) } else { None }
                {
                    *value = new.clone();
                }
            });
        }
    }
}

//! The shape of a loop: one latch, which is its only exit, and no cycle but through the header.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{BlockId, Cfg, Dominators, Function, InstId, Loop, Op, Uses, Value};

use super::Refusal;

/// Some of the analyses are quadratic in this.
const MAX_INSTS: usize = 1000;

pub(super) struct Body {
    pub header: BlockId,
    pub latch: BlockId,
    /// Each comes after its predecessors, the back edge aside. So do `insts`.
    pub blocks: Vec<BlockId>,
    pub insts: Vec<InstId>,
    /// The values that are used after the loop.
    pub results: Vec<InstId>,
    /// Of the blocks that some iterations skip.
    pub conditional: FxHashMap<BlockId, Vec<BlockId>>,
    places: FxHashMap<InstId, (BlockId, usize)>,
    /// The instructions of all the function's innermost loops.
    innermost: Rc<FxHashSet<InstId>>,
}

impl Body {
    pub fn new(
        function: &Function,
        (cfg, dominators, uses): (&Cfg, &Dominators, &Uses),
        it: &Loop,
        innermost: Rc<FxHashSet<InstId>>,
    ) -> Result<Self, Refusal> {
        let (header, &[latch]) = (it.header, &it.latches[..]) else {
            return Err("the loop has several latches".into());
        };
        if it.blocks.iter().map(|&block| function[block].insts.len()).sum::<usize>() > MAX_INSTS {
            return Err(format!("the loop has over {MAX_INSTS} instructions"));
        }
        let is_plain = |&block: &BlockId| {
            function.terminator(block).is_some_and(|inst| !matches!(inst.op, Op::Other { .. }))
        };
        if !it.entries.iter().chain(&it.blocks).all(is_plain) {
            return Err("an `invoke`, `callbr` or `indirectbr` leads into the loop".into());
        }
        let leaves = |block| cfg.successors(block).iter().any(|&to| !it.contains(to));
        if it.blocks.iter().any(|&block| leaves(block) != (block == latch)) {
            return Err("the loop has an early exit, or none at its latch".into());
        }

        let (mut blocks, mut placed) = (vec![header], FxHashSet::from_iter([header]));
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            next += 1;
            for &to in cfg.successors(block).iter().filter(|&&to| it.contains(to)) {
                if cfg.predecessors(to).iter().all(|from| placed.contains(from))
                    && placed.insert(to)
                {
                    blocks.push(to);
                }
            }
        }
        if blocks.len() != it.blocks.len() {
            return Err("the loop has irreducible or unreachable control flow".into());
        }

        let (mut insts, mut places, mut conditional) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for &block in &blocks {
            for &id in &function[block].insts {
                places.insert(id, (block, insts.len()));
                insts.push(id);
            }
            if !dominators.dominates(block, latch) {
                let mut predecessors = cfg.predecessors(block).to_vec();
                predecessors.dedup();
                conditional.insert(block, predecessors);
            }
        }
        let escapes = |id: &InstId| uses.users(*id).any(|user| !places.contains_key(&user));
        let results = insts.iter().copied().filter(escapes).collect();
        let body = Self { header, latch, blocks, insts, results, conditional, places, innermost };
        if body.results.iter().any(|&id| body.is_conditional(id)) {
            return Err("unreachable code uses a value of the loop".into());
        }
        Ok(body)
    }

    pub fn contains(&self, id: InstId) -> bool {
        self.places.contains_key(&id)
    }

    /// Whether it is in another loop that may be vectorised, of which only the results remain.
    pub fn is_foreign(&self, id: InstId) -> bool {
        !self.contains(id) && self.innermost.contains(&id)
    }

    /// The instruction of the loop that defines a value; `None` for an invariant.
    pub fn defines(&self, value: &Value) -> Option<InstId> {
        value.as_inst().filter(|&id| self.contains(id))
    }

    pub fn block_of(&self, id: InstId) -> BlockId {
        self.places[&id].0
    }

    pub fn position(&self, id: InstId) -> usize {
        self.places[&id].1
    }

    pub fn is_conditional(&self, id: InstId) -> bool {
        self.conditional.contains_key(&self.block_of(id))
    }

    /// The branch back to the header.
    pub fn branch(&self) -> InstId {
        self.insts[self.insts.len() - 1]
    }

    /// What a phi of the header gets from the latch; `None` for any other instruction.
    pub fn carried<'f>(&self, function: &'f Function, id: InstId) -> Option<&'f Value> {
        let Op::Phi(incoming) = &function[id].op else { return None };
        let (value, _) = incoming.iter().find(|(_, from)| *from == self.latch)?;
        (self.places.get(&id)?.0 == self.header).then_some(value)
    }

    /// What a phi of the header starts as. If the entries differ, the phi stands for that itself.
    pub fn start(&self, function: &Function, id: InstId) -> Value {
        let Op::Phi(incoming) = &function[id].op else { return Value::Inst(id) };
        let mut starts = incoming.iter().filter(|(_, from)| *from != self.latch).map(|it| &it.0);
        match starts.next() {
            Some(first) if starts.all(|other| other == first) => first.clone(),
            _ => Value::Inst(id),
        }
    }
}

//! Control flow as expressions: whether a block is reached, and which edge leads into it.

use rustc_hash::FxHashMap;
use svesim_interp::LaneType;
use svesim_ir::{BlockId, Call, Cfg, Dominators, Function, Loop, Loops, Op};

use super::storage::Meaning;
use crate::preconditions::{Operation, Term, Terms};

/// The most blocks that one decision passes through.
const SPAN: usize = 128;

/// How a block that cannot lead to a return ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doom {
    Undefined,
    /// In a trap, or in a call that does not return.
    Checked,
}

pub(super) fn is_trap(call: &Call) -> bool {
    matches!(call.intrinsic(), Some("trap" | "ubsantrap"))
}

pub(super) struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
    /// Each block comes before its successors, but for the headers of loops.
    pub order: Vec<BlockId>,
    ranks: Vec<usize>,
    dooms: Vec<Option<Doom>>,
    /// For each block that has been read, its successors. The first whose condition holds is taken.
    pub exits: Vec<Vec<(Term, BlockId)>>,
    /// How many edges decisions have followed.
    pub work: usize,
}

/// One walk from a block's dominator down to it.
struct Decision<'a> {
    goal: BlockId,
    terms: &'a mut Terms,
    /// The result for the edge into the goal from each block.
    arrival: &'a dyn Fn(BlockId) -> Meaning,
    /// The result for a path that passes the goal by. With none, such paths are left out.
    miss: Option<Meaning>,
    seen: FxHashMap<BlockId, Option<Meaning>>,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let (cfg, count) = (Cfg::new(function), function.blocks.len());
        let order = cfg.reverse_postorder();
        let (mut ranks, mut dooms) = (vec![usize::MAX; count], vec![None; count]);
        for (rank, &block) in order.iter().enumerate().rev() {
            ranks[block.index()] = rank;
            let calls = || {
                function.block_insts(block).filter_map(|(_, inst)| match &inst.op {
                    Op::Call(call) => Some(call),
                    _ => None,
                })
            };
            let after: Option<Vec<_>> =
                cfg.successors(block).iter().map(|it| dooms[it.index()]).collect();
            let doom = match function.terminator(block).map(|it| &it.op) {
                Some(Op::Unreachable) => Some(Doom::Undefined),
                _ => after.and_then(|all| all.into_iter().max()),
            };
            let may_end = doom.is_some() && calls().any(|it| it.intrinsic().is_none());
            let is_checked = may_end || calls().any(|it| is_trap(it));
            dooms[block.index()] = if is_checked { Some(Doom::Checked) } else { doom };
        }
        let (dominators, loops) = (Dominators::new(&cfg), Loops::new(function));
        Self {
            cfg,
            dominators,
            loops,
            order,
            ranks,
            dooms,
            exits: vec![Vec::new(); count],
            work: 0,
        }
    }

    pub fn doom(&self, block: BlockId) -> Option<Doom> {
        self.dooms[block.index()]
    }

    pub fn dominator(&self, block: BlockId) -> Option<BlockId> {
        self.dominators.immediate(block)
    }

    pub fn precedes(&self, a: BlockId, b: BlockId) -> bool {
        self.ranks[a.index()] < self.ranks[b.index()]
    }

    /// The predecessors that are read before a block.
    pub fn entries(&self, block: BlockId) -> Vec<BlockId> {
        self.cfg
            .predecessors(block)
            .iter()
            .copied()
            .filter(|&it| self.precedes(it, block))
            .collect()
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<&Loop> {
        self.loops.of(block).filter(|it| it.header == block)
    }

    /// Whether a block is reached at some time, given that its dominator is and that no constraint
    /// is broken on the way.
    pub fn reached(&mut self, goal: BlockId, terms: &mut Terms) -> Term {
        let [miss, hit] = [false, true].map(|it| Meaning::Term(terms.truth(it)));
        self.decide(goal, terms, &|_| hit, Some(miss)).term(terms)
    }

    /// The value that depends on the edge by which a block is first entered.
    pub fn merge(
        &mut self,
        goal: BlockId,
        terms: &mut Terms,
        arrival: &dyn Fn(BlockId) -> Meaning,
    ) -> Meaning {
        self.decide(goal, terms, arrival, None)
    }

    fn decide(
        &mut self,
        goal: BlockId,
        terms: &mut Terms,
        arrival: &dyn Fn(BlockId) -> Meaning,
        miss: Option<Meaning>,
    ) -> Meaning {
        let mut decision = Decision { goal, terms, arrival, miss, seen: FxHashMap::default() };
        let result = self.dominator(goal).and_then(|start| self.follow(start, &mut decision));
        self.work += decision.seen.keys().map(|it| self.exits[it.index()].len()).sum::<usize>();
        result.unwrap_or(Meaning::UNKNOWN)
    }

    fn follow(&self, block: BlockId, decision: &mut Decision) -> Option<Meaning> {
        if let Some(&known) = decision.seen.get(&block) {
            return known;
        }
        if decision.seen.len() >= SPAN {
            return Some(Meaning::UNKNOWN);
        }
        decision.seen.insert(block, None);
        let (goal, exits) = (decision.goal, &self.exits[block.index()]);
        let is_taken = |to: BlockId| self.doom(to).is_none() || self.doom(goal).is_some();
        let left = self.loops.of(block).filter(|it| {
            decision.miss.is_some() && exits.iter().any(|&(_, to)| is_taken(to) && !it.contains(to))
        });
        let mut result = None;
        for &(condition, to) in exits.iter().rev().filter(|it| is_taken(it.1)) {
            let here = match to {
                _ if to == goal => Some((decision.arrival)(block)),
                _ if self.precedes(block, to) && self.precedes(to, goal) => {
                    self.follow(to, decision)
                }
                _ => decision.miss,
            };
            let terms = &mut *decision.terms;
            result = match (here, result) {
                (Some(a), Some(b)) if a != b => {
                    // The test of a loop goes each way at some time.
                    let goes_both_ways =
                        left.is_some_and(|it| condition == Term::UNKNOWN || !it.contains(goal));
                    let [a, b] = [a, b].map(|it| it.term(terms));
                    let lane = if a == Term::UNKNOWN { terms[b].lane } else { terms[a].lane };
                    Some(Meaning::Term(match goes_both_ways && lane == LaneType::BOOL {
                        true => terms.or(a, b),
                        false => terms.add(Operation::Select, &[condition, a, b], lane),
                    }))
                }
                _ => here.or(result),
            };
        }
        let result = result.or(decision.miss);
        decision.seen.insert(block, result);
        result
    }
}

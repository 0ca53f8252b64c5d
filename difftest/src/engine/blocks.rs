//! The basic blocks that a function can lead to, for coverage.

use std::collections::{BTreeMap, BTreeSet};

use svesim_machine::{Branch, Executable};

use super::Place;

pub(crate) struct Block {
    pub start: Place,
    /// In instructions, for machine code.
    pub length: usize,
    /// It ends in a trap, so no valid run enters it.
    pub doomed: bool,
    /// The blocks that branch here when two values are equal, which random inputs may never be.
    pub equality_guards: Vec<usize>,
}

pub(super) fn of_ir(program: &svesim_interp::Program) -> Vec<Block> {
    let block = |info: &svesim_interp::BlockInfo| Block {
        start: Place::Ir(info.site),
        length: 0,
        doomed: info.doomed,
        equality_guards: info.equality_guards.clone(),
    };
    program.blocks.iter().map(block).collect()
}

/// Follows direct branches and calls from `entry`.
pub(super) fn of_machine(executable: &Executable, entry: u64) -> Vec<Block> {
    let (mut branches, mut leaders, mut stack) =
        (BTreeMap::new(), BTreeSet::from([entry]), vec![entry]);
    while let Some(pc) = stack.pop() {
        if branches.contains_key(&pc) || !executable.addresses().contains(&pc) {
            continue;
        }
        let branch = executable.branch(pc);
        branches.insert(pc, branch);
        let mut next = executable.successors(pc);
        next.extend(if let Branch::Call(target) = branch { target } else { None });
        if branch != Branch::None {
            leaders.extend(&next);
        }
        stack.extend(next);
    }
    let leaders: Vec<u64> = leaders.into_iter().filter(|pc| branches.contains_key(pc)).collect();
    let (mut blocks, mut guards) = (Vec::new(), Vec::new());
    for (index, &start) in leaders.iter().enumerate() {
        let body = branches.range(start..leaders.get(index + 1).copied().unwrap_or(u64::MAX));
        let (length, (&last, &branch)) =
            body.enumerate().last().unwrap_or((0, (&start, &Branch::Trap)));
        if let Branch::Conditional { target, on_equality: true } = branch
            && let Some(instruction) = executable.instruction(last)
        {
            let taken_if_equal =
                ["b.eq", "cbz"].iter().any(|name| instruction.to_string().starts_with(name));
            guards.push((if taken_if_equal { target } else { last + 4 }, index));
        }
        blocks.push(Block {
            start: Place::Machine(start),
            length: length + 1,
            doomed: branch == Branch::Trap,
            equality_guards: Vec::new(),
        });
    }
    for (to, from) in guards {
        if let Ok(at) = leaders.binary_search(&to) {
            blocks[at].equality_guards.push(from);
        }
    }
    blocks
}

//! The basic blocks that a function can lead to, for coverage.

use std::collections::{BTreeMap, BTreeSet};

use svesim_ir::Module;
use svesim_machine::{Branch, Executable, Program};

use crate::jump_tables::JumpTable;
use crate::run::Place;

pub struct Block {
    pub start: Place,
    /// In instructions.
    pub length: usize,
    /// It ends in a trap or a call that does not return, so no valid run enters it.
    pub doomed: bool,
}

pub(crate) fn of_ir(program: &svesim_interp::Program) -> Vec<Block> {
    let block = |info: &svesim_interp::BlockInfo| Block {
        start: Place::Ir(info.site),
        length: info.length,
        doomed: info.doomed,
    };
    program.blocks.iter().map(block).collect()
}

/// Library functions that never return.
const ENDINGS: [&str; 8] = [
    "abort",
    "exit",
    "_exit",
    "_Exit",
    "__assert_fail",
    "__stack_chk_fail",
    "__cxa_throw",
    "_Unwind_Resume",
];

/// Follows direct branches, jump tables and calls from `entry`. `source` may say which callees never return.
pub(crate) fn of_machine(
    (program, executable): (&Program, &Executable),
    entry: u64,
    source: Option<&Module>,
) -> Vec<Block> {
    let is_ending = |name: &str| {
        let declared = source.and_then(|it| it.function(name));
        ENDINGS.contains(&name) || declared.is_some_and(|it| it.attributes.has("noreturn"))
    };
    let never_returns = |pc: u64, callee: Option<u64>| {
        let before = &program.functions[..program.functions.partition_point(|it| it.address <= pc)];
        let mut aliases =
            before.iter().rev().take_while(|it| it.size == 0 || pc < it.address + it.size);
        aliases.any(|it| it.size > 0 && it.address + it.size == pc + 4)
            || program.stubs().any(|(at, name)| Some(at) == callee && is_ending(name))
    };
    let (mut branches, mut leaders, mut stack) =
        (BTreeMap::new(), BTreeSet::from([entry]), vec![entry]);
    while let Some(pc) = stack.pop() {
        if branches.contains_key(&pc) || !executable.addresses().contains(&pc) {
            continue;
        }
        let branch = executable.branch(pc);
        let ends = matches!(branch, Branch::Call(callee) if never_returns(pc, callee));
        branches.insert(pc, if ends { Branch::Trap } else { branch });
        if ends {
            continue;
        }
        let mut next = executable.successors(pc);
        next.extend(if let Branch::Call(target) = branch { target } else { None });
        if branch == Branch::Indirect {
            next.extend(
                JumpTable::of((program, executable), pc).into_iter().flat_map(|it| it.targets),
            );
        }
        if branch != Branch::None {
            leaders.extend(&next);
        }
        stack.extend(next);
    }
    let leaders: Vec<u64> = leaders.into_iter().filter(|pc| branches.contains_key(pc)).collect();
    let mut blocks = Vec::new();
    for (index, &start) in leaders.iter().enumerate() {
        let body = branches.range(start..leaders.get(index + 1).copied().unwrap_or(u64::MAX));
        let (length, (_, &branch)) =
            body.enumerate().last().unwrap_or((0, (&start, &Branch::Trap)));
        blocks.push(Block {
            start: Place::Machine(start),
            length: length + 1,
            doomed: branch == Branch::Trap,
        });
    }
    blocks
}

//! Pointers to code that differ between the sides and may still mean the same.
//!
//! A compiler may rename an internal function or merge it with another. A pointer to one is taken
//! to match a pointer to any function of the target, and the two are noted as *partners*. The
//! match holds only if the check then compares those.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{Module, Op};

use super::Side;
use crate::code::Code;
use crate::file::File;

/// The interpreter numbers blocks from here, four apart.
const FIRST_BLOCK: u64 = 1 << 32;

#[derive(Default)]
pub(super) struct Functions {
    /// The source's functions that the target may have put another in the place of.
    replaceable: FxHashMap<u64, String>,
    theirs: FxHashMap<u64, String>,
    /// Where each side has the blocks that an `indirectbr` can go to.
    blocks: [Range<u64>; 2],
    partners: Mutex<BTreeSet<[String; 2]>>,
}

impl Functions {
    pub fn new([source, target]: [&File; 2], [ours, theirs]: [&Side; 2]) -> Self {
        let kept: FxHashSet<_> = target.definitions().iter().map(|it| it.name).collect();
        let mut replaceable = starts(source, ours);
        let external: FxHashSet<_> =
            source.definitions().iter().filter(|it| it.external).map(|it| it.name).collect();
        replaceable.retain(|_, name| {
            let unnamed = source.ir_function(name).and_then(|it| it.unnamed_addr.as_deref());
            unnamed == Some("unnamed_addr")
                || !external.contains(&**name) && !kept.contains(&**name)
        });
        let blocks = match (&source.code, &target.code) {
            (Code::Ir(ours), Code::Ir(theirs)) => [blocks(ours), blocks(theirs)],
            (Code::Ir(ours), Code::Machine(_, theirs)) => [blocks(ours), theirs.addresses()],
            (Code::Machine(..), _) => Default::default(),
        };
        Self { replaceable, theirs: starts(target, theirs), blocks, partners: Mutex::default() }
    }

    pub fn are_alike(&self, ours: u64, theirs: u64) -> bool {
        if let (Some(ours), Some(theirs)) = (self.replaceable.get(&ours), self.theirs.get(&theirs))
        {
            let mut partners = self.partners.lock().unwrap_or_else(PoisonError::into_inner);
            partners.insert([ours.clone(), theirs.clone()]);
            return true;
        }
        // A block's address is good only for a branch within its function.
        [ours, theirs].iter().zip(&self.blocks).all(|(at, all)| all.contains(at) && at % 4 == 0)
    }
}

impl Side {
    /// Each function of the source and the target whose pointers have been taken to match so far.
    pub fn partners(&self) -> BTreeSet<[String; 2]> {
        self.functions.partners.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn starts(file: &File, side: &Side) -> FxHashMap<u64, String> {
    match &file.code {
        Code::Ir(module) => (module.definitions())
            .filter_map(|it| Some((*side.addresses.get(&it.name)?, it.name.clone())))
            .collect(),
        Code::Machine(program, _) => {
            program.functions.iter().map(|it| (it.address, it.name.clone())).collect()
        }
    }
}

fn blocks(module: &Module) -> Range<u64> {
    let branching = module.definitions().filter(|function| {
        let mut ends = function.block_ids().filter_map(|it| function.terminator(it));
        ends.any(|it| matches!(it.op, Op::Other { opcode: "indirectbr", .. }))
    });
    FIRST_BLOCK..FIRST_BLOCK + 4 * branching.map(|it| it.blocks.len() as u64).max().unwrap_or(0)
}

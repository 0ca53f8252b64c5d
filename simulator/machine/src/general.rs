//! Runs an instruction that has no short cut, from its meaning.
//!
//! A meaning depends on the vector length, and most decoded words never run. So it is made on first
//! use, and each thread keeps its own.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use svesim_lanes::VectorLength;
use svesim_meaning::Program;
use svesim_memory::Memory;

use crate::concrete::Concrete;
use crate::op::{Exit, Op, Step};
use crate::{Cpu, decode};

/// Enough to decode an instruction again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct General {
    pub(crate) word: u32,
    pub(crate) pc: u64,
}

/// A campaign meets new words without end.
const MOST_KEPT: usize = 1 << 12;
/// One that covers a tile of ZA can take hundreds of kilobytes.
const MOST_BYTES: usize = 16 << 20;

thread_local! {
    static KEPT: RefCell<FxHashMap<(General, VectorLength, VectorLength), Program>> = RefCell::default();
    static KEPT_BYTES: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn run(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (general, vl, svl) = (*op.general(), cpu.vl(), cpu.svl());
    KEPT.with_borrow_mut(|kept| {
        if kept.len() > MOST_KEPT || KEPT_BYTES.get() > MOST_BYTES {
            kept.clear();
            KEPT_BYTES.set(0);
        }
        let instruction = || decode(general.word, general.pc).expect("it has decoded");
        let program = kept.entry((general, vl, svl)).or_insert_with(|| {
            let program = Program::new(&instruction().meaning(vl, svl));
            KEPT_BYTES.set(KEPT_BYTES.get() + program.bytes());
            program
        });
        let mut state = Concrete::new(cpu, memory);
        program.run(&mut state).map_err(Exit::Stop)?;
        state.target.map_or(Ok(()), |target| Err(Exit::Jump(target)))
    })
}

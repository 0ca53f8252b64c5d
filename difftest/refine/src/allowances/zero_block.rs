//! A C library picks some routines only once it has seen the size of `dc zva`'s block.

use svesim_exec::Setup;
use svesim_machine::{Operation, SystemRegister};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "zero-block",
    reason: "A C library has routines that it picks only for processors on which `dc zva` clears 64 \
        bytes, and that do not ask again.",
    scope: "The source is `libc`, and the target is machine code that has `dc zva` and never reads \
        DCZID_EL0. That instruction clears 64 bytes in every trial.",
    note: Note::Function(
        "the target does not read DCZID_EL0, so dc zva is taken to clear 64 bytes",
    ),
};

struct ZeroBlock;

pub(super) fn grant(context: &Context) -> Granted {
    let target = context.target;
    let instructions = || target.places().filter_map(|it| target.decoded(it));
    let applies = context.source.file.is_libc()
        && instructions().any(|it| it.operation() == Operation::ZeroBlock)
        && !instructions().any(|it| it.reads(SystemRegister::DCZID_EL0));
    granted_if(applies, ZeroBlock)
}

impl Allowance for ZeroBlock {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn relax(&self, setup: &mut Setup) {
        setup.platform.zero_block = Some(64);
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}

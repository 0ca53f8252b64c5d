//! An `extern_weak` symbol may be null, but in a trial it never is. So a test of that must stay.

use std::collections::BTreeSet;

use svesim_exec::{Engine, Place};
use svesim_ir::{Linkage, Op};
use svesim_machine::{Instruction, Operand, Operation, Property, Register};

use super::Compared;
use super::live::Dead;

pub(super) fn dropped_test(compared: Compared) -> Option<String> {
    let Compared { source, target, .. } = compared;
    let module = source.file.module()?;
    let is_optional = |name: &str| {
        let linkage = module.function(name).map(|it| it.linkage);
        linkage.or_else(|| Some(module.global(name)?.linkage)) == Some(Linkage::ExternWeak)
    };
    let mut linkages = module
        .functions
        .iter()
        .map(|it| it.linkage)
        .chain(module.globals.iter().map(|it| it.linkage));
    if !linkages.any(|it| it == Linkage::ExternWeak) {
        return None;
    }
    let mut ours = tested(source, compared.places()).into_iter().filter(|it| is_optional(it));
    let name = match target.ir() {
        // MIR takes an address in one instruction and tests it in another.
        Some(_) if !compared.are_ir() => return None,
        Some(_) => {
            let theirs = tested(target, target.places());
            ours.find(|it| !theirs.contains(it))?
        }
        None => ours.next().filter(|_| !tests_an_address(target))?,
    };
    Some(format!("the target does not test whether @{name} exists, and in every trial it does"))
}

/// The symbols in comparisons whose results matter.
fn tested<'a>(engine: &Engine<'a>, places: impl Iterator<Item = Place>) -> BTreeSet<&'a str> {
    let (dead, mut names) = (Dead::of(engine), BTreeSet::new());
    let insts = places.filter(|&it| !dead.contains(it)).filter_map(|it| engine.instruction(it));
    for (_, inst) in insts.filter(|it| matches!(it.1.op, Op::ICmp { .. })) {
        for constant in inst.op.operands().into_iter().filter_map(|it| it.as_constant()) {
            constant.symbols(&mut |name| names.extend([name]));
        }
    }
    names
}

/// Whether machine code tests a register that may hold the address of a symbol. This takes no heed
/// of the order of instructions, or of which symbol it is.
fn tests_an_address(engine: &Engine) -> bool {
    let code: Vec<Instruction> = engine.places().filter_map(|it| engine.decoded(it)).collect();
    // SP stands for the slots that an address may be spilt to.
    let bits = |it: &Instruction| -> Vec<u64> {
        let bit = |register| match register {
            Register::X(n) => 1 << n,
            Register::Sp => 1 << 31,
            _ => 0,
        };
        it.registers().iter().map(|it| bit(it.register)).collect()
    };
    let is_test = |it: &Instruction| {
        it.has(Property::SetsFlags)
            || matches!(
                it.operation(),
                Operation::BranchIfZero
                    | Operation::BranchIfNonzero
                    | Operation::CompareAndBranch
                    | Operation::ConditionalCompare
            )
    };
    let mut holders = 0u64;
    loop {
        let before = holders;
        for it in &code {
            let all = bits(it);
            let Some((&first, rest)) = all.split_first() else { continue };
            if is_test(it) && all.iter().any(|it| it & holders != 0) {
                return true;
            }
            let is_literal = it.operation() == Operation::Load
                && matches!(it.operands().last(), Some(Operand::Label(_)));
            holders |= match it.operation() {
                Operation::Store if first & holders != 0 => rest.last().copied().unwrap_or(0),
                Operation::PcRelative | Operation::MoveKeep => first,
                Operation::Store => 0,
                _ if is_literal || rest.iter().any(|it| it & holders != 0) => first,
                _ => 0,
            };
        }
        if holders == before {
            return false;
        }
    }
}

//! The condition of a branch in machine code.

use svesim_exec::Sampled;
use svesim_lanes::Format;
use svesim_machine::operand::{Condition as Code, Modifier};
use svesim_machine::{
    Executable, Float, Instruction, Operand as Field, Operation, Property, Register, SP, ZR,
};

use crate::condition::{Condition, Operand, Order, Relation};

/// How many instructions before a branch its flags may be set.
const REACH: u64 = 16;

/// When the branch at `pc` is taken, with the instruction that compares and the registers it reads.
pub(crate) fn machine_condition(
    executable: &Executable,
    pc: u64,
) -> Option<(Condition, u64, Vec<Sampled>)> {
    let branch = executable.instruction(pc)?;
    let own = branch.operands();
    let (at, [lhs, rhs], code) = match branch.operation() {
        Operation::BranchIfZero => (pc, [own[0].clone(), Field::Immediate(0)], Code::Eq),
        Operation::BranchIfNonzero => (pc, [own[0].clone(), Field::Immediate(0)], Code::Ne),
        Operation::CompareAndBranch => (pc, [own[1].clone(), own[2].clone()], branch.condition()?),
        test @ (Operation::BranchIfBitClear | Operation::BranchIfBitSet) => {
            let Field::Immediate(bit) = own[1] else { return None };
            let operands = [Operand::Sample(0), Operand::Constant(0)];
            let set = Condition::Holds(Relation::Less, Order::Signed(bit as u32 + 1), operands);
            let taken = set.when(test == Operation::BranchIfBitSet);
            return Some((taken, pc, vec![register(&own[0])?.0]));
        }
        _ => {
            let earlier = (1..=REACH).map(|back| pc - 4 * back);
            let mut earlier = earlier.map_while(|at| Some((at, executable.instruction(at)?)));
            let (at, comparison) = earlier.find(|(_, it)| it.has(Property::SetsFlags))?;
            (at, compared(&comparison)?, branch.condition()?)
        }
    };
    let (first, order) = register(&lhs)?;
    let (second, registers) = match (register(&rhs), rhs) {
        (Some((second, _)), _) => (Operand::Sample(1), vec![first, second]),
        (None, Field::Immediate(value)) => (Operand::Constant(value as u64), vec![first]),
        (None, _) => (Operand::Constant(0), vec![first]),
    };
    let (relation, holds) = match code {
        Code::Eq | Code::Ne => (Relation::Equal, code == Code::Eq),
        Code::Lo | Code::Lt | Code::Mi => (Relation::Less, true),
        Code::Hs | Code::Ge | Code::Pl => (Relation::Less, false),
        Code::Ls | Code::Le => (Relation::AtMost, true),
        Code::Hi | Code::Gt => (Relation::AtMost, false),
        _ => return None,
    };
    // `cbb` and `cbh` compare only part of their registers.
    let is_own = branch.operation() == Operation::CompareAndBranch;
    let order = if is_own { Order::Signed(branch.op().size.bits()) } else { order };
    let order = match (order, code) {
        (Order::Signed(bits), Code::Lo | Code::Hs | Code::Ls | Code::Hi) => Order::Unsigned(bits),
        _ => order,
    };
    let condition = Condition::Holds(relation, order, [Operand::Sample(0), second]);
    Some((condition.when(holds), at, registers))
}

/// The two values that an instruction which sets the flags compares.
pub(crate) fn compared(comparison: &Instruction) -> Option<[Field; 2]> {
    let (skipped, sign) = match comparison.operation() {
        Operation::Subtract => (1, 1),
        Operation::Add => (1, -1),
        Operation::ConditionalCompareNegative => (0, -1),
        Operation::ConditionalCompare
        | Operation::Float(Float::Compare | Float::ConditionalCompare) => (0, 1),
        _ => return None,
    };
    match &comparison.operands()[skipped..] {
        [lhs, Field::Immediate(value), Field::Modifier(Modifier::Lsl(shift)), ..] => {
            Some([lhs.clone(), Field::Immediate(sign * (value << shift))])
        }
        [lhs, Field::Immediate(value), ..] => Some([lhs.clone(), Field::Immediate(sign * value)]),
        [lhs, rhs, ..] => Some([lhs.clone(), rhs.clone()]),
        _ => None,
    }
}

pub(crate) fn register(operand: &Field) -> Option<(Sampled, Order)> {
    let Field::Register(named) = operand else { return None };
    let size = named.size.filter(|_| named.is_scalar)?;
    let integer = Order::Signed(8 * size.bytes() as u32);
    Some(match named.register {
        Register::X(n) => (Sampled::X(n), integer),
        Register::Sp => (Sampled::X(SP), integer),
        Register::Zero => (Sampled::X(ZR), integer),
        Register::V(n) => (Sampled::V(n), Order::Float(Format::of(size)?)),
        _ => return None,
    })
}

//! The value of a term, in a logic whose third value, `None`, is "unknown".

use std::cmp::Ordering;

use svesim_interp::LaneType;
use svesim_ir::{BinaryOp, CastOp, IntPredicate};
use svesim_lanes::Format;
use svesim_lanes::vector::{low_mask, sign_extend};

use super::{Node, Operation, Term, Terms};

impl Terms {
    /// The value of a term that is no variable, from those of its operands.
    #[inline]
    pub fn evaluate(&self, term: Term, [a, b, c]: [Option<u64>; 3]) -> Option<u64> {
        let Node { operation, operands, lane, .. } = self[term];
        let (from, bits) = (self[operands[0]].lane, lane.bits());
        let value = match operation {
            Operation::Unknown | Operation::Argument(_) => return None,
            Operation::Field | Operation::Element(_) => return None,
            Operation::Constant(value) => value,
            Operation::Not => !a?,
            Operation::Binary(BinaryOp::And) if a == Some(0) || b == Some(0) => 0,
            Operation::Binary(BinaryOp::Or) if bits == 1 && (a == Some(1) || b == Some(1)) => 1,
            Operation::Binary(op) => binary(op, a?, b?, lane)?,
            Operation::Cast(op) => cast(op, a?, from, lane)?,
            Operation::Compare(predicate) => compare(predicate, a?, b?, from.bits()).into(),
            Operation::FloatCompare(predicate) => {
                let format = format(from)?;
                let bit = match format.to_f64(a?).partial_cmp(&format.to_f64(b?)) {
                    Some(Ordering::Equal) => 0,
                    Some(Ordering::Greater) => 1,
                    Some(Ordering::Less) => 2,
                    None => 3,
                };
                predicate as u64 >> bit
            }
            Operation::FloatClass(mask) => u64::from(mask) >> class(format(from)?, a?),
            Operation::Select => (if a? == 1 { b } else { c })?,
            Operation::RotateLeft(by) => a? << by | a? >> ((bits - by) % bits),
            Operation::Ones => a?.count_ones().into(),
            Operation::LeadingZeros => (a?.leading_zeros() - (64 - bits)).into(),
            Operation::TrailingZeros => a?.trailing_zeros().min(bits).into(),
        };
        Some(value & low_mask(bits))
    }
}

fn format(lane: LaneType) -> Option<Format> {
    if let LaneType::Float(format) = lane { Some(format) } else { None }
}

fn binary(op: BinaryOp, a: u64, b: u64, lane: LaneType) -> Option<u64> {
    use BinaryOp::*;
    let signed = |value| sign_extend(value, lane.bits());
    let shift = (b < lane.bits().into()).then_some(b);
    let float = |apply: fn(f64, f64) -> f64| {
        format(lane).map(|it| it.nearest(apply(it.to_f64(a), it.to_f64(b))))
    };
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv => signed(a).checked_div(signed(b))? as u64,
        SRem => signed(a).checked_rem(signed(b))? as u64,
        Shl => a << shift?,
        LShr => a >> shift?,
        AShr => (signed(a) >> shift?) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        FAdd => float(|a, b| a + b)?,
        FSub => float(|a, b| a - b)?,
        FMul => float(|a, b| a * b)?,
        FDiv => float(|a, b| a / b)?,
        FRem => float(|a, b| a % b)?,
    })
}

fn cast(op: CastOp, value: u64, from: LaneType, to: LaneType) -> Option<u64> {
    let signed = sign_extend(value, from.bits());
    Some(match op {
        CastOp::SExt => signed as u64,
        CastOp::FpExt | CastOp::FpTrunc => format(to)?.nearest(format(from)?.to_f64(value)),
        CastOp::SiToFp => format(to)?.nearest(signed as f64),
        CastOp::UiToFp => format(to)?.nearest(value as f64),
        CastOp::FpToSi => format(from)?.to_f64(value) as i64 as u64,
        CastOp::FpToUi => format(from)?.to_f64(value) as u64,
        _ => value,
    })
}

fn compare(predicate: IntPredicate, a: u64, b: u64, bits: u32) -> bool {
    use IntPredicate::*;
    let order = match predicate {
        Sgt | Sge | Slt | Sle => sign_extend(a, bits).cmp(&sign_extend(b, bits)),
        _ => a.cmp(&b),
    };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// The bit of a value's class in the mask of `llvm.is.fpclass`.
fn class(format: Format, value: u64) -> u32 {
    if format.is_nan(value) {
        return (!format.is_signalling(value)).into();
    }
    let size = [!format.is_zero(value), !format.is_tiny(value), format.is_infinite(value)];
    let size: u32 = size.into_iter().map(u32::from).sum();
    if value & format.sign() == 0 { 6 + size } else { 5 - size }
}

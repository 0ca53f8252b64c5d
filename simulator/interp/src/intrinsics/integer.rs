//! Target-independent intrinsics on integers that work lane by lane.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::Bits;
use svesim_lanes::integer::{IntBinary, IntCompare, IntUnary};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::LaneType;
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::meaning::{lane, total};

#[derive(Clone, Copy)]
enum Operation {
    /// With the one operand that gives poison.
    Unary(IntUnary, Option<u128>),
    Binary(IntBinary),
    /// An amount past the width gives poison.
    Shift(IntBinary),
    Funnel {
        left: bool,
    },
    /// -1, 0 or 1, in this many bits.
    Order {
        signed: bool,
        bits: u32,
    },
}

impl Operation {
    /// The result, and whether it is poison.
    #[inline(never)]
    fn of<B: Bits>(self, it: &[B]) -> (B, B) {
        let (a, width) = (it[0], it[0].width());
        match self {
            Self::Unary(op, None) => total(op.of(a)),
            Self::Unary(op, Some(poisonous)) => (op.of(a), a.equals(poisonous)),
            Self::Binary(op) => total(op.of(a, it[1])),
            Self::Shift(op) => (op.of(a, it[1]), it[1].uge(width)),
            Self::Funnel { left } => {
                let by = it[2].urem(width);
                let (up, down) =
                    if left { (by, a.like(width) - by) } else { (a.like(width) - by, by) };
                total(a.shl(up) | it[1].lshr(down))
            }
            Self::Order { signed, bits } => {
                total(it[1].less(a, signed).zext(bits) - a.less(it[1], signed).zext(bits))
            }
        }
    }
}

/// The intrinsics that are an instruction on two operands.
pub(super) fn binary_named(name: &str) -> Option<IntBinary> {
    Some(match name {
        "umin" => IntBinary::Umin,
        "umax" => IntBinary::Umax,
        "smin" => IntBinary::Smin,
        "smax" => IntBinary::Smax,
        "uadd.sat" => IntBinary::Uqadd,
        "usub.sat" => IntBinary::Uqsub,
        "sadd.sat" => IntBinary::Sqadd,
        "ssub.sat" => IntBinary::Sqsub,
        "clmul" => IntBinary::Pmul,
        "pext" => IntBinary::Bext,
        "pdep" => IntBinary::Bdep,
        _ => return None,
    })
}

/// What a call does, once it fits the signature.
fn operation(name: &str, call: &Intrinsic) -> Compiled<Option<Operation>> {
    let unary = |op| call.check("N>N").map(|()| Operation::Unary(op, None));
    let flagged = |op, poisonous: fn(u32) -> u128| {
        let ([a], is_strict) = (call.take("Nb>N")?, call.immediate(1)? != 0);
        Ok(Operation::Unary(op, is_strict.then(|| poisonous(a.bits().min(128)))))
    };
    let binary = |operation| call.check("NN>N").map(|()| operation);
    // LLVM still reads `ctlz` and `cttz` from before they had their flag.
    let is_old = matches!(call.args[..], [a] if a.bits() <= 64);
    Ok(Some(match name {
        "abs" => flagged(IntUnary::Abs, |bits| 1 << (bits - 1))?,
        "ctlz" if is_old => unary(IntUnary::Clz)?,
        "cttz" if is_old => unary(IntUnary::Ctz)?,
        "ctlz" => flagged(IntUnary::Clz, |_| 0)?,
        "cttz" => flagged(IntUnary::Ctz, |_| 0)?,
        "ctpop" => unary(IntUnary::Cnt)?,
        "bitreverse" => unary(IntUnary::Rbit)?,
        "bswap" => {
            let whole_pairs = call.args.iter().all(|a| a.bits().is_multiple_of(16));
            require(whole_pairs, "it needs an even number of bytes")?;
            unary(IntUnary::Revb)?
        }
        "sshl.sat" => binary(Operation::Shift(IntBinary::Sqshl))?,
        "ushl.sat" => binary(Operation::Shift(IntBinary::Uqshl))?,
        "fshl" | "fshr" => {
            call.check("NNN>N").map(|()| Operation::Funnel { left: name == "fshl" })?
        }
        "ucmp" | "scmp" => {
            let bits = call.check("NN>I").map(|()| call.results[0].lane.bits())?;
            require(bits > 1, "the result must have at least 2 bits")?;
            Operation::Order { signed: name == "scmp", bits }
        }
        _ => return binary_named(name).map(|op| binary(Operation::Binary(op))).transpose(),
    }))
}

impl Compiler<'_> {
    pub(super) fn integer_intrinsic(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        if let Some(operation) = name.strip_suffix(".with.overflow") {
            return self.with_overflow(operation, call);
        }
        let Some(operation) = operation(name, call)? else { return Ok(None) };
        let (args, lane) = (&call.args, call.results[0].lane);
        let taken = if matches!(operation, Operation::Unary(..)) { 1 } else { args.len() };
        let operands @ [a, b, _] = [0, 1, 2].map(|at| args[at.min(taken - 1)]);
        one(match operation {
            _ if a.bits().max(lane.bits()) > 64 => {
                let strict = matches!(operation, Operation::Unary(_, Some(_)));
                let mark = self.mark();
                let Some(d) = self.wide_intrinsic(name, strict, lane, operands) else {
                    return Ok(None);
                };
                self.means_lanewise(mark, (d, operands), move |it| operation.of(&it))
            }
            Operation::Unary(op, poisonous) => self.one_operand(op, poisonous, a),
            Operation::Binary(op) => self.two_operands(op, a, b),
            _ => {
                let rule = if matches!(operation, Operation::Shift(_)) {
                    Rule::MayPoison
                } else {
                    Rule::Bits
                };
                self.compute(lane, operands, rule, lane!(|it| operation.of(&it)))
            }
        })
    }

    fn one_operand(&mut self, op: IntUnary, poisonous: Option<u128>, a: Slot) -> Slot {
        let (operation, mark) = (Operation::Unary(op, poisonous), self.mark());
        let rule = if poisonous.is_some() { Rule::MayPoison } else { Rule::Bits };
        let kernels = a.kernel_size().and_then(|it| op.kernel(it).zip(IntCompare::Eq.kernel(it)));
        let Some((kernel, equal)) = kernels else {
            return self.compute(a.lane, [a], rule, lane!(|[a]| operation.of(&[a])));
        };
        let d = self.unary_kernel(kernel, a.lane, a);
        if let Some(poisonous) = poisonous {
            self.emit(move |state| state.frame.inherit(d, [a], rule));
            let poisonous = self.computed(a.shape(), |_| poisonous as u64);
            self.poison_where(d, equal, a, poisonous);
        }
        self.means_lanewise(mark, (d, [a]), move |it| operation.of(&it))
    }

    /// For up to 64 bits.
    pub(super) fn two_operands(&mut self, op: IntBinary, a: Slot, b: Slot) -> Slot {
        macro_rules! on_words {
            ($($op:ident)*) => {
                match op {
                    $(IntBinary::$op if a.is_word() => {
                        return self.compute_word(
                            a.lane,
                            [a, b],
                            lane!(|[a, b]| total(IntBinary::$op.of(a, b))),
                        );
                    })*
                    _ => {}
                }
            };
        }
        on_words!(Umin Umax Smin Smax Uqadd Uqsub Sqadd Sqsub);
        match a.kernel_size().and_then(|size| op.kernel(size)) {
            Some(kernel) => self.apply_binary(op, kernel, a, b),
            None => {
                let operation = Operation::Binary(op);
                self.compute(a.lane, [a, b], Rule::Bits, lane!(|[a, b]| operation.of(&[a, b])))
            }
        }
    }

    /// Works in twice the width, where nothing overflows.
    fn with_overflow(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (signed, op) = match name.split_at_checked(1) {
            Some((sign @ ("s" | "u"), op @ ("add" | "sub" | "mul"))) => {
                (sign == "s", BinaryOp::from_name(op))
            }
            _ => return Ok(None),
        };
        let ([a, b], Some(op), none) = (call.take("NN>NP")?, op, Flags::empty()) else {
            return Ok(None);
        };
        let wide = LaneType::Int(2 * a.bits());
        let [wide_a, wide_b] = [a, b].map(|operand| self.resize(signed, none, operand, wide));
        let exact = self.binary(op, none, wide_a, wide_b);
        let result = self.resize(false, none, exact, a.lane);
        let kept = self.resize(signed, none, result, wide);
        Ok(Some(vec![result, self.icmp(IntPredicate::Ne, none, exact, kept)]))
    }
}

//! The inputs that put an instruction on its edge: a comparison at its constant, or flagged
//! arithmetic at the point where it wraps.
//!
//! Each edge is followed back to a parameter, or to a load through one, undoing arithmetic on the
//! way. So `3 * x + 7 > 100` gives 31 for `x`. These are only hints: a wrong one wastes a draw.

use svesim_ir::{
    BinaryOp, CastOp, ConstKind, Constant, Flags, FloatKind, Function, Inst, IntPredicate, Op,
    Type, Value,
};
use svesim_lanes::Format;

/// How many values the walk from one edge may visit.
const FUEL: u32 = 48;
/// How many lanes of a constant are followed one by one.
const LANES: u64 = 16;
/// In a larger function, looking for the stores that a load may read costs too much.
const SEARCHED_INSTRUCTIONS: usize = 500;

/// What is worth trying in one parameter's lanes, or in the memory that it points to.
#[derive(Clone, Default)]
pub struct Aims {
    pub integers: Vec<u64>,
    pub floats: Vec<f64>,
    /// Integers that matter in one lane alone, after its index. Sorted.
    pub by_lane: Vec<(u64, u64)>,
}

impl Aims {
    pub fn merge(&mut self, other: Self) {
        self.integers.extend(other.integers);
        self.integers.sort_unstable();
        self.integers.dedup();
        self.floats.extend(other.floats);
        self.floats.sort_unstable_by(f64::total_cmp);
        self.floats.dedup();
        self.by_lane.extend(other.by_lane);
        self.by_lane.sort_unstable();
        self.by_lane.dedup();
    }

    pub fn add(&mut self, number: Number) {
        match number {
            Number::Integer(value) => self.integers.push(value as u64),
            Number::Float(value) => self.floats.push(value),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Number {
    /// Sign-extended.
    Integer(i64),
    Float(f64),
}

impl Number {
    /// A scalar, or a vector's first lane.
    pub fn of(constant: &Constant) -> Option<Self> {
        Some(match (&constant.kind, constant.ty.scalar()) {
            (ConstKind::Int(int), _) => Self::Integer(int.to_i64()?),
            (ConstKind::Float(bits), Type::Float(kind)) => Self::Float(match kind {
                FloatKind::Half => Format::Half.to_f64(*bits as u64),
                FloatKind::Float => f32::from_bits(*bits as u32).into(),
                FloatKind::Double => f64::from_bits(*bits as u64),
                _ => return None,
            }),
            (ConstKind::Zero, ty) => Self::zero(ty),
            (ConstKind::Splat(lane), _) => Self::of(lane)?,
            (ConstKind::Aggregate(lanes), _) => Self::of(lanes.first()?)?,
            _ => return None,
        })
    }

    fn zero(ty: &Type) -> Self {
        if ty.scalar().is_float() { Self::Float(0.0) } else { Self::Integer(0) }
    }
}

/// A constant's number in one lane, or in the first.
fn number(value: &Value, lane: Option<u64>) -> Option<Number> {
    let constant = value.as_constant()?;
    match (&constant.kind, lane) {
        (ConstKind::Aggregate(lanes), Some(lane)) => Number::of(lanes.get(lane as usize)?),
        _ => Number::of(constant),
    }
}

/// Adds the aims of one instruction of `function`, by parameter.
pub(crate) fn add(function: &Function, inst: &Inst, aims: &mut Vec<Aims>) {
    aims.resize_with(aims.len().max(function.params.len()), Aims::default);
    let lanes = inst.op.operands().into_iter().find_map(|value| match &value.as_constant()?.kind {
        ConstKind::Aggregate(lanes) => Some(LANES.min(lanes.len() as u64)),
        _ => None,
    });
    match lanes {
        Some(lanes) => (0..lanes).for_each(|lane| add_lane(function, inst, aims, Some(lane))),
        None => add_lane(function, inst, aims, None),
    }
}

/// Adds the values of parameters that an instruction tests for equality.
pub(crate) fn add_choices(function: &Function, inst: &Inst, choices: &mut Vec<Aims>) {
    if matches!(
        inst.op,
        Op::Switch { .. } | Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, .. }
    ) {
        add(function, inst, choices);
    }
}

/// Adds the values of parameters that give `value` one number.
pub(crate) fn add_exactly(function: &Function, value: &Value, wanted: i64, aims: &mut Vec<Aims>) {
    aims.resize_with(aims.len().max(function.params.len()), Aims::default);
    Walk { function, aims, lane: None, fuel: FUEL }.value(value, Number::Integer(wanted));
}

fn add_lane(function: &Function, inst: &Inst, aims: &mut [Aims], lane: Option<u64>) {
    let mut aim =
        |value: &Value, wanted| Walk { function, aims, lane, fuel: FUEL }.value(value, wanted);
    let mut meet = |a: &Value, b: &Value| {
        let constant = number(b, lane).or(number(a, lane));
        let wanted = constant.unwrap_or(Number::zero(function.type_of(a)));
        aim(a, wanted);
        aim(b, wanted);
    };
    match &inst.op {
        Op::ICmp { lhs, rhs, .. } if function.type_of(lhs).scalar().is_int() => meet(lhs, rhs),
        Op::FCmp { lhs, rhs, .. } => meet(lhs, rhs),
        Op::Call(call)
            if call.intrinsic().is_some_and(|it| it.contains("min") || it.contains("max")) =>
        {
            if let [.., a, b] = &call.args[..] {
                meet(&a.value, &b.value);
            }
        }
        Op::Switch { value, cases, .. } => {
            cases.iter().filter_map(|case| Number::of(&case.0)).for_each(|case| aim(value, case));
        }
        Op::Binary { .. } | Op::Cast { op: CastOp::Trunc, .. } => {
            let bits = inst.ty.scalar().scalar_bits().filter(|bits| (2..=64).contains(bits));
            let Some(half) = bits.map(|bits| 1i128 << (bits - 1)) else { return };
            let limits = [(Flags::NSW, half), (Flags::NSW, -half), (Flags::NUW, 2 * half)];
            for (_, limit) in limits.into_iter().filter(|(flag, _)| inst.flags.contains(*flag)) {
                let wanted = match inst.op {
                    // The limit itself may not fit, so divide the last value that does.
                    Op::Binary { op: BinaryOp::Mul | BinaryOp::Shl, .. } => {
                        (limit - 1).min(i64::MAX.into())
                    }
                    _ => limit,
                };
                Walk { function, aims, lane, fuel: FUEL }
                    .inst(inst, Number::Integer(wanted as i64));
            }
        }
        _ => {}
    }
}

struct Walk<'a> {
    function: &'a Function,
    aims: &'a mut [Aims],
    /// The lane that the edge is in, if its lanes differ.
    lane: Option<u64>,
    fuel: u32,
}

impl Walk<'_> {
    /// Notes inputs that may give `value` the number that is `wanted`. A pointer stands for what
    /// it points to.
    fn value(&mut self, value: &Value, wanted: Number) {
        let function = self.function;
        match value {
            Value::Param(index) => {
                let aims = &mut self.aims[*index as usize];
                aims.add(wanted);
                if let (Some(lane), Number::Integer(wanted)) = (self.lane, wanted) {
                    aims.by_lane.push((lane, wanted as u64));
                }
            }
            Value::Inst(id) if self.fuel > 0 => {
                self.fuel -= 1;
                self.inst(&function[*id], wanted);
            }
            _ => {}
        }
    }

    fn inst(&mut self, inst: &Inst, wanted: Number) {
        match &inst.op {
            Op::Binary { op, lhs, rhs } => match (number(lhs, self.lane), number(rhs, self.lane)) {
                (_, Some(constant)) => self.value(lhs, undo(*op, constant, wanted, false)),
                (Some(constant), _) => self.value(rhs, undo(*op, constant, wanted, true)),
                // One operand may do it alone, if the other changes nothing.
                _ => {
                    let neutral = match op {
                        BinaryOp::Mul | BinaryOp::UDiv | BinaryOp::SDiv => Number::Integer(1),
                        BinaryOp::FMul | BinaryOp::FDiv => Number::Float(1.0),
                        BinaryOp::And => Number::Integer(-1),
                        _ => Number::zero(&inst.ty),
                    };
                    self.value(lhs, wanted);
                    self.value(rhs, neutral);
                }
            },
            Op::Cast { op, value } => self.value(
                value,
                match (op, wanted) {
                    (CastOp::SiToFp | CastOp::UiToFp, Number::Float(it)) => {
                        Number::Integer(it as i64)
                    }
                    (CastOp::FpToSi | CastOp::FpToUi, Number::Integer(it)) => {
                        Number::Float(it as f64)
                    }
                    _ => wanted,
                },
            ),
            Op::FNeg(value) => {
                self.value(value, undo(BinaryOp::FSub, Number::Float(0.0), wanted, true))
            }
            Op::Load { ptr, .. } => {
                self.value(ptr, wanted);
                let function = self.function;
                let is_small = function.insts.len() <= SEARCHED_INSTRUCTIONS;
                for (_, other) in function.instructions().take_while(|_| is_small) {
                    match &other.op {
                        Op::Store { value, ptr: to, .. } if to == ptr => self.value(value, wanted),
                        _ => {}
                    }
                }
            }

            Op::Gep { base: value, .. }
            | Op::ExtractElement { vector: value, .. }
            | Op::ExtractValue { aggregate: value, .. } => self.value(value, wanted),
            Op::ICmp { .. } | Op::FCmp { .. } => {}
            // Anything else is taken to pass on one of its operands, or to load through it.
            op => {
                let wanted = undo_intrinsic(inst, wanted, self.lane).unwrap_or(wanted);

                for value in
                    op.operands().into_iter().filter(|it| !matches!(it, Value::Metadata(_)))
                {
                    let lane = self.function.type_of(value).scalar();
                    if lane == inst.ty.scalar() || lane.is_ptr() {
                        self.value(value, wanted);
                    }
                }
            }
        }
    }
}

/// A first argument that gives about `wanted`, for the integer intrinsics that change its size.
fn undo_intrinsic(inst: &Inst, wanted: Number, lane: Option<u64>) -> Option<Number> {
    let (Op::Call(call), Number::Integer(value)) = (&inst.op, wanted) else { return None };
    let bits = inst.ty.scalar().scalar_bits().filter(|bits| (1..=64).contains(bits))?;
    let (second, count) = (|| number(&call.args.get(1)?.value, lane), u32::try_from(value).ok());
    Some(Number::Integer(match call.intrinsic()? {
        "bitreverse" => value.reverse_bits() >> (64 - bits),
        "bswap" => value.swap_bytes() >> (64 - bits),
        "ctpop" => !(-1i64).checked_shl(count?).unwrap_or(0),
        "cttz" => 1i64.checked_shl(count?).unwrap_or(0),
        "ctlz" => (bits - 1).checked_sub(count?).map_or(0, |shift| 1 << shift),
        "uadd.sat" | "sadd.sat" => return Some(undo(BinaryOp::Add, second()?, wanted, false)),
        "usub.sat" | "ssub.sat" => return Some(undo(BinaryOp::Sub, second()?, wanted, false)),
        _ => return None,
    }))
}

/// An operand that gives about `wanted` beside `constant`, which is on the right unless `is_left`.
fn undo(op: BinaryOp, constant: Number, wanted: Number, is_left: bool) -> Number {
    use BinaryOp::*;
    match (constant, wanted) {
        (Number::Integer(constant), Number::Integer(wanted)) => Number::Integer(match op {
            Add => wanted.wrapping_sub(constant),
            Sub if is_left => constant.wrapping_sub(wanted),
            Sub => wanted.wrapping_add(constant),
            Xor => wanted ^ constant,
            Mul => wanted.checked_div(constant).unwrap_or(wanted),
            UDiv | SDiv if !is_left => wanted.wrapping_mul(constant),
            Shl if !is_left => wanted.wrapping_shr(constant as u32),
            LShr | AShr if !is_left => wanted.wrapping_shl(constant as u32),
            _ => wanted,
        }),
        (Number::Float(constant), Number::Float(wanted)) => {
            let operand = match op {
                FAdd => wanted - constant,
                FSub if is_left => constant - wanted,
                FSub => wanted + constant,
                FMul => wanted / constant,
                FDiv if is_left => constant / wanted,
                FDiv => wanted * constant,
                _ => wanted,
            };
            // The bits of a NaN that arithmetic makes depend on the host.
            Number::Float(if operand.is_nan() { wanted } else { operand })
        }
        _ => wanted,
    }
}

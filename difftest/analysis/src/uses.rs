//! What IR does with its arguments, which tells the types that C gave them.

use rustc_hash::FxHashMap;
use svesim_exec::Engine;
use svesim_interp::{LaneType, Shape};
use svesim_ir::{BinaryOp, CastOp, Flags, Function, IntPredicate, Op, Type, Value};

/// Of one parameter.
#[derive(Clone, Copy, Default)]
pub struct Use {
    /// For a pointer, the type that is most often read through it, or else indexed or written.
    pub element: Option<LaneType>,
    /// How many more instructions take it, or its elements, for signed than for unsigned.
    pub sign: i32,
}

pub struct Uses {
    pub params: Vec<Use>,
}

/// Sets of the first 64 parameters.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origins {
    /// Those that a value points into.
    points: u64,
    /// Those that it is, or is an element of.
    is: u64,
    /// For an `alloca`, the same two for what it holds.
    holds: [u64; 2],
}

impl std::ops::BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let holds = [0, 1].map(|it| self.holds[it] | other.holds[it]);
        Self { points: self.points | other.points, is: self.is | other.is, holds }
    }
}

/// By function and value.
#[derive(Default)]
struct Flow {
    origins: FxHashMap<(usize, Value), Origins>,
    has_grown: bool,
}

impl Flow {
    fn of(&self, function: usize, value: &Value) -> Origins {
        self.origins.get(&(function, value.clone())).copied().unwrap_or_default()
    }

    fn add(&mut self, function: usize, value: Value, more: Origins) {
        if more != Origins::default() {
            let origins = self.origins.entry((function, value)).or_default();
            self.has_grown |= *origins | more != *origins;
            *origins = *origins | more;
        }
    }

    fn spread(&mut self, (index, function): (usize, &Function), all: &[(usize, &Function)]) {
        for (id, inst) in function.instructions() {
            let of = |value| self.of(index, value);
            let any =
                || inst.op.operands().into_iter().map(of).fold(Origins::default(), |a, b| a | b);
            let origins = match &inst.op {
                Op::Gep { base, .. } => Origins { points: of(base).points, ..Origins::default() },
                Op::Phi(_) | Op::Freeze(_) | Op::ShuffleVector { .. } => any(),
                Op::Select { if_true, if_false, .. } => of(if_true) | of(if_false),
                Op::ExtractElement { vector, .. } => of(vector),
                Op::Load { ptr, .. } => {
                    let Origins { points, holds, .. } = of(ptr);
                    Origins { points: holds[0], is: holds[1] | points, holds: [0; 2] }
                }
                Op::Store { value, ptr: ptr @ Value::Inst(slot), .. }
                    if matches!(function[*slot].op, Op::Alloca { .. }) =>
                {
                    let Origins { points, is, .. } = of(value);
                    self.add(
                        index,
                        ptr.clone(),
                        Origins { holds: [points, is], ..Origins::default() },
                    );
                    continue;
                }
                Op::Call(call) => match all.iter().find(|it| call.name() == Some(&it.1.name)) {
                    Some(&(callee, _)) => {
                        for (at, arg) in (0..).zip(&call.args) {
                            self.add(callee, Value::Param(at), self.of(index, &arg.value));
                        }
                        continue;
                    }
                    None if is_load(&inst.op) => Origins { is: any().points, ..Origins::default() },
                    None => continue,
                },
                _ => continue,
            };
            self.add(index, Value::Inst(id), origins);
        }
    }
}

fn is_load(op: &Op) -> bool {
    match op {
        Op::Call(call) => {
            call.intrinsic().is_some_and(|it| it.contains("load") || it.contains(".ld"))
        }
        op => matches!(op, Op::Load { .. }),
    }
}

/// How strongly an instruction takes its operands for signed.
fn sign(op: &Op, flags: Flags) -> i32 {
    use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    match op {
        Op::Cast { op: CastOp::SExt | CastOp::SiToFp, .. } => 2,
        Op::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } if !flags.contains(Flags::NNEG) => -2,
        Op::Binary { op: BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr, .. } => 1,
        Op::Binary { op: BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr, .. } => -1,
        Op::Binary { .. } if flags.contains(Flags::NSW) => 1,
        Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, .. } => -1,
        Op::ICmp { predicate: Sgt | Sge | Slt | Sle, .. } => 1,
        Op::ICmp { predicate: Ugt | Uge | Ult | Ule, .. } => -1,
        _ => 0,
    }
}

impl Uses {
    /// Of a side that is IR.
    pub fn of(engine: &Engine) -> Self {
        let (functions, mut flow) = (engine.functions(), Flow::default());
        let Some(&(entry, Function { params, .. })) = functions.first() else {
            return Self { params: Vec::new() };
        };
        for (at, param) in (0..64).zip(params) {
            let [points, is] = if param.ty.is_ptr() { [1 << at, 0] } else { [0, 1 << at] };
            flow.add(entry, Value::Param(at), Origins { points, is, holds: [0; 2] });
        }
        while std::mem::take(&mut flow.has_grown) {
            functions.iter().for_each(|&it| flow.spread(it, &functions));
        }
        let lane = |ty: &Type| {
            let lane = Shape::of(ty, engine.vl).ok()?.first()?.lane;
            matches!(lane, LaneType::Int(8 | 16 | 32 | 64) | LaneType::Float(_)).then_some(lane)
        };
        let (mut signs, mut votes) =
            (vec![0; params.len()], vec![Vec::<(LaneType, u64)>::new(); params.len()]);
        let members = |set: u64| (0..params.len().min(64)).filter(move |it| set >> it & 1 == 1);
        for &(index, function) in &functions {
            for (_, inst) in function.instructions() {
                let mut operands = inst.op.operands();
                // The amount of a shift has a type of its own.
                operands.truncate(
                    if matches!(inst.op, Op::Binary { op: BinaryOp::AShr | BinaryOp::LShr, .. }) {
                        1
                    } else {
                        8
                    },
                );
                let origins = operands
                    .into_iter()
                    .fold(Origins::default(), |all, it| all | flow.of(index, it));
                members(origins.is).for_each(|it| signs[it] += sign(&inst.op, inst.flags));
                let (lane, weight) = match &inst.op {
                    _ if origins.points == 0 => continue,
                    op if is_load(op) => (lane(&inst.ty), 1 << 32),
                    Op::Store { value, .. } => (lane(function.type_of(value)), 1 << 16),
                    Op::Gep { source, .. } if !matches!(source, Type::Struct(_)) => {
                        // Optimised IR indexes by bytes.
                        let lane = lane(source);
                        (lane, if lane == Some(LaneType::Int(8)) { 1 } else { 1 << 8 })
                    }
                    _ => continue,
                };
                for (at, lane) in members(origins.points).filter_map(|it| Some((it, lane?))) {
                    match votes[at].iter_mut().find(|it| it.0 == lane) {
                        Some(vote) => vote.1 += weight,
                        None => votes[at].push((lane, weight)),
                    }
                }
            }
        }
        let element = |votes: Vec<(LaneType, u64)>| {
            votes.into_iter().rev().max_by_key(|it| it.1).map(|it| it.0)
        };
        Self {
            params: votes
                .into_iter()
                .zip(signs)
                .map(|(votes, sign)| Use { element: element(votes), sign })
                .collect(),
        }
    }
}

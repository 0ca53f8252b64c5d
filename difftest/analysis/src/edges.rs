//! The conditional branches that lead into blocks, each with the means to watch what decides it.

use rustc_hash::FxHashMap;
use svesim_exec::{Engine, MachineProbe, Place, Probe};
use svesim_ir::{BinaryOp, CastOp, FloatPredicate, Function, IntPredicate, Op, Type, Value};
use svesim_lanes::VectorLength;
use svesim_load::Code;
use svesim_machine::Branch;

use crate::condition::{Condition, Miss, Operand, Order, Relation};
use crate::machine_condition::machine_condition;

/// How far a condition is followed through `and`, `or` and the like.
const DEPTH: u32 = 6;
const MOST_SAMPLES: usize = 1 << 12;

/// A conditional branch from one block into another.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// Its first point has the condition's values. In machine code the second is where the edge leads.
    pub probe: Probe,
    condition: Condition,
    /// The samples that one visit gives.
    width: usize,
}

impl Edge {
    /// The nearest of the visits that these samples record.
    pub fn nearest(&self, samples: &[u64]) -> Option<Miss> {
        let visits = samples.chunks_exact(self.width.max(1));
        visits.filter_map(|visit| self.condition.miss(visit)).min_by_key(Miss::rank)
    }
}

/// The edges into the blocks that are `wanted`, as far as their conditions can be read.
pub fn edges(engine: &Engine, wanted: impl Fn(usize) -> bool) -> Vec<Edge> {
    let key = |place| match place {
        Place::Ir(site) => (site.function as u64) << 32 | u64::from(site.inst.0),
        Place::Machine(pc) => pc,
    };
    let wanted = engine.blocks.iter().enumerate().filter(|&(at, _)| wanted(at));
    let wanted: FxHashMap<u64, usize> = wanted.map(|(at, block)| (key(block.start), at)).collect();
    let wanted = |place| wanted.get(&key(place)).copied();
    let leaving = |from: usize| match (engine.ir(), &engine.file.code, engine.blocks[from].start) {
        (Some(program), Code::Ir(module), Place::Ir(site)) => {
            let function = &module.functions[site.function];
            let block = function.blocks.iter().find(|block| block.insts[0] == site.inst)?;
            let op = &function[*block.insts.last()?].op;
            let mut successors: Vec<_> = op.blocks().into_iter().copied().collect();
            successors.sort_unstable_by_key(|block| block.0);
            successors.dedup();
            let edge = |next: svesim_ir::BlockId| {
                let to = wanted(Place::Ir(svesim_interp::Site {
                    inst: function[next].insts[0],
                    ..site
                }))?;
                let mut reader = Reader { function, values: Vec::new() };
                let condition = reader.terminator(op, next)?;
                let width = reader.values.len();
                let probe = Probe::Ir(program.probe(&[(from, reader.values)], MOST_SAMPLES)?);
                Some(Edge { from, to, probe, condition, width })
            };
            Some(successors.into_iter().filter_map(edge).collect::<Vec<_>>())
        }
        (_, Code::Machine(_, executable), Place::Machine(start)) => {
            let last = start + 4 * (engine.blocks[from].length as u64 - 1);
            let Branch::Conditional { target } = executable.branch(last) else {
                return None;
            };
            let edge = |(next, taken)| {
                let to = wanted(Place::Machine(next))?;
                let (condition, comparison, registers) = machine_condition(executable, last)?;
                let (condition, width) = (condition.when(taken), registers.len());
                let probe = Probe::Machine(MachineProbe::new(
                    vec![(comparison, registers), (next, Vec::new())],
                    MOST_SAMPLES,
                ));
                Some(Edge { from, to, probe, condition, width })
            };
            Some([(target, true), (last + 4, false)].into_iter().filter_map(edge).collect())
        }
        _ => None,
    };
    (0..engine.blocks.len()).filter_map(leaving).flatten().collect()
}

/// Reads a condition of IR, and lists the values that it needs.
struct Reader<'a> {
    function: &'a Function,
    values: Vec<&'a Value>,
}

impl<'a> Reader<'a> {
    fn terminator(&mut self, op: &'a Op, next: svesim_ir::BlockId) -> Option<Condition> {
        match op {
            Op::CondBr { condition, if_true, .. } => {
                Some(self.boolean(condition, DEPTH)?.when(*if_true == next))
            }
            Op::Switch { value, default, cases } => {
                let (order, value) = (self.order(value, false)?, self.operand(value)?);
                // The default is taken when no case that leads elsewhere is.
                let chosen = cases.iter().filter(|(_, to)| (*to == next) != (*default == next));
                let equal = chosen.filter_map(|(case, _)| {
                    let operands = [value, Operand::Constant(case.uniform_u64()?)];
                    Some(Condition::Holds(Relation::Equal, order, operands))
                });
                Some(Condition::Any(equal.collect()).when(*default != next))
            }
            _ => None,
        }
    }

    fn operand(&mut self, value: &'a Value) -> Option<Operand> {
        let Some(constant) = value.as_constant() else {
            self.values.push(value);
            return Some(Operand::Sample(self.values.len() - 1));
        };
        Some(Operand::Constant(match constant.kind {
            svesim_ir::ConstKind::Float(bits) => bits as u64,
            _ => constant.uniform_u64().unwrap_or(0),
        }))
    }

    fn order(&self, value: &Value, signed: bool) -> Option<Order> {
        let shapes =
            svesim_interp::Shape::of(self.function.type_of(value), VectorLength::MIN).ok()?;
        match shapes.first()?.lane {
            svesim_interp::LaneType::Float(format) => Some(Order::Float(format)),
            lane if lane.bits() > 64 => None,
            lane if signed => Some(Order::Signed(lane.bits())),
            lane => Some(Order::Unsigned(lane.bits())),
        }
    }

    /// The condition under which an integer is not zero.
    fn boolean(&mut self, value: &'a Value, depth: u32) -> Option<Condition> {
        let op = match value {
            Value::Inst(id) if depth > 0 => Some(&self.function[*id].op),
            _ => None,
        };
        let (constant, depth) =
            (|value: &Value| value.as_constant()?.uniform_u64(), depth.saturating_sub(1));
        let is_bool = *self.function.type_of(value) == Type::I1;
        let understood = op.and_then(|op| match op {
            Op::ICmp { predicate: it @ (IntPredicate::Eq | IntPredicate::Ne), lhs, rhs }
                if constant(rhs) == Some(0) =>
            {
                Some(self.boolean(lhs, depth)?.when(*it == IntPredicate::Ne))
            }
            Op::ICmp { predicate, lhs, rhs } => {
                use IntPredicate::*;
                let order = self.order(lhs, matches!(predicate, Sgt | Sge | Slt | Sle))?;
                let relation = match predicate {
                    Eq | Ne => Relation::Equal,
                    Ult | Slt | Uge | Sge => Relation::Less,
                    Ule | Sle | Ugt | Sgt => Relation::AtMost,
                };
                let holds =
                    Condition::Holds(relation, order, [self.operand(lhs)?, self.operand(rhs)?]);
                Some(holds.when(matches!(predicate, Eq | Ult | Slt | Ule | Sle)))
            }
            Op::FCmp { predicate, lhs, rhs } => {
                use FloatPredicate::*;
                let order @ Order::Float(format) = self.order(lhs, true)? else { return None };
                let (relation, other) = match predicate {
                    Uno | Ord | True | False => {
                        (Relation::Equal, Operand::Constant(format.default_nan()))
                    }
                    Oeq | Ueq | One | Une => (Relation::Equal, self.operand(rhs)?),
                    Olt | Ult | Oge | Uge => (Relation::Less, self.operand(rhs)?),
                    Ole | Ule | Ogt | Ugt => (Relation::AtMost, self.operand(rhs)?),
                };
                let holds = Condition::Holds(relation, order, [self.operand(lhs)?, other]);
                Some(holds.when(matches!(predicate, Uno | Oeq | Ueq | Olt | Ult | Ole | Ule)))
            }
            Op::Freeze(value) | Op::Cast { op: CastOp::ZExt | CastOp::SExt, value } => {
                self.boolean(value, depth)
            }
            Op::Call(call) if call.intrinsic().is_some_and(|name| name.starts_with("expect")) => {
                self.boolean(&call.args.first()?.value, depth)
            }
            _ if !is_bool => None,
            Op::Binary { op: BinaryOp::Xor, lhs, rhs } if constant(rhs) == Some(1) => {
                Some(self.boolean(lhs, depth)?.when(false))
            }
            Op::Binary { op: BinaryOp::And, lhs, rhs } => {
                self.both(lhs, rhs, depth).map(Condition::All)
            }
            Op::Binary { op: BinaryOp::Or, lhs, rhs } => {
                self.both(lhs, rhs, depth).map(Condition::Any)
            }
            Op::Select { condition, if_true, if_false } if constant(if_false) == Some(0) => {
                self.both(condition, if_true, depth).map(Condition::All)
            }
            Op::Select { condition, if_true, if_false } if constant(if_true) == Some(1) => {
                self.both(condition, if_false, depth).map(Condition::Any)
            }
            _ => None,
        });
        understood.or_else(|| {
            let operands = [self.operand(value)?, Operand::Constant(0)];
            Some(Condition::Holds(Relation::Unequal, self.order(value, false)?, operands))
        })
    }

    fn both(&mut self, a: &'a Value, b: &'a Value, depth: u32) -> Option<Vec<Condition>> {
        Some(vec![self.boolean(a, depth)?, self.boolean(b, depth)?])
    }
}

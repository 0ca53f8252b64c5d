//! All the comparisons of integers and addresses in some code, with one probe for them and its blocks.

use svesim_exec::{Engine, JumpTable, MachineProbe, Place, Probe, Sampled};
use svesim_interp::Visits;
use svesim_ir::{Inst, Op, Value};
use svesim_lanes::vector::sign_extend;
use svesim_load::Code;
use svesim_machine::operand::Modifier;
use svesim_machine::{Branch, Instruction, Operand as Field, Operation};

use crate::condition::{Operand, Order};
use crate::machine_condition::{compared, register};

/// The most cases of one `switch` or table that count as its edges.
const MOST_CASES: usize = 64;

pub struct Comparison {
    pub block: usize,
    /// The gaps at which its outcome changes.
    pub edges: Vec<i64>,
    point: usize,
    operands: [Operand; 2],
    bits: u32,
    /// Of the second operand, to the left.
    shift: u32,
}

impl Comparison {
    /// How far its first operand was above its second, at its first visit.
    pub fn gap(&self, visits: &Visits) -> Option<i64> {
        let [a, b] = self.operands.map(|operand| match operand {
            Operand::Sample(at) => visits.samples[self.point].get(at).copied(),
            Operand::Constant(value) => Some(value),
        });
        Some(sign_extend(a?.wrapping_sub(b? << self.shift), self.bits))
    }

    /// Whether its operands were the addresses of inputs, or as far apart as two of those.
    pub fn is_of_addresses(&self, visits: &Visits) -> bool {
        self.gap(visits).is_some_and(|gap| gap.unsigned_abs() >> 36 != 0)
            || self.operands.iter().all(|operand| match *operand {
                Operand::Sample(at) => {
                    visits.samples[self.point].get(at).is_some_and(|&it| (it as i64) >> 40 > 0)
                }
                Operand::Constant(_) => false,
            })
    }

    /// The operand that is one.
    pub fn constant(&self) -> Option<u64> {
        self.operands
            .iter()
            .find_map(|it| if let Operand::Constant(value) = *it { Some(value) } else { None })
    }
}

pub struct Comparisons {
    /// Its first points are the engine's blocks.
    pub probe: Probe,
    /// In the order of the blocks.
    pub all: Vec<Comparison>,
}

impl Comparisons {
    pub fn of(engine: &Engine) -> Self {
        let mut all = Vec::new();
        let probe = match engine.ir() {
            Some(program) => {
                let points: Vec<_> = (0..engine.blocks.len())
                    .map(|block| (block, of_ir(engine, block, &mut all)))
                    .collect();
                Probe::Ir(program.probe(&points, 1).expect("each value can be probed"))
            }
            None => {
                let starts = engine.blocks.iter().map(|it| (address(it.start), Vec::new()));
                let mut points: Vec<_> = starts.collect();
                (0..engine.blocks.len())
                    .for_each(|block| of_machine(engine, block, &mut points, &mut all));
                Probe::Machine(MachineProbe::new(points, 1))
            }
        };
        Self { probe, all }
    }
}

fn address(place: Place) -> u64 {
    if let Place::Machine(pc) = place { pc } else { 0 }
}

/// A test for conflicts also changes its answer where the addresses are a vector apart.
fn edges(engine: &Engine, is_conflict: bool) -> Vec<i64> {
    let vector = 16 * i64::from(engine.vl.vscale());
    if is_conflict { vec![0, vector, -vector] } else { vec![0] }
}

/// The two values that an instruction compares, or the one that it switches on, and the edges.
fn ir_operands<'f>(
    engine: &Engine,
    inst: &'f Inst,
) -> Option<(&'f Value, Option<&'f Value>, Vec<i64>)> {
    match &inst.op {
        Op::ICmp { lhs, rhs, .. } => Some((lhs, Some(rhs), vec![0])),
        Op::Switch { value, cases, .. } => {
            let cases = cases.iter().filter_map(|it| it.0.uniform_u64()).take(MOST_CASES);
            Some((value, None, cases.map(|it| it as i64).collect()))
        }
        Op::Call(call) => {
            let name = call.intrinsic()?;
            let is = |starts: &[&str]| starts.iter().any(|it| name.starts_with(it));
            let is_conflict =
                is(&["loop.dependence", "aarch64.sve.whilewr", "aarch64.sve.whilerw"]);
            let compares = is(&[
                "umin",
                "umax",
                "smin",
                "smax",
                "usub.sat",
                "get.active",
                "aarch64.sve.while",
            ]);
            let [a, b, ..] = &call.args[..] else { return None };
            (is_conflict || compares)
                .then(|| (&a.value, Some(&b.value), edges(engine, is_conflict)))
        }
        _ => None,
    }
}

/// Adds those of a block of IR, and gives the values that they need.
fn of_ir<'a>(engine: &Engine<'a>, block: usize, all: &mut Vec<Comparison>) -> Vec<&'a Value> {
    let (mut values, program) = (Vec::new(), engine.ir());
    for (function, inst) in engine
        .block_places(&engine.blocks[block])
        .into_iter()
        .filter_map(|it| engine.instruction(it))
    {
        let Some((lhs, rhs, edges)) = ir_operands(engine, inst) else { continue };
        let ty = function.type_of(lhs);
        let bits = if ty.is_ptr() { Some(64) } else { ty.scalar_bits().filter(|_| ty.is_int()) };
        let Some(bits @ 2..=64) = bits else { continue };
        let mut operand = |value: &'a Value| match value.as_constant() {
            Some(constant) => Some(Operand::Constant(constant.uniform_u64().unwrap_or(0))),
            None => program?.can_probe(block, value).then(|| {
                values.push(value);
                Operand::Sample(values.len() - 1)
            }),
        };
        if let Some((a, b)) = operand(lhs).zip(rhs.map_or(Some(Operand::Constant(0)), operand)) {
            all.push(Comparison { block, edges, point: block, operands: [a, b], bits, shift: 0 });
        }
    }
    values
}

fn machine_operands(instruction: &Instruction) -> Option<[Field; 2]> {
    let operands = instruction.operands();
    match instruction.operation() {
        Operation::BranchIfZero | Operation::BranchIfNonzero => {
            Some([operands[0].clone(), Field::Immediate(0)])
        }
        Operation::CompareAndBranch => Some([operands[1].clone(), operands[2].clone()]),
        _ if instruction.mnemonic().starts_with("while") => {
            let mut scalars = operands.iter().filter(|it| register(it).is_some()).cloned();
            Some([scalars.next()?, scalars.next()?])
        }
        _ => compared(instruction).filter(|_| instruction.has(svesim_machine::Property::SetsFlags)),
    }
}

fn of_machine(
    engine: &Engine,
    block: usize,
    points: &mut Vec<(u64, Vec<Sampled>)>,
    all: &mut Vec<Comparison>,
) {
    let Code::Machine(program, executable) = &engine.file.code else { return };
    for pc in engine.block_places(&engine.blocks[block]).into_iter().map(address) {
        let Some(instruction) = executable.instruction(pc) else { continue };
        let (point, zero) = (points.len(), Operand::Constant(0));
        if instruction.branch() == Branch::Indirect
            && let Some(JumpTable { targets, index: Some((load, index)) }) =
                JumpTable::of((program, executable), pc)
        {
            let edges = (0..targets.len().min(MOST_CASES) as i64).collect();
            points.push((load, vec![Sampled::X(index)]));
            all.push(Comparison {
                block,
                edges,
                point,
                operands: [Operand::Sample(0), zero],
                bits: 32,
                shift: 0,
            });
        }
        let Some([lhs, rhs]) = machine_operands(&instruction) else { continue };
        let Some((first, Order::Signed(bits))) = register(&lhs) else { continue };
        let is_branch = instruction.operation() == Operation::CompareAndBranch;
        let bits = if is_branch { instruction.op().size.bits() } else { bits };
        let (second, registers) = match (register(&rhs), rhs) {
            (Some((second, _)), _) => (Operand::Sample(1), vec![first, second]),
            (None, Field::Immediate(value)) => (Operand::Constant(value as u64), vec![first]),
            (None, _) => continue,
        };
        let shift = match instruction.operands().last() {
            Some(&Field::Modifier(Modifier::Lsl(shift) | Modifier::Extend { shift, .. }))
                if registers.len() == 2 =>
            {
                shift.into()
            }
            _ => 0,
        };
        let edges =
            edges(engine, ["whilewr", "whilerw"].contains(&instruction.mnemonic().as_str()));
        points.push((pc, registers));
        all.push(Comparison {
            block,
            edges,
            point,
            operands: [Operand::Sample(0), second],
            bits,
            shift,
        });
    }
}

//! What the programs themselves say of the inputs that are worth trying.

use svesim_exec::Engine;
use svesim_ir::{ConstKind, Constant, Flags, Function, Inst, Op};
use svesim_machine::operand::Modifier;
use svesim_machine::{Instruction, Operand, Operation};

use crate::addresses;
use crate::aims::{self, Aims, Number};

/// The numbers that the programs mention, and those that they lead one to expect.
#[derive(Clone, Default)]
pub struct Constants {
    pub mentioned: Aims,
    /// By parameter.
    aims: Vec<Aims>,
    /// Those of them that a `switch` or an equality asks for.
    choices: Vec<Aims>,
    /// The addresses of the unknown functions that a pointer is expected to be.
    pub functions: Vec<u64>,
    /// Fast-math leaves open whatever rounds.
    pub wants_exact_floats: bool,
}

impl Constants {
    /// Those of the function named `entry`, and of the functions that it calls.
    pub fn of(engine: &Engine, entry: &str) -> Self {
        let rewrites = Flags::REASSOC | Flags::ARCP | Flags::AFN;
        let wants_exact_floats =
            engine.fast_math().is_some_and(|it| it.anywhere.intersects(rewrites));
        let mut constants = Self { wants_exact_floats, ..Self::default() };
        for place in engine.places() {
            if let Some((function, inst)) = engine.instruction(place) {
                constants.add_ir(inst, Some(function).filter(|it| it.name == entry));
                constants.functions.extend(addresses::functions(engine, inst));
                if function.name == entry
                    && let Some((index, wanted)) = addresses::index_of_null(engine, function, inst)
                {
                    aims::add_exactly(function, index, wanted, &mut constants.choices);
                }
            } else if let Some(instruction) = engine.decoded(place) {
                constants.add_machine(&instruction);
            }
        }
        engine.assembly().flat_map(|it| it.instructions()).for_each(|it| constants.add_machine(it));
        constants
    }

    /// `entry` is the function that holds `inst`, if its parameters are the trial's.
    fn add_ir(&mut self, inst: &Inst, entry: Option<&Function>) {
        let operands = inst.op.operands();
        operands
            .iter()
            .filter_map(|value| value.as_constant())
            .for_each(|constant| self.add(constant));
        if let Op::Switch { cases, .. } = &inst.op {
            cases.iter().for_each(|(case, _)| self.add(case));
        }
        if let Some(function) = entry {
            aims::add(function, inst, &mut self.aims);
            aims::add_choices(function, inst, &mut self.choices);
        }
    }

    fn add(&mut self, constant: &Constant) {
        match (&constant.kind, Number::of(constant)) {
            (ConstKind::Aggregate(lanes), _) => {
                lanes.iter().take(16).for_each(|lane| self.add(lane))
            }
            (ConstKind::Zero, _) | (_, None) => {}
            (_, Some(number)) => self.mentioned.add(number),
        }
    }

    fn add_machine(&mut self, instruction: &Instruction) {
        let numbers: Vec<_> = instruction.shown_integers().into_iter().map(|n| n as u64).collect();
        let shifts_left =
            |operand: &Operand| matches!(operand, Operand::Modifier(Modifier::Lsl(1..)));
        match numbers[..] {
            // A wide constant is built from its low end up.
            [part, shift @ ..64] if instruction.operation() == Operation::MoveKeep => {
                let low = self.mentioned.integers.last().map_or(0, |low| low & !(0xffff << shift));
                self.mentioned.integers.push(low | part << shift);
            }
            [value, shift @ ..64] if instruction.operands().iter().any(shifts_left) => {
                self.mentioned.integers.push(value << shift)
            }
            ref numbers => self.mentioned.integers.extend(numbers),
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.mentioned.merge(other.mentioned);
        self.functions.extend(other.functions);
        self.wants_exact_floats |= other.wants_exact_floats;
        for (ours, theirs) in [(&mut self.aims, other.aims), (&mut self.choices, other.choices)] {
            ours.resize_with(ours.len().max(theirs.len()), Aims::default);
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
        }
        self
    }

    /// A parameter with no aims of its own, as in machine code, takes any number that is mentioned.
    pub fn aims(&self, param: usize) -> &Aims {
        if self.has_aims(param) { &self.aims[param] } else { &self.mentioned }
    }

    /// The codes that a parameter selects by, such as FourCCs. No small draw would meet one.
    pub fn codes(&self, param: usize) -> Vec<u64> {
        let choices = self.choices.get(param).into_iter().flat_map(|it| &it.integers).copied();
        choices.filter(|&it| (it as i64).unsigned_abs() > 4096).collect()
    }

    pub fn has_aims(&self, param: usize) -> bool {
        self.aims.get(param).is_some_and(|it| it.integers.len() + it.floats.len() > 0)
    }
}

//! What the instructions of a statement read and write, from their meanings, and what follows along
//! its branches.

use std::collections::BTreeMap;

use svesim_lanes::VectorLength;
use svesim_machine::{Branch, Instruction, Operation, Property, SystemRegister};
use svesim_meaning::{Node, Place};

use super::code::Code;
use super::registers::{Bank, Register, Registers};

pub(super) struct Step {
    /// `None` where a run stops.
    pub instruction: Option<Instruction>,
    pub reads: Registers,
    pub writes: Registers,
    pub writes_za: bool,
    /// What may be read from here on before it is written, the outputs included.
    pub live: Registers,
    /// What may have been written on the way here.
    pub written: Registers,
    successors: Vec<u64>,
}

impl Step {
    fn new(instruction: Option<Instruction>, successors: Vec<u64>) -> Self {
        let [reads, writes, live, written] = [Registers::NONE; 4];
        let mut step =
            Self { instruction, reads, writes, writes_za: false, live, written, successors };
        let Some(instruction) = instruction else { return step };
        // No length changes which registers it uses.
        let graph = instruction.meaning(VectorLength::MIN, VectorLength::MIN);
        if graph.unmodelled().is_some() {
            step.describe_by_hand(&instruction);
        }
        for (value, node) in &graph.nodes {
            match *node {
                Node::Read(Place::X(n)) if svesim_lanes::Bits::width(*value) <= 32 => {
                    step.reads |= Registers::low_half(n) - step.writes
                }
                Node::Read(place) => step.reads |= registers(place) - step.writes,
                Node::Write(Place::Zt0, _) | Node::WriteZa { .. } => step.writes_za = true,
                Node::Write(place, _) => step.writes |= registers(place),
                _ => {}
            }
        }
        step
    }

    /// For the few instructions that have no meaning.
    fn describe_by_hand(&mut self, instruction: &Instruction) {
        let named = instruction.registers().into_iter();
        let named = Vec::from_iter(named.filter_map(|it| Register::of(it.register)));
        let all = |named: &[Register]| Registers::from_iter(named.iter().copied());
        match (instruction.operation(), &named[..]) {
            (Operation::LoadFirstFault | Operation::LoadNonFault, [loaded, rest @ ..]) => {
                (self.reads, self.writes) =
                    (all(rest) | Register::Ffr, all(&[*loaded, Register::Ffr]))
            }
            (Operation::ReadSystemRegister, _) => self.writes = all(&named),
            _ => self.reads = all(&named),
        }
        let is_za_alone =
            matches!(instruction.operands()[..], [svesim_machine::Operand::Keyword("za")]);
        if instruction.operation() == Operation::SwitchMode && !is_za_alone
            || instruction.writes(SystemRegister::SVCR)
        {
            self.writes = Registers::VECTORS | Registers::PREDICATES | Register::Ffr;
        }
        if instruction.has(Property::SetsFlags) {
            self.writes |= Register::Flags;
        }
    }

    pub fn operation(&self) -> Operation {
        self.instruction.map_or(Operation::Other, |it| it.operation())
    }
}

pub(super) fn registers(place: Place) -> Registers {
    match place {
        Place::X(n) => Register::In(Bank::X, n).into(),
        Place::Z(n) => Register::In(Bank::Z, n).into(),
        Place::P(Place::FFR, _) => Register::Ffr.into(),
        Place::P(n, _) => Register::In(Bank::P, n).into(),
        Place::Flag(at) => Registers::flag(at),
        _ => Registers::NONE,
    }
}

/// The instructions that a run could come to, by address.
pub(super) struct Flow(pub BTreeMap<u64, Step>);

impl Flow {
    pub fn new(code: &Code, outputs: Registers) -> Self {
        let executable = &code.executable;
        let all = || executable.addresses().step_by(4);
        let (mut steps, mut pending) = (BTreeMap::new(), vec![code.entry]);
        while let Some(pc) = pending.pop() {
            if steps.contains_key(&pc) {
                continue;
            }
            let runs = executable.runs_at(pc) && !code.exits.contains(&pc);
            let successors = match executable.branch(pc) {
                _ if !runs => Vec::new(),
                Branch::Call(Some(callee)) => vec![callee],
                Branch::Call(None) | Branch::Indirect => all().collect(),
                Branch::Return => all()
                    .filter(|&it| matches!(executable.branch(it), Branch::Call(_)))
                    .map(|it| it + 4)
                    .collect(),
                _ => executable.successors(pc),
            };
            pending.extend(&successors);
            steps.insert(pc, Step::new(executable.instruction(pc).filter(|_| runs), successors));
        }
        let mut flow = Self(steps);
        while flow.spread(code, outputs) {}
        flow
    }

    /// Carries `written` forwards and `live` backwards, and says whether either grew.
    fn spread(&mut self, code: &Code, outputs: Registers) -> bool {
        let (addresses, mut has_grown) = (Vec::from_iter(self.0.keys().copied()), false);
        for pc in &addresses {
            let (written, successors) =
                (self.0[pc].written | self.0[pc].writes, self.0[pc].successors.clone());
            for next in successors {
                let next = self.0.get_mut(&next).expect("it was followed");
                has_grown |= !(written - next.written).is_empty();
                next.written |= written;
            }
        }
        for pc in addresses.iter().rev() {
            let after = match code.exits.contains(pc) {
                true => outputs,
                false => self.0[pc].successors.iter().map(|it| self.0[it].live).collect(),
            };
            let step = self.0.get_mut(pc).expect("it is a key");
            let live = (after - step.writes) | step.reads;
            has_grown |= std::mem::replace(&mut step.live, live) != live;
        }
        has_grown
    }

    pub fn instructions(&self) -> impl Iterator<Item = (u64, &Instruction)> {
        self.0.iter().filter_map(|(&pc, step)| Some((pc, step.instruction.as_ref()?)))
    }

    pub fn has(&self, is_wanted: impl Fn(&Instruction) -> bool) -> bool {
        self.instructions().any(|it| is_wanted(it.1))
    }

    pub fn reads(&self) -> Registers {
        self.0.values().map(|it| it.reads).collect()
    }

    pub fn writes(&self) -> Registers {
        self.0.values().map(|it| it.writes).collect()
    }

    pub fn has_loop(&self) -> bool {
        self.0.iter().any(|(pc, step)| step.successors.iter().any(|next| next <= pc))
    }
}

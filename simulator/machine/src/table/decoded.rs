//! A word that has found its row.

use std::fmt;

use svesim_features::Requires;
use svesim_lanes::{ElementSize, VectorLength};
use svesim_meaning::{Bits, Failure, Graph, Value};

use super::extract;
use super::operand::{Address, Condition, NamedRegister, Operand, Register, SystemRegister};
use super::operation::{Operation, Property};
use super::print::{print, print_with};
use super::row::{Movprfx, Row, Spelling, last_clause};
use super::syntax::{Bank, Kind, Role, each_operand, name_of};
use crate::LaneOperation;
use crate::cpu::ZR;
use crate::definition::Machine;
use crate::general::{self, General};
use crate::isa::base::copy_set::next_stage;
use crate::op::{Exit, Op, Run, element_size, run};

const ALLOCATED: &str = "an allocated word has no reserved operand";

/// Where control can go from an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// On to the next instruction.
    None,
    Always(u64),
    /// To `target` or on to the next.
    Conditional {
        target: u64,
    },
    /// To a function, named if the call is direct, and later back to the next instruction.
    Call(Option<u64>),
    Indirect,
    Return,
    /// Nowhere: the instruction traps.
    Trap,
}

/// A word, with its row and its address. A row's semantics read their operands from it.
#[derive(Clone, Copy)]
pub struct Decoded {
    row: &'static Row,
    word: u32,
    pc: u64,
    /// The length for which its meaning is being recorded.
    recording: Option<[VectorLength; 2]>,
}

/// An allocated instruction. It displays as llvm-mc prints it.
#[derive(Clone, Copy)]
pub struct Instruction {
    decoded: Decoded,
    op: Op,
}

impl Row {
    /// The instruction, if `word` is one of this row's encodings.
    pub fn decode(&'static self, word: u32, pc: u64) -> Option<Instruction> {
        if !self.fixed.matches(word) {
            return None;
        }
        let parsed = self.parsed();
        let mut allocated = parsed.conditions.iter().all(|condition| condition.holds(word))
            && parsed.scope.values.iter().all(|(_, expr)| expr.value(word).is_some());
        each_operand(&parsed.spellings[0].nodes, &mut |operand| {
            allocated = allocated
                && operand.value.value(word).is_some_and(|value| match &operand.kind {
                    Kind::Names(names) => name_of(names, value).is_some(),
                    Kind::Register(Bank::Scalar(size), _) => {
                        size.value(word).and_then(element_size).is_some()
                    }
                    _ => true,
                });
        });
        let decoded = allocated.then_some(Decoded { row: self, word, pc, recording: None })?;
        let mut instruction = Instruction { decoded, op: (self.member.lower)(&decoded)? };
        if instruction.is_unpredictable() {
            instruction.op.run = run!(|_, _, _| {
                Err(Exit::undefined(
                    "is unpredictable: an instruction names one register twice, or one that it must not".to_owned(),
                ))
            });
        }
        Some(instruction)
    }
}

impl Decoded {
    fn find(&self, name: &str) -> Option<i64> {
        self.row.parsed().scope.find(name)?.value(self.word)
    }

    /// The value of a field or a definition.
    pub(crate) fn get(&self, name: &str) -> i64 {
        self.find(name).unwrap_or_else(|| panic!("`{}` has no `{name}`", self.row.syntax()))
    }

    pub(crate) fn flag(&self, name: &str) -> bool {
        self.get(name) != 0
    }

    /// The element size that the field or definition `size` gives.
    pub(crate) fn size(&self) -> ElementSize {
        self.size_of("size")
    }

    pub(crate) fn size_of(&self, name: &str) -> ElementSize {
        element_size(self.get(name))
            .unwrap_or_else(|| panic!("`{}` has a bad `{name}`", self.row.syntax()))
    }

    pub(crate) fn has(&self, property: Property) -> bool {
        let mut stated = self.row.parsed().properties.iter();
        stated.any(|(it, condition)| *it == property && condition.holds(self.word))
    }

    pub(crate) fn pc(&self) -> u64 {
        self.pc
    }

    /// The address that is `imm` bytes from the instruction.
    pub(crate) fn target(&self) -> u64 {
        self.pc.wrapping_add_signed(self.get("imm"))
    }

    /// Says what the instruction means. `define` runs only when that is asked for.
    pub(crate) fn means(&self, define: impl FnOnce(&Machine)) {
        if let Some([vl, svl]) = self.recording {
            define(&Machine { vl, svl, operands: self.operands() });
            // So that one which does nothing has a meaning too.
            Value::truth(true);
        }
    }

    /// The operation of a row that has only its meaning, and no short cut.
    pub(crate) fn general(&self, define: impl FnOnce(&Machine)) -> Option<Op> {
        self.means(define);
        Some(self.op(run!(general::run)).with(General { word: self.word, pc: self.pc }))
    }

    /// What [`op`](Self::op) fills in.
    pub(crate) fn operands(&self) -> Op {
        self.op(run!(|_, _, _| Ok(())))
    }

    /// An operation with the registers of the row's syntax, and with `imm`, `size` and `index` if
    /// the row has those names.
    pub(crate) fn op(&self, run: Run) -> Op {
        let mut op = Op::new(run);
        op.imm = self.find("imm").unwrap_or(0);
        op.index = self.find("index").unwrap_or(0) as u8;
        op.size = self.find("size").and_then(element_size).unwrap_or(op.size);
        each_operand(&self.row.parsed().spellings[0].nodes, &mut |operand| {
            let Kind::Register(bank, role) = &operand.kind else { return };
            let number = match (bank, operand.value.value(self.word).unwrap_or(0) as u8) {
                (Bank::General { sp: false, .. }, 31) => ZR,
                (_, number) => number,
            };
            match role {
                Role::D => op.d = number,
                Role::Dn => (op.d, op.n) = (number, number),
                Role::Dm => (op.d, op.m) = (number, number),
                Role::Da => (op.d, op.a) = (number, number),
                Role::N => op.n = number,
                Role::M => op.m = number,
                Role::A => op.a = number,
                Role::G => op.g = number,
                Role::Other => {}
            }
        });
        op
    }
}

impl Instruction {
    pub fn row(&self) -> &'static Row {
        self.decoded.row
    }

    pub fn word(&self) -> u32 {
        self.decoded.word
    }

    pub fn op(&self) -> &Op {
        &self.op
    }

    /// What it does at one vector length.
    pub fn meaning(&self, vl: VectorLength, svl: VectorLength) -> Graph {
        let fail = |failure| Graph::record(|| Value::truth(true).fail(failure));
        if self.is_unpredictable() {
            return fail(Failure::Undefined("is unpredictable".into()));
        }
        let decoded = Decoded { recording: Some([vl, svl]), ..self.decoded };
        match Graph::record(|| _ = (self.row().member.lower)(&decoded)) {
            graph if graph.nodes.is_empty() => fail(Failure::Unmodelled(self.mnemonic().into())),
            graph => graph,
        }
    }

    /// The features and the modes in which this word is legal.
    pub fn requires(&self) -> Requires {
        let more = self.row().parsed().also_needs.iter();
        more.filter(|(_, condition)| condition.holds(self.word()))
            .fold(self.row().requires(), |requires, &(feature, _)| requires.and(feature))
    }

    /// Whether Arm leaves the result open, as when a load writes back to its own destination.
    pub fn is_unpredictable(&self) -> bool {
        self.row()
            .parsed()
            .unpredictable
            .as_ref()
            .is_some_and(|condition| condition.holds(self.word()))
    }

    pub fn branch(&self) -> Branch {
        last_clause!(self.row().clauses, Branch)
            .map_or(Branch::None, |branch| branch(&self.decoded))
    }

    pub fn operation(&self) -> Operation {
        let mut stated = self.row().parsed().operations.iter().rev();
        stated.find(|(_, condition)| condition.holds(self.word())).expect("the first holds").0
    }

    pub fn has(&self, property: Property) -> bool {
        self.decoded.has(property)
    }

    /// What its kernel computes. `None` if it has no kernel, or one that is no lane operation.
    pub fn lane_operation(&self) -> Option<LaneOperation> {
        self.op.lane_operation()
    }

    /// Arm's name for it, which is never an alias: `subs` for `cmp`.
    pub fn mnemonic(&self) -> String {
        let own = self.own_spelling();
        print(&own.nodes[..own.mnemonic], self.word()).expect(ALLOCATED)
    }

    /// The operands of its [`mnemonic`](Self::mnemonic), with the defaults of those that are not
    /// printed. So all words of a row have as many. The condition of `b.ne` comes first.
    pub fn operands(&self) -> Vec<Operand> {
        let own = self.own_spelling();
        let (mnemonic, rest) = own.nodes.split_at(own.mnemonic);
        let mut operands = extract::operands(rest, self.word(), self.decoded.pc);
        operands.splice(..0, extract::condition_in(mnemonic, self.word()).map(Operand::Condition));
        operands
    }

    /// The registers in its operands, in order, but for the zero register. A list gives all of its
    /// members, and a register that is named twice comes twice.
    pub fn registers(&self) -> Vec<NamedRegister> {
        let operands = self.operands();
        let all = operands.iter().flat_map(Operand::registers);
        all.filter(|named| named.register != Register::Zero).collect()
    }

    /// Its operand in brackets. A literal load has a label instead.
    pub fn address(&self) -> Option<Address> {
        let address = |operand| if let Operand::Address(it) = operand { Some(it) } else { None };
        self.operands().into_iter().find_map(address)
    }

    pub fn condition(&self) -> Option<Condition> {
        let condition =
            |operand| if let Operand::Condition(it) = operand { Some(it) } else { None };
        self.operands().into_iter().find_map(condition)
    }

    /// Whether it is an `mrs` of this register.
    pub fn reads(&self, register: SystemRegister) -> bool {
        self.operation() == Operation::ReadSystemRegister
            && matches!(self.operands()[..], [_, Operand::System(read)] if read == register)
    }

    pub fn writes(&self, register: SystemRegister) -> bool {
        self.operation() == Operation::WriteSystemRegister
            && matches!(self.operands()[..], [Operand::System(written), _] if written == register)
    }

    /// What a processor must have. LLVM assembles the uses of SVCR for any, since code may guard them.
    pub fn requires_to_run(&self) -> Requires {
        let uses_svcr = self.operation() == Operation::SwitchMode
            || self.reads(SystemRegister::SVCR)
            || self.writes(SystemRegister::SVCR);
        if uses_svcr { self.requires().and(svesim_features::Feature::Sme) } else { self.requires() }
    }

    /// The size in memory of each element that it transfers. `None` if there are no elements, as
    /// when all of a Z or P register is transferred.
    pub fn memory_size(&self) -> Option<ElementSize> {
        let operation = self.operation();
        let stated = self.decoded.find("msz").or_else(|| self.decoded.find("size"));
        element_size(stated.filter(|_| operation.reads_memory() || operation.writes_memory())?)
    }

    /// The integers that its text shows after a `#`. An alias has them as a programmer would think
    /// of them: `mov x0, #-2` has -2, where its `movn` has 1.
    pub fn shown_integers(&self) -> Vec<i64> {
        self.preferred(|spelling| {
            let mut integers = Vec::new();
            extract::shown_integers(&spelling.nodes, self.word(), &mut integers).map(|()| integers)
        })
    }

    /// The text in the row's own syntax, and then in every alias whose condition holds.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        let (word, spellings) = (self.word(), &self.row().parsed().spellings);
        let apt = spellings.iter().filter(move |spelling| spelling.condition.holds(word));
        apt.filter_map(move |spelling| print(&spelling.nodes, word))
    }

    /// Its text, with a name for the address that it refers to.
    pub fn with_label(&self, label: &str) -> String {
        self.preferred(|spelling| print_with(&spelling.nodes, self.word(), Some(label)))
    }

    fn own_spelling(&self) -> &'static Spelling {
        &self.row().parsed().spellings[0]
    }

    /// What `read` makes of the spelling that llvm-mc prints. It refuses one with a reserved operand.
    fn preferred<T>(&self, read: impl Fn(&Spelling) -> Option<T>) -> T {
        let aliases = self.row().parsed().spellings[1..].iter();
        let apt = aliases.filter(|alias| alias.printed && alias.condition.holds(self.word()));
        apt.chain([self.own_spelling()]).find_map(read).expect(ALLOCATED)
    }

    /// If this is a `movprfx` or starts a copy or a set, the rule that it and `next` break, which
    /// makes them unpredictable.
    pub fn broken_pairing(&self, next: Option<&Instruction>) -> Option<&'static str> {
        if next_stage(self).is_some_and(|word| next.is_none_or(|next| next.word() != word)) {
            return Some("the three instructions of a copy or a set are out of order, or unlike");
        }
        let role = |instruction: &Instruction| last_clause!(instruction.row().clauses, Movprfx);
        if role(self) != Some(Movprfx::Is) {
            return None;
        }
        let Some(next) = next.filter(|next| role(next) == Some(Movprfx::Accepts)) else {
            return Some("the instruction after `movprfx` is not destructive");
        };
        let registers = next.registers();
        let is_destination = |role| matches!(role, Role::D | Role::Dn | Role::Dm | Role::Da);
        let overlaps = |named: &&NamedRegister| {
            [Register::Z(self.op.d), Register::V(self.op.d)].contains(&named.register)
        };
        // Zm does not count, for a shift by wide elements has the size of what it shifts.
        let vectors = registers
            .iter()
            .filter(|named| matches!(named.register, Register::Z(_)) && named.role != Role::M);
        if next.op.d != self.op.d {
            Some("the instruction after `movprfx` has another destination")
        } else if registers.iter().filter(overlaps).any(|named| !is_destination(named.role)) {
            Some("the instruction after `movprfx` also reads its destination as another source")
        } else if !self.registers().iter().any(|named| named.role == Role::G) {
            None
        } else if registers.iter().all(|named| named.predication.is_none()) {
            Some("the instruction after a predicated `movprfx` is not predicated")
        } else if next.op.g != self.op.g {
            Some("the instruction after `movprfx` has another governing predicate")
        } else if vectors.filter_map(|named| named.size.map(ElementSize::bytes)).max()
            != Some(self.op.size.bytes())
        {
            Some("the instruction after `movprfx` has another element size")
        } else {
            None
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.preferred(|spelling| print(&spelling.nodes, self.word())))
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:08x} {self}", self.word())
    }
}

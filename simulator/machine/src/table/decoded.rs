//! A word that has found its row.

use std::fmt;

use svesim_features::Requires;
use svesim_lanes::ElementSize;

use super::print::{NamedRegister, Printed, Register, print};
use super::row::{Movprfx, Row, last_clause};
use super::syntax::{Bank, Kind, Role, each_operand, name_of};
use crate::cpu::ZR;
use crate::op::{Exit, Op, Run, element_size, run};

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
        let decoded = allocated.then_some(Decoded { row: self, word, pc })?;
        let mut instruction = Instruction { decoded, op: (self.member.lower)(&decoded)? };
        if instruction.is_unpredictable() {
            instruction.op.run = run!(|_, _, _| {
                Err(Exit::undefined(
                    "is unpredictable: an instruction names one register twice".to_owned(),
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

    pub(crate) fn pc(&self) -> u64 {
        self.pc
    }

    /// The address that is `imm` bytes from the instruction.
    pub(crate) fn target(&self) -> u64 {
        self.pc.wrapping_add_signed(self.get("imm"))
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

    /// The registers in the operands, in order, with those that an alias leaves out. A list gives
    /// all of its members, and a register that is named twice comes twice.
    pub fn registers(&self) -> Vec<NamedRegister> {
        self.unaliased().registers
    }

    /// The text in the row's own syntax, and then in every alias whose condition holds.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        let (word, spellings) = (self.word(), &self.row().parsed().spellings);
        let apt = spellings.iter().filter(move |spelling| spelling.condition.holds(word));
        apt.filter_map(move |spelling| Some(print(&spelling.nodes, word)?.text))
    }

    fn unaliased(&self) -> Printed {
        let printed = print(&self.row().parsed().spellings[0].nodes, self.word());
        printed.expect("an allocated word has no reserved operand")
    }

    /// If this is a `movprfx`, the rule that it and `next` break, which makes them unpredictable.
    pub fn broken_pairing(&self, next: Option<&Instruction>) -> Option<&'static str> {
        let role = |instruction: &Instruction| last_clause!(instruction.row().clauses, Movprfx);
        if role(self) != Some(Movprfx::Is) {
            return None;
        }
        let Some(next) = next.filter(|next| role(next) == Some(Movprfx::Accepts)) else {
            return Some("the instruction after `movprfx` is not destructive");
        };
        let Printed { text, registers } = next.unaliased();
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
        } else if !text.contains('/') {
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
        let aliases = self.row().parsed().spellings[1..].iter();
        let mut apt = aliases.filter(|alias| alias.printed && alias.condition.holds(self.word()));
        let preferred = apt.find_map(|alias| print(&alias.nodes, self.word()));
        f.pad(&preferred.unwrap_or_else(|| self.unaliased()).text)
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:08x} {self}", self.word())
    }
}

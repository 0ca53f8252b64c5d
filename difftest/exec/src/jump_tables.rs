//! Where an indirect branch of machine code can go, if it goes by a table.

use rustc_hash::FxHashMap;
use svesim_lanes::vector::{from_bytes, sign_extend};
use svesim_machine::operand::{Modifier, Offset};
use svesim_machine::{Executable, Instruction, Operand, Operation, Program, Register};

/// How many instructions before the branch are read, and how many entries of a table.
const REACH: u64 = 1024;
const MOST_ENTRIES: u64 = 1024;

pub struct JumpTable {
    /// By entry.
    pub targets: Vec<u64>,
    /// The instruction that loads an entry, and the register that indexes it.
    pub index: Option<(u64, u8)>,
}

/// An entry of a table, and what has been made of it: `base + (entry << shift) * sign`.
#[derive(Clone, Copy)]
struct Entry {
    table: u64,
    bytes: u64,
    is_signed: bool,
    index: Option<(u64, u8)>,
    base: u64,
    shift: u8,
    sign: i64,
}

#[derive(Clone, Copy)]
enum Held {
    Address(u64),
    /// An address within the table that starts there.
    Within(u64),
    Entry(Entry),
}

#[derive(Default)]
struct Registers(FxHashMap<u8, Held>);

fn number(register: Register) -> Option<u8> {
    if let Register::X(n) = register { Some(n) } else { None }
}

impl Registers {
    fn held(&self, operand: &Operand) -> Option<Held> {
        let Operand::Register(it) = operand else { return None };
        self.0.get(&number(it.register)?).copied()
    }

    /// What an instruction leaves in its first operand.
    fn result(&self, pc: u64, instruction: &Instruction) -> Option<Held> {
        let (operation, operands) = (instruction.operation(), instruction.operands());
        let sign = if operation == Operation::Subtract { -1 } else { 1 };
        match (operation, &operands[1..]) {
            (Operation::PcRelative, [Operand::Label(address)]) => Some(Held::Address(*address)),
            (Operation::Add, [base, Operand::Immediate(low), ..]) => match self.held(base)? {
                Held::Address(page) => Some(Held::Address(page.wrapping_add_signed(*low))),
                _ => None,
            },
            (Operation::Add | Operation::Subtract, [a, b, Operand::Modifier(modifier)]) => {
                let (shift, extends) = match *modifier {
                    Modifier::Lsl(shift) => (shift, false),
                    Modifier::Extend { signed, shift, .. } => (shift, signed),
                    _ => return None,
                };
                match (self.held(a), self.held(b)) {
                    (Some(Held::Address(base)), Some(Held::Entry(entry)))
                    | (Some(Held::Entry(entry)), Some(Held::Address(base))) => {
                        let is_signed = entry.is_signed || extends;
                        Some(Held::Entry(Entry { base, shift, sign, is_signed, ..entry }))
                    }
                    (Some(Held::Address(table)), None) => Some(Held::Within(table)),
                    _ => None,
                }
            }
            (Operation::Load, _) => {
                let address = instruction.address()?;
                let (table, index) =
                    match (*self.0.get(&number(address.base.register)?)?, address.offset) {
                        (Held::Address(table), Offset::Register(index, _)) => {
                            (table, number(index.register).map(|n| (pc, n)))
                        }
                        (Held::Within(table), Offset::Bytes(0)) => (table, None),
                        _ => return None,
                    };
                let bytes = instruction.memory_size()?.bytes().min(8) as u64;
                let is_signed = instruction.mnemonic().starts_with("ldrs");
                Some(Held::Entry(Entry {
                    table,
                    bytes,
                    is_signed,
                    index,
                    base: 0,
                    shift: 0,
                    sign: 1,
                }))
            }
            _ => None,
        }
    }
}

impl JumpTable {
    /// That of the indirect branch at `branch`. The code before it is read in the order of its addresses,
    /// and a table ends at its first entry that leads to no instruction of the function.
    pub fn of((program, executable): (&Program, &Executable), branch: u64) -> Option<Self> {
        let functions = &program.functions;
        let after = functions.partition_point(|it| it.address <= branch);
        let own =
            functions[..after].iter().rfind(|it| it.size > 0 && branch < it.address + it.size);
        let code = match own {
            Some(it) => it.address..it.address + it.size,
            None => executable.addresses(),
        };
        let (mut registers, mut tables) = (Registers::default(), Vec::new());
        for pc in (code.start.max(branch.saturating_sub(4 * REACH))..branch).step_by(4) {
            let Some(instruction) = executable.instruction(pc) else { continue };
            let operation = instruction.operation();
            let is_test =
                operation.writes_memory() || executable.branch(pc) != svesim_machine::Branch::None;
            let Some(Operand::Register(first)) = instruction.operands().first().cloned() else {
                continue;
            };
            let Some(written) = number(first.register).filter(|_| !is_test) else { continue };
            match registers.result(pc, &instruction) {
                Some(held) => {
                    tables.extend(if let Held::Entry(it) = held { Some(it.table) } else { None });
                    registers.0.insert(written, held)
                }
                None => registers.0.remove(&written),
            };
        }
        let Held::Entry(entry) =
            registers.held(executable.instruction(branch)?.operands().first()?)?
        else {
            return None;
        };
        let section = program
            .sections
            .iter()
            .find(|it| (it.address..it.address + it.size).contains(&entry.table))?;
        let starts = program.symbols.iter().map(|it| it.address).chain(tables);
        let end = starts.filter(|&it| it > entry.table).min().unwrap_or(u64::MAX);
        let places = (entry.table..end).step_by(entry.bytes as usize).take(MOST_ENTRIES as usize);
        let targets = places.map_while(|place| {
            let word = from_bytes(
                section
                    .bytes
                    .get((place - section.address) as usize..)?
                    .get(..entry.bytes as usize)?,
            );
            let value = if entry.is_signed {
                sign_extend(word, 8 * entry.bytes as u32)
            } else {
                word as i64
            };
            let target =
                entry.base.wrapping_add_signed((value << entry.shift).wrapping_mul(entry.sign));
            let is_code = code.contains(&target) && !(entry.table..=place).contains(&target);
            let instruction = executable.instruction(target).filter(|_| is_code)?;
            (instruction.operation() != Operation::Undefined).then_some(target)
        });
        Some(Self { targets: targets.collect(), index: entry.index })
    }
}

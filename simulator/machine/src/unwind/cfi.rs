//! Runs DWARF's call frame instructions, to find where a frame keeps its caller's registers.

use std::collections::BTreeMap;

use svesim_lanes::ElementSize;
use svesim_memory::Memory;

use super::bytes::Bytes;
use crate::program::Frame;
use crate::{Cpu, SP};

/// DWARF's number for the vector length in doublewords.
pub(super) const VG: u64 = 46;

#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// In memory, at an offset from the CFA or at the address that an expression makes of it.
    Offset(i64),
    Expression(Bytes<'a>),
    Register(u64),
}

/// The rules at one instruction. A register with none keeps its value.
#[derive(Clone)]
pub(super) struct Row<'a> {
    cfa: (u64, i64),
    cfa_expression: Option<Bytes<'a>>,
    pub rules: BTreeMap<u64, Rule<'a>>,
    pub is_signed: bool,
}

pub(super) fn register(cpu: &Cpu, number: u64) -> Option<u64> {
    match number {
        0..32 => Some(cpu.x(number as u8)),
        VG => Some(cpu.vl().lanes(ElementSize::D) as u64),
        64..96 => Some(cpu.v(number as u8 - 64) as u64),
        _ => None,
    }
}

/// Has the operations that compilers use for scalable frames.
pub(super) fn evaluate(
    mut code: Bytes,
    first: Option<u64>,
    cpu: &Cpu,
    memory: &mut Memory,
) -> Option<u64> {
    let mut stack = Vec::from_iter(first);
    while !code.rest.is_empty() {
        let value = match code.byte() {
            0x06 => memory.load::<8>(stack.pop()?).ok()?,
            0x08 => code.fixed(1),
            0x09 => code.byte() as i8 as u64,
            0x0a => code.fixed(2),
            0x0b => code.fixed(2) as i16 as u64,
            0x10 => code.unsigned()?,
            0x11 => code.signed()? as u64,
            0x12 => *stack.last()?,
            0x1c => stack.pop()?.wrapping_neg().wrapping_add(stack.pop()?),
            0x1e => stack.pop()?.wrapping_mul(stack.pop()?),
            0x22 => stack.pop()?.wrapping_add(stack.pop()?),
            0x23 => stack.pop()?.wrapping_add(code.unsigned()?),
            literal @ 0x30..0x50 => u64::from(literal - 0x30),
            base @ 0x70..0x90 => cpu.x(base - 0x70).wrapping_add_signed(code.signed()?),
            0x92 => register(cpu, code.unsigned()?)?.wrapping_add_signed(code.signed()?),
            _ => return None,
        };
        stack.push(value);
    }
    stack.pop()
}

impl<'a> Row<'a> {
    pub fn at(frame: &'a Frame, pc: u64) -> Option<Self> {
        const MOST_REMEMBERED: usize = 256;
        let mut row = Self {
            cfa: (SP.into(), 0),
            cfa_expression: None,
            rules: BTreeMap::new(),
            is_signed: false,
        };
        let (mut code, mut remembered) =
            (Bytes { rest: &frame.instructions, address: 0 }, Vec::new());
        let (mut place, (code_factor, data_factor)) = (frame.addresses.start, frame.factors);
        let scaled = |offset: i64| offset.wrapping_mul(data_factor);
        while !code.rest.is_empty() && place <= pc {
            let (operation, mut advance) = (code.byte(), 0);
            let low = u64::from(operation & 0x3f);
            let mut set = |number: u64, rule| match rule {
                Some(rule) if number < 128 => row.rules.insert(number, rule),
                _ => row.rules.remove(&number),
            };
            match operation {
                0x00 => {}
                0x02..=0x04 => advance = code.fixed(1 << (operation - 2)),
                0x40..0x80 => advance = low,
                0x80..0xc0 => _ = set(low, Some(Rule::Offset(scaled(code.unsigned()? as i64)))),
                0x05 => {
                    _ = set(code.unsigned()?, Some(Rule::Offset(scaled(code.unsigned()? as i64))))
                }
                0x11 => _ = set(code.unsigned()?, Some(Rule::Offset(scaled(code.signed()?)))),
                0x09 => _ = set(code.unsigned()?, Some(Rule::Register(code.unsigned()?))),
                0x10 => _ = set(code.unsigned()?, Some(Rule::Expression(code.block()?))),
                // No CIE for AArch64 gives a register a rule, so to restore one is to have none.
                0xc0.. => _ = set(low, None),
                0x06 | 0x08 => _ = set(code.unsigned()?, None),
                0x0a if remembered.len() < MOST_REMEMBERED => remembered.push(row.clone()),
                0x0b => row = remembered.pop()?,
                0x0c => {
                    (row.cfa, row.cfa_expression) =
                        ((code.unsigned()?, code.unsigned()? as i64), None)
                }
                0x0d => (row.cfa.0, row.cfa_expression) = (code.unsigned()?, None),
                0x0e => row.cfa.1 = code.unsigned()? as i64,
                0x0f => row.cfa_expression = Some(code.block()?),
                0x2c | 0x2d => row.is_signed ^= true,
                _ => return None,
            }
            place = place.saturating_add(advance.saturating_mul(code_factor));
        }
        Some(row)
    }

    /// The canonical frame address: SP as it was at the call.
    pub fn cfa(&self, cpu: &Cpu, memory: &mut Memory) -> Option<u64> {
        match self.cfa_expression {
            Some(code) => evaluate(code, None, cpu, memory),
            None => Some(register(cpu, self.cfa.0)?.wrapping_add_signed(self.cfa.1)),
        }
    }
}

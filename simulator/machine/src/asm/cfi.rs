//! Turns `.cfi` directives into DWARF's call frame instructions, with factors of one.
//!
//! Most runs never unwind, so a directive that we cannot follow is no error. It becomes an instruction
//! that stops an unwinder.

use super::cursor::Cursor;
use super::data::leb128;
use super::expr::{Deferred, Site};
use super::link::Linker;
use super::reader::Unit;
use crate::program::Frame;

const UNKNOWN: u8 = 0x3f;

/// From one `.cfi_startproc` on.
pub(super) struct Procedure<'a> {
    start: Site,
    /// The offset in its section of the last directive.
    reached: u64,
    is_open: bool,
    lsda: Option<Deferred<'a>>,
    instructions: Vec<u8>,
    /// The CFA's offset, after those that have been remembered.
    offsets: Vec<i64>,
}

impl<'a> Unit<'a> {
    /// `name` is what follows `.cfi_`.
    pub fn cfi(&mut self, name: &str, mut text: Cursor<'a>) {
        let site = self.site();
        if name == "startproc" {
            let (instructions, offsets) = (Vec::new(), vec![0]);
            self.procedures.push(Procedure {
                start: site,
                reached: site.offset,
                is_open: true,
                lsda: None,
                instructions,
                offsets,
            });
        }
        let Some(mut open) = self.procedures.pop_if(|it| it.is_open) else { return };
        if site.section == open.start.section && site.offset > open.reached {
            open.instructions.push(0x04);
            open.instructions.extend(((site.offset - open.reached) as u32).to_le_bytes());
            open.reached = site.offset;
        }
        match name {
            "startproc" | "personality" | "sections" | "b_key_frame" | "mte_tagged_frame" => {}
            "endproc" => open.is_open = false,
            "lsda" => {
                open.lsda = (self.number(&mut text).is_ok() && text.eat(","))
                    .then_some(Deferred { text, site })
            }
            _ => {
                let encoded = self.encode_cfi(name, text, &mut open.offsets);
                open.instructions.extend(encoded.unwrap_or_else(|| vec![UNKNOWN]));
            }
        }
        self.procedures.push(open);
    }

    /// DWARF's number for a register, or else a number as it is.
    fn cfi_operand(&self, text: &mut Cursor) -> Option<i64> {
        let mut after = *text;
        let name = after.word().to_ascii_lowercase();
        let number = name.get(1..).and_then(|it| it.parse::<i64>().ok());
        let register = match (name.as_bytes(), number) {
            (b"sp" | b"wsp", _) => 31,
            (b"fp", _) => 29,
            (b"lr", _) => 30,
            (b"vg", _) => 46,
            ([b'w' | b'x', ..], Some(n @ 0..31)) => n,
            ([b'p', ..], Some(n @ 0..16)) => 48 + n,
            ([b'b' | b'h' | b's' | b'd' | b'q' | b'v', ..], Some(n @ 0..32)) => 64 + n,
            ([b'z', ..], Some(n @ 0..32)) => 96 + n,
            _ => return self.number(text).ok(),
        };
        *text = after;
        Some(register)
    }

    fn encode_cfi(&self, name: &str, mut text: Cursor, offsets: &mut Vec<i64>) -> Option<Vec<u8>> {
        let mut operands = Vec::new();
        while !text.is_done() && (operands.is_empty() || text.eat(",")) {
            operands.push(self.cfi_operand(&mut text)?);
        }
        let plain = |operation: u8, operands: &[i64]| {
            [operation]
                .into_iter()
                .chain(operands.iter().flat_map(|&it| leb128(it, false)))
                .collect::<Vec<u8>>()
        };
        let saved = |register, offset| [plain(0x11, &[register]), leb128(offset, true)].concat();
        let now = *offsets.last()?;
        let (bytes, offset) = match (name, &operands[..]) {
            ("def_cfa", &[_, offset]) => (plain(0x0c, &operands), offset),
            ("def_cfa_register", [_]) => (plain(0x0d, &operands), now),
            ("def_cfa_offset", &[offset]) => (plain(0x0e, &operands), offset),
            ("adjust_cfa_offset", &[step]) => (plain(0x0e, &[now.checked_add(step)?]), now + step),
            ("offset", &[register, offset]) => (saved(register, offset), now),
            ("rel_offset", &[register, offset]) => (saved(register, offset.checked_sub(now)?), now),
            ("register", [_, _]) => (plain(0x09, &operands), now),
            ("restore" | "same_value", all) => {
                (all.iter().flat_map(|&it| plain(0x06, &[it])).collect(), now)
            }
            ("negate_ra_state" | "negate_ra_state_with_pc" | "window_save", []) => {
                (vec![0x2d], now)
            }
            ("escape", all) => (all.iter().map(|&it| it as u8).collect(), now),
            ("remember_state", []) => {
                offsets.push(now);
                return Some(vec![0x0a]);
            }
            ("restore_state", []) => return offsets.pop().map(|_| vec![0x0b]),
            _ => return None,
        };
        *offsets.last_mut()? = offset;
        Some(bytes)
    }
}

impl Linker<'_, '_> {
    pub fn frames(&self) -> Vec<Frame> {
        let frame = |it: &Procedure| {
            let section = self.layout.sections[it.start.section]?;
            // A table that is not loaded, as in Mach-O, gets an address at which there is none.
            let address = |lsda: Deferred| {
                self.evaluate(lsda)
                    .and_then(|term| self.absolute(&term, lsda.text.position()))
                    .unwrap_or(0)
            };
            Some(Frame {
                addresses: section + it.start.offset..section + it.reached,
                lsda: it.lsda.map(address),
                factors: (1, 1),
                instructions: it.instructions.clone(),
            })
        };
        self.unit.procedures.iter().filter_map(frame).collect()
    }
}

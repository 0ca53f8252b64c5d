//! Finds a call's landing pad in a language-specific data area, as the personality routines of C,
//! C++ and Rust do.

use super::bytes::{Bytes, OMITTED};
use crate::Program;

pub(super) enum Action {
    /// The frame has nothing to do.
    Pass,
    Land {
        pad: u64,
        selector: i64,
    },
    /// The call is not listed, so it is one that must not throw.
    Terminate,
}

/// The types that `catch` clauses and exception specifications name.
struct Types<'a> {
    program: &'a Program,
    encoding: u8,
    /// The entries lie before this, and the specifications after it.
    base: u64,
    thrown: Option<&'a str>,
}

impl Types<'_> {
    fn takes(&self, index: u64) -> Option<bool> {
        let Self { program, encoding, .. } = *self;
        let size = if encoding & 7 == 3 { 4 } else { 8 };
        let place = self.base.checked_sub(index.checked_mul(size)?)?;
        let mut address = Bytes::at(&program.sections, place)?.pointer(encoding)?;
        if address == 0 {
            return Some(true);
        } else if encoding & 0x80 != 0 {
            address = Bytes::at(&program.sections, address)?.fixed(8);
        }
        let defined = program.symbols.iter().map(|it| (it.address, &*it.name));
        let mut all = defined.chain(program.undefined.iter().map(|it| (it.address, &*it.name)));
        Some(self.thrown.is_some_and(|name| all.any(|it| it == (address, name))))
    }

    /// Whether a clause takes the exception. A specification does if it does not list its type.
    fn selects(&self, filter: i64) -> Option<bool> {
        if filter > 0 {
            return self.takes(filter as u64);
        }
        let mut list = Bytes::at(&self.program.sections, self.base.checked_add(!filter as u64)?)?;
        while let index @ 1.. = list.unsigned()? {
            if self.takes(index)? {
                return Some(false);
            }
        }
        Some(true)
    }
}

/// For the call at `pc`, in the function at `start`.
pub(super) fn action(
    program: &Program,
    lsda: u64,
    [start, pc]: [u64; 2],
    thrown: Option<&str>,
) -> Option<Action> {
    const LONGEST_CHAIN: usize = 4096;
    let mut table = Bytes::at(&program.sections, lsda)?;
    let pads = match table.byte() {
        OMITTED => start,
        encoding => table.pointer(encoding)?,
    };
    let encoding = table.byte();
    let offset = if encoding == OMITTED { 0 } else { table.unsigned()? };
    let types = Types { program, encoding, base: table.address.checked_add(offset)?, thrown };
    let (encoding, len) = (table.byte(), table.unsigned()?);
    let actions = table.address.checked_add(len)?;
    let (pad, first) = loop {
        if table.address >= actions || table.rest.is_empty() {
            return Some(Action::Terminate);
        }
        let [from, len, pad] =
            [table.pointer(encoding)?, table.pointer(encoding)?, table.pointer(encoding)?];
        let first = table.unsigned()?;
        if (pc - start).wrapping_sub(from) < len {
            break (pad, first);
        }
    };
    let land = |selector| Action::Land { pad: pads.wrapping_add(pad), selector };
    if pad == 0 || first == 0 {
        return Some(if pad == 0 { Action::Pass } else { land(0) });
    }
    let (mut next, mut cleans_up) = (actions.checked_add(first - 1)?, false);
    for _ in 0..LONGEST_CHAIN {
        let mut record = Bytes::at(&program.sections, next)?;
        match record.signed()? {
            0 => cleans_up = true,
            filter if types.selects(filter)? => return Some(land(filter)),
            _ => {}
        }
        next = match (record.address, record.signed()?) {
            (_, 0) => return Some(if cleans_up { land(0) } else { Action::Pass }),
            (place, step) => place.wrapping_add_signed(step),
        };
    }
    None
}

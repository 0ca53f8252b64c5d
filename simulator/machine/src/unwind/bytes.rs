//! Reads the numbers and pointers of DWARF's tables. `None` is a table that we cannot follow.

use crate::program::Section;

/// The encoding of a pointer that is left out.
pub(super) const OMITTED: u8 = 0xff;

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    pub rest: &'a [u8],
    /// Of the next byte.
    pub address: u64,
}

impl<'a> Bytes<'a> {
    /// From `address` to the end of its section.
    pub fn at(sections: &'a [Section], address: u64) -> Option<Self> {
        let section = sections.iter().rfind(|it| it.address <= address)?;
        let offset = Some(address - section.address).filter(|&it| it < section.size)?;
        Some(Self { rest: section.bytes.get(offset as usize..).unwrap_or_default(), address })
    }

    pub fn take(&mut self, len: u64) -> Option<Self> {
        let (taken, rest) = self.rest.split_at_checked(len.try_into().ok()?)?;
        let taken = Self { rest: taken, address: self.address };
        (self.rest, self.address) = (rest, self.address + len);
        Some(taken)
    }

    /// A length, and then that many bytes.
    pub fn block(&mut self) -> Option<Self> {
        self.unsigned().and_then(|len| self.take(len))
    }

    /// A section's last bytes are not stored if they are zero.
    pub fn byte(&mut self) -> u8 {
        let (&byte, rest) = self.rest.split_first().unwrap_or((&0, &[]));
        (self.rest, self.address) = (rest, self.address.wrapping_add(1));
        byte
    }

    pub fn fixed(&mut self, len: u32) -> u64 {
        (0..len).fold(0, |value, at| value | u64::from(self.byte()) << (8 * at))
    }

    fn leb128(&mut self) -> Option<(u64, u32)> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte();
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some((value, (shift + 7).min(64)));
            }
        }
        None
    }

    pub fn unsigned(&mut self) -> Option<u64> {
        Some(self.leb128()?.0)
    }

    pub fn signed(&mut self) -> Option<i64> {
        self.leb128().map(|(value, bits)| svesim_lanes::vector::sign_extend(value, bits))
    }

    /// A pointer in one of the `DW_EH_PE` encodings, without following it if it is indirect.
    pub fn pointer(&mut self, encoding: u8) -> Option<u64> {
        let place = self.address;
        let value = match encoding & 0xf {
            0 | 4 | 12 => self.fixed(8),
            1 => self.unsigned()?,
            3 => self.fixed(4),
            11 => self.fixed(4) as i32 as u64,
            _ => return None,
        };
        match encoding & 0x70 {
            0x10 if value != 0 => Some(value.wrapping_add(place)),
            0 | 0x10 => Some(value),
            _ => None,
        }
    }
}

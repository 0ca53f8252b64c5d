//! The atomic operations that libgcc and compiler-rt keep out of line, as one thread sees them.

use svesim_memory::{Content, Memory, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Update {
    CompareAndSwap,
    Swap,
    Add,
    Clear,
    Eor,
    Set,
}

/// A function with a name like `__aarch64_ldadd4_acq_rel`.
#[derive(Clone, Copy, Debug)]
pub struct OutlineAtomic {
    update: Update,
    pub bytes: usize,
}

impl OutlineAtomic {
    pub fn named(name: &str) -> Option<Self> {
        let (stem, order) = name.strip_prefix("__aarch64_")?.split_once('_')?;
        let (operation, size) = stem.split_at(stem.find(|it: char| it.is_ascii_digit())?);
        let update = match operation {
            "cas" => Update::CompareAndSwap,
            "swp" => Update::Swap,
            "ldadd" => Update::Add,
            "ldclr" => Update::Clear,
            "ldeor" => Update::Eor,
            "ldset" => Update::Set,
            _ => return None,
        };
        let exists = matches!(order, "relax" | "acq" | "rel" | "acq_rel" | "sync")
            && (matches!(size, "1" | "2" | "4" | "8") || stem == "cas16");
        exists.then_some(Self { update, bytes: size.parse().ok()? })
    }

    /// Takes the words of its arguments, of which the pointer is the last. Gives what memory held.
    pub fn call(self, words: [u64; 5], memory: &mut Memory) -> Result<u128, Stop> {
        let word = |at: usize| u128::from(words[at]);
        let (first, second, address) = match self.update {
            _ if self.bytes == 16 => (word(0) | word(1) << 64, word(2) | word(3) << 64, words[4]),
            Update::CompareAndSwap => (word(0), word(1), words[2]),
            _ => (word(0), 0, words[1]),
        };
        if !address.is_multiple_of(self.bytes as u64) {
            let place = memory.place(address);
            return Err(Stop::Undefined(format!("makes a misaligned atomic access to {place}")));
        }
        let (mut bytes, bits) = ([0; 16], 8 * self.bytes);
        memory.read(address, &mut bytes[..self.bytes], Content::Integer(bits.min(64) as u8))?;
        let old = u128::from_le_bytes(bytes);
        let new = match self.update {
            Update::CompareAndSwap if old != first & u128::MAX >> (128 - bits) => return Ok(old),
            Update::CompareAndSwap => second,
            Update::Swap => first,
            Update::Add => old + first,
            Update::Clear => old & !first,
            Update::Eor => old ^ first,
            Update::Set => old | first,
        };
        memory.write(address, &new.to_le_bytes()[..self.bytes])?;
        Ok(old)
    }
}

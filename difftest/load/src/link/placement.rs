//! Other places where a linker may put globals: at the least alignment that they promise, and
//! against or across the end of a page. What each means is part of the format of findings.

use svesim_ir::{Global, Module};
use svesim_machine::Program as Machine;
use svesim_memory::{PAGE_BYTES, STATIC_BASE};

use super::size_of;
use crate::code::{Code, import_addresses};
use crate::file::File;

/// Where a page ends in each global, and in each data section of machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// Just before it, so that it has far more alignment than it promises.
    #[default]
    Aligned,
    Early,
    Halfway,
    Late,
    After,
}

impl Placement {
    pub const OTHERS: [Self; 4] = [Self::Early, Self::Halfway, Self::Late, Self::After];

    /// How far into a page an object starts.
    pub(super) fn offset(self, size: u64, align: u64) -> u64 {
        let units = size.div_ceil(align.max(1));
        let before_the_end = match self {
            Self::Aligned => 0,
            Self::Early => 1,
            Self::Halfway => (units / 2) | 1,
            Self::Late => units.saturating_sub(1),
            Self::After => units,
        };
        (before_the_end * align).wrapping_neg() % PAGE_BYTES
    }

    /// What is unusual about it, as a clause.
    pub fn story(self) -> Option<&'static str> {
        Some(match self {
            Self::Aligned => return None,
            Self::Early => "a page ends just after the start of each global",
            Self::Halfway => "a page ends halfway through each global",
            Self::Late => "a page ends just before the end of each global",
            Self::After => "each global lies at the end of a page",
        })
    }
}

/// All that a compiler may count on. With none stated, LLVM gives a definition up to 16 bytes.
pub(super) fn promised_alignment(global: &Global) -> u64 {
    let least = if global.initializer.is_some() { 16 } else { 1 };
    global.align.unwrap_or_else(|| global.ty.abi_align().unwrap_or(16).max(least))
}

/// Machine code that is laid out again, with its imports as `source` declares them. The error says
/// why it cannot be linked so.
pub(crate) fn relocated(
    file: &File,
    source: &Module,
    placement: Placement,
) -> Result<File, String> {
    let load = |sections: Placement| {
        let mut rooms = import_addresses();
        let import = &mut |name: &str| {
            let offset = |it: &Global| Some(placement.offset(size_of(it)?, promised_alignment(it)));
            Some(rooms.next()? + source.global(name).and_then(offset).unwrap_or(0))
        };
        // Code written by hand often counts on the linker for as much as a word needs.
        let offset = &|size, align: u64| sections.offset(size, align.max(8));
        match file.object() {
            Some(_) => Machine::from_elf_placed(&file.bytes, STATIC_BASE, offset, import)
                .map_err(|it| it.to_string()),
            None => {
                Machine::assemble_placed(&file.bytes, file.is_expanded, STATIC_BASE, offset, import)
                    .map_err(|it| format!("line {}: {}", it.line, it.kind))
            }
        }
    };
    // It may count on more for its own sections, and then a linker would tell its author.
    let program = load(placement).or_else(|_| load(Placement::Aligned))?;
    let executable = program.executable();
    Ok(file.with_code(Code::Machine(program, executable)))
}

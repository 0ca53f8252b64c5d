//! Other places where a linker may put globals: at the least alignment that they promise, and
//! against or across the end of a page. What each means is part of the format of findings.

use svesim_ir::{Global, Module};
use svesim_machine::Program as Machine;
use svesim_memory::{PAGE_BYTES, STATIC_BASE};

use super::size_of;
use crate::code::{CROSSER_ROOM, Code, import_addresses};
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
    /// Everything lies above 4 GiB. The largest global lies across a multiple of that, and so does
    /// the stack. No more can: the small code model keeps all globals within 4 GiB.
    High,
}

const FOUR_GIB: u64 = 1 << 32;

impl Placement {
    pub const OTHERS: [Self; 5] = [Self::Early, Self::Halfway, Self::Late, Self::After, Self::High];

    /// How far into a page an object starts.
    pub(super) fn offset(self, size: u64, align: u64) -> u64 {
        let units = size.div_ceil(align.max(1));
        let before_the_end = match self {
            Self::Aligned => 0,
            Self::Early => 1,
            Self::Halfway | Self::High => (units / 2) | 1,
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
            Self::High => "the largest global and the stack lie across multiples of 4 GiB",
        })
    }
}

/// All that a compiler may count on. With none stated, LLVM gives a definition up to 16 bytes.
pub(super) fn promised_alignment(global: &Global) -> u64 {
    let least = if global.initializer.is_some() { 16 } else { 1 };
    global.align.unwrap_or_else(|| global.ty.abi_align().unwrap_or(16).max(least))
}

/// The global that lies across a multiple of 4 GiB in [`Placement::High`], and its bytes below that.
pub(super) fn crosser(source: &Module) -> Option<(&str, u64)> {
    let globals = source.globals.iter().filter(|it| !it.name.starts_with("llvm."));
    let (size, global) = globals.filter_map(|it| Some((size_of(it)?, it))).max_by_key(|it| it.0)?;
    let align = promised_alignment(global).max(1);
    Some((&global.name, (((size / align / 2) | 1) * align).min(CROSSER_ROOM / 2)))
}

/// `None` if it has addresses of 32 bits, which a linker would tell its author.
fn loaded_high(file: &File, source: &Module) -> Option<Machine> {
    let (Code::Machine(usual, _), crosser) = (&file.code, crosser(source)) else { return None };
    let own = crosser.and_then(|(name, below)| {
        let middle = super::machine_symbols(usual).find(|it| it.0 == name)?.1.0 + below;
        let section = usual
            .sections
            .iter()
            .find(|it| !it.executable && (it.address..it.address + it.size).contains(&middle));
        Some((middle, section?.size))
    });
    // The section moves so that a page ends there, and then the whole program by whole pages.
    let offset = |size, align: u64| match own {
        Some((middle, own)) if own == size => middle.wrapping_neg() % PAGE_BYTES / align * align,
        _ => 0,
    };
    let shift = own.map_or(FOUR_GIB, |it| 2 * FOUR_GIB - it.0.next_multiple_of(PAGE_BYTES));
    let mut rooms = import_addresses();
    let import = &mut |name: &str| match crosser {
        Some((crosser, below)) if crosser == name && own.is_none() => Some(FOUR_GIB - below),
        _ => Some(rooms.next()? + FOUR_GIB),
    };
    file.laid_out_at(STATIC_BASE + shift, &offset, import).ok()
}

/// Machine code that is laid out again, with its imports as `source` declares them. The error says
/// why it cannot be linked so.
pub(crate) fn relocated(
    file: &File,
    source: &Module,
    placement: Placement,
) -> Result<File, String> {
    let placed = |sections: Placement| {
        let mut rooms = import_addresses();
        let import = &mut |name: &str| {
            let offset = |it: &Global| Some(placement.offset(size_of(it)?, promised_alignment(it)));
            Some(rooms.next()? + source.global(name).and_then(offset).unwrap_or(0))
        };
        // Code written by hand often counts on the linker for as much as a word needs.
        let offset = &|size, align: u64| sections.offset(size, align.max(8));
        file.laid_out_at(STATIC_BASE, offset, import)
    };
    let program = match placement {
        Placement::High => loaded_high(file, source).ok_or_else(String::new),
        _ => placed(placement),
    };
    // It may count on more for its own sections, and then a linker would tell its author.
    let program = program.or_else(|_| placed(Placement::Aligned))?;
    let executable = program.executable();
    Ok(file.with_code(Code::Machine(program, executable)))
}

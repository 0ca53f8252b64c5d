//! Turns an ELF file into a [`Program`], and also a Mach-O object, which `macho` reads as one.
//!
//! `file` checks the headers, so that later sums cannot overflow and memory stays in proportion to
//! the file. An object is laid out as assembly is, and `relocatable` applies its relocations. An
//! executable or a shared object keeps its layout, and `linked` does the dynamic loader's work.
//! A relocation that cannot be applied spoils only its own word.

mod exports;
mod file;
mod image;
mod linked;
mod macho;
mod relocatable;
mod relocation;

pub use macho::is_macho;

use crate::Program;
use crate::layout::{AT_PAGE_START, Import, PageOffset};

/// Why a file gives no program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ElfError {
    #[error("this file is truncated or corrupt: {0}")]
    Malformed(String),
    /// The file is valid and needs the named thing.
    #[error("unsupported {0}")]
    Unsupported(String),
    #[error("this file is for {0}, not AArch64")]
    OtherArchitecture(String),
}

type Result<T> = std::result::Result<T, ElfError>;

impl From<object::Error> for ElfError {
    fn from(error: object::Error) -> Self {
        Self::Malformed(
            error
                .to_string()
                .replace("Invalid ELF", "invalid")
                .replace("Invalid Mach-O", "invalid"),
        )
    }
}

impl Program {
    /// Loads an object, an executable or a shared object. `base` and `import` are as for
    /// [`Program::assemble`], but an executable with fixed addresses keeps them. Every line is 0.
    pub fn from_elf(
        bytes: &[u8],
        base: u64,
        import: &mut dyn FnMut(&str) -> Option<u64>,
    ) -> Result<Program> {
        load(bytes, base, AT_PAGE_START, import)
    }

    /// The same, with `offset` as for [`Program::assemble_placed`]. A linked file ignores it.
    pub fn from_elf_placed(
        bytes: &[u8],
        base: u64,
        offset: &dyn Fn(u64, u64) -> u64,
        import: &mut dyn FnMut(&str) -> Option<u64>,
    ) -> Result<Program> {
        load(bytes, base, PageOffset::Each(offset), import)
    }
}

pub(crate) fn load(bytes: &[u8], base: u64, offset: PageOffset, import: Import) -> Result<Program> {
    let macho = is_macho(bytes);
    let file = if macho { macho::read(bytes) } else { file::File::read(bytes) }?;
    let program = match file.kind {
        file::Kind::Relocatable => relocatable::load(&file, base, offset, import),
        file::Kind::Fixed => linked::load(&file, 0, import),
        file::Kind::Movable => linked::load(&file, base, import),
    }?;
    let comment = String::from_utf8_lossy(file.comment);
    let producers = comment.split('\0').filter(|it| !it.is_empty()).map(str::to_owned).collect();
    let named = file.symbols.iter().find(|it| it.kind == object::elf::STT_FILE);
    let source_file = named.map(|it| it.name.to_string());
    let mut frames = crate::unwind::eh_frame::frames(&program.sections);
    if file.sections.iter().any(|it| it.name == macho::EXCEPTION_TABLES) {
        // Those are not read, but no exception may pass as if there were no landing pad.
        let instructions = Vec::new();
        frames.push(crate::program::Frame {
            addresses: 0..0,
            lsda: Some(0),
            factors: (1, 1),
            instructions,
        });
    }
    let weak =
        file.symbols.iter().filter(|it| it.is_weak()).map(|it| it.name.to_string()).collect();
    Ok(Program { macho, weak, producers, source_file, frames, ..program })
}

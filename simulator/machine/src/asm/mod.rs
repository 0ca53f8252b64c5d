//! Turns an assembly file, in the GNU syntax for ELF, into a [`Program`].
//!
//! `source` cuts the text into statements. `reader` takes them in one pass, which fixes the size of
//! everything and leaves a hole for each instruction and each value that is not yet known. `layout`
//! gives the sections addresses, and `link` fills the holes. Where assemblers differ, we follow
//! llvm-mc.

mod cursor;
mod data;
mod directive;
mod error;
mod exports;
mod expr;
mod foreign;

mod link;
mod operand;
mod reader;
mod section;
mod source;
mod symbols;

pub use error::{AsmError, AsmErrorKind};

use crate::Program;

impl Program {
    /// Assembles `text` and lays it out from `base`. It need not be UTF-8, and `clang -g` output
    /// often is not.
    ///
    /// `import` is asked once for the address of each undefined symbol that is never the target of a
    /// branch. With no answer, a weak symbol is null and any other gets a stub, as branch targets do.
    pub fn assemble(
        text: impl AsRef<[u8]>,
        base: u64,
        import: &mut dyn FnMut(&str) -> Option<u64>,
    ) -> Result<Program, AsmError> {
        let source = source::Source::new(text.as_ref())?;
        foreign::reject(source.statements())?;
        link::link(reader::read(source.statements())?, base, import)
    }
}

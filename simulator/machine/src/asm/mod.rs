//! Turns an assembly file, in the GNU syntax for ELF or Mach-O, into a [`Program`].
//!
//! `source` cuts the text into statements, and `expand` carries out macros and conditions.
//! `reader` takes what they give in one pass, which fixes the size of
//! everything and leaves a hole for each instruction and each value that is not yet known. `layout`
//! gives the sections addresses, and `link` fills the holes. Where assemblers differ, we follow
//! llvm-mc.

mod aliases;
mod apple;
mod cfi;
mod condition;
mod cursor;
mod data;
mod directive;
mod error;
mod expand;
mod exports;
mod expr;
mod foreign;
mod gnu;
mod include;
mod link;
mod macho;
mod macros;
mod markers;
mod operand;
mod pool;
mod reader;
mod section;
mod sectionless;
mod source;
mod symbols;
mod trail;

pub use error::{AsmError, AsmErrorKind};

pub use include::{Included, inline_includes};
pub(crate) use macho::plain_name;

use crate::Program;
use crate::layout::{AT_PAGE_START, PageOffset};
use macho::Format;
use source::{Semicolon, Source};

type Import<'a> = &'a mut dyn FnMut(&str) -> Option<u64>;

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
        assemble(
            Text { bytes: text.as_ref(), marked: false, preempted: &[], offset: AT_PAGE_START },
            base,
            import,
        )
    }

    /// The same for what a C preprocessor or [`inline_includes`] has made. Lines are those of the
    /// file that it was made from.
    pub fn assemble_expanded(text: &[u8], base: u64, import: Import) -> Result<Program, AsmError> {
        assemble(
            Text { bytes: text, marked: true, preempted: &[], offset: AT_PAGE_START },
            base,
            import,
        )
    }

    /// Either of those, but the `preempted` data is imported, even though the file defines it.
    /// A definition stays if the code may reach it by another name.
    pub fn assemble_preempted(
        text: &[u8],
        expanded: bool,
        preempted: &[&str],
        base: u64,
        import: Import,
    ) -> Result<Program, AsmError> {
        assemble(
            Text { bytes: text, marked: expanded, preempted, offset: AT_PAGE_START },
            base,
            import,
        )
    }

    /// Either of the first two, but each data section starts some way into a page. `offset` says
    /// how far, given its size and its alignment.
    pub fn assemble_placed(
        text: &[u8],
        expanded: bool,
        base: u64,
        offset: &dyn Fn(u64, u64) -> u64,
        import: Import,
    ) -> Result<Program, AsmError> {
        load(text, expanded, base, PageOffset::Each(offset), import)
    }
}

pub(crate) fn load(
    bytes: &[u8],
    marked: bool,
    base: u64,
    offset: PageOffset,
    import: Import,
) -> error::Result<Program> {
    assemble(Text { bytes, marked, preempted: &[], offset }, base, import)
}

#[derive(Clone, Copy)]
struct Text<'a> {
    bytes: &'a [u8],
    /// Whether it has line markers.
    marked: bool,
    preempted: &'a [&'a str],
    offset: PageOffset<'a>,
}

fn assemble(text: Text, base: u64, import: Import) -> error::Result<Program> {
    let format = macho::format(&source::tidy(text.bytes));
    if format == Format::Underscored
        && let Ok(program) = assemble_as(Format::Elf, text, base, import)
    {
        return Ok(Program { underscored: true, ..program });
    }
    assemble_as(format, text, base, import)
}

fn assemble_as(format: Format, text: Text, base: u64, import: Import) -> error::Result<Program> {
    let is_macho = format != Format::Elf;
    let mut attempt = |semicolon| {
        let (source, arena) = (Source::new(text.bytes, semicolon)?, bumpalo::Bump::new());
        let mut trail = trail::Trail::new(&arena);
        let statements: Vec<_> = if text.marked {
            markers::follow(&source, &mut trail)
        } else {
            source.statements().collect()
        };
        foreign::reject(statements.iter().copied())?;
        let mut unit = reader::read(sectionless::with_sections(statements), is_macho, &mut trail);
        if let Ok(unit) = &mut unit {
            unit.symbols.preempt(text.preempted);
        }
        let mut import =
            |name: &str| if is_macho { import(&macho::plain_name(name)) } else { import(name) };
        unit.and_then(|unit| link::link(unit, &trail, base, text.offset, &mut import))
            .map_err(|it| trail.explain(it))
    };
    let mut program = match format {
        Format::Elf => attempt(Semicolon::Separator),
        Format::MachO => attempt(Semicolon::Comment),
        // Taking a separator for a comment would drop instructions in silence, so that comes second.
        Format::LikelyMachO | Format::Underscored => {
            attempt(Semicolon::Separator).or_else(|_| attempt(Semicolon::Comment))
        }
    }?;
    if is_macho {
        macho::use_plain_names(&mut program);
        program.macho = true;
    }
    Ok(program)
}

//! Binary files: ELF and Mach-O are loaded, and other containers of machine code are refused by name.

use object::macho;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use svesim_machine::{Branch, ElfError, Executable};
use svesim_memory::STATIC_BASE;
use svesim_tools::{Error, ErrorKind};

use crate::code::{Code, import_addresses};

pub const MAGIC: &[u8] = b"\x7fELF";

pub(crate) fn is_object(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || svesim_machine::is_macho(bytes)
}

fn arm64<'a>(bytes: &'a [u8], slices: &[impl FatArch]) -> Result<Option<&'a [u8]>, object::Error> {
    let ours = slices.iter().filter(|it| it.cputype() == macho::CPU_TYPE_ARM64);
    // arm64e comes last, to be refused by name.
    let best = ours.min_by_key(|it| it.cpusubtype() & !macho::CPU_SUBTYPE_MASK);
    best.map(|it| it.data(bytes)).transpose()
}

/// The object or archive for arm64 in a fat file. Any other file stays as it is.
pub(crate) fn slice<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a [u8], Error> {
    let found = match bytes {
        [0xca, 0xfe, 0xba, 0xbe, ..] => {
            MachOFatFile32::parse(bytes).and_then(|it| arm64(bytes, it.arches()))
        }
        [0xca, 0xfe, 0xba, 0xbf, ..] => {
            MachOFatFile64::parse(bytes).and_then(|it| arm64(bytes, it.arches()))
        }
        _ => return Ok(bytes),
    };
    let malformed =
        |what| Error::new(ErrorKind::Malformed, format!("{name}: this fat file {what}"));
    let found = found.map_err(|error| malformed(format!("is truncated or corrupt: {error}")))?;
    found.ok_or_else(|| malformed("has no code for arm64".into()).foreign(true))
}

/// `None` if `bytes` are in no binary format that we know.
pub fn read(name: &str, bytes: &[u8]) -> Result<Option<Code>, Error> {
    if bytes.starts_with(&[0x64, 0xaa]) {
        let what = format!("{name}: unsupported COFF object; compile for `aarch64-linux-gnu`");
        return Err(Error::new(ErrorKind::Unsupported, what));
    }
    if !is_object(bytes) {
        return Ok(None);
    }
    let mut imports = import_addresses();
    let loaded = svesim_machine::Program::from_elf(bytes, STATIC_BASE, &mut |_| imports.next());
    let program = loaded.map_err(|error| {
        let (kind, hint) = match error {
            ElfError::Malformed(_) => (ErrorKind::Malformed, ""),
            ElfError::Unsupported(_) => (ErrorKind::Unsupported, ""),
            ElfError::OtherArchitecture(_) => (
                ErrorKind::Malformed,
                "; give llc `-mtriple=aarch64`, or clang `--target=aarch64-linux-gnu`",
            ),
        };
        let format = if bytes.starts_with(MAGIC) { "this ELF file" } else { "this Mach-O file" };
        let error = error.to_string().replacen("this file", format, 1);
        Error::new(kind, format!("{name}: {error}{hint}")).foreign(!hint.is_empty())
    })?;
    let executable = program.executable();
    Ok(Some(Code::Machine(program, executable)))
}

/// The instruction at `pc`, with a branch's target by name.
pub fn disassemble(program: &svesim_machine::Program, executable: &Executable, pc: u64) -> String {
    let code = &program.code;
    if let Some(lacking) = code.unsupported.get(&pc) {
        return format!("({lacking})");
    }
    let Some(instruction) = executable.instruction(pc) else {
        let word = code.words.get((pc.wrapping_sub(code.address) / 4) as usize);
        return word.map_or(String::new(), |word| format!(".inst {word:#010x}"));
    };
    match instruction.branch() {
        Branch::Always(target) | Branch::Call(Some(target)) | Branch::Conditional { target } => {
            instruction.with_label(program.symbolic(target).trim_end_matches("+0x0"))
        }
        _ => instruction.to_string(),
    }
}

//! Binary files: ELF is loaded, and other containers of machine code are refused by name.

use svesim_machine::{Branch, ElfError, Executable};
use svesim_memory::STATIC_BASE;
use svesim_tools::{Error, ErrorKind};

use crate::code::{Code, import_addresses};

pub const MAGIC: &[u8] = b"\x7fELF";

pub(crate) fn is_object(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// `None` if `bytes` are in no binary format that we know.
pub fn read(name: &str, bytes: &[u8]) -> Result<Option<Code>, Error> {
    if !bytes.starts_with(MAGIC) {
        let what = match bytes {
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
                "Mach-O file; give its assembly, or compile for `aarch64-linux-gnu`"
            }
            [0x64, 0xaa, ..] => "COFF object; compile for `aarch64-linux-gnu`",
            _ => return Ok(None),
        };
        return Err(Error::new(ErrorKind::Unsupported, format!("{name}: unsupported {what}")));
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

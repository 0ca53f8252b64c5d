//! Recognises assembly for other targets, which would otherwise fail on some incidental line.

use super::cursor::Cursor;
use super::error::{AsmErrorKind, Result};

pub(super) fn reject<'a>(statements: impl Iterator<Item = Cursor<'a>>) -> Result<()> {
    // Another architecture is the greater obstacle, even if another object format shows first.
    let mut other_format = Ok(());
    for mut statement in statements {
        let (mut position, mut word) = (statement.position(), statement.word());
        while statement.eat(":") {
            (position, word) = (statement.position(), statement.word());
        }
        let operands = statement.rest();
        let architecture = match word {
            _ if operands.starts_with('=') => continue,
            "retq" | "retl" | "endbr64" | ".intel_syntax" | ".att_syntax" => "x86",
            _ if !word.starts_with('.') && names_x86_register(operands) => "x86",
            ".eabi_attribute" | ".syntax" | ".thumb" | ".fnstart" => "32-bit Arm",
            ".attribute" | ".option" => "RISC-V",
            ".abiversion" | ".localentry" => "PowerPC",
            ".functype" => "WebAssembly",
            ".def" => {
                other_format = other_format.and(Err(position.unsupported("COFF assembly")));
                continue;
            }
            _ => continue,
        };
        return Err(position.error(AsmErrorKind::OtherArchitecture(architecture)));
    }
    other_format
}

fn names_x86_register(operands: &str) -> bool {
    let named = |operand: &str| ["%r", "%e", "%xmm"].iter().any(|name| operand.starts_with(name));
    operands.split([',', '(']).map(str::trim_ascii).any(named)
}

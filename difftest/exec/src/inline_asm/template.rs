//! Fills a template's operands in, as LLVM's printer for AArch64 does.

use svesim_interp::Form;

use super::operands::{Kind, Operand};
use super::registers::Bank;

/// The label that an operand of `asm goto` stands for.
pub(super) fn label(number: usize) -> String {
    format!(".Lsvesim.exit{number}")
}

/// The text has the lines of the template. The error names what is wrong with it.
pub(super) fn expand(template: &str, operands: &[Operand]) -> Result<String, String> {
    let (mut text, mut rest) = (String::new(), template);
    // `$( a $| b $)` has a text for each dialect, and AArch64's is the first.
    let mut is_shown = true;
    while let Some((before, after)) = rest.split_once('$') {
        text += if is_shown { before } else { "" };
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (length, made) = match after.as_bytes() {
            [b'$', ..] => (1, "$".to_owned()),
            [mark @ (b'(' | b'|' | b')'), ..] => {
                is_shown = *mark != b'|';
                (1, String::new())
            }
            [b'{', ..] => {
                let end = after.find('}').ok_or("a `${` that never ends")?;
                let (number, modifier) =
                    after[1..end].split_once(':').unwrap_or((&after[1..end], ""));
                (end + 1, reference(number, modifier, operands)?)
            }
            _ => (digits, reference(&after[..digits], "", operands)?),
        };
        text += if is_shown { &made } else { "" };
        rest = &after[length..];
    }
    Ok(text + rest)
}

fn reference(number: &str, modifier: &str, operands: &[Operand]) -> Result<String, String> {
    match (number, modifier) {
        // Each statement is assembled by itself.
        ("", "uid") => Ok("0".into()),
        ("", "comment") => Ok("//".into()),
        ("", "private") => Ok(".L".into()),
        _ => {
            let operand = number.parse().ok().and_then(|at: usize| operands.get(at));
            let operand = operand.ok_or_else(|| format!("`${number}`, which is no operand"))?;
            print(operand, modifier).ok_or_else(|| {
                format!("`${{{number}:{modifier}}}`, which does not suit the operand")
            })
        }
    }
}

fn print(operand: &Operand, modifier: &str) -> Option<String> {
    let (n, layout) = (operand.number, operand.layout);
    Some(match (&operand.kind, modifier) {
        (Kind::Memory { .. }, "" | "a") => format!("[x{n}]"),
        (Kind::Immediate(0) | Kind::ZeroRegister, "w" | "x") => format!("{modifier}zr"),
        (Kind::ZeroRegister, "") => "xzr".into(),
        (Kind::Immediate(value), "n") => value.wrapping_neg().to_string(),
        (
            Kind::Immediate(value),
            "" | "a" | "c" | "w" | "x" | "b" | "h" | "s" | "d" | "q" | "z",
        ) => value.to_string(),
        (Kind::Symbol(symbol), "" | "a" | "c" | "w" | "x") => symbol.clone(),
        (Kind::Label(number), "" | "l") => label(*number),
        (Kind::Register, _) => match (operand.class?.bank, modifier) {
            (Bank::X, "") => format!("x{n}"),
            (Bank::X, "a") => format!("[x{n}]"),
            (Bank::X, "w" | "x") | (Bank::Z, "b" | "h" | "s" | "d" | "q" | "z") => {
                format!("{modifier}{n}")
            }
            (Bank::Z, "") if layout.is_scalable => format!("z{n}"),
            (Bank::Z, "") => format!("v{n}"),
            // LLVM leaves such a register's own name.
            (Bank::Z, "w" | "x") => match layout.bits() {
                _ if layout.is_scalable => format!("z{n}"),
                16 => format!("h{n}"),
                32 => format!("s{n}"),
                64 => format!("d{n}"),
                _ => format!("q{n}"),
            },
            (Bank::P, "") if layout.shape.form == Form::Counter => format!("pn{n}"),
            (Bank::P, "") => format!("p{n}"),
            _ => return None,
        },
        _ => return None,
    })
}

//! The instructions that llvm-mc knows and the table lacks.
//!
//! They tell a valid line from a malformed one, and a valid word from an unallocated one. Each line
//! of `forms.txt` is a word, a mask of the bits that other words like it share, its extension or `-`,
//! and its [`shape`]. `examples/forms.rs` makes the file. A line is ignored once the table has its
//! word, so adding rows does not call for a new file.

use std::sync::LazyLock;

use svesim_memory::Stop;

use crate::table::decode;
use crate::table::lexical::{register_at, register_list};

struct Form {
    word: u32,
    mask: u32,
    /// By LLVM's names, as in `sve2p3|sme2p3` or `sme-mop4+sme-f16f16`.
    extension: &'static str,
    shape: &'static str,
}

impl Form {
    fn name(&self) -> String {
        let form = self.shape.replace(',', ", ");
        match self.extension {
            "-" => form,
            names => format!("{form} ({})", names.replace('|', " or ").replace('+', " and ")),
        }
    }
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let form = |line: &'static str| {
        let hex = |at: usize| u32::from_str_radix(&line[at..at + 8], 16).expect("a generated line");
        let (extension, shape) = line[18..].split_once(' ').expect("a generated line");
        Form { word: hex(0), mask: hex(9), extension, shape }
    };
    include_str!("forms.txt").lines().map(form).collect()
});

fn lacking(wanted: impl Fn(&Form) -> bool) -> Option<&'static Form> {
    FORMS.iter().find(|form| wanted(form) && decode(form.word, 0).is_none())
}

/// Whether a word is in Arm's group of system instructions, where one shape has many extensions.
pub fn is_system_word(word: u32) -> bool {
    word >> 23 == 0b1_1010_1010
}

/// If `text` has the shape of a valid instruction that the table lacks, the name of its form.
pub(crate) fn lacked(text: &str) -> Option<String> {
    let shape = shape(text);
    let form = lacking(|form| form.shape == shape)?;
    // A shape leaves out which system register or operation is meant.
    let as_written = || Vec::from_iter(text.split_ascii_whitespace()).join(" ");
    Some(if is_system_word(form.word) { as_written() } else { form.name() })
}

pub(crate) fn has_mnemonic(mnemonic: &str) -> bool {
    FORMS.iter().any(|form| form.shape.split(' ').next() == Some(mnemonic))
}

/// The stop for running a word that has no row.
pub(crate) fn stop_at_word(word: u32) -> Stop {
    match lacking(|form| (word ^ form.word) & form.mask == 0) {
        Some(form) => Stop::Unsupported(form.name()),
        None => Stop::Undefined(format!("runs into the unallocated word {word:#010x}")),
    }
}

/// An instruction without its register numbers, and with `#` for every other value or name:
/// `ld1w {z.s*2},p/z,[x,#,#]`. Tiles and slices are `za.s`, and the optional `vgx2` is left out.
pub fn shape(text: &str) -> String {
    let text = text.trim_ascii().to_ascii_lowercase();
    let Some((mnemonic, mut rest)) = text.split_once(|c: char| c.is_ascii_whitespace()) else {
        return text;
    };
    let mut shape = format!("{mnemonic} ");
    loop {
        rest = rest.trim_ascii_start();
        if let Some(group) =
            rest.strip_prefix(',').and_then(|it| it.trim_ascii_start().strip_prefix("vgx"))
        {
            rest = group.trim_start_matches(['2', '4']);
            continue;
        }
        let registers = if rest.trim_start_matches(['{', ' ']).starts_with('p') { 16 } else { 32 };
        let length = match register_list(rest, registers).filter(|list| list.braced) {
            Some(list) => {
                let first = operand_shape(&rest[list.first]);
                shape += &match (list.count, list.stride) {
                    (1, _) => first,
                    (count, 1) => format!("{{{first}*{count}}}"),
                    (count, stride) => format!("{{{first}*{count}/{stride}}}"),
                };
                list.length
            }
            None if rest.is_empty() => return shape,
            None => {
                let length = rest.find([',', '[', ']', '!']).unwrap_or(rest.len());
                shape += &if length == 0 {
                    rest[..1].to_owned()
                } else {
                    operand_shape(&rest[..length])
                };
                length.max(1)
            }
        };
        rest = &rest[length..];
    }
}

fn operand_shape(operand: &str) -> String {
    let Some((prefix, _, length)) = register_at(operand) else {
        return match operand.trim_ascii().split_once('.') {
            Some((tile, size)) if tile.starts_with("za") => format!("za.{size}"),
            None if operand.trim_ascii() == "zt0" => "zt0".to_owned(),
            _ => "#".to_owned(),
        };
    };
    let class = match prefix {
        "sp" | "xzr" => "x",
        "wsp" | "wzr" => "w",
        other => other,
    };
    format!("{class}{}", operand[length..].trim_ascii())
}

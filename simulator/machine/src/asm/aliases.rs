//! The names that `.req` gives to registers. They ignore case.

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::error::Result;
use super::operand::is_branch;
use crate::table::lexical::{is_word_byte, register_at};

#[derive(Default)]
pub(super) struct Aliases(FxHashMap<String, String>);

impl Aliases {
    /// As in both assemblers, a second definition is ignored.
    pub fn define(&mut self, name: &str, text: &mut Cursor) -> Result<()> {
        let (start, word) = (*text, text.word().to_ascii_lowercase());
        let register = self.0.get(&word).cloned().unwrap_or(word);
        if register_at(&register).is_none() {
            return Err(start.expected("a register"));
        }
        self.0.entry(name.to_ascii_lowercase()).or_insert(register);
        Ok(())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(&name.to_ascii_lowercase());
    }

    /// The instruction with its registers' own names, if it has any alias.
    pub fn resolve(&self, instruction: Cursor) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let (text, mut operands) = (instruction.rest(), instruction);
        let mnemonic = operands.word().to_ascii_lowercase();
        let start = text.len() - operands.rest().len();
        // A label may share its name with an alias.
        let ends_in_label = is_branch(&mnemonic) || matches!(&*mnemonic, "adr" | "adrp");
        let end = if ends_in_label { text.rfind(',').unwrap_or(start) } else { text.len() };
        let mut made = text[..start].to_owned();
        let mut in_list = false;
        for piece in text[start..end].split_inclusive([',', '[', '{', '}', '-']) {
            let name = piece.trim_ascii_start();
            let length = name.bytes().take_while(|&it| is_word_byte(it) && it != b'.').count();
            let may_be_register = in_list || !made.ends_with('-');
            match self.0.get(&name[..length].to_ascii_lowercase()).filter(|_| may_be_register) {
                Some(register) => {
                    made.extend([&piece[..piece.len() - name.len()], register, &name[length..]]);
                }
                None => made += piece,
            }
            in_list = piece.ends_with('{') || in_list && !piece.ends_with('}');
        }
        Some(made + &text[end..]).filter(|made| made != text)
    }
}

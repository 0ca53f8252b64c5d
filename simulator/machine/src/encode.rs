//! Assembles the text of one instruction to its word.

use crate::forms;
use crate::table::{self, Matcher};

/// What an operand expression comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A plain number: `4*8`, `end-start`, `:lo12:table`. As a branch target it is an offset.
    Constant(i64),
    /// A place in the program: `.LBB0_1`, `table+8`, `.`, or the slot that `:got:table` names.
    Address(u64),
}

/// Why a line has no word.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    /// The text is not AArch64. `column` counts bytes from 1, within the text that was given.
    #[error("{message}")]
    Malformed { column: usize, message: String },
    /// The text is valid, and the table lacks it. `name` has its form and its extension.
    #[error("unsupported instruction `{name}`")]
    Unsupported { name: String },
}

/// What an instruction needs to know about the program around it.
pub trait Resolver {
    /// The address of the instruction.
    fn pc(&self) -> u64;

    /// Evaluates an operand as written, less any `#`, with its specifier if it has one
    /// (`:lo12:table+8`). Plain numbers and register names never come here. An error's column
    /// counts within `expression`.
    fn evaluate(&self, expression: &str) -> Result<Value, EncodeError>;
}

/// Assembles one instruction, given without label or comment.
pub fn encode(text: &str, resolver: &dyn Resolver) -> Result<u32, EncodeError> {
    let mut matcher = Matcher::new(text, resolver);
    if let Some(word) = table::assemble(&matcher) {
        return Ok(word);
    }
    // A line in the shape of one of our rows, which that row refuses, has a bad operand.
    matcher.shape_only = true;
    let name = matcher.mnemonic();
    if table::assemble(&matcher).is_none()
        && let Some(name) = forms::lacked(text)
    {
        return Err(EncodeError::Unsupported { name });
    }
    Err(matcher.error().unwrap_or_else(|| {
        let fault =
            if forms::has_mnemonic(name) { "invalid operands for" } else { "unknown instruction" };
        let column = 1 + text.len() - text.trim_ascii_start().len();
        EncodeError::Malformed { column, message: format!("{fault} `{name}`") }
    }))
}

/// The word for `text` if the table has it. This is quicker than [`encode`] to say no.
pub(crate) fn encode_known(text: &str, resolver: &dyn Resolver) -> Option<u32> {
    table::assemble(&Matcher::new(text, resolver))
}

/// Whether the lowercase word `name` is the mnemonic of any instruction, ours or not.
pub(crate) fn is_mnemonic(name: &str) -> bool {
    struct NoSymbols;
    impl Resolver for NoSymbols {
        fn pc(&self) -> u64 {
            0
        }

        fn evaluate(&self, _: &str) -> Result<Value, EncodeError> {
            Ok(Value::Constant(0))
        }
    }
    let matcher = Matcher::new(name, &NoSymbols);
    table::assemble(&matcher).is_some() || matcher.error().is_some() || forms::has_mnemonic(name)
}

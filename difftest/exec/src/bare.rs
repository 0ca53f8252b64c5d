//! Single instructions, apart from any program.

/// A line of assembly that names no symbol.
pub(crate) struct Bare;

impl svesim_machine::Resolver for Bare {
    fn pc(&self) -> u64 {
        0
    }

    fn evaluate(&self, text: &str) -> Result<svesim_machine::Value, svesim_machine::EncodeError> {
        let message = format!("`{text}` is not a number");
        Err(svesim_machine::EncodeError::Malformed { column: 1, message })
    }
}

//! From files to linked programs.
//!
//! A [`File`] is one side of a check, read and verified. [`Sides`] holds the two, with an address
//! for every global that both agree on.

mod code;
mod file;
pub mod link;
mod mir;
pub mod object;
mod origin;
mod preprocess;
mod sides;
pub mod text;

pub use code::Code;
pub use file::{Definition, File, ir_error, is_external};
pub use mir::Mismatch;
pub use origin::Origin;
pub use sides::Sides;

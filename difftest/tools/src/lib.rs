//! What svesim needs of the system around it: files, outside commands, and what their flags mean.

mod driver;
mod error;
pub mod files;
mod flags;
pub mod frontend;
pub mod process;
pub mod words;

pub use driver::{Driver, release};
pub use error::{Error, ErrorKind};
pub use flags::CommandFlags;

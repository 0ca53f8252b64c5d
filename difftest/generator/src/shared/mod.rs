//! What every kind of program is written with. Programs are built as text, so that they owe
//! nothing to our own printer and can spell what it would not.

mod constants;
mod header;
pub mod lanewise;
mod pool;
mod types;
mod writer;

pub use constants::{constant, edge_integer, short_count};
pub use header::Header;
pub use pool::{Pool, is_regular};
pub use types::{Element, Shape, Type, Value};
pub use writer::Writer;

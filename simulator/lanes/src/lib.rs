//! The kernels that svesim's IR interpreter and its AArch64 executor share.
//!
//! Nothing here knows a register or an IR value. A kernel is resolved once, from an operation and
//! an element size, and then works on whole vectors with no predicate: a predicated operation is a
//! kernel followed by [`select::merge`].

#[macro_use]
mod kernel;

pub mod bits;
pub mod cast;
pub mod complex;
mod counter;
pub mod crypto;
pub mod dot;
mod exact;
pub mod float;
pub mod halves;
pub mod histogram;
mod immediate;
pub mod integer;
pub mod interleave;
pub mod junk;
pub mod origins;
pub mod outer;
mod partition;
pub mod permute;
mod predicate;
mod reduction;
pub mod select;
pub mod shuffle;
pub mod vector;

pub use bits::{Bits, Host, Primitive};
pub use counter::Counter;
pub use float::{Format, Fpcr, Rounding};
pub use kernel::{Binary, Ternary, Unary};
pub use partition::{Bools, Partition};
pub use predicate::{Gaps, Nzcv, Predicate, While, conflict_free, pattern_count};
pub use vector::{ElementSize, Granule, Vector, VectorLength};

//! What an instruction or an IR operation means at one vector length, as data.
//!
//! A definition is ordinary Rust over [`Value`]s, which are vectors of 1 to 128-bit lanes. Running
//! it under [`Graph::record`] computes nothing, and gives a [`Graph`]. The general interpreter and
//! the solver's terms are both made from that.

pub mod complex;
pub mod crypto;
mod expand;
pub mod float;
mod function;
mod graph;
pub mod matrix;
mod packed;
pub mod permute;
pub mod predicate;
mod value;
pub mod vector;

pub use expand::{Lanes, State, reinterpret};
pub use function::{Call, Float, Function, Opaque};
pub use graph::{Access, Choice, Failure, Graph, Node, Place};
pub use packed::{Packed, Program, Shape};
pub use svesim_lanes::Bits;
pub use value::Value;

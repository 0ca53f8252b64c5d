//! Formulas over bit-vectors, floats and memory.
//!
//! A [`Term`] implements [`Bits`](svesim_lanes::Bits), so a definition that is run on terms builds
//! its own formula. Terms are shared and kept near a normal form, so that most of what two sides
//! of a proof compute is the same term and never reaches a solver.

mod bounds;
pub mod float;
mod memory;
mod model;
mod simplify;
mod term;
mod walk;

pub use bounds::Bounds;
pub use model::{Model, Values};
pub use term::{Node, Op, Term, count, scope};
pub use walk::{Rewriter, cone};

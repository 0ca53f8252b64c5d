//! The inputs of a check: what the user says of them, how they are drawn, and how one is shrunk.

pub mod arguments;
mod mend;
mod pattern;
mod sampler;
mod shrink;
mod trial;

pub use pattern::Pattern;
pub use sampler::{Dice, Freedoms, Ranges, Sampler, Temper, home};
pub use shrink::{Oracle, shrink};
pub use trial::{Trial, Zeros};

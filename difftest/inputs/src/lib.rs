//! The inputs of a check: what the user says of them, how they are drawn, and how one is shrunk.

pub mod arguments;
pub mod contract;
mod dice;
mod mend;
mod pattern;
mod region;
mod sampler;
mod shrink;
mod trial;

pub use dice::{Dice, Temper};
pub use pattern::Pattern;
pub use region::Region;
pub use sampler::{Freedoms, Ranges, Sampler};
pub use shrink::{Oracle, shrink};
pub use trial::{Trial, Zeros, home};

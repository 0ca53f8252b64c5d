//! Where two runs can differ.

/// A lane of the result, or a byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    Lane { leaf: usize, lane: usize },
    Byte(u64),
}

//! Gathers evidence on a pair of functions by running trials.
//!
//! Calibration first learns what the source can bear. The trials then run in fixed batches on any
//! thread, and are merged in index order up to the first difference, so that the number of
//! threads cannot change the outcome. Further inputs follow: all there are, if they are few, and
//! otherwise those that lead to missed blocks, to the edges of comparisons and to each trip count, and
//! a few long ones.

mod batches;
mod budget;
mod calibrate;
mod evidence;
mod exhaustive;
mod explore;
mod extremes;
mod overlap;
mod search;
mod shrink;
mod worst;

pub use batches::Trials;

pub use evidence::Evidence;
pub use search::search;
pub use shrink::shrink;

//! What can be told of a function by reading it: the inputs that it suggests, the branches that a
//! search can steer, and the kinds of thing that it may do.

mod aims;
mod condition;
mod constants;
mod edges;
mod hints;
mod machine_condition;
mod survey;

pub use aims::Aims;
pub use condition::{Miss, Order, Relation};
pub use constants::Constants;
pub use edges::{Edge, edges};
pub use hints::Hints;
pub use survey::Survey;

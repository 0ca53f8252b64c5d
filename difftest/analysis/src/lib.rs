//! What can be told of a function by reading it: the inputs that it suggests, the branches that a
//! search can steer, the kinds of thing that it may do, and how two sides differ where no trial
//! can look.

mod addresses;
mod aims;
mod comparisons;
mod condition;
mod constants;
mod dead;
pub mod doubts;
mod edges;
mod hints;
mod machine_condition;
pub mod preconditions;
mod survey;
pub mod symbols;
mod uses;

pub use aims::Aims;
pub use comparisons::{Comparison, Comparisons};
pub use condition::{Miss, Order, Relation};
pub use constants::Constants;
pub use dead::Graph;
pub use edges::{Edge, edges};
pub use hints::Hints;
pub use survey::Survey;
pub use uses::{Use, Uses};

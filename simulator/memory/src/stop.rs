//! Why guest code did not return. Each variant says whose fault it is.

use crate::Fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The guest made an access that memory refuses.
    Fault(Fault),
    /// The guest did something undefined, or trapped. The text completes "the function ...".
    Undefined(String),
    /// Undefined behaviour that no machine would show: it used poison, or broke an aliasing promise.
    Latent(String),
    /// A target's calls to unknown functions part ways with its source's.
    Unlike(String),
    /// The guest used an operation that its features or its mode do not allow.
    Illegal(String),
    /// The guest is valid, but svesim lacks the named operation.
    Unsupported(String),
    /// What happens next hangs on a value that has several legal answers.
    Undecided(String),
    OutOfSteps,
    /// The calls or the `alloca`s of IR need more stack than svesim gives.
    OutOfStack,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Fault> for Box<Stop> {
    #[cold]
    fn from(fault: Fault) -> Self {
        Box::new(Stop::Fault(fault))
    }
}

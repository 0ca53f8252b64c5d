//! Why guest code did not return. Each variant says whose fault it is.

use crate::Fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The guest made an access that memory refuses.
    Fault(Fault),
    /// The guest did something undefined. The text completes "the function ...".
    Undefined(String),
    /// The guest left in a way that is defined, but is no return.
    Ended(Ending),
    /// Undefined behaviour that no machine would show: it used poison, or broke an aliasing promise.
    Latent(String),
    /// A target's calls to unknown functions part ways with its source's.
    Unlike(String),
    /// The guest used an operation that its features or its mode do not allow.
    Illegal(String),
    /// Inline assembly did what its constraints do not declare.
    Undeclared(String),
    /// The guest is valid, but svesim lacks the named operation.
    Unsupported(String),
    /// What happens next hangs on a value that has several legal answers.
    Undecided(String),
    OutOfSteps,
    /// The calls or the `alloca`s of IR need more stack than svesim gives.
    OutOfStack,
}

/// How a function ends without returning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `llvm.trap`, `brk` or `udf`.
    Trap,
    /// The callee with this name did not come back.
    Exit(String),
    Unwind(Exception),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    /// What a landing pad is given, and passes on to `resume` or `_Unwind_Resume`.
    pub pointer: u64,
    /// The symbol of its `type_info`. A foreign exception has none, and only `catch (...)` takes it.
    pub type_info: Option<String>,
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

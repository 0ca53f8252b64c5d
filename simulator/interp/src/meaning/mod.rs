//! A function and its callees as [`Graph`]s, for a prover.
//!
//! A [shadow](svesim_meaning::Place::Shadow) says that a lane is poison, or exactly undef, and then
//! its value is 0. Moves carry both. Computing on undef takes it as 0 in the source's reading, which
//! is one legal choice, and gives poison in the target's, which covers them all. So in the source's
//! reading a graph does only what is legal, and in the target's all that a run of the target may.
//!
//! ZA and ZT0 belong to no function, and have no shadows. A source that puts poison there keeps the
//! lane's value, and a target that may is unmodelled.
//!
//! A target is [unmodelled](Failure::Unmodelled) where it may break a promise that no graph states.
//! These alone are passed over, and are the prover's to judge: aliasing and provenance (`noalias`,
//! `captures`, `!tbaa`, scopes, parallel accesses), progress, and `norecurse`.

mod link;
mod promises;
mod record;
mod term;

pub(crate) use link::failure;
pub(crate) use record::{Recorder, lane, on_host, total};
use svesim_meaning::{Failure, Graph};
pub(crate) use term::{Flag, Term, is_source};

use crate::{Environment, Shape, compile};

#[derive(Clone, Debug)]
pub struct Meaning {
    /// The entry comes first.
    pub functions: Vec<Function>,
}

/// A value and its shadow. Each function has places of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub place: u32,
    pub shape: Shape,
}

/// It starts at segment 0.
#[derive(Clone, Debug)]
pub struct Function {
    /// Flattened, as the caller gives them.
    pub params: Vec<Leaf>,
    pub segments: Vec<Segment>,
}

/// A basic block, or the part of one between calls.
#[derive(Clone, Debug)]
pub struct Segment {
    /// It writes the leaves that it makes and that its exit or another segment reads.
    pub graph: Graph,
    pub exit: Exit,
    /// An index into [`Program::blocks`](crate::Program::blocks).
    pub block: usize,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub segment: usize,
    /// `(to, from)`, in an order that is safe to run one by one.
    pub copies: Vec<(Leaf, Leaf)>,
}

/// The graph has already failed if what decides the way is poison or undef.
#[derive(Clone, Debug)]
pub enum Exit {
    Jump(Edge),
    Branch {
        condition: Leaf,
        if_true: Edge,
        if_false: Edge,
    },
    Switch {
        value: Leaf,
        cases: Vec<(u64, Edge)>,
        default: Edge,
    },
    /// Goes on with the next segment.
    Call {
        callee: usize,
        args: Vec<Leaf>,
        results: Vec<Leaf>,
    },
    Return(Vec<Leaf>),
    Stop(Failure),
}

impl Meaning {
    /// Of the function with this index. It is compiled apart, so that a [`Program`](crate::Program)
    /// pays nothing for it.
    pub fn new(environment: Environment, entry: usize) -> Result<Self, svesim_ir::Error> {
        compile::meanings(environment, entry).map(|functions| Self { functions })
    }
}

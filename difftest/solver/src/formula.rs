//! The part of a question that a solver sees.

use rustc_hash::FxHashSet;
use svesim_lanes::Primitive;
use svesim_terms::{Op, Term};

/// Whether a solver takes a term for a variable.
pub fn is_leaf(term: Term) -> bool {
    use Primitive::{Mul, Udiv};
    matches!(term.node().op, Op::Variable(_) | Op::Read | Op::Call(_) | Op::Binary(Mul | Udiv))
}

/// What a solver is told.
#[derive(Default)]
pub struct Formula {
    pub required: Vec<Term>,
    /// The products and quotients that are tied to their operands.
    pub opened: Vec<Term>,
    /// All the terms that those mention, down to the leaves.
    pub terms: FxHashSet<Term>,
}

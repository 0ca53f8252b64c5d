//! Expressions over a function's input. Equal ones are shared, and operands come before their users.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use rustc_hash::FxHashMap;
use svesim_interp::LaneType;
use svesim_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate};
use svesim_lanes::vector::low_mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// A value that cannot be told from the input. It also fills unused operands.
    pub const UNKNOWN: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The places `offset + stride * i` bytes from a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    pub offset: i64,
    pub stride: i64,
    /// The bytes from `offset` on that they lie in. With none, `i` may be negative too.
    pub extent: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Unknown,
    Constant(u64),
    /// A scalar leaf of the signature.
    Argument(usize),
    /// What input memory holds at the operand.
    Field,
    /// Any of some places behind the operand. All the elements of a constraint have the same `i`.
    Element(Elements),
    Not,
    Binary(BinaryOp),
    Cast(CastOp),
    Compare(IntPredicate),
    FloatCompare(FloatPredicate),
    /// The mask of `llvm.is.fpclass`.
    FloatClass(u16),
    Select,
    RotateLeft(u32),
    Ones,
    LeadingZeros,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub operation: Operation,
    pub operands: [Term; 3],
    /// At most 64 bits wide.
    pub lane: LaneType,
    /// A bit for each variable that it uses outside an address. Past 64, variables share bits.
    pub variables: u64,
    pub has_elements: bool,
}

impl Node {
    pub fn is_variable(&self) -> bool {
        matches!(self.operation, Operation::Argument(_) | Operation::Field | Operation::Element(_))
    }
}

pub struct Terms {
    nodes: Vec<Node>,
    known: FxHashMap<(Operation, [Term; 3], LaneType), Term>,
    variables: u32,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { nodes: Vec::new(), known: FxHashMap::default(), variables: 0 };
        terms.intern(Operation::Unknown, [Term::UNKNOWN; 3], LaneType::BOOL);
        terms
    }
}

impl Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}

impl Terms {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Term, &Node)> {
        self.nodes.iter().enumerate().map(|(at, node)| (Term(at as u32), node))
    }

    fn intern(&mut self, operation: Operation, operands: [Term; 3], lane: LaneType) -> Term {
        *self.known.entry((operation, operands, lane)).or_insert_with(|| {
            let has_elements = matches!(operation, Operation::Element(_));
            let mut node = Node { operation, operands, lane, variables: 0, has_elements };
            if node.is_variable() {
                node.variables = 1 << (self.variables % 64);
                self.variables += 1;
            } else {
                for operand in operands.iter().filter_map(|it| self.nodes.get(it.index())) {
                    node.variables |= operand.variables;
                    node.has_elements |= operand.has_elements;
                }
            }
            self.nodes.push(node);
            Term(self.nodes.len() as u32 - 1)
        })
    }

    /// The terms that `roots` need, and the new name of each.
    pub(super) fn only(&self, roots: impl Iterator<Item = Term>) -> (Self, BTreeMap<Term, Term>) {
        let (mut needed, mut pending) = (BTreeSet::new(), roots.collect::<Vec<_>>());
        while let Some(term) = pending.pop() {
            if needed.insert(term) {
                pending.extend(self[term].operands);
            }
        }
        let mut terms = Self::default();
        let mut renamed = BTreeMap::from([(Term::UNKNOWN, Term::UNKNOWN)]);
        for term in needed {
            let Node { operation, operands, lane, .. } = self[term];
            let new = terms.intern(operation, operands.map(|it| renamed[&it]), lane);
            renamed.insert(term, new);
        }
        (terms, renamed)
    }

    pub fn constant(&mut self, value: u64, lane: LaneType) -> Term {
        self.intern(Operation::Constant(value & low_mask(lane.bits())), [Term::UNKNOWN; 3], lane)
    }

    pub fn truth(&mut self, value: bool) -> Term {
        self.constant(value.into(), LaneType::BOOL)
    }

    pub fn constant_of(&self, term: Term) -> Option<u64> {
        if let Operation::Constant(value) = self[term].operation { Some(value) } else { None }
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.add(Operation::Not, &[a], LaneType::BOOL)
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.add(Operation::Binary(BinaryOp::And), &[a, b], LaneType::BOOL)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.add(Operation::Binary(BinaryOp::Or), &[a, b], LaneType::BOOL)
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: Term, b: Term) -> Term {
        self.add(Operation::Compare(predicate), &[a, b], LaneType::BOOL)
    }

    /// `a`, and a constant of its type.
    pub fn with_constant(&mut self, op: BinaryOp, a: Term, value: u64) -> Term {
        let lane = self[a].lane;
        let b = self.constant(value, lane);
        self.add(Operation::Binary(op), &[a, b], lane)
    }

    /// A term, made simpler where it can be. So logic is always `Not`, `And` and `Or` on one bit.
    pub fn add(&mut self, operation: Operation, given: &[Term], lane: LaneType) -> Term {
        let operands = std::array::from_fn(|at| given.get(at).copied().unwrap_or(Term::UNKNOWN));
        if let Some(simpler) = self.as_logic(operation, operands, lane) {
            return simpler;
        }
        let is_logic = lane == LaneType::BOOL
            && matches!(operation, Operation::Binary(BinaryOp::And | BinaryOp::Or));
        // One term stands for both of `p[i]` and `p[j]`, so it cannot relate them.
        let relates_elements = operands[0] == operands[1] && self[operands[0]].has_elements;
        if !is_logic && (relates_elements || given.contains(&Term::UNKNOWN)) {
            return Term::UNKNOWN;
        }
        let term = self.intern(operation, operands, lane);
        match self.evaluate(term, operands.map(|it| self.constant_of(it))) {
            Some(value) => self.constant(value, lane),
            None => term,
        }
    }

    /// The truth value that a term widens, as C does with the result of a comparison.
    fn widened(&self, term: Term) -> Option<Term> {
        let Node { operation, operands: [inner, ..], .. } = self[term];
        (operation == Operation::Cast(CastOp::ZExt) && self[inner].lane == LaneType::BOOL)
            .then_some(inner)
    }

    fn as_logic(
        &mut self,
        operation: Operation,
        [a, b, c]: [Term; 3],
        lane: LaneType,
    ) -> Option<Term> {
        use BinaryOp::{And, Or, Xor};
        use IntPredicate::{Eq, Ne};
        let (is_bool, [x, y, z]) =
            (lane == LaneType::BOOL, [a, b, c].map(|it| self.constant_of(it)));
        Some(match operation {
            Operation::Not if self[a].operation == Operation::Not => self[a].operands[0],
            Operation::Binary(Xor) if is_bool && y == Some(1) => self.not(a),
            Operation::Binary(op @ (And | Or)) if is_bool => {
                let neutral = Some(u64::from(op == And));
                if a == b || y == neutral { a } else { (x == neutral).then_some(b)? }
            }
            Operation::Binary(And | Or) => {
                let both = [self.widened(a)?, self.widened(b)?];
                let inner = self.add(operation, &both, LaneType::BOOL);
                self.add(Operation::Cast(CastOp::ZExt), &[inner], lane)
            }
            Operation::Cast(CastOp::Trunc) if is_bool => self.widened(a)?,
            Operation::Cast(CastOp::ZExt | CastOp::SExt) => {
                let inner = self.widened(a)?;
                self.add(Operation::Cast(CastOp::ZExt), &[inner], lane)
            }
            Operation::Compare(predicate @ (Eq | Ne)) if y == Some(0) => {
                let inner = self.widened(a)?;
                if predicate == Ne { inner } else { self.not(inner) }
            }
            Operation::Select if b == c || x == Some(1) => b,
            Operation::Select if x == Some(0) => c,
            Operation::Select if is_bool => {
                let otherwise = self.not(a);
                match (y, z) {
                    (Some(1), _) => self.or(a, c),
                    (_, Some(1)) => self.or(otherwise, b),
                    _ => {
                        let (first, second) = (self.and(a, b), self.and(otherwise, c));
                        self.or(first, second)
                    }
                }
            }
            Operation::Select if matches!(lane, LaneType::Int(_)) => {
                let [b, c] = [(b, y), (c, z)].map(|(term, value)| match value {
                    Some(value @ ..=1) => Some(self.truth(value == 1)),
                    _ => self.widened(term),
                });
                let inner = self.add(operation, &[a, b?, c?], LaneType::BOOL);
                self.add(Operation::Cast(CastOp::ZExt), &[inner], lane)
            }
            _ => return None,
        })
    }
}

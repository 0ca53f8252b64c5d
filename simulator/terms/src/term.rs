//! Terms, and the table that shares them.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use svesim_lanes::bits::ones;
use svesim_lanes::{Format, Primitive};
use svesim_meaning::Call;

use crate::Bounds;

/// It belongs to the innermost [`scope`] of its thread. A term is greater than its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32, PhantomData<*const ()>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(u128),
    Variable(u32),
    /// A factor for each operand, and a constant.
    Sum(Rc<[u128]>, u128),
    /// One of `Mul`, `And`, `Or`, `Xor`, the shifts, `Udiv` and the comparisons.
    Binary(Primitive),
    Not,
    Choose,
    /// From this bit up.
    Extract(u32),
    /// Lowest first.
    Concat,
    SignExtend,
    /// Under the default FPCR. Where arithmetic gives a NaN, this is the default one.
    Call(Call),
    /// Its first operand, or the second where the first is a NaN. The second is always a NaN.
    Nan(Format),
    /// Its operand, or the default NaN for any NaN.
    Canonical(Format),
    /// A memory is a function from addresses to values of its width.
    Memory(u32),
    /// A memory of zeros.
    Zeros,
    /// A memory, a condition, an address, and the value that is there if the condition holds.
    Store,
    /// Of a memory, at an address.
    Read,
}

#[derive(Debug)]
pub struct Node {
    pub op: Op,
    pub operands: Rc<[Term]>,
    pub bits: u32,
    pub(crate) depth: u32,
    pub(crate) bounds: Cell<Bounds>,
}

#[derive(Default)]
pub(crate) struct Table {
    nodes: Vec<Rc<Node>>,
    known: FxHashMap<(Op, Rc<[Term]>, u32), Term>,
    names: u32,
    size: u64,
    /// By term, lowest bit and width.
    pub extracts: FxHashMap<(Term, u32, u32), Term>,
    /// The last term that each was cut from, and where, so that the pieces can be joined again.
    pub origins: FxHashMap<Term, (Term, u32)>,
}

thread_local! {
    pub(crate) static TABLE: RefCell<Table> = RefCell::default();
}

/// Gives `work` a table of its own, which goes when it ends.
pub fn scope<T>(work: impl FnOnce() -> T) -> T {
    let outer = TABLE.take();
    let result = work();
    TABLE.set(outer);
    result
}

/// How much has been built or looked up in this scope: one for each term and each operand.
pub fn count() -> u64 {
    TABLE.with_borrow(|table| table.size)
}

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn node(self) -> Rc<Node> {
        TABLE.with_borrow(|table| table.nodes[self.index()].clone())
    }

    pub(crate) fn with<T>(self, look: impl FnOnce(&Node) -> T) -> T {
        TABLE.with_borrow(|table| look(&table.nodes[self.index()]))
    }

    /// Its operands, if it has this operation.
    pub fn of<const N: usize>(self, op: &Op) -> Option<[Term; N]> {
        self.with(|node| node.operands[..].try_into().ok().filter(|_| node.op == *op))
    }

    pub fn bounds(self) -> Bounds {
        self.with(|node| node.bounds.get())
    }

    /// Records more that is true of every value.
    pub(crate) fn within(self, bounds: Bounds) -> Self {
        self.with(|node| node.bounds.set(node.bounds.get().meet(bounds)));
        self
    }

    pub fn variable(bits: u32) -> Self {
        Self::raw(Op::Variable(Self::name()), &[], bits)
    }

    /// A variable that takes only the values within `bounds`, of which the least must be one.
    pub fn variable_within(bits: u32, bounds: Bounds) -> Self {
        Self::variable(bits).within(bounds)
    }

    pub(crate) fn name() -> u32 {
        TABLE.with_borrow_mut(|table| {
            table.names += 1;
            table.names
        })
    }

    pub(crate) fn number(bits: u32, value: u128) -> Self {
        Self::raw(Op::Constant(value & ones(bits)), &[], bits)
    }

    /// The term as it is written, unless its bounds leave it one value.
    pub(crate) fn raw(op: Op, operands: &[Term], bits: u32) -> Self {
        let key = (op, Rc::from(operands), bits);
        let known = TABLE.with_borrow_mut(|table| {
            table.size += 1 + operands.len() as u64;
            table.known.get(&key).copied()
        });
        known.unwrap_or_else(|| {
            let (op, operands, _) = key.clone();
            let bounds = Bounds::of(&op, &operands, bits);
            if bounds.least == bounds.most && !operands.is_empty() && op != Op::Store {
                return Self::number(bits, bounds.least);
            }
            let depth = operands.iter().map(|it| it.with(|node| node.depth + 1)).max().unwrap_or(0);
            TABLE.with_borrow_mut(|table| {
                let term = Term(table.nodes.len() as u32, PhantomData);
                table.nodes.push(Rc::new(Node {
                    op,
                    operands,
                    bits,
                    depth,
                    bounds: bounds.into(),
                }));
                table.known.insert(key, term);
                term
            })
        })
    }
}

/// To the depth of the formatter's precision.
impl std::fmt::Debug for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (node, depth) = (self.node(), f.precision().unwrap_or(4));
        match &node.op {
            Op::Constant(value) => write!(f, "{value:#x}"),
            _ if depth == 0 || node.operands.is_empty() => write!(f, "t{}", self.0),
            op => {
                write!(f, "({op:x?}:{}", node.bits)?;
                node.operands.iter().try_for_each(|it| write!(f, " {it:.*?}", depth - 1))?;
                write!(f, ")")
            }
        }
    }
}

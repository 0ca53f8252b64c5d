//! A straight run of operations on vectors.

use std::borrow::Cow;
use std::cell::RefCell;

use svesim_lanes::ElementSize;

use crate::{Function, Value};

/// State that outlasts a graph. It is a string of bits: a read takes the lowest, and a write
/// clears those above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// X0 to X30, or SP.
    X(u8),
    Z(u8),
    /// P0 to P15, or [`FFR`](Self::FFR), as one bit for each lane of this size. A write clears
    /// the bits between lanes.
    P(u8, ElementSize),
    /// SME2's lookup table, of 512 bits.
    Zt0,
    /// N, Z, C or V, from 0 to 3.
    Flag(u8),
    /// The rest of the processor, such as FPCR, by its name.
    System(&'static str),
    /// A value of IR.
    Value(u32),
    /// Two bits for each lane of that: bit 0 if it is poison, or else bit 1 if it is undef.
    Shadow(u32),
    /// One bit, which is set in the source's reading of IR and clear in the target's.
    IsSource,
}

impl Place {
    pub const FFR: u8 = 16;
}

/// Where the lanes of a load or a store lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access<V = Value> {
    /// One for each lane, or else that of the first, which the others follow.
    pub addresses: V,
    /// A truth value for each lane. Only those that are active are touched, lowest first.
    pub mask: V,
    /// Of each address that an active lane depends on.
    pub align: u64,
}

/// Why a run does not go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It completes "the function ...".
    Undefined(Cow<'static, str>),
    Trap,
    /// What happens is not in the graph. This names it.
    Unmodelled(Cow<'static, str>),
}

/// A freedom that IR leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Any value.
    Freeze,
    /// Any NaN where the usual value is one, and otherwise that value.
    Nan(svesim_lanes::Format),
    /// Each lane added into any one of so many lanes at the start, which leaves zeros in the rest.
    Grouping(usize),
}

/// A node reads only the values of those before it. An operand with one lane stands for all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Constant(Box<[u128]>),
    Read(Place),
    Write(Place, Value),
    /// Lanes of ZA, by their offsets in bytes: one for each lane, or else that of the first, which
    /// the others follow. Vector `n` of the array starts at `n` times the streaming length.
    ReadZa(Value),
    WriteZa {
        offsets: Value,
        value: Value,
    },
    Apply(Function, Box<[Value]>),
    /// For each lane, its index among those of all the sources.
    Pick(Box<[Value]>, Box<[u32]>),
    /// Lanes of `table` by index. Past its end they are those of `otherwise`.
    LookUp {
        table: Value,
        indices: Value,
        otherwise: Value,
    },
    /// The same bits, lowest first, as other lanes.
    Reinterpret(Value),
    /// Folds the lanes into one, lowest first.
    Reduce(Function, Value),
    /// Each lane is that fold of the lanes up to it.
    Scan(Function, Value),
    /// Inactive lanes are zero.
    Load(Access),
    /// The [shadows](Place::Shadow) of the lanes of a load.
    LoadedShadow(Value),
    Store {
        access: Access,
        value: Value,
        shadow: Option<Value>,
    },
    /// If any lane is true.
    Fail(Value, Failure),
    /// Once the graph has run, and if the condition holds.
    Jump {
        condition: Value,
        target: Value,
    },
    /// A free choice, with one value that is legal.
    Any(Choice, Value),
    /// Whether two addresses lie in one object, its end included.
    InBounds(Value, Value),
    /// The second pointer is to the object of the first, wherever it lies. It has no value.
    Derives(Value, Value),
    /// The address of new stack memory, which is undef.
    Allocate {
        bytes: u64,
        align: u64,
    },
}

/// Each node has a value, which has no lanes if the node is there for its effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub nodes: Vec<(Value, Node)>,
}

thread_local! {
    /// Holding it here lets a value be `Copy`, and have operators.
    static RECORDING: RefCell<Option<Graph>> = const { RefCell::new(None) };
}

impl Graph {
    /// The values that `define` makes mean nothing outside it.
    pub fn record(define: impl FnOnce()) -> Self {
        let outer = RECORDING.replace(Some(Self::default()));
        define();
        RECORDING.replace(outer).unwrap_or_default()
    }

    /// What keeps it from saying all that happens, whatever the state.
    pub fn unmodelled(&self) -> Option<&str> {
        self.nodes.iter().find_map(|(_, node)| match node {
            Node::Fail(when, Failure::Unmodelled(what)) => {
                matches!(&self.nodes[when.index()].1, Node::Constant(it) if it.contains(&1))
                    .then_some(&**what)
            }
            _ => None,
        })
    }
}

pub(crate) fn add(node: Node, bits: u32, lanes: usize) -> Value {
    RECORDING.with_borrow_mut(|graph| {
        let graph = graph.as_mut().expect("values are made while a graph is recorded");
        let value = Value { id: graph.nodes.len() as u32, bits, lanes: lanes as u32 };
        graph.nodes.push((value, node));
        value
    })
}

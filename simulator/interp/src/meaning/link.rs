//! Joins a function's operations into one graph for each segment.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_meaning::{Bits, Failure, Graph, Place, Value};
use svesim_memory::{Ending, Stop};

use super::record::Operation;
use super::{Edge, Exit, Flag, Function, Leaf, Recorder, Segment, Term};
use crate::frame::Slot;
use crate::interface::Storage;
use crate::program::{self, Code, Target};
use crate::shadow::POISON;

/// More than four of the longest vectors of bytes, and few enough for any count of them to fit.
const MOST_LANES: usize = 4096;

pub(crate) fn failure(stop: &Stop) -> Failure {
    match stop {
        Stop::Undefined(what) | Stop::Latent(what) => Failure::Undefined(what.clone().into()),
        Stop::Ended(Ending::Trap) => Failure::Trap,
        Stop::Unsupported(what) | Stop::Illegal(what) => Failure::Unmodelled(what.clone().into()),
        _ => Failure::Unmodelled("this end of a run".into()),
    }
}

/// Why a graph cannot hold one of these.
fn misfit(slots: impl IntoIterator<Item = Slot>) -> Option<Failure> {
    let what = slots.into_iter().find_map(|slot| match slot.bits() {
        129.. => Some(format!("i{}", slot.bits())),
        _ => (slot.lanes() > MOST_LANES).then(|| format!("a vector of {} lanes", slot.lanes())),
    });
    what.map(|it| Failure::Unmodelled(it.into()))
}

impl From<Slot> for Leaf {
    fn from(slot: Slot) -> Self {
        Self { place: slot.at, shape: slot.shape() }
    }
}

impl From<Leaf> for Slot {
    fn from(leaf: Leaf) -> Self {
        Self::new(leaf.place, leaf.shape)
    }
}

fn leaves(slots: &[Slot]) -> Vec<Leaf> {
    slots.iter().map(|&slot| slot.into()).collect()
}

impl Exit {
    fn reads(&self) -> Vec<Slot> {
        let (leaves, edges) = match self {
            Self::Jump(edge) => (&[][..], vec![edge]),
            Self::Branch { condition, if_true, if_false } => {
                (std::slice::from_ref(condition), vec![if_true, if_false])
            }
            Self::Switch { value, cases, default } => (
                std::slice::from_ref(value),
                cases.iter().map(|it| &it.1).chain([default]).collect(),
            ),
            Self::Call { args: leaves, .. } | Self::Return(leaves) => (&leaves[..], Vec::new()),
            Self::Stop(_) => (&[][..], Vec::new()),
        };
        let copied = edges.into_iter().flat_map(|edge| &edge.copies).map(|it| &it.1);
        leaves.iter().chain(copied).map(|&leaf| leaf.into()).collect()
    }
}

/// New state starts as zeros. No graph sets aside that of a caller.
fn renew(parts: &[(Storage, usize)], is_entry: bool) {
    for &(storage, bytes) in parts {
        let zeros = || Value::from_fn(64, bytes / 8, |_| 0);
        match storage {
            _ if !is_entry => {
                Value::truth(true).fail(Failure::Unmodelled("new ZA in a callee".into()))
            }
            Storage::Za => zeros().write_za(Value::constant(32, 0)),
            Storage::Zt0 => zeros().write(Place::Zt0),
        }
    }
}

impl Recorder {
    pub fn link(mut self, code: &Code, is_entry: bool) -> Function {
        let operations = std::mem::take(&mut self.segments);
        let exits = Vec::from_iter(code.segments.iter().map(|it| self.exit(&it.exit)));
        let mut shared = FxHashSet::default();
        for (operations, exit) in operations.iter().zip(&exits) {
            let mut made = FxHashSet::default();
            for Operation { operands, result, .. } in operations {
                shared.extend(operands.iter().map(|it| it.at).filter(|at| !made.contains(at)));
                made.extend(result.map(|it| it.at));
            }
            shared.extend(exit.reads().iter().map(|it| it.at));
        }
        let segments = operations.into_iter().zip(exits).zip(&code.segments);
        let segments = segments.enumerate().map(|(at, ((operations, exit), segment))| {
            let mut terms = Terms { code, constants: &self.constants, known: FxHashMap::default() };
            let graph = Graph::record(|| {
                if at == 0 {
                    renew(&code.new_state, is_entry);
                }
                terms.run(operations, &exit, &shared)
            });
            Segment { graph, exit, block: segment.block }
        });
        let mut segments = Vec::from_iter(segments);
        if let Some(failure) = misfit(code.params.iter().copied()) {
            (segments[0].graph, segments[0].exit) = (Graph::default(), Exit::Stop(failure));
        }
        Function { params: leaves(&code.params), segments }
    }

    fn edge(&self, edge: &program::Edge) -> Edge {
        let words = edge.words.iter().map(|(to, from)| (self.slots[to], self.slots[from]));
        let copies = words.chain(edge.copies.iter().copied());
        let copies = copies.map(|(to, from)| (to.into(), Slot::new(from.at, to.shape()).into()));
        Edge { segment: edge.segment, copies: copies.collect() }
    }

    fn exit(&self, exit: &program::Exit) -> Exit {
        let exit = match exit {
            program::Exit::Jump(edge) => Exit::Jump(self.edge(edge)),
            program::Exit::Branch { condition, if_true, if_false } => Exit::Branch {
                condition: (*condition).into(),
                if_true: self.edge(if_true),
                if_false: self.edge(if_false),
            },
            program::Exit::Switch { value, cases, default } => {
                let mut cases = Vec::from_iter(cases.iter().map(|(&key, it)| (key, self.edge(it))));
                cases.sort_by_key(|case| case.0);
                Exit::Switch { value: (*value).into(), cases, default: self.edge(default) }
            }
            program::Exit::Call { callee: Target::Code(callee), args, results } => {
                let (callee, args) = (*callee, leaves(args));
                let call = Exit::Call { callee, args, results: leaves(results) };
                misfit(results.iter().copied()).map_or(call, Exit::Stop)
            }
            program::Exit::Call { .. } => {
                Exit::Stop(Failure::Unmodelled("an indirect call".into()))
            }
            program::Exit::Return(values) => Exit::Return(leaves(values)),
            program::Exit::Stop(stop) => Exit::Stop(failure(stop)),
        };
        misfit(exit.reads()).map_or(exit, Exit::Stop)
    }
}

/// The leaves that one segment has met.
struct Terms<'a> {
    code: &'a Code,
    constants: &'a FxHashSet<u32>,
    known: FxHashMap<u32, Term>,
}

impl Terms<'_> {
    fn run(&mut self, operations: Vec<Operation>, exit: &Exit, shared: &FxHashSet<u32>) {
        let mut written = Vec::new();
        for Operation { operands, result, define } in operations {
            if let Some(failure) = misfit(operands.iter().copied().chain(result)) {
                Value::truth(true).fail(failure);
                continue;
            }
            let term = define(&Vec::from_iter(operands.iter().map(|&slot| self.term(slot))));
            if let Some((slot, term)) = result.zip(term) {
                assert_eq!((term.value.width(), term.value.lanes()), (slot.bits(), slot.lanes()));
                self.known.insert(slot.at, term);
                written.extend(Some(slot).filter(|it| shared.contains(&it.at)));
            }
        }
        if let Exit::Branch { condition: leaf, .. } | Exit::Switch { value: leaf, .. } = exit {
            self.term((*leaf).into()).concrete("branches on");
        }
        written.extend(exit.reads().into_iter().filter(|it| self.constants.contains(&it.at)));
        written.sort_by_key(|slot| slot.at);
        written.dedup_by_key(|slot| slot.at);
        for slot in written {
            let term = self.term(slot);
            term.value.write(Place::Value(slot.at));
            term.shadow().write(Place::Shadow(slot.at));
        }
    }

    fn term(&mut self, slot: Slot) -> Term {
        let (code, is_constant) = (self.code, self.constants.contains(&slot.at));
        *self.known.entry(slot.at).or_insert_with(|| match is_constant {
            true => constant(code, slot),
            false => Term::with_shadow(
                Value::read(Place::Value(slot.at), slot.bits(), slot.lanes()),
                Value::read(Place::Shadow(slot.at), 2, slot.lanes()),
            ),
        })
    }
}

fn constant(Code { frame, undefs, .. }: &Code, slot: Slot) -> Term {
    let flag = |is_set: &dyn Fn(usize) -> bool| match (0..slot.lanes()).any(is_set) {
        true => Value::from_fn(1, slot.lanes(), |lane| is_set(lane).into()).into(),
        false => Flag::NONE,
    };
    let undefs = Vec::from_iter(undefs.iter().filter(|it| it.0.at == slot.at));
    Term {
        value: Value::from_fn(slot.bits(), slot.lanes(), |lane| frame.get_double(slot, lane)),
        poison: flag(&|lane| frame.shadow(slot, lane) == POISON),
        undef: flag(&|lane| undefs.iter().any(|it| it.1.contains(&lane))),
    }
}

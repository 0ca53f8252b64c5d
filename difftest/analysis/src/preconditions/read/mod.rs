//! Reads constraints from IR, in one pass over each function that is called.
//!
//! There are two kinds: the operand of an `llvm.assume` holds, and no edge is taken into a block
//! that cannot lead to a return. What a loop changes is unknown within it and after it.

use std::collections::BTreeSet;
use std::rc::Rc;

use svesim_exec::Engine;
use svesim_exec::signature::Signature;
use svesim_interp::{Form, LaneType};
use svesim_ir::{BlockId, Call, Flags, Function, Inst, IntPredicate, Module, Op, Type, Value};

use self::flow::{Doom, Flow, is_trap};
use self::storage::{Address, Base, Meaning, Storage};
use super::{Constraint, Operation, Preconditions, System, Term};

mod flow;
mod storage;
mod values;

/// The instructions, edges and stored values that are visited before the rest is left unread.
const MOST_WORK: usize = 200_000;
const DEEPEST_CALL: usize = 6;

struct Reader<'a> {
    engine: &'a Engine<'a>,
    module: &'a Module,
    signature: &'a Signature<'a>,
    system: System,
    locals: u32,
    work: usize,
    calls: Vec<&'a str>,
}

/// One call of a function.
struct Frame<'a> {
    function: &'a Function,
    args: Vec<Meaning>,
    values: Vec<Meaning>,
    /// Whether the current block is reached, and the memory so far.
    guard: Term,
    storage: Rc<Storage>,
}

impl Preconditions {
    /// Those of a source in IR, and of the functions that it calls.
    pub fn of(engine: &Engine, signature: &Signature) -> Self {
        let (Some(module), Some(entry)) = (engine.file.module(), engine.entry()) else {
            return Self::default();
        };
        let constrains = |inst: &Inst| match &inst.op {
            Op::Call(call) => is_trap(call) || call.intrinsic() == Some("assume"),
            op => matches!(op, Op::Unreachable),
        };
        if !engine.places().filter_map(|it| engine.instruction(it)).any(|it| constrains(it.1)) {
            return Self::default();
        }
        let (system, calls) = (System::default(), Vec::new());
        let mut reader = Reader { engine, module, signature, system, locals: 0, work: 0, calls };
        let args = (0..entry.params.len()).map(|param| reader.parameter(entry, param)).collect();
        let always = reader.system.terms.truth(true);
        reader.function(entry, args, always, Rc::default());
        reader.system.split()
    }
}

impl<'a> Reader<'a> {
    fn parameter(&mut self, entry: &Function, param: usize) -> Meaning {
        let first = self.signature.leaves.iter().position(|leaf| leaf.param == param);
        match (first, &entry.params[param].ty) {
            (Some(first), Type::Array { elem, .. }) if !elem.is_aggregate() => {
                Meaning::Leaves(first)
            }
            (Some(first), ty) if !ty.is_aggregate() => self.leaf(first),
            _ => Meaning::UNKNOWN,
        }
    }

    fn leaf(&mut self, at: usize) -> Meaning {
        let shape = self.signature.leaves.get(at).map(|leaf| leaf.shape);
        let shape = shape.filter(|it| it.form == Form::Scalar && it.lane.bits() <= 64);
        let terms = &mut self.system.terms;
        shape.map_or(Meaning::UNKNOWN, |it| {
            Meaning::Term(terms.add(Operation::Argument(at), &[], it.lane))
        })
    }

    /// Gives the result and the memory after the call, if the function has one place to return from.
    fn function(
        &mut self,
        function: &'a Function,
        args: Vec<Meaning>,
        guard: Term,
        storage: Rc<Storage>,
    ) -> Option<(Meaning, Rc<Storage>)> {
        self.work += function.insts.len().min(MOST_WORK / 4);
        let mut flow = Flow::new(function);
        let values = vec![Meaning::UNKNOWN; function.insts.len()];
        let mut frame = Frame { function, args, values, guard, storage };
        let mut guards = vec![guard; function.blocks.len()];
        let mut storages = vec![frame.storage.clone(); function.blocks.len()];
        let mut returns = Vec::new();
        self.calls.push(&function.name);
        for block in flow.order.clone() {
            self.work += std::mem::take(&mut flow.work) + frame.storage.0.len();
            if self.work > MOST_WORK {
                returns.clear();
                break;
            }
            if let Some(dominator) = flow.dominator(block) {
                let reached = flow.reached(block, &mut self.system.terms);
                frame.guard = self.system.terms.and(guards[dominator.index()], reached);
                frame.storage = self.join(&mut flow, block, &storages);
                self.enter_loop(&mut frame, &flow, block);
            }
            for (id, inst) in function.block_insts(block) {
                frame.values[id.index()] = match &inst.op {
                    Op::Phi(incoming) => self.phi(&frame, &mut flow, block, incoming),
                    Op::Ret(value) => {
                        let result = value.as_ref().map(|it| self.meaning(&frame, it));
                        returns.push((result.unwrap_or(Meaning::UNKNOWN), frame.storage.clone()));
                        continue;
                    }
                    op if op.is_terminator() => {
                        flow.exits[block.index()] = self.exits(&frame, op);
                        self.avoid_doom(&frame, &flow, block);
                        continue;
                    }
                    _ => self.instruction(&mut frame, inst).unwrap_or(Meaning::UNKNOWN),
                };
            }
            (guards[block.index()], storages[block.index()]) = (frame.guard, frame.storage.clone());
        }
        self.calls.pop();
        returns.pop().filter(|_| returns.is_empty())
    }

    /// The memory on entry to a block.
    fn join(&mut self, flow: &mut Flow, block: BlockId, storages: &[Rc<Storage>]) -> Rc<Storage> {
        let all: Vec<_> = flow.entries(block).iter().map(|it| &storages[it.index()]).collect();
        let Some(mut joined) = all.first().copied().cloned() else { return Rc::default() };
        let mut unsettled = BTreeSet::new();
        for other in all.iter().filter(|it| !Rc::ptr_eq(it, &joined)) {
            self.work += other.0.len() + joined.0.len();
            for (one, other) in [(&joined, *other), (*other, &joined)] {
                let differing = one.0.iter().filter(|(place, it)| other.0.get(place) != Some(it));
                unsettled.extend(differing.map(|(&place, &(size, _))| (place, size)));
            }
        }
        for (place, size) in unsettled {
            let arrival = |from: BlockId| {
                let entry = storages[from.index()].0.get(&place).filter(|it| it.0 == size);
                entry.map_or(Meaning::UNKNOWN, |it| it.1)
            };
            let meaning = flow.merge(block, &mut self.system.terms, &arrival);
            Rc::make_mut(&mut joined).0.insert(place, (size, meaning));
        }
        joined
    }

    /// Forgets the local variables that a loop changes, if `block` is its header.
    fn enter_loop(&mut self, frame: &mut Frame, flow: &Flow, block: BlockId) {
        let function = frame.function;
        let blocks = flow.loop_headed_by(block).into_iter().flat_map(|it| &it.blocks);
        for (_, inst) in blocks.flat_map(|&it| function.block_insts(it)) {
            self.work += 1;
            match &inst.op {
                Op::Store { ptr, .. } => self.blur(frame, ptr),
                Op::Call(call) => call.args.iter().for_each(|it| self.blur(frame, &it.value)),
                _ => {}
            }
        }
    }

    fn blur(&mut self, frame: &mut Frame, pointer: &Value) {
        let function = frame.function;
        let bases = std::iter::successors(Some(pointer), |it| match &function.definition(it)?.op {
            Op::Gep { base, .. } => Some(base),
            _ => None,
        });
        if let Some(root) = bases.take(8).last()
            && let Meaning::Pointer(Address { base: base @ Base::Local(_), .. }) =
                self.meaning(frame, root)
        {
            Rc::make_mut(&mut frame.storage).blur(base, &self.system.terms);
        }
    }

    fn phi(
        &mut self,
        frame: &Frame,
        flow: &mut Flow,
        block: BlockId,
        incoming: &[(Value, BlockId)],
    ) -> Meaning {
        let meanings: Vec<_> = incoming.iter().map(|it| self.meaning(frame, &it.0)).collect();
        let arrival = |from| {
            incoming.iter().position(|it| it.1 == from).map_or(Meaning::UNKNOWN, |at| meanings[at])
        };
        let first = flow.merge(block, &mut self.system.terms, &arrival);
        let latch = flow.loop_headed_by(block).and_then(|it| it.latches.first());
        match incoming.iter().find(|it| Some(&it.1) == latch) {
            Some((next, _)) => {
                first.in_a_loop(values::step(frame.function, next).unwrap_or(0), &self.system.terms)
            }
            None => first,
        }
    }

    fn exits(&mut self, frame: &Frame, terminator: &Op) -> Vec<(Term, BlockId)> {
        let always = self.system.terms.truth(true);
        match terminator {
            Op::Br(to) => vec![(always, *to)],
            Op::CondBr { condition, if_true, if_false } => {
                vec![(self.term(frame, condition), *if_true), (always, *if_false)]
            }
            Op::Switch { value, default, cases } => {
                let value = self.term(frame, value);
                let cases = cases.iter().map(|(case, to)| {
                    let case = self
                        .constant(case)
                        .unwrap_or(Meaning::UNKNOWN)
                        .term(&mut self.system.terms);
                    (self.system.terms.compare(IntPredicate::Eq, value, case), *to)
                });
                cases.chain([(always, *default)]).collect()
            }
            op => op.blocks().into_iter().map(|&to| (Term::UNKNOWN, to)).collect(),
        }
    }

    /// Requires a block to be left by an edge that can lead to a return.
    fn avoid_doom(&mut self, frame: &Frame, flow: &Flow, block: BlockId) {
        let (exits, terms) = (&flow.exits[block.index()], &mut self.system.terms);
        let doom = exits.iter().filter_map(|it| flow.doom(it.1)).max();
        if doom.is_none() || flow.doom(block).is_some() {
            return;
        }
        let condition = exits.iter().rev().fold(Term::UNKNOWN, |otherwise, &(taken, to)| {
            let is_safe = terms.truth(flow.doom(to).is_none());
            terms.add(Operation::Select, &[taken, is_safe, otherwise], LaneType::BOOL)
        });
        let is_checked = doom == Some(Doom::Checked);
        self.system.require(Constraint { guard: frame.guard, condition, is_checked });
    }

    fn assume(&mut self, frame: &Frame, call: &Call) {
        let mut conditions: Vec<_> =
            call.args.iter().map(|it| self.term(frame, &it.value)).collect();
        conditions.extend(call.args.first().and_then(|it| self.same_sign(frame, &it.value)));
        for bundle in &call.bundles {
            let operands: Vec<_> = bundle.operands.iter().map(|it| self.term(frame, it)).collect();
            conditions.extend(values::promise(&bundle.tag, &operands, &mut self.system.terms));
        }
        for condition in conditions {
            self.system.require(Constraint { guard: frame.guard, condition, is_checked: false });
        }
    }

    /// What else holds if a comparison that is marked `samesign` does: the same with the other sign.
    fn same_sign(&mut self, frame: &Frame, test: &Value) -> Option<Term> {
        use IntPredicate::*;
        let inst =
            frame.function.definition(test).filter(|it| it.flags.contains(Flags::SAMESIGN))?;
        let Op::ICmp { predicate, lhs, rhs } = &inst.op else { return None };
        let twins = [[Ugt, Sgt], [Uge, Sge], [Ult, Slt], [Ule, Sle]];
        let twin = twins
            .into_iter()
            .find(|it| it.contains(predicate))?
            .into_iter()
            .find(|it| it != predicate)?;
        let (a, b) = (self.term(frame, lhs), self.term(frame, rhs));
        Some(self.system.terms.compare(twin, a, b))
    }

    /// A call of something other than an intrinsic.
    fn call(&mut self, frame: &mut Frame, call: &Call) -> Option<Meaning> {
        let callee = call.name().and_then(|it| self.module.function(it)).filter(|it| {
            !it.is_declaration()
                && it
                    .params
                    .iter()
                    .map(|it| &it.ty)
                    .eq(call.args.iter().map(|it| frame.function.type_of(&it.value)))
                && !self.calls.contains(&it.name.as_str())
                && self.calls.len() < DEEPEST_CALL
                && self.work <= MOST_WORK
        });
        let first_local = self.locals;
        let outcome = callee.and_then(|callee| {
            let args = call.args.iter().map(|it| self.meaning(frame, &it.value)).collect();
            self.function(callee, args, frame.guard, frame.storage.clone())
        });
        let Some((result, storage)) = outcome else {
            call.args.iter().for_each(|it| self.blur(frame, &it.value));
            return None;
        };
        frame.storage = storage;
        let is_gone = |base| matches!(base, Base::Local(local) if local >= first_local);
        Rc::make_mut(&mut frame.storage).0.retain(|place, _| !is_gone(place.0));
        Some(result)
    }
}

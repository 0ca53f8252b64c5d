//! Blocks, phis, terminators and calls: how a function becomes segments.

use rustc_hash::FxHashSet;
use svesim_ir::{BlockId, Call, Callee, Cfg, InstId, IntPredicate, Op, Value};
use svesim_lanes::Stop;
use svesim_lanes::builtin::Builtin;

use super::{Compiled, Compiler, Refusal, unsupported};
use crate::frame::Slot;
use crate::program::{Code, Edge, Exit, Origin, Segment};
use crate::{BlockInfo, Site};

impl Compiler<'_> {
    pub(super) fn code(mut self) -> Result<Code, svesim_ir::Error> {
        let function = self.function;
        let order = Cfg::new(function).reverse_postorder().to_vec();
        // Where each block starts among the segments, and its index among the program's blocks.
        let (mut starts, mut infos) =
            (vec![0; function.blocks.len()], vec![0; function.blocks.len()]);
        let mut count = 0;
        for (at, &block) in order.iter().enumerate() {
            (starts[block.index()], infos[block.index()]) =
                (count, self.unit.program.blocks.len() + at);
            count += 1 + function
                .block_insts(block)
                .filter(|(_, inst)| self.callee(&inst.op).is_some())
                .count();
            for (id, phi) in
                function.block_insts(block).filter(|(_, inst)| matches!(inst.op, Op::Phi(_)))
            {
                let index = self.value_index(id);
                self.values[index] = self.slots(&phi.ty).ok();
            }
        }
        self.describe_blocks(&order, &infos);

        self.site.inst = function[BlockId::ENTRY].insts[0];
        let params = self.parameters();
        let mut segments = Vec::new();
        for &block in &order {
            let mut origins: Vec<Origin> = Vec::new();
            for (id, inst) in function.block_insts(block) {
                self.site.inst = id;
                self.check_fast_math();
                let (exit, results) = match (&inst.op, self.callee(&inst.op)) {
                    (Op::Call(call), Some(callee)) => {
                        (Some(self.call(call, callee)), Ok(Vec::new()))
                    }
                    (op, _) if op.is_terminator() => {
                        (Some(self.terminator(block, &starts)), Ok(Vec::new()))
                    }
                    (Op::Phi(_), _) => (None, self.leaves(&Value::Inst(id))),
                    _ => (None, self.instruction()),
                };
                let stop = |refusal| match refusal {
                    Refusal::Stop(stop) => Ok(stop),
                    Refusal::Malformed(message) => {
                        Err(svesim_ir::Error::new(inst.location, message))
                    }
                };
                let results = results.map(|results| self.flagged(results));
                let results = self.or_stop(results.map_err(stop).map(Some))?;
                let steps = origins.last().map_or(0, |last| last.steps.end)..self.steps.len();
                origins.push(Origin {
                    inst: id,
                    steps,
                    results: results.clone().unwrap_or_default(),
                });
                let index = self.value_index(id);
                let Some(exit) = exit else {
                    self.values[index] = results;
                    continue;
                };
                let exit = exit.or_else(|refusal| stop(refusal).map(Exit::Stop))?;
                let returned = if let Exit::Call { results, .. } = &exit {
                    Some(results.clone())
                } else {
                    None
                };
                let (steps, origins) =
                    (std::mem::take(&mut self.steps), std::mem::take(&mut origins));
                segments.push(Segment { steps, exit, origins, block: infos[block.index()] });
                if let (Op::Call(call), Some(results)) = (&inst.op, returned) {
                    let results = self.flagged(results);
                    self.values[index] = Some(self.constrain_all(
                        results,
                        &call.return_attributes,
                        "a call's result",
                    ));
                }
            }
        }
        Ok(Code {
            function: self.site.function,
            segments,
            frame: self.frame,
            params,
            undefs: self.undefs,
        })
    }

    /// Turns a stop into a step.
    fn or_stop<T, E>(
        &mut self,
        result: Result<Option<T>, Result<Stop, E>>,
    ) -> Result<Option<T>, E> {
        result.or_else(|stop| {
            let stop = stop?;
            self.emit_fallible(move |_| Err(Box::new(stop.clone())));
            Ok(None)
        })
    }

    /// Gives the slots that a caller fills, and emits what the parameters' attributes ask for.
    fn parameters(&mut self) -> Vec<Slot> {
        let mut all = Vec::new();
        for (index, param) in self.function.params.iter().enumerate() {
            let Ok(slots) = self.slots(&param.ty) else { continue };
            all.extend(&slots);
            let mut slots = self.constrain_all(slots, &param.attributes, "an argument");
            if let (Some(ty), [pointer]) = (param.attributes.type_of("byval"), &mut slots[..]) {
                match self.private_copy(*pointer, ty, param.attributes.align()) {
                    Ok(copy) => *pointer = copy,
                    Err(_) => continue,
                }
            }
            self.values[index] = Some(slots);
        }
        all
    }

    /// The module's index of the function with a body that an instruction calls.
    fn callee(&self, op: &Op) -> Option<usize> {
        let Op::Call(call) = op else { return None };
        let name = call.name().filter(|name| !name.starts_with("llvm."))?;
        let functions = &self.environment.module.functions;
        functions.iter().position(|function| function.name == name && !function.is_declaration())
    }

    fn call(&mut self, call: &Call, index: usize) -> Compiled<Exit> {
        let (callee, ty) = (&self.environment.module.functions[index], &self.inst().ty);
        if callee.variadic {
            return Err(unsupported(format!("the variadic function @{}", callee.name)));
        }
        let arg_types = call.args.iter().map(|arg| self.function.type_of(&arg.value));
        if *ty != callee.return_type || !arg_types.eq(callee.params.iter().map(|param| &param.ty)) {
            return Err(unsupported(format!("a call to @{} with another signature", callee.name)));
        }
        // The callee's accesses are not traced back to our parameters.
        self.unit.program.judges_overlap &= self.noalias == 0;
        let args = self.arguments(call)?.concat();
        let known = self.unit.functions.iter().position(|&known| known == index);
        let code = known.unwrap_or_else(|| {
            self.unit.functions.push(index);
            self.unit.functions.len() - 1
        });
        Ok(Exit::Call { callee: code, args, results: self.slots(ty)? })
    }

    /// The leaves of each argument, with the call's attributes applied.
    pub fn arguments(&mut self, call: &Call) -> Compiled<Vec<Vec<Slot>>> {
        let mut constrained = |arg: &svesim_ir::Arg| {
            let leaves = self.leaves(&arg.value)?;
            Ok(self.constrain_all(leaves, &arg.attributes, "a call's argument"))
        };
        call.args.iter().map(&mut constrained).collect()
    }

    /// A call to anything but a function with a body.
    pub(super) fn external_call(&mut self, call: &Call) -> Compiled<Vec<Slot>> {
        let results = match &call.callee {
            Callee::Indirect(_) => return Err(unsupported("indirect calls")),
            Callee::Asm(asm) if asm.template.trim().is_empty() => {
                self.empty_asm(call, &asm.constraints)?
            }
            Callee::Asm(_) => return Err(unsupported("inline assembly")),
            Callee::Direct(name) if name.starts_with("llvm.") => self.intrinsic(name, call)?,
            Callee::Direct(name) => {
                let declared = self.environment.module.function(name);
                if call.attributes.has("noreturn")
                    || declared.is_some_and(|f| f.attributes.has("noreturn"))
                {
                    return Err(Refusal::Stop(Stop::Undefined(format!(
                        "calls @{name}, which does not return"
                    ))));
                }
                let lacking = || unsupported(format!("a call to @{name}"));
                // A function of the user's own may merely share a built-in's name.
                match self.builtin(Builtin::named(name).ok_or_else(lacking)?, call) {
                    Err(Refusal::Malformed(_)) => return Err(lacking()),
                    results => results?,
                }
            }
        };
        Ok(self.constrain_all(results, &call.return_attributes, "a call's result"))
    }

    /// An optimisation barrier: each output is the input that is tied to it.
    fn empty_asm(&mut self, call: &Call, constraints: &str) -> Compiled<Vec<Slot>> {
        let constraints =
            constraints.split(',').filter(|one| !one.is_empty() && !one.starts_with('~'));
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            constraints.partition(|one| one.starts_with('=') && !one.contains('*'));
        let mut results = Vec::new();
        for output in 0..outputs.len() {
            let tied = inputs.iter().zip(&call.args).find(|(input, _)| input.parse() == Ok(output));
            results
                .extend(self.leaves(&tied.ok_or_else(|| unsupported("inline assembly"))?.1.value)?);
        }
        let fits = results.iter().map(|slot| slot.shape()).eq(self.shapes(&self.inst().ty)?);
        fits.then_some(results).ok_or_else(|| unsupported("inline assembly"))
    }

    fn terminator(&mut self, block: BlockId, starts: &[usize]) -> Compiled<Exit> {
        let edge = |this: &mut Self, to: &BlockId| this.edge(block, *to, starts[to.index()]);
        let undefined = |what: &str| Exit::Stop(Stop::Undefined(what.into()));
        Ok(match &self.inst().op {
            // The target reading would give undef a value, and carry on.
            Op::CondBr { condition: Value::Const(value), .. }
            | Op::Switch { value: Value::Const(value), .. }
                if value.kind == svesim_ir::ConstKind::Undef =>
            {
                undefined("branches on undef")
            }
            Op::Ret(_) if self.function.attributes.has("noreturn") => {
                undefined("returns though it is `noreturn`")
            }
            Op::Br(to) => Exit::Jump(edge(self, to)?),
            Op::CondBr { condition, if_true, if_false } => Exit::Branch {
                condition: self.operand(condition)?,
                if_true: edge(self, if_true)?,
                if_false: edge(self, if_false)?,
            },
            Op::Switch { value, default, cases } => {
                let value = Some(self.operand(value)?).filter(|value| value.is_word());
                let value = value.ok_or_else(|| unsupported("a switch on more than 64 bits"))?;
                let cases = cases
                    .iter()
                    .map(|(case, to)| Ok((case.uniform_u64().unwrap_or(0), edge(self, to)?)));
                Exit::Switch {
                    value,
                    cases: cases.collect::<Compiled<_>>()?,
                    default: edge(self, default)?,
                }
            }
            Op::Ret(None) => Exit::Return(Vec::new()),
            Op::Ret(Some(value)) => {
                let leaves = self.leaves(value)?;
                Exit::Return(self.constrain_all(
                    leaves,
                    &self.function.return_attributes,
                    "its result",
                ))
            }
            Op::Unreachable => undefined("reaches `unreachable`"),
            op => return Err(unsupported(op.opcode())),
        })
    }

    fn edge(&mut self, from: BlockId, to: BlockId, segment: usize) -> Compiled<Edge> {
        let mut copies = Vec::new();
        for (id, inst) in self.function.block_insts(to) {
            let Op::Phi(incoming) = &inst.op else { break };
            let value = incoming.iter().find(|(_, block)| *block == from);
            if let (Some(slots), Some((value, _))) =
                (self.values[self.value_index(id)].clone(), value)
            {
                copies.extend(
                    slots.into_iter().zip(self.leaves(value)?).filter(|(to, from)| to != from),
                );
            }
        }
        // Phis take their values at once, so one that another reads is saved first.
        let overwritten: FxHashSet<u32> = copies.iter().map(|(to, _)| to.at).collect();
        let mut saves = Vec::new();
        for (_, from) in copies.iter_mut().filter(|(_, from)| overwritten.contains(&from.at)) {
            let saved = self.slot(from.shape());
            saves.push((saved, std::mem::replace(from, saved)));
        }
        saves.extend(copies);
        Ok(Edge { segment, copies: saves })
    }

    fn describe_blocks(&mut self, order: &[BlockId], infos: &[usize]) {
        let function = self.function;
        let terminator = |block: BlockId| function.terminator(block).map(|inst| &inst.op);
        self.unit.program.blocks.extend(order.iter().map(|&block| BlockInfo {
            site: Site { inst: function[block].insts[0], ..self.site },
            doomed: matches!(terminator(block), Some(Op::Unreachable)),
            equality_guards: Vec::new(),
        }));
        for &block in order {
            let (tested, guarded) = match terminator(block) {
                Some(Op::Switch { value, cases, .. }) => {
                    (value, cases.iter().map(|case| case.1).collect())
                }
                Some(Op::CondBr { condition: value @ Value::Inst(id), if_true, if_false }) => {
                    match function[*id].op {
                        Op::ICmp { predicate: IntPredicate::Eq, .. } => (value, vec![*if_true]),
                        Op::ICmp { predicate: IntPredicate::Ne, .. } => (value, vec![*if_false]),
                        _ => continue,
                    }
                }
                _ => continue,
            };
            if self.depends_on_input(tested) {
                for to in guarded {
                    self.unit.program.blocks[infos[to.index()]]
                        .equality_guards
                        .push(infos[block.index()]);
                }
            }
        }
    }

    fn depends_on_input(&self, value: &Value) -> bool {
        let (mut stack, mut seen) = (vec![value], FxHashSet::<InstId>::default());
        while let Some(value) = stack.pop() {
            match value {
                Value::Param(_) => return true,
                Value::Inst(id) if matches!(self.function[*id].op, Op::Load { .. }) => return true,
                Value::Inst(id) if seen.insert(*id) => {
                    stack.extend(self.function[*id].op.operands())
                }
                _ => {}
            }
        }
        false
    }
}

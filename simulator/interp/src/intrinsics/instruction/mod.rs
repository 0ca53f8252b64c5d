//! Intrinsics that are one instruction, and take their meaning from it: SME's, those on several
//! vectors, and the later additions to SVE and Advanced SIMD.
//!
//! A line of the [table] spells the instruction, and the [environment](crate::Environment) gives its
//! graph and what it requires. The shadows of what it writes follow from that graph.

mod meaning;
mod operands;
mod routine;
mod run;
mod shadows;
mod table;

use std::sync::Arc;

use operands::Operands;
use routine::Routine;
use svesim_features::{Feature, Mode, Requires};
use svesim_ir::{BinaryOp, Flags};
use svesim_meaning::Graph;

use super::{Intrinsic, Lowered, one};
use crate::alias::{READ, WRITE};
use crate::compile::memory::Accessor;
use crate::compile::{Compiled, Compiler, Refusal, unsupported};
use crate::frame::Slot;
use crate::{LaneType, Shape};

impl Compiler<'_> {
    /// `name` is what follows `llvm.aarch64.`.
    pub(super) fn by_instruction(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let vl = self.environment.vl;
        let fit = |row| Operands::new(row, call, vl, name.starts_with("neon."));
        let Some(operands) = table::rows(name).iter().map(fit).reduce(|a, b| a.or(b)) else {
            return self.streaming_query(name, call);
        };
        let operands = operands?;
        let (graph, requires) = self.assemble(&operands, call)?;
        self.needs(requires)?;
        let (args, accessor) = self.in_registers(&operands, call);
        let routine = Routine::new(graph, vl, operands.args, operands.results);
        let Some(routine) = routine.map(Arc::new) else { return Ok(None) };

        let count = call.results.len();
        let whole =
            call.results.first().map(|it| self.slot(Shape { lanes: count * it.lanes, ..*it }));
        let (mark, step) =
            (self.mark(), run::Step::new(routine.clone(), args.clone(), whole, accessor));
        // One step each would let a run at a long length take minutes.
        let work = vl.bytes() * if name.contains("mop") { vl.bytes() / 8 } else { 1 };
        self.emit_fallible(move |state| {
            state.spend(work as u64 / 8)?;
            step.run(state)
        });
        self.means_anything(mark, (whole, &args), move |terms| {
            meaning::define(&routine, terms, accessor)
        });
        Ok(Some(match whole.map(|it| self.obey_flags(it)) {
            None => Vec::new(),
            Some(d) if name.ends_with(".u") => vec![self.open_inactive(args[0], d)],
            Some(d) if count == 1 => vec![d],
            Some(whole) => self.split(whole, count),
        }))
    }

    /// If the machine has the instruction with other constants, one of these is at fault.
    fn assemble(&self, operands: &Operands, call: &Intrinsic) -> Compiled<(Graph, Requires)> {
        let environment = self.environment;
        let assemble = |constants: &[(usize, u64)]| {
            (environment.instructions)(
                &operands.instruction(constants),
                environment.vl,
                environment.svl,
            )
        };
        let constants = operands.constants(call)?;
        if let Ok(found) = assemble(&constants) {
            return Ok(found);
        }
        // A shift starts at 1, and all else at 0.
        let least = [0, 1].map(|least| Vec::from_iter(constants.iter().map(|it| (it.0, least))));
        let Some(mut tried) = least.into_iter().find(|it| assemble(it).is_ok()) else {
            let (name, text) =
                (call.call.name().unwrap_or_default(), operands.instruction(&constants));
            return Err(unsupported(format!("{name}, as `{text}`")));
        };
        let wrong = constants.iter().enumerate().find(|&(index, &constant)| {
            tried[index] = constant;
            assemble(&tried).is_err()
        });
        let (_, (at, value)) = wrong.expect("all of them together are wrong");
        Err(Refusal::Malformed(format!(
            "its instruction cannot encode {value} as argument {}",
            at + 1
        )))
    }

    /// The arguments as the instruction takes them, and how it may use the one that is a pointer.
    fn in_registers(
        &mut self,
        operands: &Operands,
        call: &Intrinsic,
    ) -> (Vec<Slot>, Option<(usize, Accessor)>) {
        let mut args = call.args.clone();
        for arg in &mut args {
            let constrained = self.obey_flags(*arg);
            *arg = self.revealed(constrained, false);
        }
        let pointer = [('r', READ), ('w', WRITE)]
            .into_iter()
            .find_map(|(letter, kinds)| Some((operands.position(letter)?, kinds)));
        if let (Some(slice), Some((at, _)), Some(vectors)) =
            (operands.position('s'), pointer, operands.position('n'))
        {
            args[slice] = self.binary(BinaryOp::Add, Flags::empty(), args[slice], args[vectors]);
            let vectors = self.resize(true, Flags::empty(), args[vectors], LaneType::I64);
            let (moved, each) = (self.slot(args[at].shape()), self.environment.svl.bytes() as u64);
            self.offset_pointers(moved, args[at], vec![(vectors, each)], Flags::empty());
            args[at] = moved;
        }
        (args, pointer.map(|(at, kinds)| (at, self.accessor(&call.call.args[at].value, 1, kinds))))
    }

    /// What is constant in a body. LLVM 22 spells the counts of narrower lanes by `cntsd`.
    fn streaming_query(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let lanes =
            ["sme.cntsb", "sme.cntsh", "sme.cntsw", "sme.cntsd"].iter().position(|it| *it == name);
        let value = match (name, lanes) {
            (_, Some(log2)) => {
                call.check(">x")?;
                self.needs(Requires::BASE.and(Feature::Sme))?;
                self.environment.svl.bytes() as u64 >> log2
            }
            ("sme.in.streaming.mode", _) => {
                call.check(">b").map(|()| (self.environment.mode == Mode::Streaming).into())?
            }
            _ => return Ok(None),
        };
        one(self.computed(call.results[0], |_| value))
    }
}

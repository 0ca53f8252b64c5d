//! Inline assembly. A step hands its operands to the [`Routine`] that the assembler has made.

use std::sync::Arc;

use svesim_ir::{Call, InlineAsm, Op};
use svesim_memory::Stop;

use super::memory::Accessor;
use super::{Compiled, Compiler, unsupported};
use crate::assembly::{Argument, Departure, Routine, Statement, Surroundings};
use crate::frame::Slot;
use crate::run::State;
use crate::{LaneType, Leaf, Shape};

impl Compiler<'_> {
    pub(super) fn assembly(&mut self, call: &Call, asm: &InlineAsm) -> Compiled<Vec<Slot>> {
        let labels = match &self.inst().op {
            op @ Op::Other { opcode: "callbr", .. } => Some(op.blocks().len() - 1),
            _ => None,
        };
        if labels.is_none()
            && asm.template.trim().is_empty()
            && let Some(results) = self.barrier(call, &asm.constraints)?
        {
            return Ok(results);
        }
        if call.args.iter().any(|it| self.function.type_of(&it.value).is_aggregate()) {
            return Err(unsupported("inline assembly with an aggregate as an operand"));
        }
        let mut described = Vec::new();
        for arg in &call.args {
            let slot = self.operand(&arg.value)?;
            described.push(Argument { constant: self.known_word(slot), identity: slot.at });
        }
        let (args, results) = (self.arguments(call)?.concat(), self.slots(&self.inst().ty)?);
        let (environment, site) = (self.environment, self.site);
        let statement = Statement {
            environment,
            site,
            call,
            asm,
            args: described,
            labels: labels.unwrap_or(0),
        };
        let routine = (environment.assembler)(&statement).map_err(unsupported)?;
        self.unit.program.assembly.push((site, Arc::clone(&routine)));
        // Its accesses are not traced back to our parameters.
        self.unit.program.judges_overlap &= self.noalias == 0;
        let accessor = self.untraced_accessor();
        self.label_taken = labels.map(|_| self.slot(Shape::scalar(LaneType::I64)));
        let (label, written) = (self.label_taken, results.clone());
        self.emit_fallible(move |state| {
            let args = Vec::from_iter(args.iter().map(|&slot| state.result(slot)));
            let departure = state.run_assembly(&*routine, &args, accessor)?;
            for (&slot, leaf) in written.iter().zip(&departure.results) {
                state.frame.set_leaf(slot, leaf);
            }
            label.inspect(|&slot| state.frame.set_word(slot, departure.label as u64));
            Ok(())
        });
        Ok(results)
    }

    /// An empty statement whose outputs are the inputs that are tied to them. Proofs see through it.
    fn barrier(&mut self, call: &Call, constraints: &str) -> Compiled<Option<Vec<Slot>>> {
        let constraints =
            constraints.split(',').filter(|one| !one.is_empty() && !one.starts_with('~'));
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            constraints.partition(|one| one.starts_with('=') && !one.contains('*'));
        let tied = |output| inputs.iter().zip(&call.args).find(|it| it.0.parse() == Ok(output));
        let Some(tied) = (0..outputs.len()).map(tied).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let mut shapes = Vec::new();
        for (_, arg) in &tied {
            shapes.extend(self.shapes(self.function.type_of(&arg.value))?);
        }
        let ties = inputs.iter().filter(|it| it.parse::<usize>().is_ok()).count();
        if ties != tied.len() || shapes != self.shapes(&self.inst().ty)? {
            return Ok(None);
        }
        self.means_unused_arguments(call);
        let results = tied.into_iter().map(|(_, arg)| self.argument(arg));
        Ok(Some(results.collect::<Compiled<Vec<_>>>()?.concat()))
    }
}

impl State<'_> {
    fn run_assembly(
        &mut self,
        routine: &dyn Routine,
        args: &[Leaf],
        accessor: Accessor,
    ) -> Result<Departure, Box<Stop>> {
        let (steps, known) = (self.fuel + self.reserve, self.ffr.known());
        let (mut steps_left, mut ffr) = (steps, known);
        let mut reservation = self.choices.usage.observed.reservation;
        let State { memory, choices, za, outside, log, stack, .. } = self;
        let mut run = |memory: &mut _| {
            routine.run(Surroundings {
                args,
                memory,
                choices,
                za,
                ffr: &mut ffr,
                reservation: &mut reservation,
                stack: *stack,
                steps_left: &mut steps_left,
                go_on: &|| outside.as_ref().map_or(Ok(()), |it| it.go_on()),
            })
        };
        // To note each access would cost a loop most of its speed.
        let (departure, transfers) =
            if log.all.is_some() { memory.observed(run) } else { (run(memory), Vec::new()) };
        let is_scratch = |address| svesim_memory::is_stack(address) && address < *stack;
        for it in transfers.into_iter().filter(|it| !is_scratch(it.address)) {
            accessor.note(log, it.access, it.address, it.len as usize);
        }
        self.choices.usage.observed.reservation = reservation;
        if ffr != known {
            self.ffr = crate::intrinsics::Ffr::of(ffr);
        }
        self.spend(steps - steps_left)?;
        Ok(departure?)
    }
}

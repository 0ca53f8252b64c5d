//! Sources that leave nothing to compare, whatever their input.
//!
//! That no trial was valid proves nothing, since the inputs that would be may not have been drawn.
//! So it must be plain from the code that input has no say.

use rustc_hash::FxHashSet;
use svesim_analysis::Survey;
use svesim_exec::{Place, Run};
use svesim_inputs::Trial;
use svesim_interp::Site;
use svesim_interp::shadow::{OPEN, POISON};
use svesim_ir::{BinaryOp, Call, ConstKind, Function, Op, Value};
use svesim_memory::{Cause, Stop};

use super::undef::{LONG, examine};
use super::{Budget, Comparison, Judge, Pair};

impl Judge<'_> {
    /// Whether the source is undefined, or gives only poison, on every input as it does on this one.
    pub fn is_vacuous(&mut self, trial: &Trial) -> bool {
        let (source, header) = (&self.pair.source, self.pair.signature.header);
        if self.pair.comparison != Comparison::Refinement
            || source.ir().is_none()
            || source.may_use_own_variables()
            || header.attributes.has("null_pointer_is_valid")
        {
            return false;
        }
        let case = self.open(trial, Budget::new(LONG));
        let run = self.rerun(&case, |choices| choices.keeps_history = true);
        let (Some(Place::Ir(site)), Some(varying)) = (run.place, self.varying(&run)) else {
            return false;
        };
        let Some((_, last)) = source.instruction(Place::Ir(site)) else { return false };
        let history = run.usage.history.steps().unwrap_or_default();
        let is_fixed = !last.op.operands().into_iter().any(|it| depends(&varying, site, it));
        // The run takes an open value to be the worst, which it may not be able to be.
        let mut shadows = history.iter().flat_map(|it| &it.1).flat_map(|it| &it.shadow);
        let is_certain =
            shadows.all(|it| it & OPEN == 0) && !run.usage.fates.iter().any(|it| it.lost);
        match (&run.result, &last.op) {
            (Ok(output), _) => {
                is_fixed
                    && is_certain
                    && output.effects.count() == 0
                    && !self.pair.may_leave_memory()
            }
            (Err(_), _)
                if is_fixed
                    && examine(source, &trial.args, &run, 0)
                        .is_some_and(|it| it.misuse.is_some()) =>
            {
                true
            }
            // An access that its own parameter's attributes forbid.
            (
                Err(Stop::Latent(_)),
                Op::Load { ptr: Value::Param(_), .. } | Op::Store { ptr: Value::Param(_), .. },
            ) if history.iter().all(|it| it.0.function == site.function) => {
                last.metadata.is_empty()
            }
            // A call that does not return may well be defined.
            (Err(Stop::Undefined(_)), Op::Call(call))
                if call.intrinsic().is_none_or(|it| it.ends_with("trap")) =>
            {
                false
            }
            (Err(Stop::Fault(fault)), _) if fault.cause == Cause::Exhausted => false,
            (Err(Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_)), _) => {
                is_fixed && is_certain
            }
            _ => false,
        }
    }

    /// The instructions whose results input may change. `None` if it may change the run's path.
    fn varying(&self, run: &Run) -> Option<FxHashSet<Site>> {
        let (mut varying, mut in_memory) = (FxHashSet::default(), self.memory.has_input());
        let mut poison = FxHashSet::default();
        for &(site, ref result) in run.usage.history.steps()? {
            let (_, inst) = self.pair.source.instruction(Place::Ir(site))?;
            let operands = inst.op.operands();
            let mut varies = operands.iter().any(|it| depends(&varying, site, it));
            match &inst.op {
                Op::CondBr { .. } | Op::Switch { .. } if varies => return None,
                Op::Other { .. } => return None,
                Op::Call(call) if call.intrinsic().is_none() => return None,
                Op::Store { .. } => in_memory |= varies,
                Op::Load { .. } => varies |= in_memory,
                Op::Call(_) => {
                    varies |= in_memory;
                    in_memory |= varies;
                }
                // The linker chooses addresses, and may give null to a weak symbol.
                Op::ICmp { .. } | Op::Cast { .. } => {
                    let constants = operands.iter().filter_map(|it| it.as_constant());
                    constants.for_each(|it| it.symbols(&mut |_| varies = true));
                }
                _ => {}
            }
            let is_poison = result.iter().flat_map(|it| &it.shadow).all(|&it| it == POISON);
            let has_poison = operands.iter().any(|it| match it {
                Value::Inst(inst) => poison.contains(&Site { inst: *inst, ..site }),
                _ => it.as_constant().is_some_and(|it| it.kind == ConstKind::Poison),
            });
            // Poison spreads, and a shift too far makes it, whatever the other operand is.
            varies &= !match &inst.op {
                Op::Binary {
                    op: BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem,
                    ..
                } => false,
                Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, rhs, .. } => {
                    let amount = rhs.as_constant().and_then(|it| it.uniform_u64());
                    has_poison || amount >= inst.ty.scalar_bits().map(u64::from)
                }
                Op::Binary { .. } | Op::ICmp { .. } | Op::FCmp { .. } => has_poison,
                _ => false,
            };
            poison.remove(&site);
            if varies {
                varying.insert(site);
            } else if is_poison && !varying.contains(&site) {
                poison.insert(site);
            }
        }
        Some(varying)
    }
}

fn depends(varying: &FxHashSet<Site>, user: Site, value: &Value) -> bool {
    match value {
        Value::Param(_) => true,
        Value::Inst(inst) => varying.contains(&Site { inst: *inst, ..user }),
        _ => false,
    }
}

impl Pair<'_> {
    /// Whether any run of the source could write memory that outlasts it, or call out.
    pub fn may_leave_memory(&self) -> bool {
        self.source.may_write()
            && self.source.places().any(|place| match self.source.instruction(place) {
                Some((function, inst)) => match &inst.op {
                    Op::Store { value, ptr, .. } => {
                        let size = function.type_of(value).store_size();
                        !is_local(function, ptr) && size.is_none_or(|it| it.min_bytes > 0)
                    }
                    Op::Call(call) => may_write(function, call),
                    op => matches!(op, Op::Other { .. }),
                },
                None => true,
            })
    }
}

fn may_write(function: &Function, call: &Call) -> bool {
    let is_shared = |arg: &svesim_ir::Arg| {
        function.type_of(&arg.value).scalar().is_ptr() && !is_local(function, &arg.value)
    };
    match (call.intrinsic(), &call.args[..]) {
        (Some("memcpy" | "memmove" | "memset"), [to, _, len, ..]) => {
            is_shared(to) && len.value.as_constant().and_then(|it| it.uniform_u64()) != Some(0)
        }
        // A scatter may take its addresses as integers.
        (Some(name), args) => name.contains("scatter") || args.iter().any(is_shared),
        (None, _) => true,
    }
}

/// Whether a pointer is plainly into the function's own stack.
fn is_local<'f>(function: &'f Function, mut pointer: &'f Value) -> bool {
    // Only blocks that can be reached are asked about, so this chain has no cycle.
    loop {
        pointer = match function.definition(pointer).map(|it| &it.op) {
            Some(Op::Gep { base, .. }) => base,
            Some(Op::Call(call))
                if call.intrinsic() == Some("ptrmask") && !call.args.is_empty() =>
            {
                &call.args[0].value
            }
            op => return matches!(op, Some(Op::Alloca { .. })),
        };
    }
}

//! What a function's code says of the platform that it may be run on.

use svesim_builtins::Builtin;
use svesim_interp::platform::constraint;
use svesim_ir::{Function, Inst, Op, Type};
use svesim_lanes::Fpcr;
use svesim_machine::{Branch, Executable, Operation};

#[derive(Default)]
pub struct Reliance {
    /// The rounding modes that it may start in, the usual one first. Empty if it takes the default
    /// environment for granted.
    pub(crate) modes: Vec<Fpcr>,
    /// Whether it names no mode, so that a callee may set any.
    pub(crate) has_free_mode: bool,
    /// Whether its exceptions are an output.
    pub(crate) exceptions: bool,
    pub(crate) volatile: bool,
    /// Whether it lets a store-exclusive fail for good, as `cmpxchg weak` does.
    pub(crate) weak_exchange: bool,
}

/// Intrinsics that only move floats, or look at their bits.
const MOVERS: [&str; 10] = [
    "fabs",
    "copysign",
    "is.fpclass",
    "masked.",
    "vector.insert",
    "vector.extract",
    "vector.reverse",
    "vector.splice",
    "vector.interleave",
    "vector.deinterleave",
];

/// Whether an instruction other than a constrained intrinsic computes with floats.
fn assumes_default(function: &Function, inst: &Inst) -> bool {
    let is_float = |ty: &Type| matches!(ty.scalar(), Type::Float(_));
    let computes = match &inst.op {
        Op::Binary { .. } | Op::FCmp { .. } => true,
        Op::Cast { op, .. } => *op != svesim_ir::CastOp::Bitcast,
        Op::Call(call) => match call.intrinsic() {
            Some(name) => !MOVERS.iter().any(|it| name.starts_with(it)),
            None => call.name().is_some_and(|it| Builtin::named(it).is_some()),
        },
        Op::Other { opcode, .. } => *opcode == "atomicrmw",
        _ => false,
    };
    computes
        && (is_float(&inst.ty)
            || inst.op.operands().into_iter().any(|it| is_float(function.type_of(it))))
}

impl Reliance {
    /// A store-exclusive is weak unless a branch back follows it, to try again.
    pub(crate) fn of_machine(executable: &Executable, exclusive_stores: &[u64]) -> Self {
        let retries = |pc: u64| {
            executable.instruction(pc + 4).is_some_and(|next| {
                next.operation() == Operation::BranchIfNonzero
                    && matches!(next.branch(), Branch::Conditional { target } if target < pc)
            })
        };
        Self { weak_exchange: !exclusive_stores.iter().all(|&pc| retries(pc)), ..Self::default() }
    }

    /// `functions` are those that a run could enter, starting with the entry.
    pub(crate) fn of_ir(functions: &[(usize, &Function)], has_fast_math: bool) -> Self {
        let instructions =
            || functions.iter().flat_map(|&(_, f)| f.instructions().map(move |it| (f, it.1)));
        let (mut reliance, mut sets_mode, mut is_constrained) = (Self::default(), false, false);
        for (_, inst) in instructions() {
            match &inst.op {
                Op::Load { access, .. } | Op::Store { access, .. } => {
                    reliance.volatile |= access.volatile
                }
                Op::Call(call) => {
                    let name = call.intrinsic().unwrap_or_default();
                    sets_mode |= matches!(name, "set.rounding" | "set.fpmode" | "reset.fpmode");
                    is_constrained |= name.starts_with("constrained.");
                    reliance.weak_exchange |= matches!(
                        name,
                        "aarch64.stxr" | "aarch64.stlxr" | "aarch64.stxp" | "aarch64.stlxp"
                    );
                }
                op => reliance.weak_exchange |= op.words().any(|it| it == "weak"),
            }
        }
        let is_strict = functions.first().is_some_and(|it| it.1.attributes.has("strictfp"));
        if !(is_strict || sets_mode || is_constrained) || has_fast_math {
            return reliance;
        }
        let (mut assumed, mut exceptions) = (Vec::new(), is_strict);
        for (function, inst) in instructions() {
            let call = if let Op::Call(call) = &inst.op { Some(call) } else { None };
            match call.and_then(|call| constraint(function, call, &inst.ty)) {
                Some(it) if it.raiser.is_some() => {
                    assumed.extend(it.assumed);
                    exceptions &= !it.ignores_exceptions;
                }
                None if !assumes_default(function, inst) => {}
                _ => return reliance,
            }
        }
        let is_apt = |mode: &Fpcr| {
            assumed.is_empty() || assumed.contains(mode) || sets_mode && mode.is_default()
        };
        let modes = (0..4).map(Fpcr::with_mode).filter(is_apt).collect();
        Self { modes, has_free_mode: assumed.is_empty(), exceptions, ..reliance }
    }
}

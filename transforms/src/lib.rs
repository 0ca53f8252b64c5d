//! SVE rewrites on LLVM IR and generic MIR.
//!
//! A pass rewrites only what it can prove safe, and says in a remark what it did or why it did
//! not. This crate knows nothing of the engines that check it.

mod context;
mod emit;
mod extract;
mod histogram;
mod insertions;
mod interleave;
mod partial_reduce;
mod pn_loop;
mod pressure;
mod vectorize;

use std::fmt;

use context::Context;
pub use context::{Remark, Target, Tuning};
pub use emit::{Emitted, emit};
use svesim_ir::{Function, Module, mir};

/// One rewrite.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    run: fn(&mut Function, &mut Context),
}

/// In the order in which they serve each other best.
pub const PASSES: &[Pass] = &[
    Pass { name: "vectorize", run: vectorize::run },
    Pass { name: "partial-reduce", run: partial_reduce::run },
    Pass { name: "pn-loop", run: pn_loop::run },
    Pass { name: "interleave", run: interleave::run },
    Pass { name: "histogram", run: histogram::run },
    Pass { name: "extract", run: extract::run },
];

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Pass {
    pub fn named(name: &str) -> Option<Self> {
        PASSES.iter().copied().find(|pass| pass.name == name)
    }

    /// Rewrites the function with this index, which has a body.
    pub fn run(
        self,
        module: &mut Module,
        index: usize,
        target: Target,
        tuning: Tuning,
    ) -> Vec<Remark> {
        let function = &mut module.functions[index];
        let (mut context, first_new) =
            (Context::new(self.name, &function.name, target), function.insts.len());
        context.tuning = tuning;
        match function.attributes.has("optnone") {
            true => {
                context.remark(function.location.line, false, "the function is `optnone`".into())
            }
            false => (self.run)(function, &mut context),
        }
        if function.insts.len() > first_new {
            module.declare_intrinsics(index, first_new);
        }
        context.finish()
    }

    /// The same pass for generic MIR, if it has one.
    pub fn for_mir(self) -> Option<MirPass> {
        (self.name == "extract").then_some(MirPass { name: self.name, run: extract::run_on_mir })
    }
}

/// The emitter's first step alone, on the function with this index, which has a body: afterwards
/// every vector fills one register. The error names what is unsupported, and nothing is changed.
pub fn legalize(module: &mut Module, index: usize, target: Target) -> Result<(), String> {
    let mut function = module.functions[index].clone();
    let first_new = function.insts.len();
    emit::legalize::run(&mut function, target)?;
    module.functions[index] = function;
    module.declare_intrinsics(index, first_new);
    Ok(())
}

/// One rewrite of generic MIR.
#[derive(Clone, Copy)]
pub struct MirPass {
    name: &'static str,
    run: fn(&mut mir::Function, &mut Context),
}

impl MirPass {
    /// Rewrites a function that has been verified.
    pub fn run(self, function: &mut mir::Function) -> Vec<Remark> {
        // Generic opcodes need no feature.
        let mut context = Context::new(self.name, &function.name, Target::default());
        (self.run)(function, &mut context);
        context.finish()
    }
}

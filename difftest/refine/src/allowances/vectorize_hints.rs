//! A request to vectorise a loop is leave to reorder its floating point.

use rustc_hash::FxHashSet;
use svesim_interp::Site;
use svesim_ir::{Function, Inst, Loop, Loops, Metadata, Module, Op};
use svesim_load::File;
use svesim_tools::{CommandFlags, Driver};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "vectorize-hints",
    reason: "LLVM's vectoriser takes a request to vectorise a loop as leave to reorder the \
        floating point in it.",
    scope: "The command is opt or clang, without `-hints-allow-reordering=false`. A loop of the \
        source has `llvm.loop.vectorize.enable` or `width`, or the command has \
        `-force-vector-width`. That loop and what it calls count as `reassoc`.",
    note: Note::Function(
        "a loop is asked to be vectorised, so its floating point may be reordered",
    ),
};

struct VectorizeHints;

pub(super) fn grant(context: &Context) -> Granted {
    granted_if(!context.conditions[0].reassociable.is_empty(), VectorizeHints)
}

impl Allowance for VectorizeHints {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}

/// The floating-point operations that may be reordered in a run of the function named `entry`.
pub(crate) fn reassociable(source: &File, entry: &str, flags: &CommandFlags) -> FxHashSet<Site> {
    let vectorises = matches!(flags.driver, Some(Driver::Opt | Driver::Clang));
    let (mut sites, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let Some(module) = source.module().filter(|_| vectorises && flags.hints_allow_reordering)
    else {
        return sites;
    };
    // Each function with whether such a loop calls it, since it may be inlined there.
    let mut pending: Vec<_> =
        module.function_index(entry).map(|it| (it, false)).into_iter().collect();
    while let Some((index, is_inside)) = pending.pop() {
        let function = &module.functions[index];
        if function.is_declaration() || !seen.insert((index, is_inside)) {
            continue;
        }
        let loops = Loops::new(function).all;
        let asked =
            loops.iter().filter(|it| flags.forces_vectors || is_asked(module, function, it));
        let asked: FxHashSet<_> = asked.flat_map(|it| &it.blocks).collect();
        for block in function.block_ids() {
            let is_inside = is_inside || asked.contains(&block);
            for &inst in &function[block].insts {
                if let Op::Call(call) = &function[inst].op {
                    let callee = call.name().and_then(|name| module.function_index(name));
                    pending.extend(callee.map(|callee| (callee, is_inside)));
                }
                if is_inside && is_on_floats(function, &function[inst]) {
                    sites.insert(Site { function: index, inst });
                }
            }
        }
    }
    sites
}

fn is_on_floats(function: &Function, inst: &Inst) -> bool {
    let operands = inst.op.operands().into_iter().map(|it| function.type_of(it));
    operands.chain([&inst.ty]).any(|ty| ty.scalar().is_float())
}

fn is_asked(module: &Module, function: &Function, it: &Loop) -> bool {
    let branches = it.latches.iter().filter_map(|&latch| function[latch].insts.last());
    let nodes = branches.filter_map(|&id| module.tuple(function[id].attachment("llvm.loop")?));
    let number = |value: &Metadata| value.as_constant()?.uniform_u64();
    nodes.flatten().filter_map(|hint| module.tuple(hint)).any(|hint| match hint {
        [name, value] => match name.as_str() {
            Some("llvm.loop.vectorize.enable") => number(value) > Some(0),
            Some("llvm.loop.vectorize.width") => number(value) > Some(1),
            _ => false,
        },
        _ => false,
    })
}

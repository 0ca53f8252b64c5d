//! A new promise that a loop ends. A trial in which it does not is not valid, so none can break it.

use svesim_ir::{Function, Loops, Module};

use super::Compared;
use super::attributes::loop_properties;

fn promise(function: &Function) -> Option<&'static str> {
    ["willreturn", "mustprogress"].into_iter().find(|it| function.attributes.has(it))
}

/// For each branch back to the head of a loop, whether it has `llvm.loop.mustprogress`.
fn latches(module: &Module, function: &Function) -> Vec<bool> {
    let loops = Loops::new(function);
    let ends =
        loops.all.iter().flat_map(|it| &it.latches).filter_map(|&it| function.terminator(it));
    ends.map(|end| loop_properties(module, end).any(|it| it == "llvm.loop.mustprogress")).collect()
}

/// How many loops a side has that may run for ever, and what it says of one that may not.
fn census(engine: &svesim_exec::Engine) -> Option<(usize, Vec<&'static str>)> {
    let (module, functions) = (engine.file.module()?, engine.functions());
    let whole = functions.first()?.1.attributes.has("willreturn").then_some("willreturn");
    let (mut free, mut bound) = (0, Vec::new());
    for (_, function) in functions {
        for is_marked in latches(module, function) {
            match whole.or(promise(function)).or(is_marked.then_some("llvm.loop.mustprogress")) {
                Some(word) => bound.push(word),
                None => free += 1,
            }
        }
    }
    Some((free, bound))
}

/// Whether the target promises that some loop ends, and the source does not promise it of all.
pub fn may_add_progress(source: &svesim_exec::Engine, target: &svesim_exec::Engine) -> bool {
    census(target).is_some_and(|it| !it.1.is_empty()) && census(source).is_none_or(|it| it.0 > 0)
}

/// opt infers these promises only where no loop is left, or where the source has made them.
pub(super) fn doubt(Compared { source, target, .. }: Compared) -> Option<String> {
    let (_, bound) = census(target)?;
    let word = bound.first()?;
    let (free, promised) = census(source)?;
    (free > 0 && promised.is_empty())
        .then(|| format!("the target adds `{word}` over a loop that the source lets run for ever"))
}

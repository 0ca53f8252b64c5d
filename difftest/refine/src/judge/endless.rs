//! New promises that a run which never ends would break.
//!
//! Running out of steps proves nothing. But a run is sure never to end once it repeats the same
//! instructions with the same results, and that is defined if the source has promised no progress.

use svesim_exec::{Engine, Policy, World};
use svesim_inputs::Trial;
use svesim_interp::{Leaf, Site};
use svesim_ir::{BlockId, Function, Module, Op};
use svesim_memory::Bounds;

use super::{Budget, Judge, Judgement, Side, Symptom, differ};

const STEPS: u64 = 4096;
const LONGEST_CYCLE: usize = 64;

type Step = (Site, Vec<Leaf>);

/// Whether anything that the source can run promises to end. Any loop's metadata is taken to.
fn promises_progress(source: &Engine) -> bool {
    let promises = |it: &svesim_ir::Attributes| it.has("willreturn") || it.has("mustprogress");
    source.functions().into_iter().any(|(_, function)| {
        promises(&function.attributes)
            || function.attributes.has("norecurse")
            || function.instructions().any(|(_, inst)| {
                inst.attachment("llvm.loop").is_some()
                    || matches!(&inst.op, Op::Call(call) if promises(&call.attributes))
            })
    })
}

/// Whether doing a step again, with the same operands, changes nothing and shows nothing.
fn is_idle(module: &Module, (site, leaves): &Step) -> bool {
    let is_ordinary = leaves.iter().flat_map(|it| &it.shadow).all(|&it| it == 0);
    is_ordinary
        && match &module.functions[site.function][site.inst].op {
            Op::Load { access, .. } | Op::Store { access, .. } => {
                !access.volatile && access.atomic.is_none()
            }
            Op::Call(call) => call
                .name()
                .and_then(|it| module.function(it))
                .is_some_and(|it| !it.is_declaration()),
            op => !matches!(op, Op::Other { .. } | Op::Alloca { .. }),
        }
}

/// The steps that a run goes on repeating.
fn cycle<'h>(module: &Module, history: &'h [Step]) -> Option<&'h [Step]> {
    let repeats = |&length: &usize| {
        let last = &history[history.len() - length..];
        // A history lacks parameters, and a recursion may pass each on as another.
        let params = last.iter().map(|it| module.functions[it.0.function].params.len()).max();
        let Some(start) = history.len().checked_sub(length * (2 * params.unwrap_or(0) + 3)) else {
            return false;
        };
        history[start..].iter().zip(&history[start + length..]).all(|(a, b)| a == b)
    };
    let length = (1..=LONGEST_CYCLE.min(history.len())).find(repeats)?;
    Some(&history[history.len() - length..]).filter(|it| it.iter().all(|it| is_idle(module, it)))
}

impl Judge<'_> {
    /// For a trial in which the source has run out of steps or of stack.
    pub(super) fn look_at_endless_run(
        &mut self,
        trial: &Trial,
        budget: Budget,
    ) -> Option<Judgement> {
        let (source, target) = (&self.pair.source, &self.pair.target);
        let promises = ["willreturn", "mustprogress", "norecurse"].map(|it| target.entry_has(it));
        if promises == [false; 3] || promises_progress(source) {
            return None;
        }
        let given = self.memory.initial_image();
        let trial = Trial { given, world: World::Given(Default::default()), ..trial.clone() };
        let mut history = |side| {
            let run = self.run_apart(side, (&trial, budget), |setup| {
                (setup.max_steps, setup.calls, setup.choices.keeps_history) =
                    (STEPS, Policy::Refuse, true);
            });
            Some(run.usage.history.steps().filter(|_| run.result.is_err())?.to_vec())
        };
        let ours = history(Side::Source)?;
        cycle(source.file.module()?, &ours)?;
        let (module, entry) = (target.file.module()?, target.entry()?);
        let is_entry =
            |it: &Step| std::ptr::eq::<Function>(&module.functions[it.0.function], entry);
        let what = if promises[0] {
            "is `willreturn`, but the source never returns"
        } else {
            let theirs = history(Side::Target)?;
            let starts = theirs
                .iter()
                .filter(|it| is_entry(it) && it.0.inst == entry[BlockId::ENTRY].insts[0]);
            match promises {
                [_, _, true] if starts.count() > 1 => "is `norecurse`, but calls itself",
                [_, true, _] if cycle(module, &theirs)?.iter().all(is_entry) => {
                    "is `mustprogress`, but runs for ever with no effect, as the source may"
                }
                _ => return None,
            }
        };
        Some(differ(Symptom::Phrase(what.into()), Bounds::Discover))
    }
}

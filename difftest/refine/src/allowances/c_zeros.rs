//! C does not order zeros in `fmin` and `fmax`.

use svesim_analysis::Survey;
use svesim_exec::compare;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Case, Difference, Judge, Judgement, Note, Rule, Side, Symptom};

pub(super) static RULE: Rule = Rule {
    name: "c-zeros",
    reason: "C lets `fmin` and `fmax` of opposite zeros give either, but clang makes `llvm.minnum` \
        and `llvm.maxnum` of them, which order the two.",
    scope: "The source is a C file. Those intrinsics give either zero when they have both.",
    note: Note::Function("`fmin` or `fmax` gives the other of two opposite zeros, as C allows"),
};

struct CZeros;

pub(super) fn grant(context: &Context) -> Granted {
    let source = context.source;
    granted_if(source.file.is_c() && source.calls_any(&["minnum", "maxnum"]), CZeros)
}

impl Allowance for CZeros {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn excuse(
        &self,
        judge: &mut Judge,
        case: &Case,
        difference: &mut Difference,
    ) -> Option<Judgement> {
        let run = judge.rerun(case, |choices| choices.unordered_zeros = true);
        let judgement = match (run.result, &difference.symptom) {
            (Err(stop), _) => Judgement::Void(Side::Source, stop, run.place),
            (Ok(source), Symptom::Outputs(outputs, _)) => {
                let compared = compare(&source, &outputs[1], &judge.memory, &case.leeway);
                compared.mismatches.is_empty().then_some(Judgement::Agree(compared.tally))?
            }
            _ => return None,
        };
        judge.used.insert(RULE.name);
        Some(judgement)
    }
}

//! `check`: at each vscale, does the target refine the source?

use svesim_features::Features;
use svesim_inputs::Freedoms;
use svesim_ir::Function;
use svesim_lanes::VectorLength;
use svesim_refine::{Comparison, Pair};
use svesim_tools::CommandFlags;

use super::plan::{Kind, Obstacle, Plan};
use crate::program::Program;
use crate::report::VscaleReport;

pub(super) struct Refinement;

impl Kind for Refinement {
    fn comparison(&self) -> Comparison {
        Comparison::Refinement
    }

    fn lengths(
        &self,
        _: &Function,
        all: &[VectorLength],
    ) -> Result<Vec<[VectorLength; 2]>, Obstacle> {
        Ok(all.iter().map(|&vl| [vl; 2]).collect())
    }

    fn features(&self, plan: &Plan, header: &Function) -> [Features; 2] {
        if let Some(given) = plan.features {
            return [Features::ALL, given];
        }
        let (source, target, flags) = (&plan.sides.source, &plan.sides.target, &plan.flags);
        let stated = source.module().and_then(|_| stated_features(header, flags));
        // The source is not in the mode that is forced on the target, so it needs other features.
        let stated = stated.filter(|_| flags.streaming.is_none());
        // Apple's triples imply a CPU.
        let is_plain_code = target.module().is_none() && !target.is_apple();
        let compiled =
            flags.compiled_for(header).filter(|_| is_plain_code && source.mir().is_none());
        [stated, compiled.or(stated)].map(|it| it.unwrap_or(Features::ALL))
    }

    fn freedoms(&self, plan: &Plan, pair: &Pair) -> Freedoms {
        let source = pair.source.ir();
        Freedoms {
            poison: source.is_some() && pair.target.ir().is_some(),
            undef: true,
            odd_pointers: source.is_some(),
            overlap: source.is_none_or(|it| it.judges_overlap),
            noalias_overlap: source.is_some() && plan.signature.is_none(),
        }
    }

    fn rows(&self, rows: Vec<VscaleReport>, _: &Pair) -> Vec<VscaleReport> {
        rows
    }

    fn command(&self, plan: &Plan) -> String {
        let files = [plan.sides.source.origin.words(), plan.sides.target.origin.words()];
        format!("svesim check {}", shell_words::join(files.concat()))
    }

    fn target(&self, plan: &Plan) -> Option<Program> {
        Some(Program(plan.sides.target.clone()))
    }
}

/// What a function's attributes allow, with what the command that compiled it adds. `None` if they
/// say nothing, or something that we do not know.
fn stated_features(header: &Function, flags: &CommandFlags) -> Option<Features> {
    let (cpu, list) =
        (header.attributes.string("target-cpu"), header.attributes.string("target-features"));
    if cpu.is_none_or(|cpu| cpu == "generic") && list.is_none() || flags.any_feature {
        return None;
    }
    Features::of_cpu(cpu.unwrap_or("generic"))?
        .apply(list.unwrap_or_default())
        .ok()?
        .apply(&flags.features)
        .ok()
}

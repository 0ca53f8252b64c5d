//! `sweep`: does each vscale give what the lowest does?

use svesim_exec::signature::is_scalable;
use svesim_features::Features;
use svesim_inputs::Freedoms;
use svesim_ir::Function;
use svesim_lanes::VectorLength;
use svesim_refine::{Comparison, Pair};

use super::plan::{Kind, Obstacle, Plan, inconclusive};
use crate::program::Program;
use crate::report::{Verdict, VscaleReport};

pub(super) struct Sweep;

impl Kind for Sweep {
    fn comparison(&self) -> Comparison {
        Comparison::Sweep
    }

    fn lengths(
        &self,
        header: &Function,
        all: &[VectorLength],
    ) -> Result<Vec<[VectorLength; 2]>, Obstacle> {
        match *all {
            _ if is_scalable(header) => Err(Obstacle::Verdict(
                Verdict::Unsupported,
                "a scalable signature has no one input for every vscale".into(),
            )),
            [] | [_] => Err(inconclusive("a sweep needs two vscales to compare")),
            [lowest, ref others @ ..] => Ok(others.iter().map(|&vl| [lowest, vl]).collect()),
        }
    }

    fn features(&self, plan: &Plan, _: &Function) -> [Features; 2] {
        [plan.features.unwrap_or(Features::ALL); 2]
    }

    fn freedoms(&self, _: &Plan, pair: &Pair) -> Freedoms {
        let overlap = pair.source.ir().is_none_or(|it| it.judges_overlap);
        Freedoms { overlap, ..Freedoms::default() }
    }

    /// The lowest vscale stands with whichever other is most like it.
    fn rows(&self, rows: Vec<VscaleReport>, first: &Pair) -> Vec<VscaleReport> {
        let likest = rows.iter().min_by_key(|it| it.verdict.gravity()).cloned();
        let lowest = likest.map(|it| VscaleReport { vscale: first.source.vl.vscale(), ..it });
        lowest.into_iter().chain(rows).collect()
    }

    fn command(&self, plan: &Plan) -> String {
        format!("svesim sweep {}", shell_words::join(plan.sides.source.origin.words()))
    }

    fn target(&self, _: &Plan) -> Option<Program> {
        None
    }
}

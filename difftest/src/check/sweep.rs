//! `sweep`: does each vscale give what the lowest does?

use svesim_exec::Lengths;
use svesim_features::Features;
use svesim_inputs::Freedoms;
use svesim_ir::Function;
use svesim_refine::{Comparison, Pair};

use super::plan::{Kind, Obstacle, Plan, inconclusive};
use crate::program::Program;
use crate::report::{Verdict, VscaleReport};

pub(super) struct Sweep;

impl Kind for Sweep {
    fn comparison(&self) -> Comparison {
        Comparison::Sweep
    }

    fn lengths(&self, first: &Pair, all: &[Lengths]) -> Result<Vec<[Lengths; 2]>, Obstacle> {
        match *all {
            _ if first.signature.is_scalable() => Err(Obstacle::Verdict(
                Verdict::Unsupported,
                "a scalable signature has no one input for every vscale".into(),
            )),
            [] | [_] => Err(inconclusive("a sweep needs two vscales to compare")),
            [lowest, ref others @ ..] => Ok(others.iter().map(|&it| [lowest, it]).collect()),
        }
    }

    fn features(&self, plan: &Plan, _: &Function) -> [Features; 2] {
        [plan.features.unwrap_or(Features::DEFAULT); 2]
    }

    fn freedoms(&self, _: &Plan, pair: &Pair) -> Freedoms {
        let overlap = pair.source.ir().is_none_or(|it| it.judges_overlap);
        Freedoms { overlap, ..Freedoms::default() }
    }

    /// The lowest vscale stands with whichever other is most like it.
    fn rows(&self, rows: Vec<VscaleReport>, first: &Pair) -> Vec<VscaleReport> {
        let likest = rows.iter().min_by_key(|it| it.verdict.gravity()).cloned();
        let (vscale, svls) =
            (first.source.lengths.normal.vscale(), Vec::from_iter(first.source.svl()));
        let mut lowest = likest.map(|it| VscaleReport { vscale, svls, ..it });
        // Other streaming lengths have their own trials at that vscale.
        for it in lowest.iter_mut().filter(|_| rows[0].vscale == vscale) {
            (it.trials, it.valid, it.extra) = (0, 0, 0);
        }
        lowest.into_iter().chain(rows).collect()
    }

    fn command(&self, plan: &Plan) -> String {
        super::command_line::alone("sweep", &plan.sides.source)
    }

    fn target(&self, _: &Plan) -> Option<Program> {
        None
    }
}

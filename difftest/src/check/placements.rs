//! A few more trials of a function that uses globals or arrays on the stack, for each other place that they may have.

use svesim_ir::{Function, Op};
use svesim_lanes::VectorLength;
use svesim_load::link::Placement;
use svesim_refine::Comparison;

use super::plan::Plan;
use crate::options::Options;
use crate::report::{FunctionReport, Verdict};

/// Each placement gets one trial for so many that were asked for.
const SHARE: u32 = 8;

/// Whether it has a variable with more than one value in it.
fn has_stack_array(function: &Function) -> bool {
    function.instructions().any(|(_, inst)| match &inst.op {
        Op::Alloca { allocated, count, .. } => {
            count.is_some() || allocated.is_aggregate() || allocated.is_vector()
        }
        _ => false,
    })
}

impl Plan<'_> {
    /// With the globals elsewhere, if they can be. The error says why the target cannot be linked.
    pub fn placed(&self, placement: Placement) -> Result<Option<Self>, String> {
        let sides = self.sides.placed(placement).cloned().transpose()?;
        Ok(sides.map(|sides| Self { sides, ..self.clone() }))
    }

    /// The first length of a report that has no difference, and the places that can matter there.
    fn to_place(&self, report: &FunctionReport) -> Option<(VectorLength, &'static [Placement])> {
        let is_open = matches!(report.verdict, Verdict::Agree | Verdict::Inconclusive);
        if !is_open || self.kind.comparison() != Comparison::Refinement {
            return None;
        }
        let has_data = self.sides.linked.sides.iter().any(|it| it.has_data());
        let mut modules =
            [&self.sides.source, &self.sides.target].into_iter().filter_map(|it| it.module());
        let has_array = modules.any(|it| it.function(&report.name).is_some_and(has_stack_array));
        if !has_data && !has_array {
            return None;
        }
        let vl = VectorLength::from_vscale(report.vscales.first()?.vscale)?;
        let header = self.header(&report.name).ok()?;
        let pair = self.pairing(&header).at([svesim_exec::Lengths::alike(vl); 2]).ok()?;
        match has_data && (pair.source.uses_globals() || pair.target.uses_globals()) {
            true => Some((vl, &Placement::OTHERS)),
            false => has_array.then_some((vl, &[Placement::High])),
        }
    }

    /// Adds a difference that shows only with the globals elsewhere. Nothing else there counts.
    pub(super) fn in_other_places(
        &self,
        mut report: FunctionReport,
        is_named: bool,
    ) -> FunctionReport {
        let Some((vl, placements)) = self.to_place(&report) else { return report };
        let options =
            Options { trials: self.options.trials.div_ceil(SHARE), ..self.options.clone() };
        for &placement in placements {
            let plan = match self.placed(placement) {
                Ok(Some(plan)) => Plan { options: &options, is_brief: true, ..plan },
                Ok(None) => break,
                Err(why) => {
                    report.doubt(format!(
                        "the target cannot be linked if a global has no more alignment than the source promises: {why}"
                    ));
                    break;
                }
            };
            let found = plan.function(&report.name, &[vl], is_named, &mut Vec::new());
            let Some(mut example) = found.ok().and_then(|it| it.counterexample) else { continue };
            let name = (is_named || !options.functions.is_empty()).then_some(&*report.name);
            let flags = self.options.flags(name, &vl.vscale().to_string());
            example.again = format!("{} {flags}", self.kind.command(self));
            let mut rows = report.vscales;
            (rows[0].verdict, rows[0].reason, rows[0].exhaustive) = (Verdict::Differ, None, false);
            let found = FunctionReport::new(&report.name, rows, report.coverage, Some(example));
            return FunctionReport {
                contract: report.contract,
                worst_error: report.worst_error,
                ..found
            };
        }
        report
    }
}

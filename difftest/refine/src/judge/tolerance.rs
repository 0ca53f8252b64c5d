//! `--ulp`: which output may be a little off, and how far it has been.

use svesim_analysis::Hints;
use svesim_exec::ulp::{Distance, Floats, Tolerance};
use svesim_exec::{Compared, Output, Run, Setup, Tally, compare, packed_floats};
use svesim_interp::Fusing;
use svesim_memory::{Bounds, Content};

use super::reruns::is_near;
use super::{Case, Judge, Judgement, Symptom, differ};

impl Judge<'_> {
    /// For a trial in which the source has had its `first` run.
    pub(super) fn tolerance(&mut self, setup: &Setup, first: &Run) -> Option<Tolerance> {
        let (ulp, source) = (self.pair.contract.ulp?, &self.pair.source);
        let floats = match self.floats.get_or_init(|| Floats::of_any_run(source)) {
            Some(floats) => floats.clone(),
            None if first.result.as_ref().is_ok_and(|it| it.effects.count() > 0) => {
                let (run, trail) = self.source.run_with_trail(&mut self.memory, setup);
                self.steps += run.steps;
                let copied = Hints::of(source).untyped.into_iter();
                let formats = copied
                    .filter_map(|it| if let Content::Float(it) = it { Some(it) } else { None });
                Floats::of_run(source, &trail, &Vec::from_iter(formats))
            }
            None => Floats::None,
        };
        Some(Tolerance { ulp, floats, packed: packed_floats(source) })
    }

    pub(super) fn note_distance(&self, distance: Option<Distance>) {
        self.worst.set(Distance::worse(self.worst.get(), distance));
    }

    /// Output that hangs on fusing must be near what the source gives with all of it fused, or with
    /// none. It stays open only where those two are not near each other.
    pub(super) fn near_either_fusing(&mut self, case: &Case, target: &Output) -> Option<Judgement> {
        let [fused, unfused] = [Fusing::Fused, Fusing::Unfused]
            .map(|fusing| self.rerun(case, |it| it.fusing = fusing).result.ok());
        let (fused, unfused) = (fused?, unfused?);
        let compared = |a, b| compare(a, b, &self.memory, &case.leeway);
        let unsure = compared(&fused, &unfused).mismatches;
        let mut both = [(&fused, compared(&fused, target)), (&unfused, compared(&unfused, target))];
        both.sort_by_key(|it| (it.1.mismatches.len(), it.1.worst.map(|it| it.ulp)));
        let [(source, Compared { tally, mut mismatches, mismatched_bytes, worst }), (_, other)] =
            both;
        let is_whole = mismatches.is_empty();
        mismatches.retain(|it| is_near(it.0, &other.mismatches) && !is_near(it.0, &unsure));
        self.note_distance(worst.filter(|_| is_whole || !mismatches.is_empty()));
        Some(match mismatches.is_empty() {
            true => Judgement::Agree(Tally { open: tally.open + mismatched_bytes, ..tally }),
            false => differ(
                Symptom::Outputs(Box::new([source.clone(), target.clone()]), mismatches),
                Bounds::Reached,
            ),
        })
    }
}

//! Inputs that need more steps than the trials had, and that reach code which no others do.

use svesim_exec::{Policy, Setup};
use svesim_inputs::{Pattern, Trial};
use svesim_refine::Budget;

use super::long::NEEDLES_BACK;
use super::variables::Variable;
use super::{Explorer, Visit};
use crate::budget;
use crate::evidence::{Evidence, size};

/// The steps in which a side is expected to test a length.
const GLANCE: u64 = 2000;
/// The largest length that is looked at, as a power of two.
const HIGHEST: u32 = 24;
/// The steps that an input at an edge may take if it reaches no new block.
const AT_AN_EDGE: u64 = 1 << 22;
const MOST_UNDEFINED: usize = 16;

impl Explorer<'_> {
    /// The blocks of a side that no valid input has reached.
    fn missed(&mut self, side: usize) -> Vec<usize> {
        self.found.note_machine_coverage(&self.judge);
        let blocks = &[&self.judge.pair.source, &self.judge.pair.target][side].blocks;
        let is_missed = |&at: &usize| {
            !self.reached[side][at] && !self.found.reached[side][at] && !blocks[at].doomed
        };
        (0..blocks.len()).filter(is_missed).collect()
    }

    /// Also the loops of the target that only drawn inputs have run, whose data may have hidden a fault.
    fn unexplored(&mut self, side: usize) -> Vec<usize> {
        let mut blocks = self.missed(side);
        let is_drawn = |at: &usize| self.reached[1][*at] || self.found.reached[1][*at];
        let loops = (0..self.in_loops.len()).filter(|&at| side == 1 && self.in_loops[at]);
        blocks.extend(loops.filter(|at| is_drawn(at) && !self.swept.contains(at)));
        blocks
    }

    /// Runs the start of one side alone, and gives the first of the `wanted` blocks that it enters.
    fn glance(&mut self, side: usize, trial: &Trial, wanted: &[usize]) -> Option<usize> {
        let pair = self.judge.pair;
        let setup = self.judge.start(trial, Budget::new(GLANCE));
        let choices = if side == 0 { setup.choices.clone() } else { trial.choices.clone() };
        let mut runner = [&pair.source, &pair.target][side].runner_against(&pair.source);
        runner.watch(&self.comparisons[side].probe, true);
        let run =
            runner.run(&mut self.judge.memory, &Setup { calls: Policy::Refuse, choices, ..setup });
        self.judge.steps += run.steps;
        let visits = runner.unwatch()?;
        wanted
            .iter()
            .copied()
            .find(|&at| visits.counts[at] > 0 || runner.last_run().get(at) == Some(&true))
    }

    /// Notes where the target goes on an input that the source does not take. A count that
    /// `has_wrapped` says nothing of loops, since one for large counts is entered by it too.
    pub(super) fn exclude(&mut self, trial: &Trial, has_wrapped: bool) {
        let mut wanted = self.missed(1);
        wanted
            .retain(|&it| !(self.found.excluded.contains(&it) || has_wrapped && self.in_loops[it]));
        while !wanted.is_empty()
            && let Some(block) = self.glance(1, trial, &wanted)
        {
            self.found.excluded.insert(block);
            wanted.retain(|&it| it != block);
        }
    }

    /// The least length at which a side enters one of the `wanted` blocks, and that block.
    fn threshold(
        &mut self,
        side: usize,
        from: &Visit,
        variable: Variable,
        wanted: &[usize],
    ) -> Option<(u64, usize)> {
        let mut enters = |elements: u64, wanted: &[usize]| {
            let trial = self.with_length(from, from.trial.clone(), variable, elements)?;
            self.glance(side, &self.conforming(trial, Some(variable)), wanted)
        };
        let mut powers = (8..=HIGHEST).step_by(2).flat_map(|power| [1 << power, (2 << power) - 1]);
        let (mut high, block) =
            powers.find_map(|elements| Some((elements, enters(elements, wanted)?)))?;
        let mut low = high / 4;
        while low + 1 < high {
            let middle = low.midpoint(high);
            *if enters(middle, &[block]).is_some() { &mut high } else { &mut low } = middle;
        }
        Some((high, block))
    }

    fn try_past(
        &mut self,
        from: &Visit,
        variable: Variable,
        least: u64,
        beyond: u64,
    ) -> Option<()> {
        let mut attempt = |elements, pattern| {
            self.try_length(from, variable, elements, pattern, budget::THRESHOLDS / 2).ok()
        };
        let is_reduction = attempt(beyond, Pattern::Drawn)? < beyond / 4;
        attempt(least, Pattern::Drawn)?;
        attempt(least - 1, Pattern::Drawn)?;
        attempt(beyond, Pattern::Ones)?;
        attempt(beyond, Pattern::Wide);
        attempt(beyond, Pattern::Small);
        if is_reduction && beyond < 1 << 17 {
            self.try_needles(from, variable, beyond | 0x7f, &NEEDLES_BACK);
        }
        if beyond < 1 << 17 && self.goes_on() {
            self.overlap_past(from, variable, beyond);
        }
        Some(())
    }

    /// A path for large counts may have tests of overlap of its own.
    fn overlap_past(&mut self, from: &Visit, variable: Variable, elements: u64) {
        let (usual, larger) = (self.budget, self.at_least(64 * elements));
        self.budget = larger;
        if let Some(trial) = self.with_length(from, from.trial.clone(), variable, elements)
            && let Ok(visit) = self.visit(trial, Some(variable), &from.values)
        {
            self.drive_ranges(&visit);
            self.overlap_pointers(&visit);
        }
        self.budget = usual;
        self.needed = self.found.difference.as_ref().map(|_| larger);
    }

    /// `evidence` is that of the other trials at this vscale, which `is_first` if it is the lowest.
    pub(super) fn pass_thresholds(&mut self, evidence: &Evidence, is_first: bool) {
        self.grant(budget::THRESHOLDS);
        for (side, from) in [1, 0].into_iter().flat_map(|side| (0..4).map(move |path| (side, path)))
        {
            let Some(from) = self.paths.get(from).cloned() else { continue };
            // A single row is cheaper, and comes sooner to the tests of a later loop.
            let (lengths, forms) = (self.lengths.clone(), [true, false]);
            for (is_narrow, &variable) in
                forms.into_iter().flat_map(|form| lengths.iter().map(move |it| (form, it)))
            {
                let mut wanted = self.unexplored(side);
                let from = match is_narrow {
                    true if wanted.is_empty() || lengths.len() < 2 => continue,
                    true => self.narrowed(from.clone(), variable, &[1, 2, 3, 7]),
                    false => from.clone(),
                };
                while self.goes_on()
                    && !wanted.is_empty()
                    && let Some((least, block)) = self.threshold(side, &from, variable, &wanted)
                {
                    // Enough beyond it for some rounds of a loop, and a remainder.
                    let beyond = least + self.most_elements() + 13;
                    self.try_past(&from, variable, least, beyond);
                    self.swept.extend((side == 1).then_some(block));
                    let missed = self.unexplored(side);
                    wanted.retain(|it| *it != block && missed.contains(it));
                }
            }
        }
        let is_missed =
            |it: &&(Trial, usize)| !self.reached[0][it.1] && !self.found.reached[0][it.1];
        let undefined: Vec<_> =
            evidence.undefined.iter().filter(is_missed).take(MOST_UNDEFINED).collect();
        undefined.into_iter().for_each(|it| self.exclude(&it.0, false));
        let mut unfinished = evidence.unfinished.clone();
        unfinished.sort_by_key(size);
        for trial in unfinished.into_iter().take(2) {
            let is_missed = self.missed(0).into_iter().any(|at| evidence.attempted[at]);
            if is_missed && self.try_input(trial, self.at_least(budget::THRESHOLDS / 4)).is_err() {
                break;
            }
        }
        self.grant(if is_first { 2 * AT_AN_EDGE } else { AT_AN_EDGE / 4 });
        let mut distant = std::mem::take(&mut self.distant);
        distant.sort_by_key(size);
        for trial in distant {
            let (trial, left) =
                (self.conforming(trial, None), self.last_step.saturating_sub(self.judge.steps));
            _ = self.try_input(trial, self.at_least(left.min(AT_AN_EDGE)));
        }
    }

    /// A budget of so many steps, unless the user has set a limit.
    pub(super) fn at_least(&self, steps: u64) -> Budget {
        if self.is_limited { self.budget } else { Budget::new(steps.max(self.budget.steps)) }
    }
}

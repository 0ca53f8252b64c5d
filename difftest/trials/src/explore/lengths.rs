//! Runs each loop of a path not at all, once, twice and many times.

use rustc_hash::FxHashSet;
use svesim_analysis::Comparison;
use svesim_inputs::Trial;
use svesim_memory::slot_of;

use super::variables::Variable;
use super::{Explorer, Failure, Visit};

/// Four rounds of a loop that takes four vectors of bytes, at vscale 1.
const MOST_ELEMENTS: u64 = 256;
const MOST_SHORTEST: usize = 3;

impl Explorer<'_> {
    /// The value that makes a variable stand for so many elements. The end of a range counts from
    /// its start, or failing that from where it is.
    pub(super) fn length(&self, from: &Visit, variable: Variable, elements: u64) -> u64 {
        if !variable.is_pointer() {
            return elements;
        }
        let end = from.value(variable);
        let others = from.values.iter().filter(|it| it.0 != variable && it.0.is_pointer());
        let start =
            others.map(|it| it.1).filter(|it| (slot_of(end).start..=end).contains(it)).max();
        start.unwrap_or(end).wrapping_add(elements * self.unit(variable))
    }

    /// An input with a long length. An integer that the source compares that with, such as a stride, grows with it.
    pub(super) fn with_length(
        &self,
        from: &Visit,
        mut trial: Trial,
        variable: Variable,
        elements: u64,
    ) -> Option<Trial> {
        let length = from.value(variable);
        for &(other, value) in &from.values {
            let is_compared = |it: &Comparison| {
                it.constant().is_none()
                    && it.gap(&from.visits[0]).map(i64::unsigned_abs) == Some(value - length)
            };
            if !variable.is_pointer()
                && !other.is_pointer()
                && !self.lengths.contains(&other)
                && (length.saturating_add(1)..elements).contains(&value)
                && self.comparisons[0].all.iter().any(is_compared)
            {
                trial = self.with(from, trial.clone(), other, elements).unwrap_or(trial);
            }
        }
        self.with(from, trial, variable, self.length(from, variable, elements))
    }

    pub(super) fn most_elements(&self) -> u64 {
        MOST_ELEMENTS * self.sampler.vscales.iter().max().unwrap_or(&1)
    }

    /// Whether the work grows with a variable.
    pub(super) fn is_length(&mut self, from: &Visit, variable: Variable) -> bool {
        // Near another pointer, one that moves may only choose a slower path.
        let may_be = !variable.is_pointer() || self.sampler.ranges.is_some() && !from.has_moved;
        if self.lengths.contains(&variable) || !may_be {
            return self.lengths.contains(&variable);
        }
        let most = self.most_elements();
        let stated = match variable {
            Variable::Integer(at) => self.sampler.contract.modest_bounds(at),
            _ => None,
        };
        let stated =
            stated.map(|(low, high)| ((low as i64).max(0) as u64, high)).filter(|it| it.1 < most);
        let mut steps = |elements| {
            let visit = self.change(from, variable, self.length(from, variable, elements));
            visit.map(|it| it.steps[0] + it.steps[1])
        };
        // A narrow variable, or one that the source bounds, may not take the larger values.
        let grows = stated.into_iter().chain([(most / 4, most), (20, 100), (2, 7)]).find_map(
            |(low, high)| match steps(high) {
                Ok(more) => Some(steps(low).is_ok_and(|fewer| fewer + 2 < more))
                    .filter(|&it| it || high == most),
                Err(Failure::TooLong) => Some(true),
                Err(Failure::Invalid) => None,
            },
        );
        self.lengths.extend((grows == Some(true)).then_some(variable));
        grows == Some(true)
    }

    /// An input whose other lengths are each the first of `values` that enters most of the target.
    pub(super) fn narrowed(
        &mut self,
        mut from: Visit,
        variable: Variable,
        values: &[u64],
    ) -> Visit {
        for other in
            self.lengths.clone().into_iter().filter(|&it| it != variable && !it.is_pointer())
        {
            let entered = |it: &Visit| it.visits[1].counts.iter().filter(|&&it| it > 0).count();
            let mut first: Option<Visit> = None;
            for &value in values.iter().filter(|&&it| it < from.value(other)) {
                if let Ok(visit) = self.change(&from, other, value)
                    && visit.compared > 0
                    && first.as_ref().is_none_or(|it| entered(it) < entered(&visit))
                {
                    first = Some(visit);
                }
            }
            from = first.unwrap_or(from);
        }
        from
    }

    /// A costly input with its other lengths cut down, where that keeps its loops going.
    fn lightened(&mut self, mut from: Visit, variable: Variable) -> Visit {
        let blocks = self.blocks();
        for other in self.lengths.clone() {
            if other != variable
                && from.steps[0] > 4 * MOST_ELEMENTS
                && !from.frozen.contains(&other)
                && let Ok(visit) = self.change(&from, other, self.length(&from, other, 2))
                && visit.richness(blocks) >= from.richness(blocks)
                && visit.compared > 0
            {
                from = visit;
            }
        }
        from
    }

    /// After one round of a loop that takes `round` elements, leaves each remainder at which a later loop may start.
    fn vary_remainders(&mut self, from: &Visit, variable: Variable, round: u64) {
        let rests = (1..round.ilog2()).flat_map(|power| [(1 << power) - 1, (1 << power) + 1]);
        self.last_trial = self.last_trial.saturating_add(2 * u64::from(round.ilog2()));
        for rest in rests {
            _ = self.change(from, variable, self.length(from, variable, round + rest));
        }
        // A loop that takes elements in pairs has its least count one short at two or three less.
        for elements in [round, round / 2].into_iter().filter(|&it| it > 4) {
            _ = self.change(from, variable, self.length(from, variable, elements - 3));
        }
        if from.compared <= 8 && round > 1 {
            self.try_needles(from, variable, round + 1, &[1]);
        }
    }

    /// Gives the input that keeps most loops running, and the shortest that enter some loops of the target.
    pub(super) fn vary_lengths(&mut self, mut richest: Visit) -> (Visit, Vec<(Variable, Visit)>) {
        let (blocks, mut shortest) = (self.blocks(), Vec::new());
        for (variable, _) in richest.values.clone() {
            if richest.frozen.contains(&variable) || !self.is_length(&richest, variable) {
                continue;
            }
            let from = self.lightened(richest.clone(), variable);
            let (mut rungs, mut single, mut stale) = (Vec::<Visit>::new(), None, 0);
            let mut round = 1;
            // Of those that are as rich, one that fills two vectors is best, if it is cheap.
            let (full, cheap) = (self.most_elements() / 8, 16 * self.most_elements());
            let rank = |it: &Visit, elements: u64| {
                let filled = if it.steps[0] <= cheap { elements.min(full) } else { 0 };
                (it.compared > 0, it.richness(blocks), filled, !it.steps[0])
            };
            let mut best =
                rank(&richest, if variable.is_pointer() { 0 } else { richest.value(variable) });
            // A power of two leaves no remainder, and one less leaves the largest for each loop.
            let powers =
                (2..=self.most_elements().ilog2()).flat_map(|power| [(1 << power) - 1, 1 << power]);
            for elements in [0, 1, 2].into_iter().chain(powers) {
                let visit =
                    match self.change(&from, variable, self.length(&from, variable, elements)) {
                        Ok(visit) => visit,
                        Err(Failure::TooLong) if elements > 0 => break,
                        Err(_) => continue,
                    };
                stale = if visit.is_new { 0 } else { stale + 1 };
                if rank(&visit, elements) > best {
                    (best, richest) = (rank(&visit, elements), visit.clone());
                }
                match elements {
                    1 => single = Some(visit),
                    _ if elements.is_power_of_two() => {
                        let runs = (0..blocks[1]).filter(|&at| visit.visits[1].counts[at] > 0);
                        let loops = runs.filter(|&at| self.in_loops[at]);
                        if loops.filter(|&at| self.swept.insert(at)).count() > 0 {
                            round = elements;
                        }
                        rungs.push(visit);
                    }
                    _ => {}
                }
                // The path that the pointers had before has shown what else long inputs do.
                if from.has_moved && stale > 3 {
                    break;
                }
            }
            self.vary_remainders(&from, variable, round);
            let enters_more = |it: &Visit| {
                (0..blocks[1])
                    .any(|at| it.visits[1].counts[at] > 0 && richest.visits[1].counts[at] == 0)
            };
            let has_others = from.values.iter().any(|it| it.0 != variable && !it.0.is_pointer());
            if let Some(mut single) = single.filter(|it| it.is_new && has_others && enters_more(it))
            {
                single.frozen.push(variable);
                self.waiting.push_back((single, true));
            }
            let (mut entered, loops) = (FxHashSet::<usize>::default(), &self.loops[1]);
            rungs.retain(|rung| {
                let before = entered.len();
                entered.extend(loops.iter().filter(|&&it| rung.visits[1].counts[it] > 0));
                before < entered.len()
            });
            shortest.extend(rungs.into_iter().take(MOST_SHORTEST).map(|it| (variable, it)));
        }
        (richest, shortest)
    }
}

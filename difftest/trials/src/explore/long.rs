//! A few long trials, for counters and accumulators that are too narrow.

use rustc_hash::FxHashSet;
use svesim_inputs::{Dice, Pattern, Trial};
use svesim_lanes::vector::low_mask;
use svesim_memory::InitialBytes;
use svesim_refine::Budget;

use super::variables::Variable;
use super::{Explorer, Failure, Visit};
use crate::budget;

/// Past 2^8 rounds of two vectors of bytes; past 2^16; and past 2^16 rounds of four lanes.
const SHORTER: u64 = 8_300;
const LONG: u64 = 66_000;
const LONGEST: u64 = 270_000;
/// Past an index of 8 bits.
const NEEDLES: u64 = 639;
/// How far from the end a needle lies. The last is the second element.
pub(super) const NEEDLES_BACK: [u64; 8] = [1, 5, 11, 24, 48, 100, 128, u64::MAX];
/// The sides of an image with over 2^16 elements, and of one that is two tiles each way.
const AREAS: [[u64; 2]; 3] = [[300, 300], [530, 70], [70, 530]];
/// The steps of the source for each element that are thought too many.
const STEPS_EACH: u64 = 256;
/// Fast-math is followed lane by lane, which takes so many times as long.
const FAST_MATH_COST: u64 = 16;
const MOST_PATHS: usize = 3;
const MOST_SOUGHT: usize = 3;
const EXTREMES: [Pattern; 4] = [Pattern::Ones, Pattern::Least, Pattern::Largest, Pattern::Opposite];

/// What makes a trial long.
#[derive(Clone, Copy)]
enum Stretch {
    Variable(Variable),
    /// The place of the first zero in memory, as in a string.
    Terminator,
}

impl Explorer<'_> {
    /// Tries a length, with the other lengths as they are.
    pub(super) fn try_length(
        &mut self,
        from: &Visit,
        variable: Variable,
        elements: u64,
        pattern: Pattern,
        steps: u64,
    ) -> Result<u64, Failure> {
        let trial = self
            .stretched(from, Stretch::Variable(variable), elements, pattern)
            .ok_or(Failure::Invalid)?;
        self.try_input(self.conforming(trial, Some(variable)), self.at_least(steps))
    }

    fn stretched(
        &self,
        from: &Visit,
        stretch: Stretch,
        elements: u64,
        pattern: Pattern,
    ) -> Option<Trial> {
        let Stretch::Variable(variable) = stretch else {
            return Some(from.trial.patterned(pattern, Some(elements as i64)));
        };
        let mut trial = from.trial.patterned(pattern, None);
        // The pattern is for the data, and not for the fields that describe it.
        let has_fields = self.lengths.iter().any(|it| matches!(it, Variable::Field { .. }));
        for &(field, value) in
            from.values.iter().filter(|it| has_fields && matches!(it.0, Variable::Field { .. }))
        {
            trial = self.with(from, trial, field, value)?;
        }
        self.with_length(from, trial, variable, elements)
    }

    /// An input with short strides, since a long run would otherwise touch a page for each element.
    fn compacted(&mut self, mut from: Visit) -> Visit {
        for (variable, value) in from.values.clone() {
            if variable.is_pointer()
                || self.lengths.contains(&variable)
                || (value as i64).unsigned_abs() <= 3
            {
                continue;
            }
            let Ok(_) = self.change(&from, variable, value) else { continue };
            let before = self.judge.memory.footprint();
            if let Ok(visit) = self.change(&from, variable, (3 * (value as i64).signum()) as u64)
                && self.judge.memory.footprint() < before
                && visit.visits[1].counts == from.visits[1].counts
            {
                from = visit;
            }
        }
        from
    }

    /// The values that the source tests its data for. A count of those needs many.
    pub(super) fn sought(&self, from: &Visit) -> Vec<u64> {
        let (constants, leaves) = (&self.sampler.constants, &self.sampler.signature.leaves);
        let aimed = leaves.iter().filter(|it| it.input.is_some() && constants.has_aims(it.param));
        let mut values: Vec<_> =
            aimed.flat_map(|it| &constants.aims(it.param).integers).copied().collect();
        // What a loop tests for comes first.
        let in_loops =
            self.comparisons[0].all.iter().filter(|it| self.loops[0].contains(&it.block));
        values.splice(
            ..0,
            in_loops.filter_map(|it| it.constant()).filter(|it| (2..256).contains(it)),
        );
        // So does a narrow argument, which it may test for.
        let narrow = from.values.iter().filter(|it| match it.0 {
            Variable::Integer(at) => {
                leaves[at].shape.lane.bits() <= 16 && !self.lengths.contains(&it.0)
            }
            _ => false,
        });
        values.splice(..0, narrow.map(|it| it.1).take(1));
        values.push(0);
        let mut seen = FxHashSet::default();
        values.into_iter().filter(|&it| seen.insert(it)).take(MOST_SOUGHT).collect()
    }

    /// Gives the integers that are no lengths values as large as the code suggests, such as the sums so far.
    fn with_large_integers(&self, from: &Visit, mut trial: Trial, dice: &mut Dice) -> Trial {
        for &(variable, _) in from.values.iter().filter(|it| !self.lengths.contains(&it.0)) {
            let Variable::Integer(at) = variable else { continue };
            let ones = low_mask(trial.args[at].shape.lane.bits());
            let mentioned = self.sampler.constants.mentioned.integers.iter().copied();
            let limit = mentioned
                .filter(|it| (256..ones).contains(it) && !(it + 1).is_power_of_two())
                .max();
            let value = dice.pick(&[
                limit.map_or(ones, |it| it - 1),
                limit.map_or(ones >> 1, |it| it - 1),
                ones,
            ]);
            trial = self.with(from, trial.clone(), variable, value).unwrap_or(trial);
        }
        trial
    }

    /// A length that its variable can hold and that the source takes, a little below `elements`.
    /// To round it up to a multiple would leave no remainder.
    fn fitted(&self, from: &Visit, stretch: Stretch, elements: u64) -> u64 {
        match stretch {
            Stretch::Variable(Variable::Field { bytes: 2, .. }) => elements.min(0xffff),
            Stretch::Variable(variable @ Variable::Integer(at)) => {
                let elements = elements.min(low_mask(from.trial.args[at].shape.lane.bits()));
                let is_taken = |&it: &u64| {
                    let trial = self.with_length(from, from.trial.clone(), variable, it);
                    trial.is_some_and(|trial| {
                        self.conforming(trial, Some(variable)).args[at].get(0) == it
                    })
                };
                [0, 1, 3, 7, 15]
                    .map(|low| elements & !low)
                    .into_iter()
                    .find(is_taken)
                    .unwrap_or(elements)
            }
            _ => elements,
        }
    }

    /// Gives the bytes that were compared, and the steps of each side for one element.
    fn try_long(
        &mut self,
        from: &Visit,
        stretch: Stretch,
        least: u64,
        pattern: Pattern,
        dice: &mut Dice,
    ) -> Option<(u64, [u64; 2])> {
        // The largest remainder takes it through each of the loops that finish the work.
        let elements = self.fitted(from, stretch, (least + dice.below(least / 16)) | 0x7f);
        let mut trial = self.stretched(from, stretch, elements, pattern)?;
        if dice.one_in(2) && least == SHORTER && pattern != Pattern::Drawn {
            trial = self.with_large_integers(from, trial, dice);
        }
        let keep = if let Stretch::Variable(it) = stretch { Some(it) } else { None };
        let budget = self
            .at_least((STEPS_EACH * elements).min(self.last_step.saturating_sub(self.judge.steps)));
        let compared =
            self.try_input(self.conforming(trial, keep), budget).ok().filter(|&it| it > 0)?;
        Some((compared, self.judge.last_steps.map(|it| it.div_ceil(elements.max(1)))))
    }

    /// Puts one large element among zeros, in each of the loops that finish the work, and near the start.
    pub(super) fn try_needles(
        &mut self,
        from: &Visit,
        variable: Variable,
        elements: u64,
        backs: &[u64],
    ) {
        let stretch = Stretch::Variable(variable);
        let Some(zeros) = self.stretched(from, stretch, elements, Pattern::All(0)) else { return };
        let starts: Vec<_> = from.values.iter().filter(|it| self.is_start(it.0)).collect();
        let budget = self.at_least(STEPS_EACH * elements);
        for back in backs.iter().map(|&it| it.min(elements - 1)) {
            let mut trial = zeros.clone();
            for &&(pointer, start) in &starts {
                let unit = self.unit(pointer);
                let address = start.wrapping_add((elements - back) * unit);
                let bytes = vec![0x41; unit as usize];
                let needle = InitialBytes { address, bytes, poison: false };
                trial.given.extend(self.sampler.may_change(address).then_some(needle));
            }
            _ = self.try_input(self.conforming(trial, Some(variable)), budget);
        }
    }

    /// Gives the steps for one element and whether the output is short, if longer trials could show more.
    fn try_shorter(
        &mut self,
        from: &Visit,
        stretch: Stretch,
        dice: &mut Dice,
    ) -> Option<(u64, bool)> {
        let (compared, [source, target]) =
            self.try_long(from, stretch, SHORTER, Pattern::Drawn, dice)?;
        let is_reduction = compared < SHORTER / 4;
        let grows = self.judge.last_steps.iter().sum::<u64>() > SHORTER / 64;
        for _ in 0..if is_reduction && grows { 3 } else { 0 } {
            EXTREMES
                .into_iter()
                .for_each(|pattern| _ = self.try_long(from, stretch, SHORTER, pattern, dice));
        }
        if let (true, Stretch::Variable(variable)) = (is_reduction && grows, stretch) {
            self.try_needles(from, variable, NEEDLES, &NEEDLES_BACK);
        }
        // A slower target would be taken not to return.
        let has_slack =
            !self.judge.pair.is_source_scalar || 2 * target <= Budget::SCALAR_RATIO * source;
        (grows && has_slack).then_some((source + target, is_reduction))
    }

    /// The richest paths that each run some loop of the target which those before them do not.
    fn long_paths(&self) -> Vec<Visit> {
        let (blocks, mut paths) = (self.blocks(), self.paths.clone());
        paths.sort_by_key(|it| (it.has_moved, std::cmp::Reverse(it.richness(blocks))));
        let (mut run, mut has_any) = (vec![false; blocks[1]], false);
        paths.retain(|path| {
            let is_first = !std::mem::replace(&mut has_any, true);
            let loops = run.iter_mut().zip(&path.visits[1].counts).filter(|it| *it.1 > 1);
            loops.fold(is_first, |is_new, (run, _)| !std::mem::replace(run, true) | is_new)
        });
        paths.truncate(MOST_PATHS);
        paths
    }

    fn has_two_inputs(&self) -> bool {
        self.sampler.signature.leaves.iter().filter(|it| it.input.is_some()).count() > 1
    }

    /// The input with a length at `wanted`, or else at the largest power of two that the source takes.
    fn widened(&mut self, from: &Visit, variable: Variable, wanted: u64) -> Option<Visit> {
        [wanted, 128, 64, 32, 16].into_iter().filter(|&it| it <= wanted).find_map(|elements| {
            let trial = self.with_length(from, from.trial.clone(), variable, elements)?;
            let visit = self.visit(trial, Some(variable), &from.values).ok()?;
            (visit.value(variable) == elements && visit.compared > 0).then_some(visit)
        })
    }

    /// Makes two lengths large together, as the sides of an image are.
    fn try_areas(&mut self, path: &Visit) -> Option<()> {
        let mut sides =
            self.lengths.iter().filter(|it| !it.is_pointer() && !path.frozen.contains(it));
        let (first, second) = (*sides.next()?, *sides.next()?);
        let row = self.narrowed(path.clone(), first, &[1, 2, 3, 7, 16]);
        let column = self.narrowed(path.clone(), second, &[1, 2, 3, 7, 16]);
        for [width, height] in AREAS {
            let wide = self.widened(&row, first, width)?;
            let height = self.widened(&column, second, height)?.value(second);
            let patterns: &[_] = match (path.compared <= 16, width == AREAS[0][0]) {
                (true, true) => &[Pattern::Ones, Pattern::Opposite],
                (false, false) => &[Pattern::Random],
                _ => &[],
            };
            for &pattern in patterns {
                self.try_length(&wide, second, height, pattern, 1 << 22).ok()?;
            }
        }
        Some(())
    }

    fn grant_long(&mut self, steps: u64) {
        let cost = if self.judge.pair.source.fast_math().is_some() { FAST_MATH_COST } else { 1 };
        self.grant(steps / cost);
    }

    /// Lanes that each hold their sum may still overflow a total, once there are enough of them.
    pub(super) fn run_long_sums(&mut self) {
        self.grant_long(budget::LONG_SUMS);
        let dice = &mut Dice::new(self.sampler.seed);
        let path = self.long_paths().into_iter().next().filter(|it| it.compared <= 16);
        let Some(path) = path.map(|it| self.compacted(it)) else { return };
        for variable in self.lengths.clone() {
            let from = self.narrowed(path.clone(), variable, &[1, 2, 3, 7]);
            let second = match self.sought(&from)[..] {
                _ if self.has_two_inputs() => Pattern::Opposite,
                [0] if from.values.len() <= 2 => Pattern::Largest,
                ref sought => Pattern::All(sought[0]),
            };
            for pattern in [Pattern::Ones, second] {
                self.try_long(&from, Stretch::Variable(variable), LONG, pattern, dice);
            }
        }
    }

    pub(super) fn run_long_trials(&mut self) {
        self.grant_long(budget::LONG_TRIALS);
        let mut stretches: Vec<_> = self.lengths.iter().map(|&it| Stretch::Variable(it)).collect();
        let has_loop = self.loops.iter().any(|it| !it.is_empty());
        stretches.extend((stretches.is_empty() && has_loop).then_some(Stretch::Terminator));
        let (dice, mut longer) = (&mut Dice::new(self.sampler.seed), Vec::new());
        for (index, path) in self.long_paths().into_iter().enumerate() {
            if index == 0 {
                self.try_areas(&path);
            }
            let path = if stretches.is_empty() { path } else { self.compacted(path) };
            for &stretch in &stretches {
                let from = match stretch {
                    Stretch::Variable(variable) if path.frozen.contains(&variable) => continue,
                    Stretch::Variable(variable) => {
                        // Rows that are a vector wide are summed in each lane.
                        let wide = self.narrowed(path.clone(), variable, &[32]);
                        if stretches.len() > 1 && index == 0 {
                            for pattern in [Pattern::Drawn, Pattern::Ones, Pattern::Opposite] {
                                _ = self.try_length(
                                    &wide,
                                    variable,
                                    300 + dice.below(64),
                                    pattern,
                                    1 << 19,
                                );
                            }
                        }
                        self.narrowed(wide, variable, &[1, 2, 3, 7])
                    }
                    Stretch::Terminator => path.clone(),
                };
                if let Some((steps, is_reduction)) = self.try_shorter(&from, stretch, dice) {
                    longer.push((index, steps, from, stretch, is_reduction));
                }
            }
        }
        longer.sort_by_key(|it| (it.0, it.1));
        // The longest come last, since they may use up the steps.
        for (rank, (_, steps, from, stretch, is_reduction)) in longer.iter().enumerate() {
            let sought = if *is_reduction && rank == 0 { self.sought(from) } else { Vec::new() };
            for pattern in
                sought.into_iter().map(Pattern::All).chain((rank > 0).then_some(Pattern::Drawn))
            {
                // A length in bytes counts several for each element, and so takes few steps.
                let least = if rank > 0 && *steps <= 4 { LONGEST } else { LONG };
                self.try_long(from, *stretch, least, pattern, dice);
            }
        }
        let Some((_, steps, from, stretch, is_reduction)) = longer.into_iter().next() else {
            return;
        };
        // Drawn data may saturate the output, or have its largest element early.
        for pattern in if is_reduction {
            [Pattern::Small, Pattern::Wide]
        } else {
            [Pattern::Wide, Pattern::Largest]
        } {
            if self.judge.steps + 3 * LONG * steps < self.last_step {
                self.try_long(&from, stretch, LONG, pattern, dice);
            }
        }
        if let (true, Stretch::Variable(variable)) = (is_reduction, stretch) {
            self.try_needles(&from, variable, LONG | 0x7f, &[100]);
        }
        let has_two_inputs = self.has_two_inputs();
        let patterns = EXTREMES
            .into_iter()
            .filter(|&it| is_reduction && (it != Pattern::Opposite || has_two_inputs));
        for pattern in patterns.chain([Pattern::Drawn]) {
            // Extreme data may overflow in the source at one length, and not at the next.
            for least in [LONGEST, LONG] {
                let fits = self.judge.steps + least * steps < self.last_step;
                if fits && self.try_long(&from, stretch, least, pattern, dice).is_some() {
                    break;
                }
            }
        }
    }
}

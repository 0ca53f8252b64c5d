//! Inputs at the boundaries of the code, made by changing one variable of a valid input at a time.
//!
//! For each path that it comes to, it tries lengths from one element to several rounds of the widest
//! loop. From the length that keeps most loops running, it takes each comparison on either side to its
//! edge and one past it. An input that goes somewhere new starts another path. Long trials come last.

mod clarity;
mod edges;
mod lengths;
mod long;
mod thresholds;
mod variables;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_analysis::{Comparisons, Graph};
use svesim_exec::World;
use svesim_inputs::{Pattern, Sampler, Temper, Trial};
use svesim_interp::Visits;
use svesim_lanes::junk;
use svesim_refine::{Budget, Judge};
use variables::Variable;

use crate::batches::{Trials, confirm_hang};
use crate::budget;
use crate::evidence::Evidence;

/// How many plain inputs are drawn to start from, and how many of those that are given are taken.
const DRAWS: u64 = 8;
const SEEDS: usize = 12;

/// A valid input, and where its first run took each side.
#[derive(Clone)]
struct Visit {
    trial: Trial,
    visits: [Visits; 2],
    steps: [u64; 2],
    /// The bytes of output that were compared.
    compared: u64,
    /// Whether it has entered a block, or gone round a loop, in a way that none before it has.
    is_new: bool,
    /// The value of each variable.
    values: Vec<(Variable, u64)>,
    /// The lengths that choose its path, as a count of one channel may, and so must stay.
    frozen: Vec<Variable>,
    /// Whether a pointer has been moved from where it was drawn, most often next to another.
    has_moved: bool,
}

/// Why an input gives no [`Visit`].
#[derive(PartialEq)]
enum Failure {
    Invalid,
    TooLong,
}

struct Explorer<'a> {
    sampler: &'a Sampler<'a>,
    judge: Judge<'a>,
    comparisons: [Comparisons; 2],
    budget: Budget,
    /// Whether the user has set that.
    is_limited: bool,
    found: Evidence,
    /// What a difference needs, if that is more than the trials had.
    needed: Option<Budget>,
    /// No input is started past this many steps and trials.
    last_step: u64,
    last_trial: u64,
    /// The hashes of what inputs have done, and by side the blocks that one has entered twice.
    features: FxHashSet<u64>,
    loops: [FxHashSet<usize>; 2],
    /// By block of the target: whether it lies in a loop.
    in_loops: Vec<bool>,
    /// Those of them whose lengths have been varied.
    swept: FxHashSet<usize>,
    /// The comparisons that have been taken to their edges, each with the richness of that input.
    driven: FxHashMap<u64, u64>,
    /// The inputs to start from that have not had their turn.
    starts: VecDeque<Visit>,
    /// Each with whether its lengths are yet to be varied.
    waiting: VecDeque<(Visit, bool)>,
    /// The richest input of each path.
    paths: Vec<Visit>,
    lengths: Vec<Variable>,
    /// Of the pointers in memory, by where each lies.
    alignments: FxHashMap<u64, u64>,
    /// Inputs at an edge that needed more steps.
    distant: Vec<Trial>,
    /// By side, the blocks that the other trials at this vscale have reached.
    reached: &'a [Vec<bool>; 2],
}

impl Visit {
    /// How many of the blocks it entered, with those that it entered again counted twice.
    fn richness(&self, blocks: [usize; 2]) -> u64 {
        let counts = self.visits.iter().zip(blocks).flat_map(|(it, blocks)| &it.counts[..blocks]);
        counts.map(|&count| u64::from(count.min(2))).sum()
    }
}

/// Adds to some trials that have found no difference. Those at the lowest vscale are `is_first`, and
/// those at the highest `is_last`.
pub(crate) fn explore(
    trials: &mut Trials,
    seeds: impl Iterator<Item = Trial>,
    [is_first, is_last]: [bool; 2],
) {
    let Trials { pair, sampler, evidence, budget, is_limited, .. } = trials;
    let mut explorer = Explorer {
        sampler,
        judge: Judge::new(pair),
        comparisons: [&pair.source, &pair.target].map(Comparisons::of),
        budget: *budget,
        is_limited: *is_limited,
        found: Evidence::new(pair),
        needed: None,
        last_step: budget::EDGES,
        last_trial: 3 * evidence.trials,
        features: Default::default(),
        loops: Default::default(),
        in_loops: Graph::of(&pair.target).in_loops(),
        swept: Default::default(),
        driven: Default::default(),
        starts: VecDeque::new(),
        waiting: VecDeque::new(),
        paths: Vec::new(),
        lengths: Vec::new(),
        alignments: Default::default(),
        distant: Vec::new(),
        reached: &evidence.reached,
    };
    if explorer.comparisons.iter().all(|it| it.all.is_empty())
        && explorer.blocks() == [1, 1]
        && pair.is_source_scalar
    {
        return;
    }
    explorer.start(evidence.fruitful.iter().take(SEEDS / 4).map(|it| it.1.clone()).chain(seeds));
    while let Some((visit, has_new_lengths)) = explorer.next().filter(|_| explorer.goes_on()) {
        let (visit, shortest) = if has_new_lengths {
            let visit = explorer.with_rows_apart(visit);
            let (visit, shortest) = explorer.vary_lengths(visit);
            explorer.learn_alignments(&visit);
            let livelier = (!visit.has_moved).then(|| explorer.livelier(&visit)).flatten();
            livelier.map_or((visit, shortest), |it| explorer.vary_lengths(it))
        } else {
            (visit, Vec::new())
        };
        for (variable, short) in shortest {
            let short = explorer.narrowed(short, variable, &[1, 2, 3]);
            explorer.drive_rows(&short, variable);
        }
        explorer.drive_comparisons(&visit);
        if has_new_lengths {
            explorer.overlap_pointers(&visit);
            explorer.vary_unit_strides(&visit);
            explorer.paths.push(visit);
        }
    }
    explorer.pass_thresholds(evidence, is_first);
    if is_first {
        explorer.run_long_trials();
    } else if is_last {
        explorer.run_long_sums();
    }
    let Explorer { mut found, judge, needed, .. } = explorer;
    found.finish(&judge);
    if let Some((trial, difference)) = found.difference.take_if(|it| it.1.is_hang()) {
        found.difference =
            confirm_hang(pair, needed.unwrap_or(*budget), sampler.known, trial, difference);
    }
    *budget = needed.filter(|_| found.difference.is_some()).unwrap_or(*budget);
    evidence.add_extra(found);
}

impl Explorer<'_> {
    fn blocks(&self) -> [usize; 2] {
        [&self.judge.pair.source, &self.judge.pair.target].map(|it| it.blocks.len())
    }

    fn goes_on(&self) -> bool {
        self.found.difference.is_none()
            && self.judge.steps < self.last_step
            && self.found.trials < self.last_trial
            && !self.judge.pair.pace.is_over()
    }

    /// Starts a stage that may take so many `steps`.
    fn grant(&mut self, steps: u64) {
        (self.last_step, self.last_trial) = (self.judge.steps + steps, u64::MAX);
    }

    fn start(&mut self, seeds: impl Iterator<Item = Trial>) {
        let sampler = self.sampler;
        let plain = (0..DRAWS).map(|index| {
            let trial =
                sampler.plain(index, if index % 4 < 2 { Temper::Bounded } else { Temper::Small });
            // Equal elements would hide a fault in which of them are taken.
            if index % 2 == 0 { trial.patterned(Pattern::Random, None) } else { trial }
        });
        for (index, trial) in (0..).zip(plain.chain(seeds.take(SEEDS))) {
            if (2..DRAWS).contains(&index) && !self.starts.is_empty() {
                continue;
            }
            if let Ok(visit) =
                self.visit(Trial { long_shot: false, world: World::default(), ..trial }, None, &[])
                && (visit.is_new || self.starts.is_empty())
                && (visit.compared > 0 || index >= DRAWS)
            {
                let values = self.variables(&visit.trial);
                let is_shared =
                    self.sampler.signature.inputs(&visit.trial.args, self.judge.pair.source.vl).1;
                let has_moved = is_shared && !self.starts.is_empty();
                let visit = self.without_idle_fields(Visit { values, has_moved, ..visit });
                let visit = self.with_plain_data(visit);
                self.starts.push_back(visit);
            }
        }
    }

    /// New loops come first, then the starts that go where no path has. The other starts come last.
    fn next(&mut self) -> Option<(Visit, bool)> {
        let blocks = self.blocks();
        let has_new_loop = |(visit, has_new_lengths): &(Visit, bool)| {
            let mut loops = (0..blocks[1]).filter(|&at| self.in_loops[at]);
            *has_new_lengths
                && loops.any(|at| visit.visits[1].counts[at] > 0 && !self.swept.contains(&at))
        };
        if let Some(at) = self.waiting.iter().position(has_new_loop) {
            return self.waiting.remove(at);
        }
        let goes_further = |start: &Visit| {
            let enters = |it: &Visit, side: usize, at: usize| it.visits[side].counts[at] > 0;
            (0..2).any(|side| {
                (0..blocks[side]).any(|at| {
                    enters(start, side, at) && !self.paths.iter().any(|it| enters(it, side, at))
                })
            })
        };
        match self.starts.iter().position(goes_further) {
            Some(at) => Some((self.starts.remove(at)?, true)),
            None => self.waiting.pop_front().or_else(|| Some((self.starts.pop_front()?, true))),
        }
    }

    /// Judges an input, and gives how many bytes were compared.
    fn try_input(&mut self, trial: Trial, budget: Budget) -> Result<u64, Failure> {
        if !self.goes_on() {
            return Err(Failure::Invalid);
        }
        let (valid, compared) = (self.found.valid, self.found.tally.compared);
        self.found.exhaustions = 0;
        self.found.try_inputs(&mut self.judge, budget, std::iter::once(trial), true);
        self.found.unfinished.clear();
        match self.found.valid > valid {
            _ if self.found.difference.is_some() => {
                self.needed = Some(budget).filter(|it| it.steps > self.budget.steps);
                Err(Failure::Invalid)
            }
            true => Ok(self.found.tally.compared - compared),
            false if self.found.exhaustions > 0 => Err(Failure::TooLong),
            false => Err(Failure::Invalid),
        }
    }

    /// The same, with both sides watched. `known` are the variables to read.
    fn visit(
        &mut self,
        trial: Trial,
        keep: Option<Variable>,
        known: &[(Variable, u64)],
    ) -> Result<Visit, Failure> {
        let trial = self.conforming(trial, keep);
        self.judge.source.watch(&self.comparisons[0].probe, true);
        self.judge.target.watch(&self.comparisons[1].probe, true);
        let compared = self.try_input(trial.clone(), self.budget);
        let visits = [self.judge.source.unwatch(), self.judge.target.unwatch()]
            .map(Option::unwrap_or_default);
        let (compared, steps) = (compared?, self.judge.last_steps);
        let values = known
            .iter()
            .map(|&(it, old)| (it, it.value(&trial, &self.judge.memory).unwrap_or(old)))
            .collect();
        Ok(Visit {
            is_new: self.note_features(&visits),
            trial,
            visits,
            steps,
            compared,
            values,
            frozen: Vec::new(),
            has_moved: false,
        })
    }

    /// An input that keeps to the source's preconditions.
    fn conforming(&self, trial: Trial, keep: Option<Variable>) -> Trial {
        let leaf = match keep {
            Some(Variable::Integer(at) | Variable::Pointer(at)) => Some(at),
            _ => None,
        };
        self.sampler.mended(trial, leaf)
    }

    /// Says whether any is new. A loop's trip count is one, two or many, after each set of blocks.
    fn note_features(&mut self, visits: &[Visits; 2]) -> bool {
        let before = self.features.len();
        for (side, (visits, blocks)) in visits.iter().zip(self.blocks()).enumerate() {
            let mut path = 0u64;
            for &block in visits.order.iter().filter(|&&it| it < blocks) {
                let (count, own) =
                    (visits.counts[block].min(3), junk::word(side as u64, block as u64));
                self.loops[side].extend((count > 1).then_some(block));
                let context = if self.loops[side].contains(&block) { path } else { 0 };
                self.features.insert(junk::word(own ^ context, count.into()));
                path = path.wrapping_add(own);
            }
        }
        self.features.len() > before
    }
}

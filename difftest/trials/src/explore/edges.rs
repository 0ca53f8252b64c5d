//! Takes each comparison to its edge, and one past it on either side.
//!
//! One run with a variable nudged gives the slope of every comparison in it. Each is then taken to be
//! linear in that variable.

use svesim_inputs::Pattern;
use svesim_lanes::junk;

use super::variables::Variable;
use super::{Explorer, Failure, Visit};

/// How many variables are tried for one comparison.
const MOST_VARIABLES: usize = 2;
/// The largest length at an edge that is worth more steps.
const FARTHEST: u64 = 1 << 24;

/// An input with one variable a little larger.
struct Nudge {
    variable: Variable,
    by: i64,
    visit: Visit,
}

impl Explorer<'_> {
    fn nudges(&mut self, from: &Visit, only_pointers: bool) -> Vec<Nudge> {
        // The last pointer is moved to the first, unless another can move by less. A length is changed
        // only if nothing else will do.
        let mut variables: Vec<_> = from.values.iter().rev().copied().collect();
        variables.retain(|it| !only_pointers || self.is_start(it.0));
        variables.sort_by_key(|it| (self.lengths.contains(&it.0), self.unit(it.0)));
        let nudge = |(variable, value): (Variable, u64)| {
            let unit = self.unit(variable) as i64;
            [unit, -unit, 16 * unit].into_iter().find_map(|step| {
                let visit = self.change(from, variable, value.wrapping_add_signed(step)).ok()?;
                let by = visit.value(variable).wrapping_sub(value) as i64;
                (by != 0).then_some(Nudge { variable, by, visit })
            })
        };
        variables.into_iter().filter_map(nudge).collect()
    }

    /// The comparisons that an input has made, and that none as rich has been taken from, each with its gap.
    fn undriven(&mut self, from: &Visit) -> Vec<(usize, usize, i64)> {
        let (richness, mut all) = (from.richness(self.blocks()), Vec::new());
        let loops = self.loops_run(from);
        for side in [1, 0] {
            // Equalities that are joined with no branch must be met one after another.
            let (mut block, mut context) = (usize::MAX, 0);
            for (at, comparison) in self.comparisons[side].all.iter().enumerate() {
                let Some(gap) = comparison.gap(&from.visits[side]) else { continue };
                if std::mem::replace(&mut block, comparison.block) != block {
                    context = 0;
                }
                let own = junk::word(side as u64, at as u64);
                // One test of overlap may guard several loops.
                let guarded =
                    if comparison.is_of_addresses(&from.visits[side]) { loops } else { 0 };
                let best = self.driven.entry(own ^ context ^ guarded).or_default();
                if std::mem::replace(best, richness.max(*best)) < richness {
                    all.push((side, at, gap));
                }
                context ^= if gap == 0 && comparison.constant().is_some() {
                    junk::word(own, 0)
                } else {
                    0
                };
            }
        }
        all
    }

    /// Whether it is a pointer that is not the end of a range.
    pub(super) fn is_start(&self, variable: Variable) -> bool {
        variable.is_pointer() && !self.lengths.contains(&variable)
    }

    pub(super) fn drive_comparisons(&mut self, from: &Visit) {
        let undriven = self.undriven(from);
        self.drive(from, undriven, false);
    }

    /// Two ranges that overlap at their ends conflict only if one round of a loop spans them both. So this
    /// takes the target's comparisons of addresses to their edges again, for a short input.
    pub(super) fn drive_ranges(&mut self, from: &Visit) {
        self.drive_addresses(from, self.loops_run(from));
    }

    /// The same, and again with rows that follow each other, since a range may count on the stride.
    pub(super) fn drive_rows(&mut self, from: &Visit, length: Variable) {
        self.drive_ranges(from);
        let mut tight = None;
        for &(variable, value) in &from.values {
            if !variable.is_pointer()
                && !self.lengths.contains(&variable)
                && (4 * self.most_elements()..8 * self.most_elements()).contains(&value)
                && let Ok(visit) =
                    self.change(tight.as_ref().unwrap_or(from), variable, from.value(length))
                && self.loops_run(&visit) == self.loops_run(from)
            {
                tight = Some(visit);
            }
        }
        tight.inspect(|it| self.drive_addresses(it, !self.loops_run(it)));
    }

    /// A hash of the target's loops that an input enters.
    fn loops_run(&self, from: &Visit) -> u64 {
        let run = (0..self.in_loops.len())
            .filter(|&at| self.in_loops[at] && from.visits[1].counts[at] > 0);
        run.fold(0, |sum, it| sum.wrapping_add(junk::word(2, it as u64)))
    }

    fn drive_addresses(&mut self, from: &Visit, context: u64) {
        let mut undriven = Vec::new();
        for (at, comparison) in self.comparisons[1].all.iter().enumerate() {
            let gap = comparison
                .gap(&from.visits[1])
                .filter(|_| comparison.is_of_addresses(&from.visits[1]));
            if let Some(gap) =
                gap.filter(|_| self.driven.insert(junk::word(context, at as u64), 0).is_none())
            {
                undriven.push((1, at, gap));
            }
        }
        self.drive(from, undriven, true);
    }

    fn drive(&mut self, from: &Visit, undriven: Vec<(usize, usize, i64)>, only_pointers: bool) {
        let nudges =
            if undriven.is_empty() { Vec::new() } else { self.nudges(from, only_pointers) };
        let mut tried: Vec<_> =
            nudges.iter().map(|it| (it.variable, it.visit.value(it.variable))).collect();
        tried.extend(&from.values);
        for (side, at, gap) in undriven {
            let comparison = &self.comparisons[side].all[at];
            let slopes = nudges.iter().filter_map(|it| {
                let change = comparison.gap(&it.visit.visits[side])?.wrapping_sub(gap);
                (change != 0).then_some((it, change))
            });
            let mut wanted = Vec::new();
            for (nudge, change) in slopes.take(MOST_VARIABLES) {
                let (unit, value) = (self.unit(nudge.variable) as i128, from.value(nudge.variable));
                let sides: &[i128] = if comparison.edges.len() > 3 { &[0] } else { &[0, 1, -1] };
                for &edge in &comparison.edges {
                    let distance = i128::from(edge.wrapping_sub(gap)) * i128::from(nudge.by)
                        / i128::from(change);
                    let values = sides.iter().map(|it| {
                        value.wrapping_add(((distance.div_euclid(unit) + it) * unit) as u64)
                    });
                    wanted.extend(values.map(|it| (nudge.variable, it)));
                }
                let last = wanted.last().map_or(0, |it| it.1);
                if self.is_start(nudge.variable) && self.may_point(from, nudge.variable, last) {
                    break;
                }
            }
            for (variable, value) in wanted {
                if !tried.contains(&(variable, value)) {
                    tried.push((variable, value));
                    self.try_edge(from, variable, value, (side, at));
                }
            }
        }
        for Nudge { variable, visit, .. } in nudges.into_iter().filter(|it| it.visit.is_new) {
            self.waiting.push_back((visit, !self.lengths.contains(&variable)));
        }
    }

    fn try_edge(
        &mut self,
        from: &Visit,
        variable: Variable,
        value: u64,
        (side, at): (usize, usize),
    ) {
        let is_length = self.lengths.contains(&variable);
        let elements =
            if variable.is_pointer() { value.wrapping_sub(from.value(variable)) } else { value };
        if is_length && (16 * self.most_elements()..1 << 63).contains(&elements) {
            let trial = self.with(from, from.trial.clone(), variable, value);
            return self.distant.extend(trial.filter(|_| elements <= FARTHEST));
        }
        let result = self.change(from, variable, value);
        // A count that wraps below zero is too long for any caller to give.
        let is_refused = match &result {
            Ok(visit) => visit.value(variable) != value,
            Err(failure) => *failure == Failure::Invalid || value <= 1 || (value as i64) < 0,
        };
        if is_refused
            && self.goes_on()
            && let Some(trial) = self.with(from, from.trial.clone(), variable, value)
        {
            self.exclude(&trial, result.as_ref().is_err_and(|it| *it == Failure::TooLong));
        }
        match result {
            Ok(mut visit) => {
                self.with_other_data(from, &visit, variable);
                let all = &self.comparisons[side].all;
                let is_met =
                    all[at].constant().is_some() && all[at].gap(&visit.visits[side]) == Some(0);
                let joins = all.get(at + 1).is_some_and(|it| it.block == all[at].block);
                let is_choice = is_length && self.lengths.len() > 1 && elements <= 2;
                if visit.is_new || is_met && joins && !is_length && !variable.is_pointer() {
                    let has_new_lengths = visit.is_new && (!is_length || is_choice);
                    visit.frozen.extend(is_choice.then_some(variable));
                    self.waiting.push_back((visit, has_new_lengths));
                }
            }
            Err(Failure::TooLong) if is_length && !is_refused => {
                self.distant.extend(self.with(from, from.trial.clone(), variable, value))
            }
            Err(_) => {}
        }
    }

    /// One element decides at an edge, and it may happen to change nothing. So a short input that has kept
    /// to the target's loops beside another object, or that only counts, is tried again.
    fn with_other_data(&mut self, from: &Visit, visit: &Visit, variable: Variable) {
        let runs = |it: &Visit, at: usize| it.visits[1].counts[at] > 0;
        let patterns = match self.is_start(variable) {
            _ if visit.steps[0] > 16 * self.most_elements() => return,
            true if self.loops[1].iter().all(|&at| runs(from, at) == runs(visit, at)) => {
                vec![Pattern::Wide, Pattern::Small]
            }
            false if visit.compared <= 8 && self.lengths.contains(&variable) => {
                self.sought(from).into_iter().filter(|&it| it != 0).map(Pattern::All).collect()
            }
            _ => return,
        };
        // These are not to use up the search.
        self.last_trial = self.last_trial.saturating_add(patterns.len() as u64);
        for pattern in patterns {
            let trial = visit.trial.repatterned(pattern, self.found.trials);
            _ = self.try_input(self.conforming(trial, Some(variable)), self.budget);
        }
    }

    /// A path for unit strides must be left for every other stride, while the rest stay as they are.
    pub(super) fn vary_unit_strides(&mut self, from: &Visit) {
        for &(variable, value) in &from.values {
            if (value as i64).unsigned_abs() == 1 && !self.lengths.contains(&variable) {
                for other in [value.wrapping_neg(), 0, value.wrapping_mul(2)] {
                    _ = self.change(from, variable, other);
                }
            }
        }
    }

    /// Puts each two pointers next to each other, for a target that has left out a test of that.
    pub(super) fn overlap_pointers(&mut self, from: &Visit) {
        let pointers: Vec<_> =
            from.values.iter().copied().filter(|it| self.is_start(it.0)).collect();
        let is_new = |at: &usize| {
            from.visits[1].counts[*at] > 0
                && self.paths.iter().all(|it| it.visits[1].counts[*at] == 0)
        };
        let has_new_loop = !from.has_moved && self.loops[1].iter().any(is_new);
        for (at, &(variable, own)) in pointers.iter().enumerate().filter(|_| has_new_loop) {
            for &(other, address) in &pointers[..at] {
                let ((variable, own), (other, address)) =
                    match self.may_point(from, variable, address) {
                        true => ((variable, own), (other, address)),
                        false => ((other, address), (variable, own)),
                    };
                let unit = self.unit(variable).max(self.unit(other));
                let near = address.wrapping_add(own.wrapping_sub(address) % unit);
                for elements in [1, -1, 0] {
                    _ = self.change(
                        from,
                        variable,
                        near.wrapping_add_signed(elements * unit as i64),
                    );
                }
            }
        }
    }
}

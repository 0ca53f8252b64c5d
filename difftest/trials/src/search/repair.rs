//! Changes an input by just what a branch's comparison lacks.

use svesim_analysis::Miss;
use svesim_inputs::Trial;
use svesim_interp::{Form, LaneType};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_memory::InitialBytes;

use super::guide::{Attempt, Goal, Search};

/// The most rounds of changes. Each may mend one comparison of a branch that has several.
const REPAIRS: u32 = 4;

impl Search<'_> {
    /// Makes reasoned changes for as long as they help.
    pub fn repair(&mut self, goal: &mut Goal) {
        for _ in 0..REPAIRS {
            let before = goal.nearest.rank();
            for repair in [Self::replace_arguments, Self::replace_memory, Self::solve] {
                if !goal.nearest.arrived {
                    repair(self, goal);
                }
            }
            if goal.nearest.arrived || goal.nearest.rank() == before {
                break;
            }
        }
        if goal.nearest.arrived {
            self.tame(goal);
        }
    }

    /// Makes an input that arrives and is not valid as small as arriving allows.
    fn tame(&mut self, goal: &mut Goal) {
        let Attempt { miss, .. } = goal.nearest;
        for (at, leaf) in self.sampler.signature.leaves.iter().enumerate() {
            let (LaneType::Int(bits @ ..=64), Form::Scalar) = (leaf.shape.lane, leaf.shape.form)
            else {
                continue;
            };
            let edges =
                miss.mended().map(|edge| sign_extend(edge, miss.order.bits()).unsigned_abs());
            let mut values = [1, 2, 16, 64, 1024, edges[0], edges[1]];
            values.sort_unstable();
            for value in values {
                if value < goal.nearest.trial.args[at].get(0)
                    && value <= low_mask(bits)
                    && !goal.nearest.succeeds()
                {
                    self.with_lane(&goal.nearest.trial, at, 0, value)
                        .map(|it| self.offer(goal, it));
                }
            }
        }
    }

    fn with_lane(&self, trial: &Trial, at: usize, lane: usize, value: u64) -> Option<Trial> {
        let mut trial = Trial { long_shot: false, ..trial.clone() };
        let (before, bits) = (trial.args[at].get(lane), trial.args[at].shape.lane.bits());
        trial.args[at].set(lane, value & low_mask(bits));
        (value & low_mask(bits) != before && self.sampler.allows(at, &trial.args[at]))
            .then_some(trial)
    }

    /// Gives an operand's better value to each argument that holds the operand.
    fn replace_arguments(&mut self, goal: &mut Goal) {
        let Attempt { trial, miss, .. } = goal.nearest.clone();
        for (value, better) in miss.values.into_iter().zip(miss.mended()) {
            for (at, arg) in trial.args.iter().enumerate() {
                let bits = arg.shape.lane.bits().min(miss.order.bits());
                let lanes = (0..arg.shape.lanes)
                    .filter(|&lane| (arg.get(lane) ^ value) & low_mask(bits) == 0);
                for lane in lanes
                    .filter(|_| arg.shape.lane != LaneType::Ptr && arg.shape.lane.bits() <= 64)
                    .take(2)
                {
                    let better = sign_extend(better, miss.order.bits()) as u64;
                    self.with_lane(&trial, at, lane, better).map(|it| self.offer(goal, it));
                }
            }
        }
    }

    /// The same for memory, at the first and last places that hold the operand at each width.
    fn replace_memory(&mut self, goal: &mut Goal) {
        let Attempt { trial, miss, .. } = goal.nearest.clone();
        if !self.judge.pair.signature.leaves.iter().any(|leaf| leaf.input.is_some())
            && self.judge.pair.globals.is_empty()
        {
            return;
        }
        self.is_valid(&trial);
        let (image, bits) = (self.judge.memory.initial_image(), miss.order.bits());
        for (value, better) in miss.values.into_iter().zip(miss.mended()) {
            for width in
                [8, 4, 2, 1].into_iter().filter(|&width| width <= bits.div_ceil(8) as usize)
            {
                let fits = |value: u64| {
                    let narrow = sign_extend(value, 8 * width as u32) as u64 & low_mask(bits);
                    value == narrow || value <= low_mask(8 * width as u32)
                };
                let mut places =
                    image.iter().filter(|_| fits(value) && fits(better)).flat_map(|stretch| {
                        let windows = stretch.bytes.windows(width).enumerate();
                        let held =
                            windows.filter(move |(_, it)| *it == &value.to_le_bytes()[..width]);
                        held.map(|(at, _)| stretch.address + at as u64)
                            .filter(|at| at.is_multiple_of(width as u64))
                    });
                for address in
                    [places.next(), places.next_back(), places.next()].into_iter().flatten()
                {
                    let mut trial = trial.clone();
                    let bytes = better.to_le_bytes()[..width].into();
                    if self.sampler.may_change(address) && !goal.nearest.arrived {
                        trial.given.push(InitialBytes { address, bytes, poison: false });
                        self.offer(goal, trial);
                    }
                }
            }
        }
    }

    /// Takes the comparison to be linear in each integer argument in turn, and solves it.
    fn solve(&mut self, goal: &mut Goal) {
        let gap = |miss: &Miss| {
            sign_extend(miss.mended()[0].wrapping_sub(miss.values[0]), miss.order.bits())
        };
        for (at, leaf) in self.sampler.signature.leaves.iter().enumerate() {
            let (LaneType::Int(..=64), Form::Scalar) = (leaf.shape.lane, leaf.shape.form) else {
                continue;
            };
            let Attempt { trial, miss, .. } = goal.nearest.clone();
            let (value, wanted) = (trial.args[at].get(0), gap(&miss));
            for step in [1, 64] {
                if goal.nearest.arrived {
                    return;
                }
                let probe = self.with_lane(&trial, at, 0, value.wrapping_add_signed(step));
                let Some(probe) = probe.and_then(|it| self.offer(goal, it)) else { continue };
                let slope = sign_extend(wanted.wrapping_sub(gap(&probe)) as u64, miss.order.bits());
                let Some(change) =
                    (i128::from(wanted) * i128::from(step)).checked_div(slope.into())
                else {
                    continue;
                };
                let guesses = [
                    value.wrapping_add(change as u64),
                    value.wrapping_add((change + change.signum()) as u64),
                    value ^ miss.values[0] ^ miss.mended()[0],
                    value.wrapping_add((wanted as u64).wrapping_mul(inverse(slope as u64 | 1))),
                ];
                for (index, guess) in guesses.into_iter().enumerate() {
                    if !guesses[..index].contains(&guess) && !goal.nearest.arrived {
                        self.with_lane(&trial, at, 0, guess).map(|it| self.offer(goal, it));
                    }
                }
                break;
            }
        }
    }
}

/// The number that an odd one times to give 1, modulo 2^64, by Newton's method.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

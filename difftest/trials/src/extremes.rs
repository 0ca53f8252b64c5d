//! Data that takes one output as high, or as low, as a contract allows. A sum that is too narrow
//! overflows only when each element is at the edge that suits the sign of its weight.
//!
//! The signs are found by raising one element at a time in the source.

use svesim_exec::{Output, World};
use svesim_inputs::{Dice, Trial};
use svesim_lanes::vector::sign_extend;
use svesim_memory::InitialBytes;
use svesim_refine::{Judge, Side};

use crate::batches::Trials;
use crate::budget;
use crate::evidence::Evidence;

/// How many inputs it starts from, and the most elements that it varies in each.
const STARTS: u64 = 12;
const MOST_ELEMENTS: usize = 512;

/// An element that the source reads, with its least and its greatest value as bytes.
struct Element {
    address: u64,
    edges: [Vec<u8>; 2],
}

/// The result, and what is written first and in the middle, taken at each likely width.
fn measures(output: &Output) -> Vec<(u64, u32)> {
    let bytes = Vec::from_iter(output.effects.bytes().map(|it| it.1.value));
    let result = output.value.first().filter(|it| it.shape.lane.bits() <= 64);
    let result = result.map(|it| (it.get(0), it.shape.lane.bits()));
    let places =
        [0, (bytes.len() / 2) & !3].into_iter().flat_map(|at| [1, 2, 4].map(|size| (at, size)));
    let written = places.filter_map(|(at, size)| {
        Some((svesim_lanes::vector::from_bytes(bytes.get(at..at + size)?), 8 * size as u32))
    });
    result.into_iter().chain(written).collect()
}

fn with(trial: &Trial, elements: &[Element], value: impl Fn(usize) -> Vec<u8>) -> Trial {
    let given = elements.iter().enumerate().map(|(at, it)| InitialBytes {
        address: it.address,
        bytes: value(at),
        poison: false,
    });
    Trial { given: trial.given.iter().cloned().chain(given).collect(), ..trial.clone() }
}

impl Trials<'_> {
    fn measure(&self, judge: &mut Judge, trial: &Trial) -> Option<Vec<(u64, u32)>> {
        let setup = judge.start(trial, self.budget);
        let run = judge.run(Side::Source, &setup);
        // Giving memory is no cheaper than running.
        judge.steps += 8 * trial.given.len() as u64;
        Some(measures(&run.result.ok()?))
    }

    /// Those that the last run has read, of the arrays that the contract bounds.
    fn elements(&self, judge: &Judge, trial: &Trial) -> Vec<Element> {
        let (image, mut all) = (judge.memory.initial_image(), Vec::new());
        for (pointer, size, edges) in self.pair.contract.edges(&trial.args) {
            let slot = svesim_memory::slot_of(pointer);
            let addresses = image.iter().filter(|it| slot.contains(&it.address));
            let addresses = addresses.flat_map(|it| it.address..it.address + it.bytes.len() as u64);
            let edges = edges.map(|it| it.to_le_bytes()[..size].to_vec());
            let starts = addresses.filter(|it| it.wrapping_sub(pointer) % size as u64 == 0);
            all.extend(starts.map(|address| Element { address, edges: edges.clone() }));
        }
        all
    }

    /// Inputs like this one, with each measure at its highest and at its lowest.
    fn extremes(&self, judge: &mut Judge, trial: &Trial, left: u64) -> Option<Vec<Trial>> {
        self.measure(judge, trial)?;
        let elements = self.elements(judge, trial);
        let is_cheap = elements.len() <= MOST_ELEMENTS
            && elements.len() as u64 * (judge.last_steps[0] + 8 * elements.len() as u64) < left;
        is_cheap.then_some(())?;
        // The drawn data is seldom clipped throughout, and so shows which way each element pulls.
        let mut pulls = Vec::new();
        for one in &elements {
            let mut at = |edge: usize| {
                self.measure(
                    judge,
                    &with(trial, std::slice::from_ref(one), |_| one.edges[edge].clone()),
                )
            };
            let (low, high) = (at(0)?, at(1)?);
            pulls.push(Vec::from_iter(
                low.iter()
                    .zip(high)
                    .map(|(low, high)| sign_extend(high.0.wrapping_sub(low.0), high.1).signum()),
            ));
        }
        let seed = trial.junk_seed;
        let ways = (0..pulls.first()?.len()).flat_map(|measure| [(measure, 1), (measure, -1)]);
        let extreme = |(measure, way): (usize, i64)| {
            with(trial, &elements, |at| {
                let pull = pulls[at].get(measure).copied().filter(|&it| it != 0);
                let is_high =
                    pull.map_or_else(|| Dice::new(seed ^ at as u64).one_in(2), |it| it == way);
                elements[at].edges[usize::from(is_high)].clone()
            })
        };
        Some(ways.map(extreme).collect())
    }

    /// Adds to trials that have found no difference.
    pub(crate) fn try_extremes(&mut self) {
        let (judge, mut found) = (&mut Judge::new(self.pair), Evidence::new(self.pair));
        for index in 0..STARTS {
            let left = budget::EXTREMES.saturating_sub(judge.steps);
            if left == 0 || found.difference.is_some() || self.pair.pace.is_over() {
                break;
            }
            let seed = svesim_lanes::junk::word(
                self.sampler.seed ^ u64::from(self.pair.target.vl.vscale()),
                index,
            );
            // The first has its arguments at their high edges, and the next at their low ones.
            let trial = if index < 4 {
                self.sampler.corner(index ^ 1, seed)
            } else {
                self.sampler.plain(seed, svesim_inputs::Temper::Small)
            };
            let trial = Trial {
                world: World::default(),
                ..trial.patterned(svesim_inputs::Pattern::Wide, None)
            };
            for extreme in self.extremes(judge, &trial, left / 2).unwrap_or_default() {
                if found.difference.is_none() {
                    found.try_inputs(judge, self.budget, std::iter::once(extreme), false);
                }
            }
        }
        found.finish(judge);
        self.evidence.add_extra(found);
    }
}

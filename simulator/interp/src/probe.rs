//! Watches where runs go, and the values that decide it, for a search that wants them to go elsewhere.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use svesim_ir::Value;

use crate::frame::{Frame, Slot};
use crate::program::{Exit, Program, Segment};

/// What runs have done at each of some points.
#[derive(Clone, Debug, Default)]
pub struct Visits {
    pub counts: Vec<u32>,
    /// The points, by their first visits.
    pub order: Vec<usize>,
    /// The values at each point, visit after visit.
    pub samples: Vec<Vec<u64>>,
    /// No visit is sampled once a point has so many values.
    most_samples: usize,
}

impl Visits {
    pub fn new(points: usize, most_samples: usize) -> Self {
        let (counts, samples) = (vec![0; points], vec![Vec::new(); points]);
        Self { counts, order: Vec::new(), samples, most_samples }
    }

    pub fn note(&mut self, point: usize, values: impl Iterator<Item = u64>) {
        self.order.extend((self.counts[point] == 0).then_some(point));
        self.counts[point] = self.counts[point].saturating_add(1);
        if self.samples[point].len() < self.most_samples {
            self.samples[point].extend(values);
        }
    }
}

/// Its points are the ends of blocks.
#[derive(Clone, Debug)]
pub struct Probe {
    /// By block.
    points: Arc<FxHashMap<usize, (usize, Vec<Slot>)>>,
    pub visits: Visits,
}

impl Probe {
    pub(crate) fn sample(&mut self, segment: &Segment, frame: &Frame) {
        if let Some((point, slots)) = self.points.get(&segment.block)
            && !matches!(segment.exit, Exit::Call { .. })
        {
            self.visits.note(*point, slots.iter().map(|&slot| frame.get(slot, 0)));
        }
    }
}

impl Program {
    fn slot(&self, block: usize, value: &Value) -> Option<Slot> {
        let index = self.blocks[block].site.function;
        let mut codes = self.codes.iter().filter(|code| code.function == index);
        // A function that is compiled for both modes has two sets of slots.
        let code = codes.next().filter(|_| codes.next().is_none())?;
        match value {
            Value::Param(at) => *code.given.get(*at as usize)?,
            Value::Inst(id) => *code.results.get(id.index())?,
            _ => None,
        }
    }

    /// Whether a probe can read a value as one of [`Self::blocks`] ends.
    pub fn can_probe(&self, block: usize, value: &Value) -> bool {
        self.slot(block, value).is_some()
    }

    /// A probe on the scalars of some blocks; `None` if it cannot read one.
    pub fn probe(&self, points: &[(usize, Vec<&Value>)], most_samples: usize) -> Option<Probe> {
        let all = points.iter().enumerate().map(|(point, (block, values))| {
            let slots = values.iter().map(|it| self.slot(*block, it)).collect::<Option<_>>()?;
            Some((*block, (point, slots)))
        });
        let visits = Visits::new(points.len(), most_samples);
        Some(Probe { points: Arc::new(all.collect::<Option<_>>()?), visits })
    }
}

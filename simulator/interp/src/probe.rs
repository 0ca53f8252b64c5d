//! Watches the values that decide one branch, for a search that wants it to go the other way.

use svesim_ir::{Function, Value};

use crate::frame::{Frame, Slot};
use crate::program::{Exit, Segment};
use crate::{Program, Shape};

/// Later visits to the branch go unrecorded.
const MOST_SAMPLES: usize = 1 << 12;

#[derive(Clone, Debug)]
pub struct Probe {
    pub(crate) block: usize,
    slots: Vec<Slot>,
    /// The values, in order, for each time that the block has ended.
    pub samples: Vec<u64>,
}

impl Probe {
    #[cold]
    pub(crate) fn sample(&mut self, segment: &Segment, frame: &Frame) {
        if !matches!(segment.exit, Exit::Call { .. }) && self.samples.len() < MOST_SAMPLES {
            self.samples.extend(self.slots.iter().map(|&slot| frame.get(slot, 0)));
        }
    }
}

impl Program {
    /// A probe on scalars of `function` as one of [`Self::blocks`] ends; `None` if one has no value.
    pub fn probe(&self, function: &Function, block: usize, values: &[&Value]) -> Option<Probe> {
        let index = self.blocks[block].site.function;
        let code = self.codes.iter().find(|code| code.function == index)?;
        let leaves = |ty| Shape::of(ty, svesim_lanes::VectorLength::MIN).map_or(0, |it| it.len());
        let slot = |value: &&Value| match value {
            Value::Param(at) => {
                let earlier = function.params[..*at as usize].iter().map(|it| leaves(&it.ty));
                code.params.get(earlier.sum::<usize>()).copied()
            }
            Value::Inst(id) => code.segments.iter().find_map(|segment| {
                let at = segment.origins.iter().position(|origin| origin.inst == *id)?;
                match &segment.exit {
                    Exit::Call { results, .. } if at + 1 == segment.origins.len() => {
                        results.first()
                    }
                    _ => segment.origins[at].results.first(),
                }
                .copied()
            }),
            _ => None,
        };
        Some(Probe {
            block,
            slots: values.iter().map(slot).collect::<Option<_>>()?,
            samples: Vec::new(),
        })
    }
}

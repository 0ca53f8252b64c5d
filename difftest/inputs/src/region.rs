//! Floats that all lie in one stretch of the number line, for the search for the worst error.

use std::sync::Arc;

use svesim_exec::ulp;
use svesim_interp::LaneType;
use svesim_lanes::{Format, junk};
use svesim_memory::{Content, Filler, Owner};

use crate::arguments::Known;
use crate::{Dice, Sampler, Trial};

/// The bits of a place, which serves every format.
const BITS: u32 = 63;

/// Where the floats of each argument and object of a trial lie.
#[derive(Clone, Copy)]
pub struct Region {
    /// Names the middle of each one's stretch.
    seed: u64,
    /// Each middle has then been moved, as a share of the stretch that it first had.
    shifts: [f64; 4],
    /// A stretch has one part in two to this power of the floats of a binade; or all floats, if `None`.
    narrowing: Option<u32>,
    /// One float in this many lies there. The others stay as they were drawn.
    rarity: u64,
}

impl Region {
    pub fn new(dice: &mut Dice) -> Self {
        let (narrowing, rarity) =
            ((!dice.one_in(4)).then_some(0), dice.pick(&[1, 1, 1, 1, 1, 1, 2, 8]));
        Self { seed: dice.word(), shifts: [0.; 4], narrowing, rarity }
    }

    /// A smaller one that is part of it, or lies beside it.
    pub fn narrowed(mut self, dice: &mut Dice) -> Self {
        let Some(narrowing) = self.narrowing else { return Self::new(dice) };
        let width = 1. / (1u64 << narrowing) as f64;
        self.shifts
            .iter_mut()
            .for_each(|it| *it += width * (dice.word() as i64 as f64 / (1u64 << BITS) as f64));
        Self { narrowing: Some((narrowing + dice.below(3) as u32).min(40)), ..self }
    }

    /// A float for the argument or the object with this `key`.
    fn float(&self, key: u64, format: Format, dice: &mut Dice) -> Option<u64> {
        let (binade, largest) = (1u64 << format.fraction_bits(), format.infinity());
        let exponents = largest / binade;
        // Most functions do all that they do within a few dozen binades of one.
        let exponent = |dice: &mut Dice| match dice.below(4) {
            0 => dice.below(exponents),
            1 => (exponents / 2 + dice.below(128)).saturating_sub(64).min(exponents - 1),
            _ => (exponents / 2 + dice.below(22)).saturating_sub(8).min(exponents - 1),
        };
        let own = &mut Dice::new(junk::word(self.seed, key));
        let (magnitude, is_negative) = match self.narrowing {
            _ if !dice.one_in(self.rarity) => return None,
            None => (exponent(dice) * binade + dice.below(binade), dice.one_in(2)),
            Some(narrowing) => {
                let middle = (exponent(own) * binade + binade / 2)
                    .saturating_add_signed((self.shifts[key as usize % 4] * binade as f64) as i64);
                let width = (binade >> narrowing).max(16);
                ((middle + dice.below(width)).saturating_sub(width / 2).min(largest), own.one_in(2))
            }
        };
        Some(ulp::of_rank(format, if is_negative { !(magnitude as i64) } else { magnitude as i64 }))
    }
}

struct Within {
    under: Arc<dyn Filler>,
    region: Region,
    seed: u64,
}

impl Filler for Within {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let key = if let Owner::Input(index) = owner { index as u64 } else { u64::MAX };
        let dice = &mut Dice::new(junk::word(junk::word(self.seed, key), offset as u64));
        let float = if let Content::Float(format) = content {
            self.region.float(key, format, dice)
        } else {
            None
        };
        float.map_or_else(|| self.under.lane(owner, offset, content), |it| (it, false))
    }
}

impl Sampler<'_> {
    /// The trial with its floats in a region, as far as its contract allows.
    pub fn within(&self, trial: &Trial, region: Region, seed: u64) -> Trial {
        let (mut trial, dice) = (trial.clone(), &mut Dice::new(seed));
        let objects = self.signature.leaves.iter().filter(|it| it.input.is_some()).count();
        for (at, arg) in trial.args.iter_mut().enumerate() {
            if let (LaneType::Float(format), Known::Nothing | Known::Generated) =
                (arg.shape.lane, &self.known[at])
            {
                for lane in 0..arg.shape.lanes {
                    arg.set(
                        lane,
                        region.float((objects + at) as u64, format, dice).unwrap_or(arg.get(lane)),
                    );
                }
            }
        }
        (trial.filler, trial.junk_seed) =
            (Arc::new(Within { under: trial.filler, region, seed }), dice.word());
        self.contract.spread_floats(self.known, &mut trial.args, seed);
        self.mended(trial, None)
    }
}

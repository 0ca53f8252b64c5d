//! The counter of a vector loop, its masks and its exit test.

use super::Parts;
use crate::Dice;
use crate::loops::counter::{TRIP_COUNTS, length};
use crate::loops::frame::Frame;
use crate::shared::{Shape, Type, Value, Writer};

pub(super) struct Control {
    /// The phis.
    pub masks: Parts,
    /// The element at which this iteration starts, as an `i64`.
    pub index: Value,
    /// How many elements each part but the first is past that.
    pub offsets: Vec<Value>,
    counter: Value,
    start: Value,
    bound: Value,
    step: Value,
    /// The bound less one step, if the next mask is made from the counter before it can wrap.
    lowered: Option<Value>,
    whole: Type,
    first: Parts,
}

impl Control {
    /// Ends the entry block. The mask spans this many vectors, of `lanes` lanes at vscale 1.
    pub fn enter(frame: &mut Frame, dice: &mut Dice, vectors: u32, lanes: u32) -> Self {
        let whole = Shape::Scalable(vectors * lanes).of(Type::I1.element);
        let parts = dice.weighted(&[(70, 1), (27, vectors.min(4)), (3, vectors.min(2))]);
        let part = whole.with_lanes(whole.lanes() / parts);
        let ty = Type::int(dice.weighted(&[(75, 64), (25, 32)]));
        let mut bound = match dice.percent(10) {
            // More than one mask at vscale 1, so that the loop repeats.
            true => ty.splat(i128::from(whole.lanes()) + dice.pick(&TRIP_COUNTS)),
            false => length(frame, dice, ty),
        };
        let mut start = ty.splat(dice.weighted(&[(8, 0), (1, 1), (1, 5)]));
        // The counter runs near the sign boundary, or near the top, where it would wrap.
        let origin = dice.percent(12).then(|| {
            let top = 1i128 << ty.bits();
            ty.splat(dice.pick(&[top / 2 - 3, top / 2 - 40, top - 70, top - 300]))
        });
        let w = &mut frame.w;
        if let Some(origin) = &origin {
            (start, bound) = (origin.clone(), w.intrinsic("uadd.sat", &[origin, &bound]));
        }

        let vscale = w.call("vscale", &[Type::I64], Type::I64, &[]);
        let shifts = dice.percent(50);
        let mut times = |lanes: u32| match shifts && lanes.is_power_of_two() {
            true => w.binary("shl nuw nsw", &vscale, &Type::I64.splat(lanes.ilog2().into())),
            false => w.binary("mul", &vscale, &Type::I64.splat(lanes.into())),
        };
        let offsets = (1..parts).map(|index| times(index * part.lanes())).collect();
        let step = times(whole.lanes());
        let step = w.resize(&step, ty.bits(), false);
        let lowered = (origin.is_some() || dice.percent(30))
            .then(|| w.intrinsic("usub.sat", &[&bound, &step]));
        let first = match dice.percent(3) {
            true => vec![part.splat(1); parts as usize],
            false => lane_mask(w, whole, [&start, &bound], part).1,
        };
        let guard =
            (!bound.is_constant() && dice.percent(50)).then(|| w.compare("ugt", &bound, &start));
        frame.enter(guard);

        let w = &mut frame.w;
        let counter = w.fresh(ty);
        let index = origin.map_or(counter.clone(), |origin| w.binary("sub", &counter, &origin));
        let index = w.resize(&index, 64, false);
        let masks = (0..parts).map(|_| w.fresh(part)).collect();
        Self { masks, index, offsets, counter, start, bound, step, lowered, whole, first }
    }

    /// Ends the loop.
    pub fn repeat(&self, frame: &mut Frame, dice: &mut Dice) {
        let w = &mut frame.w;
        let next = w.binary("add", &self.counter, &self.step);
        let (from, to) = match &self.lowered {
            Some(lowered) => (&self.counter, lowered),
            None => (&next, &self.bound),
        };
        let (whole, mut masks) = lane_mask(w, self.whole, [from, to], self.masks[0].ty);
        let lane = Type::I64.splat(0);
        let (test, goes_on) = match dice.below(10) {
            0 => (w.compare("ult", from, to), true),
            1 => (w.call("vector.reduce.or", &[whole.ty], Type::I1, &[&whole]), true),
            2 | 3 => {
                let more = w.extract(&masks[0], &lane);
                (w.binary("xor", &more, &Type::I1.splat(1)), false)
            }
            _ => (w.extract(&whole, &lane), true),
        };
        // A near miss: the parts change places between iterations.
        if dice.percent(4) {
            masks.reverse();
        }
        frame.carry(&self.counter, &self.start, &next);
        for ((phi, first), next) in self.masks.iter().zip(&self.first).zip(&masks) {
            frame.carry(phi, first, next);
        }
        frame.repeat(&test, goes_on);
    }
}

/// A mask of type `whole`, and its parts.
fn lane_mask(w: &mut Writer, whole: Type, bounds: [&Value; 2], part: Type) -> (Value, Parts) {
    let mask = w.call("get.active.lane.mask", &[whole, bounds[0].ty], whole, &bounds);
    if part == whole {
        return (mask.clone(), vec![mask]);
    }
    let places = (0..whole.lanes()).step_by(part.lanes() as usize);
    let extract = |place: u32| {
        w.call("vector.extract", &[part, whole], part, &[&mask, &Type::I64.splat(place.into())])
    };
    let parts = places.map(extract).collect();
    (mask, parts)
}

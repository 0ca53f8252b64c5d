//! Operations that move lanes without computing on them. A lane takes its shadow with it.

use svesim_ir::Constant;
use svesim_lanes::origins::{self, Origin};
use svesim_lanes::permute::Permute;
use svesim_lanes::shuffle::Plan;
use svesim_lanes::{ElementSize, cast, interleave, select, vector};
use svesim_meaning::predicate::COUNT_BITS;
use svesim_meaning::{Bits, Choice, Value};

use super::Compiler;
use crate::frame::{Frame, Slot};
use crate::meaning::{Flag, Term};
use crate::run::State;
use crate::shadow::{self, BOXED, EITHER_SIGN, OPEN, OR_NAN, POISON};
use crate::{Choices, Form, Shape};

/// The lane that an index names, or `None` if the result may be poison.
fn lane_at(frame: &Frame, index: Slot, lanes: usize) -> Option<usize> {
    let fits = index.is_word() || frame.get_wide(index, 0).bits() <= 64;
    let lane = frame.get(index, 0);
    (frame.shadow(index, 0) == 0 && fits && lane < lanes as u64).then_some(lane as usize)
}

/// The lane of `a` that an index names, and whether the result is poison.
fn lane_named(index: Term, a: Term) -> (Value, Flag) {
    let at = index.value.zext(index.value.width().max(COUNT_BITS));
    (at, index.doubt() | at.uge(a.value.lanes()))
}

#[inline(always)]
fn gather<const N: usize>(bytes: &mut [u8], to: usize, from: &[u32]) {
    let lanes = bytes.as_chunks_mut::<N>().0;
    for (at, &from) in from.iter().enumerate() {
        lanes[to / N + at] = lanes[from as usize / N];
    }
}

/// The size of the lanes, if they fill their last granule.
fn whole_granules(shape: Shape) -> Option<ElementSize> {
    ElementSize::from_bits(8 * shape.lane.bytes() as u32)
        .filter(|_| shape.bytes().is_multiple_of(16))
}

impl Compiler<'_> {
    /// A value whose every lane is one of `sources`, as `pick` names it by operand and lane.
    /// `None` is poison. The lanes must be of the result's width.
    pub fn permute(
        &mut self,
        shape: Shape,
        sources: &[Slot],
        pick: impl Fn(usize) -> Option<(usize, usize)>,
    ) -> Slot {
        let mut picks: Vec<_> =
            (0..shape.lanes).map(|lane| pick(lane).map(|(at, lane)| (sources[at], lane))).collect();
        if picks.contains(&None) {
            let poison = self.poison(Shape::scalar(shape.lane));
            picks.iter_mut().for_each(|pick| *pick = pick.or(Some((poison, 0))));
        }
        let picks: Vec<(Slot, usize)> = picks.into_iter().flatten().collect();
        let mut used: Vec<Slot> = picks.iter().map(|pick| pick.0).collect();
        used.sort_by_key(|slot| slot.at);
        used.dedup();
        let d = self.slot(shape);
        let (to, size) = (d.span(0..0).start, d.lane_bytes());
        let from: Vec<u32> =
            picks.iter().map(|&(slot, lane)| slot.span(lane..lane).start as u32).collect();
        let runs: Vec<_> = from
            .chunk_by(|a, b| a + size as u32 == *b)
            .map(|run| (run[0] as usize, run.len() * size))
            .collect();
        let by_runs = 4 * runs.len() <= from.len() || size > 8;
        let bytes = from.iter().flat_map(|&lane| lane as usize..lane as usize + size);
        let plan = Some(bytes).filter(|_| !d.is_word() && d.granules().len() <= 64);
        let (plan, mark) = (plan.and_then(|it| Plan::new(&Vec::from_iter(it))), self.mark());
        let sources = used.clone();
        let table = self.recorder.is_some().then(|| {
            let source = |slot: Slot| used.partition_point(|it| it.at < slot.at);
            (used.clone(), Vec::from_iter(picks.iter().map(|&(slot, lane)| (source(slot), lane))))
        });
        self.emit(move |State { frame, .. }| {
            let bytes = frame.data.as_flattened_mut();
            match size {
                _ if by_runs => {
                    runs.iter().fold(to, |to, &(start, len)| {
                        bytes.copy_within(start..start + len, to);
                        to + len
                    });
                }
                1 => gather::<1>(bytes, to, &from),
                2 => gather::<2>(bytes, to, &from),
                4 => gather::<4>(bytes, to, &from),
                _ => gather::<8>(bytes, to, &from),
            }
            frame.clean(d);
            if used.iter().any(|&slot| frame.is_dirty(slot)) {
                frame.shadows_mut(d);
                for (at, &(slot, lane)) in d.shadows().zip(&picks) {
                    frame.shadow[at] = frame.shadow(slot, lane);
                }
                frame.tidy(d);
            }
        });
        if let Some(plan) = plan {
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&sources)?;
                let cells = frame.cells();
                plan.run(&cells[d], cells.all());
                frame.clean(d);
                Some(())
            });
        }
        if let Some((sources, table)) = table {
            self.means_of_many(mark, (d, &sources), move |sources| {
                Term::moved(sources, |it| Value::permute(it, table.len(), |lane| table[lane]))
            });
        }
        d
    }

    /// Moves elements of `group` lanes as `origins` says. If those are fewer than the vector holds,
    /// each part of that length is permuted alone.
    pub fn rearrange(&mut self, operands: &[Slot], origins: &[Origin], group: usize) -> Slot {
        let (shape, span) = (operands[0].shape(), origins.len() * group);
        let mut sources = operands.to_vec();
        if origins.contains(&None) {
            sources.push(self.computed(Shape::scalar(shape.lane), |_| 0));
        }
        self.permute(shape, &sources, |lane| {
            Some(origins[lane % span / group].map_or((operands.len(), 0), |(operand, element)| {
                (operand, lane / span * span + element * group + lane % group)
            }))
        })
    }

    /// Reverses the order of elements of `group` lanes.
    pub fn reverse(&mut self, a: Slot, group: usize) -> Slot {
        self.rearrange(&[a], &origins::reverse(a.lanes() / group), group)
    }

    /// In each `span` lanes, those of `a` from `offset` on, and then the first of `b`.
    pub fn slide(&mut self, [a, b]: [Slot; 2], offset: usize, span: usize) -> Slot {
        self.rearrange(&[a, b], &origins::splice(offset..span, span), 1)
    }

    /// The two operands of each lane of an SVE pairwise operation.
    pub fn transpose(&mut self, a: Slot, b: Slot) -> [Slot; 2] {
        [Permute::Trn1, Permute::Trn2]
            .map(|op| self.rearrange(&[a, b], &origins::pair(op, a.lanes()), 1))
    }

    /// Lane 0 of `a` in every lane.
    pub fn splat(&mut self, a: Slot, lanes: usize) -> Slot {
        let shape = Shape::vector(a.lane, lanes);
        let Some(size) =
            ElementSize::from_bits(8 * a.lane_bytes() as u32).filter(|_| a.bits() <= 64)
        else {
            return self.permute(shape, &[a], |_| Some((0, 0)));
        };
        let (d, mark) = (self.slot(shape), self.mark());
        self.emit(move |State { frame, .. }| {
            let value = frame.get(a, 0);
            vector::splat(&frame.cells()[d], size, value);
            frame.fill_shadow(d, frame.shadow(a, 0));
        });
        self.means(mark, (d, [a]), move |it| Term::moved(&it, |it| it[0].pick(lanes, |_| 0)))
    }

    pub(super) fn shuffle(&mut self, shape: Shape, a: Slot, b: Slot, mask: &Constant) -> Slot {
        if mask.uniform_u64() == Some(0) {
            return self.splat(a, shape.lanes);
        }
        self.permute(shape, &[a, b], |lane| {
            let index = mask.element(lane as u64)?.uniform_u64()? as usize;
            Some((index / a.lanes(), index % a.lanes()))
        })
    }

    /// Cuts a vector into `parts` equal ones.
    pub fn split(&mut self, a: Slot, parts: usize) -> Vec<Slot> {
        let shape = Shape::vector(a.lane, a.lanes() / parts);
        (0..parts)
            .map(|part| self.permute(shape, &[a], |lane| Some((0, part * shape.lanes + lane))))
            .collect()
    }

    pub fn concatenate(&mut self, parts: &[Slot]) -> Slot {
        let lanes = parts[0].lanes();
        self.permute(Shape::vector(parts[0].lane, lanes * parts.len()), parts, |lane| {
            Some((lane / lanes, lane % lanes))
        })
    }

    pub fn deinterleave(&mut self, a: Slot, factor: usize) -> Vec<Slot> {
        let shape = Shape::vector(a.lane, a.lanes() / factor);
        let mark = self.mark();
        let field = |field| self.permute(shape, &[a], |lane| Some((0, lane * factor + field)));
        let fields: Vec<_> = (0..factor).map(field).collect();
        // The fields were allocated one after another, as the kernel has them.
        let (all, made) = (Slot::new(fields[0].at, a.shape()), fields.clone());
        if let Some(kernel) =
            whole_granules(shape).and_then(|it| interleave::deinterleave(it, factor))
        {
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&[a])?;
                let cells = frame.cells();
                kernel.run(&cells[all], &cells[a]);
                made.iter().for_each(|&field| frame.clean(field));
                Some(())
            });
        }
        fields
    }

    pub fn interleave(&mut self, fields: &[Slot]) -> Slot {
        let (factor, mark) = (fields.len(), self.mark());
        let shape = Shape::vector(fields[0].lane, fields[0].lanes() * factor);
        let d = self.permute(shape, fields, |lane| Some((lane % factor, lane / factor)));
        let size = whole_granules(fields[0].shape());
        if let Some(kernel) = size.and_then(|size| interleave::interleave(size, factor)) {
            let (all, fields) = (self.slot(shape), fields.to_vec());
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&fields)?;
                let (cells, mut at) = (frame.cells(), 0);
                for &field in &fields {
                    vector::copy(&cells[all][at..][..cells[field].len()], &cells[field]);
                    at += cells[field].len();
                }
                kernel.run(&cells[d], &cells[all]);
                frame.clean(d);
                Some(())
            });
        }
        d
    }

    pub fn extract_element(&mut self, a: Slot, index: Slot) -> Slot {
        let (d, mark) = (self.slot(Shape::scalar(a.lane)), self.mark());
        self.emit(move |State { frame, .. }| match lane_at(frame, index, a.lanes()) {
            Some(lane) => {
                frame.clean(d);
                frame.copy_lane((d, 0), (a, lane));
            }
            None => frame.fill_shadow(d, POISON),
        });
        self.means(mark, (d, [a, index]), |[a, index]| {
            let (at, poison) = lane_named(index, a);
            Term::moved(&[a], |it| it[0].look_up(at, it[0].like(0))).poisoned(poison)
        })
    }

    pub(super) fn insert_element(&mut self, a: Slot, element: Slot, index: Slot) -> Slot {
        let (d, mark) = (self.slot(a.shape()), self.mark());
        self.emit(move |State { frame, .. }| match lane_at(frame, index, a.lanes()) {
            Some(lane) => {
                frame.copy(d, a);
                frame.copy_lane((d, lane), (element, 0));
                frame.tidy(d);
            }
            None => frame.fill_shadow(d, POISON),
        });
        self.means(mark, (d, [a, element, index]), |[a, element, index]| {
            let (at, poison) = lane_named(index, a);
            let is_named = Value::steps(at.width(), a.value.lanes()).equals(at);
            Term::either(is_named, element, a).poisoned(poison)
        })
    }

    pub fn select(&mut self, condition: Slot, a: Slot, b: Slot) -> Slot {
        if self.is_all_true(condition) {
            return a;
        }
        let (d, mark) = (self.slot(a.shape()), self.mark());
        let by_lane = condition.form != Form::Scalar;
        let size = ElementSize::from_bits(8 * a.lane_bytes() as u32);
        let (mask, widen, blend) =
            (self.slot(a.shape()), size.and_then(cast::from_bools), select::bitwise());
        self.emit(move |State { frame, .. }| {
            if !by_lane {
                frame.copy(d, if frame.word(condition) != 0 { a } else { b });
            } else if frame.all_true(condition) {
                return frame.copy(d, a);
            } else if let Some(widen) = widen {
                let cells = frame.cells();
                widen.run(&cells[mask], &cells[condition]);
                blend.run(&cells[d], &cells[mask], &cells[a], &cells[b]);
                frame.clean(d);
            }
            let by_kernel = !by_lane || widen.is_some() && !frame.is_dirty(a) && !frame.is_dirty(b);
            if by_kernel && !frame.is_dirty(condition) {
                return;
            }
            for lane in 0..d.lanes() {
                let at = if by_lane { lane } else { 0 };
                frame.copy_lane(
                    (d, lane),
                    (if frame.get(condition, at) != 0 { a } else { b }, lane),
                );
                let doubt = frame.shadow(condition, at);
                if doubt != 0 {
                    frame.set_shadow(
                        d,
                        lane,
                        shadow::derived(doubt | frame.shadow(a, lane) | frame.shadow(b, lane)),
                    );
                }
            }
            frame.tidy(d);
        });
        if d.is_word() {
            self.word_short_cut(mark, (d, [condition, a, b]), |[condition, a, b]| {
                Some(std::hint::select_unpredictable(condition != 0, a, b))
            });
        } else if let Some(widen) = widen.filter(|_| by_lane) {
            self.short_cut(mark, move |State { frame, .. }| {
                if frame.all_true(condition) {
                    return frame.lend(d, [a]).map(|(d, [a])| vector::copy(d, a));
                }
                let (d, [condition, a, b]) = frame.lend(d, [condition, a, b])?;
                widen.run(d, condition);
                blend.run(d, d, a, b);
                Some(())
            });
        }
        self.means(mark, (d, [condition, a, b]), |[condition, a, b]| {
            Term::either(condition.value, a, b).poisoned(condition.doubt())
        })
    }

    pub fn freeze(&mut self, a: Slot) -> Slot {
        let (d, mark) = (self.slot(a.shape()), self.mark());
        self.emit(move |state| {
            state.frame.copy(d, a);
            if !state.frame.is_dirty(a) {
                return;
            }
            for lane in 0..d.lanes() {
                let shadow = state.frame.shadow(a, lane);
                if shadow & (POISON | OPEN) != 0 && !matches!(shadow, BOXED | EITHER_SIGN | OR_NAN)
                {
                    state.choose_lanes(d, lane..lane + 1, OPEN, Choices::freeze);
                }
            }
            state.frame.tidy(d);
        });
        self.means(mark, (d, [a]), |[a]| {
            let is_free = a.shadowed().value(a.value.lanes());
            is_free.choose(a.value.or_any(Choice::Freeze), a.value).into()
        })
    }
}

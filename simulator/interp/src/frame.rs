//! Where a running function keeps its values.
//!
//! Each leaf has a slot of whole granules, with a shadow for each lane and one flag that says
//! whether any shadow is set; the shadows mean nothing while it is clear. Past its last lane a
//! vector's slot holds junk, and a scalar's holds zeros, so a scalar can be read as a `u64`.

use std::ops::Range;

use num_bigint::BigUint;
use svesim_lanes::{Bools, ElementSize, Granule, Vector, vector};

use crate::shadow::{self, NAN, OPEN, POISON};
use crate::{Form, LaneType, Leaf, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// In granules.
    pub at: u32,
    granules: u32,
    lanes: u32,
    lane_bytes: u16,
    pub lane: LaneType,
    pub form: Form,
}

impl Slot {
    pub fn new(at: u32, shape: Shape) -> Self {
        let (granules, lane_bytes) = (shape.bytes().div_ceil(16) as u32, shape.lane.bytes() as u16);
        Self {
            at,
            granules,
            lanes: shape.lanes as u32,
            lane_bytes,
            lane: shape.lane,
            form: shape.form,
        }
    }

    pub fn shape(self) -> Shape {
        Shape { lane: self.lane, lanes: self.lanes(), form: self.form }
    }

    #[inline(always)]
    pub fn lanes(self) -> usize {
        self.lanes as usize
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.lane.bits()
    }

    #[inline(always)]
    pub fn lane_bytes(self) -> usize {
        self.lane_bytes.into()
    }

    /// A scalar of at most 64 bits.
    pub fn is_word(self) -> bool {
        self.form == Form::Scalar && self.bits() <= 64
    }

    /// The element size of a vector that kernels can work on.
    pub fn kernel_size(self) -> Option<ElementSize> {
        self.lane.element_size().filter(|_| self.form != Form::Scalar)
    }

    #[inline(always)]
    pub fn granules(self) -> Range<usize> {
        self.at as usize..self.at as usize + self.granules as usize
    }

    /// Where some lanes lie among the frame's bytes.
    #[inline(always)]
    pub fn span(self, lanes: Range<usize>) -> Range<usize> {
        let start = 16 * self.at as usize;
        start + lanes.start * self.lane_bytes()..start + lanes.end * self.lane_bytes()
    }

    /// Where the lanes' shadows lie among the frame's.
    #[inline(always)]
    pub fn shadows(self) -> Range<usize> {
        16 * self.at as usize..16 * self.at as usize + self.lanes()
    }
}

/// How a result's shadow follows from its operands', lane by lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// It depends on their bits.
    Bits,
    /// Some values give poison, so an open operand may too, and so may a NaN.
    MayPoison,
    /// It depends on their values as numbers, which an open NaN's payload does not change.
    Numbers,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub data: Vec<Granule>,
    pub shadow: Vec<u8>,
    /// Indexed by a slot's first granule.
    pub dirty: Vec<bool>,
}

/// All of a frame's values, lent to a kernel.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a>(&'a Vector);

impl<'a> Cells<'a> {
    #[inline(always)]
    pub fn all(self) -> &'a Vector {
        self.0
    }
}

impl std::ops::Index<Slot> for Cells<'_> {
    type Output = Vector;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Vector {
        &self.0[slot.granules()]
    }
}

impl Frame {
    pub fn allocate(&mut self, shape: Shape) -> Slot {
        let slot = Slot::new(self.data.len() as u32, shape);
        let end = slot.granules().end;
        self.data.resize(end, [0; 16]);
        self.shadow.resize(16 * end, 0);
        self.dirty.resize(end, false);
        slot
    }

    #[inline(always)]
    pub fn cells(&mut self) -> Cells<'_> {
        Cells(vector::cells(&mut self.data))
    }

    #[inline(always)]
    pub fn word(&self, slot: Slot) -> u64 {
        vector::from_bytes(&self.data[slot.at as usize])
    }

    /// Sets a scalar to an ordinary value.
    #[inline(always)]
    pub fn set_word(&mut self, slot: Slot, value: u64) {
        self.data[slot.at as usize] = u128::from(value).to_le_bytes();
        self.dirty[slot.at as usize] = false;
    }

    /// The values of scalars, if none has a shadow.
    #[inline(always)]
    pub fn ordinary<const N: usize>(&self, slots: [Slot; N]) -> Option<[u64; N]> {
        let (mut words, mut dirty) = ([0; N], false);
        let flags = self.dirty.get(..self.data.len())?;
        for (word, slot) in words.iter_mut().zip(&slots) {
            *word = vector::from_bytes(self.data.get(slot.at as usize)?);
            dirty |= flags.get(slot.at as usize)?;
        }
        (!dirty).then_some(words)
    }

    /// [`Self::set_word`] for short cuts, which have no way to panic and so need no stack frame.
    #[inline(always)]
    pub fn put(&mut self, slot: Slot, value: u64) -> Option<()> {
        let flag = self.dirty.get_mut(..self.data.len())?.get_mut(slot.at as usize)?;
        *flag = false;
        self.data.get_mut(slot.at as usize)?[..8].copy_from_slice(&value.to_le_bytes());
        Some(())
    }

    /// `Some` if none of the slots has a shadow.
    #[inline(always)]
    pub fn all_clean(&self, slots: &[Slot]) -> Option<()> {
        for slot in slots {
            self.dirty.get(slot.at as usize).filter(|dirty| !**dirty)?;
        }
        Some(())
    }

    /// Lends a kernel its destination and its operands, if those have no shadow.
    #[inline(always)]
    pub fn lend<const N: usize>(
        &mut self,
        d: Slot,
        operands: [Slot; N],
    ) -> Option<(&Vector, [&Vector; N])> {
        let cells = vector::cells(&mut self.data);
        let flags = self.dirty.get_mut(..cells.len())?;
        let mut sources = [cells; N];
        for (source, operand) in sources.iter_mut().zip(&operands) {
            flags.get(operand.at as usize).filter(|dirty| !**dirty)?;
            *source = cells.get(operand.granules())?;
        }
        *flags.get_mut(d.at as usize)? = false;
        Some((cells.get(d.granules())?, sources))
    }

    /// Copies a scalar of at most 64 bits, given as the granules of two slots.
    #[inline(always)]
    pub fn copy_word(&mut self, to: usize, from: usize) {
        let flags = &mut self.dirty[..self.data.len()];
        flags[to] = flags[from];
        if flags[from] {
            self.shadow[16 * to] = self.shadow[16 * from];
        }
        let word = vector::from_bytes(&self.data[from]);
        self.data[to][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// Sets each lane of `d` to `f` of the operands' lanes, unless that meets a shadow or makes one.
    pub fn map_lanes<const N: usize>(
        &mut self,
        d: Slot,
        operands: [Slot; N],
        f: &dyn Fn([u64; N]) -> Option<u64>,
    ) -> Option<()> {
        self.all_clean(&operands)?;
        self.clean(d);
        // A word is read whatever the width, so that no operand waits on a switch.
        let bytes = self.data.as_flattened_mut();
        let masks = operands.map(|operand| vector::low_mask(8 * operand.lane_bytes() as u32));
        for lane in 0..d.lanes() {
            let mut values = [0; N];
            for ((value, operand), mask) in values.iter_mut().zip(&operands).zip(&masks) {
                let word = bytes.get(operand.span(lane..lane).start..)?.first_chunk()?;
                *value = u64::from_le_bytes(*word) & mask;
            }
            vector::to_bytes(&mut bytes[d.span(lane..lane + 1)], f(values)?);
        }
        Some(())
    }

    #[inline(always)]
    pub fn bytes(&self, slot: Slot) -> &[u8] {
        &self.data.as_flattened()[slot.span(0..slot.lanes())]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, slot: Slot, lanes: Range<usize>) -> &mut [u8] {
        &mut self.data.as_flattened_mut()[slot.span(lanes)]
    }

    /// The low 64 bits of a lane.
    #[inline(always)]
    pub fn get(&self, slot: Slot, lane: usize) -> u64 {
        vector::from_bytes(&self.data.as_flattened()[slot.span(lane..lane + 1)])
    }

    /// Sets the bits of a lane to a value that fits it.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, lane: usize, value: u64) {
        let bytes = self.bytes_mut(slot, lane..lane + 1);
        if bytes.len() > 8 {
            bytes.fill(0);
        }
        let low = bytes.len().min(8);
        vector::to_bytes(&mut bytes[..low], value);
    }

    /// A lane of at most 128 bits.
    pub fn get_double(&self, slot: Slot, lane: usize) -> u128 {
        let mut bytes = [0; 16];
        bytes[..slot.lane_bytes()]
            .copy_from_slice(&self.data.as_flattened()[slot.span(lane..lane + 1)]);
        u128::from_le_bytes(bytes)
    }

    pub fn set_double(&mut self, slot: Slot, lane: usize, value: u128) {
        let bytes = &value.to_le_bytes()[..slot.lane_bytes()];
        self.bytes_mut(slot, lane..lane + 1).copy_from_slice(bytes);
    }

    pub fn get_wide(&self, slot: Slot, lane: usize) -> BigUint {
        BigUint::from_bytes_le(&self.data.as_flattened()[slot.span(lane..lane + 1)])
    }

    pub fn set_wide(&mut self, slot: Slot, lane: usize, value: &BigUint) {
        let mut bytes = value.to_bytes_le();
        bytes.resize(slot.lane_bytes(), 0);
        self.bytes_mut(slot, lane..lane + 1).copy_from_slice(&bytes);
    }

    #[inline(always)]
    pub fn is_dirty(&self, slot: Slot) -> bool {
        self.dirty[slot.at as usize]
    }

    #[inline(always)]
    pub fn clean(&mut self, slot: Slot) {
        self.dirty[slot.at as usize] = false;
    }

    #[inline(always)]
    pub fn shadow(&self, slot: Slot, lane: usize) -> u8 {
        if self.is_dirty(slot) { self.shadow[slot.shadows().start + lane] } else { 0 }
    }

    /// The shadows of all lanes, ORed together.
    #[inline(always)]
    pub fn any_shadow(&self, slot: Slot) -> u8 {
        if self.is_dirty(slot) {
            self.shadow[slot.shadows()].iter().fold(0, |all, one| all | one)
        } else {
            0
        }
    }

    /// The shadows, made meaningful so that they can be changed.
    #[inline]
    pub fn shadows_mut(&mut self, slot: Slot) -> &mut [u8] {
        let shadows = &mut self.shadow[slot.shadows()];
        if !std::mem::replace(&mut self.dirty[slot.at as usize], true) {
            shadows.fill(0);
        }
        shadows
    }

    #[inline(always)]
    pub fn set_shadow(&mut self, slot: Slot, lane: usize, shadow: u8) {
        if shadow != 0 || self.is_dirty(slot) {
            self.shadows_mut(slot)[lane] = shadow;
        }
    }

    /// Gives every lane one shadow.
    #[inline(always)]
    pub fn fill_shadow(&mut self, slot: Slot, shadow: u8) {
        self.dirty[slot.at as usize] = shadow != 0;
        if shadow != 0 {
            self.shadow[slot.shadows()].fill(shadow);
        }
    }

    /// Clears the flag if no shadow is left, which puts later steps back on their short cuts.
    #[inline(always)]
    pub fn tidy(&mut self, slot: Slot) {
        self.dirty[slot.at as usize] = self.any_shadow(slot) != 0;
    }

    /// Sets the shadows of `d` from those of operands with as many lanes.
    #[inline(always)]
    pub fn inherit<const N: usize>(&mut self, d: Slot, operands: [Slot; N], rule: Rule) {
        self.clean(d);
        let mut dirty = false;
        for operand in &operands {
            dirty |= self.is_dirty(*operand);
        }
        if dirty {
            self.inherit_dirty(d, &operands, rule);
        }
    }

    #[inline(never)]
    fn inherit_dirty(&mut self, d: Slot, operands: &[Slot], rule: Rule) {
        self.shadows_mut(d);
        operands.iter().for_each(|&operand| self.add_shadows(d, operand, rule));
        self.tidy(d);
    }

    /// Makes the lanes of `d` depend on those of one more operand.
    pub fn add_shadows(&mut self, d: Slot, operand: Slot, rule: Rule) {
        if !self.is_dirty(operand) {
            return;
        }
        self.shadows_mut(d);
        let Ok([to, from]) = self.shadow.get_disjoint_mut([d.shadows(), operand.shadows()]) else {
            unreachable!("a result never shares a slot with its operand");
        };
        let ignored = if rule == Rule::Numbers { NAN } else { 0 };
        let risky = if rule == Rule::MayPoison { OPEN | NAN } else { 0 };
        for (to, from) in to.iter_mut().zip(from) {
            let poison = if *from & risky != 0 { POISON } else { 0 };
            let added = *from & !ignored | poison;
            *to = if added == 0 { *to } else { shadow::derived(*to | added) };
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Slot, from: Slot) {
        if from.lanes() * from.lane_bytes() <= 8 {
            // A load that is wider than the store before it would wait for that to finish.
            let word = self.word(from).to_le_bytes();
            self.data[to.at as usize][..8].copy_from_slice(&word);
        } else if from.granules == 1 {
            self.data[to.at as usize] = self.data[from.at as usize];
        } else {
            self.data.copy_within(from.granules(), to.at as usize);
        }
        self.copy_shadows(to, from);
    }

    #[inline(never)]
    pub fn copy_each(&mut self, copies: &[(Slot, Slot)]) {
        copies.iter().for_each(|&(to, from)| self.copy(to, from));
    }

    #[inline(always)]
    pub fn copy_shadows(&mut self, to: Slot, from: Slot) {
        self.dirty[to.at as usize] = self.is_dirty(from);
        if self.is_dirty(from) {
            self.shadow.copy_within(from.shadows(), to.shadows().start);
        }
    }

    /// Copies one lane, with its shadow.
    #[inline(always)]
    pub fn copy_lane(&mut self, (to, to_lane): (Slot, usize), (from, lane): (Slot, usize)) {
        if from.lane_bytes() <= 8 {
            self.set(to, to_lane, self.get(from, lane));
        } else {
            self.data
                .as_flattened_mut()
                .copy_within(from.span(lane..lane + 1), to.span(to_lane..to_lane).start);
        }
        self.set_shadow(to, to_lane, self.shadow(from, lane));
    }

    pub fn copy_from(&mut self, to: Slot, other: &Self, from: Slot) {
        self.data[to.granules()].copy_from_slice(&other.data[from.granules()]);
        self.clean(to);
        if other.is_dirty(from) {
            self.shadows_mut(to).copy_from_slice(&other.shadow[from.shadows()]);
        }
    }

    pub fn leaf(&self, slot: Slot) -> Leaf {
        let shadow = (0..slot.lanes()).map(|lane| self.shadow(slot, lane)).collect();
        Leaf { shape: slot.shape(), bytes: self.bytes(slot).to_vec(), shadow }
    }

    pub fn set_leaf(&mut self, slot: Slot, leaf: &Leaf) {
        self.bytes_mut(slot, 0..slot.lanes()).copy_from_slice(&leaf.bytes);
        self.shadows_mut(slot).copy_from_slice(&leaf.shadow);
        self.tidy(slot);
    }

    /// The lanes of an `i1` vector.
    #[inline(always)]
    pub fn bools(&self, mask: Slot) -> Bools<'_> {
        Bools { granules: &self.data[mask.granules()], lanes: mask.lanes() }
    }

    /// Whether every lane of an `i1` vector is true.
    #[inline(always)]
    pub fn all_true(&self, mask: Slot) -> bool {
        let ones = match self.data.get(mask.granules()) {
            Some(&[only]) => vector::leading_ones(only),
            Some([whole @ .., last]) => {
                let mut all = [u64::MAX; 2];
                for granule in whole {
                    let halves: [u64; 2] = bytemuck::cast(*granule);
                    all = [all[0] & halves[0], all[1] & halves[1]];
                }
                if vector::leading_ones(bytemuck::cast(all)) < 16 {
                    return false;
                }
                16 * whole.len() + vector::leading_ones(*last)
            }
            _ => return false,
        };
        ones >= mask.lanes() && self.all_clean(&[mask]).is_some()
    }

    /// The next run of true lanes of an `i1` vector, from lane `from` on.
    #[inline]
    pub fn next_run(&self, mask: Slot, from: usize) -> Option<Range<usize>> {
        let find = |lanes: &[u8], wanted: u8| {
            let other = [wanted ^ 1; 8];
            let skipped =
                8 * lanes.as_chunks().0.iter().take_while(|&&chunk| chunk == other).count();
            Some(skipped + lanes[skipped..].iter().position(|&lane| lane == wanted)?)
        };
        let lanes = self.bytes(mask);
        let start = from + find(&lanes[from..], 1)?;
        Some(start..find(&lanes[start..], 0).map_or(lanes.len(), |len| start + len))
    }
}

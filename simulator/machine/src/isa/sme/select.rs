//! Where an instruction's operand lies in ZA.
//!
//! ZA has as many vectors as a vector has bytes. The tiles of one size take them in turn: row `r`
//! of tile `t` is vector `r * bytes + t`, where an element has so many bytes. Vector groups divide
//! ZA into equal parts instead, and select the same vectors in each.
//!
//! A row names its select register `rk`, its offset `imm`, and its number of slices or groups
//! `count`. Slices have a `tile` and a `v`, and groups the `span` of vectors in each.

use std::cell::Cell;

use svesim_features::{Feature, Requires};
use svesim_lanes::{Bits, ElementSize, Host, Vector, VectorLength, vector};
use svesim_meaning::Value;

use crate::Cpu;
use crate::definition::Machine;
use crate::op::{Op, Run};
use crate::table::Decoded;

pub(super) const SME: Requires = Requires::streaming(Feature::Sme).with_za();
pub(super) const SME2: Requires = Requires::streaming(Feature::Sme2).with_za();
pub(super) const SME2P1: Requires = Requires::streaming(Feature::Sme2p1).with_za();

/// For what uses no Z or P register, and so is legal outside streaming mode too.
pub(super) const fn in_either_mode(feature: Feature) -> Requires {
    Requires::BASE.and(feature).with_za()
}

/// Lanes of ZA that make one vector, in a meaning.
#[derive(Clone, Copy)]
pub(super) struct ZaLanes {
    offsets: Value,
    size: ElementSize,
    lanes: usize,
}

impl ZaLanes {
    /// A row of a tile of the instruction's size.
    pub fn row(m: &Machine, tile: usize, row: usize) -> Self {
        let offset = (row * m.size.bytes() + tile) * m.svl.bytes();
        let offsets = Value::constant(32, offset as u128);
        ZaLanes { offsets, size: m.size, lanes: m.svl.lanes(m.size) }
    }

    pub fn read(self) -> Value {
        Value::read_za(self.offsets, self.size.bits(), self.lanes)
    }

    pub fn write(self, value: Value) {
        value.write_za(self.offsets);
    }

    pub fn clear(self) {
        self.write(Value::from_fn(self.size.bits(), self.lanes, |_| 0));
    }
}

/// What a register and an offset select.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selects {
    Slices,
    Groups,
}

impl Selects {
    /// An operation that is fit for [`Selection::of`].
    pub fn op(self, i: &Decoded, run: Run) -> Op {
        let [tile, is_vertical, span] = match self {
            Self::Slices => [i.get("tile"), i.get("v"), 0],
            Self::Groups => [0, 0, i.get("span")],
        };
        let imm2 = (tile | is_vertical << 8 | span << 16) as u64;
        Op { aux: i.get("count") as u8, imm2, ..i.op(run) }
    }

    /// Each slice, or each vector of each group, in a meaning.
    pub fn lanes(self, i: &Decoded, m: &Machine) -> Vec<ZaLanes> {
        let selection = Selection::of(&self.op(i, m.run), m.svl);
        let (start, lanes) = (selection.start(m.x(m.a, 32)), m.svl.lanes(m.size));
        let at = |member: usize| {
            let first =
                member / selection.span * selection.step + member % selection.span * m.svl.bytes();
            let offsets = match selection.lane_step {
                Some(step) => Value::from_fn(32, lanes, |lane| (first + lane * step) as u128),
                None => Value::constant(32, first as u128),
            };
            ZaLanes { offsets: start + offsets, size: m.size, lanes }
        };
        (0..selection.count * selection.span).map(at).collect()
    }
}

/// The layout of selected slices or groups at one length, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    register: u8,
    offset: usize,
    /// The bits that count, of the register plus the offset.
    mask: usize,
    /// How far one more in that sum moves the start.
    unit: usize,
    base: usize,
    size: ElementSize,
    count: usize,
    span: usize,
    /// From one slice or group to the next.
    step: usize,
    /// From one lane of a vertical slice to the next.
    pub lane_step: Option<usize>,
}

impl Selection {
    #[inline(always)]
    pub fn of(op: &Op, svl: VectorLength) -> Self {
        let [tile, is_vertical, span, ..] = op.imm2.to_le_bytes().map(usize::from);
        let (count, bytes, size) = (usize::from(op.aux), svl.bytes(), op.size);
        let (row, vectors) = (bytes << size.log2(), bytes >> (count / 2));
        let (mask, unit, step) = match (span, is_vertical) {
            (0, 0) => ((svl.lanes(size) - 1) & !(count - 1), row, row),
            (0, _) => ((svl.lanes(size) - 1) & !(count - 1), size.bytes(), size.bytes()),
            _ => ((vectors - 1) & !(span - 1), bytes, vectors * bytes),
        };
        Selection {
            register: op.a,
            offset: op.imm as usize,
            mask,
            unit,
            base: tile * bytes,
            size,
            count,
            span: span.max(1),
            step,
            lane_step: (is_vertical == 1).then_some(row),
        }
    }

    #[inline(always)]
    fn start<B: Bits>(&self, register: B) -> B {
        let [offset, mask, unit, base] =
            [self.offset, self.mask, self.unit, self.base].map(|it| register.like(it));
        ((register + offset) & mask) * unit + base
    }

    /// Where the first slice or group starts.
    #[inline(always)]
    pub fn first(&self, cpu: &Cpu) -> usize {
        self.start(Host::<u32>::new(32, cpu.x(self.register) as u32)).value as usize
    }

    /// The number of each slice or group, and where it starts.
    #[inline(always)]
    pub fn each(&self, cpu: &Cpu) -> impl Iterator<Item = (u8, usize)> + use<> {
        let (first, step) = (self.first(cpu), self.step);
        (0..self.count as u8).map(move |member| (member, first + usize::from(member) * step))
    }

    /// Copies the lanes that start at `offset` in `za`.
    #[inline(always)]
    pub fn read(&self, za: &Vector, offset: usize, to: &Vector) {
        match self.lane_step {
            None => vector::copy(to, &za[offset / 16..]),
            Some(step) => copy_column::<true>(self.size, (za, offset, step), to),
        }
    }

    #[inline(always)]
    pub fn write(&self, za: &Vector, offset: usize, from: &Vector) {
        match self.lane_step {
            None => vector::copy(&za[offset / 16..][..from.len()], from),
            Some(step) => copy_column::<false>(self.size, (za, offset, step), from),
        }
    }
}

/// ZA, the offset of a column's first lane, and the step between its lanes.
type Column<'a> = (&'a Vector, usize, usize);

/// From the column to `lanes` if it `READS`, and else the other way.
#[inline(never)]
fn copy_column<const READS: bool>(size: ElementSize, column: Column, lanes: &Vector) {
    match size {
        ElementSize::B => copy_sized::<1, READS>(column, lanes),
        ElementSize::H => copy_sized::<2, READS>(column, lanes),
        ElementSize::S => copy_sized::<4, READS>(column, lanes),
        ElementSize::D => copy_sized::<8, READS>(column, lanes),
        ElementSize::Q => copy_sized::<16, READS>(column, lanes),
    }
}

#[inline(always)]
fn copy_sized<const BYTES: usize, const READS: bool>((za, offset, step): Column, lanes: &Vector) {
    let (mut row, place) = (offset / 16, offset % 16 / BYTES);
    for granule in lanes {
        for lane in 0..16 / BYTES {
            let [ours, theirs] = [(granule, lane), (&za[row], place)].map(|(granule, lane)| {
                let bytes: &Cell<[u8]> = granule;
                &bytes.as_slice_of_cells()[lane * BYTES..][..BYTES]
            });
            let (to, from) = if READS { (ours, theirs) } else { (theirs, ours) };
            let bytes: [u8; BYTES] = std::array::from_fn(|at| from[at].get());
            to.iter().zip(bytes).for_each(|(to, byte)| to.set(byte));
            row += step / 16;
        }
    }
}

/// Lends ZA to `body` as cells, beside the registers.
#[inline(always)]
pub(super) fn with_za(cpu: &mut Cpu, body: impl FnOnce(&Cpu, &Vector)) {
    let mut array = std::mem::take(&mut cpu.za.array);
    body(cpu, vector::cells(&mut array));
    // What it replaces is empty, so nothing leaks.
    std::mem::forget(std::mem::replace(&mut cpu.za.array, array));
}

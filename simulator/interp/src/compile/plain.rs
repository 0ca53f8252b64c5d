//! Short cuts for accesses that are plain: aligned, already checked, and with no shadow in the
//! pointer, the mask or the data.

use svesim_lanes::{Granule, vector};
use svesim_memory::Access;

use super::memory::Accessor;
use super::{Compiler, Mark};
use crate::Shape;
use crate::frame::{Frame, Slot};
use crate::run::State;

/// Calls `$method::<N>`, where `N` is `$bytes`, if that is the size of a word or a part of one.
macro_rules! by_bytes {
    ($bytes:expr, $this:ident.$method:ident $arguments:tt) => {
        match $bytes {
            1 => $this.$method::<1> $arguments,
            2 => $this.$method::<2> $arguments,
            4 => $this.$method::<4> $arguments,
            8 => $this.$method::<8> $arguments,
            _ => {}
        }
    };
}

/// An access that a short cut may make.
#[derive(Clone, Copy)]
pub(crate) struct Plain {
    pub access: Access,
    /// One pointer to consecutive lanes, or a pointer for each.
    pub pointers: Slot,
    pub accessor: Accessor,
}

impl Plain {
    #[inline(always)]
    fn address(self, state: &State) -> Option<u64> {
        self.accessor.aligned(state.frame.ordinary([self.pointers])?[0])
    }

    /// Moves the lanes of `data`, which start `offset` bytes past the pointer. If they are `SHORT`,
    /// it makes no call, and so declines more often.
    #[inline(always)]
    fn transfer<const READS: bool, const SHORT: bool>(
        self,
        state: &mut State,
        data: Slot,
        offset: u64,
    ) -> Option<()> {
        let address = self.address(state)?.wrapping_add(offset);
        let State { frame, memory, log, .. } = state;
        if READS {
            *frame.dirty.get_mut(data.at as usize)? = false;
        } else {
            frame.all_clean(&[data])?;
        }
        let bytes = frame.data.get_mut(data.at as usize..)?.as_flattened_mut();
        let bytes = bytes.get_mut(..data.lanes() * data.lane_bytes())?;
        match (READS, SHORT) {
            (true, true) => memory.read_short(address, bytes)?,
            (true, false) => memory.read_plain(address, bytes)?,
            (false, true) => memory.write_short(address, bytes)?,
            (false, false) => memory.write_plain(address, bytes)?,
        }
        let access = if READS { Access::Read } else { Access::Write };
        self.accessor.note(log, access, address, bytes.len());
        Some(())
    }
}

impl Compiler<'_> {
    /// For a load or a store of the whole of `data`.
    pub(super) fn plain_access(&mut self, mark: Mark, plain: Plain, data: Slot, offset: u64) {
        match plain.access {
            _ if data.bits() as usize != 8 * data.lane_bytes() => {}
            _ if !data.is_word() || offset != 0 => {
                self.whole_vector(mark, plain, (data, offset), |_| true)
            }
            Access::Read => by_bytes!(data.lane_bytes(), self.load_word(mark, plain, data)),
            Access::Write => by_bytes!(data.lane_bytes(), self.store_word(mark, plain, data)),
        }
    }

    fn load_word<const N: usize>(&mut self, mark: Mark, plain: Plain, d: Slot) {
        self.short_cut(mark, move |state| {
            let address = plain.address(state)?;
            state.frame.put(d, vector::from_bytes(state.memory.plain(address, N)?))?;
            state.log.note(plain.accessor.class, Access::Read, address, N);
            Some(())
        });
    }

    fn store_word<const N: usize>(&mut self, mark: Mark, plain: Plain, value: Slot) {
        self.short_cut(mark, move |state| {
            let (address, [value]) = (plain.address(state)?, state.frame.ordinary([value])?);
            vector::to_bytes(state.memory.plain_mut(address, N)?, value);
            state.log.note(plain.accessor.class, Access::Write, address, N);
            Some(())
        });
    }

    /// For a masked access whose lanes are all active.
    pub fn plain_masked(&mut self, mark: Mark, plain: Plain, mask: Slot, data: Slot) {
        if !plain.pointers.is_word() {
            return by_bytes!(data.lane_bytes(), self.scattered_words(mark, plain, mask, data));
        }
        match self.is_all_true(mask) {
            true => self.whole_vector(mark, plain, (data, 0), |_| true),
            false => self.whole_vector(mark, plain, (data, 0), move |frame| frame.all_true(mask)),
        }
    }

    /// For consecutive vectors under a counter, if its first lanes are `all`.
    pub fn plain_counted(
        &mut self,
        mark: Mark,
        plain: Plain,
        (counter, all): (Slot, Granule),
        parts: Vec<Slot>,
    ) {
        let shape = parts[0].shape();
        let adjoin = parts
            .windows(2)
            .all(|pair| pair[0].span(0..shape.lanes).end == pair[1].span(0..0).start);
        let whole = Slot::new(parts[0].at, Shape::vector(shape.lane, parts.len() * shape.lanes));
        let pieces = if adjoin { vec![whole] } else { parts.clone() };
        self.short_cut(mark, move |state| {
            state
                .frame
                .all_clean(&[counter])
                .filter(|()| state.frame.data[counter.at as usize] == all)?;
            match plain.access {
                Access::Read => parts.iter().for_each(|&part| state.frame.clean(part)),
                Access::Write => state.frame.all_clean(&parts)?,
            }
            pieces.iter().zip((0..).step_by(shape.bytes())).try_for_each(|(&piece, at)| match plain
                .access
            {
                Access::Read => plain.transfer::<true, false>(state, piece, at),
                Access::Write => plain.transfer::<false, false>(state, piece, at),
            })
        });
    }

    fn whole_vector(
        &mut self,
        mark: Mark,
        plain: Plain,
        (data, offset): (Slot, u64),
        is_active: impl Fn(&Frame) -> bool + Send + Sync + 'static,
    ) {
        macro_rules! with {
            ($reads:literal, $short:literal) => {
                self.short_cut(mark, move |state| {
                    is_active(&state.frame).then_some(())?;
                    plain.transfer::<$reads, $short>(state, data, offset)
                })
            };
        }
        match (plain.access, data.shape().bytes()) {
            (Access::Read, 4..=64) => with!(true, true),
            (Access::Read, _) => with!(true, false),
            (Access::Write, 4..=64) => with!(false, true),
            (Access::Write, _) => with!(false, false),
        }
    }

    /// If it declines part of the way, the general step moves the same bytes again.
    fn scattered_words<const N: usize>(
        &mut self,
        mark: Mark,
        plain: Plain,
        mask: Slot,
        data: Slot,
    ) {
        let Plain { access, pointers, accessor } = plain;
        self.short_cut(mark, move |State { frame, memory, log, .. }| {
            frame.all_true(mask).then_some(())?;
            if access == Access::Read {
                frame.clean(data);
            }
            frame.all_clean(&[pointers, data])?;
            let spans = [pointers, data].map(|slot| slot.span(0..data.lanes()));
            let [addresses, lanes] = frame.data.as_flattened_mut().get_disjoint_mut(spans).ok()?;
            for (&address, lane) in addresses.as_chunks().0.iter().zip(lanes.as_chunks_mut::<N>().0)
            {
                let address = accessor.aligned(u64::from_le_bytes(address))?;
                match access {
                    Access::Read => lane.copy_from_slice(memory.plain(address, N)?),
                    Access::Write => memory.plain_mut(address, N)?.copy_from_slice(lane),
                }
                log.note(accessor.class, access, address, N);
            }
            Some(())
        });
    }
}

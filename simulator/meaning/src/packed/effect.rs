//! The steps that touch the state.

use std::ops::Range;

use svesim_lanes::{Granule, Vector, vector};

use super::{Packed, Slot, Step};
use crate::{Access, Choice, Failure, Place};

/// The inputs of an access are its addresses, its mask in bytes, and then what it stores.
pub(super) enum Effect {
    Read(Place),
    Write(Place),
    ReadZa,
    WriteZa,
    /// One that [`Packed::load_bytes`] can do.
    Load {
        is_whole: bool,
    },
    Store {
        is_whole: bool,
    },
    /// Any other, with where its shadows go.
    CheckedLoad {
        align: u64,
        shadow: Slot,
    },
    CheckedStore {
        align: u64,
    },
    Fail(Failure),
    Jump,
    Any(Choice),
    InBounds,
    Allocate {
        bytes: u64,
        align: u64,
    },
}

impl Effect {
    #[inline]
    pub fn run<S: Packed>(
        &self,
        step: &Step,
        buffer: &mut [Granule],
        state: &mut S,
    ) -> Result<(), S::Stop> {
        let (inputs, output) = (&step.inputs[..], &step.output);
        match *self {
            Self::Read(place) => {
                state.read_packed(place, output.shape, &mut buffer[output.granules()])
            }
            Self::Write(place) => {
                state.write_packed(place, inputs[0].shape, inputs[0].within(vector::cells(buffer)))
            }
            Self::Load { is_whole } => {
                let (earlier, rest) = buffer.split_at_mut(output.start);
                let to = &mut rest.as_flattened_mut()[..output.shape.bytes()];
                if !is_whole {
                    to.fill(0);
                }
                each_run(inputs, earlier.as_flattened(), output, is_whole, |address, bytes| {
                    state.load_bytes(address, output.shape.bits, &mut to[bytes])
                })
            }
            Self::Store { is_whole } => {
                let (buffer, value) = (buffer.as_flattened(), &inputs[2]);
                each_run(inputs, buffer, value, is_whole, |address, bytes| {
                    state.store_bytes(address, value.shape.bits, &buffer[value.bytes()][bytes])
                })
            }
            Self::ReadZa | Self::WriteZa => {
                let (is_read, value) = (inputs.len() == 1, inputs.get(1).unwrap_or(output));
                match state.plain_za().filter(|_| value.shape.is_native()) {
                    Some(za) => {
                        move_za(za, buffer.as_flattened_mut(), &inputs[0], value, is_read);
                        Ok(())
                    }
                    None => self.run_by_lanes(step, vector::cells(buffer), state),
                }
            }
            Self::Fail(ref failure) => {
                match buffer.as_flattened()[inputs[0].bytes()].iter().any(|&byte| byte != 0) {
                    true => state.fail(svesim_lanes::Bits::truth(true), failure),
                    false => Ok(()),
                }
            }
            _ => self.run_by_lanes(step, vector::cells(buffer), state),
        }
    }

    #[inline(never)]
    fn run_by_lanes<S: Packed>(
        &self,
        Step { inputs, output, .. }: &Step,
        buffer: &Vector,
        state: &mut S,
    ) -> Result<(), S::Stop> {
        let all = || Vec::from_iter(inputs.iter().map(|it| it.all(buffer)));
        let pair = |lane| [0, 1].map(|at| inputs[at].get(buffer, lane));
        match *self {
            Self::ReadZa => {
                let lanes = state.read_za(&all()[0], output.shape.bits, output.shape.lanes)?;
                output.set_all(buffer, &lanes);
            }
            Self::WriteZa => {
                let it = all();
                state.write_za(&it[0], &it[1])?;
            }
            Self::CheckedLoad { align, shadow } => {
                let it = all();
                let access = Access { addresses: &it[0][..], mask: &it[1], align };
                let [lanes, shadows] = state.load(access, output.shape.bits)?;
                output.set_all(buffer, &lanes);
                shadow.set_all(buffer, &shadows);
            }
            Self::CheckedStore { align } => {
                let it = all();
                let access = Access { addresses: &it[0][..], mask: &it[1], align };
                state.store(access, &it[2], it.get(3).map(Vec::as_slice))?;
            }
            Self::Jump => {
                let [condition, target] = pair(0);
                state.jump(condition, target);
            }
            Self::Any(choice) => output.set_all(buffer, &state.any(choice, &all()[0])),
            Self::InBounds => {
                for lane in 0..output.shape.lanes {
                    let [a, b] = pair(lane);
                    output.set(buffer, lane, state.in_bounds(a, b));
                }
            }
            Self::Allocate { bytes, align } => output.set(buffer, 0, state.allocate(bytes, align)?),
            _ => unreachable!("`run` does the others"),
        }
        Ok(())
    }
}

/// Copies `value` from ZA, or else to it.
fn move_za(za: &mut [u8], buffer: &mut [u8], offsets: &Slot, value: &Slot, is_read: bool) {
    let bytes =
        if offsets.shape.lanes == 1 { value.shape.bytes() } else { value.shape.size.bytes() };
    for (at, start) in offsets.bytes().step_by(4).zip(value.bytes().step_by(bytes)) {
        let offset = vector::from_bytes(&buffer[at..at + 4]) as usize;
        let (za, lanes) = (&mut za[offset..offset + bytes], &mut buffer[start..start + bytes]);
        let (to, from) = if is_read { (lanes, za) } else { (za, lanes) };
        vector::copy_short(to, from).unwrap_or_else(|| to.copy_from_slice(from));
    }
}

/// Visits each run of active lanes that lie in a row, with its address and its bytes in `value`.
#[inline(always)]
fn each_run<Stop>(
    inputs: &[Slot],
    buffer: &[u8],
    value: &Slot,
    is_whole: bool,
    mut visit: impl FnMut(u64, Range<usize>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let addresses = buffer[inputs[0].bytes()].as_chunks::<8>().0;
    let (first, size) = (u64::from_le_bytes(addresses[0]), value.shape.size.bytes());
    if is_whole {
        return visit(first, 0..value.shape.bytes());
    }
    let mask = &buffer[inputs[1].bytes()];
    if addresses.len() > 1 {
        let mut active = (0..mask.len()).filter(|&lane| mask[lane] != 0);
        return active.try_for_each(|lane| {
            visit(u64::from_le_bytes(addresses[lane]), lane * size..(lane + 1) * size)
        });
    }
    let mut start = 0;
    for run in mask.chunk_by(|a, b| a == b) {
        let end = start + run.len() * size;
        if run[0] != 0 {
            visit(first.wrapping_add(start as u64), start..end)?;
        }
        start = end;
    }
    Ok(())
}

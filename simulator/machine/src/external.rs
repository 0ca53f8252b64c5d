//! Calls to library functions, by the AAPCS.

use svesim_lanes::builtin::Builtin;
use svesim_lanes::vector::{self, low_mask};
use svesim_lanes::{ElementSize, Memory, Stop, junk};

use crate::cpu::{Cpu, LR};

/// Runs `builtin` and gives the address to return to. Whatever a callee may change becomes junk,
/// so that code which counts on it is caught.
pub(crate) fn call(
    builtin: Builtin,
    cpu: &mut Cpu,
    memory: &mut Memory,
    junk_seed: u64,
    steps_left: &mut u64,
) -> Result<u64, Stop> {
    let ([to, from, len], link) = ([0, 1, 2].map(|n| cpu.x(n)), cpu.x(LR));
    let cost = if matches!(builtin, Builtin::Math(_)) { 1 } else { len.saturating_add(1) };
    *steps_left = steps_left.checked_sub(cost).ok_or(Stop::OutOfSteps)?;
    let low_halves: [u64; 16] = std::array::from_fn(|n| cpu.v(n as u8) as u64);

    cpu.scramble(junk::word(junk_seed, link), (0..=18).chain([LR]));
    for n in 8..16 {
        vector::set(cpu.z(n), ElementSize::D, 0, low_halves[usize::from(n)]);
    }
    match builtin {
        Builtin::Copy { may_overlap: false } if to != from && to.abs_diff(from) < len => {
            return Err(Stop::Undefined("calls memcpy on bytes that overlap".to_owned()));
        }
        Builtin::Copy { .. } => memory.copy(to, from, len)?,
        Builtin::Fill => memory.fill(to, from as u8, 0, len)?,
        Builtin::Math(math) => {
            cpu.fpsr_unknown = true;
            let size = math.format.size();
            let result = math.call([0, 1, 2].map(|n| low_halves[n] & low_mask(size.bits())));
            vector::set(cpu.z(0), size, 0, result);
            return Ok(link);
        }
    }
    cpu.set_x(0, to);
    Ok(link)
}

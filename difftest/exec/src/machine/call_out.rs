//! Plays the callee when machine code calls a function that it lacks.

use svesim_abi::{Argument, Call};
use svesim_interp::Leaf;
use svesim_lanes::junk;
use svesim_machine::{Cpu, LR, SP};
use svesim_memory::{Memory, Stop};

use super::apple_differs;
use super::marshal::Frame;
use crate::calls::Calls;
use crate::prototype::Callee;

/// Gives the address to return to. Whatever the callee may change becomes junk.
pub(super) fn call_out(
    callee: Callee,
    calls: &mut Calls,
    cpu: &mut Cpu,
    memory: &mut Memory,
    junk_seed: u64,
) -> Result<u64, Stop> {
    let prototype = calls.prototype(&callee, memory)?;
    let lacking = || Stop::Unsupported(format!("the way to call {}", callee.name(memory)));
    let call = Call::of(&prototype.header).ok().filter(|call| call.blocks.is_empty());
    let is_apples =
        |call: &Call| calls.is_apple() && (prototype.is_variadic || apple_differs(call));
    let call = call.filter(|call| !is_apples(call)).ok_or_else(lacking)?;
    let (frame, link) = (Frame { sp: cpu.x(SP), blocks: Vec::new() }, cpu.x(LR));
    if let past @ 1.. = frame.sp % 16 {
        return Err(Stop::Undefined(format!(
            "makes a call while sp is {past} past a multiple of 16"
        )));
    }
    let mut args: Vec<Leaf> = prototype.shapes.iter().map(|&shape| Leaf::zero(shape)).collect();
    for (param, argument) in call.arguments.iter().enumerate() {
        let first = prototype.params.partition_point(|&other| other < param);
        for piece in if let Argument::Pieces(pieces) = argument { &pieces[..] } else { &[] } {
            frame.take(cpu, memory, piece, &mut args[first + piece.leaf as usize])?;
        }
    }
    let results = calls.make(callee, &prototype, args, memory)?;

    let (before, kept) = (cpu.clone(), call.callee_saved);
    cpu.scramble(junk::word(junk_seed, link), (0..=LR).filter(|n| !kept.x().any(|it| it == *n)));
    for n in kept.z() {
        cpu.set_z_bytes(n, &before.z_bytes(n)[..kept.z_bytes(cpu.vl().vscale())]);
    }
    kept.p().for_each(|n| cpu.set_p(n, *before.p(n)));
    for piece in &call.result {
        frame.put(cpu, memory, piece, &results[piece.leaf as usize])?;
    }
    Ok(link)
}

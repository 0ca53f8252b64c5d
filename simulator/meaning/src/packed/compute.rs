//! The steps that touch only the buffer.

use std::cell::Cell;

use svesim_lanes::float::{FloatBinary, FloatCompare, FloatKernel, FloatTernary, FloatUnary};
use svesim_lanes::shuffle::Plan;
use svesim_lanes::{Binary, Bits, Fpcr, Ternary, Unary, Vector, vector};

use super::{Lane, Slot, Step};
use crate::Function;

pub(super) enum Computation {
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    FloatUnary(FloatKernel<FloatUnary, Unary>),
    FloatBinary(FloatKernel<FloatBinary, Binary>),
    FloatTernary(FloatKernel<FloatTernary, Ternary>),
    FloatCompare(FloatKernel<FloatCompare, Binary>),
    /// Bytes from anywhere in the buffer, by the host's shuffle.
    Shuffle(Plan),
    /// The same, by their addresses.
    Gather(Vec<usize>),
    /// Of a table, indices and what lies past the table's end, by a kernel if there is one.
    LookUp(Option<Binary>),
    /// Truth values in bytes, which hold from the first that does on.
    AnySoFar,
    Each(Function),
    /// A scan, or if the output is a scalar, its last lane.
    Fold(Function),
    Reinterpret,
}

impl Computation {
    pub fn heeds_fpcr(&self) -> bool {
        match self {
            Self::FloatUnary(_) | Self::FloatBinary(_) => true,
            Self::FloatTernary(_) | Self::FloatCompare(_) => true,
            Self::Each(function) | Self::Fold(function) => matches!(function, Function::Call(_)),
            _ => false,
        }
    }

    pub fn run(&self, step: &Step, buffer: &Vector, operands: &mut Vec<Lane>, fpcr: Fpcr) {
        let (inputs, output) = (&step.inputs[..], &step.output);
        let (d, it) = (output.within(buffer), |at: usize| inputs[at].within(buffer));
        match self {
            Self::Unary(kernel) => kernel.run(d, it(0)),
            Self::Binary(kernel) => kernel.run(d, it(0), it(1)),
            Self::Ternary(kernel) => kernel.run(d, it(0), it(1), it(2)),
            Self::FloatUnary(kernel) => kernel.run(d, it(0), fpcr),
            Self::FloatBinary(kernel) => kernel.run(d, it(0), it(1), fpcr),
            Self::FloatTernary(kernel) => kernel.run(d, it(0), it(1), it(2), fpcr),
            Self::FloatCompare(kernel) => kernel.run(d, it(0), it(1), fpcr),
            Self::Shuffle(plan) => plan.run(d, buffer),
            Self::Gather(from) => gather(d, buffer, from),
            Self::LookUp(Some(kernel)) => {
                vector::copy(d, it(2));
                kernel.run(d, it(0), it(1));
            }
            Self::LookUp(None) => look_up(output, inputs, buffer),
            Self::AnySoFar => any_so_far(d, it(0)),
            Self::Each(function) => each(function, output, inputs, buffer, operands, fpcr),
            Self::Fold(function) => fold(function, output, &inputs[0], buffer, fpcr),
            Self::Reinterpret => reinterpret(output, &inputs[0], buffer),
        }
    }
}

#[inline(never)]
fn gather(d: &Vector, buffer: &Vector, from: &[usize]) {
    for (to, from) in d.iter().zip(from.as_chunks::<16>().0) {
        to.set(from.map(|at| vector::get(buffer, svesim_lanes::ElementSize::B, at) as u8));
    }
}

#[inline(never)]
fn look_up(output: &Slot, inputs: &[Slot], buffer: &Vector) {
    let [table, indices, otherwise] = inputs else { unreachable!("a look-up has three inputs") };
    for lane in 0..output.shape.lanes {
        let value = match indices.get(buffer, lane).value {
            index if index < table.shape.lanes as u128 => table.get(buffer, index as usize),
            _ => otherwise.get(buffer, lane),
        };
        output.set(buffer, lane, value);
    }
}

fn any_so_far(d: &Vector, a: &Vector) {
    let mut earlier = 0;
    for (to, from) in d.iter().zip(a.iter().map(Cell::get).map(u128::from_le_bytes)) {
        let so_far = earlier | from | from.wrapping_neg();
        to.set(so_far.to_le_bytes());
        earlier = (so_far >> 127).wrapping_neg();
    }
}

/// Out of line, since it holds every lane function.
#[inline(never)]
fn apply(function: &Function, operands: &[Lane], fpcr: Fpcr) -> Lane {
    function.of(operands, |call, operands| call.of(operands, fpcr))
}

#[inline(never)]
fn each(
    function: &Function,
    output: &Slot,
    inputs: &[Slot],
    buffer: &Vector,
    operands: &mut Vec<Lane>,
    fpcr: Fpcr,
) {
    operands.resize(inputs.len(), Lane::truth(false));
    for lane in 0..output.shape.lanes {
        for (operand, input) in operands.iter_mut().zip(inputs) {
            *operand = input.get(buffer, lane);
        }
        output.set(buffer, lane, apply(function, operands, fpcr));
    }
}

#[inline(never)]
fn fold(function: &Function, output: &Slot, input: &Slot, buffer: &Vector, fpcr: Fpcr) {
    let mut so_far = input.get(buffer, 0);
    output.set(buffer, 0, so_far);
    for lane in 1..input.shape.lanes {
        so_far = apply(function, &[so_far, input.get(buffer, lane)], fpcr);
        output.set(buffer, lane.min(output.shape.lanes - 1), so_far);
    }
}

#[inline(never)]
fn reinterpret(output: &Slot, input: &Slot, buffer: &Vector) {
    let (mut next, mut spare, mut left) = (0, 0u128, 0);
    for lane in 0..output.shape.lanes {
        let (mut value, mut filled) = (0, 0);
        while filled < output.shape.bits {
            if left == 0 {
                (spare, left, next) = (input.get(buffer, next).value, input.shape.bits, next + 1);
            }
            let taken = left.min(output.shape.bits - filled);
            value |= spare << filled;
            (spare, left, filled) = (spare.unbounded_shr(taken), left - taken, filled + taken);
        }
        output.set(buffer, lane, Lane::constant(output.shape.bits, value));
    }
}

//! Floating-point reductions: in lane order, as a tree, and as a tree across quadwords.

use svesim_features::{Feature, Requires};
use svesim_lanes::float::FloatBinary::{self, *};
use svesim_lanes::float::{add_in_order, reduce};
use svesim_lanes::vector;

use super::float_arithmetic::binary;
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01100101 size:2 011 000 001 pg:3 zm:5 vdn:5"),
        syntax("<f vdn>, <pg>, <f vdn>, <zm>.<T>"),
        needs(Requires::SVE.not_streaming()),
        is(Operation::Float(Float::Arithmetic));
        "fadda" "" => in_order;
    }
    {
        bits("01100101 size:2 000 opc:3 001 pg:3 zn:5 vd:5"),
        syntax("<f vd>, <pg>, <zn>.<T>"),
        needs(Requires::SVE),
        is(Operation::Float(Float::Arithmetic));
        "faddv"   "opc=000" => |i| to_scalar(i, Fadd);
        "fmaxnmv" "opc=100" => |i| to_scalar(i, Fmaxnm);
        "fminnmv" "opc=101" => |i| to_scalar(i, Fminnm);
        "fmaxv"   "opc=110" => |i| to_scalar(i, Fmax);
        "fminv"   "opc=111" => |i| to_scalar(i, Fmin);
    }
    {
        bits("01100100 size:2 010 opc:3 101 pg:3 zn:5 vd:5"),
        syntax("<vd>.<arrangement 2*size+1>, <pg>, <zn>.<T>"),
        needs(Requires::either(Feature::Sve2p1, Feature::Sme2p1)),
        is(Operation::Float(Float::Arithmetic));
        "faddqv"   "opc=000" => |i| to_quadword(i, Fadd);
        "fmaxnmqv" "opc=100" => |i| to_quadword(i, Fmaxnm);
        "fminnmqv" "opc=101" => |i| to_quadword(i, Fminnm);
        "fmaxqv"   "opc=110" => |i| to_quadword(i, Fmax);
        "fminqv"   "opc=111" => |i| to_quadword(i, Fmin);
    }
}

fn in_order(i: &Decoded) -> Option<Op> {
    let run = effect!(|cpu, op| {
        let (format, start) = (op.float_binary().format, vector::get(cpu.z(op.n), op.size, 0));
        cpu.set_v(op.d, add_in_order(format, start, cpu.p(op.g), cpu.z(op.m), cpu.fpcr).into());
    });
    binary(i, Fadd, run)
}

/// Reduces every `step`th lane of Zn, from `first`.
fn tree(cpu: &Cpu, op: &Op, first: usize, step: usize) -> u128 {
    let (kernel, lanes) = (op.float_binary(), (first..cpu.vl().lanes(op.size)).step_by(step));
    reduce(kernel.operation, kernel.format, cpu.p(op.g), cpu.z(op.n), lanes, cpu.fpcr).into()
}

fn to_scalar(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    binary(i, operation, effect!(|cpu, op| cpu.set_v(op.d, tree(cpu, op, 0, 1))))
}

fn to_quadword(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let run = effect!(|cpu, op| {
        let lanes = 16 / op.size.bytes();
        let append = |high: u128, lane| high << op.size.bits() | tree(cpu, op, lane, lanes);
        cpu.set_v(op.d, (0..lanes).rev().fold(0, append));
    });
    binary(i, operation, run)
}

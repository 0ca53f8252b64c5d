//! Integer reductions of the active lanes, to a scalar or to one quadword.

use svesim_features::Requires;
use svesim_lanes::integer::Reduction;
use svesim_lanes::{select, vector};
use svesim_meaning::Bits;
use svesim_meaning::vector::{reduce_integers, reduce_segments};

use super::integer_forms::{SVE2P1_OR_SME2P1, splat};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00000100 size:2 0 opc:5 001 pg:3 zn:5 vd:5"),
        syntax("<f vd>, <pg>, <zn>.<T>"),
        needs(Requires::SVE);
        "saddv" "opc=00000" => |i| scalar(i, Reduction::Sadd), syntax("<d vd>, <pg>, <zn>.<T>"), when("size != 3");
        "uaddv" "opc=00001" => |i| scalar(i, Reduction::Uadd), syntax("<d vd>, <pg>, <zn>.<T>");
        "smaxv" "opc=01000" => |i| scalar(i, Reduction::Smax);
        "umaxv" "opc=01001" => |i| scalar(i, Reduction::Umax);
        "sminv" "opc=01010" => |i| scalar(i, Reduction::Smin);
        "uminv" "opc=01011" => |i| scalar(i, Reduction::Umin);
        "orv"   "opc=11000" => |i| scalar(i, Reduction::Orr);
        "eorv"  "opc=11001" => |i| scalar(i, Reduction::Eor);
        "andv"  "opc=11010" => |i| scalar(i, Reduction::And);
    }
    {
        bits("00000100 size:2 0 opc:5 001 pg:3 zn:5 vd:5"),
        syntax("<vd>.<arrangement 2*size+1>, <pg>, <zn>.<T>"),
        needs(SVE2P1_OR_SME2P1);
        "addqv"  "opc=00101" => |i| quadword(i, Reduction::Uadd);
        "smaxqv" "opc=01100" => |i| quadword(i, Reduction::Smax);
        "umaxqv" "opc=01101" => |i| quadword(i, Reduction::Umax);
        "sminqv" "opc=01110" => |i| quadword(i, Reduction::Smin);
        "uminqv" "opc=01111" => |i| quadword(i, Reduction::Umin);
        "orqv"   "opc=11100" => |i| quadword(i, Reduction::Orr);
        "eorqv"  "opc=11101" => |i| quadword(i, Reduction::Eor);
        "andqv"  "opc=11110" => |i| quadword(i, Reduction::And);
    }
}

/// `imm2` stands in for the inactive lanes.
fn scalar(i: &Decoded, reduction: Reduction) -> Option<Op> {
    i.means(|m| {
        let is_sum = matches!(reduction, Reduction::Uadd | Reduction::Sadd);
        let lanes = if is_sum { m.zn().extend(64, reduction == Reduction::Sadd) } else { m.zn() };
        m.set_z(m.d, reduce_integers(reduction, m.pg(), lanes));
    });
    let run = effect!(|cpu, op| {
        let (pg, mut source) = (cpu.p(op.g), cpu.z(op.n));
        if !cpu.is_all(op.g, op.size) {
            let filled = splat(cpu, op.size, op.imm2);
            select::merge(filled, pg, op.size, source);
            source = filled;
        }
        op.unary().run(cpu.z(op.d), source);
        vector::splat(&cpu.z(op.d)[1..], op.size, 0);
    });
    Op { imm2: reduction.identity(i.size()), ..i.op(run) }.applying(reduction, i.size())
}

fn quadword(i: &Decoded, reduction: Reduction) -> Option<Op> {
    let reduce = |mask, lanes| reduce_integers(reduction, mask, lanes);
    Some(i.general(|m| m.set_z(m.d, reduce_segments(m.pg(), m.zn(), reduce)))?.named(reduction))
}

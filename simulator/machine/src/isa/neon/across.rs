//! Advanced SIMD across lanes, and scalar pairwise, which is the same with two lanes.

use svesim_features::{Feature, Requires};
use svesim_lanes::Format;
use svesim_lanes::float::FloatBinary::{self, Fadd, Fmax, Fmaxnm, Fmin, Fminnm};
use svesim_lanes::integer::Reduction;
use svesim_lanes::vector::low_mask;
use svesim_meaning::{Bits, Float, vector};

use super::form::sized;
use super::source::{Arrangement, Source, Vn};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

/// Reduces to an element of the size that `result` gives, whose mask is kept in `imm2`.
macro_rules! reduce {
    ($i:expr, $reduction:ident) => {{
        means($i, Reduction::$reduction);
        let run = effect!(|cpu, op| {
            let result = Reduction::$reduction.run(op.size, cpu.z(op.n), lanes(op));
            cpu.set_v(op.d, (result & op.imm2).into())
        });
        Some(Op { imm2: low_mask($i.size_of("result").bits()), ..sized($i, run) })
    }};
}

families! {
    {
        bits("0 q u 01110 size:2 11000 opc:5 10 vn:5 vd:5"),
        when("size:q < 4 || size:q == 5"),
        define("result = size + (opc == 0b00011)"),
        define("bytes = 8 << q"),
        syntax("<f(result) vd>, <vn>.<A>"),
        needs(Requires::NEON);
        "saddlv" "u=0 opc=00011" => |i| reduce!(i, Sadd);
        "uaddlv" "u=1 opc=00011" => |i| reduce!(i, Uadd);
        "smaxv"  "u=0 opc=01010" => |i| reduce!(i, Smax);
        "umaxv"  "u=1 opc=01010" => |i| reduce!(i, Umax);
        "sminv"  "u=0 opc=11010" => |i| reduce!(i, Smin);
        "uminv"  "u=1 opc=11010" => |i| reduce!(i, Umin);
        "addv"   "u=0 opc=11011" => |i| reduce!(i, Uadd);
    }
    {
        bits("0 q u 01110 a 0 11000 opc:5 10 vn:5 vd:5"),
        when("q || !u"),
        define("size = 1 + u"),
        define("bytes = 8 << q"),
        syntax("<f vd>, <vn>.<arrangement 2*size+q>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmaxnmv" "a=0 opc=01100" => |i| reduce_floats(i, Fmaxnm);
        "fminnmv" "a=1 opc=01100" => |i| reduce_floats(i, Fminnm);
        "fmaxv"   "a=0 opc=01111" => |i| reduce_floats(i, Fmax);
        "fminv"   "a=1 opc=01111" => |i| reduce_floats(i, Fmin);
    }
    {
        bits("01 0 11110 11 11000 11011 10 vn:5 vd:5"),
        define("size = 3"),
        define("result = 3"),
        define("bytes = 16"),
        syntax("<d vd>, <vn>.2d"),
        needs(Requires::NEON);
        "addp" "" => |i| reduce!(i, Uadd);
    }
    {
        bits("01 u 11110 a sz 11000 opc:5 10 vn:5 vd:5"),
        when("u || !sz"),
        define("size = 1 + u + sz"),
        define("bytes = 2 << size"),
        syntax("<f vd>, <vn>.<-|2h|2s|2d size>"),
        needs(Requires::NEON),
        also_needs(Feature::Fp16, "size == 1"),
        is(Operation::Float(Float::Arithmetic));
        "fmaxnmp" "a=0 opc=01100" => |i| reduce_floats(i, Fmaxnm);
        "fminnmp" "a=1 opc=01100" => |i| reduce_floats(i, Fminnm);
        "faddp"   "a=0 opc=01101" => |i| reduce_floats(i, Fadd);
        "fmaxp"   "a=0 opc=01111" => |i| reduce_floats(i, Fmax);
        "fminp"   "a=1 opc=01111" => |i| reduce_floats(i, Fmin);
    }
}

fn means(i: &Decoded, reduction: Reduction) {
    i.means(|m| {
        let (bits, signed) = (i.size_of("result").bits(), reduction == Reduction::Sadd);
        let lanes = Vn.value(m, Arrangement::of(i)).extend(bits, signed);
        m.set_z(m.d, lanes.reduce(vector::step_of(reduction)));
    });
}

#[inline(always)]
fn lanes(op: &Op) -> std::ops::Range<usize> {
    0..usize::from(op.aux) >> op.size.log2()
}

fn reduce_floats(i: &Decoded, operation: FloatBinary) -> Option<Op> {
    let function = Float::Binary(operation, Format::of(i.size())?);
    let op = i.general(|m| {
        // There is a power of two of them, so nothing pads the tree.
        let lanes = Vn.value(m, Arrangement::of(i));
        m.set_z(m.d, vector::reduce_as_tree(function, lanes, lanes.like(0)));
    });
    Some(op?.named(operation))
}

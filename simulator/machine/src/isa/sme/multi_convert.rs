//! Conversions of two or four vectors: of floats, to narrower integers, and to wider ones.
//!
//! Where lanes change their width, `size` is the wider. Those with an `n` or an `l` interleave the
//! group's lanes in the one vector, and the others put them one register after another.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::{H, S};
use svesim_lanes::Format::{self, BFloat, Half, Single};
use svesim_lanes::Rounding::{self, TiesAway, TiesToEven, TowardNegative, TowardPositive};
use svesim_lanes::float::{Conversion, FloatUnary};
use svesim_lanes::integer::IntBinary::{self, Srshl, Urshl};
use svesim_lanes::integer::IntUnary::{self, Sqxtn, Sqxtun, Uqxtn};
use svesim_lanes::{ElementSize, cast, interleave as lanes, vector};
use svesim_meaning::vector::{deinterleave, interleave};
use svesim_meaning::{Bits, Float, Value, float};

use super::multi_forms::{
    COUNT, SME2, count, counted, gather, read_group, run_of, spread, write_across, write_each,
    write_group,
};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

const SINGLES: &str = "{<z 2*zd>.s * count}, {<z 2*zn>.s * count}";
const ALIGNED: &str = "four == 0 || zd[0]:zn[0] == 0";

families! {
    {
        bits("11000001 00 1 four 00 opc:2 111000 zn:4 u zd:4 0"),
        define("size = 2"), define(COUNT), when(ALIGNED),
        syntax(SINGLES),
        needs(SME2);
        "fcvtz<s|u u>" "opc=01" => to_integer, is(Operation::Float(Float::ToInteger));
        "scvtf" "opc=10 u=0" => from_integer, is(Operation::Float(Float::FromInteger));
        "ucvtf" "opc=10 u=1" => from_integer, is(Operation::Float(Float::FromInteger));
    }
    {
        bits("11000001 10 1 four 1 opc:3 111000 zn:4 0 zd:4 0"),
        define("size = 2"), define(COUNT), when(ALIGNED),
        syntax(SINGLES),
        needs(SME2),
        is(Operation::Float(Float::Arithmetic));
        "frintn" "opc=000" => |i| round(i, TiesToEven);
        "frintp" "opc=001" => |i| round(i, TowardPositive);
        "frintm" "opc=010" => |i| round(i, TowardNegative);
        "frinta" "opc=100" => |i| round(i, TiesAway);
    }
    {
        bits("11000001 0 op 1 00000 111000 zn:4 mixed zd:5"),
        define("size = 2"), define("count = 2"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}"),
        needs(SME2),
        is(Operation::Float(Float::Arithmetic));
        "fcvt<|n mixed>"  "op=0" => |i| narrow_floats(i, Half);
        "bfcvt<|n mixed>" "op=1" => |i| narrow_floats(i, BFloat), has(Property::BFloat);
    }
    {
        bits("11000001 10 1 00000 111000 zn:5 zd:4 mixed"),
        syntax("{<z 2*zd>.s * 2}, <zn>.h"),
        needs(Requires::streaming(Feature::SmeF16F16)),
        is(Operation::Float(Float::Arithmetic));
        "fcvt<|l mixed>" "" => widen_floats;
    }
    {
        bits("11000001 0 op 1 00011 111000 zn:4 u zd:5"),
        define("size = 2"), define("count = 2"), define("mixed = 0"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}"),
        needs(SME2);
        "sqcvt"  "op=0 u=0" => |i| narrow(i, None, Sqxtn);
        "uqcvt"  "op=0 u=1" => |i| narrow(i, None, Uqxtn);
        "sqcvtu" "op=1 u=0" => |i| narrow(i, None, Sqxtun);
    }
    {
        bits("11000001 sz op 1 10011 111000 zn:3 mixed u zd:5"),
        define("size = 2 + sz"), define("count = 4"),
        syntax("<zd>.<t size-2>, {<z 4*zn>.<T> * 4}"),
        needs(SME2);
        "sqcvt<|n mixed>"  "op=0 u=0" => |i| narrow(i, None, Sqxtn);
        "uqcvt<|n mixed>"  "op=0 u=1" => |i| narrow(i, None, Uqxtn);
        "sqcvtu<|n mixed>" "op=1 u=0" => |i| narrow(i, None, Sqxtun);
    }
    {
        bits("11000001 111 op imm4:4 110101 zn:4 u zd:5"),
        define("size = 2"), define("count = 2"), define("mixed = 0"), define("imm = 16 - imm4"),
        syntax("<zd>.h, {<z 2*zn>.s * 2}, #<imm>"),
        needs(SME2);
        "sqrshr"  "op=0 u=0" => |i| narrow(i, Some(Srshl), Sqxtn);
        "uqrshr"  "op=0 u=1" => |i| narrow(i, Some(Urshl), Uqxtn);
        "sqrshru" "op=1 u=0" => |i| narrow(i, Some(Srshl), Sqxtun);
    }
    {
        bits("11000001 tsize:2 1 imm5:5 11011 mixed zn:3 op u zd:5"),
        define("size = highest(tsize) + 2"), define("count = 4"), define("imm = (16 << size) - tsize:imm5"),
        syntax("<zd>.<t size-2>, {<z 4*zn>.<T> * 4}, #<imm>"),
        needs(SME2);
        "sqrshr<|n mixed>"  "op=0 u=0" => |i| narrow(i, Some(Srshl), Sqxtn);
        "uqrshr<|n mixed>"  "op=0 u=1" => |i| narrow(i, Some(Urshl), Uqxtn);
        "sqrshru<|n mixed>" "op=1 u=0" => |i| narrow(i, Some(Srshl), Sqxtun);
    }
    {
        bits("11000001 size:2 1 00101 111000 zn:5 zd:4 u"),
        define("count = 2"), when("size != 0"),
        syntax("{<z 2*zd>.<T> * 2}, <zn>.<t size-1>"),
        needs(SME2);
        "sunpk" "u=0" => unpack;
        "uunpk" "u=1" => unpack;
    }
    {
        bits("11000001 size:2 1 10101 111000 zn:4 0 zd:3 0 u"),
        define("count = 4"), when("size != 0"),
        syntax("{<z 4*zd>.<T> * 4}, {<z 2*zn>.<t size-1> * 2}"),
        needs(SME2);
        "sunpk" "u=0" => unpack;
        "uunpk" "u=1" => unpack;
    }
}

fn on_singles(i: &Decoded, operation: FloatUnary, lanes: &dyn Fn(Value) -> Value) -> Option<Op> {
    i.means(|m| write_each(i, m, &|at| lanes(m.z(m.n + at, S))));
    let run = effect!(|cpu, op| for at in 0..op.aux {
        op.float_unary().run(cpu.z(op.d + at), cpu.z(op.n + at), cpu.fpcr);
    });
    Some(counted(i, run).with(operation.kernel(Single)))
}

fn convert(i: &Decoded, conversion: Conversion) -> Option<Op> {
    on_singles(i, FloatUnary::Convert(conversion), &|a| float::convert(conversion, a, 32))
}

fn to_integer(i: &Decoded) -> Option<Op> {
    convert(i, Conversion::ToInteger { from: Single, signed: !i.flag("u"), to: S })
}

fn from_integer(i: &Decoded) -> Option<Op> {
    convert(i, Conversion::FromInteger { from: S, signed: !i.flag("u"), to: Single })
}

fn round(i: &Decoded, rounding: Rounding) -> Option<Op> {
    let operation = FloatUnary::Frint(Some(rounding));
    on_singles(i, operation, &|a| Value::apply(Float::Unary(operation, Single), &[a]))
}

/// Puts what `narrowed` makes of each vector from Zn on in Zd.
fn join(i: &Decoded, m: &Machine, narrowed: &dyn Fn(Value) -> Value) {
    let parts = Vec::from_iter(read_group(m, m.n, count(i), m.size).into_iter().map(narrowed));
    m.set_z(m.d, if i.flag("mixed") { interleave(&parts) } else { Value::concatenate(&parts) });
}

fn narrow_floats(i: &Decoded, to: Format) -> Option<Op> {
    i.general(|m| join(i, m, &|a| Value::apply(Float::Convert { from: Single, to }, &[a])))
}

fn widen_floats(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let all = Value::apply(Float::Convert { from: Half, to: Single }, &[m.z(m.n, H)]);
        if i.flag("mixed") { write_group(m, &deinterleave(all, 2)) } else { write_across(m, all) }
    })
}

/// Shifts right by `imm` if there is a `shift`, and saturates to a half or a quarter of the width.
fn narrow(i: &Decoded, shift: Option<IntBinary>, saturate: IntUnary) -> Option<Op> {
    let halve = |saturate: IntUnary, a: Value| Value::apply(saturate, &[a]).trunc(a.width() / 2);
    let again = if saturate == Sqxtn { Sqxtn } else { Uqxtn };
    i.means(|m| {
        join(i, m, &|a| {
            let half =
                halve(saturate, shift.map_or(a, |it| Value::apply(it, &[a, a.like(-m.imm)])));
            if count(i) == 4 { halve(again, half) } else { half }
        })
    });
    let run = effect!(|cpu, op| {
        let (shift, saturate) = op.narrowing();
        let (mut all, spare) = (gather(cpu, op.aux, |at| op.n + at), run_of(cpu, 1, op.aux));
        if let Some(shift) = shift {
            vector::splat(spare, op.size, -op.imm as u64);
            shift.run(all, all, spare);
        }
        if op.index == 1
            && let Some(mix) = lanes::interleave(op.size, op.aux.into())
        {
            mix.run(spare, all);
            all = spare;
        }
        saturate.inspect(|it| it.run(cpu.z(op.d), all));
    });
    let (size, index) = (i.size(), i.get("mixed") as u8);
    let to = ElementSize::from_bits(size.bits() / u32::from(count(i)))?;
    let kernels = (shift.and_then(|it| it.kernel(size)), Some(cast::saturate(size, to, saturate)?));
    Some(Op { index, ..counted(i, run) }.with(kernels))
}

fn unpack(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let (sources, lanes) =
            (read_group(m, m.n, count(i) / 2, m.narrow_size()), m.vl.lanes(m.size));
        write_each(i, m, &|at| {
            let start = usize::from(at % 2) * lanes;
            sources[usize::from(at / 2)]
                .slice(start..start + lanes)
                .extend(m.size.bits(), !i.flag("u"))
        });
    });
    let extend = if i.flag("u") { cast::zero_extend } else { cast::sign_extend };
    let run = effect!(|cpu, op| spread(cpu, op, gather(cpu, op.aux / 2, |at| op.n + at)));
    Some(counted(i, run).with(extend(ElementSize::from_bits(i.size().bits() / 2)?, i.size())?))
}

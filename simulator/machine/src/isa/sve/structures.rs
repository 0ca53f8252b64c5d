//! Loads and stores of records with two to four fields, each field in a vector of its own.

use svesim_features::{Feature, Requires};
use svesim_lanes::interleave::{deinterleave, interleave};
use svesim_lanes::vector;
use svesim_meaning::permute::repeat_lanes;
use svesim_meaning::{Access, Value, vector as fields};
use svesim_memory::{Content, Memory};

use super::access::Offset::{self, Immediate, Scalar};
use super::access::{Records, address, with_buffer};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Exit, Op, Step, run};
use crate::table::{Decoded, families};

const QUADWORDS: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2p1);

const IMM: &str = "imm = signed(imm4) * (num + 1)";
const LOAD_IMMEDIATE: &str = "{<zt>.<T> * num+1}, <pg>/z, [<xsp rn>(, #<imm>, mul vl)]";
const LOAD_SCALAR: &str = "{<zt>.<T> * num+1}, <pg>/z, [<xsp rn>, <x rm>(, lsl #<size>)]";
const STORE_IMMEDIATE: &str = "{<zt>.<T> * num+1}, <pg>, [<xsp rn>(, #<imm>, mul vl)]";
const STORE_SCALAR: &str = "{<zt>.<T> * num+1}, <pg>, [<xsp rn>, <x rm>(, lsl #<size>)]";

families! {
    {
        bits("1010010 size:2 num:2 0 imm4:4 111 pg:3 rn:5 zt:5"),
        define(IMM),
        syntax(LOAD_IMMEDIATE),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld2<b|h|w|d size>" "num=01" => |i| load::<2>(i, Immediate);
        "ld3<b|h|w|d size>" "num=10" => |i| load::<3>(i, Immediate);
        "ld4<b|h|w|d size>" "num=11" => |i| load::<4>(i, Immediate);
    }
    {
        bits("1010010 size:2 num:2 rm:5 110 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax(LOAD_SCALAR),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld2<b|h|w|d size>" "num=01" => |i| load::<2>(i, Scalar);
        "ld3<b|h|w|d size>" "num=10" => |i| load::<3>(i, Scalar);
        "ld4<b|h|w|d size>" "num=11" => |i| load::<4>(i, Scalar);
    }
    {
        bits("1110010 size:2 num:2 1 imm4:4 111 pg:3 rn:5 zt:5"),
        define(IMM),
        syntax(STORE_IMMEDIATE),
        needs(Requires::SVE),
        is(Operation::Store);
        "st2<b|h|w|d size>" "num=01" => |i| store::<2>(i, Immediate);
        "st3<b|h|w|d size>" "num=10" => |i| store::<3>(i, Immediate);
        "st4<b|h|w|d size>" "num=11" => |i| store::<4>(i, Immediate);
    }
    {
        bits("1110010 size:2 num:2 rm:5 011 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax(STORE_SCALAR),
        needs(Requires::SVE),
        is(Operation::Store);
        "st2<b|h|w|d size>" "num=01" => |i| store::<2>(i, Scalar);
        "st3<b|h|w|d size>" "num=10" => |i| store::<3>(i, Scalar);
        "st4<b|h|w|d size>" "num=11" => |i| store::<4>(i, Scalar);
    }
    {
        bits("1010010 num:2 00 1 imm4:4 111 pg:3 rn:5 zt:5"),
        define("size = 4"), define(IMM),
        syntax(LOAD_IMMEDIATE),
        needs(QUADWORDS),
        is(Operation::Load);
        "ld2q" "num=01" => |i| load::<2>(i, Immediate);
        "ld3q" "num=10" => |i| load::<3>(i, Immediate);
        "ld4q" "num=11" => |i| load::<4>(i, Immediate);
    }
    {
        bits("1010010 num:2 01 rm:5 100 pg:3 rn:5 zt:5"),
        define("size = 4"), when("rm != 31"),
        syntax(LOAD_SCALAR),
        needs(QUADWORDS),
        is(Operation::Load);
        "ld2q" "num=01" => |i| load::<2>(i, Scalar);
        "ld3q" "num=10" => |i| load::<3>(i, Scalar);
        "ld4q" "num=11" => |i| load::<4>(i, Scalar);
    }
    {
        bits("1110010 0 num:2 0 0 imm4:4 000 pg:3 rn:5 zt:5"),
        define("size = 4"), define(IMM),
        syntax(STORE_IMMEDIATE),
        needs(QUADWORDS),
        is(Operation::Store);
        "st2q" "num=01" => |i| store::<2>(i, Immediate);
        "st3q" "num=10" => |i| store::<3>(i, Immediate);
        "st4q" "num=11" => |i| store::<4>(i, Immediate);
    }
    {
        bits("1110010 0 num:2 1 rm:5 000 pg:3 rn:5 zt:5"),
        define("size = 4"), when("rm != 31"),
        syntax(STORE_SCALAR),
        needs(QUADWORDS),
        is(Operation::Store);
        "st2q" "num=01" => |i| store::<2>(i, Scalar);
        "st3q" "num=10" => |i| store::<3>(i, Scalar);
        "st4q" "num=11" => |i| store::<4>(i, Scalar);
    }
}

/// All the fields of a record are active together.
fn access(m: &Machine, offset: Offset, fields: usize) -> Access {
    offset.access(m, m.size, repeat_lanes(m.pg(), fields))
}

fn load<const N: usize>(i: &Decoded, offset: Offset) -> Option<Op> {
    i.means(|m| {
        let records = Value::load(access(m, offset, N), m.size.bits());
        (m.d..).zip(fields::deinterleave(records, N)).for_each(|(t, field)| m.set_z(t, field));
    });
    Some(offset.op(i, run!(run_load::<N>)).with(deinterleave(i.size(), N)?))
}

fn store<const N: usize>(i: &Decoded, offset: Offset) -> Option<Op> {
    i.means(|m| {
        let registers: [_; N] = std::array::from_fn(|n| m.z(m.d + n as u8, m.size));
        fields::interleave(&registers).store(access(m, offset, N), None);
    });
    Some(offset.op(i, run!(run_store::<N>)).with(interleave(i.size(), N)?))
}

#[inline(always)]
fn records(cpu: &Cpu, op: &Op, fields: usize) -> Result<Records, Exit> {
    let (size, bytes) = (op.size, op.size.bytes());
    Ok(Records { address: address(cpu, op, size, bytes)?, size, stride: fields * bytes })
}

fn run_load<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let records = records(cpu, op, N)?;
    with_buffer::<N>(
        cpu.vl(),
        #[inline(always)]
        |stored| {
            let (granules, fields) = (stored.len() / N, &cpu.fields()[..stored.len()]);
            records.read(cpu, memory, op.g, stored.as_flattened_mut(), Content::of(op.size))?;
            op.unary().run(fields, vector::cells(stored));
            for n in 0..N {
                vector::copy(
                    &cpu.z(op.d + n as u8)[..granules],
                    &fields[n * granules..][..granules],
                );
            }
            Ok(())
        },
    )
}

fn run_store<const N: usize>(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let records = records(cpu, op, N)?;
    with_buffer::<N>(
        cpu.vl(),
        #[inline(always)]
        |stored| {
            let (granules, fields) = (stored.len() / N, &cpu.fields()[..stored.len()]);
            for n in 0..N {
                vector::copy(
                    &fields[n * granules..][..granules],
                    &cpu.z(op.d + n as u8)[..granules],
                );
            }
            op.unary().run(vector::cells(stored), fields);
            records.write(cpu, memory, op.g, stored.as_flattened())
        },
    )
}

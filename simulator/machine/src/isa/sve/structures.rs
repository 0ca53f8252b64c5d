//! Loads and stores of records with two to four fields, each field in a vector of its own.

use svesim_features::{Feature, Requires};
use svesim_lanes::interleave::{deinterleave, interleave};
use svesim_lanes::vector;
use svesim_memory::{Content, Memory};

use super::access::{Records, address, immediate, with_buffer};
use crate::cpu::Cpu;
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
        "ld2<b|h|w|d size>" "num=01" => |i| immediate(load::<2>(i));
        "ld3<b|h|w|d size>" "num=10" => |i| immediate(load::<3>(i));
        "ld4<b|h|w|d size>" "num=11" => |i| immediate(load::<4>(i));
    }
    {
        bits("1010010 size:2 num:2 rm:5 110 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax(LOAD_SCALAR),
        needs(Requires::SVE),
        is(Operation::Load);
        "ld2<b|h|w|d size>" "num=01" => load::<2>;
        "ld3<b|h|w|d size>" "num=10" => load::<3>;
        "ld4<b|h|w|d size>" "num=11" => load::<4>;
    }
    {
        bits("1110010 size:2 num:2 1 imm4:4 111 pg:3 rn:5 zt:5"),
        define(IMM),
        syntax(STORE_IMMEDIATE),
        needs(Requires::SVE),
        is(Operation::Store);
        "st2<b|h|w|d size>" "num=01" => |i| immediate(store::<2>(i));
        "st3<b|h|w|d size>" "num=10" => |i| immediate(store::<3>(i));
        "st4<b|h|w|d size>" "num=11" => |i| immediate(store::<4>(i));
    }
    {
        bits("1110010 size:2 num:2 rm:5 011 pg:3 rn:5 zt:5"),
        when("rm != 31"),
        syntax(STORE_SCALAR),
        needs(Requires::SVE),
        is(Operation::Store);
        "st2<b|h|w|d size>" "num=01" => store::<2>;
        "st3<b|h|w|d size>" "num=10" => store::<3>;
        "st4<b|h|w|d size>" "num=11" => store::<4>;
    }
    {
        bits("1010010 num:2 00 1 imm4:4 111 pg:3 rn:5 zt:5"),
        define("size = 4"), define(IMM),
        syntax(LOAD_IMMEDIATE),
        needs(QUADWORDS),
        is(Operation::Load);
        "ld2q" "num=01" => |i| immediate(load::<2>(i));
        "ld3q" "num=10" => |i| immediate(load::<3>(i));
        "ld4q" "num=11" => |i| immediate(load::<4>(i));
    }
    {
        bits("1010010 num:2 01 rm:5 100 pg:3 rn:5 zt:5"),
        define("size = 4"), when("rm != 31"),
        syntax(LOAD_SCALAR),
        needs(QUADWORDS),
        is(Operation::Load);
        "ld2q" "num=01" => load::<2>;
        "ld3q" "num=10" => load::<3>;
        "ld4q" "num=11" => load::<4>;
    }
    {
        bits("1110010 0 num:2 0 0 imm4:4 000 pg:3 rn:5 zt:5"),
        define("size = 4"), define(IMM),
        syntax(STORE_IMMEDIATE),
        needs(QUADWORDS),
        is(Operation::Store);
        "st2q" "num=01" => |i| immediate(store::<2>(i));
        "st3q" "num=10" => |i| immediate(store::<3>(i));
        "st4q" "num=11" => |i| immediate(store::<4>(i));
    }
    {
        bits("1110010 0 num:2 1 rm:5 000 pg:3 rn:5 zt:5"),
        define("size = 4"), when("rm != 31"),
        syntax(STORE_SCALAR),
        needs(QUADWORDS),
        is(Operation::Store);
        "st2q" "num=01" => store::<2>;
        "st3q" "num=10" => store::<3>;
        "st4q" "num=11" => store::<4>;
    }
}

fn load<const N: usize>(i: &Decoded) -> Option<Op> {
    Some(i.op(run!(run_load::<N>)).with(deinterleave(i.size(), N)?))
}

fn store<const N: usize>(i: &Decoded) -> Option<Op> {
    Some(i.op(run!(run_store::<N>)).with(interleave(i.size(), N)?))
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

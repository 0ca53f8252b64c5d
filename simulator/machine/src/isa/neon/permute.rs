//! Advanced SIMD permute, extract and table lookup.

use std::cell::Cell;

use svesim_features::{Feature, Requires};
use svesim_lanes::Granule;
use svesim_lanes::permute::Permute;
use svesim_meaning::{Bits, Value, permute, vector};

use super::form::{sized, write};
use super::source::{Arrangement, Source, Vd, Vm, both};
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q 001110 size:2 0 vm:5 0 part opc:2 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON);
        "uzp1" "part=0 opc=01" => |i| Some(permuted(i, Permute::Uzp1));
        "uzp2" "part=1 opc=01" => |i| Some(permuted(i, Permute::Uzp2));
        "trn1" "part=0 opc=10" => |i| Some(permuted(i, Permute::Trn1));
        "trn2" "part=1 opc=10" => |i| Some(permuted(i, Permute::Trn2));
        "zip1" "part=0 opc=11" => |i| Some(permuted(i, Permute::Zip1));
        "zip2" "part=1 opc=11" => |i| Some(permuted(i, Permute::Zip2));
    }
    {
        bits("0 q 101110 000 vm:5 0 imm:4 0 vn:5 vd:5"),
        define("size = 0"),
        define("bytes = 8 << q"),
        when("imm < bytes"),
        syntax("<vd>.<8b|16b q>, <vn>.<8b|16b q>, <vm>.<8b|16b q>, #<imm>"),
        needs(Requires::NEON);
        "ext" "" => |i| Some(shuffle(i, &|lane, _| lane + i.get("imm") as usize));
    }
    {
        bits("0 q 001110 000 vm:5 0 len:2 keep 00 vn:5 vd:5"),
        define("size = 0"),
        define("imm = len + 1"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8b|16b q>, {<vn>.16b * imm}, <vm>.<8b|16b q>"),
        needs(Requires::NEON);
        "tbl" "keep=0" => look_up;
        "tbx" "keep=1" => look_up;
    }
    {
        syntax("<vd>.<16b|8h size>, {<vn>.<16b|8h size> * tables}, <vm>[<index>]"),
        needs(Requires::NEON.and(Feature::Lut));
        "luti2" "" => look_up_packed, bits("01001110 100 vm:5 0 index:2 100 vn:5 vd:5"),
            define("width = 2"), define("size = 0"), define("tables = 1");
        "luti2" "" => look_up_packed, bits("01001110 110 vm:5 0 index:3 00 vn:5 vd:5"),
            define("width = 2"), define("size = 1"), define("tables = 1");
        "luti4" "" => look_up_packed, bits("01001110 010 vm:5 0 index 1000 vn:5 vd:5"),
            define("width = 4"), define("size = 0"), define("tables = 1");
        "luti4" "" => look_up_packed, bits("01001110 010 vm:5 0 index:2 100 vn:5 vd:5"),
            define("width = 4"), define("size = 1"), define("tables = 2");
    }
}

fn permuted(i: &Decoded, permutation: Permute) -> Op {
    shuffle(i, &|lane, lanes| {
        let (operand, lane) = permute::source(permutation, lanes, lane);
        operand * lanes + lane
    })
}

/// A fixed permutation. From a lane of the result and the number of lanes, `source` gives the lane
/// of Vn and then Vm to take. The bytes to take are worked out here, and kept in the immediates.
pub(super) fn shuffle(i: &Decoded, source: &dyn Fn(usize, usize) -> usize) -> Op {
    i.means(|m| {
        let it = Arrangement::of(i);
        m.set_z(m.d, both(m, it).pick(it.lanes, |lane| source(lane, it.lanes)));
    });
    let (size, bytes) = (i.size().bytes(), i.get("bytes") as usize);
    let indices: Granule = std::array::from_fn(|at| {
        let byte = source(at % bytes / size, bytes / size) * size + at % size;
        (byte / bytes * 16 + byte % bytes) as u8
    });
    let run = effect!(|cpu, op| {
        let table = [cpu.z(op.n)[0].get(), cpu.z(op.m)[0].get()];
        let indices: Granule = bytemuck::cast([op.imm as u64, op.imm2]);
        let result = indices.map(|index| table.as_flattened()[usize::from(index % 32)]);
        write(cpu, op.d, &[Cell::new(result)], op.aux)
    });
    let [low, high]: [u64; 2] = bytemuck::cast(indices);
    Op { imm: low as i64, imm2: high, ..sized(i, run) }
}

/// So many registers, from Vn on.
fn table(m: &Machine, registers: i64) -> Value {
    Value::concatenate(&Vec::from_iter((0..registers as u8).map(|at| m.whole(m.n + at))))
}

/// The table is `imm` registers.
fn look_up(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (table, lanes) = (table(m, m.imm), Arrangement::of(i));
        let otherwise = if i.flag("keep") { Vd.value(m, lanes) } else { table.like(0) };
        m.set_z(m.d, table.look_up(Vm.value(m, lanes), otherwise));
    })
}

/// Vm holds indices of `width` bits.
fn look_up_packed(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (table, packed, width) =
            (table(m, i.get("tables")), m.whole(m.m), i.get("width") as u32);
        m.set_z(m.d, vector::look_up_packed(table, packed, width, m.index.into(), packed.lanes()));
    })
}

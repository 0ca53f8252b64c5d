//! Advanced SIMD permute, extract and table lookup.

use std::cell::Cell;

use svesim_features::Requires;
use svesim_lanes::Granule;

use super::form::{sized, write};
use crate::cpu::Cpu;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("0 q 001110 size:2 0 vm:5 0 part opc:2 10 vn:5 vd:5"),
        define("bytes = 8 << q"),
        when("size < 3 || q"),
        syntax("<vd>.<A>, <vn>.<A>, <vm>.<A>"),
        needs(Requires::NEON);
        "uzp1" "part=0 opc=01" => |i| Some(shuffle(i, &|lane, _| 2 * lane));
        "uzp2" "part=1 opc=01" => |i| Some(shuffle(i, &|lane, _| 2 * lane + 1));
        "trn1" "part=0 opc=10" => |i| Some(shuffle(i, &|lane, n| lane % 2 * n + (lane & !1)));
        "trn2" "part=1 opc=10" => |i| Some(shuffle(i, &|lane, n| lane % 2 * n + (lane | 1)));
        "zip1" "part=0 opc=11" => |i| Some(shuffle(i, &|lane, n| lane % 2 * n + lane / 2));
        "zip2" "part=1 opc=11" => |i| Some(shuffle(i, &|lane, n| lane % 2 * n + (n + lane) / 2));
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
        define("imm = len + 1"),
        define("bytes = 8 << q"),
        syntax("<vd>.<8b|16b q>, {<vn>.16b * imm}, <vm>.<8b|16b q>"),
        needs(Requires::NEON);
        "tbl" "keep=0" => |i| Some(sized(i, effect!(|cpu, op| look_up(cpu, op, [0; 16]))));
        "tbx" "keep=1" => |i| Some(sized(i, effect!(|cpu, op| look_up(cpu, op, cpu.z(op.d)[0].get()))));
    }
}

/// A fixed permutation. From a lane of the result and the number of lanes, `source` gives the lane
/// of Vn and then Vm to take. The bytes to take are worked out here, and kept in the immediates.
pub(super) fn shuffle(i: &Decoded, source: &dyn Fn(usize, usize) -> usize) -> Op {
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

/// The table is `imm` registers. An index past its end leaves that byte of `result`.
#[inline(always)]
fn look_up(cpu: &Cpu, op: &Op, mut result: Granule) {
    let table = [0, 1, 2, 3].map(|at| cpu.z(op.n + at)[0].get());
    let table = table[..op.imm as usize].as_flattened();
    for (byte, index) in result.iter_mut().zip(cpu.z(op.m)[0].get()) {
        *byte = *table.get(usize::from(index)).unwrap_or(byte);
    }
    write(cpu, op.d, &[Cell::new(result)], op.aux);
}

//! Loads and stores of a tile's slice, and of a vector of ZA.

use svesim_features::Feature;
use svesim_lanes::{VectorLength, vector};
use svesim_meaning::{Access, Bits, Value};
use svesim_memory::{Content, Memory};

use super::moves::ONE_SLICE;
use super::select::Selects::{Groups, Slices};
use super::select::{SME, Selection, in_either_mode};
use crate::Cpu;
use crate::definition::Machine;
use crate::isa::sve::access::{Records, read_vector, write_vector};
use crate::op::{Exit, Op, Step, run};
use crate::table::{Decoded, families};

macro_rules! transfer {
    ($open:literal $close:literal, $predicate:literal, $index:literal) => {
        concat!(
            $open,
            "za<tile tile><h|v v>.<T>[<w rk+12>, <offsets imm>]",
            $close,
            ", ",
            $predicate,
            ", [<xsp rn>",
            $index,
            "]"
        )
    };
}

families! {
    {
        bits("1110000 q sz:2 st rm:5 v rk:2 pg:3 rn:5 0 at:4"),
        define(ONE_SLICE[0]), define(ONE_SLICE[1]), define(ONE_SLICE[2]), define(ONE_SLICE[3]), when(ONE_SLICE[4]),
        needs(SME);
        "ld1<b|h|w|d|q size>" "st=0" => load_slice, is(Operation::Load),
            syntax(transfer!("{" "}", "<pg>/z", ", <x rm>(, lsl #<size>)")),
            alias(transfer!("* {" "}", "<pg>/z", ""), "rm == 31"),
            accepts(transfer!("* " "", "<pg>/z", ", <x rm>(, lsl #<size>)"), ""),
            accepts(transfer!("* " "", "<pg>/z", ""), "rm == 31");
        "st1<b|h|w|d|q size>" "st=1" => store_slice, is(Operation::Store),
            syntax(transfer!("{" "}", "<pg>", ", <x rm>(, lsl #<size>)")),
            alias(transfer!("* {" "}", "<pg>", ""), "rm == 31"),
            accepts(transfer!("* " "", "<pg>", ", <x rm>(, lsl #<size>)"), ""),
            accepts(transfer!("* " "", "<pg>", ""), "rm == 31");
    }
    {
        bits("1110000 1 00 st 00000 0 rk:2 000 rn:5 0 imm:4"),
        define("count = 1"), define("span = 1"),
        syntax("za[<w rk+12>, <offsets imm>], [<xsp rn>(, #<imm>, mul vl)]"),
        needs(in_either_mode(Feature::Sme));
        "ldr" "st=0" => load_vector, is(Operation::Load);
        "str" "st=1" => store_vector, is(Operation::Store);
    }
}

fn slice_access(m: &Machine) -> Access {
    let addresses = m.base() + m.x(m.m, 64).shl(m.size.log2());
    Access { addresses, mask: m.p(m.g, m.size), align: 1 }
}

#[inline(always)]
fn records(cpu: &Cpu, op: &Op) -> Result<Records, Exit> {
    let address = op.base(cpu)?.wrapping_add(cpu.x(op.m) << op.size.log2());
    Ok(Records { address, size: op.size, stride: op.size.bytes() })
}

/// The bytes of the vector of ZA that starts at `offset`.
#[inline(always)]
fn vector_at(cpu: &mut Cpu, offset: usize) -> &mut [u8] {
    let bytes = cpu.svl().bytes();
    &mut cpu.za.bytes_mut()[offset..offset + bytes]
}

fn load_slice(i: &Decoded) -> Option<Op> {
    i.means(|m| Slices.lanes(i, m)[0].write(Value::load(slice_access(m), m.size.bits())));
    Some(Slices.op(i, run!(run_load_slice)))
}

fn run_load_slice(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (records, selection) = (records(cpu, op)?, Selection::of(op, cpu.vl()));
    let (offset, content) = (selection.first(cpu), Content::of(op.size));
    if selection.lane_step.is_none() && cpu.is_all(op.g, op.size) {
        return read_vector(memory, records.address, vector_at(cpu, offset), content);
    }
    let lanes = &mut [[0; 16]; VectorLength::MAX.granules()][..cpu.vl().granules()];
    records.read(cpu, memory, op.g, lanes.as_flattened_mut(), content)?;
    selection.write(vector::cells(&mut cpu.za.array), offset, vector::cells(lanes));
    Ok(())
}

fn store_slice(i: &Decoded) -> Option<Op> {
    i.means(|m| Slices.lanes(i, m)[0].read().store(slice_access(m), None));
    Some(Slices.op(i, run!(run_store_slice)))
}

fn run_store_slice(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (records, selection) = (records(cpu, op)?, Selection::of(op, cpu.vl()));
    let offset = selection.first(cpu);
    if selection.lane_step.is_none() && cpu.is_all(op.g, op.size) {
        return write_vector(memory, records.address, vector_at(cpu, offset));
    }
    let lanes = &mut [[0; 16]; VectorLength::MAX.granules()][..cpu.vl().granules()];
    selection.read(vector::cells(&mut cpu.za.array), offset, vector::cells(lanes));
    records.write(cpu, memory, op.g, lanes.as_flattened())
}

/// The one offset moves both the vector and the address, by the streaming length in either mode.
fn vector_access(m: &Machine) -> Access {
    m.at(m.base() + m.imm * m.svl.bytes() as i64, m.svl.bytes())
}

fn load_vector(i: &Decoded) -> Option<Op> {
    i.general(|m| Groups.lanes(i, m)[0].write(Value::load(vector_access(m), 8)))
}

fn store_vector(i: &Decoded) -> Option<Op> {
    i.general(|m| Groups.lanes(i, m)[0].read().store(vector_access(m), None))
}

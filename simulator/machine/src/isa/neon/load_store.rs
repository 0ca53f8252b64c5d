//! Advanced SIMD loads and stores of multiple structures, and of a single one.
//!
//! Each is one access of `span` bytes for `count` registers, which `imm2` holds. Afterwards the
//! base gains `imm` and Xm, which are zero in the forms that lack them.

use svesim_features::Requires;
use svesim_lanes::Granule;
use svesim_lanes::interleave::{deinterleave, interleave};
use svesim_lanes::vector::{self, cells, from_bytes, to_bytes};
use svesim_meaning::Value;
use svesim_memory::{Content, Memory};

use super::copy::insert;
use super::form::{sized, write};
use super::source::{Arrangement, from_halves, splat};
use crate::cpu::{Cpu, ZR};
use crate::definition::Machine;
use crate::op::{Exit, Op, Run, Step, run};
use crate::table::{Decoded, families};

/// Declares each family three times: with no offset, and post-indexed by `span` and by a register.
macro_rules! addressed {
    ($({
        around($top:literal, $middle:literal, $bottom:literal), list($list:literal)
        $(, $clause:ident($argument:literal))*;
        $($row:tt)*
    })*) => {
        families! {$(
            {
                bits(concat!($top, " 0 ", $middle, " 00000 ", $bottom)),
                $($clause($argument),)*
                define("indexed = 0"),
                syntax(concat!($list, ", [<xsp rn>]")),
                needs(Requires::NEON);
                $($row)*
            }
            {
                bits(concat!($top, " 1 ", $middle, " 11111 ", $bottom)),
                $($clause($argument),)*
                define("indexed = 0"),
                define("imm = span"),
                syntax(concat!($list, ", [<xsp rn>], #<imm>")),
                needs(Requires::NEON);
                $($row)*
            }
            {
                bits(concat!($top, " 1 ", $middle, " rm:5 ", $bottom)),
                $($clause($argument),)*
                define("indexed = 1"),
                when("rm != 31"),
                syntax(concat!($list, ", [<xsp rn>], <x rm>")),
                needs(Requires::NEON);
                $($row)*
            }
        )*}
    };
}

addressed! {
    {
        around("0 q 001100", "l 0", "opc:2 1 one size:2 rn:5 vt:5"),
        list("{<vt>.<A> * count}"),
        when("!one || opc == 1"),
        define("count = pick(opc, 4, 3, 2) - 2*one"),
        define("bytes = 8 << q"),
        define("span = count * bytes");
        "ld1" "l=1" => load_registers, is(Operation::Load);
        "st1" "l=0" => store_registers, is(Operation::Store);
    }
    {
        around("0 q 001100", "l 0", "opc:2 00 size:2 rn:5 vt:5"),
        list("{<vt>.<A> * count}"),
        when("size < 3 || q"),
        define("count = 4 - opc"),
        define("bytes = 8 << q"),
        define("span = count * bytes");
        "ld2" "l=1 opc=10" => load_structures, is(Operation::Load);
        "ld3" "l=1 opc=01" => load_structures, is(Operation::Load);
        "ld4" "l=1 opc=00" => load_structures, is(Operation::Load);
        "st2" "l=0 opc=10" => store_structures, is(Operation::Store);
        "st3" "l=0 opc=01" => store_structures, is(Operation::Store);
        "st4" "l=0 opc=00" => store_structures, is(Operation::Store);
    }
    {
        around("0 q 001101", "l r", "scale:2 more s sz:2 rn:5 vt:5"),
        list("{<vt>.<T> * count}[<index>]"),
        when("scale == 0 || scale:sz[0] == 0b010 || scale:sz == 0b1000 || scale:s:sz == 0b10001"),
        define("size = scale + (scale:sz == 0b1001)"),
        define("index = q:s:sz >> size"),
        define("count = more:r + 1"),
        define("bytes = 16"),
        define("span = count << size");
        "ld1" "l=1 more=0 r=0" => load_structure, is(Operation::Load);
        "ld2" "l=1 more=0 r=1" => load_structure, is(Operation::Load);
        "ld3" "l=1 more=1 r=0" => load_structure, is(Operation::Load);
        "ld4" "l=1 more=1 r=1" => load_structure, is(Operation::Load);
        "st1" "l=0 more=0 r=0" => store_structure, is(Operation::Store);
        "st2" "l=0 more=0 r=1" => store_structure, is(Operation::Store);
        "st3" "l=0 more=1 r=0" => store_structure, is(Operation::Store);
        "st4" "l=0 more=1 r=1" => store_structure, is(Operation::Store);
    }
    {
        around("0 q 001101", "1 r", "11 more 0 size:2 rn:5 vt:5"),
        list("{<vt>.<A> * count}"),
        define("count = more:r + 1"),
        define("bytes = 8 << q"),
        define("span = count << size");
        "ld1r" "more=0 r=0" => replicate, is(Operation::Load);
        "ld2r" "more=0 r=1" => replicate, is(Operation::Load);
        "ld3r" "more=1 r=0" => replicate, is(Operation::Load);
        "ld4r" "more=1 r=1" => replicate, is(Operation::Load);
    }
}

fn transfer(i: &Decoded, run: Run) -> Op {
    let op = sized(i, run);
    Op { m: if i.flag("indexed") { op.m } else { ZR }, imm2: i.get("count") as u64, ..op }
}

fn registers(i: &Decoded, m: &Machine) -> std::ops::Range<u8> {
    m.d..m.d + i.get("count") as u8
}

fn write_back(i: &Decoded, m: &Machine, base: Value) {
    if i.flag("indexed") {
        m.set_x(m.n, base + m.x(m.m, 64));
    } else if m.imm != 0 {
        m.set_x(m.n, base + m.imm);
    }
}

/// The meaning of a load. `set` is given a register, all that was loaded, and its place in the list.
fn loads(i: &Decoded, set: impl Fn(&Machine, u8, Value, usize)) {
    i.means(|m| {
        let (base, lanes) = (m.base(), i.get("span") as usize / m.size.bytes());
        let loaded = Value::load(m.at(base, lanes), m.size.bits());
        registers(i, m).enumerate().for_each(|(place, n)| set(m, n, loaded, place));
        write_back(i, m, base);
    });
}

/// The meaning of a store, which joins a part of each register.
fn stores(i: &Decoded, part: impl Fn(&Machine, u8) -> Value, join: fn(&[Value]) -> Value) {
    i.means(|m| {
        let (base, value) = (m.base(), join(&Vec::from_iter(registers(i, m).map(|n| part(m, n)))));
        value.store(m.at(base, value.lanes()), None);
        write_back(i, m, base);
    });
}

fn load_registers(i: &Decoded) -> Option<Op> {
    let lanes = Arrangement::of(i).lanes;
    loads(i, |m, n, all, place| m.set_z(n, all.slice(place * lanes..(place + 1) * lanes)));
    Some(transfer(i, run!(load_whole)))
}

fn store_registers(i: &Decoded) -> Option<Op> {
    stores(i, |m, n| m.v(n, m.size, Arrangement::of(i).lanes), Value::concatenate);
    Some(transfer(i, run!(store_whole)))
}

fn load_structures(i: &Decoded) -> Option<Op> {
    let count = i.get("count") as usize;
    loads(i, |m, n, all, place| m.set_z(n, all.pick(all.lanes() / count, |it| it * count + place)));
    Some(transfer(i, run!(load_fields)).with(deinterleave(i.size(), count)?))
}

fn store_structures(i: &Decoded) -> Option<Op> {
    stores(i, |m, n| m.v(n, m.size, Arrangement::of(i).lanes), svesim_meaning::vector::interleave);
    Some(transfer(i, run!(store_fields)).with(interleave(i.size(), i.get("count") as usize)?))
}

fn load_structure(i: &Decoded) -> Option<Op> {
    loads(i, |m, n, all, place| m.set_element(n, all.lane(place)));
    Some(transfer(i, run!(load_lane)))
}

fn store_structure(i: &Decoded) -> Option<Op> {
    stores(i, Machine::element, Value::concatenate);
    Some(transfer(i, run!(store_lane)))
}

fn replicate(i: &Decoded) -> Option<Op> {
    loads(i, |m, n, all, place| m.set_z(n, all.lane(place).splat(Arrangement::of(i).lanes)));
    Some(transfer(i, run!(load_replicated)))
}

/// As much as one instruction moves.
type Buffer = [Granule; 4];

#[inline(always)]
fn count(op: &Op) -> usize {
    op.imm2 as usize
}

/// The numbers in the register list.
#[inline(always)]
fn list(op: &Op) -> std::ops::Range<u8> {
    op.d..op.d + op.imm2 as u8
}

#[inline(always)]
fn advance(cpu: &mut Cpu, op: &Op, base: u64) {
    cpu.set_x(op.n, base.wrapping_add_signed(op.imm).wrapping_add(cpu.x(op.m)));
}

/// Reads `each` bytes for each register.
#[inline(always)]
fn load(cpu: &mut Cpu, memory: &mut Memory, op: &Op, each: usize) -> Result<Buffer, Exit> {
    let (base, mut buffer) = (op.base(cpu)?, Buffer::default());
    memory.read(base, &mut buffer.as_flattened_mut()[..each * count(op)], Content::of(op.size))?;
    advance(cpu, op, base);
    Ok(buffer)
}

#[inline(always)]
fn store(cpu: &mut Cpu, memory: &mut Memory, op: &Op, each: usize, buffer: &Buffer) -> Step {
    let base = op.base(cpu)?;
    memory.write(base, &buffer.as_flattened()[..each * count(op)])?;
    advance(cpu, op, base);
    Ok(())
}

fn load_whole(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let buffer = load(cpu, memory, op, op.aux.into())?;
    let halves: [u64; 8] = bytemuck::cast(buffer);
    for (n, at) in list(op).zip((0..).step_by(usize::from(op.aux / 8))) {
        write(cpu, n, &from_halves([halves[at], halves[at + 1]]), op.aux);
    }
    Ok(())
}

fn store_whole(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (each, mut buffer) = (usize::from(op.aux), Buffer::default());
    // The unwanted half of a short register lies under the next, or past the end.
    for (at, n) in list(op).enumerate() {
        buffer.as_flattened_mut()[at * each..][..16].copy_from_slice(&cpu.z(n)[0].get());
    }
    store(cpu, memory, op, each, &buffer)
}

fn load_fields(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (mut records, mut fields) = (load(cpu, memory, op, op.aux.into())?, Buffer::default());
    op.unary().run(cells(&mut fields[..count(op)]), cells(&mut records[..count(op)]));
    list(op).zip(fields).for_each(|(n, field)| write(cpu, n, &[field.into()], op.aux));
    Ok(())
}

fn store_fields(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let (mut records, mut fields) = (Buffer::default(), Buffer::default());
    list(op).zip(&mut fields).for_each(|(n, field)| *field = cpu.z(n)[0].get());
    op.unary().run(cells(&mut records[..count(op)]), cells(&mut fields[..count(op)]));
    store(cpu, memory, op, op.aux.into(), &records)
}

/// Each register of the list, with its element of one structure.
#[inline(always)]
fn elements(op: &Op, buffer: &Buffer) -> impl Iterator<Item = (u8, u64)> {
    list(op).zip(buffer.as_flattened().chunks(op.size.bytes()).map(from_bytes))
}

fn load_lane(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let buffer = load(cpu, memory, op, op.size.bytes())?;
    elements(op, &buffer).for_each(|(n, value)| insert(cpu, op, n, value));
    Ok(())
}

fn load_replicated(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let buffer = load(cpu, memory, op, op.size.bytes())?;
    elements(op, &buffer).for_each(|(n, value)| write(cpu, n, &splat(op.size, value), op.aux));
    Ok(())
}

fn store_lane(cpu: &mut Cpu, memory: &mut Memory, op: &Op) -> Step {
    let mut buffer = Buffer::default();
    for (n, element) in list(op).zip(buffer.as_flattened_mut().chunks_mut(op.size.bytes())) {
        to_bytes(element, vector::get(cpu.z(n), op.size, op.index.into()));
    }
    store(cpu, memory, op, op.size.bytes(), &buffer)
}

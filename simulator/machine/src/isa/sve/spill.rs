//! Loads and stores of a whole Z or P register, with no predicate.

use svesim_features::Requires;
use svesim_lanes::ElementSize::B;
use svesim_lanes::Predicate;
use svesim_meaning::{Access, Value};
use svesim_memory::Content;

use super::access::{read_vector, write_vector};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Exit, Op, run};
use crate::table::{Decoded, families};

families! {
    {
        bits("1 st:2 0010 110 high:6 010 low:3 rn:5 zt:5"),
        define("imm = signed(high:low)"),
        syntax("<zt>, [<xsp rn>(, #<imm>, mul vl)]"),
        needs(Requires::SVE);
        "ldr" "st=00" => load_vector, is(Operation::Load);
        "str" "st=11" => store_vector, is(Operation::Store);
    }
    {
        bits("1 st:2 0010 110 high:6 000 low:3 rn:5 0 pt:4"),
        define("imm = signed(high:low)"),
        syntax("<pt>, [<xsp rn>(, #<imm>, mul vl)]"),
        accepts("* <counter pt>, [<xsp rn>(, #<imm>, mul vl)]", ""),
        needs(Requires::SVE);
        "ldr" "st=00" => load_predicate, is(Operation::Load);
        "str" "st=11" => store_predicate, is(Operation::Store);
    }
}

/// `imm` counts registers of `bytes` bytes.
#[inline(always)]
fn address(cpu: &Cpu, op: &Op, bytes: usize) -> Result<u64, Exit> {
    Ok(op.base(cpu)?.wrapping_add_signed(op.imm * bytes as i64))
}

fn slot(m: &Machine, bytes: usize) -> Access {
    m.at(m.base() + m.imm * bytes as i64, bytes)
}

fn load_vector(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(Value::load(slot(m, m.vl.bytes()), 8)));
    Some(i.op(run!(|cpu, memory, op| {
        read_vector(memory, address(cpu, op, cpu.vl().bytes())?, cpu.z_mut(op.d), Content::Bytes)
    })))
}

fn store_vector(i: &Decoded) -> Option<Op> {
    i.means(|m| m.z(m.d, B).store(slot(m, m.vl.bytes()), None));
    Some(i.op(run!(|cpu, memory, op| {
        write_vector(memory, address(cpu, op, cpu.vl().bytes())?, cpu.z_mut(op.d))
    })))
}

fn load_predicate(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_p(m.d, B, Value::load(slot(m, m.vl.bytes() / 8), 8).reinterpret(1)));
    Some(i.op(run!(|cpu, memory, op| {
        let (mut bytes, len) = ([0; size_of::<Predicate>()], cpu.vl().bytes() / 8);
        memory.read(address(cpu, op, len)?, &mut bytes[..len], Content::Bytes)?;
        cpu.set_p(op.d, Predicate::from_bytes(&bytes));
        Ok(())
    })))
}

fn store_predicate(i: &Decoded) -> Option<Op> {
    i.means(|m| m.p(m.d, B).reinterpret(8).store(slot(m, m.vl.bytes() / 8), None));
    Some(i.op(run!(|cpu, memory, op| {
        let bytes = cpu.p(op.d).bytes(cpu.vl());
        Ok(memory.write(address(cpu, op, bytes.len())?, bytes)?)
    })))
}

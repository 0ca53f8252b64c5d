//! Floating-point arithmetic on complex numbers. `aux` is the rotation, in quarter turns.

use svesim_features::Requires;
use svesim_lanes::Format;
use svesim_lanes::float::{add_complex, mul_add_complex};
use svesim_memory::Memory;

use super::float::{format, indexed};
use super::predication::merge;
use crate::cpu::Cpu;
use crate::op::{Op, Run, Step, effect, run};
use crate::table::{Decoded, families};

families! {
    {
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fcadd" "" => |i| rotated(i, effect!(|cpu, op| add(cpu, op))),
            bits("01100100 size:2 00000 rot 100 pg:3 zm:5 zdn:5"), define("turns = 1 + 2*rot"),
            syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>, #<90*turns>");
        "fcmla" "" => |i| rotated(i, effect!(|cpu, op| multiply_add(cpu, op))),
            bits("01100100 size:2 0 zm:5 0 turns:2 pg:3 zn:5 zda:5"),
            syntax("<zda>.<T>, <pg>/m, <zn>.<T>, <zm>.<T>, #<90*turns>");
        "fcmla" "" => |i| rotated(i, run!(multiply_add_element::<4>)),
            bits("01100100 10 1 index:2 zm:3 0001 turns:2 zn:5 zda:5"), define("size = 1"),
            syntax("<zda>.h, <zn>.h, <zm>.h[<index>], #<90*turns>");
        "fcmla" "" => |i| rotated(i, run!(multiply_add_element::<8>)),
            bits("01100100 11 1 index zm:4 0001 turns:2 zn:5 zda:5"), define("size = 2"),
            syntax("<zda>.s, <zn>.s, <zm>.s[<index>], #<90*turns>");
    }
}

fn rotated(i: &Decoded, run: Run) -> Option<Op> {
    format(i).map(|_| Op { aux: i.get("turns") as u8, ..i.op(run) })
}

fn format_of(op: &Op) -> Format {
    Format::of(op.size).expect("only a size with a format decodes")
}

fn add(cpu: &Cpu, op: &Op) {
    let sources = [cpu.z(op.n), cpu.z(op.m)];
    merge(cpu, op, |d| add_complex(format_of(op), op.aux, d, sources, cpu.fpcr));
}

fn multiply_add(cpu: &Cpu, op: &Op) {
    let sources = [cpu.z(op.a), cpu.z(op.n), cpu.z(op.m)];
    merge(cpu, op, |d| mul_add_complex(format_of(op), op.aux, d, sources, cpu.fpcr));
}

/// The index picks a whole complex number, of `BYTES` bytes.
fn multiply_add_element<const BYTES: usize>(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    let sources = [cpu.z(op.a), cpu.z(op.n), indexed::<BYTES>(cpu, op)];
    mul_add_complex(format_of(op), op.aux, cpu.z(op.d), sources, cpu.fpcr);
    Ok(())
}

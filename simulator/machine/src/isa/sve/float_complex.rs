//! Floating-point arithmetic on complex numbers. A rotation counts quarter `turns`.

use svesim_features::Requires;
use svesim_lanes::Format;
use svesim_lanes::float::mul_add_complex;
use svesim_meaning::complex::{add_floats, multiply_add_floats};

use super::float::format;
use super::integer_complex::indexed_pair;
use super::predication::merge;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        needs(Requires::SVE),
        destructive(),
        is(Operation::Float(Float::Arithmetic));
        "fcadd" "" => add,
            bits("01100100 size:2 00000 rot 100 pg:3 zm:5 zdn:5"), define("turns = 1 + 2*rot"),
            syntax("<zdn>.<T>, <pg>/m, <zdn>.<T>, <zm>.<T>, #<90*turns>");
        "fcmla" "" => multiply_add,
            bits("01100100 size:2 0 zm:5 0 turns:2 pg:3 zn:5 zda:5"),
            syntax("<zda>.<T>, <pg>/m, <zn>.<T>, <zm>.<T>, #<90*turns>");
        "fcmla" "" => multiply_add_element,
            bits("01100100 10 1 index:2 zm:3 0001 turns:2 zn:5 zda:5"), define("size = 1"),
            syntax("<zda>.h, <zn>.h, <zm>.h[<index>], #<90*turns>");
        "fcmla" "" => multiply_add_element,
            bits("01100100 11 1 index zm:4 0001 turns:2 zn:5 zda:5"), define("size = 2"),
            syntax("<zda>.s, <zn>.s, <zm>.s[<index>], #<90*turns>");
    }
}

fn turns(i: &Decoded) -> u8 {
    i.get("turns") as u8
}

fn add(i: &Decoded) -> Option<Op> {
    let format = format(i)?;
    i.general(|m| m.merge(add_floats(format, m.zn(), m.zm(), turns(i))))
}

fn multiply_add(i: &Decoded) -> Option<Op> {
    let format = format(i)?;
    i.means(|m| m.merge(multiply_add_floats(format, m.za(), m.zn(), m.zm(), turns(i))));
    let run = effect!(|cpu, op| {
        let format = Format::of(op.size).expect("only a size with a format decodes");
        let sources = [cpu.z(op.a), cpu.z(op.n), cpu.z(op.m)];
        merge(cpu, op, |d| mul_add_complex(format, op.imm as u8, d, sources, cpu.fpcr));
    });
    Some(Op { imm: i.get("turns"), ..i.op(run) })
}

fn multiply_add_element(i: &Decoded) -> Option<Op> {
    let format = format(i)?;
    i.general(|m| m.set_zd(multiply_add_floats(format, m.za(), m.zn(), indexed_pair(m), turns(i))))
}

//! The constructive prefix. It runs as a move; an executable checks what follows it.

use svesim_features::Requires;
use svesim_lanes::{ElementSize, select, vector};

use super::predication::merge;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("00000100 00 1 00000 101111 zn:5 zd:5"),
        syntax("<zd>, <zn>"),
        needs(Requires::SVE),
        prefix();
        "movprfx" "" => copy;
    }
    {
        bits("00000100 size:2 010 00 m 001 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/<z|m m>, <zn>.<T>"),
        needs(Requires::SVE),
        prefix();
        "movprfx" "m=0" => zeroing;
        "movprfx" "m=1" => merging;
    }
}

pub(super) fn copy(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(m.z(m.n, ElementSize::D)));
    Some(i.op(effect!(|cpu, op| vector::copy(cpu.z(op.d), cpu.z(op.n)))))
}

fn zeroing(i: &Decoded) -> Option<Op> {
    i.means(|m| m.zero_others(m.zn()));
    Some(i.op(effect!(|cpu, op| {
        vector::copy(cpu.z(op.d), cpu.z(op.n));
        select::zero_inactive(cpu.z(op.d), cpu.p(op.g), op.size);
    })))
}

fn merging(i: &Decoded) -> Option<Op> {
    i.means(|m| m.merge(m.zn()));
    Some(i.op(effect!(|cpu, op| merge(cpu, op, |d| vector::copy(d, cpu.z(op.n))))))
}

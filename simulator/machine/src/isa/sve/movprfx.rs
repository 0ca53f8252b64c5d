//! The constructive prefix. It runs as a move; an executable checks what follows it.

use svesim_features::Requires;
use svesim_lanes::{select, vector};

use super::predication::merge;
use crate::op::effect;
use crate::table::families;

families! {
    {
        bits("00000100 00 1 00000 101111 zn:5 zd:5"),
        syntax("<zd>, <zn>"),
        needs(Requires::SVE),
        prefix();
        "movprfx" "" => |i| Some(i.op(effect!(|cpu, op| vector::copy(cpu.z(op.d), cpu.z(op.n)))));
    }
    {
        bits("00000100 size:2 010 00 m 001 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/<z|m m>, <zn>.<T>"),
        needs(Requires::SVE),
        prefix();
        "movprfx" "m=0" => |i| Some(i.op(effect!(|cpu, op| {
            vector::copy(cpu.z(op.d), cpu.z(op.n));
            select::zero_inactive(cpu.z(op.d), cpu.p(op.g), op.size);
        })));
        "movprfx" "m=1" => |i| Some(i.op(effect!(|cpu, op| merge(cpu, op, |d| vector::copy(d, cpu.z(op.n))))));
    }
}

//! ZT0: its loads, stores and moves, and the lookups in its sixteen words.

use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize::B;
use svesim_meaning::{Bits, Place, Value};

use super::select::{SME2, SME2P1, in_either_mode};
use crate::op::Op;
use crate::table::{Decoded, families};

const TABLE: Requires = in_either_mode(Feature::Sme2);
const BYTES: usize = 64;

families! {
    {
        bits("11000000 01001000 00000000 00000001"),
        syntax("{ zt0 }"),
        needs(TABLE);
        "zero" "" => |i| i.general(|_| Value::constant(8, 0).splat(BYTES).write(Place::Zt0));
    }
    {
        bits("11100001 00 st 11111 100000 rn:5 00000"),
        syntax("zt0, [<xsp rn>]"),
        needs(TABLE);
        "ldr" "st=0" => |i| i.general(|m| Value::load(m.at(m.base(), BYTES), 8).write(Place::Zt0)),
            is(Operation::Load);
        "str" "st=1" => |i| i.general(|m| Value::read(Place::Zt0, 8, BYTES).store(m.at(m.base(), BYTES), None)),
            is(Operation::Store);
    }
    {
        bits("11000000 010011 to 0 0 index:3 0011111 rt:5"),
        needs(TABLE);
        "movt" "to=0" => |i| i.general(|m| m.set_x(m.d, doublewords().lane(m.index.into()))),
            syntax("<x rt>, zt0[<8*index>]");
        "movt" "to=1" => insert, syntax("zt0[<8*index>], <x rt>");
    }
    {
        bits("11000000 11001 two at:4 size:2 00 zn:5 zd:5"),
        define("count = 1"), when("size < 3"),
        syntax("<zd>.<T>, zt0, <zn>[<index>]"),
        needs(SME2);
        "luti2" "two=1"         => |i| look_up(i, 1), define("index = at");
        "luti4" "two=0 at=1xxx" => |i| look_up(i, 1), define("index = at[2:0]");
    }
    {
        bits("11000000 10001 two at:3 1 size:2 00 zn:5 zd:4 0"),
        define("count = 2"), when("size < 3"),
        syntax("{<z 2*zd>.<T> * 2}, zt0, <zn>[<index>]"),
        needs(SME2);
        "luti2" "two=1"        => |i| look_up(i, 1), define("index = at");
        "luti4" "two=0 at=1xx" => |i| look_up(i, 1), define("index = at[1:0]");
    }
    {
        bits("11000000 10001 two at:2 10 size:2 00 zn:5 zd:3 00"),
        define("count = 4"), when("size < 3"),
        syntax("{<z 4*zd>.<T> * 4}, zt0, <zn>[<index>]"),
        needs(SME2);
        "luti2" "two=1"       => |i| look_up(i, 1), define("index = at");
        "luti4" "two=0 at=1x" => |i| look_up(i, 1), define("index = at[0]"), when("size > 0");
    }
    {
        bits("11000000 10011 two at:3 1 0 size 00 zn:5 high 0 low:3"),
        define("count = 2"), define("zd = 16*high + low"),
        syntax("{<zd>.<T> * 2 by 8}, zt0, <zn>[<index>]"),
        needs(SME2P1);
        "luti2" "two=1"        => |i| look_up(i, 8), define("index = at");
        "luti4" "two=0 at=1xx" => |i| look_up(i, 8), define("index = at[1:0]");
    }
    {
        bits("11000000 10011 two at:2 10 0 size 00 zn:5 high 00 low:2"),
        define("count = 4"), define("zd = 16*high + low"),
        syntax("{<zd>.<T> * 4 by 4}, zt0, <zn>[<index>]"),
        needs(SME2P1);
        "luti2" "two=1"              => |i| look_up(i, 4), define("index = at");
        "luti4" "two=0 at=1x size=1" => |i| look_up(i, 4), define("index = at[0]");
    }
}

fn doublewords() -> Value {
    Value::read(Place::Zt0, 64, BYTES / 8)
}

fn insert(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let source = |lane| if lane == m.index.into() { (1, 0) } else { (0, lane) };
        Value::permute(&[doublewords(), m.x(m.d, 64)], BYTES / 8, source).write(Place::Zt0);
    })
}

/// Zn is a string of indices of two or four bits. `index` picks a segment of it, which has one for
/// each lane of the results. `stride` is the step between their registers' numbers.
fn look_up(i: &Decoded, stride: u8) -> Option<Op> {
    i.general(|m| {
        let (bits, lanes) = (m.size.bits(), m.vl.lanes(m.size));
        let (width, count) = (if i.flag("two") { 2 } else { 4 }, i.get("count") as usize);
        let segment = usize::from(m.index) % (bits as usize / (width * count));
        let (table, packed) = (Value::read(Place::Zt0, 32, 16).trunc(bits), m.z(m.n, B));
        for (d, part) in (m.d..).step_by(stride.into()).zip(0..count) {
            let start = |lane: usize| ((segment * count + part) * lanes + lane) * width;
            let bytes = packed.pick(lanes, |lane| start(lane) / 8).zext(bits);
            let shifts = Value::from_fn(bits, lanes, |lane| start(lane) as u128 % 8);
            m.set_z(d, table.look_up(bytes.lshr(shifts) & ((1 << width) - 1), table.like(0)));
        }
    })
}

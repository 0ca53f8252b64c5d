//! Flag manipulation: FEAT_FlagM and FEAT_FlagM2.

use svesim_features::{Feature, Requires};
use svesim_meaning::{Bits, Value};

use crate::op::Op;
use crate::table::{Decoded, families};

const FLAGM: Requires = Requires::BASE.and(Feature::FlagM);

families! {
    {
        bits("1101010100 0 00 000 0100 0000 op2:3 11111"),
        needs(Requires::BASE.and(Feature::AltNzcv)),
        has(Property::SetsFlags);
        "cfinv"  "op2=000" => |i| map(i, |[n, z, c, v]| [n, z, !c, v]), needs(FLAGM);
        "xaflag" "op2=001" => |i| map(i, |[_, z, c, _]| [!c & !z, z & c, c | z, !c & z]);
        "axflag" "op2=010" => |i| map(i, |[n, z, c, v]| [n.like(0), z | v, c & !v, v.like(0)]);
    }
    {
        bits("1 0 1 11010000 index:6 00001 rn:5 0 imm:4"),
        syntax("<x rn>, #<index>, #<imm>"),
        needs(FLAGM),
        has(Property::SetsFlags);
        "rmif" "" => rotate_and_insert;
    }
    {
        bits("0 0 1 11010000 000000 size 0010 rn:5 0 1101"),
        syntax("<w rn>"),
        needs(FLAGM),
        has(Property::SetsFlags);
        "setf<8|16 size>" "" => evaluate;
    }
}

fn map(i: &Decoded, change: fn([Value; 4]) -> [Value; 4]) -> Option<Op> {
    i.general(|m| m.set_flags(change(m.flags())))
}

fn rotate_and_insert(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let flag = |bit: u8| match m.imm >> bit & 1 {
            0 => m.flag(3 - bit),
            _ => m.x(m.n, 64).bit(u32::from(m.index + bit) % 64),
        };
        m.set_flags([3, 2, 1, 0].map(flag));
    })
}

fn evaluate(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (value, above) = (m.x(m.n, m.size.bits()), m.x(m.n, 32).bit(m.size.bits()));
        m.set_flags([value.sign(), value.equals(0), m.flag(2), value.sign() ^ above]);
    })
}

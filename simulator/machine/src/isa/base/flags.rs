//! Flag manipulation: FEAT_FlagM and FEAT_FlagM2.

use svesim_features::{Feature, Requires};
use svesim_lanes::Nzcv;

use crate::cpu::Cpu;
use crate::op::effect;
use crate::table::families;

const FLAGM: Requires = Requires::BASE.and(Feature::FlagM);

families! {
    {
        bits("1101010100 0 00 000 0100 0000 op2:3 11111"),
        needs(Requires::BASE.and(Feature::AltNzcv)),
        has(Property::SetsFlags);
        "cfinv"  "op2=000" => |i| Some(i.op(effect!(|cpu, _| map(cpu, |[n, z, c, v]| [n, z, !c, v])))), needs(FLAGM);
        "xaflag" "op2=001" => |i| Some(i.op(effect!(|cpu, _| map(cpu, |[_, z, c, _]| [!c & !z, z & c, c | z, !c & z]))));
        "axflag" "op2=010" => |i| Some(i.op(effect!(|cpu, _| map(cpu, |[_, z, c, v]| [false, z | v, c & !v, false]))));
    }
    {
        bits("1 0 1 11010000 index:6 00001 rn:5 0 imm:4"),
        syntax("<x rn>, #<index>, #<imm>"),
        needs(FLAGM),
        has(Property::SetsFlags);
        "rmif" "" => |i| Some(i.op(effect!(|cpu, op| {
            let (rotated, mask) = (cpu.x(op.n).rotate_right(op.index.into()) as u8, op.imm as u8);
            cpu.nzcv = Nzcv::from_bits(rotated & mask | cpu.nzcv.bits() & !mask);
        })));
    }
    {
        bits("0 0 1 11010000 000000 size 0010 rn:5 0 1101"),
        syntax("<w rn>"),
        needs(FLAGM),
        has(Property::SetsFlags);
        "setf<8|16 size>" "" => |i| Some(i.op(effect!(|cpu, op| {
            let (value, bits) = (cpu.x(op.n), op.size.bits());
            let [sign, above] = [bits - 1, bits].map(|bit| value >> bit & 1 == 1);
            map(cpu, |[_, _, c, _]| [sign, value.trailing_zeros() >= bits, c, sign != above]);
        })));
    }
}

fn map(cpu: &mut Cpu, change: impl Fn([bool; 4]) -> [bool; 4]) {
    let [n, z, c, v] = change([8, 4, 2, 1].map(|flag| cpu.nzcv.bits() & flag != 0));
    cpu.nzcv = Nzcv::new(n, z, c, v);
}

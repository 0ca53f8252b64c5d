//! Advanced SIMD copy and scalar copy: one lane to or from another, or a general register.

use svesim_features::Requires;
use svesim_lanes::vector::{self, low_mask, sign_extend};
use svesim_meaning::{Bits, Value};

use super::ALSO_STREAMING;
use super::form::{sized, write};
use super::source::{Arrangement, register, splat};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        define("size = lowest(imm5)"),
        when("size < 4"),
        define("index = imm5 >> (size + 1)"),
        needs(Requires::NEON);
        "dup" "" => duplicate_lane, bits("0 q 0 01110000 imm5:5 0 0000 1 vn:5 vd:5"),
            define("bytes = 8 << q"), when("size < 3 || q"),
            syntax("<vd>.<arrangement 2*size+q>, <vn>.<T>[<index>]");
        "dup" "" => duplicate_lane, bits("01 0 11110000 imm5:5 0 0000 1 vn:5 vd:5"),
            define("bytes = 1 << size"), syntax("<f vd>, <vn>.<T>[<index>]"),
            alias("mov <f vd>, <vn>.<T>[<index>]", "");
        "dup" "" => duplicate_general, bits("0 q 0 01110000 imm5:5 0 0001 1 rn:5 vd:5"),
            define("bytes = 8 << q"), when("size < 3 || q"),
            syntax("<vd>.<arrangement 2*size+q>, <r(size==3) rn>");
        "ins" "" => insert_general, bits("01 0 01110000 imm5:5 0 0011 1 rn:5 vd:5"),
            syntax("<vd>.<T>[<index>], <r(size==3) rn>"),
            alias("mov <vd>.<T>[<index>], <r(size==3) rn>", "");
        "ins" "" => insert_lane, bits("01 1 01110000 imm5:5 0 imm4:4 1 vn:5 vd:5"),
            define("imm = imm4 >> size"), syntax("<vd>.<T>[<index>], <vn>.<T>[<imm>]"),
            alias("mov <vd>.<T>[<index>], <vn>.<T>[<imm>]", "");
    }
    {
        bits("0 sf 0 01110000 imm5:5 0 01 u 1 1 vn:5 rd:5"),
        define("size = lowest(imm5)"),
        when("size < 4"),
        define("index = imm5 >> (size + 1)"),
        when("index > 0"),
        syntax("<r rd>, <vn>.<T>[<index>]"),
        needs(Requires::NEON);
        "smov" "u=0" => extract_signed, when("size < 2 + sf");
        "umov" "u=1" => extract, when("sf == (size == 3)"),
            alias("mov <r rd>, <vn>.<T>[<index>]", "size >= 2");
    }
    {
        bits("0 sf 0 01110000 0 imm4:4 0 01 u 1 1 vn:5 rd:5"),
        define("size = lowest(imm4)"),
        when("imm4 == 1 << size"),
        syntax("<r rd>, <vn>.<T>[<int 0>]"),
        needs(ALSO_STREAMING);
        "smov" "u=0" => extract_signed, when("size < 2 + sf");
        "umov" "u=1" => extract, when("sf == (size == 3)"),
            alias("mov <r rd>, <vn>.<T>[<int 0>]", "size >= 2");
    }
}

impl Machine {
    /// Lane `index` of register `n`.
    pub(super) fn element(&self, n: u8) -> Value {
        self.whole(n).lane(self.index.into())
    }

    pub(super) fn set_element(&self, n: u8, value: Value) {
        let (old, index) = (self.whole(n), usize::from(self.index));
        let source = |lane| if lane == index { (1, 0) } else { (0, lane) };
        self.set_z(n, Value::permute(&[old, value], old.lanes(), source));
    }
}

/// Lane `index` of Vn.
#[inline(always)]
fn lane(cpu: &Cpu, op: &Op) -> u64 {
    vector::get(cpu.z(op.n), op.size, op.index.into())
}

fn duplicate_lane(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_z(m.d, m.element(m.n).splat(Arrangement::of(i).lanes)));
    Some(sized(i, effect!(|cpu, op| write(cpu, op.d, &splat(op.size, lane(cpu, op)), op.aux))))
}

fn duplicate_general(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_z(m.d, m.x(m.n, m.size.bits()).splat(Arrangement::of(i).lanes)));
    Some(sized(i, effect!(|cpu, op| write(cpu, op.d, &splat(op.size, cpu.x(op.n)), op.aux))))
}

/// Sets lane `index` of register `n`.
#[inline(always)]
pub(super) fn insert(cpu: &Cpu, op: &Op, n: u8, value: u64) {
    let result = register(cpu, n);
    vector::set(&result, op.size, op.index.into(), value);
    write(cpu, n, &result, 16);
}

fn insert_general(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_element(m.d, m.x(m.n, m.size.bits())));
    Some(i.op(effect!(|cpu, op| insert(cpu, op, op.d, cpu.x(op.n)))))
}

fn insert_lane(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_element(m.d, m.whole(m.n).lane(m.imm as usize)));
    Some(i.op(effect!(|cpu, op| {
        insert(cpu, op, op.d, vector::get(cpu.z(op.n), op.size, op.imm as usize))
    })))
}

fn extract(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_x(m.d, m.element(m.n)));
    Some(i.op(effect!(|cpu, op| cpu.set_x(op.d, lane(cpu, op)))))
}

fn extract_signed(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_x(m.d, m.element(m.n).sext(32 << i.get("sf"))));
    let run = effect!(|cpu, op| {
        cpu.set_x(op.d, sign_extend(lane(cpu, op), op.size.bits()) as u64 & op.imm2)
    });
    Some(Op { imm2: low_mask(32 << i.get("sf")), ..i.op(run) })
}

//! LUT: tables in Z registers, with indices of `width` bits that are packed in Zm.

use svesim_features::{Feature, Requires};
use svesim_meaning::{Bits, Failure, Value, vector};

use crate::op::Op;
use crate::table::{Decoded, families};

families! {
    {
        syntax("<zd>.<T>, {<zn>.<T> * tables}, <zm>[<index>]"),
        needs(Requires::either(Feature::Sve2, Feature::Sme2).and(Feature::Lut));
        "luti2" "" => look_up, bits("01000101 index:2 1 zm:5 101100 zn:5 zd:5"),
            define("width = 2"), define("size = 0"), define("tables = 1");
        "luti2" "" => look_up, bits("01000101 high:2 1 zm:5 101 low 10 zn:5 zd:5"),
            define("width = 2"), define("size = 1"), define("tables = 1"), define("index = high:low");
        "luti4" "" => look_up, bits("01000101 index 11 zm:5 101001 zn:5 zd:5"),
            define("width = 4"), define("size = 0"), define("tables = 1");
        "luti4" "" => look_up, bits("01000101 index:2 1 zm:5 1011 single 1 zn:5 zd:5"),
            define("width = 4"), define("size = 1"), define("tables = 2 - single");
    }
}

fn look_up(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (width, tables) = (i.get("width") as u32, i.get("tables") as u8);
        let each = (1 << width) / usize::from(tables);
        if each > m.z_lanes() {
            let what = "looks up a table of 256 bits in a vector of 128";
            return Value::truth(true).fail(Failure::Undefined(what.into()));
        }
        let parts = Vec::from_iter((0..tables).map(|at| m.v(m.n + at, m.size, each)));
        let (table, part) = (Value::concatenate(&parts), m.index.into());
        m.set_zd(vector::look_up_packed(table, m.zm(), width, part, m.z_lanes()));
    })
}

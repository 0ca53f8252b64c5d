//! Counting and finding equal lanes: histograms and character match.

use svesim_features::Requires;
use svesim_lanes::{Binary, Predicate, histogram};

use super::integer_compare::conclude;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 size:2 1 zm:5 110 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2.not_streaming());
        "histcnt" "" => |i| Some(i.op(effect!(|cpu, op| {
            cpu.p(op.g).to_mask(op.size, cpu.scratch(0));
            op.ternary().run(cpu.z(op.d), cpu.scratch(0), cpu.z(op.n), cpu.z(op.m));
        })).with(histogram::histcnt(i.size())?));
    }
    {
        bits("01000101 00 1 zm:5 101000 zn:5 zd:5"),
        syntax("<zd>.b, <zn>.b, <zm>.b"),
        needs(Requires::SVE2.not_streaming());
        "histseg" "" => |i| Some(i.op(effect!(|cpu, op| {
            op.binary().run(cpu.z(op.d), cpu.z(op.n), cpu.z(op.m));
        })).with(histogram::histseg()));
    }
    {
        bits("01000101 size:2 1 zm:5 100 pg:3 zn:5 op pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2.not_streaming()),
        has(Property::SetsFlags);
        "match"  "op=0" => |i| Some(search::<true>(i, histogram::matches(i.size())?));
        "nmatch" "op=1" => |i| Some(search::<false>(i, histogram::matches(i.size())?));
    }
}

fn search<const FOUND: bool>(i: &Decoded, kernel: Binary) -> Op {
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.scratch(0), cpu.z(op.n), cpu.z(op.m));
        let found = Predicate::from_mask(op.size, cpu.scratch(0));
        conclude(cpu, op, if FOUND { found } else { found ^ Predicate::all(op.size, cpu.vl()) });
    });
    i.op(run).with(kernel)
}

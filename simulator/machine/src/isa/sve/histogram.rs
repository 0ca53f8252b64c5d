//! Counting and finding equal lanes: histograms and character match.

use svesim_features::Requires;
use svesim_lanes::{Predicate, histogram};
use svesim_meaning::vector::{count_in_segments, count_matches, occurs_in_segment};

use super::integer_compare::conclude;
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("01000101 size:2 1 zm:5 110 pg:3 zn:5 zd:5"),
        syntax("<zd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2.not_streaming());
        "histcnt" "" => count;
    }
    {
        bits("01000101 00 1 zm:5 101000 zn:5 zd:5"),
        syntax("<zd>.b, <zn>.b, <zm>.b"),
        needs(Requires::SVE2.not_streaming());
        "histseg" "" => |i| i.general(|m| m.set_zd(count_in_segments(m.zn(), m.zm())));
    }
    {
        bits("01000101 size:2 1 zm:5 100 pg:3 zn:5 op pd:4"),
        syntax("<pd>.<T>, <pg>/z, <zn>.<T>, <zm>.<T>"),
        needs(Requires::SVE2.not_streaming()),
        has(Property::SetsFlags);
        "match"  "op=0" => search::<true>;
        "nmatch" "op=1" => search::<false>;
    }
}

fn count(i: &Decoded) -> Option<Op> {
    i.means(|m| m.set_zd(count_matches(m.pg(), m.zn(), m.zm(), m.size.bits())));
    let run = effect!(|cpu, op| {
        cpu.p(op.g).to_mask(op.size, cpu.scratch(0));
        op.ternary().run(cpu.z(op.d), cpu.scratch(0), cpu.z(op.n), cpu.z(op.m));
    });
    Some(i.op(run).with(histogram::histcnt(i.size())?))
}

fn search<const FOUND: bool>(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let found = occurs_in_segment(m.zn(), m.zm());
        m.conclude(if FOUND { found } else { !found });
    });
    let run = effect!(|cpu, op| {
        op.binary().run(cpu.scratch(0), cpu.z(op.n), cpu.z(op.m));
        let found = Predicate::from_mask(op.size, cpu.scratch(0));
        conclude(cpu, op, if FOUND { found } else { found ^ Predicate::all(op.size, cpu.vl()) });
    });
    Some(i.op(run).with(histogram::matches(i.size())?))
}

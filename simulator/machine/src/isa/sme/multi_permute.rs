//! Moves of lanes among two or four vectors: `sel`, `zip` and `uzp`.

use svesim_lanes::{Counter, VectorLength, interleave as lanes, select};
use svesim_meaning::vector::{deinterleave, interleave};
use svesim_meaning::{Bits, Failure, Value, predicate};

use super::multi_forms::{
    COUNT, SME2, count, counted, gather, spread, write_across, write_each, write_group,
};
use crate::op::{Op, effect};
use crate::table::{Decoded, families};

families! {
    {
        bits("11000001 size:2 1 zm:4 four 100 pg:3 zn:4 0 zd:4 0"),
        define(COUNT), when("four == 0 || zd[0]:zn[0]:zm[0] == 0"),
        syntax("{<z 2*zd>.<T> * count}, <counter pg+8>, {<z 2*zn>.<T> * count}, {<z 2*zm>.<T> * count}"),
        needs(SME2);
        "sel" "" => choose;
    }
    {
        bits("11000001 sz:2 1 zm:5 11010 q zn:5 zd:4 apart"),
        when("q == 0 || sz == 0"), define("size = sz + 4*q"), define("count = 2"),
        syntax("{<z 2*zd>.<T> * 2}, <zn>.<T>, <zm>.<T>"),
        needs(SME2);
        "zip" "apart=0" => rearrange;
        "uzp" "apart=1" => rearrange;
    }
    {
        bits("11000001 sz:2 1 1011 q 111000 zn:3 00 zd:3 apart 0"),
        when("q == 0 || sz == 0"), define("size = sz + 4*q"), define("count = 4"),
        syntax("{<z 4*zd>.<T> * 4}, {<z 4*zn>.<T> * 4}"),
        needs(SME2);
        "zip" "apart=0" => rearrange;
        "uzp" "apart=1" => rearrange;
    }
}

fn choose(i: &Decoded) -> Option<Op> {
    i.means(|m| {
        let mask = predicate::of_counter(m.counter(m.g), m.vl, m.size, count(i).into());
        write_each(i, m, &|at| {
            let (a, b) = (m.z(m.n + at, m.size), m.z(m.m + at, m.size));
            let start = usize::from(at) * a.lanes();
            mask.slice(start..start + a.lanes()).choose(a, b)
        });
    });
    let run = effect!(|cpu, op| for at in 0..op.aux {
        let pg = Counter::from_register(cpu.p(op.g)).predicate(cpu.vl(), at.into());
        select::select(cpu.z(op.d + at), &pg, op.size, cpu.z(op.n + at), cpu.z(op.m + at));
    });
    Some(counted(i, run))
}

/// `zip`, or `uzp` if the row takes lanes `apart`.
fn rearrange(i: &Decoded) -> Option<Op> {
    let (size, count, apart) = (i.size(), usize::from(count(i)), i.flag("apart"));
    let general = i.general(|m| {
        let sources =
            Vec::from_iter((0..count as u8).map(|at| m.z(source(m, count as u8, at), size)));
        if !m.vl.lanes(size).is_multiple_of(count) {
            let what = "permutes more vectors than each has lanes";
            Value::truth(true).fail(Failure::Undefined(what.into()));
        } else if apart {
            write_group(m, &deinterleave(Value::concatenate(&sources), count));
        } else {
            write_across(m, interleave(&sources));
        }
    });
    if count * size.bytes() > VectorLength::MIN.bytes() {
        return general;
    }
    let run = effect!(|cpu, op| spread(cpu, op, gather(cpu, op.aux, |at| source(op, op.aux, at))));
    let kernel = if apart { lanes::deinterleave } else { lanes::interleave };
    Some(counted(i, run).with(kernel(size, count)?))
}

/// Four sources are a group, and two are Zn and Zm.
#[inline(always)]
fn source(op: &Op, count: u8, at: u8) -> u8 {
    if count == 2 && at == 1 { op.m } else { op.n + at }
}

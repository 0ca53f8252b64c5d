//! Calls to SME's intrinsics, in the shapes that llc has to work at: lists of registers, and
//! indices with offsets to fold. Floats are computed with only into ZA, where a NaN is the default.

use super::interface::Interface;
use super::steps::{filled, read_some, row_bytes};
use crate::frames::Body;
use crate::shared::{Element, Header, Shape, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Uses {
    Nothing,
    ReadsZa,
    WritesZa,
    ReadsZt0,
}
use Uses::{Nothing, ReadsZa, ReadsZt0, WritesZa};

const B: Element = Element::Int(8);
const H: Element = Element::Int(16);
const S: Element = Element::Int(32);
const D: Element = Element::Int(64);
const INTEGERS: &[Element] = &[B, H, S, D];
const ANY: &[Element] = &[B, H, S, D, Element::Half, Element::Float, Element::Double];
const HALVES: &[Element] = &[Element::Half, Element::BFloat];

/// Names, the feature, the state, the lanes of the overloaded type, and a letter for each argument.
/// A digit at the end counts the results.
///
/// | Letter | Argument |
/// |---|---|
/// | `v` `b` `p` `c` | a vector, one of bytes, a predicate, a counter |
/// | `t` `w` `d` | a tile of the lanes' size, of words, of doublewords |
/// | `s` `i` `z` `o` | a slice, an index of 0 or 1, a set of tiles, zero |
/// | `r` `m` | a pointer to four vectors that are read, or to some that are modified |
type Row = (&'static str, &'static str, Uses, &'static [Element], &'static str);

const ROWS: &[Row] = &[
    ("sme.zero", "sme", WritesZa, &[], "z"),
    ("sme.read.horiz sme.read.vert", "sme", ReadsZa, ANY, "vpts1"),
    ("sme.write.horiz sme.write.vert", "sme", WritesZa, ANY, "tspv"),
    ("sme.ld1?.horiz sme.ld1?.vert", "sme", WritesZa, INTEGERS, "prts"),
    ("sme.st1?.horiz sme.st1?.vert", "sme", ReadsZa, INTEGERS, "pmts"),
    ("sme.addha sme.addva", "sme", WritesZa, &[S], "tppv"),
    ("sme.mopa sme.mops", "sme", WritesZa, &[Element::Float], "tppvv"),
    ("sme.mopa sme.mops", "sme-f64f64", WritesZa, &[Element::Double], "tppvv"),
    ("sme.mopa.wide sme.mops.wide", "sme", WritesZa, HALVES, "wppvv"),
    ("sme.smopa.wide sme.umops.wide sme.usmopa.wide", "sme", WritesZa, &[B], "wppvv"),
    ("sme.umopa.wide sme.sumops.wide", "sme-i16i64", WritesZa, &[H], "dppvv"),
    ("sme.read.hor.vg2 sme.read.ver.vg2", "sme2", ReadsZa, ANY, "ts2"),
    ("sme.read.hor.vg4 sme.read.ver.vg4", "sme2", ReadsZa, &[B, H, S], "ts4"),
    ("sme.write.hor.vg2 sme.write.ver.vg2", "sme2", WritesZa, ANY, "tsvv"),
    ("sme.write.hor.vg4 sme.write.ver.vg4", "sme2", WritesZa, &[B, H, S], "tsvvvv"),
    ("sme.read.vg1x2", "sme2", ReadsZa, ANY, "s2"),
    ("sme.read.vg1x4", "sme2", ReadsZa, ANY, "s4"),
    ("sme.write.vg1x4", "sme2", WritesZa, ANY, "svvvv"),
    ("sme.add.za32.vg1x2 sme.sub.za32.vg1x2", "sme2", WritesZa, &[S, Element::Float], "svv"),
    ("sme.add.write.single.za.vg1x4", "sme2", WritesZa, &[S], "svvvvv"),
    ("sme.fmla.vg1x4 sme.fmls.vg1x4", "sme2", WritesZa, &[Element::Float], "svvvvvvvv"),
    ("sme.fmla.lane.vg1x2", "sme2", WritesZa, &[Element::Float], "svvvi"),
    ("sme.fmlal.single.vg2x2 sme.fdot.single.za32.vg1x2", "sme2", WritesZa, HALVES, "svvv"),
    ("sme.smlal.lane.vg2x1 sme.umlsl.lane.vg2x1", "sme2", WritesZa, &[H], "svvi"),
    ("sme.smla.za32.vg4x2 sme.usdot.za32.vg1x2", "sme2", WritesZa, &[B], "svvvv"),
    ("sme.udot.lane.za32.vg1x4 sme.svdot.lane.za32.vg1x4", "sme2", WritesZa, &[B], "svvvvvi"),
    ("sme.umla.za32.single.vg4x1", "sme2", WritesZa, &[B], "svv"),
    ("sme.luti2.lane.zt sme.luti4.lane.zt", "sme2", ReadsZt0, &[B, H, S], "obi1"),
    ("sme.luti2.lane.zt.x2 sme.luti4.lane.zt.x2", "sme2", ReadsZt0, &[B, H, S], "obi2"),
    ("sme.luti2.lane.zt.x4 sme.luti4.lane.zt.x4", "sme2", ReadsZt0, &[H, S], "obi4"),
    ("sve.smax.single.x2 sve.add.single.x2 sve.urshl.single.x2", "sme2", Nothing, INTEGERS, "vvv2"),
    ("sve.umin.x4 sve.sqdmulh.vgx4", "sme2", Nothing, INTEGERS, "vvvvvvvv4"),
    ("sve.sclamp.single.x2 sve.smin.x2", "sme2", Nothing, INTEGERS, "vvvv2"),
    ("sve.zip.x2 sve.uzp.x2", "sme2", Nothing, ANY, "vv2"),
    ("sve.zip.x4 sve.uzp.x4", "sme2", Nothing, &[B, H, S], "vvvv4"),
    ("sve.sel.x2", "sme2", Nothing, ANY, "cvvvv2"),
    ("sve.ld1.pn.x2 sve.ldnt1.pn.x2", "sme2", Nothing, ANY, "cr2"),
    ("sve.ld1.pn.x4", "sme2", Nothing, ANY, "cr4"),
    ("sve.st1.pn.x2", "sme2", Nothing, ANY, "vvcm"),
    ("sme.readz.horiz sme.readz.vert", "sme2p1", WritesZa, ANY, "ts1"),
    ("sme.readz.horiz.x2 sme.readz.vert.x2", "sme2p1", WritesZa, ANY, "ts2"),
    ("sme.readz.x4", "sme2p1", WritesZa, ANY, "s4"),
    ("sme.zero.za64.vg1x2 sme.zero.za64.vg2x1 sme.zero.za64.vg4x4", "sme2p1", WritesZa, &[], "s"),
];

/// One call, which the function's state and features allow.
pub fn call(body: &mut Body, interface: Interface, header: &Header) {
    let weight = |row: &Row| match row.2 {
        _ if !header.has(row.1) => 0,
        Nothing => 1,
        ReadsZa => 3 * u32::from(interface.za.may_read()),
        WritesZa => 2 * u32::from(interface.za.may_write()),
        ReadsZt0 => 4 * u32::from(interface.zt0.may_read()),
    };
    let rows = Vec::from_iter(ROWS.iter().map(|row| (weight(row), row)).filter(|it| it.0 != 0));
    if rows.is_empty() {
        return;
    }
    let &(names, _, _, lanes, signature) = body.dice.weighted(&rows);
    let lane = if lanes.is_empty() { B } else { body.dice.pick(lanes) };
    let (ty, name) = (register(lane), body.dice.pick(&Vec::from_iter(names.split(' '))));
    let letters = signature.trim_end_matches(char::is_numeric);
    let arguments = Vec::from_iter(letters.chars().map(|letter| argument(body, letter, ty)));
    let overloads = Vec::from_iter((!lanes.is_empty() && !name.contains('?')).then_some(ty));
    let size = ["b", "h", "w", "d"][(lane.bits() / 8).ilog2() as usize];
    let (name, given) =
        (format!("aarch64.{}", name.replace('?', size)), Vec::from_iter(&arguments));
    match signature[letters.len()..].parse() {
        Err(_) => body.w.call_void(&name, &overloads, &given),
        Ok(1) => body.live.push(body.w.call(&name, &overloads, ty, &given)),
        Ok(count) => {
            let all = body.w.call_struct(&name, &overloads, &vec![ty; count], &given);
            (0..count).for_each(|at| body.live.push(body.w.field(&all, at)));
        }
    }
    if let Some(at) = letters.find('m') {
        let bytes = row_bytes(body);
        read_some(body, &arguments[at], &bytes);
    }
}

fn register(lane: Element) -> Type {
    Shape::Scalable(128 / lane.bits()).of(lane)
}

fn argument(body: &mut Body, letter: char, ty: Type) -> Value {
    let below =
        |body: &mut Body, limit: u32| Type::I32.splat(body.dice.below(limit as usize) as i128);
    match letter {
        'v' => body.any_value(ty),
        'b' => body.any_value(register(B)),
        'p' if body.dice.percent(40) => ty.mask().splat(1),
        'p' => body.derive(ty.mask()),
        'c' => {
            let (name, end) =
                (format!("aarch64.sve.whilelo.c{}", ty.bits()), body.bits_of_digest(63));
            body.w.call(
                &name,
                &[],
                Element::Counter.scalar(),
                &[&Type::I64.zero(), &end, &Type::I32.splat(4)],
            )
        }
        't' => below(body, ty.bits() / 8),
        'w' => below(body, 4),
        'd' => below(body, 8),
        'i' => below(body, 2),
        'z' => below(body, 256),
        'o' => Type::I32.zero(),
        's' if body.dice.percent(10) => below(body, 20),
        's' => {
            let (base, offset) = (
                body.any_value(Type::I32),
                body.dice.pick(&[0, 1, 2, 3, 4, 6, 7, 8, 12, 14, 15, 16, -1]),
            );
            body.w.binary("add", &base, &Type::I32.splat(offset))
        }
        _ => filled(body, 1024),
    }
}

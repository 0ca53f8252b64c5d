//! Loads and stores, contiguous and not, with addresses and extensions that fold into them.

use super::call;
use super::operands::{predicate, vector};
use crate::shared::{Pool, Type, Value};

/// The type in memory: `ty`, or sometimes narrower integers.
fn stored_type(p: &mut Pool, ty: Type) -> Type {
    let bits = p.dice.pick(&[8, 16, 32, 64, 64, 64]);
    if ty.element.is_int() { ty.with_bits(bits.min(ty.bits())) } else { ty }
}

/// The end of a gather's or a scatter's name, and its small offsets.
fn offsets(p: &mut Pool, ty: Type, stored: Type) -> (String, Value) {
    let lanes = ty.with_bits(ty.bits());
    let is_scaled = stored.bits() > 8 && p.dice.percent(70);
    let extension = if ty.bits() == 32 { p.dice.pick(&[".sxtw", ".uxtw"]) } else { "" };
    let mut offsets = if p.dice.percent(45) {
        let lane = lanes.element.scalar();
        let [start, step] = [p.dice.pick(&[0, 1, 5]), p.dice.pick(&[1, 1, 1, 2, 0])];
        call(p, "index", &[lanes], lanes, &[&lane.splat(start), &lane.splat(step)])
    } else {
        let narrow = p.clean(ty.with_bits(8));
        p.w.resize(&narrow, ty.bits(), extension != ".uxtw" && p.dice.percent(50))
    };
    if !is_scaled && stored.bits() > 8 {
        offsets = p.w.binary("shl", &offsets, &lanes.splat(stored.align().ilog2().into()));
    }
    (format!("{extension}{}", if is_scaled { ".index" } else { "" }), offsets)
}

pub fn load(p: &mut Pool, ty: Type) -> Option<Value> {
    let stored = stored_type(p, ty);
    let (pg, address) = (predicate(p, ty.mask()), p.address(stored));
    let loaded = if ty.bits() >= 32 && p.dice.percent(45) {
        let (form, offsets) = offsets(p, ty, stored);
        call(p, &format!("ld1.gather{form}"), &[stored], stored, &[&pg, &address, &offsets])
    } else {
        let name =
            if stored == ty { p.dice.pick(&["ld1", "ld1", "ldnt1", "ld1rq"]) } else { "ld1" };
        call(p, name, &[stored], stored, &[&pg, &address])
    };
    Some(p.w.resize(&loaded, ty.bits(), p.dice.percent(50)))
}

pub fn store(p: &mut Pool, ty: Type) -> Option<Value> {
    let (stored, value) = (stored_type(p, ty), vector(p, ty));
    let value = p.w.resize(&value, stored.bits(), false);
    let (pg, address) = (predicate(p, ty.mask()), p.address(stored));
    if ty.bits() >= 32 && p.dice.percent(45) {
        let (form, offsets) = offsets(p, ty, stored);
        let name = format!("aarch64.sve.st1.scatter{form}");
        p.w.call_void(&name, &[stored], &[&value, &pg, &address, &offsets]);
    } else {
        let name = if stored == ty && p.dice.percent(25) { "stnt1" } else { "st1" };
        p.w.call_void(&format!("aarch64.sve.{name}"), &[stored], &[&value, &pg, &address]);
    }
    None
}

//! Accesses. Masks and addresses come only from values that are not poison.

use super::{Step, is_practical};
use crate::shared::{Pool, Shape, Type, Value, constant, is_regular, lanewise};

const STEPS: &[(u32, Step)] =
    &[(6, load), (5, store), (4, update), (2, through_memory), (1, histogram)];

pub fn any(p: &mut Pool, a: &Value) -> Option<Value> {
    if is_regular(a.ty) { p.dice.weighted(STEPS)(p, a) } else { None }
}

/// One pointer, or one for each lane.
fn place(p: &mut Pool, ty: Type) -> Value {
    if can_gather(p, ty) && p.dice.percent(35) { pointers(p, ty) } else { p.address(ty) }
}

fn can_gather(p: &Pool, ty: Type) -> bool {
    ty.is_vector() && ty.lanes() <= 16 && ty.shape != Shape::Scalable(1) && !p.header.streaming
}

fn pointers(p: &mut Pool, ty: Type) -> Value {
    let (base, wide) = (p.pointer(), ty.with_bits(64));
    let mut index = if p.dice.percent(25) {
        let step = p.w.call("stepvector", &[wide], wide, &[]);
        p.w.binary("mul", &step, &wide.splat(p.dice.pick(&[1, 2, 3, -1, 64, 1 << 20])))
    } else {
        let bits = p.dice.pick(&[8, 8, 16, 32, 32]);
        let narrow = p.clean(ty.with_bits(bits));
        // A narrow index is sign-extended by the `getelementptr` itself.
        if p.dice.percent(20) { narrow } else { p.w.resize(&narrow, 64, p.dice.percent(50)) }
    };
    if p.dice.percent(25) {
        let opcode = p.dice.pick(&["add", "shl", "and", "sub"]);
        index = p.w.binary(opcode, &index, &index.ty.splat(p.dice.within(1..=3).into()));
    }
    let stride = Type::int((ty.bits() * p.dice.pick(&[1, 1, 1, 2])).min(64));
    if stride.bits() > 8 && index.ty == wide && p.dice.percent(10) {
        // Scaling shifts these bits out, so unlike indices give one address.
        let any = p.clean(wide);
        let lost = p.w.binary("shl", &any, &wide.splat((64 - stride.align().ilog2()).into()));
        let index = p.w.binary("xor", &index, &lost);
        return p.w.gep("", stride, &base, &index);
    }
    p.w.gep(p.dice.pick(&["", "inbounds"]), stride, &base, &index)
}

fn masked_load(p: &mut Pool, a: &Value, place: &Value, mask: &Value) -> Value {
    let passthru = match p.dice.below(6) {
        0 | 1 => a.ty.zero(),
        2 => constant(p.dice, a.ty),
        3 => {
            let loaded = p.w.masked_load(place, mask, &a.ty.poison());
            return p.w.select(mask, &loaded, a);
        }
        _ => a.clone(),
    };
    p.w.masked_load(place, mask, &passthru)
}

fn load(p: &mut Pool, a: &Value) -> Option<Value> {
    a.ty.is_vector().then(|| {
        let (place, mask) = (place(p, a.ty), p.mask(a.ty.shape));
        let loaded = masked_load(p, a, &place, &mask);
        let wide = a.ty.with_bits(a.ty.bits() * p.dice.pick(&[1, 2, 2, 4]));
        if a.ty.element.is_int() && is_practical(wide) {
            return p.w.resize(&loaded, wide.bits(), p.dice.percent(50));
        }
        loaded
    })
}

fn store(p: &mut Pool, a: &Value) -> Option<Value> {
    let bits =
        if a.ty.element.is_int() { a.ty.bits() / p.dice.pick(&[1, 1, 2, 4]) } else { a.ty.bits() };
    let value = p.w.resize(a, bits.max(8), false);
    let place = place(p, value.ty);
    if place.ty.is_vector() || (a.ty.is_vector() && p.dice.percent(75)) {
        let mask = p.mask(a.ty.shape);
        p.w.masked_store(&value, &place, &mask);
    } else {
        p.w.store(&value, &place);
    }
    None
}

/// A load and a store at one place, perhaps under one mask, with the load's use after the store.
fn update(p: &mut Pool, a: &Value) -> Option<Value> {
    a.ty.is_vector().then(|| {
        let (place, mask) = (place(p, a.ty), p.mask(a.ty.shape));
        let second = if p.dice.percent(70) { mask.clone() } else { p.mask(a.ty.shape) };
        if p.dice.percent(35) {
            p.w.masked_store(a, &place, &second);
            let b = p.partner(a);
            return masked_load(p, &b, &place, &mask);
        }
        let old = p.w.masked_load(&place, &mask, &p.dice.pick(&[a.ty.zero(), a.clone()]));
        let is_exchange = p.dice.percent(50);
        let new = if is_exchange { a.clone() } else { lanewise::binary(&mut p.w, p.dice, &old, a) };
        p.w.masked_store(&new, &place, &second);
        let b = p.partner(a);
        p.w.select(&mask, &old, &b)
    })
}

/// Stores a value and loads it again, whole or in part, sometimes on the stack.
fn through_memory(p: &mut Pool, a: &Value) -> Option<Value> {
    let on_stack = p.dice.percent(40);
    let slot =
        if on_stack { p.w.emit(Type::PTR, format!("alloca {}", a.ty)) } else { p.address(a.ty) };
    p.w.store(a, &slot);
    let lane = a.ty.element.scalar();
    let loaded = match p.dice.below(4) {
        0 => {
            let index = p.lane_index(a.ty, false);
            let at = p.w.gep("inbounds", lane, &slot, &index);
            p.w.load(lane, &at)
        }
        1 if a.ty.bits() > 8 => p.w.load(a.ty.with_bits(a.ty.bits() / 2), &slot),
        2 => {
            let b = p.other(lane, a);
            p.w.store(&b, &slot);
            p.w.load(a.ty, &slot)
        }
        _ => p.w.load(a.ty, &slot),
    };
    Some(if p.w.is_tainted(a) { p.w.taint(loaded) } else { loaded })
}

fn histogram(p: &mut Pool, a: &Value) -> Option<Value> {
    let selectable = matches!(a.ty.shape, Shape::Scalable(2 | 4)) && p.header.has("sve2");
    if selectable && a.ty.element.is_int() {
        let (buckets, mask) = (pointers(p, a.ty), p.mask(a.ty.shape));
        let ty = a.ty.element.scalar();
        let step = if p.dice.percent(50) { ty.splat(1) } else { p.other(ty, a) };
        p.w.call_void(
            "experimental.vector.histogram.add",
            &[buckets.ty, ty],
            &[&buckets, &step, &mask],
        );
    }
    None
}

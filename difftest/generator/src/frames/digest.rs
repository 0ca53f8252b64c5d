//! Folds values of any type into 64 bits, and makes values of any type from those. Floats are only
//! moved, never computed with, so every bit of every value is defined.

use crate::Dice;
use crate::shared::{Type, Value, Writer};

/// Integers in the shape of `ty`, that fill a register if `ty` is a predicate.
fn integers(ty: Type) -> Type {
    ty.with_bits(if ty.is_vector() && ty.bits() == 1 { 128 / ty.lanes() } else { ty.bits() })
}

/// 1, 3, 5 and so on, which tells lanes apart and loses no bit of a product.
fn odd_steps(w: &mut Writer, ty: Type) -> Value {
    let steps = w.call("stepvector", &[ty], ty, &[]);
    let even = w.binary("shl", &steps, &ty.splat(1));
    w.binary("or", &even, &ty.splat(1))
}

pub fn absorb(w: &mut Writer, digest: &Value, value: &Value) -> Value {
    let ty = integers(value.ty);
    let mut bits = match value.ty.element.is_float() {
        true => w.cast("bitcast", value, ty),
        false => w.resize(value, ty.bits(), false),
    };
    if ty.is_vector() {
        let weights = odd_steps(w, ty);
        let weighted = w.binary("mul", &bits, &weights);
        bits = w.call("vector.reduce.add", &[ty], ty.element.scalar(), &[&weighted]);
    } else if ty.bits() > 64 {
        let high = w.binary("lshr", &bits, &ty.splat(64));
        bits = w.binary("sub", &bits, &high);
    }
    let bits = w.resize(&bits, 64, true);
    let rotated = w.intrinsic("fshl", &[digest, digest, &Type::I64.splat(7)]);
    w.binary("add", &rotated, &bits)
}

pub fn derive(w: &mut Writer, dice: &mut Dice, digest: &Value, to: Type) -> Value {
    let ty = integers(to);
    let mixed = w.binary("mul", digest, &Type::I64.splat((dice.bits() | 1).into()));
    let turned = w.intrinsic("bswap", &[&mixed]);
    let lane = w.resize(&turned, ty.bits(), true);
    let mut bits = w.splat(&lane, ty);
    if ty.is_vector() {
        let steps = odd_steps(w, ty);
        bits = w.binary("mul", &bits, &steps);
    }
    match to {
        _ if to == ty => bits,
        _ if to.element.is_float() => w.cast("bitcast", &bits, to),
        _ => w.compare("slt", &bits, &ty.zero()),
    }
}

//! Cutting and joining. A cut goes as deep as it can, so a lane is one term at whatever size a
//! register was worked on.

use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Primitive};

use crate::bounds::{signed, span_of_sum};
use crate::term::TABLE;
use crate::{Op, Term};

/// A cut recurses, and so stops at terms that are deeper than this.
const DEEPEST: u32 = 1500;

pub(super) fn shift(operation: Primitive, a: Term, amount: Term) -> Term {
    let bits = a.width();
    match (operation, amount.known().map(|it| it.min(bits.into()) as u32)) {
        _ if a.is_false() => a,
        (_, None) => Term::raw(Op::Binary(operation), &[a, amount], bits),
        (Primitive::Ashr, Some(by)) => a.extract(by.min(bits - 1), (bits - by).max(1)).sext(bits),
        (_, Some(by)) if by == bits => a.like(0),
        (Primitive::Shl, Some(by)) => Term::sum(bits, [(a, 1 << by)], 0),
        (_, Some(by)) => a.extract(by, bits - by).zext(bits),
    }
}

pub(super) fn extract(from: Term, low: u32, bits: u32) -> Term {
    let bounds = from.bounds().extract(low, bits);
    if bits == from.width() {
        return from;
    } else if bounds.least == bounds.most {
        return Term::number(bits, bounds.least);
    } else if let Some(value) = from.known() {
        return Term::number(bits, value >> low);
    }
    let key = (from, low, bits);
    let known = TABLE.with_borrow(|table| table.extracts.get(&key).copied());
    let piece = known.unwrap_or_else(|| {
        let piece =
            pushed(from, low, bits).unwrap_or_else(|| Term::raw(Op::Extract(low), &[from], bits));
        // A variable's bounds are what a solver assumes, and not what follows.
        if piece.with(|node| node.operands.is_empty()) { piece } else { piece.within(bounds) }
    });
    TABLE.with_borrow_mut(|table| {
        table.extracts.insert(key, piece);
        table.origins.insert(piece, (from, low));
    });
    piece
}

fn pushed(from: Term, low: u32, bits: u32) -> Option<Term> {
    let node = Some(from.node()).filter(|it| it.depth < DEEPEST)?;
    let (it, cut) = (&node.operands, |of: Term| of.extract(low, bits));
    Some(match &node.op {
        Op::Extract(more) => it[0].extract(low + more, bits),
        Op::Not => !cut(it[0]),
        Op::Choose => it[0].choose(cut(it[1]), cut(it[2])),
        Op::Binary(bitwise @ (Primitive::And | Primitive::Or | Primitive::Xor)) => {
            cut(it[0]).primitive(*bitwise, cut(it[1]))
        }
        Op::Binary(Primitive::Mul) if low == 0 => cut(it[0]) * cut(it[1]),
        Op::SignExtend => {
            let start = low.min(it[0].width() - 1);
            it[0].extract(start, bits.min(it[0].width() - start)).sext(bits)
        }
        Op::Concat => {
            let starts =
                it.iter().scan(0, |end, it| Some(std::mem::replace(end, *end + it.width())));
            let pieces = it.iter().zip(starts).filter_map(|(part, start)| {
                let (first, end) = (low.max(start), (low + bits).min(start + part.width()));
                (first < end).then(|| part.extract(first - start, end - first))
            });
            concat(&Vec::from_iter(pieces))
        }
        Op::Sum(factors, constant) if low == 0 => {
            let parts = it.iter().zip(factors.iter()).filter(|it| it.1 & ones(bits) != 0);
            Term::sum(bits, parts.map(|(&it, &by)| (cut(it), by)), *constant)
        }
        // Where the parts have no bit in common, nothing carries.
        Op::Sum(factors, constant) => {
            let (mut taken, mut piece) = (*constant, Term::number(bits, constant >> low));
            for (part, by) in it.iter().zip(factors.iter()) {
                let mask = part.bounds().mask << by.trailing_zeros();
                (by.is_power_of_two() && mask & taken == 0).then_some(())?;
                taken |= mask;
            }
            for (&part, by) in it.iter().zip(factors.iter()) {
                piece = piece
                    | match low.checked_sub(by.ilog2()) {
                        Some(start) => part.extract(start, bits),
                        None => part.trunc(bits).shl((by.ilog2() - low).min(bits)),
                    };
            }
            piece
        }
        _ => return None,
    })
}

/// The two as one, if they were cut from one term side by side.
fn joined(low: Term, high: Term) -> Option<Term> {
    let bits = low.width() + high.width();
    match (low.known(), high.known()) {
        (Some(a), Some(b)) => return Some(Term::number(bits, b << low.width() | a)),
        (None, None) => {}
        _ => return None,
    }
    let written =
        high.with(|it| if let Op::Extract(at) = it.op { Some((it.operands[0], at)) } else { None });
    let noted = TABLE.with_borrow(|table| table.origins.get(&high).copied());
    // Cutting a concatenation would only come back here.
    let mut origins =
        [noted, written].into_iter().flatten().filter(|it| it.0.with(|it| it.op != Op::Concat));
    origins.find_map(|(whole, at)| {
        let start = at.checked_sub(low.width())?;
        let is_whole = bits == whole.width();
        let is_plain = is_whole || written == Some((whole, at));
        (is_plain && whole.extract(start, low.width()) == low).then(|| whole.extract(start, bits))
    })
}

/// The term that all of these were cut from, in this order.
fn restored(parts: &[Term], bits: u32) -> Option<Term> {
    let origin = |it: &Term| TABLE.with_borrow(|table| table.origins.get(it).copied());
    let (whole, _) = parts.iter().rev().filter_map(origin).find(|it| it.0.width() == bits)?;
    let mut starts =
        parts.iter().scan(0, |end, it| Some((*it, std::mem::replace(end, *end + it.width()))));
    let cut = |at, bits| TABLE.with_borrow(|table| table.extracts.get(&(whole, at, bits)).copied());
    let is_there = |(part, at): (Term, u32)| match part.known() {
        Some(value) => {
            whole.bounds().extract(at, part.width()) == Term::number(part.width(), value).bounds()
        }
        None => cut(at, part.width()) == Some(part),
    };
    starts.all(is_there).then_some(whole)
}

pub(super) fn concat(parts: &[Term]) -> Term {
    let bits: u32 = parts.iter().map(|it| it.width()).sum();
    assert!(bits <= 128);
    let is_extension = parts.len() == 2 && parts[1].is_false();
    if let Some(whole) = (parts.len() > 1 && !is_extension).then(|| restored(parts, bits)).flatten()
    {
        return whole;
    }
    let mut flat: Vec<Term> = Vec::new();
    for part in parts {
        let node = part.node();
        for &(mut piece) in
            if node.op == Op::Concat { &node.operands[..] } else { std::slice::from_ref(part) }
        {
            while let Some(whole) = flat.last().and_then(|&low| joined(low, piece)) {
                flat.pop();
                piece = whole;
            }
            flat.push(piece);
        }
    }
    match flat[..] {
        [only] => only,
        [low, ..] if low.known().is_some() => {
            let high = concat(&flat[1..]).zext(bits);
            Term::sum(bits, [(high, 1 << low.width())], low.known().unwrap_or(0))
        }
        [low, high] if high.is_false() => {
            extended(low, bits, false).unwrap_or_else(|| Term::raw(Op::Concat, &flat, bits))
        }
        _ => Term::raw(Op::Concat, &flat, bits),
    }
}

pub(super) fn sign_extend(a: Term, bits: u32) -> Term {
    match (a.known(), a.of(&Op::SignExtend)) {
        (Some(value), _) => Term::number(bits, signed(value, a.width()) as u128),
        (_, Some([inner])) => inner.sext(bits),
        _ if a.signed_span().0 >= 0 => a.zext(bits),
        _ => extended(a, bits, true).unwrap_or_else(|| Term::raw(Op::SignExtend, &[a], bits)),
    }
}

/// An extension moves into a sum that does not wrap, and into a choice against zero.
fn extended(a: Term, bits: u32, is_signed: bool) -> Option<Term> {
    let node = Some(a.node()).filter(|it| it.depth < DEEPEST)?;
    if let Some((condition, inner)) = a.gated() {
        return Some(condition.select(inner.extend(bits, is_signed), 0));
    }
    let (parts, constant) = matches!(node.op, Op::Sum(..)).then(|| a.parts())?;
    let span = |it: Term| if is_signed { Some(it.signed_span()) } else { it.unsigned_span() };
    let (least, most) = span_of_sum(parts.iter().copied(), constant, node.bits, span)?;
    let top = node.bits - u32::from(is_signed);
    // A sum that is known to be small cannot have come round from further off.
    let laps =
        a.unsigned_span().and_then(|it| Some((it.1.checked_sub(least)?, most.checked_sub(it.0)?)));
    let is_known = !is_signed && laps.is_some_and(|it| it.0.max(it.1) >> top == 0);
    (is_known || least >> top >= -i128::from(is_signed) && most >> top <= 0).then(|| {
        let wide = |value| signed(value, node.bits) as u128;
        let parts = parts.iter().map(|&(it, by)| (it.extend(bits, is_signed), wide(by)));
        let sum = Term::sum(bits, parts, wide(constant));
        if is_known && matches!(sum.node().op, Op::Sum(..)) { sum.within(a.bounds()) } else { sum }
    })
}

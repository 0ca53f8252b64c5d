//! Comparisons.

use svesim_lanes::{Bits, Primitive};

use super::sum;
use crate::bounds::length;
use crate::{Op, Term};

/// The width from which both are only extended with zeros.
fn narrower(a: Term, b: Term) -> Option<u32> {
    let is_extended = |it: Term| it.with(|node| matches!(node.op, Op::Constant(_) | Op::Concat));
    let own = |it: Term| match it.node() {
        node if node.op == Op::Concat => {
            let top = node.operands[node.operands.len() - 1];
            node.bits - if top.is_false() { top.width() } else { 0 }
        }
        _ => length(it.bounds().most),
    };
    (is_extended(a) && is_extended(b)).then(|| own(a).max(own(b))).filter(|&it| it < a.width())
}

/// Likewise with their signs.
fn narrower_signed(a: Term, b: Term) -> Option<u32> {
    let bits =
        [a, b].iter().filter_map(|it| it.of(&Op::SignExtend)).map(|[it]| it.width()).max()?;
    let fits = |it: &Term| {
        let (least, most) = it.signed_span();
        least >> (bits - 1) >= -1 && most >> (bits - 1) <= 0
    };
    [a, b].iter().all(fits).then_some(bits)
}

/// The bits of two indices that are left in offsets with one scale.
fn unscaled(a: Term, b: Term) -> Option<(Term, Term)> {
    let (ours, theirs) = (a.node(), b.node());
    let (Op::Sum(by, _), &[x], &[y]) = (&ours.op, &ours.operands[..], &theirs.operands[..]) else {
        return None;
    };
    let kept = ours.bits - by[0].trailing_zeros();
    (ours.op == theirs.op).then(|| (x.trunc(kept), y.trunc(kept)))
}

pub(super) fn equal(a: Term, b: Term) -> Term {
    let (a, b) = if a.known().is_some() { (b, a) } else { (a, b) };
    let (x, y) = (a.bounds(), b.bounds());
    if a == b || x.most < y.least || y.most < x.least || b.known().is_some_and(|it| !x.holds(it)) {
        return Term::truth(a == b);
    }
    if a.width() == 1 {
        return !(a ^ b);
    }
    if let Some([_, a, b]) = sum::common(a, b) {
        return a.equals(b);
    }
    if let Some((a, b)) = unscaled(a, b) {
        return a.equals(b);
    }
    if let Some(bits) = narrower(a, b).or_else(|| narrower_signed(a, b)) {
        return a.trunc(bits).equals(b.trunc(bits));
    }
    if b.known().is_some() {
        let node = a.node();
        match (&node.op, &node.operands[..]) {
            (Op::Sum(_, constant @ 1..), _) => return (a - *constant).equals(b - *constant),
            (Op::Sum(by, _), &[x, y])
                if b.is_false() && by[0] & by[1] & 1 == 1 && (x * by[0] + x * by[1]).is_false() =>
            {
                return x.equals(y);
            }
            (Op::Not, &[inner]) => return inner.equals(!b),
            (Op::Choose, &[condition, x, y])
                if x.known().or(y.known()).is_some() && node.depth < 64 =>
            {
                return condition.choose(x.equals(b), y.equals(b));
            }
            _ if x.mask.is_power_of_two() => {
                return a.bit(x.mask.ilog2()).equals(b.bit(x.mask.ilog2()));
            }
            _ => {}
        }
    }
    Term::raw(Op::Binary(Primitive::Eq), &[a.min(b), a.max(b)], 1)
}

pub(super) fn below(a: Term, b: Term) -> Term {
    let (x, y) = (a.bounds(), b.bounds());
    match narrower(a, b) {
        _ if a == b || x.least >= y.most => Term::truth(false),
        _ if x.most < y.least => Term::truth(true),
        _ if a.is_false() => b.differs(0),
        _ if b.known() == Some(1) => a.equals(0),
        _ if a.width() == 1 => !a & b,
        Some(bits) => a.trunc(bits).ult(b.trunc(bits)),
        None => Term::raw(Op::Binary(Primitive::Ult), &[a, b], 1),
    }
}

pub(super) fn less(a: Term, b: Term) -> Term {
    let (x, y) = (a.signed_span(), b.signed_span());
    match narrower_signed(a, b) {
        _ if a == b || x.0 >= y.1 => Term::truth(false),
        _ if x.1 < y.0 => Term::truth(true),
        _ if x.0 >= 0 && y.0 >= 0 => a.ult(b),
        _ if b.is_false() => a.bit(a.width() - 1),
        _ if x == (-1, -1) => !b.sign(),
        Some(bits) => a.trunc(bits).slt(b.trunc(bits)),
        None => Term::raw(Op::Binary(Primitive::Slt), &[a, b], 1),
    }
}

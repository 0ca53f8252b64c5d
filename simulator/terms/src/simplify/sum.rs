//! Sums and products. A sum is flat and in order, so all groupings of it are one term.

use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Primitive};

use crate::bounds::length;
use crate::{Bounds, Op, Term};

impl Term {
    /// The terms that it adds, each with its factor, and its constant.
    pub fn parts(self) -> (Vec<(Term, u128)>, u128) {
        self.with(|node| match &node.op {
            Op::Constant(value) => (Vec::new(), *value),
            Op::Sum(factors, constant) => {
                (node.operands.iter().copied().zip(factors.iter().copied()).collect(), *constant)
            }
            Op::Not if node.bits > 1 => {
                (vec![(node.operands[0], ones(node.bits))], ones(node.bits))
            }
            _ => (vec![(self, 1)], 0),
        })
    }

    pub fn sum(
        bits: u32,
        parts: impl IntoIterator<Item = (Term, u128)>,
        mut constant: u128,
    ) -> Self {
        let (mut all, mut pending) = (Vec::<(Term, u128)>::new(), Vec::from_iter(parts));
        while let Some((term, by)) = pending.pop() {
            let (inner, more) = term.parts();
            constant = constant.wrapping_add(more.wrapping_mul(by));
            for (term, factor) in inner {
                let factor = factor.wrapping_mul(by) & ones(bits);
                match without_top(term, factor.trailing_zeros()) {
                    Some(simpler) => pending.push((simpler, factor)),
                    None => all.push((term, factor)),
                }
            }
        }
        all.sort_by_key(|it| it.0);
        all.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 = kept.1.wrapping_add(next.1) & ones(bits);
            }
            next.0 == kept.0
        });
        all.retain(|it| it.1 != 0);
        let constant = constant & ones(bits);
        match all[..] {
            [] => Self::number(bits, constant),
            _ if bits == 1 => all.iter().fold(Self::number(1, constant), |odd, it| odd ^ it.0),
            [(only, 1)] if constant == 0 => only,
            [(only, by)] if by == ones(bits) && constant == by => Self::raw(Op::Not, &[only], bits),
            _ => {
                let (terms, factors): (Vec<_>, Vec<_>) = all.into_iter().unzip();
                Self::raw(Op::Sum(factors.into(), constant), &terms, bits)
            }
        }
    }
}

/// What an extension was cut from, if a factor shifts out its top `spare` bits anyway.
fn without_top(term: Term, spare: u32) -> Option<Term> {
    let low = match term.of(&Op::Concat) {
        _ if spare == 0 => return None,
        Some([low, high]) if high.is_false() => low,
        _ => term.of::<1>(&Op::SignExtend)?[0],
    };
    let is_cut = low.with(|node| matches!(node.op, Op::Extract(0) | Op::Sum(..)));
    let is_spare = is_cut && low.width() + spare >= term.width();
    is_spare.then(|| widened(low, term.width())).filter(|&it| it != term)
}

/// Some term of `bits` bits whose low bits these are.
fn widened(low: Term, bits: u32) -> Term {
    match low.of(&Op::Extract(0)) {
        Some([whole]) if whole.width() >= bits => whole.trunc(bits),
        _ if low.with(|node| matches!(node.op, Op::Sum(..))) => {
            let (parts, constant) = low.parts();
            let extended = |value| crate::bounds::signed(value, low.width()) as u128;
            let parts = parts.into_iter().map(|(it, by)| (widened(it, bits), extended(by)));
            Term::sum(bits, parts, extended(constant))
        }
        _ => Term::raw(Op::Concat, &[low, Term::number(bits - low.width(), 0)], bits),
    }
}

/// The bits that hold every signed value of a term.
fn signed_length(term: Term) -> u32 {
    let (least, most) = term.signed_span();
    1 + length((most.max(!most) | least.max(!least)) as u128)
}

pub(super) fn product(a: Term, b: Term) -> Term {
    let bits = a.width();
    for (x, y) in [(a, b), (b, a)] {
        match x.parts() {
            (parts, by) if parts.is_empty() => return Term::sum(bits, [(y, by)], 0),
            (parts, 0) if parts.len() == 1 && parts[0].1 != 1 => {
                return Term::sum(bits, [(parts[0].0 * y, parts[0].1)], 0);
            }
            _ => {}
        }
    }
    for (x, y) in [(a, b), (b, a)] {
        if let Some((condition, x)) = x.gated() {
            return condition.select(x * y, 0);
        }
        if x.bounds().most == 1 {
            return x.bit(0).select(y, 0);
        }
    }
    // At the least width that holds it, a product is the same term however it was extended.
    let lengths = [
        (length(a.bounds().most) + length(b.bounds().most), false),
        (signed_length(a) + signed_length(b), true),
    ];
    match lengths.into_iter().find(|it| it.0 < bits) {
        Some((narrow, signed)) => (a.trunc(narrow) * b.trunc(narrow)).extend(bits, signed),
        None => Term::raw(Op::Binary(Primitive::Mul), &[a.min(b), a.max(b)], bits),
    }
}

pub(super) fn quotient(a: Term, b: Term) -> Term {
    match length(a.bounds().most | b.bounds().most).max(1) {
        narrow if narrow < a.width() => a.trunc(narrow).udiv(b.trunc(narrow)).zext(a.width()),
        _ => Term::raw(Op::Binary(Primitive::Udiv), &[a, b], a.width()),
    }
}

/// What two sums have in common, and the rest of each.
pub(super) fn common(a: Term, b: Term) -> Option<[Term; 3]> {
    let is_sum = |it: Term| it.with(|node| matches!(node.op, Op::Sum(..)));
    if !is_sum(a) && !is_sum(b) {
        return None;
    }
    let ((ours, constant), (theirs, their_constant)) = (a.parts(), b.parts());
    let shared = Vec::from_iter(ours.into_iter().filter(|it| theirs.binary_search(it).is_ok()));
    (!shared.is_empty()).then(|| {
        let shared =
            Term::sum(a.width(), shared, if constant == their_constant { constant } else { 0 });
        [shared, a - shared, b - shared]
    })
}

impl Term {
    /// Values for `count` groups that all these are added into, as functions of `any`. They cover
    /// every grouping, and have the same sum. If that cannot wrap, neither can any group.
    pub fn groups(parts: &[Term], count: usize, mut any: impl FnMut(Bounds) -> Term) -> Vec<Term> {
        let bits = parts[0].width();
        let mut rest = Self::sum(bits, parts.iter().map(|&it| (it, 1)), 0);
        let span = parts.iter().map(|it| it.signed_span()).try_fold((0i128, 0i128), |sum, it| {
            Some((sum.0.checked_add(it.0.min(0))?, sum.1.checked_add(it.1.max(0))?))
        });
        let is_small =
            |it: &(i128, i128)| length(it.1.abs_diff(it.0)) + length(count as u128) < bits - 1;
        let span = span.filter(is_small).map(|it| (it.0, Bounds::between(0, it.1.abs_diff(it.0))));
        let mut groups = Vec::new();
        for _ in 1..count {
            let group = match span {
                Some((0, bounds)) => any(bounds).umin(rest),
                Some((least, bounds)) => any(bounds) + least as u128,
                None => any(Bounds::all(bits)),
            };
            rest = rest - group;
            if let (Some((0, bounds)), Op::Sum(..)) = (span, &rest.node().op) {
                rest.within(bounds);
            }
            groups.push(group);
        }
        groups.push(rest);
        groups
    }
}

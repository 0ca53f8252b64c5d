//! Bitwise operations and choices. On truth values there are only `And`, `Xor` and `Not`.

use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Primitive};

use super::{slice, sum};
use crate::{Op, Term};

const AND: Op = Op::Binary(Primitive::And);

/// The most pieces that a word is cut into, rather than masked.
const MOST_PIECES: u32 = 3;

fn not(a: Term) -> Term {
    match a.of(&Op::Not) {
        Some([inner]) => inner,
        None if a.width() == 1 => Term::raw(Op::Not, &[a], 1),
        None => Term::sum(a.width(), [(a, u128::MAX)], u128::MAX),
    }
}

fn are_opposite(a: Term, b: Term) -> bool {
    a.of(&Op::Not) == Some([b]) || b.of(&Op::Not) == Some([a])
}

/// The bits of `a` where `mask` is set and of `b` elsewhere, if that takes few pieces.
fn spliced(mask: u128, a: Term, b: Term) -> Option<Term> {
    let bits = a.width();
    if ((mask ^ mask >> 1) & ones(bits - 1)).count_ones() >= MOST_PIECES {
        return None;
    }
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < bits {
        let is_set = mask >> at & 1 == 1;
        let run = (if is_set { !mask } else { mask } >> at).trailing_zeros().min(bits - at);
        pieces.push(if is_set { a } else { b }.extract(at, run));
        at += run;
    }
    Some(slice::concat(&pieces))
}

pub(super) fn bitwise(operation: Primitive, a: Term, b: Term) -> Term {
    use Primitive::{And, Or, Xor};
    let (a, b) = if a.known().is_some() { (b, a) } else { (a, b) };
    let (bits, all) = (a.width(), ones(a.width()));
    let (ours, theirs) = (a.bounds().mask, b.bounds().mask);
    let simpler = match (operation, b.known()) {
        (And, _) if ours & theirs == 0 => Some(a.like(0)),
        (And, Some(mask)) if ours & !mask == 0 => Some(a),
        (Or | Xor, Some(0)) => Some(a),
        (Or, Some(mask)) if ours & !mask == 0 => Some(b),
        (Xor, Some(mask)) if mask == all => Some(not(a)),
        (And | Or, _) if a == b => Some(a),
        (Xor, _) if a == b => Some(a.like(0)),
        _ if are_opposite(a, b) => Some(a.like(if operation == And { 0 } else { all })),
        (Or, _) if bits == 1 => Some(!(!a & !b)),
        (And, _) if bits == 1 => absorbed(a, b).or_else(|| absorbed(b, a)),
        (And, Some(mask)) => spliced(mask, a, a.like(0)),
        // So compilers add to an aligned address.
        (Or | Xor, Some(low)) if low >> ours.trailing_zeros().min(127) == 0 => Some(a + b),
        (Or | Xor, _) if ours & theirs == 0 => {
            spliced(ours, a, b).or_else(|| spliced(theirs, b, a))
        }
        (Xor, _) => cancelled(a, b).or_else(|| cancelled(b, a)),
        (And, _) => masked(a, b).or_else(|| masked(b, a)),
        _ => None,
    };
    simpler.unwrap_or_else(|| Term::raw(Op::Binary(operation), &[a.min(b), a.max(b)], bits))
}

/// `a & b` of truth values, where `b` or its opposite is a part of `a`.
fn absorbed(a: Term, b: Term) -> Option<Term> {
    if let Some([x, y]) = a.of(&AND) {
        let is_never = are_opposite(x, b) || are_opposite(y, b);
        return if is_never { Some(a.like(0)) } else { (x == b || y == b).then_some(a) };
    }
    let [x, y] = a.of::<1>(&Op::Not)?[0].of(&AND)?;
    let other = b.of::<1>(&Op::Not).and_then(|[it]| it.of::<2>(&AND));
    [(x, y), (y, x)].into_iter().find_map(|(x, y)| match other {
        _ if are_opposite(x, b) => Some(b),
        _ if x == b => Some(b & !y),
        // The two ways of a branch, where they meet.
        Some([p, q]) if p == x && are_opposite(q, y) || q == x && are_opposite(p, y) => Some(!x),
        _ => None,
    })
}

fn cancelled(a: Term, b: Term) -> Option<Term> {
    if let Some([inner]) = a.of(&Op::Not) {
        return Some(!(inner ^ b));
    }
    let [x, y] = a.of(&Op::Binary(Primitive::Xor))?;
    [(x, y), (y, x)].into_iter().find_map(|(x, y)| {
        (x == b || x.known().is_some() && b.known().is_some()).then(|| y ^ (x ^ b))
    })
}

/// `a & b`, where `a` is a truth value in every bit.
fn masked(a: Term, b: Term) -> Option<Term> {
    let (a, is_inverted) = a.of(&Op::Not).map_or((a, false), |[it]| (it, true));
    let [condition] = a.of(&Op::SignExtend).filter(|[it]| it.width() == 1)?;
    Some((condition ^ u32::from(is_inverted)).select(b, 0))
}

pub(super) fn choose(condition: Term, a: Term, b: Term) -> Term {
    if let Some(holds) = condition.known() {
        return if holds == 1 { a } else { b };
    }
    if let Some([opposite]) = condition.of(&Op::Not) {
        return choose(opposite, b, a);
    }
    let arm = |of: Term, at: usize| {
        of.of::<3>(&Op::Choose).filter(|it| it[0] == condition).map_or(of, |it| it[at])
    };
    let (a, b, bits) = (arm(a, 1), arm(b, 2), a.width());
    match (a.known(), b.known()) {
        _ if a == b => return a,
        _ if bits == 1 => return condition & a | !condition & b,
        (Some(1), Some(0)) => return condition.zext(bits),
        (Some(0), Some(1)) => return (!condition).zext(bits),
        (Some(all), Some(0)) if all == ones(bits) => return condition.sext(bits),
        (Some(0), Some(all)) if all == ones(bits) => return (!condition).sext(bits),
        _ => {}
    }
    // The lesser of two is one term, whichever way round they are compared.
    for order in [Primitive::Ult, Primitive::Slt] {
        if let Some([x, y]) = condition.of(&Op::Binary(order))
            && [x.min(y), x.max(y)] == [a.min(b), a.max(b)]
        {
            let swapped = Term::raw(Op::Binary(order), &[y, x], 1);
            return Term::raw(
                Op::Choose,
                &if x < y { [condition, a, b] } else { [swapped, b, a] },
                bits,
            );
        }
    }
    match sum::common(a, b) {
        Some([shared, a, b]) => shared + choose(condition, a, b),
        None => Term::raw(Op::Choose, &[condition, a, b], bits),
    }
}

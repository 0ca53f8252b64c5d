//! Shows quotients equal by arithmetic, where bits would take a SAT solver minutes.
//!
//! A shift or a division is exact once its remainder is taken away. So a term is a linear form over
//! its inputs and those remainders, and two integers whose forms are less than one apart are equal.
//! That covers a division against its magic product, and a wide product against its parts.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational as Ratio;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashMap;
use svesim_lanes::{Bits, Host, Primitive};
use svesim_terms::{Op, Rewriter, Term, cone};

/// Forms are made by recursion, of terms no deeper than this.
const DEEPEST: u32 = 24;
const MOST_TERMS: usize = 200;

/// Each term in it stands for its unsigned value.
#[derive(Clone, Default)]
struct Form {
    factors: BTreeMap<Term, Ratio>,
    constant: Ratio,
}

fn power(bits: u32) -> Ratio {
    (BigInt::one() << bits).into()
}

fn whole(value: impl Into<BigInt>) -> Ratio {
    value.into().into()
}

impl Form {
    fn number(constant: Ratio) -> Self {
        Self { constant, ..Self::default() }
    }

    fn atom(term: Term) -> Self {
        Self { factors: [(term, Ratio::one())].into(), ..Self::default() }
    }

    fn plus(mut self, by: &Ratio, other: &Self) -> Self {
        for (&term, factor) in &other.factors {
            *self.factors.entry(term).or_default() += factor * by;
        }
        self.constant += &other.constant * by;
        self
    }

    /// The least and the greatest integer that it can be.
    fn span(&self) -> [Ratio; 2] {
        let mut ends = [self.constant.clone(), self.constant.clone()];
        for (term, factor) in &self.factors {
            let (bounds, first) = (term.bounds(), usize::from(factor.is_negative()));
            ends[first] += factor * whole(bounds.least);
            ends[1 - first] += factor * whole(bounds.most);
        }
        [ends[0].ceil(), ends[1].floor()]
    }

    /// This less its remainder, over the divisor.
    fn over(&self, divisor: &Ratio, remainder: &Self) -> Self {
        let by = divisor.recip();
        let quotient = Self::default().plus(&by, self).plus(&-by, remainder);
        match quotient.span() {
            [least, most] if least == most => Self::number(least),
            _ => quotient,
        }
    }

    /// Moved by a multiple of `2^bits` to lie from `least` up, if one multiple does for all values.
    fn wrapped(mut self, bits: u32, least: &Ratio) -> Option<Self> {
        let [low, high] = self.span().map(|it| ((it - least) / power(bits)).floor());
        self.constant -= &low * power(bits);
        (low == high).then_some(self)
    }
}

#[derive(Default)]
struct Forms(FxHashMap<Term, Form>);

impl Forms {
    fn unsigned(&mut self, term: Term, depth: u32) -> Form {
        let form = self.congruent(term, depth).wrapped(term.width(), &Ratio::zero());
        form.unwrap_or_else(|| Form::atom(term))
    }

    /// An integer whose low bits are the term's.
    fn congruent(&mut self, term: Term, depth: u32) -> Form {
        if let Some(form) = self.0.get(&term) {
            return form.clone();
        }
        let (node, deeper) = (term.node(), depth + 1);
        let (it, bits) = (&node.operands, node.bits);
        let signed = |value| whole(Host::<u128>::new(bits, value).signed());
        let form = match node.op {
            Op::Constant(value) => Form::number(signed(value)),
            _ if depth == DEEPEST => Form::atom(term),
            Op::Sum(..) | Op::Not if bits > 1 => {
                let (parts, constant) = term.parts();
                parts.into_iter().fold(Form::number(signed(constant)), |sum, (part, by)| {
                    sum.plus(&signed(by), &self.congruent(part, deeper))
                })
            }
            Op::Concat => it.iter().rev().fold(Form::default(), |high, &low| {
                self.unsigned(low, deeper).plus(&power(low.width()), &high)
            }),
            Op::SignExtend => {
                let (narrow, form) = (it[0].width(), self.congruent(it[0], deeper));
                form.wrapped(narrow, &-power(narrow - 1)).unwrap_or_else(|| {
                    self.unsigned(it[0], deeper).plus(&-power(narrow), &Form::atom(it[0].sign()))
                })
            }
            Op::Extract(low @ 1..) => {
                let remainder = self.unsigned(it[0].trunc(low), deeper);
                self.congruent(it[0], deeper).over(&power(low), &remainder)
            }
            Op::Extract(_) => {
                let form = self.congruent(it[0], deeper).wrapped(bits, &-power(bits - 1));
                let form =
                    form.or_else(|| self.congruent(it[0], deeper).wrapped(bits, &Ratio::zero()));
                form.unwrap_or_else(|| Form::atom(term))
            }
            Op::Binary(Primitive::Udiv) if it[1].known() > Some(0) => {
                let divisor = it[1].bounds().least;
                let remainder = Form::atom(it[0].urem(it[1]));
                self.unsigned(it[0], deeper).over(&whole(divisor), &remainder)
            }
            _ => Form::atom(term),
        };
        self.0.insert(term, form.clone());
        form
    }
}

fn is_zero(term: Term) -> bool {
    let form = Forms::default().congruent(term, 0).wrapped(term.width(), &Ratio::zero());
    form.is_some_and(|it| it.span()[1].is_zero())
}

/// `None` if there is no quotient to reason about. Otherwise whether the two are surely equal.
pub fn are_equal(a: Term, b: Term) -> Option<bool> {
    let (difference, is_inner) = (a - b, |it: Term| it.node().op != Op::Read);
    let terms = cone([difference], is_inner);
    let divides = |it: &Term| match it.node() {
        node if node.op == Op::Binary(Primitive::Udiv) => node.operands[1].known().is_some(),
        node => matches!(node.op, Op::Extract(1..)) && node.bits > 1,
    };
    if terms.len() > MOST_TERMS || !terms.iter().any(divides) {
        return None;
    }
    // A signed division goes by the sign of its dividend, so each sign is taken in turn.
    let signed = |it: &Term| {
        let node = it.of::<3>(&Op::Choose)?[0].node();
        let is_sign =
            matches!(node.op, Op::Extract(low @ 1..) if low + 1 == node.operands[0].width());
        is_sign.then(|| node.operands[0])
    };
    let with_sign = |of: Term, is_negative| {
        let known = Term::truth(is_negative).above(of.trunc(of.width() - 1));
        Rewriter::new([(of, known)]).rewrite(difference)
    };
    Some(match terms.iter().rev().find_map(signed) {
        _ if is_zero(difference) => true,
        Some(dividend) => [false, true].into_iter().all(|it| is_zero(with_sign(dividend, it))),
        None => false,
    })
}

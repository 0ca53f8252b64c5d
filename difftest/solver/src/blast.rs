//! Terms as gates, for the embedded solver.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Primitive};
use svesim_terms::{Op, Term, cone};

use crate::formula::is_leaf;
use crate::gates::{FALSE, Gates, Literal, TRUE};

type Word = Vec<Literal>;

pub struct Blaster {
    pub gates: Gates,
    words: FxHashMap<Term, Word>,
}

fn constant(bits: usize, value: u128) -> Word {
    (0..bits).map(|at| if at < 128 && value >> at & 1 == 1 { TRUE } else { FALSE }).collect()
}

/// The places of the digits of a factor, each with whether it is -1. There are as few as can be.
fn digits(mut factor: u128, bits: usize) -> Vec<(usize, bool)> {
    let mut digits = Vec::new();
    for at in 0..bits {
        if factor >> at & 1 == 1 {
            let subtracts = factor >> at & 2 == 2 && at + 1 < bits;
            digits.push((at, subtracts));
            factor = if subtracts { factor.wrapping_add(1 << at) } else { factor };
        }
    }
    digits
}

impl Blaster {
    pub fn new(gates: Gates) -> Self {
        Self { gates, words: FxHashMap::default() }
    }

    pub fn value(&self, term: Term) -> u128 {
        self.words[&term]
            .iter()
            .rev()
            .fold(0, |high, &it| high << 1 | u128::from(self.gates.value(it)))
    }

    pub fn require(&mut self, term: Term) {
        let literal = self.word(term)[0];
        self.gates.require(literal);
    }

    /// Ties a product or a quotient to its operands.
    pub fn open(&mut self, leaf: Term) {
        let node = leaf.node();
        let [own, a, b] = [leaf, node.operands[0], node.operands[1]].map(|it| self.word(it));
        let holds = match node.op {
            Op::Binary(Primitive::Mul) => {
                let product = self.multiply_add(&a, &b, &[], own.len());
                self.gates.equal(&own, &product)
            }
            _ => {
                // Where there is a divisor, the remainder is below it, and has no higher bit.
                let used = b.iter().rposition(|&it| it != FALSE).map_or(0, |it| it + 1);
                let bit = |at| if at < used { self.gates.variable() } else { FALSE };
                let (rest, zero) = (Word::from_iter((0..a.len()).map(bit)), constant(a.len(), 0));
                let whole = self.multiply_add(&own, &b, &rest, 2 * a.len());
                let is_exact = self.gates.equal(&whole, &[&a[..], &zero].concat());
                let is_less = self.gates.below(&rest, &b);
                let divides = self.gates.and(is_exact, is_less);
                let [is_by_zero, is_zero] = [&b, &own].map(|it| self.gates.equal(it, &zero));
                self.gates.choose(is_by_zero, is_zero, divides)
            }
        };
        self.gates.require(holds);
    }

    fn multiply_add(
        &mut self,
        a: &[Literal],
        b: &[Literal],
        addend: &[Literal],
        bits: usize,
    ) -> Word {
        let mut columns = vec![VecDeque::new(); bits];
        columns.iter_mut().zip(addend).for_each(|(column, &bit)| column.push_back(bit));
        for (at, &by) in b.iter().enumerate() {
            for (column, &bit) in columns[at..].iter_mut().zip(a) {
                column.push_back(self.gates.and(bit, by));
            }
        }
        self.gates.add(columns)
    }

    fn word(&mut self, root: Term) -> Word {
        for term in cone([root], |it| !is_leaf(it) && !self.words.contains_key(&it)) {
            if !self.words.contains_key(&term) {
                let word = if is_leaf(term) { self.leaf(term) } else { self.inner(term) };
                self.words.insert(term, word);
            }
        }
        self.words[&root].clone()
    }

    fn leaf(&mut self, term: Term) -> Word {
        let (bounds, bits) = (term.bounds(), term.width() as usize);
        let bit = |at| if bounds.mask >> at & 1 == 1 { self.gates.variable() } else { FALSE };
        let word = Word::from_iter((0..bits).map(bit));
        let is_under = self.gates.below(&word, &constant(bits, bounds.least));
        let is_over = self.gates.below(&constant(bits, bounds.most), &word);
        [is_under, is_over].into_iter().for_each(|it| self.gates.require(-it));
        word
    }

    fn inner(&mut self, term: Term) -> Word {
        let node = term.node();
        let it = Vec::from_iter(node.operands.iter().map(|it| &self.words[it][..]));
        let (gates, bits) = (&mut self.gates, node.bits as usize);
        let mut is_nan = |format: svesim_lanes::Format| {
            gates.below(&constant(bits - 1, format.infinity().into()), &it[0][..bits - 1])
        };
        match &node.op {
            Op::Constant(value) => constant(bits, *value),
            Op::Sum(factors, constant) => {
                sum(gates, it.into_iter().zip(factors.iter().copied()), *constant, bits)
            }
            Op::Binary(operation) => binary(gates, *operation, it[0], it[1]),
            Op::Not => it[0].iter().map(|it| -it).collect(),
            Op::Choose => gates.choose_word(it[0][0], it[1], it[2]),
            Op::Extract(low) => it[0][*low as usize..][..bits].to_vec(),
            Op::Concat => it.concat(),
            Op::SignExtend => (0..bits).map(|at| it[0][at.min(it[0].len() - 1)]).collect(),
            Op::Nan(format) => {
                let is_nan = is_nan(*format);
                gates.choose_word(is_nan, it[1], it[0])
            }
            Op::Canonical(format) => {
                let is_nan = is_nan(*format);
                gates.choose_word(is_nan, &constant(bits, format.default_nan().into()), it[0])
            }
            Op::Variable(_) | Op::Call(_) | Op::Read | Op::Memory(_) | Op::Zeros | Op::Store => {
                unreachable!("{term:?} is a leaf, or lies under one")
            }
        }
    }
}

fn sum<'a>(
    gates: &mut Gates,
    parts: impl Iterator<Item = (&'a [Literal], u128)>,
    mut rest: u128,
    bits: usize,
) -> Word {
    let mut columns = vec![VecDeque::new(); bits];
    for (word, factor) in parts {
        for (shift, subtracts) in digits(factor, bits) {
            for (at, &bit) in (shift..bits).zip(word).filter(|it| *it.1 != FALSE) {
                // Minus a bit is its opposite, less one.
                rest = if subtracts { rest.wrapping_sub(1 << at) } else { rest };
                match if subtracts { -bit } else { bit } {
                    TRUE => rest = rest.wrapping_add(1 << at),
                    bit => columns[at].push_back(bit),
                }
            }
        }
    }
    columns
        .iter_mut()
        .zip(constant(bits, rest & ones(bits as u32)))
        .for_each(|(all, bit)| all.push_back(bit));
    gates.add(columns)
}

fn binary(gates: &mut Gates, operation: Primitive, a: &[Literal], b: &[Literal]) -> Word {
    let mut each = |gate: fn(&mut Gates, Literal, Literal) -> Literal| {
        a.iter().zip(b).map(|(&a, &b)| gate(gates, a, b)).collect()
    };
    let biased = |it: &[Literal]| [&it[..it.len() - 1], &[-it[it.len() - 1]]].concat();
    match operation {
        Primitive::And => each(Gates::and),
        Primitive::Or => each(Gates::or),
        Primitive::Xor => each(Gates::xor),
        Primitive::Eq => vec![gates.equal(a, b)],
        Primitive::Ult => vec![gates.below(a, b)],
        Primitive::Slt => vec![gates.below(&biased(a), &biased(b))],
        Primitive::Shl | Primitive::Lshr | Primitive::Ashr => shift(gates, operation, a, b),
        _ => unreachable!("no term is built with {operation:?}"),
    }
}

fn shift(gates: &mut Gates, operation: Primitive, a: &[Literal], amount: &[Literal]) -> Word {
    let fill = if operation == Primitive::Ashr { a[a.len() - 1] } else { FALSE };
    let (steps, mut word) = (a.len().next_power_of_two().ilog2() as usize, a.to_vec());
    for (step, &moves) in amount[..steps].iter().enumerate() {
        let from = |at: usize| match operation {
            Primitive::Shl => at.wrapping_sub(1 << step),
            _ => at + (1 << step),
        };
        let moved = Word::from_iter((0..a.len()).map(|at| *word.get(from(at)).unwrap_or(&fill)));
        word = gates.choose_word(moves, &moved, &word);
    }
    let is_far = amount[steps..].iter().fold(FALSE, |any, &it| gates.or(any, it));
    gates.choose_word(is_far, &vec![fill; a.len()], &word)
}

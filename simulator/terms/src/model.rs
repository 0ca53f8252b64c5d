//! Values for variables and memories, and what terms then come to.

use rustc_hash::FxHashMap;
use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Host, junk};

use crate::{Op, Term, cone, float};

#[derive(Clone, Default)]
pub struct Model {
    pub variables: FxHashMap<Term, u128>,
    /// By memory and address.
    pub memory: FxHashMap<(Term, u64), u128>,
    /// Of all other values. With none they are the least that they can be.
    pub seed: Option<u64>,
}

impl Model {
    /// Often small or extreme, so that comparisons go both ways.
    fn drawn(&self, of: Term, address: u64) -> u128 {
        let bounds = of.bounds();
        let Some(seed) = self.seed else { return bounds.least };
        let word = |at| junk::word(junk::word(seed, of.index() as u64) ^ address, at);
        let random = u128::from(word(0)) << 64 | u128::from(word(1));
        let value = match word(2) % 8 {
            _ if of.width() <= 8 => random,
            0..3 => random & ones(word(3) as u32 % 10),
            3 => !(random & 3),
            _ => random,
        };
        Some(value & bounds.mask).filter(|&it| bounds.holds(it)).unwrap_or(bounds.least)
    }
}

/// A model, with the terms that have been worked out under it.
pub struct Values {
    pub model: Model,
    known: FxHashMap<Term, u128>,
}

impl Values {
    pub fn new(model: Model) -> Self {
        Self { model, known: FxHashMap::default() }
    }

    /// How many terms have been worked out.
    pub fn work(&self) -> u64 {
        self.known.len() as u64
    }

    /// Gives a term a value, whatever its operands come to.
    pub fn assume(&mut self, term: Term, value: u128) {
        self.known.insert(term, value);
    }

    /// What the operands of a term make it, whatever has been assumed of it.
    pub fn implied(&mut self, term: Term) -> u128 {
        term.node().operands.iter().for_each(|&it| _ = self.of(it));
        self.work_out(term)
    }

    pub fn holds(&mut self, term: Term) -> bool {
        self.of(term) == 1
    }

    pub fn of(&mut self, root: Term) -> u128 {
        if let Some(&value) = self.known.get(&root) {
            return value;
        }
        for term in cone([root], |it| !self.known.contains_key(&it)) {
            if !self.known.contains_key(&term) {
                let value = self.work_out(term);
                self.known.insert(term, value);
            }
        }
        self.known[&root]
    }

    fn work_out(&mut self, term: Term) -> u128 {
        let node = term.node();
        match node.op {
            Op::Variable(_) => self
                .model
                .variables
                .get(&term)
                .copied()
                .unwrap_or_else(|| self.model.drawn(term, 0)),
            Op::Memory(_) | Op::Zeros | Op::Store => 0,
            Op::Read => {
                let (mut memory, address) = (node.operands[0], self.known[&node.operands[1]]);
                while let Some([older, condition, at, value]) = memory.of(&Op::Store) {
                    if self.known[&condition] == 1 && self.known[&at] == address {
                        return self.known[&value];
                    }
                    memory = older;
                }
                let drawn = self.model.drawn(memory, address as u64);
                *self.model.memory.entry((memory, address as u64)).or_insert(drawn)
            }
            _ => term.applied(|at| self.known[&node.operands[at]]),
        }
    }
}

impl Term {
    /// Its operation on these values of its operands. It is no variable, and has no memory.
    pub fn applied(self, operand: impl Fn(usize) -> u128) -> u128 {
        let node = self.node();
        let it = |at: usize| Host::<u128>::new(node.operands[at].width(), operand(at));
        let each = 0..node.operands.len();
        let result = match &node.op {
            Op::Constant(value) => return *value,
            Op::Sum(by, constant) => {
                each.fold(Host::constant(node.bits, *constant), |sum, at| sum + it(at) * by[at])
            }
            Op::Binary(operation) => it(0).primitive(*operation, it(1)),
            Op::Not => !it(0),
            Op::Choose => it(0).choose(it(1), it(2)),
            Op::Extract(low) => it(0).extract(*low, node.bits),
            Op::Concat => each.skip(1).fold(it(0), |low, at| it(at).above(low)),
            Op::SignExtend => it(0).sext(node.bits),
            Op::Call(call) => float::on_host(*call, &Vec::from_iter(each.map(it))),
            Op::Nan(format) => float::is_nan(*format, it(0)).choose(it(1), it(0)),
            Op::Canonical(format) => {
                float::is_nan(*format, it(0)).choose(it(0).like(format.default_nan()), it(0))
            }
            Op::Variable(_) | Op::Memory(_) | Op::Zeros | Op::Store | Op::Read => {
                unreachable!("a model gives these")
            }
        };
        result.value
    }
}

//! A local search for values that meet a system of constraints.
//!
//! Each step takes a broken constraint, asks its comparisons to change, and follows that wish down
//! to a variable. Nothing that already holds is touched, so values keep their character.

use svesim_analysis::preconditions::{Constraint, Node, Operation, System, Term};
use svesim_interp::LaneType;
use svesim_ir::BinaryOp;
use svesim_lanes::vector::sign_extend;

use crate::Dice;

/// The terms that one search may evaluate.
const MOST_WORK: usize = 60_000;
/// The steps that may gain nothing.
const PATIENCE: u32 = 10;
/// How many other constraints one proposal may go on to mend.
const SEQUELS: u32 = 4;
/// A larger value might be a length that no run has the steps for.
pub(super) const LONG: u64 = 8192;

/// Which of the values that would do are preferred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taste {
    Any,
    /// None that is huge where the drawn one was not.
    Modest,
    Nearest,
}

#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub taste: Taste,
    /// A guard that is unknown is taken to hold.
    pub is_wary: bool,
}

/// The state of one term. The arrays are by the truth value that is wished for.
#[derive(Clone, Copy, Default)]
struct Slot {
    value: Option<u64>,
    /// How many comparisons must change.
    cost: [u16; 2],
    /// How many alternatives there are, so that all the members of a set are as likely.
    ways: [u16; 2],
}

/// Given a variable, its value and a new one, gives a value like that which it may take.
pub(super) type Fit<'a> = &'a dyn Fn(&Node, u64, u64) -> Option<u64>;

pub(super) struct Search<'a> {
    pub system: &'a System,
    constraints: &'a [Constraint],
    manner: Manner,
    pub dice: Dice,
    slots: Vec<Slot>,
    drawn: Vec<Slot>,
    fit: Fit<'a>,
    /// Sets of variables: those that may move, those that have, and those of this proposal.
    pub movable: u64,
    pub moved: u64,
    touched: u64,
    work: usize,
}

impl<'a> Search<'a> {
    /// `read` gives the value of a variable, from that of its operand.
    pub fn new(
        (system, constraints): (&'a System, &'a [Constraint]),
        manner: Manner,
        seed: u64,
        mut read: impl FnMut(Term, &Node, Option<u64>) -> Option<u64>,
    ) -> Self {
        let mut search = Self {
            system,
            constraints,
            manner,
            dice: Dice::new(seed),
            slots: vec![Slot::default(); system.terms.iter().len()],
            drawn: Vec::new(),
            fit: &|_, _, new| Some(new),
            movable: 0,
            moved: 0,
            touched: 0,
            work: 0,
        };
        for (term, node) in system.terms.iter() {
            if node.is_variable() {
                search.slots[term.index()].value = read(term, node, search.value(node.operands[0]));
            }
            search.update(term, node);
        }
        search
    }

    pub fn value(&self, term: Term) -> Option<u64> {
        self.slots[term.index()].value
    }

    #[inline]
    fn update(&mut self, term: Term, node: &Node) {
        let [a, b, c] = node.operands.map(|it| self.slots[it.index()]);
        let value = match node.is_variable() {
            true => self.value(term),
            false => self.system.terms.evaluate(term, [a.value, b.value, c.value]),
        };
        let (cost, ways) = match node.operation {
            _ if node.lane != LaneType::BOOL => Default::default(),
            Operation::Not => ([a.cost[1], a.cost[0]], [a.ways[1], a.ways[0]]),
            Operation::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => {
                let (mut cost, mut ways) = ([0; 2], [0; 2]);
                let (all, any) = if op == BinaryOp::And { (1, 0) } else { (0, 1) };
                cost[all] = a.cost[all].saturating_add(b.cost[all]);
                cost[any] = a.cost[any].min(b.cost[any]);
                ways[all] = a.ways[all].max(b.ways[all]);
                ways[any] = a.ways[any].saturating_add(b.ways[any]);
                (cost, ways)
            }
            _ => {
                let can_change = value.is_some() && node.variables != 0;
                ([1, 0].map(|other| (value == Some(other)).into()), [can_change.into(); 2])
            }
        };
        self.slots[term.index()] = Slot { value, cost, ways };
    }

    /// Gives a variable a new value, if it may have it.
    pub fn assign(&mut self, term: Term, value: u64) -> Option<()> {
        let (node, old) = (&self.system.terms[term], self.value(term)?);
        (node.variables & self.movable != 0).then_some(())?;
        self.slots[term.index()].value =
            Some((self.fit)(node, old, value).filter(|&it| it != old)?);
        self.touched |= node.variables;
        for (user, other) in self.system.terms.iter().skip(term.index()) {
            if other.variables & node.variables != 0 {
                self.update(user, other);
                self.work += 1;
            }
        }
        Some(())
    }

    fn cost_of(&self, constraint: &Constraint) -> u32 {
        let applies = self.value(constraint.guard).map_or(self.manner.is_wary, |it| it == 1);
        if applies { self.slots[constraint.condition.index()].cost[1].into() } else { 0 }
    }

    fn cost(&self) -> u32 {
        self.constraints.iter().map(|it| self.cost_of(it)).sum()
    }

    pub fn variables(&self, term: Term) -> u64 {
        self.system.terms[term].variables
    }

    /// A broken constraint on one of these variables. Those on the fewest mostly come first, so that
    /// a width is chosen from its set before a stride is fitted to it.
    fn broken(&mut self, among: u64) -> Option<Constraint> {
        let mut best: Option<(u64, Constraint)> = None;
        for constraint in self.constraints {
            let variables = self.variables(constraint.condition);
            if variables & among != 0 && self.cost_of(constraint) > 0 {
                let rank = 8 * u64::from(variables.count_ones()) + self.dice.below(10);
                best = best.filter(|it| it.0 <= rank).or(Some((rank, *constraint)));
            }
        }
        best.map(|it| it.1)
    }

    /// Moves the variables that are `movable`, and tells whether every constraint then holds.
    pub fn solve(&mut self, movable: impl Fn(&Node) -> bool, fit: Fit<'a>) -> bool {
        let mut cost = self.cost();
        if cost == 0 {
            return true;
        }
        let variables = self.system.terms.iter().filter(|it| it.1.is_variable() && movable(it.1));
        self.movable = variables.fold(0, |all, it| all | it.1.variables);
        (self.fit, self.drawn, self.work) = (fit, self.slots.clone(), 0);
        let (mut least, mut patience) = (cost, PATIENCE);
        while cost > 0 && patience > 0 && self.work < MOST_WORK {
            let Some(constraint) = self.broken(self.movable) else { break };
            cost = self.step(constraint, cost);
            (least, patience) = if cost < least { (cost, PATIENCE) } else { (least, patience - 1) };
        }
        cost == 0
    }

    /// Takes the best of some proposals, and gives the cost then.
    fn step(&mut self, constraint: Constraint, before: u32) -> u32 {
        let start = self.slots.clone();
        let mut best: Option<((u32, u64), Vec<Slot>, u64)> = None;
        for _ in 0..if self.manner.taste == Taste::Nearest { 24 } else { 6 } {
            self.touched = 0;
            self.mend(constraint);
            for _ in 0..SEQUELS {
                let Some(next) = self.broken(self.touched) else { break };
                self.mend(next);
            }
            let score = (self.cost(), self.distaste());
            if score.0 < before && score.1 == 0 && self.broken(self.touched).is_none() {
                self.moved |= self.touched;
                return score.0;
            }
            if self.touched != 0 && best.as_ref().is_none_or(|it| score < it.0) {
                best = Some((score, self.slots.clone(), self.touched));
            }
            self.slots.clone_from(&start);
            self.work += start.len();
        }
        // A step that loses is sometimes the way out of a corner.
        match best.filter(|it| it.0.0 <= before || self.dice.one_in(4)) {
            Some(((cost, _), slots, touched)) => {
                (self.slots, self.moved) = (slots, self.moved | touched);
                cost
            }
            None => before,
        }
    }

    /// How little the variables of this proposal suit the taste.
    fn distaste(&self) -> u64 {
        let touched = self.system.terms.iter().filter(|(_, node)| {
            self.manner.taste != Taste::Any
                && node.is_variable()
                && node.variables & self.touched != 0
        });
        let each = touched.filter_map(|(term, node)| {
            let values = [self.drawn[term.index()].value?, self.value(term)?];
            let [old, new] = values.map(|it| sign_extend(it, node.lane.bits()));
            Some(match (self.manner.taste, node.lane) {
                (_, LaneType::Float(_)) => 0,
                (Taste::Nearest, _) => old.abs_diff(new),
                (_, LaneType::Ptr) => 0,
                _ => (new.unsigned_abs() > LONG.max(old.unsigned_abs().saturating_mul(2))).into(),
            })
        });
        each.fold(0, u64::saturating_add)
    }

    /// The guard of `a || b` as branches holds `!a`, so it has alternatives too. But to make a test
    /// of other variables fail is seldom what the source's author means.
    fn mend(&mut self, Constraint { guard, condition, .. }: Constraint) {
        let ways = |term: Term, wish: usize| u64::from(self.slots[term.index()].ways[wish]);
        let (around, through) = (ways(guard, 0), ways(condition, 1).max(1));
        for _ in 0..8 {
            if self.dice.below(around + through) < through {
                break;
            }
            let (test, wish) = self.alternative(guard, false);
            if self.variables(test) & self.variables(condition) != 0 || self.dice.one_in(8) {
                return self.make(test, wish);
            }
        }
        self.make(condition, true);
    }

    /// One of the terms, each with a truth value, of which any gives `term` the one it is wished.
    fn alternative(&mut self, mut term: Term, mut wish: bool) -> (Term, bool) {
        loop {
            let Node { operation, operands: [a, b, _], .. } = self.system.terms[term];
            let any = if wish { BinaryOp::Or } else { BinaryOp::And };
            match operation {
                Operation::Not => (term, wish) = (a, !wish),
                _ if operation == Operation::Binary(any) => {
                    let [x, y] = [a, b].map(|it| match self.variables(it) & self.movable {
                        0 => 0,
                        _ => u64::from(self.slots[it.index()].ways[usize::from(wish)]),
                    });
                    term = if self.dice.below(x + y) < x { a } else { b };
                }
                _ => return (term, wish),
            }
        }
    }

    /// Tries to give a term of one bit a truth value.
    pub fn make(&mut self, term: Term, wish: bool) {
        let mut pending = vec![(term, wish)];
        while let Some((term, wish)) = pending.pop().filter(|_| self.work < MOST_WORK) {
            self.work += 1;
            if self.value(term) == Some(wish.into()) {
                continue;
            }
            let (term, wish) = self.alternative(term, wish);
            let Node { operation, operands: [a, b, _], .. } = self.system.terms[term];
            match operation {
                Operation::Binary(BinaryOp::And | BinaryOp::Or) => {
                    pending.extend([(b, wish), (a, wish)])
                }
                _ => self.flip(term, wish),
            }
        }
    }
}

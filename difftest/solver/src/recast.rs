//! Puts a hard question in other words.

use rustc_hash::FxHashMap;
use svesim_lanes::{Bits, Primitive};
use svesim_terms::{Bounds, Op, Rewriter, Term, Values, cone};

use crate::{Answer, Halt, Solver};

const SWEEP_CONFLICTS: u64 = 200;
const MOST_CASES: usize = 128;
/// How many choices must share a condition for it to be split on.
const FEWEST_CHOICES: usize = 4;
/// How many of the dearest sums are tried as variables.
const MOST_SUMS: usize = 3;

fn terms(root: Term) -> Vec<Term> {
    cone([root], |it| it.node().op != Op::Read)
}

/// About how many gates it takes, beside those of its operands.
fn weight(term: Term) -> u64 {
    let node = term.node();
    u64::from(node.bits)
        * match &node.op {
            Op::Sum(by, _) => by.iter().map(|it| u64::from((it ^ it >> 1).count_ones())).sum(),
            Op::Binary(Primitive::Mul | Primitive::Udiv) => u64::from(node.bits),
            Op::Choose | Op::Binary(_) => 1,
            _ => 0,
        }
}

fn total_weight(root: Term) -> u64 {
    terms(root).into_iter().map(weight).sum()
}

/// Of an odd number, modulo 2^128. Each of Newton's steps doubles the bits that are right.
fn inverse(odd: u128) -> u128 {
    (0..7).fold(odd, |it, _| it.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(it))))
}

impl Solver {
    /// Terms of which one holds just when this does. Paths that have met are taken apart again, if
    /// their sums then cancel.
    fn cases(&mut self, wanted: Term) -> Result<Vec<Term>, Halt> {
        let (mut cases, mut pending) = (Vec::new(), vec![wanted]);
        for _ in 0..MOST_CASES {
            let Some(wanted) = pending.pop() else { break };
            let (all, mut uses) = (terms(wanted), FxHashMap::<Term, usize>::default());
            self.spend(4 * all.len() as u64)?;
            for [condition, ..] in all.iter().filter_map(|it| it.of::<3>(&Op::Choose)) {
                *uses.entry(condition).or_default() += 1;
            }
            let shared = uses.into_iter().filter(|it| it.1 >= FEWEST_CHOICES);
            let ways = shared
                .max_by_key(|&(it, uses)| (uses, it))
                .map(|(it, _)| [it, !it].map(|way| way & way.assumed().rewrite(wanted)));
            match ways.filter(|it| total_weight(it[0]) + total_weight(it[1]) < total_weight(wanted))
            {
                Some(ways) => pending.extend(ways.into_iter().filter(|it| !it.is_false())),
                None => cases.push(wanted),
            }
        }
        cases.extend(pending);
        Ok(cases)
    }

    /// A sum with an odd factor can take any value, so it can be the variable in place of its part.
    /// Gives the part, what it then is, and what is wanted, if that is much simpler.
    fn change_of_variable(&mut self, wanted: Term) -> Result<Option<[Term; 3]>, Halt> {
        let (mut sums, before) = (terms(wanted), total_weight(wanted));
        self.spend(2 * sums.len() as u64)?;
        sums.retain(|it| matches!(it.node().op, Op::Sum(..)));
        sums.sort_by_key(|&it| std::cmp::Reverse(weight(it)));
        let changed = |sum: Term| {
            let is_free =
                |it: &(Term, u128)| it.1 & 1 == 1 && it.0.bounds() == Bounds::all(sum.width());
            let (part, by) = sum.parts().0.into_iter().find(is_free)?;
            let new = (Term::variable(sum.width()) - (sum - part * by)) * inverse(by);
            let wanted = Rewriter::new([(part, new)]).rewrite(wanted);
            (2 * total_weight(wanted) < before).then_some([part, new, wanted])
        };
        Ok(sums.into_iter().take(MOST_SUMS).find_map(changed))
    }

    /// The cases of a question that are not impossible, each with its answer.
    pub fn recast(
        &mut self,
        wanted: Term,
        hypotheses: &[Term],
        conflicts: u64,
    ) -> Result<Vec<(Term, Answer)>, Halt> {
        let (shape, uses_before, mut open) =
            (crate::shape(wanted), self.uses_of_context, Vec::new());
        self.spend(shape.len() as u64)?;
        if self.shapes.get(&shape) == Some(&None) {
            return Ok(open);
        }
        for case in self.cases(wanted)? {
            let case = self.sweep(case, SWEEP_CONFLICTS)?;
            match self.solve_changed(case, hypotheses, conflicts)? {
                Answer::Impossible => {}
                answer => open.push((case, answer)),
            }
        }
        if open.is_empty() && self.uses_of_context == uses_before {
            self.shapes.insert(shape, None);
        }
        Ok(open)
    }

    /// As [`solve`](Self::solve), but it first tries a change of variable.
    fn solve_changed(
        &mut self,
        wanted: Term,
        hypotheses: &[Term],
        conflicts: u64,
    ) -> Result<Answer, Halt> {
        if let Some([part, new, simpler]) = self.change_of_variable(wanted)? {
            match self.solve(simpler, &[], conflicts / 2)? {
                Answer::Impossible => return Ok(Answer::Impossible),
                Answer::Model(model) => {
                    let aimed = wanted & part.equals(Values::new(model).of(new));
                    if let found @ Answer::Model(_) =
                        self.solve(aimed, hypotheses, conflicts / 2)?
                    {
                        return Ok(found);
                    }
                }
                Answer::Unknown => {}
            }
        }
        self.solve(wanted, hypotheses, conflicts)
    }
}

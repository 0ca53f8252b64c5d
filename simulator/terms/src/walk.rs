//! Going over terms with no recursion, since they may be deep.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Term;

/// The roots and all that they are made of, operands first. It looks into those that `opens`.
pub fn cone(
    roots: impl IntoIterator<Item = Term>,
    mut opens: impl FnMut(Term) -> bool,
) -> Vec<Term> {
    let (mut seen, mut pending, mut all) =
        (FxHashSet::default(), Vec::from_iter(roots), Vec::new());
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            all.push(term);
            if opens(term) {
                term.with(|node| pending.extend(node.operands.iter()));
            }
        }
    }
    all.sort_unstable();
    all
}

/// Replaces some terms by others, wherever they occur.
#[derive(Default)]
pub struct Rewriter {
    done: FxHashMap<Term, Term>,
    /// No older term can hold one that is replaced.
    oldest: Option<Term>,
}

impl Rewriter {
    pub fn new(replacements: impl IntoIterator<Item = (Term, Term)>) -> Self {
        let done = FxHashMap::from_iter(replacements);
        Self { oldest: done.keys().min().copied(), done }
    }

    /// No term that holds `old` may have been rewritten yet.
    pub fn add(&mut self, old: Term, new: Term) {
        self.done.insert(old, new);
        self.oldest = Some(self.oldest.map_or(old, |it| it.min(old)));
    }

    pub fn rewrite(&mut self, root: Term) -> Term {
        let Some(oldest) = self.oldest else { return root };
        for term in cone([root], |it| it > oldest && !self.done.contains_key(&it)) {
            if term > oldest && !self.done.contains_key(&term) {
                let operands = Vec::from_iter(
                    term.node().operands.iter().map(|it| *self.done.get(it).unwrap_or(it)),
                );
                self.done.insert(term, term.with_operands(&operands));
            }
        }
        *self.done.get(&root).unwrap_or(&root)
    }
}

impl Term {
    /// The truth values whose conjunction this is.
    pub fn conjuncts(self) -> Vec<Term> {
        let is_and =
            |it: Term| it.with(|node| node.op == crate::Op::Binary(svesim_lanes::Primitive::And));
        Vec::from_iter(cone([self], is_and).into_iter().filter(|&it| !is_and(it)))
    }

    /// What replaces terms where this truth value holds.
    pub fn assumed(self) -> Rewriter {
        use svesim_lanes::Bits;
        let open = self.conjuncts().into_iter().filter(|it| it.known().is_none());
        Rewriter::new(
            open.map(|it| {
                it.of(&crate::Op::Not).map_or((it, it.like(1)), |[not]| (not, it.like(0)))
            }),
        )
    }
}

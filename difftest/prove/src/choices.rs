//! What IR leaves open: `freeze`, the bits of a NaN, the groups of a partial reduction.
//!
//! A target's choice is a new variable, so a proof covers them all. For a source one choice is
//! enough, and any is sound. It takes the one that the target made in the same situation, or else
//! one that is picked to suit the target's output.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_lanes::{Bits, Format};
use svesim_meaning::Choice;
use svesim_terms::{Op, Term, float};

use crate::names::Names;

#[derive(Clone, Default)]
pub struct Choices {
    /// Whether the source's are as free as the target's, since they have been made already.
    pub are_past: bool,
    /// Whether a `freeze` of the source waits for the output, or takes its usual value.
    pub waits: bool,
    /// Whether that could have mattered.
    pub has_hurried: bool,
    /// The target's, by their usual values, with how many of them the source has followed.
    made: FxHashMap<(Choice, Term), (Vec<Term>, usize)>,
    groupings: FxHashMap<(usize, Vec<Term>), Vec<Term>>,
    /// The source's that wait, with their usual values.
    open: FxHashMap<Term, Term>,
}

fn some_nan(format: Format, any: Term) -> Term {
    float::is_nan(format, any).choose(any, any.like(format.default_nan()))
}

impl Choices {
    pub fn new(waits: bool) -> Self {
        Self { waits, ..Self::default() }
    }

    /// Notes the NaN that machine code would make.
    pub fn note_result(&mut self, result: Term) {
        let node = result.node();
        if let (&Op::Nan(format), &[core, nan]) = (&node.op, &node.operands[..]) {
            self.made.entry((Choice::Nan(format), core)).or_default().0.push(nan);
        }
    }

    pub fn choose(
        &mut self,
        choice: Choice,
        usual: &[Term],
        is_source: bool,
        names: &mut Names,
    ) -> Vec<Term> {
        let (bits, is_source) = (usual[0].width(), is_source && !self.are_past);
        let mut pick = |key: Term, usual: Term| match choice {
            _ if is_source => self.follow(choice, key, usual, names),
            _ => {
                let any = names.fresh(bits);
                let any =
                    if let Choice::Nan(format) = choice { some_nan(format, any) } else { any };
                self.made.entry((choice, key)).or_default().0.push(any);
                any
            }
        };
        match choice {
            Choice::Freeze => usual.iter().map(|&it| pick(it, it)).collect(),
            Choice::Nan(format) => {
                let lane = |&it: &Term| match it.of(&Op::Nan(format)).unwrap_or([it; 2]) {
                    [core, _] if float::is_never_nan(format, core) => it,
                    [core, nan] => float::with_nan(format, it, pick(core, nan)),
                };
                usual.iter().map(lane).collect()
            }
            Choice::Grouping(count) if is_source => {
                self.groupings.get(&(count, usual.to_vec())).map_or(usual, |it| it).to_vec()
            }
            Choice::Grouping(count) => {
                let mut lanes = Term::groups(usual, count, |bounds| {
                    let name = names.fresh_name();
                    names.within(name, bits, bounds)
                });
                lanes.resize(usual.len(), usual[0].like(0));
                self.groupings.insert((count, usual.to_vec()), lanes.clone());
                lanes
            }
        }
    }

    fn follow(&mut self, choice: Choice, key: Term, usual: Term, names: &mut Names) -> Term {
        let is_nan = matches!(choice, Choice::Nan(_));
        match self.made.get_mut(&(choice, key)) {
            Some((made, _)) if made.iter().all(|it| *it == made[0]) && (is_nan || !self.waits) => {
                self.has_hurried |= !is_nan;
                return made[0];
            }
            Some((made, followed)) if !is_nan && !self.waits => {
                (*followed, self.has_hurried) = (*followed + 1, true);
                return made[(*followed - 1).min(made.len() - 1)];
            }
            _ if !is_nan && !self.waits => {
                self.has_hurried = true;
                return usual;
            }
            _ => {}
        }
        let (open, made) = (names.fresh(usual.width()), self.made.get(&(choice, key)));
        self.open.insert(open, made.map_or(usual, |it| it.0[0]));
        if let Choice::Nan(format) = choice { some_nan(format, open) } else { open }
    }

    /// Closes the source's choices, so that its value in each pair may well be the target's.
    pub fn settle(&mut self, pairs: impl IntoIterator<Item = [Term; 2]>) -> FxHashMap<Term, Term> {
        self.made.clear();
        let mut open = std::mem::take(&mut self.open);
        let Some(&oldest) = open.keys().min() else { return open };
        let (mut picked, mut seen) = (FxHashMap::default(), FxHashSet::default());
        for pair in pairs {
            let mut pending = vec![pair];
            while let Some([ours, theirs]) = pending.pop() {
                if ours < oldest
                    || ours == theirs
                    || ours.width() != theirs.width()
                    || !seen.insert(ours)
                {
                    continue;
                }
                let (a, b) = (ours.node(), theirs.node());
                match a.op {
                    _ if open.remove(&ours).is_some() => _ = picked.insert(ours, theirs),
                    Op::Nan(_) => pending.push([a.operands[1], theirs]),
                    Op::Choose if b.op != a.op || b.operands[0] != a.operands[0] => {
                        pending.extend(a.operands[1..].iter().map(|&it| [it, theirs]));
                    }
                    _ if a.op == b.op => pending
                        .extend(a.operands.iter().zip(b.operands.iter()).map(|(&a, &b)| [a, b])),
                    _ => {}
                }
            }
        }
        // A usual value may hold earlier choices.
        let mut rest = Vec::from_iter(open);
        rest.sort_unstable();
        let mut earlier = svesim_terms::Rewriter::new(picked.clone());
        for (variable, usual) in rest {
            let value = earlier.rewrite(usual);
            earlier.add(variable, value);
            picked.insert(variable, value);
        }
        picked
    }
}

//! The order in which cuts are tried on IR: the larger first.
//!
//! A cut removes an instruction or an edge, or makes one simpler in a way that no other undoes, and
//! a round that changes nothing is the last. Instructions keep their ids throughout.

use std::collections::{HashMap, HashSet};

use svesim_ir::{Function, InstId, Module};

use super::cuts::{self, Cut};
use super::edit::{self, Edit};
use super::{Judge, decoration, halve, lanes, operation, symbols, tidy};

/// A change to the whole module that seldom matters to a fault.
type Chore = fn(&mut Module, &str);

const CHORES: &[Chore] = &[
    |module, _| decoration::strip_debug_info(module),
    |module, _| decoration::strip_header(module),
    |module, _| decoration::inline_attribute_groups(module),
    |module, _| tidy::each_body(module, tidy::straighten),
    |module, _| tidy::each_body(module, tidy::erase_dead_code),
    |module, function| symbols::prune(module, function),
    |module, _| tidy::order_parameters(module),
    |module, _| tidy::each_body(module, tidy::rename),
];

/// Up to this many instructions, it is cheap to try every cut at every place.
const SMALL: usize = 12;
/// Beyond this many, a body is halved before its instructions are tried one at a time.
const LARGE: usize = 150;

struct Search<'j, 'a> {
    judge: &'j mut Judge<'a>,
    function: &'j str,
    best: Module,
    /// The chores that the fault has survived. They are done to every candidate.
    harmless: [bool; CHORES.len()],
    /// How large the body was when a cut failed at an instruction.
    refused: HashMap<(String, &'static str, InstId), usize>,
}

pub(super) fn reduce(judge: &mut Judge, function: &str) {
    let Ok(best) = svesim_ir::parse(&judge.best) else { return };
    let harmless = [false; CHORES.len()];
    let mut search = Search { judge, function, best, harmless, refused: HashMap::new() };
    search.until_stable(|search| {
        search.until_stable(|search| {
            search.chores();
            search.drop_functions();
            search.each_body(Search::cut);
        });
        search.each_body(Search::polish);
    });
}

fn total(module: &Module) -> usize {
    module.functions.iter().map(|body| body.instructions().count()).sum()
}

/// A change to one function, as a change to its module.
fn on(name: &str, change: impl FnOnce(&mut Function)) -> impl FnOnce(&mut Module) {
    move |module| _ = module.functions.iter_mut().find(|body| body.name == name).map(change)
}

impl Search<'_, '_> {
    fn until_stable(&mut self, round: impl Fn(&mut Self)) {
        loop {
            let before = self.judge.best.clone();
            round(self);
            if self.judge.stopped || self.judge.best == before {
                return;
            }
        }
    }

    fn each_body(&mut self, work: fn(&mut Self, &str)) {
        for name in self.best.definitions().map(|body| body.name.clone()).collect::<Vec<_>>() {
            work(self, &name);
        }
    }

    fn size(&self, name: &str) -> usize {
        self.best.function(name).map_or(0, |body| body.instructions().count())
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Module)) -> bool {
        self.attempt_below(usize::MAX, change)
    }

    /// Offers the change only if it leaves fewer than `limit` instructions.
    fn attempt_below(&mut self, limit: usize, change: impl FnOnce(&mut Module)) -> bool {
        if self.judge.stopped {
            return false;
        }
        let mut module = self.best.clone();
        change(&mut module);
        if svesim_ir::verify(&module).is_err() {
            return false;
        }
        for (chore, _) in CHORES.iter().zip(self.harmless).filter(|(_, harmless)| *harmless) {
            chore(&mut module, self.function);
        }
        // An endless loop costs the caller its whole step limit.
        let endless = |module: &Module| module.definitions().filter(|it| tidy::spins(it)).count();
        let accepted = total(&module) < limit
            && svesim_ir::verify(&module).is_ok()
            && endless(&module) <= endless(&self.best)
            && self.judge.accepts(module.to_string());
        if accepted {
            self.best = module;
        }
        accepted
    }

    fn attempt_on(&mut self, name: &str, change: impl FnOnce(&mut Function)) -> bool {
        self.attempt(on(name, change))
    }

    fn chores(&mut self) {
        let left: Vec<usize> = (0..CHORES.len()).filter(|&at| !self.harmless[at]).collect();
        halve(&left, &mut |part| {
            part.iter().for_each(|&at| self.harmless[at] = true);
            let accepted = self.attempt(|_| {});
            part.iter().for_each(|&at| self.harmless[at] = accepted);
            accepted
        });
    }

    fn drop_functions(&mut self) {
        let names = self.best.definitions().map(|body| body.name.clone());
        let others: Vec<String> = names.filter(|name| name != self.function).collect();
        halve(&others, &mut |part| self.attempt(|module| symbols::drop_bodies(module, part)));
    }

    fn cut(&mut self, name: &str) {
        let free = symbols::signature_is_free(&self.best, name);
        if self.size(name) > LARGE {
            cuts::STRUCTURE.iter().filter(|cut| cut.together).for_each(|cut| {
                self.sweep(name, cut, free, LARGE / 10);
            });
        }
        if free {
            self.isolate(name);
        }
        cuts::STRUCTURE.iter().for_each(|cut| self.sweep(name, cut, free, 1));
    }

    /// Most faults lie in one operation, so each kind of operation is tried alone.
    fn isolate(&mut self, name: &str) {
        let Some(body) = self.best.function(name) else { return };
        let mut kinds = HashSet::new();
        let mut sites: Vec<_> = body
            .instructions()
            .filter(|(_, inst)| edit::stands_alone(body, inst))
            .filter(|(_, inst)| kinds.insert((operation(inst), &inst.ty, inst.flags)))
            .map(|(id, inst)| (inst.op.operands().len(), id))
            .collect();
        sites.sort();
        for (_, id) in sites {
            let key = (name.to_owned(), "isolate", id);
            if self.refused.insert(key, 0).is_none()
                && self.attempt_on(name, |body| edit::isolate(body, id))
            {
                return;
            }
        }
    }

    /// Tries one cut wherever it fits, in parts of at least `least` places.
    fn sweep(&mut self, name: &str, cut: &Cut, free: bool, least: usize) {
        let Some(body) = self.best.function(name) else { return };
        let size = self.size(name);
        let key = |id| (name.to_owned(), cut.name, id);
        let is_due = |id: &InstId| {
            self.refused.get(&key(*id)).is_none_or(|&then| size <= SMALL || size * 3 <= then * 2)
        };
        let plans = |body: &Function, sites: &[InstId]| -> Vec<(InstId, Edit)> {
            let listed: HashSet<InstId> = body.instructions().map(|(id, _)| id).collect();
            let sites = sites.iter().filter(|id| listed.contains(id));
            let plans = sites.filter_map(|&id| Some((id, (cut.plan)(body, id)?)));
            plans.filter(|(_, edit)| free || !edit.changes_signature()).collect()
        };
        let due: Vec<InstId> = body.instructions().map(|(id, _)| id).filter(is_due).collect();
        let mut sites: Vec<InstId> = plans(body, &due).into_iter().map(|(id, _)| id).collect();
        let mut attempt = |part: &[InstId]| {
            let Some(body) = self.best.function(name) else { return true };
            let live = plans(body, part);
            if live.len() < least || self.judge.stopped {
                return true;
            }
            // Another result is no progress in itself.
            let limit = if cut.together { usize::MAX } else { total(&self.best) };
            let change = on(name, |body| {
                // Planned again, since one edit may change the operands of the next.
                for &(id, _) in &live {
                    if let Some(edit) = (cut.plan)(body, id) {
                        edit.apply(body, id);
                    }
                }
                tidy::erase_unreachable(body);
            });
            let accepted = self.attempt_below(limit, change);
            if let ([(id, _)], false) = (&live[..], accepted) {
                self.refused.insert(key(*id), size);
            }
            accepted
        };
        if cut.together {
            // A late instruction takes more dead code with it.
            sites.reverse();
            halve(&sites, &mut attempt);
        } else {
            // These end the function at their place, so the earliest gives the least.
            let stride = sites.len() / (LARGE / 4) + 1;
            _ = sites.into_iter().step_by(stride).any(|id| attempt(&[id]));
        }
    }

    fn polish(&mut self, name: &str) {
        let free = symbols::signature_is_free(&self.best, name);
        if free {
            for fewer in [lanes::Fewer::None, lanes::Fewer::Half] {
                while let Some(new) = self.best.function(name).and_then(|body| fewer.of(body))
                    && self.attempt_on(name, |body| *body = new)
                {}
            }
        }
        let Some(body) = self.best.function(name) else { return };
        halve(&decoration::of(body, free), &mut |part| {
            self.attempt_on(name, |body| part.iter().for_each(|item| item.remove(body)))
        });
        cuts::DETAIL.iter().for_each(|cut| self.sweep(name, cut, free, 1));
    }
}

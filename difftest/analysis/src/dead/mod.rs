//! The code that no run has reached, and that a run could reach as far as can be told.
//!
//! A branch whose condition follows from constants and vscale alone always goes the way that it has gone.

mod ir;
mod machine;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;
use svesim_exec::Engine;

/// The edges within functions.
pub struct Graph {
    successors: Vec<Vec<usize>>,
    /// By block: whether its function can return from there.
    returns: Vec<bool>,
}

impl Graph {
    pub fn of(engine: &Engine) -> Self {
        let (successors, mut returns) =
            if engine.ir().is_some() { ir::edges(engine) } else { machine::edges(engine) };
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (from, all) in successors.iter().enumerate() {
            all.iter().for_each(|&to| predecessors[to].push(from));
        }
        let mut waiting: Vec<_> = (0..returns.len()).filter(|&at| returns[at]).collect();
        while let Some(block) = waiting.pop() {
            waiting.extend(
                predecessors[block]
                    .iter()
                    .filter(|&&it| !std::mem::replace(&mut returns[it], true)),
            );
        }
        Self { successors, returns }
    }

    /// By block: whether it lies in a cycle.
    pub fn in_loops(&self) -> Vec<bool> {
        let edges = self.successors.iter().enumerate();
        let edges = edges.flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
        let graph = DiGraph::<(), (), usize>::from_edges(edges);
        let mut found = vec![false; self.successors.len()];
        for part in kosaraju_scc(&graph) {
            let is_cycle = part.len() > 1 || graph.contains_edge(part[0], part[0]);
            part.iter().for_each(|it| found[it.index()] = is_cycle);
        }
        found
    }

    /// Whether every way on from a block traps, exits or unwinds.
    pub fn is_ending(&self, block: usize) -> bool {
        !self.returns[block]
    }

    /// Whether every way on from a block ends in a stack protector's call for help.
    pub fn only_reports_smashing(&self, engine: &Engine, block: usize) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([block]), vec![block]);
        while let Some(at) = waiting.pop() {
            if self.successors[at].is_empty() && !engine.calls_in(at, "__stack_chk_fail") {
                return false;
            }
            waiting.extend(self.successors[at].iter().filter(|&&it| seen.insert(it)));
        }
        self.is_ending(block) && seen.iter().any(|&it| self.successors[it].is_empty())
    }

    /// The `missed` blocks that a branch leads to from one that was `reached` at the engine's vscale,
    /// where input may decide that branch.
    pub fn open(&self, engine: &Engine, reached: &[bool], missed: &[bool]) -> Vec<usize> {
        let leads_on =
            |&from: &usize| reached[from] && self.successors[from].iter().any(|&to| missed[to]);
        let mut branches: Vec<_> = (0..reached.len()).filter(leads_on).collect();
        if !branches.is_empty() {
            let fixed = match engine.ir() {
                Some(_) => ir::fixed_branches(engine, reached),
                None => machine::fixed_branches(engine, self, reached),
            };
            branches.retain(|&from| !fixed[from]);
        }
        branches
            .into_iter()
            .flat_map(|from| &self.successors[from])
            .copied()
            .filter(|&to| missed[to])
            .collect()
    }
}

//! Watches where runs go, and the values that decide it, for a search that wants them to go elsewhere.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use svesim_interp::Visits;
use svesim_machine::Cpu;

#[derive(Clone)]
pub enum Probe {
    Ir(svesim_interp::Probe),
    Machine(MachineProbe),
}

/// Its points lie just before instructions.
#[derive(Clone)]
pub struct MachineProbe {
    /// By address.
    points: Arc<FxHashMap<u64, Vec<Point>>>,
    pub(crate) visits: Visits,
}

/// Its number, and what it samples.
type Point = (usize, Vec<Sampled>);

/// A register that a comparison reads.
#[derive(Clone, Copy)]
pub enum Sampled {
    X(u8),
    V(u8),
}

impl MachineProbe {
    pub fn new(points: Vec<(u64, Vec<Sampled>)>, most_samples: usize) -> Self {
        let (visits, mut all) = (Visits::new(points.len(), most_samples), FxHashMap::default());
        for (point, (pc, registers)) in points.into_iter().enumerate() {
            all.entry(pc).or_insert_with(Vec::new).push((point, registers));
        }
        Self { points: Arc::new(all), visits }
    }

    /// To be called before each instruction.
    pub(crate) fn visit(&mut self, pc: u64, cpu: &Cpu) {
        for (point, registers) in self.points.get(&pc).into_iter().flatten() {
            let values = registers.iter().map(|register| match *register {
                Sampled::X(n) => cpu.x(n),
                Sampled::V(n) => cpu.v(n) as u64,
            });
            self.visits.note(*point, values);
        }
    }
}

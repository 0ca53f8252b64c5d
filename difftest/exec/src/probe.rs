//! Watches the values that decide a branch, for a search that wants it to go the other way.

use svesim_machine::Cpu;

#[derive(Clone)]
pub enum Probe {
    /// With the index of the block that is wanted.
    Ir(svesim_interp::Probe, usize),
    Machine(MachineProbe),
}

#[derive(Clone)]
pub struct MachineProbe {
    /// The instruction that compares, and the start of the block that is wanted.
    comparison: u64,
    wanted: u64,
    registers: Vec<Sampled>,
    pub(crate) samples: Vec<u64>,
    pub(crate) arrived: bool,
}

/// A register that a comparison reads.
#[derive(Clone, Copy)]
pub enum Sampled {
    X(u8),
    V(u8),
}

impl MachineProbe {
    pub fn new(comparison: u64, wanted: u64, registers: Vec<Sampled>) -> Self {
        Self { comparison, wanted, registers, samples: Vec::new(), arrived: false }
    }

    /// To be called before each instruction.
    pub(crate) fn visit(&mut self, pc: u64, cpu: &Cpu) {
        self.arrived |= pc == self.wanted;
        if pc == self.comparison && self.samples.len() < 1 << 12 {
            self.samples.extend(self.registers.iter().map(|register| match *register {
                Sampled::X(n) => cpu.x(n),
                Sampled::V(n) => cpu.v(n) as u64,
            }));
        }
    }
}

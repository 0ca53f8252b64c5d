//! The functions that a process runs before and after `main`.

use svesim_ir::{ConstKind, Constant, Module};
use svesim_machine::Program;

use super::{Code, File};

const DEFAULT_PRIORITY: u64 = 65535;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Structors {
    Constructors,
    Destructors,
}

impl Structors {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constructors => "llvm.global_ctors",
            Self::Destructors => "llvm.global_dtors",
        }
    }
}

impl File {
    /// Each with its priority, sorted, since the order within one priority is not defined.
    pub(super) fn find_structors(&self, which: Structors) -> Vec<(u64, String)> {
        let mut all = match &self.code {
            Code::Ir(module) => of_ir(module, which),
            Code::Machine(program, _) => of_machine(program, which),
        };
        all.sort();
        all
    }
}

fn of_ir(module: &Module, which: Structors) -> Vec<(u64, String)> {
    let list = module.global(which.name()).and_then(|it| it.initializer.as_deref());
    let Some(Constant { kind: ConstKind::Aggregate(entries), .. }) = list else {
        return Vec::new();
    };
    let entry = |entry: &Constant| {
        let mut name = None;
        entry.element(1)?.symbols(&mut |it| name = Some(it.to_owned()));
        Some((entry.element(0)?.uniform_u64()?, name?))
    };
    entries.iter().filter_map(|it| entry(it)).collect()
}

fn of_machine(program: &Program, which: Structors) -> Vec<(u64, String)> {
    let family = if which == Structors::Constructors { ".init_array" } else { ".fini_array" };
    let mut all = Vec::new();
    for section in &program.sections {
        let Some(suffix) = section.name.strip_prefix(family) else { continue };
        let priority = suffix.trim_start_matches('.').parse().unwrap_or(DEFAULT_PRIORITY);
        for &word in section.bytes.as_chunks().0 {
            let name = program.symbolic(u64::from_le_bytes(word));
            all.push((priority, name.trim_end_matches("+0x0").to_owned()));
        }
    }
    all
}

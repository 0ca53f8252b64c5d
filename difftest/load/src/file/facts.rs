//! What takes a look at a whole file. Each is found once, however many functions ask.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use svesim_ir::{ConstKind, Module, Op};
use svesim_machine::{Branch, Executable};

use super::{Code, File, is_external};

#[derive(Default)]
pub(super) struct Facts {
    called_names: OnceLock<FxHashSet<String>>,
    /// Each branch or call, by its target and then its own address.
    branches: OnceLock<Vec<(u64, u64)>>,
    has_tbaa: OnceLock<bool>,
    pub users: OnceLock<super::sharers::Users>,
}

impl File {
    /// Whether another function calls this one, or takes its address.
    pub fn is_called(&self, name: &str) -> bool {
        match &self.code {
            Code::Ir(module) => {
                self.facts.called_names.get_or_init(|| called_names(module)).contains(name)
            }
            Code::Machine(program, executable) => program.function(name).is_some_and(|f| {
                let all = self.facts.branches.get_or_init(|| branches(executable));
                let first = all.partition_point(|&(to, _)| to < f.address);
                let mut here = all[first..].iter().take_while(|&&(to, _)| to == f.address);
                here.any(|(_, from)| !(f.address..f.address + f.size).contains(from))
            }),
        }
    }

    /// Whether it is machine code for Apple's platforms.
    pub fn is_apple(&self) -> bool {
        matches!(&self.code, Code::Machine(program, _) if program.macho || program.underscored)
    }

    /// The file that a compiler says it was made from.
    pub fn source_file(&self) -> Option<&str> {
        match &self.code {
            Code::Ir(module) => module.source_filename.as_deref(),
            Code::Machine(program, _) => program.source_file.as_deref(),
        }
    }

    /// Whether it is machine code that says what made it, or from what.
    pub fn names_a_compiler(&self) -> bool {
        matches!(&self.code, Code::Machine(program, _) if !program.producers.is_empty() || program.source_file.is_some())
    }

    /// Whether any instruction has type-based aliasing metadata.
    pub fn has_tbaa(&self) -> bool {
        *self.facts.has_tbaa.get_or_init(|| {
            let functions = self.module().into_iter().flat_map(Module::definitions);
            functions
                .flat_map(|it| it.instructions())
                .any(|(_, it)| it.attachment("tbaa").or(it.attachment("tbaa.struct")).is_some())
        })
    }

    /// Whether it is MIR that has been through the legaliser.
    pub fn is_legalized(&self, function: &str) -> bool {
        self.mir().and_then(|it| it.function(function)).is_some_and(|it| it.legalized)
    }

    /// Whether it has code that a process runs before `main`.
    pub fn has_constructors(&self) -> bool {
        match &self.code {
            Code::Ir(module) => module.global("llvm.global_ctors").is_some(),
            Code::Machine(program, _) => {
                program.sections.iter().any(|it| it.name.starts_with(".init_array"))
            }
        }
    }
}

fn called_names(module: &Module) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    let private = module.globals.iter().filter(|it| !is_external(it.linkage));
    for table in private.filter_map(|it| it.initializer.as_ref()) {
        table.symbols(&mut |symbol| names.extend([symbol]));
    }
    for function in module.definitions() {
        for (_, inst) in function.instructions() {
            let callee = match &inst.op {
                Op::Call(call) | Op::Other { call: Some(call), .. } => call.name(),
                _ => None,
            };
            let taken = inst.op.operands().into_iter().filter_map(|value| {
                let ConstKind::Global(name) = &value.as_constant()?.kind else { return None };
                Some(name.as_str())
            });
            names.extend(taken.chain(callee).filter(|&name| name != function.name));
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

fn branches(executable: &Executable) -> Vec<(u64, u64)> {
    let branch = |from| match executable.branch(from) {
        Branch::Call(Some(to)) | Branch::Always(to) => Some((to, from)),
        _ => None,
    };
    let mut branches: Vec<_> = executable.addresses().step_by(4).filter_map(branch).collect();
    branches.sort_unstable();
    branches
}

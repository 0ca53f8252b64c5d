//! Code that has been decoded once, to be run by any number of threads at any vector length.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use svesim_builtins::Builtin;
use svesim_features::Requires;
use svesim_memory::Stop;

use crate::Register;
use crate::external::Routine;
use crate::isa::base::pointer_authentication::stripped;
use crate::legality::Legality;
use crate::op::{Exit, Op, run};
use crate::run::RETURN_ADDRESS;
use crate::table::{Branch, Instruction, decode};

/// The instructions from `base` on, and the functions that they may call outside themselves.
pub struct Executable {
    base: u64,
    words: Vec<u32>,
    pub(crate) ops: Vec<Op>,
    branches: Vec<Branch>,
    pub(crate) legality: Legality,
    /// What is at the addresses that have no operation to run.
    vacancies: BTreeMap<u64, Vacancy>,
    named: OnceLock<u32>,
}

#[derive(Clone)]
pub(crate) enum Vacancy {
    /// With the name that it is called by.
    Builtin(Routine, Arc<str>),
    Stop(Stop),
}

const VACANT: Op = Op::new(run!(|_, _, _| Err(Exit::Vacant)));

impl Executable {
    /// `externals` names the functions at addresses within or outside `words`: each is a builtin,
    /// or else unsupported once it is called. `lacking` names the instructions that the assembler
    /// lacked, whose words are ignored.
    pub fn new(
        base: u64,
        words: &[u32],
        externals: impl IntoIterator<Item = (u64, String)>,
        lacking: impl IntoIterator<Item = (u64, String)>,
    ) -> Self {
        let unsupported = |name| Vacancy::Stop(Stop::Unsupported(name));
        let external = |name: String| match Routine::named(&name) {
            Some(builtin) => Vacancy::Builtin(builtin, name.into()),
            None if name == "__stack_chk_fail" => {
                Vacancy::Stop(Stop::Undefined("overwrites its stack guard".into()))
            }
            None => unsupported(format!("call to {name}")),
        };
        let mut vacancies: BTreeMap<_, _> =
            lacking.into_iter().map(|(at, name)| (at, unsupported(name))).collect();
        vacancies.extend(externals.into_iter().map(|(at, name)| (at, external(name))));

        let addresses = (base..).step_by(4);
        let instructions: Vec<_> =
            words.iter().zip(addresses.clone()).map(|(&word, at)| decode(word, at)).collect();
        let (mut ops, mut requires) = (Vec::new(), Vec::new());
        for ((index, instruction), at) in instructions.iter().enumerate().zip(addresses) {
            let next = instructions.get(index + 1);
            // An instruction that we lack may well be a good partner for a `movprfx`.
            let unknown = matches!(next, Some(None)) || vacancies.contains_key(&(at + 4));
            let next = next.and_then(Option::as_ref);
            if let Some(rule) =
                instruction.filter(|_| !unknown).and_then(|it| it.broken_pairing(next))
            {
                vacancies.insert(
                    at,
                    Vacancy::Stop(Stop::Undefined(format!("is unpredictable: {rule}"))),
                );
            }
            let runnable = instruction.filter(|_| !vacancies.contains_key(&at));
            let (op, needs) = runnable.map_or((VACANT, Requires::BASE), |it| {
                (crate::stack::operation(&it), it.requires_to_run())
            });
            ops.push(op);
            requires.push(needs);
        }
        let branches =
            instructions.iter().map(|it| it.map_or(Branch::Trap, |it| it.branch())).collect();
        let raisers = crate::fpsr::raisers(&instructions);
        Executable {
            base,
            words: words.to_vec(),
            ops,
            branches,
            legality: Legality::new(requires, raisers),
            vacancies,
            named: OnceLock::new(),
        }
    }

    /// The addresses of the code.
    pub fn addresses(&self) -> std::ops::Range<u64> {
        self.base..self.address(self.ops.len())
    }

    /// The instruction at `address`, decoded again.
    pub fn instruction(&self, address: u64) -> Option<Instruction> {
        decode(self.words[self.index(address)?], address)
    }

    /// Whether a run that comes to `address` runs an instruction there.
    pub fn runs_at(&self, address: u64) -> bool {
        self.index(address).is_some() && !self.vacancies.contains_key(&address)
    }

    /// A bit for each X register that its instructions name.
    pub fn named_registers(&self) -> u32 {
        *self.named.get_or_init(|| {
            let all = self.addresses().step_by(4).filter_map(|at| self.instruction(at));
            all.flat_map(|it| it.registers()).fold(0, |mask, it| match it.register {
                Register::X(n) => mask | 1 << n,
                _ => mask,
            })
        })
    }

    /// The built-in that a call to `address` runs.
    pub fn builtin(&self, address: u64) -> Option<Builtin> {
        if let Vacancy::Builtin(Routine::Library(builtin), _) = self.vacancies.get(&address)? {
            Some(*builtin)
        } else {
            None
        }
    }

    /// The name of the support routine of SME that a call to `address` runs.
    pub fn sme_routine(&self, address: u64) -> Option<&str> {
        match self.vacancies.get(&address)? {
            Vacancy::Builtin(Routine::Sme(_), name) => Some(name),
            _ => None,
        }
    }

    /// The same instruction's kind of branch, without decoding it again.
    pub fn branch(&self, address: u64) -> Branch {
        self.index(address).map_or(Branch::Trap, |index| self.branches[index])
    }

    /// Where control can go from `address` without leaving the function, if the branch is direct.
    /// A call's successor is the instruction after it.
    pub fn successors(&self, address: u64) -> Vec<u64> {
        match self.branch(address) {
            _ if self.vacancies.contains_key(&address) => Vec::new(),
            Branch::None | Branch::Call(_) => vec![address + 4],
            Branch::Always(target) => vec![target],
            Branch::Conditional { target } => vec![target, address + 4],
            Branch::Indirect | Branch::Return | Branch::Trap => Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn index(&self, address: u64) -> Option<usize> {
        // Rotating sends a misaligned offset far out of range.
        let index = address.wrapping_sub(self.base).rotate_right(2);
        (index < self.ops.len() as u64).then_some(index as usize)
    }

    #[inline(always)]
    pub(crate) fn address(&self, index: usize) -> u64 {
        self.base + 4 * index as u64
    }

    /// What happens at an address that has no operation to run.
    pub(crate) fn vacancy(&self, address: u64) -> Vacancy {
        let recorded = self.vacancies.get(&address).cloned();
        recorded.unwrap_or_else(|| {
            Vacancy::Stop(match self.index(address) {
                Some(index) => crate::forms::stop_at_word(self.words[index]),
                None if stripped(address) == RETURN_ADDRESS
                    || self.index(stripped(address)).is_some() =>
                {
                    Stop::Undefined("branches to a signed address without authenticating it".into())
                }
                None => {
                    Stop::Undefined(format!("jumps to {address:#x}, which is outside its code"))
                }
            })
        })
    }
}

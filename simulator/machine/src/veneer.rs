//! Branches that a linker may send through a veneer or the PLT, which the AAPCS64 lets change X16,
//! X17 and the flags. A call out of the file needs nothing here, since its callee changes them too.

use svesim_lanes::{Nzcv, junk};

use crate::cpu::{Cpu, LR};
use crate::op::{Exit, Op, Step, run};
use crate::program::Function;
use crate::{Branch, Executable};

fn pass(cpu: &mut Cpu, op: &Op) -> Step {
    if let Some(seed) = cpu.veneers {
        [16, 17].into_iter().for_each(|n| cpu.set_x(n, junk::word(seed, n.into())));
        (cpu.nzcv, cpu.passed_veneer) = (Nzcv::from_bits(seed as u8), true);
    }
    Err(Exit::Jump(op.imm as u64))
}

impl Executable {
    /// Gives one to each call and tail call of a global function. `functions` are by address.
    pub(crate) fn add_veneers(&mut self, functions: &[Function]) {
        let global = |address: u64| {
            let from = &functions[functions.partition_point(|it| it.address < address)..];
            from.iter().take_while(|it| it.address == address).find(|it| it.global)
        };
        for index in 0..self.ops.len() {
            let at = self.address(index);
            let is_left = |it: &Function| !(it.address..it.address + it.size).contains(&at);
            self.ops[index].run = match self.branch(at) {
                Branch::Call(Some(to)) if global(to).is_some() => run!(|cpu, _, op| {
                    cpu.set_x(LR, op.imm2);
                    pass(cpu, op)
                }),
                Branch::Always(to) if global(to).is_some_and(is_left) => {
                    run!(|cpu, _, op| pass(cpu, op))
                }
                _ => continue,
            };
        }
    }
}

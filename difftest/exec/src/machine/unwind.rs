//! Carries a callee's exception through machine code, and plays `_Unwind_Resume`.

use svesim_machine::{SP, Unwound};
use svesim_memory::{Ending, Exception, Memory, Stop};

use super::Runner;

/// What a cleanup calls to go on unwinding.
pub(super) const RESUME: &str = "_Unwind_Resume";

impl Runner<'_> {
    pub(super) fn resume(&mut self) -> Stop {
        match self.thrown.iter().rfind(|it| it.pointer == self.cpu.x(0)) {
            Some(exception) => Stop::Ended(Ending::Unwind(exception.clone())),
            None => Stop::Undefined(format!("passes {RESUME} something other than an exception")),
        }
    }

    /// Gives the address of the landing pad. `entry_sp` is what the run started with.
    pub(super) fn unwind(
        &mut self,
        exception: Exception,
        memory: &mut Memory,
        entry_sp: u64,
        junk_seed: u64,
    ) -> Result<u64, Stop> {
        match self.function.program.unwind(&exception, &mut self.cpu, memory, junk_seed)? {
            Unwound::Pad(pad) => {
                self.thrown.push(exception);
                Ok(pad)
            }
            Unwound::Caller if self.cpu.x(SP) != entry_sp => Err(unrestored("sp")),
            Unwound::Caller => {
                Err(self.lost_register().unwrap_or(Stop::Ended(Ending::Unwind(exception))))
            }
            Unwound::Undescribed => Err(Stop::Ended(Ending::Unwind(exception))),
        }
    }

    /// A landing pad can count on X19-X29 and D8-D15, whatever the callee's convention.
    fn lost_register(&self) -> Option<Stop> {
        let (cpu, before) = (&self.cpu, &self.saved[0]);
        let mut general = self.function.kept_x().zip(&before.x);
        if let Some((n, _)) = general.find(|&(n, &old)| n >= 19 && cpu.x(n) != old) {
            return Some(unrestored(&format!("x{n}")));
        }
        let mut vectors = (8..16)
            .zip(before.z.chunks(self.function.call.callee_saved.z_bytes(cpu.vl().vscale())));
        let (n, _) = vectors.find(|&(n, old)| cpu.v(n).to_le_bytes()[..8] != old[..8])?;
        Some(unrestored(&format!("d{n}")))
    }
}

fn unrestored(register: &str) -> Stop {
    Stop::Undefined(format!("has unwinding tables that do not restore {register}"))
}

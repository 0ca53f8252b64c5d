//! What lies outside a run: the functions that the module lacks, and whoever watches it.

use svesim_features::Mode;
use svesim_ir::Value;
use svesim_memory::{Access, Memory, Stop};

use crate::frame::{Frame, Slot};
use crate::platform::Observed;
use crate::program::Code;
use crate::run::State;
use crate::za::Za;
use crate::{Leaf, Site};

/// Such a call costs the host about as much as this many instructions.
pub const CALL_STEPS: u64 = 64;

/// A run asks whether to go on after so many steps.
pub const SLICE: u64 = 1 << 20;

/// What a callee meets besides its arguments and memory.
pub struct CallState<'a> {
    /// It may read and change the floating-point environment here.
    pub observed: &'a mut Observed,
    /// That of the caller's body.
    pub mode: Mode,
    pub za: &'a mut Za,
}

pub trait Outside {
    /// An error ends the run.
    fn go_on(&self) -> Result<(), Stop>;

    /// Gives the leaves of the result. `pointer` is the callee, if the call at `site` names none.
    fn call(
        &mut self,
        site: Site,
        pointer: Option<u64>,
        args: Vec<Leaf>,
        state: CallState,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop>;

    /// Whether it is to be told of each [`Moment`]. That makes a run several times slower.
    fn is_watching(&self) -> bool;

    fn watch(&mut self, moment: Moment, values: Values, memory: &mut Memory) -> Result<(), Stop>;
}

#[derive(Clone, Copy)]
pub enum Moment<'a> {
    /// A function has been given its arguments. Its stack lies below this address.
    Entered {
        function: usize,
        stack: u64,
    },
    /// An instruction has run, but for any function of the module that it calls.
    Ran(Site, &'a [Accessed]),
    Returned,
    /// An exception has left the function.
    Unwound,
}

#[derive(Clone, Debug)]
pub struct Accessed {
    pub access: Access,
    pub addresses: std::ops::Range<u64>,
}

/// The values of the function that is running.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    code: &'a Code,
    frame: &'a Frame,
}

impl Values<'_> {
    /// An ordinary scalar that is no constant. A parameter is as the caller gave it.
    pub fn word(&self, value: &Value) -> Option<u64> {
        let slot = match value {
            Value::Param(index) => self.code.given.get(*index as usize)?,
            Value::Inst(id) => self.code.results.get(id.index())?,
            _ => return None,
        };
        let slot = slot.filter(|&it| it.is_word() && self.frame.shadow(it, 0) == 0)?;
        Some(self.frame.word(slot))
    }
}

impl State<'_> {
    pub fn tell(&mut self, code: &Code, moment: Moment) -> Result<(), Box<Stop>> {
        match self.outside.as_mut().filter(|it| it.is_watching()) {
            Some(it) => Ok(it.watch(moment, Values { code, frame: &self.frame }, self.memory)?),
            None => Ok(()),
        }
    }

    /// Tells of an instruction, and of the accesses since the last.
    pub fn tell_ran(&mut self, code: &Code, site: Site) -> Result<(), Box<Stop>> {
        let Some(mut accesses) = self.log.all.take() else { return Ok(()) };
        let told = self.tell(code, Moment::Ran(site, &accesses));
        accesses.clear();
        self.log.all = Some(accesses);
        told
    }

    pub fn call_outside(
        &mut self,
        (site, mode): (Site, Mode),
        pointer: Option<u64>,
        args: &[Slot],
        results: &[Slot],
    ) -> Result<(), Box<Stop>> {
        self.spend(CALL_STEPS)?;
        let args = args.iter().map(|&slot| self.result(slot)).collect();
        let Some(outside) = &mut self.outside else {
            return Err(Box::new(Stop::Unsupported("calls to unknown functions".into())));
        };
        let state = CallState { observed: &mut self.choices.usage.observed, mode, za: self.za };
        let leaves = outside.call(site, pointer, args, state, self.memory)?;
        for (&slot, leaf) in results.iter().zip(leaves) {
            self.frame.set_leaf(slot, &leaf);
        }
        Ok(())
    }
}

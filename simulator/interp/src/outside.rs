//! Calls to functions that the module lacks. What they do is for the interpreter's user to say.

use svesim_memory::{Memory, Stop};

use crate::frame::Slot;
use crate::run::State;
use crate::{Leaf, Site};

/// Such a call costs the host about as much as this many instructions.
const CALL_STEPS: u64 = 64;

pub trait Outside {
    /// Gives the leaves of the result. `pointer` is the callee, if the call at `site` names none.
    fn call(
        &mut self,
        site: Site,
        pointer: Option<u64>,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop>;
}

impl State<'_> {
    pub fn call_outside(
        &mut self,
        site: Site,
        pointer: Option<u64>,
        args: &[Slot],
        results: &[Slot],
    ) -> Result<(), Box<Stop>> {
        self.spend(CALL_STEPS)?;
        let args = args.iter().map(|&slot| self.result(slot)).collect();
        let Some(outside) = &mut self.outside else {
            return Err(Box::new(Stop::Unsupported("calls to unknown functions".into())));
        };
        for (&slot, leaf) in results.iter().zip(outside.call(site, pointer, args, self.memory)?) {
            self.frame.set_leaf(slot, &leaf);
        }
        Ok(())
    }
}

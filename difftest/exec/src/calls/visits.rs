//! Calls that the world makes to the file's functions: before the one that is checked, from its
//! callees, and after it. They show what its static variables keep.

use svesim_interp::Leaf;
use svesim_memory::{Memory, Stop};

use super::Calls;
use super::stand_in::{self, Hash};
use crate::event::Visit;
use crate::prototype::Callee;
use crate::show;
use crate::world::{Deed, When};

/// Runs the functions of one side.
pub(crate) trait Host<'a> {
    /// Calls one of [`Prototypes::companions`](crate::prototype::Prototypes), below the stack in use.
    fn visit(
        &self,
        companion: usize,
        args: &[Leaf],
        memory: &mut Memory,
        calls: &mut Calls<'a>,
    ) -> Result<Vec<Leaf>, Stop>;
}

impl<'a> Calls<'a> {
    fn visit(
        &mut self,
        companion: usize,
        args: &[Leaf],
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let (sides, host) = ((self.caller, self.source), self.host);
        self.audit.iter_mut().for_each(|audit| audit.expects_visit = true);
        self.is_visiting = true;
        let result = host.visit(companion, args, memory, self);
        (self.caller, self.source) = sides;
        self.is_visiting = false;
        // A function that only reads may have called it too.
        self.epochs[0] += 1;
        result.map_err(|stop| match stop {
            // That function has a verdict of its own.
            Stop::Unsupported(what) => {
                Stop::Undecided(format!("shares a variable with code that needs {what}"))
            }
            stop => stop,
        })
    }

    pub(super) fn record_visits(
        &mut self,
        when: When,
        memory: &mut Memory,
    ) -> Result<Vec<Visit>, Stop> {
        let (mut visits, companions) = (Vec::new(), &self.source.prototypes.companions);
        let is_visiting = self.is_visiting;
        for act in self.acts(when).filter(|_| !is_visiting) {
            let Deed::Call(name, seed) = &act.deed else { continue };
            let Some(companion) = companions.iter().position(|it| it.header.name == *name) else {
                continue;
            };
            let args = match seed {
                Some(seed) => stand_in::arguments(
                    &Callee::Named(name.as_str().into()),
                    &companions[companion],
                    Hash::new(*seed),
                    memory,
                ),
                None if companion == 0
                    && self.source.entry().is_some_and(|it| it.name == *name) =>
                {
                    self.setup.args.to_vec()
                }
                None => continue,
            };
            let shown: Vec<_> = args
                .iter()
                .map(|it| match it.shape.lane {
                    svesim_interp::LaneType::Ptr if it.shape.lanes == 1 => memory.place(it.get(0)),
                    _ => show::value(std::slice::from_ref(it)),
                })
                .collect();
            let call = format!("@{name}({})", shown.join(", "));
            let story = match when {
                When::Call(index) => format!("the callee of call {} calls {call}", index + 1),
                When::Before => format!("{call} is called first"),
                _ => format!("{call} is called afterwards"),
            };
            self.transcript.acts.push((act.clone(), story));
            let result = self.visit(companion, &args, memory).map_err(|stop| match stop {
                Stop::Ended(_) => Stop::Undecided(format!(
                    "shares a variable with @{name}, which does not return"
                )),
                stop => stop,
            })?;
            visits.push(Visit { companion, args, result: self.look_through(result, None, memory) });
        }
        Ok(visits)
    }

    pub(super) fn repeat_visits(
        &mut self,
        visits: &[Visit],
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        for Visit { companion, args, result } in visits {
            let value = self.visit(*companion, args, memory)?;
            if let Some(what) = self.verify_result(result, value, memory)? {
                let name = &self.source.prototypes.companions[*companion].header.name;
                return Err(Stop::Unlike(format!("{what} when the world calls @{name}")));
            }
        }
        Ok(())
    }

    /// Makes the world's calls before the function's own, or `after` it. Says whether there were any.
    pub fn surround(&mut self, after: bool, memory: &mut Memory) -> Result<bool, Stop> {
        let at = usize::from(after);
        if !after {
            self.write_exposed(memory)?;
        }
        if let Some(theirs) = self.theirs() {
            return self
                .repeat_visits(&theirs.visits[at], memory)
                .map(|()| !theirs.visits[at].is_empty());
        }
        self.transcript.visits[at] = self.record_visits([When::Before, When::After][at], memory)?;
        Ok(!self.transcript.visits[at].is_empty())
    }
}

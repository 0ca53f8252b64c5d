//! Steps, and how one leads to the next.
//!
//! A step that succeeds runs the next itself. Each then has a jump of its own for the host to
//! predict, which is several times quicker than one call in a loop. The optimiser makes most of
//! these calls jumps, but nothing relies on that, since a chain is short.

use svesim_memory::Stop;

use crate::run::State;

/// The most steps in a chain, which bounds the host's stack.
const LONGEST_CHAIN: usize = 32;

type Ran = Result<(), Box<Stop>>;

/// Runs a step, and then those after it. One that stops leaves their number in [`State::unrun`].
type Link = dyn Fn(&mut State, &[Step]) -> Ran + Send + Sync;

pub(crate) struct Step(Box<Link>);

impl Step {
    pub fn new(body: impl Fn(&mut State) -> Ran + Send + Sync + 'static) -> Self {
        Self(Box::new(move |state, rest| match body(state) {
            Ok(()) => chain(state, rest),
            stop => {
                state.unrun = rest.len();
                stop
            }
        }))
    }

    /// Runs `general` only where `quick` declines. It may have done part of their work by then.
    pub fn short_cut(
        quick: impl Fn(&mut State) -> Option<()> + Send + Sync + 'static,
        general: Vec<Self>,
    ) -> Self {
        Self(Box::new(move |state, rest| match quick(state) {
            Some(()) => chain(state, rest),
            None => otherwise(state, rest, &general),
        }))
    }
}

#[inline(always)]
fn chain(state: &mut State, steps: &[Step]) -> Ran {
    match steps.split_first() {
        Some((step, rest)) => step.0(state, rest),
        None => Ok(()),
    }
}

/// Out of line, so that a short cut needs no stack frame.
#[inline(never)]
fn otherwise(state: &mut State, rest: &[Step], general: &[Step]) -> Ran {
    if let Err(stop) = run_all(state, general) {
        state.unrun = rest.len();
        return Err(stop);
    }
    chain(state, rest)
}

/// Runs any number of steps. If one stops, [`State::unrun`] counts those after it.
#[inline(always)]
pub(crate) fn run_all(state: &mut State, mut steps: &[Step]) -> Ran {
    while steps.len() > LONGEST_CHAIN {
        let first = steps.split_off(..LONGEST_CHAIN).unwrap_or_default();
        chain(state, first).inspect_err(|_| state.unrun += steps.len())?;
    }
    chain(state, steps)
}

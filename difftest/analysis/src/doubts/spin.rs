//! A loop that waits for another thread. A trial in which it does not end is not valid, so none
//! shows whether the target goes on looking.

use svesim_exec::{Engine, Place, Ran, SharedAccess};
use svesim_ir::{Inst, Loops, Op, Ordering};
use svesim_memory::Access;

use super::Compared;

/// How often the source must have read one address to be waiting on it.
const FEWEST_POLLS: usize = 8;

/// Whether it must in time see what another thread stores.
fn polls(inst: &Inst) -> bool {
    match &inst.op {
        Op::Load { access, .. } => {
            access.volatile
                || access.atomic.as_ref().is_some_and(|it| it.ordering != Ordering::Unordered)
        }
        op => matches!(op.opcode(), "atomicrmw" | "cmpxchg"),
    }
}

fn reads(trail: &[Ran]) -> impl Iterator<Item = (Place, &SharedAccess)> {
    let all = trail.iter().flat_map(|ran| ran.accesses.iter().map(|it| (ran.place, it)));
    all.filter(|it| it.1.access == Access::Read)
}

fn polls_in<'t>(engine: &Engine, trail: &'t [Ran]) -> Vec<(Place, &'t SharedAccess)> {
    reads(trail).filter(|it| engine.instruction(it.0).is_some_and(|it| polls(it.1))).collect()
}

impl Compared<'_> {
    /// Whether the source has a loop, and a read that it could wait on.
    pub fn may_spin(self) -> bool {
        self.source.places().any(|it| self.source.instruction(it).is_some_and(|it| polls(it.1)))
            && self.source.functions().iter().any(|(_, function)| {
                let loops = Loops::new(function);
                function.block_ids().any(|id| loops.of(id).is_some())
            })
    }

    /// Looks at a run of the source that was cut short, and at the target's on that input.
    pub fn stops_polling(
        self,
        [ours, theirs]: &[Vec<Ran>; 2],
        has_returned: bool,
    ) -> Option<String> {
        let late = polls_in(self.source, &ours[ours.len() / 2..]);
        let &(place, polled) = late.last()?;
        if late.iter().filter(|it| it.1.addresses == polled.addresses).count() < FEWEST_POLLS {
            return None;
        }
        // The target may keep a static variable elsewhere.
        let is_alike = |it: &(Place, &SharedAccess)| match polled.is_input {
            true => it.1.addresses.contains(&polled.addresses.start),
            false => !it.1.is_input,
        };
        let wanted = polls_in(self.source, ours).into_iter().filter(is_alike).count();
        let goes_on = !has_returned && reads(&theirs[theirs.len() / 2..]).any(|it| is_alike(&it));
        (!goes_on && reads(theirs).filter(is_alike).count() < wanted).then(|| {
            format!(
                "the target stops reading what the source waits on in a loop, which only another \
                 thread could show{}",
                self.source.mention(Some(place))
            )
        })
    }
}

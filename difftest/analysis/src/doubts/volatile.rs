//! The volatile accesses that trials do not compare one by one: those of a function's own variables,
//! and those of `memcpy` and the like.

use svesim_exec::{Engine, Place, Ran};
use svesim_ir::Op;

use super::Compared;

fn is_volatile(engine: &Engine, place: Place) -> bool {
    engine.instruction(place).is_some_and(|(_, inst)| match &inst.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.volatile,
        Op::Call(call) => {
            let is_transfer = call.intrinsic().is_some_and(|it| {
                ["memcpy", "memmove", "memset"].iter().any(|name| it.starts_with(name))
            });
            let constant = |at: usize| call.args.get(at)?.value.as_constant()?.uniform_u64();
            is_transfer && constant(3) == Some(1) && constant(2) != Some(0)
        }
        op => op.words().any(|it| it == "volatile"),
    })
}

impl Compared<'_> {
    /// Whether both sides are IR, and the source has run a volatile operation.
    pub fn has_volatile(self) -> bool {
        self.are_ir() && self.places().any(|it| is_volatile(self.source, it))
    }

    /// Looks at the instructions that each side ran on one input.
    pub fn fewer_volatile(self, [ours, theirs]: &[Vec<Ran>; 2]) -> Option<String> {
        let kept = theirs.iter().filter(|it| is_volatile(self.target, it.place)).count();
        let mut wanted = ours.iter().filter(|it| is_volatile(self.source, it.place));
        let place = self.source.mention(Some(wanted.nth(kept)?.place));
        Some(format!("the target runs fewer volatile operations than the source{place}"))
    }
}

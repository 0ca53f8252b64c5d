//! Alias scopes on calls, which speak of all that the callee accesses. The interpreter judges the
//! scopes of a function's own accesses.

use std::ops::Range;

use svesim_ir::{Inst, InstId, Module};
use svesim_memory::{Memory, Stop};

use super::frame::Frame;
use super::{Audit, broken};

/// All pairs are compared, so a function answers for only so many of its accesses.
const MOST_ACCESSES: usize = 128;

/// An access by an instruction that has scopes.
pub(super) struct Scoped {
    inst: InstId,
    addresses: Range<u64>,
    writes: bool,
    by_callee: bool,
}

/// Whether, in some domain, `other` lists all the scopes of `inst` as ones that it is not in.
fn excludes(module: &Module, inst: &Inst, other: &Inst) -> bool {
    let list = |inst: &Inst, kind| {
        inst.attachment(kind).and_then(|it| module.tuple(it)).unwrap_or_default().to_vec()
    };
    let (scopes, not_in) = (list(inst, "alias.scope"), list(other, "noalias"));
    let domain = |scope| module.tuple(scope).and_then(|it| it.get(1));
    scopes.iter().any(|one| {
        scopes.iter().filter(|it| domain(it) == domain(one)).all(|it| not_in.contains(it))
    })
}

impl Audit<'_> {
    /// For an unknown callee's write, `is_given` says whether an argument leads to its object.
    pub(super) fn note_scoped(
        &mut self,
        writes: bool,
        addresses: &Range<u64>,
        is_given: Option<bool>,
        memory: &Memory,
    ) {
        // Inlining turns `noalias` parameters into scopes. A source gets the benefit of the doubt
        // over what a pointer is based on, and its target must get it too.
        let is_doubtful = self.precedents.has_noalias && is_given != Some(false);
        for (depth, frame) in self.frames.iter_mut().rev().enumerate() {
            let by_callee = depth > 0 || is_given.is_some();
            let Some(inst) = frame.function.insts.get(frame.at.index()) else { continue };
            if inst.attachment("alias.scope").or(inst.attachment("noalias")).is_some()
                && !(by_callee && is_doubtful)
                && frame.scoped.len() < MOST_ACCESSES
                && memory.input_at(addresses.start).is_some()
            {
                frame.scoped.push(Scoped {
                    inst: frame.at,
                    addresses: addresses.clone(),
                    writes,
                    by_callee,
                });
            }
        }
    }

    pub(super) fn judge_scopes(&self, frame: &Frame, memory: &Memory) -> Result<(), Stop> {
        for a in frame.scoped.iter().filter(|it| it.by_callee) {
            for b in frame.scoped.iter().filter(|it| (a.writes || it.writes) && it.inst != a.inst) {
                let start = a.addresses.start.max(b.addresses.start);
                let (one, other) = (&frame.function[a.inst], &frame.function[b.inst]);
                if start < a.addresses.end.min(b.addresses.end)
                    && (excludes(self.module, one, other) || excludes(self.module, other, one))
                {
                    let place = memory.place(start);
                    return broken(format!("breaks its !noalias promise at {place}, in a call"));
                }
            }
        }
        Ok(())
    }
}

//! Promises about how long the contents of memory matter: `initializes`, `dead_on_return`,
//! `dead_on_unwind` and `llvm.invariant.start`.
//!
//! The first three say that some bytes are lost. So those bytes really lose their contents, and the
//! promise is false if that shows.

use std::ops::Range;

use svesim_interp::Values;
use svesim_interp::shadow::POISON;
use svesim_ir::{Call, Function, Value};
use svesim_memory::{Memory, Stop};

use super::tag::{Marks, Tag};
use super::{Audit, broken};
use crate::conduct::{Conduct, READ, WRITE};
use crate::signature::param_name;

/// A parameter that has such a promise.
pub(super) struct Lasting {
    param: usize,
    base: u64,
    /// What `initializes` names, and what is left of that.
    promised: Vec<Range<u64>>,
    unwritten: Vec<Range<u64>>,
    /// What has been written through it, if that may be lost.
    written: Vec<Range<u64>>,
}

fn meets(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

fn remove(ranges: &mut Vec<Range<u64>>, gone: &Range<u64>) {
    if ranges.iter().any(|it| meets(it, gone)) {
        let parts =
            |it: &Range<u64>| [it.start..it.end.min(gone.start), it.start.max(gone.end)..it.end];
        *ranges = ranges.iter().flat_map(parts).filter(|it| !it.is_empty()).collect();
    }
}

/// The part of `written` that lies within `size` bytes of `base`. The greatest size has no bounds.
fn within(written: &Range<u64>, base: u64, size: u64) -> Range<u64> {
    match size {
        u64::MAX => written.clone(),
        _ => written.start.max(base)..written.end.min(base.saturating_add(size)),
    }
}

impl Audit<'_> {
    /// For a function that is being entered.
    pub(super) fn lasting(
        &self,
        function: &Function,
        claims: &Conduct,
        marks: &[Marks],
        values: Values,
    ) -> Vec<Lasting> {
        let lasting = |param: usize| {
            let mut offsets = claims.initialised.iter().filter(|it| it.0 == param).peekable();
            let is_wanted = offsets.peek().is_some() || claims.param(param).dead != [0; 2];
            if !is_wanted || marks[param] == 0 || function.params[param].attributes.has("byval") {
                return None;
            }
            let base = values.word(&Value::Param(param as u32))?;
            let at = |offset| base.wrapping_add_signed(offset);
            let promised: Vec<_> = offsets.map(|(_, it)| at(it.start)..at(it.end)).collect();
            Some(Lasting {
                param,
                base,
                unwritten: promised.clone(),
                promised,
                written: Vec::new(),
            })
        };
        (0..function.params.len()).filter_map(lasting).collect()
    }

    pub(super) fn note_lasting(
        &mut self,
        tag: Tag,
        writes: bool,
        addresses: &Range<u64>,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let place = || memory.place(addresses.start);
        if writes && self.constants.iter().any(|it| meets(it, addresses)) {
            return broken(format!("writes {}, which it has marked invariant", place()));
        }
        let is_target = self.source.is_some();
        let is_load = matches!(self.top().function[self.top().at].op, svesim_ir::Op::Load { .. });
        let is_own_load = is_load && self.frames.len() == 1;
        for frame in &mut self.frames {
            for lasting in &mut frame.lasting {
                let (mark, dead) =
                    (frame.marks[lasting.param], frame.claims.param(lasting.param).dead);
                if writes {
                    remove(&mut lasting.unwritten, addresses);
                    let based = if is_target { tag.sure } else { tag.maybe };
                    match lasting.written.last_mut() {
                        _ if based & mark == 0 || dead == [0; 2] => {}
                        Some(last) if last.end == addresses.start => last.end = addresses.end,
                        _ => lasting.written.push(addresses.clone()),
                    }
                    continue;
                }
                // A wider read may ignore those bytes. The interpreter makes poison of a plain load.
                let holds =
                    |it: &Range<u64>| it.start <= addresses.start && addresses.end <= it.end;
                if tag.sure & mark != 0 && !is_own_load && lasting.unwritten.iter().any(holds) {
                    let name = &frame.function.name;
                    return broken(format!(
                        "reads {} first, though @{name} `initializes` it",
                        place()
                    ));
                }
            }
        }
        Ok(())
    }

    /// Notes what is lost as the innermost function ends.
    pub(super) fn note_losses(&mut self, unwinds: bool, memory: &Memory) {
        let (frame, mut lost) = (self.top(), Vec::new());
        // Of the source's own function, the comparison and the interpreter see to both.
        let is_entry = self.frames.len() == 1;
        for Lasting { param, base, unwritten, written, .. } in &frame.lasting {
            let size = |claims: &Conduct| claims.param(*param).dead[usize::from(unwinds)];
            let dead = size(&frame.claims);
            if !frame.is_visit || frame.original.as_ref().is_some_and(|it| size(it) < dead) {
                lost.extend(written.iter().map(|it| (within(it, *base, dead), POISON)));
            }
            if !unwinds && !is_entry {
                // They become undef: a target takes one value for that, and a source covers all.
                let shadow = if self.source.is_some() { 0 } else { POISON };
                lost.extend(unwritten.iter().map(|it| (it.clone(), shadow)));
            }
        }
        lost.retain(|it| !it.0.is_empty() && !memory.is_freed(it.0.start));
        self.lost.extend(lost);
    }

    /// The same once an unknown callee, which `may` do so much, has come back.
    pub(super) fn note_callee_losses(&mut self, may: &Conduct, memory: &Memory) {
        let (call, writes) = (self.call(), std::mem::take(&mut self.callee_writes));
        let mut claims = Conduct::of_call(call);
        let declared = call.name().and_then(|name| self.module.function(name));
        declared.inspect(|it| claims.meet(&Conduct::of_function(it)));
        for lasting in self.frames.iter_mut().flat_map(|it| &mut it.lasting) {
            writes.iter().for_each(|it| remove(&mut lasting.unwritten, it));
        }
        for at in (0..call.args.len()).filter(|&at| may.param(at).access & WRITE != 0) {
            let tag = self.argument(at);
            let object = tag.object.0..tag.object.1;
            // It stands for a callee that may have written any of them.
            for frame in &mut self.frames {
                let given =
                    frame.lasting.iter_mut().filter(|it| frame.marks[it.param] & tag.maybe != 0);
                given.for_each(|it| it.unwritten.clear());
            }
            let is_lost = claims.param(at).dead[0] == u64::MAX && may.param(at).dead[0] == 0;
            for written in writes.iter().filter(|it| tag.has_object() && meets(it, &object)) {
                // An added `llvm.invariant.start` is doubted in any case.
                _ = self.note_lasting(tag, true, written, memory);
                self.lost
                    .extend((is_lost && self.source.is_some()).then(|| (written.clone(), POISON)));
            }
        }
    }

    pub(super) fn lose(&mut self, memory: &mut Memory) {
        for (addresses, shadow) in std::mem::take(&mut self.lost) {
            let other = !memory.current(addresses.start).value;
            // Bytes that do not exist have nothing to lose.
            _ = memory.fill(addresses.start, other, shadow, addresses.end - addresses.start);
            self.held.set(&addresses, Tag::NONE);
        }
    }

    /// Holds the target's promises about one pointer argument to what its callee `may` do.
    pub(super) fn hold_lasting(
        &self,
        may: &Conduct,
        claims: Option<&Conduct>,
        (at, address): (usize, u64),
        callee: &str,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let Some(claims) = claims else { return Ok(()) };
        let (handling, tag, number) = (may.param(at), self.argument(at), at + 1);
        if claims.initialised.iter().any(|it| it.0 == at && !may.initialises(at, &it.1)) {
            return broken(format!(
                "takes {callee} to initialise argument {number} (`initializes`)"
            ));
        }
        let writes_input = handling.access & WRITE != 0 && memory.input_at(address).is_some();
        let original = self.frames.first().and_then(|it| Some((it, it.original.as_ref()?)));
        for (way, name) in ["dead_on_return", "dead_on_unwind"].into_iter().enumerate() {
            let Some((entry, original)) =
                original.filter(|_| writes_input && (way == 0 || may.unwinds))
            else {
                continue;
            };
            let is_dead_anyway =
                entry.among(tag.maybe).any(|it| original.param(it.0).dead[way] != 0);
            let is_claimed = claims.param(at).dead[way] > handling.dead[way]
                || entry.among(tag.sure).any(|it| it.1.dead[way] != 0 && way == 0);
            if is_claimed && !is_dead_anyway {
                let place = memory.place(address);
                return broken(format!("takes what {callee} writes at {place} to be `{name}`"));
            }
        }
        let reads_first = handling.access & READ != 0
            && may.initialised.iter().all(|it| it.0 != at)
            && !self.call().args[at].attributes.has("sret");
        for frame in self.frames.iter().filter(|_| reads_first) {
            // A compiler drops a store of undef, so it says little that some bytes are unwritten.
            let is_untouched = |it: &&Lasting| {
                frame.marks[it.param] & tag.sure != 0
                    && it.unwritten == it.promised
                    && it.promised.iter().any(|it| address < it.end)
            };
            if let Some(Lasting { param, .. }) = frame.lasting.iter().find(is_untouched) {
                let (param, name) = (param_name(frame.function, *param), &frame.function.name);
                return broken(format!(
                    "lets {callee} read %{param} first, though @{name} `initializes` it"
                ));
            }
        }
        Ok(())
    }

    /// Follows the intrinsics that start and end promises.
    pub(super) fn note_marker(&mut self, call: &Call, values: Values, memory: &Memory) {
        match (call.intrinsic().unwrap_or_default(), &call.args[..]) {
            ("invariant.start", [size, pointer]) if !self.precedents.has_invariants => {
                let size = size.value.as_constant().and_then(|it| it.uniform_u64());
                let start = values.word(&pointer.value).filter(|&it| memory.input_at(it).is_some());
                let marked = start.zip(size).and_then(|(at, size)| Some(at..at.checked_add(size)?));
                self.constants.extend(marked);
            }
            ("invariant.end", _) => self.constants.clear(),
            ("experimental.noalias.scope.decl", _) => self.top_mut().scoped.clear(),
            _ => {}
        }
    }
}

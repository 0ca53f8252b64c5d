//! Promises that reach into unknown callees.
//!
//! The source's promises bind its callees, so they narrow what those may do. The target's must leave
//! room for all that is left.

use std::ops::Range;

use svesim_ir::{Call, InstId};
use svesim_memory::{Memory, Stop, is_stack};

use super::frame::verb;
use super::tag::Tag;
use super::{Audit, broken, call_in, is_tail};
use crate::conduct::{Conduct, READ, WRITE};
use crate::event::Inputs;

/// The pointer arguments of a call that are scalars, each with its index and its value.
pub(crate) type Pointers = [(usize, u64)];

impl<'a> Audit<'a> {
    /// Moves on to a call that goes outside.
    pub fn begin(&mut self, inst: InstId) {
        self.arrive(inst);
        self.callee_writes.clear();
    }

    pub(super) fn call(&self) -> &'a Call {
        let frame = self.top();
        call_in(&frame.function[frame.at].op).expect("a call has begun")
    }

    pub(super) fn argument(&self, at: usize) -> Tag {
        self.tag(&self.call().args[at].value).part()
    }

    /// Whether `tail` keeps the callee from an argument.
    fn is_forbidden(&self, at: usize, address: u64) -> bool {
        is_tail(self.call())
            && is_stack(address)
            && address < self.top().stack
            && !self.call().args[at].attributes.has("byval")
    }

    /// Whether a function that is running must make progress, so that no endless call counts.
    pub fn must_progress(&self) -> bool {
        self.frames.iter().any(|it| it.function.attributes.has("mustprogress"))
    }

    /// Takes from `may` what the source has promised.
    pub fn narrow(&self, may: &mut Conduct, pointers: &Pointers, memory: &Memory) {
        for frame in &self.frames {
            let claims = &frame.claims;
            may.other &= claims.other;
            may.inaccessible &= claims.inaccessible;
            may.exits &= claims.exits;
            may.frees &= claims.frees;
            may.syncs &= claims.syncs;
            may.recurses &= claims.recurses;
            for &(at, address) in pointers {
                let (tag, handling) = (self.argument(at), &mut may.params[at]);
                handling.access &= frame.allows(tag, address, true, memory);
                for (_, promised) in frame.among(tag.maybe) {
                    handling.keeps &= promised.keeps;
                    handling.keeps_writable &= promised.keeps_writable;
                    handling.tells &= promised.tells;
                    handling.frees &= promised.frees;
                }
            }
        }
        for &(at, address) in pointers {
            if self.is_forbidden(at, address) {
                (may.params[at].access, may.params[at].keeps) = (0, false);
            }
        }
        if is_tail(self.call()) || self.frames.iter().any(|it| !it.forbidden.is_empty()) {
            may.calls_back &= self.escaped.is_empty();
        }
    }

    /// Whether `tail` keeps the callee from an object that has escaped.
    pub fn hides(&self, object: &Range<u64>) -> bool {
        is_tail(self.call()) && is_stack(object.start) && object.start < self.top().stack
            || self.frames.iter().any(|it| it.forbidden.contains(&object.start))
    }

    /// Keeps the callee from the objects of `noalias` parameters that it has not been given.
    pub fn restrict(&self, inputs: &mut Inputs, memory: &Memory) {
        for frame in &self.frames {
            for exclusive in &frame.exclusives {
                let access = match self.kept & frame.marks[exclusive.param] {
                    0 => 0,
                    _ => frame.claims.param(exclusive.param).access,
                };
                match memory.input_at(exclusive.object.0) {
                    Some(input) => inputs.set(input, inputs.access(input) & access),
                    // It is not known which object that is.
                    None if exclusive.object == Tag::NONE.object => inputs.default = 0,
                    None => {}
                }
            }
        }
    }

    /// Whether no function that is running has promised that an object stays.
    pub fn lets_free(&self, pointer: u64) -> bool {
        self.frames.iter().all(|frame| {
            let mut params = frame.params.iter().enumerate();
            params.all(|(at, tag)| {
                frame.claims.param(at).frees || !(tag.object.0..tag.object.1).contains(&pointer)
            })
        })
    }

    /// Holds the target's promises, and the `claims` of this call, to all that the callee `may` do.
    pub fn hold(
        &self,
        may: &Conduct,
        claims: Option<&Conduct>,
        pointers: &Pointers,
        callee: &str,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let pointers = pointers.iter().filter(|it| it.1 != 0 && !memory.is_constant(it.1));
        self.hold_added(may, claims, pointers.clone(), callee, memory)?;
        let too_much = |claims: &Conduct| {
            let excess = [
                (may.other & !claims.other, "other memory"),
                (may.inaccessible & !claims.inaccessible, "its own memory"),
            ];
            let access = excess.into_iter().find(|it| it.0 != 0);
            let acts = [
                (may.frees && !claims.frees, "free memory"),
                (may.syncs && !claims.syncs, "synchronise"),
            ];
            let act = acts.into_iter().find(|it| it.0).map(|it| it.1.to_owned());
            access.map(|(access, place)| format!("{} {place}", verb(access))).or(act)
        };
        let refuse = |what: String, promise: &str| {
            broken(format!("calls {callee}, which may {what}, though {promise}"))
        };
        if let Some(claims) = claims {
            const PROMISE: &str = "the attributes of the call promise that it does not";
            let is_reentered = may.calls_back && may.other != 0 && !claims.calls_back;
            if let Some(what) = too_much(claims)
                .or(is_reentered.then(|| "call back".into()))
                .or((may.recurses && !claims.recurses).then(|| "call itself".into()))
            {
                return refuse(what, PROMISE);
            }
            for &(at, _) in pointers.clone() {
                let (may, claim) = (may.param(at), claims.param(at));
                let what = match may.access & !claim.access {
                    0 if may.keeps && !claim.keeps => "keep",
                    0 if may.returns && !claim.returns && may.keeps => "return",
                    0 if may.keeps && may.keeps_writable && !claim.keeps_writable => {
                        "later write through"
                    }
                    0 if may.tells && !claim.tells => "note the address of",
                    0 if may.frees && !claim.frees => "free",
                    0 => continue,
                    access => verb(access),
                };
                return refuse(format!("{what} argument {}", at + 1), PROMISE);
            }
        }
        for &(at, address) in pointers.clone() {
            if may.param(at).access != 0 && self.is_forbidden(at, address) {
                return refuse(
                    format!("use the variable in argument {}", at + 1),
                    "the call is marked `tail`",
                );
            }
        }
        for frame in &self.frames {
            let promise = format!("the attributes of @{} promise not to", frame.function.name);
            // A callee can come to an internal function again through the one that is checked.
            let is_external = |it: &super::Frame| svesim_load::is_external(it.function.linkage);
            let is_open = is_external(frame)
                || is_external(&self.frames[0])
                    && frame.original.as_ref().is_some_and(|it| it.recurses);
            let recurses = may.recurses && !frame.claims.recurses && is_open && claims.is_some();
            if let Some(what) = too_much(&frame.claims).or(recurses.then(|| "call it again".into()))
            {
                return refuse(what, &promise);
            }
            for &(at, address) in pointers.clone() {
                let (may, tag) = (may.param(at), self.argument(at));
                let mut allowed = frame.allows(tag, address, false, memory);
                allowed |= if allowed == WRITE && memory.has_written(address) { READ } else { 0 };
                let place = || memory.place(address);
                if may.access & !allowed != 0 {
                    return refuse(
                        format!("{} {}", verb(may.access & !allowed), place()),
                        &frame.promise(address),
                    );
                }
                if may.keeps && frame.among(tag.sure).any(|it| !it.1.keeps) {
                    return refuse(format!("keep {}", place()), &promise);
                }
                // Only new promises, since LLVM knows more of the library than its declarations say.
                let original = frame.original.as_ref().filter(|_| claims.is_some());
                for (param, claim) in frame.among(tag.sure) {
                    let Some(old) = original.map(|it| it.param(param)) else { break };
                    if may.frees && old.frees && !claim.frees {
                        return refuse(format!("free {}", place()), &promise);
                    }
                    if may.tells && old.tells && !claim.tells {
                        return refuse(format!("note the address of {}", place()), &promise);
                    }
                    if may.keeps
                        && may.keeps_writable
                        && old.keeps_writable
                        && !claim.keeps_writable
                        && !self.weakens_pointers()
                    {
                        return refuse(format!("later write {}", place()), &promise);
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes what the callee may have taken, and gives the call's result its tag.
    pub fn answered(&mut self, may: &Conduct, result: Option<u64>, memory: &Memory) {
        self.note_callee_losses(may, memory);
        let mut given = Tag::NONE;
        for at in 0..self.call().args.len() {
            let (tag, handling) = (self.argument(at), may.param(at));
            given = given.or(tag);
            self.captured |= if handling.keeps { tag.maybe } else { 0 };
            self.kept |= if handling.keeps { tag.sure } else { 0 };
        }
        self.captured |= self.held.all().fold(0, |all, it| all | it.1.maybe);
        let group = self.new_group();
        let returned = self.call().args.iter().position(|it| it.attributes.has("returned"));
        let declared = self.call().name().and_then(|name| self.module.function(name));
        let returned = returned
            .or_else(|| declared?.params.iter().position(|it| it.attributes.has("returned")));
        let found = self.found(result, group, memory);
        self.fresh.extend((!may.result_aliases).then_some(found.object.0));
        let tag = match returned.filter(|&at| at < self.call().args.len()) {
            Some(at) => self.argument(at),
            None => Tag { maybe: found.maybe | given.maybe, ..found },
        };
        let frame = self.top_mut();
        frame.tags[frame.at.index()] = tag;
    }

    /// Notes a write of the callee's.
    pub fn callee_wrote(&mut self, addresses: &Range<u64>, pointers: &Pointers, memory: &Memory) {
        let object = |address| memory.input_at(address);
        let routes = pointers.iter().filter(|it| object(it.1) == object(addresses.start));
        let maybe = routes.fold(self.kept, |all, it| all | self.argument(it.0).maybe);
        let maybe = if self.source.is_some() { maybe | self.captured } else { maybe };
        self.note_use(Tag { maybe, ..Tag::NONE }, true, addresses, true);
        let is_given = pointers.iter().any(|it| object(it.1) == object(addresses.start));
        self.note_scoped(true, addresses, Some(is_given), memory);
        self.callee_writes.push(addresses.clone());
        self.held.set(addresses, Tag::NONE);
        self.note_invariant_use(false, addresses);
    }

    /// Notes a call to an allocator, which has given a `block` and is about to free `freed`.
    pub fn allocated(
        &mut self,
        block: Option<Range<u64>>,
        freed: u64,
        memory: &Memory,
    ) -> Result<(), Stop> {
        if block.is_some() {
            self.judge_hidden_effect("allocates memory")?;
        }
        let is_kept = |frame: &&super::Frame| {
            freed != 0
                && !frame.owns(freed, memory)
                && (!frame.claims.frees || frame.among(self.argument(0).sure).any(|it| !it.1.frees))
        };
        if let Some(frame) = self.frames.iter().find(is_kept) {
            let (place, name) = (memory.place(freed), &frame.function.name);
            return broken(format!("frees {place}, though @{name} promises `nofree`"));
        }
        let tag = block.map_or(Tag::NONE, |block| Tag::of(block, self.new_group()));
        let frame = self.top_mut();
        frame.tags[frame.at.index()] = tag;
        Ok(())
    }
}

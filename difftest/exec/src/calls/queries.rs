//! Calls to functions that write nothing.
//!
//! The source gets one answer for one question. The target may ask the source's questions in any
//! order and any number of times, and others only of a callee that is `speculatable`.

use std::sync::Arc;

use svesim_interp::shadow::{OPEN, POISON};
use svesim_interp::{LaneType, Leaf};
use svesim_memory::{Ending, Memory, Stop, is_stack};

use super::Calls;
use super::acts::throw;
use super::events::pointers;
use super::stand_in::{self, Hash};
use crate::conduct::{Conduct, READ};
use crate::event::{Inputs, Query, Transcript};
use crate::prototype::{Callee, Prototype};
use crate::world::{Deed, When};

const MOST_QUERIES: usize = 64;

/// The callee's prototype in the source, and the one of this call.
type Prototypes<'p> = (&'p Arc<Prototype>, &'p Arc<Prototype>);

impl<'a> Calls<'a> {
    /// Of the callee and its arguments.
    fn question(&self, callee: &Callee, args: &[Leaf], memory: &Memory) -> Result<Hash, Stop> {
        let mut hash = Hash::new(self.setup.junk_seed);
        hash.add(callee.name(memory).as_bytes());
        for (leaf, lane) in
            args.iter().flat_map(|leaf| (0..leaf.shape.lanes).map(move |lane| (leaf, lane)))
        {
            match (leaf.shadow[lane], leaf.shape.lane) {
                (shadow, _) if shadow & (OPEN | POISON) != 0 => {
                    let name = callee.name(memory);
                    return Err(Stop::Undecided(format!(
                        "gives {name} a value that has several legal answers"
                    )));
                }
                (_, LaneType::Float(format)) if format.is_nan(leaf.get(lane)) => {}
                // The two sides need not agree on where their own memory is.
                (_, LaneType::Ptr | LaneType::I64) if memory.is_private(leaf.get(lane)) => {}
                _ => hash.add(leaf.lane_bytes(lane)),
            }
        }
        Ok(hash)
    }

    /// Of what has changed in the memory that a callee may read. It is zero until something has.
    /// `None` if that holds a value that the two sides need not share.
    fn digest(&self, may: &Conduct, inputs: &Inputs, memory: &Memory) -> Option<u64> {
        let epochs = [may.other, may.inaccessible].into_iter().zip(self.epochs);
        let epoch = epochs.filter(|it| it.0 & READ != 0).map(|it| it.1).sum();
        if !self.transcript.is_attentive || *inputs == Inputs::default() {
            return Some(if self.transcript.is_attentive { epoch } else { 0 });
        }
        let is_read = |at| {
            memory.input_at(at).is_some_and(|it| inputs.access(it) & READ != 0)
                && !memory.is_freed(at)
        };
        let effects = memory.effects();
        if effects
            .words()
            .any(|(at, word)| (is_stack(word) || memory.is_private(word)) && is_read(at))
        {
            return None;
        }
        let mut changed =
            effects.bytes().filter(|&(at, byte)| byte != memory.initial(at) && is_read(at));
        changed.try_fold(epoch, |digest, (at, byte)| {
            (byte.shadow == 0)
                .then(|| svesim_lanes::junk::word(digest, at << 8 | u64::from(byte.value)))
        })
    }

    pub(super) fn answer(
        &mut self,
        callee: Callee,
        (pure, own): Prototypes,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let (mut hash, is_attentive) =
            (self.question(&callee, &args, memory)?, self.transcript.is_attentive);
        let mut conduct = self.freedom(&callee, pure, &[], memory);
        conduct.meet(&self.freedom(&callee, own, &pointers(own, &args), memory));
        let has_local = pointers(own, &args).iter().any(|it| is_stack(it.1));
        let is_kept = (is_attentive || has_local) && !pure.is_loose;
        let must_progress = own.header.attributes.has("mustprogress")
            || self.audit.as_ref().is_some_and(|it| it.must_progress());
        let is_free = !pure.is_speculatable() && !pure.is_loose;
        let endings = [conduct.exits && !must_progress, conduct.unwinds].map(|it| it && is_free);
        let index = self.transcript.query_endings.len();
        self.transcript.query_endings.extend((index < MOST_QUERIES).then_some(endings));
        if !is_kept || !is_attentive && self.transcript.queries.len() == MOST_QUERIES {
            let results = stand_in::results(&callee, pure, &args, hash, memory);
            return self.come_back(&conduct, results, None, memory);
        }
        let inputs = self.reach(&conduct, own, &args, memory);
        let digest = self
            .digest(&conduct, &inputs, memory)
            .filter(|_| self.transcript.queries.len() < MOST_QUERIES);
        let digest = digest
            .ok_or_else(|| Stop::Undecided("asks too much of a function that only reads".into()))?;
        let sight = self.look(&conduct, own, &args, (inputs, None), memory)?;
        if is_attentive {
            let read = sight.views.iter().filter(|it| it.access & READ != 0);
            read.flat_map(|it| it.defined())
                .for_each(|(at, byte)| hash.add(&(at << 8 | u64::from(byte)).to_le_bytes()));
            // While nothing has changed the answer is that of the quiet world, to which the script is suited.
            if digest != 0 {
                hash.add(&digest.to_le_bytes());
            }
        }
        let results = stand_in::results(&callee, pure, &args, hash, memory);
        // One question has one answer, so only the first to ask it can be left without.
        let is_first = self.transcript.queries.iter().all(|it| it.hash != hash.word(0));
        let mut ending = None;
        for act in self.acts(When::Query(index)).filter(|_| is_first).take(1) {
            let name = callee.name(memory);
            let (end, story) = match (&act.deed, endings) {
                (Deed::Exit, [true, _]) => (Ending::Exit(name.clone()), "does not return".into()),
                (Deed::Unwind(type_info), [_, true]) => throw(type_info.clone(), hash, memory),
                _ => continue,
            };
            self.transcript
                .acts
                .push((act.clone(), format!("{name}, which writes nothing, {story}")));
            ending = Some(end);
        }
        self.transcript.queries.push(Query {
            callee,
            conduct: conduct.clone(),
            sight,
            digest,
            results: results.clone(),
            is_needed: endings[0] && self.audit.is_some(),
            hash: hash.word(0),
            ending: ending.clone(),
        });
        self.come_back(&conduct, results, ending, memory)
    }

    pub(super) fn answer_again(
        &mut self,
        theirs: &'a Transcript,
        callee: Callee,
        (pure, own): Prototypes,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        self.asked.resize(theirs.queries.len(), false);
        let mut matching = Vec::new();
        for (at, query) in theirs.queries.iter().enumerate().filter(|it| it.1.callee == callee) {
            if self.digest(&query.conduct, &query.sight.inputs, memory) == Some(query.digest)
                && self.verify(&query.sight, pure, &args, memory)?.is_none()
            {
                matching.push(at);
            }
        }
        let first = matching.iter().find(|&&at| !self.asked[at]).or(matching.last());
        if let Some(query) = first.map(|&at| &theirs.queries[at]) {
            let alike =
                matching.into_iter().filter(|&at| theirs.queries[at].results == query.results);
            alike.for_each(|at| self.asked[at] = true);
            self.hold(&query.conduct, &callee, own, &args, memory)?;
            let results = stand_in::returned(pure, &args).unwrap_or(query.results.clone());
            self.hold_ending(&callee, own, query.ending.as_ref(), memory)?;
            return self.come_back(&query.conduct, results, query.ending.clone(), memory);
        }
        // GCC takes any function that reads no memory to be safe to call early.
        let reads = pure.conduct.arguments | pure.conduct.other | pure.conduct.inaccessible != 0;
        let is_safe = pure.is_speculatable()
            || pure.is_loose
            || !reads && self.caller.file.module().is_none();
        if theirs.is_attentive && !is_safe {
            let name = callee.name(memory);
            return Err(Stop::Unlike(format!(
                "calls {name} with arguments or memory that no call of the source's has"
            )));
        }
        let results =
            stand_in::results(&callee, pure, &args, self.question(&callee, &args, memory)?, memory);
        self.come_back(&pure.conduct, results, None, memory)
    }

    /// A call that may never return, and that the target has not made.
    pub(super) fn unasked(&self, theirs: &Transcript, memory: &Memory) -> Option<String> {
        let is_asked = |at: usize| self.asked.get(at) == Some(&true);
        let (_, query) =
            theirs.queries.iter().enumerate().find(|(at, it)| it.is_needed && !is_asked(*at))?;
        Some(format!(
            "leaves out a call to {}, which is not `willreturn`",
            query.callee.name(memory)
        ))
    }
}

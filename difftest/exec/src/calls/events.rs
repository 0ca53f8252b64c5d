//! Calls that may have effects: recorded in the source, and repeated in the target.

use std::sync::Arc;

use svesim_interp::{Form, LaneType, Leaf};
use svesim_memory::{Ending, Memory, Stop};

use super::Calls;
use super::stand_in::{self, Hash};
use crate::conduct::{BOTH, Conduct, READ, WRITE};
use crate::event::{Event, Inputs, Reply, Storage, View};
use crate::prototype::{Callee, Prototype};
use crate::world::When;

/// Memory is compared at this many of a run's first events, and at ever fewer of the later ones,
/// since each takes a copy.
const FIRST_SNAPSHOTS: u64 = 32;
const LATER_SNAPSHOTS: u64 = 4;

/// The ordinary pointers among some arguments, each with its parameter.
pub(super) fn pointers(prototype: &Prototype, args: &[Leaf]) -> Vec<(usize, u64)> {
    let is_pointer = |leaf: &Leaf| {
        leaf.shape.lane == LaneType::Ptr && leaf.shape.form == Form::Scalar && leaf.shadow[0] == 0
    };
    let all = prototype.params.iter().zip(args).filter(|it| is_pointer(it.1));
    all.map(|(&param, leaf)| (param, leaf.get(0))).collect()
}

impl Event {
    /// Whether all that it writes could be dead, or written again by a later call like it.
    pub(super) fn may_be_dead(&self) -> bool {
        let inputs = &self.sight.inputs;
        self.conduct.inaccessible != BOTH
            && (self.conduct.arguments == WRITE
                || inputs.exceptions.iter().all(|it| it.1 & WRITE == 0))
    }
}

impl<'a> Calls<'a> {
    /// What the source lets a callee do at this call.
    pub(super) fn freedom(
        &self,
        callee: &Callee,
        prototype: &Prototype,
        pointers: &[(usize, u64)],
        memory: &Memory,
    ) -> Conduct {
        let mut may = prototype.conduct.clone();
        let module = self.source.file.module().filter(|_| prototype.is_indirect);
        let declared = callee.symbol().and_then(|name| module?.function(name));
        declared.inspect(|it| may.meet(&Conduct::of_function(it)));
        self.source.prototypes.known(callee).inspect(|it| may.meet(it));
        self.audit.iter().for_each(|audit| audit.narrow(&mut may, pointers, memory));
        may.imply(&prototype.header);
        // C leaves it to a compiler whether a result or an argument is copied on its way.
        if self.source.prototypes.has_other_front_end {
            for (handling, param) in may.params.iter_mut().zip(&prototype.header.params) {
                handling.keeps &=
                    !param.attributes.has("sret") && !param.attributes.has("dead_on_return");
            }
        }
        may
    }

    /// What a callee that `may` do so much can do to each input.
    pub(super) fn reach(
        &self,
        may: &Conduct,
        prototype: &Prototype,
        args: &[Leaf],
        memory: &Memory,
    ) -> Inputs {
        let mut inputs = Inputs { default: may.other, exceptions: Vec::new() };
        // Metadata keeps such a callee from some accesses, and we do not know which.
        if prototype.is_apart || self.audit.is_none() && self.source.prototypes.has_noalias {
            return Inputs::default();
        }
        self.audit.iter().for_each(|audit| audit.restrict(&mut inputs, memory));
        for (leaf, &param) in args.iter().zip(&prototype.params) {
            let is_copied = prototype.header.params[param].attributes.has("byval");
            let lanes =
                (0..leaf.shape.lanes).filter(|_| leaf.shape.lane == LaneType::Ptr && !is_copied);
            for lane in lanes.filter(|&lane| leaf.shadow[lane] == 0) {
                if let Some(input) = memory.input_at(leaf.get(lane)) {
                    inputs.set(input, inputs.access(input) | prototype.access(may, param));
                }
            }
        }
        inputs
    }

    /// Whether a callee is given the memory for the function's result. clang builds a variable that
    /// is returned in that memory, and another compiler may build it elsewhere.
    fn lends_result(&self, pointers: &[(usize, u64)], memory: &Memory) -> bool {
        let first = self.source.entry().and_then(|it| it.params.first());
        let result = first.filter(|it| it.attributes.has("sret")).and(self.setup.args.first());
        let result = result.and_then(|it| memory.input_at(it.get(0)));
        result.is_some() && pointers.iter().any(|it| memory.input_at(it.1) == result)
    }

    fn pass_epoch(&mut self, may: &Conduct) {
        self.epochs[0] += u64::from(may.other & WRITE != 0);
        self.epochs[1] += u64::from(may.inaccessible & WRITE != 0);
    }

    pub(super) fn next_hash(&mut self) -> Hash {
        let mut hash = Hash::new(self.setup.junk_seed);
        hash.add(&self.turns.to_le_bytes());
        self.turns += 1;
        hash
    }

    pub(super) fn record(
        &mut self,
        callee: Callee,
        prototype: &Arc<Prototype>,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let (hash, index) = (self.next_hash(), self.transcript.events.len());
        let environment = self.environment;
        let pointers = pointers(prototype, &args);
        let conduct = self.freedom(&callee, prototype, &pointers, memory);
        if self.source.prototypes.has_other_front_end && self.lends_result(&pointers, memory) {
            self.note_loose(&callee, memory);
        }
        let mut results = stand_in::results(&callee, prototype, &args, hash, memory);
        if self.gives_pointers() {
            stand_in::put_pointers(&callee, prototype, &mut results, hash, memory);
        }
        let inputs = self.reach(&conduct, prototype, &args, memory);
        let is_sampled =
            (index as u64) < FIRST_SNAPSHOTS || hash.word(!0) % (index as u64) < LATER_SNAPSHOTS;
        let effects = (is_sampled && inputs != Inputs::default()).then(|| memory.effects());
        let mut sight = self.look(&conduct, prototype, &args, (inputs, effects), memory)?;
        self.pass_epoch(&conduct);
        // LLVM counts the floating-point environment as inaccessible memory.
        let is_strict = prototype.header.attributes.has("strictfp");
        let access = if is_strict { conduct.inaccessible } else { 0 };
        if access & READ != 0 {
            sight.environment = environment;
        }
        let renewal = self.setup.platform.renewal(index).filter(|_| access & WRITE != 0);
        let reply = Reply { results, renewal, ..Reply::default() };
        self.transcript.events.push(Event {
            callee,
            prototype: prototype.clone(),
            conduct,
            sight,
            reply,
        });

        // The callee's own calls are events too, and come after this one.
        let may = &self.transcript.events[index].conduct;
        let is_free =
            may.calls_back && [may.other, may.inaccessible] == [BOTH; 2] && !prototype.is_loose;
        if is_free && !prototype.is_apart {
            self.transcript.events[index].reply.visits =
                self.record_visits(When::Call(index), memory)?;
        }
        let mut events = std::mem::take(&mut self.transcript.events);
        let played = self.play(&mut events[index], index, (&args, hash), memory);
        self.transcript.events = events;
        played?;
        self.environment = renewal.map_or(environment, |it| environment.renewed(it.mode));
        let Event { conduct, reply, .. } = &self.transcript.events[index];
        let (conduct, results, ending) =
            (conduct.clone(), reply.results.clone(), reply.ending.clone());
        self.come_back(&conduct, results, ending, memory)
    }

    pub(super) fn come_back(
        &mut self,
        may: &Conduct,
        results: Vec<Leaf>,
        ending: Option<Ending>,
        memory: &Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let pointer = pointers_in(&results).next();
        self.audit.iter_mut().for_each(|audit| audit.answered(may, pointer, memory));
        if let Some(Ending::Unwind(exception)) = &ending {
            self.thrown.push(exception.clone());
        }
        ending.map_or(Ok(results), |it| Err(Stop::Ended(it)))
    }

    /// Holds the promises of the target, which makes this call as `prototype` says.
    pub(super) fn hold(
        &self,
        may: &Conduct,
        callee: &Callee,
        prototype: &Prototype,
        args: &[Leaf],
        memory: &Memory,
    ) -> Result<(), Stop> {
        let Some(audit) = self.audit.as_ref().filter(|_| self.source.file.mir().is_none()) else {
            return Ok(());
        };
        // LLVM has its own knowledge of the library.
        let claims = (!callee.is_library()).then_some(&prototype.conduct);
        audit.hold(may, claims, &pointers(prototype, args), &callee.name(memory), memory)
    }

    pub(super) fn follow(
        &mut self,
        event: &'a Event,
        prototype: &Prototype,
        args: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Result<Vec<Leaf>, Stop> {
        let (callee, reply, name) = (&event.callee, &event.reply, event.callee.name(memory));
        let counts = [&*event.prototype, prototype].map(|it| it.header.params.len());
        if event.prototype.fixed_args.is_some()
            && prototype.fixed_args.is_some()
            && counts[1] < counts[0]
            && self.caller.file.mir().is_none()
        {
            return Err(Stop::Unlike(format!(
                "leaves out argument {} in {}",
                counts[1] + 1,
                self.mention(event, memory)
            )));
        }
        if !event.prototype.fits(prototype) {
            return Err(Stop::Unsupported(format!("a call to {name} with another signature")));
        }
        let is_ir = self.caller.file.mir().or(self.source.file.mir()).is_none();
        let unlike = match event.prototype.passes_unlike(prototype).filter(|_| is_ir) {
            // Compilers word the message each in their own way.
            None if callee.fails_an_assertion() && self.source.prototypes.has_other_front_end => {
                None
            }
            None => {
                let unlike = self.verify(&event.sight, &event.prototype, &args, memory)?;
                // The library reads less memory than its stand-in does.
                if event.prototype.is_loose
                    && unlike.as_ref().is_some_and(|it| !it.starts_with("passes"))
                {
                    self.note_loose(callee, memory);
                }
                unlike.or_else(|| event.sight.environment.unlike(self.environment))
            }
            how => how,
        };
        if let Some(what) = unlike {
            let later = self.theirs().map_or(&[][..], |it| &it.events[self.followed + 1..]);
            let has_twin = later.iter().any(|it| it.callee == *callee);
            if has_twin {
                self.note_moved(event, true, memory);
            }
            return Err(Stop::Unlike(format!("{what} in {}", self.mention(event, memory))));
        }
        self.hold(&event.conduct, callee, prototype, &args, memory)?;
        if event.has_open_number() {
            self.transcript.passed.push((self.followed, args.clone()));
        }
        self.followed += 1;
        self.pass_epoch(&event.conduct);
        let shifts: Vec<_> =
            event.sight.views.iter().map(|it| self.shifts.get(&it.object.start).copied()).collect();
        let is_hidden = |(view, shift): (&View, &Option<u64>)| {
            let start = shift
                .filter(|_| view.is_known && view.access != 0)
                .map(|it| view.object.start.wrapping_add(it));
            start
                .zip(self.audit.as_ref())
                .is_some_and(|(start, audit)| audit.hides(&(start..start)))
        };
        if event.sight.views.iter().zip(&shifts).any(is_hidden) {
            return Err(Stop::Latent(format!(
                "calls {name}, which may use a variable that an earlier callee kept, though a call is marked `tail`"
            )));
        }
        let environment = self.environment;
        self.repeat_visits(&reply.visits, memory)?;
        self.environment = reply.renewal.map_or(environment, |it| environment.renewed(it.mode));

        let ours = |address: u64| {
            let mut views =
                event.sight.views.iter().zip(&shifts).filter(|it| it.0.kind != Storage::Copied);
            let view = views.find(|(it, _)| (it.object.start..=it.object.end).contains(&address));
            view.map_or(Some(address), |(_, shift)| Some(address.wrapping_add((*shift)?)))
        };
        let lost = || Stop::Undecided(format!("gives {name} a variable that cannot be traced"));
        let pointers = pointers(prototype, &args);
        for (address, bytes) in &reply.writes {
            self.write(ours(*address).ok_or_else(lost)?, bytes, &pointers, memory)?;
        }
        for &(address, pointer) in &reply.pointers {
            let (address, pointer) = ours(address).zip(ours(pointer)).ok_or_else(lost)?;
            self.write(address, &pointer.to_le_bytes(), &pointers, memory)?;
        }
        reply.frees.iter().filter_map(|&it| ours(it)).for_each(|it| _ = memory.free(it));
        let mut results = reply.results.clone();
        for leaf in
            results.iter_mut().filter(|it| it.shape.lane == LaneType::Ptr && it.shape.lanes == 1)
        {
            leaf.set(0, ours(leaf.get(0)).ok_or_else(lost)?);
        }
        let results = stand_in::returned(&event.prototype, &args).unwrap_or(results);
        self.hold_ending(callee, prototype, reply.ending.as_ref(), memory)?;
        self.come_back(&event.conduct, results, reply.ending.clone(), memory)
    }

    /// Holds the attributes of a target's call to how its callee ends.
    pub(super) fn hold_ending(
        &self,
        callee: &Callee,
        prototype: &Prototype,
        ending: Option<&Ending>,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let (claims, header) = (&prototype.conduct, &prototype.header);
        let is_known = callee.is_library() && !callee.is_allocator();
        let broken = match ending {
            _ if is_known || self.caller.file.module().is_none() => None,
            Some(Ending::Unwind(_)) => (!claims.unwinds).then_some("nounwind"),
            Some(_) => (!claims.exits).then_some("willreturn"),
            None => header.attributes.has("noreturn").then_some("noreturn"),
        };
        let refusal = |promise| format!("takes {} to be `{promise}`", callee.name(memory));
        broken.map_or(Ok(()), |promise| Err(Stop::Latent(refusal(promise))))
    }

    /// Writes for the callee of a call with these pointer arguments.
    pub(super) fn write(
        &mut self,
        address: u64,
        bytes: &[u8],
        pointers: &[(usize, u64)],
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        memory.write(address, bytes)?;
        let addresses = address..address + bytes.len() as u64;
        self.audit.iter_mut().for_each(|audit| audit.callee_wrote(&addresses, pointers, memory));
        Ok(())
    }
}

fn pointers_in(leaves: &[Leaf]) -> impl Iterator<Item = u64> {
    leaves.iter().filter(|it| it.shape.lane == LaneType::Ptr).map(|it| it.get(0))
}

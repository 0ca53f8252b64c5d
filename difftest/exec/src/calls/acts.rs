//! What the source's callee does: those of the script's acts that it may.

use svesim_interp::shadow::{OPEN, POISON, UNDEF};
use svesim_interp::{LaneType, Leaf, Shape};
use svesim_lanes::vector::{from_bytes, low_mask};
use svesim_load::link;
use svesim_memory::{
    Content, Ending, Exception, Link, Memory, STATIC_BASE, Stop, is_heap, is_stack,
};

use super::Calls;
use super::events::pointers;
use super::stand_in::{self, Hash};
use crate::conduct::WRITE;
use crate::event::{Event, Storage, View};
use crate::show;
use crate::spot::Spot;
use crate::world::{Deed, Site, When};

/// How much of a variable that is undef a callee fills.
const MOST_FILLED: u64 = 4096;

impl Event {
    fn view_at(&self, address: u64) -> Option<&View> {
        let mut own = self.sight.views.iter().filter(|it| it.kind != Storage::Copied);
        own.find(|it| it.object.contains(&address))
    }

    fn may_write(&self, address: u64, memory: &Memory) -> bool {
        let access = match memory.input_at(address) {
            Some(input) => self.sight.inputs.access(input),
            None => self.view_at(address).map_or(0, |it| it.access),
        };
        access & WRITE != 0 && !memory.is_constant(address) && !memory.is_freed(address)
    }

    /// What a report calls a byte that the callee can reach.
    fn place(&self, address: u64, memory: &Memory) -> String {
        let Some(view) = self.view_at(address) else { return memory.place(address) };
        let root =
            self.sight.roots.iter().find(|it| self.sight.views[it.1.view].object == view.object);
        let object = match root {
            Some(&(Spot::Lane { leaf, .. }, _)) => {
                format!("the object of argument {}", self.prototype.params[leaf] + 1)
            }
            _ if view.is_known => "an object that an earlier callee kept".to_owned(),
            _ => "an object that it can reach".to_owned(),
        };
        format!("offset {} of {object}", address - view.object.start)
    }
}

/// Whether bytes can be overwritten alike on both sides. Part of an address of one side's own cannot.
fn is_plain(address: u64, len: usize, side: &link::Side, memory: &Memory) -> bool {
    let word: [_; 8] = std::array::from_fn(|at| memory.current((address & !7) + at as u64));
    let value = from_bytes(&word.map(|it| it.value));
    let is_own = is_stack(value)
        || memory.is_private(value)
        || (STATIC_BASE..1 << 40).contains(&value) && side.symbol_at(value, true).is_some();
    (address % 8) as usize + len <= 8
        && word.iter().all(|it| [0, OPEN | UNDEF].contains(&it.shadow))
        && (len == 8 || !is_own)
}

impl Calls<'_> {
    fn address(&self, site: Site) -> Option<u64> {
        match site {
            Site::Address(address) => (!is_stack(address)).then_some(address),
            Site::Object { index, offset } => self
                .transcript
                .seen
                .get(index)
                .and_then(|it| it.start.checked_add(offset).filter(|at| it.contains(at))),
        }
    }

    /// The caller's writes to the static variables whose address it has, before any call.
    pub(super) fn write_exposed(&mut self, memory: &mut Memory) -> Result<(), Stop> {
        let (facts, side) = (self.source.prototypes, self.source.side);
        for act in self.acts(When::Before).filter(|_| !facts.has_invariants) {
            let Deed::Write(Site::Address(address), bytes) = &act.deed else { continue };
            let holds = |it: &std::ops::Range<u64>| {
                it.contains(address) && bytes.len() as u64 <= it.end - address
            };
            if facts.exposed.iter().any(holds) {
                let mut old = vec![0; bytes.len()];
                memory.read(*address, &mut old, Content::Bytes)?;
                if is_plain(*address, bytes.len(), side, memory) {
                    memory.write(*address, bytes)?;
                    self.transcript.earlier_writes.push((*address, bytes.clone()));
                    let (value, place) = (show::bytes(bytes), memory.place(*address));
                    let story =
                        format!("the caller, which has its address, writes {value} at {place}");
                    self.transcript.acts.push((act.clone(), story));
                }
            }
        }
        let writes = self.theirs().into_iter().flat_map(|it| &it.earlier_writes);
        Ok(writes.into_iter().try_for_each(|(address, bytes)| memory.write(*address, bytes))?)
    }

    /// Completes the reply of the event with this `index`, and carries it out.
    pub(super) fn play(
        &mut self,
        event: &mut Event,
        index: usize,
        (args, hash): (&[Leaf], Hash),
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        let (pointers, name) = (pointers(&event.prototype, args), event.callee.name(memory));
        let places = event.prototype.pointer_places.iter().filter(|_| self.gives_pointers());
        let places = places.filter_map(|&(param, offset)| {
            let address = pointers.iter().find(|it| it.0 == param)?.1.checked_add(offset)?;
            let is_unset =
                |at| event.may_write(at, memory) && memory.current(at).shadow == OPEN | UNDEF;
            (address..address + 8)
                .all(is_unset)
                .then_some((address, hash.word(offset << 8 | param as u64)))
        });
        for (address, word) in places.collect::<Vec<_>>() {
            let is_null = word >> 61 == 0;
            let pointer =
                if is_null { 0 } else { stand_in::new_pointer(&event.callee, word, memory) };
            self.write(address, &pointer.to_le_bytes(), &pointers, memory)?;
            event.reply.writes.push((address, pointer.to_le_bytes().into()));
        }
        for (address, bytes) in fills(event, args, hash, memory) {
            self.write(address, &bytes, &pointers, memory)?;
            event.reply.writes.push((address, bytes));
        }
        if event.prototype.header.attributes.has("noreturn") {
            event.reply.ending = Some(Ending::Exit(name.clone()));
        }
        for act in self.acts(When::Call(index)) {
            let story = self.try_deed(&act.deed, event, (args, hash), memory)?;
            let story = story.map(|what| format!("{name}, in call {}, {what}", index + 1));
            self.transcript.acts.extend(story.map(|story| (act.clone(), story)));
        }
        Ok(())
    }

    /// Says what was done, if it was allowed.
    fn try_deed(
        &mut self,
        deed: &Deed,
        event: &mut Event,
        (args, hash): (&[Leaf], Hash),
        memory: &mut Memory,
    ) -> Result<Option<String>, Stop> {
        let (header, facts) = (&event.prototype.header, self.source.prototypes);
        let promises = |name| header.return_attributes.has(name);
        let is_free = !header.params.iter().any(|it| it.attributes.has("returned"));
        Ok(match deed {
            Deed::Write(site, bytes) if !facts.has_invariants && !event.prototype.is_apart => {
                let last = bytes.len().saturating_sub(1) as u64;
                let is_allowed = |&at: &u64| {
                    event.may_write(at, memory)
                        && event.may_write(at + last, memory)
                        && is_plain(at, bytes.len(), self.source.side, memory)
                };
                let Some(address) = self.address(*site).filter(is_allowed) else { return Ok(None) };
                self.write(address, bytes, &pointers(&event.prototype, args), memory)?;
                event.reply.writes.push((address, bytes.clone()));
                let mut value = show::bytes(bytes);
                if bytes.len() == 8 && Link::of_pointer(from_bytes(bytes)).is_some() {
                    memory.link_named(
                        &format!("[{}()]", event.callee.name(memory)),
                        from_bytes(bytes),
                    );
                    value = "a new pointer".into();
                }
                Some(format!("writes {value} at {}", event.place(address, memory)))
            }
            Deed::Point(at, to) if !facts.has_invariants && !event.prototype.is_loose => {
                let given = pointers(&event.prototype, args);
                let is_place = |&at: &u64| {
                    at.is_multiple_of(8)
                        && [at, at + 7].into_iter().all(|it| event.may_write(it, memory))
                        && !event.prototype.is_apart
                };
                let is_kept = |&to: &u64| {
                    let mut given = given.iter().filter(|it| it.1 == to);
                    given.any(|it| {
                        event.conduct.param(it.0).keeps_writable && event.conduct.param(it.0).keeps
                    })
                };
                let (at, to) =
                    (self.address(*at).filter(is_place), self.address(*to).filter(is_kept));
                let Some((at, to)) = at.zip(to) else { return Ok(None) };
                self.write(at, &to.to_le_bytes(), &given, memory)?;
                match event.view_at(to) {
                    Some(_) => event.reply.pointers.push((at, to)),
                    None => event.reply.writes.push((at, to.to_le_bytes().into())),
                }
                let [at, to] = [at, to].map(|it| event.place(it, memory));
                Some(format!("writes a pointer to {to} at {at}"))
            }
            Deed::Free(site) if event.conduct.frees && !facts.relies_on_dereferenceable => {
                let Some(pointer) = self.address(*site) else { return Ok(None) };
                let object = memory.input_at(pointer);
                let mut given = pointers(&event.prototype, args)
                    .into_iter()
                    .filter(|it| memory.input_at(it.1) == object);
                let is_block = is_heap(pointer) && !facts.may_read_freed_blocks;
                let is_allowed = (object.is_some() || is_block)
                    && event.may_write(pointer, memory)
                    && given.all(|it| event.conduct.param(it.0).frees);
                (is_allowed
                    && self.audit.as_ref().is_some_and(|it| it.lets_free(pointer))
                    && memory.free(pointer))
                .then(|| {
                    event.reply.frees.push(pointer);
                    format!("frees {}", memory.place(pointer))
                })
            }
            Deed::Return(site) if is_free && !promises("noalias") && !event.prototype.is_loose => {
                let is_pointer = event.prototype.results == [Shape::scalar(LaneType::Ptr)];
                let Some(address) = self.address(*site).filter(|_| is_pointer) else {
                    return Ok(None);
                };
                let object =
                    |at| (memory.input_at(at), event.view_at(at).map(|it| it.object.start));
                let mut given = pointers(&event.prototype, args)
                    .into_iter()
                    .filter(|it| object(it.1) == object(address));
                let is_known = match event.view_at(address) {
                    Some(view) => view.is_known,
                    None => memory.input_at(address).is_some_and(|it| {
                        event.sight.inputs.default != 0
                            && !facts.has_noalias
                            && event.sight.inputs.access(it) != 0
                    }),
                };
                (is_known
                    || object(address) != (None, None)
                        && given.any(|it| event.conduct.param(it.0).returns))
                .then(|| {
                    event.reply.results[0].set(0, address);
                    format!("returns a pointer to {}", event.place(address, memory))
                })
            }
            &Deed::ReturnInteger(value)
                if is_free && !promises("range") && !event.prototype.is_loose =>
            {
                let [result] = &mut event.reply.results[..] else { return Ok(None) };
                let LaneType::Int(bits @ ..=64) = result.shape.lane else { return Ok(None) };
                (result.shape.lanes == 1).then(|| {
                    result.set(0, value & low_mask(bits));
                    format!("returns {}", show::lane(result, 0))
                })
            }
            Deed::ReturnPoison
                if is_free && !event.reply.results.is_empty() && !event.callee.is_library() =>
            {
                let is_defined = ["noundef", "dereferenceable", "dereferenceable_or_null"]
                    .into_iter()
                    .any(promises);
                (!is_defined).then(|| {
                    event.reply.results.iter_mut().for_each(|leaf| leaf.shadow.fill(POISON));
                    "returns poison".into()
                })
            }
            Deed::Exit if event.conduct.exits && event.reply.ending.is_none() => {
                event.reply.ending = Some(Ending::Exit(event.callee.name(memory)));
                Some("does not return".into())
            }
            Deed::Unwind(type_info) if event.conduct.unwinds => {
                let thrown = args.get(1).filter(|_| event.callee.is("__cxa_throw"));
                let thrown = thrown.and_then(|it| self.source.side.symbol_at(it.get(0), true));
                let type_info = thrown.map(str::to_owned).or(type_info.clone());
                let (ending, story) = throw(type_info, hash, memory);
                event.reply.ending = Some(ending);
                Some(story)
            }
            _ => None,
        })
    }
}

/// A new exception, and a phrase for throwing it.
pub(super) fn throw(
    type_info: Option<String>,
    hash: Hash,
    memory: &mut Memory,
) -> (Ending, String) {
    let pointer = Link::new(2, hash.word(0)).home();
    memory.link_named("the exception", pointer);
    let story = type_info
        .as_ref()
        .map_or("unwinds".into(), |it| format!("throws an exception of type @{it}"));
    (Ending::Unwind(Exception { pointer, type_info }), story)
}

/// The callee gives values to what is undef behind its arguments, as one that initialises them does.
fn fills(event: &Event, args: &[Leaf], hash: Hash, memory: &Memory) -> Vec<(u64, Vec<u8>)> {
    let mut writes: Vec<(u64, Vec<u8>)> = Vec::new();
    let mut filled = Vec::new();
    for &(spot, pointer) in &event.sight.roots {
        let (Spot::Lane { leaf, lane: 0 }, view) = (spot, &event.sight.views[pointer.view]) else {
            continue;
        };
        let access =
            event.prototype.access(&event.conduct, event.prototype.params[leaf]) & view.access;
        if args[leaf].shape != Shape::scalar(LaneType::Ptr)
            || access & WRITE == 0
            || view.kind == Storage::Copied
        {
            continue;
        }
        let addresses = args[leaf].get(0)..view.object.end.min(args[leaf].get(0) + MOST_FILLED);
        for (offset, address) in (0..).zip(addresses.clone()) {
            let is_filled = filled.iter().any(|it: &std::ops::Range<u64>| it.contains(&address));
            match writes.last_mut() {
                _ if is_filled || memory.current(address).shadow != OPEN | UNDEF => {}
                Some((start, bytes)) if *start + bytes.len() as u64 == address => {
                    bytes.push(hash.byte(leaf, offset))
                }
                _ => writes.push((address, vec![hash.byte(leaf, offset)])),
            }
        }
        filled.push(addresses);
    }
    writes
}

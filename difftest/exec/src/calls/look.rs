//! What a callee, or the caller, can see of the source.

use std::ops::Range;

use svesim_interp::shadow::OPEN;
use svesim_interp::{LaneType, Leaf};
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Content, Effects, Memory, Stop, is_heap, is_stack};

use super::Calls;
use crate::conduct::{Conduct, READ};
use crate::event::{Inputs, Pointer, Sight, Storage, View};
use crate::prototype::Prototype;
use crate::run::Output;
use crate::spot::Spot;

/// How much is copied at a call: of one object around the pointer to it, and how many objects.
const MOST_BYTES: u64 = 1 << 14;
const MOST_VIEWS: usize = 64;
/// The first calls see more of each object, in a hostile world and in one quiet trial of eight.
const EARLY_CALLS: usize = 4;
const MOST_EARLY_BYTES: u64 = 1 << 20;

/// A sight that is being taken.
struct Look<'m> {
    sight: Sight,
    memory: &'m mut Memory,
    /// The function has ended, so its stack is gone, and what is left is looked at whole.
    is_last: bool,
    /// Machine code does not say where its variables end.
    knows_objects: bool,
    most_bytes: u64,
}

impl Look<'_> {
    /// The view of the object that a word points to, if that is one of the source's own.
    fn pointer(&mut self, word: u64, access: u8) -> Option<Pointer> {
        let (object, is_writable) = self.memory.own_object(word)?;
        let kind = match word {
            _ if is_heap(word) => Storage::Heap,
            _ if is_stack(word) => Storage::Stack,
            _ => Storage::Static,
        };
        let is_seen = kind == Storage::Heap
            || self.knows_objects && !(self.is_last && kind == Storage::Stack);
        if !is_seen || !is_writable || self.memory.is_freed(word) {
            return None;
        }
        let views = &mut self.sight.views;
        let mut own = views.iter().map(|it| it.kind != Storage::Copied && it.object == object);
        let (view, offset) = (own.position(|it| it).unwrap_or(views.len()), word - object.start);
        if view == views.len() && (self.is_last || view < MOST_VIEWS) {
            views.push(View::of(object, kind));
        }
        views.get_mut(view)?.access |= access;
        Some(Pointer { view, offset })
    }

    /// Whether a word is an address that the target need not share.
    fn is_own(&self, word: u64) -> bool {
        is_heap(word) || is_stack(word) && !self.is_last
    }

    /// Opens the pointers in a leaf. `access` is what may be done through them.
    fn lanes(&mut self, leaf: usize, access: u8) {
        for lane in 0..self.sight.values[leaf].shape.lanes {
            let value = &self.sight.values[leaf];
            if matches!(value.shape.lane, LaneType::Ptr | LaneType::I64) && value.shadow[lane] == 0
            {
                let word = value.get(lane);
                if value.shape.lane == LaneType::I64
                    && self.memory.block_at(word).is_some_and(|it| !it.is_live)
                {
                    self.sight.dangling.push((Spot::Lane { leaf, lane }, word));
                }
                let pointer = self.pointer(word, access);
                self.sight.roots.extend(pointer.map(|it| (Spot::Lane { leaf, lane }, it)));
                if pointer.is_some() || self.is_own(word) {
                    self.sight.values[leaf].set(lane, 0);
                    self.sight.values[leaf].shadow[lane] = OPEN;
                }
            }
        }
    }

    /// Opens the pointers in memory, and follows them with `access`.
    fn memory(&mut self, access: u8) -> Result<(), Stop> {
        let mut effects = self.sight.effects.take();
        let words: Vec<_> = effects.iter().flat_map(Effects::words).collect();
        for (address, word) in words.into_iter().filter(|it| it.1 >> 28 != 0) {
            let input = self.memory.input_at(address).filter(|_| !self.memory.is_freed(address));
            let is_read = input.is_some_and(|it| self.sight.inputs.access(it) & READ != 0);
            let pointer = is_read.then(|| self.pointer(word, access)).flatten();
            self.sight.roots.extend(pointer.map(|it| (Spot::Byte(address), it)));
            if pointer.is_some() || self.is_own(word) {
                effects.iter_mut().for_each(|it| it.mark(address..address + 8, OPEN));
            }
        }
        self.sight.effects = effects;
        let mut next = 0;
        while let Some(view) = self.sight.views.get(next) {
            let (object, is_read) = (view.object.clone(), view.access & READ != 0);
            let len = self.most_bytes.min(object.end - object.start);
            let (mut bytes, mut shadows) = (vec![0; len as usize], vec![0; len as usize]);
            self.memory.read(object.start, &mut bytes, Content::Bytes)?;
            self.memory.read_shadow(object.start, &mut shadows);
            let mut pointers = Vec::new();
            for at in (0..bytes.len().saturating_sub(7)).step_by(8) {
                let word = from_bytes(&bytes[at..at + 8]);
                if word >> 28 == 0 || shadows[at..at + 8] != [0; 8] {
                    continue;
                }
                let pointer = is_read.then(|| self.pointer(word, access)).flatten();
                pointers.extend(pointer.map(|it| (at as u64, it)));
                if pointer.is_some() || is_stack(word) {
                    shadows[at..at + 8].fill(OPEN);
                }
            }
            let view = &mut self.sight.views[next];
            (view.bytes, view.shadows, view.pointers) = (bytes, shadows, pointers);
            next += 1;
        }
        Ok(())
    }
}

impl View {
    fn of(object: Range<u64>, kind: Storage) -> Self {
        let (bytes, shadows, pointers) = Default::default();
        Self { object, kind, align: 1, access: 0, is_known: false, bytes, shadows, pointers }
    }
}

impl Calls<'_> {
    fn start_look<'m>(&self, sight: Sight, is_last: bool, memory: &'m mut Memory) -> Look<'m> {
        let is_thorough = self.audit.is_some() || self.setup.junk_seed.is_multiple_of(8);
        let most_bytes = match is_last {
            true => u64::MAX,
            false if is_thorough && self.transcript.events.len() < EARLY_CALLS => MOST_EARLY_BYTES,
            false => MOST_BYTES,
        };
        Look {
            sight,
            memory,
            is_last,
            knows_objects: self.source.file.module().is_some(),
            most_bytes,
        }
    }

    /// The alignment that this side promises of the variable or the block at `start`, if that is known.
    pub(super) fn alignment(&self, start: u64) -> Option<u64> {
        if is_heap(start) {
            return Some(1 << start.trailing_zeros());
        }
        let audit = self.audit.as_ref()?;
        audit.alignments.get(&start).copied().or_else(|| {
            let name = self.caller.side.symbol_at(start, true)?;
            self.caller.file.module()?.global(name)?.align
        })
    }

    fn finish_look(&self, Look { mut sight, .. }: Look) -> Sight {
        for view in sight.views.iter_mut().filter(|it| it.kind != Storage::Copied) {
            view.align = self.alignment(view.object.start).unwrap_or(1);
        }
        sight
    }

    /// Adds the objects that earlier callees have kept.
    fn look_at_escaped(&self, look: &mut Look, access: u8) {
        let Some(audit) = self.audit.as_ref().filter(|_| access != 0) else { return };
        for object in &audit.escaped {
            if (look.is_last || !audit.hides(object))
                && let Some(pointer) = look.pointer(object.start, access)
            {
                look.sight.views[pointer.view].is_known = true;
            }
        }
    }

    /// What a callee that `may` do so much sees, given its `inputs` and what has been written there.
    pub(super) fn look(
        &mut self,
        may: &Conduct,
        prototype: &Prototype,
        args: &[Leaf],
        (inputs, effects): (Inputs, Option<Effects>),
        memory: &mut Memory,
    ) -> Result<Sight, Stop> {
        let sight = Sight { values: args.to_vec(), effects, inputs, ..Sight::default() };
        let (mut look, other) =
            (self.start_look(sight, false, memory), if prototype.is_apart { 0 } else { may.other });
        self.look_at_escaped(&mut look, other);
        let mut lent = Vec::new();
        for (leaf, (value, &param)) in args.iter().zip(&prototype.params).enumerate() {
            let (views, is_pointer) = (look.sight.views.len(), value.shape.lane == LaneType::Ptr);
            match prototype.copied_bytes(param).filter(|_| value.shadow[0] == 0) {
                Some(len) => {
                    let object = value.get(0)..value.get(0).saturating_add(len);
                    look.sight
                        .views
                        .push(View { access: READ, ..View::of(object, Storage::Copied) });
                    look.sight
                        .roots
                        .push((Spot::Lane { leaf, lane: 0 }, Pointer { view: views, offset: 0 }));
                    look.sight.values[leaf] =
                        Leaf { shadow: vec![OPEN], ..Leaf::zero(value.shape) };
                }
                None if prototype.is_tail && is_stack(value.get(0)) && !is_heap(value.get(0)) => {
                    look.lanes(leaf, 0)
                }
                None => {
                    look.lanes(leaf, if is_pointer { prototype.access(may, param) } else { other })
                }
            }
            if is_pointer && !may.param(param).keeps {
                lent.extend(views..look.sight.views.len());
            }
        }
        look.memory(other)?;
        for (index, view) in
            look.sight.views.iter().enumerate().filter(|it| it.1.kind != Storage::Copied)
        {
            if !self.transcript.seen.contains(&view.object) {
                self.transcript.seen.push(view.object.clone());
            }
            if let Some(audit) = self.audit.as_mut().filter(|_| may.writes() && view.access != 0)
                && !lent.contains(&index)
                && !audit.escaped.contains(&view.object)
            {
                audit.escaped.push(view.object.clone());
            }
        }
        Ok(self.finish_look(look))
    }

    /// What a caller sees through some `values` and `effects`.
    pub(super) fn look_through(
        &self,
        values: Vec<Leaf>,
        effects: Option<Effects>,
        memory: &mut Memory,
    ) -> Sight {
        let (leaves, is_last) = (values.len(), effects.is_some());
        let sight = Sight { values, effects, inputs: Self::all_inputs(), ..Sight::default() };
        let mut look = self.start_look(sight, true, memory);
        self.look_at_escaped(&mut look, if is_last { READ } else { 0 });
        (0..leaves).for_each(|leaf| look.lanes(leaf, READ));
        // Past the limit on memory, the rest is not compared.
        _ = look.memory(READ);
        self.finish_look(look)
    }

    /// What the caller sees in the end. The pointers that this accounts for become open in `output`.
    pub(super) fn look_back(&self, output: &mut Output, memory: &mut Memory) -> Sight {
        let (values, effects) =
            (std::mem::take(&mut output.value), std::mem::take(&mut output.effects));
        let mut sight = self.look_through(values, Some(effects), memory);
        (output.value, output.effects) =
            (std::mem::take(&mut sight.values), sight.effects.take().unwrap_or_default());
        sight
    }
}

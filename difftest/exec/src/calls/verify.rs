//! Whether a target shows what its source showed, wherever it keeps its own objects.

use svesim_interp::shadow::POISON;
use svesim_interp::{LaneType, Leaf};
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Cause, Content, Memory, Stop, is_heap};

use super::Calls;
use super::heap::ALIGN;
use crate::compare::{Flaw, Leeway, compare, word_at};
use crate::conduct::{READ, WRITE};
use crate::event::{Pointer, Sight, Storage, View};
use crate::prototype::Prototype;
use crate::run::Output;
use crate::show;
use crate::spot::Spot;

const RESULT: &str = "its result";

type Unlike = Result<Option<String>, Stop>;

/// Where the target keeps each view of one sight, and what a report calls it.
struct Binding(Vec<Option<(u64, String)>>);

impl Binding {
    /// The names of two arguments that share bytes only in the target, where a callee may write one.
    fn overlapping(&self, sight: &Sight) -> Option<[&str; 2]> {
        let given = sight.roots.iter().filter(|it| matches!(it.0, Spot::Lane { lane: 0, .. }));
        let given = given.filter_map(|(_, pointer)| {
            let (view, (shift, name)) =
                (&sight.views[pointer.view], self.0[pointer.view].as_ref()?);
            let [start, end] =
                [view.object.start, view.object.end].map(|it| it.wrapping_add(*shift));
            (view.kind != Storage::Copied && view.access != 0).then_some((view, start..end, name))
        });
        let given: Vec<_> = given.collect();
        let mut pairs =
            given.iter().enumerate().flat_map(|(at, a)| given[at..].iter().map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| {
            a.0.object != b.0.object
                && (a.0.access | b.0.access) & WRITE != 0
                && a.1.start.max(b.1.start) < a.1.end.min(b.1.end)
        })?;
        Some([a.2, b.2])
    }
}

impl Calls<'_> {
    /// How a call of the target's is unlike the one of the source's that had this `sight`.
    pub(super) fn verify(
        &mut self,
        sight: &Sight,
        prototype: &Prototype,
        args: &[Leaf],
        memory: &mut Memory,
    ) -> Unlike {
        let argument = |leaf: usize| prototype.argument_name(leaf);
        let effects = sight.effects.as_ref().map(|_| memory.effects()).unwrap_or_default();
        let theirs = Output { value: args.to_vec(), effects, ..Output::default() };
        match self.verify_values(sight, &theirs, &argument, memory) {
            None => self.verify_views(sight, &theirs, &argument, false, memory),
            unlike => Ok(unlike),
        }
    }

    /// The same for what a function of the file has returned to the world.
    pub(super) fn verify_result(
        &mut self,
        sight: &Sight,
        value: Vec<Leaf>,
        memory: &mut Memory,
    ) -> Unlike {
        let theirs = Output { value, ..Output::default() };
        match self.verify_values(sight, &theirs, &|_| RESULT.into(), memory) {
            None => self.verify_last(sight, &theirs, memory),
            unlike => Ok(unlike),
        }
    }

    /// The same for the objects that the function leaves.
    pub(super) fn verify_last(
        &mut self,
        sight: &Sight,
        output: &Output,
        memory: &mut Memory,
    ) -> Unlike {
        self.verify_views(sight, output, &|_| RESULT.into(), true, memory)
    }

    fn is_same_constant(&self, ours: u64, theirs: u64) -> bool {
        self.source.side.same_constant(ours, self.caller.side, theirs)
    }

    fn verify_values(
        &self,
        sight: &Sight,
        theirs: &Output,
        name: &dyn Fn(usize) -> String,
        memory: &Memory,
    ) -> Option<String> {
        let effects = sight.effects.clone().unwrap_or_default();
        let ours = Output { value: sight.values.clone(), effects, ..Output::default() };
        let mismatches = compare(&ours, theirs, memory, &Leeway::default()).mismatches;
        mismatches.into_iter().find_map(|(spot, flaw)| {
            let words = [&ours, theirs].map(|output| word_at(output, memory, spot));
            match spot {
                _ if flaw == Flaw::Value && self.is_same_constant(words[0], words[1]) => None,
                Spot::Byte(address) => {
                    let is_read = sight.inputs.access(memory.input_at(address)?) & READ != 0;
                    let is_freed = memory.is_freed(address);
                    (is_read && !is_freed)
                        .then(|| format!("leaves another value at {}", memory.place(address)))
                }
                Spot::Lane { leaf, lane } => {
                    let padding =
                        sight.padding.iter().find(|it| it.0 == leaf && flaw == Flaw::Value);
                    if padding.is_some_and(|it| it.1 != 0 && (words[0] ^ words[1]) & !it.1 == 0) {
                        return None;
                    }
                    let [right, wrong] = [&ours, theirs].map(|it| {
                        match (it.value[leaf].shape.lane, it.value[leaf].shadow[lane]) {
                            (LaneType::Ptr, 0) => memory.place(it.value[leaf].get(lane)),
                            _ => show::lane(&it.value[leaf], lane),
                        }
                    });
                    Some(match name(leaf) {
                        name if name == RESULT => format!("returns {wrong} for {right}"),
                        name => format!("passes {wrong} for {right} as {name}"),
                    })
                }
            }
        })
    }

    fn verify_views(
        &mut self,
        sight: &Sight,
        theirs: &Output,
        name: &dyn Fn(usize) -> String,
        is_last: bool,
        memory: &mut Memory,
    ) -> Unlike {
        let known = |view: &View| {
            let shift = self.shifts.get(&view.object.start).filter(|_| view.is_known)?;
            Some((*shift, "an object that an earlier callee may have kept".to_owned()))
        };
        for &(spot, word) in &sight.dangling {
            if let Spot::Lane { leaf, .. } = spot
                && word_at(theirs, memory, spot) % ALIGN != word % ALIGN
            {
                return Ok(Some(format!(
                    "has an address that no freed block of the source's gives as {}",
                    name(leaf)
                )));
            }
        }
        let mut binding = Binding(sight.views.iter().map(known).collect());
        for &(spot, pointer) in &sight.roots {
            let holder = match spot {
                Spot::Lane { leaf, .. } => name(leaf),
                Spot::Byte(address) => format!("[{}]", memory.place(address)),
            };
            if !self.bind(&mut binding, sight, pointer, word_at(theirs, memory, spot), &holder) {
                return Ok(Some(format!("has another pointer as {holder}")));
            }
        }
        if let Some([a, b]) = binding.overlapping(sight).filter(|_| !is_last) {
            return Ok(Some(format!("has one variable for the two that are {a} and {b}")));
        }
        for (index, view) in sight.views.iter().enumerate() {
            let Some((shift, name)) = binding.0[index].clone() else { continue };
            let start = view.object.start.wrapping_add(shift);
            if view.kind == Storage::Heap
                && is_last
                && !is_block_like(view, start, &binding, sight, memory)
            {
                return Ok(Some(format!(
                    "has no new block of {} bytes as {name}",
                    view.object.end - view.object.start
                )));
            }
            if is_in_dead_frame(sight, index, start, memory) {
                return Ok(Some(format!("has a variable that lies below sp as {name}")));
            }
            if let Some(what) = self.less_useful(view, start, is_last, memory) {
                return Ok(Some(format!("has {what} as {name}")));
            }
            if view.access & READ != 0
                && let Some(offset) =
                    self.first_unlike(view, start, (&mut binding, sight, &name), memory)?
            {
                return Ok(Some(format!("has another value {offset} bytes into {name}")));
            }
        }
        for (view, bound) in
            sight.views.iter().zip(binding.0).filter(|it| it.0.kind != Storage::Copied)
        {
            match bound {
                Some((shift, _)) => self.shifts.insert(view.object.start, shift),
                None => self.shifts.remove(&view.object.start),
            };
        }
        Ok(None)
    }

    /// How the target's object at `start` gives those who can reach it less than a view does.
    fn less_useful(
        &self,
        view: &View,
        start: u64,
        is_last: bool,
        memory: &Memory,
    ) -> Option<String> {
        let object = memory.own_object(start).map_or(start, |it| it.0.start);
        let stated = self.alignment(object).unwrap_or(u64::MAX);
        let is_used = is_last || view.access != 0;
        if is_used && (stated < view.align || !start.is_multiple_of(view.align)) {
            return Some(format!("an object that is not aligned to {} bytes", view.align));
        }
        if view.kind == Storage::Static
            && (is_last || view.access & WRITE != 0)
            && memory.is_constant(start)
        {
            return Some("a constant in place of a variable".into());
        }
        let families = self
            .theirs()?
            .families
            .get(&view.object.start)
            .zip(self.transcript.families.get(&start));
        let is_unlike = is_last && families.is_some_and(|it| it.0 != it.1);
        is_unlike.then(|| "a block from another kind of allocator".into())
    }

    /// Takes the target's `word` for a pointer of the source's, and says whether that fits the others.
    fn bind(
        &self,
        binding: &mut Binding,
        sight: &Sight,
        pointer: Pointer,
        word: u64,
        holder: &str,
    ) -> bool {
        let view = &sight.views[pointer.view];
        let shift = word.wrapping_sub(view.object.start + pointer.offset);
        // Variables of one name have one address.
        let is_namesake =
            view.kind == Storage::Static && self.caller.side.is_variable(view.object.start);
        let bound = binding.0[pointer.view].get_or_insert_with(|| (shift, holder.to_owned()));
        bound.0 == shift && (shift == 0 || !is_namesake) && word != 0
    }

    /// The first offset at which the target's object at `start` does not refine a view.
    fn first_unlike(
        &self,
        view: &View,
        start: u64,
        (binding, sight, name): (&mut Binding, &Sight, &str),
        memory: &mut Memory,
    ) -> Result<Option<u64>, Stop> {
        let pointers = view.pointers.iter().flat_map(|it| [it.0, it.0 + 7]);
        let needed = view.defined().map(|it| it.0).chain(pointers);
        let Some((first, last)) = needed.fold(None, |all, at| {
            Some(all.map_or((at, at), |(low, high): (u64, u64)| (low.min(at), high.max(at))))
        }) else {
            return Ok(None);
        };
        let (mut bytes, mut shadows) = (vec![0; view.bytes.len()], vec![0; view.bytes.len()]);
        let part = first as usize..last as usize + 1;
        match memory.read(start.wrapping_add(first), &mut bytes[part.clone()], Content::Bytes) {
            Ok(_) => memory.read_shadow(start.wrapping_add(first), &mut shadows[part]),
            Err(fault) if fault.cause == Cause::Exhausted => return Err(fault.into()),
            Err(_) => return Ok(Some(first)),
        }
        let word = |bytes: &[u8], at: u64| bytes.get(at as usize..at as usize + 8).map(from_bytes);
        let is_poison = |at: u64| shadows[at as usize] & POISON != 0;
        let is_unlike = |&(at, byte): &(u64, u8)| {
            let mut starts = at.saturating_sub(7)..=at;
            let is_constant = |at| {
                word(&view.bytes, at).zip(word(&bytes, at)).is_some_and(|(ours, theirs)| {
                    svesim_memory::is_stack(ours)
                        || (svesim_memory::STATIC_BASE..1 << 40).contains(&ours)
                            && self.is_same_constant(ours, theirs)
                })
            };
            is_poison(at) || bytes[at as usize] != byte && !starts.any(is_constant)
        };
        let unlike = view.defined().find(is_unlike).map(|it| it.0);
        let mut pointers = view.pointers.iter();
        let stray = pointers.find(|&&(at, pointer)| {
            let holder = format!("[{name}+{at}]");
            is_poison(at)
                || !self.bind(binding, sight, pointer, word(&bytes, at).unwrap_or(0), &holder)
        });
        Ok(unlike.or(stray.map(|it| it.0)))
    }
}

/// Whether the target has a live block at `start` that can stand for a view's, and for no other's.
fn is_block_like(
    view: &View,
    start: u64,
    binding: &Binding,
    sight: &Sight,
    memory: &Memory,
) -> bool {
    let starts = sight.views.iter().zip(&binding.0);
    let starts =
        starts.filter_map(|(it, bound)| Some(it.object.start.wrapping_add(bound.as_ref()?.0)));
    let block = memory.block_at(start).filter(|it| it.is_live && it.addresses.start == start);
    is_heap(start)
        && block.is_some_and(|it| it.addresses.end - start >= view.object.end - view.object.start)
        && starts.filter(|&it| it == start).count() == 1
}

/// Whether a variable that a callee is given, the view at `index`, lies where its frame will be.
/// `start` is where the target has it.
fn is_in_dead_frame(sight: &Sight, index: usize, start: u64, memory: &Memory) -> bool {
    let view = &sight.views[index];
    // One that only an earlier callee was given may have gone out of scope.
    let is_given = !view.is_known || sight.roots.iter().any(|it| it.1.view == index);
    view.kind == Storage::Stack
        && view.access != 0
        && is_given
        && memory.is_below_sp(start)
        && view.shadows.iter().any(|it| it & POISON == 0)
}

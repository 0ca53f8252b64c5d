//! A transcript as plain data, for one who plays the same world outside svesim.

use std::ops::Range;
use std::sync::Arc;

use svesim_interp::Leaf;
use svesim_interp::shadow::OPEN;
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Effects, Ending};

use crate::conduct::{Conduct, READ, WRITE};
use crate::engine::Engine;
use crate::event::{self, Reply, Storage, Transcript};
pub use crate::prototype::{Callee, Prototype};
use crate::spot::Spot;

/// What a source did in its world. Addresses are the source's.
#[derive(Default)]
pub struct Record<'a> {
    /// The calls that have effects, in order.
    pub events: Vec<Call<'a>>,
    pub queries: Vec<Call<'a>>,
    /// Whether `queries` leaves none out but those to loose callees, and each has a digest.
    pub is_attentive: bool,
    /// The calls that the world made before the function's, and after.
    pub visits: [Vec<Visit<'a>>; 2],
    /// What the caller can reach in the end. Its values are the function's result.
    pub last: Sight<'a>,
    /// The indices of the allocations that gave null.
    pub failures: &'a [usize],
    pub live_blocks: usize,
    /// The pointers to input that were freed.
    pub freed: &'a [u64],
    /// `None` if it returned.
    pub ending: Option<&'a Ending>,
    /// Whether the world did something that the rest of this does not say.
    pub is_partial: bool,
}

/// One call to an unknown function: what that saw, and then what it did, in this order.
pub struct Call<'a> {
    pub callee: &'a Callee,
    pub prototype: &'a Arc<Prototype>,
    pub sight: Sight<'a>,
    pub visits: Vec<Visit<'a>>,
    pub writes: &'a [(u64, Vec<u8>)],
    pub frees: &'a [u64],
    pub results: &'a [Leaf],
    pub ending: Option<&'a Ending>,
    /// Whether an event may write, or a query may read, other memory and inaccessible memory.
    pub touches: [bool; 2],
    /// Of a query: the hash of the input that has changed, which starts from how many events and
    /// visits may have written what it may read.
    pub digest: u64,
    /// Of a query: it may never return, so it cannot be dropped.
    pub is_needed: bool,
    /// A compiler may rewrite, move or drop this event.
    pub is_loose: bool,
}

/// A call that the world made to a function of the file.
pub struct Visit<'a> {
    pub prototype: &'a Prototype,
    pub args: &'a [Leaf],
    pub result: Sight<'a>,
}

/// All that a callee or a caller can see at one moment.
#[derive(Default)]
pub struct Sight<'a> {
    pub values: &'a [Leaf],
    /// The bits of scalar values that are padding, by leaf.
    pub padding: &'a [(usize, u64)],
    /// What had been written to input, if that is compared.
    pub effects: Option<&'a Effects>,
    /// Whether inputs can be read, and the indices of those for which the reverse holds.
    pub reads_inputs: bool,
    pub exceptions: Vec<usize>,
    /// The pointers to `views` from the values and from input.
    pub roots: Vec<(Spot, Pointer)>,
    pub views: Vec<View<'a>>,
}

pub struct Pointer {
    pub view: usize,
    pub offset: u64,
}

/// One object of the source's own, which a target keeps somewhere else.
pub struct View<'a> {
    pub object: Range<u64>,
    pub is_block: bool,
    pub is_static: bool,
    /// It is the bytes of a `byval` argument.
    pub is_copy: bool,
    /// An earlier callee has kept its address.
    pub is_known: bool,
    /// These are empty if it cannot be read. A byte with a shadow may be anything.
    pub bytes: &'a [u8],
    pub shadows: &'a [u8],
    /// By offset.
    pub pointers: Vec<(u64, Pointer)>,
}

/// What a target may ask of a callee that writes nothing, besides the source's own questions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    Nothing,
    Anything,
    /// Not even the source's questions are recorded.
    Unrecorded,
}

fn pointers<T: Copy>(all: &[(T, event::Pointer)]) -> Vec<(T, Pointer)> {
    all.iter().map(|&(at, it)| (at, Pointer { view: it.view, offset: it.offset })).collect()
}

fn view(view: &event::View) -> View<'_> {
    let is_read = view.access & READ != 0;
    View {
        object: view.object.clone(),
        is_block: view.kind == Storage::Heap,
        is_static: view.kind == Storage::Static,
        is_copy: view.kind == Storage::Copied,
        is_known: view.is_known,
        bytes: if is_read { &view.bytes } else { &[] },
        shadows: if is_read { &view.shadows } else { &[] },
        pointers: pointers(&view.pointers),
    }
}

fn sight(sight: &event::Sight) -> Sight<'_> {
    let reads_inputs = sight.inputs.default & READ != 0;
    let exceptions = sight.inputs.exceptions.iter().filter(|it| (it.1 & READ != 0) != reads_inputs);
    Sight {
        values: &sight.values,
        padding: &sight.padding,
        effects: sight.effects.as_ref(),
        reads_inputs,
        exceptions: exceptions.map(|it| it.0).collect(),
        roots: pointers(&sight.roots),
        views: sight.views.iter().map(view).collect(),
    }
}

fn touches(conduct: &Conduct, access: u8) -> [bool; 2] {
    [conduct.other, conduct.inaccessible].map(|it| it & access != 0)
}

impl Transcript {
    /// `source` made this transcript.
    pub fn record<'a>(&'a self, source: &'a Engine) -> Record<'a> {
        let visits = |all: &'a [event::Visit]| -> Vec<_> {
            let visit = |it: &'a event::Visit| Visit {
                prototype: &source.prototypes.companions[it.companion],
                args: &it.args,
                result: sight(&it.result),
            };
            all.iter().map(visit).collect()
        };
        let events = self.events.iter().map(|event| {
            let Reply { visits: nested, writes, frees, results, ending, .. } = &event.reply;
            Call {
                callee: &event.callee,
                prototype: &event.prototype,
                sight: sight(&event.sight),
                visits: visits(nested),
                writes,
                frees,
                results,
                ending: ending.as_ref(),
                touches: touches(&event.conduct, WRITE),
                digest: 0,
                is_needed: false,
                is_loose: event.prototype.is_loose || event.prototype.is_movable,
            }
        });
        let queries = self.queries.iter().filter_map(|query| {
            let mut engines = std::iter::once(source).chain(&source.companions);
            Some(Call {
                callee: &query.callee,
                prototype: engines.find_map(|it| it.pure(&query.callee))?,
                sight: sight(&query.sight),
                visits: Vec::new(),
                writes: &[],
                frees: &[],
                results: &query.results,
                ending: None,
                touches: touches(&query.conduct, READ),
                digest: query.digest,
                is_needed: query.is_needed,
                is_loose: false,
            })
        });
        Record {
            events: events.collect(),
            queries: queries.collect(),
            is_attentive: self.is_attentive,
            visits: self.visits.each_ref().map(|it| visits(it)),
            last: sight(&self.last),
            failures: &self.failures,
            is_partial: self.has_bad_alloc
                || !self.earlier_writes.is_empty()
                || self.queries.iter().any(|it| it.ending.is_some())
                || self.events.iter().any(|it| !it.reply.pointers.is_empty()),
            live_blocks: self.live_blocks,
            freed: &self.freed,
            ending: self.ending.as_ref(),
        }
    }

    /// The same, with no demand on the words of which `is_free` holds. That is told whether the word
    /// is itself an argument or a result.
    pub fn freeing(&self, is_free: impl Fn(u64, bool) -> bool) -> Self {
        let mut lenient = self.clone();
        let mut sights = vec![&mut lenient.last];
        for event in &mut lenient.events {
            sights.push(&mut event.sight);
            sights.extend(event.reply.visits.iter_mut().map(|it| &mut it.result));
        }
        sights.extend(lenient.queries.iter_mut().map(|it| &mut it.sight));
        sights.extend(lenient.visits.iter_mut().flatten().map(|it| &mut it.result));
        sights.into_iter().for_each(|it| it.free(&is_free));
        lenient
    }
}

impl event::Sight {
    fn free(&mut self, is_free: &dyn Fn(u64, bool) -> bool) {
        for leaf in self.values.iter_mut().filter(|it| it.shape.lane.bytes() == 8) {
            for lane in 0..leaf.shape.lanes {
                if is_free(leaf.get(lane), true) {
                    leaf.shadow[lane] = OPEN;
                }
            }
        }
        if let Some(effects) = &mut self.effects {
            let words: Vec<_> = effects.words().filter(|it| is_free(it.1, false)).collect();
            words.into_iter().for_each(|(at, _)| effects.mark(at..at + 8, OPEN));
        }
        for view in &mut self.views {
            for (at, word) in view.bytes.windows(8).enumerate() {
                if is_free(from_bytes(word), false) {
                    view.shadows[at..at + 8].fill(OPEN);
                }
            }
        }
    }
}

impl Engine<'_> {
    fn pure(&self, callee: &Callee) -> Option<&Arc<Prototype>> {
        self.prototypes.named(callee).filter(|it| it.is_pure)
    }

    /// `None` unless this source, or a function that shares its statics, has `name` as a query.
    pub fn asking(&self, name: &str, target: &Engine) -> Option<Asking> {
        let (callee, mut engines) =
            (Callee::Named(name.into()), std::iter::once(self).chain(&self.companions));
        let pure = engines.find_map(|it| it.pure(&callee))?;
        let Conduct { arguments, other, inaccessible, .. } = pure.conduct;
        let is_safe = pure.is_speculatable()
            || arguments | other | inaccessible == 0 && target.file.module().is_none();
        Some(match (pure.is_loose, is_safe) {
            (true, _) => Asking::Unrecorded,
            (_, true) => Asking::Anything,
            _ => Asking::Nothing,
        })
    }
}

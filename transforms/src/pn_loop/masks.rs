//! Finds the header phis that can be counters, and every mask that is a run of a counter's lanes.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{BlockId, Function, InstId, Loop, Loops, Op, Type, Uses, Value};

use super::accesses::Access;
use crate::Context;

/// The bits of a vector at vscale 1.
const GRANULE_BITS: u32 = 128;

/// What a counter counts: two or four vectors of elements of 8 to 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub element_bits: u32,
    pub vectors: u32,
}

/// Lanes are counted at vscale 1, here and below.
impl Span {
    pub fn vector_lanes(self) -> u32 {
        GRANULE_BITS / self.element_bits
    }

    pub fn lanes(self) -> u32 {
        self.vectors * self.vector_lanes()
    }
}

/// An index into [`Masks::counters`].
pub(super) type CounterId = usize;

pub(super) struct Counter {
    pub span: Span,
    pub source: Source,
}

pub(super) enum Source {
    /// The bounds of a lane mask.
    While([Value; 2]),
    /// An edge that is never taken brings no counter.
    Phi(Vec<(Option<CounterId>, BlockId)>),
}

/// A mask that equals `lanes` lanes of a counter from `first` on, which is a multiple of `lanes`.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub counter: CounterId,
    pub first: u32,
    pub lanes: u32,
}

#[derive(Default)]
pub(super) struct Masks {
    pub counters: Vec<Counter>,
    /// The counters that take an instruction's place. A lane mask has one for each element size.
    pub made_at: FxHashMap<InstId, Vec<CounterId>>,
    pub views: FxHashMap<InstId, View>,
    /// The views that are phis of one value, as at a loop's exit, with that value.
    pub copies: FxHashMap<InstId, Value>,
    /// The loops that get a counter, as indices into [`Loops::all`].
    pub loops: Vec<usize>,
}

/// The lane mask that each edge brings to a header, in the order of the blocks.
type Inputs = Vec<(BlockId, InstId)>;

/// One phi of a whole lane mask, or the phis of its parts, each with its first lane.
struct Candidate {
    inputs: Inputs,
    phis: Vec<(InstId, u32)>,
    part_lanes: u32,
    lanes: u32,
}

/// `order` lists the reachable blocks, each after its dominators.
pub(super) fn find(
    function: &Function,
    loops: &Loops,
    uses: &Uses,
    order: &[BlockId],
    context: &mut Context,
) -> Masks {
    let reachable = order.iter().copied().collect();
    let mut masks = Masks::default();
    for (index, body) in loops.all.iter().enumerate() {
        for candidate in candidates(function, body.header, &reachable, context) {
            let phi = &function[candidate.phis[0].0];
            match candidate.span(function, body, uses, context) {
                Ok(span) => {
                    let Span { element_bits, vectors } = span;
                    let what = match candidate.phis.len() {
                        1 => "the mask phi becomes".to_owned(),
                        count => format!("{count} mask phis become"),
                    };
                    let how = format!("whilelo.c{element_bits} over {vectors} vectors");
                    context.rewrote(phi, format!("{what} a counter: {how}"));
                    masks.add(function, &candidate, span);
                    masks.loops.push(index);
                }
                Err(reason) => context.refused(phi, reason),
            }
        }
    }
    masks.loops.dedup();
    for (id, _) in order.iter().flat_map(|&block| function.block_insts(block)) {
        masks.derive_view(function, id);
    }
    masks
}

fn mask_lanes(ty: &Type) -> Option<u32> {
    ty.shape().filter(|&(_, scalable)| scalable && *ty.scalar() == Type::I1).map(|(lanes, _)| lanes)
}

fn bounds(function: &Function, mask: InstId) -> Option<[Value; 2]> {
    let call = function.intrinsic_call(&Value::Inst(mask), "get.active.lane.mask")?;
    let [start, end] = &call.args[..] else { return None };
    let ty = function.type_of(&start.value);
    (ty.is_int() && ty == function.type_of(&end.value))
        .then(|| [start.value.clone(), end.value.clone()])
}

/// The mask that a well-formed `vector.extract` takes a scalable part of, and the part's first lane.
fn extracted(function: &Function, part: InstId) -> Option<(InstId, u32)> {
    let call = function.intrinsic_call(&Value::Inst(part), "vector.extract")?;
    let [whole, first] = &call.args[..] else { return None };
    let (whole, first) = (whole.value.as_inst()?, first.value.as_constant()?.as_int()?.to_u64()?);
    let (first, lanes) = (u32::try_from(first).ok()?, mask_lanes(&function[part].ty)?);
    let fits = first.checked_add(lanes)? <= mask_lanes(&function[whole].ty)?;
    (fits && lanes.is_power_of_two() && first.is_multiple_of(lanes)).then_some((whole, first))
}

/// The lane mask that a value is all or part of, and its first lane there.
fn origin(function: &Function, value: &Value) -> Option<(InstId, u32)> {
    let id = value.as_inst()?;
    let (mask, first) = extracted(function, id).unwrap_or((id, 0));
    bounds(function, mask).map(|_| (mask, first))
}

fn candidates(
    function: &Function,
    header: BlockId,
    reachable: &FxHashSet<BlockId>,
    context: &mut Context,
) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = Vec::new();
    let mut split: FxHashMap<(Inputs, u32), usize> = FxHashMap::default();
    for (id, phi) in function.block_insts(header) {
        let Op::Phi(incoming) = &phi.op else { break };
        let Some(part_lanes) = mask_lanes(&phi.ty) else { continue };
        let taken = incoming.iter().filter(|(_, from)| reachable.contains(from));
        let found: Vec<_> = (taken.clone())
            .filter_map(|(value, from)| Some((*from, origin(function, value)?)))
            .collect();
        let Some(&(_, (mask, first))) = found.first() else { continue };
        let Some(lanes) = mask_lanes(&function[mask].ty) else { continue };
        if found.len() < taken.count() {
            context.refused(phi, "an input of the mask phi is not get.active.lane.mask");
        } else if found
            .iter()
            .any(|&(_, (other, at))| at != first || function[other].ty != function[mask].ty)
        {
            context.refused(phi, "the inputs of the mask phi are different lanes of their masks");
        } else {
            let mut inputs: Inputs = found.iter().map(|&(from, (mask, _))| (from, mask)).collect();
            inputs.sort_unstable();
            let index = match part_lanes < lanes {
                true => *split.entry((inputs.clone(), part_lanes)).or_insert(all.len()),
                false => all.len(),
            };
            if index == all.len() {
                all.push(Candidate { inputs, phis: Vec::new(), part_lanes, lanes });
            }
            all[index].phis.push((id, first));
        }
    }
    all
}

impl Candidate {
    /// What its counter would count, or why it can have none.
    fn span(
        &self,
        function: &Function,
        body: &Loop,
        uses: &Uses,
        context: &Context,
    ) -> Result<Span, String> {
        if !context.target.has_counters() {
            return Err("a counter needs SVE2.1, or SME2 in a streaming function".into());
        }
        let mut edges = body.entries.iter().chain(&body.latches);
        if let Some(opcode) = edges.find_map(|&from| match function.terminator(from)?.op {
            Op::Other { opcode, .. } => Some(opcode),
            _ => None,
        }) {
            return Err(format!("no preheader or latch can be made on an edge from {opcode}"));
        }
        let width = |mask| function.type_of(&bounds(function, mask)?[0]).scalar_bits();
        if let Some(bits @ 65..) = self.inputs.iter().filter_map(|&(_, mask)| width(mask)).max() {
            return Err(format!("the mask's bounds have {bits} bits, and whilelo compares 64"));
        }
        let parts = self.phis.iter().map(|&(_, first)| first).collect::<FxHashSet<_>>().len();
        if !matches!(parts, 1 | 2 | 4)
            || self.part_lanes.checked_mul(parts as u32) != Some(self.lanes)
        {
            return Err("the phis are not two or four consecutive parts that fill a mask".into());
        }
        let element_bits = (self.widest_access(function, body, uses))
            .ok_or("no masked load or store in the loop uses the mask phi")?;
        if !matches!(element_bits, 8 | 16 | 32 | 64) {
            return Err(format!("no counter counts elements of {element_bits} bits"));
        }
        let spans = [2, 4].map(|vectors| Span { element_bits, vectors });
        spans.into_iter().find(|span| span.lanes() == self.lanes).ok_or_else(|| {
            format!(
                "vscale x {} lanes of {element_bits} bits are not two or four vectors",
                self.lanes
            )
        })
    }

    fn widest_access(&self, function: &Function, body: &Loop, uses: &Uses) -> Option<u32> {
        let widths = self.phis.iter().flat_map(|&(phi, _)| {
            uses.users(phi)
                .filter(|&user| uses.place(user).is_some_and(|(block, _)| body.contains(block)))
                .filter_map(|user| Access::of(function, user))
                .filter(move |access| access.mask == phi)
                .filter_map(|access| access.ty.scalar_bits())
        });
        widths.max()
    }
}

impl Masks {
    fn add(&mut self, function: &Function, candidate: &Candidate, span: Span) {
        let inputs: FxHashMap<BlockId, CounterId> = (candidate.inputs.iter())
            .filter_map(|&(from, mask)| Some((from, self.counter_of(function, mask, span)?)))
            .collect();
        let leader = candidate.phis[0].0;
        let edges = function[leader].op.blocks().into_iter();
        let source = Source::Phi(edges.map(|from| (inputs.get(from).copied(), *from)).collect());
        let counter = self.make(leader, Counter { span, source });
        for &(phi, first) in &candidate.phis {
            self.views.insert(phi, View { counter, first, lanes: candidate.part_lanes });
        }
    }

    /// Phis that share a lane mask and an element size share its counter.
    fn counter_of(&mut self, function: &Function, mask: InstId, span: Span) -> Option<CounterId> {
        let mut made = self.made_at.get(&mask).into_iter().flatten();
        if let Some(&counter) = made.find(|&&counter| self.counters[counter].span == span) {
            return Some(counter);
        }
        let counter =
            self.make(mask, Counter { span, source: Source::While(bounds(function, mask)?) });
        self.views.entry(mask).or_insert(View { counter, first: 0, lanes: span.lanes() });
        Some(counter)
    }

    fn make(&mut self, at: InstId, counter: Counter) -> CounterId {
        let id = self.counters.len();
        self.counters.push(counter);
        self.made_at.entry(at).or_default().push(id);
        id
    }

    /// A part of a view is a view, and so is a phi of nothing but one view.
    fn derive_view(&mut self, function: &Function, id: InstId) -> Option<()> {
        let lanes = mask_lanes(&function[id].ty).filter(|_| !self.views.contains_key(&id))?;
        let view = if let Op::Phi(incoming) = &function[id].op {
            let (only, _) = incoming.first()?;
            let view = *self.views.get(&only.as_inst()?)?;
            incoming.iter().all(|(value, _)| value == only).then_some(())?;
            self.copies.insert(id, only.clone());
            view
        } else {
            let (whole, first) = extracted(function, id)?;
            let whole = self.views.get(&whole)?;
            View { counter: whole.counter, first: whole.first + first, lanes }
        };
        self.views.insert(id, view);
        Some(())
    }
}

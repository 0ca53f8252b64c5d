//! SME's state as terms: ZA's vectors, ZT0, SVCR and TPIDR2_EL0.
//!
//! A function that does not share ZA is entered with it off. SVCR must be a constant at each point.

use std::collections::BTreeMap;

use svesim_features::Mode;
use svesim_interp::interface::{Interface, Sharing, Storage, ZaInterface};
use svesim_lanes::{Bits, ElementSize};
use svesim_machine::system::{SVCR, TPIDR2};
use svesim_machine::{Instruction, Operand};
use svesim_meaning::Place;
use svesim_terms::Term;

use crate::lane::Lane;
use crate::state::{Key, State, reshaped};
use crate::world::{World, ZA_VECTOR};

/// The most places that an offset which is not known may stand for.
const MOST_PLACES: u32 = 1 << 10;

fn keys(storage: Storage, world: &World) -> Vec<Key> {
    match storage {
        Storage::Za => (0..world.svl.bytes()).map(|vector| (vector, ZA_VECTOR)).collect(),
        Storage::Zt0 => vec![(0, Place::Zt0)],
    }
}

fn clear(storage: Storage, state: &mut State, world: &World) {
    let keys = keys(storage, world);
    let zeros = vec![Term::constant(32, 0); storage.bytes(world.svl) / keys.len() / 4].into();
    state.places.extend(keys.into_iter().map(|key| (key, Clone::clone(&zeros))));
}

/// Gives a function the state that it shares, and that which is new by its `own` attributes.
pub fn enter(own: Interface, state: &mut State, world: &World) {
    for shared in &world.pair.signature.shared {
        let Some(lanes) = shared.argument.map(|at| &world.arguments[at]) else { continue };
        let keys = keys(shared.storage, world);
        let parts = lanes.chunks(lanes.len() / keys.len());
        state
            .places
            .extend(keys.into_iter().zip(parts.map(|it| it.iter().map(|it| it.value).collect())));
    }
    own.parts(|it| it == Sharing::New).for_each(|it| clear(it, state, world));
}

/// The lanes of what it shares, in order.
pub fn result(state: &State, world: &mut World) -> Vec<Lane> {
    let mut all = Vec::new();
    for shared in &world.pair.signature.shared {
        let keys = keys(shared.storage, world);
        let (bits, count) = (shared.shape.lane.bits(), shared.shape.lanes / keys.len());
        for key in keys {
            let lanes = reshaped(&state.get(key, world).expect("it has junk"), bits, count);
            all.extend(lanes.into_iter().map(Lane::from));
        }
    }
    all
}

fn svcr(state: &State, world: &mut World) -> Term {
    state.get((0, SVCR), world).expect("it has a value on entry")[0]
}

/// The mode and PSTATE.ZA, if they are the same on every path.
pub fn pstate(state: &State, world: &mut World) -> Option<(Mode, bool)> {
    let bits = svcr(state, world).known()?;
    Some((if bits & 1 == 1 { Mode::Streaming } else { Mode::Normal }, bits & 2 != 0))
}

/// `smstart` or `smstop`, from this mode and PSTATE.ZA.
pub fn switch(
    instruction: &Instruction,
    (mode, za): (Mode, bool),
    state: &mut State,
    world: &World,
) {
    let is_on = instruction.mnemonic() == "smstart";
    let is_only = |part| matches!(instruction.operands()[..], [Operand::Keyword(it)] if it == part);
    let was_streaming = mode == Mode::Streaming;
    let is_streaming = if is_only("za") { was_streaming } else { is_on };
    let has_za = if is_only("sm") { za } else { is_on };
    if is_streaming != was_streaming {
        let vectors = (0..32).map(|n| (Place::Z(n), 64, world.longest.lanes(ElementSize::D)));
        let predicates = (0..16).map(|n| (Place::P(n, ElementSize::B), 1, world.longest.bytes()));
        let zero = |(place, bits, lanes)| ((0, place), vec![Term::constant(bits, 0); lanes].into());
        state.places.extend(vectors.chain(predicates).map(zero));
    }
    if has_za && !za {
        Storage::ALL.into_iter().for_each(|it| clear(it, state, world));
    }
    let bits = u128::from(is_streaming) | u128::from(has_za) << 1;
    state.places.insert((0, SVCR), [Term::constant(64, bits)].into());
}

/// When machine code returns in another mode or state of ZA than it was called in.
pub fn is_broken(state: &State, world: &mut World) -> Term {
    let tpidr2 = state.get((0, TPIDR2), world).expect("it has a value on entry")[0];
    svcr(state, world).differs(svcr(&State::new(), world)) | tpidr2.differs(0)
}

/// The vectors that one access touches, as lanes of its size.
pub struct Array<'s> {
    state: &'s mut State,
    bits: u32,
    vectors: BTreeMap<usize, Vec<Term>>,
}

impl<'s> Array<'s> {
    pub fn new(state: &'s mut State, bits: u32) -> Self {
        Self { state, bits, vectors: BTreeMap::new() }
    }

    /// For each lane, the offsets that it may have, each with when it does.
    pub fn places(
        &self,
        offsets: &[Term],
        lanes: usize,
        world: &World,
    ) -> Option<Vec<Vec<(Term, usize)>>> {
        let (size, end) = (self.bits as usize / 8, world.svl.bytes().pow(2));
        let of = |offset: Term, past: usize| {
            let constant = offset.parts().1;
            let (stem, mut all) = (offset - constant, Vec::new());
            let bounds = stem.bounds();
            (1u128 << bounds.mask.count_ones() <= MOST_PLACES.into()).then_some(())?;
            let next = |&value: &u128| {
                Some(value.wrapping_sub(bounds.mask) & bounds.mask).filter(|&it| it != 0)
            };
            for value in std::iter::successors(Some(0), next) {
                let at = (value + constant) as u32 as usize + past;
                if (bounds.least..=bounds.most).contains(&value)
                    && at < end
                    && at.is_multiple_of(size)
                {
                    all.push((stem.equals(value), at));
                }
            }
            Some(all)
        };
        let lane = |lane: usize| match offsets {
            [first] => of(*first, lane * size),
            each => of(each[lane], 0),
        };
        (0..lanes).map(lane).collect()
    }

    pub fn lane(&mut self, offset: usize, world: &mut World) -> &mut Term {
        let (row, size) = (world.svl.bytes(), self.bits as usize / 8);
        let vector = self.vectors.entry(offset / row).or_insert_with(|| {
            let whole = self.state.get((offset / row, ZA_VECTOR), world).expect("it has junk");
            reshaped(&whole, self.bits, row / size)
        });
        &mut vector[offset % row / size]
    }

    /// Keeps what has been written to its lanes.
    pub fn store(self) {
        let vectors = self.vectors.into_iter();
        self.state.places.extend(vectors.map(|(at, lanes)| ((at, ZA_VECTOR), lanes.into())));
    }
}

/// What proofs of this use of ZA do not cover.
pub fn obstacle(pair: &svesim_refine::Pair) -> Option<&'static str> {
    let stated = pair.signature.interface;
    let shared = |it: Interface| it.sharing.map(|it| it.is_shared().then_some(it));
    let own = [&pair.source, &pair.target].map(|it| it.entry().map(Interface::of_function));
    match own {
        _ if own.iter().flatten().any(|it| shared(*it) != shared(stated)) => {
            Some("two ways to share ZA")
        }
        // It would be undef there, and we keep no shadows for it.
        [_, Some(target)] if target.sharing.contains(&Sharing::Out) => {
            Some("ZA that is only output, in IR")
        }
        _ if stated.za() == ZaInterface::Agnostic => Some("a ZA-agnostic function"),
        _ => None,
    }
}

//! From a model to trials. A model may put objects anywhere, and a trial has a place for each.

use std::sync::Arc;

use svesim_exec::World as Script;
use svesim_inputs::{Trial, Zeros};
use svesim_interp::{Form, Leaf};
use svesim_lanes::Bits;
use svesim_memory::{InitialBytes, Link, STACK_TOP, input_slot};
use svesim_terms::{Model, Op, Term, Values};

use crate::lane::{Lane, all};
use crate::objects::{Object, Owner, Region};
use crate::world::World;

/// Runs a trial, and says whether no more are needed.
pub type Replay<'a> = &'a mut dyn FnMut(Trial) -> bool;

/// How many draws of junk and of the target's choices an input is tried with.
const VARIANTS: u64 = 12;
/// How far an object may reach from its base, and stay in its slot.
const REACH: i64 = 1 << 38;
/// The low bits of a pointer that a model may choose.
const FREE_BITS: u32 = 16;
/// Enough for any access, where only ordinary pointers are passed.
const ALIGNMENT: u32 = 6;

fn middle(input: usize) -> u64 {
    input_slot(input).start.midpoint(input_slot(input).end)
}

/// The objects of unknown extent, each with the address that it has when all are apart.
fn homes(world: &World) -> Vec<(Object, u64)> {
    let mut objects = Vec::from_iter(world.objects.by_base.values().copied());
    objects.sort_by_key(|it| it.base);
    let home = |(at, object): (usize, Object)| {
        let leaves = world.pair.signature.leaves.iter().zip(&world.arguments);
        let holds = |lanes: &[Lane]| lanes.iter().any(|it| it.value == object.base);
        let input = leaves.filter(|it| holds(it.1)).find_map(|it| it.0.input);
        match (input, object.owner) {
            (Some(input), _) => (object, middle(input)),
            (_, Owner::Own) => (object, STACK_TOP - ((at as u64 + 1) << 32)),
            _ => (object, Link::new(1, at as u64).home()),
        }
    };
    objects.into_iter().enumerate().map(home).collect()
}

/// What variables are where a query does not say.
pub fn preferred(world: &World) -> Model {
    let mut model = Model::default();
    for (object, home) in homes(world) {
        let ends = object.extent.iter().zip([-REACH, REACH]);
        let ends =
            ends.filter_map(|(end, value)| Some((end.of::<1>(&Op::SignExtend)?[0], value as u128)));
        let values = ends
            .chain([(object.base, home.into())])
            .filter(|it| matches!(it.0.node().op, Op::Variable(_)));
        model
            .variables
            .extend(values.map(|(variable, value)| (variable, value & variable.bounds().mask)));
    }
    model
}

/// Ways to make a model fit a trial, each as hypotheses. The last may have none.
pub fn layouts(world: &World) -> Vec<Vec<Term>> {
    let freedoms = world.sampler.freedoms;
    let homes = Vec::from_iter(
        homes(world)
            .into_iter()
            .filter(|it| it.0.owner != Owner::Own && it.0.base.known().is_none()),
    );
    let lanes = world
        .pair
        .signature
        .leaves
        .iter()
        .zip(&world.arguments)
        .filter(|it| it.0.shape.form == Form::Counter);
    let counters = all(lanes.flat_map(|it| &it.1[16..]).map(|it| !it.value));
    let shared =
        homes.iter().filter(|it| it.0.region == Region::Shared && it.0.owner != Owner::Unknown);
    let shared = Vec::from_iter(shared.map(|it| (it.0.base, it.1)));
    let layout = |overlaps: bool, may_be_null: bool| {
        let pin = |&(Object { base, extent: [low, high], .. }, home): &(Object, u64)| {
            let home = shared
                .first()
                .filter(|_| overlaps && shared.contains(&(base, home)))
                .map_or(home, |it| it.1);
            let is_aligned = Term::truth(freedoms.odd_pointers) | base.trunc(ALIGNMENT).equals(0);
            let is_near = low.sge(-REACH) & low.sle(0) & high.sge(0) & high.sle(REACH);
            let is_null = Term::truth(may_be_null) & base.equals(0) & high.slt(low);
            is_null | base.lshr(FREE_BITS).equals(home >> FREE_BITS) & is_aligned & is_near
        };
        homes.iter().map(pin).chain([counters]).filter(|it| it.known().is_none()).collect()
    };
    let may_overlap = freedoms.overlap && shared.len() > 1;
    let mut layouts: Vec<Vec<_>> = vec![layout(false, false), layout(may_overlap, false)];
    layouts.push(layout(may_overlap, freedoms.odd_pointers));
    layouts.dedup();
    layouts
}

pub fn trials<'w>(world: &'w World, model: Model) -> impl Iterator<Item = Trial> + use<'w> {
    let mut given = Vec::new();
    for &[values, shadows] in &world.inputs {
        for (&(memory, address), &value) in
            model.memory.iter().filter(|it| [values, shadows].contains(&it.0.0))
        {
            let poison = model.memory.get(&(shadows, address)).is_some_and(|&it| it != 0);
            given.extend((memory == values || poison).then(|| InitialBytes {
                address,
                bytes: vec![value as u8],
                poison,
            }));
        }
    }
    // A lane that is not active may have any address.
    let is_global =
        |address: &u64| world.pair.globals.iter().any(|it| it.promised.contains(address));
    given.retain(|it| {
        (input_slot(0).start..1 << 63).contains(&it.address) || is_global(&it.address)
    });
    // Neighbours are joined, so that a pointer among them is seen to be one.
    given.sort_by_key(|it| it.address);
    given.dedup_by_key(|it| it.address);
    given.dedup_by(|next, kept| {
        let follows = next.address.wrapping_sub(kept.address) == kept.bytes.len() as u64
            && next.poison == kept.poison;
        kept.bytes.extend(next.bytes.iter().filter(|_| follows));
        follows
    });
    let mut values = Values::new(model);
    let leaf = |(param, lanes): (&svesim_exec::signature::ParamLeaf, &Vec<Lane>)| {
        let mut leaf = Leaf::zero(param.shape);
        for (at, lane) in lanes.iter().enumerate() {
            leaf.set_bytes(at, &values.of(lane.value).to_le_bytes());
            leaf.shadow[at] =
                if values.holds(lane.is_poison()) { svesim_memory::POISON } else { 0 };
        }
        leaf
    };
    let args = Vec::from_iter(world.pair.signature.leaves.iter().zip(&world.arguments).map(leaf));
    (0..VARIANTS).filter_map(|index| world.sampler.attempts(index).next()).map(move |drawn| Trial {
        args: args.clone(),
        given: given.clone(),
        filler: Arc::new(Zeros),
        world: Script::default(),
        long_shot: false,
        ..drawn
    })
}

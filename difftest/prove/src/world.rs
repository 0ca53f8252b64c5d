//! What the two sides of one attempt share: their input, their objects and their free choices.

use svesim_exec::Lengths;
use svesim_exec::signature::ParamLeaf;
use svesim_features::Mode;
use svesim_inputs::Sampler;
use svesim_inputs::arguments::Known;
use svesim_interp::{Form, LaneType, Leaf};
use svesim_lanes::{Bits, ElementSize, VectorLength};
use svesim_machine::{SP, system};
use svesim_meaning::{Place, reinterpret};
use svesim_refine::Pair;
use svesim_terms::{Bounds, Term};

use crate::choices::Choices;
use crate::lane::{Lane, Lanes, POISON, UNDEF};
use crate::memory::Contents;
use crate::names::{Name, Names};
use crate::objects::{Finder, Objects, Owner, Region};

/// The place of a vector of ZA. Its number stands where the call of a value does.
pub const ZA_VECTOR: Place = Place::System("ZA");

pub struct World<'a> {
    pub pair: &'a Pair<'a>,
    pub sampler: &'a Sampler<'a>,
    /// On entry, in streaming mode, and the longest that a register can have.
    pub vl: VectorLength,
    pub svl: VectorLength,
    pub longest: VectorLength,
    pub names: &'a mut Names,
    pub objects: Objects,
    pub choices: Choices,
    /// For each leaf of the signature.
    pub arguments: Vec<Vec<Lane>>,
    /// The regions that have been used, with the memories that they started as.
    pub inputs: Vec<[Term; 2]>,
}

fn given(leaf: &Leaf, at: usize) -> Lane {
    let value =
        leaf.lane_bytes(at).iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
    let shadow = Term::constant(2, if leaf.shadow[at] == 0 { 0 } else { POISON });
    Lane { value: Term::constant(leaf.shape.lane.bits(), value), shadow }
}

impl<'a> World<'a> {
    pub fn new(
        pair: &'a Pair<'a>,
        sampler: &'a Sampler<'a>,
        names: &'a mut Names,
        choices: Choices,
    ) -> Self {
        names.start_attempt();
        let (objects, arguments, inputs) = Default::default();
        let (vl, Lengths { normal, streaming: svl, .. }) = (pair.signature.vl, pair.source.lengths);
        let changes_mode = pair.source.sme.changes_mode || pair.target.sme.changes_mode;
        let longest = if changes_mode { normal.max(svl) } else { vl };
        let mut world =
            Self { pair, sampler, vl, svl, longest, names, objects, choices, arguments, inputs };
        world.arguments = pair
            .signature
            .leaves
            .iter()
            .enumerate()
            .map(|(at, leaf)| world.argument(at, leaf))
            .collect();
        world.assume_contract();
        world
    }

    fn argument(&mut self, at: usize, leaf: &ParamLeaf) -> Vec<Lane> {
        if let Known::Value(value) = &self.sampler.known[at] {
            return (0..leaf.shape.lanes).map(|lane| given(value, lane)).collect();
        }
        let (attributes, bits) =
            (&self.pair.signature.param(leaf).attributes, leaf.shape.lane.bits());
        // IR keeps the promises of its own signature, but not those that the user has added.
        let own = self.pair.source.entry().and_then(|it| it.params.get(leaf.param));
        let is_given = |name| attributes.has(name) && own.is_none_or(|it| !it.attributes.has(name));
        let is_defined = ["noundef", "dereferenceable", "dereferenceable_or_null"]
            .iter()
            .any(|it| attributes.has(it));
        let may_be_poison = self.sampler.freedoms.poison && !is_defined;
        // Otherwise a pointer that lacks its alignment is only poison.
        let stated = attributes.align().filter(|_| is_defined || is_given("align"));
        let typed = self.sampler.pointee(leaf);
        let align = stated.or(typed.and_then(|it| it.abi_align()));
        let align = align.filter(|it| leaf.input.is_some() && it.is_power_of_two());
        let bounds = Bounds::masked(Bounds::all(bits).mask & !u128::from(align.unwrap_or(1) - 1));
        let lane = |lane| {
            let value = self.names.within(("argument", at, lane), bits, bounds);
            match may_be_poison {
                true => {
                    Lane { value, shadow: self.names.variable(("poison", at, lane), 1).zext(2) }
                }
                false => value.into(),
            }
        };
        let lanes = Vec::from_iter((0..leaf.shape.lanes).map(lane));
        let first = lanes[0].value;
        if leaf.shape.lane == LaneType::Ptr && leaf.shape.form == Form::Scalar {
            let region = if attributes.has("noalias")
                || self.sampler.is_copy(leaf)
                || self.pair.contract.is_disjoint
            {
                Region::NoAlias(leaf.param)
            } else {
                Region::Shared
            };
            let object =
                self.objects.add(first, (region, Owner::Parameter(leaf.param)), None, self.names);
            let promised = self.pair.signature.promised_bytes(leaf, self.vl) as usize;
            if promised > 0 {
                let is_excused =
                    first.equals(0) & Term::truth(attributes.dereferenceable_or_null().is_some());
                self.objects
                    .facts
                    .push(is_excused | !lanes[0].is_plain() | object.holds(first, promised));
            }
        }
        let range = attributes.range().filter(|_| is_given("range"));
        let range = range.and_then(|(low, high)| low.to_u64().zip(high.to_u64()));
        let is_never_null = is_given("nonnull") || typed.is_some();
        for &Lane { value, .. } in &lanes {
            let facts = &mut self.objects.facts;
            facts.extend(range.map(|(low, high)| (value - low).ult(high.wrapping_sub(low))));
            facts.extend(is_never_null.then(|| value.differs(0)));
        }
        lanes
    }

    /// How far a loader has moved machine code and its data. No access may depend on it.
    pub fn displacement(&mut self) -> Term {
        self.names.within(("displacement", 0, 0), 64, Bounds::masked((!0xfffu64).into()))
    }

    pub fn finder(&mut self, is_source: bool) -> Finder<'_> {
        let displacement = self.displacement();
        let Self { objects, names, pair, .. } = self;
        let engine = if is_source { &pair.source } else { &pair.target };
        Finder { objects, names, engine, globals: pair.globals, displacement, is_source }
    }

    /// What a register holds on entry, if no argument is in it.
    pub fn junk(&mut self, (vector, place): (usize, Place)) -> Option<Lanes> {
        let signature = &self.pair.signature;
        let svcr = u128::from(signature.mode == Mode::Streaming)
            | u128::from(!signature.shared.is_empty()) << 1;
        let mut lanes = |file, n: u8, bits, count| {
            Vec::from_iter((0..count).map(|at| self.names.variable((file, n.into(), at), bits)))
        };
        Some(Lanes::from(match place {
            Place::X(SP) => {
                vec![self.names.within(("sp", 0, 0), 64, Bounds::masked(u128::from(!15u64)))]
            }
            Place::X(n) => lanes("x", n, 64, 1),
            Place::Z(n) => lanes("z", n, 64, self.longest.lanes(ElementSize::D)),
            Place::P(n, _) => {
                reinterpret(&lanes("p", n, 16, self.longest.granules()), 1, self.longest.bytes())
            }
            Place::Flag(n) => lanes("flag", n, 1, 1),
            Place::Zt0 => lanes("zt", 0, 32, 16),
            ZA_VECTOR => lanes("za", vector as u8, 32, self.svl.lanes(ElementSize::S)),
            system::SVCR => vec![Term::constant(64, svcr)],
            system::TPIDR2 => vec![Term::constant(64, 0)],
            _ => return None,
        }))
    }

    /// Memory that may hold anything, and no shadow above `most`.
    pub fn any_memory(&mut self, name: Name, most: u128) -> [Term; 2] {
        let shadows = if most == 0 {
            Term::zeros(2)
        } else {
            self.names.memory(name, 2, Bounds::between(0, most))
        };
        [self.names.memory(name, 8, Bounds::all(8)), shadows]
    }

    pub fn start_of(&mut self, region: Region) -> Contents {
        let name = match region {
            Region::Alloca(_) | Region::Constant(_) => {
                return Contents::new([8, 2].map(Term::zeros), UNDEF);
            }
            Region::Stack => return Contents::new(self.any_memory(("stack", 0, 0), 0), 0),
            Region::Shared => ("shared", 0, 0),
            Region::NoAlias(param) => ("noalias", param, 0),
        };
        let start = self.any_memory(name, self.sampler.freedoms.poison.into());
        if !self.inputs.contains(&start) {
            self.inputs.push(start);
        }
        Contents::new(start, 0)
    }
}

//! One input, and how the interpreter and the graphs end on it.

use svesim_interp::interface::Storage;
use svesim_interp::meaning::Meaning;
use svesim_interp::za::Contents;
use svesim_interp::{
    Aliasing, Choices, Fusing, Interpreter, LaneType, Leaf, Program, Reading, Shape, shadow,
};
use svesim_lanes::{Format, junk};
use svesim_meaning::Failure;
use svesim_memory::{Content, Ending, Memory, Region, Stop};

use super::graphs::{Lane, POISON, Runner, UNDEF};

pub const TRIALS: u64 = 12;
/// The one object that pointer arguments point into.
const DATA: u64 = 1 << 30;
const DATA_BYTES: usize = 2048;

/// What a lane, or a byte of memory, may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowed {
    Exactly(u128),
    Nan(Format),
    Any,
    Poison,
}

#[derive(Debug)]
pub enum End {
    /// The result's lanes, and then the bytes of ZA, ZT0 and memory.
    Returned(Vec<Allowed>),
    Undefined,
    Trapped,
    Unknown,
}

impl End {
    /// Says how `other` goes beyond this.
    pub fn excess(&self, other: &Self, minds_values: bool) -> Option<String> {
        let allows = |pair: (&Allowed, &Allowed)| match pair {
            (Allowed::Poison, _) => true,
            (_, Allowed::Poison) => false,
            (Allowed::Nan(format), Allowed::Exactly(bits)) if format.is_nan(*bits as u64) => true,
            (wider, narrower) => !minds_values || *wider == Allowed::Any || wider == narrower,
        };
        match (self, other) {
            (Self::Undefined | Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::Trapped, Self::Trapped) => None,
            (Self::Returned(wider), Self::Returned(narrower)) => {
                let at = wider.iter().zip(narrower).position(|pair| !allows(pair))?;
                Some(format!("{:x?} in lane {at}, beyond {:x?}", narrower[at], wider[at]))
            }
            (_, Self::Returned(_)) => Some("a return".into()),
            _ => Some(format!("{other:?}")),
        }
    }
}

pub struct Trial {
    args: Vec<Leaf>,
    regions: Vec<Region>,
    /// ZA and ZT0, which are empty unless they are shared.
    state: [Vec<u8>; 2],
}

impl Trial {
    /// Of every three, one has poison. One of every six has undef.
    pub fn new(shapes: &[Shape], mut regions: Vec<Region>, index: u64, seed: u64) -> Self {
        let mut drawn = 0;
        let mut random = || {
            drawn += 1;
            junk::word(seed * TRIALS + index, drawn)
        };
        let shadow =
            [0, 0, shadow::POISON, 0, shadow::UNDEF_ARGUMENT, shadow::POISON][index as usize % 6];
        let mut args = Vec::from_iter(shapes.iter().map(|&shape| Leaf::zero(shape)));
        for leaf in &mut args {
            let (kind, lanes, is_shadowed) = (random() % 4, leaf.shape.lanes, random() % 2 == 0);
            let (bits, count) = (leaf.shape.lane.bits().min(128), random() as usize % (lanes + 1));
            for lane in 0..lanes {
                let (small, top) = (random() % 24, 1u128 << (bits - 1));
                let value = match (leaf.shape.lane, if kind == 0 { random() % 4 } else { kind }) {
                    (LaneType::Ptr, _) => (DATA + 512 + 16 * small).into(),
                    (LaneType::BOOL, 1) => (lane < count).into(),
                    (LaneType::Float(format), 1) => format.nearest(small as f64 / 4.0 - 2.0).into(),
                    (LaneType::Float(format), 2) => {
                        let edges =
                            [0, 1, format.infinity(), format.infinity() + 1, format.default_nan()];
                        (edges[small as usize % 5] | random() & format.sign()).into()
                    }
                    (_, 1) => small.into(),
                    (_, 2) => [0, top][small as usize % 2]
                        .wrapping_add((small / 6).into())
                        .wrapping_sub(2),
                    _ => u128::from(random()) << 64 | u128::from(random()),
                };
                if shadow != 0 && is_shadowed && random() % (lanes as u64 / 2 + 1) == 0 {
                    leaf.shadow[lane] = shadow;
                }
                if leaf.shadow[lane] != shadow::UNDEF_ARGUMENT {
                    leaf.set_bytes(lane, &u128::to_le_bytes(value));
                }
            }
        }
        if shapes.iter().any(|it| it.lane == LaneType::Ptr) {
            let sparse = index % 2 == 1;
            let byte = |at| if sparse && at % 4 != 0 { 0 } else { random() as u8 };
            let bytes = (0..DATA_BYTES).map(byte).collect();
            let poison = (0..DATA_BYTES).map(|_| shadow & POISON & u8::from(random() % 64 == 0));
            let (addresses, shadow) = (DATA..DATA + DATA_BYTES as u64, poison.collect());
            regions.push(Region { name: "data".into(), addresses, bytes, shadow, writable: true });
        }
        Self { args, regions, state: Default::default() }
    }

    pub fn with_state(mut self, storage: Storage, bytes: usize, seed: u64) -> Self {
        self.state[storage as usize] =
            (0..bytes as u64).map(|at| junk::word(seed, at) as u8).collect();
        self
    }

    pub fn has_undef(&self) -> bool {
        self.args.iter().any(|it| it.shadow.contains(&shadow::UNDEF_ARGUMENT))
    }

    /// With what may be anything as zero, in a target.
    pub fn interpret(&self, program: &Program, is_source: bool) -> End {
        let mut choices = Choices::source();
        if !is_source {
            choices.reading = Reading::Target { given: vec![0; 4096], seed: 0 };
            choices.fusing = Fusing::Unfused;
        }
        let (mut memory, limits) =
            (Memory::with_regions(self.regions.clone()), (4000, Aliasing::Ignored));
        let mut interpreter = Interpreter::new(program);
        interpreter.za.parts = self.state.clone().map(|bytes| Contents {
            shadow: vec![0; bytes.len()],
            bytes,
            is_dirty: false,
        });
        let outcome = interpreter.run(&self.args, &mut memory, &mut choices, limits, None, None);
        let lane = |leaf: &Leaf, at| match (leaf.shadow[at], leaf.shape.lane) {
            (shadow::NAN, LaneType::Float(format)) => Allowed::Nan(format),
            (shadow, _) => allowed(bits_of(leaf, at), shadow),
        };
        match outcome.result {
            Ok(leaves) => {
                let lanes = leaves.iter().flat_map(|it| (0..it.shape.lanes).map(|at| lane(it, at)));
                let parts = interpreter.za.parts.iter().zip(&self.state);
                let state =
                    parts.flat_map(|(it, given)| it.bytes.iter().zip(&it.shadow).take(given.len()));
                let state = state.map(|(&byte, &it)| allowed(byte.into(), shadow::of_byte(it)));
                returned(lanes.chain(state), &mut memory)
            }
            Err(Stop::Undefined(_) | Stop::Latent(_) | Stop::Fault(_)) => End::Undefined,
            Err(Stop::Ended(Ending::Trap)) => End::Trapped,
            Err(_) => End::Unknown,
        }
    }

    /// Also says whether it came to a free choice of a value.
    pub fn expand(&self, meaning: &Meaning, is_source: bool, takes_zeros: bool) -> (End, bool) {
        let arg = |leaf: &Leaf| {
            let bits = leaf.shape.lane.bits().min(128);
            let value = (0..leaf.shape.lanes).map(|at| Lane::new(bits, bits_of(leaf, at)));
            [
                value.collect(),
                leaf.shadow.iter().map(|&it| Lane::new(2, it.min(UNDEF).into())).collect(),
            ]
        };
        if self.args.iter().any(|it| it.shape.lane.bits() > 128) {
            return (End::Unknown, false);
        }
        let mut regions = self.regions.clone();
        for Region { bytes, shadow, .. } in &mut regions {
            bytes.iter_mut().zip(&*shadow).filter(|it| *it.1 > POISON).for_each(|it| *it.0 = 0);
            shadow.iter_mut().for_each(|it| *it = UNDEF.min(*it));
        }
        let mut memory = Memory::with_regions(regions);
        let mut runner = Runner::new(&mut memory, is_source, takes_zeros);
        runner.state = self.state.clone();
        let result = runner.enter(meaning, 0, self.args.iter().map(arg).collect());
        let Runner { has_frozen, state, .. } = runner;
        let end = match result {
            Ok(leaves) => {
                let lanes = leaves.iter().flat_map(|[value, shadow]| value.iter().zip(shadow));
                let lane = |(value, shadow): (&Lane, &Lane)| {
                    assert!(
                        shadow.value < 2 || (value.value, shadow.value) == (0, 2),
                        "a bad undef"
                    );
                    allowed(value.value, shadow.value as u8)
                };
                let state =
                    state.iter().zip(&self.state).flat_map(|(now, given)| &now[..given.len()]);
                returned(lanes.map(lane).chain(state.map(|&it| allowed(it.into(), 0))), &mut memory)
            }
            Err(Failure::Undefined(_)) => End::Undefined,
            Err(Failure::Trap) => End::Trapped,
            Err(Failure::Unmodelled(_)) => End::Unknown,
        };
        (end, has_frozen)
    }
}

fn bits_of(leaf: &Leaf, lane: usize) -> u128 {
    leaf.lane_bytes(lane).iter().take(16).rev().fold(0, |all, &byte| all << 8 | u128::from(byte))
}

fn allowed(bits: u128, shadow: u8) -> Allowed {
    match shadow {
        0 => Allowed::Exactly(bits),
        POISON => Allowed::Poison,
        _ => Allowed::Any,
    }
}

fn returned(lanes: impl Iterator<Item = Allowed>, memory: &mut Memory) -> End {
    let (mut lanes, mut bytes, mut shadows) =
        (Vec::from_iter(lanes), [0; DATA_BYTES], [0; DATA_BYTES]);
    if memory.read(DATA, &mut bytes, Content::Integer(8)).is_ok() {
        memory.read_shadow(DATA, &mut shadows);
        let byte = |(bits, shadow): (u8, u8)| allowed(bits.into(), shadow::of_byte(shadow));
        lanes.extend(bytes.into_iter().zip(shadows).map(byte));
    }
    End::Returned(lanes)
}

//! Makes trials from a signature alone.
//!
//! Trial `i` depends only on the seed, the vscale and `i`. If its input leaves the source
//! undefined it is drawn again, tamer each time, from the same ChaCha stream.

mod contents;
mod edges;
mod exact;
mod library;
mod pointers;
mod space;
mod strings;
mod values;

use std::sync::Arc;

use contents::{Contents, Untyped};
use exact::Theme;
pub use pointers::{PointerPlaces, Ranges};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_analysis::preconditions::Preconditions;
use svesim_analysis::{Constants, Hints};
use svesim_interp::shadow::{POISON, UNDEF_ARGUMENT};
use svesim_interp::{Choices, Form, Fusing, Grouping, LaneType, Leaf};
use svesim_ir::mir::REGISTER_ATTRIBUTE;
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Counter, ElementSize};
use svesim_memory::first_fault::Lengths;
use svesim_memory::{Content, InitialBytes, Input};
use values::{Floats, Outlier, Palette, Straddle, Style};

use crate::arguments::Known;
use crate::contract::Contract;
use crate::trial::Trial;
use crate::{Dice, Pattern, Temper, home};
use svesim_exec::World;
use svesim_exec::signature::{ParamLeaf, Signature};

/// The attempts at one trial: the temper of the values, and the odds that each keeps it rather
/// than being wild.
const ATTEMPTS: [(Temper, u64); 6] = [
    (Temper::Wild, 1),
    (Temper::Wild, 1),
    (Temper::Bounded, 2),
    (Temper::Bounded, 1),
    (Temper::Small, 1),
    (Temper::Tiny, 1),
];

/// Earlier trials have no undef, so that a fault which shows without it is reported so.
const FIRST_WITH_UNDEF: u64 = 64;

/// So many of the first trials lie at the edges of a contract, each with the next of these as its data.
const CORNERS: u64 = 20;
const CORNER_DATA: [Pattern; 5] =
    [Pattern::Drawn, Pattern::Wide, Pattern::Ones, Pattern::Largest, Pattern::Least];

/// Which unusual inputs a comparison can judge.
#[derive(Clone, Copy, Default)]
pub struct Freedoms {
    pub poison: bool,
    /// Whether undef is a value that a caller can pass.
    pub undef: bool,
    /// Null, misaligned and overlapping pointers.
    pub odd_pointers: bool,
    pub overlap: bool,
    /// Even `noalias` pointers may overlap, since the source will notice if that matters.
    pub noalias_overlap: bool,
}

impl Freedoms {
    /// Whether the source is clang's, and is held to what C allows rather than to the LangRef.
    fn are_those_of_c(self) -> bool {
        !self.poison && !self.undef
    }
}

pub struct Sampler<'a> {
    pub signature: &'a Signature<'a>,
    pub known: &'a [Known],
    pub contract: &'a Contract,
    pub constants: Arc<Constants>,
    pub preconditions: Arc<Preconditions>,
    pub freedoms: Freedoms,
    /// The globals that a pointer may point into.
    pub globals: &'a [Input],
    /// For each parameter, the alignment that the source's accesses state.
    pub alignments: Vec<u64>,
    /// For each leaf, whether a huge value, and a negative one, is seen to outlast the step limit.
    pub lengths: Vec<[bool; 2]>,
    /// Pointers that the source compares or subtracts.
    pub ranges: Option<Ranges>,
    pub hints: Hints,
    pub pointer_places: Arc<PointerPlaces>,
    /// The leaves that are integers and hold an address, each with the leaf that starts its range.
    pub addresses: Vec<(usize, usize)>,
    /// The vscales whose lane counts the values gather round.
    pub vscales: Vec<u64>,
    pub seed: u64,
}

/// One attempt in the making.
struct Draw<'a> {
    sampler: &'a Sampler<'a>,
    dice: Dice,
    palette: Palette,
    temper: (Temper, u64),
    unusual: bool,
    poison: bool,
    /// The pointers so far, and whether others may share their object.
    pointers: Vec<(u64, bool)>,
    overlap: bool,
    ranges: Option<Ranges>,
    /// For the distances within ranges, so that having them changes no other value.
    spans: Dice,
    /// The last pointer of the ranges so far.
    range_end: Option<u64>,
    straddle: Option<Straddle>,
    /// Most inputs take their aims, so that several conditions hold at once.
    aimed: bool,
    /// What every vector and object is like, but for one lane of each.
    uniform: Option<Style>,
    /// Every integer argument is small and of either sign, as for an image that is upside down.
    signed: bool,
    /// For that and for codes, so that they too change no other value.
    kinds: Dice,
    /// Likewise, for how pointers lie to the ends of pages.
    edges: Dice,
    long_shot: bool,
}

impl<'a> Sampler<'a> {
    /// One that knows nothing of the code, and draws nothing unusual.
    pub fn new(
        signature: &'a Signature<'a>,
        known: &'a [Known],
        contract: &'a Contract,
        seed: u64,
    ) -> Self {
        Self {
            signature,
            known,
            contract,
            constants: Arc::default(),
            preconditions: Arc::default(),
            freedoms: Freedoms::default(),
            globals: &[],
            alignments: Vec::new(),
            lengths: vec![[false; 2]; known.len()],
            ranges: None,
            hints: Hints::default(),
            pointer_places: Arc::default(),
            addresses: Vec::new(),
            vscales: vec![1],
            seed,
        }
    }

    /// The inputs to try for one trial, in order.
    pub fn attempts(&self, index: u64) -> impl Iterator<Item = Trial> {
        let mut stream = ChaCha8Rng::seed_from_u64(self.seed);
        stream.set_stream(self.vscales.iter().sum::<u64>() << 40 | index);
        ATTEMPTS.into_iter().enumerate().map(move |(attempt, temper)| {
            let seed = stream.next_u64();
            if index < CORNERS && attempt == 0 && self.contract.narrows_values() {
                return self.corner(index, seed);
            }
            let mut trial = self.draw(seed, temper, true, None);
            if index >= FIRST_WITH_UNDEF && attempt == 0 {
                self.add_undef(&mut trial.args, Dice::new(!trial.junk_seed));
            }
            if attempt == 0 || self.contract.stated.is_empty() {
                self.write_strings(&mut trial);
            }
            self.mended_draw(trial, temper.0, attempt == 0)
        })
    }

    /// An input at the edges of the contract. Those numbered 0 are all at their low edge, and those
    /// numbered 1 at their high one.
    pub fn corner(&self, index: u64, seed: u64) -> Trial {
        let trial = self.draw(seed, (Temper::Bounded, 1), false, Some(index % 4));
        let pattern = CORNER_DATA[(index / 4) as usize % CORNER_DATA.len()];
        self.mended_draw(trial.patterned(pattern, None), Temper::Bounded, false)
    }

    /// An input with nothing unusual about it.
    pub fn plain(&self, index: u64, temper: Temper) -> Trial {
        let trial = self.draw(svesim_lanes::junk::word(self.seed, index), (temper, 1), false, None);
        self.mended_draw(trial, temper, false)
    }

    /// The first and last value that a leaf may have, if the user or the signature says.
    fn bounds(&self, at: usize) -> Option<(u64, u64)> {
        let stated = self.signature.param(&self.signature.leaves[at]).attributes.range();
        let stated =
            || stated.and_then(|(low, high)| Some((low.to_u64()?, high.to_u64()?.wrapping_sub(1))));
        self.contract.bounds(at).or_else(stated)
    }

    /// Whether a trial may give a leaf this value.
    pub fn allows(&self, at: usize, value: &Leaf) -> bool {
        let above = |first: u64, other: u64| {
            other.wrapping_sub(first) & low_mask(value.shape.lane.bits().min(64))
        };
        self.known[at].allows(value)
            && self
                .bounds(at)
                .is_none_or(|(first, last)| above(first, value.get(0)) <= above(first, last))
    }

    /// Whether memory is not the user's to give.
    pub fn may_change(&self, address: u64) -> bool {
        self.signature.leaves.iter().zip(self.known).all(|(leaf, known)| {
            !matches!(known, Known::Buffer(bytes) if address.wrapping_sub(home(leaf) - 7) < bytes.len() as u64 + 7)
        })
    }

    /// Now and then makes undef of arguments that may be. Its own dice change no other value.
    fn add_undef(&self, args: &mut [Leaf], mut dice: Dice) {
        // C has no undef to pass, and MIR is not held to it.
        if !(self.freedoms.poison && self.freedoms.undef && dice.one_in(8)) {
            return;
        }
        for ((leaf, value), known) in self.signature.leaves.iter().zip(args).zip(self.known) {
            if matches!(known, Known::Nothing | Known::Generated)
                && leaf.input.is_none()
                && leaf.shape.form != Form::Counter
                && !self.signature.has(leaf, "noundef")
                && !self.signature.has(leaf, REGISTER_ATTRIBUTE)
                && dice.one_in(2)
            {
                let lane = dice.magnitude(leaf.shape.lanes.ilog2() + 1) as usize % leaf.shape.lanes;
                value.set(lane, 0);
                value.shadow[lane] = UNDEF_ARGUMENT;
            }
        }
    }

    fn draw(&self, seed: u64, temper: (Temper, u64), unusual: bool, corner: Option<u64>) -> Trial {
        use Floats::{Bits, Exact, Ordinary, Special, Sprinkled};
        let mut dice = Dice::new(seed);
        let floats = match temper.0 {
            Temper::Wild => dice.pick(&[
                Exact, Exact, Exact, Ordinary, Ordinary, Sprinkled, Sprinkled, Special, Special,
                Bits,
            ]),
            Temper::Bounded => dice.pick(&[Exact, Ordinary]),
            Temper::Small | Temper::Tiny => Exact,
        };
        let floats =
            if self.constants.wants_exact_floats && (temper.0 > Temper::Wild || !dice.one_in(4)) {
                Floats::Themed(Theme::new(&mut dice))
            } else {
                floats
            };
        let palette = Palette {
            constants: self.constants.clone(),
            vscale: dice.pick(&self.vscales),
            earlier: Vec::new(),
            floats,
        };
        let poison = unusual && self.freedoms.poison && temper.0 == Temper::Wild && dice.one_in(5);
        let overlap = unusual && self.freedoms.overlap && dice.one_in(5);
        let globals = (!self.globals.is_empty() && dice.one_in(2))
            .then(|| (self.globals[dice.below(self.globals.len() as u64) as usize].base, true));
        let globals = globals.into_iter().collect();
        let straddle = (unusual && temper.0 == Temper::Wild && dice.one_in(6))
            .then(|| Straddle::new(&palette, &mut dice));
        let is_bold = unusual && temper.0 <= Temper::Bounded && straddle.is_none();
        let mut spans = Dice::new(!seed);
        let ranges = self.ranges.as_ref().and_then(|ranges| ranges.draw(&mut spans, unusual));
        let mut kinds = Dice::new(seed.rotate_left(32));
        let mut draw = Draw {
            signed: is_bold && temper.0 == Temper::Wild && kinds.one_in(8),
            kinds,
            edges: Dice::new(seed.rotate_left(16)),
            ranges,
            range_end: None,
            spans,
            aimed: is_bold && dice.one_in(4),
            uniform: (is_bold && dice.one_in(5)).then(|| Style::uniform(&mut dice)),

            long_shot: false,
            straddle,
            sampler: self,
            dice,
            palette,
            temper,
            unusual,
            poison,
            pointers: globals,
            overlap,
        };

        let (mut args, mut given) = (Vec::new(), Vec::new());
        for (at, leaf) in self.signature.leaves.iter().enumerate() {
            args.push(match &self.known[at] {
                Known::Value(value) => value.clone(),
                Known::Buffer(bytes) => {
                    let mut pointer = Leaf::zero(leaf.shape);
                    pointer.set(0, home(leaf));
                    given.push(InitialBytes {
                        address: home(leaf),
                        bytes: bytes.clone(),
                        poison: false,
                    });
                    pointer
                }
                _ => draw.argument(at, leaf),
            });
        }
        draw.addresses(&mut args);
        self.contract.spread(self.known, &mut args, temper.0, corner, seed.rotate_left(8));
        self.contract.mend((self.signature, self.known), &mut args, None, seed.rotate_left(24));
        let inputs = self.signature.leaves.iter().filter(|leaf| leaf.input.is_some());
        // The globals come last, and are no parameter's.
        let params = inputs.map(|leaf| leaf.param).chain([usize::MAX]);
        let styles = params.map(|param| draw.style(param, u64::MAX)).collect();
        let Draw { ref mut dice, long_shot, .. } = draw;
        let (lane, seed) = (dice.below(256) as u32, dice.word() as u32);
        let mut choices = Choices::target(dice.word());
        if unusual {
            choices.first_fault =
                if seed % 8 == 0 { Lengths::Longest } else { Lengths::Drawn(seed) };
            choices.fusing = dice.pick(&[Fusing::Fused, Fusing::Unfused]);
            choices.grouping = dice.pick(&[
                Grouping::Neighbours,
                Grouping::Runs(1),
                Grouping::Runs(2),
                Grouping::Single(lane),
                Grouping::Scattered(seed),
            ]);
        }
        let junk_seed = dice.word();
        let Hints { untyped, all_untyped, .. } = &self.hints;
        // A copy is best seen in random bytes, but the lengths that it holds must be small.
        let odds = if temper.0 == Temper::Wild || *all_untyped { 2 } else { 8 };
        let untyped = (!untyped.is_empty() && !dice.one_in(odds)).then(|| Untyped {
            content: dice.pick(untyped),
            objects: if *all_untyped { dice.word() | dice.word() } else { u64::MAX },
            integers: *all_untyped,
        });
        let links = draw.links();
        let (palette, places) = (draw.palette, self.pointer_places.clone());
        let filler =
            Arc::new(Contents { palette: palette.clone(), styles, links, untyped, places });
        let filler =
            self.with_strings(filler, &args, &palette, Dice::new(junk_seed.rotate_left(40)));
        let platform = unusual.then(|| svesim_lanes::junk::word(junk_seed, u64::MAX));
        let strangers = self.known.iter().all(|it| matches!(it, Known::Nothing))
            && self.contract.stated.is_empty();
        let drawn = World::Drawn { poison: self.freedoms.poison, strangers };
        let world = if unusual { drawn } else { World::default() };
        Trial { long_shot, args, given, filler, junk_seed, platform, world, choices }
    }
}

impl Draw<'_> {
    fn temper(&mut self) -> Temper {
        if self.dice.one_in(self.temper.1) { self.temper.0 } else { Temper::Wild }
    }

    fn takes_aim(&mut self, param: usize, temper: Temper) -> bool {
        let fifths = if self.palette.constants.has_aims(param) { 4 } else { 2 };
        self.aimed && temper == Temper::Wild && self.dice.below(5) < fifths
    }

    /// For a parameter with this many lanes, or for the memory that it points to.
    fn style(&mut self, param: usize, lanes: u64) -> Style {
        let temper = self.temper();
        let mut style = Style::new(&mut self.dice, temper);
        if let Some(uniform) = self.uniform.filter(|_| temper == Temper::Wild) {
            style = uniform;
            style.outlier = (!self.dice.one_in(4))
                .then(|| Outlier { index: self.place(lanes), seed: self.dice.word() });
        }
        style.aim = self.takes_aim(param, temper).then_some(param);

        style.poison = (self.poison && self.dice.one_in(2)).then(|| self.dice.pick(&[1, 2, 8, 64]));
        style
    }

    fn place(&mut self, lanes: u64) -> u64 {
        self.palette.place(&mut self.dice).min(lanes.saturating_sub(1))
    }

    fn argument(&mut self, at: usize, leaf: &ParamLeaf) -> Leaf {
        let (mut value, lanes) = (Leaf::zero(leaf.shape), leaf.shape.lanes);
        match (leaf.shape.lane, leaf.shape.form) {
            (LaneType::Ptr, _) => self.pointers(at, leaf, &mut value),
            (_, Form::Counter) => {
                let (size, span) = (
                    self.dice.pick(&[
                        ElementSize::B,
                        ElementSize::H,
                        ElementSize::S,
                        ElementSize::D,
                    ]),
                    4 * lanes,
                );
                let (all, count) =
                    (span >> size.log2(), self.palette.length(&mut self.dice) as usize);
                let active = if self.dice.one_in(4) {
                    all.saturating_sub(count)..all
                } else {
                    0..count.min(all)
                };
                let bits = if self.dice.one_in(8) {
                    self.dice.word()
                } else {
                    Counter::new(size, active, all).0.into()
                };
                (0..16).for_each(|bit| value.set(bit, bits >> bit));
            }
            (LaneType::BOOL, Form::Vector) if self.uniform.is_some() && self.dice.one_in(2) => {
                let (place, most) = (self.place(lanes as u64) as usize, !self.dice.one_in(3));
                (0..lanes).for_each(|lane| value.set(lane, (most != (lane == place)).into()));
            }
            (LaneType::BOOL, Form::Vector) => {
                let (kind, edge) = (self.dice.below(8), self.dice.below(lanes as u64 + 1) as usize);
                for lane in 0..lanes {
                    let active = [false, true, true, lane < edge, lane < edge, lane == edge]
                        .get(kind as usize)
                        .copied();
                    value.set(
                        lane,
                        active.unwrap_or_else(|| !self.dice.one_in(kind * 2 - 10)).into(),
                    );
                }
            }
            (LaneType::Int(bits @ ..=64), Form::Scalar) => {
                value.set(0, self.integer(at, leaf, bits))
            }
            (LaneType::Int(bits @ 65..), _) => {
                for lane in 0..lanes {
                    let (temper, spread) = (self.temper(), self.dice.one_in(2));
                    let low = self.palette.integer(&mut self.dice, 64, temper);
                    let mut high = |_| {
                        if spread && temper == Temper::Wild {
                            self.palette.integer(&mut self.dice, 64, temper)
                        } else {
                            (low as i64 >> 63) as u64
                        }
                    };
                    let words = [low].into_iter().chain((1..bits.div_ceil(64)).map(&mut high));
                    value.set_bytes(lane, &words.flat_map(u64::to_le_bytes).collect::<Vec<_>>());
                }
            }
            (lane, _) => {
                let style = self.style(leaf.param, lanes as u64);
                (0..lanes).for_each(|at| {
                    value.set(at, style.lane(&self.palette, at as i64, lane.content()).0)
                });
            }
        }
        self.sampler.tidy_mask(leaf, &mut value);
        let may_be_poison = leaf.input.is_none() && !self.sampler.signature.has(leaf, "noundef");
        if self.poison && may_be_poison && self.dice.one_in(2) {
            // One lane alone keeps a `freeze` of it small enough to enumerate.
            let (kind, only) =
                (self.dice.below(4), self.dice.magnitude(lanes.ilog2() + 1) as usize % lanes);
            for lane in 0..lanes {
                let chosen = [lane == only, lane == only, self.dice.one_in(2), true][kind as usize];
                value.shadow[lane] =
                    if chosen || leaf.shape.form == Form::Counter { POISON } else { 0 };
            }
        }
        value
    }

    fn integer(&mut self, at: usize, leaf: &ParamLeaf, bits: u32) -> u64 {
        let temper = self.temper();
        let mut value = match self.straddle {
            Some(straddle) => straddle.part(&mut self.dice, bits),
            None => self.palette.integer(&mut self.dice, bits, temper),
        };
        if self.takes_aim(leaf.param, temper) {
            let content = Content::Integer(bits as u8);
            value = self.palette.aimed(&mut self.dice, leaf.param, 0, content).unwrap_or(value);
        }
        // Two values are seldom equal by chance.
        if let Some(&last) = self.palette.earlier.last()
            && (self.aimed || self.uniform.is_some())
            && self.dice.one_in(5)
        {
            value = self.dice.near(last) & low_mask(bits);
        }
        let signed = self.signed && !self.aimed;
        if signed {
            let size = 1 + self.kinds.magnitude(4);
            value = self.kinds.pick(&[size, size.wrapping_neg()]) & low_mask(bits);
        }
        if self.unusual && self.kinds.one_in(3) {
            let codes = self.palette.constants.codes(leaf.param);
            let code = (!codes.is_empty()).then(|| self.kinds.pick(&codes));
            value = code.unwrap_or(value) & low_mask(bits);
        }
        // A length is rarely worth the steps that it takes to find it too large.
        let [huge, negative] = self.sampler.lengths[at];
        let too_long = |value| {
            huge && sign_extend(value, bits) > 8192 || negative && sign_extend(value, bits) < 0
        };
        if too_long(value)
            && !signed
            && !self.dice.one_in(if self.straddle.is_some() { 3 } else { 32 })
        {
            value = self.palette.length(&mut self.dice) & low_mask(bits);
        }
        let bounds = self.sampler.bounds(at);
        if let Some((first, last)) = bounds {
            let span = last.wrapping_sub(first) & low_mask(bits);
            if value.wrapping_sub(first) & low_mask(bits) > span {
                let inset = self.palette.length(&mut self.dice) % (span + 1);
                // The end nearer to zero is the likelier to be fit for a length.
                let size = |end: u64| sign_extend(end, bits).unsigned_abs();
                let far = temper == Temper::Wild && !(huge || negative) && self.dice.one_in(3);
                value = if (size(first) <= size(last)) != far {
                    first.wrapping_add(inset)
                } else {
                    last.wrapping_sub(inset)
                };
            }
        }
        self.long_shot |= too_long(value)
            && bounds.is_none_or(|it| it.1.wrapping_sub(it.0) & low_mask(bits) > 1 << 24);
        self.palette.earlier.push(sign_extend(value, bits) as u64);
        value
    }
}

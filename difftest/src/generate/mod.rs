//! Makes trials from a signature alone.
//!
//! Trial `i` depends only on the seed, the vscale and `i`. If its input leaves the source
//! undefined it is drawn again, tamer each time, from the same ChaCha stream.

mod aims;
mod exact;
mod values;

use std::sync::Arc;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_interp::shadow::POISON;
use svesim_interp::{Choices, Form, Fusing, Grouping, LaneType, Leaf};
use svesim_lanes::memory::{Filler, InitialBytes, Input, input_slot};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Content, Counter, ElementSize};
pub(crate) use values::{Constants, Temper};
use values::{Dice, Floats, Outlier, Palette, Straddle, Style};

use crate::arguments::Known;
use crate::signature::{ParamLeaf, Signature};
use crate::trial::Trial;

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

/// Which unusual inputs a comparison can judge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Freedoms {
    pub poison: bool,
    /// Null, misaligned and overlapping pointers.
    pub odd_pointers: bool,
    pub overlap: bool,
    /// Even `noalias` pointers may overlap, since the source will notice if that matters.
    pub noalias_overlap: bool,
}

pub(crate) struct Generator<'a> {
    pub signature: &'a Signature<'a>,
    pub known: &'a [Known],
    pub constants: Arc<Constants>,
    pub freedoms: Freedoms,
    /// The globals that a pointer may point into.
    pub globals: &'a [Input],
    /// For each parameter, the alignment that the source's accesses state.
    pub alignments: Vec<u64>,
    /// For each leaf, whether a huge value, and a negative one, is seen to outlast the step limit.
    pub lengths: Vec<[bool; 2]>,
    /// The vscales whose lane counts the values gather round.
    pub vscales: Vec<u64>,
    pub seed: u64,
}

struct Contents {
    palette: Palette,
    /// By input. The last serves all the globals, each at its own positions.
    styles: Vec<Style>,
}

impl Filler for Contents {
    #[inline]
    fn lane(&self, input: usize, offset: i64, content: Content) -> (u64, bool) {
        let style = input.min(self.styles.len() - 1);
        let index =
            (offset >> content.lane_bytes().ilog2()).wrapping_add(((input - style) as i64) << 32);
        self.styles[style].lane(&self.palette, index, content)
    }
}

/// One attempt in the making.
struct Draw<'a> {
    generator: &'a Generator<'a>,
    dice: Dice,
    palette: Palette,
    temper: (Temper, u64),
    poison: bool,
    /// The pointers so far, and whether others may share their object.
    pointers: Vec<(u64, bool)>,
    overlap: bool,
    straddle: Option<Straddle>,
    /// Most inputs take their aims, so that several conditions hold at once.
    aimed: bool,
    /// What every vector and object is like, but for one lane of each.
    calm: Option<Style>,

    long_shot: bool,
}

impl Generator<'_> {
    /// The inputs to try for one trial, in order.
    pub fn attempts(&self, index: u64) -> impl Iterator<Item = Trial> {
        let mut stream = ChaCha8Rng::seed_from_u64(self.seed);
        stream.set_stream(self.vscales.iter().sum::<u64>() << 40 | index);
        ATTEMPTS.into_iter().map(move |temper| self.draw(stream.next_u64(), temper, true))
    }

    /// An input with nothing unusual about it.
    pub fn plain(&self, index: u64, temper: Temper) -> Trial {
        self.draw(svesim_lanes::junk::word(self.seed, index), (temper, 1), false)
    }

    fn draw(&self, seed: u64, temper: (Temper, u64), unusual: bool) -> Trial {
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
        let floats = self.constants.exact_floats(&mut dice, temper.0).unwrap_or(floats);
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
        let mut draw = Draw {
            aimed: is_bold && dice.one_in(4),
            calm: (is_bold && dice.one_in(5)).then(|| Style::calm(&mut dice)),

            long_shot: false,
            straddle,
            generator: self,
            dice,
            palette,
            temper,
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
        let inputs = self.signature.leaves.iter().filter(|leaf| leaf.input.is_some());
        // The globals come last, and are no parameter's.
        let params = inputs.map(|leaf| leaf.param).chain([usize::MAX]);
        let styles = params.map(|param| draw.style(param, u64::MAX)).collect();
        let Draw { mut dice, palette, long_shot, .. } = draw;
        let (lane, seed) = (dice.below(256) as u32, dice.word() as u32);
        let mut choices = Choices::target(dice.word());
        if unusual {
            choices.fusing = dice.pick(&[Fusing::Fused, Fusing::Unfused]);
            choices.grouping = dice.pick(&[
                Grouping::Neighbours,
                Grouping::Runs(1),
                Grouping::Runs(2),
                Grouping::Single(lane),
                Grouping::Scattered(seed),
            ]);
        }
        Trial {
            long_shot,
            args,
            given,
            filler: Arc::new(Contents { palette, styles }),
            junk_seed: dice.word(),
            choices,
        }
    }
}

/// A well-aligned address in a pointer's own object. The objects lie at uneven distances, so that
/// no round offset leads from one to another.
pub(crate) fn home(leaf: &ParamLeaf) -> u64 {
    let index = leaf.input.unwrap_or(0);
    let slot = input_slot(index);
    slot.start.midpoint(slot.end) + (svesim_lanes::junk::word(0, index as u64) >> 48 << 20)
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
        if let Some(calm) = self.calm.filter(|_| temper == Temper::Wild) {
            style = calm;
            style.outlier = (!self.dice.one_in(4))
                .then(|| Outlier { index: self.place(lanes), seed: self.dice.word() });
        }
        style.aim = self.takes_aim(param, temper).then_some(param);

        style.poison = (self.poison && self.dice.one_in(2)).then(|| self.dice.pick(&[2, 8, 64]));
        style
    }

    fn place(&mut self, lanes: u64) -> u64 {
        self.palette.place(&mut self.dice).min(lanes.saturating_sub(1))
    }

    fn argument(&mut self, at: usize, leaf: &ParamLeaf) -> Leaf {
        let (mut value, lanes) = (Leaf::zero(leaf.shape), leaf.shape.lanes);
        match (leaf.shape.lane, leaf.shape.form) {
            (LaneType::Ptr, _) => self.pointers(leaf, &mut value),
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
            (LaneType::BOOL, Form::Vector) if self.calm.is_some() && self.dice.one_in(2) => {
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
        let may_be_poison = leaf.input.is_none() && !self.generator.signature.has(leaf, "noundef");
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
            && (self.aimed || self.calm.is_some())
            && self.dice.one_in(5)
        {
            value = self.dice.near(last) & low_mask(bits);
        }
        // A length is rarely worth the steps that it takes to find it too large.
        let [huge, negative] = self.generator.lengths[at];
        let too_long = |value| {
            huge && sign_extend(value, bits) > 8192 || negative && sign_extend(value, bits) < 0
        };
        if too_long(value) && !self.dice.one_in(if self.straddle.is_some() { 3 } else { 32 }) {
            value = self.palette.length(&mut self.dice) & low_mask(bits);
        }
        let stated = self.generator.signature.param(leaf).attributes.range();
        let bounds = match &self.generator.known[at] {
            Known::Between(bounds) => Some((*bounds.start() as u64, *bounds.end() as u64)),
            _ => {
                stated.and_then(|(low, high)| Some((low.to_u64()?, high.to_u64()?.wrapping_sub(1))))
            }
        };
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
        self.long_shot |= too_long(value) && bounds.is_none();
        self.palette.earlier.push(sign_extend(value, bits) as u64);
        value
    }

    fn pointers(&mut self, leaf: &ParamLeaf, value: &mut Leaf) {
        let Generator { signature, freedoms, alignments, .. } = self.generator;
        let has = |attribute| signature.has(leaf, attribute);
        let odd = freedoms.odd_pointers && self.temper.0 == Temper::Wild;
        let typed = ["byval", "sret", "byref"]
            .into_iter()
            .find_map(|name| signature.param(leaf).attributes.type_of(name));
        if odd
            && !has("nonnull")
            && !has("dereferenceable")
            && typed.is_none()
            && self.dice.one_in(48)
        {
            return;
        }
        let stated = signature
            .param(leaf)
            .attributes
            .align()
            .or(typed.and_then(|ty| ty.abi_align()))
            .unwrap_or(1);
        let needed = alignments.get(leaf.param).copied().unwrap_or(1);
        let align = stated.max(match self.dice.below(16) {
            0 if odd => 1,
            1..=3 => needed.max(64),
            _ if self.temper.0 >= Temper::Small => needed.max(64),
            _ => needed,
        });
        let shares =
            typed.is_none() && (!has("noalias") || freedoms.noalias_overlap && self.dice.one_in(4));
        let partners: Vec<u64> =
            self.pointers.iter().filter(|other| other.1).map(|other| other.0).collect();
        let address = if self.overlap && shares && !partners.is_empty() && !self.dice.one_in(4) {
            let distance =
                if self.dice.one_in(4) { 0 } else { self.palette.length(&mut self.dice) }
                    * self.dice.pick(&[needed, needed, 1, 4, 8]);
            self.dice.pick(&partners).wrapping_add(if self.dice.one_in(3) {
                distance.wrapping_neg()
            } else {
                distance
            })
        } else {
            home(leaf) + self.dice.below(4096)
        }
        .next_multiple_of(align);
        self.pointers.push((address, shares));
        let (spread, stride) = (
            self.dice.pick(&[2, 5, 64, 1024, 0]),
            align.max(self.dice.pick(&[1, 1, 1, 8, 8, 1 << 16, 1 << 32])),
        );
        // Far lanes differ in their top bits alone, and stay in the object.
        let spread = if stride >> 32 != 0 { 3 } else { spread };
        for lane in 0..leaf.shape.lanes {
            let index = if leaf.shape.form == Form::Scalar || spread == 0 {
                lane as u64
            } else {
                self.dice.below(spread)
            };
            value.set(lane, address.wrapping_add(index.wrapping_mul(stride)));
        }
    }
}

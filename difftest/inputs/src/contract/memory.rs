//! Makes a trial's memory meet a contract: its elements, its strings and its extents.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use svesim_exec::signature::Signature;
use svesim_interp::{Form, LaneType, Leaf};
use svesim_lanes::vector::low_mask;
use svesim_lanes::{VectorLength, junk};
use svesim_memory::{Content, Filler, InitialBytes, Input, Memory, Owner, slot_of};

use super::{Contract, Domain, ELEMENT, Elements, Extent, Number, Type};
use crate::{Dice, Trial};

/// The furthest that an extent may lie from its pointer, in bytes.
const FURTHEST: i128 = 1 << 36;
/// Where a string ends that the trial gives no end, in characters; and the most that any may have.
const ENDLESS: i64 = 1 << 12;
const LONGEST: i64 = 1 << 19;
const CANDIDATES: i128 = 64;

/// What the elements of one leaf may be in one trial.
pub(super) struct Rule {
    pub elements: Elements,
    /// Those of the arguments.
    values: Vec<Number>,
    domain: Domain,
    /// One that will do.
    witness: i128,
    seed: u64,
}

/// A member of a domain in place of a rank that may be none. A limit of the type goes to the like
/// limit of the domain, so that extreme data stays extreme.
pub(super) fn folded(domain: &Domain, ty: Type, rank: i128, dice: &mut Dice) -> i128 {
    let (least, greatest) = ty.limits();
    let (low, high) = domain.hull().unwrap_or_default();
    let middle = if ty.is_signed { greatest } else { greatest / 2 };
    match ty.lane {
        _ if domain.has(rank) => rank,
        LaneType::Int(_) if greatest - rank < 4 => {
            domain.nth(domain.count() - 1 - (greatest - rank))
        }
        LaneType::Int(_) if rank == middle => high,
        LaneType::Int(_) if rank - least < 4 => domain.nth(rank - least),
        LaneType::Int(_) if rank == middle + 1 => low,
        _ if dice.one_in(8) => domain.edge(dice),
        // Floats are otherwise spread by their exponents, and so mostly tiny.
        LaneType::Float(format) if dice.one_in(2) => {
            let ([low, high], share) =
                ([low, high].map(|it| ty.number(it).float()), dice.word() as f64 / u64::MAX as f64);
            let between = ty.rank(format.nearest(low * (1. - share) + high * share));
            if domain.has(between) && (high - low).is_finite() {
                between
            } else {
                domain.uniform(dice)
            }
        }
        _ => domain.uniform(dice),
    }
}

impl Rule {
    /// `None` if these arguments leave an element no value.
    pub fn new(contract: &Contract, elements: &Elements, args: &[Leaf], seed: u64) -> Option<Self> {
        let values = contract.values(args);
        let domain = Domain::of(&elements.conditions, (ELEMENT, elements.ty), &values);
        let values = (0..args.len()).map(values).collect();
        let mut rule = Self { elements: elements.clone(), values, domain, witness: 0, seed };
        let domain = Some(&rule.domain).filter(|it| !it.is_empty())?;
        let witness =
            domain.candidates(domain.index(0), 1 << 10, Dice::new(0)).find(|&it| rule.holds(it))?;
        rule.witness = witness;
        Some(rule)
    }

    fn holds(&self, rank: i128) -> bool {
        let values = |at| self.values.get(at).copied().unwrap_or(self.elements.ty.number(rank));
        self.domain.has(rank)
            && (self.domain.is_exact || self.elements.conditions.iter().all(|it| it.holds(&values)))
    }

    pub fn allows(&self, bits: u64) -> bool {
        self.holds(self.elements.ty.rank(bits))
    }

    /// Those of a vector that it speaks of.
    pub fn lanes(&self, vector: &Leaf) -> Range<usize> {
        let lane = |index: i64| index.clamp(0, vector.shape.lanes as i64) as usize;
        lane(self.elements.indices.start)..lane(self.elements.indices.end)
    }

    /// Equal values are mended alike, so that a uniform array stays one. Some trials clamp.
    pub fn conforming(&self, bits: u64) -> u64 {
        let (ty, domain) = (self.elements.ty, &self.domain);
        let rank = ty.rank(bits);
        if self.holds(rank) {
            return bits;
        }
        let mut dice = Dice::new(junk::word(self.seed, bits));
        let near = match self.seed % 8 {
            0 => domain.nth(domain.index(rank)),
            _ => folded(domain, ty, rank, &mut dice),
        };
        let others =
            || domain.candidates(domain.index(near), CANDIDATES, dice).find(|&it| self.holds(it));
        ty.bits(Some(near).filter(|&it| self.holds(it)).or_else(others).unwrap_or(self.witness))
    }
}

/// A rule with the place of its elements.
struct Array {
    rule: Rule,
    input: usize,
    /// The offset of element 0 from the base of that input.
    origin: i64,
}

impl Array {
    /// The offset of each of its elements that has a byte in a range.
    fn meeting(&self, offsets: Range<i64>) -> impl Iterator<Item = i64> {
        let Elements { ty, ref indices, .. } = self.rule.elements;
        let size = ty.lane.bytes() as i64;
        let [first, last] =
            [offsets.start, offsets.end - 1].map(|it| (it - self.origin).div_euclid(size));
        (first.max(indices.start)..(last + 1).min(indices.end))
            .map(move |it| self.origin + it * size)
    }
}

/// Memory in which the elements of one array meet their rule.
struct Conforming {
    under: Arc<dyn Filler>,
    array: Array,
}

impl Filler for Conforming {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        let (mut value, mut is_poison) = self.under.lane(owner, offset, content);
        if owner != Owner::Input(self.array.input) {
            return (value, is_poison);
        }
        let (rule, bytes) = (&self.array.rule, content.lane_bytes() as i64);
        let lane = rule.elements.ty.lane;
        for start in self.array.meeting(offset..offset + bytes) {
            let is_same = (start, lane.content()) == (offset, content);
            let element = rule.conforming(if is_same {
                value
            } else {
                self.under.lane(owner, start, lane.content()).0
            });
            let place = |bits: u64| match 8 * (start - offset) {
                shift @ 0.. => bits << shift,
                shift => bits >> -shift,
            };
            let mask = low_mask(8 * lane.bytes() as u32);
            (value, is_poison) = (value & !place(mask) | place(element & mask), false);
        }
        (value & low_mask(8 * bytes as u32), is_poison)
    }
}

/// A trial's image, as far as a contract must look at it.
struct Image<'a> {
    trial: &'a Trial,
    inputs: Vec<Input>,
    filler: Arc<dyn Filler>,
    /// What overrides the trial's own.
    settled: Vec<InitialBytes>,
}

impl Image<'_> {
    /// The input that a pointer argument leads into, and how far.
    fn locate(&self, leaf: usize) -> Option<(usize, i64)> {
        let address = self.trial.args[leaf].get(0);
        let input = self.inputs.iter().position(|it| slot_of(it.base).contains(&address))?;
        Some((input, address.wrapping_sub(self.inputs[input].base) as i64))
    }

    /// The bytes of an input that are given, by offset.
    fn given(&self, input: usize) -> BTreeMap<i64, u8> {
        let base = self.inputs[input].base;
        let stretches = self
            .trial
            .given
            .iter()
            .chain(&self.settled)
            .filter(|it| slot_of(base).contains(&it.address));
        stretches
            .flat_map(|it| (it.address.wrapping_sub(base) as i64..).zip(it.bytes.iter().copied()))
            .collect()
    }

    fn element(
        &self,
        (input, offset): (usize, i64),
        lane: LaneType,
        given: &BTreeMap<i64, u8>,
    ) -> u64 {
        let mut bytes =
            self.filler.lane(Owner::Input(input), offset, lane.content()).0.to_le_bytes();
        given
            .range(offset..offset + lane.bytes() as i64)
            .for_each(|(at, &byte)| bytes[(at - offset) as usize] = byte);
        u64::from_le_bytes(bytes) & low_mask(8 * lane.bytes() as u32)
    }

    fn settle(&mut self, (input, offset): (usize, i64), bytes: Vec<u8>) {
        let address = self.inputs[input].base.wrapping_add_signed(offset);
        self.settled.push(InitialBytes { address, bytes, poison: false });
    }

    fn promise(&mut self, (input, origin): (usize, i64), offsets: Range<i64>) {
        let Input { base, promised, .. } = &mut self.inputs[input];
        let [start, end] =
            [offsets.start, offsets.end].map(|it| base.wrapping_add_signed(origin + it));
        *promised = promised.start.min(start)..promised.end.max(end);
    }

    fn add_array(&mut self, array: Array) {
        let (given, lane) = (self.given(array.input), array.rule.elements.ty.lane);
        let mut starts = Vec::from_iter(given.keys().flat_map(|&it| array.meeting(it..it + 1)));
        starts.dedup();
        for start in starts {
            let element = array.rule.conforming(self.element((array.input, start), lane, &given));
            self.settle((array.input, start), element.to_le_bytes()[..lane.bytes()].into());
        }
        self.filler = Arc::new(Conforming { under: self.filler.clone(), array });
    }

    /// All of a string is given, since the source may stop before its end.
    fn add_string(&mut self, place @ (input, origin): (usize, i64), size: usize) {
        let given = self.given(input);
        let character = |index| {
            self.element(
                (input, origin + index * size as i64),
                LaneType::Int(8 * size as u32),
                &given,
            )
        };
        let most = if (0..8).all(|it| character(LONGEST + it) == 0) { LONGEST } else { ENDLESS };
        let characters = (0..most).map(character).take_while(|&it| it != 0).chain([0]);
        let bytes =
            Vec::from_iter(characters.flat_map(|it| it.to_le_bytes().into_iter().take(size)));
        self.promise(place, 0..bytes.len() as i64);
        self.settle(place, bytes);
    }
}

impl Contract {
    /// `None` if they cannot be worked out, or lie too far.
    pub(super) fn offsets(&self, extent: &Extent, args: &[Leaf]) -> Option<Range<i64>> {
        let values = self.values(args);
        let [start, end] = extent.bounds.each_ref().map(|it| it.value(&values)?.integer());
        let (start, end) = (start?, end?);
        match end <= start {
            true => Some(0..0),
            false => (-FURTHEST <= start && end <= FURTHEST).then_some(start as i64..end as i64),
        }
    }

    /// For each array of integers that it bounds throughout: its pointer, the bytes of an element, and
    /// the least and the greatest that one may be.
    pub fn edges(&self, args: &[Leaf]) -> Vec<(u64, usize, [u64; 2])> {
        let edges = |elements: &Elements| {
            let (Elements { leaf, ty, .. }, rule) = (elements, Rule::new(self, elements, args, 0)?);
            let (low, high) = rule.domain.hull()?;
            let is_array =
                args[*leaf].shape.form == Form::Scalar && elements.indices == super::syntax::EVERY;
            (is_array && matches!(ty.lane, LaneType::Int(_)))
                .then(|| (args[*leaf].get(0), ty.lane.bytes(), [low, high].map(|it| ty.bits(it))))
        };
        self.elements.iter().filter_map(edges).collect()
    }

    /// Where the target may leave anything that the source does not write.
    pub fn scratch(&self, args: &[Leaf]) -> Vec<Range<u64>> {
        let addresses = |extent: &Extent| {
            let (offsets, pointer) = (self.offsets(extent, args)?, args[extent.leaf].get(0));
            Some(
                pointer.wrapping_add_signed(offsets.start)
                    ..pointer.wrapping_add_signed(offsets.end),
            )
        };
        self.extents.iter().filter(|it| it.is_writable).filter_map(addresses).collect()
    }

    /// Starts a trial in `memory`. Gives whether any two of its pointers share an object.
    pub fn start(
        &self,
        trial: &Trial,
        (signature, vl): (&Signature, VectorLength),
        memory: &mut Memory,
    ) -> bool {
        let (inputs, is_overlapping) = signature.inputs(&trial.args, vl);
        let mut image = Image { trial, inputs, filler: trial.filler.clone(), settled: Vec::new() };
        for elements in
            self.elements.iter().filter(|it| trial.args[it.leaf].shape.form == Form::Scalar)
        {
            let rule = Rule::new(self, elements, &trial.args, junk::word(trial.junk_seed, !7));
            if let Some((rule, (input, origin))) = rule.zip(image.locate(elements.leaf)) {
                image.add_array(Array { rule, input, origin });
            }
        }
        for (leaf, copies) in &self.contents {
            let bytes =
                &copies[junk::word(trial.junk_seed, !(8 + *leaf as u64)) as usize % copies.len()];
            if let Some(place) = image.locate(*leaf) {
                image.promise(place, 0..bytes.len() as i64);
                image.settle(place, bytes.clone());
            }
        }
        for &(leaf, size) in &self.strings {
            image.locate(leaf).into_iter().for_each(|place| image.add_string(place, size));
        }
        for extent in &self.extents {
            let offsets = self.offsets(extent, &trial.args).filter(|it| !it.is_empty());
            image
                .locate(extent.leaf)
                .zip(offsets)
                .into_iter()
                .for_each(|it| image.promise(it.0, it.1));
        }
        memory.start_trial(&image.inputs, trial.junk_seed, Some(image.filler));
        trial.given.iter().chain(&image.settled).for_each(|it| memory.set_initial(it));
        is_overlapping
    }
}

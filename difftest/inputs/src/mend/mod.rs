//! Changes a drawn trial until it meets the source's preconditions. Nothing is run.
//!
//! Arguments and fields are settled first. Elements are mended later, each as it is read.

mod fillers;
mod moves;
mod search;

use std::sync::Arc;

use fillers::{Array, Arrays, Fields, Place, Rule};
use search::{LONG, Manner, Search, Taste};
use svesim_analysis::preconditions::{Constraint, Node, Operation, System};
use svesim_interp::{LaneType, Shape};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_memory::{Filler, Link, Owner, input_slot};

use crate::arguments::Known;
use crate::{Dice, Sampler, Temper, Trial, home};

/// A mended pointer or index leads to other fields, which the next round sees.
const ROUNDS: u32 = 4;
/// Each costs time at every read of its arrays.
const MOST_RULES: usize = 64;
/// The furthest that a pointer moves within its object.
const REACH: u64 = 1 << 20;

/// Which of the source's checks a trial may fail. A target must fail them too.
#[derive(Clone, Copy)]
enum Waiver {
    None,
    One(u64),
    All,
}

struct Mender<'a> {
    sampler: &'a Sampler<'a>,
    trial: Trial,
    fields: Fields,
    dice: Dice,
    manner: Manner,
    waiver: Waiver,
    /// The trial has not been mended before.
    is_fresh: bool,
}

impl Sampler<'_> {
    /// The trial, changed so that it meets the contract and the source's preconditions. The argument
    /// leaf `keep` moves only if it must, and then to the nearest value that will do.
    pub fn mended(&self, trial: Trial, keep: Option<usize>) -> Trial {
        let trial = self.within_contract(trial, keep);
        if self.preconditions.is_empty() {
            return trial;
        }
        self.within_contract(Mender::new(self, trial, Temper::Bounded).mend(keep), keep)
    }

    fn within_contract(&self, mut trial: Trial, keep: Option<usize>) -> Trial {
        self.contract.mend((self.signature, self.known), &mut trial.args, keep, trial.junk_seed);
        trial
    }

    /// The same for one that has just been drawn. The first attempt at a trial may take risks.
    pub(crate) fn mended_draw(&self, trial: Trial, temper: Temper, is_first: bool) -> Trial {
        if self.preconditions.is_empty() {
            return self.within_contract(trial, None);
        }
        let mut mender = Mender { is_fresh: true, ..Mender::new(self, trial, temper) };
        if is_first {
            let (dice, one) = (&mut Dice::new(mender.dice.word()), Waiver::One(mender.dice.word()));
            mender.waiver =
                if dice.one_in(4) { dice.pick(&[one, one, Waiver::All]) } else { Waiver::None };
            mender.manner = Manner {
                taste: if dice.one_in(8) { Taste::Any } else { Taste::Modest },
                is_wary: dice.one_in(2),
            };
        }
        self.within_contract(mender.mend(None), None)
    }
}

impl<'a> Mender<'a> {
    fn new(sampler: &'a Sampler<'a>, trial: Trial, temper: Temper) -> Self {
        let taste = if temper >= Temper::Small { Taste::Nearest } else { Taste::Modest };
        Self {
            sampler,
            fields: Fields { under: trial.filler.clone(), bytes: Default::default() },
            dice: Dice::new(trial.junk_seed.rotate_left(16)),
            trial,
            manner: Manner { taste, is_wary: true },
            waiver: Waiver::None,
            is_fresh: false,
        }
    }

    fn mend(mut self, keep: Option<usize>) -> Trial {
        let preconditions = &self.sampler.preconditions;
        let (scalars, elements) = (&preconditions.scalars, &preconditions.elements);
        let mut chosen = self.chosen(scalars.iter().chain(elements));
        let of_elements = chosen.split_off(scalars.len());
        for _ in 0..ROUNDS {
            let mut has_moved = false;
            for (system, constraints) in scalars.iter().zip(&chosen) {
                has_moved |= self.settle(system, constraints, keep);
            }
            // The loop over the elements may not run at all, so some trials leave them no room.
            for (system, constraints) in elements.iter().zip(&of_elements) {
                has_moved |= self.manner.is_wary && self.make_room(system, constraints, keep);
            }
            if !has_moved {
                break;
            }
        }
        let mut trial = Trial { filler: self.filler(of_elements), ..self.trial };
        trial.long_shot &= trial.args.iter().any(|leaf| match leaf.shape.lane {
            LaneType::Int(bits @ ..=64) => {
                leaf.shape == Shape::scalar(leaf.shape.lane)
                    && sign_extend(leaf.get(0), bits) as u64 > LONG
            }
            _ => false,
        });
        trial
    }

    /// For each system, the constraints that this trial is to meet.
    fn chosen<'s>(
        &self,
        systems: impl Iterator<Item = &'s System> + Clone,
    ) -> Vec<Vec<Constraint>> {
        let checks = systems.clone().flat_map(|it| &it.constraints).filter(|it| it.is_checked);
        let (count, mut seen) = (checks.count() as u64, 0);
        let mut holds = |constraint: &Constraint| {
            seen += u64::from(constraint.is_checked);
            match self.waiver {
                _ if !constraint.is_checked => true,
                Waiver::None => true,
                Waiver::One(which) => which % count != seen - 1,
                Waiver::All => false,
            }
        };
        systems.map(|it| it.constraints.iter().copied().filter(&mut holds).collect()).collect()
    }

    /// Where an address lies, if it is in input.
    fn locate(&self, address: u64) -> Option<Place> {
        let place = |owner, base: u64| (owner, address.wrapping_sub(base) as i64);
        if let Some(link) = Link::at(address) {
            return Some(place(Owner::Link(link), link.home()));
        }
        let leaves = self.sampler.signature.leaves.iter().zip(&self.trial.args);
        let pointers = leaves.filter(|it| it.0.input.is_some()).map(|it| it.1.get(0));
        let count = pointers.clone().count();
        if let Some(input) = (0..count).find(|&it| input_slot(it).contains(&address)) {
            let base = pointers.clone().find(|it| input_slot(input).contains(it))?;
            return Some(place(Owner::Input(input), base));
        }
        let globals = self.sampler.globals;
        let global = globals.iter().position(|it| it.promised.contains(&address))?;
        Some(place(Owner::Input(count + global), globals[global].base))
    }

    /// The value of a field, if the trial has it from the start.
    fn given(&self, address: u64, lane: LaneType) -> Option<u64> {
        self.trial.given.iter().rev().find_map(|it| {
            let bytes =
                it.bytes.get(address.wrapping_sub(it.address) as usize..)?.get(..lane.bytes())?;
            Some(bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
        })
    }

    /// The value of a variable. Element 0 stands for the rest.
    fn read(&self, node: &Node, address: Option<u64>) -> Option<u64> {
        let address = match node.operation {
            Operation::Argument(at) => {
                return Some(self.trial.args[at].get(0) & low_mask(node.lane.bits()));
            }
            Operation::Element(shape) => address?.wrapping_add_signed(shape.offset),
            _ => address?,
        };
        let value = self.given(address, node.lane).or_else(|| {
            let (owner, offset) = self.locate(address)?;
            Some(self.fields.lane(owner, offset, node.lane.content()).0)
        });
        Some(value? & low_mask(node.lane.bits()))
    }

    /// Keeps a variable within what the user and the signature allow, and a pointer in its object.
    fn fit(&self, node: &Node, old: u64, new: u64) -> Option<u64> {
        let Sampler { signature, known, alignments, .. } = self.sampler;
        let argument = if let Operation::Argument(at) = node.operation { Some(at) } else { None };
        let mut new = new;
        if node.lane == LaneType::Ptr {
            let leaf = argument.map(|at| &signature.leaves[at]);
            let needed = leaf.map_or(16, |leaf| {
                let stated = signature.param(leaf).attributes.align();
                alignments.get(leaf.param).copied().max(stated).unwrap_or(1)
            });
            let mask = needed.min(1 << old.trailing_zeros().min(12)).max(1) - 1;
            let is_in_object = Link::of_pointer(old).is_some() || old >= input_slot(0).start;
            new = match leaf {
                _ if is_in_object && old.abs_diff(new) < REACH => {
                    (if new > old { new.wrapping_add(mask) } else { new }) & !mask
                }
                Some(leaf) => home(leaf),
                None if is_in_object => return None,
                None => Link::new(2, node.variables ^ new).home(),
            };
        }
        let Some(at) = argument else { return Some(new) };
        let mut leaf = self.trial.args[at].clone();
        leaf.set(0, new);
        (!matches!(known[at], Known::Value(_)) && self.sampler.allows(at, &leaf)).then_some(new)
    }

    /// Searches with the variables that `may_move`, and keeps the outcome. Tells whether the
    /// constraints then hold, and whether anything has moved.
    fn solve(
        &mut self,
        (system, constraints): (&System, &[Constraint]),
        manner: Manner,
        sees_elements: bool,
        may_move: &dyn Fn(&Node) -> bool,
    ) -> (bool, bool) {
        let (seed, mut fixed) = (self.dice.word(), 0);
        let fit = |node: &Node, old, new| self.fit(node, old, new).filter(|_| may_move(node));
        let mut search = Search::new((system, constraints), manner, seed, |_, node, address| {
            if address.is_some_and(|it| self.given(it, node.lane).is_some()) {
                fixed |= node.variables;
            }
            self.read(node, address).filter(|_| sees_elements || !node.has_elements)
        });
        let holds = search.solve(|node| may_move(node) && node.variables & fixed == 0, &fit);
        // Places count from the pointers as they were, so fields are noted before those move.
        let (mut fields, mut args) = (Vec::new(), Vec::new());
        let mut has_moved = false;
        for (term, node) in
            system.terms.iter().filter(|it| it.1.is_variable() && !it.1.has_elements)
        {
            let (Some(value), address) = (search.value(term), search.value(node.operands[0]))
            else {
                continue;
            };
            let is_new = self.read(node, address) != Some(value);
            has_moved |= is_new;
            match node.operation {
                Operation::Argument(at) => args.extend(is_new.then_some((at, value))),
                _ => {
                    let place = address.and_then(|it| self.locate(it));
                    fields.extend(place.map(|it| (it, value, node.lane.bytes())));
                }
            }
        }
        fields.into_iter().for_each(|(place, value, size)| self.fields.set(place, value, size));
        for (at, value) in args {
            self.trial.args[at].set(0, value);
            self.trial.args[at].shadow.fill(0);
        }
        (holds, has_moved)
    }

    /// Meets constraints on arguments and fields. Tells whether any has moved.
    fn settle(&mut self, system: &System, constraints: &[Constraint], keep: Option<usize>) -> bool {
        let is_kept =
            |node: &Node| keep.is_some_and(|at| node.operation == Operation::Argument(at));
        let Some((_, kept)) = system.terms.iter().find(|it| is_kept(it.1)) else {
            return self.solve((system, constraints), self.manner, false, &|_| true).1;
        };
        let nearest = Manner { taste: Taste::Nearest, ..self.manner };
        let is_own = |it: &Constraint| {
            system.terms[it.condition].variables == kept.variables
                && system.terms[it.guard].variables & !kept.variables == 0
        };
        let own: Vec<_> = constraints.iter().copied().filter(is_own).collect();
        let (_, has_moved) = self.solve((system, &own), nearest, false, &is_kept);
        let (holds, others) =
            self.solve((system, constraints), self.manner, false, &|it| !is_kept(it));
        has_moved
            | others
            | (!holds && self.solve((system, constraints), nearest, false, &|_| true).1)
    }

    /// Moves arguments and fields if no element could meet its constraints with them as they are.
    fn make_room(
        &mut self,
        system: &System,
        constraints: &[Constraint],
        keep: Option<usize>,
    ) -> bool {
        let is_free = |node: &Node| keep.is_none_or(|at| node.operation != Operation::Argument(at));
        !self.solve((system, constraints), self.manner, true, &|it| it.has_elements).0
            && self.solve((system, constraints), self.manner, true, &is_free).1
    }

    /// What mends the elements of a system, if they can be mended.
    fn rule(&mut self, index: usize, mut constraints: Vec<Constraint>) -> Option<Rule> {
        let (system, seed) = (&self.sampler.preconditions.elements[index], self.dice.word());
        let (mut arrays, mut settled) = (Vec::new(), vec![None; system.terms.iter().len()]);
        let blind = Search::new((system, &[]), self.manner, seed, |term, node, address| {
            match node.operation {
                // A pointer cannot be moved without knowing its object.
                Operation::Element(_) if node.lane == LaneType::Ptr => {}
                Operation::Element(shape) => {
                    let start = self.locate(address?.wrapping_add_signed(shape.offset))?;
                    arrays.push(Array { term, start, shape, content: node.lane.content() });
                }
                _ => settled[term.index()] = self.read(node, address),
            }
            settled[term.index()]
        });
        constraints.retain(|it| blind.value(it.guard) != Some(0));
        // A search that cannot succeed would be repeated for every element.
        let mut is_possible =
            || self.solve((system, &constraints), self.manner, true, &|it| it.has_elements).0;
        (!arrays.is_empty() && !constraints.is_empty() && (is_possible() || is_possible()))
            .then_some(Rule { system: index, constraints, arrays, settled })
    }

    /// The filler of the mended trial.
    fn filler(&mut self, of_elements: Vec<Vec<Constraint>>) -> Arc<dyn Filler> {
        let rules = of_elements.into_iter().enumerate().filter_map(|(at, it)| self.rule(at, it));
        let arrays = Arrays {
            rules: rules.take(MOST_RULES).collect(),
            under: self.trial.filler.clone(),
            preconditions: self.sampler.preconditions.clone(),
            manner: Manner { taste: Taste::Any, ..self.manner },
            seed: self.dice.word(),
        };
        // Each layer multiplies the reads of the one beneath, so a trial must not gather many.
        let is_needed = !arrays.rules.is_empty() && (self.is_fresh || arrays.seem_needed());
        let under = if is_needed { Arc::new(arrays) } else { arrays.under };
        let bytes = std::mem::take(&mut self.fields.bytes);
        if bytes.is_empty() { under } else { Arc::new(Fields { under, bytes }) }
    }
}

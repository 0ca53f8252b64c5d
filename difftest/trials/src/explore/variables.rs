//! The parts of an input that can be changed one at a time.

use svesim_analysis::Comparison;
use svesim_inputs::Trial;
use svesim_inputs::arguments::Known;
use svesim_interp::{Form, LaneType};
use svesim_lanes::vector::{from_bytes, low_mask, sign_extend};
use svesim_memory::{InitialBytes, Link, Memory, input_slot, slot_of};

use super::{Explorer, Failure, Visit};

/// A stretch of memory that is no longer than this may be the fields of a struct.
const LONGEST_STRUCT: usize = 96;
const MOST_FIELDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variable {
    /// A leaf of the arguments.
    Integer(usize),
    Pointer(usize),
    /// A pointer in memory, or an integer of up to four bytes.
    Field {
        address: u64,
        bytes: u64,
    },
}

impl Variable {
    /// `memory` has just served the trial.
    pub fn value(self, trial: &Trial, memory: &Memory) -> Option<u64> {
        match self {
            Self::Integer(at) => {
                Some(sign_extend(trial.args[at].get(0), trial.args[at].shape.lane.bits()) as u64)
            }
            Self::Pointer(at) => Some(trial.args[at].get(0)),
            Self::Field { address, bytes } => {
                memory.input_at(address)?;
                let bytes: Vec<_> =
                    (address..address + bytes).map(|at| memory.initial(at).value).collect();
                Some(from_bytes(&bytes))
            }
        }
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_) | Self::Field { bytes: 8, .. })
    }
}

impl Visit {
    pub fn value(&self, variable: Variable) -> u64 {
        self.values.iter().find(|it| it.0 == variable).map_or(0, |it| it.1)
    }
}

impl Explorer<'_> {
    /// Those of the trial that has just run, with their values.
    pub(super) fn variables(&self, trial: &Trial) -> Vec<(Variable, u64)> {
        let (sampler, memory) = (self.sampler, &self.judge.memory);
        let leaves = sampler.signature.leaves.iter().zip(sampler.known).enumerate();
        let arguments =
            leaves.filter_map(|(at, (leaf, known))| match (leaf.shape.lane, leaf.shape.form) {
                _ if matches!(known, Known::Value(_) | Known::Buffer(_))
                    || trial.args[at].shadow[0] != 0 =>
                {
                    None
                }
                (LaneType::Ptr, Form::Scalar) => {
                    Some(Variable::Pointer(at)).filter(|_| trial.args[at].get(0) >> 40 != 0)
                }
                (LaneType::Int(_), _) if sampler.addresses.iter().any(|it| it.0 == at) => {
                    Some(Variable::Pointer(at))
                }
                (LaneType::Int(2..=64), Form::Scalar) => Some(Variable::Integer(at)),
                _ => None,
            });
        let image = memory.initial_image();
        let fields = image.iter().filter(|it| !it.poison).flat_map(|stretch| {
            let (mut at, is_struct) = (0, stretch.bytes.len() <= LONGEST_STRUCT);
            std::iter::from_fn(move || {
                let rest = stretch.bytes.get(at..).filter(|it| it.len() >= 2)?;
                let is_pointer =
                    rest.get(..8).is_some_and(|it| Link::of_pointer(from_bytes(it)).is_some());
                let (address, bytes) =
                    (stretch.address + at as u64, if is_pointer { 8 } else { rest.len().min(4) });
                // Of an array, only some pointers at the start are taken.
                at += if is_struct || at < 16 { bytes } else { stretch.bytes.len() };
                (is_struct || is_pointer).then_some(())?;
                Some(Variable::Field { address, bytes: bytes as u64 })
            })
        });
        let fields = fields.filter(
            |it| matches!(*it, Variable::Field { address, .. } if sampler.may_change(address)),
        );
        let all = arguments.chain(fields.take(MOST_FIELDS));
        all.filter_map(|it| Some((it, it.value(trial, memory)?))).collect()
    }

    /// Leaves out the integers in memory that have no bearing on a comparison.
    pub(super) fn without_idle_fields(&mut self, mut visit: Visit) -> Visit {
        for (field, value) in visit.values.clone() {
            let Variable::Field { bytes: ..8, .. } = field else { continue };
            let Ok(other) = self.change(&visit, field, value ^ 1) else { continue };
            let is_alike = (0..2).all(|side| {
                let gaps =
                    |it: &Comparison| [&visit, &other].map(|visit| it.gap(&visit.visits[side]));
                self.comparisons[side].all.iter().map(gaps).all(|[a, b]| a == b)
            });
            visit.values.retain(|it| it.0 != field || !is_alike);
        }
        visit
    }

    /// Finds how far each pointer in memory must be aligned for the source to take it.
    pub(super) fn learn_alignments(&mut self, from: &Visit) {
        let is_told = self.judge.pair.source.ir().is_some() && self.sampler.freedoms.odd_pointers;
        for &(field, value) in from.values.iter().filter(|_| is_told) {
            if let Variable::Field { address, bytes: 8 } = field
                && !self.alignments.contains_key(&address)
            {
                let takes = |&it: &u64| self.change(from, field, value.wrapping_add(it)).is_ok();
                let least = [1, 2, 4].into_iter().find(takes).unwrap_or(8);
                self.alignments.insert(address, least);
            }
        }
    }

    /// The least that a variable can change by.
    pub(super) fn unit(&self, variable: Variable) -> u64 {
        let (signature, alignments) = (self.sampler.signature, &self.sampler.alignments);
        let range = self
            .sampler
            .ranges
            .as_ref()
            .filter(|it| it.required)
            .map_or(1, |it| it.unit.unsigned_abs());
        match variable {
            Variable::Pointer(at) => {
                let leaf = &signature.leaves[at];
                let needed = alignments.get(leaf.param).copied().unwrap_or(1);
                range.next_multiple_of(
                    needed.max(signature.param(leaf).attributes.align().unwrap_or(1)),
                )
            }
            Variable::Field { address, bytes: 8 } => {
                let most = alignments.iter().copied().max().unwrap_or(1).min(8);
                range.next_multiple_of(self.alignments.get(&address).copied().unwrap_or(most))
            }
            _ => 1,
        }
    }

    /// Whether a pointer argument may share its object.
    fn may_share(&self, at: usize) -> bool {
        let (signature, freedoms) = (self.sampler.signature, self.sampler.freedoms);
        let has = |name| signature.has(&signature.leaves[at], name);
        freedoms.overlap
            && matches!(self.sampler.known[at], Known::Nothing | Known::Generated)
            && !["noalias", "byval", "sret", "byref", "dead_on_return"].into_iter().any(has)
    }

    /// Whether a pointer may be given this value. In another object, it must lie near one that is there.
    pub(super) fn may_point(&self, from: &Visit, variable: Variable, value: u64) -> bool {
        let is_near = |other: u64| other.abs_diff(value) < 1 << 22;
        let shares = |it: Variable| match it {
            Variable::Pointer(at) => self.may_share(at),
            _ => self.sampler.freedoms.overlap,
        };
        let old = from.value(variable);
        match slot_of(old).contains(&value) {
            _ if value == 0 => self.sampler.freedoms.odd_pointers,
            true => {
                is_near(old)
                    || value >= input_slot(0).start
                        && Link::at(value).is_none()
                        && old.abs_diff(value) < 1 << 34
            }
            // An object that memory leads to exists only once its pointer has been read.
            false if matches!(variable, Variable::Pointer(_)) && Link::at(value).is_some() => false,
            false => {
                shares(variable)
                    && from
                        .values
                        .iter()
                        .any(|it| it.0.is_pointer() && shares(it.0) && is_near(it.1))
            }
        }
    }

    /// `None` if the variable cannot have that value.
    pub(super) fn with(
        &self,
        from: &Visit,
        mut trial: Trial,
        variable: Variable,
        value: u64,
    ) -> Option<Trial> {
        // Another path may have its fields elsewhere.
        let is_known = from.values.iter().any(|it| it.0 == variable);
        if !is_known || variable.is_pointer() && !self.may_point(from, variable, value) {
            return None;
        }
        match variable {
            Variable::Integer(at) | Variable::Pointer(at) => {
                let bits = trial.args[at].shape.lane.bits();
                let fits = value <= low_mask(bits) || sign_extend(value, bits) as u64 == value;
                trial.args[at].set(0, value & low_mask(bits));
                (fits && self.sampler.allows(at, &trial.args[at])).then_some(trial)
            }
            Variable::Field { address, bytes } => {
                let bytes = value.to_le_bytes()[..bytes as usize].into();
                trial.given.retain(|it| it.address != address || it.bytes.len() > 8);
                trial.given.push(InitialBytes { address, bytes, poison: false });
                Some(trial)
            }
        }
    }

    /// Tries an input with one variable changed.
    pub(super) fn change(
        &mut self,
        from: &Visit,
        variable: Variable,
        value: u64,
    ) -> Result<Visit, Failure> {
        let trial = self.with(from, from.trial.clone(), variable, value).ok_or(Failure::Invalid)?;
        Ok(Visit {
            frozen: from.frozen.clone(),
            has_moved: from.has_moved || self.is_start(variable),
            ..self.visit(trial, Some(variable), &from.values)?
        })
    }
}

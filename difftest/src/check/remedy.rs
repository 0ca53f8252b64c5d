//! Looks for a common contract under which a function that differs would agree.
//!
//! Each counterexample suggests one more clause, and the function is checked again with it. Options
//! are given only once a whole check under them has agreed.

use std::collections::BTreeMap;
use std::ops::Range;

use svesim_exec::{Flaw, Spot};
use svesim_inputs::{Sampler, Trial};
use svesim_interp::{Form, LaneType};
use svesim_lanes::VectorLength;
use svesim_lanes::vector::sign_extend;
use svesim_memory::{Access, Cause, Stop, slot_of};
use svesim_refine::{Judge, Symptom};

use super::plan::Plan;
use crate::options::{Options, Proving};
use crate::report::contract::{Clues, Overrun};
use crate::report::{FunctionReport, Verdict};

const MOST_CHECKS: u32 = 32;
/// What still counts as a few.
const MOST_ULP: f64 = 16.;
/// The multiples that are tried before any smaller one.
const MULTIPLES: [i64; 2] = [16, 64];
/// The most elements or bytes that a buffer is taken to be padded by.
const MOST_PADDING: i64 = 256;

impl Clues {
    /// `judge` has just found `symptom` in `trial`.
    pub fn of(judge: &Judge, sampler: &Sampler, trial: &Trial, symptom: &Symptom) -> Self {
        let (signature, source) = (&judge.pair.signature, &judge.pair.source);
        let arguments = || signature.leaves.iter().zip(&trial.args).enumerate();
        // A number needs its sign, to be taken for a name.
        let name = |name: &str| {
            name[usize::from(!name[1..].starts_with(|it: char| it.is_ascii_digit()))..].to_owned()
        };
        let lengths = arguments().filter_map(|(at, (leaf, value))| {
            match (leaf.shape.lane, leaf.shape.form) {
                (LaneType::Int(bits @ ..=64), Form::Scalar) if sampler.lengths[at][0] => {
                    Some((name(&leaf.name), sign_extend(value.get(0), bits)))
                }
                _ => None,
            }
        });
        let stray: Option<(Range<u64>, bool)> = match symptom {
            Symptom::Stopped(Stop::Fault(it), _) if it.cause == Cause::OutOfBounds => Some((
                it.address..it.address.saturating_add(it.len.into()),
                it.access == Access::Write,
            )),
            Symptom::Outputs(_, all) => all.iter().rev().find_map(|it| match *it {
                (Spot::Byte(address), Flaw::StrayWrite) => Some((address..address + 1, true)),
                _ => None,
            }),
            _ => None,
        };
        let overrun = stray.and_then(|(addresses, is_write)| {
            let mut pointers = arguments().map(|it| it.1).filter(|it| it.0.input.is_some());
            let (leaf, value) =
                pointers.find(|it| slot_of(addresses.start).contains(&it.1.get(0)))?;
            let ends = [judge.memory.accessed(addresses.start)?.end, addresses.end];
            Some(Overrun {
                pointer: name(&leaf.name),
                is_write,
                is_stated: judge
                    .pair
                    .contract
                    .extents
                    .iter()
                    .any(|it| std::ptr::eq(&signature.leaves[it.leaf], leaf)),
                ends: ends.map(|it| it.wrapping_sub(value.get(0)) as i64),
            })
        });
        let has_floats = source.ir().is_none()
            || source
                .functions()
                .iter()
                .any(|it| it.1.instructions().any(|it| it.1.ty.scalar().is_float()));
        Self {
            has_overlap: signature.inputs(&trial.args, source.vl).1,
            lengths: lengths.collect(),
            overrun,
            may_be_rounding: has_floats
                && matches!(symptom, Symptom::Outputs(_, it) if it[0].1 == Flaw::Value),
        }
    }
}

/// A buffer of so many elements, rounded up to a multiple, and then so many bytes more.
#[derive(Clone)]
struct Padding {
    length: String,
    bytes_each: i64,
    multiple: i64,
    more: i64,
    is_writable: bool,
    /// The length in the first overrun, and where that ended.
    first: [i64; 2],
}

impl Padding {
    fn extent(&self, pointer: &str) -> String {
        let Self { length, bytes_each, multiple, more, .. } = self;
        let elements = match multiple {
            1 => length.clone(),
            _ => format!("({length}+{})/{multiple}*{multiple}", multiple - 1),
        };
        let size = if *bytes_each > 1 { format!("*{bytes_each}") } else { String::new() };
        let more = if *more > 0 { format!("+{more}") } else { String::new() };
        format!("{pointer}[0..{elements}{size}{more}]")
    }

    /// The like ones that are smaller and still cover the first overrun, from the least.
    fn smaller(&self) -> impl Iterator<Item = Self> {
        let sizes = (0..MOST_PADDING.ilog2()).map(|it| 1 << it);
        let all = sizes.map(|size| match self.more {
            0 => Self { multiple: size, ..self.clone() },
            _ => Self { more: size, ..self.clone() },
        });
        let [length, end] = self.first;
        all.filter(move |it| {
            (length + it.multiple - 1) / it.multiple * it.multiple * it.bytes_each + it.more >= end
        })
    }
}

/// The clauses that have been added to the user's.
#[derive(Clone, Default)]
struct Remedy {
    is_disjoint: bool,
    /// By argument.
    least: BTreeMap<String, i64>,
    multiples: BTreeMap<String, i64>,
    paddings: BTreeMap<String, Padding>,
    has_padding_failed: bool,
    ulp: Option<f64>,
}

impl Remedy {
    fn added_to(&self, options: &Options) -> Options {
        let mut options = options.clone();
        options.disjoint |= self.is_disjoint;
        options.ulp = self.ulp.or(options.ulp);
        let least = self
            .least
            .iter()
            .map(|(name, &least)| format!("{name}{}0", if least > 0 { ">" } else { ">=" }));
        let multiples = self
            .multiples
            .iter()
            .filter(|it| *it.1 > 1)
            .map(|(name, of)| format!("{name}%{of}==0"));
        options.assumptions.extend(least.chain(multiples));
        for (pointer, padding) in &self.paddings {
            let list =
                if padding.is_writable { &mut options.writable } else { &mut options.readable };
            list.push(padding.extent(pointer));
        }
        options
    }

    fn pad(&mut self, clues: &Clues) -> Option<()> {
        let overrun = clues
            .overrun
            .as_ref()
            .filter(|it| it.ends[0] < it.ends[1] && !self.has_padding_failed)?;
        // The source may leave out the end of the last element.
        let size = |length: i64| (overrun.ends[0] - 1) / length + 1;
        let fits = |it: &&(String, i64)| {
            it.1 > 0 && overrun.ends[0] > (it.1 - 1).saturating_mul(size(it.1)).max(0)
        };
        match self.paddings.get_mut(&overrun.pointer) {
            Some(padding) if overrun.is_write && !padding.is_writable => padding.is_writable = true,
            Some(padding) if padding.more == 0 => {
                (padding.multiple, padding.more) = (1, MOST_PADDING)
            }
            Some(_) => return None,
            None if overrun.is_stated => return None,
            None => {
                let (length, value) = clues.lengths.iter().find(fits)?.clone();
                let (bytes_each, first) = (size(value), [value, overrun.ends[1]]);
                let padding = Padding {
                    length,
                    bytes_each,
                    multiple: MOST_PADDING,
                    more: 0,
                    is_writable: overrun.is_write,
                    first,
                };
                self.paddings.insert(overrun.pointer.clone(), padding);
            }
        }
        Some(())
    }

    /// The same with one of its multiples or paddings at each smaller size, from the least.
    fn smaller(&self, clause: usize) -> Vec<Self> {
        let with = |change: &dyn Fn(&mut Self)| {
            let mut smaller = self.clone();
            change(&mut smaller);
            smaller
        };
        if let Some((name, most)) = self.multiples.iter().nth(clause) {
            return (0..most.ilog2())
                .map(|log| with(&|it| _ = it.multiples.insert(name.clone(), 1 << log)))
                .collect();
        }
        let paddings = self.paddings.iter().nth(clause - self.multiples.len());
        let smaller = paddings
            .into_iter()
            .flat_map(|(pointer, it)| it.smaller().map(move |it| (pointer, it)));
        smaller
            .map(|(pointer, padding)| {
                with(&|it| _ = it.paddings.insert(pointer.clone(), padding.clone()))
            })
            .collect()
    }

    /// Adds a clause that may rule out a counterexample. `None` if no common one would.
    fn grow(&mut self, clues: &Clues, options: &Options) -> Option<()> {
        if clues.has_overlap && !self.is_disjoint && !options.disjoint {
            self.is_disjoint = true;
            return Some(());
        }
        if let Some((name, value)) = clues.lengths.iter().find(|it| it.1 <= 0) {
            let least = i64::from(*value == 0);
            return (self.least.insert(name.clone(), least) < Some(least)).then_some(());
        }
        if self.pad(clues).is_some() {
            return Some(());
        }
        if clues.may_be_rounding && self.ulp.or(options.ulp) < Some(MOST_ULP) {
            self.ulp = Some(MOST_ULP);
            return Some(());
        }
        self.paddings.clear();
        self.has_padding_failed = true;
        let multiple =
            MULTIPLES.into_iter().find(|of| clues.lengths.iter().any(|it| it.1 % of != 0))?;
        self.multiples.extend(
            clues
                .lengths
                .iter()
                .filter(|it| it.1 % multiple != 0)
                .map(|it| (it.0.clone(), multiple)),
        );
        Some(())
    }
}

impl Plan<'_> {
    /// They are of no use for what a compiler has made.
    pub(super) fn wants_remedies(&self) -> bool {
        self.options.remedies
            && self.options.proving != Proving::Alone
            && self.sides.target.origin.is_path()
    }

    /// Adds the options that would make a function agree, if it differs and some are found.
    pub(super) fn with_remedy(
        &self,
        mut report: FunctionReport,
        lengths: &[VectorLength],
    ) -> FunctionReport {
        if report.verdict == Verdict::Differ && self.wants_remedies() {
            let first = self.remedy(&report, Remedy::default(), lengths);
            // What padding mends, a multiple often does too, and either may be what callers promise.
            let padded = first.as_ref().filter(|it| !it.paddings.is_empty());
            let unpadded = padded.map(|it| Remedy {
                paddings: BTreeMap::new(),
                has_padding_failed: true,
                ..it.clone()
            });
            let second = unpadded.and_then(|it| self.remedy(&report, it, lengths));
            let options = |it: Remedy| it.added_to(&Options::default()).contract_words().join(" ");
            report.would_agree_with = first.into_iter().chain(second).map(options).collect();
        }
        report
    }

    fn remedy(
        &self,
        report: &FunctionReport,
        mut remedy: Remedy,
        lengths: &[VectorLength],
    ) -> Option<Remedy> {
        let mut checks = 0..MOST_CHECKS;
        let mut check = |remedy: &Remedy| {
            let options = Options { dump_smt: None, ..remedy.added_to(self.options) };
            let plan =
                Plan { options: &options, clauses: options.clauses().ok()?.into(), ..self.clone() };
            checks.next()?;
            let function =
                |plan: &Plan| plan.function(&report.name, lengths, true, &mut Vec::new());
            plan.in_time(|plan| Ok(plan.in_other_places(function(plan)?, true))).ok()
        };
        let mut last = if remedy.has_padding_failed { check(&remedy)? } else { report.clone() };
        while last.verdict != Verdict::Agree {
            remedy.grow(&last.counterexample.as_ref()?.clues, self.options)?;
            last = check(&remedy)?;
        }
        for clause in 0..remedy.multiples.len() + remedy.paddings.len() {
            let mut checked =
                remedy.smaller(clause).into_iter().filter_map(|it| Some((check(&it)?, it)));
            if let Some(found) = checked.find(|it| it.0.verdict == Verdict::Agree) {
                (last, remedy) = found;
            }
        }
        let needed =
            last.worst_error.map(|it| it.ulp as f64).filter(|&it| Some(it) > self.options.ulp);
        let exact = Remedy { ulp: remedy.ulp.and(needed), ..remedy.clone() };
        // With no error to show for it, the tolerance may still have let another NaN or zero pass.
        let is_enough = needed.is_some()
            || remedy.ulp.is_none()
            || check(&exact).is_some_and(|it| it.verdict == Verdict::Agree);
        Some(if is_enough { exact } else { Remedy { ulp: Some(0.), ..remedy } })
    }
}

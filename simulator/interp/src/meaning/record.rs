//! How the compiler says what its steps mean.
//!
//! A step is unmodelled until a meaning is given for it, so nothing is proved of one by accident.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::Op;
use svesim_lanes::Host;
use svesim_meaning::{Bits, Failure, Function, Value};

use super::{Flag, Term};
use crate::LaneType;
use crate::compile::float::is_of_class;
use crate::compile::{Compiler, Mark};
use crate::fast_math::forbidden;
use crate::frame::Slot;

type Definition = Box<dyn FnOnce(&[Term]) -> Option<Term>>;

/// What some steps do.
pub(super) struct Operation {
    pub operands: Vec<Slot>,
    pub result: Option<Slot>,
    pub define: Definition,
}

/// The operations of one function.
#[derive(Default)]
pub(crate) struct Recorder {
    pub(super) segments: Vec<Vec<Operation>>,
    pending: Vec<Operation>,
    /// By their first granules.
    pub slots: FxHashMap<u32, Slot>,
    pub constants: FxHashSet<u32>,
}

impl Recorder {
    /// How many operations the current segment has.
    pub fn recorded(&self) -> usize {
        self.pending.len()
    }

    pub fn end_segment(&mut self) {
        self.segments.push(std::mem::take(&mut self.pending));
    }
}

/// A function of [`Bits`], once for the host's integers and once for a graph's values.
macro_rules! lane {
    (|$operands:pat_param| $body:expr) => {
        (move |$operands| $body, move |$operands| $body)
    };
}
pub(crate) use lane;

impl Compiler<'_> {
    fn record<const N: usize>(
        &mut self,
        mark: Mark,
        (result, operands): (Option<Slot>, [Slot; N]),
        define: impl FnOnce([Term; N]) -> Option<Term> + 'static,
    ) {
        if self.recorder.is_some() {
            let define = move |terms: &[Term]| define(std::array::from_fn(|at| terms[at]));
            self.record_boxed(mark, result, &operands, Box::new(define));
        }
    }

    fn record_boxed(&mut self, mark: Mark, result: Option<Slot>, of: &[Slot], define: Definition) {
        if let Some(recorder) = &mut self.recorder {
            recorder.pending.truncate(mark.operations);
            recorder.pending.push(Operation { operands: of.to_vec(), result, define });
        }
    }

    /// Says that all that the steps since `mark` do, for those after them, is to make `d`.
    pub fn means<const N: usize>(
        &mut self,
        mark: Mark,
        (d, operands): (Slot, [Slot; N]),
        define: impl FnOnce([Term; N]) -> Term + 'static,
    ) -> Slot {
        self.record(mark, (Some(d), operands), |terms| Some(define(terms)));
        d
    }

    /// Likewise, with any number of operands.
    pub fn means_of_many(
        &mut self,
        mark: Mark,
        (d, operands): (Slot, &[Slot]),
        define: impl FnOnce(&[Term]) -> Term + 'static,
    ) -> Slot {
        if self.recorder.is_some() {
            self.record_boxed(mark, Some(d), operands, Box::new(|terms| Some(define(terms))));
        }
        d
    }

    /// Likewise, for steps that may have effects besides, or instead.
    pub fn means_anything(
        &mut self,
        mark: Mark,
        (d, operands): (Option<Slot>, &[Slot]),
        define: impl FnOnce(&[Term]) -> Option<Term> + 'static,
    ) {
        self.record_boxed(mark, d, operands, Box::new(define));
    }

    /// Likewise, for steps that make no value.
    pub fn means_effect<const N: usize>(
        &mut self,
        mark: Mark,
        operands: [Slot; N],
        define: impl FnOnce([Term; N]) + 'static,
    ) {
        self.record(mark, (None, operands), |terms| {
            define(terms);
            None
        });
    }

    /// Likewise, where `f` gives each lane and whether it is poison. So is one that breaks the
    /// instruction's `nnan` or `ninf`.
    pub fn means_lanewise<const N: usize>(
        &mut self,
        mark: Mark,
        (d, operands): (Slot, [Slot; N]),
        f: impl FnOnce([Value; N]) -> (Value, Value) + 'static,
    ) -> Slot {
        let breaks = self.breaks_flags();
        self.means(mark, (d, operands), move |terms| {
            let (value, poison) = f(terms.map(|it| it.value));
            let each = operands.iter().zip(&terms).map(|(slot, it)| breaks(slot.lane, it.value));
            let poison = each.fold(breaks(d.lane, value) | poison, |all, one| all | one);
            Term::computed(value, &terms).poisoned(poison)
        })
    }

    /// Likewise, where they apply a function that has a name.
    pub fn means_function<const N: usize>(
        &mut self,
        mark: Mark,
        slots: (Slot, [Slot; N]),
        function: impl Into<Function>,
    ) -> Slot {
        let function = function.into();
        self.means_lanewise(mark, slots, move |it| total(Value::apply(function, &it)))
    }

    /// Tells the lanes of a value that the current instruction's `nnan` and `ninf` make poison.
    pub fn breaks_flags(&self) -> impl Fn(LaneType, Value) -> Flag + use<> {
        let classes = forbidden(self.inst().flags);
        move |lane, value| match lane {
            LaneType::Float(format) if !classes.is_empty() => {
                is_of_class(format, classes, value).into()
            }
            _ => Flag::NONE,
        }
    }

    /// Says that the steps since `mark` only keep a log, or serve a latitude of the trials.
    pub fn means_nothing(&mut self, mark: Mark) {
        if let Some(recorder) = &mut self.recorder {
            recorder.pending.truncate(mark.operations);
        }
    }

    /// Says that the steps since `mark` end the run.
    pub fn means_failure(&mut self, mark: Mark, failure: Failure) {
        self.means_effect(mark, [], |[]| Value::truth(true).fail(failure));
    }

    /// Says that no graph tells what the current instruction does.
    pub fn is_unmodelled(&mut self) {
        if self.recorder.is_some() {
            let name = match &self.inst().op {
                Op::Call(call) | Op::Other { call: Some(call), .. }
                    if matches!(call.callee, svesim_ir::Callee::Asm(_)) =>
                {
                    "inline assembly".into()
                }
                Op::Call(call) => match (call.intrinsic(), call.name()) {
                    (Some(name), _) => format!("llvm.{name}").into(),
                    (_, Some(name)) => format!("a call to @{name}").into(),
                    _ => "call".into(),
                },
                op => Cow::Owned(op.opcode().to_owned()),
            };
            self.means_failure(self.mark(), Failure::Unmodelled(name));
        }
    }
}

/// The result of a lane function that makes no poison.
#[inline(always)]
pub(crate) fn total<B: Bits>(value: B) -> (B, B) {
    (value, B::truth(false))
}

/// The result of a lane function on the host; `None` is poison.
#[inline(always)]
pub(crate) fn on_host((value, poison): (Host<u64>, Host<u64>)) -> Option<u64> {
    (poison.value == 0).then_some(value.value)
}

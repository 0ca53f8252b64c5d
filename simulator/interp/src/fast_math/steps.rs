//! The steps of a program that has fast-math.

use svesim_ir::{CastOp, Flags, FpClass, Op, Type};
use svesim_lanes::float::FloatBinary;
use svesim_lanes::{Format, Fpcr};
use svesim_meaning::Failure;

use super::operation::{Definition, Kind, Number, Operation, Past, Readings, forbidden};
use super::{FastMath, Relaxation};
use crate::compile::call::call_in;
use crate::compile::float::format_of;
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::meaning::Term;
use crate::run::State;
use crate::shadow::{EITHER_SIGN, OPEN, OR_NAN, POISON};
use crate::{LaneType, Shape};

/// How the names of the functions that `afn` is sure to cover begin.
const APPROXIMABLE: [&str; 7] = ["sqrt", "sin", "cos", "tan", "exp", "log", "pow"];

/// The functions that no rewrite changes, and the prefix of Arm's own intrinsics.
const FIXED: [&str; 17] = [
    "aarch64",
    "canonicalize",
    "ceil",
    "copysign",
    "fabs",
    "floor",
    "fmax",
    "fmin",
    "frexp",
    "maximumnum",
    "minimumnum",
    "modf",
    "nearbyint",
    "rint",
    "round",
    "roundeven",
    "trunc",
];

fn is_float(slot: &Slot) -> bool {
    matches!(slot.lane, LaneType::Float(_))
}

impl State<'_> {
    /// Makes lanes of these classes poison, and under `nsz` takes the sign from zeros.
    fn restrict(&mut self, d: Slot, excluded: FpClass, flags: Flags) {
        let LaneType::Float(format) = d.lane else { return };
        for lane in 0..d.lanes() {
            let number = self.number(d, lane);
            if !excluded.is_empty() && (!number.is_known() || number.may_be(format, excluded)) {
                self.frame.set_shadow(d, lane, POISON);
            } else if flags.contains(Flags::NSZ) && format.is_zero(number.bits) {
                match number.shadow {
                    OR_NAN => self.frame.set_shadow(d, lane, OPEN),
                    0 if self.choices.marks_open() => {
                        self.set_number(d, lane, Number { shadow: EITHER_SIGN, ..number })
                    }
                    0 if self.dares(flags, Flags::NSZ) => {
                        self.frame.set(d, lane, number.bits ^ format.sign())
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Compiler<'_> {
    /// Notes whether the current instruction has fast-math.
    pub fn check_fast_math(&mut self) {
        let inst = self.inst();
        let is_float = |ty: &Type| ty.scalar().is_float();
        let on_floats = || {
            is_float(&inst.ty)
                || inst.op.operands().iter().any(|value| is_float(self.function.type_of(value)))
        };
        let relaxed = self.relaxation != Relaxation::default() && on_floats();
        if relaxed || inst.flags.intersects(Flags::FAST) {
            let flags = inst.flags & Flags::FAST | self.relaxation.flags;
            self.unit.meets_fast_math = true;
            // A source may leave out any rewrite, but it must flush if it is told to.
            if self.relaxation.flushes {
                self.means_failure(self.mark(), Failure::Unmodelled("flushing to zero".into()));
            } else if relaxed || !(Flags::NNAN | Flags::NINF).contains(flags) {
                self.is_unmodelled_in_target("fast-math");
            }
            if let Some(fast_math) = self.fast_math() {
                fast_math.anywhere |= flags;
            }
        }
    }

    /// `Some` if the program is being compiled for fast-math.
    pub fn fast_math(&mut self) -> Option<&mut FastMath> {
        self.unit.program.fast_math.as_mut()
    }

    /// Whether an operation on these must go through [`Self::relaxed`].
    pub fn relaxes(&self, operands: &[Slot]) -> bool {
        self.unit.program.fast_math.is_some() && operands.iter().any(is_float)
    }

    /// A function's attributes hold for all that the source does, but only for a target's arithmetic,
    /// since a compiler freely turns branches and integer operations into the rest.
    fn readings(&self, is_arithmetic: bool) -> Readings {
        let own = self.inst().flags & Flags::FAST;
        let all = own | self.relaxation.flags;
        Readings([if is_arithmetic { all } else { own }, all])
    }

    fn operation<const N: usize>(
        &mut self,
        kind: Kind,
        (from, to): ([LaneType; N], LaneType),
        strict: Box<Definition<N>>,
    ) -> Operation<N> {
        let is_comparison = matches!(self.inst().op, Op::FCmp { .. });
        let (flags, place) = (self.readings(kind.is_arithmetic() || is_comparison), self.site);
        let mut site = 0;
        if let Some(fast_math) = self.fast_math() {
            site = fast_math.sites.len();
            fast_math.sites.push(place);
            fast_math.everywhere &= if kind.is_arithmetic() { flags.0[1] } else { Flags::FAST };
        }
        let name = self.callee_name();
        let format = |lane| if let LaneType::Float(format) = lane { Some(format) } else { None };
        Operation {
            kind,
            flags,
            flushes: self.relaxation.flushes && !matches!(kind, Kind::Neg | Kind::Abs),
            approximable: matches!(kind, Kind::Function | Kind::Sqrt)
                && APPROXIMABLE.iter().any(|start| name.starts_with(start)),
            from: from.map(format),
            to: format(to),
            site,
            strict,
        }
    }

    /// A result made lane by lane; `strict` gives it as it is without flags, or `None` for poison.
    pub fn relaxed<const N: usize>(
        &mut self,
        kind: Kind,
        lane: LaneType,
        operands: [Slot; N],
        strict: Box<Definition<N>>,
    ) -> Slot {
        let operation = self.operation(kind, (operands.map(|operand| operand.lane), lane), strict);
        let d = self.slot(operands[0].shape().with_lane(lane));
        self.emit(move |state| {
            state.frame.clean(d);
            for lane in 0..d.lanes() {
                let numbers = operands.map(|operand| state.number(operand, lane));
                let result = operation.apply(state, numbers);
                state.set_number(d, lane, result);
            }
        });
        d
    }

    /// A conversion, or a function that is known by its name alone.
    pub fn relaxed_function<const N: usize>(
        &mut self,
        format: Format,
        operands: [Slot; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Slot {
        let lane = LaneType::Float(format);
        let kind = match () {
            _ if N == 1 && operands[0].lane != lane => Kind::Convert,
            _ if self.calls(&["sqrt"]) => Kind::Sqrt,
            _ if self.calls(&["fma"]) && N == 3 => Kind::Fma,
            _ => self.kind_of_callee(),
        };
        // The addend of `fma` comes last, and that of its kind first.
        let (turns, mut operands) = (usize::from(kind == Kind::Fma), operands);
        operands.rotate_right(turns);
        let strict = move |mut lanes: [u64; N]| {
            lanes.rotate_left(turns);
            Some(f(lanes))
        };
        self.relaxed(kind, lane, operands, Box::new(strict))
    }

    /// An argument of a library function that runs on plain bits.
    pub fn library_argument(&mut self, a: Slot) -> Slot {
        if !self.relaxes(&[a]) {
            return a;
        }
        let a = self.relaxed(Kind::Fixed, a.lane, [a], Box::new(|[a]| Some(a)));
        self.revealed(a, self.calls(&["fmin", "fmax"]) || self.inst().ty.is_int())
    }

    /// What such a function has returned.
    pub fn library_result(&mut self, d: Slot) -> Slot {
        if !self.relaxes(&[d]) {
            return d;
        }
        self.relaxed(self.kind_of_callee(), d.lane, [d], Box::new(|[d]| Some(d)))
    }

    fn kind_of_callee(&self) -> Kind {
        if self.calls(&FIXED) { Kind::Fixed } else { Kind::Function }
    }

    /// Whether the current instruction calls one of these, as an intrinsic or in either precision.
    fn calls(&self, functions: &[&str]) -> bool {
        let stem = self.callee_name().split('.').next().unwrap_or_default();
        functions.iter().any(|name| matches!(stem.strip_prefix(name), Some("" | "f")))
    }

    fn callee_name(&self) -> &str {
        let name = if let Op::Call(call) = &self.inst().op { call.name() } else { None };
        name.unwrap_or_default().trim_start_matches("llvm.")
    }

    fn folding(&mut self, op: FloatBinary, a: Slot) -> Compiled<Operation<2>> {
        let format = format_of(a)?;
        let strict = move |[a, b]: [u64; 2]| Some(op.scalar(format, a, b, Fpcr::DEFAULT));
        Ok(self.operation(Kind::of_binary(op), ([a.lane; 2], a.lane), Box::new(strict)))
    }

    /// Folds the active lanes in order, after `start`.
    pub fn relaxed_reduction(
        &mut self,
        op: FloatBinary,
        mask: Option<Slot>,
        start: Option<Slot>,
        a: Slot,
    ) -> Compiled<Slot> {
        let (operation, d) = (self.folding(op, a)?, self.slot(Shape::scalar(a.lane)));
        self.emit(move |state| {
            let is_active = |&lane: &usize| mask.is_none_or(|it| state.frame.get(it, lane) != 0);
            let lanes = (0..a.lanes()).filter(is_active).map(|lane| (a, lane));
            let lanes = start.map(|start| (start, 0)).into_iter().chain(lanes);
            let mut numbers: Vec<_> = lanes.map(|(slot, lane)| state.number(slot, lane)).collect();
            if state.dares(operation.flags.of(state), Flags::REASSOC) {
                numbers.reverse();
            }
            let folded = numbers.into_iter().reduce(|a, b| operation.apply(state, [a, b]));
            let result = match folded.unwrap_or(Number::unknown(0)) {
                _ if mask.is_some_and(|it| state.frame.any_shadow(it) != 0) => {
                    Number::unknown(POISON)
                }
                // In another order a signalling NaN swallows other lanes.
                Number { shadow: OR_NAN, .. } => Number::unknown(OPEN),
                result => result,
            };
            state.frame.clean(d);
            state.set_number(d, 0, result);
        });
        Ok(d)
    }

    /// `llvm.vector.partial.reduce.fadd`, which may reassociate and contract whatever its flags.
    /// It runs the grouping that the choices name.
    pub fn relaxed_partial_sum(&mut self, accumulator: Slot, a: Slot) -> Compiled<Slot> {
        let outer = self.relaxation;
        self.relaxation.flags |= Flags::REASSOC | Flags::CONTRACT;
        self.check_fast_math();
        let operation = self.folding(FloatBinary::Fadd, a);
        self.relaxation = outer;
        let (operation, d) = (operation?, self.slot(accumulator.shape()));
        let nothing = Number { bits: format_of(a)?.sign(), ..Number::unknown(0) };
        self.emit(move |state| {
            let (lanes, usage) = (d.lanes(), &mut state.choices.usage);
            usage.grouped_lanes = usage.grouped_lanes.max(lanes);
            let (grouping, mut sums) = (state.choices.grouping, vec![None; lanes]);
            for (operand, is_accumulator) in [(accumulator, true), (a, false)] {
                for index in 0..operand.lanes() {
                    let lane = grouping.lane(index, a.lanes() / lanes, lanes, is_accumulator);
                    let term = state.number(operand, index);
                    sums[lane] =
                        Some(sums[lane].map_or(term, |sum| operation.apply(state, [sum, term])));
                }
            }
            state.frame.clean(d);
            for (lane, sum) in sums.into_iter().enumerate() {
                state.set_number(d, lane, sum.unwrap_or(nothing));
            }
            // Any input may reach any lane.
            if state.choices.marks_open() && state.frame.any_shadow(d) & POISON != 0 {
                state.frame.fill_shadow(d, POISON);
            }
        });
        Ok(d)
    }

    /// Arm's balanced tree of sums. Each of the result's `n` lanes takes every `n`th of `a`.
    pub fn relaxed_tree(&mut self, pg: Option<Slot>, a: Slot, shape: Shape) -> Compiled<Slot> {
        let zeros = self.computed(a.shape(), |_| 0);
        let a = pg.map_or(a, |pg| self.select(pg, a, zeros));
        let (operation, d) = (self.folding(FloatBinary::Fadd, a)?, self.slot(shape));
        self.emit(move |state| {
            state.frame.clean(d);
            for lane in 0..d.lanes() {
                let lanes = (lane..a.lanes()).step_by(d.lanes());
                let mut level: Vec<_> = lanes.map(|at| state.number(a, at)).collect();
                level.resize(level.len().next_power_of_two(), Number::unknown(0));
                while level.len() > 1 {
                    let pairs = level.as_chunks().0.iter();
                    level = pairs.map(|&pair| operation.apply(state, pair)).collect();
                }
                state.set_number(d, lane, level[0]);
            }
        });
        Ok(d)
    }

    /// The floats of `a` without their past, for an operation that reads them in its own way. For
    /// one that takes them `as_numbers`, a zero of either sign is a zero under `nsz`, or if it gives no float.
    pub fn revealed(&mut self, a: Slot, as_numbers: bool) -> Slot {
        let (LaneType::Float(format), true) = (a.lane, self.relaxes(&[a])) else { return a };
        let unsigned = as_numbers
            && (self.readings(true).0[1].contains(Flags::NSZ) || self.inst().ty.scalar().is_int());
        let d = self.slot(a.shape());
        self.emit(move |state| {
            state.frame.clean(d);
            for lane in 0..d.lanes() {
                let Number { bits, shadow, .. } = state.number(a, lane);
                let ignored = unsigned && shadow == EITHER_SIGN && format.is_zero(bits);
                let shadow = if ignored { 0 } else { shadow };
                state.set_number(d, lane, Number { bits, shadow, past: Past::None });
            }
        });
        d
    }

    fn copied(&mut self, a: Slot) -> Slot {
        let d = self.slot(a.shape());
        self.emit(move |state| state.frame.copy(d, a));
        d
    }

    /// `nofpclass`, which keeps a float's past.
    pub fn exclude(&mut self, a: Slot, classes: FpClass) -> Slot {
        let d = self.copied(a);
        self.emit(move |state| state.restrict(d, classes, Flags::empty()));
        d
    }

    /// A value that is stored, passed or returned. Where a function ignores the signs of zeros, a
    /// compiler puts `nsz` on the phis that it makes of such values.
    pub fn passed_on(&mut self, leaves: Vec<Slot>) -> Vec<Slot> {
        if !self.relaxation.flags.contains(Flags::NSZ)
            || !matches!(self.inst().op, Op::Store { .. } | Op::Ret(_) | Op::Call(_))
        {
            return leaves;
        }
        let unsigned = |leaf| {
            if !self.relaxes(&[leaf]) {
                return leaf;
            }
            let d = self.copied(leaf);
            self.emit(move |state| {
                if state.choices.marks_open() {
                    state.restrict(d, FpClass::empty(), Flags::NSZ);
                }
            });
            d
        };
        leaves.into_iter().map(unsigned).collect()
    }

    /// Gives graphs the poison of `nnan` and `ninf`, for a result and for the arguments of a call.
    fn means_flagged(&mut self, result: Slot) -> Slot {
        let (op, breaks) = (&self.inst().op, self.breaks_flags());
        let d = if matches!(op, Op::Phi(_)) { result } else { self.slot(result.shape()) };
        let args = call_in(op).into_iter().flat_map(|call| &call.args);
        let args = args.flat_map(|arg| self.leaves_as_made(&arg.value).unwrap_or_default());
        let slots = Vec::from_iter([result].into_iter().chain(args.filter(is_float)));
        self.means_of_many(self.mark(), (d, &slots.clone()), move |terms| {
            let each = slots.iter().zip(terms).map(|(slot, term)| {
                // The bits of poison mean nothing.
                let is_ordinary = !term.shadowed().value(slot.lanes());
                let is_broken = breaks(slot.lane, term.value) & is_ordinary;
                if slot.lanes() == d.lanes() { is_broken } else { is_broken.any() }
            });
            each.fold(Term::computed(terms[0].value, &terms[..1]), Term::poisoned)
        })
    }

    /// Applies the flags of a phi, a `select`, a call or a conversion from integers to its results.
    pub fn flagged(&mut self, results: Vec<Slot>) -> Vec<Slot> {
        let (op, readings) = (&self.inst().op, self.readings(false));
        if self.recorder.is_some() && !forbidden(self.inst().flags).is_empty() {
            return results.into_iter().map(|it| self.means_flagged(it)).collect();
        }
        let from_integer = matches!(op, Op::Cast { op: CastOp::SiToFp | CastOp::UiToFp, .. });
        if !(from_integer || matches!(op, Op::Phi(_) | Op::Select { .. } | Op::Call(_)))
            || !self.relaxes(&results)
            || !readings.0[1].intersects(Flags::NNAN | Flags::NINF | Flags::NSZ)
        {
            return results;
        }
        let is_phi = matches!(op, Op::Phi(_));
        let is_extremum = |name: &str| name.starts_with("min") || name.starts_with("max");
        let keeps_sign = matches!(op, Op::Call(call) if call.intrinsic().is_some_and(is_extremum));
        let operands = op.operands().into_iter().filter(|_| !is_phi);
        let operands = operands.flat_map(|value| self.leaves_as_made(value).unwrap_or_default());
        let operands: Vec<Slot> = operands.filter(is_float).collect();
        let flagged = |result| {
            // The edges that lead to a phi write its own slots.
            let d = if is_phi { result } else { self.copied(result) };
            let operands = operands.clone();
            self.emit(move |state| {
                let mut flags = readings.of(state);
                flags.set(
                    Flags::NSZ,
                    flags.contains(Flags::NSZ) && (!keeps_sign || state.choices.marks_open()),
                );
                state.restrict(d, forbidden(flags), flags);
                // The LangRef leaves it unclear whether an operand that is not used counts.
                if state.choices.marks_open() && !forbidden(flags).is_empty() {
                    operands.iter().for_each(|&a| state.spread_poison(d, a, forbidden(flags)));
                }
            });
            d
        };
        results.into_iter().map(flagged).collect()
    }
}

impl State<'_> {
    /// Makes `d` poison where `a` is of these classes: lane by lane if they have as many.
    fn spread_poison(&mut self, d: Slot, a: Slot, classes: FpClass) {
        let LaneType::Float(format) = a.lane else { return };
        for lane in 0..a.lanes() {
            let number = self.number(a, lane);
            match number.is_known() && number.may_be(format, classes) {
                true if a.lanes() == d.lanes() => self.frame.set_shadow(d, lane, POISON),
                true => self.frame.fill_shadow(d, POISON),
                false => {}
            }
        }
    }
}

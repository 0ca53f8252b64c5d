//! `llvm.vp.*`: the plain operation, on the lanes that are under a mask and below a length.
//! The other lanes of the result are poison.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_meaning::{Bits, Value};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::compile::Compiler;
use crate::compile::float::format_of;
use crate::frame::Slot;
use crate::meaning::{Flag, Term, lane};
use crate::run::{State, undefined};
use crate::{Form, LaneType, Shape};

const NONE: Flags = Flags::empty();

/// The operations that are an intrinsic of the same name, lane by lane.
const LANEWISE: &str = "abs smin smax umin umax bswap bitreverse ctpop ctlz cttz fshl fshr sadd.sat \
    uadd.sat ssub.sat usub.sat fabs sqrt fma fmuladd minnum maxnum minimum maximum copysign ceil \
    floor round roundeven rint nearbyint lrint llrint is.fpclass";

impl Compiler<'_> {
    /// The lanes below an explicit vector length.
    fn below(&mut self, evl: Slot, lanes: usize) -> Slot {
        let mark = self.mark();
        self.emit_fallible(move |state| match state.concrete(evl, "has a vector length of")? {
            evl if evl > lanes as u64 => Err(undefined("has a vector length above its lanes")),
            _ => Ok(()),
        });
        self.means_effect(mark, [evl], move |[evl]| {
            Flag::from(evl.concrete("has a vector length of").ugt(lanes))
                .is_undefined("has a vector length above its lanes");
        });
        self.range_mask(Shape::vector(LaneType::BOOL, lanes), [evl], false, lane!(|[evl]| evl))
    }

    fn enabled(&mut self, mask: Slot, evl: Slot) -> Slot {
        let (below, none) = (self.below(evl, mask.lanes()), self.computed(mask.shape(), |_| 0));
        self.select(below, mask, none)
    }

    fn only_where(&mut self, enabled: Slot, value: Slot) -> Slot {
        let poison = self.poison(value.shape());
        self.select(enabled, value, poison)
    }

    pub(super) fn predicated(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        match name {
            "select" | "merge" => {
                let [condition, a, b, evl] = call.take("PVVw>V")?;
                let enabled = self.enabled(condition, evl);
                let (merged, below) = (self.select(enabled, a, b), self.below(evl, a.lanes()));
                return one(if name == "merge" { merged } else { self.only_where(below, merged) });
            }
            "splice" => return self.predicated_splice(call),
            _ => {}
        }
        let [ref args @ .., mask, evl] = call.args[..] else { return Ok(None) };
        let fits = mask.shape() == Shape::vector(LaneType::BOOL, mask.lanes())
            && evl.shape() == Shape::scalar(LaneType::Int(32))
            && (args.iter().map(|arg| arg.shape()).chain(call.results.iter().copied()))
                .all(|shape| shape.form == Form::Scalar || shape.lanes == mask.lanes());
        require(fits, "it ends with a mask of as many lanes, and an i32")?;
        let (enabled, plain) = (self.enabled(mask, evl), call.with_args(args.to_vec()));
        if let Some(operation) = name.strip_prefix("reduce.") {
            return self.predicated_reduction(operation, &plain, enabled);
        }
        let result = match (name, BinaryOp::from_name(name)) {
            ("load" | "store" | "gather" | "scatter" | "strided.load" | "strided.store", _) => {
                return self.predicated_access(name, &plain, enabled);
            }
            ("cttz.elts", _) => return self.predicated_trailing_zeros(&plain, enabled, evl),
            ("reverse", _) => {
                let [a] = plain.take("V>V")?;
                let poison = self.poison(Shape::scalar(a.lane));
                Some(vec![self.move_lanes(a.shape(), (evl, [a, poison]), |evl, [a, poison]| {
                    a.look_up(evl - 1 - Value::steps(32, a.lanes()), poison)
                })?])
            }
            (_, Some(op)) if !op.is_float() => {
                let [a, b] = plain.take("NN>N")?;
                // A divisor counts only where it is enabled.
                let ones = self.computed(b.shape(), |_| 1);
                let b = self.select(enabled, b, ones);
                Some(vec![self.binary(op, NONE, a, b)])
            }
            ("roundtozero", _) => self.scalar_intrinsic("trunc", &plain)?,
            _ if LANEWISE.split(' ').any(|it| it == name) => self.scalar_intrinsic(name, &plain)?,
            _ => self.instruction_by_name(name, &plain)?,
        };
        Ok(result.map(|result| vec![self.only_where(enabled, result[0])]))
    }

    fn predicated_reduction(&mut self, name: &str, call: &Intrinsic, enabled: Slot) -> Lowered {
        let [start, a] = call.take("EV>E")?;
        let neutral = match name {
            "add" | "xor" | "mul" => self.computed(a.shape(), |_| (name == "mul").into()),
            "fadd" | "fmul" => {
                let bits = format_of(a)?.nearest(if name == "fadd" { -0.0 } else { 1.0 });
                self.computed(a.shape(), |_| bits)
            }
            // The rest do not mind a value that comes twice.
            _ => self.splat(start, a.lanes()),
        };
        let a = self.select(enabled, a, neutral);
        let args = match name {
            "fadd" | "fmul" => vec![start, a],
            _ => {
                let longer = Shape::vector(a.lane, a.lanes() + 1);
                let pick = |lane: usize| Some(lane.checked_sub(1).map_or((0, 0), |lane| (1, lane)));
                vec![self.permute(longer, &[start, a], pick)]
            }
        };
        self.reduce(name, &call.with_args(args))
    }

    fn predicated_access(&mut self, name: &str, call: &Intrinsic, enabled: Slot) -> Lowered {
        let (at, signature) = match name {
            "load" => (0, "p>V"),
            "gather" => (0, "A>V"),
            "strided.load" => (0, "pi>V"),
            "store" => (1, "Vp>"),
            "scatter" => (1, "VA>"),
            _ => (1, "Vpi>"),
        };
        call.check(signature)?;
        let args = &call.call.args;
        let ty = if at == 0 { &self.inst().ty } else { self.function.type_of(&args[0].value) };
        let natural = if matches!(name, "load" | "store") { ty } else { ty.scalar() }.abi_align();
        let align = args[at].attributes.align().or(natural).unwrap_or(1);
        let mut access = self.masked_access(call, at, enabled, align);
        if let Some(&stride) = call.args.get(at + 1) {
            let stride = self.resize(true, NONE, stride, LaneType::I64);
            let strides = self.splat(stride, enabled.lanes());
            let steps = self.computed(strides.shape(), |lane| lane as u64);
            let offsets = self.binary(BinaryOp::Mul, NONE, strides, steps);
            access.pointers = self.slot(offsets.shape().with_lane(LaneType::Ptr));
            self.offset_pointers(access.pointers, call.args[at], vec![(offsets, 1)], NONE);
        }
        let [shape] = call.results[..] else { return self.masked_store(access, call.args[0]) };
        let poison = self.poison(shape);
        one(self.masked_load(access, poison)?)
    }

    fn predicated_splice(&mut self, call: &Intrinsic) -> Lowered {
        let [a, b, _, mask, first, second] = call.take("VVwPww>V")?;
        let offset = i64::from(call.immediate(2)? as i32);
        self.below(first, a.lanes());
        let mark = self.mark();
        self.emit_fallible(move |State { frame, .. }| {
            let first = frame.word(first) as i64;
            let inside = (-first..first).contains(&offset);
            inside.then_some(()).ok_or_else(|| undefined("splices outside its first vector"))
        });
        self.means_effect(mark, [first], move |[Term { value: first, .. }]| {
            let is_outside = if offset < 0 { first.ult(-offset) } else { first.ule(offset) };
            Flag::from(is_outside).is_undefined("splices outside its first vector");
        });
        let enabled = self.enabled(mask, second);
        let spliced = self.move_lanes(a.shape(), (first, [a, b]), move |first, [a, b]| {
            let at = Value::steps(32, a.lanes())
                + if offset < 0 { first + offset } else { first.like(offset) };
            b.look_up(at - first, a.look_up(at, a))
        })?;
        one(self.only_where(enabled, spliced))
    }

    fn predicated_trailing_zeros(&mut self, call: &Intrinsic, enabled: Slot, evl: Slot) -> Lowered {
        let ([a], zero_is_poison) = (call.take("Nb>i")?, call.immediate(1)? != 0);
        let zeros = self.computed(a.shape(), |_| 0);
        let kept = self.select(enabled, a, zeros);
        let found = self.icmp(IntPredicate::Ne, NONE, kept, zeros);
        one(self.first_true(found, evl, call.results[0], zero_is_poison))
    }

    /// `llvm.masked.udiv` and its kin, of LLVM 23.
    pub(super) fn masked_division(&mut self, op: BinaryOp, call: &Intrinsic) -> Lowered {
        let [a, b, mask] = call.take("NNP>N")?;
        let ones = self.computed(b.shape(), |_| 1);
        let b = self.select(mask, b, ones);
        let quotient = self.binary(op, NONE, a, b);
        one(self.only_where(mask, quotient))
    }
}

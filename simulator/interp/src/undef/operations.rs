//! What each instruction makes of open lanes, and what it does to memory.

use svesim_builtins::{Builtin, Fixed};
use svesim_ir::{BinaryOp, Call, CastOp, Flags, Inst, InstId, Op, Type, Value};
use svesim_lanes::vector::{low_mask, sign_extend};
use svesim_lanes::{Fpcr, float};

use super::{Bounds, Lanes, Possible, Walk};
use crate::compile::integer::{calculate, compare};
use crate::globals::{Stride, member_offset, strides};
use crate::{LaneType, Leaf, Shape};

fn binary(op: BinaryOp, flags: Flags, bits: u32, [a, b]: [&Possible; 2]) -> Possible {
    let bounds = |a: Bounds, b| a.binary(op, flags, b);
    let result = Possible::combine([a, b], bounds, |a, b| calculate(op, flags, bits, a, b));
    let is_onto = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor);
    Possible {
        is_undef: is_onto && result.bounds.is_some() && (a.is_undef || b.is_undef),
        ..result
    }
}

fn resized(a: &Possible, is_signed: bool, from: u32, to: u32) -> Possible {
    let resize = |it| if is_signed { sign_extend(it, from) as u64 } else { it } & low_mask(to);
    let result = a.map(|it| it.resized(is_signed, to), resize);
    Possible { is_undef: a.is_undef && to <= from, ..result }
}

fn cast(op: CastOp, from: u32, to: LaneType, a: &Possible) -> Possible {
    match (op, to) {
        (CastOp::SiToFp | CastOp::UiToFp, LaneType::Float(format)) => {
            let is_signed = op == CastOp::SiToFp;
            let number = |it| if is_signed { sign_extend(it, from).into() } else { i128::from(it) };
            a.map(
                |it| it.floated(is_signed, format),
                |it| float::from_integer(format, number(it), 0, Fpcr::DEFAULT),
            )
        }
        (CastOp::FpExt, LaneType::Float(format)) => {
            Possible { bounds: a.bounds.map(|it| it.widened(format)), ..Possible::default() }
        }
        (CastOp::FpExt | CastOp::FpTrunc | CastOp::FpToSi | CastOp::FpToUi, _) => {
            Possible::default()
        }
        _ => resized(a, op == CastOp::SExt, from, to.bits()),
    }
}

/// What is fixed of the result of a function of the C library.
fn fixed(call: &Call) -> Fixed {
    match call.name().and_then(Builtin::named) {
        Some(Builtin::Library(function)) => function.fixed(),
        _ => Fixed::All,
    }
}

impl Walk<'_> {
    fn type_of(&self, value: &Value) -> Option<Type> {
        Some(self.activations.last()?.function.type_of(value).clone())
    }

    /// The lanes of a scalar or a vector that are at most 64 bits wide, and their width.
    fn lanes(&mut self, value: &Value) -> Option<(Vec<Possible>, u32)> {
        let bits = self.type_of(value)?.scalar_bits().filter(|&bits| bits <= 64)?;
        Some((self.operand(value)?.pop()?, bits))
    }

    /// A scalar that the run has used as an ordinary value.
    fn word(&mut self, value: &Value) -> Option<u64> {
        let lane = self.lanes(value)?.0.pop().filter(|it| it.is_settled)?;
        lane.samples.first().copied()
    }

    fn index(&mut self, value: &Value) -> Option<usize> {
        Some(self.lanes(value)?.0.pop()?.bounds?.only()? as usize)
    }

    fn pairwise(
        &mut self,
        [a, b]: [&Value; 2],
        f: impl Fn(u32, [&Possible; 2]) -> Possible,
    ) -> Option<Vec<Possible>> {
        let ((a, bits), (b, _)) = (self.lanes(a)?, self.lanes(b)?);
        Some(a.iter().zip(&b).map(|(a, b)| f(bits, [a, b])).collect())
    }

    /// The result of an instruction that has given `leaves`.
    pub(super) fn result(&mut self, inst: &Inst, leaves: &[Leaf]) -> Option<Lanes> {
        let (flags, shape) = (inst.flags, leaves.first()?.shape);
        Some(vec![match &inst.op {
            Op::Binary { op, lhs, rhs } if !op.is_float() => {
                self.pairwise([lhs, rhs], |bits, pair| binary(*op, flags, bits, pair))?
            }
            Op::ICmp { predicate, lhs, rhs } => self.pairwise([lhs, rhs], |bits, pair| {
                let bounds = |a: Bounds, b| Some(a.compare(*predicate, b));
                Possible::combine(pair, bounds, |a, b| compare(*predicate, flags, bits, a, b))
            })?,
            Op::Cast { op, value } if shape.lane.bits() <= 64 => {
                let (lanes, from) = self.lanes(value).filter(|it| it.0.len() == shape.lanes)?;
                lanes.iter().map(|it| cast(*op, from, shape.lane, it)).collect()
            }
            Op::Select { condition, if_true, if_false } => {
                let (conditions, _) = self.lanes(condition)?;
                let arms = self.operand(if_true)?.into_iter().zip(self.operand(if_false)?);
                let select = |(a, b): (Vec<_>, Vec<_>)| {
                    let lanes = conditions.iter().cycle().zip(a.iter().zip(&b));
                    lanes.map(|(condition, (a, b))| condition.select(a, b)).collect()
                };
                return Some(arms.map(select).collect());
            }
            Op::Freeze(value) => {
                let mut value = self.operand(value)?;
                value.iter_mut().flatten().for_each(|it| *it = it.frozen(self.fresh_seed()));
                return Some(value);
            }
            Op::Phi(incoming) => {
                let activation = self.activations.last()?;
                let (from, _) = activation.function.place_of(activation.left_by?)?;
                return self.operand(&incoming.iter().find(|it| it.1 == from)?.0);
            }
            Op::ExtractElement { vector, index } => {
                vec![self.lanes(vector)?.0.get(self.index(index)?)?.clone()]
            }
            Op::InsertElement { vector, element, index } => {
                let (mut lanes, _) = self.lanes(vector)?;
                *lanes.get_mut(self.index(index)?)? = self.lanes(element)?.0.pop()?;
                lanes
            }
            Op::ShuffleVector { lhs, rhs, mask } => {
                let both = [self.lanes(lhs)?.0, self.lanes(rhs)?.0].concat();
                let pick = |lane| {
                    let index = mask.uniform_u64().or_else(|| mask.element(lane)?.uniform_u64())?;
                    both.get(index as usize).cloned()
                };
                (0..shape.lanes as u64).map(|lane| pick(lane).unwrap_or_default()).collect()
            }
            Op::ExtractValue { aggregate, indices } => {
                let first = self.first_leaf(aggregate, indices)?;
                return Some(self.operand(aggregate)?.get(first..first + leaves.len())?.to_vec());
            }
            Op::InsertValue { aggregate, element, indices } => {
                let (first, mut all) =
                    (self.first_leaf(aggregate, indices)?, self.operand(aggregate)?);
                all.iter_mut()
                    .skip(first)
                    .zip(self.operand(element)?)
                    .for_each(|(to, it)| *to = it);
                return Some(all);
            }
            Op::Gep { source, base, indices } => self.gep(source, base, indices, shape.lanes)?,
            Op::Load { ptr, .. } => return self.load(ptr, inst),
            Op::Call(call) => self.call(call, &leaves[0])?,
            _ => return None,
        }])
    }

    fn first_leaf(&self, aggregate: &Value, indices: &[u32]) -> Option<usize> {
        let (mut ty, mut first) = (&self.type_of(aggregate)?, 0);
        for &index in indices {
            for earlier in 0..index {
                first += Shape::of(ty.member(earlier.into())?, self.subject.vl).ok()?.len();
            }
            ty = ty.member(index.into())?;
        }
        Some(first)
    }

    fn gep(
        &mut self,
        source: &Type,
        base: &Value,
        indices: &[Value],
        lanes: usize,
    ) -> Option<Vec<Possible>> {
        let constants = indices.iter().map(|index| index.as_constant()?.uniform_u64());
        let strides = strides(source, constants, (&self.subject.module.layout, self.subject.vl))?;
        let mut sums: Vec<_> = self.lanes(base)?.0.into_iter().cycle().take(lanes).collect();
        for (stride, index) in strides.iter().zip(indices) {
            let ((index, bits), none) = (self.lanes(index)?, Flags::empty());
            for (sum, index) in sums.iter_mut().zip(index.iter().cycle()) {
                let term = match *stride {
                    Stride::Field(offset) => Possible::exactly(64, offset),
                    Stride::Elements(size) => {
                        let factors =
                            [&resized(index, true, bits, 64), &Possible::exactly(64, size)];
                        binary(BinaryOp::Mul, none, 64, factors)
                    }
                };
                *sum = binary(BinaryOp::Add, none, 64, [sum, &term]);
            }
        }
        Some(sums)
    }

    fn call(&mut self, call: &Call, result: &Leaf) -> Option<Vec<Possible>> {
        let bits = result.shape.lane.bits().min(64);
        let (any, most) = (Bounds::any(bits), i128::from(low_mask(bits) >> 1));
        let settled = |bounds| {
            Some(vec![Possible { bounds: Some(bounds), is_settled: true, ..Possible::default() }])
        };
        match (call.intrinsic(), fixed(call), &call.args[..]) {
            (Some(name @ ("umin" | "umax" | "smin" | "smax")), _, [a, b]) => {
                let (is_signed, is_greater) = (name.starts_with('s'), name.ends_with('x'));
                self.pairwise([&a.value, &b.value], |bits, pair| {
                    let key =
                        |it| if is_signed { sign_extend(it, bits).into() } else { i128::from(it) };
                    let bounds = |a: Bounds, b| Some(a.extreme(b, is_signed, is_greater));
                    Possible::combine(pair, bounds, |a, b| {
                        Some(if (key(a) > key(b)) == is_greater { a } else { b })
                    })
                })
            }
            (Some("fabs"), _, [a]) => {
                let (lanes, rest) = (self.lanes(&a.value)?.0, most as u64);
                let bounds = Bounds::with_bits(bits, !rest, 0);
                Some(lanes.iter().map(|it| it.map(|_| bounds, |it| it & rest)).collect())
            }
            (Some("abs"), ..) if result.shape.lane.bits() <= 64 => {
                let bounds = Some(any.within(Some((0, most + 1)), None));
                Some(vec![Possible { bounds, ..Possible::default() }; result.shape.lanes])
            }
            (Some("ctpop" | "ctlz" | "cttz"), ..) if result.shape.lane.bits() <= 64 => {
                let bounds = Some(any.within(Some((0, bits.into())), None));
                Some(vec![Possible { bounds, ..Possible::default() }; result.shape.lanes])
            }
            // The run has left one legal answer in the lane.
            (_, Fixed::Sign, _) if sign_extend(result.get(0), bits) < 0 => {
                settled(any.within(None, Some((-most - 1, -1))))
            }
            (_, Fixed::Sign, _) if result.get(0) != 0 => settled(any.within(None, Some((1, most)))),
            (_, Fixed::WhetherZero, _) if result.get(0) != 0 => {
                settled(any.within(Some((1, 2 * most + 1)), None))
            }
            _ => None,
        }
    }

    /// Adds the shape and address of each leaf of a value in memory.
    fn places(&self, ty: &Type, address: u64, places: &mut Vec<(Shape, u64)>) -> Option<()> {
        let laid_out @ (_, vl) = (&self.subject.module.layout, self.subject.vl);
        if !ty.is_aggregate() {
            let shape = Shape::of(ty, vl).ok()?.pop()?;
            let is_plain = shape.lane.element_size().is_some();
            return is_plain.then(|| places.push((shape, address)));
        }
        (0..).map_while(|index| Some((index, ty.member(index)?))).try_for_each(|(index, member)| {
            self.places(member, address.wrapping_add(member_offset(ty, index, laid_out)?), places)
        })
    }

    pub(super) fn load(&mut self, ptr: &Value, inst: &Inst) -> Option<Lanes> {
        let (address, mut places) = (self.word(ptr)?, Vec::new());
        self.places(&inst.ty, address, &mut places)?;
        let leaf = |(shape, start): (Shape, u64)| {
            let size = shape.lane.bytes();
            let addresses = (0..shape.lanes).map(|lane| start.wrapping_add((lane * size) as u64));
            addresses.map(|address| self.stores.read(address, size as u32)).collect()
        };
        Some(places.into_iter().map(leaf).collect())
    }

    fn bytes(&self, size: Option<svesim_ir::Size>) -> Option<u64> {
        Some(size?.bytes(self.subject.vl.vscale().into()))
    }

    fn store(&mut self, value: &Value, ptr: &Value) -> Option<()> {
        let (address, ty, mut places) = (self.word(ptr)?, self.type_of(value)?, Vec::new());
        let (size, seed) = (self.bytes(ty.store_size())?, self.fresh_seed());
        if self.places(&ty, address, &mut places).is_none() {
            self.stores.forget(address, size);
            return Some(());
        }
        if ty.is_aggregate() {
            self.stores.make_undef(address, size, seed);
        }
        for ((shape, start), lanes) in places.into_iter().zip(self.operand(value)?) {
            let size = shape.lane.bytes();
            for (lane, offset) in lanes.into_iter().zip((0..).step_by(size)) {
                self.stores.write(start.wrapping_add(offset), size as u32, lane);
            }
        }
        Some(())
    }

    fn renew(&mut self, alloca: &Op, address: u64, is_alive: bool) -> Option<()> {
        let Op::Alloca { allocated, count, .. } = alloca else { return None };
        let count = count.as_ref().map_or(Some(1), |count| self.word(count))?;
        let size = self.bytes(self.subject.module.layout.alloc_size(allocated))?;
        let seed = self.fresh_seed();
        match is_alive {
            true => self.stores.make_undef(address, size.saturating_mul(count), seed),
            false => self.stores.forget(address, size.saturating_mul(count)),
        }
        Some(())
    }

    /// Follows an instruction's writes. `None` if they could be anywhere.
    pub(super) fn effects(&mut self, id: InstId, inst: &Inst, leaves: &[Leaf]) -> Option<()> {
        let function = self.activations.last()?.function;
        match &inst.op {
            Op::Store { value, ptr, .. } => self.store(value, ptr),
            op @ Op::Alloca { .. } => {
                let is_alive = !self.activations.last()?.lifetimes.is_started(id);
                self.renew(op, leaves.first()?.get(0), is_alive)
            }
            Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value } => {
                let lanes = self.operand(value)?.concat();
                self.findings.sees_addresses |= lanes
                    .iter()
                    .any(|it| it.is_settled && it.bounds.and_then(Bounds::only).is_none());
                Some(())
            }
            Op::Call(call) => match (call.intrinsic(), &call.args[..]) {
                (Some(name @ ("lifetime.start" | "lifetime.end")), [.., object]) => {
                    let address = self.word(&object.value)?;
                    self.renew(
                        &function.definition(&object.value)?.op,
                        address,
                        name.ends_with("start"),
                    )
                }
                (Some("memcpy" | "memmove"), [to, from, len, ..]) => {
                    let [to, from, len] = [to, from, len].map(|it| self.word(&it.value));
                    self.stores.copy(to?, from?, len?);
                    Some(())
                }
                (Some(_), args) => {
                    let is_pointer =
                        |arg: &svesim_ir::Arg| function.type_of(&arg.value).scalar().is_ptr();
                    (inst.ty != Type::Void && !args.iter().any(is_pointer)).then_some(())
                }
                _ => {
                    let callee = self.subject.module.function(call.name()?)?;
                    (!callee.is_declaration() || fixed(call) != Fixed::All).then_some(())
                }
            },
            Op::Other { .. } => None,
            _ => Some(()),
        }
    }
}

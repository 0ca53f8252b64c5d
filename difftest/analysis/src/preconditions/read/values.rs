//! What single instructions and constants mean. A vector stands for any one of its lanes.

use std::rc::Rc;

use svesim_interp::LaneType;
use svesim_ir::{
    BinaryOp, Call, CastOp, ConstExpr, ConstKind, Constant, Flags, FloatKind, Function, Inst,
    IntPredicate, Op, Type, Value,
};
use svesim_lanes::Format;
use svesim_lanes::vector::sign_extend;

use super::storage::{Address, Base, Meaning, common_stride};
use super::{Frame, Reader};
use crate::preconditions::{Operation, Term, Terms};

fn lane_of(ty: &Type) -> Option<LaneType> {
    Some(match ty.scalar() {
        Type::Int(bits @ ..=64) => LaneType::Int(*bits),
        Type::Ptr(_) => LaneType::Ptr,
        Type::Float(FloatKind::Half) => LaneType::Float(Format::Half),
        Type::Float(FloatKind::Float) => LaneType::Float(Format::Single),
        Type::Float(FloatKind::Double) => LaneType::Float(Format::Double),
        _ => return None,
    })
}

fn size_of(ty: &Type) -> Option<i64> {
    ty.alloc_size().filter(|it| !it.scalable)?.min_bytes.try_into().ok()
}

/// The bytes by which a pointer lies past the one that it is made from, if they are constant.
pub(super) fn step(function: &Function, pointer: &Value) -> Option<i64> {
    let Op::Gep { source, indices, .. } = &function.definition(pointer)?.op else { return None };
    let [index] = &indices[..] else { return None };
    index.as_constant()?.as_int()?.to_i64()?.checked_mul(size_of(source)?)
}

/// The condition that a bundle of `llvm.assume` states.
pub(super) fn promise(tag: &str, operands: &[Term], terms: &mut Terms) -> Option<Term> {
    let null = terms.constant(0, LaneType::Ptr);
    match (tag, operands) {
        ("nonnull", &[pointer]) => Some(terms.compare(IntPredicate::Ne, pointer, null)),
        ("align", &[mut pointer, align, ref offset @ ..]) => {
            if let [offset] = *offset {
                pointer =
                    terms.add(Operation::Binary(BinaryOp::Sub), &[pointer, offset], LaneType::Ptr);
            }
            let mask = terms.constant_of(align)?.checked_sub(1)?;
            let low = terms.with_constant(BinaryOp::And, pointer, mask);
            Some(terms.compare(IntPredicate::Eq, low, null))
        }
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn meaning(&mut self, frame: &Frame, value: &Value) -> Meaning {
        match value {
            Value::Param(index) => frame.args[*index as usize],
            Value::Inst(id) => frame.values[id.index()],
            Value::Const(constant) => self.constant(constant).unwrap_or(Meaning::UNKNOWN),
            Value::Metadata(_) => Meaning::UNKNOWN,
        }
    }

    pub(super) fn term(&mut self, frame: &Frame, value: &Value) -> Term {
        self.meaning(frame, value).term(&mut self.system.terms)
    }

    fn address(&mut self, frame: &Frame, value: &Value) -> Option<Address> {
        self.meaning(frame, value).address(&self.system.terms)
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Option<Meaning> {
        let lane = lane_of(&constant.ty)?;
        let value = match &constant.kind {
            ConstKind::Int(int) => int.to_u64()?,
            ConstKind::Float(bits) => *bits as u64,
            ConstKind::Null | ConstKind::Zero => 0,
            ConstKind::Splat(lane) => return self.constant(lane),
            ConstKind::Global(name) => *self.engine.side.addresses.get(name.as_str())?,
            ConstKind::Expr(expr) => {
                let ConstExpr::Gep { source, base, indices, .. } = &**expr else { return None };
                let base = self.constant(base)?.address(&self.system.terms)?;
                let indices =
                    indices.iter().map(|it| self.constant(it)).collect::<Option<Vec<_>>>()?;
                return self.offset(base, source, &indices).map(Meaning::Pointer);
            }
            _ => return None,
        };
        Some(Meaning::Term(self.system.terms.constant(value, lane)))
    }

    fn number(&self, meaning: Meaning) -> Option<i64> {
        let Meaning::Term(term) = meaning else { return None };
        let terms = &self.system.terms;
        Some(sign_extend(terms.constant_of(term)?, terms[term].lane.bits()))
    }

    /// An integer as an offset and a stride.
    fn progression(&self, meaning: Meaning) -> (i64, i64) {
        match meaning {
            Meaning::Index { offset, stride } => (offset, stride),
            _ => self.number(meaning).map_or((0, 1), |it| (it, 0)),
        }
    }

    /// What is known of arithmetic on an unknown integer, so that `p[2 * i]` leaves out `p[1]`.
    fn index(&self, op: BinaryOp, flags: Flags, a: Meaning, b: Meaning) -> Option<Meaning> {
        let ((x, m), (y, n)) = (self.progression(a), self.progression(b));
        let (offset, stride) = match op {
            BinaryOp::Add => (x.checked_add(y)?, common_stride(m, n)),
            BinaryOp::Or if flags.contains(Flags::DISJOINT) => {
                (x.checked_add(y)?, common_stride(m, n))
            }
            BinaryOp::Sub => (x.checked_sub(y)?, common_stride(m, n)),
            BinaryOp::Mul if m == 0 || n == 0 => {
                (x.checked_mul(y)?, if m == 0 { n.checked_mul(x)? } else { m.checked_mul(y)? })
            }
            BinaryOp::Shl if n == 0 && (0..16).contains(&y) => {
                (x.checked_mul(1 << y)?, m.checked_mul(1 << y)?)
            }
            _ => return None,
        };
        (stride > 1).then_some(Meaning::Index { offset, stride })
    }

    /// A `getelementptr`.
    fn offset(
        &mut self,
        mut address: Address,
        source: &Type,
        indices: &[Meaning],
    ) -> Option<Address> {
        if address.stride == Some(0) && matches!(source, Type::Struct(_)) {
            address = address.varying(size_of(source)?);
        }
        let mut ty = source;
        for (position, &index) in indices.iter().enumerate() {
            let mut extent = None;
            match ty {
                _ if position == 0 => {}
                Type::Struct(body) => {
                    let field = usize::try_from(self.number(index)?).ok()?;
                    address = address.plus(body.field_offset(field)?.min_bytes as i64);
                    ty = body.fields.get(field)?;
                    continue;
                }
                // A shorter array may be the open end of a struct.
                Type::Array { elem, len } => {
                    (extent, ty) = (size_of(ty).filter(|_| *len > 1), &**elem)
                }
                _ => return None,
            }
            let (size, (offset, stride)) = (size_of(ty)?, self.progression(index));
            let terms = &mut self.system.terms;
            let index = index.term(terms);
            let is_fixed = index != Term::UNKNOWN && !terms[index].has_elements;
            address = match (address.base, address.stride) {
                _ if stride == 0 => address.plus(offset.wrapping_mul(size)),
                (Base::Input(base), None) if is_fixed => {
                    let wide = terms.add(Operation::Cast(CastOp::SExt), &[index], LaneType::I64);
                    let bytes = terms.with_constant(BinaryOp::Mul, wide, size as u64);
                    let sum =
                        terms.add(Operation::Binary(BinaryOp::Add), &[base, bytes], LaneType::Ptr);
                    Address { base: Base::Input(sum), ..address }
                }
                (_, before) => {
                    let extent = if before.is_none() { extent } else { address.extent };
                    let start = address.plus(offset.rem_euclid(stride).wrapping_mul(size));
                    Address { extent, ..start.varying(stride.checked_mul(size)?) }
                }
            };
        }
        Some(address)
    }

    fn store(&mut self, frame: &mut Frame, to: Address, ty: &Type, meaning: Meaning) -> Option<()> {
        if let (Meaning::Leaves(first), Type::Array { elem, len }) = (meaning, ty) {
            for at in 0..*len as usize {
                let leaf = self.leaf(first + at);
                self.store(frame, to.plus(size_of(elem)? * at as i64), elem, leaf);
            }
            return Some(());
        }
        let meaning = if ty.is_vector() { Meaning::UNKNOWN } else { meaning };
        Rc::make_mut(&mut frame.storage).store(to, size_of(ty)?, meaning, &self.system.terms);
        Some(())
    }

    /// Any but a phi or a terminator.
    pub(super) fn instruction(&mut self, frame: &mut Frame, inst: &Inst) -> Option<Meaning> {
        let operation = match &inst.op {
            Op::Alloca { .. } => {
                self.locals += 1;
                return Some(Meaning::Pointer(Address::of(Base::Local(self.locals - 1))));
            }
            Op::Load { ptr, .. } => {
                let (mut from, lane) = (self.address(frame, ptr)?, lane_of(&inst.ty)?);
                if inst.ty.is_vector() {
                    let extent =
                        if from.stride.is_none() { size_of(&inst.ty) } else { from.extent };
                    from = Address { extent, ..from.varying(lane.bytes() as i64) };
                }
                return Some(frame.storage.load(from, lane, &mut self.system.terms));
            }
            Op::Store { value, ptr, .. } => {
                let (to, meaning) = (self.address(frame, ptr)?, self.meaning(frame, value));
                self.store(frame, to, frame.function.type_of(value), meaning);
                return None;
            }
            Op::Gep { source, base, indices } => {
                let base = self.address(frame, base)?;
                let indices: Vec<_> = indices.iter().map(|it| self.meaning(frame, it)).collect();
                return self.offset(base, source, &indices).map(Meaning::Pointer);
            }
            Op::Call(call) => {
                return match call.intrinsic() {
                    Some(name) => self.intrinsic(frame, name, call, lane_of(&inst.ty)),
                    None => self.call(frame, call),
                };
            }
            Op::ExtractValue { aggregate, indices } => {
                let Meaning::Leaves(first) = self.meaning(frame, aggregate) else { return None };
                return Some(self.leaf(first + *indices.first()? as usize));
            }
            Op::Freeze(value) | Op::ExtractElement { vector: value, .. } => {
                return Some(self.meaning(frame, value));
            }
            Op::InsertElement { vector: Value::Const(_), element: value, .. }
            | Op::ShuffleVector { lhs: value, rhs: Value::Const(_), .. } => {
                return Some(self.meaning(frame, value));
            }
            Op::FNeg(value) => {
                let (value, sign) = (self.term(frame, value), 1 << (lane_of(&inst.ty)?.bits() - 1));
                return Some(Meaning::Term(self.system.terms.with_constant(
                    BinaryOp::Xor,
                    value,
                    sign,
                )));
            }
            Op::Cast { op, value } => match self.meaning(frame, value) {
                _ if frame.function.type_of(value).shape() != inst.ty.shape() => return None,
                index @ Meaning::Index { .. } if inst.ty.is_int() => return Some(index),
                _ => Operation::Cast(*op),
            },
            Op::Binary { op, .. } => Operation::Binary(*op),
            Op::ICmp { predicate, .. } => Operation::Compare(*predicate),
            Op::FCmp { predicate, .. } => Operation::FloatCompare(*predicate),
            Op::Select { .. } => Operation::Select,
            _ => return None,
        };
        let meanings: Vec<_> =
            inst.op.operands().iter().map(|it| self.meaning(frame, it)).collect();
        let operands: Vec<_> = meanings.iter().map(|it| it.term(&mut self.system.terms)).collect();
        match (self.system.terms.add(operation, &operands, lane_of(&inst.ty)?), operation) {
            (Term::UNKNOWN, Operation::Binary(op)) => {
                self.index(op, inst.flags, meanings[0], meanings[1])
            }
            (term, _) => Some(Meaning::Term(term)),
        }
    }

    fn intrinsic(
        &mut self,
        frame: &mut Frame,
        name: &str,
        call: &Call,
        lane: Option<LaneType>,
    ) -> Option<Meaning> {
        match (name, &call.args[..]) {
            ("assume", _) => self.assume(frame, call),
            ("memcpy" | "memmove" | "memset", [to, from, size, ..]) => {
                let (to, size) =
                    (self.address(frame, &to.value)?, self.meaning(frame, &size.value));
                let from = self.address(frame, &from.value).filter(|it| it.stride.is_none());
                let meaning = from.map_or(Meaning::UNKNOWN, Meaning::Copy);
                let size = self.number(size).filter(|&it| it > 0);
                let to = if size.is_some() { to } else { to.varying(0) };
                Rc::make_mut(&mut frame.storage).store(
                    to,
                    size.unwrap_or(0),
                    meaning,
                    &self.system.terms,
                );
            }
            _ => {
                let args: Vec<_> = call.args.iter().map(|it| self.term(frame, &it.value)).collect();
                let vscale = self.engine.vl.vscale().into();
                return computed(name, &args, lane?, vscale, &mut self.system.terms)
                    .map(Meaning::Term);
            }
        }
        None
    }
}

/// An intrinsic that only computes.
fn computed(
    name: &str,
    args: &[Term],
    lane: LaneType,
    vscale: u64,
    terms: &mut Terms,
) -> Option<Term> {
    use IntPredicate::{Sgt, Slt, Ugt, Ult};
    let mut first_if = |predicate, a, b| {
        let condition = terms.compare(predicate, a, b);
        terms.add(Operation::Select, &[condition, a, b], lane)
    };
    Some(match (name, args) {
        ("smax", &[a, b]) => first_if(Sgt, a, b),
        ("smin", &[a, b]) => first_if(Slt, a, b),
        ("umax", &[a, b]) => first_if(Ugt, a, b),
        ("umin", &[a, b]) => first_if(Ult, a, b),
        ("abs", &[a, _]) => {
            let zero = terms.constant(0, lane);
            let negated = terms.add(Operation::Binary(BinaryOp::Sub), &[zero, a], lane);
            let is_negative = terms.compare(Slt, a, zero);
            terms.add(Operation::Select, &[is_negative, negated, a], lane)
        }
        ("expect" | "expect.with.probability", &[a, ..]) => a,
        ("vscale", _) => terms.constant(vscale, lane),
        ("ctpop", &[a]) => terms.add(Operation::Ones, &[a], lane),
        ("ctlz", &[a, _]) => terms.add(Operation::LeadingZeros, &[a], lane),
        ("cttz", &[a, _]) => terms.add(Operation::TrailingZeros, &[a], lane),
        ("fshl", &[a, b, by]) if a == b => {
            let by = terms.constant_of(by)? % u64::from(lane.bits());
            terms.add(Operation::RotateLeft(by as u32), &[a], lane)
        }
        ("fabs", &[a]) => terms.with_constant(BinaryOp::And, a, !(1 << (lane.bits() - 1))),
        ("is.fpclass", &[a, mask]) => {
            terms.add(Operation::FloatClass(terms.constant_of(mask)? as u16), &[a], lane)
        }
        _ => return None,
    })
}

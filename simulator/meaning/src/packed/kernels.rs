//! Chooses the kernels that do a function, where it has some.

use svesim_lanes::ElementSize::{self, D};
use svesim_lanes::bits::ones;
use svesim_lanes::float::{Conversion, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, Overflow, Reduction};
use svesim_lanes::{Binary, Format, Primitive, Rounding, cast, permute, select};

use super::buffer::{Buffer, View};
use super::{Computation, Shape};
use crate::{Call, Float, Function};

impl Buffer {
    pub(super) fn apply(&mut self, function: Function, operands: &[View], shape: Shape) -> View {
        self.by_kernels(function, operands, shape)
            .unwrap_or_else(|| self.compute(Computation::Each(function), operands, shape))
    }

    /// Truth values may differ in it. Those that are constant, or scalar, are the cheapest to change.
    pub(super) fn common_size(&self, operands: &[View]) -> ElementSize {
        let dearest = operands.iter().max_by_key(|it| (!self.is_constant(it), it.shape.lanes));
        dearest.expect("a node has operands").shape.size
    }

    /// Runs a kernel on operands with the lanes and the elements of its result.
    fn kernel(&mut self, kernel: Computation, operands: &[View], shape: Shape) -> View {
        let fitted = Vec::from_iter(operands.iter().map(|it| it.fitted(shape.lanes, shape.size)));
        self.compute(kernel, &fitted, shape)
    }

    fn with_number(&mut self, kernel: Binary, a: &View, number: u128) -> View {
        let shape = Shape { bits: a.shape.size.bits(), ..a.shape };
        let number = self.constant(shape, |_| number);
        self.compute(Computation::Binary(kernel), &[a.clone(), number], shape)
    }

    fn by_kernels(&mut self, function: Function, it: &[View], shape: Shape) -> Option<View> {
        let last = it[it.len() - 1].shape;
        // The operands' elements, and of those that fill them.
        let (size, native) = (last.size, last.is_native().then_some(last.size));
        let kernel = match function {
            Function::Primitive(operation) => return self.primitive(operation, it, shape),
            Function::Choose => {
                let size = self.common_size(&it[1..]);
                let kernel = Computation::Ternary(select::bitwise());
                return Some(self.kernel(kernel, it, Shape { size, ..shape }));
            }
            Function::Extract { low, .. } => return self.extract(&it[0], low, shape),
            Function::Extend { signed, .. } => return self.extend(&it[0], signed, shape),
            Function::MulOverflows { signed } => {
                let test = if signed { Overflow::MulSigned } else { Overflow::MulUnsigned };
                Computation::Binary(test.kernel(native?)?)
            }
            Function::IntUnary(operation) => Computation::Unary(operation.kernel(native?)?),
            Function::IntBinary(operation) => Computation::Binary(operation.kernel(native?)?),
            Function::IntTernary(operation) => Computation::Ternary(operation.kernel(native?)?),
            Function::IntCompare(operation) => Computation::Binary(operation.kernel(native?)?),
            Function::Dot(dot, narrow) => {
                Computation::Ternary(dot.kernel(native?, ElementSize::from_bits(narrow)?)?)
            }
            // The junk after a scalar may well be a NaN, which is slow.
            Function::Call(Call::Float(float)) if shape.lanes > 1 => match float {
                Float::Unary(it, format) => Computation::FloatUnary(it.kernel(format)),
                Float::Binary(it, format) => Computation::FloatBinary(it.kernel(format)),
                Float::Ternary(it, format) => Computation::FloatTernary(it.kernel(format)),
                Float::Compare(it, format) => Computation::FloatCompare(it.kernel(format)),
                _ => return self.convert(float, &it[0], shape),
            },
            Function::Call(_) => return None,
        };
        Some(self.kernel(kernel, it, Shape { size, ..shape }))
    }

    fn primitive(&mut self, operation: Primitive, it: &[View], shape: Shape) -> Option<View> {
        let (size, operand) = (self.common_size(it), it[0].shape);
        let native = operand.is_native().then_some(size);
        let kernel = match operation {
            Primitive::And => IntBinary::And.kernel(D),
            Primitive::Or => IntBinary::Orr.kernel(D),
            Primitive::Xor => IntBinary::Eor.kernel(D),
            Primitive::Add => IntBinary::Add.kernel(native?),
            Primitive::Sub => IntBinary::Sub.kernel(native?),
            Primitive::Mul => IntBinary::Mul.kernel(native?),
            Primitive::Shl => IntBinary::Lsl.kernel(native?),
            Primitive::Lshr => IntBinary::Lsr.kernel(native?),
            Primitive::Ashr => IntBinary::Asr.kernel(native?),
            Primitive::Udiv => IntBinary::Udiv.kernel(native?),
            Primitive::Sdiv => IntBinary::Sdiv.kernel(native?),
            Primitive::Urem | Primitive::Srem => None,
            Primitive::Eq => IntCompare::Eq.kernel(size),
            Primitive::Ult => IntCompare::Hi.kernel(size),
            Primitive::Slt => IntCompare::Gt.kernel(native?),
        }?;
        let order = if operation.is_comparison() { [1, 0] } else { [0, 1] };
        let operands = order.map(|at| it[at].clone());
        Some(self.kernel(Computation::Binary(kernel), &operands, Shape { size, ..shape }))
    }

    fn extract(&mut self, a: &View, low: u32, shape: Shape) -> Option<View> {
        let size = a.shape.size;
        if shape.is_native() && low.is_multiple_of(8) {
            return Some(View::from_fn(shape, |lane, byte| a.byte(lane, byte + low as usize / 8)));
        }
        if shape.bits == 1 {
            let bit = self.with_number(IntBinary::And.kernel(size)?, a, 1 << low);
            let is_set = self.with_number(IntCompare::Ne.kernel(size)?, &bit, 0);
            return Some(View { shape: Shape { size, ..shape }, ..is_set });
        }
        let lowered = self.with_number(IntBinary::Lsr.kernel(size)?, a, low.into());
        let kept = self.with_number(IntBinary::And.kernel(size)?, &lowered, ones(shape.bits));
        Some(kept.as_shape(shape))
    }

    fn extend(&mut self, a: &View, signed: bool, shape: Shape) -> Option<View> {
        if a.shape.bits == 1 && !(signed && shape.is_native()) {
            let (and, kept) =
                (IntBinary::And.kernel(D)?, ones(if signed { shape.bits } else { 1 }));
            return Some(View { shape, ..self.with_number(and, &a.as_shape(shape), kept) });
        }
        if a.shape.bits == 1 || !signed {
            return Some(a.as_shape(shape));
        }
        let kernel = cast::sign_extend(a.shape.size, shape.size)?;
        (a.shape.is_native() && shape.is_native())
            .then(|| self.compute(Computation::Unary(kernel), std::slice::from_ref(a), shape))
    }

    /// The kernels keep the operand and the result in elements of one size.
    fn convert(&mut self, float: Float, a: &View, shape: Shape) -> Option<View> {
        let conversion = match float {
            _ if !a.shape.is_native() || !shape.is_native() => return None,
            Float::Convert { from, to } => Conversion::Float { from, to },
            Float::ToInteger {
                from, signed, fraction: 0, rounding: Rounding::TowardZero, ..
            } => Conversion::ToInteger { from, signed, to: shape.size },
            Float::FromInteger { to, signed, fraction: 0 } => {
                Conversion::FromInteger { from: a.shape.size, signed, to }
            }
            _ => return None,
        };
        let size = shape.size.max(a.shape.size);
        let kernel =
            Computation::FloatUnary(FloatUnary::Convert(conversion).kernel(Format::of(size)?));
        let wide = Shape::new(size.bits(), shape.lanes);
        Some(self.kernel(kernel, std::slice::from_ref(a), wide).as_shape(shape))
    }

    pub(super) fn look_up(&mut self, inputs: [View; 3], shape: Shape) -> View {
        let [table, indices, _] = inputs.each_ref().map(|it| it.shape);
        let fits = shape.is_native() && (2..=shape.bits).contains(&indices.bits);
        match permute::look_up(shape.size) {
            Some(kernel) if fits && shape.size <= D && table.bytes().is_multiple_of(16) => {
                let [table, indices, otherwise] = inputs;
                let inputs = [table, indices.as_shape(shape), otherwise.as_shape(shape)];
                self.compute(Computation::LookUp(Some(kernel)), &inputs, shape)
            }
            _ => self.compute(Computation::LookUp(None), &inputs, shape),
        }
    }

    pub(super) fn reduce(&mut self, function: Function, a: &View, shape: Shape) -> View {
        let size = a.shape.size;
        let is_bitwise = |it| matches!(it, Reduction::And | Reduction::Orr | Reduction::Eor);
        let reduction = reduction(function).filter(|&it| a.shape.is_native() || is_bitwise(it));
        let Some((reduction, kernel)) = reduction.and_then(|it| Some((it, it.kernel(size)?)))
        else {
            return self.compute(Computation::Fold(function), std::slice::from_ref(a), shape);
        };
        let whole = self.padded(a, u128::from(reduction.identity(size)) & ones(shape.bits));
        self.compute(Computation::Unary(kernel), &[whole], Shape { size, ..shape })
    }
}

fn reduction(function: Function) -> Option<Reduction> {
    use Function::{IntBinary as Named, Primitive as Plain};
    Some(match function {
        Plain(Primitive::Add) | Named(IntBinary::Add) => Reduction::Uadd,
        Plain(Primitive::Mul) | Named(IntBinary::Mul) => Reduction::Mul,
        Plain(Primitive::And) | Named(IntBinary::And) => Reduction::And,
        Plain(Primitive::Or) | Named(IntBinary::Orr) => Reduction::Orr,
        Plain(Primitive::Xor) | Named(IntBinary::Eor) => Reduction::Eor,
        Named(IntBinary::Smax) => Reduction::Smax,
        Named(IntBinary::Smin) => Reduction::Smin,
        Named(IntBinary::Umax) => Reduction::Umax,
        Named(IntBinary::Umin) => Reduction::Umin,
        _ => return None,
    })
}

//! Extensions, truncations and conversions.

use svesim_ir::{BinaryOp, CastOp, IntPredicate, Op, Type, Value};

use super::Legalizer;
use super::parts::{
    Fill, Parts, bits, containers, is_mask, length, natural_lanes, part_count, register_type,
};

impl Legalizer<'_> {
    pub(super) fn cast(&mut self, op: CastOp, value: &Value, ty: &Type) -> Result<Parts, String> {
        let from = self.builder.type_of(value);
        let lanes = natural_lanes(&from).min(natural_lanes(ty));
        let register = register_type(ty, lanes);
        let is_signed = matches!(op, CastOp::SExt | CastOp::SiToFp);
        let fill = if is_signed { Fill::Sign } else { Fill::Zero };
        Ok(match op {
            CastOp::ZExt | CastOp::SExt => {
                Parts { lanes, registers: self.integers(value, lanes, fill) }
            }
            CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr => {
                let lanes = self.own_lanes(value);
                let parts = self.view(value, lanes);
                self.map(lanes, &parts, |this, part| {
                    let part = this.bits_of(part);
                    this.bits_as(part, &register_type(ty, lanes))
                })
            }
            CastOp::UiToFp | CastOp::SiToFp | CastOp::IntToPtr => {
                let parts = self.integers(value, lanes, fill);
                self.map(lanes, &parts, |this, part| this.builder.cast(op, part, &register, ""))
            }
            CastOp::FpToUi | CastOp::FpToSi => {
                let parts = self.view(value, lanes);
                self.map(lanes, &parts, |this, part| {
                    let wide = this.builder.cast(op, part, &containers(lanes), "");
                    this.bits_as(wide, &register)
                })
            }
            CastOp::FpExt | CastOp::FpTrunc => {
                let parts = self.view(value, lanes);
                self.map(lanes, &parts, |this, part| this.builder.cast(op, part, &register, ""))
            }
            CastOp::Bitcast if length(&from) == length(ty) && from.is_vector() => {
                let parts = self.view(value, lanes);
                self.map(lanes, &parts, |this, part| {
                    let part = this.bits_of(part);
                    this.bits_as(part, &register)
                })
            }
            CastOp::Bitcast if [&from, ty].iter().all(|ty| natural_lanes(ty) * bits(ty) == 128) => {
                let (parts, lanes) = (self.view(value, natural_lanes(&from)), natural_lanes(ty));
                let register = register_type(ty, lanes);
                self.map(lanes, &parts, |this, part| this.builder.cast(op, part, &register, ""))
            }
            _ => return Err(format!("`{}` from `{from}` to `{ty}`", op.name())),
        })
    }

    /// A vector of integers or a mask, as integers that fill their containers.
    pub(super) fn integers(&mut self, value: &Value, lanes: u32, fill: Fill) -> Vec<Value> {
        let ty = self.builder.type_of(value);
        if is_mask(&ty) {
            let (parts, wide) = (self.view(value, lanes), containers(lanes));
            let extend = |part| self.builder.cast(fill.extension(), part, &wide, "");
            return parts.into_iter().map(extend).collect();
        }
        if fill == Fill::Junk || bits(&ty) * lanes == 128 {
            return self.view(value, lanes);
        }
        if let Some(scalar) = self.uniform(value) {
            return vec![self.splat(scalar, lanes, fill); part_count(&ty, lanes)];
        }
        if lanes < self.own_lanes(value) {
            let whole = self.integers(value, lanes * 2, fill);
            return whole.into_iter().flat_map(|part| self.unpack(part, fill)).collect();
        }
        let parts = self.view(value, lanes);
        parts.into_iter().map(|part| self.extend_in_place(part, bits(&ty), fill)).collect()
    }

    fn extend_in_place(&mut self, part: Value, bits: u32, fill: Fill) -> Value {
        let ty = self.builder.type_of(&part);
        if !matches!(bits, 8 | 16 | 32) {
            let spare = i128::from(128 / length(&ty) - bits);
            let down = if fill == Fill::Sign { BinaryOp::AShr } else { BinaryOp::LShr };
            let raised = self.with_constant(BinaryOp::Shl, part, spare);
            return self.with_constant(down, raised, spare);
        }
        let narrow = self.narrow(part.clone(), bits);
        match self.builder.function.definition(&part).map(|inst| &inst.op) {
            Some(Op::Cast { op, value }) if *op == fill.extension() && *value == narrow => part,
            _ => self.builder.cast(fill.extension(), narrow, &ty, ""),
        }
    }

    /// The low bits of each container, for an extension or a store.
    pub(super) fn narrow(&mut self, part: Value, bits: u32) -> Value {
        let ty = self.builder.type_of(&part).with_scalar(Type::Int(bits));
        match self.builder.function.definition(&part).map(|inst| &inst.op) {
            Some(Op::Cast { op: CastOp::ZExt | CastOp::SExt, value })
                if self.builder.type_of(value) == ty =>
            {
                value.clone()
            }
            _ => self.builder.cast(CastOp::Trunc, part, &ty, ""),
        }
    }

    /// Any register as integers that fill their containers, with zeros above its lanes.
    pub(super) fn bits_of(&mut self, mut part: Value) -> Value {
        let ty = self.builder.type_of(&part);
        if ty.scalar().is_float() {
            let integers = ty.with_scalar(Type::Int(bits(&ty)));
            part = self.builder.cast(CastOp::Bitcast, part, &integers, "");
        }
        let op = if ty.scalar().is_ptr() { CastOp::PtrToInt } else { CastOp::ZExt };
        self.builder.cast(op, part, &containers(length(&ty)), "")
    }

    /// The reverse of [`Self::bits_of`], which ignores the high bits.
    pub(super) fn bits_as(&mut self, part: Value, register: &Type) -> Value {
        match register.scalar() {
            Type::Int(1) => {
                let low = self.with_constant(BinaryOp::And, part, 1);
                let zero = Value::zero(&self.builder.type_of(&low));
                self.builder.icmp(IntPredicate::Ne, low, zero, "")
            }
            Type::Ptr(_) => self.builder.cast(CastOp::IntToPtr, part, register, ""),
            Type::Float(kind) => {
                let narrow = self.narrow(part, kind.bits());
                self.builder.cast(CastOp::Bitcast, narrow, register, "")
            }
            _ => part,
        }
    }
}

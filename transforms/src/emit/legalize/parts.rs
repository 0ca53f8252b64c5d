//! How a vector lies in registers.
//!
//! A vector is cut into parts of 2, 4, 8 or 16 lanes for each vscale, one to a register. A lane
//! has a container of 128 / lanes bits. An integer that is narrower than its container lies in the
//! low bits with junk above, so the part has the container's type and truncation is free. Any
//! layout that holds the lanes will do, and [`Legalizer::view`] changes one to another.

use svesim_ir::{BinaryOp, CastOp, ConstKind, Constant, Flags, FloatKind, Type, Value};

use super::Legalizer;

/// Bounds the code that one instruction can become.
pub(super) const MAX_LANES: u32 = 1024;

#[derive(Clone)]
pub(super) struct Parts {
    /// In each register, for each vscale.
    pub lanes: u32,
    /// In the order of the lanes.
    pub registers: Vec<Value>,
}

/// How the high bits of a container are filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fill {
    Junk,
    Zero,
    Sign,
}

impl Fill {
    pub fn extension(self) -> CastOp {
        if self == Self::Sign { CastOp::SExt } else { CastOp::ZExt }
    }
}

pub(super) fn check_type(ty: &Type) -> Result<(), String> {
    if let Type::Struct(body) = ty {
        return body.fields.iter().try_for_each(check_type);
    }
    let is_known = matches!(
        ty.scalar(),
        Type::Int(..=64)
            | Type::Ptr(0)
            | Type::Float(
                FloatKind::Half | FloatKind::BFloat | FloatKind::Float | FloatKind::Double
            )
    );
    match ty.shape() {
        Some((lanes, true)) if is_known && lanes.is_multiple_of(2) && lanes <= MAX_LANES => Ok(()),
        _ => Err(format!("the type `{ty}`")),
    }
}

/// Whether it is a vector that fills one register.
pub(super) fn is_legal(ty: &Type) -> bool {
    ty.is_vector() && check_type(ty).is_ok() && register_type(ty, natural_lanes(ty)) == *ty && {
        is_mask(ty) || bits(ty) * length(ty) == 128
    }
}

pub(super) fn is_mask(ty: &Type) -> bool {
    *ty.scalar() == Type::I1
}

pub(super) fn bits(ty: &Type) -> u32 {
    ty.scalar_bits().unwrap_or(64)
}

/// The lanes for each vscale.
pub(super) fn length(ty: &Type) -> u32 {
    ty.shape().map_or(1, |(lanes, _)| lanes)
}

/// The layout with the fewest registers.
pub(super) fn natural_lanes(ty: &Type) -> u32 {
    (128 / bits(ty).max(8).next_power_of_two()).min(1 << length(ty).trailing_zeros())
}

pub(super) fn part_count(ty: &Type, lanes: u32) -> usize {
    (length(ty) / lanes) as usize
}

/// The integers that fill a register.
pub(super) fn containers(lanes: u32) -> Type {
    Type::vector(Type::Int(128 / lanes), lanes, true)
}

pub(super) fn predicate(lanes: u32) -> Type {
    Type::vector(Type::I1, lanes, true)
}

/// The type of one part of a vector.
pub(super) fn register_type(ty: &Type, lanes: u32) -> Type {
    match ty.scalar() {
        Type::Int(2..) => containers(lanes),
        scalar => Type::vector(scalar.clone(), lanes, true),
    }
}

impl Legalizer<'_> {
    pub(super) fn each(
        &mut self,
        lanes: u32,
        count: usize,
        mut part: impl FnMut(&mut Self, usize) -> Value,
    ) -> Parts {
        Parts { lanes, registers: (0..count).map(|index| part(self, index)).collect() }
    }

    pub(super) fn map(
        &mut self,
        lanes: u32,
        registers: &[Value],
        mut part: impl FnMut(&mut Self, Value) -> Value,
    ) -> Parts {
        self.each(lanes, registers.len(), |this, index| part(this, registers[index].clone()))
    }

    /// The layout that a vector was made in. A splat is as cheap in any.
    pub(super) fn made_lanes(&self, value: &Value) -> Option<u32> {
        let parts = self.values.vectors.get(value)?;
        (!self.values.splats.contains_key(value)).then_some(parts.lanes)
    }

    /// The layout that costs nothing.
    pub(super) fn own_lanes(&self, value: &Value) -> u32 {
        self.made_lanes(value).unwrap_or_else(|| natural_lanes(&self.builder.type_of(value)))
    }

    /// The scalar that is in every lane of a vector, or a scalar itself.
    pub(super) fn uniform(&self, value: &Value) -> Option<Value> {
        match value {
            _ if !self.builder.type_of(value).is_vector() => Some(value.clone()),
            Value::Const(constant) => constant.element(0).map(Value::Const),
            _ => self.values.splats.get(value).cloned(),
        }
    }

    /// A vector of the source, in parts of `lanes` lanes, which is at most its natural number.
    pub(super) fn view(&mut self, value: &Value, lanes: u32) -> Vec<Value> {
        let key = (self.builder.block(), value.clone(), lanes);
        let made = self.values.vectors.get(value).filter(|parts| parts.lanes == lanes);
        if let Some(known) = made.map(|parts| &parts.registers).or(self.values.views.get(&key)) {
            return known.clone();
        }
        let ty = self.builder.type_of(value);
        let registers = if let Some(scalar) = self.uniform(value) {
            vec![self.splat(scalar, lanes, Fill::Junk); part_count(&ty, lanes)]
        } else if lanes < self.own_lanes(value) {
            let whole = self.view(value, lanes * 2);
            whole.into_iter().flat_map(|part| self.unpack(part, Fill::Junk)).collect()
        } else {
            let halves = self.view(value, lanes / 2);
            halves.chunks(2).map(|pair| self.pack(pair[0].clone(), pair[1].clone())).collect()
        };
        self.values.views.insert(key, registers.clone());
        registers
    }

    /// One register with a scalar in every lane.
    pub(super) fn splat(&mut self, scalar: Value, lanes: u32, fill: Fill) -> Value {
        let ty = register_type(&self.builder.type_of(&scalar), lanes);
        match scalar.as_constant() {
            Some(Constant { kind: kind @ (ConstKind::Poison | ConstKind::Undef), .. })
                if fill == Fill::Junk =>
            {
                Value::Const(Constant::new(ty, kind.clone()))
            }
            Some(constant) if *constant == *Constant::zero(constant.ty.clone()) => Value::zero(&ty),
            _ => {
                let scalar = self.widen_scalar(scalar, &ty, fill);
                self.builder.splat(scalar, &ty, "")
            }
        }
    }

    /// A scalar as a lane of `register`.
    pub(super) fn widen_scalar(&mut self, scalar: Value, register: &Type, fill: Fill) -> Value {
        // Small negative constants stay small.
        let signed = fill == Fill::Sign || fill == Fill::Junk && scalar.as_constant().is_some();
        match register.scalar() {
            Type::Int(bits) => self.builder.resize(scalar, *bits, signed, ""),
            _ => scalar,
        }
    }

    /// The low and the high half of a register, each in containers twice as wide.
    pub(super) fn unpack(&mut self, part: Value, fill: Fill) -> [Value; 2] {
        let ty = self.builder.type_of(&part);
        let half = register_type(&ty, length(&ty) / 2);
        if is_mask(&ty) {
            return ["lo", "hi"].map(|end| {
                let name = format!("aarch64.sve.punpk{end}");
                self.builder.intrinsic(&name, &[&ty], &half, [part.clone()], "")
            });
        }
        let (part, sign) = (self.bits_of(part), if fill == Fill::Sign { 's' } else { 'u' });
        ["lo", "hi"].map(|end| {
            let name = format!("aarch64.sve.{sign}unpk{end}");
            let wide = containers(length(&half));
            let unpacked = self.builder.intrinsic(&name, &[&wide], &wide, [part.clone()], "");
            self.bits_as(unpacked, &half)
        })
    }

    /// The reverse of [`Self::unpack`].
    fn pack(&mut self, low: Value, high: Value) -> Value {
        let half = self.builder.type_of(&low);
        let ty = register_type(&half, length(&half) * 2);
        let halves = [low, high].map(|part| {
            if is_mask(&ty) {
                return self.reinterpret_predicate(part, &ty);
            }
            let part = self.bits_of(part);
            self.builder.cast(CastOp::Bitcast, part, &containers(length(&ty)), "")
        });
        let packed = self.same_type("aarch64.sve.uzp1", halves);
        if is_mask(&ty) { packed } else { self.bits_as(packed, &ty) }
    }

    fn reinterpret_predicate(&mut self, part: Value, ty: &Type) -> Value {
        let (from, all) = (self.builder.type_of(&part), predicate(16));
        let bits =
            self.builder.intrinsic("aarch64.sve.convert.to.svbool", &[&from], &all, [part], "");
        if *ty == all {
            return bits;
        }
        self.builder.intrinsic("aarch64.sve.convert.from.svbool", &[ty], ty, [bits], "")
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument, and gives that type.
    pub(super) fn same_type<const N: usize>(&mut self, name: &str, args: [Value; N]) -> Value {
        let ty = self.builder.type_of(&args[0]);
        self.builder.intrinsic(name, &[&ty], &ty, args, "")
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.builder.binary(op, Flags::empty(), lhs, rhs, "")
    }

    pub(super) fn with_constant(&mut self, op: BinaryOp, lhs: Value, rhs: i128) -> Value {
        let rhs = Value::int(&self.builder.type_of(&lhs), rhs);
        self.binary(op, lhs, rhs)
    }

    /// The number, as an `i64`, of the first lane of a part.
    pub(super) fn first_lane(&mut self, lanes: u32, part: usize) -> Value {
        let vscale = self.builder.vscale(&Type::I64);
        self.with_constant(BinaryOp::Mul, vscale, i128::from(lanes) * part as i128)
    }
}

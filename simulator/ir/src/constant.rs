//! Constants: immutable, shared, and each with its type.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive};

use crate::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Type};

/// An integer of a given width, with no sign of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    bits: u32,
    value: Magnitude,
}

/// `Narrow` exactly when the width is at most 64.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Magnitude {
    Narrow(u64),
    Wide(Box<BigInt>),
}

impl Int {
    /// `value` modulo 2^`bits`.
    pub fn new(bits: u32, value: i128) -> Self {
        match bits {
            1..=64 => {
                Self { bits, value: Magnitude::Narrow(value as u64 & (u64::MAX >> (64 - bits))) }
            }
            _ => Self { bits, value: Magnitude::Wide(Box::new(wrap_signed(bits, value.into()))) },
        }
    }

    /// `value` modulo 2^`bits`.
    pub fn from_big(bits: u32, value: BigInt) -> Self {
        let value = wrap_signed(bits, value);
        match value.to_i128() {
            Some(small) => Self::new(bits, small),
            None => Self { bits, value: Magnitude::Wide(Box::new(value)) },
        }
    }

    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.value {
            Magnitude::Narrow(value) => {
                Some((*value as i64) << (64 - self.bits) >> (64 - self.bits))
            }
            Magnitude::Wide(value) => value.to_i64(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match &self.value {
            Magnitude::Narrow(value) => Some((*value).into()),
            Magnitude::Wide(value) if value.sign() != Sign::Minus => value.to_u128(),
            Magnitude::Wide(_) if self.bits > 128 => None,
            Magnitude::Wide(_) => self.unsigned().to_u128(),
        }
    }

    pub fn unsigned(&self) -> BigUint {
        match &self.value {
            Magnitude::Narrow(value) => (*value).into(),
            Magnitude::Wide(value) if value.sign() == Sign::Minus => {
                (BigUint::one() << self.bits) - value.magnitude()
            }
            Magnitude::Wide(value) => value.magnitude().clone(),
        }
    }

    pub fn signed(&self) -> BigInt {
        match &self.value {
            Magnitude::Narrow(value) => wrap_signed(self.bits, (*value).into()),
            Magnitude::Wide(value) => (**value).clone(),
        }
    }
}

/// Wide values are kept signed, so that `i8388608 -1` takes a word and not a megabyte.
fn wrap_signed(bits: u32, value: BigInt) -> BigInt {
    if value.bits() < u64::from(bits) {
        return value;
    }
    let modulus = BigInt::one() << bits;
    let low = value & (&modulus - 1u8);
    if low.bits() == u64::from(bits) { low - modulus } else { low }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Int(Int),
    /// The bits in the format of the constant's own type.
    Float(u128),
    /// The null pointer.
    Null,
    Undef,
    Poison,
    /// `zeroinitializer` of a vector, aggregate or target type, or the token `none`. Scalars use the kinds above.
    Zero,
    /// Every lane of a vector. The older `shufflevector (insertelement ...)` spelling is read as this too.
    Splat(Arc<Constant>),
    /// The lanes of a fixed vector, or the members of an array or struct.
    Aggregate(Vec<Arc<Constant>>),
    /// `c"..."`, an array of `i8`.
    Bytes(Vec<u8>),
    /// The address of the variable, function or alias of this name.
    Global(String),
    Expr(Box<ConstExpr>),
    /// A valid constant kept only as text, such as `blockaddress(@f, %b)`. `keyword` is its first word.
    Other {
        keyword: &'static str,
        text: String,
    },
}

/// An operation on constants, with the meaning of the instruction of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstExpr {
    Gep {
        flags: Flags,
        in_range: Option<(i64, i64)>,
        source: Type,
        base: Arc<Constant>,
        indices: Vec<Arc<Constant>>,
    },
    Cast {
        op: CastOp,
        value: Arc<Constant>,
    },
    Binary {
        op: BinaryOp,
        flags: Flags,
        lhs: Arc<Constant>,
        rhs: Arc<Constant>,
    },
    ExtractElement {
        vector: Arc<Constant>,
        index: Arc<Constant>,
    },
    InsertElement {
        vector: Arc<Constant>,
        element: Arc<Constant>,
        index: Arc<Constant>,
    },
    ShuffleVector {
        lhs: Arc<Constant>,
        rhs: Arc<Constant>,
        mask: Arc<Constant>,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Arc<Constant>,
        rhs: Arc<Constant>,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Arc<Constant>,
        rhs: Arc<Constant>,
    },
    Select {
        condition: Arc<Constant>,
        if_true: Arc<Constant>,
        if_false: Arc<Constant>,
    },
}

impl ConstExpr {
    pub fn operands(&self) -> Vec<&Arc<Constant>> {
        match self {
            Self::Gep { base, indices, .. } => [base].into_iter().chain(indices).collect(),
            Self::Cast { value, .. } => vec![value],
            Self::Binary { lhs, rhs, .. }
            | Self::ICmp { lhs, rhs, .. }
            | Self::FCmp { lhs, rhs, .. }
            | Self::ShuffleVector { lhs, rhs, .. }
            | Self::ExtractElement { vector: lhs, index: rhs } => vec![lhs, rhs],
            Self::InsertElement { vector, element, index } => vec![vector, element, index],
            Self::Select { condition, if_true, if_false } => vec![condition, if_true, if_false],
        }
    }
}

impl Constant {
    pub fn new(ty: Type, kind: ConstKind) -> Arc<Self> {
        Arc::new(Self { ty, kind })
    }

    pub fn int(bits: u32, value: i128) -> Arc<Self> {
        Self::new(Type::Int(bits), ConstKind::Int(Int::new(bits, value)))
    }

    /// What `zeroinitializer` means at this type.
    pub fn zero(ty: Type) -> Arc<Self> {
        let kind = match ty {
            Type::Int(bits) => ConstKind::Int(Int::new(bits, 0)),
            Type::Float(_) => ConstKind::Float(0),
            Type::Ptr(_) => ConstKind::Null,
            _ => ConstKind::Zero,
        };
        Self::new(ty, kind)
    }

    /// Visits the name of each symbol whose address is part of this.
    pub fn symbols<'c>(&'c self, visit: &mut impl FnMut(&'c str)) {
        match &self.kind {
            ConstKind::Global(name) => visit(name),
            ConstKind::Other { keyword: "dso_local_equivalent" | "no_cfi", text } => {
                text.split('@').skip(1).for_each(|name| visit(name.trim_matches('"')))
            }
            ConstKind::Splat(lane) => lane.symbols(visit),
            ConstKind::Aggregate(members) => members.iter().for_each(|it| it.symbols(visit)),
            ConstKind::Expr(expr) => expr.operands().into_iter().for_each(|it| it.symbols(visit)),
            _ => {}
        }
    }

    pub fn as_int(&self) -> Option<&Int> {
        match &self.kind {
            ConstKind::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The unsigned value of an integer, or of a vector that has the same integer in every lane.
    pub fn uniform_u64(&self) -> Option<u64> {
        match &self.kind {
            ConstKind::Int(int) => int.to_u64(),
            ConstKind::Zero if self.ty.scalar().is_int() => Some(0),
            ConstKind::Splat(lane) => lane.uniform_u64(),
            ConstKind::Aggregate(lanes)
                if self.ty.is_vector() && lanes.windows(2).all(|pair| pair[0] == pair[1]) =>
            {
                lanes.first()?.uniform_u64()
            }
            _ => None,
        }
    }

    /// One lane of a vector or member of an aggregate, however it is spelled. An expression has none.
    pub fn element(&self, index: u64) -> Option<Arc<Constant>> {
        let ty = if self.ty.is_vector() { self.ty.scalar() } else { self.ty.member(index)? };
        match &self.kind {
            ConstKind::Undef | ConstKind::Poison => Some(Self::new(ty.clone(), self.kind.clone())),
            ConstKind::Zero => Some(Self::zero(ty.clone())),
            ConstKind::Splat(lane) => Some(lane.clone()),
            ConstKind::Aggregate(members) => members.get(usize::try_from(index).ok()?).cloned(),
            ConstKind::Bytes(bytes) => {
                Some(Self::int(8, (*bytes.get(usize::try_from(index).ok()?)?).into()))
            }
            _ => None,
        }
    }
}

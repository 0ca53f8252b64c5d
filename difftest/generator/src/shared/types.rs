//! Types and typed values, as LLVM spells them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// At most 128 bits.
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    Ptr,
    /// A predicate-as-counter, which is only ever a scalar.
    Counter,
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Half | Self::BFloat | Self::Counter => 16,
            Self::Float => 32,
            Self::Double | Self::Ptr => 64,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Self::Int(_) | Self::Ptr | Self::Counter)
    }

    pub fn scalar(self) -> Type {
        Shape::Scalar.of(self)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Half => f.write_str("half"),
            Self::BFloat => f.write_str("bfloat"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Ptr => f.write_str("ptr"),
            Self::Counter => f.write_str("target(\"aarch64.svcount\")"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Fixed(u32),
    Scalable(u32),
}

impl Shape {
    pub fn of(self, element: Element) -> Type {
        Type { element, shape: self }
    }

    /// At vscale 1.
    pub fn lanes(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Fixed(lanes) | Self::Scalable(lanes) => lanes,
        }
    }

    /// A vector, scalable if this is.
    pub fn with_lanes(self, lanes: u32) -> Self {
        if self.is_scalable() { Self::Scalable(lanes) } else { Self::Fixed(lanes) }
    }

    pub fn is_scalable(self) -> bool {
        matches!(self, Self::Scalable(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub shape: Shape,
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const PTR: Self = Self { element: Element::Ptr, shape: Shape::Scalar };

    pub const fn int(bits: u32) -> Self {
        Self { element: Element::Int(bits), shape: Shape::Scalar }
    }

    /// Of one lane.
    pub fn bits(self) -> u32 {
        self.element.bits()
    }

    pub fn lanes(self) -> u32 {
        self.shape.lanes()
    }

    pub fn is_vector(self) -> bool {
        self.shape != Shape::Scalar
    }

    /// The same shape, of integers.
    pub fn with_bits(self, bits: u32) -> Self {
        self.shape.of(Element::Int(bits))
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        self.shape.with_lanes(lanes).of(self.element)
    }

    pub fn mask(self) -> Self {
        self.with_bits(1)
    }

    /// The natural alignment of one lane, in bytes.
    pub fn align(self) -> u32 {
        self.bits().div_ceil(8).next_power_of_two()
    }

    /// As in the name of an intrinsic.
    pub fn mangled(self) -> String {
        let element = match self.element {
            Element::Int(bits) => format!("i{bits}"),
            Element::BFloat => "bf16".into(),
            Element::Ptr => "p0".into(),
            float => format!("f{}", float.bits()),
        };
        match self.shape {
            Shape::Scalar => element,
            Shape::Fixed(lanes) => format!("v{lanes}{element}"),
            Shape::Scalable(lanes) => format!("nxv{lanes}{element}"),
        }
    }

    /// A value of this type with the given spelling.
    pub fn value(self, text: impl Into<String>) -> Value {
        Value { ty: self, text: text.into() }
    }

    pub fn poison(self) -> Value {
        self.value("poison")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shape {
            Shape::Scalar => self.element.fmt(f),
            Shape::Fixed(lanes) => write!(f, "<{lanes} x {}>", self.element),
            Shape::Scalable(lanes) => write!(f, "<vscale x {lanes} x {}>", self.element),
        }
    }
}

/// A name or a constant. It is displayed with its type: `i32 %v1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub ty: Type,
    pub text: String,
}

impl Value {
    pub fn is_constant(&self) -> bool {
        !self.text.starts_with('%')
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

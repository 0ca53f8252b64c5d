//! Attributes of functions, parameters, results and call sites.
//!
//! Those with a value that bears on execution are typed. All others are kept as written, known to us or not.

use std::sync::Arc;

use crate::{Int, Type};

bitflags::bitflags! {
    /// The classes of `nofpclass`, with the bits of `llvm.is.fpclass`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FpClass: u16 {
        const SNAN = 1;
        const QNAN = 1 << 1;
        const NINF = 1 << 2;
        const NNORM = 1 << 3;
        const NSUB = 1 << 4;
        const NZERO = 1 << 5;
        const PZERO = 1 << 6;
        const PSUB = 1 << 7;
        const PNORM = 1 << 8;
        const PINF = 1 << 9;
    }
}

impl FpClass {
    /// Each union comes before its parts.
    pub(crate) const NAMES: &[(&str, FpClass)] = &[
        ("all", Self::all()),
        ("nan", Self::SNAN.union(Self::QNAN)),
        ("snan", Self::SNAN),
        ("qnan", Self::QNAN),
        ("inf", Self::NINF.union(Self::PINF)),
        ("ninf", Self::NINF),
        ("pinf", Self::PINF),
        ("zero", Self::NZERO.union(Self::PZERO)),
        ("nzero", Self::NZERO),
        ("pzero", Self::PZERO),
        ("sub", Self::NSUB.union(Self::PSUB)),
        ("nsub", Self::NSUB),
        ("psub", Self::PSUB),
        ("norm", Self::NNORM.union(Self::PNORM)),
        ("nnorm", Self::NNORM),
        ("pnorm", Self::PNORM),
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// A bare word, such as `noundef`, `noalias`, `zeroext` or `noreturn`.
    Flag(String),
    Align(u64),
    Dereferenceable(u64),
    DereferenceableOrNull(u64),
    /// From `low` up to but not including `high`; it may wrap.
    Range {
        low: Int,
        high: Int,
    },
    NoFpClass(FpClass),
    /// A `max` of `None` is unbounded.
    VscaleRange {
        min: u32,
        max: Option<u32>,
    },
    /// `byval(T)`, `sret(T)`, `byref(T)`, `elementtype(T)`, `inalloca(T)` or `preallocated(T)`.
    Typed {
        name: String,
        ty: Type,
    },
    /// `"key"="value"`; the value is empty if none is written.
    String {
        key: String,
        value: String,
    },
    /// Any other `name(arguments)`, such as `memory(argmem: read)`.
    Other {
        name: String,
        arguments: String,
    },
}

/// `attributes #id = { ... }`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AttributeGroup {
    pub id: u32,
    pub attributes: Vec<Attribute>,
}

/// The attributes at one place. Queries look through the groups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    pub own: Vec<Attribute>,
    pub groups: Vec<Arc<AttributeGroup>>,
}

/// The last attribute that matches, since a later one overrides an earlier one.
macro_rules! find {
    ($self:ident, $pattern:pat $(if $guard:expr)? => $result:expr) => {
        $self.iter().rev().find_map(|attribute| match attribute {
            $pattern $(if $guard)? => Some($result),
            _ => None,
        })
    };
}

impl Attributes {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Attribute> {
        self.own.iter().chain(self.groups.iter().flat_map(|group| &group.attributes))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Whether an attribute of this name or string key is present, with any value.
    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|attribute| attribute.name() == name)
    }

    /// The value of a string attribute, such as `target-features`.
    pub fn string(&self, name: &str) -> Option<&str> {
        find!(self, Attribute::String { key, value } if key == name => value.as_str())
    }

    /// The type of `byval`, `sret` and the like.
    pub fn type_of(&self, wanted: &str) -> Option<&Type> {
        find!(self, Attribute::Typed { name, ty } if name == wanted => ty)
    }

    /// The text in the parentheses of an attribute that is not typed, such as `memory`.
    pub fn arguments(&self, wanted: &str) -> Option<&str> {
        find!(self, Attribute::Other { name, arguments } if name == wanted => arguments.as_str())
    }

    pub fn align(&self) -> Option<u64> {
        find!(self, Attribute::Align(bytes) => *bytes)
    }

    /// The most, where a call and its callee each state some.
    pub fn dereferenceable(&self) -> Option<u64> {
        let bytes = |it: &Attribute| {
            if let Attribute::Dereferenceable(bytes) = it { Some(*bytes) } else { None }
        };
        self.iter().filter_map(bytes).max()
    }

    pub fn dereferenceable_or_null(&self) -> Option<u64> {
        find!(self, Attribute::DereferenceableOrNull(bytes) => *bytes)
    }

    pub fn range(&self) -> Option<(&Int, &Int)> {
        find!(self, Attribute::Range { low, high } => (low, high))
    }

    pub fn nofpclass(&self) -> FpClass {
        find!(self, Attribute::NoFpClass(classes) => *classes).unwrap_or_default()
    }

    /// The least vscale and, if there is one, the greatest.
    pub fn vscale_range(&self) -> Option<(u32, Option<u32>)> {
        find!(self, Attribute::VscaleRange { min, max } => (*min, *max))
    }
}

impl Attribute {
    pub fn name(&self) -> &str {
        match self {
            Self::Flag(name)
            | Self::Typed { name, .. }
            | Self::Other { name, .. }
            | Self::String { key: name, .. } => name,
            Self::Align(_) => "align",
            Self::Dereferenceable(_) => "dereferenceable",
            Self::DereferenceableOrNull(_) => "dereferenceable_or_null",
            Self::Range { .. } => "range",
            Self::NoFpClass(_) => "nofpclass",
            Self::VscaleRange { .. } => "vscale_range",
        }
    }
}

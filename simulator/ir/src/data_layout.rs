//! The alignments that a `target datalayout` string gives to types.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::{Size, Type};

/// Alignments are in bytes, and are listed by a type's width in bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    pointer: u64,
    pub(crate) aggregate: u64,
    is_supported: bool,
}

pub(crate) static AARCH64: LazyLock<DataLayout> =
    LazyLock::new(|| DataLayout::new("e-i64:64-i128:128"));

/// AArch64's.
impl Default for DataLayout {
    fn default() -> Self {
        AARCH64.clone()
    }
}

impl DataLayout {
    /// What `text` leaves out is as in LLVM's default layout, where `i64` is aligned to 4 bytes.
    pub fn new(text: &str) -> Self {
        let mut layout = Self {
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            pointer: 8,
            aggregate: 1,
            is_supported: true,
        };
        for part in text.split('-') {
            let Some((kind, rest)) = part.split_at_checked(1) else { continue };
            let numbers: Vec<u32> = rest.split(':').map(|it| it.parse().unwrap_or(0)).collect();
            let bytes = |bits: u32| u64::from(bits / 8).next_power_of_two();
            match (kind, &numbers[..]) {
                ("E", _) => layout.is_supported = false,
                ("i", &[bits, align, ..]) => _ = layout.integers.insert(bits.into(), bytes(align)),
                ("f", &[bits, align, ..]) => _ = layout.floats.insert(bits.into(), bytes(align)),
                ("v", &[bits, align, ..]) => _ = layout.vectors.insert(bits.into(), bytes(align)),
                ("a", &[_, align, ..]) => layout.aggregate = bytes(align),
                ("p", &[0, bits, ref rest @ ..]) => {
                    layout.pointer = rest.first().map_or(8, |&align| bytes(align));
                    layout.is_supported &= bits == 64 && rest.get(2).is_none_or(|&it| it == 64);
                }
                _ => {}
            }
        }
        layout
    }

    /// Whether it is little-endian, with pointers and indices of 64 bits. Sizes assume so.
    pub fn is_supported(&self) -> bool {
        self.is_supported
    }

    /// The alignment in bytes of an access that states none.
    pub fn abi_align(&self, ty: &Type) -> Option<u64> {
        let listed = |table: &BTreeMap<u64, u64>| {
            let natural = ty.store_size()?.min_bytes.next_power_of_two();
            Some(ty.min_bits().and_then(|bits| table.get(&bits).copied()).unwrap_or(natural))
        };
        match ty {
            Type::Array { elem, .. } => self.abi_align(elem),
            Type::Struct(body) => body.layout.as_ref().map(|layout| layout.align),
            // The next wider integer that is listed, or else the widest.
            Type::Int(bits) | Type::Byte(bits) => {
                let wider = self.integers.range(u64::from(*bits)..).next();
                wider.or(self.integers.last_key_value()).map(|(_, &align)| align)
            }
            Type::Ptr(_) => Some(self.pointer),
            Type::Float(_) => listed(&self.floats),
            _ => listed(&self.vectors),
        }
    }

    /// The distance between neighbours in an array: the store size, rounded up to the alignment.
    pub fn alloc_size(&self, ty: &Type) -> Option<Size> {
        if let Type::Array { elem, len } = ty {
            let size = self.alloc_size(elem)?;
            return Some(Size { min_bytes: size.min_bytes.saturating_mul(*len), ..size });
        }
        let size = ty.store_size()?;
        Some(Size {
            min_bytes: crate::layout::round_up(size.min_bytes, self.abi_align(ty)?),
            ..size
        })
    }
}

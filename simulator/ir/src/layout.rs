//! Sizes, alignments and offsets under the AArch64 data layout, whatever layout a module states.
//!
//! Each query gives `None` for a type with no size (void, an opaque struct, a struct with a scalable field and one
//! of another type). Sizes saturate, so `u64::MAX` bytes stands for "too large for any memory".

use crate::{StructType, Type};

/// A number of bytes, multiplied by vscale if `scalable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub min_bytes: u64,
    pub scalable: bool,
}

impl Size {
    pub fn bytes(self, vscale: u64) -> u64 {
        if self.scalable { self.min_bytes.saturating_mul(vscale) } else { self.min_bytes }
    }
}

#[derive(Debug)]
pub(crate) struct StructLayout {
    size: Size,
    align: u64,
    offsets: Vec<u64>,
}

impl StructLayout {
    pub(crate) fn new(fields: &[Type], packed: bool) -> Option<Self> {
        let scalable = fields.first().is_some_and(Type::is_scalable);
        if scalable && fields.iter().any(|field| *field != fields[0]) {
            return None;
        }
        let (mut end, mut align) = (0, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            let size = field.alloc_size().filter(|size| size.scalable == scalable)?;
            let field_align = if packed { 1 } else { field.abi_align()? };
            let offset = round_up(end, field_align);
            offsets.push(offset);
            end = offset.saturating_add(size.min_bytes);
            align = align.max(field_align);
        }
        Some(Self { size: Size { min_bytes: round_up(end, align), scalable }, align, offsets })
    }
}

fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl StructType {
    pub fn field_offset(&self, index: usize) -> Option<Size> {
        let layout = self.layout.as_ref()?;
        Some(Size { min_bytes: *layout.offsets.get(index)?, scalable: layout.size.scalable })
    }
}

impl Type {
    /// The bits of a scalar or, at vscale 1, of a vector.
    pub fn min_bits(&self) -> Option<u64> {
        let lanes = self.shape().map_or(1, |(lanes, _)| lanes);
        Some(u64::from(self.scalar_bits()?) * u64::from(lanes))
    }

    /// The bytes that a store may write. Vector lanes are packed with no padding, so `<8 x i1>` takes one byte.
    pub fn store_size(&self) -> Option<Size> {
        match self {
            Type::Array { elem, len } => elem
                .alloc_size()
                .map(|size| Size { min_bytes: size.min_bytes.saturating_mul(*len), ..size }),
            Type::Struct(body) => body.layout.as_ref().map(|layout| layout.size),
            Type::Target(_) => self.is_svcount().then_some(Size { min_bytes: 2, scalable: true }),
            _ => {
                Some(Size { min_bytes: self.min_bits()?.div_ceil(8), scalable: self.is_scalable() })
            }
        }
    }

    /// The distance between neighbours in an array: the store size, rounded up to the alignment.
    pub fn alloc_size(&self) -> Option<Size> {
        let size = self.store_size()?;
        Some(Size { min_bytes: round_up(size.min_bytes, self.abi_align()?), ..size })
    }

    /// The alignment in bytes of an access that states none.
    pub fn abi_align(&self) -> Option<u64> {
        match self {
            Type::Array { elem, .. } => elem.abi_align(),
            Type::Struct(body) => body.layout.as_ref().map(|layout| layout.align),
            Type::Int(bits) | Type::Byte(bits) => {
                Some(u64::from(bits.div_ceil(8)).next_power_of_two().min(16))
            }
            _ => Some(self.store_size()?.min_bytes.next_power_of_two()),
        }
    }
}

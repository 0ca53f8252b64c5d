//! Sizes, alignments and offsets of types. A struct keeps the data layout that it was read with.
//!
//! Each query gives `None` for a type with no size (void, an opaque struct, a struct with a scalable field and one
//! of another type). Sizes saturate, so `u64::MAX` bytes stands for "too large for any memory".

use crate::data_layout::AARCH64;
use crate::{DataLayout, StructType, Type};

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
    pub align: u64,
    offsets: Vec<u64>,
}

impl StructLayout {
    pub(crate) fn new(fields: &[Type], packed: bool, layout: &DataLayout) -> Option<Self> {
        let scalable = fields.first().is_some_and(Type::is_scalable);
        if scalable && fields.iter().any(|field| *field != fields[0]) {
            return None;
        }
        let (mut end, mut align) = (0, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            let size = layout.alloc_size(field).filter(|size| size.scalable == scalable)?;
            let field_align = if packed { 1 } else { layout.abi_align(field)? };
            let offset = round_up(end, field_align);
            offsets.push(offset);
            end = offset.saturating_add(size.min_bytes);
            align = align.max(field_align);
        }
        let size = Size { min_bytes: round_up(end, align), scalable };
        Some(Self { size, align: if packed { 1 } else { align.max(layout.aggregate) }, offsets })
    }
}

pub(crate) fn round_up(bytes: u64, align: u64) -> u64 {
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

    /// [`DataLayout::alloc_size`] on AArch64.
    pub fn alloc_size(&self) -> Option<Size> {
        AARCH64.alloc_size(self)
    }

    /// [`DataLayout::abi_align`] on AArch64.
    pub fn abi_align(&self) -> Option<u64> {
        AARCH64.abi_align(self)
    }
}

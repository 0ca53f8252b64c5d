//! Global variables as memory, and the layout of types.

use std::collections::BTreeMap;

use svesim_ir::{ConstKind, Constant, DataLayout, Global, Module, Type};
use svesim_lanes::VectorLength;
use svesim_memory::Region;

use crate::fold::{Folder, Lane};
use crate::shadow::{OPEN, POISON, UNDEF};

/// Where each global and function is. A symbol that is left out cannot be used.
pub type Addresses = BTreeMap<String, u64>;

/// The value of a constant pointer, unless it is poison or undef.
pub fn constant_address(
    module: &Module,
    addresses: &Addresses,
    vl: VectorLength,
    pointer: &Constant,
) -> Option<u64> {
    match &Folder::new(module, addresses, vl).lanes(pointer).ok()?[..] {
        [Lane::Bits(bits)] => bits.try_into().ok(),
        _ => None,
    }
}

/// What one index of a `getelementptr` adds.
pub(crate) enum Stride {
    Field(u64),
    /// The index times this many bytes.
    Elements(u64),
}

/// The strides for indices into `source`, given those that are constant.
pub(crate) fn strides(
    source: &Type,
    indices: impl Iterator<Item = Option<u64>>,
    (layout, vl): (&DataLayout, VectorLength),
) -> Option<Vec<Stride>> {
    let (mut ty, mut strides, vscale) = (source, Vec::new(), vl.vscale().into());
    for index in indices {
        if !strides.is_empty() {
            if let Type::Struct(body) = ty {
                strides.push(Stride::Field(
                    body.field_offset(usize::try_from(index?).ok()?)?.bytes(vscale),
                ));
                ty = ty.member(index?)?;
                continue;
            }
            if let Type::Vector { elem, .. } = ty {
                // Lanes have no padding between them.
                strides.push(Stride::Elements(elem.store_size()?.min_bytes));
                ty = elem;
                continue;
            }
            let Type::Array { elem, .. } = ty else { return None };
            ty = elem;
        }
        strides.push(Stride::Elements(layout.alloc_size(ty)?.bytes(vscale)));
    }
    Some(strides)
}

/// The offset in bytes of a member of an aggregate.
pub(crate) fn member_offset(
    ty: &Type,
    index: u64,
    laid_out: (&DataLayout, VectorLength),
) -> Option<u64> {
    match strides(ty, [Some(0), Some(index)].into_iter(), laid_out)?.pop()? {
        Stride::Field(offset) => Some(offset),
        Stride::Elements(size) => size.checked_mul(index),
    }
}

/// The memory of a module's variables, by ascending address. One whose initialiser cannot be
/// worked out is taken from `addresses`, as is any that names it, so only their users fail.
pub fn regions(module: &Module, addresses: &mut Addresses) -> Vec<Region> {
    loop {
        let placed = module.globals.iter().filter(|global| addresses.contains_key(&global.name));
        let built: Vec<_> =
            placed.map(|global| region(global, module, addresses).ok_or(&global.name)).collect();
        if built.iter().all(Result::is_ok) {
            let mut regions: Vec<_> = built.into_iter().flatten().collect();
            regions.sort_by_key(|region| (region.addresses.start, region.addresses.end));
            return regions;
        }
        for name in built.into_iter().filter_map(Result::err) {
            addresses.remove(name);
        }
    }
}

/// The bytes of a global. C declares an array of unknown length as one of none, so such a
/// declaration gets room for any index of 16 bits.
pub fn global_size(global: &Global) -> Option<u64> {
    let size = global.ty.alloc_size()?.min_bytes;
    Some(if size == 0 && global.initializer.is_none() { 8 << 16 } else { size })
}

fn region(global: &Global, module: &Module, addresses: &Addresses) -> Option<Region> {
    let start = addresses[&global.name];
    let mut region = Region {
        name: format!("@{}", global.name),
        addresses: start..start.checked_add(global_size(global)?)?,
        bytes: Vec::new(),
        shadow: Vec::new(),
        writable: !global.constant,
    };
    if let Some(initializer) = &global.initializer {
        place(&mut region, 0, initializer, (module, addresses))?;
    }
    Some(region)
}

fn place(
    region: &mut Region,
    offset: usize,
    constant: &Constant,
    symbols @ (module, addresses): (&Module, &Addresses),
) -> Option<()> {
    let (ty, vl) = (&constant.ty, VectorLength::MIN);
    let end = offset + usize::try_from(ty.store_size()?.min_bytes).ok()?;
    let put = |to: &mut Vec<u8>, offset: usize, bytes: &[u8]| {
        to.resize(to.len().max(offset + bytes.len()), 0);
        to[offset..offset + bytes.len()].copy_from_slice(bytes);
    };
    match &constant.kind {
        ConstKind::Zero => {}
        ConstKind::Undef => put(&mut region.shadow, offset, &vec![OPEN | UNDEF; end - offset]),
        ConstKind::Poison => put(&mut region.shadow, offset, &vec![POISON; end - offset]),
        ConstKind::Bytes(bytes) => put(&mut region.bytes, offset, bytes),
        ConstKind::Aggregate(members) if ty.is_aggregate() => {
            for (index, member) in members.iter().enumerate() {
                place(
                    region,
                    offset + member_offset(ty, index as u64, (&module.layout, vl))? as usize,
                    member,
                    symbols,
                )?;
            }
        }
        _ if ty.is_aggregate() => return None,
        _ => {
            let bits = ty.scalar_bits().filter(|bits| bits % 8 == 0 || !ty.is_vector())?;
            let stride = bits.div_ceil(8) as usize;
            let lanes = Folder::new(module, addresses, vl).lanes(constant).ok()?;
            for (lane, at) in lanes.into_iter().zip((offset..).step_by(stride)) {
                match lane {
                    Lane::Bits(bits) => put(&mut region.bytes, at, &bits.to_bytes_le()),
                    Lane::Undef => put(&mut region.shadow, at, &vec![OPEN | UNDEF; stride]),
                    Lane::Poison => put(&mut region.shadow, at, &vec![POISON; stride]),
                }
            }
        }
    }
    Some(())
}

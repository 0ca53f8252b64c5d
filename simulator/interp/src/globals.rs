//! Global variables as memory, and the values of scalar constants.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use svesim_ir::{BinaryOp, CastOp, ConstExpr, ConstKind, Constant, Global, Module, Type};
use svesim_lanes::VectorLength;
use svesim_lanes::memory::Region;
use svesim_lanes::vector::{low_mask, sign_extend};

use crate::shadow::{OPEN, POISON, UNDEF};

/// Where each global and function is. A symbol that is left out cannot be used.
pub type Addresses = BTreeMap<String, u64>;

/// The bits of a scalar constant that is neither undef nor poison. The error names what we lack.
pub(crate) fn scalar(
    constant: &Constant,
    addresses: &Addresses,
    vl: VectorLength,
) -> Result<BigUint, String> {
    match &constant.kind {
        ConstKind::Int(int) => Ok(int.unsigned()),
        ConstKind::Float(bits) => Ok((*bits).into()),
        _ => word(constant, addresses, vl).map(BigUint::from),
    }
}

fn word(constant: &Constant, addresses: &Addresses, vl: VectorLength) -> Result<u64, String> {
    let lacking = || format!("this constant expression of type {}", constant.ty);
    let bits = constant.ty.scalar_bits().filter(|&bits| bits <= 64 && !constant.ty.is_vector());
    let bits = bits.ok_or_else(lacking)?;
    let word = |operand: &Constant| word(operand, addresses, vl);
    let value = match &constant.kind {
        ConstKind::Int(int) => int.to_u64().ok_or_else(lacking)?,
        ConstKind::Float(bits) => *bits as u64,
        ConstKind::Null => 0,
        ConstKind::Global(name) => {
            *addresses.get(name).ok_or_else(|| format!("the global @{name}"))?
        }
        ConstKind::Other { keyword, .. } => return Err((*keyword).to_owned()),
        ConstKind::Expr(expression) => match &**expression {
            ConstExpr::Cast {
                op: CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc | CastOp::Bitcast,
                value,
            } => word(value)?,
            ConstExpr::Binary { op: BinaryOp::Add, lhs, rhs, .. } => {
                word(lhs)?.wrapping_add(word(rhs)?)
            }
            ConstExpr::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => {
                word(lhs)?.wrapping_sub(word(rhs)?)
            }
            ConstExpr::Binary { op: BinaryOp::Xor, lhs, rhs, .. } => word(lhs)? ^ word(rhs)?,
            ConstExpr::Gep { source, base, indices, .. } => {
                let strides = strides(source, indices.iter().map(|index| index.uniform_u64()), vl);
                let mut address = word(base)?;
                for (stride, index) in strides.ok_or_else(lacking)?.into_iter().zip(indices) {
                    address = address.wrapping_add(match stride {
                        Stride::Field(offset) => offset,
                        Stride::Elements(size) => {
                            let index =
                                sign_extend(word(index)?, index.ty.scalar_bits().unwrap_or(64));
                            size.wrapping_mul(index as u64)
                        }
                    });
                }
                address
            }
            _ => return Err(lacking()),
        },
        _ => return Err(lacking()),
    };
    Ok(value & low_mask(bits))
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
    vl: VectorLength,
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
            let (Type::Array { elem, .. } | Type::Vector { elem, .. }) = ty else { return None };
            ty = elem;
        }
        strides.push(Stride::Elements(ty.alloc_size()?.bytes(vscale)));
    }
    Some(strides)
}

/// The offset in bytes of a member of an aggregate.
pub(crate) fn member_offset(ty: &Type, index: u64, vl: VectorLength) -> Option<u64> {
    match strides(ty, [Some(0), Some(index)].into_iter(), vl)?.pop()? {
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
            placed.map(|global| region(global, addresses).ok_or(&global.name)).collect();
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

fn region(global: &Global, addresses: &Addresses) -> Option<Region> {
    let start = addresses[&global.name];
    let mut region = Region {
        name: format!("@{}", global.name),
        addresses: start..start.checked_add(global_size(global)?)?,
        bytes: Vec::new(),
        shadow: Vec::new(),
        writable: !global.constant,
    };
    if let Some(initializer) = &global.initializer {
        place(&mut region, 0, initializer, addresses)?;
    }
    Some(region)
}

fn place(
    region: &mut Region,
    offset: usize,
    constant: &Constant,
    addresses: &Addresses,
) -> Option<()> {
    let (ty, vl) = (&constant.ty, VectorLength::MIN);
    let end = offset + usize::try_from(ty.store_size()?.min_bytes).ok()?;
    let put = |to: &mut Vec<u8>, bytes: &[u8]| {
        to.resize(to.len().max(offset + bytes.len()), 0);
        to[offset..offset + bytes.len()].copy_from_slice(bytes);
    };
    match &constant.kind {
        ConstKind::Zero => {}
        ConstKind::Undef => put(&mut region.shadow, &vec![OPEN | UNDEF; end - offset]),
        ConstKind::Poison => put(&mut region.shadow, &vec![POISON; end - offset]),
        ConstKind::Bytes(bytes) => put(&mut region.bytes, bytes),
        ConstKind::Aggregate(members) if ty.is_aggregate() => {
            for (index, member) in members.iter().enumerate() {
                place(
                    region,
                    offset + member_offset(ty, index as u64, vl)? as usize,
                    member,
                    addresses,
                )?;
            }
        }
        ConstKind::Aggregate(_) | ConstKind::Splat(_) => {
            let stride = ty.scalar_bits().filter(|bits| bits % 8 == 0)? as usize / 8;
            for lane in 0..ty.shape()?.0 {
                place(
                    region,
                    offset + lane as usize * stride,
                    &*constant.element(lane.into())?,
                    addresses,
                )?;
            }
        }
        _ => put(&mut region.bytes, &scalar(constant, addresses, vl).ok()?.to_bytes_le()),
    }
    Some(())
}

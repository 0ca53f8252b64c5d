//! Vectors as strings of bits: loads, stores and bitcasts. Lanes are packed with no padding.

use svesim_ir::BinaryOp::*;
use svesim_ir::{Arg, BlockId, Builder, MemoryAccess, Op, Type, Value};

use super::lanes::number;
use super::{Expander, Leaves, bits};
use crate::emit::legalize::{from_integers, to_integers};

fn unaligned(volatile: bool) -> MemoryAccess {
    MemoryAccess { align: Some(1), volatile, atomic: None }
}

impl Expander<'_> {
    /// Piece `index`, of `to` bits, of a string that has `count` pieces of `from` bits and then zeros.
    fn regroup(
        &mut self,
        index: &Value,
        [from, to]: [u32; 2],
        count: &Value,
        mut piece: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let width = from.max(to).max(64);
        let zero = Value::zero(&Type::Int(width));
        let start = self.with_number(Mul, index, to);
        let first = self.with_number(UDiv, &start, from);
        let is_nested = to.is_multiple_of(from) || from.is_multiple_of(to);
        let skipped = self.with_number(URem, &start, from);
        let mut joined = zero.clone();
        for step in 0..to.div_ceil(from) + u32::from(!is_nested) {
            let at = self.with_number(Add, &first, step);
            let inside = if step == 0 {
                at.clone()
            } else {
                self.if_below(&at, count, at.clone(), first.clone())
            };
            let piece = piece(self, &inside);
            let piece = to_integers(&mut self.builder, piece);
            let piece = self.builder.resize(piece, width, false, "");
            if step == 0 {
                let amount = self.builder.resize(skipped.clone(), width, false, "");
                joined = self.binary(LShr, &piece, &amount);
                continue;
            }
            let place = self.binary(Sub, &Value::i64((step * from).into()), &skipped);
            let amount = self.builder.resize(place.clone(), width, false, "");
            let moved = self.binary(Shl, &piece, &amount);
            let moved = self.if_below(&place, &Value::i64(to.into()), moved, zero.clone());
            let moved = self.if_below(&at, count, moved, zero.clone());
            joined = self.binary(Or, &joined, &moved);
        }
        self.builder.resize(joined, to, false, "")
    }

    pub(super) fn bitcast(&mut self, value: &Value, ty: &Type) -> Leaves {
        let from = self.builder.type_of(value);
        let count = self.count(&from);
        self.build(ty, |this, index| {
            let sizes = [bits(&from), bits(ty)];
            let lane = this.regroup(index, sizes, &count, |this, at| this.lane(value, at));
            from_integers(&mut this.builder, lane, ty.scalar())
        })
    }

    /// The address of piece `index`, of a whole number of bytes.
    pub(super) fn address(&mut self, ptr: &Value, index: &Value, bits: u32) -> Value {
        match self.with_number(Mul, index, bits / 8) {
            offset if number(&offset) == Some(0) => ptr.clone(),
            offset => self.builder.gep(&Type::I8, ptr.clone(), offset, ""),
        }
    }

    fn read(&mut self, ty: &Type, ptr: &Value, index: &Value, volatile: bool) -> Value {
        let ptr = self.address(ptr, index, bits(ty));
        self.builder.push(Op::Load { ptr, access: unaligned(volatile) }, ty.clone(), "")
    }

    fn bytes(&mut self, ty: &Type) -> Value {
        let total = self.scaled(ty, ty.min_bits().unwrap_or(0));
        let rounded = self.with_number(Add, &total, 7u64);
        self.with_number(UDiv, &rounded, 8u64)
    }

    pub(super) fn load(&mut self, ty: &Type, ptr: &Value, volatile: bool) -> Leaves {
        let bytes = self.bytes(ty);
        self.build(ty, |this, index| match bits(ty) % 8 {
            0 => this.read(ty.scalar(), ptr, index, volatile),
            _ => this.regroup(index, [8, bits(ty)], &bytes, |this, at| {
                this.read(&Type::I8, ptr, at, volatile)
            }),
        })
    }

    pub(super) fn store(&mut self, value: &Value, ptr: &Value, volatile: bool) -> Leaves {
        let ty = self.builder.type_of(value);
        let (lanes, is_packed) = (self.count(&ty), !bits(&ty).is_multiple_of(8));
        let (count, size) =
            if is_packed { (self.bytes(&ty), 8) } else { (lanes.clone(), bits(&ty)) };
        self.fold(&count, Vec::new(), |this, nothing, index| {
            let value = match is_packed {
                true => {
                    this.regroup(index, [bits(&ty), 8], &lanes, |this, at| this.lane(value, at))
                }
                false => this.lane(value, index),
            };
            let ptr = this.address(ptr, index, size);
            this.builder.push(
                Op::Store { value, ptr, access: unaligned(volatile) },
                Type::Void,
                "",
            );
            nothing
        })
    }

    /// Memory for an inactive lane to touch, so that a masked access needs no branch.
    fn decoy(&mut self, lane: &Type) -> Value {
        let alloca = Op::Alloca { allocated: lane.clone(), count: None, align: Some(16) };
        let decoy =
            Builder::at(self.builder.function, BlockId::ENTRY, 0).push(alloca, Type::PTR, "");
        // The end of the entry block has moved.
        self.builder.move_to_end(self.builder.block());
        decoy
    }

    /// A masked load, store, gather or scatter. `data` is what it stores, or what a load gives in inactive lanes.
    pub(super) fn masked(&mut self, name: &str, args: &[Arg]) -> Option<Leaves> {
        let is_load = matches!(name, "load" | "gather");
        let (data, ptr, mask) = match (is_load, args) {
            (true, [ptr, .., mask, data]) | (false, [data, ptr, .., mask]) => {
                (&data.value, &ptr.value, &mask.value)
            }
            _ => return None,
        };
        let [ty, pointers] = [data, ptr].map(|value| self.builder.type_of(value));
        if !pointers.is_vector() && !bits(&ty).is_multiple_of(8) {
            return None;
        }
        let (count, decoy) = (self.count(&ty), self.decoy(ty.scalar()));
        let leaves = if is_load { self.leaves(data) } else { Vec::new() };
        Some(self.fold(&count, leaves, |this, leaves, index| {
            let (is_active, given) = (this.lane(mask, index), this.lane(data, index));
            let at = match pointers.is_vector() {
                true => this.lane(ptr, index),
                false => this.address(ptr, index, bits(&ty)),
            };
            let at = this.builder.select(is_active.clone(), at, decoy.clone(), "");
            if !is_load {
                this.builder.store(given, at, 1);
                return leaves;
            }
            let loaded = this.builder.load(ty.scalar(), at, 1, "");
            let lane = this.builder.select(is_active, loaded, given, "");
            this.with_lane(&ty, leaves, index, lane)
        }))
    }

    /// NEON's `ld2` to `ld4` and `ld1x2` to `ld1x4`, and the stores that match them.
    pub(super) fn structured(&mut self, name: &str, ty: &Type, args: &[&Value]) -> Option<Leaves> {
        let form = name.strip_prefix("ld").or(name.strip_prefix("st"))?;
        let factor: u64 =
            form.trim_start_matches("1x").parse().ok().filter(|n| (2..=4).contains(n))?;
        let (ptr, stored) = args.split_last()?;
        let mut leaves = Vec::new();
        for field in 0..factor {
            let data = stored.get(field as usize);
            let vector = data.map(|it| self.builder.type_of(it)).or(ty.member(field).cloned())?;
            let (lanes, false) = vector.shape()? else { return None };
            for lane in 0..u64::from(lanes) {
                let at = if form.len() == 1 {
                    lane * factor + field
                } else {
                    field * u64::from(lanes) + lane
                };
                if let Some(data) = data {
                    let value = self.lane(data, &Value::i64(lane));
                    let at = self.address(ptr, &Value::i64(at), bits(&vector));
                    self.builder.store(value, at, 1);
                } else {
                    leaves.push(self.read(vector.scalar(), ptr, &Value::i64(at), false));
                }
            }
        }
        Some(leaves)
    }
}

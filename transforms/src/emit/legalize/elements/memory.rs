//! Accesses that no one instruction does: odd widths, and gathers and scatters in streaming mode.

use svesim_ir::BinaryOp::*;
use svesim_ir::{Inst, MemoryAccess, Op, Type, Value};

use super::{Expander, intrinsic};

/// The width of an integer that no load has.
fn odd_width(ty: &Type) -> Option<u32> {
    let Type::Int(bits @ ..64) = *ty else { return None };
    (!matches!(bits, 8 | 16 | 32)).then_some(bits)
}

impl Expander<'_> {
    pub(super) fn access(&mut self, inst: &Inst) -> Option<Value> {
        let (ptr, stored, access) = match &inst.op {
            Op::Load { ptr, access } => (ptr, None, access),
            Op::Store { value, ptr, access } => (ptr, Some(value), access),
            _ => return self.masked(inst),
        };
        let ty = stored.map_or(inst.ty.clone(), |value| self.ty(value));
        let bits = odd_width(&ty).filter(|_| access.atomic.is_none())?;
        Some(self.in_pieces(bits, ptr, stored, access))
    }

    fn masked(&mut self, inst: &Inst) -> Option<Value> {
        let (name, args) = intrinsic(inst)?;
        match (name, &args[..]) {
            ("masked.gather", &[pointers, .., mask, data]) if self.ty(data) == inst.ty => {
                self.lane_by_lane(pointers, mask, data, true)
            }
            ("masked.scatter", &[data, pointers, .., mask]) => {
                self.lane_by_lane(pointers, mask, data, false)
            }
            _ => None,
        }
    }

    /// A store of `stored`, or else a load, in pieces of 4, 2 and 1 bytes.
    fn in_pieces(
        &mut self,
        bits: u32,
        ptr: &Value,
        stored: Option<&Value>,
        access: &MemoryAccess,
    ) -> Value {
        let (mut done, bytes) = (0, bits.div_ceil(8));
        let mut whole = stored.map_or(Value::i64(0), |value| self.resize(value, 64, false));
        while done < bytes {
            let size = 1 << (bytes - done).ilog2();
            let ptr = self.builder.gep(&Type::I8, ptr.clone(), Value::i32(done), "");
            let access = MemoryAccess { align: Some(1), ..access.clone() };
            if stored.is_some() {
                let value = self.op_by(LShr, &whole, 8 * done);
                let value = self.resize(&value, 8 * size, false);
                self.builder.push(Op::Store { value, ptr, access }, Type::Void, "");
            } else {
                let piece = self.builder.push(Op::Load { ptr, access }, Type::Int(8 * size), "");
                let piece = self.resize(&piece, 64, false);
                let piece = self.op_by(Shl, &piece, 8 * done);
                whole = self.op(Or, &whole, &piece);
            }
            done += size;
        }
        self.resize(&whole, bits, false)
    }

    /// A loop of scalar accesses, where a gather or a scatter would be illegal.
    fn lane_by_lane(
        &mut self,
        pointers: &Value,
        mask: &Value,
        data: &Value,
        is_load: bool,
    ) -> Option<Value> {
        let ty = self.ty(data);
        let may_stream = self.target.streaming || self.target.streaming_compatible;
        let is_well_typed = self.ty(pointers) == ty.with_scalar(Type::PTR)
            && self.ty(mask) == ty.with_scalar(Type::I1);
        if !(may_stream && ty.is_scalable() && is_well_typed && ty.scalar_bits()? <= 128) {
            return None;
        }
        Some(self.each_lane(&ty, |this, index| {
            let [at, is_active, lane] = [pointers, mask, data].map(|it| this.lane(it, index));
            let at = this.select(&is_active, &at, &this.spare.clone());
            if !is_load {
                this.builder.store(lane.clone(), at, 1);
                return lane;
            }
            let loaded = this.builder.load(ty.scalar(), at, 1, "");
            this.select(&is_active, &loaded, &lane)
        }))
    }
}

//! Variadic arguments, as the AAPCS64 passes them once no register is left.
//!
//! The caller stores them in a stack object, whose address is one more parameter of the callee.
//! `va_start` makes a `va_list` that points there and has no registers, which the code that a
//! front end writes for `va_arg` then follows.

use svesim_ir::{Arg, Type, Value};

use super::{Compiled, Compiler, unsupported};
use crate::alias::WRITE;
use crate::frame::Slot;
use crate::{LaneType, Shape};

/// A `va_list` is three pointers and two `i32`, of which the first is the next argument's address.
pub(crate) const VA_LIST_BYTES: u64 = 32;

impl Compiler<'_> {
    /// Stores the extra arguments of a call, and gives their address.
    pub(super) fn pass_variadic(&mut self, args: &[Arg], leaves: Vec<Vec<Slot>>) -> Compiled<Slot> {
        let (mut end, mut places) = (0u64, Vec::new());
        for arg in args {
            let ty = self.function.type_of(&arg.value);
            if ty.is_scalable() || arg.attributes.has("byval") {
                return Err(unsupported(format!("a variadic argument of type {ty}")));
            }
            let stated = arg.attributes.arguments("alignstack").and_then(|it| it.parse().ok());
            let start = end.next_multiple_of(stated.or(ty.abi_align()).unwrap_or(8).clamp(8, 16));
            end = start + self.size_of(ty)?.next_multiple_of(8);
            places.push((ty, start));
        }
        let area = self.alloca_bytes(end, 16);
        let accessor = self.accessor(&Value::Const(svesim_ir::Constant::zero(Type::PTR)), 1, WRITE);
        for ((ty, start), leaves) in places.into_iter().zip(leaves) {
            self.store_leaves(ty, leaves, (area, start), accessor)?;
        }
        Ok(area)
    }

    pub fn va_start(&mut self, list: &Value) -> Compiled<()> {
        let area = self.variadic.ok_or_else(|| unsupported("variadic arguments of the entry"))?;
        let triple = self.environment.module.triple.as_deref().unwrap_or_default();
        if ["apple", "darwin"].iter().any(|it| triple.contains(it)) {
            return Err(unsupported("Apple's `va_list`"));
        }
        let (pointer, accessor) = (self.operand(list)?, self.accessor(list, 8, WRITE));
        let no_offsets = self.computed(Shape::scalar(LaneType::I64), |_| 0);
        let ty = Type::structure(vec![Type::PTR, Type::PTR, Type::PTR, Type::I64]);
        self.store_leaves(&ty, vec![area, area, area, no_offsets], (pointer, 0), accessor)
    }
}

//! The tally of volatile accesses.

use svesim_ir::{Call, MemoryAccess, Type, Value};
use svesim_memory::{Access, NULL_BYTES, Transfer};

use super::{Compiled, Compiler};
use crate::frame::Slot;
use crate::platform::{VolatileAccess, Width};
use crate::run::State;

impl State<'_> {
    fn tally(
        &mut self,
        access: Access,
        (pointer, len): (Slot, u64),
        width: Width,
        value: Option<u64>,
    ) {
        let mut address = self.frame.word(pointer);
        if address < NULL_BYTES {
            address += self.choices.null_object;
        }
        let volatile = &mut self.choices.usage.observed.volatile;
        let (transfer, epoch) = (Transfer { access, address, len }, volatile.epoch);
        if len > 0 {
            volatile.accesses.push(VolatileAccess { transfer, width, epoch, value });
        }
    }

    fn ordinary(&self, slot: Slot) -> Option<u64> {
        (self.frame.shadow(slot, 0) == 0).then(|| self.frame.word(slot))
    }
}

impl Compiler<'_> {
    /// The slot of an integer that no choice of a run can change.
    fn settled_integer(&mut self, value: &Value) -> Option<Slot> {
        let ty = self.function.type_of(value);
        let is_settled = match value {
            Value::Const(it) => it.uniform_u64().is_some(),
            Value::Param(_) => self.in_entry(),
            _ => false,
        };
        let fits = ty.is_int() && matches!(ty.scalar_bits(), Some(8 | 16 | 32 | 64));
        (is_settled && fits).then(|| self.operand(value).ok())?
    }

    /// Adds a volatile load of type `ty` to the run's tally, or a store of `stored`.
    pub(super) fn tally_volatile(
        &mut self,
        pointer: Slot,
        ty: &Type,
        stated: &MemoryAccess,
        stored: Option<&Value>,
    ) {
        let size = ty.store_size().filter(|_| !ty.is_aggregate());
        let Some(size) = size.map(|size| size.bytes(self.environment.vl.vscale().into())) else {
            return self.blur_volatile();
        };
        // Strict alignment splits even a legal type.
        let is_whole = ty.shape().is_none()
            && matches!(size, 1 | 2 | 4 | 8)
            && ty.scalar_bits().is_none_or(|bits| bits <= 8 || u64::from(bits) == 8 * size)
            && stated.align.is_none_or(|align| align >= size);
        let width = if is_whole { Width::Whole } else { Width::Pieces };
        let access = if stored.is_some() { Access::Write } else { Access::Read };
        let value = stored.and_then(|it| self.settled_integer(it));
        self.emit(move |state| {
            state.tally(access, (pointer, size), width, value.and_then(|it| state.ordinary(it)))
        });
    }

    /// Likewise for a volatile call to the intrinsic `name`, such as `memcpy`.
    pub fn tally_bulk(&mut self, name: &str, call: &Call) -> Compiled<()> {
        self.blur_volatile();
        let (name, [to, from, len, _]) = (name.trim_end_matches(".inline"), &call.args[..]) else {
            return Ok(());
        };
        if !matches!(name, "memcpy" | "memmove" | "memset") {
            return Ok(());
        }
        let (is_fill, byte) = (name == "memset", self.settled_integer(&from.value));
        let (to, from) = (self.operand(&to.value)?, self.operand(&from.value)?);
        let len = self.operand(&len.value)?;
        self.emit(move |state| {
            // llc drops a fill with undef, and turns a copy of a constant into stores.
            let Some((len, _)) = state.ordinary(len).zip(state.ordinary(from)) else { return };
            if !is_fill && !state.memory.is_constant(state.frame.word(from)) {
                state.tally(Access::Read, (from, len), Width::Bulk, None);
            }
            let value = byte.map(|it| u64::from_le_bytes([state.frame.word(it) as u8; 8]));
            state.tally(Access::Write, (to, len), Width::Bulk, value);
        });
        Ok(())
    }

    /// Notes a volatile operation whose accesses are the compiler's to choose.
    pub fn blur_volatile(&mut self) {
        self.emit(|state| state.choices.usage.observed.volatile.blurred = true);
    }
}

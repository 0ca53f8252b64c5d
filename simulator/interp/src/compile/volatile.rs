//! The tally of volatile accesses.

use svesim_ir::{MemoryAccess, Type};
use svesim_memory::{Access, Transfer};

use super::Compiler;
use crate::frame::Slot;
use crate::run::State;

impl Compiler<'_> {
    /// Adds a volatile access of type `ty` to the run's tally.
    pub(super) fn tally_volatile(
        &mut self,
        pointer: Slot,
        ty: &Type,
        stated: &MemoryAccess,
        access: Access,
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
        self.emit(move |State { frame, memory, choices, .. }| {
            let address = frame.word(pointer);
            if memory.input_at(address).is_some() {
                let transfer = Transfer { access, address, len: size };
                choices.usage.observed.volatile.accesses.push((transfer, is_whole));
            }
        });
    }

    /// Notes a volatile operation whose accesses are the compiler's to choose.
    pub fn blur_volatile(&mut self) {
        self.emit(|state| state.choices.usage.observed.volatile.blurred = true);
    }
}

//! The tally of volatile accesses.

use svesim_ir::Type;
use svesim_memory::Access;

use super::Compiler;
use crate::frame::Slot;
use crate::run::State;

impl Compiler<'_> {
    /// Adds a volatile access of type `ty` to the run's tally.
    pub(super) fn tally_volatile(&mut self, pointer: Slot, ty: &Type, access: Access) {
        let size = ty.store_size().filter(|_| !ty.is_aggregate());
        let Some(size) = size.map(|size| size.bytes(self.environment.vl.vscale().into())) else {
            return self.blur_volatile();
        };
        self.emit(move |State { frame, memory, choices, .. }| {
            let address = frame.word(pointer);
            if memory.input_at(address).is_some() {
                choices.usage.observed.volatile.add(address, size, access);
            }
        });
    }

    /// Notes a volatile operation whose accesses are the compiler's to choose.
    pub fn blur_volatile(&mut self) {
        self.emit(|state| state.choices.usage.observed.volatile.blur());
    }
}

//! Whether what a function does can depend on where a linker puts data.

use svesim_machine::Operation;

use crate::engine::Engine;

impl Engine<'_> {
    pub fn uses_globals(&self) -> bool {
        self.places().any(|place| match (self.instruction(place), self.file.module()) {
            (Some((_, inst)), Some(module)) => {
                let mut found = false;
                for constant in inst.op.operands().into_iter().filter_map(|it| it.as_constant()) {
                    constant.symbols(&mut |name| found |= module.function(name).is_none());
                }
                found
            }
            _ => self.decoded(place).is_some_and(|it| it.operation() == Operation::PcRelative),
        })
    }
}

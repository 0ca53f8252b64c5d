//! What runs, and where machine code finds the data that it does not define.

use std::ops::Range;

use svesim_ir::Module;
use svesim_machine::Executable;

/// The addresses of such data, and the room that each symbol has.
const IMPORTS: Range<u64> = 0xa000_0000..0xf000_0000;
const IMPORT_SIZE: u64 = 1 << 22;
/// In `Placement::High` those lie 4 GiB higher, and one has this much room on each side of 4 GiB.
pub(crate) const CROSSER_ROOM: u64 = 1 << 22;

pub(crate) fn import_addresses() -> impl Iterator<Item = u64> {
    IMPORTS.step_by(IMPORT_SIZE as usize)
}

/// The bytes from a symbol's address to the end of its room, if it is such data.
pub(crate) fn import_room(address: u64) -> Option<u64> {
    match address.abs_diff(1 << 32) {
        0..CROSSER_ROOM => Some((1 << 32) + CROSSER_ROOM - address),
        _ => (address < 1 << 33 && IMPORTS.contains(&(address % (1 << 32))))
            .then(|| IMPORT_SIZE - address % IMPORT_SIZE),
    }
}

pub enum Code {
    Ir(Module),
    Machine(svesim_machine::Program, Executable),
}

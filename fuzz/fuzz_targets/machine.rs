//! What the targets for machine code share.

use svesim_machine::Program;

pub const BASE: u64 = 0x1000_0000;

/// Gives some symbols an address, and leaves the others to get stubs.
pub fn import(name: &str) -> Option<u64> {
    name.len().is_multiple_of(2).then_some(0x8000_0000)
}

pub fn decode(program: &Program) {
    let executable = program.executable();
    for address in executable.addresses().step_by(4).take(1000) {
        _ = executable.instruction(address).map(|it| it.to_string());
        _ = (executable.successors(address), program.symbolic(address), program.line(address));
    }
}

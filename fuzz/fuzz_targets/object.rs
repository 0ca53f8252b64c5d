//! An ELF file is refused, or can be decoded and printed.
#![no_main]

use svesim_machine::Program;

mod machine;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(program) = Program::from_elf(bytes, machine::BASE, &mut machine::import) {
        machine::decode(&program);
    }
});

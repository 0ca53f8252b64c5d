//! Assembly is refused, or can be decoded and printed. Nothing here follows an `.include`.
#![no_main]

use svesim_machine::Program;

mod machine;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let import = &mut machine::import;
    let program = if bytes.starts_with(b"#") {
        Program::assemble_expanded(bytes, machine::BASE, import)
    } else {
        Program::assemble(bytes, machine::BASE, import)
    };
    if let Ok(program) = program {
        machine::decode(&program);
    }
});

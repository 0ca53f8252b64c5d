//! IR is refused with a place, or prints to IR that is accepted and prints the same.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    _ = svesim_ir::parse_signature(&text);
    match svesim_ir::parse(&text) {
        Ok(module) => {
            let printed = module.to_string();
            let again = svesim_ir::parse(&printed).expect("what is printed can be read");
            assert_eq!(printed, again.to_string());
        }
        Err(error) => assert!(error.line > 0 && error.column > 0, "no place: {error}"),
    }
});

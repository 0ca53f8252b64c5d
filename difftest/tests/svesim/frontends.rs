//! C and bitcode as a side of a check.

use svesim::{ErrorKind, Program, Verdict, check};
use svesim_oracle::{llvm, output, tempdir};

#[test]
#[ignore = "needs LLVM 22"]
fn a_kernel_is_checked_against_c_and_against_bitcode() {
    let folder = tempdir().unwrap();
    let open = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        Program::open(folder.path().join(name))
    };
    let c =
        open("f.c", b"#include <stdint.h>\nint32_t f(int32_t *p) { return p[0] + p[1]; }").unwrap();
    let bitcode = open("f.bc", &output(&mut llvm("llvm-as"), c.text().as_bytes())).unwrap();
    for source in [c, bitcode] {
        for (operation, verdict) in [("add", Verdict::Agree), ("sub", Verdict::Differ)] {
            let text = format!("f: ldp w1, w2, [x0]\n{operation} w0, w1, w2\nret");
            let kernel = Program::from_text("f.s", &text).unwrap();
            assert_eq!(
                check(&source, &kernel, &crate::without_remedies()).unwrap().verdict(),
                verdict
            );
        }
    }
    let error = open("bad.c", b"int f(void) { return }").unwrap_err();
    assert!(
        error.kind() == ErrorKind::Malformed && error.to_string().contains("bad.c:1:"),
        "{error}"
    );
}

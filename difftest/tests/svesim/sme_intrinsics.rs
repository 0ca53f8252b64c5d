//! Calls to SME's intrinsics against code that is written from Arm's descriptions: right, and
//! wrong in one operand.

use svesim::{Options, Program, Proof, Verdict};

use crate::against_llc::module;

const WORDS: &str = "<vscale x 4 x i32>";

/// What is called, with `%a`, `%b` and `%s` in Z0, Z1 and W0 and `%p` in P0. Then right code, and
/// pairs of a part of that and a wrong part.
type Case = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const INTO_ZA: &[Case] = &[
    (
        "sme.write.vert(i32 2, i32 %s, <vscale x 4 x i1> %p, W %a)",
        "mov w12, w0; mova za2v.s[w12, 0], p0/m, z0.s",
        &[("2v", "2h"), ("2v", "3v"), (", 0]", ", 1]"), ("mov w12, w0", "mov w12, w0; ptrue p0.s")],
    ),
    (
        "sme.addha(i32 1, <vscale x 4 x i1> %p, <vscale x 4 x i1> splat (i1 true), W %b)",
        "ptrue p1.s; addha za1.s, p0/m, p1/m, z1.s",
        &[("addha", "addva"), ("p0/m, p1/m", "p1/m, p0/m"), ("z1.s", "z0.s")],
    ),
    (
        "sme.sub.za32.vg1x2(i32 %s, W %a, W %b)",
        "mov w8, w0; sub za.s[w8, 0, vgx2], {z0.s, z1.s}",
        &[
            ("sub", "add"),
            (", 0,", ", 1,"),
            ("za.s[w8, 0, vgx2], {z0.s, z1.s}", "za.d[w8, 0, vgx2], {z0.d, z1.d}"),
        ],
    ),
    ("sme.zero(i32 17)", "zero {za0.s}", &[("0.s", "0.d"), ("0.s", "0.h")]),
];

fn check(source: &Program, code: &str) -> (Verdict, Proof) {
    let text = format!(".arch armv9-a+sme2+sme-i16i64\n.globl f0\nf0: {code}; ret\n");
    let target = Program::from_text("target.s", &text).unwrap_or_else(|error| panic!("{error}"));
    let mut options = Options::default();
    (options.trials, options.vscales) = (32, vec![1]);
    let report = svesim::check(source, &target, &options).unwrap_or_else(|error| panic!("{error}"));
    (report.verdict(), report.functions[0].proof)
}

fn function(result: &str, body: &str, attributes: &str) -> Program {
    let params = "W %a, W %b, <vscale x 4 x i1> %p, i32 %s";
    let text =
        format!("{result} @f({params}) \"aarch64_pstate_sm_enabled\" {attributes} {{\n{body}\n}}");
    module(&[text.replace('W', WORDS)])
}

#[test]
fn za_is_an_output() {
    for (call, right, faults) in INTO_ZA {
        let body = format!("call void @llvm.aarch64.{call}\nret void");
        let source = function("void", &body, "\"aarch64_inout_za\"");
        assert_eq!(check(&source, right).0, Verdict::Agree, "{right}");
        for (part, wrong) in *faults {
            let code = right.replace(part, wrong);
            assert_eq!(check(&source, &code).0, Verdict::Differ, "{code}");
        }
    }
}

/// No trial is likely to draw the one value that the wrong code mistakes.
#[test]
fn a_call_on_several_vectors_is_proved_or_refuted() {
    let body = "%r = call {W, W} @llvm.aarch64.sve.umax.single.x2(W %a, W %b, W splat (i32 7))\nret {W, W} %r";
    let source = function("{W, W}", body, "");
    let right = "mov z2.s, #7; umax {z0.s, z1.s}, {z0.s, z1.s}, z2.s";
    assert_eq!(check(&source, right), (Verdict::Agree, Proof::Proved));
    let needle = "mov w1, #0x5bd1; movk w1, #0x3e97, lsl #16; mov z3.s, w1; mul z4.s, z1.s, z3.s; ptrue p1.s; \
                  cmpeq p1.s, p1/z, z4.s, #5; mov z1.s, p1/m, #0";
    assert_eq!(check(&source, &format!("{right}; {needle}")).0, Verdict::Differ);
}

//! Random signatures, many of them long enough to run out of registers.

use rand::Rng;
use rand::seq::IndexedRandom;

fn pick(rng: &mut impl Rng, words: &'static str) -> &'static str {
    words.split(' ').collect::<Vec<_>>().choose(rng).unwrap()
}

/// `family` picks the register file that the leaf most likely wants.
fn leaf(rng: &mut impl Rng, family: u32) -> String {
    let elements = "i1 i8 i16 i32 i64 ptr half bfloat float double";
    match family {
        0 => pick(rng, "i1 i1 i3 i8 i16 i24 i32 i40 i64 i65 i96 i128 i130 i192 i256 ptr").into(),
        1 => pick(rng, "half bfloat float double fp128").into(),
        2 => format!("<{} x {}>", pick(rng, "1 2 2 3 4 4 5 6 7 8 12 16 32"), pick(rng, elements)),
        3 => format!("<{} x {}>", pick(rng, "1 2 3 4 8"), pick(rng, "i4 i12 i24 i40 i128 fp128")),
        4 => format!("<vscale x {} x {}>", pick(rng, "1 2 2 3 4 4 6 8 16"), pick(rng, elements)),
        5 => format!("<vscale x {} x i1>", pick(rng, "1 2 4 8 16 16 16 32 64")),
        6 => format!("<vscale x {} x {}>", pick(rng, "2 4 8"), pick(rng, "i4 i12 i24 i40")),
        _ => "target(\"aarch64.svcount\")".into(),
    }
}

fn value(rng: &mut impl Rng, families: &[u32], depth: u32) -> String {
    match rng.random_range(0..10) {
        0 | 1 if depth < 2 => {
            format!("[{} x {}]", pick(rng, "0 1 2 2 3 4"), value(rng, families, depth + 1))
        }
        2 if depth < 2 => {
            let fields = (0..rng.random_range(1..4)).map(|_| value(rng, families, depth + 1));
            let fields = fields.collect::<Vec<_>>().join(", ");
            if rng.random_ratio(1, 5) { format!("<{{{fields}}}>") } else { format!("{{{fields}}}") }
        }
        _ => {
            let family = *families.choose(rng).unwrap();
            leaf(rng, family)
        }
    }
}

fn extension(rng: &mut impl Rng, ty: &str) -> &'static str {
    if ty.starts_with('i') { pick(rng, "zeroext signext inreg ") } else { "" }
}

fn parameter(rng: &mut impl Rng, families: &[u32]) -> String {
    if rng.random_ratio(1, 15) {
        let align = ["", "align 4", "align 16", "alignstack(16)"].choose(rng).unwrap();
        return format!("ptr byval({}) {align}", value(rng, &[0, 1], 0));
    }
    let ty = value(rng, families, 0);
    if ty.starts_with('[') && rng.random_ratio(1, 3) {
        return format!("{ty} {}", pick(rng, "alignstack(8) alignstack(16)"));
    }
    format!("{ty} {}", extension(rng, &ty))
}

/// The convention and result, and the parameters, as a `define` writes them.
pub fn random(rng: &mut impl Rng) -> (String, Vec<String>) {
    let mixes: [&[u32]; 6] =
        [&[0], &[0, 1, 1, 2], &[0, 2, 2, 3], &[4, 4, 4, 6], &[0, 5, 5, 7], &[0, 1, 2, 4, 4, 5, 7]];
    let families = mixes.choose(rng).unwrap();
    let mut parameters: Vec<_> =
        (0..rng.random_range(0..11)).map(|_| parameter(rng, families)).collect();
    let convention = pick(
        rng,
        "ccc ccc ccc ccc ccc fastcc aarch64_vector_pcs aarch64_sve_vector_pcs preserve_mostcc preserve_allcc",
    );
    if rng.random_ratio(1, 15) {
        parameters.insert(parameters.len().min(rng.random_range(0..2)), "ptr sret(i64)".into());
        return (format!("{convention} void"), parameters);
    }
    let families = mixes.choose(rng).unwrap();
    let result = value(rng, families, 0);
    (format!("{convention} {} {result}", extension(rng, &result)), parameters)
}

//! Holds the three ways of computing on integers to each other: vector kernels, the scalar
//! definition and exact arithmetic. They must give the same values and the same poison.

use num_bigint::BigUint;
use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::vector::low_mask;
use svesim_lanes::{VectorLength, junk};
use svesim_memory::Memory;

use crate::compile::wide;
use crate::intrinsics::wide::definition;
use crate::shadow::POISON;
use crate::{
    Addresses, Aliasing, Choices, Environment, Interpreter, LaneType, Leaf, Program, Shape,
};

const WIDTHS: [u32; 10] = [1, 2, 7, 8, 16, 24, 32, 33, 63, 64];
const WRAPS: [(&str, Flags); 4] = [
    ("", Flags::empty()),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("nuw nsw", Flags::NUW.union(Flags::NSW)),
];

/// Every pair of edge values and some random ones, each with a third operand.
fn inputs(bits: u32) -> Vec<[u64; 3]> {
    let (ones, width) = (low_mask(bits), u64::from(bits));
    let root = 1 << (bits / 2);
    let edges = [0, 1, 2, 3, width - 1, width, root, root - 1, ones >> 1, ones >> 2];
    let random = (0..4).map(|at| junk::word(width, at));
    let values: Vec<u64> =
        edges.into_iter().chain(random).flat_map(|value| [value & ones, !value & ones]).collect();
    let third = |a: u64, b| values[junk::word(a, b) as usize % values.len()];
    values
        .iter()
        .flat_map(|&a| values.iter().map(move |&b| (a, b)))
        .map(|(a, b)| [a, b, third(a, b)])
        .collect()
}

/// Runs an instruction on `%a`, `%b` and `%c` of type `T`, with a result of type `R`, as scalars
/// and as one long vector.
fn check(
    instruction: &str,
    (bits, result_bits): (u32, u32),
    inputs: &[[u64; 3]],
    exact: impl Fn([BigUint; 3]) -> Option<BigUint>,
) {
    for vector in [false, true].into_iter().filter(|_| !inputs.is_empty()) {
        let (lane, lanes) = (LaneType::Int(bits), if vector { inputs.len() } else { 1 });
        let shape = if vector { Shape::vector(lane, lanes) } else { Shape::scalar(lane) };
        let ty = |bits| if vector { format!("<{lanes} x i{bits}>") } else { format!("i{bits}") };
        let text = format!("define R @f(T %a, T %b, T %c) {{\n%r = {instruction}\nret R %r\n}}")
            .replace('T', &ty(bits))
            .replace('R', &ty(result_bits));
        let module = svesim_ir::parse(&text).expect(&text);
        let addresses = Addresses::new();
        let environment = Environment::new(&module, &addresses, VectorLength::MIN);
        let entry = module.functions.iter().position(|function| function.name == "f").unwrap();
        let program = Program::new(environment, entry).expect(&text);
        let (mut interpreter, mut memory) = (Interpreter::new(&program), Memory::default());
        for inputs in inputs.chunks(lanes) {
            let args = [0, 1, 2].map(|at| {
                let mut leaf = Leaf::zero(shape);
                inputs.iter().enumerate().for_each(|(lane, input)| leaf.set(lane, input[at]));
                leaf
            });
            let limits = (10, Aliasing::Ignored);
            let outcome =
                interpreter.run(&args, &mut memory, &mut Choices::source(), limits, None, None);
            let result = &outcome.result.expect(&text)[0];
            for (lane, input) in inputs.iter().enumerate() {
                let found = (result.shadow[lane] != POISON).then(|| result.get_wide(lane));
                assert_eq!(found, exact(input.map(BigUint::from)), "{input:#x?} in\n{text}");
            }
        }
    }
}

#[test]
fn binary_operations() {
    let (plain, exact) = (WRAPS[0], ("exact", Flags::EXACT));
    let groups: [(&str, &[(&str, Flags)]); 4] = [
        ("add sub mul shl", &WRAPS),
        ("udiv sdiv lshr ashr", &[plain, exact]),
        ("or", &[plain, ("disjoint", Flags::DISJOINT)]),
        ("and xor urem srem", &[plain]),
    ];
    for (bits, (names, all_flags)) in WIDTHS.into_iter().flat_map(|n| groups.map(|it| (n, it))) {
        for name in names.split(' ') {
            let (op, mut inputs) = (BinaryOp::from_name(name).unwrap(), inputs(bits));
            if name.ends_with("div") || name.ends_with("rem") {
                let overflows =
                    |a, b| name.starts_with('s') && (a, b) == (1 << (bits - 1), low_mask(bits));
                inputs.retain(|&[a, b, _]| b != 0 && !overflows(a, b));
            }
            for &(words, flags) in all_flags {
                check(&format!("{name} {words} T %a, %b"), (bits, bits), &inputs, |[a, b, _]| {
                    wide::arithmetic(op, flags, bits, a, b)
                });
            }
        }
    }
}

#[test]
fn comparisons() {
    for bits in WIDTHS {
        for name in "eq ne ugt uge ult ule sgt sge slt sle".split(' ') {
            let predicate = IntPredicate::from_name(name).unwrap();
            for (word, flags) in [WRAPS[0], ("samesign", Flags::SAMESIGN)] {
                check(
                    &format!("icmp {word} {name} T %a, %b"),
                    (bits, 1),
                    &inputs(bits),
                    |[a, b, _]| wide::compare(predicate, flags, bits, a, b),
                );
            }
        }
    }
}

#[test]
fn truncations_and_extensions() {
    for (from, to) in WIDTHS.into_iter().flat_map(|from| WIDTHS.map(|to| (from, to))) {
        let casts = match from.cmp(&to) {
            std::cmp::Ordering::Equal => continue,
            std::cmp::Ordering::Greater => WRAPS.map(|flags| ("trunc", flags)).to_vec(),
            std::cmp::Ordering::Less => {
                vec![("zext", WRAPS[0]), ("zext", ("nneg", Flags::NNEG)), ("sext", WRAPS[0])]
            }
        };
        let mut inputs = inputs(from);
        inputs.dedup_by_key(|input| input[0]);
        for (name, (words, flags)) in casts {
            check(&format!("{name} {words} T %a to R"), (from, to), &inputs, |[a, ..]| {
                wide::resize(name == "sext", flags, from, to, a)
            });
        }
    }
}

#[test]
fn intrinsics() {
    let names = "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat ucmp scmp abs ctlz cttz \
                 ctpop bitreverse bswap fshl fshr clmul pext pdep sshl.sat ushl.sat";
    for (name, bits) in names.split(' ').flat_map(|name| WIDTHS.map(|bits| (name, bits))) {
        let (signature, f) = definition(name).unwrap();
        let (forms, result): (&[_], _) = match signature {
            _ if name == "bswap" && bits % 16 != 0 => continue,
            "N>N" => (&[("T %a", None)], bits),
            "Nb>N" => (&[("T %a, i1 0", Some(0u8)), ("T %a, i1 1", Some(1))], bits),
            "NN>N" => (&[("T %a, T %b", None)], bits),
            "NN>I" => (&[("T %a, T %b", None)], 5),
            _ => (&[("T %a, T %b, T %c", None)], bits),
        };
        for (args, flag) in forms {
            check(
                &format!("call R @llvm.{name}({args})"),
                (bits, result),
                &inputs(bits),
                |[a, b, c]| {
                    Some(wide::wrap(&f(bits, [a, flag.map_or(b, BigUint::from), c])?, result))
                },
            );
        }
    }
}

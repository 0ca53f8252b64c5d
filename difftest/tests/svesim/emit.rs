//! The emitter: its code must agree with its input at every vscale.

use std::fmt::Write;

use svesim::{Options, Program, Verdict};
use svesim_ir::Function;
use svesim_oracle::{corpus, llvm, text};
use svesim_transforms::{Emitted, Target, emit};

const UNPACKED: &str = "<vscale x 2 x float>";
const DOUBLES: &str = "<vscale x 2 x double>";

/// The features that these tests' inputs name.
fn target(function: &Function) -> Target {
    let features = function.attributes.string("target-features").unwrap_or_default();
    Target {
        sve: features.contains("+sve"),
        sve2: features.contains("+sve2"),
        sve2p1: features.contains("+sve2p1"),
        sme: features.contains("+sme"),
        sme2: features.contains("+sme2"),
        i8mm: features.contains("+i8mm"),
        streaming: function.attributes.has("aarch64_pstate_sm_enabled"),
        ..Target::default()
    }
}

pub fn emitted(ir: &str) -> Emitted {
    emit(&svesim_ir::parse(ir).unwrap_or_else(|error| panic!("{error}\n{ir}")), &target)
}

pub fn assert_agrees(name: &str, ir: &str, trials: u32) -> String {
    let Emitted { text, unsupported } = emitted(ir);
    assert_eq!(unsupported, [], "{name}");
    let source = Program::from_text(name, ir).unwrap();
    let code = Program::from_text("emitted.s", &text).unwrap_or_else(|e| panic!("{name}: {e}"));
    let mut options = crate::trials_alone();
    options.trials = trials;
    let report = svesim::check(&source, &code, &options).unwrap();
    assert_eq!(report.verdict(), Verdict::Agree, "{name}\n{report}");
    text
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(corpus().join(path)).unwrap()
}

/// Adds a function whose body sets `%r`.
fn define(module: &mut String, result: &str, params: &str, body: &str) {
    let name = module.len();
    let attributes = "\"target-features\"=\"+sve\"";
    writeln!(module, "define {result} @f{name}({params}) {attributes} {{").unwrap();
    writeln!(module, "  {body}\n  ret {result} %r\n}}").unwrap();
}

/// Every operation on each legal type of one shape: scalar for `None`, or else with these lanes.
fn operations(lanes: Option<u32>) -> String {
    let of = |lane: &str| lanes.map_or(lane.into(), |n| format!("<vscale x {n} x {lane}>"));
    let (widths, floats): (Vec<u32>, &[&str]) = match lanes {
        None => (vec![1, 8, 16, 32, 33, 64], &["float", "double"]),
        Some(2) => (vec![1, 64], &["float", "double"]),
        Some(4) => (vec![1, 32], &["float"]),
        Some(lanes) => (vec![1, 128 / lanes], &[]),
    };
    let (mut module, mask) = (String::new(), of("i1"));
    let mut each = |ops: &str, result: &str, ty: &str, template: &str| {
        for op in ops.split(' ') {
            let body = template.replace("OP", op).replace('T', ty).replace('R', result);
            let (mut body, mut ty, mut result) = (body.replace('M', &mask), ty, result);
            // No signature may hold an unpacked type, so such values travel as doubles.
            if ty == UNPACKED {
                let narrow = |v| format!("%{v}.n = fptrunc {DOUBLES} %{v} to {UNPACKED}\n");
                let uses = body.replace("%a", "%a.n").replace("%b", "%b.n").replace("%c", "%c.n");
                (body, ty) = (["a", "b", "c"].map(narrow).concat() + &uses, DOUBLES);
            }
            if result == UNPACKED {
                let widen = format!("\n%r = fpext {UNPACKED} %r.n to {DOUBLES}");
                (body, result) = (body.replace("%r", "%r.n") + &widen, DOUBLES);
            }
            let params = format!("{ty} %a, {ty} %b, {ty} %c, {mask} %m, i1 %s, i8 %i");
            define(&mut module, result, &params, &body);
        }
    };
    let (binary, cast) = ("%r = OP T %a, %b", "%r = OP T %a to R");
    let calls = ["T %a", "T %a, T %b", "T %a, T %b, T %c", "T %a, i1 false"];
    let [one, two, three, flagged] = calls.map(|args| format!("%r = call R @llvm.OP({args})"));
    for &bits in &widths {
        let ty = &of(&format!("i{bits}"));
        each("add sub mul and or xor", ty, ty, binary);
        each("eq ne ugt uge ult ule sgt sge slt sle", &mask, ty, "%r = icmp OP T %a, %b");
        for &other in widths.iter().filter(|&&other| other != bits) {
            let ops = if other < bits { "trunc" } else { "zext sext" };
            each(ops, &of(&format!("i{other}")), ty, cast);
        }
        for float in floats {
            each("uitofp sitofp", &of(float), ty, cast);
        }
        if bits == 1 {
            continue;
        }
        let constant = |n: i32| lanes.map_or(n.to_string(), |_| format!("splat (i{bits} {n})"));
        let limited = |ops: &str, n| format!("%n = {ops} T %b, {}\n%r = OP T %a, %n", constant(n));
        each("shl lshr ashr", ty, ty, &limited("and", 7));
        each("udiv sdiv urem srem", ty, ty, &limited("or", 2));
        each("smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat", ty, ty, &two);
        each("abs ctlz cttz", ty, ty, &flagged);
        each(if bits % 16 == 0 { "ctpop bitreverse bswap" } else { "ctpop" }, ty, ty, &one);
        for (field, result) in [ty, &mask].into_iter().enumerate().filter(|_| lanes.is_none()) {
            let call = "%o = call {T, i1} @llvm.OP.with.overflow(T %a, T %b)";
            let template = format!("{call}\n%r = extractvalue {{T, i1}} %o, {field}");
            each("uadd usub umul sadd ssub smul", result, ty, &template);
        }
        if bits.is_power_of_two() {
            each("fshl fshr", ty, ty, &three);
        }
    }
    for float in floats {
        let ty = &of(float);
        let predicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
        each(predicates, &mask, ty, "%r = fcmp OP T %a, %b");
        each("fadd fsub fmul fdiv", ty, ty, binary);
        each("fneg", ty, ty, "%r = OP T %a");
        each("fabs sqrt floor ceil trunc round roundeven rint nearbyint", ty, ty, &one);
        each("minnum maxnum minimum maximum copysign", ty, ty, &two);
        if lanes.is_none() {
            let classes = "1 2 4 8 16 32 64 128 256 512 519";
            each(classes, &mask, ty, "%r = call i1 @llvm.is.fpclass(T %a, i32 OP)");
        }
        each("fma fmuladd", ty, ty, &three);
        each("fptoui fptosi", &of(&format!("i{}", widths[widths.len() - 1])), ty, cast);
        for other in floats.iter().filter(|&other| other != float) {
            each(if *float == "float" { "fpext" } else { "fptrunc" }, &of(other), ty, cast);
        }
    }
    let integers = widths.iter().map(|bits| format!("i{bits}"));
    for lane in integers.chain(floats.iter().map(ToString::to_string)) {
        let ty = &of(&lane);
        each("select", ty, ty, "%r = OP M %m, T %a, T %b");
        if lanes.is_none() {
            continue;
        }
        each("select", ty, ty, "%r = OP i1 %s, T %a, T %b");
        each("vector.reverse", ty, ty, &one);
        each("vector.splice.right", ty, ty, "%r = call T @llvm.OP(T %a, T %b, i32 1)");
        each("extractelement", &lane, ty, "%n = and i8 %i, 3\n%r = OP T %a, i8 %n");
        let insert = format!("%e = extractelement T %b, i8 1\n%r = OP T %a, {lane} %e, i8 %n");
        each("insertelement", ty, ty, &format!("%n = and i8 %i, 3\n{insert}"));
        let reduce = one.replace("OP", "vector.reduce.OP");
        if lane.starts_with('i') {
            each("add and or xor smin smax umin umax", &lane, ty, &reduce);
        } else {
            each("fmin fmax", &lane, ty, &reduce);
            each("fadd", &lane, ty, &reduce.replace("(T", "(R 1.5, T"));
        }
    }
    if lanes.is_some() {
        each("experimental.cttz.elts", "i64", &mask, &flagged);
    }
    module
}

/// A loop that carries `count` each of integers, doubles, vectors and predicates, and rotates them,
/// so that its phis form cycles through registers and slots.
fn crowded(count: usize) -> String {
    let (z, p) = ("<vscale x 4 x i32>", "<vscale x 4 x i1>");
    let [mut entry, mut phis, mut exit] = [const { String::new() }; 3];
    for k in 0..count {
        let (next, after) = ((k + 1) % count, k + 1);
        writeln!(
            entry,
            "%x.{k} = mul i64 %x, {after}  %d.{k} = sitofp i64 %x.{k} to double
             %z.{k} = mul {z} %z, splat (i32 {after})  %p.{k} = icmp slt {z} %z.{k}, %y"
        )
        .unwrap();
        for (name, ty) in [("x", "i64"), ("d", "double"), ("z", z), ("p", p)] {
            writeln!(phis, "%{name}{k} = phi {ty} [%{name}.{k}, %entry], [%{name}{next}, %loop]")
                .unwrap();
        }
        writeln!(
            exit,
            "%b{k} = bitcast double %d{k} to i64  %w{k} = sub i64 %x{k}, %b{k}
             %t{k} = trunc i64 %w{k} to i32  %u{k} = insertelement {z} %z{k}, i32 %t{k}, i64 1
             %v{k} = select {p} %p{k}, {z} %u{k}, {z} %y
             %m{k} = mul {z} %s{k}, splat (i32 31)  %s{after} = add {z} %m{k}, %v{k}"
        )
        .unwrap();
    }
    format!(
        "define {z} @crowded({z} %z, {z} %y, {z} %s0, i64 %x, i3 %n) \"target-features\"=\"+sve\" {{
         entry: {entry} br label %loop
         loop: {phis} %i = phi i3 [0, %entry], [%j, %loop]
           %j = add i3 %i, 1  %done = icmp eq i3 %i, %n  br i1 %done, label %exit, label %loop
         exit: {exit} ret {z} %s{count}
         }}"
    )
}

/// The right side of each rewrite, and its name.
fn rewrites() -> Vec<(String, String)> {
    let folders = std::fs::read_dir(corpus().join("rewrites")).unwrap();
    let names = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    // These are on fixed-length vectors.
    let in_scope = names.filter(|name| !name.starts_with("extract-") && !name.contains("fixed"));
    in_scope.map(|name| (read(&format!("rewrites/{name}/good.ll")), name)).collect()
}

const SHAPES: [Option<u32>; 5] = [None, Some(2), Some(4), Some(8), Some(16)];

#[test]
fn each_operation_agrees_on_each_type() {
    for lanes in SHAPES {
        assert_agrees(&format!("{lanes:?} lanes"), &operations(lanes), 24);
    }
}

#[test]
fn the_scalar_loops_agree() {
    assert_agrees("loops.ll", &read("programs/loops.ll"), 16);
}

#[test]
fn the_vectorised_loops_agree() {
    let source = Program::from_text("loops.ll", &read("programs/loops.ll")).unwrap();
    let passes = ["vectorize", "pn-loop", "interleave", "histogram", "extract"];
    let done = svesim::transform(&source, &passes, &Options::default()).unwrap();
    let text = assert_agrees("vectorised", done.program.text(), 16);
    for instruction in ["\tsdot", "\tudot", "histcnt", "ld3b", "st3b", "whilelo pn", "pext"] {
        assert!(text.contains(instruction), "no `{instruction}`");
    }
}

#[test]
fn calls_variables_and_intrinsics_agree() {
    assert_agrees("scalar.ll", &read("emit/scalar.ll"), 48);
    assert_agrees("sve.ll", &read("emit/sve.ll"), 32);
}

#[test]
fn the_rewrites_agree_and_keep_their_instructions() {
    let all: String = rewrites().iter().map(|(ir, name)| assert_agrees(name, ir, 24)).collect();
    let wanted = ["whilelo pn", "pext p", "pext {", "z3.b }, pn", "histcnt", "ld2w", "st2w"];
    for instruction in wanted.into_iter().chain(["\tudot", "usdot"]) {
        assert!(all.contains(instruction), "no `{instruction}`");
    }
}

#[test]
fn every_register_file_spills() {
    // The larger frame is beyond the reach of an immediate offset.
    for (count, far) in [(14, false), (120, true)] {
        let text = assert_agrees("crowded", &crowded(count), 8);
        assert!(["str z0", "str p0", "str x", "str d0"].iter().all(|spill| text.contains(spill)));
        assert!(!far || text.contains("str z0, [x16]"));
    }
}

#[test]
fn what_is_unsupported_is_named_and_stops_nothing_else() {
    let ir = read("emit/unsupported.ll");
    let Emitted { text, unsupported } = emitted(&ir);
    let wanted: Vec<_> = ir.lines().filter_map(|l| l.strip_prefix("; unsupported: ")).collect();
    assert_eq!(unsupported.len(), wanted.len(), "{unsupported:#?}");
    for ((function, what), wanted) in unsupported.iter().zip(wanted) {
        assert!(what.contains(wanted), "@{function}: {what}");
        assert!(!text.contains(&format!("{function}:")));
    }
    assert!(text.contains("supported:"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_mc_assembles_it_with_no_features_given() {
    let files = ["programs/loops.ll", "emit/scalar.ll", "emit/sve.ll"].map(read);
    let rewrites = rewrites().into_iter().map(|(ir, _)| ir);
    for ir in rewrites.chain(files).chain(SHAPES.map(operations)).chain([crowded(120)]) {
        text(llvm("llvm-mc").args(["-triple=aarch64", "-o", "/dev/null"]), &emitted(&ir).text);
    }
}

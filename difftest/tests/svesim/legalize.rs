//! The emitter's first step. Each template of `corpus/legalize/` is tried at many types, and both
//! its legal IR and its assembly must agree with it.

use svesim::{Program, Verdict};
use svesim_ir::{CastOp, Function, Op, Type};
use svesim_oracle::corpus;
use svesim_transforms::Target;

fn target() -> Target {
    Target { sve: true, sve2: true, sve2p1: true, i8mm: true, ..Target::default() }
}

fn legalized(text: &str) -> Result<String, String> {
    let mut module = svesim_ir::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    for index in 0..module.functions.len() {
        if !module.functions[index].is_declaration() {
            svesim_transforms::legalize(&mut module, index, target())?;
            assert_legal(&module.functions[index]);
        }
    }
    Ok(module.to_string())
}

fn assert_legal(function: &Function) {
    for (id, inst) in function.instructions() {
        let text = function.display_inst(id).to_string();
        let gone =
            ["vector.insert", "vector.extract", "interleave", "partial.reduce", "fsh", "rem <"];
        assert!(!inst.ty.is_vector() || !gone.iter().any(|name| text.contains(name)), "{text}");
        let Some((lanes, _)) = inst.ty.shape() else { continue };
        let bits = lanes * inst.ty.scalar_bits().unwrap();
        let may_be_narrow = inst.ty.scalar().is_float()
            || *inst.ty.scalar() == Type::I1
            || matches!(
                inst.op,
                Op::Load { .. } | Op::Cast { op: CastOp::Trunc | CastOp::Bitcast, .. }
            )
            || text.contains("@llvm.masked.");
        assert!(lanes <= 16 && (bits == 128 || bits < 128 && may_be_narrow), "{text}");
    }
}

fn assert_agrees(source: &str, target: &str) {
    let mut options = crate::trials_alone();
    options.trials = 6;
    let [from, to] = [source, target].map(|text| {
        Program::from_text("generated", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
    });
    let report = svesim::check(&from, &to, &options).unwrap();
    assert_eq!(report.verdict(), Verdict::Agree, "{report}\n{source}\n{target}");
}

/// Every choice of a value for each `; for NAME: a, b` line of a template.
fn instances(template: &str) -> Vec<String> {
    let mut all = vec![template.to_owned()];
    for (name, values) in
        template.lines().filter_map(|it| it.strip_prefix("; for ")?.split_once(": "))
    {
        let choose = |text: &String| -> Vec<String> {
            values.split(", ").map(|value| text.replace(&format!("${name}"), value)).collect()
        };
        all = all.iter().flat_map(choose).collect();
    }
    all
}

fn check_templates(file: &str) {
    let templates = std::fs::read_to_string(corpus().join("legalize").join(file)).unwrap();
    for text in templates.split("\n\n").skip(1).flat_map(instances) {
        let text = text.replace("<~", "<vscale x ");
        let text = format!("{text}\nattributes #0 = {{ \"target-features\"=\"+sve2p1,+i8mm\" }}\n");
        let comments = |key| text.lines().filter_map(move |line| line.strip_prefix(key));
        if let Some(reason) = comments("; unsupported: ").next() {
            assert!(legalized(&text).unwrap_err().contains(reason), "{text}");
            continue;
        }
        let emitted = svesim_transforms::emit(&svesim_ir::parse(&text).unwrap(), &|_| target());
        assert_eq!(emitted.unsupported, [], "{text}");
        assert_agrees(&text, &emitted.text);
        // No IR says where such a signature's pieces are.
        if comments("; assembly only").next().is_some() {
            continue;
        }
        let legal = legalized(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        comments("; has: ").for_each(|wanted| assert!(legal.contains(wanted), "{text}\n{legal}"));
        assert_agrees(&text, &legal);
    }
}

#[test]
fn arithmetic_is_split_and_promoted() {
    check_templates("arithmetic.txt");
}

#[test]
fn casts_cross_registers() {
    check_templates("casts.txt");
}

#[test]
fn lanes_move_between_registers() {
    check_templates("lanes.txt");
}

#[test]
fn accesses_keep_their_masks_and_order() {
    check_templates("memory.txt");
}

#[test]
fn reductions_take_every_part() {
    check_templates("reductions.txt");
}

#[test]
fn fixed_and_odd_vectors_go_lane_by_lane() {
    check_templates("shapes.txt");
}

#[test]
fn signatures_are_read_and_written_piece_by_piece() {
    check_templates("signatures.txt");
}

#[test]
fn the_rest_is_refused_by_name() {
    check_templates("unsupported.txt");
}

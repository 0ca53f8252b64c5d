//! The elements that a vector loop leaves are dropped, repeated or overrun.

use super::body::{Binary, Body, Edit, Inst, indented};
use super::{Aim, Found};

type Edits = Vec<(&'static str, Edit)>;

pub(super) fn plants(body: &Body) -> Vec<Found> {
    let mut edits = bounds(body);
    for inst in &body.insts {
        edits.extend(resumes(body, inst).into_iter().flatten());
        if let Some(Binary { op: "eq", ty, lhs, rhs }) = inst.comparison()
            && inst.is_named("cmp.n")
            && !inst.is_named("cmp.not")
        {
            let near = format!(
                "%plant.left = sub {ty} {lhs}, {rhs}\n%plant = add {ty} %plant.left, 1\n\
                 icmp ult {ty} %plant, 3"
            );
            edits.push(("tail never run", inst.becomes("or i1 true, true")));
            edits.push(("empty tail run", inst.becomes("or i1 false, false")));
            edits.push(("tail of one dropped", inst.becomes(&near)));
        }
        if let Some((bound, ty)) = inst.lane_mask_bound().filter(|it| it.0.starts_with('%')) {
            for (guise, by) in [("mask one lane short", -1), ("mask one lane long", 1)] {
                let code = format!("%plant = add {ty} {bound}, {by}");
                edits.push((guise, inst.using(&code, bound, "%plant")));
            }
        }
    }
    edits.into_iter().map(|(guise, edit)| (guise, Aim::Edges, edit)).collect()
}

fn bounds(body: &Body) -> Edits {
    let mut edits = Vec::new();
    for it in body.loops() {
        let Some((inst, Binary { ty, lhs, rhs, .. })) = it.exit_test() else { continue };
        let ends_at = |how: &str, test: &str| {
            inst.becomes(&format!("%plant = {how}\nicmp {test} {ty} {lhs}, %plant"))
        };
        let resumed = |phi: &Inst| {
            let from = phi.phi().into_iter().flat_map(|it| it.incoming);
            from.filter_map(|it| body.definition(it.0)).any(|it| resumes(body, it).is_some())
        };
        if let Some((_, step)) = it.step().filter(|_| it.is_vector()) {
            edits.push(("one vector too many", ends_at(&format!("add {ty} {rhs}, {step}"), "eq")));
            edits.push(("one vector too few", ends_at(&format!("sub {ty} {rhs}, {step}"), "sge")));
        } else if rhs.starts_with('%') && it.0.iter().any(resumed) {
            edits.push(("tail one too long", ends_at(&format!("add {ty} {rhs}, 1"), "eq")));
            edits.push(("tail one too short", ends_at(&format!("sub {ty} {rhs}, 1"), "sge")));
        }
    }
    edits
}

/// None unless `inst` is a phi that takes up a value where a vector loop left it.
fn resumes(body: &Body, inst: &Inst) -> Option<Edits> {
    let phi = inst.phi()?;
    let is_after =
        |block: &str| block.contains("middle.block") || block.contains("epilog.iter.check");
    let is_resume =
        inst.name.contains(".ph") || inst.name.contains("resume") || inst.is_named("bc.");
    let start = phi.incoming.iter().find(|it| !is_after(it.1)).filter(|_| is_resume)?.0;
    let mut edits = Vec::new();
    for (value, block) in phi.incoming.iter().filter(|it| is_after(it.1)) {
        let end = body.blocks().find(|it| it[0].block == *block)?.last()?;
        let taking = |new: &str| {
            let line = inst
                .whole
                .replace(&format!("[ {value}, %{block} ]"), &format!("[ {new}, %{block} ]"));
            Edit::default().with(inst.line, line)
        };
        edits.push(("resumes from the start", taking(start)));
        for (guise, by) in [("resumes one higher", 1), ("resumes one lower", -1)] {
            let code = match phi.ty {
                "ptr" => {
                    let bytes = by * i64::from(body.element_bytes());
                    format!("%plant = getelementptr i8, ptr {value}, i64 {bytes}")
                }
                "i32" | "i64" => format!("%plant = add {} {value}, {by}", phi.ty),
                _ => continue,
            };
            edits.push((guise, taking("%plant").with(end.line, indented(&code) + end.whole)));
        }
    }
    Some(edits).filter(|it| !it.is_empty())
}

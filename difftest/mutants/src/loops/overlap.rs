//! Run-time overlap checks that let through buffers which they should not.
//!
//! LLVM has two forms: a distance that must be at least a window, and two ranges that must be apart.

use super::body::{Body, Inst};
use super::{Aim, Found};

pub(super) fn plants(body: &Body) -> Vec<Found> {
    let mut edits = Vec::new();
    let element = body.element_bytes();
    for inst in &body.insts {
        if inst.is_named("diff.check")
            && let Some((distance, window)) = less_and_more(inst)
        {
            let within = |window| format!("icmp ult i64 {distance}, {window}");
            let changed =
                |how| inst.becomes(&format!("%plant = {how}\n{}", within("%plant".into())));
            edits.push((
                "window one element short",
                changed(format!("sub i64 {window}, {element}")),
            ));
            edits.push(("window half as wide", changed(format!("lshr i64 {window}, 1"))));
            edits.push(("one pair unchecked", inst.becomes("or i1 false, false")));
            if let Some(fixed) = body.without_vscale(window) {
                edits.push(("window without vscale", inst.becomes(&within(fixed.to_string()))));
            }
        }
        if inst.is_named("found.conflict")
            && let Some(both) = inst.binary()
        {
            edits.push(("one pair unchecked", inst.becomes("or i1 false, false")));
            for (this, other) in [(both.lhs, both.rhs), (both.rhs, both.lhs)] {
                if let Some(bound) = body.definition(this)
                    && let Some((other_start, end)) = less_and_more(bound)
                    && let Some((start, _)) = body.definition(other).and_then(less_and_more)
                {
                    let ends_at = |code: &str, offset: &str| {
                        format!(
                            "{code}%plant = getelementptr i8, ptr {end}, i64 {offset}\n\
                             %plant.bound = icmp ult ptr {other_start}, %plant\n\
                             and i1 %plant.bound, {other}"
                        )
                    };
                    let half = format!(
                        "%plant.start = ptrtoint ptr {start} to i64\n\
                         %plant.end = ptrtoint ptr {end} to i64\n\
                         %plant.back = sub i64 %plant.start, %plant.end\n\
                         %plant.half = ashr i64 %plant.back, 1\n"
                    );
                    let short = ends_at("", &format!("-{element}"));
                    edits.push(("range one element short", inst.becomes(&short)));
                    edits
                        .push(("range half as long", inst.becomes(&ends_at(&half, "%plant.half"))));
                }
            }
        }
    }
    edits.into_iter().map(|(guise, edit)| (guise, Aim::Overlap, edit)).collect()
}

/// The operands of an unsigned test that one is less than the other, whichever way it is written.
fn less_and_more<'t>(inst: &Inst<'t>) -> Option<(&'t str, &'t str)> {
    let test = inst.comparison()?;
    match test.op {
        "ult" => Some((test.lhs, test.rhs)),
        "ugt" => Some((test.rhs, test.lhs)),
        _ => None,
    }
}

//! Accumulators and indices that are kept in too narrow a type.

use super::body::{Body, Edit, Inst, Loop, indented, lane, lane_bits, renamed};
use super::{Aim, Found};

pub(super) fn plants(body: &Body) -> Vec<Found> {
    body.loops().flat_map(|it| [accumulators(body, it), indices(it)]).flatten().collect()
}

fn accumulators(body: &Body, it: Loop) -> Vec<Found> {
    let mut found = Vec::new();
    for (phi, ty, next) in it.carried() {
        let is_sum = next.text.contains("partial.reduce.add")
            || next.binary().is_some_and(|add| {
                add.op == "add" && [add.lhs, add.rhs].iter().all(|of| it.definition(of).is_some())
            });
        if lane(ty) == "double" && (next.text.contains("fadd") || next.text.contains("fmuladd")) {
            let narrow = ty.replace("double", "float");
            let code = format!(
                "%plant = fptrunc {ty} %plant.old to {narrow}\nfpext {narrow} %plant to {ty}"
            );
            found.push(("double sum in a float", Aim::Sums, next.then(&code)));
        } else if is_sum && phi.is_named("vec.phi") {
            found.extend(
                narrowed(it, next, ty).map(|edit| ("narrow lanes of a sum", Aim::Sums, edit)),
            );
        } else if is_sum && !it.is_vector() {
            found.extend(narrowed(it, next, ty).map(|edit| ("narrow scalar sum", Aim::Sums, edit)));
        }
    }
    let after = it.0[it.0.len() - 1];
    let totals = body.insts.iter().filter(|inst| {
        inst.text.contains("@llvm.vector.reduce.add") && after.uses(&format!("%{}", inst.block))
    });
    for total in totals.filter(|total| total.block != it.label()) {
        let ty = total.text.split(" @").next().map_or("", lane);
        found
            .extend(narrowed(it, total, ty).map(|edit| ("narrow total of lanes", Aim::Sums, edit)));
    }
    found
}

/// `inst` passed through each narrower type that still holds an element, so that short inputs of
/// small values come out right.
fn narrowed(it: Loop, inst: &Inst, ty: &str) -> impl Iterator<Item = Edit> {
    let has = |text: &str| it.0.iter().any(|inst| inst.text.contains(text));
    let only_counts = has("ctpop") || has("zext i1 ") || has("x i1> %") && !has("mul ");
    let loaded = it.0.iter().filter_map(|inst| {
        inst.loaded_vector().or_else(|| inst.text.strip_prefix("load ")?.split(',').next())
    });
    let element = if only_counts { 0 } else { loaded.filter_map(lane_bits).max().unwrap_or(0) };
    let extend = if has("sext ") { "sext" } else { "zext" };
    let wide = lane_bits(ty).unwrap_or(0);
    [8, 16, 32].into_iter().filter(move |&bits| element < bits && bits < wide).map(move |bits| {
        let narrow = ty.replace(lane(ty), &format!("i{bits}"));
        inst.then(&format!(
            "%plant = trunc {ty} %plant.old to {narrow}\n{extend} {narrow} %plant to {ty}"
        ))
    })
}

/// The loop still counts in full width and so still ends, but its addresses wrap.
fn indices(it: Loop) -> Vec<Found> {
    let mut found = Vec::new();
    let is_index = |phi: &Inst| ["index", "indvars.iv", "i."].iter().any(|stem| phi.is_named(stem));
    for (phi, _, next) in it.carried().filter(|(phi, ty, _)| is_index(phi) && *ty == "i64") {
        let is_user = |inst: &&Inst| {
            inst.uses(phi.name) && inst.line != next.line && !inst.text.starts_with("icmp")
        };
        let users = Vec::from_iter(it.0.iter().filter(|inst| inst.phi().is_none()).filter(is_user));
        let Some(first) = users.first() else { continue };
        for (guise, bits, extend, limit) in [
            ("index in 8 bits", 8, "zext", 1 << 8),
            ("index in 16 bits, signed", 16, "sext", 1 << 15),
            ("index in 16 bits", 16, "zext", 1 << 16),
        ] {
            let code = indented(&format!(
                "%plant.low = trunc i64 {} to i{bits}\n%plant = {extend} i{bits} %plant.low to i64",
                phi.name
            ));
            let edit = users.iter().fold(Edit::default(), |edit, user| {
                let line = renamed(user.whole, |word| (word == phi.name).then(|| "%plant".into()));
                edit.with(
                    user.line,
                    if user.line == first.line { code.clone() + &line } else { line },
                )
            });
            found.push((guise, Aim::Past(limit), edit));
        }
    }
    found
}

//! A second copy of a vector loop, which only large counts reach and which is slightly wrong.

use super::body::{Body, Edit, Inst, Loop, lane, renamed};
use super::{Aim, Found};

const THRESHOLDS: [u32; 14] =
    [256, 512, 1000, 1024, 2048, 4096, 5000, 8192, 16384, 24576, 32768, 65536, 100_000, 131_072];

pub(super) fn plants(body: &Body) -> Vec<Found> {
    let mut found = Vec::new();
    for it in body.loops().filter(|it| it.label().starts_with("vector.body")) {
        let bound = it.exit_test().map(|(_, test)| (test.rhs, test.ty));
        let Some((count, ty)) = bound.or_else(|| it.0.iter().find_map(Inst::lane_mask_bound))
        else {
            continue;
        };
        if !count.starts_with('%') || it.definition(count).is_some() {
            continue;
        }
        for (guise, fault) in faults(it) {
            for least in THRESHOLDS {
                let edit = with_copy(body, it, &format!("icmp uge {ty} {count}, {least}"), &fault);
                found.extend(edit.map(|edit| (guise, Aim::Past(least), edit)));
            }
        }
    }
    found
}

fn faults(it: Loop) -> Vec<(&'static str, Edit)> {
    let mut faults = Vec::new();
    if let (Some((inst, test)), Some((_, step))) = (it.exit_test(), it.step()) {
        let (ty, index, bound) = (test.ty, test.lhs, test.rhs);
        let code = format!("%plant = sub {ty} {bound}, {step}\nicmp uge {ty} {index}, %plant");
        faults.push(("large counts end a step early", inst.becomes(&code)));
    }
    if let Some((load, ty)) = it.0.iter().find_map(|inst| Some((inst, inst.loaded_vector()?))) {
        let lane = lane(ty);
        let code = format!(
            "%plant = extractelement {ty} %plant.old, i64 0\n\
             insertelement {ty} %plant.old, {lane} %plant, i64 1"
        );
        faults.push(("large counts repeat a lane", load.then(&code)));
    }
    faults
}

/// Puts a copy with `fault` beside the loop, chooses it if `test` holds, and joins the results.
fn with_copy(body: &Body, it: Loop, test: &str, fault: &Edit) -> Option<Edit> {
    let (first, last, label) = (it.0[0], it.0[it.0.len() - 1], format!("%{}", it.label()));
    let entries = first.phi()?.incoming;
    let entry = entries.iter().find(|from| from.1 != it.label()).filter(|_| entries.len() == 2)?.1;
    let exit = last.text.split(", label ").skip(1).find(|to| *to != label)?;
    let rewired = |word: &str| match word {
        _ if word.strip_prefix('%') == Some(entry) => Some("%plant.choose".to_owned()),
        _ => (word == exit).then(|| "%plant.join".to_owned()),
    };
    let is_own = |word: &str| word.starts_with('%') && it.definition(word).is_some();
    let copied = |word: &str| format!("%large.{}", &word[1..]);

    let (mut edit, mut copy) = (Edit::default(), String::new());
    for inst in it.0 {
        edit = edit.with(inst.line, renamed(inst.whole, rewired));
        let line = fault.line(inst.line).unwrap_or(inst.whole);
        let new = |word: &str| (word == label || is_own(word)).then(|| copied(word));
        copy += &(renamed(line, |word| new(word).or_else(|| rewired(word))) + "\n");
    }
    let mut joins = String::new();
    for inst in it.0.iter().filter(|inst| !inst.name.is_empty()) {
        if body.insts.iter().any(|user| user.block != it.label() && user.uses(inst.name)) {
            let (name, ty) = (inst.name, result_type(it, inst)?);
            let from = format!("[ {name}, {label} ], [ {}, {} ]", copied(name), copied(&label));
            joins += &format!("  %joined.{} = phi {ty} {from}\n", &name[1..]);
        }
    }
    for inst in body.insts.iter().filter(|inst| inst.block != it.label()) {
        let block = if inst.phi().is_some() { "%plant.join" } else { "%plant.choose" };
        let line = renamed(inst.whole, |word| match word == label {
            true => Some(block.to_owned()),
            false => is_own(word).then(|| format!("%joined.{}", &word[1..])),
        });
        if line != inst.whole {
            edit = edit.with(inst.line, line);
        }
    }
    let added = format!(
        "{}\nplant.choose:\n  %plant.large = {test}\n  \
         br i1 %plant.large, label {}, label {label}\n\
         large.{}:\n{copy}plant.join:\n{joins}  br label {exit}",
        renamed(last.whole, rewired),
        copied(&label),
        it.label(),
    );
    Some(edit.with(last.line, added))
}

/// Known only for what the loop carries, which is nearly all that outlives one.
fn result_type<'t>(it: Loop<'_, 't>, inst: &Inst) -> Option<&'t str> {
    it.carried().find(|(phi, _, next)| [phi.line, next.line].contains(&inst.line)).map(|it| it.1)
}

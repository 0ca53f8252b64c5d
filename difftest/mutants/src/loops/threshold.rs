//! Tests of a count that send it down the wrong path.

use super::body::{Binary, Body};
use super::{Aim, Found};

pub(super) fn plants(body: &Body) -> Vec<Found> {
    let mut edits = Vec::new();
    for inst in &body.insts {
        let Some(Binary { op, ty, lhs, rhs }) = inst.comparison() else { continue };
        if inst.is_named("min.iters.check") || inst.is_named("min.epilog.iters.check") {
            let is_first = op.starts_with("ug") && rhs.starts_with('%');
            let least = if is_first { lhs } else { rhs };
            let against = |least: &str| match is_first {
                true => format!("icmp {op} {ty} {least}, {rhs}"),
                false => format!("icmp {op} {ty} {lhs}, {least}"),
            };
            let changed = |how| {
                inst.becomes(&format!("%plant = {how} {ty} {least}, 1\n{}", against("%plant")))
            };
            edits.push(("least count one too low", changed("sub")));
            edits.push(("least count halved", changed("lshr")));
            if let Some(fixed) = body.without_vscale(least) {
                edits.push((
                    "least count without vscale",
                    inst.becomes(&against(&fixed.to_string())),
                ));
            }
        } else if body.is_parameter(lhs) {
            let test = match (op, rhs) {
                ("sgt", "0") => format!("icmp sgt {ty} {lhs}, 1"),
                ("slt", "1") => format!("icmp slt {ty} {lhs}, 2"),
                ("eq", "0") => format!("icmp ult {ty} {lhs}, 2"),
                _ => continue,
            };
            edits.push(("one taken for none", inst.becomes(&test)));
        }
    }
    edits.into_iter().map(|(guise, edit)| (guise, Aim::Edges, edit)).collect()
}

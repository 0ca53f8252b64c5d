//! Steps that do not follow the vector length, and strides that are misjudged.

use super::body::{Binary, Body};
use super::{Aim, Found};

pub(super) fn plants(body: &Body) -> Vec<Found> {
    let mut edits = Vec::new();
    for it in body.loops().filter(|it| it.is_vector()) {
        if let Some((next, step)) = it.step()
            && let Some(fixed) = body.without_vscale(step)
        {
            edits.push(("step without vscale", next.using("", step, &fixed.to_string())));
            let lanes = i64::from(16 / body.element_bytes());
            if lanes != fixed {
                edits.push(("step of 128 bits", next.using("", step, &lanes.to_string())));
            }
            for (guise, most) in [("step stops at 512 bits", 4), ("step stops at 1024 bits", 8)] {
                let (ty, most) = (next.binary().map_or("i64", |add| add.ty), most * fixed);
                let code = format!(
                    "%plant.fits = icmp ult {ty} {step}, {most}\n\
                     %plant = select i1 %plant.fits, {ty} {step}, {ty} {most}"
                );
                edits.push((guise, next.using(&code, step, "%plant")));
            }
        }
        for inst in it.0.iter().filter(|inst| inst.text.starts_with("getelementptr")) {
            if let Some(offset) = inst.text.rsplit(' ').next()
                && let Some(fixed) = body.without_vscale(offset)
            {
                edits.push(("offset without vscale", inst.using("", offset, &fixed.to_string())));
            }
        }
    }
    for inst in &body.insts {
        if let Some(Binary { op: op @ ("eq" | "ne"), ty, lhs, rhs: "1" }) = inst.comparison()
            && (inst.is_named("ident.check") || body.is_parameter(lhs) && lhs.starts_with("%inc"))
        {
            for (guise, other) in [
                ("stride 2 taken for 1", 2),
                ("stride 0 taken for 1", 0),
                ("stride -1 taken for 1", -1),
            ] {
                let join = if op == "eq" { "or" } else { "and" };
                let code =
                    format!("%plant = icmp {op} {ty} {lhs}, {other}\n{join} i1 %plant.old, %plant");
                edits.push((guise, inst.then(&code)));
            }
        }
        if let Some(rest) = inst.text.strip_prefix("sext i32 ")
            && inst.is_named("idx.ext")
        {
            edits.push(("stride taken as unsigned", inst.becomes(&format!("zext i32 {rest}"))));
        }
    }
    edits.into_iter().map(|(guise, edit)| (guise, Aim::Edges, edit)).collect()
}

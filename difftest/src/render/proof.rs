//! What has been proved of a function, in words.

use crate::report::{FunctionReport, Proof, VscaleReport};

impl FunctionReport {
    /// One for each run of vscales that have the same, and one for the assumptions.
    pub(crate) fn proof_lines(&self) -> Vec<String> {
        let are_alike = |a: &VscaleReport, b: &VscaleReport| {
            (a.proof, a.bound, &a.proof_reason) == (b.proof, b.bound, &b.proof_reason)
        };
        let line = |rows: &[VscaleReport]| {
            let vscales = Vec::from_iter(rows.iter().map(|it| it.vscale.to_string())).join(", ");
            match (rows[0].proof, rows[0].bound, &rows[0].proof_reason) {
                (Proof::Proved, ..) => Some(format!("proved for every input at vscale {vscales}")),
                (_, Some(bound), _) => {
                    Some(format!("proved for up to {bound} trips of each loop at vscale {vscales}"))
                }
                (_, _, Some(reason)) if rows.len() == self.vscales.len() => {
                    Some(format!("not proved: {reason}"))
                }
                (_, _, reason) => {
                    Some(format!("not proved at vscale {vscales}: {}", reason.as_ref()?))
                }
            }
        };
        let assumptions = (!self.assumptions.is_empty())
            .then(|| format!("assuming: {}", self.assumptions.join("; ")));
        self.vscales.chunk_by(are_alike).filter_map(line).chain(assumptions).collect()
    }
}

//! What a report says of a function's contract.

use crate::report::FunctionReport;

impl FunctionReport {
    /// The contract itself, the worst error under it, and what it lacks.
    pub(crate) fn contract_lines(&self) -> Vec<String> {
        let contract =
            (!self.contract.is_empty()).then(|| format!("contract: {}", self.contract.join(" ")));
        let worst =
            self.worst_error.as_ref().map(|it| match it.source.as_ref().zip(it.target.as_ref()) {
                Some((source, target)) => format!(
                    "worst error: {} ulp, where the source gives {source} and the target {target}",
                    it.ulp
                ),
                None => format!("worst error: {} ulp", it.ulp),
            });
        let remedy =
            self.would_agree_with.iter().map(|it| format!("help: it would agree with {it}"));
        contract.into_iter().chain(worst).chain(remedy).collect()
    }
}

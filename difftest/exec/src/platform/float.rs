//! The floating-point environment of `strictfp` code, which its callees and its caller can see.

use svesim_interp::platform::{Observed, Raised};
use svesim_lanes::float::Exceptions;
use svesim_lanes::{Fpcr, Rounding};

use super::Platform;

/// Each part is `None` where it is not compared.
#[derive(Clone, Copy, Default)]
pub(crate) struct FloatEnvironment {
    pub fpcr: Option<Fpcr>,
    pub raised: Option<Raised>,
}

pub(super) fn mode_name(fpcr: Fpcr) -> &'static str {
    match fpcr.rounding() {
        Rounding::TowardPositive => "upward",
        Rounding::TowardNegative => "downward",
        Rounding::TowardZero => "toward zero",
        Rounding::TiesToEven | Rounding::TiesAway => "to nearest",
    }
}

impl FloatEnvironment {
    pub fn of_ir(observed: &Observed, platform: &Platform) -> Self {
        Self {
            fpcr: observed.fpcr.or(platform.fpcr),
            raised: platform.compares_exceptions.then_some(observed.raised),
        }
    }

    pub fn give_to_ir(self, observed: &mut Observed) {
        observed.fpcr = self.fpcr.or(observed.fpcr);
        observed.raised = self.raised.unwrap_or(observed.raised);
    }

    /// As a callee leaves it that clears the exceptions, and sets `mode` if there is one.
    pub fn renewed(self, mode: Option<Fpcr>) -> Self {
        Self { fpcr: mode.or(self.fpcr), raised: self.raised.map(|_| Raised::default()) }
    }

    /// How a target's is unlike this one, as a phrase.
    pub fn unlike(self, target: Self) -> Option<String> {
        if let Some((ours, theirs)) = self.fpcr.zip(target.fpcr).filter(|it| it.0 != it.1) {
            let [ours, theirs] = [ours, theirs].map(mode_name);
            return Some(format!(
                "leaves the rounding mode {theirs}, where the source leaves it {ours}"
            ));
        }
        let (ours, theirs) = self.raised.zip(target.raised)?;
        match (theirs.perhaps.without(ours.perhaps), ours.surely.without(theirs.surely)) {
            (Exceptions::NONE, Exceptions::NONE) => None,
            (Exceptions::NONE, lost) => {
                Some(format!("omits a floating-point exception that the source raises: {lost}"))
            }
            (extra, _) => {
                Some(format!("raises a floating-point exception that the source does not: {extra}"))
            }
        }
    }
}

//! What each side's fast-math means, given the other side.

use svesim_analysis::Survey;
use svesim_exec::Engine;
use svesim_interp::Stance;
use svesim_ir::Flags;
use svesim_machine::Float;

/// Settles how a source and its target read their flags.
pub(crate) fn take_stances(source: &mut Engine, target: &mut Engine) {
    if source.fast_math().or(target.fast_math()).is_none() {
        return;
    }
    // Where the source has a flag throughout, a hostile target could show nothing.
    let shared = source.fast_math().map_or(Flags::empty(), |it| it.anywhere & it.everywhere);
    // A target with no square root of its own may have any approximation of one.
    let exact_roots =
        !target.computes(Float::ReciprocalRootEstimate) && target.computes(Float::SquareRoot);
    let exact_quotients = !target.computes(Float::ReciprocalEstimate)
        && (exact_roots || !source.computes(Float::SquareRoot));
    let stance = Stance { hostile: Flags::FAST - shared, exact_roots, exact_quotients };
    source.set_stance(stance);
    target.set_stance(stance);
}

//! What each side's fast-math means, given the other side.

use svesim_interp::{FastMath, Stance};
use svesim_ir::{Flags, Op};

use super::{Engine, Kind, Place};

impl Engine<'_> {
    pub fn fast_math(&self) -> Option<&FastMath> {
        self.ir()?.fast_math.as_ref()
    }

    /// Whether it has flags under which a result that rounds is open.
    pub fn may_be_rewritten(&self) -> bool {
        let rewrites = Flags::REASSOC | Flags::ARCP | Flags::AFN;
        self.fast_math().is_some_and(|it| it.anywhere.intersects(rewrites))
    }

    /// Whether the name of an instruction or a callee holds one of these.
    fn uses(&self, parts: &[&str]) -> bool {
        let fits = |name: &str| parts.iter().any(|part| name.contains(part));
        let mut places = self.blocks.iter().flat_map(|block| self.block_places(block));
        places.any(|place| match (self.instruction(place), &self.kind, place) {
            (Some((_, inst)), ..) => {
                matches!(&inst.op, Op::Call(call) if call.name().is_some_and(fits))
            }
            (_, Kind::Machine(function), Place::Machine(pc)) => fits(&function.text(pc)),
            _ => false,
        })
    }

    /// Settles how this source and its target read their flags.
    pub fn take_stances(&mut self, target: &mut Self) {
        if self.fast_math().or(target.fast_math()).is_none() {
            return;
        }
        // Where the source has a flag throughout, a hostile target could show nothing.
        let shared = self.fast_math().map_or(Flags::empty(), |it| it.anywhere & it.everywhere);
        // A target with no square root of its own may have any approximation of one.
        let exact_roots = !target.uses(&["frsqrte"]) && target.uses(&["sqrt"]);
        let exact_quotients = !target.uses(&["frecpe"]) && (exact_roots || !self.uses(&["sqrt"]));
        let stance = Stance { hostile: Flags::FAST - shared, exact_roots, exact_quotients };
        for engine in [self, target] {
            if let Kind::Ir(svesim_interp::Program { fast_math: Some(it), .. }) = &mut engine.kind {
                it.stance = stance;
            }
        }
    }
}

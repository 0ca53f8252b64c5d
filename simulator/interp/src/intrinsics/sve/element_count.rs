//! Counting lanes by a pattern or a predicate, and stepping by the count with saturation.

use svesim_lanes::integer::{IntBinary, Reduction};
use svesim_lanes::{ElementSize, pattern_count};

use super::{SVE, resolved};
use crate::compile::{Compiled, Compiler};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

/// The last letter of a mnemonic, for each element size.
const SIZES: [&str; 4] = ["b", "h", "w", "d"];

const STEPS: [(&str, IntBinary); 4] = [
    ("sqinc", IntBinary::Sqadd),
    ("uqinc", IntBinary::Uqadd),
    ("sqdec", IntBinary::Sqsub),
    ("uqdec", IntBinary::Uqsub),
];

fn size_named(letter: &str) -> Option<ElementSize> {
    ElementSize::from_log2(SIZES.iter().position(|&size| size == letter)? as u32)
}

/// How many of `lanes` lanes the pattern in argument `at` names.
pub(super) fn patterned(call: &Intrinsic, at: usize, lanes: usize) -> Compiled<usize> {
    Ok(pattern_count(call.immediate_within(at, 0..=31)? as u32, lanes))
}

impl Compiler<'_> {
    pub(super) fn sve_element_count(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let vl = self.environment.vl;
        if let Some(size) = name.strip_prefix("cnt").and_then(size_named) {
            self.needs(SVE)?;
            call.check("w>x")?;
            let count = patterned(call, 0, vl.lanes(size))?;
            return one(self.computed(call.results[0], |_| count as u64));
        }
        let (stem, suffix) = name.split_once('.').unwrap_or((name, ""));
        let step = STEPS.iter().find_map(|&(step, op)| Some((op, stem.strip_prefix(step)?)));
        let Some((op, unit)) = step else { return Ok(None) };
        let size = size_named(unit);
        let signature = match (size, unit, suffix) {
            (Some(_), _, "n32") => "www>w",
            (Some(_), _, "n64") => "xww>x",
            (Some(_), "h" | "w" | "d", "") => "Nww>N",
            (_, "p", "n32") => "wB>w",
            (_, "p", "n64") => "xB>x",
            (_, "p", "") => "NP>N",
            _ => return Ok(None),
        };
        self.needs(SVE)?;
        let [a, counted] = call.take(signature)?;
        if suffix.is_empty() {
            let own = self.packed(a)?;
            require(
                own != ElementSize::B && size.is_none_or(|size| size == own),
                "argument 1 has the wrong type",
            )?;
        }
        let count = match size {
            Some(size) => {
                let count =
                    patterned(call, 1, vl.lanes(size))? * call.immediate_within(2, 1..=16)?;
                self.computed(a.shape(), |_| count as u64)
            }
            None => {
                let count = self.reduce_integers(Reduction::Uadd, None, counted, a.lane);
                if a.is_word() { count } else { self.splat(count, a.lanes()) }
            }
        };
        // A scalar's slot is one granule, with zeros after it, which these kernels keep.
        let kernel = resolved(a.lane.element_size().and_then(|size| op.kernel(size)))?;
        one(self.apply_binary(op, kernel, a, count))
    }
}

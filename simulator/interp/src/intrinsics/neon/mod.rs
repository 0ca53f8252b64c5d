//! `llvm.aarch64.neon.*`, and the others that work on NEON or general registers. An intrinsic is a
//! row that names the kernel of its instruction. A result lane is poison or open if a lane that it
//! depends on is.

mod crypto;
mod float;
mod integer;
mod memory;

use svesim_features::Requires;

use super::signature::require;
use super::{Intrinsic, Lowered};
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::{Form, LaneType, Shape};

const NEON: Requires = Requires::NEON;

/// A name, what its instruction requires, and how to run it.
type Rows<Row> = &'static [(&'static str, Requires, Row)];

/// Checks that each operand and result fits one register.
fn require_registers(call: &Intrinsic) -> Compiled<()> {
    for shape in call.args.iter().map(|arg| arg.shape()).chain(call.results.iter().copied()) {
        require(shape.lane.element_size().is_some(), "each lane must have 8, 16, 32 or 64 bits")?;
        let fits = shape.form == Form::Scalar || matches!(shape.bytes(), 8 | 16);
        require(fits, "each vector must have 64 or 128 bits")?;
    }
    Ok(())
}

/// As long as `shape`, with `parts` lanes of type `lane` for each of its own.
fn subdivided(shape: Shape, parts: usize, lane: LaneType) -> Shape {
    Shape::vector(lane, parts * shape.lanes)
}

impl Compiler<'_> {
    /// `name` is what follows `llvm.aarch64.`.
    pub(super) fn neon(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let name = name.strip_prefix("neon.").unwrap_or(name);
        for family in [Self::neon_integer, Self::neon_float, Self::neon_memory, Self::neon_crypto] {
            if let Some(results) = family(self, name, call)? {
                return Ok(Some(results));
            }
        }
        Ok(None)
    }

    /// The even and the odd lanes of `a` followed by `b`.
    fn pairs(&mut self, a: Slot, b: Slot) -> [Slot; 2] {
        [0, 1].map(|part| {
            self.permute(a.shape(), &[a, b], |lane| {
                Some(((2 * lane + part) / a.lanes(), (2 * lane + part) % a.lanes()))
            })
        })
    }
}

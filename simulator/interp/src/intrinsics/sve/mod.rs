//! `llvm.aarch64.sve.*`. An intrinsic is a row that names the kernel of its instruction, and says
//! what becomes of inactive lanes. A result lane is poison if a lane that it depends on is.

mod arithmetic;
mod compare;
mod complex;
mod crypto;
mod dot;
mod element_count;
mod first_fault;
mod float;
mod float_convert;
mod memory;
mod narrowing;
mod operands;
mod partition;
mod permute;
mod pick;
mod predicate;
mod reduction;
mod shift;
mod widening;

pub(crate) use first_fault::Ffr;
use svesim_features::{Feature, Requires};
use svesim_lanes::ElementSize;

use super::{Intrinsic, Lowered};
use crate::Shape;
use crate::compile::{Compiled, Compiler, unsupported};
use crate::frame::Slot;

const SVE: Requires = Requires::SVE;
const SVE2: Requires = Requires::SVE2;
const SVE2P1: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2);
const SVE2P1_OR_SME: Requires = Requires::either(Feature::Sve2p1, Feature::Sme);
const SVE2P1_OR_SME2P1: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2p1);
const SVE_AES: Requires = Requires::SVE_AES;

impl Compiler<'_> {
    pub(super) fn sve(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        for family in [
            Self::sve_float,
            Self::sve_arithmetic,
            Self::sve_predicate,
            Self::sve_memory,
            Self::sve_permute,
            Self::sve_compare,
            Self::sve_complex,
            Self::sve_crypto,
            Self::sve_dot,
            Self::sve_element_count,
            Self::sve_narrowing,
            Self::sve_partition,
            Self::sve_pick,
            Self::sve_reduction,
            Self::sve_shift,
            Self::sve_widening,
        ] {
            if let Some(results) = family(self, name, call)? {
                return Ok(Some(results));
            }
        }
        Ok(None)
    }

    /// The size of the container that each lane has in one register.
    fn container(&self, shape: Shape) -> Compiled<ElementSize> {
        let vl = self.environment.vl;
        let sizes = (0..5).filter_map(ElementSize::from_log2);
        let fits =
            |&size: &ElementSize| vl.lanes(size) == shape.lanes && shape.lane.bits() <= size.bits();
        let size = sizes.into_iter().find(fits).filter(|_| shape.form != crate::Form::Scalar);
        size.ok_or_else(|| unsupported("an SVE intrinsic on a type that is not one register"))
    }

    /// The element size of a vector that fills one register.
    fn packed(&self, a: Slot) -> Compiled<ElementSize> {
        let size = Some(self.container(a.shape())?).filter(|&size| a.kernel_size() == Some(size));
        size.ok_or_else(|| unsupported("an SVE intrinsic on a type that does not fill a register"))
    }
}

/// The kernel for a type, which a valid call always has.
fn resolved<K>(kernel: Option<K>) -> Compiled<K> {
    kernel.ok_or_else(|| {
        unsupported("an SVE intrinsic at an element size that its instruction lacks")
    })
}

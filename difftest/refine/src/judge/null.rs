//! The object that `null_pointer_is_valid` lets a function find at null.

use svesim_memory::Link;

use super::{Comparison, Judge};

impl Judge<'_> {
    /// Makes it part of the trial's input, and gives its address.
    pub(super) fn null_object(&mut self) -> u64 {
        let pair = self.pair;
        if !pair.signature.header.attributes.has("null_pointer_is_valid")
            || pair.source.ir().is_none()
            || pair.comparison != Comparison::Refinement
        {
            return 0;
        }
        // Null has every alignment.
        let address = Link::new(Link::DEEPEST, 0).home() & !0xf_ffff;
        self.memory.link_named("null", address);
        address
    }
}

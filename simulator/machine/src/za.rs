//! SME's storage: the ZA array and ZT0.

use svesim_lanes::{Granule, VectorLength};

#[derive(Clone, Default)]
pub struct Za {
    /// Its vectors in order, each of the streaming length. It is empty while PSTATE.ZA is clear.
    pub array: Vec<Granule>,
    pub zt0: [Granule; 4],
}

impl Za {
    /// PSTATE.ZA.
    #[inline(always)]
    pub fn is_enabled(&self) -> bool {
        !self.array.is_empty()
    }

    /// Sets PSTATE.ZA. If it was clear, the storage is zero.
    pub fn enable(&mut self, svl: VectorLength) {
        if !self.is_enabled() {
            self.array.resize(svl.bytes() * svl.granules(), [0; 16]);
            self.zt0 = Default::default();
        }
    }

    pub fn disable(&mut self) {
        self.array.clear();
    }

    pub fn bytes(&self) -> &[u8] {
        self.array.as_flattened()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.array.as_flattened_mut()
    }
}

//! ZA and ZT0 during a run of IR.
//!
//! Lazy saves are no part of IR: a callee that does not share a part leaves it as it was.

use svesim_lanes::VectorLength;

use crate::interface::Storage;
use crate::shadow::{self, OPEN, UNDEF};
use crate::{Leaf, Shape};

/// The bytes of ZA's vectors in order, or of ZT0. It is empty while no function has that state.
#[derive(Clone, Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    /// One for each byte, as in memory.
    pub shadow: Vec<u8>,
    /// Unless it is set, every shadow is zero.
    pub is_dirty: bool,
}

impl Storage {
    pub fn bytes(self, svl: VectorLength) -> usize {
        if self == Self::Za { svl.bytes() * svl.bytes() } else { 64 }
    }
}

impl Contents {
    pub fn zero(len: usize) -> Self {
        Self { bytes: vec![0; len], shadow: vec![0; len], is_dirty: false }
    }

    pub fn of(leaf: &Leaf) -> Self {
        let mut it = Self { bytes: leaf.bytes.clone(), ..Self::zero(leaf.bytes.len()) };
        it.is_dirty = leaf.shadow.iter().any(|&it| it != 0);
        if it.is_dirty {
            for (bytes, &own) in it.shadow.chunks_mut(leaf.shape.lane.bytes()).zip(&leaf.shadow) {
                shadow::to_memory(own, leaf.shape.lane, bytes);
            }
        }
        it
    }

    pub fn to_leaf(&self, shape: Shape) -> Leaf {
        let mut leaf = Leaf { bytes: self.bytes.clone(), ..Leaf::zero(shape) };
        if self.is_dirty {
            let lanes = self.shadow.chunks(shape.lane.bytes());
            leaf.shadow = lanes.map(|it| shadow::from_memory(it, shape.lane)).collect();
        }
        leaf
    }

    /// For the source's reading.
    pub fn make_undef(&mut self) {
        self.bytes.fill(0);
        self.shadow.fill(OPEN | UNDEF);
        self.is_dirty = true;
    }
}

#[derive(Clone, Default)]
pub struct Za {
    /// By [`Storage`].
    pub parts: [Contents; 2],
    /// Those of callers, which functions with new state have set aside.
    outer: Vec<Contents>,
    /// Only intrinsics change it.
    pub(crate) tpidr2: u64,
}

impl std::ops::Index<Storage> for Za {
    type Output = Contents;

    fn index(&self, storage: Storage) -> &Contents {
        &self.parts[storage as usize]
    }
}

impl std::ops::IndexMut<Storage> for Za {
    fn index_mut(&mut self, storage: Storage) -> &mut Contents {
        &mut self.parts[storage as usize]
    }
}

impl Za {
    pub(crate) fn is_enabled(&self) -> bool {
        self.parts.iter().any(|it| !it.bytes.is_empty())
    }

    /// On entry to a function whose state is new. Each part comes with its size.
    pub(crate) fn renew(&mut self, parts: &[(Storage, usize)]) {
        for &(storage, len) in parts {
            let outer = std::mem::replace(&mut self[storage], Contents::zero(len));
            self.outer.push(outer);
        }
    }

    /// On leaving it.
    pub(crate) fn restore(&mut self, parts: &[(Storage, usize)]) {
        for &(storage, _) in parts.iter().rev() {
            self[storage] = self.outer.pop().expect("it was renewed");
        }
    }
}

//! Where the driver puts the arguments, and where it finds the result.

use svesim_abi::{Call, Place};
use svesim_exec::Stack;
use svesim_exec::signature::Signature;
use svesim_ir::Function;
use svesim_lanes::VectorLength;

use super::shim;

pub(super) struct Frame {
    pub call: Call,
    /// The IR that makes the call, for a signature that only llc can lay out.
    pub shim: Option<String>,
    pub sp: u64,
    /// The address of each of the call's blocks.
    pub blocks: Vec<u64>,
    pub vscale: u32,
}

impl Frame {
    pub fn new(signature: &Signature, vl: VectorLength, register_seed: u64) -> Self {
        let (call, shim) = match Call::of(signature.header) {
            Ok(call) => (call, None),
            Err(_) => (shim::call(signature), Some(shim::text(signature))),
        };
        let Stack { sp, blocks } =
            Stack::new(&call, Stack::align(signature.header), vl, register_seed);
        Self { call, shim, sp, blocks, vscale: vl.vscale() }
    }

    /// For a call other than the function's own. `None` if it needs a shim or a block.
    pub fn plain(header: &Function, vl: VectorLength) -> Option<Self> {
        let call = Call::of(header).ok().filter(|it| it.blocks.is_empty())?;
        Some(Self { call, shim: None, sp: 0, blocks: Vec::new(), vscale: vl.vscale() })
    }

    /// As driver.c names it: a kind of place, and a register's number or an offset from sp.
    pub fn place(&self, place: Place) -> (&'static str, u64) {
        match place {
            Place::X(n) => ("X", n.into()),
            Place::Z(n) => ("Z", n.into()),
            Place::P(n) => ("P", n.into()),
            Place::Stack(offset) => ("STACK", offset),
            Place::Block { index, offset } => {
                ("STACK", self.blocks[index] + offset.bytes(self.vscale.into()) - self.sp)
            }
        }
    }
}

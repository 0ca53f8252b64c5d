//! Where a call to machine code puts its stack. An exported driver does the same, since junk and
//! alignment go by address.

use svesim_abi::Call;
use svesim_ir::Function;
use svesim_lanes::VectorLength;
use svesim_memory::{Access, STACK_TOP};

/// Between two things on the stack, so that an overrun of one does not reach the other.
const GAP: u64 = 4096;

pub struct Stack {
    pub sp: u64,
    /// The address of each of the call's blocks.
    pub blocks: Vec<u64>,
}

impl Stack {
    /// Of SP on entry: more than 16 only for a `byval` argument that promises it.
    pub fn align(header: &Function) -> u64 {
        let byvals = header.params.iter().filter(|it| it.attributes.has("byval"));
        byvals.filter_map(|it| it.attributes.align()).fold(16, u64::max).min(GAP)
    }

    pub fn new(call: &Call, align: u64, vl: VectorLength, junk_seed: u64) -> Self {
        let mut top = STACK_TOP - junk_seed % (1 << 16) * 16;
        let blocks = call.blocks.iter().map(|block| {
            top = (top - block.size.bytes(vl.vscale().into()) - GAP) & !(block.align - 1);
            top
        });
        let blocks = blocks.collect();
        Self { sp: (top - call.stack_size - GAP) & !(align - 1), blocks }
    }
}

/// How far to lower a stack so that a multiple of 4 GiB lies from 16 bytes to 8 KiB below `sp`.
pub(super) fn to_crossing(sp: u64, align: u64, junk_seed: u64) -> u64 {
    let reach = 32 << ((junk_seed >> 20) % 9);
    let above = (1 + (junk_seed >> 32) % reach).next_multiple_of(align);
    sp % (1 << 32) - above
}

/// An access to the stack's inactive region, which the AAPCS64 forbids, as a phrase.
pub(super) fn trespass((access, depth): (Access, u64)) -> String {
    let verb = if access == Access::Read { "reads" } else { "writes" };
    format!("{verb} the stack at sp-{depth}")
}

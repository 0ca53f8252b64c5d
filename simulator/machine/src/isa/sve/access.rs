//! What the contiguous loads and stores share: their address, and their way to memory.
//!
//! A whole vector moves straight between its register and memory. Anything else passes through a
//! buffer that is laid out as memory is. Each run of active lanes is one access, lowest first, and
//! inactive lanes are never touched.

use svesim_lanes::{ElementSize, Granule, Predicate, VectorLength};
use svesim_meaning::{Access, Bits, Value};
use svesim_memory::{Content, Memory};

use crate::cpu::{Cpu, ZR};
use crate::definition::Machine;
use crate::op::{Exit, Op, Run, Step};
use crate::table::Decoded;

/// What a row adds to its base.
#[derive(Clone, Copy)]
pub(super) enum Offset {
    /// `imm`, which counts vectors.
    Immediate,
    /// Xm, which counts lanes.
    Scalar,
}

impl Offset {
    /// Elements of size `stored` in a row, one for each lane of `mask`.
    pub fn access(self, m: &Machine, stored: ElementSize, mask: Value) -> Access {
        let addresses = match self {
            Self::Immediate => m.base() + m.imm * (m.z_lanes() * stored.bytes()) as i64,
            Self::Scalar => m.base() + m.x(m.m, 64).shl(stored.log2()),
        };
        Access { addresses, mask, align: 1 }
    }

    /// An operation that is fit for [`address`].
    pub fn op(self, i: &Decoded, run: Run) -> Op {
        match self {
            Self::Immediate => Op { m: ZR, ..i.op(run) },
            Self::Scalar => i.op(run),
        }
    }
}

/// The address of lane 0, for lanes of `size` that take `stored` bytes each in memory. Of Xm, which
/// counts lanes, and `imm`, which counts vectors, one is zero.
#[inline(always)]
pub(super) fn address(cpu: &Cpu, op: &Op, size: ElementSize, stored: usize) -> Result<u64, Exit> {
    Ok(op.base(cpu)?.wrapping_add(offset(cpu, op, size, stored)))
}

/// How far [`address`] lies from the base.
#[inline(always)]
pub(super) fn offset(cpu: &Cpu, op: &Op, size: ElementSize, stored: usize) -> u64 {
    let lanes = cpu.x(op.m).wrapping_add_signed(op.imm * cpu.vl().lanes(size) as i64);
    lanes.wrapping_mul(stored as u64)
}

/// The element size of so many bytes.
pub(super) const fn sized(bytes: usize) -> ElementSize {
    ElementSize::from_log2(bytes.ilog2()).expect("a lane has at most 16 bytes")
}

/// Lends `body` zeroed room for `N` vectors. Short lengths get their own copy of it, in which
/// moving a vector is a few host instructions and not a call.
#[inline(always)]
pub(super) fn with_buffer<const N: usize>(
    vl: VectorLength,
    body: impl FnOnce(&mut [Granule]) -> Step,
) -> Step {
    const MOST: usize = VectorLength::MAX.granules();
    match vl.granules() {
        1 => body([[[0; 16]; 1]; N].as_flattened_mut()),
        2 => body([[[0; 16]; 2]; N].as_flattened_mut()),
        4 => body([[[0; 16]; 4]; N].as_flattened_mut()),
        granules => body(&mut [[[0; 16]; MOST]; N].as_flattened_mut()[..N * granules]),
    }
}

/// Fills a whole register. As in [`with_buffer`], short lengths are constants.
#[inline(always)]
pub(crate) fn read_vector(
    memory: &mut Memory,
    address: u64,
    z: &mut [u8],
    content: Content,
) -> Step {
    match z.len() {
        16 => memory.read(address, &mut z[..16], content)?,
        64 => memory.read(address, &mut z[..64], content)?,
        _ => memory.read(address, z, content)?,
    };
    Ok(())
}

#[inline(always)]
pub(crate) fn write_vector(memory: &mut Memory, address: u64, z: &[u8]) -> Step {
    match z.len() {
        16 => memory.write(address, &z[..16])?,
        64 => memory.write(address, &z[..64])?,
        _ => memory.write(address, z)?,
    }
    Ok(())
}

/// Records of `stride` bytes from `address`, one for each lane of `size`.
#[derive(Clone, Copy)]
pub(crate) struct Records {
    pub address: u64,
    pub size: ElementSize,
    pub stride: usize,
}

impl Records {
    /// Fills in the active records of `bytes`, which has room for a vector's worth.
    #[inline(always)]
    pub fn read(
        self,
        cpu: &Cpu,
        memory: &mut Memory,
        pg: u8,
        bytes: &mut [u8],
        content: Content,
    ) -> Step {
        if !cpu.is_all(pg, self.size) {
            return self.read_runs(memory, cpu.p(pg), bytes, content);
        }
        memory.read(self.address, bytes, content)?;
        Ok(())
    }

    #[inline(always)]
    pub fn write(self, cpu: &Cpu, memory: &mut Memory, pg: u8, bytes: &[u8]) -> Step {
        if !cpu.is_all(pg, self.size) {
            return self.write_runs(memory, cpu.p(pg), bytes);
        }
        Ok(memory.write(self.address, bytes)?)
    }

    #[inline(never)]
    pub fn read_runs(
        self,
        memory: &mut Memory,
        pg: &Predicate,
        bytes: &mut [u8],
        content: Content,
    ) -> Step {
        for lanes in pg.runs(self.size) {
            let run = lanes.start * self.stride..lanes.end * self.stride;
            memory.read(self.address.wrapping_add(run.start as u64), &mut bytes[run], content)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn write_runs(self, memory: &mut Memory, pg: &Predicate, bytes: &[u8]) -> Step {
        for lanes in pg.runs(self.size) {
            let run = lanes.start * self.stride..lanes.end * self.stride;
            memory.write(self.address.wrapping_add(run.start as u64), &bytes[run])?;
        }
        Ok(())
    }
}

/// Picks `$run::<STORED, LANE, ...>` by the bytes of a lane in memory (`msz`) and in the register
/// (`size`). Sizes that are not listed do not decode.
macro_rules! by_sizes {
    ($i:expr, $run:ident $(, $signed:literal)?; $($pairs:tt)*) => {
        by_sizes!(@ $i, $run [$($signed)?] $($pairs)*)
    };
    (@ $i:expr, $run:ident $rest:tt $($stored:literal $lane:literal),*) => {
        match ($i.size_of("msz").bytes(), $i.size().bytes()) {
            $(($stored, $lane) => Some(by_sizes!(@one $run $stored $lane $rest)),)*
            _ => None,
        }
    };
    (@one $run:ident $stored:literal $lane:literal [$($signed:literal)?]) => {
        $crate::op::run!($run::<$stored, $lane $(, $signed)?>)
    };
}
pub(super) use by_sizes;

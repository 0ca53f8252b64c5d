//! Moves one register or a pair between the processor and memory.
//!
//! A transfer is made from a kind of register and an addressing mode, both types, so that each
//! combination is straight-line code with a constant length.

use svesim_lanes::vector::sign_extend;
use svesim_memory::{Content, Memory};

use super::integer::Word;
use crate::cpu::Cpu;
use crate::op::{Exit, Op, Run, run};
use crate::table::Decoded;

pub(super) trait Addressing {
    /// Whether the access must be a single one.
    const ATOMIC: bool;

    /// The address to access, and what the base becomes if it is written back.
    fn place(base: u64, cpu: &Cpu, op: &Op) -> (u64, Option<u64>);

    #[inline(always)]
    fn locate(cpu: &Cpu, op: &Op, bytes: usize) -> Result<(u64, Option<u64>), Exit> {
        let (address, updated) = Self::place(op.base(cpu)?, cpu, op);
        Ok((if Self::ATOMIC { single_copy(address, bytes)? } else { address }, updated))
    }

    /// Likewise, where nothing can be wrong.
    #[inline(always)]
    fn locate_plainly(cpu: &Cpu, op: &Op) -> Option<(u64, Option<u64>)> {
        op.fit_base(cpu).filter(|_| !Self::ATOMIC).map(|base| Self::place(base, cpu, op))
    }
}

macro_rules! addressing {
    ($($(#[$doc:meta])* $mode:ident $atomic:literal |$base:ident, $cpu:pat_param, $op:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        pub(super) struct $mode;

        impl Addressing for $mode {
            const ATOMIC: bool = $atomic;

            #[inline(always)]
            fn place($base: u64, $cpu: &Cpu, $op: &Op) -> (u64, Option<u64>) {
                $body
            }
        }
    )*};
}

addressing! {
    Offset false |base, _, op| (base.wrapping_add_signed(op.imm), None);
    PreIndex false |base, _, op| (base.wrapping_add_signed(op.imm), Some(base.wrapping_add_signed(op.imm)));
    PostIndex false |base, _, op| (base, Some(base.wrapping_add_signed(op.imm)));
    /// Adds Rm, as the operation's `Field` extends and scales it.
    Indexed false |base, cpu, op| (base.wrapping_add(cpu.x(op.m).field(op)), None);
    /// Adds the whole of Xm, times `imm`.
    Scaled false |base, cpu, op| (base.wrapping_add(cpu.x(op.m).wrapping_mul(op.imm as u64)), None);
    /// An offset, for an access that must be a single one.
    Atomic true |base, _, op| (base.wrapping_add_signed(op.imm), None);
}

/// With FEAT_LSE2, an ordered or atomic access may be misaligned within a 16-byte block.
fn single_copy(address: u64, bytes: usize) -> Result<u64, Exit> {
    if address as usize % 16 + bytes <= 16 {
        return Ok(address);
    }
    Err(Exit::undefined(format!("makes a misaligned atomic access of {bytes} bytes")))
}

trait Bank {
    fn get(cpu: &Cpu, n: u8) -> u128;
    /// `value` is zero-extended from `bytes` bytes.
    fn set(cpu: &mut Cpu, n: u8, value: u128, bytes: usize);
}

/// A general register, into which a load extends the sign as far as bit `SIGNED_TO`.
struct General<const SIGNED_TO: u32>;
struct Simd;

impl<const SIGNED_TO: u32> Bank for General<SIGNED_TO> {
    #[inline(always)]
    fn get(cpu: &Cpu, n: u8) -> u128 {
        cpu.x(n).into()
    }

    #[inline(always)]
    fn set(cpu: &mut Cpu, n: u8, value: u128, bytes: usize) {
        let signed = sign_extend(value as u64, 8 * bytes as u32);
        let value = match SIGNED_TO {
            0 => value as u64,
            32 => u64::from(signed as u32),
            _ => signed as u64,
        };
        cpu.set_x(n, value);
    }
}

impl Bank for Simd {
    #[inline(always)]
    fn get(cpu: &Cpu, n: u8) -> u128 {
        cpu.v(n)
    }

    #[inline(always)]
    fn set(cpu: &mut Cpu, n: u8, value: u128, _: usize) {
        cpu.set_v(n, value);
    }
}

/// Sets the registers to `bytes`, and the base to `updated`.
#[inline(always)]
fn unpack<B: Bank, const BYTES: usize>(cpu: &mut Cpu, op: &Op, bytes: &[u8], updated: Option<u64>) {
    for (n, value) in [op.d, op.a].into_iter().zip(bytes.as_chunks::<BYTES>().0) {
        let mut whole = [0; 16];
        whole[..BYTES].copy_from_slice(value);
        B::set(cpu, n, u128::from_le_bytes(whole), BYTES);
    }
    write_back(cpu, op, updated);
}

#[inline(always)]
fn pack<B: Bank, const BYTES: usize>(cpu: &Cpu, op: &Op, bytes: &mut [u8]) {
    for (n, value) in [op.d, op.a].into_iter().zip(bytes.as_chunks_mut::<BYTES>().0) {
        value.copy_from_slice(&B::get(cpu, n).to_le_bytes()[..BYTES]);
    }
}

#[inline(always)]
fn write_back(cpu: &mut Cpu, op: &Op, updated: Option<u64>) {
    if let Some(base) = updated {
        cpu.set_x(op.n, base);
    }
}

/// Loads `COUNT` registers of `BYTES` bytes each, in one access.
fn read<A: Addressing, B: Bank, const BYTES: usize, const COUNT: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &Memory, op| {
            let (address, updated) = A::locate_plainly(cpu, op)?;
            unpack::<B, BYTES>(cpu, op, memory.settled(address, BYTES * COUNT)?, updated);
            Some(())
        },
        else |cpu, memory, op| {
            let (address, updated) = A::locate(cpu, op, BYTES * COUNT)?;
            let (mut values, bits) = ([[0; BYTES]; COUNT], 8 * BYTES.min(8) as u8);
            memory.read(address, values.as_flattened_mut(), Content::Integer(bits))?;
            unpack::<B, BYTES>(cpu, op, values.as_flattened(), updated);
            Ok(())
        }
    )
}

fn write<A: Addressing, B: Bank, const BYTES: usize, const COUNT: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &mut Memory, op| {
            let (address, updated) = A::locate_plainly(cpu, op)?;
            pack::<B, BYTES>(cpu, op, memory.private_mut(address, BYTES * COUNT)?);
            write_back(cpu, op, updated);
            Some(())
        },
        else |cpu, memory, op| {
            let (address, updated) = A::locate(cpu, op, BYTES * COUNT)?;
            let mut values = [[0; BYTES]; COUNT];
            pack::<B, BYTES>(cpu, op, values.as_flattened_mut());
            memory.write(address, values.as_flattened())?;
            write_back(cpu, op, updated);
            Ok(())
        }
    )
}

/// The operation that runs `$run` at the row's `size`, which must be among those listed.
macro_rules! by_size {
    ($i:expr, $run:ident::<$mode:ty, $bank:ty, _, $count:tt>, [$($bytes:literal)*]) => {
        match $i.size().bytes() {
            $($bytes => Some($i.op($run::<$mode, $bank, $bytes, $count>())),)*
            _ => None,
        }
    };
}

pub(super) fn load<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, read::<A, General<0>, _, 1>, [1 2 4 8])
}

/// Extends to X if the row's `wide` is set, and otherwise to W.
pub(super) fn load_signed<A: Addressing>(i: &Decoded) -> Option<Op> {
    match i.flag("wide") {
        false => by_size!(i, read::<A, General<32>, _, 1>, [1 2]),
        true => by_size!(i, read::<A, General<64>, _, 1>, [1 2 4]),
    }
}

pub(super) fn store<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, write::<A, General<0>, _, 1>, [1 2 4 8])
}

pub(super) fn load_simd<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, read::<A, Simd, _, 1>, [1 2 4 8 16])
}

pub(super) fn store_simd<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, write::<A, Simd, _, 1>, [1 2 4 8 16])
}

pub(super) fn load_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, read::<A, General<0>, _, 2>, [4 8])
}

pub(super) fn load_signed_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, read::<A, General<64>, _, 2>, [4])
}

pub(super) fn store_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, write::<A, General<0>, _, 2>, [4 8])
}

pub(super) fn load_simd_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, read::<A, Simd, _, 2>, [4 8 16])
}

pub(super) fn store_simd_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, write::<A, Simd, _, 2>, [4 8 16])
}

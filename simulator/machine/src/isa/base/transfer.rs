//! Moves one register or a pair between the processor and memory.
//!
//! A transfer is made from a kind of register and an addressing mode, both types, so that each
//! combination is straight-line code with a constant length.

use svesim_lanes::vector::sign_extend;
use svesim_meaning::{Bits, Value};
use svesim_memory::{Content, Memory};

use super::field::{Field, Word};
use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::{Op, Run, run};
use crate::table::Decoded;

pub(super) trait Addressing {
    /// The address to access, and what the base becomes if it is written back.
    fn address(i: &Decoded, m: &Machine) -> (Value, Option<Value>);

    /// The short cut of that.
    fn place(base: u64, cpu: &Cpu, op: &Op) -> (u64, Option<u64>);
}

macro_rules! addressing {
    ($($(#[$doc:meta])* $mode:ident
        |$i:pat_param, $m:pat_param| $meaning:expr,
        |$base:pat_param, $cpu:pat_param, $op:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        pub(super) struct $mode;

        impl Addressing for $mode {
            fn address($i: &Decoded, $m: &Machine) -> (Value, Option<Value>) {
                $meaning
            }

            #[inline(always)]
            fn place($base: u64, $cpu: &Cpu, $op: &Op) -> (u64, Option<u64>) {
                $body
            }
        }
    )*};
}

addressing! {
    Literal
        |i, _| (Value::constant(64, i.target().into()), None),
        |_, _, op| (op.imm as u64, None);
    Offset
        |_, m| (m.base() + m.imm, None),
        |base, _, op| (base.wrapping_add_signed(op.imm), None);
    PreIndex
        |_, m| { let address = m.base() + m.imm; (address, Some(address)) },
        |base, _, op| (base.wrapping_add_signed(op.imm), Some(base.wrapping_add_signed(op.imm)));
    PostIndex
        |_, m| { let base = m.base(); (base, Some(base + m.imm)) },
        |base, _, op| (base, Some(base.wrapping_add_signed(op.imm)));
    /// Adds Rm, as the operation's `Field` extends and scales it.
    Indexed
        |i, m| (m.base() + index(i).of(m.x(m.m, 64)), None),
        |base, cpu, op| (base.wrapping_add(cpu.x(op.m).field(op)), None);
    /// Adds the whole of Xm, times `imm`.
    Scaled
        |i, m| Indexed::address(i, m),
        |base, cpu, op| (base.wrapping_add(cpu.x(op.m).wrapping_mul(op.imm as u64)), None);
}

/// How a row with a register offset extends and scales it.
pub(super) fn index(i: &Decoded) -> Field {
    Field::extended(64, i.get("option"), (i.get("s") * i.get("size")) as u32)
}

pub(super) trait Bank {
    fn value(m: &Machine, n: u8) -> Value;
    fn set_value(m: &Machine, n: u8, value: Value);

    /// The short cuts of those.
    fn get(cpu: &Cpu, n: u8) -> u128;
    /// `value` is zero-extended from `bytes` bytes.
    fn set(cpu: &mut Cpu, n: u8, value: u128, bytes: usize);
}

/// A general register, into which a load extends the sign as far as bit `SIGNED_TO`.
pub(super) struct General<const SIGNED_TO: u32>;
pub(super) struct Simd;

impl<const SIGNED_TO: u32> Bank for General<SIGNED_TO> {
    fn value(m: &Machine, n: u8) -> Value {
        m.x(n, m.size.bits())
    }

    fn set_value(m: &Machine, n: u8, value: Value) {
        m.set_x(n, if SIGNED_TO == 0 { value } else { value.sext(SIGNED_TO) });
    }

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
    fn value(m: &Machine, n: u8) -> Value {
        m.v(n, m.size, 1)
    }

    fn set_value(m: &Machine, n: u8, value: Value) {
        m.set_z(n, value);
    }

    #[inline(always)]
    fn get(cpu: &Cpu, n: u8) -> u128 {
        cpu.v(n)
    }

    #[inline(always)]
    fn set(cpu: &mut Cpu, n: u8, value: u128, _: usize) {
        cpu.set_v(n, value);
    }
}

/// The meaning of a load of `count` registers.
pub(super) fn load_from<B: Bank>(m: &Machine, address: Value, count: usize) {
    let loaded = Value::load(m.at(address, count), m.size.bits());
    (0..count).for_each(|lane| B::set_value(m, [m.d, m.a][lane], loaded.lane(lane)));
}

pub(super) fn store_to<B: Bank>(m: &Machine, address: Value, count: usize) {
    let values = Vec::from_iter([m.d, m.a][..count].iter().map(|&n| B::value(m, n)));
    Value::concatenate(&values).store(m.at(address, count), None);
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
        |cpu: &mut Cpu, memory: &Memory, op: &Op| {
            let (address, updated) = A::place(op.fit_base(cpu)?, cpu, op);
            unpack::<B, BYTES>(cpu, op, memory.settled(address, BYTES * COUNT)?, updated);
            Some(())
        },
        else |cpu, memory, op| {
            let (address, updated) = A::place(op.base(cpu)?, cpu, op);
            let (mut values, bits) = ([[0; BYTES]; COUNT], 8 * BYTES.min(8) as u8);
            memory.read(address, values.as_flattened_mut(), Content::Integer(bits))?;
            unpack::<B, BYTES>(cpu, op, values.as_flattened(), updated);
            Ok(())
        }
    )
}

fn write<A: Addressing, B: Bank, const BYTES: usize, const COUNT: usize>() -> Run {
    run!(
        |cpu: &mut Cpu, memory: &mut Memory, op: &Op| {
            let (address, updated) = A::place(op.fit_base(cpu)?, cpu, op);
            pack::<B, BYTES>(cpu, op, memory.private_mut(address, BYTES * COUNT)?);
            write_back(cpu, op, updated);
            Some(())
        },
        else |cpu, memory, op| {
            let (address, updated) = A::place(op.base(cpu)?, cpu, op);
            let mut values = [[0; BYTES]; COUNT];
            pack::<B, BYTES>(cpu, op, values.as_flattened_mut());
            memory.write(address, values.as_flattened())?;
            write_back(cpu, op, updated);
            Ok(())
        }
    )
}

/// A row that does `$meaning` by `$run`, at its `size`, which must be among those listed.
macro_rules! by_size {
    ($i:expr, $meaning:ident, $run:ident::<$mode:ty, $bank:ty, _, $count:tt>, [$($bytes:literal)*]) => {{
        $i.means(|m| {
            let (address, updated) = <$mode>::address($i, m);
            $meaning::<$bank>(m, address, $count);
            updated.into_iter().for_each(|base| m.set_x(m.n, base));
        });
        match $i.size().bytes() {
            $($bytes => Some($i.op($run::<$mode, $bank, $bytes, $count>())),)*
            _ => None,
        }
    }};
}

pub(super) fn load<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, load_from, read::<A, General<0>, _, 1>, [1 2 4 8])
}

/// Extends to X if the row's `wide` is set, and otherwise to W.
pub(super) fn load_signed<A: Addressing>(i: &Decoded) -> Option<Op> {
    match i.flag("wide") {
        false => by_size!(i, load_from, read::<A, General<32>, _, 1>, [1 2]),
        true => by_size!(i, load_from, read::<A, General<64>, _, 1>, [1 2 4]),
    }
}

pub(super) fn store<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, store_to, write::<A, General<0>, _, 1>, [1 2 4 8])
}

pub(super) fn load_simd<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, load_from, read::<A, Simd, _, 1>, [1 2 4 8 16])
}

pub(super) fn store_simd<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, store_to, write::<A, Simd, _, 1>, [1 2 4 8 16])
}

pub(super) fn load_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, load_from, read::<A, General<0>, _, 2>, [4 8])
}

pub(super) fn load_signed_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, load_from, read::<A, General<64>, _, 2>, [4])
}

pub(super) fn store_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, store_to, write::<A, General<0>, _, 2>, [4 8])
}

pub(super) fn load_simd_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, load_from, read::<A, Simd, _, 2>, [4 8 16])
}

pub(super) fn store_simd_pair<A: Addressing>(i: &Decoded) -> Option<Op> {
    by_size!(i, store_to, write::<A, Simd, _, 2>, [4 8 16])
}

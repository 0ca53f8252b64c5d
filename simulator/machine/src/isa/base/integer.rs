//! What the integer data-processing rows share.
//!
//! A row writes its function once, over [`Bits`]. On a graph's values that is its meaning, and on
//! the host's integers it is its operation.

use svesim_lanes::{Bits, Host, Nzcv};
use svesim_meaning::Value;

use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::table::Decoded;

/// An operation at the width that `sf` gives. In the body, `U` is `u32` or `u64`.
macro_rules! sized {
    ($i:expr, |$cpu:ident, $op:ident| $body:expr) => {
        Some($i.op(match $i.flag("sf") {
            true => sized!(@u64, |$cpu, $op| $body),
            false => sized!(@u32, |$cpu, $op| $body),
        }))
    };
    (@$unsigned:ty, |$cpu:ident, $op:ident| $body:expr) => {
        $crate::op::effect!(|$cpu, $op| {
            type U = $unsigned;
            $body
        })
    };
}
pub(super) use sized;

/// A row that gives Rd a value or an [`Outcome`]: `compute!(i, |n, imm| n + imm)`. A parameter is
/// a register or a number of the [`Op`](crate::op::Op) by that name, or else `carry`.
macro_rules! compute {
    ($i:expr, |$($source:ident),*| $body:expr) => {{
        $i.means(|machine| {
            $(let $source = compute!(@value machine, width($i), $source);)*
            Outcome::from($body).record(machine);
        });
        sized!($i, |cpu, op| {
            $(let $source = compute!(@host cpu, op, $source);)*
            Outcome::from($body).write(cpu, op.d);
        })
    }};
    (@value $m:ident, $bits:expr, imm) => { Value::constant($bits, $m.imm as u128) };
    (@value $m:ident, $bits:expr, index) => { Value::constant($bits, $m.index.into()) };
    (@value $m:ident, $bits:expr, carry) => { $m.flag(2) };
    (@value $m:ident, $bits:expr, $register:ident) => { $m.x($m.$register, $bits) };
    (@host $cpu:ident, $op:ident, imm) => { host($op.imm as U) };
    (@host $cpu:ident, $op:ident, index) => { host(U::from($op.index)) };
    (@host $cpu:ident, $op:ident, carry) => { svesim_lanes::Host::<U>::truth($cpu.nzcv.bits() & 2 != 0) };
    (@host $cpu:ident, $op:ident, $register:ident) => { host($cpu.x($op.$register) as U) };
}
pub(super) use compute;

pub(super) fn width(i: &Decoded) -> u32 {
    32 << i.get("sf")
}

#[inline(always)]
pub(super) fn host<U: Into<u128>>(value: U) -> Host<U>
where
    Host<U>: Bits,
{
    Host::constant(8 * size_of::<U>() as u32, value.into())
}

/// A result, with N, Z, C and V if the instruction sets them.
#[derive(Clone, Copy)]
pub(super) struct Outcome<B> {
    pub value: B,
    pub flags: Option<[B; 4]>,
}

impl<B> From<B> for Outcome<B> {
    #[inline(always)]
    fn from(value: B) -> Self {
        Outcome { value, flags: None }
    }
}

impl Outcome<Value> {
    pub fn record(self, m: &Machine) {
        self.flags.into_iter().for_each(|flags| m.set_flags(flags));
        m.set_x(m.d, self.value);
    }
}

impl<U: Into<u64> + Copy> Outcome<Host<U>> {
    #[inline(always)]
    pub fn write(self, cpu: &mut Cpu, d: u8) {
        if let Some([n, z, c, v]) = self.flags {
            let is_set = |flag: Host<U>| flag.value.into() != 0;
            cpu.nzcv = Nzcv::new(is_set(n), is_set(z), is_set(c), is_set(v));
        }
        cpu.set_x(d, self.value.value.into());
    }
}

#[inline(always)]
pub(super) fn adds<B: Bits>(a: B, b: B) -> Outcome<B> {
    let value = a + b;
    let flags = [value.sign(), value.equals(0), a.uadd_overflows(b), a.sadd_overflows(b)];
    Outcome { value, flags: Some(flags) }
}

/// Its flags are comparisons of the operands, which is what a proof wants to know of them.
#[inline(always)]
pub(super) fn subs<B: Bits>(a: B, b: B) -> Outcome<B> {
    let value = a - b;
    Outcome { value, flags: Some([value.sign(), a.equals(b), a.uge(b), a.ssub_overflows(b)]) }
}

#[inline(always)]
pub(super) fn ands<B: Bits>(a: B, b: B) -> Outcome<B> {
    let (value, clear) = (a & b, B::truth(false));
    Outcome { value, flags: Some([value.sign(), value.equals(0), clear, clear]) }
}

/// Arm's `AddWithCarry`.
#[inline(always)]
pub(super) fn adcs<B: Bits>(a: B, b: B, carry: B) -> Outcome<B> {
    let value = a + b + carry.zext(a.width());
    let carries = carry.choose(value.ule(a), value.ult(a));
    let overflows = ((a ^ value) & (b ^ value)).sign();
    Outcome { value, flags: Some([value.sign(), value.equals(0), carries, overflows]) }
}

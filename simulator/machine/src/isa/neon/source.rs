//! The operands that an Advanced SIMD instruction can give to a kernel.
//!
//! A source is a type, so a row's choice costs nothing when it runs. Its short cut gives a whole
//! granule; what a kernel makes of the lanes past the operand's length is dropped with the result's.

use std::cell::Cell;

use bytemuck::cast;
use svesim_lanes::vector::{self, low_mask};
use svesim_lanes::{ElementSize, Granule};
use svesim_meaning::{Bits, Value};

use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::op::Op;
use crate::table::Decoded;

pub(super) fn doubled(size: ElementSize) -> ElementSize {
    ElementSize::from_log2(size.log2() + 1).unwrap_or(size)
}

/// The lanes that an operation works on.
#[derive(Clone, Copy)]
pub(super) struct Arrangement {
    pub size: ElementSize,
    pub lanes: usize,
    /// Whether narrower lanes lie in the high half of their register, as for mnemonics that end in `2`.
    is_high: bool,
}

impl Arrangement {
    /// The row's `bytes`, in lanes of its `size`.
    pub fn of(i: &Decoded) -> Self {
        let (size, bytes) = (i.size(), i.get("bytes") as usize);
        Arrangement { size, lanes: bytes / size.bytes(), is_high: false }
    }

    /// The wider lanes of a long or a narrow instruction.
    pub fn wide(i: &Decoded) -> Self {
        let (size, bytes) = (i.size(), i.get("bytes") as usize);
        Arrangement {
            size: doubled(size),
            lanes: bytes.min(8) / size.bytes(),
            is_high: bytes == 16,
        }
    }

    /// One narrow lane of a source for each of these.
    pub fn narrow_half(self, m: &Machine, source: impl Source) -> Value {
        let lanes = self.lanes << u8::from(self.is_high);
        source
            .value(m, Arrangement { size: m.size, lanes, ..self })
            .slice(lanes - self.lanes..lanes)
    }

    /// Writes one narrow lane to Vd for each of these. Writing the high half keeps the low.
    pub fn set_narrow(self, m: &Machine, value: Value) {
        let low = || m.v(m.d, m.size, self.lanes);
        m.set_z(m.d, if self.is_high { Value::concatenate(&[low(), value]) } else { value });
    }
}

impl Machine {
    /// All of a V register, in lanes of the row's `size`.
    pub(super) fn whole(&self, n: u8) -> Value {
        self.v(n, self.size, 16 / self.size.bytes())
    }
}

/// A copy of a V register, which kernels take as a vector of one granule.
pub(super) type V = [Cell<Granule>; 1];

#[inline(always)]
pub(super) fn register(cpu: &Cpu, n: u8) -> V {
    [cpu.z(n)[0].clone()]
}

/// The low half and then the high.
#[inline(always)]
pub(super) fn halves(value: &V) -> [u64; 2] {
    cast(value[0].get())
}

#[inline(always)]
pub(super) fn from_halves(halves: [u64; 2]) -> V {
    [Cell::new(cast(halves))]
}

#[inline(always)]
pub(super) fn splat(size: ElementSize, value: u64) -> V {
    let result = V::default();
    vector::splat(&result, size, value);
    result
}

/// The low half of each lane that is twice `size`, packed.
#[inline]
pub(super) fn truncate(wide: &V, size: ElementSize) -> u64 {
    let wide = wide[0].get();
    match size {
        ElementSize::B => cast(cast::<_, [u16; 8]>(wide).map(|lane| lane as u8)),
        ElementSize::H => cast(cast::<_, [u32; 4]>(wide).map(|lane| lane as u16)),
        ElementSize::S => cast(cast::<_, [u64; 2]>(wide).map(|lane| lane as u32)),
        ElementSize::D | ElementSize::Q => u128::from_le_bytes(wide) as u64,
    }
}

pub(super) trait Source: Copy {
    fn value(self, m: &Machine, lanes: Arrangement) -> Value;

    /// The short cut of that.
    fn read(cpu: &Cpu, op: &Op) -> V;

    /// Keeps in `op` what `read` needs, for a kernel with lanes of `size`.
    fn prepare(self, _op: &mut Op, _size: ElementSize) {}
}

macro_rules! sources {
    ($($(#[$doc:meta])* $name:ident
        |$m:ident, $lanes:ident| $meaning:expr,
        |$cpu:ident, $op:ident| $body:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl Source for $name {
            fn value(self, $m: &Machine, $lanes: Arrangement) -> Value {
                $meaning
            }

            #[inline(always)]
            fn read($cpu: &Cpu, $op: &Op) -> V {
                $body
            }
        }
    )*};
}

sources! {
    Vd |m, it| m.v(m.d, it.size, it.lanes), |cpu, op| register(cpu, op.d);
    Vn |m, it| m.v(m.n, it.size, it.lanes), |cpu, op| register(cpu, op.n);
    Vm |m, it| m.v(m.m, it.size, it.lanes), |cpu, op| register(cpu, op.m);
    /// Lane `index` of Vm, in every lane.
    Element
        |m, it| {
            let copies = it.lanes * it.size.bytes() / m.size.bytes();
            m.whole(m.m).lane(m.index.into()).splat(copies).reinterpret(it.size.bits())
        },
        |cpu, op| splat(op.size, vector::get(cpu.z(op.m), op.size, op.index.into()));
    /// The bits that Vn and Vm share.
    Common
        |m, it| Vn.value(m, it) & Vm.value(m, it),
        |cpu, op| [Cell::new((cpu.v(op.n) & cpu.v(op.m)).to_le_bytes())];
    /// The low byte of each lane of Vm, sign-extended.
    Amount |m, it| Vm.value(m, it).trunc(8).sext(it.size.bits()), |cpu, op| {
        let [ones, _] = halves(&splat(op.size, 1));
        let extension = low_mask(op.size.bits()) & !0xff;
        let extend = |half: u64| half & (ones * 0xff) | ((half >> 7 & ones) * extension);
        from_halves(halves(&register(cpu, op.m)).map(extend))
    };
    /// The first of each pair of lanes in Vn and then Vm.
    Even |m, it| both(m, it).pick(it.lanes, |lane| 2 * lane), |cpu, op| of_pairs(cpu, op, 0);
    /// The second of each pair.
    Odd |m, it| both(m, it).pick(it.lanes, |lane| 2 * lane + 1), |cpu, op| of_pairs(cpu, op, op.size.bits());
}

/// The lanes of Vn, and then those of Vm.
pub(super) fn both(m: &Machine, lanes: Arrangement) -> Value {
    Value::concatenate(&[Vn.value(m, lanes), Vm.value(m, lanes)])
}

fn of_pairs(cpu: &Cpu, op: &Op, shift: u32) -> V {
    let pick = |n| truncate(&[Cell::new((cpu.v(n) >> shift).to_le_bytes())], op.size);
    let (n, m) = (pick(op.n), pick(op.m));
    from_halves(if op.aux == 16 { [n, m] } else { [n & low_mask(32) | m << 32, 0] })
}

/// A constant in every lane. It is kept in `imm2`.
#[derive(Clone, Copy)]
pub(super) struct Imm(pub i64);

impl Source for Imm {
    fn value(self, _: &Machine, lanes: Arrangement) -> Value {
        Value::constant(lanes.size.bits(), self.0 as u128)
    }

    #[inline(always)]
    fn read(_: &Cpu, op: &Op) -> V {
        from_halves([op.imm2; 2])
    }

    fn prepare(self, op: &mut Op, size: ElementSize) {
        [op.imm2, _] = halves(&splat(size, self.0 as u64));
    }
}

macro_rules! extensions {
    ($($(#[$doc:meta])* $name:ident $signed:literal $b:ident $h:ident $s:ident $d:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name<S>(pub S);

        impl<S: Source> Source for $name<S> {
            fn value(self, m: &Machine, lanes: Arrangement) -> Value {
                lanes.narrow_half(m, self.0).extend(lanes.size.bits(), $signed)
            }

            #[inline(always)]
            fn read(cpu: &Cpu, op: &Op) -> V {
                #[inline]
                fn extend(half: u64, size: ElementSize) -> Granule {
                    match size {
                        ElementSize::B => cast(cast::<_, [$b; 8]>(half).map($h::from)),
                        ElementSize::H => cast(cast::<_, [$h; 4]>(half).map($s::from)),
                        _ => cast(cast::<_, [$s; 2]>(half).map($d::from)),
                    }
                }
                let half = halves(&S::read(cpu, op))[usize::from(op.aux == 16)];
                [Cell::new(extend(half, op.size))]
            }
        }
    )*};
}

extensions! {
    /// The [narrow half](Arrangement::narrow_half) of a source, sign-extended.
    Signed true i8 i16 i32 i64;
    /// The same, zero-extended.
    Unsigned false u8 u16 u32 u64;
}

/// A kernel's `N` sources, in order.
pub(super) trait Sources<const N: usize>: Copy {
    fn values(self, m: &Machine, lanes: Arrangement) -> [Value; N];
    fn read(cpu: &Cpu, op: &Op) -> [V; N];
    fn prepare(self, op: &mut Op, size: ElementSize);
}

impl<A: Source> Sources<1> for A {
    fn values(self, m: &Machine, lanes: Arrangement) -> [Value; 1] {
        [self.value(m, lanes)]
    }

    #[inline(always)]
    fn read(cpu: &Cpu, op: &Op) -> [V; 1] {
        [<A as Source>::read(cpu, op)]
    }

    fn prepare(self, op: &mut Op, size: ElementSize) {
        Source::prepare(self, op, size);
    }
}

macro_rules! tuples {
    ($($count:literal: $($source:ident $at:tt)*;)*) => {$(
        impl<$($source: Source),*> Sources<$count> for ($($source),*) {
            fn values(self, m: &Machine, lanes: Arrangement) -> [Value; $count] {
                [$(self.$at.value(m, lanes)),*]
            }

            #[inline(always)]
            fn read(cpu: &Cpu, op: &Op) -> [V; $count] {
                [$(<$source as Source>::read(cpu, op)),*]
            }

            fn prepare(self, op: &mut Op, size: ElementSize) {
                $(Source::prepare(self.$at, op, size);)*
            }
        }
    )*};
}

tuples! {
    2: A 0 B 1;
    3: A 0 B 1 C 2;
}

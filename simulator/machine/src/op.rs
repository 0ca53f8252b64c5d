//! A decoded operation: plain data, with the function that runs it.
//!
//! Everything that the word decides is settled when the operation is made, so running it takes no
//! lookup, no allocation and no switch on a width.

use svesim_lanes::float::{FloatBinary, FloatCompare, FloatKernel, FloatTernary, FloatUnary};
use svesim_lanes::integer::Reduction;
use svesim_lanes::{Binary, ElementSize, Fault, Memory, Nzcv, Stop, Ternary, Unary, While};

use crate::cpu::{Cpu, SP};
use crate::table::Decoded;

pub type Run = fn(&mut Cpu, &mut Memory, &Op) -> Step;

/// `Ok` goes on to the next instruction.
pub type Step = Result<(), Exit>;

/// Why control leaves a straight run of instructions. It fits in two host registers.
#[derive(Debug)]
pub enum Exit {
    Jump(u64),
    Stop(Box<Stop>),
    /// On to the next instruction, in a mode where others may be legal.
    ModeChanged,
    /// There is no instruction to run here. The executable knows why.
    Vacant,
}

impl From<Fault> for Exit {
    #[cold]
    fn from(fault: Fault) -> Self {
        Exit::Stop(fault.into())
    }
}

impl Exit {
    /// `what` completes "the function ...".
    #[cold]
    pub(crate) fn undefined(what: String) -> Self {
        Exit::Stop(Box::new(Stop::Undefined(what)))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub run: Run,
    pub kernel: Kernel,
    pub imm: i64,
    /// A second immediate, with a meaning that `run` gives it.
    pub imm2: u64,
    /// The destination, or the register that a load or store transfers.
    pub d: u8,
    pub n: u8,
    pub m: u8,
    /// A third source, or the second register of a pair.
    pub a: u8,
    /// The governing predicate.
    pub g: u8,
    pub size: ElementSize,
    pub index: u8,
    /// A small number, with a meaning that `run` gives it.
    pub aux: u8,
}

macro_rules! kernels {
    ($($variant:ident $getter:ident: $type:ty;)*) => {
        /// The lane kernel of an operation that has one. A new type of kernel is one more line.
        #[derive(Clone, Copy, Debug)]
        pub enum Kernel {
            None,
            $($variant($type),)*
        }

        $(impl From<$type> for Kernel {
            fn from(kernel: $type) -> Self {
                Kernel::$variant(kernel)
            }
        })*

        impl Op {
            $(#[inline(always)]
            pub fn $getter(&self) -> &$type {
                match &self.kernel {
                    Kernel::$variant(kernel) => kernel,
                    _ => unreachable!("a row pairs `run` with its own type of kernel"),
                }
            })*
        }
    };
}

kernels! {
    Inner inner: Run;
    Unary unary: Unary;
    Binary binary: Binary;
    Ternary ternary: Ternary;
    Narrowing narrowing: (Option<Binary>, Option<Unary>);
    Reduction reduction: Reduction;
    While condition: While;
    FloatUnary float_unary: FloatKernel<FloatUnary, Unary>;
    FloatBinary float_binary: FloatKernel<FloatBinary, Binary>;
    FloatTernary float_ternary: FloatKernel<FloatTernary, Ternary>;
    FloatCompare float_compare: FloatKernel<FloatCompare, Binary>;
}

impl Op {
    pub(crate) const fn new(run: Run) -> Self {
        let (kernel, size) = (Kernel::None, ElementSize::B);
        Op { run, kernel, imm: 0, imm2: 0, d: 0, n: 0, m: 0, a: 0, g: 0, size, index: 0, aux: 0 }
    }

    pub(crate) fn with(self, kernel: impl Into<Kernel>) -> Self {
        Op { kernel: kernel.into(), ..self }
    }

    /// Records the values of NZCV under which condition `cond` holds, in `imm2`.
    pub(crate) fn conditional(self, cond: i64) -> Self {
        const N: u16 = 0xff00;
        const Z: u16 = 0xf0f0;
        const C: u16 = 0xcccc;
        const V: u16 = 0xaaaa;
        let holds = [Z, C, N, V, C & !Z, !(N ^ V), !(N ^ V) & !Z, !0][cond as usize / 2];
        Op { imm2: if cond % 2 == 1 && cond != 15 { !holds } else { holds }.into(), ..self }
    }

    /// Whether the condition of a [`conditional`](Self::conditional) operation holds.
    #[inline(always)]
    pub(crate) fn passes(&self, nzcv: Nzcv) -> bool {
        self.imm2.wrapping_shr(nzcv.bits().into()) & 1 != 0
    }

    /// The base register of an address, which is Rn.
    #[inline(always)]
    pub(crate) fn base(&self, cpu: &Cpu) -> Result<u64, Exit> {
        #[cold]
        fn misaligned(sp: u64) -> Exit {
            Exit::undefined(format!(
                "uses sp as a base while it is {} past a multiple of 16",
                sp % 16
            ))
        }
        let base = cpu.x(self.n);
        if self.n == SP && !base.is_multiple_of(16) { Err(misaligned(base)) } else { Ok(base) }
    }
}

/// The [`Run`] of an operation that touches only registers: `effect!(|cpu, op| ...)`.
macro_rules! effect {
    (|$cpu:pat_param, $op:pat_param| $body:expr) => {
        (|$cpu, _, $op| {
            let () = $body;
            Ok(())
        }) as $crate::op::Run
    };
}
pub(crate) use effect;

/// The meaning of a hint, a prefetch or a barrier.
pub(crate) fn nothing(i: &Decoded) -> Option<Op> {
    Some(i.op(|_, _, _| Ok(())))
}

pub(crate) fn element_size(log2: i64) -> Option<ElementSize> {
    ElementSize::from_log2(log2.try_into().ok()?)
}

//! A decoded operation: plain data, with the function that runs it.
//!
//! Everything that the word decides is settled when the operation is made, so running it takes no
//! lookup, no allocation and no switch on a width.
//!
//! An operation that succeeds runs the next itself. Each then has a jump of its own for the host to
//! predict, which is several times quicker than one call in a loop. The optimiser makes most of
//! these calls jumps, but nothing relies on that, since a chain is short.

use svesim_lanes::float::{
    FloatBinary, FloatClamp, FloatCompare, FloatKernel, FloatTernary, FloatUnary,
};
use svesim_lanes::integer::Reduction;
use svesim_lanes::{Binary, ElementSize, Nzcv, Ternary, Unary, While};
use svesim_memory::{Fault, Memory, Stop};

use crate::LaneOperation;
use crate::cpu::{Cpu, SP};
use crate::general::General;
use crate::table::Decoded;

/// Runs an operation, and then those after it. `run!` and `effect!` make one.
#[derive(Clone, Copy, Debug)]
pub struct Run(pub(crate) fn(&mut Cpu, &mut Memory, &Op, Rest) -> Link);

/// The operations of a chain that are still to run.
pub(crate) type Rest<'a> = std::slice::Iter<'a, Op>;

/// What one operation hands back along its chain; any other exit is left in [`Cpu::turn`]. A call
/// that returns more than one word does not become a jump.
pub(crate) type Link = Option<Box<Stop>>;

/// An [`Exit`] that is no stop.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    None,
    Jump(u64),
    ModeChanged,
    CopyOrSet,
    Vacant,
}

/// The most operations in a chain, which bounds the host's stack.
pub(crate) const LONGEST_CHAIN: usize = 32;

impl Run {
    /// Runs `op` and the `rest` until one exits, which leaves the number after it in [`Cpu::unrun`].
    #[inline(always)]
    pub(crate) fn chain(self, cpu: &mut Cpu, memory: &mut Memory, op: &Op, rest: &[Op]) -> Step {
        (cpu.turn, cpu.unrun) = (Turn::None, 0);
        match (self.0(cpu, memory, op, rest.iter()), cpu.turn) {
            (None, Turn::Jump(target)) => Err(Exit::Jump(target)),
            (None, Turn::None) => Ok(()),
            (None, Turn::ModeChanged) => Err(Exit::ModeChanged),
            (None, Turn::CopyOrSet) => Err(Exit::CopyOrSet),
            (None, Turn::Vacant) => Err(Exit::Vacant),
            (Some(stop), _) => Err(Exit::Stop(stop)),
        }
    }
}

#[inline(always)]
pub(crate) fn next(cpu: &mut Cpu, memory: &mut Memory, mut rest: Rest) -> Link {
    let op = rest.next()?;
    op.run.0(cpu, memory, op, rest)
}

#[inline(always)]
pub(crate) fn then(
    (cpu, memory, op, rest): (&mut Cpu, &mut Memory, &Op, Rest),
    body: impl FnOnce(&mut Cpu, &mut Memory, &Op) -> Step,
) -> Link {
    let Err(exit) = body(cpu, memory, op) else { return next(cpu, memory, rest) };
    cpu.unrun = rest.len();
    cpu.turn = match exit {
        Exit::Jump(target) => Turn::Jump(target),
        Exit::ModeChanged => Turn::ModeChanged,
        Exit::CopyOrSet => Turn::CopyOrSet,
        Exit::Vacant => Turn::Vacant,
        Exit::Stop(stop) => return Some(stop),
    };
    None
}

/// Out of line, so that a short cut before it needs no stack frame.
#[inline(never)]
pub(crate) fn otherwise(
    cpu: &mut Cpu,
    memory: &mut Memory,
    op: &Op,
    rest: Rest,
    body: impl FnOnce(&mut Cpu, &mut Memory, &Op) -> Step,
) -> Link {
    then((cpu, memory, op, rest), body)
}

/// `Ok` goes on to the next instruction.
pub type Step = Result<(), Exit>;

/// Why control leaves a straight run of instructions. It fits in two host registers.
#[derive(Debug)]
pub enum Exit {
    Jump(u64),
    Stop(Box<Stop>),
    /// On to the next instruction, in a mode where others may be legal.
    ModeChanged,
    /// A prologue of MOPS is still to be run, by whoever counts the steps.
    CopyOrSet,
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
#[repr(align(64))]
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
    /// What the kernel computes, where it cannot say so itself.
    pub(crate) name: Option<LaneOperation>,
}

const _: () = assert!(size_of::<Op>() == 64, "an operation fills one cache line");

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
    General general: General;
    Unary unary: Unary;
    Binary binary: Binary;
    Ternary ternary: Ternary;
    Narrowing narrowing: (Option<Binary>, Option<Unary>);
    Reduction reduction: Reduction;
    While condition: While;
    FloatUnary float_unary: FloatKernel<FloatUnary, Unary>;
    FloatBinary float_binary: FloatKernel<FloatBinary, Binary>;
    FloatTernary float_ternary: FloatKernel<FloatTernary, Ternary>;
    FloatClamp float_clamp: FloatKernel<FloatClamp, Ternary>;
    FloatCompare float_compare: FloatKernel<FloatCompare, Binary>;
}

impl Op {
    pub(crate) const fn new(run: Run) -> Self {
        let (kernel, size) = (Kernel::None, ElementSize::B);
        Op {
            run,
            kernel,
            imm: 0,
            imm2: 0,
            d: 0,
            n: 0,
            m: 0,
            a: 0,
            g: 0,
            size,
            index: 0,
            aux: 0,
            name: None,
        }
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

    /// Rn, if it is fit to be the base of an address.
    #[inline(always)]
    pub(crate) fn fit_base(&self, cpu: &Cpu) -> Option<u64> {
        let base = cpu.x(self.n);
        (self.n != SP || base.is_multiple_of(16)).then_some(base)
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
        self.fit_base(cpu).ok_or_else(|| misaligned(cpu.x(SP)))
    }
}

/// The [`Run`] of a function or closure of `(cpu, memory, op)`. In `run!(short_cut, else body)`, the
/// short cut either does all that the body would, or changes nothing and gives `None`.
macro_rules! run {
    ($body:expr) => {
        $crate::op::Run(|cpu, memory, op, rest| $crate::op::then((cpu, memory, op, rest), $body))
    };
    ($short_cut:expr, else $body:expr) => {
        $crate::op::Run(|cpu, memory, op, rest| match $short_cut(cpu, memory, op) {
            Some(()) => $crate::op::next(cpu, memory, rest),
            None => $crate::op::otherwise(cpu, memory, op, rest, $body),
        })
    };
}
pub(crate) use run;

/// The [`Run`] of an operation that touches only registers: `effect!(|cpu, op| ...)`.
macro_rules! effect {
    (|$cpu:pat_param, $op:pat_param| $body:expr) => {
        $crate::op::run!(|$cpu, _, $op| {
            let () = $body;
            Ok(())
        })
    };
}
pub(crate) use effect;

/// The meaning of a hint, a prefetch or a barrier.
pub(crate) fn nothing(i: &Decoded) -> Option<Op> {
    i.means(|_| ());
    Some(i.op(effect!(|_, _| ())))
}

pub(crate) fn element_size(log2: i64) -> Option<ElementSize> {
    ElementSize::from_log2(log2.try_into().ok()?)
}

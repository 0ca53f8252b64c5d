//! The identity of a kernel. A resolved kernel is a function pointer, which can be run but not read.

use svesim_lanes::dot::Dot;
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::integer::{IntBinary, IntCompare, IntTernary, IntUnary, Reduction};
use svesim_lanes::permute::Permute;
use svesim_lanes::{ElementSize, While};

use crate::op::{Kernel, Op};

macro_rules! lane_operations {
    ($($type:ident),*) => {
        /// What an instruction's kernel computes. The instruction chooses the kernel's sources and
        /// what becomes of its result, so `sub`, `subr` and `ssublb` have the same one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum LaneOperation {
            $($type($type),)*
        }

        $(impl From<$type> for LaneOperation {
            fn from(operation: $type) -> Self {
                LaneOperation::$type(operation)
            }
        })*
    };
}

lane_operations! {
    IntUnary, IntBinary, IntTernary, IntCompare, Dot, Reduction, Permute, While,
    FloatUnary, FloatBinary, FloatTernary, FloatCompare
}

/// A lane operation that has a kernel for some element sizes.
pub(crate) trait Resolve: Copy + Into<LaneOperation> {
    fn resolve(self, size: ElementSize) -> Option<Kernel>;
}

macro_rules! resolve {
    ($($type:ident),*) => {$(
        impl Resolve for $type {
            fn resolve(self, size: ElementSize) -> Option<Kernel> {
                self.kernel(size).map(Kernel::from)
            }
        }
    )*};
}

resolve!(IntUnary, IntBinary, IntTernary, IntCompare, Reduction, Permute);

impl Op {
    /// With the kernel of `operation` for `size`, if it has one.
    pub(crate) fn applying(self, operation: impl Resolve, size: ElementSize) -> Option<Self> {
        Some(self.with(operation.resolve(size)?).named(operation))
    }

    /// Says what the kernel is, where [`applying`](Self::applying) did not choose it.
    pub(crate) fn named(self, operation: impl Into<LaneOperation>) -> Self {
        Op { name: Some(operation.into()), ..self }
    }

    pub(crate) fn lane_operation(&self) -> Option<LaneOperation> {
        match self.kernel {
            Kernel::Reduction(reduction) => Some(reduction.into()),
            Kernel::While(condition) => Some(condition.into()),
            Kernel::FloatUnary(kernel) => Some(kernel.operation.into()),
            Kernel::FloatBinary(kernel) => Some(kernel.operation.into()),
            Kernel::FloatTernary(kernel) => Some(kernel.operation.into()),
            Kernel::FloatCompare(kernel) => Some(kernel.operation.into()),
            _ => self.name,
        }
    }
}

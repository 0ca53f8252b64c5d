//! Scalar floating point, all of which but `fjcvtzs` is legal in streaming mode.
//!
//! `ftype ^ 2` is the element size. The reserved `ftype` gives bytes, which have no format.

mod arithmetic;
mod compare;
mod convert;

use svesim_lanes::Format;
use svesim_lanes::vector::low_mask;
use svesim_meaning::Value;

use crate::cpu::Cpu;
use crate::definition::Machine;
use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[&arithmetic::GROUP, &compare::GROUP, &convert::GROUP];

/// The operation with a `run` for the row's format, in which `$format` is a constant.
macro_rules! by_format {
    ($i:expr, |$cpu:ident, $op:ident, $format:ident| $body:expr) => {
        by_format!(@ $i, $cpu, $op, $format, $body, H Half S Single D Double)
    };
    (@ $i:expr, $cpu:ident, $op:ident, $format:ident, $body:expr, $($size:ident $name:ident)*) => {
        match $i.size() {
            $(svesim_lanes::ElementSize::$size => Some($i.op($crate::op::effect!(|$cpu, $op| {
                let $format = svesim_lanes::Format::$name;
                $body
            }))),)*
            _ => None,
        }
    };
}
use by_format;

/// The H, S or D register `n`.
#[inline(always)]
fn scalar(cpu: &Cpu, n: u8, format: Format) -> u64 {
    cpu.v(n) as u64 & low_mask(format.size().bits())
}

impl Machine {
    /// The H, S or D register `n`, at the row's `size`.
    fn scalar(&self, n: u8) -> Value {
        self.v(n, self.size, 1)
    }
}

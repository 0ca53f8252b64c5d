//! Matrix multiplies. Each four lanes of the result are the 2x2 matrix `sum + a * transpose(b)`.
//!
//! All operands have the lanes of the result, so narrow multiplicands come packed in them.

use svesim_lanes::Format;
use svesim_lanes::dot::Dot;
use svesim_lanes::float::{FloatBinary, FloatTernary};

use crate::{Float, Function, Value};

/// The factors of each lane's first product, and those of its second.
fn factors(a: Value, b: Value) -> [[Value; 2]; 2] {
    [0, 1].map(|step| {
        let row = a.pick(a.lanes(), |lane| lane / 2 * 2 + step);
        [row, b.pick(b.lanes(), |lane| lane / 4 * 4 + lane % 2 * 2 + step)]
    })
}

fn accumulate(dot: Function, sum: Value, a: Value, b: Value) -> Value {
    factors(a, b).into_iter().fold(sum, |sum, [a, b]| Value::apply(dot, &[sum, a, b]))
}

/// `smmla` and its kin.
pub fn of_bytes(dot: Dot, sum: Value, a: Value, b: Value) -> Value {
    accumulate(Function::Dot(dot, 8), sum, a, b)
}

/// `fmmla`, or `bfmmla` for bfloats.
pub fn of_floats(format: Format, sum: Value, a: Value, b: Value) -> Value {
    if format == Format::BFloat {
        return accumulate(Float::Ternary(FloatTernary::Bfdot, Format::Single).into(), sum, a, b);
    }
    let [add, multiply] =
        [FloatBinary::Fadd, FloatBinary::Fmul].map(|it| Float::Binary(it, format));
    let products = factors(a, b).map(|factors| Value::apply(multiply, &factors));
    Value::apply(add, &[sum, Value::apply(add, &products)])
}

//! Floating point under the default FPCR.
//!
//! Arithmetic is a core, which treats all NaNs alike, with Arm's choice of NaN around it. So two
//! sides that differ only in which NaN they keep still share their cores. A solver looks into a
//! core, by its [`circuit`], only if it must.

mod circuit;
mod verbatim;

pub use circuit::circuit;
use svesim_lanes::float::{Conversion, FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::{Bits, Format, Fpcr, Host, Rounding};
use svesim_meaning::{Call, Float};

use crate::{Op, Term};
use verbatim::Verbatim;

fn magnitude<B: Bits>(a: B) -> B {
    a.trunc(a.width() - 1)
}

pub fn is_nan<B: Bits>(format: Format, a: B) -> B {
    magnitude(a).ugt(format.infinity())
}

fn is_signalling(format: Format, a: Term) -> Term {
    nan(format, a) & !a.bit(format.fraction_bits() - 1)
}

/// [`is_nan`], as one term for all that share a core.
pub fn nan(format: Format, a: Term) -> Term {
    is_nan(format, a.of::<2>(&Op::Nan(format)).map_or(a, |it| it[0]))
}

pub fn is_never_nan(format: Format, a: Term) -> bool {
    let is_converted = a.with(
        |it| matches!(it.op, Op::Call(Call::Float(Float::FromInteger { to, .. })) if to == format),
    );
    is_converted || is_nan(format, a).is_false()
}

/// The format of the NaNs that a core makes, if it is one that has a circuit.
fn made(call: Call) -> Option<Format> {
    use FloatBinary::{Fadd, Fdiv, Fmul};
    match call {
        Call::Float(
            Float::Unary(FloatUnary::Fsqrt | FloatUnary::Frint(Some(_)), format)
            | Float::Binary(Fadd | Fmul | Fdiv, format)
            | Float::Ternary(FloatTernary::Fmla, format)
            | Float::Convert { to: format, .. }
            | Float::FromInteger { to: format, .. },
        ) => Some(format),
        _ => None,
    }
}

/// The value of an [`Op::Call`].
pub(crate) fn on_host(call: Call, operands: &[Host<u128>]) -> Host<u128> {
    let result = call.of(operands, Fpcr::DEFAULT);
    made(call).map_or(result, |it| is_nan(it, result).choose(result.like(it.default_nan()), result))
}

/// That a core equals its [`circuit`], if it has one. It is for a solver, and not to be built on.
pub fn definition(core: Term) -> Option<Term> {
    let node = core.node();
    let Op::Call(call) = node.op else { return None };
    let operands = Vec::from_iter(node.operands.iter().map(|&it| Verbatim(it)));
    Some(circuit(call, &operands)?.equals(Verbatim(core)).0)
}

fn commutes_from(call: Call) -> Option<usize> {
    match call {
        Call::Float(Float::Binary(FloatBinary::Fadd | FloatBinary::Fmul, _)) => Some(0),
        Call::Float(Float::Ternary(FloatTernary::Fmla, _)) => Some(1),
        _ => None,
    }
}

impl Term {
    /// If it is a product or a core whose last two operands commute, the first of those.
    pub fn commutes_from(self) -> Option<usize> {
        self.with(|node| match node.op {
            Op::Call(call) => commutes_from(call),
            Op::Binary(svesim_lanes::Primitive::Mul) => Some(0),
            _ => None,
        })
    }
}

pub(crate) fn core(call: Call, operands: &[Term]) -> Term {
    let known = operands.iter().map(|it| Some(Host::constant(it.width(), it.known()?)));
    if let Some(known) = known.collect::<Option<Vec<_>>>() {
        return Term::number(call.bits(), on_host(call, &known).value);
    }
    let mut operands = operands.to_vec();
    commutes_from(call).inspect(|&first| operands[first..].sort());
    Term::raw(Op::Call(call), &operands, call.bits())
}

/// `a`, with the default NaN for any other.
pub(crate) fn canonical(format: Format, a: Term) -> Term {
    let node = a.node();
    match (&node.op, &node.operands[..]) {
        (Op::Constant(_), _) => is_nan(format, a).choose(a.like(format.default_nan()), a),
        (&Op::Call(call), _) if made(call) == Some(format) => a,
        (&Op::Canonical(own), _) if own == format => a,
        (&Op::Nan(own), &[core, _]) if own == format => canonical(format, core),
        (Op::Choose, &[condition, x, y])
            if [x, y].iter().any(|it| it.of::<3>(&Op::Choose).is_none()) && node.depth < 200 =>
        {
            condition.choose(canonical(format, x), canonical(format, y))
        }
        (Op::Binary(svesim_lanes::Primitive::Xor), &[x, y]) => {
            let negated = |(sign, of): (Term, Term)| {
                let [core, _] = of.of(&Op::Nan(format))?;
                (sign.known() == Some(format.sign().into())).then(|| canonical(format, core ^ sign))
            };
            let negated = [(x, y), (y, x)].into_iter().find_map(negated);
            negated.unwrap_or_else(|| Term::raw(Op::Canonical(format), &[a], node.bits))
        }
        _ => Term::raw(Op::Canonical(format), &[a], node.bits),
    }
}

/// `a`, but `nan` where that is a NaN. `nan` must always be one.
pub fn with_nan(format: Format, a: Term, nan: Term) -> Term {
    match a.of(&Op::Nan(format)).map_or(a, |[core, _]| core) {
        core if is_never_nan(format, core) => core,
        core if core.known().is_some() => is_nan(format, core).choose(nan, core),
        core => Term::raw(Op::Nan(format), &[core, nan], a.width()),
    }
}

/// Arm's `FPProcessNaNs`, or the default NaN if no operand is one.
fn processed(format: Format, operands: &[Term]) -> Term {
    let first = |otherwise, is: fn(Format, Term) -> Term| {
        operands.iter().rev().fold(otherwise, |later, &it| is(format, it).choose(it, later))
    };
    first(first(operands[0].like(format.default_nan()), nan), is_signalling) | format.default_nan()
}

/// Orders numbers as unsigned ones, with the negative zero below the positive.
fn rank(a: Term) -> Term {
    a ^ (a.sign().sext(a.width()) | 1u128 << (a.width() - 1))
}

fn compare(condition: FloatCompare, format: Format, a: Term, b: Term) -> Term {
    let holds = |a: f64, b: f64| {
        Term::truth(condition.holds(format, format.nearest(a), format.nearest(b), Fpcr::DEFAULT))
    };
    let [a, b] = [a, b].map(|it| it.of::<2>(&Op::Nan(format)).map_or(it, |it| it[0]));
    let [a, b] = [a, b].map(|it| {
        if condition == condition.absolute() { magnitude(it).zext(it.width()) } else { it }
    });
    let same = a.equals(b) | magnitude(a).equals(0) & magnitude(b).equals(0);
    let ordered =
        same.choose(holds(0.0, 0.0), rank(a).ult(rank(b)).choose(holds(0.0, 1.0), holds(1.0, 0.0)));
    (nan(format, a) | nan(format, b)).choose(holds(f64::NAN, 0.0), ordered)
}

fn binary(operation: FloatBinary, format: Format, a: Term, b: Term) -> Option<Term> {
    use FloatBinary::{Fabd, Fadd, Fdiv, Fmax, Fmaxnm, Fmin, Fminnm, Fmul, Fsub};
    let of = |operation, a, b| {
        core(Call::Float(Float::Binary(operation, format)), &[a, b].map(|it| canonical(format, it)))
    };
    let nans = || processed(format, &[a, b]);
    Some(match operation {
        Fadd | Fmul | Fdiv => with_nan(format, of(operation, a, b), nans()),
        Fsub => with_nan(format, of(Fadd, a, b ^ format.sign()), nans()),
        Fabd => magnitude(binary(Fsub, format, a, b)?).zext(a.width()),
        Fmax | Fmin => {
            let ordered = (rank(a).ult(rank(b)) ^ u32::from(operation == Fmax)).choose(a, b);
            (nan(format, a) | nan(format, b)).choose(nans(), ordered)
        }
        Fmaxnm | Fminnm => {
            let loses =
                |it, other| nan(format, it) & !is_signalling(format, it) & !nan(format, other);
            let plain = if operation == Fmaxnm { Fmax } else { Fmin };
            binary(plain, format, loses(a, b).choose(b, a), loses(b, a).choose(a, b))?
        }
        _ => return None,
    })
}

fn mul_add(format: Format, operands @ [addend, a, b]: [Term; 3]) -> Term {
    let times = |x: Term, y: Term| magnitude(x).equals(format.infinity()) & magnitude(y).equals(0);
    let is_invalid = (times(a, b) | times(b, a)) & !is_signalling(format, addend);
    let sum = core(
        Call::Float(Float::Ternary(FloatTernary::Fmla, format)),
        &operands.map(|it| canonical(format, it)),
    );
    with_nan(
        format,
        sum,
        is_invalid.choose(a.like(format.default_nan()), processed(format, &operands)),
    )
}

fn in_lane(conversion: Conversion, a: Term) -> Option<Term> {
    let of =
        |float, from: svesim_lanes::ElementSize| call(Call::Float(float), &[a.trunc(from.bits())]);
    Some(match conversion {
        Conversion::Float { from, to } => {
            of(Float::Convert { from, to }, from.size()).zext(a.width())
        }
        Conversion::ToInteger { from, signed, to } => {
            let (bits, rounding) = (to.bits() as u8, Rounding::TowardZero);
            of(Float::ToInteger { from, signed, bits, fraction: 0, rounding }, from.size())
                .extend(a.width(), signed)
        }
        Conversion::FromInteger { from, signed, to } => {
            of(Float::FromInteger { to, signed, fraction: 0 }, from).zext(a.width())
        }
        Conversion::ToOdd => return None,
    })
}

/// The term for [`Call::of`].
pub fn call(function: Call, it: &[Term]) -> Term {
    use FloatTernary::{Fmla, Fmls, Fnmla, Fnmls};
    let Call::Float(float) = function else { return core(function, it) };
    let a = it[0];
    let defined = match float {
        Float::Unary(FloatUnary::Fabs, _) => Some(magnitude(a).zext(a.width())),
        Float::Unary(FloatUnary::Fneg, format) => Some(a ^ format.sign()),
        Float::Unary(FloatUnary::DefaultNan, format) => {
            Some(with_nan(format, a, a.like(format.default_nan())))
        }
        Float::Unary(FloatUnary::Convert(conversion), _) => in_lane(conversion, a),
        Float::Unary(FloatUnary::Frint(None), format) => Some(call(
            Call::Float(Float::Unary(FloatUnary::Frint(Some(Rounding::TiesToEven)), format)),
            it,
        )),
        Float::Unary(FloatUnary::Fsqrt | FloatUnary::Frint(_), format) => {
            Some(with_nan(format, core(function, &[canonical(format, a)]), processed(format, it)))
        }
        Float::Binary(operation, format) => binary(operation, format, a, it[1]),
        Float::Ternary(operation @ (Fmla | Fmls | Fnmla | Fnmls), format) => {
            let negated = |of: Term, holds| if holds { of ^ format.sign() } else { of };
            let (addend, a) = (
                negated(a, matches!(operation, Fnmla | Fnmls)),
                negated(it[1], matches!(operation, Fmls | Fnmla)),
            );
            Some(mul_add(format, [addend, a, it[2]]))
        }
        Float::Compare(condition, format) => Some(compare(condition, format, a, it[1])),
        Float::Convert { from, to } => {
            let (ours, theirs, bits) = (from.fraction_bits(), to.fraction_bits(), to.size().bits());
            let kept = ours.min(theirs);
            let payload = a.extract(ours - kept, kept).zext(bits - 1).shl(theirs - kept);
            Some(with_nan(
                to,
                core(function, &[canonical(from, a)]),
                a.sign().above(payload) | to.default_nan(),
            ))
        }
        Float::ToInteger { from, .. } => Some(core(function, &[canonical(from, a)])),
        Float::FromInteger { to, signed, fraction } => {
            let wide = a.extend(64, signed);
            let signed = wide.signed_span().0 < 0 && signed;
            Some(core(Call::Float(Float::FromInteger { to, signed, fraction }), &[wide]))
        }
        _ => None,
    };
    defined.unwrap_or_else(|| core(function, it))
}

//! Functions on floats that a proof knows by their names alone.
//!
//! Each gives 64 bits. A format is passed as its place in [`FORMATS`].

use svesim_builtins::{Math, numbers};
use svesim_lanes::{Format, Fpcr, float};
use svesim_meaning::{Bits, Call, Opaque, Value};

use crate::compile::float::Floats;

const FORMATS: [Format; 4] = [Format::Half, Format::BFloat, Format::Single, Format::Double];

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident $text:literal |$format:ident, $a:ident, $n:pat_param| $body:expr;)*) => {$(
        $(#[$doc])*
        pub(super) static $name: Opaque = Opaque { name: $text, bits: 64, of: |it, _| {
            let ($format, $a, $n) = (FORMATS[it[0] as usize], it[1] as u64, it[2] as i64);
            u128::from($body)
        }};
    )*};
}
functions! {
    LDEXP "llvm.ldexp" |format, a, n| numbers::ldexp(format, a, n);
    FRACTION "llvm.frexp's fraction" |format, a, _| numbers::frexp(format, a).0;
    EXPONENT "llvm.frexp's exponent" |format, a, _| numbers::frexp(format, a).1 as u64;
    MODF "llvm.modf" |format, a, part| numbers::modf(format, a)[part as usize];
    /// Its number is from [`rounding`].
    ROUND "llvm.fptrunc.round" |from, a, n| {
        float::convert(from, FORMATS[n as usize / 4], a, Fpcr::with_mode(n as u32 % 4))
    };
}

/// A format and one of FPCR's rounding modes, as one number.
pub(super) fn rounding(to: Format, mode: usize) -> u128 {
    (4 * to as usize + mode) as u128
}

/// One of the functions above, of a float and a signed number.
#[inline]
pub(super) fn apply<B: Floats>(function: &'static Opaque, format: Format, a: B, n: B) -> B {
    B::call(Call::Opaque(function), [B::constant(8, format as u128), a, n.sext(64)])
}

/// Of the bytes of a name, and three arguments.
static LIBM: Opaque = Opaque {
    name: "libm",
    bits: 64,
    of: |it, _| {
        let name = it[0].to_le_bytes();
        let math = str::from_utf8(&name).ok().and_then(|it| Math::named(it.trim_end_matches('\0')));
        math.expect("it is of libm").call([1, 2, 3].map(|at| it[at] as u64)).into()
    },
};

/// What [`Math::call`] gives for the function of this name.
pub(crate) fn libm(name: &str, [a, b, c]: [Value; 3]) -> Value {
    let name = name.bytes().rev().fold(0, |all, byte| all << 8 | u128::from(byte));
    Value::apply(&LIBM, &[Value::constant(128, name), a, b, c]).trunc(a.width())
}

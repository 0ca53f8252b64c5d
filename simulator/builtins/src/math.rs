//! The pure functions of libm whose arguments and result have one format.
//!
//! Each double is within one ulp, but for `pow` of a power of two. Those that the `libm` crate gives
//! so well come from there, which keeps the bits that saved findings have. The others are `fpmath`'s.

use svesim_lanes::{Format, Fpcr};

use crate::{REFERENCE_PREFIX, powers};

/// A single is a double that is rounded again, as it is when LLVM folds a call.
#[derive(Clone, Copy, Debug)]
pub struct Math {
    pub format: Format,
    pub arguments: usize,
    function: fn([f64; 3]) -> f64,
}

type Function = (usize, fn([f64; 3]) -> f64);

/// Each row has the indices of the arguments, then C's names, with the crate's own where that differs.
macro_rules! math {
    ($name:expr, $from:ident; $($arguments:tt: $($c:ident $(= $own:ident)?),*;)*) => {
        match $name {
            $($(stringify!($c) => Some((
                math!(@count $arguments),
                (|x| math!(@call $from x $arguments $($own)? $c)) as fn([f64; 3]) -> f64,
            )),)*)*
            _ => None,
        }
    };
    (@count [$($index:literal)*]) => { [$($index),*].len() };
    (@call $from:ident $x:ident [$($index:literal)*] $function:ident $($c:ident)?) => {
        $from::$function($($x[$index]),*)
    };
}

fn on_doubles(name: &str) -> Option<Function> {
    let own: Option<Function> = match name {
        "pow" => Some((2, |[x, y, _]| powers::pow(Format::Double, x, y))),
        "exp2" => Some((1, |[x, ..]| powers::exp2(x))),
        "exp10" | "__exp10" => Some((1, |[x, ..]| powers::pow(Format::Double, 10.0, x))),
        "sinpi" => Some((1, |[x, ..]| sinpi(x))),
        "cospi" => Some((1, |[x, ..]| cospi(x))),
        "tanpi" => Some((1, |[x, ..]| tanpi(x))),
        _ => math!(name, powers; [0]: rsqrt; [0 1]: powr;),
    };
    own.or_else(|| {
        math!(name, libm;
            [0]: sin, cos, tan, asin, acos, atan, exp, expm1, log, log2, log10, log1p, logp1 = log1p,
                sqrt, cbrt, erf, fabs, floor, ceil, trunc, round, rint;
            [0 1]: fmod, hypot, fdim, remainder, nextafter;
            [0 1 2]: fma;
        )
    })
    .or_else(|| {
        math!(name, fpmath;
            [0]: sinh, cosh, tanh, asinh, acosh, atanh, erfc, tgamma = gamma, j0, j1, y0, y1, asinpi,
                acospi, atanpi, exp2m1 = exp2_m1, exp10m1 = exp10_m1, log2p1 = log2_1p,
                log10p1 = log10_1p;
            [0 1]: atan2, atan2pi;
        )
    })
}

fn on_singles(name: &str) -> Option<Function> {
    match name {
        "powf" => Some((2, |[x, y, _]| powers::pow(Format::Single, x, y))),
        "nextafterf" => Some((2, |[x, y, _]| libm::nextafterf(x as f32, y as f32).into())),
        "fmaf" => Some((3, |[x, y, z]| libm::fmaf(x as f32, y as f32, z as f32).into())),
        _ => on_doubles(name.strip_suffix('f')?),
    }
}

// Annex F fixes the signs of these zeros.
fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { fpmath::sinpi(x) }
}

fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { fpmath::cospi(x) }
}

fn tanpi(x: f64) -> f64 {
    if x.fract() == 0.0 { sinpi(x) * cospi(x) } else { fpmath::tanpi(x) }
}

impl Math {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix(REFERENCE_PREFIX).unwrap_or(name);
        let in_format = |format| move |(arguments, function)| Self { format, arguments, function };
        let double = on_doubles(name).map(in_format(Format::Double));
        double.or_else(|| on_singles(name).map(in_format(Format::Single)))
    }

    /// The result's bits. A NaN is always the default one, so that hosts agree.
    pub fn call(&self, arguments: [u64; 3]) -> u64 {
        let result = (self.function)(arguments.map(|bits| self.format.to_f64(bits)));
        svesim_lanes::float::convert(Format::Double, self.format, result.to_bits(), Fpcr(Fpcr::DN))
    }
}

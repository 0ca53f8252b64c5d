//! The library functions that guest code may call. They are alike on both sides of a check.

mod library;
pub mod numbers;
mod outline_atomic;
mod powers;

pub use library::{Fixed, Guest, Kind, Library};
pub use outline_atomic::OutlineAtomic;

use svesim_lanes::{Format, Fpcr};

#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    /// `memcpy` and `memmove`, by [`Memory::copy`](svesim_memory::Memory::copy).
    Copy {
        may_overlap: bool,
    },
    /// `memset`, by [`Memory::fill`](svesim_memory::Memory::fill).
    Fill,
    Math(Math),
    Library(Library),
}

/// A pure libm function whose arguments and result have one format.
#[derive(Clone, Copy, Debug)]
pub struct Math {
    pub format: Format,
    pub arguments: usize,
    function: fn([f64; 3]) -> f64,
}

/// A single is a double that is rounded again, as it is when LLVM folds a call.
macro_rules! math {
    ($name:expr; $($arguments:tt: $($double:ident)*;)*) => {
        match $name {
            $($(stringify!($double) => Some((
                math!(@count $arguments),
                (|x| math!(@call $double x $arguments)) as fn([f64; 3]) -> f64,
            )),)*)*
            _ => None,
        }
    };
    (@count [$($index:literal)*]) => { [$($index),*].len() };
    (@call $function:ident $x:ident [$($index:literal)*]) => { libm::$function($($x[$index]),*) };
}

type Function = (usize, fn([f64; 3]) -> f64);

fn on_doubles(name: &str) -> Option<Function> {
    match name {
        "pow" => Some((2, |[x, y, _]| powers::pow(Format::Double, x, y))),
        "exp2" => Some((1, |[x, ..]| powers::exp2(x))),
        "exp10" | "__exp10" => Some((1, |[x, ..]| powers::pow(Format::Double, 10.0, x))),
        _ => math!(name;
            [0]: sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt cbrt
                erf erfc fabs floor ceil trunc round rint asinh acosh atanh tgamma j0 j1 y0 y1;
            [0 1]: atan2 fmod hypot fdim remainder nextafter;
            [0 1 2]: fma;
        ),
    }
}

fn on_singles(name: &str) -> Option<Function> {
    match name {
        "powf" => Some((2, |[x, y, _]| powers::pow(Format::Single, x, y))),
        "nextafterf" => Some((2, |[x, y, _]| libm::nextafterf(x as f32, y as f32).into())),
        "fmaf" => Some((3, |[x, y, z]| libm::fmaf(x as f32, y as f32, z as f32).into())),
        _ => on_doubles(name.strip_suffix('f')?),
    }
}

impl Math {
    pub fn named(name: &str) -> Option<Self> {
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

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        // A few have versions that streaming code can call.
        let compatible = name.strip_prefix("__arm_sc_");
        let compatible =
            compatible.filter(|it| ["memcpy", "memmove", "memset", "memchr"].contains(it));
        let name = compatible.unwrap_or(name);
        match name {
            "memcpy" => Some(Self::Copy { may_overlap: false }),
            "memmove" => Some(Self::Copy { may_overlap: true }),
            "memset" => Some(Self::Fill),
            _ => Math::named(name)
                .map(Self::Math)
                .or_else(|| Library::named(name).map(Self::Library)),
        }
    }
}

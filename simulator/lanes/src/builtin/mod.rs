//! The library functions that guest code may call. They are alike on both sides of a check.

mod library;
pub mod numbers;

pub use library::{Fixed, Guest, Kind, Library};

use crate::{Format, Fpcr};

#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    /// `memcpy` and `memmove`, by [`Memory::copy`](crate::Memory::copy).
    Copy {
        may_overlap: bool,
    },
    /// `memset`, by [`Memory::fill`](crate::Memory::fill).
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

macro_rules! math {
    ($name:expr; $($arguments:tt: $($double:ident $single:ident)*;)*) => {
        match $name {
            $($(
                stringify!($double) => Math {
                    format: Format::Double,
                    arguments: math!(@count $arguments),
                    function: |x| math!(@call $double x f64 $arguments),
                },
                stringify!($single) => Math {
                    format: Format::Single,
                    arguments: math!(@count $arguments),
                    function: |x| math!(@call $single x f32 $arguments).into(),
                },
            )*)*
            _ => return None,
        }
    };
    (@count [$($index:literal)*]) => { [$($index),*].len() };
    (@call $function:ident $x:ident $type:ident [$($index:literal)*]) => {
        libm::$function($($x[$index] as $type),*)
    };
}

impl Math {
    pub fn named(name: &str) -> Option<Self> {
        Some(math!(name;
            [0]: sin sinf cos cosf tan tanf asin asinf acos acosf atan atanf sinh sinhf cosh coshf
                tanh tanhf exp expf exp2 exp2f exp10 exp10f expm1 expm1f log logf log2 log2f
                log10 log10f log1p log1pf sqrt sqrtf cbrt cbrtf erf erff erfc erfcf fabs fabsf
                floor floorf ceil ceilf trunc truncf round roundf rint rintf asinh asinhf
                acosh acoshf atanh atanhf tgamma tgammaf j0 j0f j1 j1f y0 y0f y1 y1f;
            [0 1]: pow powf atan2 atan2f fmod fmodf hypot hypotf fdim fdimf remainder remainderf
                nextafter nextafterf;
            [0 1 2]: fma fmaf;
        ))
    }

    /// The result's bits. A NaN is always the default one, so that hosts agree.
    pub fn call(&self, arguments: [u64; 3]) -> u64 {
        let result = (self.function)(arguments.map(|bits| self.format.to_f64(bits)));
        crate::float::convert(Format::Double, self.format, result.to_bits(), Fpcr(Fpcr::DN))
    }
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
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

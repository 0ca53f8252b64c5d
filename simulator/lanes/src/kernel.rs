//! Resolved kernels, and the generic lane loops that they are made from.
//!
//! A kernel fills its destination; sources are at least as long. It reads a granule of each source
//! before it writes that granule, so any operands may be the same vector. There are two SIMD
//! levels: portable, and for kernels marked `hot`, AVX2 with FMA where the host has them.
#![allow(unsafe_code)]

use bytemuck::Pod;

use crate::shuffle::Move;
use crate::{Granule, Vector};

/// Whether `hot` kernels use AVX2. `SVESIM_PORTABLE` turns it off, to test and time the other level.
#[cfg(target_arch = "x86_64")]
pub(crate) static AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && std::env::var_os("SVESIM_PORTABLE").is_none()
});

macro_rules! kernel_type {
    ($(#[$doc:meta])* $name:ident($($source:ident),*)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(unsafe fn(&Vector, $($source: &Vector),*));

        impl $name {
            pub(crate) const fn portable(kernel: fn(&Vector, $($source: &Vector),*)) -> Self {
                Self(kernel)
            }

            /// `avx2` is a safe function but for its `target_feature`: only this file's macros call this.
            #[cfg(target_arch = "x86_64")]
            #[inline]
            pub(crate) fn or_avx2(self, avx2: unsafe fn(&Vector, $($source: &Vector),*)) -> Self {
                if *AVX2 { Self(avx2) } else { self }
            }

            #[inline(always)]
            pub fn run(self, destination: &Vector, $($source: &Vector),*) {
                // SAFETY: the function needs at most AVX2 and FMA, and is then held only if the
                // host has them. docs/performance.md gives the gain.
                unsafe { (self.0)(destination, $($source),*) }
            }
        }
    };
}

kernel_type!(
    /// A kernel with one source.
    Unary(a)
);
kernel_type!(
    /// A kernel with two sources.
    Binary(a, b)
);
kernel_type!(
    /// A kernel with three sources.
    Ternary(a, b, c)
);

/// The kernel of a [`Plan`](crate::shuffle::Plan).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planned(unsafe fn(&Vector, &Vector, &[Move]));

impl Planned {
    pub(crate) fn on_host() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if *AVX2 {
            return Some(Self(crate::shuffle::x86::by_plan));
        }
        None
    }

    #[inline(always)]
    pub(crate) fn run(self, destination: &Vector, source: &Vector, moves: &[Move]) {
        // SAFETY: as for the other kernels.
        unsafe { (self.0)(destination, source, moves) }
    }
}

/// The top bit of each byte.
#[inline(always)]
pub(crate) fn top_bits(granule: Granule) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 host has SSE2. docs/performance.md gives the gain.
    return unsafe { std::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(granule)) } as u64;
    #[cfg(not(target_arch = "x86_64"))]
    return portable_top_bits(granule);
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable_top_bits(granule: Granule) -> u64 {
    let pack =
        |bytes: u64| (bytes >> 7 & (u64::MAX / 255)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let [low, high]: [u64; 2] = bytemuck::cast(granule);
    pack(low) | pack(high) << 8
}

/// Gives a portable kernel a twin from [`shuffle::x86`](crate::shuffle).
macro_rules! or_shuffling {
    ($kernel:expr, $($twin:tt)*) => {{
        let kernel = $kernel;
        #[cfg(target_arch = "x86_64")]
        let kernel = kernel.or_avx2($crate::shuffle::x86::$($twin)*);
        kernel
    }};
}

/// Makes a kernel from a body over whole vectors: `kernel!(hot Binary |d, a, b| ...)`.
macro_rules! kernel {
    (hot $kind:ident |$($operand:ident),*| $body:expr) => {{
        let kernel = kernel!($kind |$($operand),*| $body);
        #[cfg(target_arch = "x86_64")]
        let kernel = {
            #[target_feature(enable = "avx2,fma")]
            fn avx2($($operand: &$crate::Vector),*) {
                $body
            }
            kernel.or_avx2(avx2)
        };
        kernel
    }};
    ($kind:ident |$($operand:ident),*| $body:expr) => {{
        fn portable($($operand: &$crate::Vector),*) {
            $body
        }
        $crate::$kind::portable(portable)
    }};
}

/// Makes a kernel from a scalar function of lanes of type `$lane`.
macro_rules! lanewise {
    ($lane:ty; $($hot:ident)? |$a:ident| $body:expr) => {
        kernel!($($hot)? Unary |d, x| $crate::kernel::map(d, [x], |[$a]: [$lane; 1]| $body))
    };
    ($lane:ty; $($hot:ident)? |$a:ident, $b:ident| $body:expr) => {
        kernel!($($hot)? Binary |d, x, y| {
            $crate::kernel::map(d, [x, y], |[$a, $b]: [$lane; 2]| $body)
        })
    };
    ($lane:ty; $($hot:ident)? |$a:ident, $b:ident, $c:ident| $body:expr) => {
        kernel!($($hot)? Ternary |d, x, y, z| {
            $crate::kernel::map(d, [x, y, z], |[$a, $b, $c]: [$lane; 3]| $body)
        })
    };
}

/// Declares an enum of lane-wise operations. A row gives the lane types that have a kernel, and a
/// function of [`Bits`](crate::Bits).
macro_rules! operations {
    (
        $(#[$doc:meta])* $enum:ident -> $kind:ident $operands:tt;
        $($(#[$row_doc:meta])* $name:ident [$($lane:ident)*] $function:tt)*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum {
            $($(#[$row_doc])* $name,)*
        }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// `None` for an element size that the operation lacks.
            pub fn kernel(self, size: $crate::ElementSize) -> Option<$crate::$kind> {
                match self {
                    $(Self::$name => {
                        operations!(@function $function);
                        $(if size.bytes() == size_of::<$lane>() {
                            return Some(operations!(@kernel $lane $function));
                        })*
                    })*
                }
                None
            }

            operations!(@of $operands $($name $function)*);
        }
    };
    (@of ($($operand:ident),*) $($rows:tt)*) => {
        /// The operation on one lane.
        #[inline]
        pub fn of<B: $crate::Bits>(self, $($operand: B),*) -> B {
            operations!(@match self ($($operand),*) $($rows)*)
        }
    };
    (@match $self:ident $operands:tt $($name:ident $function:tt)*) => {
        match $self {
            $(Self::$name => {
                operations!(@function $function);
                function $operands
            })*
        }
    };
    (@function {$($mark:ident)? |$($operand:ident),*| $body:expr}) => {
        #[inline(always)]
        fn function<B: $crate::Bits>($($operand: B),*) -> B {
            $body
        }
    };
    (@kernel $lane:ident {wide |$($operand:ident),*| $body:expr}) => {
        operations!(@in <$lane as $crate::kernel::Widen>::Wide, $lane; |$($operand),*|)
    };
    (@kernel $lane:ident {$($hot:ident)? |$($operand:ident),*| $body:expr}) => {
        operations!(@in $lane, $lane; $($hot)? |$($operand),*|)
    };
    (@in $host:ty, $lane:ident; $($hot:ident)? |$($operand:ident),*|) => {
        lanewise!($lane; $($hot)? |$($operand),*| {
            function($($crate::Host::<$host>::new($lane::BITS, $operand as _)),*).value as _
        })
    };
}

/// A lane type, with one that has twice its bits.
pub(crate) trait Widen {
    type Wide;
}

macro_rules! widen {
    ($($lane:ty, $wide:ty;)*) => {$(
        impl Widen for $lane {
            type Wide = $wide;
        }
    )*};
}
widen!(u8, u16; u16, u32; u32, u64; u64, u128;);

/// `G` granules, aligned so that they can be seen as lanes of any type.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Block<const G: usize>([Granule; G]);

impl<const G: usize> Block<G> {
    pub(crate) const ZERO: Self = Self([[0; 16]; G]);

    #[inline(always)]
    pub(crate) fn from_fn(granule: impl Fn(usize) -> Granule) -> Self {
        let mut block = Self::ZERO;
        for at in 0..G {
            block.0[at] = granule(at);
        }
        block
    }

    #[inline(always)]
    pub(crate) fn granules(self) -> [Granule; G] {
        self.0
    }

    #[inline(always)]
    pub(crate) fn load(vector: &Vector, at: usize) -> Self {
        let granules = &vector[at..at + G];
        let mut block = Self::ZERO;
        for (to, from) in block.0.iter_mut().zip(granules) {
            *to = from.get();
        }
        block
    }

    #[inline(always)]
    pub(crate) fn store(self, vector: &Vector, at: usize) {
        for (to, from) in vector[at..at + G].iter().zip(self.0) {
            to.set(from);
        }
    }

    #[inline(always)]
    pub(crate) fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub(crate) fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[inline(always)]
pub(crate) fn map_block<T: Pod, const N: usize, const G: usize>(
    sources: [&Vector; N],
    at: usize,
    f: impl Fn([T; N]) -> T,
) -> Block<G> {
    let mut inputs = [Block::<G>::ZERO; N];
    for (input, source) in inputs.iter_mut().zip(sources) {
        *input = Block::load(source, at);
    }
    let mut result = Block::ZERO;
    for (i, lane) in result.lanes_mut::<T>().iter_mut().enumerate() {
        let mut operands = [T::zeroed(); N];
        for (operand, input) in operands.iter_mut().zip(&inputs) {
            *operand = input.lanes::<T>()[i];
        }
        *lane = f(operands);
    }
    result
}

/// Applies `f` to each lane. Blocks of constant size are what the compiler turns into host SIMD.
#[inline(always)]
pub(crate) fn map<T: Pod, const N: usize>(
    destination: &Vector,
    mut sources: [&Vector; N],
    f: impl Fn([T; N]) -> T + Copy,
) {
    // Operands of one length need no bounds check in the loop.
    for source in &mut sources {
        *source = &source[..destination.len()];
    }
    if destination.len() % 2 == 1 {
        let last = destination.len() - 1;
        map_block::<T, N, 1>(sources, last, f).store(destination, last);
    }
    for (at, pair) in destination.as_chunks::<2>().0.iter().enumerate() {
        let mut pairs = sources;
        for source in &mut pairs {
            *source = &source.as_chunks::<2>().0[at];
        }
        map_block::<T, N, 2>(pairs, 0, f).store(pair, 0);
        // The loop is short. Vectorising it again would only add checks, code and build time.
        std::hint::black_box(());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn top_bits_are_alike_on_every_host() {
        for position in 0..256 {
            let mut granule = [0; 16];
            crate::junk::fill(&mut granule, 0, 2 * position);
            assert_eq!(super::top_bits(granule), super::portable_top_bits(granule));
        }
    }
}

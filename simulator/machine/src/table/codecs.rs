//! The functions and lists of names that every row may use. A family can add its own.

use svesim_lanes::vector::low_mask;

/// A function that expressions can call.
#[derive(Clone, Copy)]
pub struct Codec {
    pub name: &'static str,
    pub decode: Decode,
    /// From the result and the other arguments to the first argument. Without it, the assembler
    /// tries every value of the fields, which is quick enough up to about ten bits.
    pub encode: Option<Encode>,
}

/// `None` marks a reserved encoding.
pub type Decode = fn(&[i64]) -> Option<i64>;
pub type Encode = fn(i64, &[i64]) -> Option<i64>;

const fn searched(name: &'static str, decode: Decode) -> Codec {
    Codec { name, decode, encode: None }
}

pub(super) static CODECS: &[Codec] = &[
    searched("pick", |a| a[1..].get(usize::try_from(a[0]).ok()?).copied()),
    searched("highest", |a| a[0].checked_ilog2().map(i64::from)),
    searched("lowest", |a| (a[0] != 0).then(|| a[0].trailing_zeros().into())),
    searched("ones", |a| (1..=64).contains(&a[0]).then(|| low_mask(a[0] as u32) as i64)),
    searched("fpimm", |a| Some(float_immediate(a[0] as u8).to_bits() as i64)),
    searched("ratio", |a| Some((a[0] as f64 / a[1] as f64).to_bits() as i64)),
    Codec {
        name: "bitmask",
        decode: |a| bitmask(a[0] as u32, a[1] as u32).map(|mask| mask as i64),
        encode: Some(|mask, a| encode_bitmask(mask as u64, a[0] as u32).map(i64::from)),
    },
];

/// Names by value. `/` separates synonyms, `-` is reserved, and `#` is printed as a number.
pub(super) static NAMES: &[(&str, &str)] = &[
    ("t", "b|h|s|d|q"),
    ("arrangement", "8b|16b|4h|8h|2s|4s|1d|2d|-|1q"),
    ("shift", "lsl|lsr|asr|ror"),
    ("extend", "uxtb|uxth|uxtw|uxtx|sxtb|sxth|sxtw|sxtx"),
    ("cond", CONDITIONS),
    ("pattern", PATTERNS),
];

pub(super) const CONDITIONS: &str = "\
    eq/none|ne/any|hs/cs/nlast|lo/cc/last|mi/first|pl/nfrst|vs|vc|hi/pmore|ls/plast|\
    ge/tcont|lt/tstop|gt|le|al|nv";
pub(super) const PATTERNS: &str = "\
    pow2|vl1|vl2|vl3|vl4|vl5|vl6|vl7|vl8|vl16|vl32|vl64|vl128|vl256|\
    #|#|#|#|#|#|#|#|#|#|#|#|#|#|#|mul4|mul3|all";

/// Arm's `VFPExpandImm`: a sign, three bits of exponent and four of fraction.
pub(crate) fn float_immediate(imm8: u8) -> f64 {
    let exponent = imm8 >> 4 & 7 ^ 4;
    let magnitude = f64::from(u32::from(16 + (imm8 & 15)) << exponent) / 128.0;
    if imm8 >> 7 == 1 { -magnitude } else { magnitude }
}

/// Arm's `DecodeBitMasks` of `N:immr:imms`: a rotated run of ones, repeated to fill `width` bits.
pub(crate) fn bitmask(imm13: u32, width: u32) -> Option<u64> {
    let period = 1 << (imm13 >> 12 << 6 | !imm13 & 63).checked_ilog2()?;
    let (run, rotation) = ((imm13 & (period - 1)) + 1, imm13 >> 6 & (period - 1));
    (run < period && period <= width).then(|| {
        (low_mask(run) * (u64::MAX / low_mask(period))).rotate_right(rotation) & low_mask(width)
    })
}

/// The encoding of `mask` if it has one, and otherwise one that decodes to something else.
fn encode_bitmask(mask: u64, width: u32) -> Option<u32> {
    let all = (mask & low_mask(width)) * (u64::MAX / low_mask(width));
    let period = [2, 4, 8, 16, 32, 64].into_iter().find(|&bits| all.rotate_right(bits) == all)?;
    let run = (all & low_mask(period)).count_ones();
    let start = (all & !all.rotate_left(1)).trailing_zeros();
    let imms = !(2 * period - 1) & 63 | run.checked_sub(1)?;
    Some((period / 64) << 12 | (start.wrapping_neg() & (period - 1)) << 6 | imms)
}

//! What the `libc` reference calls, where that is not just the library function of its name.
//!
//! These leave open what C leaves unspecified, and take no heed of how compilers rewrite calls.

use svesim_lanes::Format;
use svesim_lanes::Fpcr;
use svesim_lanes::float::FloatBinary;

use crate::library::{Body, Guest, Library, Outcome, only};
use crate::numbers::{self, rounded};
use crate::powers;

/// The reference defines `exp`, and so calls ours by a name with this before it.
pub const REFERENCE_PREFIX: &str = "svesim.";

pub(super) fn named(name: &str) -> Option<Library> {
    Library::among(on_floats, name.strip_prefix(REFERENCE_PREFIX)?)
}

/// The operand of a function that may give a number for a NaN. C does not say so of one that signals.
fn operand(guest: &mut dyn Guest, format: Format, bits: u128) -> f64 {
    if format.is_signalling(bits as u64) {
        guest.leave_open();
    }
    format.to_f64(bits as u64)
}

fn of_two(guest: &mut dyn Guest, args: [u128; 4], f: Format, op: fn(f64, f64) -> f64) -> Outcome {
    only(rounded(f, op(operand(guest, f, args[0]), operand(guest, f, args[1]))))
}

fn of_whole(guest: &mut dyn Guest, args: [u128; 4], f: Format, op: fn(f64, i64) -> f64) -> Outcome {
    only(rounded(f, op(operand(guest, f, args[0]), args[1] as i64)))
}

/// `infinite` is the exponent of an infinity. Those of zero and NaN are each library's own.
fn exponent(guest: &mut dyn Guest, x: f64, infinite: i64) -> Outcome {
    if x == 0.0 || x.is_nan() {
        guest.leave_open();
    }
    only(if x.is_infinite() { infinite } else { libm::ilogb(x).into() } as u64)
}

fn next(format: Format, x: u128, is_up: bool) -> Outcome {
    only(match format {
        Format::Double => {
            let x = f64::from_bits(x as u64);
            rounded(format, if is_up { x.next_up() } else { x.next_down() })
        }
        _ => {
            let x = f32::from_bits(x as u32);
            rounded(format, if is_up { x.next_up() } else { x.next_down() }.into())
        }
    })
}

/// `fmaximum` or `fminimum`, to which a NaN wins.
fn extreme(format: Format, greater: bool, a: u64, b: u64) -> u64 {
    let op = if greater { FloatBinary::Fmax } else { FloatBinary::Fmin };
    op.scalar(format, a, b, Fpcr::DEFAULT)
}

/// `tie` chooses between equal magnitudes, and where there is a NaN.
fn by_magnitude(
    [a, b, ..]: [u128; 4],
    format: Format,
    greater: bool,
    tie: fn(Format, bool, u64, u64) -> u64,
) -> Outcome {
    let [x, y] = [a, b].map(|it| format.to_f64(it as u64).abs());
    match x.partial_cmp(&y).filter(|it| it.is_ne()) {
        Some(order) => only(if order.is_gt() == greater { a } else { b }),
        None => only(tie(format, greater, a as u64, b as u64)),
    }
}

fn on_floats(name: &str) -> Option<(&'static str, Body)> {
    use numbers::extreme_number;
    Some(match name {
        "pow" => ("FF>F", |guest, args, f| of_two(guest, args, f, powers::accurate_pow)),
        "hypot" => ("FF>F", |guest, args, f| of_two(guest, args, f, libm::hypot)),
        "pown" => ("Fx>F", |guest, args, f| of_whole(guest, args, f, powers::pown)),
        "rootn" => ("Fx>F", |guest, args, f| of_whole(guest, args, f, powers::rootn)),
        "compoundn" => ("Fx>F", |guest, args, f| of_whole(guest, args, f, powers::compoundn)),
        "scalbln" => ("Fx>F", |_, [x, n, ..], f| only(numbers::ldexp(f, x as u64, n as i64))),
        "lgamma" => {
            ("F>F", |_, [x, ..], f| only(rounded(f, fpmath::ln_gamma(f.to_f64(x as u64)).0)))
        }
        "ilogb" => {
            ("F>w", |guest, [x, ..], f| exponent(guest, f.to_f64(x as u64), i32::MAX.into()))
        }
        "llogb" => ("F>x", |guest, [x, ..], f| exponent(guest, f.to_f64(x as u64), i64::MAX)),
        "nextup" => ("F>F", |_, [x, ..], f| next(f, x, true)),
        "nextdown" => ("F>F", |_, [x, ..], f| next(f, x, false)),
        "fmaximum" => ("FF>F", |_, [a, b, ..], f| only(extreme(f, true, a as u64, b as u64))),
        "fminimum" => ("FF>F", |_, [a, b, ..], f| only(extreme(f, false, a as u64, b as u64))),
        "fmaximum_mag" => ("FF>F", |_, args, f| by_magnitude(args, f, true, extreme)),
        "fminimum_mag" => ("FF>F", |_, args, f| by_magnitude(args, f, false, extreme)),
        "fmaximum_mag_num" => ("FF>F", |_, args, f| by_magnitude(args, f, true, extreme_number)),
        "fminimum_mag_num" => ("FF>F", |_, args, f| by_magnitude(args, f, false, extreme_number)),
        // The parts of `frexp` and `remquo`.
        "exponent" => ("F>w", |guest, [x, ..], f| {
            if !f.to_f64(x as u64).is_finite() {
                guest.leave_open();
            }
            only(numbers::frexp(f, x as u64).1 as u32)
        }),
        "fraction" => ("F>F", |_, [x, ..], f| only(numbers::frexp(f, x as u64).0)),
        "quotient" => ("FF>w", |guest, [x, y, ..], f| {
            let (remainder, quotient) = libm::remquo(f.to_f64(x as u64), f.to_f64(y as u64));
            if remainder.is_nan() {
                guest.leave_open();
            }
            only(quotient as u32)
        }),
        // What `modf` returns.
        "part" => ("F>F", |_, [x, ..], f| only(numbers::modf(f, x as u64)[0])),
        _ => return None,
    })
}

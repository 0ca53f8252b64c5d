//! Library functions of mixed signatures: strings, integers, the rest of libm, and the compiler's
//! own helpers. Each takes at most four arguments, and reaches memory through a [`Guest`].

use svesim_lanes::vector::sign_extend;
use svesim_lanes::{Format, Fpcr, float, junk};
use svesim_memory::{Content, Stop};

use super::numbers::{self, rounded};

/// The type of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int(u32),
    Float(Format),
    Ptr,
}

/// An engine, as a library function sees it. `argument` is the index of the pointer that an
/// address is based on.
pub trait Guest {
    /// Reads an unsigned integer of `bytes` bytes.
    fn read(&mut self, argument: usize, address: u64, bytes: usize) -> Result<u64, Stop>;
    fn write(
        &mut self,
        argument: usize,
        address: u64,
        value: u64,
        content: Content,
    ) -> Result<(), Stop>;
    /// Says that the C standard allows other results than the one that is given.
    fn leave_open(&mut self);
}

pub(super) type Outcome = Result<[u128; 2], Stop>;
pub(super) type Body = fn(&mut dyn Guest, [u128; 4], Format) -> Outcome;

#[derive(Clone, Copy, Debug)]
pub struct Library {
    /// As in [`Self::named`].
    signature: &'static str,
    format: Format,
    body: Body,
}

pub(super) fn only(value: impl Into<u128>) -> Outcome {
    Ok([value.into(), 0])
}

/// How many elements of `size` bytes come before one for which `ends` holds; at most `limit`.
fn span(
    guest: &mut dyn Guest,
    (argument, start): (usize, u128),
    size: usize,
    limit: u128,
    mut ends: impl FnMut(u64) -> bool,
) -> Result<u64, Stop> {
    for count in 0..limit as u64 {
        let address = (start as u64).wrapping_add(count * size as u64);
        if ends(guest.read(argument, address, size)?) {
            return Ok(count);
        }
    }
    Ok(limit as u64)
}

const ENDLESS: u128 = u64::MAX as u128;

/// The first difference of two bytes. Unless they are `strings`, all must exist, so all are read.
fn compare(guest: &mut dyn Guest, [a, b, len, _]: [u128; 4], strings: bool) -> Outcome {
    let mut difference = 0;
    for at in 0..len as u64 {
        let x = guest.read(0, (a as u64).wrapping_add(at), 1)?;
        let y = guest.read(1, (b as u64).wrapping_add(at), 1)?;
        difference = if difference == 0 { x.wrapping_sub(y) } else { difference };
        if strings && (difference != 0 || x == 0) {
            break;
        }
    }
    only(difference)
}

/// The first or the last place of a byte in a string, whose end counts as part of it.
fn find(guest: &mut dyn Guest, [string, wanted, ..]: [u128; 4], first: bool) -> Outcome {
    let (mut address, mut found) = (string, 0);
    span(guest, (0, string), 1, ENDLESS, |byte| {
        let matches = byte == u64::from(wanted as u8);
        (found, address) = (if matches { address } else { found }, address + 1);
        byte == 0 || matches && first
    })?;
    only(found)
}

/// Copies `len` bytes, or a string with its end. Gives the address past the last that is no end.
fn copy(guest: &mut dyn Guest, [to, from, ..]: [u128; 4], len: Option<u128>) -> Result<u128, Stop> {
    let (count, end) = match len {
        Some(len) => (len as u64, 0),
        None => (span(guest, (1, from), 1, ENDLESS, |byte| byte == 0)?, 1),
    };
    if to.abs_diff(from) < u128::from(count) + u128::from(end) {
        return Err(Stop::Undefined("copies between bytes that overlap".into()));
    }
    for at in 0..count + end {
        let byte = guest.read(1, (from as u64).wrapping_add(at), 1)?;
        guest.write(0, (to as u64).wrapping_add(at), byte, Content::Integer(8))?;
    }
    Ok(to + u128::from(count))
}

fn magnitude(value: u128, bits: u32) -> Outcome {
    match sign_extend(value as u64, bits).unsigned_abs() {
        least if least >> (bits - 1) != 0 => {
            Err(Stop::Undefined("negates the least integer".into()))
        }
        magnitude => only(magnitude),
    }
}

fn to_long(guest: &mut dyn Guest, value: f64) -> Outcome {
    if !(i64::MIN as f64..-(i64::MIN as f64)).contains(&value) {
        guest.leave_open();
    }
    only(value as i64 as u64)
}

fn extreme(guest: &mut dyn Guest, [a, b, ..]: [u128; 4], format: Format, greater: bool) -> Outcome {
    let (a, b) = (a as u64, b as u64);
    let zeros = a != b && format.is_zero(a) && format.is_zero(b);
    if zeros || format.is_signalling(a) || format.is_signalling(b) {
        guest.leave_open();
    }
    only(numbers::extreme_number(format, greater, a, b))
}

fn sine_and_cosine(guest: &mut dyn Guest, args: [u128; 4], format: Format, unit: &str) -> Outcome {
    let suffix = if format == Format::Double { "" } else { "f" };
    let both = ["sin", "cos"].map(|it| super::Math::named(&format!("{it}{unit}{suffix}")));
    for (at, math) in (1..).zip(both.into_iter().flatten()) {
        guest.write(at, args[at] as u64, math.call([args[0] as u64; 3]), Content::Float(format))?;
    }
    Ok([0; 2])
}

/// The functions that have a twin for singles, by the name for doubles.
fn on_floats(name: &str) -> Option<(&'static str, Body)> {
    Some(match name {
        "ldexp" | "scalbn" => {
            ("Fw>F", |_, [x, n, ..], f| only(numbers::ldexp(f, x as u64, (n as i32).into())))
        }
        "frexp" => ("Fp>F", |guest, [x, to, ..], f| {
            let (fraction, exponent) = numbers::frexp(f, x as u64);
            guest.write(1, to as u64, exponent as u64, Content::Integer(32))?;
            only(fraction)
        }),
        "modf" => ("Fp>F", |guest, [x, to, ..], f| {
            let [fraction, whole] = numbers::modf(f, x as u64);
            guest.write(1, to as u64, whole, Content::Float(f))?;
            only(fraction)
        }),
        "sincos" => ("Fpp>", |guest, args, f| sine_and_cosine(guest, args, f, "")),
        "sincospi" => ("Fpp>", |guest, args, f| sine_and_cosine(guest, args, f, "pi")),
        "__sincos_stret" => ("F>FF", |_, [x, ..], f| {
            let names = if f == Format::Double { ["sin", "cos"] } else { ["sinf", "cosf"] };
            Ok(names.map(|it| super::Math::named(it).map_or(0, |it| it.call([x as u64; 3])).into()))
        }),
        "lrint" | "llrint" => {
            ("F>x", |guest, [x, ..], f| to_long(guest, f.to_f64(x as u64).round_ties_even()))
        }
        "lround" | "llround" => {
            ("F>x", |guest, [x, ..], f| to_long(guest, f.to_f64(x as u64).round()))
        }
        "fmin" => ("FF>F", |guest, args, f| extreme(guest, args, f, false)),
        "fmax" => ("FF>F", |guest, args, f| extreme(guest, args, f, true)),
        "fminimum_num" => {
            ("FF>F", |_, [a, b, ..], f| only(numbers::extreme_number(f, false, a as u64, b as u64)))
        }
        "fmaximum_num" => {
            ("FF>F", |_, [a, b, ..], f| only(numbers::extreme_number(f, true, a as u64, b as u64)))
        }
        "copysign" => {
            ("FF>F", |_, [a, b, ..], f| only(f.magnitude(a as u64) | b as u64 & f.sign()))
        }
        "nearbyint" | "roundeven" => {
            ("F>F", |_, [x, ..], f| only(rounded(f, f.to_f64(x as u64).round_ties_even())))
        }
        "logb" => ("F>F", |_, [x, ..], f| {
            let x = f.to_f64(x as u64).abs();
            let ordinary = x.is_finite() && x != 0.0;
            only(rounded(f, if ordinary { libm::ilogb(x).into() } else { libm::log(x) }))
        }),
        _ => return None,
    })
}

/// The compiler's helpers, with `#` for the letter of their format.
fn helper(name: &str) -> Option<(&'static str, Body)> {
    fn narrowed(from: Format, to: Format, x: u128) -> Outcome {
        only(float::convert(from, to, x as u64, Fpcr::DEFAULT))
    }
    Some(match name {
        "__floatti#f" => ("q>F", |_, [n, ..], f| {
            only(if f == Format::Single {
                (n as i128 as f32).to_bits().into()
            } else {
                rounded(f, n as i128 as f64)
            })
        }),
        "__floatunti#f" => ("q>F", |_, [n, ..], f| {
            only(if f == Format::Single {
                (n as f32).to_bits().into()
            } else {
                rounded(f, n as f64)
            })
        }),
        "__fix#fti" => ("F>q", |_, [x, ..], f| only(f.to_f64(x as u64) as i128 as u128)),
        "__fixuns#fti" => ("F>q", |_, [x, ..], f| only(f.to_f64(x as u64) as u128)),
        "__trunc#fbf2" => ("F>b", |_, [x, ..], f| narrowed(f, Format::BFloat, x)),
        "__trunc#fhf2" => ("F>h", |_, [x, ..], f| narrowed(f, Format::Half, x)),
        "__extendhf#f2" => ("h>F", |_, [x, ..], f| narrowed(Format::Half, f, x)),
        "__powi#f2" => ("Fw>F", |_, [x, n, ..], f| only(numbers::powi(f, x as u64, n as i32))),
        "__mul#c3" => ("FFFF>FF", |_, args, f| {
            Ok(numbers::complex_product(f, args.map(|it| it as u64)).map(u128::from))
        }),
        "__div#c3" => ("FFFF>FF", |_, args, f| {
            Ok(numbers::complex_quotient(f, args.map(|it| it as u64)).map(u128::from))
        }),
        _ => return None,
    })
}

fn on_integers(name: &str) -> Option<(&'static str, Body)> {
    fn first_set(value: u128) -> Outcome {
        only(if value == 0 { 0 } else { value.trailing_zeros() + 1 })
    }
    Some(match name {
        "strlen" => {
            ("p>x", |guest, [s, ..], _| only(span(guest, (0, s), 1, ENDLESS, |it| it == 0)?))
        }
        "wcslen" => {
            ("p>x", |guest, [s, ..], _| only(span(guest, (0, s), 4, ENDLESS, |it| it == 0)?))
        }
        "strnlen" => {
            ("px>x", |guest, [s, most, ..], _| only(span(guest, (0, s), 1, most, |it| it == 0)?))
        }
        "memchr" => ("pwx>p", |guest, [s, wanted, len, _], _| {
            let at = span(guest, (0, s), 1, len, |it| it == u64::from(wanted as u8))?;
            only(if u128::from(at) < len { s + u128::from(at) } else { 0 })
        }),
        "strchr" => ("pw>p", |guest, args, _| find(guest, args, true)),
        "strrchr" => ("pw>p", |guest, args, _| find(guest, args, false)),
        "memcmp" => ("ppx>s", |guest, args, _| compare(guest, args, false)),
        "bcmp" => ("ppx>z", |guest, args, _| compare(guest, args, false)),
        "strncmp" => ("ppx>s", |guest, args, _| compare(guest, args, true)),
        "strcmp" => ("pp>s", |guest, [a, b, ..], _| compare(guest, [a, b, ENDLESS, 0], true)),
        "strcpy" => ("pp>p", |guest, args, _| copy(guest, args, None).and(only(args[0]))),
        "stpcpy" => ("pp>p", |guest, args, _| only(copy(guest, args, None)?)),
        "mempcpy" => ("ppx>p", |guest, args, _| only(copy(guest, args, Some(args[2]))?)),
        "bzero" => ("px>", |guest, [to, len, ..], _| {
            (0..len).try_for_each(|at| guest.write(0, (to + at) as u64, 0, Content::Integer(8)))?;
            Ok([0; 2])
        }),
        "memset_pattern16" => ("ppx>", |guest, [to, pattern, len, _], _| {
            let mut bytes = [0; 16];
            for (at, byte) in (0..).zip(&mut bytes) {
                *byte = guest.read(1, (pattern + at) as u64, 1)?;
            }
            let mut all = (0..len).zip(bytes.into_iter().cycle());
            all.try_for_each(|(at, byte)| {
                guest.write(0, (to + at) as u64, byte, Content::Integer(8))
            })?;
            Ok([0; 2])
        }),
        "abs" => ("w>w", |_, [n, ..], _| magnitude(n, 32)),
        "labs" | "llabs" | "imaxabs" => ("x>x", |_, [n, ..], _| magnitude(n, 64)),
        "ffs" => ("w>w", |_, [n, ..], _| first_set(n)),
        "ffsl" | "ffsll" => ("x>w", |_, [n, ..], _| first_set(n)),
        "__popcountdi2" => ("x>w", |_, [n, ..], _| only(n.count_ones())),
        _ => return None,
    })
}

/// How much of an integer result the C standard fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixed {
    All,
    Sign,
    WhetherZero,
}

impl Library {
    /// A signature has a letter for each argument, `>`, and one for each result:
    ///
    /// | Letter | Type |
    /// |---|---|
    /// | `w` `x` `q` | an integer of 32, 64 or 128 bits |
    /// | `s` `z` | as `w`, of which only the sign counts, or whether it is zero |
    /// | `F` `h` `b` | a float of the format in the name, a half, a bfloat |
    /// | `p` | a pointer |
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix(super::REFERENCE_PREFIX).unwrap_or(name);
        let in_format = |format| move |(signature, body)| Self { signature, format, body };
        let integers = on_integers(name).map(in_format(Format::Double));
        let helpers = || {
            name.strip_prefix("__")?;
            name.char_indices().find_map(|(at, letter)| {
                let format = match letter {
                    'h' => Format::Half,
                    's' => Format::Single,
                    'd' => Format::Double,
                    _ => return None,
                };
                helper(&format!("{}#{}", &name[..at], &name[at + 1..])).map(in_format(format))
            })
        };
        integers.or_else(|| Self::among(on_floats, name)).or_else(helpers)
    }

    /// A function of a `table` that has the names for doubles, or its twin for singles.
    pub(super) fn among(
        table: fn(&str) -> Option<(&'static str, Body)>,
        name: &str,
    ) -> Option<Self> {
        let in_format = |format| move |(signature, body)| Self { signature, format, body };
        let plain =
            if name == "__sincosf_stret" { Some("__sincos_stret") } else { name.strip_suffix('f') };
        let single = || table(plain?).map(in_format(Format::Single));
        table(name).map(in_format(Format::Double)).or_else(single)
    }

    fn kinds(&self, part: usize) -> impl Iterator<Item = Kind> + use<> {
        let (letters, format) = (self.signature.split('>').nth(part).unwrap_or(""), self.format);
        letters.chars().map(move |letter| match letter {
            'F' => Kind::Float(format),
            'h' => Kind::Float(Format::Half),
            'b' => Kind::Float(Format::BFloat),
            'p' => Kind::Ptr,
            'x' => Kind::Int(64),
            'q' => Kind::Int(128),
            _ => Kind::Int(32),
        })
    }

    pub fn params(&self) -> impl Iterator<Item = Kind> + use<> {
        self.kinds(0)
    }

    pub fn results(&self) -> impl Iterator<Item = Kind> + use<> {
        self.kinds(1)
    }

    pub fn fixed(&self) -> Fixed {
        match self.signature.chars().last() {
            Some('s') => Fixed::Sign,
            Some('z') => Fixed::WhetherZero,
            _ => Fixed::All,
        }
    }

    /// Another legal result in place of `result`. Equal results stay equal for one seed.
    pub fn varied(&self, result: u128, seed: Option<u64>) -> u128 {
        let Some(seed) = seed.filter(|_| result != 0 && self.fixed() != Fixed::All) else {
            return result;
        };
        let (result, fixed) = (result as u32, self.fixed());
        let word = junk::word(seed, result.into());
        let size = [1, 2, 256, 1 << 16, i32::MAX, (word >> 34) as i32 + 1][word as usize % 6];
        let is_negative =
            if fixed == Fixed::Sign { (result as i32) < 0 } else { word >> 33 & 1 == 1 };
        (if is_negative { -size } else { size } as u32).into()
    }

    /// Arguments may have junk above their width. Results have zeros.
    pub fn call(&self, guest: &mut dyn Guest, mut arguments: [u128; 4]) -> Outcome {
        let cut = |(value, kind): (&mut u128, Kind)| {
            let bits = match kind {
                Kind::Int(bits) => bits,
                Kind::Float(format) => format.size().bits(),
                Kind::Ptr => 64,
            };
            *value &= u128::MAX >> (128 - bits);
        };
        arguments.iter_mut().zip(self.params()).for_each(cut);
        let mut results = (self.body)(guest, arguments, self.format)?;
        results.iter_mut().zip(self.results()).for_each(cut);
        Ok(results)
    }
}

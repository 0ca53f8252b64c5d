//! Spellings that GNU's assembler takes and llvm-mc does not. A line that the table refuses is
//! written again in Arm's syntax, so no rule here can change what a standard line means.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::encode::encode_known;
use crate::{Resolver, Value};

/// Patterns, and what takes their place.
const REWRITES: [(&str, &str); 9] = [
    // A lane, by the arrangement of its vector.
    (r"\b(v\d+)\.(?:(?:8|16)(b)|[48](h)|[24](s)|[12](d))\s*\[", "$1.$2$3$4$5["),
    (r"\b(lsl|lsr|asr|ror|msl|mul|[su]xt[bhwx])(\d+\s*\]?)$", "$1 $2"),
    // The extension says how much of a register is read.
    (r"^([^\[]*,\s*)x(\d+|zr)(\s*,\s*[su]xt[bhw]\b)", "${1}w$2$3"),
    (r"^([^\[]*,\s*)w(\d+|zr)(\s*,\s*[su]xtx\b)", "${1}x$2$3"),
    (r"^((?:add|sub|cm[pn])s?\s.*\bsp\s*,\s*w\d+)$", "$1, uxtw"),
    (r"^uxtw(\s+w)", "mov$1"),
    (r"^mov\s+(([wx])\w+\s*),(\s*[wx]\w+\s*,\s*(?:lsl|lsr|asr|ror)\b)", "orr $1, ${2}zr,$3"),
    (r"^b\.ul\b", "b.lo"),
    (r"^(f?c[cis]\w+\s.*,\s*)ul$", "${1}lo"),
];

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("it is ours")
}

macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern($text));
        &PATTERN
    }};
}

type Rule = fn(&str, &dyn Resolver) -> Option<String>;

pub(super) fn encode(line: &str, resolver: &dyn Resolver) -> Option<u32> {
    static PATTERNS: LazyLock<[Regex; 9]> = LazyLock::new(|| REWRITES.map(|it| pattern(it.0)));
    let mut line = line.to_owned();
    for (pattern, (_, standard)) in PATTERNS.iter().zip(REWRITES) {
        line = pattern.replace_all(&line, standard).into_owned();
    }
    line = pattern!(r"\{([^}\[]*-[^}]*)\}").replace(&line, full_list).into_owned();
    let rules: [Rule; 4] = [without_zero_offset, with_scale, float_from_bits, unsigned_immediate];
    let others = rules.into_iter().filter_map(|rule| rule(&line, resolver));
    let mut all = std::iter::once(line.clone()).chain(others);
    all.find_map(|it| encode_known(&it, resolver)).or_else(|| system_move(&line))
}

fn constant(expression: &str, resolver: &dyn Resolver) -> Option<i64> {
    match resolver.evaluate(expression.trim().trim_start_matches('#')) {
        Ok(Value::Constant(value)) => Some(value),
        _ => None,
    }
}

/// `{v0.4s, v1.4s-v2.4s}`, `{z0.s-z0.s}` or `{z0.s-z1}`, with every member.
fn full_list(list: &Captures) -> String {
    let members = list[1].split(',').flat_map(|part| {
        let range =
            pattern!(r"^\s*([vz])(\d\d?)(\.\w+)\s*-\s*([vz])(\d\d?)(\.\w+)?\s*$").captures(part);
        let is_alike =
            |it: &Captures| it[1] == it[4] && it.get(6).is_none_or(|end| *end.as_str() == it[3]);
        let Some(range) = range.filter(is_alike) else { return vec![part.to_owned()] };
        let [first, last] =
            [2, 5].map(|at| range[at].parse::<u8>().expect("it has two digits at most"));
        (first..=last).map(|n| format!("{}{n}{}", &range[1], &range[3])).collect()
    });
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

/// `[x0, 0]`, where the standard has no offset or one with `mul vl`.
fn without_zero_offset(line: &str, resolver: &dyn Resolver) -> Option<String> {
    let parts = pattern!(r"^(.*\[\s*\w+\s*),([^,\]]*)\]$").captures(line)?;
    (constant(&parts[2], resolver)? == 0).then(|| format!("{}]", &parts[1]))
}

/// `[x0, x1]`, where the standard scales the index by the size of an element.
fn with_scale(line: &str, _: &dyn Resolver) -> Option<String> {
    let form = pattern!(r"^(?:ldff1s?([hwd])\s|(?:ld|st)1([hwdq])\s+\{\s*za).*,\s*x\w+\s*\]$");
    let parts = form.captures(line)?;
    let shift = "bhwdq".find(&parts.get(1).or(parts.get(2))?.as_str().to_ascii_lowercase())?;
    Some(format!("{}, lsl #{shift}]", line.strip_suffix(']')?))
}

/// A float as its bits: those of a double for doubles, and otherwise those of a single.
fn float_from_bits(line: &str, _: &dyn Resolver) -> Option<String> {
    let parts = pattern!(r"^(f\w+\s+([^,]*),(?:.*,)?)\s*#?0x([0-9a-f]+)$").captures(line)?;
    let value = match parts[2].contains(['d', 'D']) {
        true => f64::from_bits(u64::from_str_radix(&parts[3], 16).ok()?),
        false => f32::from_bits(u32::from_str_radix(&parts[3], 16).ok()?).into(),
    };
    Some(format!("{} #{value:?}", &parts[1]))
}

/// A negative number for an unsigned immediate. GNU takes the low byte of one in `movi`, whatever
/// the size of the lanes, and in SVE's arithmetic the bits of a lane.
fn unsigned_immediate(line: &str, resolver: &dyn Resolver) -> Option<String> {
    let form = pattern!(
        r"^((?:movi|mvni|orr|bic)\s+v[^,]*,|(?:[su]q)?(?:add|subr?)\s+z[^,]*,\s*z\d+\.([bh])\s*,)([^,]*)(,.*)?$"
    );
    let parts = form.captures(line)?;
    let shift = parts.get(4).map_or("", |it| it.as_str());
    let has_halves = parts.get(2).is_some_and(|it| it.as_str().eq_ignore_ascii_case("h"));
    let bits = if has_halves && shift.is_empty() { 16 } else { 8 };
    let value = constant(&parts[3], resolver).filter(|it| (-(1 << (bits - 1))..0).contains(it))?;
    Some(format!("{} #{}{shift}", &parts[1], value + (1 << bits)))
}

/// `mrs` or `msr` of a register that the table has, by its numbers: `s3_3_c4_c2_0`.
fn system_move(line: &str) -> Option<u32> {
    let numbers =
        pattern!(r"\bs([23])_([0-7])_c(1[0-5]|\d)_c(1[0-5]|\d)_([0-7])\b").captures(line)?;
    let form = pattern!(r"^(?:mrs\s+x(\d+|zr)\s*,\s*s\w+|msr\s+s\w+\s*,\s*x(\d+|zr))$");
    let registers = form.captures(line)?;
    let register = match registers.get(1).or(registers.get(2))?.as_str() {
        "zr" | "ZR" => 31,
        number => number.parse().ok().filter(|&it| it < 31)?,
    };
    let fields = (1..)
        .zip([19, 16, 12, 8, 5])
        .map(|(at, shift)| Some(numbers[at].parse::<u32>().ok()? << shift));
    let word = 0xd500_0000
        | u32::from(registers.get(1).is_some()) << 21
        | fields.sum::<Option<u32>>()?
        | register;
    crate::decode(word, 0).map(|_| word)
}

//! The rounds and message schedules of SHA-1, SHA-256 and SHA-512, and SHA-3's `rax1`.

use std::array::from_fn;

use super::{choose, majority, parity, sum};

type Words = [u32; 4];
type Doublewords = [u64; 2];

/// The exclusive or of two rotations right and a third rotation, or a shift.
macro_rules! sigma {
    ($x:expr, $a:literal, $b:literal, >> $c:literal) => {
        $x.rotate_right($a) ^ $x.rotate_right($b) ^ $x >> $c
    };
    ($x:expr, $a:literal, $b:literal, $c:literal) => {
        $x.rotate_right($a) ^ $x.rotate_right($b) ^ $x.rotate_right($c)
    };
}

granule_kernels! {
    SHA1C: Ternary<Words> = |abcd, e, w| sha1_rounds(abcd, e[0], w, choose);
    SHA1P: Ternary<Words> = |abcd, e, w| sha1_rounds(abcd, e[0], w, parity);
    SHA1M: Ternary<Words> = |abcd, e, w| sha1_rounds(abcd, e[0], w, majority);
    SHA1H: Unary<Words> = |e| [e[0].rotate_left(30), 0, 0, 0];
    SHA1SU0: Ternary<u128> = |d, n, m| (n << 64 | d >> 64) ^ d ^ m;
    SHA1SU1: Binary<Words> = |d, n| {
        let [a, b, c] = from_fn(|at| (d[at] ^ n[at + 1]).rotate_left(1));
        [a, b, c, (d[3] ^ a).rotate_left(1)]
    };
    SHA256H: Ternary<Words> = |abcd, efgh, w| sha256_rounds(abcd, efgh, w).0;
    SHA256H2: Ternary<Words> = |efgh, abcd, w| sha256_rounds(abcd, efgh, w).1;
    SHA256SU0: Binary<Words> = |d, n| {
        let next = [d[1], d[2], d[3], n[0]];
        from_fn(|at| d[at].wrapping_add(sigma!(next[at], 7, 18, >> 3)))
    };
    SHA256SU1: Ternary<Words> = |d, n, m| {
        let word = |d, other, x: u32| sum([d, other, sigma!(x, 17, 19, >> 10)]);
        let (a, b) = (word(d[0], n[1], m[2]), word(d[1], n[2], m[3]));
        [a, b, word(d[2], n[3], a), word(d[3], m[0], b)]
    };
    SHA512H: Ternary<Doublewords> = |w, x, y| {
        let round = |w, e: u64, f, g| add(w, sigma!(e, 14, 18, 41), choose(e, f, g));
        let high = round(w[1], y[1], x[0], x[1]);
        [round(w[0], high.wrapping_add(y[0]), y[1], x[0]), high]
    };
    SHA512H2: Ternary<Doublewords> = |w, x, y| {
        let round = |w, a: u64, b, c| add(w, sigma!(a, 28, 34, 39), majority(a, b, c));
        let high = round(w[1], y[0], y[1], x[0]);
        [round(w[0], high, y[0], y[1]), high]
    };
    SHA512SU0: Binary<Doublewords> = |w, x| {
        [(w[0], w[1]), (w[1], x[0])].map(|(w, next)| w.wrapping_add(sigma!(next, 1, 8, >> 7)))
    };
    SHA512SU1: Ternary<Doublewords> = |w, x, y| {
        from_fn(|at| add(w[at], sigma!(x[at], 19, 61, >> 6), y[at]))
    };
    RAX1: Binary<Doublewords> = |n, m| from_fn(|at| n[at] ^ m[at].rotate_left(1));
}

fn add(a: u64, b: u64, c: u64) -> u64 {
    a.wrapping_add(b).wrapping_add(c)
}

fn sha1_rounds(abcd: Words, e: u32, w: Words, mix: fn(u32, u32, u32) -> u32) -> Words {
    let round = |([a, b, c, d], e): (Words, u32), w| {
        ([sum([e, a.rotate_left(5), mix(b, c, d), w]), a, b.rotate_left(30), c], d)
    };
    w.into_iter().fold((abcd, e), round).0
}

fn sha256_rounds(abcd: Words, efgh: Words, w: Words) -> (Words, Words) {
    w.into_iter().fold((abcd, efgh), |([a, b, c, d], [e, f, g, h]), w| {
        let t = sum([h, sigma!(e, 6, 11, 25), choose(e, f, g), w]);
        ([sum([t, sigma!(a, 2, 13, 22), majority(a, b, c)]), a, b, c], [t.wrapping_add(d), e, f, g])
    })
}

//! The SM3 hash and the SM4 cipher.

use std::array::from_fn;

use super::{affine, choose, field_inverse, majority, parity, sum};

type Words = [u32; 4];

static SM4_BOX: [u8; 256] = {
    let (mut sbox, mut x) = ([0; 256], 0);
    while x < 256 {
        sbox[x] = affine(field_inverse(affine(x as u8, 0xcb, 0xd3), 0xf5), 0xcb, 0xd3);
        x += 1;
    }
    sbox
};

granule_kernels! {
    SM3SS1: Ternary<Words> = |n, m, a| {
        [0, 0, 0, sum([n[3].rotate_left(12), m[3], a[3]]).rotate_left(7)]
    };
    /// This and the next three take the indexed word in lane 0 of their last operand.
    SM3TT1A: Ternary<Words> = |d, n, w| sm3_tt1(d, n[3], w[0], parity);
    SM3TT1B: Ternary<Words> = |d, n, w| sm3_tt1(d, n[3], w[0], majority);
    SM3TT2A: Ternary<Words> = |d, n, w| sm3_tt2(d, n[3], w[0], parity);
    SM3TT2B: Ternary<Words> = |d, n, w| sm3_tt2(d, n[3], w[0], choose);
    SM3PARTW1: Ternary<Words> = |d, n, m| {
        let word = |at: usize, w: u32| diffuse(d[at] ^ n[at] ^ w.rotate_left(15), &[15, 23]);
        [word(0, m[1]), word(1, m[2]), word(2, m[3]), word(3, word(0, m[1]))]
    };
    SM3PARTW2: Ternary<Words> = |d, n, m| {
        let mut t: Words = from_fn(|at| n[at] ^ m[at].rotate_left(7));
        t[3] ^= diffuse(t[0].rotate_left(15), &[15, 23]);
        from_fn(|at| d[at] ^ t[at])
    };
    SM4E: Binary<Words> = |state, keys| sm4_rounds(state, keys, &[2, 10, 18, 24]);
    SM4EKEY: Binary<Words> = |key, constants| sm4_rounds(key, constants, &[13, 23]);
}

/// The exclusive or of `x` and its rotations left.
fn diffuse(x: u32, rotations: &[u32]) -> u32 {
    rotations.iter().fold(x, |mixed, &by| mixed ^ x.rotate_left(by))
}

fn sm3_tt1([d, c, b, a]: Words, ss1: u32, w: u32, mix: fn(u32, u32, u32) -> u32) -> Words {
    [c, b.rotate_left(9), a, sum([mix(a, b, c), d, ss1 ^ a.rotate_left(12), w])]
}

fn sm3_tt2([h, g, f, e]: Words, ss1: u32, w: u32, mix: fn(u32, u32, u32) -> u32) -> Words {
    [g, f.rotate_left(19), e, diffuse(sum([mix(e, f, g), h, ss1, w]), &[9, 17])]
}

fn sm4_rounds(state: Words, keys: Words, rotations: &[u32]) -> Words {
    keys.into_iter().fold(state, |[a, b, c, d], key| {
        let bytes = (b ^ c ^ d ^ key).to_le_bytes().map(|byte| SM4_BOX[usize::from(byte)]);
        [b, c, d, a ^ diffuse(u32::from_le_bytes(bytes), rotations)]
    })
}

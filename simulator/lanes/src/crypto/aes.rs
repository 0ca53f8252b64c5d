//! The steps of an AES round. A granule is the state, column by column.

use std::array::from_fn;

use super::{affine, field_inverse, field_product};
use crate::Granule;

const MODULUS: u8 = 0x1b;

/// The S-box, and its inverse.
static BOXES: [[u8; 256]; 2] = {
    let (mut boxes, mut x) = ([[0; 256]; 2], 0);
    while x < 256 {
        let y = affine(field_inverse(x as u8, MODULUS), 0x1f, 0x63);
        (boxes[0][x], boxes[1][y as usize]) = (y, x as u8);
        x += 1;
    }
    boxes
};

granule_kernels! {
    AESE: Binary<Granule> = |state, key| substitute(state, key, &BOXES[0], 5);
    AESD: Binary<Granule> = |state, key| substitute(state, key, &BOXES[1], 13);
    AESMC: Unary<Granule> = |state| mix_columns(state, [2, 3, 1, 1]);
    AESIMC: Unary<Granule> = |state| mix_columns(state, [14, 11, 13, 9]);
}

/// AddRoundKey, ShiftRows and SubBytes. Shifting the rows takes every `stride`th byte.
fn substitute(state: Granule, key: Granule, sbox: &[u8; 256], stride: usize) -> Granule {
    from_fn(|at| at * stride % 16).map(|from| sbox[usize::from(state[from] ^ key[from])])
}

fn mix_columns(state: Granule, factors: [u8; 4]) -> Granule {
    from_fn(|at| {
        let term = |n: usize| field_product(state[at & !3 | (at + n) & 3], factors[n], MODULUS);
        term(0) ^ term(1) ^ term(2) ^ term(3)
    })
}

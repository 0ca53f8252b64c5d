//! The kernels that are made of `pshufb`.

use std::arch::x86_64::{
    __m128i, _mm_adds_epu8, _mm_blendv_epi8, _mm_or_si128, _mm_set1_epi8, _mm_setzero_si128,
    _mm_shuffle_epi8, _mm_xor_si128,
};

use bytemuck::cast;

use super::{Move, NONE};
use crate::{Granule, Vector};

#[target_feature(enable = "avx2,fma")]
pub(crate) fn by_plan(d: &Vector, source: &Vector, moves: &[Move]) {
    let mut result = _mm_setzero_si128();
    for &Move { indices, from, to, adds } in moves {
        let moved = _mm_shuffle_epi8(cast(source[from as usize].get()), cast(indices));
        result = if adds { _mm_or_si128(result, moved) } else { moved };
        d[to as usize].set(cast(result));
    }
}

/// For each of `N` granules that are made from `N` others, what it takes from each of those. They
/// are records of lanes of `size` bytes and their fields, or the reverse if it `joins`.
const fn indices<const N: usize>(size: usize, joins: bool) -> [[Granule; N]; N] {
    let (mut table, mut byte) = ([[[NONE; 16]; N]; N], 0);
    while byte < 16 * N {
        let in_field = byte / size % N * 16 + byte / size / N * size + byte % size;
        let (to, from) = if joins { (byte, in_field) } else { (in_field, byte) };
        table[to / 16][from / 16][to % 16] = (from % 16) as u8;
        byte += 1;
    }
    table
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn combine<const N: usize>(inputs: &[__m128i; N], indices: &[Granule; N]) -> Granule {
    let mut result = _mm_setzero_si128();
    for at in 0..N {
        result = _mm_or_si128(result, _mm_shuffle_epi8(inputs[at], cast(indices[at])));
    }
    cast(result)
}

#[target_feature(enable = "avx2,fma")]
pub(crate) fn split<const SIZE: usize, const N: usize>(fields: &Vector, records: &Vector) {
    let (granules, table) = (fields.len() / N, const { &indices::<N>(SIZE, false) });
    for (at, records) in records.as_chunks::<N>().0.iter().enumerate().take(granules) {
        let mut inputs = [_mm_setzero_si128(); N];
        inputs.iter_mut().zip(records).for_each(|(input, record)| *input = cast(record.get()));
        for (field, indices) in table.iter().enumerate() {
            fields[field * granules + at].set(combine(&inputs, indices));
        }
    }
}

#[target_feature(enable = "avx2,fma")]
pub(crate) fn join<const SIZE: usize, const N: usize>(records: &Vector, fields: &Vector) {
    let (granules, table) = (records.len() / N, const { &indices::<N>(SIZE, true) });
    for (at, records) in records.as_chunks::<N>().0.iter().enumerate() {
        let mut inputs = [_mm_setzero_si128(); N];
        for (field, input) in inputs.iter_mut().enumerate() {
            *input = cast(fields[field * granules + at].get());
        }
        records
            .iter()
            .zip(table)
            .for_each(|(record, indices)| record.set(combine(&inputs, indices)));
    }
}

#[target_feature(enable = "avx2,fma")]
pub(crate) fn look_up_bytes(d: &Vector, table: &Vector, indices: &Vector) {
    for (d, indices) in d.iter().zip(indices) {
        let mut result: __m128i = cast(d.get());
        for (first, part) in (0..=u8::MAX).step_by(16).zip(table) {
            // The top bit is set for each index that lies outside this part.
            let within = _mm_xor_si128(cast(indices.get()), _mm_set1_epi8(first as i8));
            let within = _mm_adds_epu8(within, _mm_set1_epi8(0x70));
            result = _mm_blendv_epi8(_mm_shuffle_epi8(cast(part.get()), within), result, within);
        }
        d.set(cast(result));
    }
}

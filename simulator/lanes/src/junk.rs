//! Junk for bits that nothing specifies.
//!
//! Saved counterexamples name junk by its seed, so these functions are part of their format and
//! must never change.

/// Sixty-four well-mixed bits for a seed and a position (the SplitMix64 finaliser).
#[inline]
pub const fn word(seed: u64, position: u64) -> u64 {
    let mut x = seed.wrapping_add(position.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// Fills `bytes` with the words from `position` on.
#[inline]
pub fn fill(bytes: &mut [u8], seed: u64, position: u64) {
    let (words, rest) = bytes.as_chunks_mut::<8>();
    let at = |index: usize| word(seed, position.wrapping_add(index as u64));
    words.iter_mut().enumerate().for_each(|(index, bytes)| *bytes = at(index).to_le_bytes());
    crate::vector::to_bytes(rest, at(words.len()));
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_splitmix64() {
        // The generator's published first outputs for the seed 0.
        assert_eq!(super::word(0, 0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(super::word(0, 1), 0x6e78_9e6a_a1b9_65f4);
    }
}

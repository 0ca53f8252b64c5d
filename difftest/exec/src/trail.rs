//! What another thread could see of a run: each instruction, with its accesses to shared memory.

use std::ops::Range;

use svesim_memory::{Access, Memory, STATIC_BASE, is_heap, is_stack};

use crate::run::Place;

/// One instruction that has run. The work of a built-in function counts for its call.
pub struct Ran {
    pub place: Place,
    /// To input and to static variables.
    pub accesses: Vec<SharedAccess>,
}

pub struct SharedAccess {
    pub access: Access,
    pub addresses: Range<u64>,
    /// Both sides have input at the same addresses.
    pub is_input: bool,
    /// What a short write has left, unless a right target may leave something else.
    pub written: Option<u128>,
}

impl Ran {
    pub(crate) fn new(
        place: Place,
        accesses: impl Iterator<Item = (Access, Range<u64>)>,
        memory: &Memory,
    ) -> Self {
        let shared = accesses.filter_map(|(access, addresses)| {
            let is_input = memory.input_at(addresses.start).is_some();
            let is_static = is_static(addresses.start) && !memory.is_constant(addresses.start);
            let written = (access == Access::Write).then(|| value(&addresses, memory)).flatten();
            (is_input || is_static).then_some(SharedAccess { access, addresses, is_input, written })
        });
        Self { place, accesses: shared.collect() }
    }
}

fn is_static(address: u64) -> bool {
    (STATIC_BASE..1 << 40).contains(&address)
}

fn value(addresses: &Range<u64>, memory: &Memory) -> Option<u128> {
    let mut bytes = (addresses.end - addresses.start <= 16)
        .then(|| addresses.clone().rev().map(|at| memory.current(at)))?;
    let value =
        bytes.try_fold(0, |all, it| (it.shadow == 0).then_some(all << 8 | u128::from(it.value)))?;
    let is_own = |word| is_stack(word) || is_heap(word) || is_static(word);
    let words = [value as u64, (value >> 64) as u64];
    (addresses.end - addresses.start < 8 || !words.into_iter().any(is_own)).then_some(value)
}

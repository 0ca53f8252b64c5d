//! Insertions that are put off, so that each costs the same in a block of any length.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// New instructions, each waiting beside the one that it precedes. That may be a new one too.
pub(crate) struct Insertions<V>(FxHashMap<V, Vec<V>>);

impl<V: Eq + Hash> Insertions<V> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// They come after those that are before `anchor` already.
    pub fn add(&mut self, anchor: V, new: impl IntoIterator<Item = V>) {
        self.0.entry(anchor).or_default().extend(new);
    }

    /// Takes what was inserted before `anchor`, and then gives `anchor`.
    pub fn up_to(&mut self, anchor: V) -> Vec<V> {
        let (mut pending, mut order) = (vec![anchor], Vec::new());
        while let Some(last) = pending.pop() {
            pending.extend(self.0.remove(&last).into_iter().flatten());
            order.push(last);
        }
        order.reverse();
        order
    }
}

//! The globals that are input. A file may have thousands, so a trial pays only for those it touches.

use std::ops::{Deref, Range};

use super::Input;

/// Inputs of a fixed size, which lie within the regions of each program. They may overlap.
#[derive(Debug, Default)]
pub struct Globals {
    inputs: Vec<Input>,
    /// Indices by ascending address, each with the highest end up to there.
    by_address: Vec<(usize, u64)>,
    pub(super) bytes: u64,
}

impl Globals {
    pub fn new(inputs: Vec<Input>) -> Self {
        let mut order: Vec<_> = (0..inputs.len()).collect();
        order.sort_by_key(|&index| inputs[index].promised.start);
        let mut end = 0;
        let by_address = order.into_iter().map(|index| {
            end = inputs[index].promised.end.max(end);
            (index, end)
        });
        let bytes = inputs.iter().map(|it| it.promised.end - it.promised.start).sum();
        Self { by_address: by_address.collect(), inputs, bytes }
    }

    /// The indices of those that hold any of `addresses`.
    pub(super) fn meeting(&self, addresses: Range<u64>) -> impl Iterator<Item = usize> {
        let first = self.by_address.partition_point(|&(_, end)| end <= addresses.start);
        (self.by_address[first..].iter().map(|&(index, _)| index))
            .take_while(move |&index| self.inputs[index].promised.start < addresses.end)
            .filter(move |&index| self.inputs[index].promised.end > addresses.start)
    }
}

impl Deref for Globals {
    type Target = [Input];

    fn deref(&self) -> &[Input] {
        &self.inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_a_scan_does() {
        let ranges = [40..44, 0..32, 8..12, 32..32, 36..40, 40..44];
        let input = |promised: Range<u64>| Input { name: "".into(), base: 0, promised };
        let globals = Globals::new(ranges.clone().map(input).into());
        for address in 0..48 {
            let mut found: Vec<_> = globals.meeting(address..address + 1).collect();
            found.sort_unstable();
            let holders = (0..ranges.len()).filter(|&at| ranges[at].contains(&address));
            assert_eq!(found, holders.collect::<Vec<_>>(), "{address}");
        }
    }
}

//! What a right target leaves, bit by bit. A bit with several legal values is masked out, so that
//! the driver raises no false alarm.

use std::collections::{BTreeMap, BTreeSet};

use svesim_exec::{Output, Spot, final_byte};
use svesim_interp::shadow::{self, EITHER_SIGN, NAN};
use svesim_interp::{LaneType, Leaf};
use svesim_lanes::Format;
use svesim_memory::Memory;

#[derive(Clone)]
pub(super) struct Expected {
    /// Each leaf, with a mask of the bits that have one right value.
    pub result: Vec<(Leaf, Vec<u8>)>,
    /// A value and such a mask for each byte that need not keep its first value.
    pub memory: BTreeMap<u64, (u8, u8)>,
}

/// The bits that every NaN has set.
fn exponent(format: Format) -> u64 {
    format.nearest(f64::INFINITY)
}

fn leaf_mask(leaf: &Leaf, defined_bits: Option<u64>) -> Vec<u8> {
    let lane = |&shadow: &u8| {
        let mask = match (shadow, leaf.shape.lane, defined_bits) {
            (0, ..) => return vec![0xff; leaf.shape.lane.bytes()],
            (_, _, Some(mask)) if shadow & shadow::POISON == 0 => mask,
            (NAN, LaneType::Float(format), _) => exponent(format),
            (EITHER_SIGN, LaneType::Float(format), _) => !format.sign(),
            _ => 0,
        };
        mask.to_le_bytes()
            .into_iter()
            .chain(std::iter::repeat(0))
            .take(leaf.shape.lane.bytes())
            .collect()
    };
    leaf.shadow.iter().flat_map(lane).collect()
}

fn byte_mask(shadow: u8) -> u8 {
    match (shadow::of_byte(shadow), shadow::nan_part(shadow)) {
        (0, _) => 0xff,
        (NAN, Some((format, at))) => exponent(format).to_le_bytes()[at],
        (EITHER_SIGN, _) => 0x7f,
        _ => 0,
    }
}

/// All the bytes that a run wrote.
pub(super) fn written(output: &Output) -> Vec<u64> {
    output.effects.unlike(&Default::default())
}

impl Expected {
    pub fn new(source: &Output, memory: &Memory) -> Self {
        let result = source.value.iter().enumerate().map(|(at, leaf)| {
            let defined = source.defined_bits.iter().find(|it| it.0 == at).map(|it| it.1);
            (leaf.clone(), leaf_mask(leaf, defined))
        });
        let bytes = written(source).into_iter().map(|address| {
            let byte = final_byte(source, memory, address);
            (address, (byte.value, byte_mask(byte.shadow)))
        });
        Self { result: result.collect(), memory: bytes.collect() }
    }

    /// Whether the source leaves something, and no bit of that has one right value.
    pub fn is_all_open(&self) -> bool {
        let result = self.result.iter().flat_map(|it| &it.1);
        result.chain(self.memory.values().map(|it| &it.1)).max() == Some(&0)
    }

    /// Lets a lane or a byte hold anything.
    pub fn free(&mut self, spot: Spot) {
        match spot {
            Spot::Lane { leaf, lane } => {
                let (leaf, mask) = &mut self.result[leaf];
                mask[lane * leaf.shape.lane.bytes()..][..leaf.shape.lane.bytes()].fill(0);
            }
            Spot::Byte(address) => self.memory.entry(address).or_default().1 = 0,
        }
    }

    /// Frees the words of which `is_own_address` holds, since the linker chooses those.
    pub fn free_addresses(&mut self, is_own_address: impl Fn(u64) -> bool) {
        let mut spots = BTreeSet::new();
        for (at, (leaf, _)) in self.result.iter().enumerate() {
            let lanes = (0..leaf.shape.lanes).filter(|_| leaf.shape.lane.bytes() == 8);
            let lanes = lanes.filter(|&lane| is_own_address(leaf.get(lane)));
            spots.extend(lanes.map(|lane| Spot::Lane { leaf: at, lane }));
        }
        for &start in self.memory.keys() {
            let byte = |word: u64, at| Some(word << 8 | u64::from(self.memory.get(&at)?.0));
            if (start..start + 8).rev().try_fold(0, byte).is_some_and(&is_own_address) {
                spots.extend((start..start + 8).map(Spot::Byte));
            }
        }
        spots.into_iter().for_each(|spot| self.free(spot));
    }

    /// Whether the driver would see it if a target left at `spot` what `target` did.
    pub fn rejects(&self, target: &Output, memory: &Memory, spot: Spot) -> bool {
        match spot {
            Spot::Lane { leaf, lane } => {
                let ((ours, mask), theirs) = (&self.result[leaf], &target.value[leaf]);
                let bytes = ours.lane_bytes(lane).iter().zip(theirs.lane_bytes(lane));
                let mask = &mask[lane * ours.shape.lane.bytes()..];
                bytes.zip(mask).any(|((ours, theirs), mask)| (ours ^ theirs) & mask != 0)
            }
            Spot::Byte(address) => {
                let first = (memory.initial(address).value, 0xff);
                let (value, mask) = self.memory.get(&address).copied().unwrap_or(first);
                (value ^ final_byte(target, memory, address).value) & mask != 0
            }
        }
    }
}

//! One input to a function: all that two runs need in order to start alike.

use std::ops::Range;
use std::sync::Arc;

use svesim_exec::signature::ParamLeaf;
use svesim_exec::{Deed, Site, World};
use svesim_interp::{Choices, LaneType, Leaf};
use svesim_lanes::junk;
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Content, Filler, InitialBytes, Owner, input_slot};

#[derive(Clone)]
pub struct Trial {
    /// One for each leaf of the signature.
    pub args: Vec<Leaf>,
    /// Memory that has its value from the start.
    pub given: Vec<InitialBytes>,
    /// Gives the rest its value when the source first reads it.
    pub filler: Arc<dyn Filler>,
    /// Of memory that the source never reads, and of registers.
    pub junk_seed: u64,
    /// Of what the hardware and the kernel choose. With none they always take the usual way.
    pub platform: Option<u64>,
    pub world: World,
    /// How an IR target takes its freedoms.
    pub choices: Choices,
    /// It has a length so large that the source will return soon or not at all.
    pub long_shot: bool,
}

/// A well-aligned address in a pointer's own object. The objects lie at uneven distances, so that
/// no round offset leads from one to another.
pub fn home(leaf: &ParamLeaf) -> u64 {
    let index = leaf.input.unwrap_or(0);
    let slot = input_slot(index);
    slot.start.midpoint(slot.end) + (junk::word(0, index as u64) >> 48 << 20)
}

/// The filler of a trial that no longer depends on the sampler.
pub struct Zeros;

impl Filler for Zeros {
    fn lane(&self, _: Owner, _: i64, _: Content) -> (u64, bool) {
        (0, false)
    }
}

impl Trial {
    /// The same input with an object at a higher address. All that is given of `addresses` moves,
    /// and so does every pointer to them.
    pub fn moved(&self, addresses: &Range<u64>, by: u64) -> Self {
        let shift = |address: u64| address + if addresses.contains(&address) { by } else { 0 };
        let mut trial = self.clone();
        let wide = |it: &&mut Leaf| matches!(it.shape.lane, LaneType::Ptr | LaneType::I64);
        for leaf in trial.args.iter_mut().filter(wide) {
            (0..leaf.shape.lanes).for_each(|lane| leaf.set(lane, shift(leaf.get(lane))));
        }
        let shift_words = |bytes: &mut [u8]| {
            for at in 0..bytes.len().saturating_sub(7) {
                let word = shift(from_bytes(&bytes[at..at + 8]));
                bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
            }
        };
        for stretch in &mut trial.given {
            stretch.address = shift(stretch.address);
            shift_words(&mut stretch.bytes);
        }
        if let World::Given(script) = &mut trial.world {
            let shift_site = |site: &mut Site| {
                if let Site::Address(address) = site {
                    *address = shift(*address);
                }
            };
            for act in Arc::make_mut(&mut script.acts) {
                match &mut act.deed {
                    Deed::Write(at, bytes) => {
                        shift_site(at);
                        shift_words(bytes);
                    }
                    Deed::Point(at, to) => [at, to].into_iter().for_each(shift_site),
                    Deed::Free(at) | Deed::Return(at) => shift_site(at),
                    _ => {}
                }
            }
        }
        trial
    }
}

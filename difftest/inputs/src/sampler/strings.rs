//! Strings of a drawn length, which are often alike for much of it.

use std::sync::Arc;

use svesim_interp::Leaf;
use svesim_lanes::vector::low_mask;
use svesim_memory::{Content, Filler, Owner, slot_of};

use super::Sampler;
use super::values::Palette;
use crate::Dice;

struct Text {
    input: usize,
    /// The offset of its first character in that input, and the bytes of each.
    origin: i64,
    size: i64,
    length: i64,
    /// How many of its first characters are those of the first string.
    shared: i64,
}

struct Strings {
    under: Arc<dyn Filler>,
    all: Vec<Text>,
}

impl Filler for Strings {
    fn lane(&self, owner: Owner, offset: i64, content: Content) -> (u64, bool) {
        for text in self.all.iter().filter(|it| owner == Owner::Input(it.input)) {
            let (within, first) = (offset - text.origin, &self.all[0]);
            let index = within.div_euclid(text.size);
            if content.lane_bytes() as i64 == text.size && (0..=text.length).contains(&index) {
                let model = if index < text.shared { first } else { text };
                let character =
                    self.under.lane(Owner::Input(model.input), model.origin + within, content).0;
                let character = (character & low_mask(8 * text.size as u32)).max(1);
                return (if index == text.length { 0 } else { character }, false);
            }
        }
        self.under.lane(owner, offset, content)
    }
}

impl Sampler<'_> {
    pub(super) fn with_strings(
        &self,
        under: Arc<dyn Filler>,
        args: &[Leaf],
        palette: &Palette,
        mut dice: Dice,
    ) -> Arc<dyn Filler> {
        if self.contract.strings.is_empty() {
            return under;
        }
        let (inputs, mut all) =
            (self.signature.inputs(args, self.signature.vl).0, Vec::<Text>::new());
        for &(leaf, size) in &self.contract.strings {
            let address = args[leaf].get(0);
            let Some(input) = inputs.iter().position(|it| slot_of(it.base).contains(&address))
            else {
                continue;
            };
            let mut length = palette.place(&mut dice) as i64 + dice.pick(&[0, 0, 1]);
            let mut shared = 0;
            if let Some(first) = all.first().filter(|_| !dice.one_in(4)) {
                let [whole, part] = [first.length, dice.below(first.length as u64 + 1) as i64];
                shared = dice.pick(&[whole, whole - 1, part]).max(0);
                length = dice.pick(&[whole, whole, shared, shared + length]);
            }
            let origin = address.wrapping_sub(inputs[input].base) as i64;
            all.push(Text { input, origin, size: size as i64, length, shared });
        }
        Arc::new(Strings { under, all })
    }
}

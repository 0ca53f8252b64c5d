//! All the values of a function's arguments, numbered.

use svesim_interp::shadow::POISON;
use svesim_interp::{Form, Leaf};
use svesim_lanes::vector::low_mask;

use super::Sampler;
use crate::arguments::Known;

/// One lane of one argument.
struct Digit {
    leaf: usize,
    lane: usize,
    first: u64,
    /// How many ordinary values it has.
    values: u64,
    poison: bool,
}

pub struct Space {
    digits: Vec<Digit>,
    len: u64,
}

impl Space {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn set(&self, mut index: u64, args: &mut [Leaf]) {
        for digit in &self.digits {
            let (radix, leaf) = (digit.values + u64::from(digit.poison), &mut args[digit.leaf]);
            leaf.set(
                digit.lane,
                digit.first.wrapping_add(index % radix) & low_mask(leaf.shape.lane.bits()),
            );
            leaf.shadow[digit.lane] = if index % radix == digit.values { POISON } else { 0 };
            index /= radix;
        }
    }
}

impl Sampler<'_> {
    /// `None` if an argument is a pointer, or there are too many values to count.
    pub fn space(&self) -> Option<Space> {
        let (mut digits, mut len) = (Vec::new(), 1u64);
        for (at, leaf) in self.signature.leaves.iter().enumerate() {
            let bits = leaf.shape.lane.bits();
            if leaf.input.is_some() || leaf.shape.form == Form::Counter || bits > 64 {
                return None;
            }
            let (first, last) = self.bounds(at).unwrap_or((0, u64::MAX));
            let values = (last.wrapping_sub(first) & low_mask(bits)).checked_add(1);
            let poison = self.freedoms.poison && !self.signature.has(leaf, "noundef");
            for lane in (0..leaf.shape.lanes).filter(|_| !matches!(self.known[at], Known::Value(_)))
            {
                len = len.checked_mul(values?.checked_add(poison.into())?)?;
                digits.push(Digit { leaf: at, lane, first, values: values?, poison });
            }
        }
        Some(Space { digits, len })
    }
}

//! How the lanes of a value lie in granules.

use std::ops::Range;

use svesim_lanes::{Bits, ElementSize, Vector, vector};

use super::Lane;

/// Each lane fills an element of `size`. A truth value is all ones or all zeros, in an element of
/// any size. Other lanes have zeros above their bits, in the smallest element that holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub bits: u32,
    pub lanes: usize,
    pub size: ElementSize,
}

impl Shape {
    pub(super) fn new(bits: u32, lanes: usize) -> Self {
        let size = ElementSize::from_bits(bits.next_power_of_two().max(8));
        Shape { bits, lanes, size: size.expect("a lane has at most 128 bits") }
    }

    #[inline]
    pub fn bytes(self) -> usize {
        self.lanes << self.size.log2()
    }

    /// Whether its lanes fill their elements, as kernels need.
    pub(super) fn is_native(self) -> bool {
        self.bits == self.size.bits()
    }

    /// A scalar stands for every lane.
    #[inline]
    pub fn get(self, vector: &Vector, lane: usize) -> Lane {
        let lane = if self.lanes == 1 { 0 } else { lane };
        let value = match self.size {
            ElementSize::Q => u128::from_le_bytes(vector[lane].get()),
            size => vector::get(vector, size, lane).into(),
        };
        Lane::constant(self.bits, value)
    }

    #[inline]
    pub fn set(self, vector: &Vector, lane: usize, value: u128) {
        let value = if self.bits == 1 { value.wrapping_neg() } else { value };
        // A kernel's load would stall on a narrower store.
        if self.lanes == 1 || self.size == ElementSize::Q {
            vector[lane].set(value.to_le_bytes());
        } else {
            vector::set(vector, self.size, lane, value as u64);
        }
    }
}

/// Whole granules of the buffer. What follows the last lane is junk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub start: usize,
    pub end: usize,
    pub shape: Shape,
}

impl Slot {
    pub fn at(start: usize, shape: Shape) -> Self {
        Slot { start, end: start + shape.bytes().div_ceil(16), shape }
    }

    #[inline(always)]
    pub fn granules(&self) -> Range<usize> {
        self.start..self.end
    }

    #[inline(always)]
    pub fn bytes(&self) -> Range<usize> {
        16 * self.start..16 * self.start + self.shape.bytes()
    }

    #[inline(always)]
    pub fn within<'a>(&self, buffer: &'a Vector) -> &'a Vector {
        &buffer[self.granules()]
    }

    #[inline(always)]
    pub fn get(&self, buffer: &Vector, lane: usize) -> Lane {
        self.shape.get(&buffer[self.start..], lane)
    }

    #[inline(always)]
    pub fn set(&self, buffer: &Vector, lane: usize, value: Lane) {
        self.shape.set(&buffer[self.start..], lane, value.value);
    }

    pub fn all(&self, buffer: &Vector) -> Vec<Lane> {
        (0..self.shape.lanes).map(|lane| self.get(buffer, lane)).collect()
    }

    pub fn set_all(&self, buffer: &Vector, lanes: &[Lane]) {
        lanes.iter().enumerate().for_each(|(lane, &value)| self.set(buffer, lane, value));
    }
}

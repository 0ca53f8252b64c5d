//! Advanced SIMD. A file holds both the vector and the scalar forms of an encoding group.
//!
//! Most rows name a lane kernel, the [`source`]s that it reads and the [`form`] of its result.
//! Each defines `bytes`, the length of its operand with `size` elements: 8 or 16 for a vector, and
//! one element for a scalar. Where there are elements of two sizes, `size` is the narrower.

mod across;
mod bfloat;
mod by_element;
mod copy;
mod crypto;
mod float_lanes;
mod form;
mod immediate;
mod load_store;
mod permute;
mod shift;
mod source;
mod three_different;
mod three_same;
mod three_same_extra;
mod three_same_float;
mod two_register;
mod two_register_float;

use svesim_features::{Feature, Requires};

use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[
    &across::GROUP,
    &bfloat::GROUP,
    &by_element::GROUP,
    &copy::GROUP,
    &crypto::GROUP,
    &immediate::GROUP,
    &load_store::GROUP,
    &permute::GROUP,
    &shift::GROUP,
    &three_different::GROUP,
    &three_same::GROUP,
    &three_same_extra::GROUP,
    &three_same_float::GROUP,
    &two_register::GROUP,
    &two_register_float::GROUP,
];

/// For the few instructions that stay legal in streaming mode.
const ALSO_STREAMING: Requires = Requires::BASE.and(Feature::Neon);

//! SVE and SVE2, up to SVE2.2.

pub(super) mod access;
mod broadcast;
mod contiguous;
mod crypto;
mod element_count;
mod first_fault;
mod float;
mod float_arithmetic;
mod float_bfloat;
mod float_compare;
mod float_complex;
mod float_convert;
mod float_multiply;
mod float_reduction;
mod float_unary;
mod float_widening;
mod gather_scatter;
mod histogram;
mod integer_compare;
mod integer_complex;
mod integer_dot;
mod integer_forms;
mod integer_immediate;
mod integer_multiply_add;
mod integer_narrowing;
mod integer_predicated;
mod integer_reduction;
mod integer_unpredicated;
mod integer_widening;
mod load_broadcast;
mod look_up;
mod movprfx;
mod multi_vector;
mod operands;
mod permute_predicate;
mod permute_predicated;
mod permute_vector;
mod predicate;
mod predication;
mod prefetch;
mod shift;
mod spill;
mod structures;
mod while_compare;

use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[
    &broadcast::GROUP,
    &contiguous::GROUP,
    &crypto::GROUP,
    &element_count::GROUP,
    &first_fault::GROUP,
    &float_arithmetic::GROUP,
    &float_bfloat::GROUP,
    &float_compare::GROUP,
    &float_complex::GROUP,
    &float_convert::GROUP,
    &float_multiply::GROUP,
    &float_reduction::GROUP,
    &float_unary::GROUP,
    &float_widening::GROUP,
    &gather_scatter::GROUP,
    &histogram::GROUP,
    &integer_compare::GROUP,
    &integer_complex::GROUP,
    &integer_dot::GROUP,
    &integer_immediate::GROUP,
    &integer_multiply_add::GROUP,
    &integer_narrowing::GROUP,
    &integer_predicated::GROUP,
    &integer_reduction::GROUP,
    &integer_unpredicated::GROUP,
    &integer_widening::GROUP,
    &load_broadcast::GROUP,
    &look_up::GROUP,
    &movprfx::GROUP,
    &multi_vector::GROUP,
    &permute_predicate::GROUP,
    &permute_predicated::GROUP,
    &permute_vector::GROUP,
    &predicate::GROUP,
    &prefetch::GROUP,
    &shift::GROUP,
    &spill::GROUP,
    &structures::GROUP,
    &while_compare::GROUP,
];

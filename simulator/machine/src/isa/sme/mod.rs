//! SME, SME2 and SME2.1.

mod accumulate;
mod array_indexed;
mod array_vectors;
mod lookup_table;
mod memory;
mod moves;
mod outer_product;
mod select;

use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[
    &array_indexed::GROUP,
    &array_vectors::GROUP,
    &lookup_table::GROUP,
    &memory::GROUP,
    &moves::GROUP,
    &outer_product::GROUP,
];

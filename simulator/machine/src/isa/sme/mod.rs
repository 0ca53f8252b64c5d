//! SME and SME2, with SME2.1 and what SME2.2 adds on Z registers.

mod accumulate;
mod array_indexed;
mod array_vectors;
mod lookup_table;
mod memory;
mod moves;
mod multi_arithmetic;
mod multi_convert;
mod multi_forms;
mod multi_permute;
mod outer_product;
mod quarter_tile;
mod select;

use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[
    &array_indexed::GROUP,
    &array_vectors::GROUP,
    &lookup_table::GROUP,
    &memory::GROUP,
    &moves::GROUP,
    &multi_arithmetic::GROUP,
    &multi_convert::GROUP,
    &multi_permute::GROUP,
    &outer_product::GROUP,
    &quarter_tile::GROUP,
];

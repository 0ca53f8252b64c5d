//! The base integer instructions, with the loads and stores of SIMD&FP registers.

mod atomic;
mod branch;
mod compare_branch;
pub(crate) mod copy_set;
mod field;
mod flags;
mod immediate;
mod integer;
mod load_store;
pub(crate) mod pointer_authentication;
mod register;
mod system;
mod transfer;

use crate::table::Group;

pub(super) static GROUPS: &[&Group] = &[
    &atomic::GROUP,
    &branch::GROUP,
    &compare_branch::GROUP,
    &copy_set::GROUP,
    &flags::GROUP,
    &immediate::GROUP,
    &load_store::GROUP,
    &pointer_authentication::GROUP,
    &register::GROUP,
    &system::GROUP,
];

//! The rows of the instruction table, in a file for each of Arm's encoding groups.

pub(crate) mod base;
mod fp;
mod neon;
mod sme;
mod sve;

use crate::table::Group;

pub(crate) fn groups() -> impl Iterator<Item = &'static Group> {
    [base::GROUPS, fp::GROUPS, neon::GROUPS, sve::GROUPS, sme::GROUPS]
        .into_iter()
        .flatten()
        .copied()
}

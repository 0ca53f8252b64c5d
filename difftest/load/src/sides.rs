//! The two sides of a comparison, made to fit each other.

use std::sync::Arc;

use svesim_ir::Function;
use svesim_tools::Error;

use crate::file::File;
use crate::link::{self, Linked};
use crate::mir::{self, Mismatch, Unpaired};

pub struct Sides {
    pub source: Arc<File>,
    pub target: Arc<File>,
    pub linked: Linked,
    unpaired: Unpaired,
}

impl Sides {
    /// With no `target`, the source is both sides. `signature` is one that the user has given.
    pub fn new(
        source: &Arc<File>,
        target: Option<&Arc<File>>,
        signature: Option<&Function>,
    ) -> Result<Self, Error> {
        let ([source, lowered], unpaired) =
            mir::pair([source, target.unwrap_or(source)], signature)?;
        let other = if target.is_some() { lowered } else { source.clone() };
        let [source, target] = link::reconcile([source, other]);
        let linked = link::link(&[&source, &target], false);
        Ok(Self { source, target, linked, unpaired })
    }

    /// Why a function of MIR has no signature that suits both sides.
    pub fn mismatch(&self, function: &str) -> Option<&Mismatch> {
        self.unpaired.get(function)
    }
}

//! The two sides of a comparison, made to fit each other.

use std::sync::{Arc, OnceLock};

use svesim_ir::Function;
use svesim_tools::Error;

use crate::file::File;
use crate::link::{self, Linked, Placement};
use crate::mir::{self, Mismatch, Unpaired};

pub struct Sides {
    pub source: Arc<File>,
    pub target: Arc<File>,
    pub linked: Linked,
    unpaired: Unpaired,
    /// By [`Placement::OTHERS`].
    others: [OnceLock<Result<Arc<Self>, String>>; Placement::OTHERS.len()],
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
        Ok(Self { source, target, linked, unpaired, others: Default::default() })
    }

    /// The same two, with their globals elsewhere. `None` if they stay: a source of machine code
    /// does not say what alignment it needs. The error says why the target cannot be linked so.
    pub fn placed(&self, placement: Placement) -> Option<&Result<Arc<Self>, String>> {
        let module = self.source.module()?;
        let at = Placement::OTHERS.iter().position(|&it| it == placement)?;
        Some(self.others[at].get_or_init(|| {
            let target = match self.target.module() {
                None if self.linked.sides.iter().any(|it| it.has_data()) => {
                    Arc::new(link::relocated(&self.target, module, placement)?)
                }
                _ => self.target.clone(),
            };
            let linked = link::link_with(&[&self.source, &target], false, placement);
            let (source, unpaired) = (self.source.clone(), self.unpaired.clone());
            Ok(Arc::new(Self { source, target, linked, unpaired, others: Default::default() }))
        }))
    }

    /// Why a function of MIR has no signature that suits both sides.
    pub fn mismatch(&self, function: &str) -> Option<&Mismatch> {
        self.unpaired.get(function)
    }
}

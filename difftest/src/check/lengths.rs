//! The lengths and modes that a function is tried at, and their results by vscale.

use svesim_exec::Lengths;
use svesim_exec::signature::{in_range, is_scalable};
use svesim_features::Mode;
use svesim_interp::interface::Interface;
use svesim_ir::Function;
use svesim_lanes::VectorLength;
use svesim_refine::Pair;

use super::plan::{Obstacle, Plan, inconclusive};
use super::refinement::callees;
use crate::report::{Proof, VscaleReport};

/// How far from the normal length the other streaming ones lie, as on Apple's M4.
const RATIO: u32 = 4;
/// Those get one trial for so many that were asked for.
const SHARE: u64 = 4;

pub(super) fn list(lengths: impl IntoIterator<Item = VectorLength>) -> String {
    let mut vscales = Vec::from_iter(lengths.into_iter().map(|vl| vl.vscale().to_string()));
    vscales.dedup();
    vscales.join(",")
}

fn allows(function: &Function, vl: VectorLength) -> bool {
    // The attribute also makes vscale a power of two.
    let is_odd = function.attributes.vscale_range().is_some() && !vl.vscale().is_power_of_two();
    in_range(function, vl) && !is_odd
}

/// Whether any of these functions may run at a length. Without any, nothing rules it out.
fn is_open(functions: &[&Function], vl: VectorLength) -> bool {
    functions.is_empty() || functions.iter().any(|it| allows(it, vl))
}

impl Plan<'_> {
    /// The functions whose `vscale_range` speaks of the length in a mode: those whose bodies run in it.
    fn bounding<'a>(&'a self, header: &'a Function, mode: Mode) -> Vec<&'a Function> {
        let runs_in = |it: &Function| Interface::of(&it.attributes).body_mode(mode) == mode;
        if runs_in(header) || self.needs_one_length(header) {
            return vec![header];
        }
        let is_fixed = |it: &&Function| runs_in(it) && Interface::of(&it.attributes).mode.is_some();
        let callees = Vec::from_iter(callees(&self.sides.source, header).filter(is_fixed));
        // Where the normal length goes unseen, a report's vscale is the streaming one.
        if callees.is_empty() && mode == Mode::Normal { vec![header] } else { callees }
    }

    /// Whether a side takes scalable values into the other mode, which needs one length for both.
    fn needs_one_length(&self, header: &Function) -> bool {
        let sides =
            [(&self.sides.source, &*header.name), (&self.sides.target, self.partner(&header.name))];
        let mut own = sides.into_iter().filter_map(|(file, name)| file.ir_function(name));
        let given = Interface::of(&header.attributes);
        let changes = |it: Interface| {
            [Mode::Normal, Mode::Streaming]
                .map(|mode| given.entry_mode(mode))
                .into_iter()
                .any(|mode| it.body_mode(mode) != mode)
        };
        is_scalable(header) && own.any(|it| changes(Interface::of(&it.attributes)))
    }

    /// Those of the normal lengths that were `asked` for that the function may run at.
    pub(super) fn normal_lengths(
        &self,
        header: &Function,
        asked: &[VectorLength],
        notes: &mut Vec<String>,
    ) -> Result<Vec<VectorLength>, Obstacle> {
        let asked = asked.iter().copied().filter(|vl| self.flags.vscales.contains(&vl.vscale()));
        let bounding = self.bounding(header, Mode::Normal);
        let (mut lengths, excluded): (Vec<_>, Vec<_>) =
            asked.clone().partition(|&vl| is_open(&bounding, vl));
        if !excluded.is_empty() && !self.options.vscales.is_empty() {
            notes.push(format!(
                "@{} is not run at vscale {}, which its vscale_range rules out",
                header.name,
                list(excluded)
            ));
        }
        if let Some(target) = self.sides.target.ir_function(self.partner(&header.name))
            && let Some(vl) = asked.clone().find(|&vl| allows(header, vl) && !in_range(target, vl))
        {
            return Err(inconclusive(format!(
                "the target's vscale_range rules out vscale {}, and the source's does not",
                vl.vscale()
            )));
        }
        if self.needs_one_length(header) {
            lengths.retain(|it| it.vscale().is_power_of_two());
        }
        if lengths.is_empty() {
            return Err(inconclusive(
                "its vscale_range or the command rules out every vscale that was asked for",
            ));
        }
        Ok(lengths)
    }

    /// Each of those with the streaming lengths and the modes that can matter to the `first` pair.
    pub(super) fn all_lengths(
        &self,
        normal: &[VectorLength],
        first: &Pair,
    ) -> Result<Vec<Lengths>, Obstacle> {
        let (header, sides) = (first.signature.header, [&first.source, &first.target]);
        if sides.iter().all(|it| !it.sme.is_used) {
            return Ok(normal.iter().map(|&it| Lengths::alike(it)).collect());
        }
        let (given, needs_one) = (self.options.streaming_lengths()?, self.needs_one_length(header));
        let modes = match first.signature.interface.mode {
            Some(mode) => vec![mode],
            None => vec![Mode::Normal, Mode::Streaming],
        };
        let bounding = self.bounding(header, Mode::Streaming);
        let possible = [1, 2, 4, 8, 16].into_iter().filter_map(VectorLength::from_vscale);
        let possible = Vec::from_iter(possible.filter(|&it| is_open(&bounding, it)));
        let nearest = |vscale: u32| {
            possible.iter().copied().min_by_key(|it| it.vscale().ilog2().abs_diff(vscale.ilog2()))
        };
        let mut all = Vec::new();
        for (alike, &mode) in
            normal.iter().flat_map(|&it| modes.iter().map(move |mode| (Lengths::alike(it), mode)))
        {
            let same = alike.streaming.vscale();
            let vscales = match sides.iter().any(|it| it.sme.has_two_lengths(mode)) {
                true => vec![(same / RATIO).max(1), same, same * RATIO],
                false => vec![same],
            };
            let mut usual = Vec::from_iter(vscales.into_iter().filter_map(nearest));
            usual.dedup();
            let is_possible = |svl: &VectorLength| {
                possible.contains(svl)
                    && (*svl == alike.normal
                        || !needs_one && self.flags.vscales.contains(&svl.vscale()))
            };
            let streaming = if given.is_empty() { &usual } else { &given };
            let streaming = streaming.iter().copied().filter(is_possible);
            all.extend(streaming.map(|streaming| Lengths { streaming, mode, ..alike }));
        }
        all.sort_by_key(|it| (it.normal, it.streaming));
        match all.is_empty() {
            true => Err(inconclusive(
                "its vscale_range or its types rule out every streaming length that was asked for",
            )),
            false => Ok(all),
        }
    }

    pub(super) fn trials_at(&self, lengths: Lengths) -> u64 {
        let is_usual = lengths.streaming == Lengths::alike(lengths.normal).streaming;
        u64::from(self.options.trials).div_ceil(if is_usual || !self.options.svls.is_empty() {
            1
        } else {
            SHARE
        })
    }
}

/// One row for each vscale, from one for each set of trials.
pub(super) fn by_vscale(rows: &[VscaleReport]) -> Vec<VscaleReport> {
    let fold = |rows: &[VscaleReport]| {
        let gravest = rows.iter().rev().max_by_key(|it| it.verdict.gravity()).unwrap_or(&rows[0]);
        let strength = |it: &&VscaleReport| (it.proof == Proof::Proved, it.bound);
        let weakest = rows.iter().min_by_key(strength).unwrap_or(&rows[0]);
        let mut svls = Vec::from_iter(rows.iter().flat_map(|it| it.svls.clone()));
        svls.dedup();
        VscaleReport {
            svls,
            trials: rows.iter().map(|it| it.trials).sum(),
            valid: rows.iter().map(|it| it.valid).sum(),
            extra: rows.iter().map(|it| it.extra).sum(),
            exhaustive: rows.iter().all(|it| it.exhaustive),
            proof: weakest.proof,
            bound: weakest.bound,
            proof_reason: weakest.proof_reason.clone(),
            ..gravest.clone()
        }
    };
    rows.chunk_by(|a, b| a.vscale == b.vscale).map(fold).collect()
}

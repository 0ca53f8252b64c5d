//! Erasing code whose result nothing needs.

use crate::{Function, Inst, InstId, Op, UseLists, Value};

impl Inst {
    /// Whether it is sure to neither write memory, nor synchronise, nor leave the block.
    /// It may still read memory, or be undefined.
    pub fn has_no_effect(&self) -> bool {
        match &self.op {
            Op::Load { access, .. } => !access.volatile && access.atomic.is_none(),
            Op::Call(call) => call.intrinsic().is_some_and(is_pure),
            Op::Store { .. } | Op::Other { .. } => false,
            op => !op.is_terminator(),
        }
    }
}

/// The intrinsics that transforms make or leave behind, and that have no effect.
fn is_pure(name: &str) -> bool {
    let exact = [
        "vscale",
        "stepvector",
        "get.active.lane.mask",
        "masked.load",
        "masked.gather",
        "umin",
        "umax",
        "smin",
        "smax",
        "uadd.sat",
        "usub.sat",
    ];
    let sve = [
        "while", "pext", "ptrue", "convert.", "histcnt", "ld1.pn", "ld2.sret", "ld3.sret",
        "ld4.sret",
    ];
    exact.contains(&name)
        || name.starts_with("vector.") && !name.starts_with("vector.histogram")
        || name
            .strip_prefix("aarch64.sve.")
            .is_some_and(|name| sve.iter().any(|known| name.starts_with(known)))
}

impl Function {
    /// Keeps the roots and what they use, so dead cycles go too. Debug information counts as a use.
    pub fn erase_dead_code(&mut self, is_root: impl Fn(&Inst) -> bool) {
        let roots = self.instructions().filter(|(_, inst)| is_root(inst));
        let mut pending: Vec<InstId> = roots.map(|(id, _)| id).collect();
        let mut is_live = vec![false; self.insts.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_live[id.index()], true) {
                self[id].visit_values(&mut |value| pending.extend(value.as_inst()));
            }
        }
        self.erase_all(|id| !is_live[id.index()]);
    }

    /// Erases `doomed`, whose uses must be gone or be among them. Then erases whichever of
    /// `suspects` and of the operands have no effect and no use left, so that code which was dead before stays.
    pub fn erase_with_operands(&mut self, doomed: &[InstId], suspects: &[InstId]) {
        let uses_by = |id: InstId| self[id].op.used_insts().map(|used| (used, ()));
        let listed = || self.instructions().map(|(id, _)| id);
        let mut uses: UseLists<InstId> = listed().flat_map(uses_by).collect();
        let [mut stays, mut is_doomed] = [(); 2].map(|()| vec![false; self.insts.len()]);
        listed().for_each(|id| stays[id.index()] = true);
        doomed.iter().for_each(|id| is_doomed[id.index()] = true);
        uses.sweep(doomed.iter().chain(suspects).copied(), |uses, id| {
            let is_dead = is_doomed[id.index()] || uses.count(&id) == 0 && self[id].has_no_effect();
            match is_dead && std::mem::take(&mut stays[id.index()]) {
                true => uses_by(id).collect(),
                false => Vec::new(),
            }
        });
        let erased = listed().filter(|id| !stays[id.index()]);
        let poisons = erased.map(|id| (id, Value::poison(&self[id].ty))).collect();
        self.erase_all(|id| !stays[id.index()]);
        self.replace_all(&poisons);
    }

    /// Takes many instructions out of their blocks in one pass. Their uses are the caller's to replace.
    pub fn erase_all(&mut self, is_erased: impl Fn(InstId) -> bool) {
        for block in &mut self.blocks {
            // Debug records stand between instructions, so they outlive the one that they precede.
            let mut records = Vec::new();
            block.insts.retain(|&id| {
                let (inst, stays) = (&mut self.insts[id.index()], !is_erased(id));
                records.append(&mut inst.debug_records);
                if stays && !matches!(inst.op, Op::Phi(_)) {
                    inst.debug_records = std::mem::take(&mut records);
                }
                stays
            });
        }
    }
}

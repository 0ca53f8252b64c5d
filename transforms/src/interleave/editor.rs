//! Edits a function while keeping track of who uses what.
//!
//! The blocks' lists are brought up to date only by [`Editor::finish`], so an edit costs the same in
//! a block of any length. Until then new instructions wait beside the one that they precede.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use svesim_ir::{Builder, Function, InstId, UseLists, Value};

use crate::insertions::Insertions;

pub(super) struct Editor<'f> {
    pub function: &'f mut Function,
    /// Debug information and erased instructions do not count.
    uses: UseLists<InstId, InstId>,
    inserted: Insertions<InstId>,
    replaced: FxHashMap<InstId, Value>,
    erased: BTreeSet<InstId>,
    changed: Vec<InstId>,
}

impl<'f> Editor<'f> {
    pub fn new(function: &'f mut Function) -> Self {
        Self {
            uses: function.instructions().flat_map(|(id, _)| uses_by(function, id)).collect(),
            function,
            inserted: Insertions::new(),
            replaced: FxHashMap::default(),
            erased: BTreeSet::new(),
            changed: Vec::new(),
        }
    }

    pub fn users(&self, id: InstId) -> impl Iterator<Item = InstId> {
        self.uses.users(&id)
    }

    pub fn only_user(&self, id: InstId) -> Option<InstId> {
        let mut users = self.users(id);
        users.next().filter(|_| users.next().is_none())
    }

    pub fn is_erased(&self, id: InstId) -> bool {
        self.erased.contains(&id)
    }

    /// The instructions that have gained or lost a user, or been erased, since the last call.
    pub fn take_changed(&mut self) -> Vec<InstId> {
        std::mem::take(&mut self.changed)
    }

    /// Adds instructions before `anchor`, with its source line.
    pub fn build<T>(&mut self, anchor: InstId, build: impl FnOnce(&mut Builder) -> T) -> T {
        let scratch = self.function.add_block("");
        self.function[scratch].insts.push(anchor);
        let result = build(&mut Builder::at(self.function, scratch, 0));
        let mut added = std::mem::take(&mut self.function[scratch].insts);
        self.function.blocks.pop();
        added.pop();
        for &id in &added {
            self.changed.push(id);
            for (used, user) in uses_by(self.function, id) {
                self.uses.add(used, user);
                self.changed.push(used);
            }
        }
        self.inserted.add(anchor, added);
        result
    }

    /// Hands the users and the name of `old` to an instruction that was built, and erases `old`
    /// alone: its operands are left for [`Self::sweep`].
    pub fn replace(&mut self, old: InstId, new: &Value) {
        for user in Vec::from_iter(self.users(old)) {
            let operands = self.function[user].op.operands_mut().into_iter();
            for operand in operands.filter(|value| value.as_inst() == Some(old)) {
                *operand = new.clone();
                self.uses.remove(&old, user);
                new.as_inst().into_iter().for_each(|new| self.uses.add(new, user));
            }
        }
        if let Some(id) = new.as_inst()
            && let Some(name) = self.function[old].name.clone()
        {
            self.function[id].name = Some(name);
        }
        self.replaced.insert(old, new.clone());
        self.erase(old);
    }

    pub fn erase(&mut self, id: InstId) {
        self.erased.insert(id);
        self.changed.push(id);
        for (used, user) in uses_by(self.function, id) {
            self.uses.remove(&used, user);
            self.changed.push(used);
        }
    }

    /// Erases what the edits since [`Self::take_changed`] have left with no use and no effect.
    pub fn sweep(&mut self) {
        self.uses.sweep(self.changed.clone(), |uses, id| {
            self.changed.push(id);
            let is_dead = uses.count(&id) == 0 && self.function[id].has_no_effect();
            match is_dead && self.erased.insert(id) {
                true => uses_by(self.function, id).collect(),
                false => Vec::new(),
            }
        });
    }

    pub fn finish(mut self) {
        if self.erased.is_empty() {
            return;
        }
        for block in &mut self.function.blocks {
            block.insts = block.insts.iter().flat_map(|&id| self.inserted.up_to(id)).collect();
        }
        self.function.replace_all(&self.replaced);
        self.function.erase_with_operands(&Vec::from_iter(self.erased), &[]);
    }
}

fn uses_by(function: &Function, user: InstId) -> impl Iterator<Item = (InstId, InstId)> {
    function[user].op.used_insts().map(move |used| (used, user))
}

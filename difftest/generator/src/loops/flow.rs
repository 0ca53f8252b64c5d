//! Conditions in the body of a loop: selects, branches and switches.

use super::Body;
use crate::shared::{Type, Value, lanewise};

impl Body<'_> {
    /// Any condition. It may be poison, or never hold.
    pub(super) fn condition(&mut self) -> Value {
        let ty = self.any_type();
        let lhs = self.leaf(ty);
        let rhs = if self.dice.percent(70) { self.invariant(ty) } else { self.leaf(ty) };
        lanewise::compare(&mut self.frame.w, self.dice, &lhs, &rhs)
    }

    /// It tests memory that nothing else reads, so that random inputs reach both sides.
    fn even_odds(&mut self) -> Value {
        let ty = self.any_type();
        let value = self.load_fresh(ty);
        let w = &mut self.frame.w;
        match self.dice.below(3) {
            _ if ty.element.is_float() => {
                w.compare(self.dice.pick(&["olt", "ogt", "ule", "uge"]), &value, &ty.zero())
            }
            0 => {
                let bit = w.binary("and", &value, &ty.splat(1));
                w.compare(self.dice.pick(&["eq", "ne"]), &bit, &ty.zero())
            }
            1 => w.compare(self.dice.pick(&["slt", "sgt"]), &value, &ty.zero()),
            _ => {
                let limit = w.parameter(ty, "noundef");
                w.compare(self.dice.pick(&["slt", "sge", "ult", "ugt"]), &value, &limit)
            }
        }
    }

    fn new_block(&mut self) -> String {
        self.blocks += 1;
        format!("b{}", self.blocks)
    }

    fn begin(&mut self, block: String) {
        self.frame.w.label(&block);
        self.block = block;
    }

    /// Writes one or two arms that meet again. Gives what each made and the block that it ended
    /// in, and the block that leads straight to the meeting, if any does.
    fn branch<T>(
        &mut self,
        mut arm: impl FnMut(&mut Self) -> T,
    ) -> (Vec<(T, String)>, Option<String>) {
        let arms: Vec<_> =
            (0..self.dice.weighted(&[(3, 1), (1, 2)])).map(|_| self.new_block()).collect();
        let join = self.new_block();
        let is_switch = arms.len() == 2 && self.dice.percent(35);
        if is_switch {
            let key = self.load_fresh(Type::int(8));
            let key = self.frame.w.binary("and", &key, &key.ty.splat(3));
            let (first, second) = (&arms[0], &arms[1]);
            self.frame.w.line(format!(
                "switch {key}, label %{join} [ i8 0, label %{first} i8 1, label %{second} \
                 i8 3, label %{first} ]"
            ));
        } else {
            let condition = self.even_odds();
            let mut targets = [&arms[0], arms.get(1).unwrap_or(&join)];
            self.dice.shuffle(&mut targets);
            self.frame
                .w
                .line(format!("br {condition}, label %{}, label %{}", targets[0], targets[1]));
        }
        let bypass = (is_switch || arms.len() == 1).then(|| self.block.clone());
        let (scope, mut made) = (self.scope.len(), Vec::new());
        for block in arms {
            self.begin(block);
            made.push((arm(self), self.block.clone()));
            self.frame.w.line(format!("br label %{join}"));
            self.scope.truncate(scope);
        }
        self.begin(join);
        (made, bypass)
    }

    /// `value`, changed by `update` in some iterations.
    pub(super) fn conditionally(
        &mut self,
        value: &Value,
        mut update: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        if self.blocks > 4 || self.dice.percent(55) {
            let mut arms = [update(self, value), value.clone()];
            self.dice.shuffle(&mut arms);
            let condition = self.condition();
            return self.frame.w.select(&condition, &arms[0], &arms[1]);
        }
        let (mut incoming, bypass) = self.branch(|body| update(body, value));
        incoming.extend(bypass.map(|block| (value.clone(), block)));
        self.dice.shuffle(&mut incoming);
        let incoming: Vec<_> =
            incoming.iter().map(|(value, block)| format!("[ {}, %{block} ]", value.text)).collect();
        self.frame.w.emit(value.ty, format!("phi {} {}", value.ty, incoming.join(", ")))
    }

    pub(super) fn branch_on_effects(&mut self) {
        self.branch(|body| match body.dice.below(12) {
            0 if body.blocks < 4 => body.branch_on_effects(),
            1 => body.store_group(),
            2..=5 => body.histogram(),
            _ => body.store(),
        });
    }
}

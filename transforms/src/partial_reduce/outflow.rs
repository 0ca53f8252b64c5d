//! Follows a vector accumulator out of its loop, to prove that only the sum of its lanes is seen.

use rustc_hash::FxHashSet;
use svesim_ir::{BinaryOp, Function, InstId, Loop, Loops, Op, Uses, Value};

use super::chain::seen_by;

/// A bound on the work for one accumulator.
const MAX_CARRIERS: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Outflow {
    /// The phis and adds that it passes through. The sum of each depends only on its operands' sums.
    pub carriers: Vec<InstId>,
    /// The calls to `vector.reduce.add` where it ends.
    pub sums: Vec<InstId>,
}

impl Outflow {
    /// The uses of `phi` and `next` within `home` are the chain's own.
    pub fn find(
        function: &Function,
        loops: &Loops,
        uses: &Uses,
        home: &Loop,
        phi: InstId,
        next: InstId,
    ) -> Result<Self, String> {
        let (mut outflow, mut seen) = (Self::default(), FxHashSet::from_iter([phi]));
        let mut stack = vec![phi, next];
        while let Some(id) = stack.pop() {
            // It is narrowed at the end of the block that it comes from, which is too early for this.
            let is_late = |value: &&Value| {
                function.definition(value).is_some_and(|inst| inst.op.is_terminator())
            };
            if function[id].op.operands().iter().any(is_late) {
                return Err("the accumulator takes the result of a terminator".to_owned());
            }
            for user in uses.users(id) {
                let Some((block, _)) = uses.place(user) else { continue };
                let inside = home.contains(block);
                if inside && (id == phi || id == next) || !seen.insert(user) {
                    continue;
                }
                let enters = |other: &Loop| other.header == block && !other.contains(home.header);
                match &function[user].op {
                    _ if inside => return Err(seen_by(function, user, "in")),
                    _ if is_sum(function, user) => outflow.sums.push(user),
                    Op::Phi(_) if loops.of(block).is_some_and(enters) => {
                        return Err("the accumulator goes on into another loop".to_owned());
                    }
                    Op::Phi(_) | Op::Binary { op: BinaryOp::Add, .. } => {
                        outflow.carriers.push(user);
                        stack.push(user);
                    }
                    _ => return Err(seen_by(function, user, "after")),
                }
            }
            if outflow.carriers.len() > MAX_CARRIERS {
                return Err(format!("the result passes more than {MAX_CARRIERS} instructions"));
            }
        }
        Ok(outflow)
    }
}

fn is_sum(function: &Function, id: InstId) -> bool {
    function.intrinsic_call(&Value::Inst(id), "vector.reduce.add").is_some_and(|call| {
        matches!(&call.args[..], [only] if *function.type_of(&only.value).scalar() == function[id].ty)
            && call.bundles.is_empty()
    })
}

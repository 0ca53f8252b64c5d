//! Recognises an accumulator, in a scalar loop or a vector one.
//!
//! The chain's members are the phi and all that the loop computes from it. In each lane the value
//! for the next iteration comes from the phi along exactly one route through the members, which
//! the selects pick. So it is the phi plus every addend, each under the guards of its routes.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{BinaryOp, Function, InstId, Loop, Loops, Op, Type, Uses, Value};

use super::addend::{self, Guard, Link};
use super::outflow::Outflow;

/// Bounds on the work for one phi, and on the code for one addend.
const MAX_MEMBERS: usize = 1024;
const MAX_ROUTES: usize = 8;
const MAX_GUARDS: usize = 16;

/// A header phi that only sums extended values.
#[derive(Clone, Debug)]
pub struct Chain {
    pub phi: InstId,
    /// Its value for the next iteration.
    pub next: InstId,
    /// The accumulator's width over that of the widest input: 2, 4 or 8.
    pub scale: u32,
    /// The phi and the adds, subtractions, selects and merging phis from it to `next`, each after
    /// its operands. All have VF / `scale` lanes once rewritten.
    pub members: Vec<InstId>,
    /// The extensions, products and selects that dot products absorb, and that so need no register.
    pub absorbed: Vec<InstId>,
    /// In the order of `members`. The guards leave out the branches of a scalar loop.
    pub(super) links: Vec<Link>,
    pub(super) outflow: Outflow,
}

impl Chain {
    /// `None` unless `phi` is a header phi to which an extended value is added. The error says why
    /// such a phi must keep all its lanes.
    pub fn recognise(
        function: &Function,
        loops: &Loops,
        uses: &Uses,
        phi: InstId,
    ) -> Option<Result<Self, String>> {
        let (header, _) = uses.place(phi)?;
        let home = loops.of(header).filter(|home| home.header == header)?;
        if !matches!(function[phi].ty.scalar(), Type::Int(..=64)) {
            return None;
        }
        let mut search =
            Search { function, loops, uses, home, phi, members: FxHashSet::from_iter([phi]) };
        let obstacle = search.gather();
        let adds_extension = |&id: &InstId| {
            let Op::Binary { lhs, rhs, .. } = &function[id].op else { return false };
            [lhs, rhs].into_iter().filter(|term| search.member(term).is_none()).any(|term| {
                addend::links(function, id, term, false).is_some_and(|links| !links.is_empty())
            })
        };
        search.members.iter().any(adds_extension).then(|| match obstacle {
            Some(why) => Err(why),
            None => search.chain(),
        })
    }
}

struct Search<'a> {
    function: &'a Function,
    loops: &'a Loops,
    uses: &'a Uses,
    home: &'a Loop,
    phi: InstId,
    members: FxHashSet<InstId>,
}

impl Search<'_> {
    fn member(&self, value: &Value) -> Option<InstId> {
        value.as_inst().filter(|id| self.members.contains(id))
    }

    /// Finds the members, and the first use within the loop that cannot be one.
    fn gather(&mut self) -> Option<String> {
        let (mut stack, mut obstacle) = (vec![self.phi], None);
        while let Some(id) = stack.pop() {
            for user in self.uses.users(id) {
                let Some((block, _)) = self.uses.place(user) else { continue };
                if user == self.phi || !self.home.contains(block) {
                    continue;
                }
                let accumulates = match self.function[user].op {
                    Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, .. } | Op::Select { .. } => {
                        true
                    }
                    Op::Phi(_) => self.loops.of(block).is_some_and(|inner| inner.header != block),
                    _ => false,
                };
                if !accumulates {
                    obstacle.get_or_insert_with(|| seen_by(self.function, user, "in"));
                } else if self.members.len() == MAX_MEMBERS {
                    return Some(format!("the chain has more than {MAX_MEMBERS} instructions"));
                } else if self.members.insert(user) {
                    stack.push(user);
                }
            }
        }
        obstacle
    }

    fn chain(&self) -> Result<Chain, String> {
        let next = self.next()?;
        let (members, links) = self.trace(next)?;
        let ty = &self.function[self.phi].ty;
        let scale = scale(ty, &links)?;
        let leaves = |id: &InstId| {
            let mut places = self.uses.users(*id).filter_map(|user| self.uses.place(user));
            places.any(|(block, _)| !self.home.contains(block))
        };
        if members[1..].iter().any(|id| *id != next && leaves(id)) {
            return Err("a value from the middle of the chain is used after the loop".to_owned());
        }
        let outflow = match ty.is_vector() {
            true => Outflow::find(self.function, self.loops, self.uses, self.home, self.phi, next)?,
            false => Outflow::default(),
        };
        let absorbed = self.absorbed(&links);
        Ok(Chain { phi: self.phi, next, scale, members, absorbed, links, outflow })
    }

    fn next(&self) -> Result<InstId, String> {
        let op = &self.function[self.phi].op;
        let edges = op.operands().into_iter().zip(op.blocks());
        let mut back = edges.filter(|(_, from)| self.home.contains(**from)).map(|(value, _)| value);
        let next = back.next().filter(|first| back.all(|other| other == *first));
        next.and_then(|value| self.member(value))
            .ok_or_else(|| "the back edges do not carry one sum of the accumulator".to_owned())
    }

    /// Walks from `next` to the phi, taking a member once all its users have given it their routes.
    fn trace(&self, next: InstId) -> Result<(Vec<InstId>, Vec<Link>), String> {
        let inner_users = |id: InstId| {
            let users = self.uses.users(id);
            users.filter(|&user| user != self.phi && self.members.contains(&user)).count()
        };
        let mut waiting: FxHashMap<InstId, (usize, Vec<Vec<Guard>>)> =
            self.members.iter().map(|&id| (id, (inner_users(id), Vec::new()))).collect();
        let mut ready = Vec::from_iter((waiting[&next].0 == 0).then(|| (next, vec![Vec::new()])));
        let (mut members, mut links) = (Vec::new(), Vec::new());
        while let Some((id, routes)) = ready.pop() {
            members.push(id);
            if id == self.phi {
                break;
            }
            if routes.len() > MAX_ROUTES || routes.iter().any(|route| route.len() > MAX_GUARDS) {
                return Err("the chain's selects are nested too deeply".to_owned());
            }
            let Step { sources, addends } = self.step(id)?;
            for (route, link) in routes.iter().flat_map(|r| addends.iter().map(move |l| (r, l))) {
                links.push(Link { guards: [&route[..], &link.guards].concat(), ..link.clone() });
            }
            for (source, guard) in sources {
                let (users, known) = waiting.get_mut(&source).expect("a source is a member");
                for route in &routes {
                    join(known, route.iter().cloned().chain(guard.clone()).collect());
                }
                *users -= 1;
                if *users == 0 {
                    ready.push((source, std::mem::take(known)));
                }
            }
        }
        if members.len() < self.members.len() {
            return Err("the accumulator also feeds a value that is not carried on".to_owned());
        }
        members.reverse();
        links.reverse();
        Ok((members, links))
    }

    fn step(&self, id: InstId) -> Result<Step, String> {
        let arm = |value, guard| match self.member(value) {
            Some(source) => Ok((source, guard)),
            None => Err("the accumulator can be replaced by another value".to_owned()),
        };
        let sources = match &self.function[id].op {
            Op::Binary { op, lhs, rhs } => {
                let (source, term) = match (self.member(lhs), self.member(rhs)) {
                    (Some(source), None) => (source, rhs),
                    (None, Some(source)) if *op == BinaryOp::Add => (source, lhs),
                    _ => return Err("the accumulator is negated or added to itself".to_owned()),
                };
                let addends = addend::links(self.function, id, term, *op == BinaryOp::Sub)
                    .ok_or("an addend is neither an extension nor an operation on extensions")?;
                return Ok(Step { sources: vec![(source, None)], addends });
            }
            Op::Select { condition, if_true, if_false } => vec![
                arm(if_true, Some((condition.clone(), true)))?,
                arm(if_false, Some((condition.clone(), false)))?,
            ],
            _ if self.function[id].ty.is_vector() => {
                return Err("the accumulator is updated under a branch".to_owned());
            }
            phi => phi.operands().iter().map(|value| arm(value, None)).collect::<Result<_, _>>()?,
        };
        Ok(Step { sources, addends: Vec::new() })
    }

    /// What the links absorb, less whatever something else still needs at full width.
    fn absorbed(&self, links: &[Link]) -> Vec<InstId> {
        let mut absorbed: FxHashSet<InstId> =
            links.iter().flat_map(|link| &link.absorbed).copied().collect();
        let is_needed = |id: &InstId| {
            let mut users = self.uses.users(*id);
            users.any(|user| !absorbed.contains(&user) && !self.members.contains(&user))
        };
        let mut needed: Vec<InstId> = absorbed.iter().copied().filter(is_needed).collect();
        while let Some(id) = needed.pop() {
            if absorbed.remove(&id) {
                needed.extend(self.function[id].op.used_insts());
            }
        }
        let mut absorbed = Vec::from_iter(absorbed);
        absorbed.sort_unstable();
        absorbed
    }
}

/// What one member does: the members that it takes, each under a guard, and what it adds.
struct Step {
    sources: Vec<(InstId, Option<Guard>)>,
    addends: Vec<Link>,
}

/// Adds a route. Two that differ only in the arm of their last select are one without it.
fn join(routes: &mut Vec<Vec<Guard>>, mut route: Vec<Guard>) {
    while let Some(((condition, holds), before)) = route.split_last() {
        let sibling = [before, &[(condition.clone(), !holds)]].concat();
        let Some(index) = routes.iter().position(|known| *known == sibling) else { break };
        routes.remove(index);
        route.pop();
    }
    // Only the branches of a scalar loop give one route twice.
    if !routes.contains(&route) {
        routes.push(route);
    }
}

fn scale(ty: &Type, links: &[Link]) -> Result<u32, String> {
    let input = links.iter().map(|link| link.input_bits).max().unwrap_or(0);
    let bits = ty.scalar_bits().unwrap_or(0);
    if ![8, 16, 32].contains(&input) || ![16, 32, 64].contains(&bits) {
        return Err(format!("there is no partial reduction from i{input} to i{bits}"));
    }
    let scale = bits / input;
    if scale == 8 && matches!(ty.shape(), Some((_, false))) {
        // With SVE it loses the sums that land above bit 127.
        return Err("llc 22 miscompiles a fixed partial reduction from i8 to i64".to_owned());
    }
    // NEON has registers of half the size too.
    let fills = |(lanes, scalable): (u32, bool)| {
        let least = if scalable { 128 } else { 64 };
        lanes.is_power_of_two() && lanes >= least / input
    };
    match ty.shape().is_none_or(fills) {
        true => Ok(scale),
        false => Err(format!("{ty} at scale {scale} does not fill whole registers")),
    }
}

/// The refusal for a use that depends on single lanes.
pub(super) fn seen_by(function: &Function, user: InstId, place: &str) -> String {
    let what = match &function[user].op {
        Op::Call(call) => call.intrinsic().unwrap_or("call"),
        op => op.opcode(),
    };
    format!("the accumulator is seen by `{what}` {place} the loop")
}

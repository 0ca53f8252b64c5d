//! Whether a target keeps the source's atomic operations and fences, in order and as strong.
//!
//! One thread gets the same results either way, so this looks at the instructions that both sides
//! ran on one input. Those of the source must be found, in turn, among the target's.

use svesim_exec::{Engine, Place};
use svesim_load::is_external;

use super::Compared;
use super::steps::{Kind, Step, Strength, steps};

pub struct Orderings<'a> {
    source: &'a Engine<'a>,
    target: &'a Engine<'a>,
    /// What valid trials have run, and no pair of runs has yet been looked at for.
    unseen: Vec<Step<'a>>,
}

impl<'a> Orderings<'a> {
    /// `None` if the source has run nothing of the kind.
    pub fn of(compared: Compared<'a>) -> Option<Self> {
        let Compared { source, target, .. } = compared;
        let mut all = Self { source, target, unseen: Vec::new() };
        let functions = source.functions();
        let has_any = |(_, function): &(_, &svesim_ir::Function)| {
            function.instructions().any(|(_, inst)| match &inst.op {
                svesim_ir::Op::Load { access, .. } | svesim_ir::Op::Store { access, .. } => {
                    access.atomic.is_some()
                }
                svesim_ir::Op::Call(call) => call.name() == Some("llvm.sideeffect"),
                op => matches!(op.opcode(), "atomicrmw" | "cmpxchg" | "fence"),
            })
        };
        if source.ir().is_none() || source.file.mir().is_some() || functions.iter().any(has_any) {
            let run = steps(source, compared.places());
            all.unseen = run.into_iter().filter_map(|it| all.need(it)).collect();
        }
        (!all.unseen.is_empty()).then_some(all)
    }

    pub fn has_seen_all(&self) -> bool {
        self.unseen.is_empty()
    }

    /// What the target must have for a step of the source.
    fn need(&self, mut step: Step<'a>) -> Option<Step<'a>> {
        // An optimiser removes an internal variable that is never read, or never written.
        let is_gone = |name| {
            let ours = self.source.file.module().and_then(|it| it.global(name));
            ours.is_some_and(|it| !is_external(it.linkage))
                && self
                    .target
                    .file
                    .module()
                    .is_some_and(|it| it.global(name).is_none_or(|it| it.constant))
        };
        if !step.is_explicit || step.is_private || step.global.is_some_and(is_gone) {
            return None;
        }
        // A processor keeps one thread's own order by itself.
        let is_free = step.kind == Kind::Effect || step.scope == Some("singlethread");
        if is_free && self.target.ir().is_none() {
            step.strength &= Strength::UNTORN | Strength::COHERENT;
            step.on_failure &= step.strength;
            return (!matches!(step.kind, Kind::Effect | Kind::Fence)).then_some(step);
        }
        Some(step)
    }

    /// Looks at the instructions that each side ran on one input.
    pub fn compare(&mut self, [ours, theirs]: &[Vec<Place>; 2]) -> Option<String> {
        let ours = steps(self.source, ours.iter().copied());
        let theirs = strengthened(steps(self.target, theirs.iter().copied()));
        let (mut next, mut matches) = (0, Vec::<[usize; 2]>::new());
        for (at, step) in ours.iter().enumerate() {
            let Some(need) = self.need(*step) else { continue };
            let before = self.unseen.len();
            self.unseen.retain(|it| it.place != need.place);
            if need.strength == Strength::UNTORN {
                if self.unseen.len() < before && is_torn(&need, &ours, &theirs) {
                    return Some(self.lacking(&need));
                }
                continue;
            }
            // Neighbouring fences merge, and an exclusive access is tried as often as it fails.
            let shares = matches.last().is_some_and(|&[last, _]| {
                let is_marker = matches!(need.kind, Kind::Fence | Kind::Effect);
                let is_retry = ours[last].place == need.place;
                let is_apart = ours[last + 1..at].iter().any(|it| !it.is_private);
                need.kind == Kind::Effect
                    || !is_apart && (is_retry || is_marker && ours[last].kind == need.kind)
            });
            let from = next - usize::from(shares);
            let Some(found) = theirs[from..].iter().position(|it| serves(it, &need)) else {
                return Some(self.lacking(&need));
            };
            next = from + found + 1;
            matches.push([at, next - 1]);
        }
        self.crossing([&ours, &theirs], &matches)
    }

    /// A plain write that has sunk below the last release, or a plain read that has risen above
    /// the first acquire.
    fn crossing(&self, [ours, theirs]: [&[Step]; 2], matches: &[[usize; 2]]) -> Option<String> {
        let has = |&&[at, _]: &&[usize; 2], strength, unless| {
            ours[at].strength.contains(strength) && ours[at].kind != unless
        };
        let release = matches.iter().rfind(|it| has(it, Strength::RELEASE, Kind::Read));
        let acquire = matches.iter().find(|it| has(it, Strength::ACQUIRE, Kind::Write));
        let sunk = release.map(|&[a, b]| (Kind::Write, &ours[a + 1..], &theirs[b + 1..]));
        let risen = acquire.map(|&[a, b]| {
            // A loop that updates by compare-and-swap starts with a load of its own.
            let is_update = matches!(theirs[b].kind, Kind::Update | Kind::Exchange);
            let own = theirs[..b].iter().rposition(|it| it.kind == Kind::Read && !it.is_private);
            (Kind::Read, &ours[..a], &theirs[..own.filter(|_| is_update).unwrap_or(b)])
        });
        sunk.into_iter().chain(risen).find_map(|(kind, ours, theirs)| {
            let may_do = |it: &Step| {
                it.kind == kind || it.kind == Kind::Call || it.is_explicit && it.bytes > 0
            };
            if ours.iter().any(|it| !it.is_private && may_do(it)) {
                return None;
            }
            let step = theirs.iter().find(|it| it.kind == kind && !it.is_private)?;
            let what = match kind {
                Kind::Write => "writes after a release what the source writes before it",
                _ => "reads before an acquire what the source does not",
            };
            let place = self.target.mention(Some(step.place));
            Some(format!("the target {what}, which only another thread could show{place}"))
        })
    }

    /// For what no pair of runs has shown: the target must at least have such an instruction.
    pub fn finish(self) -> Option<String> {
        let theirs = strengthened(steps(self.target, self.target.places()));
        let mut needs = self.unseen.iter().filter(|it| it.strength != Strength::UNTORN);
        needs.find(|need| !theirs.iter().any(|it| serves(it, need))).map(|it| self.lacking(it))
    }

    fn lacking(&self, need: &Step) -> String {
        let place = self.source.mention(Some(need.place));
        let has = |it| need.strength.contains(it);
        let ordering = match (has(Strength::ACQUIRE), has(Strength::RELEASE)) {
            _ if need.strength.is_all() => "seq_cst",
            (true, true) => "acq_rel",
            (true, false) => "acquire",
            (false, true) => "release",
            _ if has(Strength::COHERENT) => "monotonic",
            _ => "unordered",
        };
        let what = match need.kind {
            Kind::Effect => return format!("the target drops a call to `llvm.sideeffect`{place}"),
            Kind::Read | Kind::Reservation => "atomic load",
            Kind::Write => "atomic store",
            Kind::Update | Kind::Call => "atomic update",
            Kind::Exchange => "cmpxchg",
            Kind::Fence => "fence",
        };
        format!(
            "the target weakens, moves or drops the source's {ordering} {what}, which only another \
             thread could show{place}"
        )
    }
}

/// An `unordered` access may be removed or merged, but not made plain.
fn is_torn(need: &Step, ours: &[Step], theirs: &[Step]) -> bool {
    let plain = |steps: &[Step]| {
        steps.iter().any(|it| it.kind == need.kind && !it.is_private && it.strength.is_empty())
    };
    plain(theirs) && !plain(ours) && !ours.iter().any(|it| it.kind == Kind::Call)
}

/// A fence after a read makes it acquire, and one before a write makes it release.
fn strengthened(mut steps: Vec<Step>) -> Vec<Step> {
    let shared: Vec<_> = (0..steps.len()).filter(|&at| !steps[at].is_private).collect();
    for (index, &at) in shared.iter().enumerate() {
        let fence = |index: usize| {
            let step = shared.get(index).map(|&at| &steps[at]);
            let fence = step.filter(|it| it.kind == Kind::Fence && it.scope.is_none());
            fence.map_or(Strength::empty(), |it| it.strength)
        };
        let (before, after) = (fence(index.wrapping_sub(1)), fence(index + 1));
        let mut gained = before & Strength::RELEASE | after & Strength::ACQUIRE;
        gained.set(
            Strength::TOTAL,
            after.is_all() && (before.is_all() || steps[at].kind == Kind::Read),
        );
        if steps[at].kind != Kind::Fence && steps[at].strength.contains(Strength::COHERENT) {
            steps[at].strength |= gained;
            steps[at].on_failure |= gained;
        }
    }
    steps
}

fn serves(step: &Step, need: &Step) -> bool {
    use Kind::*;
    let reading = |it: Strength| it - Strength::RELEASE;
    let is_strong = match (need.kind, step.kind) {
        (Read | Reservation, Read | Update | Reservation) => {
            step.strength.contains(reading(need.strength))
        }
        (Read | Reservation, Exchange) => {
            (step.strength & step.on_failure).contains(reading(need.strength))
        }
        (Write, Write | Update | Exchange) => {
            step.strength.contains(need.strength - Strength::ACQUIRE)
        }
        (Update, Update | Exchange) | (Fence, Fence) | (Effect, Effect) => {
            step.strength.contains(need.strength)
        }
        (Exchange, Update | Exchange) => {
            step.strength.contains(need.strength)
                && step.on_failure.contains(reading(need.on_failure))
        }
        (Exchange, Reservation) => step.strength.contains(reading(need.on_failure)),
        _ => false,
    };
    let may_fail = step.is_weak && need.kind == Exchange && !need.is_weak;
    is_strong
        && !may_fail
        && step.bytes >= need.bytes
        && (step.scope.is_none() || step.scope == need.scope)
}

//! Whether a target keeps the source's atomic operations and fences, in order and as strong.
//!
//! One thread gets the same results either way, so this looks at the instructions that both sides
//! ran on one input. Those of the source must be found, in turn, among the target's.

use svesim_exec::{Engine, Place, Ran};
use svesim_load::is_external;
use svesim_machine::Branch;

use super::Compared;
use super::crossing::{self, Barriers};
use super::live::Dead;
use super::steps::{Kind, Step, Strength, is_ordered_call, steps, steps_of_run};

pub struct Orderings<'a> {
    source: &'a Engine<'a>,
    target: &'a Engine<'a>,
    /// What valid trials have run, and no pair of runs has yet been looked at for.
    unseen: Vec<Step<'a>>,
    /// Whether the target has a loop.
    can_retry: bool,
}

impl<'a> Orderings<'a> {
    /// `None` if the source has run nothing of the kind.
    pub fn of(compared: Compared<'a>) -> Option<Self> {
        let Compared { source, target, .. } = compared;
        let mut all = Self { source, target, unseen: Vec::new(), can_retry: false };
        let functions = source.functions();
        let has_any = |(_, function): &(_, &svesim_ir::Function)| {
            function.instructions().any(|(_, inst)| match &inst.op {
                svesim_ir::Op::Load { access, .. } | svesim_ir::Op::Store { access, .. } => {
                    access.atomic.is_some()
                }
                svesim_ir::Op::Call(call) => is_ordered_call(call),
                op => matches!(op.opcode(), "atomicrmw" | "cmpxchg" | "fence"),
            })
        };
        if source.ir().is_none() || source.file.mir().is_some() || functions.iter().any(has_any) {
            let run = steps(source, compared.places());
            all.unseen = run.into_iter().filter_map(|it| all.need(it)).collect();
        }
        (!all.unseen.is_empty()).then(|| Self { can_retry: has_loop(target), ..all })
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
        // Machine code and MIR have no instruction for it.
        if step.kind == Kind::Assembly
            && (self.target.ir().is_none() || self.target.file.mir().is_some())
        {
            return None;
        }
        // A compiler must keep a statement, but another kernel need only have its effects.
        let names = [self.source, self.target].map(|it| it.entry().map(|it| &it.name));
        if (self.target.file.is_c() || names[0] != names[1])
            && self.source.assembly().any(|it| Place::Ir(it.site) == step.place)
        {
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
    pub fn compare(&mut self, trails: &[Vec<Ran>; 2]) -> Option<String> {
        let ours = steps_of_run(self.source, &trails[0]);
        let theirs = strengthened(steps_of_run(self.target, &trails[1]));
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
                    || !matches!(need.kind, Kind::Assembly | Kind::Barrier(_))
                        && !is_apart
                        && (is_retry || is_marker && ours[last].kind == need.kind)
            });
            let from = next - usize::from(shares);
            let Some(found) = theirs[from..].iter().position(|it| self.serves(it, &need)) else {
                return Some(self.lacking(&need));
            };
            next = from + found + 1;
            matches.push([at, next - 1]);
        }
        let barriers = |strength, unless| {
            let time =
                |it: &Step| it.ran.map(|it| if unless == Kind::Read { it.end } else { it.time });
            let ordered = matches.iter().map(|&[a, b]| [&ours[a], &theirs[b]]);
            let ordered =
                ordered.filter(|it| it[0].strength.contains(strength) && it[0].kind != unless);
            ordered
                .filter_map(|it| {
                    Some(crossing::Barrier { source: time(it[0])?, target: time(it[1])? })
                })
                .collect()
        };
        let barriers = Barriers {
            acquires: barriers(Strength::ACQUIRE, Kind::Write),
            releases: barriers(Strength::RELEASE, Kind::Read),
        };
        let (what, place) = barriers.crossing(trails, &[self.source, self.target].map(Dead::of))?;
        let place = self.target.mention(Some(place));
        Some(format!("the target {what}, which only another thread could show{place}"))
    }

    /// Whether a step of the target does for one of the source.
    fn serves(&self, step: &Step, need: &Step) -> bool {
        // What assembly reads and writes has been compared as output.
        let runs = step.ran.zip(need.ran).filter(|_| need.kind != Kind::Assembly);
        let is_alike = runs.is_none_or(|(theirs, ours)| {
            let values = theirs.written.zip(ours.written).filter(|_| step.bytes == need.bytes);
            theirs.input == ours.input
                && values.is_none_or(|it| it.0 == it.1 || ours.input.is_none())
        });
        // Another thread may store between a load and either of these.
        let may_lose =
            matches!(need.kind, Kind::Update | Kind::Exchange) && step.is_swap && !need.is_swap;
        let must_repeat =
            matches!(need.kind, Kind::Update | Kind::Write) && step.compares && !need.compares;
        is_alike && is_strong(step, need) && !may_lose && (!must_repeat || self.can_retry)
    }

    /// For what no pair of runs has shown: the target must at least have such an instruction.
    pub fn finish(self) -> Option<String> {
        let theirs = strengthened(steps(self.target, self.target.places()));
        let mut needs = self.unseen.iter().filter(|it| it.strength != Strength::UNTORN);
        needs.find(|need| !theirs.iter().any(|it| self.serves(it, need))).map(|it| self.lacking(it))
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
            Kind::Assembly => {
                return format!(
                    "the target moves or drops inline assembly that has effects{place}"
                );
            }
            Kind::Barrier(_) => {
                return format!("the target changes, moves or drops a barrier{place}");
            }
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
    plain(theirs)
        && !plain(ours)
        && !ours.iter().any(|it| matches!(it.kind, Kind::Call | Kind::Assembly))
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

fn has_loop(engine: &Engine) -> bool {
    let branches_back = |place| {
        matches!((place, engine.decoded(place).map(|it| it.branch())),
            (Place::Machine(pc), Some(Branch::Always(target) | Branch::Conditional { target }))
                if target <= pc && engine.decoded(Place::Machine(target)).is_some())
    };
    engine.places().any(branches_back)
        || engine.functions().iter().any(|(_, function)| {
            let loops = svesim_ir::Loops::new(function);
            function.block_ids().any(|id| loops.of(id).is_some())
        })
}

fn is_strong(step: &Step, need: &Step) -> bool {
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
        (Update, Update | Exchange) | (Fence, Fence) | (Effect, Effect) | (Assembly, Assembly) => {
            step.strength.contains(need.strength)
        }
        (Exchange, Update | Exchange) => {
            step.strength.contains(need.strength)
                && step.on_failure.contains(reading(need.on_failure))
        }
        (Barrier(ours), Barrier(theirs)) => ours == theirs,
        (Exchange, Reservation) => step.strength.contains(reading(need.on_failure)),
        _ => false,
    };
    let may_fail = step.is_weak && need.kind == Exchange && !need.is_weak;
    is_strong
        && !may_fail
        && step.bytes >= need.bytes
        && (step.scope.is_none() || step.scope == need.scope)
}

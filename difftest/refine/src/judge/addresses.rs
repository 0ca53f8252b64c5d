//! A new promise that the address of a parameter is not captured.
//!
//! The source runs again with that object elsewhere. If what it gives changes, then it tells of the
//! address, and so does any target that refines it.

use svesim_exec::{Callee, Output, Secrecy, World, new_secrecy};
use svesim_inputs::Trial;
use svesim_interp::{LaneType, Leaf};
use svesim_ir::{CastOp, Function, Op};
use svesim_lanes::junk;
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Bounds, InitialBytes, slot_of};

use super::undef::LONG;
use super::{Budget, Case, Comparison, Judge, Judgement, Side, Symptom, differ};

/// One short trial in so many is run again.
const RARITY: u64 = 2;
/// An object moves at least this far, so that it is clear of where it was.
const FAR: u64 = 1 << 33;

/// Whether a function can look at the bits of a pointer.
pub(super) fn sees_addresses(function: &Function) -> bool {
    function.instructions().any(|(_, inst)| match &inst.op {
        Op::Cast { op, .. } => matches!(op, CastOp::PtrToInt | CastOp::PtrToAddr),
        Op::ICmp { lhs: value, .. } | Op::Store { value, .. } => {
            function.type_of(value).scalar().is_ptr()
        }
        Op::Call(call) => call.args.first().is_some_and(|it| {
            let ty = function.type_of(&it.value);
            ty.scalar().is_ptr() && !ty.is_ptr()
        }),
        op => matches!(op, Op::Other { opcode: "atomicrmw" | "cmpxchg", .. }),
    })
}

/// Whether two values have ordinary lanes that differ.
fn is_unlike(a: &Leaf, b: &Leaf) -> bool {
    let is_ordinary = |&lane: &usize| a.shadow[lane] == 0 && b.shadow[lane] == 0;
    a.shape == b.shape
        && a.shape.lane.bits() <= 64
        && (0..a.shape.lanes).filter(is_ordinary).any(|lane| a.get(lane) != b.get(lane))
}

impl Judge<'_> {
    pub(super) fn look_at_addresses(&mut self, case: &Case) -> Option<Judgement> {
        let (pair, seed) = (self.pair, junk::word(case.trial.junk_seed, !2));
        if pair.comparison != Comparison::Refinement
            || !seed.is_multiple_of(RARITY)
            || case.first.steps > LONG
            || case.first.usage.speculated
            || case.first.usage.observed.attempts.has_failed
            || self.script.is_attentive
            || !self.script.acts.is_empty()
            || pair.target.file.mir().or(pair.source.file.mir()).is_some()
        {
            return None;
        }
        let entries = [pair.source.entry()?, pair.target.entry()?];
        let leaves = pair.signature.leaves.iter().enumerate();
        let secrets: Vec<_> =
            leaves.filter_map(|(at, it)| Some((at, new_secrecy(entries, it.param)?))).collect();
        let &(leaf, secrecy) = secrets.get(junk::word(seed, 0) as usize % secrets.len().max(1))?;
        if !pair.source.functions().iter().any(|it| sees_addresses(it.1)) {
            return None;
        }
        let (name, from) = (&pair.signature.leaves[leaf].name, case.trial.args[leaf].get(0));
        let how = match junk::word(seed, 1) % 4 {
            _ if from == 0 || case.trial.args[leaf].shadow[0] != 0 => return None,
            0 if secrecy.is_total => {
                let secrecy = Secrecy { in_result: true, in_effects: true, ..secrecy };
                self.shows_a_move(case, leaf, 0, secrecy)?;
                "is null".to_owned()
            }
            way => {
                // The low bits change, down to one that an alignment may forbid.
                let shift = junk::word(seed, 2) % 8;
                let distance = FAR + (((junk::word(seed, 3) % FAR) | 1) << shift) % FAR;
                let to = if way % 2 == 0 {
                    from.wrapping_add(distance)
                } else {
                    from.wrapping_sub(distance)
                };
                self.shows_a_move(case, leaf, to, secrecy)?;
                format!("lies {distance:#x} bytes {}", if to > from { "higher" } else { "lower" })
            }
        };
        let phrase = format!(
            "promises not to capture the address of {name}, but the source gives another output if that {how}"
        );
        Some(differ(Symptom::Phrase(phrase), Bounds::Reached))
    }

    /// `Some` if the source's output changes when an argument points `to` a copy of its object.
    fn shows_a_move(&mut self, case: &Case, leaf: usize, to: u64, secrecy: Secrecy) -> Option<()> {
        let (first, from) = (case.first.result.as_ref().ok()?, case.trial.args[leaf].get(0));
        let (slot, mut given) = (slot_of(from), self.memory.initial_image());
        let is_near = |address: u64, base: u64| address.abs_diff(base) < FAR / 2;
        let others = case.trial.args.iter().enumerate().filter(|it| it.0 != leaf);
        let mut words = (others
            .filter(|it| matches!(it.1.shape.lane, LaneType::Ptr | LaneType::I64)))
        .flat_map(|(_, it)| (0..it.shape.lanes).map(|lane| it.get(lane)))
        .chain(given.iter().flat_map(|it| it.bytes.windows(8).map(from_bytes)));
        // What is written through one pointer would no longer show through the other.
        let is_shared = words.any(|it| slot.contains(&it));
        let writes_object = |output: &Output| output.effects.bytes().any(|it| slot.contains(&it.0));
        let is_argument = from >> 40 != 0 && (to == 0 || slot.contains(&to));
        let accessed = self.memory.accessed(from)?;
        let is_spread =
            !(accessed.is_empty() || is_near(accessed.start, from) && is_near(accessed.end, from));
        // To call a pointer is not to capture it.
        let is_called =
            first.events.iter().any(|it| matches!(it.callee, Callee::At(at) if slot.contains(&at)));
        if !is_argument
            || is_spread
            || is_called
            || is_shared && writes_object(first)
            || first.events.has_queries()
        {
            return None;
        }
        let moved = |address: u64| match is_near(address, from) {
            true => address.wrapping_sub(from).wrapping_add(to),
            false => address,
        };
        let copies = given.iter().filter(|it| to != 0 && slot.contains(&it.address));
        let copies: Vec<_> =
            copies.map(|it| InitialBytes { address: moved(it.address), ..it.clone() }).collect();
        given.extend(copies);
        let mut trial =
            Trial { given, world: World::Given(self.script.clone()), ..case.trial.clone() };
        trial.args[leaf].set(0, to);
        let budget = Budget::new(4 * LONG);
        let run = self.run_apart(Side::Source, (&trial, budget), |_| {});
        // A compiler may drop or rewrite calls to the library.
        let is_loose = case.first.loose.is_some() || run.loose.is_some();
        let second = run.result.ok()?;
        if is_loose || is_shared && writes_object(&second) || second.events.has_queries() {
            return None;
        }

        let in_result = first.value.iter().zip(&second.value).any(|(a, b)| is_unlike(a, b));
        let in_calls = first.events.len() != second.events.len()
            || first.events.iter().zip(second.events.iter()).any(|(a, b)| {
                a.callee != b.callee || a.numbers().zip(b.numbers()).any(|(a, b)| is_unlike(a, b))
            });
        let is_seen = |address: u64| {
            self.memory.input_at(address).is_some()
                && !case.leeway.dead.iter().any(|it| it.contains(&address))
                && (to != 0 || !slot.contains(&address))
        };
        let outside = second.effects.bytes().map(|it| it.0).filter(|it| !slot.contains(it));
        let mut written =
            first.effects.bytes().map(|it| it.0).chain(outside).filter(|&it| is_seen(it));
        let in_memory = written.any(|address| {
            let initial = || self.memory.initial(address);
            let a = first.effects.get(address).unwrap_or_else(initial);
            let b = second.effects.get(moved(address)).unwrap_or_else(initial);
            a.shadow | b.shadow == 0 && a.value != b.value
        });
        (secrecy.in_result && in_result || secrecy.in_effects && (in_memory || in_calls))
            .then_some(())
    }
}

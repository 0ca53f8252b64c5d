//! Proves loops that go in step, for any number of trips.
//!
//! The first trip is run as it is, and must leave the invariant. Then any later trip is run, from
//! states of which only the invariant is known and that one trip has led to. It must leave the
//! invariant again, and both sides must go on or leave together. What leaves either trip goes on
//! to the rest of the function.

use std::collections::BTreeMap;

use svesim_lanes::Bits;
use svesim_meaning::Place;
use svesim_terms::Term;

use crate::Stop;
use crate::attempt::{Attempt, SOURCE, TARGET};
use crate::flow::{Element, loops};
use crate::invariant::Invariant;
use crate::state::State;

/// A loop of each side.
#[derive(Clone, Copy)]
struct Loops<'e> {
    headers: [usize; 2],
    bodies: [&'e [Element]; 2],
}

/// Where a trip leads. Guards count from its start.
struct Trip {
    /// When each side goes on.
    goes_on: [Term; 2],
    next: Option<[State; 2]>,
    exits: [BTreeMap<usize, State>; 2],
}

impl Attempt<'_> {
    /// The two must nest alike.
    pub fn run_in_step(&mut self, mut rest: [&[Element]; 2]) -> Result<(), Stop> {
        loop {
            // The source follows the target's choices.
            for side in [TARGET, SOURCE] {
                while let [Element::Point(point), later @ ..] = rest[side] {
                    self.sides[side].step(*point, &mut self.goals.world, self.goals.solver)?;
                    rest[side] = later;
                }
            }
            let [
                [Element::Loop(ours, a), after_ours @ ..],
                [Element::Loop(theirs, b), after_theirs @ ..],
            ] = rest
            else {
                return Ok(());
            };
            self.prove_loops(Loops { headers: [*ours, *theirs], bodies: [a, b] })?;
            rest = [after_ours, after_theirs];
        }
    }

    fn trip(&mut self, loops: Loops, states: [State; 2], context: Term) -> Result<Trip, Stop> {
        let mut outer = Vec::new();
        for ((walker, header), state) in self.sides.iter_mut().zip(loops.headers).zip(states) {
            let start = [(header, State { guard: Term::truth(true), ..state })].into();
            outer.push((
                std::mem::replace(&mut walker.pending, start),
                std::mem::replace(&mut walker.context, context),
            ));
        }
        self.run_in_step(loops.bodies)?;
        let mut exits = [TARGET, SOURCE].map(|side| {
            let (pending, context) = outer.pop().expect("each side has one");
            self.sides[side].context = context;
            std::mem::replace(&mut self.sides[side].pending, pending)
        });
        exits.reverse();
        let [ours, theirs] = [SOURCE, TARGET].map(|side| exits[side].remove(&loops.headers[side]));
        let goes_on =
            [&ours, &theirs].map(|it| it.as_ref().map_or(Term::truth(false), |it| it.guard));
        Ok(Trip { goes_on, next: ours.zip(theirs).map(Into::into), exits })
    }

    /// Runs a trip that is weighed later, and sends what leaves it on. Gives when it goes on, and how.
    fn real_trip(
        &mut self,
        loops: Loops,
        states: [State; 2],
        guard: Term,
    ) -> Result<(Term, Option<[State; 2]>), Stop> {
        let context = self.sides[SOURCE].context & guard;
        let Trip { goes_on: [ours, theirs], next, exits } = self.trip(loops, states, context)?;
        self.claims.facts.push([context, ours.equals(theirs)]);
        let has_one_exit = exits.iter().all(|it| it.len() == 1);
        for (walker, exits) in self.sides.iter_mut().zip(exits) {
            for (point, state) in exits {
                let guard = guard & if has_one_exit { !ours } else { state.guard };
                walker.arrive(point, State { guard, ..state }, &mut self.goals.world);
            }
        }
        Ok((guard & ours, next))
    }

    /// Runs a trip that leaves no trace. Gives the failures of the source in it too.
    fn rehearse(
        &mut self,
        loops: Loops,
        states: [State; 2],
        context: Term,
    ) -> Result<(Trip, Vec<(Term, svesim_meaning::Failure)>), Stop> {
        let logs = self.sides.each_mut().map(|it| std::mem::take(&mut it.log));
        let (claims, was_rehearsal) =
            (std::mem::take(&mut self.claims), std::mem::replace(&mut self.is_rehearsal, true));
        let choices = self.goals.world.choices.clone();
        let trip = self.trip(loops, states, context)?;
        self.goals.world.choices = choices;
        let failures = std::mem::take(&mut self.sides[SOURCE].log.failures);
        (self.claims, self.is_rehearsal) = (claims, was_rehearsal);
        self.sides.iter_mut().zip(logs).for_each(|(walker, log)| walker.log = log);
        Ok((trip, failures))
    }

    /// Runs a second trip that has no third. Only memory starts anew, which keeps its terms small.
    fn last_trip(
        &mut self,
        both: Loops,
        [entry, mut second]: [[State; 2]; 2],
        guard: Term,
    ) -> Result<(), Stop> {
        let (context, one) = (self.sides[SOURCE].context & guard, Term::constant(64, 1));
        let invariant = Invariant::of_memory([&entry, &second], &mut self.goals.world)?;
        invariant.claim(context, one, &mut second, &mut self.claims, &mut self.goals.world)?;
        self.weigh()?;
        invariant.impose(one, &mut second, &mut self.goals.world)?;
        match self.real_trip(both, second, guard)? {
            (_, None) => self.weigh(),
            (_, Some(_)) => Err(Stop::NoInvariant),
        }
    }

    fn prove_loops(&mut self, both: Loops) -> Result<(), Stop> {
        let outer = self.sides[SOURCE].context;
        let entry = match [SOURCE, TARGET]
            .map(|side| self.sides[side].pending.remove(&both.headers[side]))
        {
            [None, None] => return Ok(()),
            [Some(ours), Some(theirs)] => [ours, theirs],
            _ => return Err(Stop::NoInvariant),
        };
        self.claims.facts.push([outer, entry[SOURCE].guard.equals(entry[TARGET].guard)]);
        let (guard, Some(mut second)) = self.real_trip(both, entry.clone(), entry[SOURCE].guard)?
        else {
            return Ok(());
        };
        // What the first trip has left in values that were not live before it is dead too.
        for (state, entry) in second.iter_mut().zip(&entry) {
            state.places.retain(|key, _| {
                !matches!(key.1, Place::Value(_) | Place::Shadow(_))
                    || entry.places.contains_key(key)
            });
        }
        let context = outer & guard;
        let Some(third) = self.rehearse(both, second.clone(), context)?.0.next else {
            return self.last_trip(both, [entry, second], guard);
        };
        let (invariant, work) = Invariant::guess([&entry, &second, &third], &mut self.goals.world)?;
        invariant.claim_scalars(context, &entry, &mut self.claims, &mut self.goals.world)?;
        self.goals.solver.spend(work)?;
        invariant.claim(
            context,
            Term::constant(64, 1),
            &mut second,
            &mut self.claims,
            &mut self.goals.world,
        )?;
        self.weigh()?;

        let mut start = second.clone();
        // The trip before tells what a mask is made from. With a loop in it, it would need a proof.
        let mut before = None;
        if loops(both.bodies[SOURCE]).next().is_none() {
            invariant.loosen(invariant.trip(0), &mut start, &mut self.goals.world);
            let were_past = std::mem::replace(&mut self.goals.world.choices.are_past, true);
            let (trip, failures) = self.rehearse(both, start, context)?;
            self.goals.world.choices.are_past = were_past;
            start = second.clone();
            invariant.take(
                &trip.next.ok_or(Stop::NoInvariant)?,
                &mut start,
                &mut self.goals.world,
            )?;
            before = Some((trip.goes_on[SOURCE], failures));
        } else {
            invariant.loosen(invariant.trip(1), &mut start, &mut self.goals.world);
        }
        let mut rewriter =
            invariant.impose(invariant.trip(1), &mut start, &mut self.goals.world)?;
        if let Some((goes_on, failures)) = before.filter(|_| !self.is_rehearsal) {
            let undefined =
                failures.into_iter().chain([(context & !goes_on, svesim_meaning::Failure::Trap)]);
            let undefined = undefined
                .map(|it| (rewriter.rewrite(it.0), svesim_meaning::Failure::Undefined("".into())));
            self.sides[SOURCE].log.failures.extend(undefined);
        }
        if let (guard, Some(mut end)) = self.real_trip(both, start.clone(), guard)? {
            if !invariant.covers(&start, &end, &mut self.goals.world) {
                return Err(Stop::NoInvariant);
            }
            invariant.claim(
                outer & guard,
                invariant.trip(2),
                &mut end,
                &mut self.claims,
                &mut self.goals.world,
            )?;
        }
        self.weigh()
    }
}

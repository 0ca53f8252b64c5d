//! Takes IR from one segment to the next.

use svesim_interp::meaning::{Edge, Exit, Leaf, Meaning};
use svesim_lanes::Bits;
use svesim_meaning::{Failure, Place};
use svesim_solver::Solver;
use svesim_terms::Term;

use crate::Stop;
use crate::flow::{Point, edges};
use crate::lane::{Lane, any};
use crate::state::{State, reshaped};
use crate::step::Step;
use crate::walker::{RETURNED, Walker};
use crate::world::World;

/// The call whose places hold the leaves of the result, in order.
const CALLER: usize = usize::MAX;

pub fn enter(meaning: &Meaning, world: &World) -> State {
    let mut state = State::new();
    for (leaf, lanes) in meaning.functions[0].params.iter().zip(&world.arguments) {
        state
            .places
            .insert((0, Place::Value(leaf.place)), lanes.iter().map(|it| it.value).collect());
        state
            .places
            .insert((0, Place::Shadow(leaf.place)), lanes.iter().map(|it| it.shadow).collect());
    }
    state
}

pub fn result(state: &State, world: &World) -> Vec<Lane> {
    let leaf = |at: u32| {
        let [values, shadows] =
            [Place::Value(at), Place::Shadow(at)].map(|it| &state.places[&(CALLER, it)]);
        values.iter().zip(shadows.iter()).map(|(&value, &shadow)| Lane { value, shadow })
    };
    (0..world.pair.signature.own_results() as u32).flat_map(leaf).collect()
}

/// Each leaf comes with its call. Gives whether the one that is copied is there.
fn copy(state: &mut State, (to_call, to): (usize, Leaf), (from_call, from): (usize, Leaf)) -> bool {
    [(Place::Value as fn(u32) -> Place, to.shape.lane.bits()), (Place::Shadow, 2)].into_iter().all(
        |(place, bits)| {
            let lanes = state
                .places
                .get(&(from_call, place(from.place)))
                .map(|it| reshaped(it, bits, to.shape.lanes));
            lanes.map(|it| state.places.insert((to_call, place(to.place)), it.into())).is_some()
        },
    )
}

pub fn step(
    walker: &mut Walker,
    meaning: &Meaning,
    point: usize,
    mut state: State,
    (world, solver): (&mut World, &mut Solver),
) -> Result<(), Stop> {
    let flow = &walker.code.flow;
    let segment = |it: Point| {
        &meaning.functions[flow.calls[it.call].function as usize].segments[it.at as usize]
    };
    let (Point { call, .. }, next) = (flow.points[point], &flow.next[point]);
    let own = segment(flow.points[point]);
    walker.log.entries.push((own.block, walker.context & state.guard));
    let (vl, jumps) = (world.vl, Vec::new());
    if !(Step { walker, world, solver, state: &mut state, call, vl, jumps }).run(&own.graph)? {
        return Ok(());
    }
    let (always, word) =
        (Term::truth(true), |leaf: &Leaf| state.places[&(call, Place::Value(leaf.place))][0]);
    let between = |to_call: usize, to: &[Leaf], from: &[Leaf]| {
        Vec::from_iter(to.iter().zip(from).map(|(&to, &from)| ((to_call, to), (call, from))))
    };
    let along = |conditions: Vec<Term>| {
        let copies = |edge: &Edge| {
            edge.copies.iter().map(|&(to, from)| ((call, to), (call, from))).collect()
        };
        let each = conditions.into_iter().zip(edges(&own.exit)).zip(next);
        each.map(|((when, edge), &to)| (when, copies(edge), to)).collect()
    };
    let ways: Vec<(Term, Vec<_>, usize)> = match (&own.exit, next.first()) {
        (Exit::Jump(_), _) => along(vec![always]),
        (Exit::Branch { condition, .. }, _) => along(vec![word(condition), !word(condition)]),
        (Exit::Switch { value, cases, .. }, _) => {
            let each = Vec::from_iter(cases.iter().map(|it| word(value).equals(it.0)));
            along([&each[..], &[!any(each.iter().copied())]].concat())
        }
        (Exit::Call { callee, args, .. }, Some(&to)) => {
            vec![(
                always,
                between(flow.points[to].call, &meaning.functions[*callee].params, args),
                to,
            )]
        }
        (Exit::Return(values), Some(&to)) => {
            let caller = flow.calls[call].caller.expect("it returns to one");
            let Exit::Call { results, .. } = &segment(caller).exit else {
                unreachable!("it is a call")
            };
            vec![(always, between(caller.call, results, values), to)]
        }
        (Exit::Return(values), None) => {
            let results =
                Vec::from_iter((0..).zip(values).map(|(place, it)| Leaf { place, ..*it }));
            vec![(always, between(CALLER, &results, values), RETURNED)]
        }
        (exit, _) => {
            let recursion = Failure::Unmodelled("recursion".into());
            walker.fail(
                &mut state,
                always,
                if let Exit::Stop(failure) = exit { failure } else { &recursion },
            );
            Vec::new()
        }
    };
    for (when, copies, to) in ways.into_iter().filter(|it| !it.0.is_false()) {
        let mut state = State { guard: state.guard & when, ..state.clone() };
        if !copies.into_iter().all(|(to, from)| copy(&mut state, to, from)) {
            walker.fail(
                &mut state,
                always,
                &Failure::Unmodelled("a value that has no meaning".into()),
            );
        }
        walker.arrive(to, state, world);
    }
    Ok(())
}

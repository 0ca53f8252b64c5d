//! Takes machine code from one instruction to the next.

use svesim_exec::MachineBody;
use svesim_lanes::Bits;
use svesim_machine::{Branch, LR, Operation, Register, SP};
use svesim_meaning::{Failure, Place};
use svesim_solver::Solver;
use svesim_terms::Term;

use crate::Stop;
use crate::lane::any;
use crate::memory::{Address, Byte};
use crate::objects::{Region, without};
use crate::state::State;
use crate::step::Step;
use crate::walker::{RETURNED, Touch, Walker};
use crate::world::World;
use crate::za;

/// The most bytes that a frame may have.
const LARGEST_FRAME: i64 = 1 << 20;

/// What a register held on entry.
pub fn on_entry(n: u8, world: &mut World) -> Term {
    world.junk((0, Place::X(n))).expect("it has junk")[0]
}

/// How far SP lies from its place on entry, if that is a constant and within its own frame.
fn stack_offset(state: &State, world: &mut World) -> Option<i64> {
    let distance = state.get((0, Place::X(SP)), world)?[0].distance(on_entry(SP, world))?;
    Some(distance as i64).filter(|it| (-LARGEST_FRAME..=0).contains(it))
}

/// Holds the accesses since `first` to the stack that was in use, and clears what it has taken again.
fn keep_stack(
    walker: &mut Walker,
    code: &MachineBody,
    state: &mut State,
    (first, before): (usize, i64),
    world: &mut World,
) -> bool {
    let Some(after) = stack_offset(state, world) else { return false };
    let (base, red_zone) = (on_entry(SP, world), code.red_zone as i64);
    let top = base.like(code.call.stack_size as i64);
    let is_on_stack = |it: &&mut Touch| it.object.region == Region::Stack;
    let mut pushed = Vec::new();
    for touch in walker.log.touches[first..].iter_mut().filter(is_on_stack) {
        // What a push has only just taken holds nothing to read.
        let bottom = if touch.writes { before.min(after) } else { before };
        touch.object.extent = [base.like(bottom - red_zone), top];
        pushed.extend((0..touch.bytes).filter(|_| touch.writes).map(|at| touch.address.plus(at)));
    }
    // A signal's handler may have used what lay below SP.
    for offset in after.max(walker.lowest) - red_zone..before - red_zone {
        let at = Address { stem: base, offset };
        if !pushed.contains(&at) {
            let byte = Byte {
                is_written: Term::truth(true),
                lane: world.names.fresh(8).into(),
                is_first: true,
            };
            state.contents(Region::Stack, world).write(at, byte);
        }
    }
    walker.lowest = walker.lowest.min(after);
    true
}

pub fn step(
    walker: &mut Walker,
    code: &MachineBody,
    point: usize,
    mut state: State,
    (world, solver): (&mut World, &mut Solver),
) -> Result<(), Stop> {
    let (flow, always) = (&walker.code.flow, Term::truth(true));
    let (pc, next) = (flow.points[point].at, &flow.next[point]);
    let give_up = |walker: &mut Walker, state: &mut State, when, what: String| {
        walker.fail(state, when, &Failure::Unmodelled(what.into()));
        Ok(())
    };
    walker
        .log
        .entries
        .extend(walker.code.engine.block_at(pc).map(|it| (it, walker.context & state.guard)));
    let (instruction, before) = match (code.instruction(pc), stack_offset(&state, world)) {
        (Ok(instruction), Some(before)) => (instruction, before),
        (lacking, _) => {
            let what = lacking.err().unwrap_or("a stack frame of varying size".into());
            return give_up(walker, &mut state, always, what);
        }
    };
    let first = walker.log.touches.len();
    let Some(pstate) = za::pstate(&state, world) else {
        return give_up(walker, &mut state, always, "paths that meet in different modes".into());
    };
    if !code.allows(&instruction, pstate) {
        let what = format!("`{instruction}`, which the features or the mode forbid");
        return give_up(walker, &mut state, always, what);
    }
    let (vl, svl) = (walker.code.engine.lengths.of(pstate.0), world.svl);
    let mut step =
        Step { walker, world, solver, state: &mut state, call: 0, vl, jumps: Vec::new() };
    if instruction.operation() == Operation::SwitchMode {
        za::switch(&instruction, pstate, step.state, step.world);
    } else if !step.run(&instruction.meaning(vl, svl))? {
        return Ok(());
    }
    let (follows, jumps) = (Term::constant(64, (pc + 4).into()), step.jumps);
    let displacement = world.displacement();
    let linked = |it: Term| without(it, displacement).unwrap_or(it);
    let target =
        jumps.iter().fold(follows, |other, &(when, target)| when.choose(linked(target), other));
    if instruction.operation() == Operation::PcRelative
        && let Some(Register::X(n)) = instruction.registers().first().map(|it| it.register)
    {
        let key = (0, Place::X(n));
        state.places.entry(key).and_modify(|it| *it = [it[0] + displacement].into());
    }
    if !keep_stack(walker, code, &mut state, (first, before), world) {
        return give_up(walker, &mut state, always, "a stack frame of varying size".into());
    }
    if code.may_pass_veneer(pc) {
        let lost = [(Place::X(16), 64), (Place::X(17), 64)]
            .into_iter()
            .chain((0..4).map(|it| (Place::Flag(it), 1)));
        state
            .places
            .extend(lost.map(|(place, bits)| ((0, place), [world.names.fresh(bits)].into())));
    }
    let mut ways = Vec::from_iter(next.iter().map(|&to| (target.equals(flow.points[to].at), to)));
    ways.sort_by_key(|it| it.1);
    ways.dedup();
    if instruction.branch() == Branch::Return && flow.points[point].call == 0 {
        ways.push((target.equals(on_entry(LR, world)), RETURNED));
    }
    let is_lost = !any(ways.iter().map(|it| it.0));
    if !is_lost.is_false() {
        let failure = match instruction.branch() {
            Branch::Return if !walker.code.is_source => {
                Failure::Undefined("returns to the wrong address".into())
            }
            Branch::Call(Some(_)) => Failure::Unmodelled("recursion".into()),
            _ => Failure::Unmodelled("an indirect branch".into()),
        };
        walker.fail(&mut state, is_lost, &failure);
    }
    let last = ways.pop();
    for (when, to) in ways {
        walker.arrive(to, State { guard: state.guard & when, ..state.clone() }, world);
    }
    if let Some((when, to)) = last {
        walker.arrive(to, State { guard: state.guard & when, ..state }, world);
    }
    Ok(())
}

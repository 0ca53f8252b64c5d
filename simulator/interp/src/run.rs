//! The loop that runs a compiled program. Calls use a stack of its own, never the host's.

use std::cell::Cell;
use std::ops::Range;

use svesim_features::Mode;
use svesim_memory::{Ending, Exception, Memory, STACK_TOP, Stop};

use crate::alias::Log;
use crate::fast_math::Ledger;
use crate::frame::{Frame, Slot};
use crate::interface::Sharing;
use crate::intrinsics::Ffr;
use crate::outside::SLICE;
use crate::program::{Code, Edge, Exit, Segment, Target};
use crate::shadow::{OPEN, POISON, UNDEF};
use crate::za::Za;
use crate::{Choices, Fate, Leaf, Moment, Outside, Program, Site};

/// Past this many bytes of frames, recursion counts as endless.
const MOST_FRAME_BYTES: usize = 1 << 26;

/// Whether a run is held to its `noalias`, `!tbaa` and scope promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aliasing {
    Ignored,
    /// Yes, and each pointer argument has an object of its own.
    Apart,
    /// Yes, and some pointer arguments share an object.
    Overlapping,
    /// As `Overlapping`, but only two writes can break the `noalias` of the entry's parameters.
    Speculating,
}

/// Told of each instruction that has run, and its result.
pub type Trace<'a> = &'a mut dyn FnMut(Site, &[Leaf]);

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The leaves of the returned value.
    pub result: Result<Vec<Leaf>, Stop>,
    /// The instruction that returned or stopped.
    pub site: Site,
    pub steps: u64,
}

/// What steps work on.
pub(crate) struct State<'a> {
    pub frame: Frame,
    pub memory: &'a mut Memory,
    pub choices: &'a mut Choices,
    pub log: &'a mut Log,
    pub outside: Option<&'a mut dyn Outside>,
    pub fuel: u64,
    /// The steps that are left besides.
    pub reserve: u64,
    /// The lowest stack address in use.
    pub stack: u64,
    /// Room for the shadows of one access.
    pub scratch: Vec<u8>,
    pub ledger: Ledger,
    /// See [`Usage::misaligned`](crate::Usage::misaligned).
    pub misaligned: Cell<bool>,
    pub ffr: Ffr,
    pub za: &'a mut Za,
    /// Those that have come to a landing pad, the latest last, each with its selector.
    pub exceptions: Vec<(Exception, u64)>,
    /// How many steps lay after the one that stopped.
    pub unrun: usize,
}

#[cold]
pub(crate) fn undefined(what: impl Into<String>) -> Box<Stop> {
    Box::new(Stop::Undefined(what.into()))
}

/// Why a run cannot go on from a value with this shadow. `action` is like "branches on".
#[cold]
pub(crate) fn not_concrete(shadow: u8, action: &str) -> Box<Stop> {
    match shadow & POISON {
        0 => Box::new(Stop::Undecided(format!("{action} a value that has several legal answers"))),
        _ => Box::new(Stop::Latent(format!("{action} poison"))),
    }
}

impl State<'_> {
    /// A scalar that must be an ordinary value.
    #[inline(always)]
    pub fn concrete(&self, slot: Slot, action: &str) -> Result<u64, Box<Stop>> {
        match self.frame.shadow(slot, 0) {
            0 => Ok(self.frame.word(slot)),
            shadow => Err(not_concrete(shadow, action)),
        }
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Result<(), Box<Stop>> {
        match self.fuel.checked_sub(steps) {
            Some(left) => self.fuel = left,
            None => self.refuel(steps)?,
        }
        Ok(())
    }

    /// Takes more steps from the reserve, unless the run is no longer wanted.
    #[cold]
    fn refuel(&mut self, steps: u64) -> Result<(), Box<Stop>> {
        let left = (self.fuel + self.reserve).checked_sub(steps).ok_or(Stop::OutOfSteps)?;
        self.outside.as_ref().map_or(Ok(()), |it| it.go_on())?;
        (self.fuel, self.reserve) = (left.min(SLICE), left.saturating_sub(SLICE));
        Ok(())
    }

    /// Gives lanes any value, by `choose`, or else marks them with `open`.
    pub fn choose_lanes(
        &mut self,
        slot: Slot,
        lanes: Range<usize>,
        open: u8,
        choose: fn(&mut Choices, u32) -> Option<u64>,
    ) {
        for lane in lanes {
            let mut shadow = 0;
            for (at, word) in self.frame.bytes_mut(slot, lane..lane + 1).chunks_mut(8).enumerate() {
                let bits = slot.bits().saturating_sub(64 * at as u32).min(64);
                let value = if bits == 0 { Some(0) } else { choose(self.choices, bits) };
                svesim_lanes::vector::to_bytes(word, value.unwrap_or(0));
                shadow = if value.is_some() { shadow } else { open };
            }
            self.frame.set_shadow(slot, lane, shadow);
        }
    }

    /// An argument of the entry, whose undef lanes are chosen as those of a constant are.
    fn set_argument(&mut self, slot: Slot, leaf: &Leaf) {
        self.frame.set_leaf(slot, leaf);
        if self.frame.any_shadow(slot) & UNDEF != 0 {
            for lane in (0..slot.lanes()).filter(|&lane| leaf.shadow[lane] & UNDEF != 0) {
                self.choose_lanes(slot, lane..lane + 1, OPEN | UNDEF, Choices::draw);
            }
            self.frame.tidy(slot);
        }
    }

    /// The code that a call enters; `None` if it has been made outside.
    fn callee(
        &mut self,
        site: (Site, Mode),
        target: &Target,
        args: &[Slot],
        results: &[Slot],
    ) -> Result<Option<usize>, Box<Stop>> {
        match target {
            Target::Code(code) => Ok(Some(*code)),
            Target::Through { pointer, codes } => match self.concrete(*pointer, "calls")? {
                0 => Err(undefined("calls a null pointer")),
                address if codes.contains_key(&address) => Ok(Some(codes[&address])),
                address => self.call_outside(site, Some(address), args, results).map(|()| None),
            },
        }
    }

    #[inline(always)]
    fn follow(&mut self, edge: &Edge) -> usize {
        for &(to, from) in &edge.words {
            self.frame.copy_word(to as usize, from as usize);
        }
        if !edge.copies.is_empty() {
            self.frame.copy_each(&edge.copies);
        }
        edge.segment
    }
}

/// A function that waits for its callee.
struct Caller {
    code: usize,
    segment: usize,
    frame: Frame,
    stack: u64,
    activation: u32,
}

/// Runs one program again and again, keeping its frames.
pub struct Interpreter<'p> {
    program: &'p Program,
    spare_frames: Vec<Vec<Frame>>,
    log: Log,
    /// Which of [`Program::blocks`] the last run entered.
    pub reached: Vec<bool>,
    pub probe: Option<crate::Probe>,
    /// Whoever starts a run gives it the parts that the entry shares, and finds them here after it.
    pub za: Za,
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            spare_frames: vec![Vec::new(); program.codes.len()],
            log: Log::default(),
            reached: vec![false; program.blocks.len()],
            probe: None,
            za: Za::default(),
        }
    }

    /// Calls the entry. `args` are the leaves of its parameters, in order.
    pub fn run<'a>(
        &mut self,
        args: impl IntoIterator<Item = &'a Leaf>,
        memory: &mut Memory,
        choices: &mut Choices,
        (max_steps, aliasing): (u64, Aliasing),
        outside: Option<&mut dyn Outside>,
        trace: Option<Trace>,
    ) -> Outcome {
        let (mut log, mut za) = (std::mem::take(&mut self.log), std::mem::take(&mut self.za));
        log.start(
            &self.program.classes,
            aliasing,
            outside.as_ref().is_some_and(|it| it.is_watching()),
        );
        self.reached.fill(false);
        let stack = (STACK_TOP - choices.stack_offset % (1 << 32)).min(memory.stack_bottom());
        let (frame, scratch) = (self.take_frame(0), Vec::new());
        let mut ledger = Ledger::default();
        if let Some(fast_math) = &self.program.fast_math {
            ledger.stance = fast_math.stance;
            choices.usage.fates = vec![Fate::default(); fast_math.sites.len()];
        }
        let mut state = State {
            frame,
            ledger,
            memory,
            choices,
            log: &mut log,
            outside: outside.map(|it| it as &mut dyn Outside),
            fuel: max_steps.min(SLICE),
            reserve: max_steps.saturating_sub(SLICE),
            misaligned: Cell::new(false),
            stack,
            scratch,
            ffr: Ffr::UNKNOWN,
            za: &mut za,
            exceptions: Vec::new(),
            unrun: 0,
        };
        for (&slot, leaf) in self.program.codes[0].params.iter().zip(args) {
            state.set_argument(slot, leaf);
        }
        let mut history = crate::undef::History::default();
        let mut record = |site, leaves: &[Leaf]| history.push(site, leaves);
        let trace = match trace {
            Some(trace) => Some(trace as Trace),
            None => state.choices.keeps_history.then_some(&mut record as Trace),
        };
        let (mut result, code, mut site) = self.execute(&mut state, trace);
        state.choices.usage.history = history;
        if matches!(result, Ok(_) | Err(Stop::Ended(_)))
            && let Some((broken, what)) =
                state.log.judge(&self.program.classes, state.choices.marks_open(), state.memory)
        {
            (result, site) = (Err(Stop::Latent(what)), broken);
        }
        let steps = if result == Err(Stop::OutOfSteps) {
            max_steps
        } else {
            max_steps - state.fuel - state.reserve
        };
        state.choices.usage.misaligned = state.misaligned.get();
        self.spare_frames[code].push(state.frame);
        choices.usage.read_past_noalias = log.spared;
        (self.log, self.za) = (log, za);
        Outcome { result, site, steps }
    }

    fn take_frame(&mut self, code: usize) -> Frame {
        self.spare_frames[code].pop().unwrap_or_else(|| self.program.codes[code].frame.clone())
    }

    /// Gives the result, and the code and instruction that were running.
    fn execute(
        &mut self,
        state: &mut State,
        mut trace: Option<Trace>,
    ) -> (Result<Vec<Leaf>, Stop>, usize, Site) {
        let codes = &self.program.codes;
        let mut callers: Vec<Caller> = Vec::new();
        let (mut current, mut at, mut entry_stack, mut frame_bytes) = (0, 0, state.stack, 0);
        let cost = |code: &Code| {
            let new_state: usize = code.new_state.iter().map(|it| it.1).sum();
            2 * (code.frame.shadow.len() + new_state) + 4 * size_of::<Caller>()
        };
        let mut is_new = true;
        loop {
            let code = &codes[current];
            let mut ran = Ok(());
            if std::mem::take(&mut is_new) {
                choose_undefs(state, code);
                state.za.renew(&code.new_state);
                let entered = Moment::Entered { function: code.function, stack: entry_stack };
                ran = state.tell(code, entered).map_err(|stop| (stop, 0));
            }
            let is_watched = trace.is_some() || self.probe.is_some() || state.log.all.is_some();
            let ran = ran.and_then(|()| match is_watched {
                true => self.run_within::<true>(code, &mut at, state, &mut trace),
                false => self.run_within::<false>(code, &mut at, state, &mut trace),
            });
            let origins = &code.segments[at].origins;
            let origin = ran.as_ref().err().map_or(origins.len() - 1, |it| it.1);
            let site = Site { function: code.function, inst: origins[origin].inst };
            let mut leaving = match ran.map(|segment| &segment.exit) {
                Err((stop, _)) => Err(*stop),
                Ok(Exit::Call { callee, args, results }) => {
                    match state.callee((site, code.mode), callee, args, results) {
                        Ok(Some(callee)) => {
                            frame_bytes += cost(&codes[callee]);
                            if frame_bytes > MOST_FRAME_BYTES {
                                return (Err(Stop::OutOfStack), current, site);
                            }
                            let frame =
                                std::mem::replace(&mut state.frame, self.take_frame(callee));
                            for (&param, &arg) in codes[callee].params.iter().zip(args) {
                                state.frame.copy_from(param, &frame, arg);
                            }
                            let activation = state.log.enter();
                            let (code, segment, stack) = (current, at, entry_stack);
                            callers.push(Caller { code, segment, frame, stack, activation });
                            (current, at, entry_stack, is_new) = (callee, 0, state.stack, true);
                            continue;
                        }
                        Ok(None) => {
                            at += 1;
                            continue;
                        }
                        Err(stop) => Err(*stop),
                    }
                }
                Ok(Exit::Return(values)) => {
                    state.tell(code, Moment::Returned).map(|()| values).map_err(|stop| *stop)
                }
                Ok(Exit::Stop(stop)) => Err(stop.clone()),
                Ok(Exit::Jump(_) | Exit::Branch { .. } | Exit::Switch { .. }) => {
                    unreachable!("followed within")
                }
            };
            // A return leaves one function, and an exception all those up to its landing pad.
            let mut thrower = site.inst;
            loop {
                let code = &codes[current];
                if let Err(Stop::Ended(Ending::Unwind(exception))) = &leaving {
                    let pad = code.pads.get(&thrower);
                    match (pad, pad.map_or(Ok(false), |it| it.lands(exception, state))) {
                        (_, Err(stop)) => leaving = Err(stop),
                        (Some(pad), Ok(true)) => {
                            at = state.follow(&pad.edge);
                            break;
                        }
                        _ => {
                            leaving =
                                state.tell(code, Moment::Unwound).map_err(|it| *it).and(leaving)
                        }
                    }
                }
                let goes_on = matches!(leaving, Ok(_) | Err(Stop::Ended(Ending::Unwind(_))));
                let Some(caller) = callers.pop_if(|_| goes_on) else {
                    let leaves =
                        |values: &Vec<Slot>| values.iter().map(|&it| state.result(it)).collect();
                    return (leaving.map(leaves), current, site);
                };
                state.za.restore(&code.new_state);
                // An exception loses the state that a callee shares.
                if leaving.is_err() && state.choices.marks_open() {
                    code.interface
                        .parts(Sharing::is_shared)
                        .for_each(|it| state.za[it].make_undef());
                }
                let frame = std::mem::replace(&mut state.frame, caller.frame);
                let segment = &codes[caller.code].segments[caller.segment];
                if let (Exit::Call { results, .. }, Ok(values)) = (&segment.exit, &leaving) {
                    for (&result, &value) in results.iter().zip(*values) {
                        state.frame.copy_from(result, &frame, value);
                    }
                }
                self.spare_frames[current].push(frame);
                frame_bytes -= cost(code);
                state.stack = entry_stack;
                state.memory.release(entry_stack);
                state.log.resume(caller.activation);
                (current, at, entry_stack) = (caller.code, caller.segment + 1, caller.stack);
                if leaving.is_ok() {
                    break;
                }
                thrower = segment.origins[segment.origins.len() - 1].inst;
            }
        }
    }

    /// Runs from segment `at` until control leaves the function. An error has its origin's index.
    #[inline(never)]
    fn run_within<'c, const WATCHED: bool>(
        &mut self,
        code: &'c Code,
        at: &mut usize,
        state: &mut State,
        trace: &mut Option<Trace>,
    ) -> Result<&'c Segment, (Box<Stop>, usize)> {
        loop {
            let segment = &code.segments[*at];
            self.reached[segment.block] = true;
            state.spend(segment.origins.len() as u64).map_err(|stop| (stop, 0))?;
            if WATCHED && (trace.is_some() || state.log.all.is_some()) {
                for (index, origin) in segment.origins.iter().enumerate() {
                    run_steps(segment, origin.steps.clone(), state)?;
                    let site = Site { function: code.function, inst: origin.inst };
                    if let Some(trace) = trace {
                        let results: Vec<_> =
                            origin.results.iter().map(|&slot| state.result(slot)).collect();
                        trace(site, &results);
                    }
                    state.tell_ran(code, site).map_err(|stop| (stop, index))?;
                }
            } else {
                run_steps(segment, 0..segment.steps.len(), state)?;
            }
            if let Some(probe) = self.probe.as_mut().filter(|_| WATCHED) {
                probe.sample(segment, &state.frame);
            }
            let decide = |state: &State, slot| {
                state
                    .concrete(slot, "branches on")
                    .map_err(|stop| (stop, segment.origins.len() - 1))
            };
            let edge = match &segment.exit {
                Exit::Branch { condition, if_true, .. } if decide(state, *condition)? != 0 => {
                    if_true
                }
                Exit::Branch { if_false: edge, .. } | Exit::Jump(edge) => edge,
                Exit::Switch { value, cases, default } => {
                    cases.get(&decide(state, *value)?).unwrap_or(default)
                }
                Exit::Call { .. } | Exit::Return(_) | Exit::Stop(_) => return Ok(segment),
            };
            *at = state.follow(edge);
        }
    }
}

#[inline(always)]
fn run_steps(
    segment: &Segment,
    steps: Range<usize>,
    state: &mut State,
) -> Result<(), (Box<Stop>, usize)> {
    crate::step::run_all(state, &segment.steps[steps.clone()]).map_err(|stop| {
        let index = steps.end - 1 - state.unrun;
        (stop, segment.origins.partition_point(|origin| origin.steps.end <= index))
    })
}

fn choose_undefs(state: &mut State, code: &Code) {
    for (slot, lanes) in &code.undefs {
        state.choose_lanes(*slot, lanes.clone(), OPEN | UNDEF, Choices::draw);
    }
}

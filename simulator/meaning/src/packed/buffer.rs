//! A program while it is compiled: its buffer, the steps so far, and views of their values.
//!
//! What only moves bytes makes a new view and no step. A view is gathered when a step needs it, so
//! any number of moves become at most one shuffle.

use std::collections::HashMap;

use svesim_lanes::shuffle::Plan;
use svesim_lanes::{ElementSize, Fpcr, Granule, vector};

use super::{Computation, Effect, Program, Shape, Slot, Step, Work};

/// The address of a byte that is always zero.
pub(super) const ZERO: usize = 0;

/// A value, as the address of each of its bytes.
#[derive(Clone)]
pub(super) struct View {
    pub shape: Shape,
    pub bytes: Vec<usize>,
}

impl View {
    pub fn of(slot: Slot) -> Self {
        View { shape: slot.shape, bytes: slot.bytes().collect() }
    }

    /// Each byte of each lane is what `pick` gives for the lane and the byte.
    pub fn from_fn(shape: Shape, pick: impl Fn(usize, usize) -> usize) -> Self {
        let byte = |at: usize| pick(at >> shape.size.log2(), at % shape.size.bytes());
        View { shape, bytes: (0..shape.bytes()).map(byte).collect() }
    }

    /// A scalar stands for every lane. Past its element a truth value goes on, and others are zero.
    pub fn byte(&self, lane: usize, byte: usize) -> usize {
        let start = lane.min(self.shape.lanes - 1) << self.shape.size.log2();
        match byte < self.shape.size.bytes() {
            true => self.bytes[start + byte],
            false if self.shape.bits == 1 => self.bytes[start],
            false => ZERO,
        }
    }

    /// The bytes of each lane, cut or extended to those of `shape`.
    pub fn as_shape(&self, shape: Shape) -> Self {
        View::from_fn(shape, |lane, byte| self.byte(lane, byte))
    }

    pub fn fitted(&self, lanes: usize, size: ElementSize) -> Self {
        self.as_shape(Shape { bits: self.shape.bits, lanes, size })
    }
}

pub(super) struct Buffer {
    granules: Vec<Granule>,
    is_constant: Vec<bool>,
    /// Each with the granules that it reads.
    steps: Vec<(Step, Vec<usize>)>,
    /// Where each list of bytes has been gathered to.
    gathered: HashMap<Vec<usize>, usize>,
}

impl Buffer {
    pub fn new() -> Self {
        let (granules, is_constant) = (vec![[0; 16]], vec![true]);
        Buffer { granules, is_constant, steps: Vec::new(), gathered: HashMap::new() }
    }

    pub fn allocate(&mut self, shape: Shape) -> Slot {
        let slot = Slot::at(self.granules.len(), shape);
        self.granules.resize(slot.end, [0; 16]);
        self.is_constant.resize(slot.end, false);
        slot
    }

    pub fn constant(&mut self, shape: Shape, lane: impl Fn(usize) -> u128) -> View {
        let slot = self.allocate(shape);
        let cells = slot.within(vector::cells(&mut self.granules));
        (0..shape.lanes).for_each(|at| shape.set(cells, at, lane(at)));
        self.is_constant[slot.granules()].fill(true);
        View::of(slot)
    }

    pub fn is_constant(&self, view: &View) -> bool {
        view.bytes.iter().all(|byte| self.is_constant[byte / 16])
    }

    /// Whether every one of its bytes is this one, in every run.
    pub fn is_always(&self, view: &View, byte: u8) -> bool {
        let all = self.granules.as_flattened();
        self.is_constant(view) && view.bytes.iter().all(|&at| all[at] == byte)
    }

    /// The view in granules of its own.
    pub fn slot(&mut self, view: &View) -> Slot {
        let first = view.bytes[0];
        if first.is_multiple_of(16)
            && view.bytes.iter().copied().eq(first..first + view.bytes.len())
        {
            return Slot::at(first / 16, view.shape);
        }
        if let Some(&start) = self.gathered.get(&view.bytes) {
            return Slot::at(start, view.shape);
        }
        let (output, mut from) = (self.allocate(view.shape), view.bytes.clone());
        from.resize(from.len().next_multiple_of(16), from[from.len() - 1]);
        let mut read = Vec::from_iter(from.iter().map(|byte| byte / 16));
        read.dedup();
        let plan = if self.is_constant(view) { None } else { Plan::new(&from) };
        let work = Work::Compute(plan.map_or(Computation::Gather(from), Computation::Shuffle));
        self.add(Step { work, inputs: Vec::new(), output }, read);
        self.gathered.insert(view.bytes.clone(), output.start);
        output
    }

    /// The view, with more lanes of `filler` up to the end of its last granule.
    pub fn padded(&mut self, view: &View, filler: u128) -> View {
        let Shape { lanes, size, .. } = view.shape;
        let whole = Shape { lanes: lanes.next_multiple_of(16 / size.bytes()), ..view.shape };
        let filler = self.constant(Shape { lanes: 1, ..whole }, |_| filler);
        View::from_fn(whole, |lane, byte| {
            if lane < lanes { view } else { &filler }.byte(lane, byte)
        })
    }

    pub fn compute(&mut self, computation: Computation, inputs: &[View], shape: Shape) -> View {
        let inputs = inputs.iter().map(|it| self.slot(it)).collect();
        self.step(Work::Compute(computation), inputs, shape)
    }

    pub fn effect(&mut self, effect: Effect, inputs: &[View], shape: Shape) -> View {
        let inputs = inputs.iter().map(|it| self.slot(it)).collect();
        self.step(Work::Effect(effect), inputs, shape)
    }

    pub fn step(&mut self, work: Work, inputs: Vec<Slot>, shape: Shape) -> View {
        let (read, output) =
            (inputs.iter().flat_map(Slot::granules).collect(), self.allocate(shape));
        self.add(Step { work, inputs, output }, read);
        View::of(output)
    }

    /// A step that needs only constants runs at once.
    fn add(&mut self, step: Step, read: Vec<usize>) {
        match &step.work {
            Work::Compute(it)
                if !it.heeds_fpcr() && read.iter().all(|&at| self.is_constant[at]) =>
            {
                it.run(&step, vector::cells(&mut self.granules), &mut Vec::new(), Fpcr::DEFAULT);
                self.is_constant[step.output.granules()].fill(true);
            }
            _ => self.steps.push((step, read)),
        }
    }

    /// Keeps the steps that an effect depends on.
    pub fn finish(self) -> Program {
        let (mut is_needed, mut steps) = (vec![false; self.granules.len()], Vec::new());
        for (step, read) in self.steps.into_iter().rev() {
            let is_pure = matches!(step.work, Work::Compute(_) | Work::Effect(Effect::Read(_)));
            if !is_pure || is_needed[step.output.granules()].contains(&true) {
                read.into_iter().for_each(|at| is_needed[at] = true);
                steps.push(step);
            }
        }
        steps.reverse();
        Program { steps, buffer: self.granules, operands: Vec::new() }
    }
}

//! Operations on whole vectors that a graph defines. Their general steps run that graph.

use std::ops::Range;
use std::sync::Arc;

use svesim_lanes::Vector;
use svesim_meaning::Value;

use super::float::{any_nan, open_nans};
use super::formula::{Formula, shadow_of, value_of};
use super::{Compiled, Compiler, SHORT_CUTS, unsupported};
use crate::frame::{Frame, Rule, Slot};
use crate::meaning::{Flag, Term};
use crate::run::State;
use crate::shadow::{self, NAN};
use crate::{LaneType, Shape};

/// The most lanes that a graph can count.
const MOST_LANES: usize = 1 << 14;

type Kernel<const N: usize> = dyn Fn(&Vector, [&Vector; N]) + Send + Sync;

/// The lanes of the operands whose shadows reach each lane of a result.
pub(crate) enum Depends<const N: usize> {
    On(Vec<[Range<usize>; N]>),
    /// Those that this ORs together, given the operands' values and their shadows, of any width.
    By(fn([Value; N], [Value; N]) -> Value),
}

impl<const N: usize> Depends<N> {
    pub fn on(shape: Shape, reads: impl Fn(usize) -> [Range<usize>; N]) -> Self {
        Self::On((0..shape.lanes).map(reads).collect())
    }
}

/// How the values of an operation are made.
pub(crate) struct Definition<const N: usize> {
    graph: Arc<dyn Fn([Value; N]) -> Value + Send + Sync>,
    kernel: Option<Box<Kernel<N>>>,
}

impl<const N: usize> Definition<N> {
    pub fn new(graph: impl Fn([Value; N]) -> Value + Send + Sync + 'static) -> Self {
        Self { graph: Arc::new(graph), kernel: None }
    }

    /// With a short cut, which gives the same values whatever the shadows.
    pub fn or_kernel(self, kernel: impl Fn(&Vector, [&Vector; N]) + Send + Sync + 'static) -> Self {
        Self { kernel: SHORT_CUTS.then(|| Box::new(kernel) as _), ..self }
    }
}

impl Compiler<'_> {
    /// A function of whole vectors. Under [`Rule::Numbers`] a NaN that it makes is open.
    pub fn across<const N: usize>(
        &mut self,
        (shape, operands): (Shape, [Slot; N]),
        rule: Rule,
        depends: Depends<N>,
        Definition { graph, kernel }: Definition<N>,
    ) -> Slot {
        let operands = operands.map(|operand| self.revealed(operand, rule == Rule::Numbers));
        let (d, mark, depends) = (self.slot(shape), self.mark(), Arc::new(depends));
        let (define, spread) = (graph.clone(), spreader(d, operands, rule, depends.clone()));
        let formula = Formula::new(move || define(operands.map(value_of)));
        self.emit(move |state| {
            let frame = &mut state.frame;
            if let Some(kernel) = &kernel {
                let cells = frame.cells();
                let mut sources = [&cells[d]; N];
                sources.iter_mut().zip(&operands).for_each(|(source, &it)| *source = &cells[it]);
                kernel(&cells[d], sources);
            } else {
                formula.run_into(frame, d);
            }
            frame.clean(d);
            if frame.all_clean(&operands).is_none() {
                spread(frame);
            }
            if let (LaneType::Float(format), Rule::Numbers) = (d.lane, rule) {
                open_nans(state, d, format);
            }
        });
        self.means(mark, (d, operands), move |terms| {
            let values = terms.map(|it| it.value);
            let poison = match &*depends {
                Depends::On(reads) => (0..N).fold(Flag::NONE, |all, at| {
                    all | terms[at].doubt().within(d.lanes(), |lane| reads[lane][at].clone())
                }),
                Depends::By(f) => {
                    f(values, terms.map(|it| it.doubt().value(it.value.lanes()))).into()
                }
            };
            let value = graph(values);
            Term::from(if rule == Rule::Numbers { any_nan(d.lane, value) } else { value })
                .poisoned(poison)
        })
    }

    /// Lanes of `data`, with their shadows, that `define` picks by the value of `control`. It must
    /// take data of any width. Doubt about the control spreads to every lane.
    pub fn move_lanes<const N: usize>(
        &mut self,
        shape: Shape,
        (control, data): (Slot, [Slot; N]),
        define: impl Fn(Value, [Value; N]) -> Value + Clone + Send + 'static,
    ) -> Compiled<Slot> {
        if data.iter().any(|it| it.lanes() > MOST_LANES) {
            return Err(unsupported(format!(
                "moving over {MOST_LANES} lanes by amounts that vary"
            )));
        }
        let (d, mark, pick) = (self.slot(shape), self.mark(), define.clone());
        let names =
            move |at: usize| Value::from_fn(32, data[at].lanes(), |lane| (lane * N + at) as u128);
        let formula = Formula::new(move || pick(value_of(control), std::array::from_fn(names)));
        self.emit(move |State { frame, .. }| {
            frame.clean(d);
            formula.run(frame, |frame, lane, name| {
                frame.copy_lane((d, lane), (data[name as usize % N], name as usize / N));
            });
            let doubt = frame.any_shadow(control);
            if doubt != 0 {
                let inputs = data.iter().fold(doubt, |all, &it| all | frame.any_shadow(it));
                frame.fill_shadow(d, shadow::derived(inputs));
            }
        });
        Ok(self.means_of_many(mark, (d, &[&[control], &data[..]].concat()), move |terms| {
            let moved = |data: &[Value]| define(terms[0].value, std::array::from_fn(|at| data[at]));
            Term::moved(&terms[1..], moved).poisoned(terms[0].doubt().any())
        }))
    }
}

/// What sets the shadows of `d`, once an operand is known to have some.
fn spreader<const N: usize>(
    d: Slot,
    operands: [Slot; N],
    rule: Rule,
    depends: Arc<Depends<N>>,
) -> Box<dyn Fn(&mut Frame) + Send + Sync> {
    let ignored = if rule == Rule::Numbers { NAN } else { 0 };
    let set = move |frame: &mut Frame, lane, inputs: u8| {
        frame.set_shadow(d, lane, shadow::derived(inputs & !ignored))
    };
    if let Depends::By(f) = *depends {
        let formula = Formula::new(move || f(operands.map(value_of), operands.map(shadow_of)));
        return Box::new(move |frame| {
            formula.run(frame, |frame, lane, inputs| set(frame, lane, inputs as u8))
        });
    }
    Box::new(move |frame| {
        let Depends::On(reads) = &*depends else { return };
        for (lane, reads) in reads.iter().enumerate() {
            let mut inputs = 0;
            for (&operand, lanes) in operands.iter().zip(reads) {
                lanes.clone().for_each(|lane| inputs |= frame.shadow(operand, lane));
            }
            set(frame, lane, inputs);
        }
    })
}

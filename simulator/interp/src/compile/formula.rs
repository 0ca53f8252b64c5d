//! A pure graph, as a step runs it.

use std::convert::Infallible;
use std::sync::{LazyLock, Mutex};

use svesim_lanes::{Fpcr, Granule, Host, Vector, vector};
use svesim_meaning::{
    Access, Call, Choice, Failure, Graph, Lanes, Packed, Place, Program, Shape, State, Value,
};

use crate::frame::{Frame, Slot};

type Lane = Host<u128>;

pub(super) struct Formula {
    /// It is recorded when it is first run, since a short cut usually serves instead.
    graph: LazyLock<Graph, Box<dyn FnOnce() -> Graph + Send>>,
    /// A program holds the room that it runs in, so each thread takes one.
    idle: Mutex<Vec<Program>>,
}

pub(super) fn value_of(slot: Slot) -> Value {
    Value::read(Place::Value(slot.at), slot.bits(), slot.lanes())
}

/// Its [shadows](crate::shadow), as bytes.
pub(super) fn shadow_of(slot: Slot) -> Value {
    Value::read(Place::Shadow(slot.at), 8, slot.lanes())
}

impl Formula {
    /// `define` reads slots by [`value_of`] and [`shadow_of`], and has no effects.
    pub fn new(define: impl FnOnce() -> Value + Send + 'static) -> Self {
        let record = || Graph::record(|| define().write(Place::Value(0)));
        Self { graph: LazyLock::new(Box::new(record)), idle: Mutex::default() }
    }

    /// Gives `each` the lanes of the result, by their numbers.
    pub fn run(&self, frame: &mut Frame, mut each: impl FnMut(&mut Frame, usize, u128)) {
        self.run_packed(frame, &mut |frame, shape, result| {
            (0..shape.lanes).for_each(|lane| each(frame, lane, shape.get(result, lane).value));
        });
    }

    /// Puts the result in `d`, and leaves its shadows alone.
    pub fn run_into(&self, frame: &mut Frame, d: Slot) {
        self.run_packed(frame, &mut |frame, shape, result| match lies_as_in_slot(shape) {
            true => vector::copy(&frame.cells()[d], result),
            false => {
                (0..d.lanes()).for_each(|at| frame.set_double(d, at, shape.get(result, at).value))
            }
        });
    }

    fn run_packed(&self, frame: &mut Frame, sink: &mut Sink) {
        let idle = || self.idle.lock().expect("nothing panics while it is held");
        let taken = idle().pop();
        let mut program = taken.unwrap_or_else(|| Program::new(&self.graph));
        let Ok(()) = program.run(&mut Reader { frame, sink });
        idle().push(program);
    }
}

/// A word must also have zeros above it.
fn lies_as_in_slot(shape: Shape) -> bool {
    shape.bits == shape.size.bits() && shape.lanes > 1
}

type Sink<'a> = dyn FnMut(&mut Frame, Shape, &Vector) + 'a;

struct Reader<'a, 's> {
    frame: &'a mut Frame,
    sink: &'a mut Sink<'s>,
}

impl Packed for Reader<'_, '_> {
    fn fpcr(&self) -> Fpcr {
        Fpcr::DEFAULT
    }

    fn read_packed(
        &mut self,
        place: Place,
        shape: Shape,
        to: &mut [Granule],
    ) -> Result<(), Infallible> {
        let slot =
            |at| Slot::new(at, crate::Shape::vector(crate::LaneType::Int(shape.bits), shape.lanes));
        let mut fill = |lane: &dyn Fn(usize) -> u128| {
            (0..shape.lanes).for_each(|at| shape.set(vector::cells(to), at, lane(at)));
        };
        match place {
            Place::Value(at) if lies_as_in_slot(shape) => {
                to.copy_from_slice(&self.frame.data[slot(at).granules()])
            }
            Place::Value(at) => fill(&|lane| self.frame.get_double(slot(at), lane)),
            Place::Shadow(at) => fill(&|lane| self.frame.shadow(slot(at), lane).into()),
            _ => unreachable!("a formula reads only slots"),
        }
        Ok(())
    }

    fn write_packed(&mut self, _: Place, shape: Shape, from: &Vector) -> Result<(), Infallible> {
        (self.sink)(self.frame, shape, from);
        Ok(())
    }
}

impl State<Lane> for Reader<'_, '_> {
    type Stop = Infallible;

    fn read(&mut self, _: Place, _: u32, _: usize) -> Result<Lanes<Lane>, Infallible> {
        unreachable!("a formula is packed")
    }

    fn write(&mut self, _: Place, _: &[Lane]) -> Result<(), Infallible> {
        unreachable!("a formula is packed")
    }

    fn call(&mut self, call: Call, operands: &[Lane]) -> Lane {
        call.of(operands, Fpcr::DEFAULT)
    }

    fn load(&mut self, _: Access<&[Lane]>, _: u32) -> Result<[Lanes<Lane>; 2], Infallible> {
        unreachable!("a formula is pure")
    }

    fn store(
        &mut self,
        _: Access<&[Lane]>,
        _: &[Lane],
        _: Option<&[Lane]>,
    ) -> Result<(), Infallible> {
        unreachable!("a formula is pure")
    }

    fn fail(&mut self, _: Lane, _: &Failure) -> Result<(), Infallible> {
        unreachable!("a formula is pure")
    }

    fn jump(&mut self, _: Lane, _: Lane) {
        unreachable!("a formula is pure")
    }

    fn any(&mut self, _: Choice, _: &[Lane]) -> Lanes<Lane> {
        unreachable!("a formula is pure")
    }

    fn in_bounds(&mut self, _: Lane, _: Lane) -> Lane {
        unreachable!("a formula is pure")
    }

    fn allocate(&mut self, _: u64, _: u64) -> Result<Lane, Infallible> {
        unreachable!("a formula is pure")
    }
}

//! A pure graph, as a step runs it.

use std::convert::Infallible;
use std::sync::LazyLock;

use svesim_lanes::{Fpcr, Host};
use svesim_meaning::{Access, Call, Choice, Failure, Graph, Lanes, Place, State, Value};

use crate::frame::{Frame, Slot};

type Lane = Host<u128>;

/// It is recorded when it is first run, since a short cut usually serves instead.
pub(super) struct Formula(LazyLock<Graph, Box<dyn FnOnce() -> Graph + Send>>);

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
        Self(LazyLock::new(Box::new(|| Graph::record(|| define().write(Place::Value(0))))))
    }

    pub fn run(&self, frame: &Frame) -> Vec<u128> {
        let mut reader = Reader { frame, result: Vec::new() };
        let Ok(()) = self.0.expand(&mut reader);
        reader.result
    }
}

struct Reader<'a> {
    frame: &'a Frame,
    result: Vec<u128>,
}

impl State<Lane> for Reader<'_> {
    type Stop = Infallible;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<Lane>, Infallible> {
        let shape = crate::Shape::vector(crate::LaneType::Int(bits), lanes);
        let lane = |lane| match place {
            Place::Value(at) => self.frame.get_double(Slot::new(at, shape), lane),
            Place::Shadow(at) => self.frame.shadow(Slot::new(at, shape), lane).into(),
            _ => unreachable!("a formula reads only slots"),
        };
        Ok((0..lanes).map(|at| Lane::new(bits, lane(at))).collect())
    }

    fn write(&mut self, _: Place, value: &[Lane]) -> Result<(), Infallible> {
        self.result = value.iter().map(|it| it.value).collect();
        Ok(())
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

//! Runs a routine on slots, on ZA and on memory.
//!
//! It is compiled for each case that it meets, so that shadows and inactive lanes cost nothing where
//! there are none.

use std::sync::{Arc, Mutex};

use svesim_lanes::{Fpcr, Granule, Host, Vector, vector};
use svesim_meaning::{
    Access, Bits, Call, Choice, Failure, Graph, Lanes, Packed, Place, Program, Shape, Value,
};
use svesim_memory::{Content, Stop};

use super::routine::{Location, Routine, Surroundings};
use super::shadows::{Kinds, Shadowed};
use crate::compile::memory::Accessor;
use crate::frame::Slot;
use crate::interface::Storage;
use crate::run::{State, not_concrete, undefined};
use crate::za::Contents;
use crate::{LaneType, shadow};

type Lane = Host<u128>;

/// One bit. While it is set, a graph reads and writes the shadows of storage, and not its bytes.
const IN_SHADOWS: Place = Place::System("in shadows");

/// Arguments are the places with their indices, and all the results are one place.
struct Recording<'a> {
    routine: &'a Routine,
    has_shadows: bool,
    opens_nans: bool,
}

impl Recording<'_> {
    fn graph(mut self, all_are_active: bool) -> Graph {
        Graph::record(|| {
            if let Some(Shadowed { value, shadow }) = self.routine.record(&mut self, all_are_active)
            {
                value.write(Place::Value(0));
                shadow.into_iter().for_each(|it| it.write(Place::Shadow(0)));
            }
        })
    }
}

fn in_shadows<T>(access: impl FnOnce() -> T) -> T {
    Value::truth(true).write(IN_SHADOWS);
    let result = access();
    Value::truth(false).write(IN_SHADOWS);
    result
}

impl Surroundings for Recording<'_> {
    fn kinds(&self) -> Kinds {
        Kinds::All
    }

    fn argument(&mut self, at: usize) -> Shadowed {
        let shape = self.routine.args[at].shape;
        let read = |place| Value::read(place, 8 * shape.lane.bytes() as u32, shape.lanes);
        let value = read(Place::Value(at as u32));
        Shadowed {
            value: if shape.lane == LaneType::BOOL { value.differs(0) } else { value },
            shadow: self.has_shadows.then(|| read(Place::Shadow(at as u32))),
        }
    }

    fn read(&mut self, from: Location, bits: u32, lanes: usize) -> Shadowed {
        let read = || match from {
            Location::Za(offsets) => Value::read_za(offsets, bits, lanes),
            Location::Zt0 => Value::read(Place::Zt0, bits, lanes),
            Location::Memory(access) => Value::load(access, bits),
        };
        Shadowed { value: read(), shadow: self.has_shadows.then(|| in_shadows(read)) }
    }

    fn write(&mut self, to: Location, it: Shadowed) {
        let write = |value: Value| match to {
            Location::Za(offsets) => value.write_za(offsets),
            Location::Zt0 => value.write(Place::Zt0),
            Location::Memory(access) => value.store(access, None),
        };
        write(it.value);
        if self.has_shadows {
            in_shadows(|| write(it.shadow_or_zeros()));
        }
    }

    fn any_nan(&mut self, format: svesim_lanes::Format, it: Shadowed) -> Shadowed {
        if self.opens_nans { it.with_open_nans(format) } else { it }
    }
}

pub(super) struct Step {
    routine: Arc<Routine>,
    args: Vec<Slot>,
    results: Option<Slot>,
    /// With the index of its pointer.
    accessor: Option<(usize, Accessor)>,
    /// By whether there are shadows, whether NaNs are open, and whether all lanes are active. A
    /// program holds the room that it runs in, so each thread takes one.
    idle: [[[Mutex<Vec<Program>>; 2]; 2]; 2],
}

impl Step {
    pub fn new(
        routine: Arc<Routine>,
        args: Vec<Slot>,
        results: Option<Slot>,
        accessor: Option<(usize, Accessor)>,
    ) -> Self {
        Self { routine, args, results, accessor, idle: Default::default() }
    }

    pub fn run(&self, state: &mut State) -> Result<(), Box<Stop>> {
        let is_clean = state.frame.all_clean(&self.args).is_some();
        if !is_clean {
            self.check_controls(state)?;
        }
        let storage = self.routine.storage;
        if let Some(off) = storage.filter(|&it| state.za[it].bytes.is_empty()) {
            return Err(undefined(format!("uses {} while it is off", off.name().to_uppercase())));
        }
        if is_clean && !storage.is_some_and(|it| state.za[it].is_dirty) {
            match self.attempt(state, false) {
                Ok(()) => return Ok(()),
                Err(Some(stop)) => return Err(stop),
                Err(None) => {}
            }
        }
        let ran = self.attempt(state, true);
        if let Some(written) = storage.filter(|_| self.routine.writes_storage) {
            let contents = &mut state.za[written];
            contents.is_dirty = contents.shadow.as_chunks().0.iter().any(|it| *it != [0; 64]);
        }
        ran.map_err(|stop| stop.expect("no shadow is unexpected now"))
    }

    /// A slice's index is an address within ZA. A mask is held to what a masked access's is.
    fn check_controls(&self, state: &State) -> Result<(), Box<Stop>> {
        let role = |letter| self.routine.args.iter().position(|it| it.letter == letter);
        if let Some(slice) = role('s') {
            state.concrete(self.args[slice], "indexes ZA by")?;
        }
        match role('p').map_or(0, |at| state.frame.any_shadow(self.args[at])) {
            0 => Ok(()),
            doubt if role('w').is_some() => Err(not_concrete(doubt, "masks a store with")),
            doubt if role('r').is_some() && state.choices.marks_open() => {
                Err(not_concrete(doubt, "masks a load with"))
            }
            _ => Ok(()),
        }
    }

    fn attempt(&self, state: &mut State, has_shadows: bool) -> Result<(), Interruption> {
        let opens_nans = self.routine.gives_floats && state.choices.marks_open();
        let mut predicates =
            self.routine.args.iter().zip(&self.args).filter(|it| it.0.is_predicate());
        let all_are_active = predicates.all(|it| state.frame.all_true(*it.1));
        let idle = &self.idle[usize::from(has_shadows)][usize::from(opens_nans)]
            [usize::from(all_are_active)];
        let idle = || idle.lock().expect("nothing panics while it is held");
        let taken = idle().pop();
        let record =
            || Recording { routine: &self.routine, has_shadows, opens_nans }.graph(all_are_active);
        let mut program = taken.unwrap_or_else(|| Program::new(&record()));
        let ran =
            program.run(&mut Running { step: self, state, has_shadows, is_in_shadows: false });
        idle().push(program);
        ran
    }
}

/// `None` if a load has met shadows that were not expected. Nothing has been written by then.
type Interruption = Option<Box<Stop>>;

struct Running<'a, 's> {
    step: &'a Step,
    state: &'a mut State<'s>,
    has_shadows: bool,
    is_in_shadows: bool,
}

fn plane(contents: &mut Contents, is_in_shadows: bool) -> &mut [u8] {
    if is_in_shadows { &mut contents.shadow } else { &mut contents.bytes }
}

impl Running<'_, '_> {
    /// The address that an access really has, once its pointer is known to be fit.
    fn checked(&self, address: u64) -> Result<(u64, Accessor), Box<Stop>> {
        let (at, accessor) =
            self.step.accessor.expect("an instruction with an address takes a pointer");
        let pointer = self.step.args[at];
        let offset = address.wrapping_sub(self.state.frame.word(pointer));
        Ok((self.state.address(pointer, 0, accessor)?.wrapping_add(offset), accessor))
    }
}

impl Packed for Running<'_, '_> {
    fn fpcr(&self) -> Fpcr {
        Fpcr::DEFAULT
    }

    fn plain_za(&mut self) -> Option<&mut [u8]> {
        Some(plane(&mut self.state.za[Storage::Za], self.is_in_shadows))
    }

    fn read_packed(
        &mut self,
        place: Place,
        _: Shape,
        to: &mut [Granule],
    ) -> Result<(), Interruption> {
        let State { frame, za, .. } = &mut *self.state;
        match place {
            Place::Value(at) => {
                to.copy_from_slice(&frame.data[self.step.args[at as usize].granules()])
            }
            Place::Shadow(at) => {
                let (slot, bytes) = (self.step.args[at as usize], to.as_flattened_mut());
                bytes.fill(0);
                if frame.is_dirty(slot) {
                    for (lane, bytes) in (0..slot.lanes()).zip(bytes.chunks_mut(slot.lane_bytes()))
                    {
                        shadow::to_memory(frame.shadow(slot, lane), slot.lane, bytes);
                    }
                }
            }
            _ => {
                let bytes = to.as_flattened_mut();
                bytes.copy_from_slice(
                    &plane(&mut za[Storage::Zt0], self.is_in_shadows)[..bytes.len()],
                );
            }
        }
        Ok(())
    }

    fn write_packed(
        &mut self,
        place: Place,
        shape: Shape,
        from: &Vector,
    ) -> Result<(), Interruption> {
        let State { frame, za, scratch, .. } = &mut *self.state;
        let bytes = || from.iter().flat_map(|granule| granule.get()).take(shape.bytes());
        match (place, self.step.results) {
            (IN_SHADOWS, _) => self.is_in_shadows = shape.get(from, 0).value != 0,
            (Place::Value(_), Some(d)) if d.is_word() => {
                frame.set_word(d, shape.get(from, 0).value as u64)
            }
            (Place::Value(_), Some(d)) => {
                vector::copy(&frame.cells()[d], from);
                frame.clean(d);
            }
            (Place::Shadow(_), Some(d)) if from.iter().any(|it| it.get() != [0; 16]) => {
                scratch.clear();
                scratch.extend(bytes());
                for (lane, bytes) in scratch.chunks(d.lane_bytes()).enumerate() {
                    frame.set_shadow(d, lane, shadow::from_memory(bytes, d.lane));
                }
            }
            (Place::Shadow(_), _) => {}
            _ => {
                let all = bytes().chain(std::iter::repeat(0));
                plane(&mut za[Storage::Zt0], self.is_in_shadows)
                    .iter_mut()
                    .zip(all)
                    .for_each(|(to, byte)| *to = byte);
            }
        }
        Ok(())
    }

    fn load_bytes(&mut self, address: u64, bits: u32, to: &mut [u8]) -> Result<(), Interruption> {
        let ((address, accessor), State { memory, log, scratch, .. }) =
            (self.checked(address)?, &mut *self.state);
        if self.is_in_shadows {
            memory.read_shadow(address, to);
            to.iter_mut().filter(|it| **it == shadow::KEPT).for_each(|it| *it = 0);
            return Ok(());
        }
        let content = Content::Integer(bits.min(64) as u8);
        let may_have_shadows = memory.read(address, to, content).map_err(Box::<Stop>::from)?;
        accessor.note(log, svesim_memory::Access::Read, address, to.len());
        if may_have_shadows && !self.has_shadows {
            scratch.resize(to.len(), 0);
            memory.read_shadow(address, scratch);
            if scratch.iter().any(|&byte| shadow::of_byte(byte) != 0) {
                return Err(None);
            }
        }
        Ok(())
    }

    fn store_bytes(&mut self, address: u64, _: u32, from: &[u8]) -> Result<(), Interruption> {
        let ((address, accessor), State { memory, log, .. }) =
            (self.checked(address)?, &mut *self.state);
        if !self.is_in_shadows {
            memory.write(address, from).map_err(Box::<Stop>::from)?;
            accessor.note(log, svesim_memory::Access::Write, address, from.len());
        } else if from.iter().any(|&byte| byte != 0) {
            memory.write_shadow(address, from);
        }
        Ok(())
    }
}

const PACKED: &str = "a routine has only lanes of whole bytes, in places that are packed";

impl svesim_meaning::State<Lane> for Running<'_, '_> {
    type Stop = Interruption;

    fn call(&mut self, call: Call, operands: &[Lane]) -> Lane {
        call.of(operands, Fpcr::DEFAULT)
    }

    fn fail(&mut self, _: Lane, failure: &Failure) -> Result<(), Interruption> {
        Err(Some(match failure {
            Failure::Undefined(what) => undefined(what.clone()),
            Failure::Unmodelled(what) => Box::new(Stop::Unsupported(what.to_string())),
            Failure::Trap => Box::new(Stop::Ended(svesim_memory::Ending::Trap)),
        }))
    }

    fn read(&mut self, _: Place, _: u32, _: usize) -> Result<Lanes<Lane>, Interruption> {
        unreachable!("{PACKED}")
    }

    fn write(&mut self, _: Place, _: &[Lane]) -> Result<(), Interruption> {
        unreachable!("{PACKED}")
    }

    fn load(&mut self, _: Access<&[Lane]>, _: u32) -> Result<[Lanes<Lane>; 2], Interruption> {
        unreachable!("{PACKED}")
    }

    fn store(
        &mut self,
        _: Access<&[Lane]>,
        _: &[Lane],
        _: Option<&[Lane]>,
    ) -> Result<(), Interruption> {
        unreachable!("{PACKED}")
    }

    fn jump(&mut self, _: Lane, _: Lane) {
        unreachable!("no routine jumps")
    }

    fn any(&mut self, _: Choice, _: &[Lane]) -> Lanes<Lane> {
        unreachable!("only a meaning chooses")
    }

    fn in_bounds(&mut self, _: Lane, _: Lane) -> Lane {
        unreachable!("no routine knows of objects")
    }

    fn allocate(&mut self, _: u64, _: u64) -> Result<Lane, Interruption> {
        unreachable!("no routine knows of objects")
    }
}

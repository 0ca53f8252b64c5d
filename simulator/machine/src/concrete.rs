//! A processor and its memory, as the state that a meaning runs on.

use svesim_lanes::{Fpcr, Granule, Host, Nzcv, Predicate, Vector, vector};
use svesim_meaning::{
    Access, Bits, Call, Choice, Failure, Lanes, Packed, Place, Shape, State, reinterpret,
};
use svesim_memory::{Content, Ending, Memory, Stop};

use crate::Cpu;
use crate::definition::system;

type Lane = Host<u128>;

/// What an instruction runs on, whether its graph is expanded or compiled.
pub struct Concrete<'a> {
    pub cpu: &'a mut Cpu,
    pub memory: &'a mut Memory,
    /// Where the instruction has jumped to.
    pub target: Option<u64>,
}

impl<'a> Concrete<'a> {
    pub fn new(cpu: &'a mut Cpu, memory: &'a mut Memory) -> Self {
        Concrete { cpu, memory, target: None }
    }
}

impl Cpu {
    fn predicate(&self, n: u8) -> &Predicate {
        if n == Place::FFR { &self.ffr } else { self.p(n) }
    }

    fn set_predicate(&mut self, n: u8, value: Predicate) {
        if n == Place::FFR { self.ffr = value } else { self.set_p(n, value) }
    }

    /// A place that is neither a vector nor a predicate.
    fn scalar(&self, place: Place) -> u128 {
        match place {
            Place::X(n) => self.x(n).into(),
            Place::Flag(flag) => (self.nzcv.bits() >> (3 - flag) & 1).into(),
            system::FPCR => self.fpcr.0.into(),
            system::SVCR => self.svcr().into(),
            system::DCZID => (self.zero_block / 4).ilog2().into(),
            system::TPIDR => self.tpidr.into(),
            system::TPIDR2 => self.tpidr2.into(),
            system::HAS_KEYS => self.keys.is_some().into(),
            system::KEYS => self.keys.unwrap_or(0).into(),
            system::MONITOR => self.exclusive.map_or(0, |address| u128::from(address) | 1 << 64),
            _ => unreachable!("no instruction reads {place:?}"),
        }
    }

    fn set_scalar(&mut self, place: Place, value: u128) {
        match place {
            Place::X(n) => self.set_x(n, value as u64),
            Place::Flag(flag) => {
                let others = self.nzcv.bits() & !(8 >> flag);
                self.nzcv = Nzcv::from_bits(others | (value as u8) << (3 - flag));
            }
            system::FPCR => self.fpcr = Fpcr(value as u32),
            system::TPIDR => (self.tpidr, self.has_written_tpidr) = (value as u64, true),
            system::TPIDR2 => self.tpidr2 = value as u64,
            system::MONITOR => self.exclusive = (value >> 64 == 1).then_some(value as u64),
            _ => unreachable!("no instruction writes {place:?}"),
        }
    }
}

fn stop_for(failure: &Failure) -> Stop {
    match failure {
        Failure::Undefined(what) => Stop::Undefined(what.to_string()),
        Failure::Trap => Stop::Ended(Ending::Trap),
        Failure::Unmodelled(what) => Stop::Unsupported(what.to_string()),
    }
}

fn content(bits: u32) -> Content {
    Content::Integer(bits.min(64) as u8)
}

/// The active lanes, with their addresses.
fn places(access: Access<&[Lane]>, bytes: usize) -> impl Iterator<Item = (usize, u64)> {
    let address = move |lane: usize| match access.addresses {
        [first] => (first.value as u64).wrapping_add((lane * bytes) as u64),
        each => each[lane].value as u64,
    };
    let is_active = move |&lane: &usize| access.mask[lane.min(access.mask.len() - 1)].value == 1;
    let lanes = access.mask.len().max(access.addresses.len());
    (0..lanes).filter(is_active).map(move |lane| (lane, address(lane)))
}

/// The bytes of a lane in ZA.
fn in_za(offsets: &[Lane], bits: u32, lane: usize) -> std::ops::Range<usize> {
    let bytes = bits as usize / 8;
    let start = match offsets {
        [first] => first.value as usize + lane * bytes,
        each => each[lane].value as usize,
    };
    start..start + bytes
}

impl State<Lane> for Concrete<'_> {
    type Stop = Box<Stop>;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<Lane>, Box<Stop>> {
        let whole: Vec<_> = match place {
            Place::Z(n) => {
                let granules = self.cpu.z(n).iter();
                granules.map(|it| Lane::constant(128, u128::from_le_bytes(it.get()))).collect()
            }
            Place::Zt0 => {
                self.cpu.za.zt0.map(|it| Lane::constant(128, u128::from_le_bytes(it))).into()
            }
            Place::P(n, size) => {
                let lanes = 0..self.cpu.vl().lanes(size);
                lanes.map(|lane| Lane::truth(self.cpu.predicate(n).get(size, lane))).collect()
            }
            _ => vec![Lane::constant(128, self.cpu.scalar(place))],
        };
        Ok(reinterpret(&whole, bits, lanes))
    }

    fn write(&mut self, place: Place, value: &[Lane]) -> Result<(), Box<Stop>> {
        let vl = self.cpu.vl();
        match place {
            Place::Z(n) => {
                let granules = reinterpret(value, 128, vl.granules());
                let pairs = self.cpu.z(n).iter().zip(granules);
                pairs.for_each(|(to, from)| to.set(from.value.to_le_bytes()));
            }
            Place::Zt0 => {
                let granules = reinterpret(value, 128, 4);
                self.cpu.za.zt0 = std::array::from_fn(|at| granules[at].value.to_le_bytes());
            }
            Place::P(n, size) => {
                let lanes = reinterpret(value, 1, vl.lanes(size));
                self.cpu.set_predicate(n, Predicate::from_fn(size, vl, |at| lanes[at].value == 1));
            }
            _ => self.cpu.set_scalar(place, reinterpret(value, 128, 1)[0].value),
        }
        Ok(())
    }

    fn read_za(
        &mut self,
        offsets: &[Lane],
        bits: u32,
        lanes: usize,
    ) -> Result<Lanes<Lane>, Box<Stop>> {
        let read = |lane| {
            let (mut bytes, place) = ([0; 16], in_za(offsets, bits, lane));
            bytes[..place.len()].copy_from_slice(&self.cpu.za.bytes()[place]);
            Lane::constant(bits, u128::from_le_bytes(bytes))
        };
        Ok((0..lanes).map(read).collect())
    }

    fn write_za(&mut self, offsets: &[Lane], value: &[Lane]) -> Result<(), Box<Stop>> {
        for (lane, value) in value.iter().enumerate() {
            let to = &mut self.cpu.za.bytes_mut()[in_za(offsets, value.width(), lane)];
            to.copy_from_slice(&value.value.to_le_bytes()[..to.len()]);
        }
        Ok(())
    }

    fn call(&mut self, call: Call, operands: &[Lane]) -> Lane {
        call.of(operands, self.cpu.fpcr)
    }

    fn load(&mut self, access: Access<&[Lane]>, bits: u32) -> Result<[Lanes<Lane>; 2], Box<Stop>> {
        let (length, lanes) = (bits as usize / 8, access.mask.len().max(access.addresses.len()));
        let mut loaded = vec![Lane::constant(bits, 0); lanes];
        for (lane, address) in places(access, length) {
            let mut bytes = [0; 16];
            self.memory.read(address, &mut bytes[..length], content(bits))?;
            loaded[lane] = Lane::constant(bits, u128::from_le_bytes(bytes));
        }
        Ok([loaded, vec![Lane::constant(2, 0); lanes]])
    }

    fn store(
        &mut self,
        access: Access<&[Lane]>,
        value: &[Lane],
        _: Option<&[Lane]>,
    ) -> Result<(), Box<Stop>> {
        let length = value[0].width() as usize / 8;
        for (lane, address) in places(access, length) {
            self.memory.write(address, &value[lane].value.to_le_bytes()[..length])?;
        }
        Ok(())
    }

    fn fail(&mut self, when: Lane, failure: &Failure) -> Result<(), Box<Stop>> {
        if when.value == 1 { Err(stop_for(failure).into()) } else { Ok(()) }
    }

    fn jump(&mut self, condition: Lane, target: Lane) {
        if condition.value == 1 {
            self.target = Some(target.value as u64);
        }
    }

    fn any(&mut self, _: Choice, usual: &[Lane]) -> Lanes<Lane> {
        usual.to_vec()
    }

    fn in_bounds(&mut self, _: Lane, _: Lane) -> Lane {
        unreachable!("only IR has objects")
    }

    fn allocate(&mut self, _: u64, _: u64) -> Result<Lane, Box<Stop>> {
        unreachable!("only IR has objects")
    }
}

/// Meanings read and write a vector in lanes that fill their elements, a predicate in truth values,
/// and any other place as one lane.
impl Packed for Concrete<'_> {
    #[inline]
    fn fpcr(&self) -> Fpcr {
        self.cpu.fpcr
    }

    #[inline]
    fn read_packed(
        &mut self,
        place: Place,
        shape: Shape,
        to: &mut [Granule],
    ) -> Result<(), Box<Stop>> {
        let to = vector::cells(to);
        match place {
            Place::Z(n) => vector::copy(to, self.cpu.z(n)),
            Place::Zt0 => vector::copy(to, vector::cells(&mut self.cpu.za.zt0)),
            Place::P(n, size) => self.cpu.predicate(n).to_mask(size, to),
            _ => shape.set(to, 0, Lane::constant(shape.bits, self.cpu.scalar(place)).value),
        }
        Ok(())
    }

    #[inline]
    fn write_packed(&mut self, place: Place, shape: Shape, from: &Vector) -> Result<(), Box<Stop>> {
        match place {
            Place::Z(n) if shape.lanes == 1 => self.cpu.set_v(n, shape.get(from, 0).value),
            Place::Z(n) if from.len() == 1 => self.cpu.set_granule(n, from[0].get()),
            Place::Z(n) => {
                vector::copy(self.cpu.z(n), from);
                self.cpu.z(n)[from.len()..].iter().for_each(|granule| granule.set([0; 16]));
            }
            Place::Zt0 => vector::copy(vector::cells(&mut self.cpu.za.zt0), from),
            Place::P(n, size) => {
                let written = Predicate::first(size, shape.lanes);
                self.cpu.set_predicate(n, Predicate::from_mask(size, from) & written);
            }
            _ => self.cpu.set_scalar(place, shape.get(from, 0).value),
        }
        Ok(())
    }

    #[inline]
    fn plain_za(&mut self) -> Option<&mut [u8]> {
        Some(self.cpu.za.bytes_mut())
    }

    fn load_bytes(&mut self, address: u64, bits: u32, to: &mut [u8]) -> Result<(), Box<Stop>> {
        self.memory.read(address, to, content(bits))?;
        Ok(())
    }

    fn store_bytes(&mut self, address: u64, _: u32, from: &[u8]) -> Result<(), Box<Stop>> {
        Ok(self.memory.write(address, from)?)
    }
}

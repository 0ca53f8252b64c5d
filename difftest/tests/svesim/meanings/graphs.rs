//! Runs a [`Meaning`] on host integers.

use std::collections::HashMap;

use svesim_interp::meaning::{Edge, Exit, Leaf, Meaning};
use svesim_lanes::{Fpcr, Host};
use svesim_meaning::{Access, Bits, Call, Choice, Failure, Lanes, Place, State, reinterpret};
use svesim_memory::{Content, Memory, STACK_TOP};

pub type Lane = Host<u128>;

/// A value and its shadow.
pub type Shadowed = [Lanes<Lane>; 2];

pub const POISON: u8 = 1;
pub const UNDEF: u8 = 2;

pub struct Runner<'a> {
    pub memory: &'a mut Memory,
    pub is_source: bool,
    /// Whether what may be anything is zero, and not its usual value.
    pub takes_zeros: bool,
    pub has_frozen: bool,
    pub segments_left: usize,
    pub stack: u64,
    pub places: HashMap<Place, Lanes<Lane>>,
    /// The bytes of ZA and ZT0. Each grows when it is new.
    pub state: [Vec<u8>; 2],
}

impl<'a> Runner<'a> {
    pub fn new(memory: &'a mut Memory, is_source: bool, takes_zeros: bool) -> Self {
        let (has_frozen, places, state) = Default::default();
        Self {
            memory,
            is_source,
            takes_zeros,
            has_frozen,
            segments_left: 4000,
            stack: STACK_TOP,
            places,
            state,
        }
    }

    fn get(&self, leaf: &Leaf) -> Shadowed {
        [Place::Value(leaf.place), Place::Shadow(leaf.place)].map(|it| self.places[&it].clone())
    }

    fn set(&mut self, leaf: &Leaf, [value, shadow]: Shadowed) {
        assert_eq!((value.len(), value[0].width()), (leaf.shape.lanes, leaf.shape.lane.bits()));
        self.places
            .extend([(Place::Value(leaf.place), value), (Place::Shadow(leaf.place), shadow)]);
    }

    pub fn enter(
        &mut self,
        meaning: &Meaning,
        index: usize,
        args: Vec<Shadowed>,
    ) -> Result<Vec<Shadowed>, Failure> {
        let (function, mut at) = (&meaning.functions[index], 0);
        let (outer, stack) = (std::mem::take(&mut self.places), self.stack);
        function.params.iter().zip(args).for_each(|(param, arg)| self.set(param, arg));
        loop {
            let left = self.segments_left.checked_sub(1);
            self.segments_left = left.ok_or(Failure::Unmodelled("a long run".into()))?;
            let segment = &function.segments[at];
            segment.graph.expand(self)?;
            let word = |leaf| self.get(leaf)[0][0].value;
            let Edge { segment, copies } = match &segment.exit {
                Exit::Branch { condition, if_true, .. } if word(condition) != 0 => if_true,
                Exit::Jump(edge) | Exit::Branch { if_false: edge, .. } => edge,
                Exit::Switch { value, cases, default } => {
                    cases.iter().find(|it| word(value) == it.0.into()).map_or(default, |it| &it.1)
                }
                Exit::Call { callee, args, results } => {
                    let args = args.iter().map(|it| self.get(it)).collect();
                    // Calls nest on the host's stack.
                    self.segments_left = self.segments_left.saturating_sub(40);
                    let values = self.enter(meaning, *callee, args)?;
                    results.iter().zip(values).for_each(|(result, it)| self.set(result, it));
                    at += 1;
                    continue;
                }
                Exit::Return(leaves) => {
                    let values = leaves.iter().map(|it| self.get(it)).collect();
                    (self.places, self.stack) = (outer, stack);
                    self.memory.release(stack);
                    return Ok(values);
                }
                Exit::Stop(failure) => return Err(failure.clone()),
            };
            copies.iter().for_each(|(to, from)| self.set(to, self.get(from)));
            at = *segment;
        }
    }
}

fn fault<T>(_: T) -> Failure {
    Failure::Undefined("faults".into())
}

/// The active lanes, with their addresses.
fn active(access: Access<&[Lane]>, bytes: usize) -> Result<Vec<(usize, u64)>, Failure> {
    let lanes = (0..access.mask.len()).filter(|&lane| access.mask[lane].value != 0);
    let place = |lane: usize| {
        let (start, offset) = match access.addresses {
            [first] => (first.value as u64, (lane * bytes) as u64),
            each => (each[lane].value as u64, 0),
        };
        start
            .is_multiple_of(access.align)
            .then_some((lane, start.wrapping_add(offset)))
            .ok_or(fault(()))
    };
    lanes.map(place).collect()
}

fn lanes_of(bytes: &[u8], bits: u32, lanes: usize) -> Lanes<Lane> {
    reinterpret(&Vec::from_iter(bytes.iter().map(|&it| Lane::new(8, it.into()))), bits, lanes)
}

fn bytes_of(lanes: &[Lane], count: usize) -> Vec<u8> {
    reinterpret(lanes, 8, count).iter().map(|it| it.value as u8).collect()
}

/// Where each byte of some lanes lies in ZA.
fn za_bytes(offsets: &[Lane], bits: u32, lanes: usize) -> impl Iterator<Item = usize> {
    let each = lanes / offsets.len() * bits as usize / 8;
    offsets.iter().flat_map(move |it| (it.value as usize..).take(each))
}

impl State<Lane> for Runner<'_> {
    type Stop = Failure;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<Lane>, Failure> {
        if place == Place::IsSource {
            return Ok(vec![Lane::truth(self.is_source)]);
        }
        if place == Place::Zt0 {
            return Ok(lanes_of(&self.state[1], bits, lanes));
        }
        let value = self.places.get(&place).unwrap_or_else(|| panic!("{place:?} is not written"));
        assert_eq!((value.len(), value[0].width()), (lanes, bits));
        Ok(value.clone())
    }

    fn write(&mut self, place: Place, value: &[Lane]) -> Result<(), Failure> {
        match place {
            Place::Zt0 => self.state[1] = bytes_of(value, 64),
            _ => _ = self.places.insert(place, value.to_vec()),
        }
        Ok(())
    }

    fn read_za(
        &mut self,
        offsets: &[Lane],
        bits: u32,
        lanes: usize,
    ) -> Result<Lanes<Lane>, Failure> {
        let bytes = za_bytes(offsets, bits, lanes).map(|at| self.state[0][at]);
        Ok(lanes_of(&Vec::from_iter(bytes), bits, lanes))
    }

    fn write_za(&mut self, offsets: &[Lane], value: &[Lane]) -> Result<(), Failure> {
        let (za, bits) = (&mut self.state[0], value[0].width());
        let bytes = bytes_of(value, value.len() * bits as usize / 8);
        za.resize(za.len().max(bytes.len()), 0);
        za_bytes(offsets, bits, value.len()).zip(bytes).for_each(|(at, byte)| za[at] = byte);
        Ok(())
    }

    fn call(&mut self, call: Call, operands: &[Lane]) -> Lane {
        call.of(operands, Fpcr::DEFAULT)
    }

    fn load(&mut self, access: Access<&[Lane]>, bits: u32) -> Result<Shadowed, Failure> {
        let size = bits as usize / 8;
        let mut lanes = [bits, 2].map(|bits| vec![Lane::new(bits, 0); access.mask.len()]);
        for (lane, address) in active(access, size)? {
            let (mut bytes, shadows) = ([0; 16], &mut [0; 16][..size]);
            self.memory.read(address, &mut bytes[..size], Content::Integer(8)).map_err(fault)?;
            self.memory.read_shadow(address, shadows);
            let shadow = match shadows.iter().fold(0, |all, one| all | one) {
                UNDEF if !shadows.contains(&0) => UNDEF,
                UNDEF if self.is_source => 0,
                all => all.min(POISON),
            };
            lanes[0][lane] = Lane::new(bits, u128::from_le_bytes(bytes));
            lanes[1][lane] = Lane::new(2, shadow.into());
        }
        Ok(lanes)
    }

    fn store(
        &mut self,
        access: Access<&[Lane]>,
        value: &[Lane],
        shadow: Option<&[Lane]>,
    ) -> Result<(), Failure> {
        let size = value[0].width() as usize / 8;
        for (lane, address) in active(access, size)? {
            self.memory.write(address, &value[lane].value.to_le_bytes()[..size]).map_err(fault)?;
            self.memory
                .write_shadow(address, &vec![shadow.map_or(0, |it| it[lane].value as u8); size]);
        }
        Ok(())
    }

    fn fail(&mut self, when: Lane, failure: &Failure) -> Result<(), Failure> {
        if when.value == 0 { Ok(()) } else { Err(failure.clone()) }
    }

    fn jump(&mut self, _: Lane, _: Lane) {
        panic!("IR leaves a segment by its exit");
    }

    fn any(&mut self, choice: Choice, usual: &[Lane]) -> Lanes<Lane> {
        self.has_frozen |= choice == Choice::Freeze;
        let is_zero = self.takes_zeros && choice == Choice::Freeze;
        usual.iter().map(|&it| if is_zero { it.like(0) } else { it }).collect()
    }

    fn in_bounds(&mut self, a: Lane, b: Lane) -> Lane {
        Lane::truth(self.memory.in_bounds(a.value as u64, b.value as u64))
    }

    /// Where the interpreter puts it.
    fn allocate(&mut self, bytes: u64, align: u64) -> Result<Lane, Failure> {
        self.stack = (self.stack - bytes - 4096) & !(align - 1);
        self.memory.allocate(self.stack..self.stack + bytes);
        self.memory.fill(self.stack, 0, UNDEF, bytes).map_err(fault)?;
        Ok(Lane::new(64, self.stack.into()))
    }
}

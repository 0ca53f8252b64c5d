//! Runs one graph on a state of terms.

use svesim_lanes::{Bits, ElementSize, VectorLength};
use svesim_machine::system;
use svesim_meaning::{Access, Call, Choice, Failure, Graph, Place};
use svesim_solver::Solver;
use svesim_terms::{Bounds, Term, float};

use crate::Stop;
use crate::lane::{Lane, POISON, any};
use crate::memory::{Address, Byte, Contents};
use crate::objects::{Found, Object, Owner, Region};
use crate::state::{State, reshaped};
use crate::walker::{Code, Touch, Walker};
use crate::world::World;
use crate::za::Array;

/// The largest constant that may be read at an index that is not known.
const LARGEST_TABLE: u64 = 1 << 12;
const ANY_PLACE: &str = "an index that may lead anywhere in ZA";

pub struct Step<'s, 'a, 'w> {
    pub walker: &'s mut Walker<'a>,
    pub world: &'s mut World<'w>,
    pub solver: &'s mut Solver,
    pub state: &'s mut State,
    /// The call that values of IR belong to.
    pub call: usize,
    /// Of the registers of machine code.
    pub vl: VectorLength,
    /// Each with its condition.
    pub jumps: Vec<(Term, Term)>,
}

/// Why a graph has not run to its end.
pub enum Break {
    /// No run gets further.
    Ended,
    Stop(Stop),
}

/// One way in which one lane of an access may lie.
struct Part {
    lane: usize,
    when: Term,
    address: Address,
    object: Object,
}

impl Step<'_, '_, '_> {
    /// Gives whether any run gets to the end.
    pub fn run(&mut self, graph: &Graph) -> Result<bool, Stop> {
        match graph.expand(self) {
            Err(Break::Stop(stop)) => Err(stop),
            ending => Ok(ending.is_ok()),
        }
    }

    fn unmodelled(&mut self, what: String) -> Break {
        self.walker.fail(self.state, Term::truth(true), &Failure::Unmodelled(what.into()));
        Break::Ended
    }

    fn go_on(&mut self) -> Result<(), Break> {
        self.solver.spend(1).map_err(|halt| Break::Stop(halt.into()))
    }

    fn spend_on(&mut self, places: &[Vec<(Term, usize)>]) -> Result<(), Break> {
        let count = places.iter().map(Vec::len).sum::<usize>() as u64;
        self.solver.spend(count).map_err(|halt| Break::Stop(halt.into()))
    }

    fn find(&mut self, address: Term) -> Result<Vec<Found>, String> {
        self.world.finder(self.walker.code.is_source).find(address)
    }

    /// Whether a target of IR claims more alignment than a global states. Ours has it by chance.
    fn over_aligns(&self, object: Object, align: u64) -> bool {
        let Code { engine, is_source, .. } = *self.walker.code;
        let stated = || {
            let name = engine.side.symbol_at(object.base.known()? as u64, true)?;
            engine.file.module()?.global(name)?.align
        };
        !is_source && align > 1 && stated().is_some_and(|it| it < align)
    }

    /// Finds where the lanes lie, and notes that they are touched.
    fn parts(
        &mut self,
        access: Access<&[Term]>,
        bytes: usize,
        writes: bool,
    ) -> Result<Vec<Part>, Break> {
        let lanes = access.mask.len().max(access.addresses.len());
        let mask = |lane: usize| access.mask[lane.min(access.mask.len() - 1)];
        let mut parts = Vec::new();
        for (first, &address) in access.addresses.iter().enumerate() {
            let lanes = if access.addresses.len() == 1 { 0..lanes } else { first..first + 1 };
            if lanes.clone().all(|it| mask(it).is_false()) {
                continue;
            }
            let is_misaligned = (address & (access.align - 1)).differs(0);
            if !is_misaligned.is_false() {
                let failure = Failure::Undefined("makes an access that lacks its alignment".into());
                self.walker.fail(
                    self.state,
                    any(lanes.clone().map(mask)) & is_misaligned,
                    &failure,
                );
            }
            for (way, address, object) in
                self.find(address).map_err(|what| self.unmodelled(what))?
            {
                if self.over_aligns(object, access.align) {
                    return Err(
                        self.unmodelled("an access that is more aligned than its global".into())
                    );
                }
                let start = Address::of(address);
                let part = |lane| Part {
                    lane,
                    when: way & mask(lane),
                    address: start.plus((lane - first) * bytes),
                    object,
                };
                parts.extend(lanes.clone().map(part).filter(|it| !it.when.is_false()));
            }
        }
        let guard = self.walker.context & self.state.guard;
        let touch = |&Part { when, address, object, .. }: &Part| Touch {
            guard,
            mask: when,
            address,
            bytes,
            object,
            writes,
        };
        self.walker.log.touches.extend(parts.iter().map(touch));
        self.go_on().map(|()| parts)
    }

    fn constant_byte(&mut self, index: usize, at: Address) -> Result<Lane, Break> {
        let region = &self.walker.code.engine.side.regions[index];
        let (start, is_source) = (region.addresses.start, self.walker.code.is_source);
        let byte = |offset: u64| {
            let of = |bytes: &[u8]| bytes.get(offset as usize).copied().unwrap_or(0);
            // Zero is one value of undef, and poison covers them all.
            let is_poison = of(&region.shadow) == svesim_memory::POISON
                || of(&region.shadow) != 0 && !is_source;
            let shadow = Term::constant(2, if is_poison { POISON } else { 0 });
            Lane { value: Term::constant(8, of(&region.bytes).into()), shadow }
        };
        let size = region.addresses.end - start;
        match (at.offset as u64).wrapping_sub(start) {
            offset if at.stem.is_false() && offset < size => return Ok(byte(offset)),
            _ if size > LARGEST_TABLE => {
                return Err(self.unmodelled(format!("an index into {}", region.name)));
            }
            _ => {}
        }
        let name = self.world.names.fresh_name();
        let around = self.world.any_memory(name, 0);
        self.world.objects.carried.insert(around[0]);
        let table = self.walker.constants.entry(index).or_insert_with(|| {
            let (mut table, first) =
                (Contents::new(around, 0), Address::of(Term::constant(64, start.into())));
            for offset in 0..size {
                let stored =
                    Byte { is_written: Term::truth(true), lane: byte(offset), is_first: true };
                table.write(first.plus(offset as usize), stored);
            }
            table
        });
        Ok(table.read(at))
    }
}

impl svesim_meaning::State<Term> for Step<'_, '_, '_> {
    type Stop = Break;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Vec<Term>, Break> {
        self.go_on()?;
        let key = match place {
            Place::IsSource => return Ok(vec![Term::truth(self.walker.code.is_source)]),
            system::FPCR => return Ok(vec![Term::constant(bits, 0)]),
            Place::Zt0 | system::SVCR | system::TPIDR2 => (0, place),
            Place::System(name) => return Err(self.unmodelled(format!("a read of {name}"))),
            Place::P(n, size) => {
                let all = self
                    .state
                    .get((0, Place::P(n, ElementSize::B)), self.world)
                    .expect("it has junk");
                return Ok(reshaped(
                    &Vec::from_iter(all.iter().copied().step_by(size.bytes())),
                    bits,
                    lanes,
                ));
            }
            _ => (self.call, place),
        };
        match self.state.get(key, self.world) {
            Some(whole) => Ok(reshaped(&whole, bits, lanes)),
            None => {
                Err(self.unmodelled("a value that is not defined on every path to its use".into()))
            }
        }
    }

    fn write(&mut self, place: Place, value: &[Term]) -> Result<(), Break> {
        let (place, lanes) = match place {
            Place::Zt0 | system::TPIDR2 => {
                self.state.places.insert((0, place), value.into());
                return self.go_on();
            }
            Place::System(name) => return Err(self.unmodelled(format!("a write to {name}"))),
            Place::P(n, size) => {
                let (lanes, clear) = (reshaped(value, 1, self.vl.lanes(size)), Term::truth(false));
                let bit = |at: usize| {
                    if at.is_multiple_of(size.bytes()) { lanes[at / size.bytes()] } else { clear }
                };
                (Place::P(n, ElementSize::B), (0..self.vl.bytes()).map(bit).collect())
            }
            _ => (place, value.to_vec()),
        };
        self.state.places.insert((self.call, place), lanes.into());
        self.go_on()
    }

    fn read_za(&mut self, offsets: &[Term], bits: u32, lanes: usize) -> Result<Vec<Term>, Break> {
        let mut array = Array::new(self.state, bits);
        let Some(places) = array.places(offsets, lanes, self.world) else {
            return Err(self.unmodelled(ANY_PLACE.into()));
        };
        let lane = |places: &Vec<(Term, usize)>| {
            let each = places.iter().map(|&(when, at)| (when, *array.lane(at, self.world)));
            let chosen = each.reduce(|other, (when, it)| (when, when.choose(it, other.1)));
            chosen.map_or(Term::constant(bits, 0), |it| it.1)
        };
        let lanes = places.iter().map(lane).collect();
        self.spend_on(&places).map(|()| lanes)
    }

    fn write_za(&mut self, offsets: &[Term], value: &[Term]) -> Result<(), Break> {
        let mut array = Array::new(self.state, value[0].width());
        let Some(places) = array.places(offsets, value.len(), self.world) else {
            return Err(self.unmodelled(ANY_PLACE.into()));
        };
        for (places, &new) in places.iter().zip(value) {
            for &(when, at) in places {
                let lane = array.lane(at, self.world);
                *lane = when.choose(new, *lane);
            }
        }
        array.store();
        self.spend_on(&places)
    }

    fn call(&mut self, call: Call, operands: &[Term]) -> Term {
        let result = float::call(call, operands);
        if !self.walker.code.is_source && self.walker.code.engine.ir().is_none() {
            self.world.choices.note_result(result);
        }
        result
    }

    fn load(&mut self, access: Access<&[Term]>, bits: u32) -> Result<[Vec<Term>; 2], Break> {
        let mut lanes = vec![
            Lane::from(Term::constant(bits, 0));
            access.mask.len().max(access.addresses.len())
        ];
        for Part { lane, when, address, object } in self.parts(access, bits as usize / 8, false)? {
            let byte = |at| match object.region {
                Region::Constant(index) => self.constant_byte(index, address.plus(at)),
                region => Ok(self.state.contents(region, self.world).read(address.plus(at))),
            };
            let bytes = (0..bits as usize / 8).map(byte).collect::<Result<Vec<_>, _>>()?;
            let mut loaded = Lane::of_bytes(&bytes, self.walker.code.is_source);
            // A loader moves the addresses in constants too, such as those of the GOT.
            if let (Region::Constant(_), Some(value), 64) =
                (object.region, loaded.value.known(), bits)
            {
                let finder = self.world.finder(self.walker.code.is_source);
                if finder.engine.ir().is_none() && finder.region_at(value as u64).is_some() {
                    loaded.value = loaded.value + finder.displacement;
                }
            }
            lanes[lane] = Lane::choose(when, loaded, lanes[lane]);
            self.go_on()?;
        }
        Ok([lanes.iter().map(|it| it.value).collect(), lanes.iter().map(|it| it.shadow).collect()])
    }

    fn store(
        &mut self,
        access: Access<&[Term]>,
        value: &[Term],
        shadow: Option<&[Term]>,
    ) -> Result<(), Break> {
        let bytes = value[0].width() as usize / 8;
        for Part { lane, when, address, object } in self.parts(access, bytes, true)? {
            if object.owner == (Owner::Global { is_writable: false }) {
                self.walker.fail(
                    self.state,
                    when,
                    &Failure::Undefined("writes to a constant".into()),
                );
                continue;
            }
            let shadow = shadow.map_or(Term::constant(2, 0), |it| it[lane.min(it.len() - 1)]);
            let contents = self.state.contents(object.region, self.world);
            for at in 0..bytes {
                let lane = Lane { value: value[lane].extract(8 * at as u32, 8), shadow };
                contents
                    .write(address.plus(at), Byte { is_written: when, lane, is_first: at == 0 });
            }
        }
        self.go_on()
    }

    fn fail(&mut self, when: Term, failure: &Failure) -> Result<(), Break> {
        self.walker.fail(self.state, when, failure);
        if self.state.guard.is_false() { Err(Break::Ended) } else { Ok(()) }
    }

    fn jump(&mut self, condition: Term, target: Term) {
        self.jumps.push((condition, target));
    }

    fn any(&mut self, choice: Choice, usual: &[Term]) -> Vec<Term> {
        self.world.choices.choose(choice, usual, self.walker.code.is_source, self.world.names)
    }

    fn in_bounds(&mut self, a: Term, b: Term) -> Term {
        match self.find(a) {
            Ok(ways) => any(ways
                .into_iter()
                .map(|(when, at, it)| when & it.holds(at, 0) & it.holds(b - a + at, 0))),
            // That gives a source fewer ways to go wrong, and a target more.
            Err(_) => Term::truth(self.walker.code.is_source),
        }
    }

    fn derives(&mut self, from: Term, to: Term) {
        let strays = self.world.finder(self.walker.code.is_source).are_apart(from, to, false);
        let failure = Failure::Unmodelled("an offset that may lead to another object".into());
        self.walker.fail(self.state, strays, &failure);
    }

    fn allocate(&mut self, bytes: u64, align: u64) -> Result<Term, Break> {
        let (name, World { names, objects, .. }) =
            (self.world.names.fresh_name(), &mut *self.world);
        let base = names.within(name, 64, Bounds::masked((!(align - 1)).into()));
        objects.add(base, (Region::Alloca(base), Owner::Own), Some(bytes), names);
        Ok(base)
    }
}

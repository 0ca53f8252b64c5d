//! Poison, undef and open values in the source's reading of a statement.
//!
//! The machine keeps no shadows. So while a live register has unknown bits, the instructions that
//! read it are run from their meanings, on values that say which of their bits are unknown.

use svesim_interp::shadow;
use svesim_lanes::bits::ones;
use svesim_lanes::{Bits, Host, Primitive};
use svesim_machine::{Concrete, Cpu};
use svesim_meaning::{Access, Call, Choice, Failure, Graph, Lanes, Place, State};
use svesim_memory::{Memory, Stop};

use super::flow;
use super::registers::Registers;

type Word = Host<u128>;

#[derive(Clone, Copy)]
struct Partial {
    word: Word,
    unknown: u128,
}

svesim_lanes::operators!(Partial);

impl Partial {
    fn new(word: Word, unknown: u128) -> Self {
        Self { word, unknown: unknown & ones(word.width()) }
    }

    fn mask(self) -> Word {
        Word::constant(self.width(), self.unknown)
    }
}

impl Bits for Partial {
    fn constant(bits: u32, value: u128) -> Self {
        Self::new(Word::constant(bits, value), 0)
    }

    fn width(self) -> u32 {
        self.word.width()
    }

    fn primitive(self, operation: Primitive, other: Self) -> Self {
        let any = self.unknown | other.unknown;
        let may_be_one = |it: Self| it.word.value | it.unknown;
        let may_be_zero = |it: Self| !it.word.value | it.unknown;
        let unknown = match operation {
            _ if any == 0 => 0,
            Primitive::And => any & may_be_one(self) & may_be_one(other),
            Primitive::Or => any & may_be_zero(self) & may_be_zero(other),
            Primitive::Xor => any,
            // A carry goes only upwards.
            Primitive::Add | Primitive::Sub | Primitive::Mul => any | any.wrapping_neg(),
            Primitive::Shl | Primitive::Lshr | Primitive::Ashr if other.unknown == 0 => {
                self.mask().primitive(operation, other.word).value
            }
            _ => u128::MAX,
        };
        Self::new(self.word.primitive(operation, other.word), unknown)
    }

    fn choose(self, a: Self, b: Self) -> Self {
        match (self.unknown, self.word.value) {
            (0, 0) => b,
            (0, _) => a,
            _ => Self::new(
                self.word.choose(a.word, b.word),
                a.unknown | b.unknown | a.word.value ^ b.word.value,
            ),
        }
    }

    fn extract(self, low: u32, bits: u32) -> Self {
        Self::new(self.word.extract(low, bits), self.unknown >> low)
    }

    fn extend(self, bits: u32, signed: bool) -> Self {
        Self::new(self.word.extend(bits, signed), self.mask().extend(bits, signed).value)
    }

    fn known(self) -> Option<u128> {
        (self.unknown == 0).then_some(self.word.value)
    }
}

/// Which bits of the processor are unknown.
pub(super) struct Unknown {
    /// Its registers hold ones for those bits.
    pub masks: Box<Cpu>,
    /// No other register has any.
    pub registers: Registers,
    pub in_za: bool,
    /// The shadows that they come from, ORed together.
    pub cause: u8,
}

impl Unknown {
    pub fn new(cpu: &Cpu) -> Self {
        let mut masks = Box::new(Cpu::new(cpu.vl()));
        masks.configure(cpu.mode(), [cpu.vl(), cpu.svl()]);
        Self { masks, registers: Registers::NONE, in_za: false, cause: 0 }
    }

    /// After the machine has run an instruction that read nothing unknown.
    pub fn settle(&mut self, written: Registers, cpu: &Cpu) {
        let unknown = self.registers & written;
        if self.masks.mode() != cpu.mode() {
            self.masks.configure(cpu.mode(), [cpu.vl(), cpu.svl()]);
        }
        self.registers = self.registers - written;
        for register in unknown.iter() {
            // It may have set only some of the flags.
            if !self.registers.meets(register) {
                register.set_bytes(&mut self.masks, &[0; 256]);
            }
        }
        self.in_za &= cpu.za.is_enabled();
    }

    /// Runs an instruction, and gives the address that it jumps to, if any.
    pub fn run(
        &mut self,
        graph: &Graph,
        cpu: &mut Cpu,
        memory: &mut Memory,
    ) -> Result<Option<u64>, Stop> {
        if !self.in_za {
            self.masks.za.disable();
        }
        if cpu.za.is_enabled() {
            self.masks.za.enable(cpu.svl());
        }
        let mut state = Running { unknown: self, cpu, memory, target: None };
        graph.expand(&mut state).map_err(|stop| *stop)?;
        let target = state.target;
        let za = &self.masks.za;
        self.in_za = za.array.iter().chain(&za.zt0).any(|it| *it != [0; 16]) && za.is_enabled();
        target
            .map(|it| self.word(it, "branches on").map(|it| it.value as u64))
            .transpose()
            .map_err(|it| *it)
    }

    /// `action` is like "branches on".
    fn word(&self, value: Partial, action: &str) -> Result<Word, Box<Stop>> {
        match (value.unknown, self.cause & shadow::POISON) {
            (0, _) => Ok(value.word),
            (_, 0) => {
                Err(Stop::Undecided(format!("{action} a value that has several legal answers"))
                    .into())
            }
            _ => Err(Stop::Latent(format!("{action} poison")).into()),
        }
    }

    fn words(&self, values: &[Partial], action: &str) -> Result<Vec<Word>, Box<Stop>> {
        values.iter().map(|&it| self.word(it, action)).collect()
    }
}

struct Running<'a> {
    unknown: &'a mut Unknown,
    cpu: &'a mut Cpu,
    memory: &'a mut Memory,
    /// It is unknown if the condition is.
    target: Option<Partial>,
}

fn join(words: Lanes<Word>, masks: Lanes<Word>) -> Lanes<Partial> {
    words.into_iter().zip(masks).map(|(word, mask)| Partial::new(word, mask.value)).collect()
}

fn part(values: &[Partial]) -> (Lanes<Word>, Lanes<Word>) {
    values.iter().map(|it| (it.word, it.mask())).unzip()
}

impl Running<'_> {
    fn values(&mut self) -> Concrete<'_> {
        Concrete::new(self.cpu, self.memory)
    }

    fn masks(&mut self) -> Concrete<'_> {
        Concrete::new(&mut self.unknown.masks, self.memory)
    }

    /// The active lanes of an access, with their addresses.
    fn places(
        &self,
        access: Access<&[Partial]>,
        bytes: usize,
    ) -> Result<Vec<(usize, u64)>, Box<Stop>> {
        let mask = self.unknown.words(access.mask, "masks an access with")?;
        let lanes = 0..mask.len().max(access.addresses.len());
        let address = |lane: usize| {
            let (start, offset) = match access.addresses {
                [first] => (*first, lane * bytes),
                each => (each[lane], 0),
            };
            let start = self.unknown.word(start, "addresses memory with")?.value as u64;
            Ok((lane, start.wrapping_add(offset as u64)))
        };
        lanes.filter(|&lane| mask[lane.min(mask.len() - 1)].value == 1).map(address).collect()
    }
}

impl State<Partial> for Running<'_> {
    type Stop = Box<Stop>;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<Partial>, Box<Stop>> {
        let words = self.values().read(place, bits, lanes)?;
        match place == Place::Zt0 || self.unknown.registers.meets(flow::registers(place)) {
            true => Ok(join(words, self.masks().read(place, bits, lanes)?)),
            false => Ok(words.into_iter().map(|it| Partial::new(it, 0)).collect()),
        }
    }

    fn write(&mut self, place: Place, value: &[Partial]) -> Result<(), Box<Stop>> {
        let (words, masks) = part(value);
        if let Place::System(_) = place {
            self.unknown.words(value, "sets a system register to")?;
        } else {
            self.masks().write(place, &masks)?;
        }
        let (all, own) = (self.unknown.registers, flow::registers(place));
        self.unknown.registers =
            if value.iter().any(|it| it.unknown != 0) { all | own } else { all - own };
        self.values().write(place, &words)
    }

    fn read_za(
        &mut self,
        offsets: &[Partial],
        bits: u32,
        lanes: usize,
    ) -> Result<Lanes<Partial>, Box<Stop>> {
        let offsets = self.unknown.words(offsets, "indexes ZA by")?;
        let words = self.values().read_za(&offsets, bits, lanes)?;
        Ok(join(words, self.masks().read_za(&offsets, bits, lanes)?))
    }

    fn write_za(&mut self, offsets: &[Partial], value: &[Partial]) -> Result<(), Box<Stop>> {
        let (offsets, (words, masks)) =
            (self.unknown.words(offsets, "indexes ZA by")?, part(value));
        self.values().write_za(&offsets, &words)?;
        self.masks().write_za(&offsets, &masks)
    }

    fn call(&mut self, call: Call, operands: &[Partial]) -> Partial {
        let is_unknown = operands.iter().any(|it| it.unknown != 0);
        Partial::new(
            call.of(&part(operands).0, self.cpu.fpcr),
            if is_unknown { u128::MAX } else { 0 },
        )
    }

    fn load(
        &mut self,
        access: Access<&[Partial]>,
        bits: u32,
    ) -> Result<[Lanes<Partial>; 2], Box<Stop>> {
        let (length, lanes) = (bits as usize / 8, access.mask.len().max(access.addresses.len()));
        let mut loaded = vec![Partial::constant(bits, 0); lanes];
        for (lane, address) in self.places(access, length)? {
            let (mut bytes, mut shadows) = ([0; 16], [0; 16]);
            let content = svesim_memory::Content::Integer(bits.min(64) as u8);
            self.memory
                .for_instructions(0, |it| it.read(address, &mut bytes[..length], content))?;
            self.memory.read_shadow(address, &mut shadows[..length]);
            let shadows = shadows.map(shadow::of_byte);
            self.unknown.cause = shadows.iter().fold(self.unknown.cause, |all, it| all | it);
            let unknown = u128::from_le_bytes(shadows.map(|it| if it == 0 { 0 } else { 0xff }));
            loaded[lane] = Partial::new(Word::constant(bits, u128::from_le_bytes(bytes)), unknown);
        }
        Ok([loaded, vec![Partial::constant(2, 0); lanes]])
    }

    fn store(
        &mut self,
        access: Access<&[Partial]>,
        value: &[Partial],
        _: Option<&[Partial]>,
    ) -> Result<(), Box<Stop>> {
        let (length, cause) = (value[0].width() as usize / 8, shadow::derived(self.unknown.cause));
        for (lane, address) in self.places(access, length)? {
            self.memory.write(address, &value[lane].word.value.to_le_bytes()[..length])?;
            if value[lane].unknown != 0 {
                let shadows =
                    value[lane].unknown.to_le_bytes().map(|it| if it == 0 { 0 } else { cause });
                self.memory.write_shadow(address, &shadows[..length]);
            }
        }
        Ok(())
    }

    fn fail(&mut self, when: Partial, failure: &Failure) -> Result<(), Box<Stop>> {
        let when = self.unknown.word(when, "may fault on")?;
        self.values().fail(when, failure)
    }

    fn jump(&mut self, condition: Partial, target: Partial) {
        match condition.known() {
            Some(0) => {}
            Some(_) => self.target = Some(target),
            None => self.target = Some(Partial::new(target.word, u128::MAX)),
        }
    }

    fn any(&mut self, _: Choice, usual: &[Partial]) -> Lanes<Partial> {
        usual.to_vec()
    }

    fn in_bounds(&mut self, _: Partial, _: Partial) -> Partial {
        unreachable!("only IR has objects")
    }

    fn allocate(&mut self, _: u64, _: u64) -> Result<Partial, Box<Stop>> {
        unreachable!("only IR has objects")
    }
}

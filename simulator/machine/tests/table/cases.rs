//! Draws a row's cases: random encodings, each on a state for every vector length.
//!
//! Addresses are steered into the window with no knowledge of the row. The syntax says which
//! register is the base, and svesim's own fault says how far to move it. If svesim has the address
//! wrong, QEMU then faults or reads something else.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use svesim_features::Features;
use svesim_lanes::vector::{from_bytes, low_mask, to_bytes};
use svesim_lanes::{ElementSize, Format, Predicate, junk};
use svesim_machine::table::Row;
use svesim_machine::{Executable, Instruction, NamedRegister, Operand, Register, SP};
use svesim_memory::Stop;

use crate::equivalents;
use crate::state::{Header, PC, State, WINDOW, WINDOW_BYTES};
use crate::values::{self, pick};

pub struct Case {
    pub instruction: Instruction,
    pub before: State,
    /// What svesim makes of it.
    pub after: Result<State, Stop>,
}

/// Each encoding runs at five vector lengths, and then once in streaming mode.
const STATES_FOR_EACH_WORD: u32 = 6;

/// What cases are drawn for: any encoding of a row, or those of one form.
#[derive(Clone, Copy)]
pub struct Subject {
    pub row: &'static Row,
    /// With a form, all 16 vector lengths are drawn, and mostly a mode in which it is legal.
    pub form: Option<Instruction>,
    /// Whether its states have two lengths and ZA, and are mostly in streaming mode.
    pub is_sme: bool,
}

impl From<&'static Row> for Subject {
    fn from(row: &'static Row) -> Self {
        Self { row, form: None, is_sme: row.module().starts_with("sme") }
    }
}

/// An endless stream, which is the same each time.
pub fn cases(Subject { row, form, is_sme }: Subject) -> impl Iterator<Item = Case> {
    let mut rng = crate::stream(row);
    rng.set_stream(form.map_or(0, |form| form.word().into()));
    let mut attempt = move |sme_word| {
        let instruction = match form {
            Some(form) => crate::forms::sample(form, &mut rng),
            None => crate::sample(row, &mut rng),
        };
        let any_length = form.is_some();
        // What follows is left open, so that a `movprfx` is not judged by it.
        let executable =
            Executable::new(PC, &[instruction.word(), 0], [], [(PC + 4, String::new())]);
        let mut draw = Draw {
            rng: &mut rng,
            instruction,
            text: instruction.to_string(),
            executable,
            features: equivalents::features(&instruction),
            any_length,
            sme_word,
        };
        let case = |turn| (0..8).find_map(|_| draw.case(turn));
        (0..STATES_FOR_EACH_WORD).map(case).collect::<Option<Vec<_>>>()
    };
    let word = move |number| {
        (0..2000)
            .find_map(|_| attempt(is_sme.then_some(number)))
            .unwrap_or_else(|| panic!("cannot steer {}", crate::name(row)))
    };
    (0..).flat_map(word)
}

struct Draw<'a> {
    rng: &'a mut ChaCha8Rng,
    instruction: Instruction,
    text: String,
    executable: Executable,
    features: Features,
    any_length: bool,
    /// For one of SME's subjects, how many encodings came before.
    sme_word: Option<u32>,
}

impl Draw<'_> {
    /// `None` if the state is not safe to give to QEMU, or is one fault too many.
    fn case(&mut self, turn: u32) -> Option<Case> {
        // QEMU runs `ldr` in place of `ldraa`, and that has a shorter reach.
        if self.text.starts_with("ldra") && !(-256..256).contains(&self.instruction.op().imm) {
            return None;
        }
        let mut named = self.instruction.registers();
        named.iter_mut().for_each(|named| named.in_address |= self.text.starts_with("dc zva"));
        let mut before = self.state(turn, &named);
        let address: Vec<_> = named.iter().filter(|named| named.in_address).collect();
        let target = WINDOW + self.offset();
        if let Some((base, indices)) = address.split_first() {
            // Not every bracket is an access: `adr` should see any values.
            if !self.text.starts_with("adr") {
                indices.iter().for_each(|index| self.gather(&mut before, index, None));
                self.gather(&mut before, base, Some(target));
            }
        }
        equivalents::aim(&self.instruction, &mut before, self.rng);
        let end = WINDOW + WINDOW_BYTES;
        let past_the_end = |address: u64, len: u32| {
            (end..end + 0x1000).contains(&address.wrapping_add(u64::from(len) - 1))
        };
        let mut after = before.simulate(&self.executable, self.features);
        if let (Err(Stop::Fault(fault)), Some(base)) = (&after, address.first())
            && !past_the_end(fault.address, fault.len)
        {
            advance(&mut before, base, target.wrapping_sub(fault.address));
            after = before.simulate(&self.executable, self.features);
        }
        let keep = match &after {
            _ if self.text.starts_with("ldnf1") && self.starts_across_an_edge(&before) => false,
            Err(Stop::Fault(fault)) if self.splits_a_lane_of_a_slice(fault.address) => false,
            Err(Stop::Fault(fault)) => {
                past_the_end(fault.address, fault.len) && self.rng.random_ratio(1, 3)
            }
            // A branch to itself, or to the driver's instruction before it, would never end.
            Ok(after) => ![PC, PC - 4].contains(&after.header.pc),
            // Such as an FPCR mode that we lack. A row that has nothing else fails to be steered.
            Err(Stop::Unsupported(_)) => false,
            Err(_) => true,
        };
        keep.then_some(Case { instruction: self.instruction, before, after })
    }

    /// Whether an `ldnf1` starts before the window and reaches it, or has its first active lane
    /// across the window's end. QEMU stops early on the first, and faults on the second.
    fn starts_across_an_edge(&self, state: &State) -> bool {
        let op = self.instruction.op();
        let letter = self.text.split(' ').next().and_then(|it| it.chars().last());
        let stored = 1u64 << "bhwd".find(letter.unwrap()).unwrap();
        let bytes = stored * state.vl().lanes(op.size) as u64;
        let vectors = i64::from((self.instruction.word() << 12) as i32 >> 28);
        let start = state.header.x[usize::from(op.n)].wrapping_add_signed(vectors * bytes as i64);
        let lane = state.p(op.g).first_active(op.size).unwrap_or(0) as u64;
        let first = start.wrapping_add(lane * stored);
        (1..bytes).contains(&WINDOW.wrapping_sub(start))
            || (1..stored).contains(&(WINDOW + WINDOW_BYTES).wrapping_sub(first))
    }

    /// QEMU 10.2 aborts if such a lane lies across the end of readable memory.
    fn splits_a_lane_of_a_slice(&self, address: u64) -> bool {
        let size = self.instruction.memory_size().filter(|_| self.instruction.requires().za);
        size.is_some_and(|size| !address.is_multiple_of(size.bytes() as u64))
    }

    fn offset(&mut self) -> u64 {
        let offset = match self.rng.random_range(0..6) {
            0 => WINDOW_BYTES - (1 << self.rng.random_range(0..10)) - self.rng.random_range(0..32),
            _ => self.rng.random_range(1024..2048),
        };
        offset & pick(self.rng, &[!0, !7, !15, !15])
    }

    /// Five turns are legal, and the last lacks streaming mode or ZA or both.
    fn sme_modes(&mut self, header: Header, turn: u32, word: u32) -> Header {
        let (rng, requires) = (&mut *self.rng, self.instruction.requires());
        let (streaming, za) = match turn == STATES_FOR_EACH_WORD - 1 {
            true => pick(rng, &[(false, true), (true, false), (false, false)]),
            false => (requires.normal.is_none() || rng.random(), requires.za || turn == 1),
        };
        // ZA grows as the square of the length, so a row's own cases have few long ones.
        let log2 = match turn {
            5 => rng.random_range(0..2),
            3 if requires.za && !self.any_length => 0,
            4 if requires.za && !self.any_length => [4, 1, 0, 1, 3, 0, 1, 0][word as usize % 8],
            _ => turn,
        };
        let (svl, vl) = (16 << log2, 16 << rng.random_range(0..5));
        let (vector_bytes, other_bytes) = if streaming { (svl, vl) } else { (vl, svl) };
        Header { streaming: streaming.into(), za: za.into(), vector_bytes, other_bytes, ..header }
    }

    fn state(&mut self, turn: u32, named: &[NamedRegister]) -> State {
        let rng = &mut *self.rng;
        let uses_memory =
            self.text.contains(" [") || ["ld", "dc zva"].iter().any(|it| self.text.starts_with(it));
        let only_streams = self.any_length && self.instruction.requires().normal.is_none();
        let streaming = (turn == STATES_FOR_EACH_WORD - 1) != only_streams;
        let header = Header {
            x: rng.random(),
            pc: PC,
            nzcv: rng.random_range(0..16) << 28,
            fpcr: values::fpcr(rng).into(),
            fpsr: rng.random::<u64>() & 0x0800_009f,
            streaming: streaming.into(),
            signal: 0,
            word: self.instruction.word().into(),
            vector_bytes: match streaming {
                true => 16 << rng.random_range(0..5),
                false if only_streams => 16,
                false
                    if self.any_length
                        && !needs_power_of_two(&self.text)
                        && rng.random_ratio(1, 4) =>
                {
                    16 * rng.random_range(1..=16)
                }
                false => 16 << turn,
            },
            window_bytes: if uses_memory { WINDOW_BYTES } else { 0 },
            other_bytes: 0,
            za: 0,
        };
        let header = self.sme_word.map_or(header, |word| self.sme_modes(header, turn, word));
        let (rng, mut state) = (&mut *self.rng, State::zeroed(header));
        junk::fill(&mut state.bytes, rng.random(), 0);
        let vl = state.vl();
        let intact = rng.random_range(0..2 * vl.bytes() as u32) as usize;
        state.set_ffr(Predicate::first(ElementSize::B, intact.min(vl.bytes())));

        let (mnemonic, shared_theme) =
            (self.text.split(' ').next().unwrap(), rng.random_range(0..8));
        let floats = mnemonic.starts_with('f') || mnemonic.starts_with("bf");
        let widest = named
            .iter()
            .filter(|it| matches!(it.register, Register::Z(_)))
            .filter_map(|it| it.size)
            .max();
        let (mut last_scalar, mut last_vector) = (0u64, None);
        for operand in named {
            let size = operand.size.or(widest).unwrap_or_else(|| values::size(rng));
            match operand.register {
                Register::X(_) | Register::Sp => {
                    let near = last_scalar.wrapping_add(values::small(rng, 11));
                    let edge = values::integer(rng, size.bits());
                    last_scalar = pick(rng, &[edge, edge, near]);
                    let x = general(&mut state, operand.register);
                    *x = *x & !low_mask(size.bits()) | last_scalar & low_mask(size.bits());
                }
                Register::V(n) | Register::Z(n) => {
                    let bfloat = mnemonic.starts_with("bf") && size == ElementSize::H;
                    let format = if bfloat { Some(Format::BFloat) } else { Format::of(size) };
                    let theme = if rng.random() { shared_theme } else { rng.random_range(0..8) };
                    values::lanes(rng, state.z_mut(n), size, theme, format.filter(|_| floats));
                    // Equal lanes are what comparisons and cancellations turn on.
                    if let Some(other) = last_vector.replace(n).filter(|_| rng.random_ratio(1, 4)) {
                        let other = state.z_mut(other).to_vec();
                        let lanes =
                            state.z_mut(n).chunks_mut(size.bytes()).zip(other.chunks(size.bytes()));
                        lanes
                            .filter(|_| rng.random())
                            .for_each(|(to, from)| to.copy_from_slice(from));
                    }
                }
                Register::Zero => unreachable!("`registers` leaves it out"),
                Register::P(n) => state.set_p(n, values::predicate(rng, size, vl)),
                Register::Counter(n) => state.set_p(n, values::counter(rng, vl)),
            }
        }
        if header.za == 1 {
            junk::fill(&mut state.za, rng.random(), 0);
            if let Some(size) = za_size(&self.instruction).filter(|_| floats) {
                let bfloat = mnemonic.starts_with("bf") && size == ElementSize::H;
                let format = if bfloat { Some(Format::BFloat) } else { Format::of(size) };
                fill_za(&mut state, size, |it| values::lanes(rng, it, size, shared_theme, format));
            }
        }
        // QEMU 10.2 misreads the predicate of a contiguous `ldff1` or `ldnf1` unless the first
        // active lane is governed by the low byte of one of its 64-bit words.
        if (mnemonic.starts_with("ldff1") || mnemonic.starts_with("ldnf1"))
            && !named[2..].iter().any(|it| matches!(it.register, Register::Z(_)))
        {
            let op = self.instruction.op();
            let mut pg = state.p(op.g);
            if let Some(first) = pg.first_active(op.size).map(|lane| lane * op.size.bytes())
                && first % 64 >= 8
            {
                pg.set(ElementSize::B, first / 64 * 64, true);
                state.set_p(op.g, pg);
            }
        }
        // Compare-and-swap needs memory that equals a register.
        if let Some(first @ NamedRegister { register: Register::X(n), .. }) = named.first()
            && rng.random_ratio(1, 4)
        {
            let value = state.header.x[usize::from(*n)];
            state
                .window_mut()
                .chunks_mut(first.size.unwrap().bytes())
                .for_each(|lane| to_bytes(lane, value));
        }
        state
    }

    /// Puts a base at `target`, or makes an index small. A vector's lanes end up close together.
    fn gather(&mut self, state: &mut State, operand: &NamedRegister, target: Option<u64>) {
        let rng = &mut *self.rng;
        let (small, edge) = (values::small(rng, 6), values::integer(rng, 32));
        let centre = target.unwrap_or_else(|| pick(rng, &[0, small, edge]));
        match operand.register {
            Register::Z(n) => {
                let size = operand.size.unwrap().min(ElementSize::D);
                let (spread, step) = (pick(rng, &[4, 64, 64]), pick(rng, &[1, 8]));
                let ignored = if self.text.contains("xtw") { !low_mask(32) } else { 0 };
                for lane in state.z_mut(n).chunks_mut(size.bytes()) {
                    let offset =
                        rng.random_range(0..spread) * if target.is_some() { step } else { 1 };
                    to_bytes(lane, centre.wrapping_add(offset) ^ rng.random::<u64>() & ignored);
                }
            }
            // Any index will do, since the base can move to make up for it.
            _ if target.is_none() && rng.random() => {}
            register => {
                *general(state, register) = 0;
                advance(state, operand, centre);
            }
        }
    }
}

/// That of the lanes of ZA that an instruction adds to.
pub fn za_size(instruction: &Instruction) -> Option<ElementSize> {
    match instruction.operands().first()? {
        Operand::Tile(tile) => Some(tile.size),
        Operand::Groups { size, .. } => *size,
        _ => None,
    }
}

/// Repeats a prime number of lanes, which is quick, and leaves the vectors unlike their neighbours.
pub fn fill_za(state: &mut State, size: ElementSize, draw: impl FnOnce(&mut [u8])) {
    let mut lanes = vec![0; 67 * size.bytes()];
    draw(&mut lanes);
    state.array_mut().chunks_mut(lanes.len()).for_each(|it| it.copy_from_slice(&lanes[..it.len()]));
}

/// The architecture allows only such lengths. docs/instructions.md says what QEMU does at the others.
fn needs_power_of_two(text: &str) -> bool {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    ["rdsvl", "addsvl", "addspl", "psel"].contains(&mnemonic)
        || mnemonic.starts_with("uzp") && (operands.starts_with('p') || operands.ends_with(".q"))
        || mnemonic == "fmmla" && operands.ends_with(".d")
        || mnemonic.starts_with('f') && mnemonic.ends_with("qv")
}

fn general(state: &mut State, register: Register) -> &mut u64 {
    &mut state.header.x[usize::from(if let Register::X(n) = register { n } else { SP })]
}

fn advance(state: &mut State, base: &NamedRegister, by: u64) {
    match base.register {
        Register::Z(n) => {
            let lanes = state.z_mut(n).chunks_mut(base.size.unwrap().bytes().min(8));
            lanes.for_each(|lane| to_bytes(lane, from_bytes(lane).wrapping_add(by)));
        }
        // QEMU does not check the stack pointer's alignment.
        register => {
            let x = general(state, register);
            *x = x.wrapping_add(by) & if register == Register::Sp { !15 } else { !0 };
        }
    }
}

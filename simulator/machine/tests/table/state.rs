//! A machine state in the driver's layout, and how svesim runs one instruction on it.

use std::fmt::Write;

use svesim_features::{Features, Mode};
use svesim_lanes::{ElementSize, Fpcr, Nzcv, Predicate, VectorLength, junk, vector};
use svesim_machine::{Cpu, Executable, Instruction, Options, Register, SP};
use svesim_memory::{Content, Memory, Region, Stop};

/// The one page of data. It lies below 4 GiB, where 32-bit lanes can point.
pub const WINDOW: u64 = 0x5a00_0000;
pub const WINDOW_BYTES: u64 = 4096;
/// A page that cannot be read lies between the instruction and the window.
pub const PC: u64 = WINDOW - 4096 - 8;

/// QEMU drops the top byte of a branch target.
const ADDRESS_BITS: u64 = (1 << 55) - 1;
const FFR: u8 = 16;

#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Header {
    pub x: [u64; 32],
    pub pc: u64,
    pub nzcv: u64,
    pub fpcr: u64,
    pub fpsr: u64,
    pub streaming: u64,
    pub signal: u64,
    pub word: u64,
    pub vector_bytes: u64,
    pub window_bytes: u64,
    /// The length in the other mode. It is zero in a case that is not about SME: there the two
    /// lengths are alike, and ZA is off and is not read back.
    pub other_bytes: u64,
    pub za: u64,
}

const ZT0_BYTES: usize = 64;

fn length(bytes: u64) -> VectorLength {
    VectorLength::from_vscale(bytes as u32 / 16).unwrap()
}

impl Header {
    /// By mode.
    fn lengths(&self) -> [VectorLength; 2] {
        let other = if self.other_bytes == 0 { self.vector_bytes } else { self.other_bytes };
        let [own, other] = [self.vector_bytes, other].map(length);
        if self.streaming == 1 { [other, own] } else { [own, other] }
    }

    pub fn svl(&self) -> VectorLength {
        self.lengths()[1]
    }
}

#[derive(Clone, PartialEq)]
pub struct State {
    pub header: Header,
    /// Z0-Z31, P0-P15, FFR and the window.
    pub bytes: Vec<u8>,
    /// ZT0 and ZA, if they are on.
    pub za: Vec<u8>,
}

impl State {
    pub fn zeroed(header: Header) -> Self {
        let bytes = 32 * header.vector_bytes + 17 * header.vector_bytes / 8 + header.window_bytes;
        let za = header.za as usize * (ZT0_BYTES + header.svl().bytes().pow(2));
        State { header, bytes: vec![0; bytes as usize], za: vec![0; za] }
    }

    pub fn vl(&self) -> VectorLength {
        length(self.header.vector_bytes)
    }

    /// ZA, or nothing if it is off.
    pub fn array_mut(&mut self) -> &mut [u8] {
        self.za.get_mut(ZT0_BYTES..).unwrap_or_default()
    }

    fn z_range(&self, n: u8) -> std::ops::Range<usize> {
        let start = usize::from(n) * self.vl().bytes();
        start..start + self.vl().bytes()
    }

    fn p_range(&self, n: u8) -> std::ops::Range<usize> {
        let start = (256 + usize::from(n)) * self.vl().bytes() / 8;
        start..start + self.vl().bytes() / 8
    }

    pub fn z_mut(&mut self, n: u8) -> &mut [u8] {
        let range = self.z_range(n);
        &mut self.bytes[range]
    }

    pub fn p(&self, n: u8) -> Predicate {
        Predicate::from_bytes(&self.bytes[self.p_range(n)])
    }

    pub fn set_p(&mut self, n: u8, value: Predicate) {
        let (range, vl) = (self.p_range(n), self.vl());
        self.bytes[range].copy_from_slice(value.bytes(vl));
    }

    pub fn set_ffr(&mut self, value: Predicate) {
        self.set_p(FFR, value);
    }

    fn window(&self) -> &[u8] {
        &self.bytes[self.p_range(FFR).end..]
    }

    pub fn window_mut(&mut self) -> &mut [u8] {
        let start = self.p_range(FFR).end;
        &mut self.bytes[start..]
    }

    pub fn cpu(&self) -> Cpu {
        let (header, mut cpu) = (&self.header, Cpu::new(self.vl()));
        for n in 0..32 {
            cpu.set_x(n, header.x[usize::from(n)]);
            cpu.set_z_bytes(n, &self.bytes[self.z_range(n)]);
        }
        (0..16).for_each(|n| cpu.set_p(n, Predicate::from_bytes(&self.bytes[self.p_range(n)])));
        cpu.ffr = Predicate::from_bytes(&self.bytes[self.p_range(FFR)]);
        cpu.nzcv = Nzcv::from_bits((header.nzcv >> 28) as u8);
        (cpu.fpcr, cpu.fpsr) = (Fpcr(header.fpcr as u32), header.fpsr as u32);
        let mode = if header.streaming == 1 { Mode::Streaming } else { Mode::Normal };
        cpu.configure(mode, header.lengths());
        if let Some((zt0, array)) = self.za.split_at_checked(ZT0_BYTES) {
            cpu.za.enable(header.svl());
            cpu.za.zt0.as_flattened_mut().copy_from_slice(zt0);
            cpu.za.bytes_mut().copy_from_slice(array);
        }
        cpu
    }

    /// The state after svesim has run the one instruction of `executable`.
    pub fn simulate(&self, executable: &Executable, features: Features) -> Result<State, Stop> {
        let options = Options { features, ..Options::default() };
        self.after(|cpu, memory| executable.step(cpu, memory, PC, &options))
    }

    /// The state after `step`, which gives the next pc.
    pub fn after(
        &self,
        step: impl FnOnce(&mut Cpu, &mut Memory) -> Result<u64, Stop>,
    ) -> Result<State, Stop> {
        let (header, mut cpu) = (&self.header, self.cpu());
        let mut memory = Memory::with_regions(vec![Region {
            name: "window".to_owned(),
            addresses: WINDOW..WINDOW + header.window_bytes,
            bytes: self.window().to_vec(),
            shadow: Vec::new(),
            writable: true,
        }]);

        let pc = step(&mut cpu, &mut memory)?;

        let is_sme = header.other_bytes != 0;
        let other = header.lengths()[usize::from(cpu.mode() == Mode::Normal)];
        let mut after = State::zeroed(Header {
            x: std::array::from_fn(|n| cpu.x(n as u8)),
            pc,
            nzcv: u64::from(cpu.nzcv.bits()) << 28,
            fpcr: cpu.fpcr.0.into(),
            fpsr: cpu.fpsr.into(),
            streaming: (cpu.mode() == Mode::Streaming).into(),
            vector_bytes: cpu.vl().bytes() as u64,
            other_bytes: if is_sme { other.bytes() as u64 } else { 0 },
            za: (is_sme && cpu.za.is_enabled()).into(),
            ..*header
        });
        if let Some((zt0, array)) = after.za.split_at_mut_checked(ZT0_BYTES) {
            zt0.copy_from_slice(cpu.za.zt0.as_flattened());
            array.copy_from_slice(cpu.za.bytes());
        }
        (0..32).for_each(|n| after.z_mut(n).copy_from_slice(&cpu.z_bytes(n)));
        for (n, predicate) in (0..16).map(|n| (n, *cpu.p(n))).chain([(FFR, cpu.ffr)]) {
            let live = Predicate::all(ElementSize::B, cpu.vl());
            assert!(
                predicate.and_not(live).is_none(),
                "{:08x} sets bits past the end of p{n}",
                header.word
            );
            after.set_p(n, predicate);
        }
        memory.read(WINDOW, after.window_mut(), Content::Bytes).unwrap();
        Ok(after)
    }

    /// What is compared of an outcome: `None` if the instruction faulted, trapped or was illegal.
    pub fn observed(mut self, instruction: &Instruction) -> Option<State> {
        if self.header.pc == PC {
            return None;
        }
        (self.header.pc, self.header.signal) = (self.header.pc & ADDRESS_BITS, 0);
        self.header.word = instruction.word().into();
        // svesim does not accumulate exception and saturation flags. ZA's arithmetic raises none.
        if !instruction.row().module().starts_with("base") && !instruction.requires().za {
            self.header.fpsr = 0;
        }
        // The driver cannot reach FFR while streaming.
        if self.header.streaming == 1 {
            self.set_ffr(Predicate::NONE);
        }
        Some(self)
    }

    pub fn digest(&self, seed: u64) -> u64 {
        let header = bytemuck::bytes_of(&self.header);
        let without_sme = &header[..std::mem::offset_of!(Header, other_bytes)];
        let header = if self.header.other_bytes == 0 { without_sme } else { header };
        let chunks = header.chunks(8).chain(self.bytes.chunks(8)).chain(self.za.chunks(8));
        chunks.fold(seed, |digest, chunk| junk::word(digest, vector::from_bytes(chunk)))
    }

    /// Each register and line of memory as text, with lanes of the size that `size_of` gives.
    fn parts(
        &self,
        size_of: impl Fn(Register) -> ElementSize,
    ) -> Vec<(String, Option<Register>, String)> {
        let lanes = |bytes: &[u8], size: ElementSize| {
            let lane = |lane: &[u8]| format!("{:01$x}", vector::from_bytes(lane), 2 * lane.len());
            bytes.chunks(size.bytes().min(8)).map(lane).collect::<Vec<_>>().join(" ")
        };
        let Header { x, pc, nzcv, fpcr, fpsr, streaming, za, .. } = self.header;
        let special = [
            ("pc", pc),
            ("nzcv", nzcv >> 28),
            ("fpcr", fpcr),
            ("fpsr", fpsr),
            ("sm", streaming),
            ("za", za),
        ];
        let mut parts: Vec<_> =
            special.map(|(name, value)| (name.into(), None, format!("{value:#x}"))).into();
        for n in 0..32 {
            let (name, register) = if n == SP {
                ("sp".into(), Register::Sp)
            } else {
                (format!("x{n}"), Register::X(n))
            };
            parts.push((name, Some(register), format!("{:#018x}", x[usize::from(n)])));
            let text = lanes(&self.bytes[self.z_range(n)], size_of(Register::Z(n)));
            parts.push((format!("z{n}"), Some(Register::Z(n)), text));
        }
        for n in 0..=FFR {
            let bits = self.bytes[self.p_range(n)]
                .iter()
                .map(|byte| format!("{:08b}", byte.reverse_bits()));
            let name = if n == FFR { "ffr".into() } else { format!("p{n}") };
            parts.push((
                name,
                (n != FFR).then_some(Register::P(n)),
                bits.collect::<Vec<_>>().join(" "),
            ));
        }
        for (at, line) in (WINDOW..).step_by(64).zip(self.window().chunks(64)) {
            parts.push((format!("[{at:#x}]"), None, lanes(line, ElementSize::B)));
        }
        if let Some((zt0, array)) = self.za.split_at_checked(ZT0_BYTES) {
            parts.push(("zt0".into(), None, lanes(zt0, ElementSize::S)));
            for (n, vector) in array.chunks(self.header.svl().bytes()).enumerate() {
                parts.push((format!("za[{n}]"), None, lanes(vector, ElementSize::S)));
            }
        }
        parts
    }

    /// The inputs of `instruction`, and the outputs that differ. Lane 0 and bit 0 come first.
    pub fn contrast(
        &self,
        instruction: &Instruction,
        ours: &Result<State, Stop>,
        theirs: &State,
    ) -> String {
        let whole = |register| match register {
            Register::V(n) => Register::Z(n),
            Register::Counter(n) => Register::P(n),
            other => other,
        };
        let named = instruction.registers();
        let find = |register| named.iter().find(|named| whole(named.register) == register);
        let size_of =
            |register| find(register).and_then(|named| named.size).unwrap_or(ElementSize::D);
        let [normal, streaming] = self.header.lengths().map(VectorLength::vscale);
        let mut text = format!("{instruction:?}   at vscale {normal}, or {streaming} streaming\n");
        let inputs = self.parts(size_of);
        for (name, register, value) in inputs.clone() {
            if register.map_or(!name.contains('['), |register| find(register).is_some()) {
                writeln!(text, "  in     {name:5} {value}").unwrap();
            }
        }
        match (ours, theirs.clone().observed(instruction)) {
            (Ok(ours), Some(theirs)) => {
                let ours = ours.clone().observed(instruction).unwrap().parts(size_of);
                let pairs = ours.into_iter().zip(theirs.parts(size_of));
                for ((name, _, ours), (.., theirs)) in pairs.filter(|(a, b)| a != b).take(6) {
                    for (.., was) in inputs.iter().filter(|it| it.0 == name && name.contains('[')) {
                        writeln!(text, "  in     {name:5} {was}").unwrap();
                    }
                    writeln!(text, "  svesim {name:5} {ours}\n  QEMU   {name:5} {theirs}").unwrap();
                }
            }
            (Ok(_), None) => {
                writeln!(text, "  svesim goes on; QEMU gives signal {}", theirs.header.signal)
                    .unwrap()
            }
            (Err(stop), _) => writeln!(text, "  QEMU goes on; svesim stops: {stop:x?}").unwrap(),
        }
        text
    }
}

//! Holds machine code to SME's interfaces: on entry and return, and at its calls.

use svesim_interp::interface::{Interface, Sharing, Storage, ZaInterface};
use svesim_interp::{Leaf, Shape};
use svesim_lanes::junk;
use svesim_machine::{Cpu, Tpidr2Block, Za, ZaState};
use svesim_memory::{Content, Memory, STACK_TOP, Stop};

use crate::lengths::wrong_mode;

/// The stack that a caller takes for its lazy save. The largest ZA has 64 KiB.
pub(super) const LAZY_SAVE_BYTES: u64 = 1 << 17;
const BLOCK: u64 = STACK_TOP - 16;
const BUFFER: u64 = STACK_TOP - LAZY_SAVE_BYTES + 4096;

fn bytes_mut(za: &mut Za, storage: Storage) -> &mut [u8] {
    if storage == Storage::Za { za.bytes_mut() } else { za.zt0.as_flattened_mut() }
}

pub(super) fn put(cpu: &mut Cpu, storage: Storage, leaf: &Leaf) {
    bytes_mut(&mut cpu.za, storage).copy_from_slice(&leaf.bytes);
}

/// ZA is on.
pub(super) fn take(cpu: &mut Cpu, storage: Storage, shape: Shape) -> Leaf {
    Leaf { shape, bytes: bytes_mut(&mut cpu.za, storage).to_vec(), shadow: vec![0; shape.lanes] }
}

/// ZA as a caller has handed it over.
pub(super) struct Entry {
    pub state: ZaState,
    interface: ZaInterface,
    /// Empty if its contents are arguments.
    contents: Za,
}

impl Entry {
    pub fn off() -> Self {
        Self { state: ZaState::Off, interface: ZaInterface::Private, contents: Za::default() }
    }

    /// With a `choice`, a caller that need not have ZA on does.
    pub fn state_for(interface: ZaInterface, choice: Option<u64>) -> ZaState {
        match (interface, choice) {
            (ZaInterface::Shared, _) => ZaState::Active,
            (_, None) => ZaState::Off,
            (ZaInterface::Agnostic, Some(seed)) if seed % 4 != 0 => ZaState::Active,
            _ => ZaState::Dormant,
        }
    }

    /// Fills ZA with junk. A lazy save takes the top of the stack.
    pub fn new(
        (interface, state): (ZaInterface, ZaState),
        cpu: &mut Cpu,
        memory: &mut Memory,
        seed: u64,
    ) -> Result<Self, Stop> {
        if state != ZaState::Off {
            let svl = cpu.svl();
            cpu.za.enable(svl);
            junk::fill(cpu.za.zt0.as_flattened_mut(), !seed, 0);
            junk::fill(cpu.za.bytes_mut(), !seed, 64);
        }
        if state == ZaState::Dormant {
            memory.allocate(BLOCK..BLOCK + 16);
            memory.allocate(BUFFER..BUFFER + cpu.za.bytes().len() as u64);
            memory.write(BLOCK, &Self::block(cpu))?;
            cpu.tpidr2 = BLOCK;
        }
        let contents =
            if interface == ZaInterface::Shared { Za::default() } else { cpu.za.clone() };
        Ok(Self { state, interface, contents })
    }

    fn block(cpu: &Cpu) -> [u8; 16] {
        Tpidr2Block { buffer: BUFFER, slices: cpu.svl().bytes() as u16 }.bytes()
    }

    /// What a function that has returned has done wrong, as a phrase.
    pub fn breach(&self, cpu: &Cpu, memory: &mut Memory) -> Result<Option<String>, Stop> {
        let mut holds = |address, expected: &[u8]| -> Result<bool, Stop> {
            let mut bytes = vec![0; expected.len()];
            memory.read(address, &mut bytes, Content::Bytes)?;
            Ok(bytes == expected)
        };
        let is_kept = cpu.za.bytes() == self.contents.bytes();
        let what = match (self.state, cpu.za_state()) {
            (ZaState::Dormant, _) if !holds(BLOCK, &Self::block(cpu))? => {
                "changes its caller's TPIDR2 block"
            }
            (ZaState::Dormant, ZaState::Off) if !holds(BUFFER, self.contents.bytes())? => {
                "turns ZA off without committing its caller's lazy save"
            }
            (_, ZaState::Off) if cpu.tpidr2 != 0 => "returns with ZA off and TPIDR2_EL0 set",
            (ZaState::Off | ZaState::Dormant, ZaState::Off) => return Ok(None),
            (ZaState::Dormant, ZaState::Dormant) if cpu.tpidr2 != BLOCK => "changes TPIDR2_EL0",
            (ZaState::Dormant, ZaState::Dormant) if !is_kept => {
                "changes ZA without committing its caller's lazy save"
            }
            (ZaState::Active, ZaState::Active) if self.interface == ZaInterface::Agnostic => {
                match (is_kept, cpu.za.zt0 == self.contents.zt0) {
                    (true, true) => return Ok(None),
                    (false, _) => "does not preserve ZA, though it is ZA-agnostic",
                    (_, false) => "does not preserve ZT0, though it is ZA-agnostic",
                }
            }
            (before, after) if before == after => return Ok(None),
            (before, after) => {
                let (before, after) = (before.name(), after.name());
                return Ok(Some(format!(
                    "returns with ZA {after}, and was called with it {before}"
                )));
            }
        };
        Ok(Some(what.into()))
    }
}

/// Whether a function with this interface may be entered now. `name` is for the message.
pub(super) fn check_call(
    (interface, is_mode_forced): (Interface, bool),
    name: impl Fn(&Memory) -> String,
    cpu: &Cpu,
    memory: &mut Memory,
) -> Result<(), Stop> {
    let why = match (interface.mode, interface.za(), cpu.za_state()) {
        (Some(mode), ..) if mode != cpu.mode() && !is_mode_forced => wrong_mode(cpu.mode()).into(),
        (_, ZaInterface::Shared, ZaState::Active) => return Ok(()),
        (_, ZaInterface::Shared, state) => {
            format!(", which shares ZA, while ZA is {}", state.name())
        }
        (_, ZaInterface::Private, ZaState::Active) => {
            ", which does not share ZA, while ZA is active".into()
        }
        _ => match cpu.broken_lazy_save(memory)? {
            Some(how) => format!(" while {how}"),
            None => return Ok(()),
        },
    };
    Err(Stop::Undefined(format!("calls {}{why}", name(memory))))
}

/// What a callee does to the state that it does not share. It has returned.
pub(super) fn clobber(
    interface: Interface,
    cpu: &mut Cpu,
    memory: &mut Memory,
    seed: u64,
) -> Result<(), Stop> {
    if interface.za() != ZaInterface::Shared {
        return cpu.disturb_za(memory, seed);
    }
    // ZA is spared: no compiler can keep it across a callee that shares ZT0 alone.
    if !Sharing::is_shared(interface.sharing[Storage::Zt0 as usize]) {
        junk::fill(cpu.za.zt0.as_flattened_mut(), seed, 0);
    }
    Ok(())
}

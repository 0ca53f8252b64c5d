//! The AAPCS64's lazy saving of ZA: its states, its support routines, and what a callee may do.

use svesim_features::{Feature, Features, Mode};
use svesim_lanes::{ElementSize, Nzcv, junk};
use svesim_memory::{Content, Memory, Stop};

use crate::cpu::{Cpu, LR};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZaState {
    Off,
    /// It is on, and TPIDR2_EL0 says where a callee may save it.
    Dormant,
    Active,
}

impl ZaState {
    pub fn name(self) -> &'static str {
        ["off", "dormant", "active"][self as usize]
    }
}

/// The first 16 bytes that TPIDR2_EL0 points to.
#[derive(Clone, Copy)]
pub struct Tpidr2Block {
    pub buffer: u64,
    pub slices: u16,
}

fn abort<T>(what: &str) -> Result<T, Stop> {
    Err(Stop::Undefined(what.into()))
}

impl Tpidr2Block {
    pub fn bytes(self) -> [u8; 16] {
        (u128::from(self.slices) << 64 | u128::from(self.buffer)).to_le_bytes()
    }

    fn read(address: u64, memory: &mut Memory) -> Result<Self, Stop> {
        let (buffer, rest) =
            (memory.load::<8>(address)?, memory.load::<8>(address.wrapping_add(8))?);
        match u16::try_from(rest) {
            Ok(slices) => Ok(Self { buffer, slices }),
            Err(_) => abort("has a TPIDR2 block whose reserved bytes are not zero"),
        }
    }

    /// Where the vectors of ZA go in the buffer, with how many bytes. The slice index wraps.
    fn stretches(self, cpu: &Cpu) -> impl Iterator<Item = (u64, usize)> + use<> {
        let (row, whole) = (cpu.svl().bytes(), cpu.svl().bytes().pow(2));
        let len = if self.buffer == 0 { 0 } else { usize::from(self.slices) * row };
        (0..len)
            .step_by(whole)
            .map(move |at| (self.buffer.wrapping_add(at as u64), whole.min(len - at)))
    }
}

impl Cpu {
    pub fn za_state(&self) -> ZaState {
        match (self.za.is_enabled(), self.tpidr2) {
            (false, _) => ZaState::Off,
            (true, 0) => ZaState::Active,
            (true, _) => ZaState::Dormant,
        }
    }

    /// `__arm_tpidr2_save`.
    fn save_za(&self, memory: &mut Memory) -> Result<(), Stop> {
        if self.tpidr2 != 0 {
            for (address, len) in Tpidr2Block::read(self.tpidr2, memory)?.stretches(self) {
                if !self.za.is_enabled() {
                    return abort("leaves TPIDR2_EL0 pointing to a lazy save while ZA is off");
                }
                memory.write(address, &self.za.bytes()[..len])?;
            }
        }
        Ok(())
    }

    /// `__arm_tpidr2_restore`.
    fn restore_za(&mut self, block: u64, memory: &mut Memory) -> Result<(), Stop> {
        if self.za_state() != ZaState::Active {
            let state = self.za_state().name();
            return abort(&format!("calls __arm_tpidr2_restore while ZA is {state}"));
        }
        for (address, len) in Tpidr2Block::read(block, memory)?.stretches(self) {
            memory.read(address, &mut self.za.bytes_mut()[..len], Content::Bytes)?;
        }
        Ok(())
    }

    /// `__arm_za_disable`, which is also what throwing an exception does.
    pub fn commit_lazy_save(&mut self, memory: &mut Memory) -> Result<(), Stop> {
        self.save_za(memory)?;
        self.za.disable();
        self.tpidr2 = 0;
        Ok(())
    }

    /// How a lazy save that is set up would fail a callee that commits it, as a phrase.
    pub fn broken_lazy_save(&self, memory: &mut Memory) -> Result<Option<&'static str>, Stop> {
        if self.tpidr2 == 0 {
            return Ok(None);
        }
        let Tpidr2Block { buffer, slices } = Tpidr2Block::read(self.tpidr2, memory)?;
        Ok(match (self.za.is_enabled(), buffer, slices) {
            (false, 0, 0) => None,
            (false, ..) => Some("ZA is off and TPIDR2_EL0 still points to a lazy save"),
            (true, 0, _) | (true, _, 0) => Some("its lazy save has no buffer or no slices"),
            _ if !buffer.is_multiple_of(16) => {
                Some("its ZA save buffer is not aligned to 16 bytes")
            }
            _ if memory.is_below_sp(buffer) || memory.is_below_sp(self.tpidr2) => {
                Some("its lazy save lies below sp")
            }
            _ => None,
        })
    }

    /// What a callee that shares nothing does to dormant ZA: it commits the save or not, by `seed`.
    pub fn disturb_za(&mut self, memory: &mut Memory, seed: u64) -> Result<(), Stop> {
        if self.za_state() != ZaState::Dormant {
            return Ok(());
        }
        self.lazy_saves += 1;
        let seed = junk::word(seed, self.lazy_saves);
        junk::fill(self.za.zt0.as_flattened_mut(), seed, 0);
        // Slices that are not live may change, whether or not it saves the others.
        let live = usize::from(Tpidr2Block::read(self.tpidr2, memory)?.slices) * self.svl().bytes();
        junk::fill(self.za.bytes_mut().get_mut(live..).unwrap_or_default(), seed, 64);
        if seed & 1 == 1 {
            self.has_committed = true;
            self.commit_lazy_save(memory)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    State,
    CurrentVg,
    Tpidr2Save,
    Tpidr2Restore,
    ZaDisable,
    StateSize,
    Save,
    Restore,
}

/// Our layout of the buffer of `__arm_sme_save`, after a word that says whether it holds anything.
const BLOCK: u64 = 16;
const ZT0: u64 = 32;
const ARRAY: u64 = 96;

impl Support {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("__arm_")? {
            "sme_state" => Self::State,
            "get_current_vg" => Self::CurrentVg,
            "tpidr2_save" => Self::Tpidr2Save,
            "tpidr2_restore" => Self::Tpidr2Restore,
            "za_disable" => Self::ZaDisable,
            "sme_state_size" => Self::StateSize,
            "sme_save" => Self::Save,
            "sme_restore" => Self::Restore,
            _ => return None,
        })
    }

    /// Each keeps every vector and predicate, and most general registers.
    pub fn call(
        self,
        cpu: &mut Cpu,
        memory: &mut Memory,
        (features, seed): (Features, u64),
    ) -> Result<(), Stop> {
        let (pointer, is_active) = (cpu.x(0), cpu.za_state() == ZaState::Active);
        let at = |offset| pointer.wrapping_add(offset);
        if matches!(self, Self::Save | Self::Restore) && !pointer.is_multiple_of(16) {
            return abort("gives SME's support routines a buffer that is not aligned to 16 bytes");
        }
        let own: &[u8] = match self {
            Self::Tpidr2Save | Self::Tpidr2Restore | Self::ZaDisable => &[14, 15],
            Self::Save | Self::Restore => &[0],
            _ => &[],
        };
        own.iter().chain(&[16, 17, LR]).for_each(|&n| cpu.set_x(n, junk::word(seed, n.into())));
        cpu.nzcv = Nzcv::from_bits(seed as u8);
        match self {
            Self::State => {
                // The top bits say that SME and TPIDR2_EL0 exist.
                let is_present = features.has(Feature::Sme) || cpu.svcr() != 0;
                cpu.set_x(0, if is_present { 3 << 62 } else { 0 } | cpu.svcr());
                cpu.set_x(1, cpu.tpidr2);
            }
            Self::CurrentVg => {
                let exists = features.has(Feature::Sve) || cpu.mode() == Mode::Streaming;
                cpu.set_x(0, if exists { cpu.vl().lanes(ElementSize::D) as u64 } else { 0 });
            }
            Self::Tpidr2Save => cpu.save_za(memory)?,
            Self::Tpidr2Restore => cpu.restore_za(pointer, memory)?,
            Self::ZaDisable => cpu.commit_lazy_save(memory)?,
            Self::StateSize if is_active => cpu.set_x(0, ARRAY + cpu.za.bytes().len() as u64),
            Self::StateSize => cpu.set_x(0, BLOCK),
            Self::Save => {
                memory.write(pointer, &u64::from(is_active).to_le_bytes())?;
                if is_active {
                    let block = Tpidr2Block { buffer: at(ARRAY), slices: cpu.svl().bytes() as u16 };
                    memory.write(at(BLOCK), &block.bytes())?;
                    memory.write(at(ZT0), cpu.za.zt0.as_flattened())?;
                    cpu.tpidr2 = at(BLOCK);
                }
            }
            Self::Restore if memory.load::<8>(pointer)? == 0 => {}
            Self::Restore if is_active => {
                return abort("calls __arm_sme_restore while ZA is active");
            }
            Self::Restore => {
                let svl = cpu.svl();
                cpu.za.enable(svl);
                if std::mem::take(&mut cpu.tpidr2) == 0 {
                    cpu.restore_za(at(BLOCK), memory)?;
                }
                memory.read(at(ZT0), cpu.za.zt0.as_flattened_mut(), Content::Bytes)?;
            }
        }
        Ok(())
    }
}

//! Unwinds the stack for an exception, by the program's own tables.
//!
//! Some caller of the run is taken to catch every exception, so cleanups always run, and one phase
//! is enough.

mod bytes;
mod cfi;
pub(crate) mod eh_frame;
mod lsda;

use cfi::{Row, Rule};
use lsda::Action;
use svesim_features::Mode;
use svesim_lanes::ElementSize;
use svesim_memory::{Exception, Memory, Stop};

use crate::isa::base::pointer_authentication::stripped;
use crate::program::Frame;
use crate::{Cpu, LR, Program, RETURN_ADDRESS, SP};

/// Where unwinding has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwound {
    /// At a landing pad, which has the exception in X0 and the selector in X1.
    Pad(u64),
    /// At the caller of the run, with the registers that the tables restore.
    Caller,
    /// At a frame that has no table, in a program that has no landing pad.
    Undescribed,
}

/// Ends a walk in circles.
const MOST_FRAMES: usize = 1 << 16;

fn lacking() -> Stop {
    Stop::Unsupported("these unwinding tables".into())
}

/// Makes the registers those of the frame's caller. Gives whether the link register is among them.
fn pop(frame: &Frame, pc: u64, cpu: &mut Cpu, memory: &mut Memory) -> Result<bool, Stop> {
    let row = Row::at(frame, pc).ok_or_else(lacking)?;
    let cfa = row.cfa(cpu, memory).ok_or_else(lacking)?;
    let mut restored = Vec::new();
    // An unwinder knows nothing of Z and P registers.
    for (&number, &rule) in row.rules.iter().filter(|it| matches!(*it.0, 0..31 | cfi::VG | 64..96))
    {
        let value = match rule {
            Rule::Offset(offset) => memory.load::<8>(cfa.wrapping_add_signed(offset))?,
            Rule::Register(other) => cfi::register(cpu, other).ok_or_else(lacking)?,
            Rule::Expression(code) => {
                let address = cfi::evaluate(code, Some(cfa), cpu, memory).ok_or_else(lacking)?;
                memory.load::<8>(address)?
            }
        };
        restored.push((number as u8, value));
    }
    for (number, value) in restored {
        match number {
            // The caller was in the other mode.
            _ if u64::from(number) == cfi::VG => {
                if value != cpu.vl().lanes(ElementSize::D) as u64 {
                    let is_streaming = cpu.mode() == Mode::Streaming;
                    cpu.switch_keeping(if is_streaming { Mode::Normal } else { Mode::Streaming });
                }
            }
            64.. => cpu.set_v(number - 64, value.into()),
            _ => cpu.set_x(number, value),
        }
    }
    if row.is_signed {
        cpu.set_x(LR, stripped(cpu.x(LR)));
    }
    cpu.set_x(SP, cfa);
    Ok(row.rules.contains_key(&LR.into()))
}

impl Program {
    /// `cpu` is as a callee that throws was given it.
    pub fn unwind(
        &self,
        exception: &Exception,
        cpu: &mut Cpu,
        memory: &mut Memory,
        junk_seed: u64,
    ) -> Result<Unwound, Stop> {
        let code = self.code.address..self.code.address + 4 * self.code.words.len() as u64;
        let lost = || Stop::Undefined("has unwinding tables that do not lead to its caller".into());
        cpu.commit_lazy_save(memory)?;
        for _ in 0..MOST_FRAMES {
            if cpu.x(LR) == RETURN_ADDRESS {
                return Ok(Unwound::Caller);
            }
            let (pc, sp) = (cpu.x(LR).wrapping_sub(1), cpu.x(SP));
            let Some(frame) = self.frames.iter().find(|it| it.addresses.contains(&pc)) else {
                return match self.frames.iter().any(|it| it.lsda.is_some()) {
                    _ if !code.contains(&pc) => Err(lost()),
                    true => Err(Stop::Unsupported("unwinding a frame that has no table".into())),
                    false => Ok(Unwound::Undescribed),
                };
            };
            let (places, thrown) = ([frame.addresses.start, pc], exception.type_info.as_deref());
            let action =
                frame.lsda.map_or(Some(Action::Pass), |it| lsda::action(self, it, places, thrown));
            let saves_link = match action.ok_or_else(lacking)? {
                Action::Pass => pop(frame, pc, cpu, memory)?,
                Action::Terminate => {
                    return Err(Stop::Undefined(
                        "lists no call site for a call that throws, which terminates the program"
                            .into(),
                    ));
                }
                Action::Land { pad, selector } => {
                    cpu.switch_keeping(Mode::Normal);
                    crate::external::clobber(cpu, junk_seed);
                    cpu.set_x(0, exception.pointer);
                    cpu.set_x(1, selector as u64);
                    memory.move_stack(sp);
                    return Ok(Unwound::Pad(pad));
                }
            };
            // With no rule for the link register, the frame would be its own caller.
            if cpu.x(SP) < sp || !saves_link {
                return Err(lost());
            }
        }
        Err(Stop::OutOfStack)
    }
}

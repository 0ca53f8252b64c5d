//! AArch64's exclusive accesses and barriers, as one thread sees them.
//!
//! A store-exclusive may succeed if the last load-exclusive was from its address, and nothing has
//! cleared the monitor since.

use svesim_ir::{Attribute, Flags};

use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::alias::{READ, WRITE};
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::{LaneType, Shape};

const NONE: Flags = Flags::empty();

/// The bits of the `elementtype` of the pointer, which is the last argument.
fn element_bits(call: &Intrinsic) -> Compiled<u32> {
    let mut attributes = call.call.args.last().into_iter().flat_map(|it| it.attributes.iter());
    let bits = attributes.find_map(|attribute| match attribute {
        Attribute::Typed { name, ty } if name == "elementtype" => ty.scalar_bits(),
        _ => None,
    });
    require(matches!(bits, Some(8 | 16 | 32 | 64)), "it needs an `elementtype` of 8 to 64 bits")?;
    Ok(bits.unwrap_or(64))
}

impl Compiler<'_> {
    pub(super) fn exclusive(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        match name {
            "dmb" | "dsb" | "isb" => call.check("w>").map(|()| Some(Vec::new())),
            "clrex" => {
                call.check(">")?;
                self.emit(|state| state.choices.usage.observed.reservation = None);
                Ok(Some(Vec::new()))
            }
            "ldxr" | "ldaxr" => {
                call.check("p>x")?;
                let d = self.slot(Shape::scalar(LaneType::Int(element_bits(call)?)));
                self.load_exclusive(call, vec![d]);
                one(self.resize(false, NONE, d, LaneType::I64))
            }
            "ldxp" | "ldaxp" => {
                call.check("p>xx")?;
                let halves = vec![self.slot(call.results[0]), self.slot(call.results[1])];
                self.load_exclusive(call, halves.clone());
                Ok(Some(halves))
            }
            "stxr" | "stlxr" => {
                let [value, _] = call.take("xp>w")?;
                let value = self.resize(false, NONE, value, LaneType::Int(element_bits(call)?));
                one(self.store_exclusive(call, vec![value]))
            }
            "stxp" | "stlxp" => {
                let [low, high, _] = call.take("xxp>w")?;
                one(self.store_exclusive(call, vec![low, high]))
            }
            _ => Ok(None),
        }
    }

    fn load_exclusive(&mut self, call: &Intrinsic, parts: Vec<Slot>) {
        let (pointer, size) = (call.args[0], (parts.len() * parts[0].lane_bytes()) as u64);
        let (accessor, loaded) =
            (self.accessor(&call.call.args[0].value, size, READ), parts.clone());
        self.emit_fallible(move |state| {
            let address = state.address(pointer, 0, accessor)?;
            state.choices.usage.observed.reservation = Some(address);
            (address..).step_by(8).zip(&parts).try_for_each(|(at, &d)| {
                state.frame.clean(d);
                state.read_lanes(d, 0..1, at, accessor)
            })
        });
        self.note_atomic(pointer, size);
        loaded.into_iter().for_each(|it| self.note_atomic_value(it));
    }

    /// Gives the status, which is 1 for a failure.
    fn store_exclusive(&mut self, call: &Intrinsic, parts: Vec<Slot>) -> Slot {
        let (pointer, size) =
            (call.args[parts.len()], (parts.len() * parts[0].lane_bytes()) as u64);
        let accessor = self.accessor(&call.call.args[parts.len()].value, size, WRITE);
        let status = self.slot(call.results[0]);
        parts.iter().for_each(|&it| self.note_atomic_value(it));
        self.emit_fallible(move |state| {
            let address = state.address(pointer, 0, accessor)?;
            let is_held = state.choices.usage.observed.reservation.take() == Some(address);
            let fails = state.choices.fails_attempt() || !is_held;
            state.frame.set_word(status, fails.into());
            let mut stores = (address..).step_by(8).zip(&parts).filter(|_| !fails);
            stores.try_for_each(|(at, &value)| state.write_lanes(value, 0..1, at, accessor))
        });
        status
    }
}

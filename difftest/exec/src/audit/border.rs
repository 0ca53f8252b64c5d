//! Two objects that lie side by side. The end of one and the start of the other are equal
//! pointers, and neither may stand for the other.

use std::ops::Range;

use svesim_interp::Values;
use svesim_ir::{Attributes, Flags, Inst, InstId, Op, Value};
use svesim_memory::{Memory, Stop, slot_of};

use super::tag::Tag;
use super::{Audit, Pointers, broken, call_in};
use crate::border::{Border, Outlet};

impl Border {
    fn objects(self) -> [(u64, u64); 2] {
        let slot = slot_of(self.address);
        [(slot.start, self.address), (self.address, slot.end)]
    }

    /// `None` if the pointer is not certain to be based on either object.
    fn is_upper(self, tag: Tag) -> Option<bool> {
        self.objects().iter().position(|&it| it == tag.object).map(|at| at == 1)
    }

    /// Gives a parameter of the function its object.
    pub(super) fn assign(self, param: usize, pointer: u64, tag: &mut Tag) {
        if slot_of(self.address).contains(&pointer) {
            tag.object = self.objects()[usize::from(param == self.param || pointer > self.address)];
        }
    }
}

fn promises_bytes(attributes: &Attributes) -> bool {
    ["dereferenceable", "dereferenceable_or_null", "byval", "sret", "byref"]
        .iter()
        .any(|it| attributes.has(it))
}

/// A source counts only where it is certain to keep to its objects.
fn uncertain<T>() -> Result<T, Stop> {
    Err(Stop::Undecided("may go from one object to the next".into()))
}

impl Audit<'_> {
    pub(super) fn access_near_border(&self, tag: Tag, addresses: &Range<u64>) -> Result<(), Stop> {
        let is_near = |it: &Border| slot_of(it.address).contains(&addresses.start);
        let Some(border) = self.border.filter(is_near) else { return Ok(()) };
        // A target that only runs over the end is judged like any that does.
        let end = if self.source.is_some() { addresses.start + 1 } else { addresses.end };
        match border.is_upper(tag) {
            Some(_) if tag.object.0 <= addresses.start && end <= tag.object.1 => Ok(()),
            Some(_) => broken(CROSSES.into()),
            None if self.source.is_none() => uncertain(),
            None => Ok(()),
        }
    }

    /// Holds a source's `inbounds` and `dereferenceable` to the border, which memory knows nothing of.
    fn keeps_to_border(&self, inst: &Inst, result: Option<u64>, border: Border) -> bool {
        if let Some(call) = call_in(&inst.op) {
            let callee = call.name().and_then(|it| self.module.function(it));
            let returns = callee.map(|it| &it.return_attributes);
            let is_near = result.is_some_and(|it| slot_of(border.address).contains(&it));
            return !(is_near && returns.is_some_and(promises_bytes))
                && call.args.iter().enumerate().all(|(at, arg)| {
                    let param = callee.and_then(|it| it.params.get(at));
                    border.is_upper(self.tag(&arg.value)) != Some(false)
                        || !promises_bytes(&arg.attributes)
                            && !param.is_some_and(|it| promises_bytes(&it.attributes))
                });
        }
        let Op::Gep { base, .. } = &inst.op else { return true };
        let tag = self.tag(base);
        !inst.flags.contains(Flags::INBOUNDS)
            || result.is_some_and(|it| match border.is_upper(tag) {
                Some(_) => (tag.object.0..=tag.object.1).contains(&it),
                None => !slot_of(border.address).contains(&it),
            })
    }

    pub(super) fn ran_near_border(
        &mut self,
        id: InstId,
        values: Values,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let (Some(border), inst) = (self.border, &self.top().function[id]) else { return Ok(()) };
        let result = values.word(&Value::Inst(id));
        if self.source.is_none() && !self.keeps_to_border(inst, result, border) {
            return uncertain();
        }
        let (outlet, value) = match &inst.op {
            Op::Ret(Some(value)) if self.frames.len() == 1 => (Outlet::Result, value),
            Op::Store { value, ptr, .. } => {
                let place = values.word(ptr).filter(|&it| memory.input_at(it).is_some());
                let Some(place) = place else { return Ok(()) };
                (Outlet::Memory(place), value)
            }
            _ => return Ok(()),
        };
        if values.word(value) == Some(border.address) {
            self.escapes.extend(border.is_upper(self.tag(value)).map(|it| (outlet, it)));
        }
        Ok(())
    }

    /// Notes the arguments of a call that has begun.
    pub fn calls_near_border(&mut self, callee: &str, pointers: &Pointers) -> Result<(), Stop> {
        let Some(border) = self.border else { return Ok(()) };
        let frame = self.top();
        if self.source.is_none() && !self.keeps_to_border(&frame.function[frame.at], None, border) {
            return uncertain();
        }
        for &(at, _) in pointers.iter().filter(|it| it.1 == border.address) {
            let outlet = Outlet::Argument(callee.to_owned(), at);
            self.escapes.extend(border.is_upper(self.argument(at)).map(|it| (outlet, it)));
        }
        Ok(())
    }
}

/// What a run does that is stopped at the border.
pub const CROSSES: &str = "accesses one object through a pointer that is based on its neighbour";

//! First-faulting and non-faulting loads, and FFR.
//!
//! The choices say where a load stops. A result lane is open from the first lane that is false in
//! FFR, whichever load cleared it. FFR is open too until the program sets it.

use svesim_features::Requires;
use svesim_lanes::{ElementSize, vector};
use svesim_memory::Access;
use svesim_memory::first_fault::{Load, Speculation};

use super::SVE;
use crate::compile::{Compiled, Compiler};
use crate::frame::Slot;
use crate::intrinsics::masked::Masked;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::run::{State, not_concrete};
use crate::shadow::{self, OPEN};
use crate::{Choices, Form, LaneType, Shape};

pub(super) const FIRST_FAULT: Requires = SVE.not_streaming();

/// The first-fault register, whose true lanes always come first.
#[derive(Clone, Copy)]
pub(crate) struct Ffr {
    /// How many are true, of a lane for each byte.
    length: usize,
    /// Of all its lanes.
    shadow: u8,
}

impl Ffr {
    pub const UNKNOWN: Self = Self { length: 0, shadow: OPEN };

    pub fn of(length: Option<usize>) -> Self {
        length.map_or(Self::UNKNOWN, |length| Self { length, shadow: 0 })
    }

    pub fn known(self) -> Option<usize> {
        (self.shadow == 0).then_some(self.length)
    }
}

impl State<'_> {
    /// FFR. The target reading settles an open one here, in a register of `bytes` lanes.
    fn read_ffr(&mut self, bytes: usize) -> Ffr {
        if self.ffr.shadow == OPEN
            && let Some(value) = self.choices.draw(16)
        {
            self.ffr = Ffr { length: value as usize % (bytes + 1), shadow: 0 };
        }
        self.ffr
    }
}

impl Compiler<'_> {
    pub(super) fn first_fault_register(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let signature = match name {
            "setffr" => ">",
            "wrffr" => "B>",
            "rdffr" => ">B",
            "rdffr.z" => "B>B",
            _ => return Ok(None),
        };
        self.needs(FIRST_FAULT)?;
        call.check(signature)?;
        let shape = Shape::vector(LaneType::BOOL, self.environment.vl.bytes());
        let given = call.args.first().map(|arg| arg.shape()).or(call.results.first().copied());
        require(given.is_none_or(|given| given == shape), "FFR is a <vscale x 16 x i1>")?;
        match (name, call.args.first().copied()) {
            ("setffr", _) => {
                self.emit(move |state| state.ffr = Ffr { length: shape.lanes, shadow: 0 })
            }
            ("wrffr", Some(a)) => self.emit(move |State { frame, ffr, .. }| {
                let lanes = frame.bytes(a);
                let length = lanes.iter().take_while(|&&lane| lane != 0).count();
                // Arm leaves FFR unknown if a true lane follows a false one.
                let open = if lanes[length..].contains(&1) { OPEN } else { 0 };
                *ffr = Ffr { length, shadow: shadow::derived(frame.any_shadow(a) | open) };
            }),
            (_, pg) => {
                let d = self.slot(shape);
                self.emit(move |state| {
                    let Ffr { length, shadow } = state.read_ffr(shape.lanes);
                    let (set, clear) = state
                        .frame
                        .bytes_mut(d, 0..shape.lanes)
                        .split_at_mut(length.min(shape.lanes));
                    set.fill(1);
                    clear.fill(0);
                    state.frame.fill_shadow(d, shadow);
                });
                let none = self.computed(shape, |_| 0);
                return one(pg.map_or(d, |pg| self.select(pg, d, none)));
            }
        }
        Ok(Some(Vec::new()))
    }

    pub(super) fn speculative_load(
        &mut self,
        kind: Speculation,
        Masked { pointers, mask, accessor }: Masked,
        shape: Shape,
    ) -> Compiled<Slot> {
        let container = self.container(shape)?.bytes();
        let size = shape.lane.element_size().filter(|_| shape.lane != LaneType::Ptr);
        require(size.is_some(), "its lanes must be numbers of 8, 16, 32 or 64 bits")?;
        let (size, d) = (size.unwrap_or(ElementSize::B), self.slot(shape));
        let contiguous = pointers.form == Form::Scalar;
        let stride = if contiguous { size.bytes() as u64 } else { 0 };
        let pointer = move |lane: usize| if contiguous { 0 } else { lane };
        let mark = self.mark();
        self.emit_fallible(move |state| {
            if state.frame.any_shadow(mask) != 0 {
                return Err(not_concrete(state.frame.any_shadow(mask), "masks a load with"));
            }
            for lane in (0..d.lanes()).filter(|&lane| state.frame.get(mask, lane) != 0) {
                state.address(pointers, pointer(lane), accessor)?;
            }
            let before = state.read_ffr(d.lanes() * container);
            state.choices.usage.speculated = true;
            state.frame.bytes_mut(d, 0..d.lanes()).fill(0);
            state.frame.clean(d);
            let cells = state.frame.cells();
            let address = |lane| {
                let base = vector::get(&cells[pointers], ElementSize::D, pointer(lane));
                (vector::get(&cells[mask], ElementSize::B, lane) != 0)
                    .then(|| base.wrapping_add(lane as u64 * stride))
            };
            let load =
                Load { kind, content: d.lane.content(), lanes: d.lanes(), address: &address };
            let mut put = |lane, value| vector::set(&cells[d], size, lane, value);
            let failed = load.run(state.choices.first_fault, state.memory, &mut put)?;
            let length = failed.map_or(before.length, |lane| before.length.min(lane * container));
            state.ffr.length = length;
            let known =
                if before.shadow == 0 { length.div_ceil(container).min(d.lanes()) } else { 0 };
            let mut certain = kind != Speculation::NonFaulting;
            for lane in 0..failed.unwrap_or(d.lanes()) {
                if state.frame.get(mask, lane) == 0 {
                    continue;
                }
                let address =
                    state.frame.get(pointers, pointer(lane)).wrapping_add(lane as u64 * stride);
                // Only the lane that must be read counts as an access for `noalias` and its like.
                if std::mem::take(&mut certain) {
                    state.read_lanes(d, lane..lane + 1, address, accessor)?;
                } else {
                    let bytes = &mut [0; 8][..size.bytes()];
                    state.memory.read_shadow(address, bytes);
                    state.frame.set_shadow(d, lane, shadow::from_memory(bytes, d.lane));
                }
            }
            if !state.choices.marks_open() {
                state.choose_lanes(d, known..d.lanes(), OPEN, Choices::draw);
            } else if known < d.lanes() {
                state.frame.shadows_mut(d)[known..].fill(OPEN);
                // Open lanes slow all that follows, and an endless search should end as soon.
                state.spend((d.lanes() - known) as u64 / 8)?;
            }
            Ok(())
        });
        self.short_cut(mark, move |State { frame, memory, choices, ffr, log, .. }| {
            let is_set = ffr.shadow == 0 && ffr.length >= d.lanes() * container;
            (kind == Speculation::Contiguous && is_set && frame.all_true(mask)).then_some(())?;
            let address = accessor.aligned(frame.ordinary([pointers])?[0])?;
            choices.first_fault.read_whole(memory, address, frame.bytes_mut(d, 0..d.lanes()))?;
            choices.usage.speculated = true;
            accessor.note(log, Access::Read, address, size.bytes());
            frame.clean(d);
            Some(())
        });
        Ok(d)
    }
}

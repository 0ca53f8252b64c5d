//! Masked memory: contiguous, gathered and histogram. Only active lanes check their pointer.

use svesim_ir::{BinaryOp, Flags};
use svesim_lanes::Primitive;
use svesim_meaning::{Bits, vector};
use svesim_memory::{Access, Stop};

use super::integer::binary_named;
use super::signature::require;
use super::{Intrinsic, Lowered, one};
use crate::alias::{READ, WRITE};
use crate::compile::across::{Definition, Depends};
use crate::compile::memory::{Accessor, loaded};
use crate::compile::plain::Plain;
use crate::compile::{Compiled, Compiler, unsupported};
use crate::frame::{Rule, Slot};
use crate::meaning::{Term, lane, total};
use crate::run::{State, not_concrete};
use crate::shadow::POISON;
use crate::{Form, LaneType, Shape};

/// Where the lanes of a masked access lie.
#[derive(Clone, Copy)]
pub(super) struct Masked {
    /// One pointer to consecutive lanes, or a pointer for each.
    pub pointers: Slot,
    pub mask: Slot,
    pub accessor: Accessor,
}

impl Masked {
    pub fn plain(self, access: Access) -> Plain {
        Plain { access, pointers: self.pointers, accessor: self.accessor }
    }

    /// Calls `access` with each run of active lanes of `data`, in order, and its address. A lane
    /// of the mask may govern several of `data`.
    #[inline(always)]
    fn each_run(
        self,
        state: &mut State,
        data: Slot,
        mask: Slot,
        mut access: impl FnMut(&mut State, std::ops::Range<usize>, u64) -> Result<(), Box<Stop>>,
    ) -> Result<(), Box<Stop>> {
        let (fields, mut from) = (data.lanes() / mask.lanes(), 0);
        while let Some(run) = state.frame.next_run(mask, from) {
            from = run.end;
            if self.pointers.form == Form::Scalar {
                let offset = (run.start * fields * data.lane_bytes()) as u64;
                let address = state.address(self.pointers, 0, self.accessor)?.wrapping_add(offset);
                access(state, run.start * fields..run.end * fields, address)?;
            } else {
                for lane in run {
                    access(
                        state,
                        lane..lane + 1,
                        state.address(self.pointers, lane, self.accessor)?,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// The lane of `mask` for each of `data`.
fn governing(mask: Term, data: Slot) -> Term {
    let fields = data.lanes() / mask.value.lanes();
    Term::moved(&[mask], |it| it[0].pick(data.lanes(), |lane| lane / fields))
}

fn check_lanes(data: Slot) -> Compiled<()> {
    match data.bits() as usize == 8 * data.lane_bytes() {
        true => Ok(()),
        false => Err(unsupported(format!("masked access to lanes of i{}", data.bits()))),
    }
}

impl Compiler<'_> {
    pub(super) fn masked(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (pointer, old, new) = match name {
            "load" => (0, "pwPV>V", "pPV>V"),
            "gather" => (0, "AwPV>V", "APV>V"),
            "store" => (1, "VpwP>", "VpP>"),
            "scatter" => (1, "VAwP>", "VAP>"),
            "expandload" | "compressstore" => {
                return self.compacted_access(name == "expandload", call);
            }
            "udiv" => return self.masked_division(BinaryOp::UDiv, call),
            "sdiv" => return self.masked_division(BinaryOp::SDiv, call),
            "urem" => return self.masked_division(BinaryOp::URem, call),
            "srem" => return self.masked_division(BinaryOp::SRem, call),
            _ => return Ok(None),
        };
        // Before LLVM 22 the alignment was an argument, where 0 means that of a lane.
        let is_old = call.args.len() == 4;
        call.check(if is_old { old } else { new })?;
        let stated = call.call.args[pointer].attributes.align();
        let align = match if is_old { call.immediate(pointer + 1)? } else { stated.unwrap_or(1) } {
            0 => call
                .results
                .first()
                .unwrap_or(&call.args[0].shape())
                .lane
                .bytes()
                .next_power_of_two() as u64,
            align => align,
        };
        require(align.is_power_of_two(), "the alignment must be a power of two")?;
        let access =
            self.masked_access(call, pointer, call.args[pointer + 1 + usize::from(is_old)], align);
        match call.results[..] {
            [_] => one(self.masked_load(access, call.args[call.args.len() - 1])?),
            _ => self.masked_store(access, call.args[0]),
        }
    }

    /// An access through the call's argument with the index `pointer`.
    pub(super) fn masked_access(
        &mut self,
        call: &Intrinsic,
        pointer: usize,
        mask: Slot,
        align: u64,
    ) -> Masked {
        let kinds = if call.results.is_empty() { WRITE } else { READ };
        Masked {
            pointers: call.args[pointer],
            mask,
            accessor: self.accessor(&call.call.args[pointer].value, align, kinds),
        }
    }

    pub(super) fn masked_load(&mut self, access: Masked, passthru: Slot) -> Compiled<Slot> {
        check_lanes(passthru)?;
        let (d, mask, known) =
            (self.slot(passthru.shape()), access.mask, self.slot(access.mask.shape()));
        let mark = self.mark();
        self.emit_fallible(move |state| {
            let frame = &mut state.frame;
            let read = |state: &mut State, lanes, address| {
                state.read_lanes(d, lanes, address, access.accessor)
            };
            if access.pointers.form == Form::Scalar && frame.all_true(mask) {
                frame.clean(d);
                return read(
                    state,
                    0..d.lanes(),
                    state.address(access.pointers, 0, access.accessor)?,
                );
            }
            frame.copy(d, passthru);
            let doubt = frame.any_shadow(mask);
            if doubt != 0 {
                // The LangRef leaves open whether a poison mask lane is undefined behaviour or
                // gives a poison lane, so neither side may rely on it.
                if state.choices.marks_open() {
                    return Err(not_concrete(doubt, "masks a load with"));
                }
                for lane in 0..mask.lanes() {
                    frame.set(
                        known,
                        lane,
                        frame.get(mask, lane) & u64::from(frame.shadow(mask, lane) == 0),
                    );
                }
                for lane in 0..d.lanes() {
                    if frame.shadow(mask, lane * mask.lanes() / d.lanes()) != 0 {
                        frame.set_shadow(d, lane, POISON);
                    }
                }
            }
            access.each_run(state, d, if doubt == 0 { mask } else { known }, read)?;
            state.frame.tidy(d);
            Ok(())
        });
        self.plain_masked(mark, access.plain(Access::Read), mask, d);
        Ok(self.means(
            mark,
            (d, [access.pointers, mask, passthru]),
            move |[pointers, mask, rest]| {
                mask.doubt().is_undefined("masks a load with poison");
                let mask = governing(mask, d).value;
                let lanes = loaded(access.accessor.access(pointers, 0, mask), d.bits());
                Term::either(mask, lanes, rest)
            },
        ))
    }

    pub(super) fn zeroing_load(&mut self, access: Masked, shape: Shape) -> Compiled<Slot> {
        let zeros = self.computed(shape, |_| 0);
        self.masked_load(access, zeros)
    }

    /// Loads the call's results or, if it has none, stores its first arguments. In memory the
    /// vectors are either interleaved or one after another.
    pub(super) fn transfer_vectors(
        &mut self,
        call: &Intrinsic,
        access: Masked,
        vectors: usize,
        interleaved: bool,
    ) -> Lowered {
        let Some(part) = call.results.first() else {
            let value = match &call.args[..vectors] {
                [only] => *only,
                parts if interleaved => self.interleave(parts),
                parts => self.concatenate(parts),
            };
            return self.masked_store(access, value);
        };
        let whole = self.zeroing_load(access, Shape::vector(part.lane, vectors * part.lanes))?;
        Ok(Some(match vectors {
            1 => vec![whole],
            _ if interleaved => self.deinterleave(whole, vectors),
            _ => self.split(whole, vectors),
        }))
    }

    /// Lanes are written in order, so of those with one address the highest wins.
    pub(super) fn masked_store(&mut self, access: Masked, value: Slot) -> Lowered {
        check_lanes(value)?;
        let mark = self.mark();
        self.emit_fallible(move |state| match state.frame.any_shadow(access.mask) {
            0 => access.each_run(state, value, access.mask, |state, lanes, address| {
                state.write_lanes(value, lanes, address, access.accessor)
            }),
            doubt => Err(not_concrete(doubt, "masks a store with")),
        });
        self.plain_masked(mark, access.plain(Access::Write), access.mask, value);
        self.means_effect(
            mark,
            [access.pointers, access.mask, value],
            move |[pointers, mask, it]| {
                mask.doubt().is_undefined("masks a store with poison");
                let access = access.accessor.access(pointers, 0, governing(mask, value).value);
                it.value.store(access, Some(it.shadow()));
            },
        );
        Ok(Some(Vec::new()))
    }

    /// A gather, an update and a scatter. The LangRef states no alignment, but both of LLVM's
    /// lowerings take buckets to have their natural one, so they never partly overlap.
    pub(super) fn histogram(&mut self, operation: &str, call: &Intrinsic) -> Lowered {
        if !matches!(operation, "add" | "uadd.sat" | "umin" | "umax") {
            return Ok(None);
        }
        if let Some(step) = call.args.get(1).filter(|step| step.bits() > 64) {
            return Err(unsupported(format!("histogram buckets of i{}", step.bits())));
        }
        let [pointers, step, mask] = call.take("ViP>")?;
        require(pointers.lane == LaneType::Ptr, "argument 1 must hold pointers")?;
        let access = self.masked_access(call, 0, mask, step.lane_bytes() as u64);
        self.doubt_access(Some(&call.call.args[0].value), READ);
        let shape = Shape::vector(step.lane, mask.lanes());
        let (old, steps) = (self.zeroing_load(access, shape)?, self.splat(step, shape.lanes));
        let counts = self.count_matches(mask, pointers, pointers, LaneType::I64);
        let ones = svesim_lanes::vector::low_mask(step.bits());
        let new = match operation {
            "add" => {
                let counts = self.resize(false, Flags::empty(), counts, step.lane);
                let added = self.binary(BinaryOp::Mul, Flags::empty(), counts, steps);
                Some(self.binary(BinaryOp::Add, Flags::empty(), old, added))
            }
            "uadd.sat" => Some(self.compute(
                step.lane,
                [old, counts, steps],
                Rule::Bits,
                lane!(|[old, count, step]| {
                    let wraps = count.mul_overflows(step.zext(64), false);
                    let all = wraps.choose(count.like(ones), (count * step.zext(64)).umin(ones));
                    total(old.saturating_add(all.trunc(old.width()), false))
                }),
            )),
            _ => binary_named(operation).map(|op| self.two_operands(op, old, steps)),
        };
        new.map_or(Ok(None), |new| self.masked_store(access, new))
    }

    /// `histcnt` of lanes of 32 or 64 bits, as lanes of type `lane` with that width.
    pub(super) fn count_matches(&mut self, mask: Slot, a: Slot, b: Slot, lane: LaneType) -> Slot {
        let active = self.resize(true, Flags::empty(), mask, lane);
        let kernel = lane.element_size().and_then(svesim_lanes::histogram::histcnt);
        let depends = Depends::By(|[mask, _, _, _], [doubt, _, a, b]| {
            let counts = mask | doubt.differs(0);
            counts.select(counts.select(doubt | b, 0).scan(Primitive::Or) | a, 0)
        });
        let definition =
            Definition::new(move |[mask, _, a, b]| vector::count_matches(mask, a, b, lane.bits()))
                .or_kernel(move |d, [_, active, a, b]| {
                    _ = kernel.inspect(|it| it.run(d, active, a, b))
                });
        self.across((active.shape(), [mask, active, a, b]), Rule::Bits, depends, definition)
    }
}

//! Attributes and metadata that make a value poison, or its use undefined.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use svesim_ir::{Arg, Attributes, Call, FpClass, Inst, Int};
use svesim_meaning::{Bits, Value};
use svesim_memory::Stop;

use super::float::is_of_class;
use super::{Compiler, Word, sized};
use crate::LaneType;
use crate::frame::{Rule, Slot};
use crate::meaning::{Flag, Term, on_host};
use crate::run::{State, not_concrete, undefined};
use crate::shadow::{NAN, POISON, UNDEF};

/// What a value promises.
#[derive(Clone, Default)]
pub(super) struct Promises {
    /// It lies in one of these half-open ranges, which may wrap.
    ranges: Vec<(u64, u64)>,
    /// The same, for more than 64 bits.
    wide_ranges: Vec<[BigUint; 2]>,
    nonnull: bool,
    align: Option<u64>,
    excluded: FpClass,
    noundef: bool,
    /// This many bytes exist, and this many unless it is null.
    dereferenceable: [Option<u64>; 2],
}

impl Promises {
    fn of_attributes(attributes: &Attributes) -> Self {
        let range = attributes.range().and_then(|(low, high)| low.to_u64().zip(high.to_u64()));
        Self {
            ranges: range.into_iter().collect(),
            wide_ranges: attributes
                .range()
                .map(|(low, high)| [low, high].map(Int::unsigned))
                .into_iter()
                .collect(),
            nonnull: attributes.has("nonnull"),
            align: attributes.align().filter(|_| !attributes.has("byval")),
            excluded: attributes.nofpclass(),
            noundef: attributes.has("noundef"),
            dereferenceable: [attributes.dereferenceable(), attributes.dereferenceable_or_null()],
        }
    }

    /// Those that the metadata of a load or a call makes.
    pub fn of_metadata(module: &svesim_ir::Module, inst: &Inst) -> Self {
        let numbers = |kind| -> Vec<u64> {
            let items =
                inst.attachment(kind).and_then(|node| module.tuple(node)).unwrap_or_default();
            let numbers =
                items.iter().map(|item| item.as_constant()?.as_int().and_then(Int::to_u64));
            numbers.collect::<Option<_>>().unwrap_or_default()
        };
        let bounds =
            inst.attachment("range").and_then(|node| module.tuple(node)).unwrap_or_default();
        let bounds =
            bounds.iter().filter_map(|item| Some(item.as_constant()?.as_int()?.unsigned()));
        Self {
            wide_ranges: bounds.collect::<Vec<_>>().as_chunks().0.to_vec(),
            ranges: numbers("range").as_chunks().0.iter().map(|&[low, high]| (low, high)).collect(),
            nonnull: inst.attachment("nonnull").is_some(),
            align: numbers("align").first().copied(),
            excluded: FpClass::from_bits_truncate(
                numbers("nofpclass").first().map_or(0, |&bits| bits as u16),
            ),
            noundef: inst.attachment("noundef").is_some(),
            dereferenceable: ["dereferenceable", "dereferenceable_or_null"]
                .map(|kind| numbers(kind).first().copied()),
        }
    }

    /// Whether some values of this type break a promise.
    fn restricts(&self, lane: LaneType) -> bool {
        match lane {
            LaneType::Int(bits) => bits <= 64 && !self.ranges.is_empty(),
            LaneType::Float(_) => !self.excluded.is_empty(),
            LaneType::Ptr => self.nonnull || self.align.is_some_and(|align| align > 1),
        }
    }

    /// The value, and whether it breaks a promise.
    fn restrict<B: Bits>(&self, lane: LaneType, value: B) -> (B, B) {
        let is_broken = match lane {
            LaneType::Int(_) => {
                is_outside(value, self.ranges.iter().map(|it| [it.0, it.1].map(u128::from)))
            }
            LaneType::Float(format) => is_of_class(format, self.excluded, value),
            LaneType::Ptr => {
                let is_null = if self.nonnull { value.equals(0) } else { B::truth(false) };
                is_null | is_misaligned(value, self.align.unwrap_or(1).max(1))
            }
        };
        (value, is_broken)
    }
}

fn is_outside<B: Bits>(value: B, ranges: impl Iterator<Item = [u128; 2]>) -> B {
    ranges.fold(B::truth(true), |so_far, [low, high]| {
        so_far & (value - value.like(low)).uge(high.wrapping_sub(low))
    })
}

fn is_misaligned<B: Bits>(address: B, align: u64) -> B {
    match align.is_power_of_two() {
        true => (address & address.like(align - 1)).differs(0),
        false => address.urem(align).differs(0),
    }
}

/// Whether an `align` bundle holds.
fn is_aligned_by_bundle<B: Bits>([pointer, align, offset]: [B; 3]) -> B {
    let is_power = align.differs(0) & (align & (align - 1)).equals(0);
    is_power.choose(((pointer - offset) & (align - 1)).equals(0), pointer.equals(0))
}

/// Whether `bytes` bytes exist at an address.
pub(super) fn exist(address: Value, bytes: Value) -> Value {
    !address.uadd_overflows(bytes) & address.in_bounds(address + bytes)
}

impl Compiler<'_> {
    /// `role` is like "an argument".
    pub(super) fn constrain_all(
        &mut self,
        leaves: Vec<Slot>,
        attributes: &Attributes,
        role: &str,
    ) -> Vec<Slot> {
        let promises = Promises::of_attributes(attributes);
        leaves.into_iter().map(|leaf| self.constrain(leaf, &promises, role)).collect()
    }

    /// An argument of a masked access, on which `align` speaks of active lanes alone. A run pays
    /// nothing for its other attributes.
    pub fn masked_argument(&mut self, arg: &Arg) -> super::Compiled<Vec<Slot>> {
        let leaves = self.leaves(&arg.value)?;
        if self.recorder.is_none() {
            return Ok(leaves);
        }
        let promises = Promises { align: None, ..Promises::of_attributes(&arg.attributes) };
        Ok(leaves
            .into_iter()
            .map(|it| self.constrain(it, &promises, "a call's argument"))
            .collect())
    }

    /// Gives graphs the undefined behaviour of arguments that a run has no need to work out.
    pub fn means_unused_arguments(&mut self, call: &Call) {
        let is_recorded = self.recorder.is_some();
        for arg in call.args.iter().filter(|arg| is_recorded && !arg.attributes.is_empty()) {
            if self.argument(arg).is_err() {
                self.is_unmodelled();
            }
        }
    }

    /// Makes poison of the floats that the current instruction's `nnan` and `ninf` forbid.
    pub fn obey_flags(&mut self, value: Slot) -> Slot {
        let excluded = crate::fast_math::forbidden(self.inst().flags);
        self.constrain(value, &Promises { excluded, ..Promises::default() }, "a call")
    }

    /// Applies what a call's attributes and metadata promise of its result.
    pub(super) fn constrain_result(&mut self, leaves: Vec<Slot>, call: &Call) -> Vec<Slot> {
        const ROLE: &str = "a call's result";
        let leaves = self.constrain_all(leaves, &call.return_attributes, ROLE);
        let promises = Promises::of_metadata(self.environment.module, self.inst());
        leaves.into_iter().map(|leaf| self.constrain(leaf, &promises, ROLE)).collect()
    }

    pub(super) fn constrain(&mut self, mut value: Slot, promises: &Promises, role: &str) -> Slot {
        if promises.restricts(value.lane) && self.relaxes(&[value]) {
            value = self.exclude(value, promises.excluded);
        } else if promises.restricts(value.lane) {
            let (from, mark, kept) = (value, self.mark(), promises.clone());
            let nan_is_risky = promises.excluded.intersects(FpClass::SNAN | FpClass::QNAN);
            value = self.lanewise(from.lane, [from], Rule::MayPoison, move |[bits]| {
                on_host(kept.restrict(from.lane, Word::new(from.bits(), bits)))
            });
            if matches!(from.lane, LaneType::Float(_)) {
                self.emit(move |State { frame, .. }| {
                    for lane in 0..from.lanes() {
                        if frame.shadow(from, lane) == NAN {
                            frame.copy_lane((value, lane), (from, lane));
                            frame.set_shadow(value, lane, if nan_is_risky { POISON } else { NAN });
                        }
                    }
                });
            }
            let kept = promises.clone();
            self.means(mark, (value, [from]), move |[it]| {
                Term::computed(it.value, &[it]).poisoned(kept.restrict(from.lane, it.value).1)
            });
        }
        if value.bits() > 64 && !promises.wide_ranges.is_empty() {
            let (ranges, bits) = (promises.wide_ranges.clone(), value.bits());
            let (from, mark, kept) = (value, self.mark(), ranges.clone());
            let offset = move |value: &BigUint, low: &BigUint| {
                super::wide::wrap(&(BigInt::from(value.clone()) - BigInt::from(low.clone())), bits)
            };
            value = self.lanewise_wide(value.lane, [value], Rule::MayPoison, move |[value]| {
                ranges
                    .iter()
                    .any(|[low, high]| offset(&value, low) < offset(high, low))
                    .then_some(value)
            });
            self.means_lanewise(mark, (value, [from]), move |[it]| {
                let narrow =
                    |bound: BigUint| bound.to_u128().expect("a graph's lanes are no wider");
                (it, is_outside(it, kept.into_iter().map(|range| range.map(narrow))))
            });
        }
        if promises.noundef && self.undefs.iter().any(|(slot, _)| *slot == value) {
            // The target reading would give undef a value, and carry on.
            self.emit_stop(Stop::Undefined(format!("has `noundef` on {role} that is undef")));
        } else if promises.noundef {
            let action = format!("has `noundef` on {role} that is");
            let (mark, what) = (self.mark(), action.clone());
            self.emit_fallible(move |state| {
                match state.frame.any_shadow(value) & (POISON | UNDEF) {
                    0 => Ok(()),
                    shadow => Err(not_concrete(shadow, &action)),
                }
            });
            self.means_effect(mark, [value], move |[it]| _ = it.concrete(&what));
        }
        for (bytes, or_null) in promises.dereferenceable.into_iter().zip([false, true]) {
            if let Some(bytes) = bytes.filter(|_| value.is_word()) {
                self.require_dereferenceable(value, bytes, or_null);
            }
        }
        value
    }

    fn require_dereferenceable(&mut self, pointer: Slot, bytes: u64, or_null: bool) {
        let mark = self.mark();
        self.emit_fallible(move |state| {
            let address = state.concrete(pointer, "has `dereferenceable` on")?;
            if or_null && address == 0 || state.memory.dereferenceable(address, bytes) {
                return Ok(());
            }
            Err(undefined(format!(
                "takes {} to be dereferenceable({bytes})",
                state.memory.place(address)
            )))
        });
        self.means_effect(mark, [pointer], move |[pointer]| {
            let address = pointer.concrete("has `dereferenceable` on");
            let is_excused = if or_null { address.equals(0) } else { Value::truth(false) };
            Flag::from(!is_excused & !exist(address, address.like(bytes)))
                .is_undefined(format!("breaks dereferenceable({bytes})"));
        });
    }

    /// An operand bundle of `llvm.assume`, whose breach is undefined behaviour.
    pub fn assume_bundle(&mut self, bundle: &svesim_ir::Bundle) -> super::Compiled<()> {
        let tag = bundle.tag.as_str();
        if matches!(tag, "ignore" | "cold") {
            return Ok(());
        }
        let operands = bundle.operands.iter().map(|value| self.leaves(value));
        let operands = operands.collect::<super::Compiled<Vec<_>>>()?.concat();
        let promises = Promises { noundef: true, nonnull: tag == "nonnull", ..Promises::default() };
        let holds: fn(&mut svesim_memory::Memory, [u64; 3]) -> bool = match (tag, operands.len()) {
            ("noundef", _) | ("nonnull", 1) => {
                for leaf in operands {
                    self.constrain(leaf, &promises, "an assumed value");
                }
                return Ok(());
            }
            ("align", 2 | 3) => |_, it| is_aligned_by_bundle(sized([64; 3], it)).value != 0,
            ("dereferenceable", 2) => {
                |memory, [at, bytes, _]| bytes == 0 || memory.dereferenceable(at, bytes)
            }
            ("dereferenceable_or_null", 2) => {
                |memory, [at, bytes, _]| at == 0 || bytes == 0 || memory.dereferenceable(at, bytes)
            }
            ("separate_storage", 2) => |memory, [a, b, _]| {
                memory.input_at(a).is_none_or(|object| memory.input_at(b) != Some(object))
            },
            _ => return Err(super::unsupported(format!("this \"{tag}\" bundle of llvm.assume"))),
        };
        let what = format!("assumes \"{tag}\" where it does not hold");
        let (mark, complaint, or_null) = (self.mark(), what.clone(), tag.ends_with("null"));
        let zero = self.computed(crate::Shape::scalar(LaneType::I64), |_| 0);
        let words = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(zero));
        self.emit_fallible(move |state| {
            let mut values = [0; 3];
            for (value, &operand) in values.iter_mut().zip(&operands) {
                *value = state.concrete(operand, "assumes something of")?;
            }
            holds(state.memory, values).then_some(()).ok_or_else(|| undefined(what.clone()))
        });
        if tag != "separate_storage" && words.iter().all(|it| it.is_word()) {
            let aligns = tag == "align";
            self.means_effect(mark, words, move |terms| {
                let values @ [at, bytes, _] =
                    terms.map(|it| it.concrete("assumes something of").zext(64));
                let holds = match aligns {
                    true => is_aligned_by_bundle(values),
                    false => {
                        at.equals(0) & Value::truth(or_null) | bytes.equals(0) | exist(at, bytes)
                    }
                };
                Flag::from(!holds).is_undefined(complaint);
            });
        }
        Ok(())
    }
}

//! Integer arithmetic and comparison.
//!
//! [`arithmetic`] defines each operation. The host runs that up to 64 bits, and `wide` beyond.
//! Vectors of the usual widths run kernels instead. The tests hold both to the definition.

use svesim_ir::{BinaryOp, Flags, IntPredicate};
use svesim_lanes::integer::{IntBinary, IntCompare, IntUnary, Overflow};
use svesim_lanes::vector::low_mask;
use svesim_lanes::{Binary, ElementSize, Ternary, Unary, Vector, cast};
use svesim_meaning::{Bits, Function};

use super::{Compiler, InGraph, OnHost, Word, sized, wide};
use crate::LaneType;
use crate::frame::{Rule, Slot};
use crate::meaning::{Flag, on_host, total};
use crate::run::{State, not_concrete, undefined};
use crate::shadow::{OPEN, POISON};

/// Whether `flag` is among `flags`, and `is_broken`.
#[inline(always)]
pub(super) fn breaks<B: Bits>(flags: Flags, flag: Flags, is_broken: impl FnOnce() -> B) -> B {
    if flags.contains(flag) { is_broken() } else { B::truth(false) }
}

/// The result, and whether it is poison. Division that is undefined has been ruled out.
#[inline(always)]
fn arithmetic<B: Bits>(op: BinaryOp, flags: Flags, a: B, b: B) -> (B, B) {
    macro_rules! unless {
        ($($flag:ident: $broken:expr),*) => { $(breaks(flags, Flags::$flag, || $broken))|* };
    }
    let too_far = || b.uge(a.width());
    let shifted_right = |result| (result, too_far() | unless!(EXACT: a.lshr(b).shl(b).differs(a)));
    match op {
        BinaryOp::Add => (a + b, unless!(NUW: a.uadd_overflows(b), NSW: a.sadd_overflows(b))),
        BinaryOp::Sub => (a - b, unless!(NUW: a.ult(b), NSW: a.ssub_overflows(b))),
        BinaryOp::Mul => {
            (a * b, unless!(NUW: a.mul_overflows(b, false), NSW: a.mul_overflows(b, true)))
        }
        BinaryOp::UDiv => (a.udiv(b), unless!(EXACT: a.urem(b).differs(0))),
        BinaryOp::SDiv => (a.sdiv(b), unless!(EXACT: a.srem(b).differs(0))),
        BinaryOp::URem => total(a.urem(b)),
        BinaryOp::SRem => total(a.srem(b)),
        BinaryOp::Shl => {
            let result = a.shl(b);
            let loses = unless!(NUW: result.lshr(b).differs(a), NSW: result.ashr(b).differs(a));
            (result, too_far() | loses)
        }
        BinaryOp::LShr => shifted_right(a.lshr(b)),
        BinaryOp::AShr => shifted_right(a.ashr(b)),
        BinaryOp::And => total(a & b),
        BinaryOp::Or => (a | b, unless!(DISJOINT: (a & b).differs(0))),
        BinaryOp::Xor => total(a ^ b),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
            (a, B::truth(true))
        }
    }
}

#[inline(always)]
fn comparison<B: Bits>(predicate: IntPredicate, flags: Flags, a: B, b: B) -> (B, B) {
    let holds = match predicate {
        IntPredicate::Eq => a.equals(b),
        IntPredicate::Ne => a.differs(b),
        IntPredicate::Ugt => a.ugt(b),
        IntPredicate::Uge => a.uge(b),
        IntPredicate::Ult => a.ult(b),
        IntPredicate::Ule => a.ule(b),
        IntPredicate::Sgt => a.sgt(b),
        IntPredicate::Sge => a.sge(b),
        IntPredicate::Slt => a.slt(b),
        IntPredicate::Sle => a.sle(b),
    };
    (holds, breaks(flags, Flags::SAMESIGN, || (a ^ b).sign()))
}

/// [`arithmetic`] on the host. `None` is poison, or a division that the host cannot make.
#[inline(always)]
pub(crate) fn calculate(op: BinaryOp, flags: Flags, bits: u32, a: u64, b: u64) -> Option<u64> {
    match op {
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem if b == 0 => None,
        BinaryOp::SDiv | BinaryOp::SRem if (a, b) == (1 << 63, u64::MAX) => None,
        _ => on_host(arithmetic(op, flags, Word::new(bits, a), Word::new(bits, b))),
    }
}

/// [`comparison`] on the host.
#[inline(always)]
pub(crate) fn compare(
    predicate: IntPredicate,
    flags: Flags,
    bits: u32,
    a: u64,
    b: u64,
) -> Option<u64> {
    on_host(comparison(predicate, flags, Word::new(bits, a), Word::new(bits, b)))
}

/// The kernel of an operation, then those that are not zero where its flags give poison.
fn kernels(op: BinaryOp, flags: Flags, size: ElementSize) -> Option<(Binary, Vec<Binary>)> {
    let flagged = |flag, check: Option<Binary>| check.filter(|_| flags.contains(flag));
    let wraps = |unsigned: Overflow, signed: Overflow| {
        [flagged(Flags::NUW, unsigned.kernel(size)), flagged(Flags::NSW, signed.kernel(size))]
    };
    let inexact = [flagged(Flags::EXACT, Overflow::Inexact.kernel(size)), None];
    let (kernel, checks) = match op {
        BinaryOp::Add => (IntBinary::Add, wraps(Overflow::AddUnsigned, Overflow::AddSigned)),
        BinaryOp::Sub => (IntBinary::Sub, wraps(Overflow::SubUnsigned, Overflow::SubSigned)),
        BinaryOp::Mul => (IntBinary::Mul, wraps(Overflow::MulUnsigned, Overflow::MulSigned)),
        BinaryOp::Shl => (IntBinary::Lsl, wraps(Overflow::LslUnsigned, Overflow::LslSigned)),
        BinaryOp::LShr => (IntBinary::Lsr, inexact),
        BinaryOp::AShr => (IntBinary::Asr, inexact),
        BinaryOp::And => (IntBinary::And, [None; 2]),
        BinaryOp::Or => {
            (IntBinary::Orr, [flagged(Flags::DISJOINT, IntBinary::And.kernel(size)), None])
        }
        BinaryOp::Xor => (IntBinary::Eor, [None; 2]),
        _ => return None,
    };
    Some((kernel.kernel(size)?, checks.into_iter().flatten().collect()))
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
}

pub(super) fn rule_for(flags: Flags) -> Rule {
    if flags.difference(Flags::FAST).is_empty() { Rule::Bits } else { Rule::MayPoison }
}

/// Expands `$body` for each variant, so that its closure is compiled with `$name` as a constant.
macro_rules! specialise {
    ($value:expr, $enum:ident [$($variant:ident)*], $name:ident => $body:expr) => {
        match $value {
            $($enum::$variant => {
                const $name: $enum = $enum::$variant;
                Some($body)
            })*
            #[allow(unreachable_patterns)]
            _ => None,
        }
    };
}

impl Compiler<'_> {
    /// As [`Self::compute`] for words, with the function compiled into the step.
    pub fn compute_word<const N: usize>(
        &mut self,
        lane: LaneType,
        operands: [Slot; N],
        (host, graph): (impl OnHost<N>, impl InGraph<N>),
    ) -> Slot {
        let (mark, widths) = (self.mark(), operands.map(Slot::bits));
        let d = self.scalar(lane, operands, Rule::Bits, move |it| on_host(host(sized(widths, it))));
        self.means_lanewise(mark, (d, operands), graph)
    }

    /// As [`Self::lanewise`] for words, with `f` compiled into the step.
    pub fn scalar<const N: usize>(
        &mut self,
        lane: LaneType,
        operands: [Slot; N],
        rule: Rule,
        f: impl Fn([u64; N]) -> Option<u64> + Clone + Send + Sync + 'static,
    ) -> Slot {
        let (d, mark) = (self.slot(crate::Shape::scalar(lane)), self.mark());
        self.emit_scalar(d, operands, rule, Box::new(f.clone()));
        self.word_short_cut(mark, (d, operands), f);
        d
    }

    fn emit_scalar<const N: usize>(
        &mut self,
        d: Slot,
        operands: [Slot; N],
        rule: Rule,
        f: Box<dyn Fn([u64; N]) -> Option<u64> + Send + Sync>,
    ) {
        self.emit(move |State { frame, .. }| {
            let result = f(operands.map(|operand| frame.word(operand)));
            frame.set_word(d, result.unwrap_or(0));
            frame.inherit(d, operands, rule);
            if result.is_none() {
                frame.fill_shadow(d, POISON);
            }
        });
    }

    /// `op`, by its `kernel`.
    pub fn apply_unary(&mut self, op: IntUnary, kernel: Unary, lane: LaneType, a: Slot) -> Slot {
        let (mark, d) = (self.mark(), self.unary_kernel(kernel, lane, a));
        self.means_function(mark, (d, [a]), op)
    }

    pub fn apply_binary(&mut self, op: IntBinary, kernel: Binary, a: Slot, b: Slot) -> Slot {
        let (mark, d) = (self.mark(), self.binary_kernel(kernel, Rule::Bits, a, b));
        self.means_function(mark, (d, [a, b]), op)
    }

    pub fn apply_ternary(
        &mut self,
        op: impl Into<Function>,
        kernel: Ternary,
        operands: [Slot; 3],
    ) -> Slot {
        let (mark, d) = (self.mark(), self.slot(operands[0].shape()));
        self.emit_kernel(d, operands, Rule::Bits, move |d, [a, b, c]| kernel.run(d, a, b, c));
        self.means_function(mark, (d, operands), op)
    }

    pub fn unary_kernel(&mut self, kernel: Unary, lane: LaneType, a: Slot) -> Slot {
        let d = self.slot(a.shape().with_lane(lane));
        self.emit_kernel(d, [a], Rule::Bits, move |d, [a]| kernel.run(d, a))
    }

    fn binary_kernel(&mut self, kernel: Binary, rule: Rule, a: Slot, b: Slot) -> Slot {
        let d = self.slot(a.shape());
        self.emit_kernel(d, [a, b], rule, move |d, [a, b]| kernel.run(d, a, b))
    }

    pub(super) fn emit_kernel<const N: usize>(
        &mut self,
        d: Slot,
        operands: [Slot; N],
        rule: Rule,
        kernel: impl Fn(&Vector, [&Vector; N]) + Copy + Send + Sync + 'static,
    ) -> Slot {
        let mark = self.mark();
        self.emit(move |State { frame, .. }| {
            let cells = frame.cells().all();
            kernel(&cells[d.granules()], operands.map(|operand| &cells[operand.granules()]));
            frame.inherit(d, operands, rule);
        });
        self.short_cut(mark, move |state| {
            state.frame.lend(d, operands).map(|(d, sources)| kernel(d, sources))
        });
        d
    }

    /// Makes `d` poison in the lanes where `check` of the operands is not zero.
    pub fn poison_where(&mut self, d: Slot, check: Binary, a: Slot, b: Slot) {
        let found = self.slot(a.shape());
        self.emit(move |State { frame, .. }| {
            let cells = frame.cells();
            check.run(&cells[found], &cells[a], &cells[b]);
            if frame.data[found.granules()].iter().fold(0, |any, it| any | u128::from_le_bytes(*it))
                != 0
            {
                for lane in 0..d.lanes() {
                    if frame.get(found, lane) != 0 {
                        frame.set_shadow(d, lane, POISON);
                    }
                }
            }
        });
    }

    pub fn binary(&mut self, op: BinaryOp, flags: Flags, a: Slot, b: Slot) -> Slot {
        let (bits, rule) = (a.bits(), rule_for(flags));
        if matches!(op, BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem) {
            self.check_division(matches!(op, BinaryOp::SDiv | BinaryOp::SRem), a, b);
        }
        let mark = self.mark();
        // Bitwise operations keep a byte that is 0 or 1 so.
        let bitwise =
            matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) && bits < 8 && !a.is_word();
        let size = if bitwise { Some(ElementSize::B) } else { a.kernel_size() };
        let scalar = a.is_word().then(|| {
            specialise!(op, BinaryOp [Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor], OP => match flags.is_empty() {
                true => self.scalar(a.lane, [a, b], rule, move |[a, b]| calculate(OP, Flags::empty(), bits, a, b)),
                false => self.scalar(a.lane, [a, b], rule, move |[a, b]| calculate(OP, flags, bits, a, b)),
            })
        });
        let d = if let Some(Some(d)) = scalar {
            d
        } else if let Some((kernel, checks)) = size.and_then(|size| kernels(op, flags, size)) {
            let d = self.binary_kernel(kernel, rule, a, b);
            // A constant amount can be checked now.
            let in_range = self.is_below(b, bits.into());
            let amount = Overflow::ShiftAmount.kernel(size.unwrap_or(ElementSize::B));
            let checks = checks.into_iter().chain(amount.filter(|_| is_shift(op) && !in_range));
            checks.for_each(|check| self.poison_where(d, check, a, b));
            d
        } else if bits <= 64 {
            self.lanewise(a.lane, [a, b], rule, move |[a, b]| calculate(op, flags, bits, a, b))
        } else {
            self.lanewise_wide(a.lane, [a, b], rule, move |[a, b]| {
                wide::arithmetic(op, flags, bits, a, b)
            })
        };
        if is_shift(op) && size.is_none() && !a.is_word() {
            // A lane of `a` that is open was not computed, so its amount has not been checked.
            let width = self.computed(a.shape(), |_| bits.into());
            let too_far = self.icmp(svesim_ir::IntPredicate::Uge, Flags::empty(), b, width);
            self.emit(move |State { frame, .. }| {
                for lane in 0..d.lanes() {
                    if frame.get(too_far, lane) != 0 {
                        frame.set_shadow(d, lane, POISON);
                    }
                }
            });
        }
        if is_shift(op) && !self.is_ordinary_constant(b) {
            // An open amount may be too large.
            self.emit(move |State { frame, .. }| {
                if frame.is_dirty(b) {
                    frame.add_shadows(d, b, Rule::MayPoison);
                }
            });
        }
        self.means_lanewise(mark, (d, [a, b]), move |[a, b]| arithmetic(op, flags, a, b))
    }

    fn check_division(&mut self, signed: bool, a: Slot, b: Slot) {
        let (bits, narrow, mark) = (a.bits(), a.bits() <= 64, self.mark());
        self.emit_fallible(move |State { frame, .. }| {
            for lane in 0..b.lanes() {
                let shadow = frame.shadow(b, lane);
                if shadow != 0 {
                    return Err(not_concrete(shadow, "divides by"));
                }
                let ones = |slot| match narrow {
                    true => u64::from(frame.get(slot, lane).count_ones()),
                    false => frame.get_wide(slot, lane).count_ones(),
                };
                if ones(b) == 0 {
                    return Err(undefined("divides by zero"));
                }
                if signed && ones(b) == u64::from(bits) {
                    let shadow = frame.shadow(a, lane) & (POISON | OPEN);
                    if shadow != 0 {
                        return Err(not_concrete(shadow, "divides by -1"));
                    }
                    if ones(a) == 1 && frame.get_wide(a, lane).bits() == u64::from(bits) {
                        return Err(undefined("divides the least integer by -1"));
                    }
                }
            }
            Ok(())
        });
        if narrow {
            self.short_cut(mark, move |State { frame, .. }| {
                frame.all_clean(&[b])?;
                (0..b.lanes())
                    .all(|at| (1..low_mask(bits)).contains(&frame.get(b, at)))
                    .then_some(())
            });
        }
        self.means_effect(mark, [a, b], move |[a, b]| {
            let divisor = b.concrete("divides by");
            Flag::from(divisor.equals(0)).is_undefined("divides by zero");
            if signed {
                let may_be_least = a.shadowed() | a.value.equals(1u128 << (bits - 1));
                (may_be_least & divisor.equals(-1)).is_undefined("divides the least integer by -1");
            }
        });
    }

    /// A comparison such as `uge %x, 0` has one answer even where `%x` is open.
    pub(super) fn close_if_foregone(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        operands: [&svesim_ir::Value; 2],
        d: Slot,
    ) {
        let bits =
            self.function.type_of(operands[0]).scalar_bits().filter(|it| (1..=64).contains(it));
        let Some(bits) = bits.filter(|_| {
            flags.is_empty() && !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
        }) else {
            return;
        };
        let ones = svesim_lanes::vector::low_mask(bits);
        let [a, b] = operands.map(|it| Some(it.as_constant()?.uniform_u64()? & ones));
        let [answer, others @ ..] = [0, ones, ones >> 1, ones ^ ones >> 1]
            .map(|end| compare(predicate, flags, bits, a.unwrap_or(end), b.unwrap_or(end)));
        let Some(answer) = answer.filter(|_| a.is_some() != b.is_some() && others == [answer; 3])
        else {
            return;
        };
        self.emit_note(move |State { frame, .. }| {
            for lane in 0..d.lanes() {
                if frame.shadow(d, lane) & crate::shadow::OPEN != 0 {
                    frame.set(d, lane, answer);
                    frame.set_shadow(d, lane, 0);
                }
            }
        });
    }

    pub fn icmp(&mut self, predicate: IntPredicate, flags: Flags, a: Slot, b: Slot) -> Slot {
        let (mark, d) = (self.mark(), self.emit_icmp(predicate, flags, a, b));
        self.means_lanewise(mark, (d, [a, b]), move |[a, b]| comparison(predicate, flags, a, b))
    }

    fn emit_icmp(&mut self, predicate: IntPredicate, flags: Flags, a: Slot, b: Slot) -> Slot {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (bits, rule, lane) = (a.bits(), rule_for(flags), LaneType::BOOL);
        let scalar = a.is_word().then(|| {
            specialise!(predicate, IntPredicate [Eq Ne Ugt Uge Ult Ule Sgt Sge Slt Sle], PREDICATE => {
                self.scalar(lane, [a, b], rule, move |[a, b]| compare(PREDICATE, flags, bits, a, b))
            })
        });
        if let Some(Some(d)) = scalar {
            return d;
        }
        let condition = match predicate {
            Eq => IntCompare::Eq,
            Ne => IntCompare::Ne,
            Ugt | Ult => IntCompare::Hi,
            Uge | Ule => IntCompare::Hs,
            Sgt | Slt => IntCompare::Gt,
            Sge | Sle => IntCompare::Ge,
        };
        let size = a.kernel_size();
        if let Some((kernel, pack)) =
            size.and_then(|size| condition.kernel(size).zip(cast::to_bools(size)))
        {
            let (a, b) = if matches!(predicate, Ult | Ule | Slt | Sle) { (b, a) } else { (a, b) };
            let mask = self.binary_kernel(kernel, rule, a, b);
            if let Some(check) = size.filter(|_| flags.contains(Flags::SAMESIGN)) {
                Overflow::Signs.kernel(check).inspect(|&it| self.poison_where(mask, it, a, b));
            }
            self.unary_kernel(pack, lane, mask)
        } else if bits <= 64 {
            self.lanewise(lane, [a, b], rule, move |[a, b]| compare(predicate, flags, bits, a, b))
        } else {
            self.lanewise_wide(lane, [a, b], rule, move |[a, b]| {
                wide::compare(predicate, flags, bits, a, b)
            })
        }
    }
}

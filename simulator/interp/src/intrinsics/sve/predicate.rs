//! Predicates and predicate-as-counter.

use svesim_ir::{BinaryOp, Flags};
use svesim_lanes::integer::Reduction;
use svesim_lanes::{Counter, ElementSize, While, conflict_free};

use super::element_count::patterned;
use super::{SVE, SVE2, SVE2P1, SVE2P1_OR_SME};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::run::State;
use crate::{Form, LaneType, Shape};

const COUNTER_BITS: LaneType = LaneType::Int(16);

/// The first sixteen lanes of an `svcount` with these bits.
pub(super) fn counter_lanes(bits: u16) -> svesim_lanes::Granule {
    const ONES: u64 = u64::MAX / 255;
    let spread =
        |byte: u8| (((u64::from(byte) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7 & ONES;
    let [low, high] = bits.to_le_bytes().map(spread);
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

fn condition(name: &str) -> Option<While> {
    Some(match name.strip_prefix("while")? {
        "lt" => While::Lt,
        "le" => While::Le,
        "lo" => While::Lo,
        "ls" => While::Ls,
        "gt" => While::Gt,
        "ge" => While::Ge,
        "hi" => While::Hi,
        "hs" => While::Hs,
        _ => return None,
    })
}

impl Compiler<'_> {
    pub(super) fn sve_predicate(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (stem, suffix) = name.split_once('.').unwrap_or((name, ""));
        if let Some(size) =
            suffix.strip_prefix('c').and_then(|bits| ElementSize::from_bits(bits.parse().ok()?))
        {
            return if size > ElementSize::D {
                Ok(None)
            } else {
                self.counter_intrinsic(stem, size, call)
            };
        }
        if let (Some(condition), "" | "x2") = (condition(stem), suffix) {
            let pair = !suffix.is_empty();
            self.needs(if pair {
                SVE2P1
            } else if condition.descends() {
                SVE2
            } else {
                SVE
            })?;
            let [a, b] = call.take(if pair { "xx>BB" } else { "ii>B" })?;
            require(a.lane == b.lane, "the operands must have one type")?;
            let whole = Shape::vector(LaneType::BOOL, call.results.len() * call.results[0].lanes);
            let mask = self.range_mask(whole, [a, b], move |[x, y]| {
                condition.active(x, y, a.bits(), whole.lanes)
            });
            return if pair { Ok(Some(self.split(mask, 2))) } else { one(mask) };
        }
        let result = match (stem, suffix) {
            ("ptrue", "") => {
                call.check("w>B")?;
                let count = patterned(call, 0, call.results[0].lanes)?;
                self.computed(call.results[0], |lane| (lane < count).into())
            }
            ("pext", "" | "x2") => {
                self.needs(svesim_features::Requires::COUNTER)?;
                let ([counter], vectors) = (
                    call.take(if suffix.is_empty() { "cw>B" } else { "cw>BB" })?,
                    call.results.len(),
                );
                let first = vectors * call.immediate_among(1, &[0, 1, 2, 3][..4 / vectors])?;
                let size = self.container(call.results[0])?;
                return Ok(Some(
                    (first..first + vectors)
                        .map(|at| self.expand_counter(counter, size, at..at + 1))
                        .collect(),
                ));
            }
            ("convert", "from.svbool" | "to.svbool") => {
                self.convert_svbool(suffix == "to.svbool", call)?
            }
            ("psel", "") => {
                self.needs(SVE2P1_OR_SME)?;
                let [a, lanes, index] = call.take("Bvw>B")?;
                require(lanes.lane == LaneType::BOOL, "argument 2 has the wrong type")?;
                let index = self.scalar(index.lane, [index], Rule::Bits, move |[index]| {
                    Some(index % lanes.lanes() as u64)
                });
                let (chosen, none) =
                    (self.extract_element(lanes, index), self.computed(a.shape(), |_| 0));
                self.select(chosen, a, none)
            }
            ("whilewr" | "whilerw", "b" | "h" | "s" | "d") => {
                self.needs(SVE2)?;
                let (pointers, shape) = (call.take::<2>("pp>B")?, call.results[0]);
                let (size, either_order) = (self.container(shape)?, stem == "whilerw");
                require(suffix.starts_with(size.suffix()), "the result has the wrong type")?;
                self.range_mask(shape, pointers, move |[a, b]| {
                    0..conflict_free(a, b, size, shape.lanes, either_order)
                })
            }
            ("cntp", "") => {
                let [pg, a] = call.take("BB>x")?;
                self.reduce_integers(Reduction::Uadd, Some(pg), a, LaneType::I64)
            }
            ("ptest", "any") => {
                let [pg, a] = call.take("BB>b")?;
                self.reduce_integers(Reduction::Orr, Some(pg), a, LaneType::BOOL)
            }
            ("ptest", "first" | "last") => {
                let mut operands: [Slot; 2] = call.take("BB>b")?;
                if suffix == "first" {
                    operands = operands.map(|a| self.reverse(a, 1));
                }
                let none = self.computed(call.results[0], |_| 0);
                self.last_active(operands[0], operands[1], Some(none), 0)
            }
            ("and" | "orr" | "eor" | "bic" | "orn" | "nand" | "nor", "z") => {
                let [pg, a, b] = call.take("BBB>B")?;
                let (none, all) =
                    (self.computed(pg.shape(), |_| 0), self.computed(pg.shape(), |_| 1));
                let mut binary = |op, a, b| self.binary(op, Flags::empty(), a, b);
                let b =
                    if matches!(stem, "bic" | "orn") { binary(BinaryOp::Xor, b, all) } else { b };
                let result = match stem {
                    "and" | "bic" | "nand" => binary(BinaryOp::And, a, b),
                    "eor" => binary(BinaryOp::Xor, a, b),
                    _ => binary(BinaryOp::Or, a, b),
                };
                let result =
                    if stem.starts_with('n') { binary(BinaryOp::Xor, result, all) } else { result };
                self.select(pg, result, none)
            }
            _ => return Ok(None),
        };
        self.needs(SVE)?;
        one(result)
    }

    /// Lane `i` of a narrower predicate is the first bit of its container; the other bits are
    /// dropped one way and cleared the other. A counter's bits are copied as they are.
    fn convert_svbool(&mut self, widens: bool, call: &Intrinsic) -> Compiled<Slot> {
        let (&[a], &[result]) = (&call.args[..], &call.results[..]) else {
            return Err(crate::compile::Refusal::Malformed(
                "it maps one predicate to another".into(),
            ));
        };
        let svbool = Shape::vector(LaneType::BOOL, self.environment.vl.bytes());
        let (wide, narrow) = if widens { (result, a.shape()) } else { (a.shape(), result) };
        require(
            wide == svbool && narrow.lane == LaneType::BOOL,
            "it converts to or from <vscale x 16 x i1>",
        )?;
        let (step, zero) =
            (self.container(narrow)?.bytes(), self.computed(Shape::scalar(LaneType::BOOL), |_| 0));
        Ok(self.permute(result, &[a, zero], |lane| match widens {
            true if lane % step == 0 => Some((0, lane / step)),
            true => Some((1, 0)),
            false => Some((0, lane * step)),
        }))
    }

    fn counter_intrinsic(&mut self, stem: &str, size: ElementSize, call: &Intrinsic) -> Lowered {
        let vl = self.environment.vl;
        let bits = match (stem, condition(stem)) {
            ("ptrue", _) => call.check(">c").map(|()| {
                self.computed(Shape::scalar(COUNTER_BITS), |_| Counter::all(size).0.into())
            })?,
            ("cntp", _) => {
                self.needs(svesim_features::Requires::COUNTER)?;
                let ([counter], vectors) = (call.take("cw>x")?, call.immediate_among(1, &[2, 4])?);
                let bits = self.counter_bits(counter);
                return one(self.scalar(LaneType::I64, [bits], Rule::Bits, move |[bits]| {
                    Some(Counter(bits as u16).count(vl, size, vectors) as u64)
                }));
            }
            (_, Some(condition)) => {
                let (operands, lanes) =
                    (call.take::<2>("xxw>c")?, call.immediate_among(2, &[2, 4])? * vl.lanes(size));
                self.scalar(COUNTER_BITS, operands, Rule::Bits, move |[a, b]| {
                    Some(Counter::new(size, condition.active(a, b, 64, lanes), lanes).0.into())
                })
            }
            _ => return Ok(None),
        };
        self.needs(svesim_features::Requires::COUNTER)?;
        let d = self.slot(Shape { lane: LaneType::BOOL, lanes: vl.bytes(), form: Form::Counter });
        self.emit(move |State { frame, .. }| {
            let value = frame.word(bits);
            frame.data[d.at as usize] = counter_lanes(value as u16);
            frame.fill_shadow(d, frame.shadow(bits, 0));
        });
        one(d)
    }

    /// The sixteen bits of an `svcount` that its readers look at.
    fn counter_bits(&mut self, counter: Slot) -> Slot {
        let d = self.slot(Shape::scalar(COUNTER_BITS));
        self.emit(move |State { frame, .. }| {
            let value = frame.data[counter.at as usize]
                .iter()
                .rev()
                .fold(0, |value, &bit| value << 1 | u64::from(bit));
            frame.set_word(d, value);
            if frame.is_dirty(counter) {
                frame.fill_shadow(
                    d,
                    crate::shadow::derived(
                        (0..16).fold(0, |all, bit| all | frame.shadow(counter, bit)),
                    ),
                );
            }
        });
        d
    }

    /// The mask that a counter gives to lanes of `size`, over some of its four vectors.
    pub(super) fn expand_counter(
        &mut self,
        counter: Slot,
        size: ElementSize,
        vectors: std::ops::Range<usize>,
    ) -> Slot {
        let (vl, bits) = (self.environment.vl, self.counter_bits(counter));
        let (first, lanes) = (vectors.start * vl.lanes(size), vectors.len() * vl.lanes(size));
        let d = self.range_mask(Shape::vector(LaneType::BOOL, lanes), [bits], move |[bits]| {
            let bytes = Counter(bits as u16).span(vl).1;
            let lane = |byte: usize| byte.div_ceil(size.bytes()).saturating_sub(first).min(lanes);
            lane(bytes.start)..lane(bytes.end)
        });
        // A counter of wider elements is active only at the first lane within each.
        self.emit(move |State { frame, .. }| {
            let step = Counter(frame.word(bits) as u16).span(vl).0.bytes() / size.bytes();
            if step > 1 {
                frame
                    .bytes_mut(d, 0..lanes)
                    .chunks_mut(step)
                    .for_each(|element| element[1..].fill(0));
            }
        });
        d
    }
}

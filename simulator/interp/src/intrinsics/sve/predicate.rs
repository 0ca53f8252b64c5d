//! Predicates and predicate-as-counter.

use svesim_ir::{BinaryOp, Flags};
use svesim_lanes::bits::ones;
use svesim_lanes::integer::{IntBinary, Reduction};
use svesim_lanes::{Counter, ElementSize, Vector, While};
use svesim_meaning::predicate::{self, of_counter, while_count};
use svesim_meaning::{Bits, Value};

use super::element_count::patterned;
use super::{SVE, SVE2, SVE2P1, SVE2P1_OR_SME};
use crate::compile::across::{Definition, Depends};
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::meaning::{lane, total};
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

/// Sixteen lanes of `i1`, with the first of every 1, 2, 4 or 8 true.
const FIRSTS: [u128; 4] =
    [u128::MAX / ones(8), u128::MAX / ones(16), u128::MAX / ones(32), u128::MAX / ones(64)];

fn bits_of(counter: Value) -> Value {
    counter.slice(0..16).reinterpret(16)
}

fn read_counter(lanes: &Vector) -> Counter {
    Counter(lanes[0].get().iter().rev().fold(0, |bits, &bit| bits << 1 | u16::from(bit)))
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
            let mask = self.range_mask(
                whole,
                [a, b],
                condition.descends(),
                lane!(|[a, b]| while_count(condition, a, b, whole.lanes)),
            );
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
                let index = self.compute_word(
                    index.lane,
                    [index],
                    lane!(|[index]| total(index.urem(lanes.lanes()))),
                );
                let (chosen, none) =
                    (self.extract_element(lanes, index), self.computed(a.shape(), |_| 0));
                self.select(chosen, a, none)
            }
            ("whilewr" | "whilerw", "b" | "h" | "s" | "d") => {
                self.needs(SVE2)?;
                let (pointers, shape) = (call.take::<2>("pp>B")?, call.results[0]);
                let (size, either_order) = (self.container(shape)?, stem == "whilerw");
                require(suffix.starts_with(size.suffix()), "the result has the wrong type")?;
                self.range_mask(
                    shape,
                    pointers,
                    false,
                    lane!(|[a, b]| {
                        let distance =
                            if either_order { IntBinary::Uabd } else { IntBinary::Uqsub }.of(b, a);
                        let apart = distance.lshr(size.log2());
                        apart.differs(0).select(apart.umin(shape.lanes), shape.lanes)
                    }),
                )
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
                self.last_active(operands[0], operands[1], Some(none), 0)?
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
                let definition = Definition::new(move |[counter]| {
                    predicate::count(of_counter(bits_of(counter), vl, size, vectors), 64)
                })
                .or_kernel(move |d, [counter]| {
                    d[0].set((read_counter(counter).count(vl, size, vectors) as u128).to_le_bytes())
                });
                return one(self.of_counter(call.results[0], counter, definition));
            }
            (_, Some(condition)) => {
                let (operands, lanes) =
                    (call.take::<2>("xxw>c")?, call.immediate_among(2, &[2, 4])? * vl.lanes(size));
                self.compute_word(
                    COUNTER_BITS,
                    operands,
                    lane!(|[a, b]| {
                        let count = while_count(condition, a, b, lanes);
                        total(predicate::counter(size, count, lanes, condition.descends()))
                    }),
                )
            }
            _ => return Ok(None),
        };
        self.needs(svesim_features::Requires::COUNTER)?;
        let d = self.slot(Shape { lane: LaneType::BOOL, lanes: vl.bytes(), form: Form::Counter });
        let mark = self.mark();
        self.emit(move |State { frame, .. }| {
            let value = frame.word(bits);
            frame.data[d.at as usize] = counter_lanes(value as u16);
            frame.fill_shadow(d, frame.shadow(bits, 0));
        });
        one(self.means_lanewise(mark, (d, [bits]), move |[bits]| {
            let sources = [bits.reinterpret(1), Value::truth(false)];
            total(Value::permute(
                &sources,
                d.lanes(),
                |lane| if lane < 16 { (0, lane) } else { (1, 0) },
            ))
        }))
    }

    /// A function of the sixteen bits of an `svcount` that its readers look at.
    fn of_counter(&mut self, shape: Shape, counter: Slot, definition: Definition<1>) -> Slot {
        let depends = Depends::on(shape, |_| std::array::from_fn(|_| 0..16));
        self.across((shape, [counter]), Rule::Bits, depends, definition)
    }

    /// The mask that a counter gives to lanes of `size`, over some of its four vectors.
    pub(super) fn expand_counter(
        &mut self,
        counter: Slot,
        size: ElementSize,
        vectors: std::ops::Range<usize>,
    ) -> Slot {
        let vl = self.environment.vl;
        let (first, lanes) = (vectors.start * vl.lanes(size), vectors.len() * vl.lanes(size));
        let definition = Definition::new(move |[counter]| {
            of_counter(bits_of(counter), vl, size, vectors.end).slice(first..first + lanes)
        })
        .or_kernel(move |d, [counter]| {
            let (own, bytes) = read_counter(counter).span(vl);
            let [start, end] =
                [bytes.start, bytes.end].map(|it| (it + size.bytes() - 1) >> size.log2());
            // A counter of wider elements is active only at the first lane within each.
            let pattern = FIRSTS[own.log2().saturating_sub(size.log2()) as usize];
            for (at, granule) in d.iter().enumerate() {
                let below =
                    |lane: usize| ones(8 * lane.saturating_sub(first + 16 * at).min(16) as u32);
                granule.set((pattern & below(end) & !below(start)).to_le_bytes());
            }
        });
        self.of_counter(Shape::vector(LaneType::BOOL, lanes), counter, definition)
    }
}

//! Floating-point arithmetic and conversions. A NaN that one makes is any NaN.

use svesim_features::{Feature, Requires};
use svesim_ir::Flags;
use svesim_lanes::Format;
use svesim_lanes::Rounding::{self, *};
use svesim_lanes::float::FloatBinary::{self, *};
use svesim_lanes::float::FloatUnary::{self, Frecpe, Frecpx, Frsqrte};
use svesim_lanes::float::{Conversion, FloatCompare, LongProduct};
use svesim_meaning::Float;
use svesim_meaning::float::round_to_bounded;

use super::{NEON, Rows, require_registers};
use crate::compile::across::Definition;
use crate::compile::float::{format_of, to_integer};
use crate::compile::{Compiled, Compiler, unsupported};
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{Form, LaneType, Shape};

const BF16: Requires = NEON.and(Feature::Bf16);
const COMPLEX: Requires = NEON.and(Feature::ComplxNum);
const LONG: Requires = NEON.and(Feature::Fp16Fml);
const BOUNDED: Requires = Requires::FP.and(Feature::FpToInt);
/// For rows that have a scalar form which is legal while streaming. On vectors they need NEON.
const FP: Requires = Requires::FP;

const HALF: LaneType = LaneType::Float(Format::Half);
const BFLOAT: LaneType = LaneType::Float(Format::BFloat);
const SINGLE: LaneType = LaneType::Float(Format::Single);
const SIGNED: bool = true;
const UNSIGNED: bool = false;

#[derive(Clone, Copy)]
enum Row {
    Unary(FloatUnary),
    Binary(FloatBinary),
    /// `(a, b)`, on the pairs of lanes in `a` and then in `b`.
    Pairwise(FloatBinary),
    /// `(a)`, to a scalar.
    Across(FloatBinary),
    /// `(a, b)`, to lanes of all ones or zeros.
    Compare(FloatCompare),
    /// `(a)`, rounded to an integral value that fits in this many bits.
    Bounded(u32, Rounding),
    /// `(a)`, saturating.
    ToInteger(Rounding, bool),
    /// `(a, fraction bits)`.
    ToFixed(bool),
    FromFixed(bool),
    /// `(doubles)`, rounded to odd.
    ToOdd,
    /// Between singles and the bits of halves.
    ToHalves,
    FromHalves,
    /// Before LLVM 20: `(single)`, to a bfloat.
    ToBFloat,
    /// `(singles)`, to the low half of a register; or `(low, singles)`, to its high half.
    ToBFloats {
        high: bool,
    },
    /// `(a, b)`, with this many quarter turns.
    ComplexAdd(u8),
    /// `(accumulator, a, b)`.
    ComplexAccumulate(u8),
    /// Likewise, with the low or high halves of vectors of halves, and perhaps subtracting.
    Long {
        high: bool,
        subtract: bool,
    },
    /// With the even or odd lanes of vectors of bfloats.
    BFloatLong {
        odd: bool,
    },
    BFloatDot,
    BFloatMatrices,
}

const ROWS: Rows<Row> = &[
    ("frecpe", FP, Row::Unary(Frecpe)),
    ("frecpx", FP, Row::Unary(Frecpx)),
    ("frsqrte", FP, Row::Unary(Frsqrte)),
    ("fmax", FP, Row::Binary(Fmax)),
    ("fmin", FP, Row::Binary(Fmin)),
    ("fmaxnm", FP, Row::Binary(Fmaxnm)),
    ("fminnm", FP, Row::Binary(Fminnm)),
    ("fmulx", FP, Row::Binary(Fmulx)),
    ("frecps", FP, Row::Binary(Frecps)),
    ("frsqrts", FP, Row::Binary(Frsqrts)),
    ("fabd", NEON, Row::Binary(Fabd)),
    ("sisd.fabd", NEON, Row::Binary(Fabd)),
    ("faddp", NEON, Row::Pairwise(Fadd)),
    ("fmaxp", NEON, Row::Pairwise(Fmax)),
    ("fminp", NEON, Row::Pairwise(Fmin)),
    ("fmaxnmp", NEON, Row::Pairwise(Fmaxnm)),
    ("fminnmp", NEON, Row::Pairwise(Fminnm)),
    ("faddv", NEON, Row::Across(Fadd)),
    ("fmaxv", NEON, Row::Across(Fmax)),
    ("fminv", NEON, Row::Across(Fmin)),
    ("fmaxnmv", NEON, Row::Across(Fmaxnm)),
    ("fminnmv", NEON, Row::Across(Fminnm)),
    ("facge", NEON, Row::Compare(FloatCompare::GE.absolute())),
    ("facgt", NEON, Row::Compare(FloatCompare::GT.absolute())),
    ("frint32x", BOUNDED, Row::Bounded(32, TiesToEven)),
    ("frint32z", BOUNDED, Row::Bounded(32, TowardZero)),
    ("frint64x", BOUNDED, Row::Bounded(64, TiesToEven)),
    ("frint64z", BOUNDED, Row::Bounded(64, TowardZero)),
    ("fcvtas", FP, Row::ToInteger(TiesAway, SIGNED)),
    ("fcvtau", FP, Row::ToInteger(TiesAway, UNSIGNED)),
    ("fcvtms", FP, Row::ToInteger(TowardNegative, SIGNED)),
    ("fcvtmu", FP, Row::ToInteger(TowardNegative, UNSIGNED)),
    ("fcvtns", FP, Row::ToInteger(TiesToEven, SIGNED)),
    ("fcvtnu", FP, Row::ToInteger(TiesToEven, UNSIGNED)),
    ("fcvtps", FP, Row::ToInteger(TowardPositive, SIGNED)),
    ("fcvtpu", FP, Row::ToInteger(TowardPositive, UNSIGNED)),
    ("fcvtzs", FP, Row::ToInteger(TowardZero, SIGNED)),
    ("fcvtzu", FP, Row::ToInteger(TowardZero, UNSIGNED)),
    ("vcvtfp2fxs", NEON, Row::ToFixed(SIGNED)),
    ("vcvtfp2fxu", NEON, Row::ToFixed(UNSIGNED)),
    ("vcvtfxs2fp", NEON, Row::FromFixed(SIGNED)),
    ("vcvtfxu2fp", NEON, Row::FromFixed(UNSIGNED)),
    ("fcvtxn", NEON, Row::ToOdd),
    ("sisd.fcvtxn", NEON, Row::ToOdd),
    ("vcvtfp2hf", NEON, Row::ToHalves),
    ("vcvthf2fp", NEON, Row::FromHalves),
    ("bfcvt", FP.and(Feature::Bf16), Row::ToBFloat),
    ("bfcvtn", BF16, Row::ToBFloats { high: false }),
    ("bfcvtn2", BF16, Row::ToBFloats { high: true }),
    ("vcadd.rot90", COMPLEX, Row::ComplexAdd(1)),
    ("vcadd.rot270", COMPLEX, Row::ComplexAdd(3)),
    ("vcmla.rot0", COMPLEX, Row::ComplexAccumulate(0)),
    ("vcmla.rot90", COMPLEX, Row::ComplexAccumulate(1)),
    ("vcmla.rot180", COMPLEX, Row::ComplexAccumulate(2)),
    ("vcmla.rot270", COMPLEX, Row::ComplexAccumulate(3)),
    ("fmlal", LONG, Row::Long { high: false, subtract: false }),
    ("fmlsl", LONG, Row::Long { high: false, subtract: true }),
    ("fmlal2", LONG, Row::Long { high: true, subtract: false }),
    ("fmlsl2", LONG, Row::Long { high: true, subtract: true }),
    ("bfmlalb", BF16, Row::BFloatLong { odd: false }),
    ("bfmlalt", BF16, Row::BFloatLong { odd: true }),
    ("bfdot", BF16, Row::BFloatDot),
    ("bfmmla", BF16, Row::BFloatMatrices),
];

const TO_BFLOAT: Float = Float::Convert { from: Format::Single, to: Format::BFloat };

/// The fraction bits of a conversion between lanes of one width.
fn fraction_bits(call: &Intrinsic) -> Compiled<u32> {
    let bits = call.args[0].bits();
    if bits != call.results[0].lane.bits() {
        // llc converts at the width of the float, whatever that of the integer.
        return Err(unsupported("a NEON fixed-point conversion between lanes of two widths"));
    }
    Ok(call.immediate_among(1, &Vec::from_iter(1..=u64::from(bits)))? as u32)
}

impl Compiler<'_> {
    pub(super) fn neon_float(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(&(_, mut requires, row)) = ROWS.iter().find(|row| row.0 == name) else {
            return Ok(None);
        };
        let shapes = call.args.iter().map(|arg| arg.shape()).chain(call.results.iter().copied());
        for shape in shapes {
            if shape.lane == HALF {
                requires = requires.and(Feature::Fp16);
            }
            if shape.lanes > 1 {
                requires = requires.and(Feature::Neon).not_streaming();
            }
            let takes_bfloats = requires.normal.is_some_and(|needed| needed.has(Feature::Bf16));
            if shape.lane == BFLOAT && !takes_bfloats {
                return Ok(None);
            }
        }
        self.needs(requires)?;
        require_registers(call)?;
        one(self.float_row(row, call)?)
    }

    fn float_row(&mut self, row: Row, call: &Intrinsic) -> Compiled<Slot> {
        match row {
            Row::Unary(op) => call.take("F>F").and_then(|[a]| self.float_unary(op, a)),
            Row::Binary(op) => call.take("FF>F").and_then(|[a, b]| self.float_binary(op, a, b)),
            Row::Pairwise(op) => {
                let [even, odd] = call.take("VV>F").map(|[a, b]| self.pairs(a, b))?;
                self.float_binary(op, even, odd)
            }
            Row::Across(op) => {
                let [a] = call.take("F>E")?;
                self.reduce_as_tree(op, None, a, call.results[0])
            }
            Row::Compare(condition) => {
                let [a, b] = call.take("FF>I")?;
                let holds = self.fcmp(condition, a, b)?;
                let mask = self.resize(true, Flags::empty(), holds, LaneType::Int(a.bits()));
                Ok(self.resize(false, Flags::empty(), mask, call.results[0].lane))
            }
            Row::Bounded(bits, rounding) => {
                let [a] = call.take("F>F")?;
                require(a.bits() > 16, "its lanes must be singles or doubles")?;
                let format = format_of(a)?;
                let definition = Definition::new(move |[a]| {
                    round_to_bounded(format, a, bits, rounding != TowardZero)
                });
                Ok(self.across_lanes(
                    a.shape(),
                    [a],
                    Rule::Numbers,
                    |lane| [only(lane)],
                    definition,
                ))
            }
            Row::ToInteger(rounding, signed) => {
                call.check("F>I")?;
                self.float_to_fixed(call, rounding, signed, 0)
            }
            Row::ToFixed(signed) => {
                call.check("Fw>I")?;
                self.float_to_fixed(call, TowardZero, signed, fraction_bits(call)?)
            }
            Row::FromFixed(signed) => {
                let ([a], shape) = (call.take("Iw>F")?, call.results[0]);
                let (to, fraction) =
                    (format_of(Slot::new(a.at, shape))?, fraction_bits(call)? as u8);
                Ok(self.convert(Float::FromInteger { to, signed, fraction }, shape.lane, a))
            }
            Row::ToOdd => {
                let scalar = call.args.first().is_some_and(|a| a.form == Form::Scalar);
                let shape = if scalar { Shape::scalar(SINGLE) } else { Shape::vector(SINGLE, 2) };
                let from = shape.with_lane(LaneType::Float(Format::Double));
                let fits =
                    call.args.iter().map(|a| a.shape()).eq([from]) && call.results == [shape];
                require(fits, "it converts doubles to singles")?;
                Ok(self.convert_lanes(Conversion::ToOdd, SINGLE, call.args[0]))
            }
            Row::ToHalves => {
                let ([a], bits) = (call.take("F>I")?, call.results[0]);
                require(
                    a.lane == SINGLE && bits.lane.bits() == 16,
                    "it converts singles to halves",
                )?;
                let narrow = Float::Convert { from: Format::Single, to: Format::Half };
                let halves = self.convert(narrow, HALF, a);
                Ok(self.bitcast(halves, bits))
            }
            Row::FromHalves => {
                let [a] = call.take("I>F")?;
                require(
                    a.bits() == 16 && call.results[0].lane == SINGLE,
                    "it converts halves to singles",
                )?;
                Ok(self.convert(
                    Float::Convert { from: Format::Half, to: Format::Single },
                    SINGLE,
                    a,
                ))
            }
            Row::ToBFloat => {
                let fits = call.args.iter().map(|a| a.shape()).eq([Shape::scalar(SINGLE)]);
                require(
                    fits && call.results == [Shape::scalar(BFLOAT)],
                    "it converts a single to a bfloat",
                )?;
                Ok(self.convert(TO_BFLOAT, BFLOAT, call.args[0]))
            }
            Row::ToBFloats { high } => {
                call.check(if high { "Fv>F" } else { "v>F" })?;
                let (a, shape) = (call.args[usize::from(high)], call.results[0]);
                let fits =
                    (a.shape(), shape) == (Shape::vector(SINGLE, 4), Shape::vector(BFLOAT, 8));
                require(fits, "it converts 4 singles to half of 8 bfloats")?;
                let narrow = self.convert(TO_BFLOAT, BFLOAT, a);
                let halves = if high {
                    [call.args[0], narrow]
                } else {
                    [narrow, self.computed(narrow.shape(), |_| 0)]
                };
                Ok(self.permute(shape, &halves, |lane| Some((lane / 4, lane % 4))))
            }
            Row::ComplexAdd(turns) => self.add_complex(call.take("FF>F")?, turns),
            Row::ComplexAccumulate(turns) => self.mul_add_complex(call.take("FFF>F")?, turns),
            Row::Long { high, subtract } => {
                let operands @ [sum, _, _] = call.take("Fvv>F")?;
                let product = LongProduct { from: Format::Half, top: false, subtract };
                self.mul_add_long(operands, product, |lane| usize::from(high) * sum.lanes() + lane)
            }
            Row::BFloatLong { odd } => {
                let product = LongProduct { from: Format::BFloat, top: odd, subtract: false };
                self.mul_add_half(call.take("Fvv>F")?, product)
            }
            Row::BFloatDot => self.float_dot(call.take("Fvv>F")?, Format::BFloat),
            Row::BFloatMatrices => {
                let operands @ [_, a, _] = call.take("Fvv>F")?;
                require(a.bits() == 16 && a.lanes() == 8, "argument 2 has the wrong type")?;
                self.multiply_float_matrices(operands)
            }
        }
    }

    fn float_to_fixed(
        &mut self,
        call: &Intrinsic,
        rounding: Rounding,
        signed: bool,
        fraction: u32,
    ) -> Compiled<Slot> {
        let (a, lane) = (call.args[0], call.results[0].lane);
        Ok(self.convert(
            to_integer(format_of(a)?, signed, lane.bits(), rounding, fraction),
            lane,
            a,
        ))
    }
}

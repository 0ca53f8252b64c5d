//! SVE2's widening arithmetic: the bottom or top half of each lane, extended, and a wide kernel.

use svesim_lanes::halves::Half::{self, Bottom, Top};
use svesim_lanes::integer::IntBinary::{
    self, Add, Lsl, Mul, Pmul, Sabd, Sadalp, Sqdmul, Sub, Uadalp,
};
use svesim_lanes::integer::IntTernary::{self, Mla, Mls, Saba, Sqdmla, Sqdmls};
use svesim_lanes::{ElementSize, halves};
use svesim_meaning::{Bits, permute};

use self::Extension::{Signed, Unsigned};
use super::operands::{Rows, require_subdivided};
use super::{SVE_AES, SVE2, resolved};
use crate::compile::across::Definition;
use crate::compile::{Compiled, Compiler};
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::only;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{LaneType, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Extension {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy)]
enum Row {
    /// `(a, b)`, both narrow.
    Long(IntBinary, Extension, [Half; 2]),
    /// `(a, b, index)`, where each segment of `b` gives one lane.
    IndexedLong(IntBinary, Extension, Half),
    /// `(a, b)`, where only `b` is narrow.
    Wide(IntBinary, Extension, Half),
    /// `(accumulator, a, b)`.
    Accumulate(IntTernary, Extension, [Half; 2]),
    /// `(accumulator, a, b, index)`.
    IndexedAccumulate(IntTernary, Extension, Half),
    /// `(a, amount)`.
    Shift(Extension, Half),
    /// `(a, b)`, with each product seen as a pair of narrow lanes.
    Polynomial(Half),
    /// `(pg, accumulator, a)`, where each lane takes in both halves of that of `a`.
    Pairs(IntBinary),
}

const ROWS: Rows<Row> = &[
    ("saddlb", SVE2, Row::Long(Add, Signed, [Bottom, Bottom])),
    ("saddlt", SVE2, Row::Long(Add, Signed, [Top, Top])),
    ("uaddlb", SVE2, Row::Long(Add, Unsigned, [Bottom, Bottom])),
    ("uaddlt", SVE2, Row::Long(Add, Unsigned, [Top, Top])),
    ("ssublb", SVE2, Row::Long(Sub, Signed, [Bottom, Bottom])),
    ("ssublt", SVE2, Row::Long(Sub, Signed, [Top, Top])),
    ("usublb", SVE2, Row::Long(Sub, Unsigned, [Bottom, Bottom])),
    ("usublt", SVE2, Row::Long(Sub, Unsigned, [Top, Top])),
    ("sabdlb", SVE2, Row::Long(Sabd, Signed, [Bottom, Bottom])),
    ("sabdlt", SVE2, Row::Long(Sabd, Signed, [Top, Top])),
    ("uabdlb", SVE2, Row::Long(Sabd, Unsigned, [Bottom, Bottom])),
    ("uabdlt", SVE2, Row::Long(Sabd, Unsigned, [Top, Top])),
    ("smullb", SVE2, Row::Long(Mul, Signed, [Bottom, Bottom])),
    ("smullt", SVE2, Row::Long(Mul, Signed, [Top, Top])),
    ("umullb", SVE2, Row::Long(Mul, Unsigned, [Bottom, Bottom])),
    ("umullt", SVE2, Row::Long(Mul, Unsigned, [Top, Top])),
    ("sqdmullb", SVE2, Row::Long(Sqdmul, Signed, [Bottom, Bottom])),
    ("sqdmullt", SVE2, Row::Long(Sqdmul, Signed, [Top, Top])),
    ("saddlbt", SVE2, Row::Long(Add, Signed, [Bottom, Top])),
    ("ssublbt", SVE2, Row::Long(Sub, Signed, [Bottom, Top])),
    ("ssubltb", SVE2, Row::Long(Sub, Signed, [Top, Bottom])),
    ("smullb.lane", SVE2, Row::IndexedLong(Mul, Signed, Bottom)),
    ("smullt.lane", SVE2, Row::IndexedLong(Mul, Signed, Top)),
    ("umullb.lane", SVE2, Row::IndexedLong(Mul, Unsigned, Bottom)),
    ("umullt.lane", SVE2, Row::IndexedLong(Mul, Unsigned, Top)),
    ("sqdmullb.lane", SVE2, Row::IndexedLong(Sqdmul, Signed, Bottom)),
    ("sqdmullt.lane", SVE2, Row::IndexedLong(Sqdmul, Signed, Top)),
    ("saddwb", SVE2, Row::Wide(Add, Signed, Bottom)),
    ("saddwt", SVE2, Row::Wide(Add, Signed, Top)),
    ("uaddwb", SVE2, Row::Wide(Add, Unsigned, Bottom)),
    ("uaddwt", SVE2, Row::Wide(Add, Unsigned, Top)),
    ("ssubwb", SVE2, Row::Wide(Sub, Signed, Bottom)),
    ("ssubwt", SVE2, Row::Wide(Sub, Signed, Top)),
    ("usubwb", SVE2, Row::Wide(Sub, Unsigned, Bottom)),
    ("usubwt", SVE2, Row::Wide(Sub, Unsigned, Top)),
    ("sabalb", SVE2, Row::Accumulate(Saba, Signed, [Bottom, Bottom])),
    ("sabalt", SVE2, Row::Accumulate(Saba, Signed, [Top, Top])),
    ("uabalb", SVE2, Row::Accumulate(Saba, Unsigned, [Bottom, Bottom])),
    ("uabalt", SVE2, Row::Accumulate(Saba, Unsigned, [Top, Top])),
    ("smlalb", SVE2, Row::Accumulate(Mla, Signed, [Bottom, Bottom])),
    ("smlalt", SVE2, Row::Accumulate(Mla, Signed, [Top, Top])),
    ("umlalb", SVE2, Row::Accumulate(Mla, Unsigned, [Bottom, Bottom])),
    ("umlalt", SVE2, Row::Accumulate(Mla, Unsigned, [Top, Top])),
    ("smlslb", SVE2, Row::Accumulate(Mls, Signed, [Bottom, Bottom])),
    ("smlslt", SVE2, Row::Accumulate(Mls, Signed, [Top, Top])),
    ("umlslb", SVE2, Row::Accumulate(Mls, Unsigned, [Bottom, Bottom])),
    ("umlslt", SVE2, Row::Accumulate(Mls, Unsigned, [Top, Top])),
    ("sqdmlalb", SVE2, Row::Accumulate(Sqdmla, Signed, [Bottom, Bottom])),
    ("sqdmlalt", SVE2, Row::Accumulate(Sqdmla, Signed, [Top, Top])),
    ("sqdmlalbt", SVE2, Row::Accumulate(Sqdmla, Signed, [Bottom, Top])),
    ("sqdmlslb", SVE2, Row::Accumulate(Sqdmls, Signed, [Bottom, Bottom])),
    ("sqdmlslt", SVE2, Row::Accumulate(Sqdmls, Signed, [Top, Top])),
    ("sqdmlslbt", SVE2, Row::Accumulate(Sqdmls, Signed, [Bottom, Top])),
    ("smlalb.lane", SVE2, Row::IndexedAccumulate(Mla, Signed, Bottom)),
    ("smlalt.lane", SVE2, Row::IndexedAccumulate(Mla, Signed, Top)),
    ("umlalb.lane", SVE2, Row::IndexedAccumulate(Mla, Unsigned, Bottom)),
    ("umlalt.lane", SVE2, Row::IndexedAccumulate(Mla, Unsigned, Top)),
    ("smlslb.lane", SVE2, Row::IndexedAccumulate(Mls, Signed, Bottom)),
    ("smlslt.lane", SVE2, Row::IndexedAccumulate(Mls, Signed, Top)),
    ("umlslb.lane", SVE2, Row::IndexedAccumulate(Mls, Unsigned, Bottom)),
    ("umlslt.lane", SVE2, Row::IndexedAccumulate(Mls, Unsigned, Top)),
    ("sqdmlalb.lane", SVE2, Row::IndexedAccumulate(Sqdmla, Signed, Bottom)),
    ("sqdmlalt.lane", SVE2, Row::IndexedAccumulate(Sqdmla, Signed, Top)),
    ("sqdmlslb.lane", SVE2, Row::IndexedAccumulate(Sqdmls, Signed, Bottom)),
    ("sqdmlslt.lane", SVE2, Row::IndexedAccumulate(Sqdmls, Signed, Top)),
    ("sshllb", SVE2, Row::Shift(Signed, Bottom)),
    ("sshllt", SVE2, Row::Shift(Signed, Top)),
    ("ushllb", SVE2, Row::Shift(Unsigned, Bottom)),
    ("ushllt", SVE2, Row::Shift(Unsigned, Top)),
    ("pmullb.pair", SVE2, Row::Polynomial(Bottom)),
    ("pmullt.pair", SVE2, Row::Polynomial(Top)),
    ("sadalp", SVE2, Row::Pairs(Sadalp)),
    ("uadalp", SVE2, Row::Pairs(Uadalp)),
];

impl Compiler<'_> {
    pub(super) fn sve_widening(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let Some(row) = self.find_row(ROWS, name)? else { return Ok(None) };
        let extend = |this: &mut Self, a, extension, half| {
            this.extend_half(a, extension, half, call.results[0])
        };
        one(match row {
            Row::Long(op, extension, [first, second]) => {
                let [a, b] = call.take("vv>N")?;
                let (a, b) =
                    (extend(self, a, extension, first)?, extend(self, b, extension, second)?);
                self.int_binary(op, a, b)?
            }
            Row::IndexedLong(op, extension, half) => {
                let [a, b] = call.take("vvw>N")?;
                let b = self.segment_group(b, 1, call, 2)?;
                let (a, b) = (extend(self, a, extension, half)?, extend(self, b, extension, half)?);
                self.int_binary(op, a, b)?
            }
            Row::Wide(op, extension, half) => {
                let [a, b] = call.take("Nv>N")?;
                let b = extend(self, b, extension, half)?;
                self.int_binary(op, a, b)?
            }
            Row::Accumulate(op, extension, [first, second]) => {
                let [sum, a, b] = call.take("Nvv>N")?;
                let (a, b) =
                    (extend(self, a, extension, first)?, extend(self, b, extension, second)?);
                self.int_ternary(op, [sum, a, b])?
            }
            Row::IndexedAccumulate(op, extension, half) => {
                let [sum, a, b] = call.take("Nvvw>N")?;
                let b = self.segment_group(b, 1, call, 3)?;
                let (a, b) = (extend(self, a, extension, half)?, extend(self, b, extension, half)?);
                self.int_ternary(op, [sum, a, b])?
            }
            Row::Shift(extension, half) => {
                let [a] = call.take("vw>N")?;
                let wide = extend(self, a, extension, half)?;
                let amount = self.shift_amount(Lsl, wide, a.bits(), call, 1)?;
                self.int_binary(Lsl, wide, amount)?
            }
            Row::Polynomial(half) => self.polynomial_product(half, call.take("NN>N")?)?,
            Row::Pairs(op) => {
                let [pg, sum, a] = call.take("PNv>N")?;
                self.packed(sum)?;
                require_subdivided(a.shape(), sum.shape(), 2)?;
                let pairs = self.bitcast(a, sum.shape());
                let result = self.int_binary(op, sum, pairs)?;
                self.select(pg, result, sum)
            }
        })
    }

    /// The even or odd lanes of `a`, extended to fill `wide`.
    fn extend_half(
        &mut self,
        a: Slot,
        extension: Extension,
        half: Half,
        wide: Shape,
    ) -> Compiled<Slot> {
        require_subdivided(a.shape(), wide, 2)?;
        let size = resolved(wide.lane.element_size().filter(|&size| size > ElementSize::B))?;
        Ok(self.across_lanes(
            wide,
            [a],
            Rule::Bits,
            |lane| [only(2 * lane + half as usize)],
            Definition::new(move |[a]| {
                permute::half(a, half == Top).extend(size.bits(), extension == Signed)
            })
            .or_kernel(move |d, [a]| halves::extend(d, a, size, half, extension == Signed)),
        ))
    }

    /// As [`Self::extend_half`], for the even lanes (0) or the odd ones (1).
    pub(in crate::intrinsics) fn widen_half(
        &mut self,
        a: Slot,
        signed: bool,
        half: usize,
        wide: Shape,
    ) -> Compiled<Slot> {
        self.extend_half(a, if signed { Signed } else { Unsigned }, [Bottom, Top][half], wide)
    }

    fn polynomial_product(&mut self, half: Half, [a, b]: [Slot; 2]) -> Compiled<Slot> {
        if self.packed(a)? == ElementSize::D {
            self.needs(SVE_AES)?;
            let factors =
                [a, b].map(|it| self.pick_lanes(it, a.lanes() / 2, |at| 2 * at + half as usize));
            return Ok(self.long_polynomial_product(a.shape(), factors));
        }
        let wide = Shape::vector(LaneType::Int(2 * a.bits()), a.lanes() / 2);
        let (x, y) = (
            self.extend_half(a, Unsigned, half, wide)?,
            self.extend_half(b, Unsigned, half, wide)?,
        );
        let product = self.int_binary(Pmul, x, y)?;
        Ok(self.bitcast(product, a.shape()))
    }
}

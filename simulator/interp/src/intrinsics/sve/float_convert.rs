//! Conversions between floating-point formats, and to and from integers: `(inactive, pg, a)`.
//!
//! A container is as wide as the wider of the two types. The narrower lies in its low bits, and a
//! result is extended to fill it; but the "top" forms use its high half, and keep the low one.

use svesim_lanes::float::{Conversion, FloatUnary};
use svesim_lanes::{ElementSize, Format};
use svesim_meaning::float::convert;

use super::float::BF16;
use super::{SVE, SVE2};
use crate::LaneType::{self, Float, Int};
use crate::compile::Compiler;
use crate::compile::across::Definition;
use crate::frame::{Rule, Slot};
use crate::intrinsics::forms::FPCR;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};

/// A lane type as the name of an intrinsic has it.
fn spelling(lane: LaneType) -> String {
    match lane {
        Float(Format::BFloat) => "bf16".into(),
        Float(_) => format!("f{}", lane.bits()),
        _ => format!("i{}", lane.bits()),
    }
}

fn conversion(stem: &str, from: LaneType, to: LaneType) -> Option<Conversion> {
    let size = |lane: LaneType| lane.element_size().filter(|&size| size > ElementSize::B);
    let signed = matches!(stem, "fcvtzs" | "scvtf");
    Some(match (stem, from, to) {
        ("fcvtx" | "fcvtxnt", Float(Format::Double), Float(Format::Single)) => Conversion::ToOdd,
        ("fcvt", Float(from), Float(to)) if from.size() != to.size() => {
            Conversion::Float { from, to }
        }
        ("fcvtlt", Float(narrow), Float(wide)) if to.bits() == 2 * from.bits() => {
            Conversion::Float { from: narrow, to: wide }
        }
        ("fcvtnt", Float(wide), Float(narrow)) if from.bits() == 2 * to.bits() => {
            Conversion::Float { from: wide, to: narrow }
        }
        ("fcvtzs" | "fcvtzu", Float(from), Int(_)) => {
            Conversion::ToInteger { from, signed, to: size(to)? }
        }
        ("scvtf" | "ucvtf", Int(_), Float(to)) => {
            Conversion::FromInteger { from: size(from)?, signed, to }
        }
        _ => return None,
    })
}

impl Compiler<'_> {
    pub(super) fn sve_convert(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        let (stem, types) = name.trim_end_matches(".v2").split_once('.').unwrap_or((name, ""));
        let requires = match stem {
            // These have zeroing and multi-vector forms, whose instructions the machine lacks.
            _ if !types.is_empty() && !types.starts_with(['b', 'f', 'i']) => return Ok(None),
            // llc has no code for this one.
            "fcvt" if types.is_empty() => return Ok(None),
            "fcvt" | "fcvtnt" if types == "bf16f32" => BF16,
            "fcvt" | "fcvtzs" | "fcvtzu" | "scvtf" | "ucvtf" => SVE,
            "fcvtx" | "fcvtxnt" | "fcvtnt" | "fcvtlt" => SVE2,
            _ => return Ok(None),
        };
        self.needs(requires)?;
        let [inactive, pg, a] = call.take("Vvv>V")?;
        let (from, to) = (a.lane, inactive.lane);
        let named = types.is_empty() || types == spelling(to) + &spelling(from);
        let conversion = conversion(stem, from, to).filter(|_| named);
        require(conversion.is_some(), "it does not convert between these types")?;
        let Some(conversion) = conversion else { return Ok(None) };
        let count = a.lanes().min(inactive.lanes());
        for operand in [a, inactive] {
            self.container(operand.shape())?;
        }
        // Before LLVM 20 the conversions to bfloats had a predicate lane for each narrow lane.
        let governs = pg.lanes() == count || types == "bf16f32" && pg.lanes() == 2 * count;
        require(pg.lane == LaneType::BOOL && governs, "argument 2 has the wrong type")?;
        let (stride, spread) = (a.lanes() / count, inactive.lanes() / count);
        let (from_top, to_top) = (stem == "fcvtlt", stem.ends_with("nt"));
        require(
            (!from_top || stride == 2) && (!to_top || spread == 2),
            "the narrow vector must have two lanes for each wide one",
        )?;
        let a = self.pick_lanes(a, count, |lane| lane * stride + usize::from(from_top));
        let result = if let Int(bits) = to {
            let wide = self.converted(conversion, a, Int(bits * spread as u32));
            self.bitcast(wide, inactive.shape())
        } else if spread > 1 {
            let narrow = self.converted(conversion, a, to);
            let rest = if to_top { inactive } else { self.computed(inactive.shape(), |_| 0) };
            self.permute(inactive.shape(), &[narrow, rest], |lane| {
                Some(if lane % spread == usize::from(to_top) {
                    (0, lane / spread)
                } else {
                    (1, lane)
                })
            })
        } else {
            self.converted(conversion, a, to)
        };
        let pg = self.pick_lanes(pg, inactive.lanes(), |lane| lane / spread * (pg.lanes() / count));
        one(self.select(pg, result, inactive))
    }

    fn converted(&mut self, conversion: Conversion, a: Slot, to: LaneType) -> Slot {
        let alike = a.kernel_size().and_then(Format::of).filter(|_| a.bits() == to.bits());
        let Some(format) = alike else {
            return self.convert_lanes(conversion, to, a);
        };
        let kernel = FloatUnary::Convert(conversion).kernel(format);
        let (shape, reads) =
            (a.shape().with_lane(to), |lane| std::array::from_fn(|_| lane..lane + 1));
        let definition = Definition::new(move |[a]| convert(conversion, a, to.bits()))
            .or_kernel(move |d, [a]| kernel.run(d, a, FPCR));
        self.across_lanes(shape, [a], Rule::Numbers, reads, definition)
    }
}

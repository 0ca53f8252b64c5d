//! The floating-point exceptions that an instruction is about to raise, for a caller that steps.
//!
//! This covers the IEEE operations that work lane by lane, in their scalar, Advanced SIMD and SVE
//! forms. Only active lanes count.

use svesim_lanes::Rounding::{TiesAway, TiesToEven, TowardNegative, TowardPositive, TowardZero};
use svesim_lanes::float::{Exceptions, Raiser};
use svesim_lanes::vector::{self, low_mask};
use svesim_lanes::{ElementSize, Format, Fpcr};

use crate::{Cpu, Float, Instruction, NamedRegister, Operand, Operation, Property, Register};

#[derive(Clone, Copy)]
enum Source {
    Lanes(NamedRegister),
    /// This element of each granule.
    Element(NamedRegister, u8),
    Constant(f64),
}

/// How one instruction raises exceptions.
#[derive(Clone)]
pub struct Raising {
    instruction: Instruction,
    raiser: Raiser,
    format: Format,
    /// In the raiser's order, each with whether it is negated.
    sources: Vec<(Source, bool)>,
    destination: NamedRegister,
    governing: Option<u8>,
    /// The lane of the source that the result starts from, which is not 0 for `fcvtl2`.
    first: usize,
}

/// What a mnemonic computes, and from which of its data operands, counted from the last. A negative
/// count negates the operand.
fn meaning(
    name: &str,
    [to, from]: [ElementSize; 2],
    fraction: u32,
) -> Option<(Raiser, &'static [i8])> {
    let rounding = |letter| match letter {
        "n" => Some(TiesToEven),
        "p" => Some(TowardPositive),
        "m" => Some(TowardNegative),
        "z" => Some(TowardZero),
        "a" => Some(TiesAway),
        _ => None,
    };
    Some(match name {
        "fadd" => (Raiser::Add, &[2, 1]),
        "fsub" | "fabd" => (Raiser::Subtract, &[2, 1]),
        "fsubr" => (Raiser::Subtract, &[1, 2]),
        "fmul" | "fnmul" => (Raiser::Multiply, &[2, 1]),
        "fdiv" => (Raiser::Divide, &[2, 1]),
        "fdivr" => (Raiser::Divide, &[1, 2]),
        "fmadd" | "fmad" => (Raiser::MulAdd, &[3, 2, 1]),
        "fmsub" | "fmsb" => (Raiser::MulAdd, &[-3, 2, 1]),
        "fnmadd" | "fnmad" => (Raiser::MulAdd, &[-3, 2, -1]),
        "fnmsub" | "fnmsb" => (Raiser::MulAdd, &[3, 2, -1]),
        "fmla" => (Raiser::MulAdd, &[2, 1, 3]),
        "fmls" => (Raiser::MulAdd, &[-2, 1, 3]),
        "fnmla" => (Raiser::MulAdd, &[-2, 1, -3]),
        "fnmls" => (Raiser::MulAdd, &[2, 1, -3]),
        "fsqrt" => (Raiser::SquareRoot, &[1]),
        "fmax" | "fmin" | "fmaxnm" | "fminnm" | "fcmp" | "fccmp" | "fcmeq" | "fcmne" | "fcmuo" => {
            (Raiser::Quiet, &[2, 1])
        }
        "fcmpe" | "fccmpe" | "fcmge" | "fcmgt" | "fcmle" | "fcmlt" | "facge" | "facgt" => {
            (Raiser::Signalling, &[2, 1])
        }
        "frintx" | "frinti" => (Raiser::Integral { rounding: None, exact: name == "frintx" }, &[1]),
        "fcvt" | "fcvtl" | "fcvtl2" | "fcvtn" | "fcvtn2" => {
            (Raiser::Convert { to: Format::of(to)? }, &[1])
        }
        "scvtf" | "ucvtf" => {
            (Raiser::FromInteger { signed: name == "scvtf", bits: from.bits(), fraction }, &[1])
        }
        _ => match name.strip_prefix("frint") {
            Some(letter) => {
                (Raiser::Integral { rounding: Some(rounding(letter)?), exact: false }, &[1])
            }
            None => {
                let letter = name.strip_prefix("fcvt")?.strip_suffix(['s', 'u'])?;
                let (signed, rounding) = (name.ends_with('s'), Some(rounding(letter)?));
                (Raiser::ToInteger { signed, bits: to.bits(), fraction, rounding }, &[1])
            }
        },
    })
}

impl Raising {
    /// `Ok(None)` if it never raises one. The error is the mnemonic of one that is not covered.
    pub fn of(instruction: &Instruction) -> Result<Option<Self>, String> {
        match instruction.operation() {
            Operation::Float(float) if float.may_raise() => {
                Self::covered(instruction).map(Some).ok_or_else(|| instruction.mnemonic())
            }
            _ => Ok(None),
        }
    }

    fn covered(instruction: &Instruction) -> Option<Self> {
        let (operands, name) = (instruction.operands(), instruction.mnemonic());
        let (mut data, mut governing, mut fraction) = (Vec::new(), None, 0);
        for (at, operand) in operands.iter().enumerate() {
            match *operand {
                Operand::Register(NamedRegister { register: Register::P(n), .. }) if at > 0 => {
                    governing = Some(n)
                }
                Operand::Register(named) => data.push(Source::Lanes(named)),
                Operand::Index(None, index) => {
                    let Source::Lanes(named) = data.pop()? else { return None };
                    data.push(Source::Element(named, index));
                }
                Operand::Float(value) => data.push(Source::Constant(value)),
                Operand::Immediate(bits) => fraction = bits as u32,
                Operand::Condition(_) => {}
                _ => return None,
            }
        }
        let register = |source: &Source| match *source {
            Source::Lanes(named) | Source::Element(named, _) => Some(named),
            Source::Constant(_) => None,
        };
        let (destination, last) = (register(data.first()?)?, data.iter().rev().find_map(register)?);
        let (raiser, order) = meaning(&name, [destination.size?, last.size?], fraction)?;
        let float = if matches!(raiser, Raiser::FromInteger { .. }) { destination } else { last };
        let format = Format::of(float.size?).filter(|_| !instruction.has(Property::BFloat))?;
        let source = |&place: &i8| {
            Some((data[data.len().checked_sub(place.unsigned_abs().into())?], place < 0))
        };
        let sources = order.iter().map(source).collect::<Option<_>>()?;
        let (first, destination) = match &*name {
            "fcvtl2" => (destination.lanes?.into(), destination),
            "fcvtn2" => (0, last),
            _ => (0, destination),
        };
        Some(Self {
            instruction: *instruction,
            raiser,
            format,
            sources,
            destination,
            governing,
            first,
        })
    }

    /// `None` if FPCR flushes to zero, which is not covered.
    pub fn raises(&self, cpu: &Cpu) -> Option<Exceptions> {
        if cpu.fpcr.0 & (Fpcr::FZ | Fpcr::FZ16) != 0 {
            return None;
        }
        let is_conditional =
            self.instruction.operation() == Operation::Float(Float::ConditionalCompare);
        if is_conditional && !self.instruction.op().passes(cpu.nzcv) {
            return Some(Exceptions::NONE);
        }
        // An SVE conversion has the narrower of its values in the low bits of each wider lane.
        let is_sve = matches!(self.destination.register, Register::Z(_) | Register::P(_));
        let widest = self.sources.iter().fold(self.destination.size?, |widest, it| match it.0 {
            Source::Lanes(named) => {
                named.size.map_or(widest, |size| if size > widest { size } else { widest })
            }
            _ => widest,
        });
        let lanes = if is_sve {
            cpu.vl().lanes(widest)
        } else {
            self.destination.lanes.unwrap_or(1).into()
        };
        let read = |named: NamedRegister, lane: usize| {
            let size = named.size.unwrap_or(widest);
            low_mask(size.bits())
                & match named.register {
                    Register::X(n) => cpu.x(n),
                    Register::V(n) | Register::Z(n) => {
                        vector::get(cpu.z(n), if is_sve { widest } else { size }, lane)
                    }
                    _ => 0,
                }
        };
        let mut raised = Exceptions::NONE;
        for lane in
            (0..lanes).filter(|&lane| self.governing.is_none_or(|n| cpu.p(n).get(widest, lane)))
        {
            let mut operands = [0; 3];
            for (operand, &(source, negated)) in operands.iter_mut().zip(&self.sources) {
                *operand = match source {
                    Source::Lanes(named) => read(named, self.first + lane),
                    Source::Element(named, index) => {
                        read(named, lane - lane % (16 / widest.bytes()) + usize::from(index))
                    }
                    Source::Constant(value) => self.format.nearest(value),
                };
                *operand ^= u64::from(negated) * self.format.sign();
            }
            raised |= self.raiser.raises(self.format, operands, cpu.fpcr);
        }
        Some(raised)
    }
}

impl Cpu {
    /// Adds to FPSR all that the last instruction has raised, so that it can be read.
    pub fn raise(&mut self, exceptions: Exceptions) {
        (self.fpsr, self.fpsr_unknown) = (self.fpsr | exceptions.0, false);
    }

    /// Whether FPSR lacks what a routine of the library may have raised.
    pub fn has_lost_exceptions(&self) -> bool {
        self.fpsr_unknown
    }
}

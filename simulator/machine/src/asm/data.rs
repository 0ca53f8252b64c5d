//! The directives that add bytes to a section.

use std::ops::Neg;
use std::str::FromStr;

use svesim_lanes::float::{convert, convert_to_odd};
use svesim_lanes::{Format, Fpcr};

use super::cursor::Cursor;
use super::error::{Position, Result};
use super::expr::{Term, integer};
use super::reader::{HoleKind, Unit};
use super::section::Role;

const NOP: u32 = 0xd503_201f;
const MAX_ALIGN: u64 = 1 << 24;
const SINGLE_NAN: f32 = f32::from_bits(u32::MAX >> 1);
const DOUBLE_NAN: f64 = f64::from_bits(u64::MAX >> 1);

#[derive(Clone, Copy)]
pub(super) enum Data {
    /// Any number of operands, each for itself.
    List(Item),
    /// A count, and then the operand to repeat.
    Block(Item),
    /// A count of zeroed units.
    Storage {
        bytes: u64,
    },
    Space,
    Fill,
    Align(Alignment),
}

#[derive(Clone, Copy)]
pub(super) enum Item {
    Integer { bytes: usize },
    Octa,
    Half(Format),
    Float,
    Double,
    Leb128 { signed: bool },
    String { terminated: bool },
    Instruction,
}

#[derive(Clone, Copy)]
pub(super) enum Alignment {
    Bytes,
    Exponent,
}

/// The directives from Motorola's assemblers, whose suffix gives the size.
fn suffixed(name: &str) -> Option<Data> {
    let (family, suffix) = name.split_once('.').unwrap_or((name, "w"));
    let (item, bytes) = match suffix {
        "b" => (Some(Item::Integer { bytes: 1 }), 1),
        "w" => (Some(Item::Integer { bytes: 2 }), 2),
        "l" => (Some(Item::Integer { bytes: 4 }), 4),
        "s" => (Some(Item::Float), 4),
        "d" => (Some(Item::Double), 8),
        "p" | "x" => (None, 12),
        _ => return None,
    };
    match family {
        "dc" => item.map(Data::List),
        "dcb" => item.map(Data::Block),
        "ds" => Some(Data::Storage { bytes }),
        _ => None,
    }
}

pub(super) fn directive(name: &str) -> Option<Data> {
    Some(Data::List(match name {
        "byte" | "1byte" => Item::Integer { bytes: 1 },
        "hword" | "short" | "2byte" => Item::Integer { bytes: 2 },
        "word" | "long" | "int" | "4byte" => Item::Integer { bytes: 4 },
        "xword" | "dword" | "quad" | "8byte" | "dc.a" => Item::Integer { bytes: 8 },
        "octa" => Item::Octa,
        "float16" => Item::Half(Format::Half),
        "bfloat16" => Item::Half(Format::BFloat),
        "float" | "single" => Item::Float,
        "double" => Item::Double,
        "uleb128" => Item::Leb128 { signed: false },
        "sleb128" => Item::Leb128 { signed: true },
        "ascii" => Item::String { terminated: false },
        "asciz" | "string" => Item::String { terminated: true },
        "inst" => Item::Instruction,
        "zero" | "space" | "skip" => return Some(Data::Space),
        "fill" => return Some(Data::Fill),
        "align" | "p2align" => return Some(Data::Align(Alignment::Exponent)),
        "balign" => return Some(Data::Align(Alignment::Bytes)),
        _ => return suffixed(name),
    }))
}

/// `value` in `bytes` bytes, which it must fit as a signed or an unsigned number.
pub(super) fn little_endian(value: i64, bytes: usize, position: Position) -> Result<Vec<u8>> {
    let bits = 8 * bytes;
    if !(-(1 << (bits - 1))..1 << bits).contains(&i128::from(value)) {
        return Err(position.malformed(format!("{value} does not fit in {bits} bits")));
    }
    Ok(value.to_le_bytes()[..bytes].to_vec())
}

impl<'a> Unit<'a> {
    pub fn data(&mut self, data: Data, text: &mut Cursor<'a>) -> Result<()> {
        let position = text.position();
        match data {
            Data::List(_) if text.is_done() => Ok(()),
            Data::List(item) => loop {
                self.item(item, text)?;
                if !text.eat(",") {
                    return Ok(());
                }
            },
            Data::Block(item) => {
                let count = self.count(text)?;
                text.expect(",")?;
                let bytes = match item {
                    Item::Integer { bytes } => little_endian(self.number(text)?, bytes, position)?,
                    Item::Float => float(text, SINGLE_NAN)?.to_le_bytes().into(),
                    _ => float(text, DOUBLE_NAN)?.to_le_bytes().into(),
                };
                self.sections.fill(&bytes, count, position)
            }
            Data::Storage { bytes } => {
                let count = self.count(text)?;
                self.sections.fill(&[0], count.saturating_mul(bytes), position)
            }
            Data::Space => {
                let count = self.count(text)?;
                let byte = self.optional(text)?.unwrap_or(0);
                self.sections.fill(&[byte as u8], count, position)
            }
            Data::Fill => {
                let count = self.count(text)?;
                let size = self.optional(text)?.unwrap_or(1).clamp(0, 8) as usize;
                // Only four bytes of the value count, whatever the size.
                let value = u64::from(self.optional(text)?.unwrap_or(0) as u32);
                self.sections.fill(&value.to_le_bytes()[..size], count, position)
            }
            Data::Align(unit) => self.align(unit, text),
        }
    }

    /// A further operand, unless it is left out, as the second is in `4,,8`.
    fn optional(&self, text: &mut Cursor) -> Result<Option<i64>> {
        let present = text.eat(",") && !text.rest().starts_with(',');
        present.then(|| self.number(text)).transpose()
    }

    fn item(&mut self, item: Item, text: &mut Cursor<'a>) -> Result<()> {
        let (start, position) = (*text, text.position());
        let bytes = match item {
            Item::Integer { bytes } => match self.expression(text)? {
                Term::Number(value) => little_endian(value, bytes, position)?,
                _ => return self.hole(HoleKind::Data { bytes }, start),
            },
            Item::Instruction => {
                self.expression(text)?;
                return self.hole(HoleKind::Word, start);
            }
            Item::Octa => integer(text.word(), position)?.to_le_bytes().into(),
            Item::Half(format) => {
                // Rounding to odd first makes the second rounding right.
                let single = convert_to_odd(float(text, DOUBLE_NAN)?.to_bits(), Fpcr::DEFAULT);
                (convert(Format::Single, format, single, Fpcr::DEFAULT) as u16).to_le_bytes().into()
            }
            Item::Float => float(text, SINGLE_NAN)?.to_le_bytes().into(),
            Item::Double => float(text, DOUBLE_NAN)?.to_le_bytes().into(),
            // A table of landing pads gives its own lengths first, and its readers allow padding.
            Item::Leb128 { signed: false }
                if self.sections.now().name.starts_with(".gcc_except_table") =>
            {
                match self.expression(text)? {
                    Term::Number(value) => leb128(value, false),
                    _ => return self.hole(HoleKind::Leb128, start),
                }
            }
            Item::Leb128 { signed } => leb128(self.number(text)?, signed),
            Item::String { terminated } => {
                let mut bytes = text.string()?;
                while !terminated && text.rest().starts_with('"') {
                    bytes.extend(text.string()?);
                }
                bytes.extend(terminated.then_some(0));
                bytes
            }
        };
        self.sections.fill(&bytes, 1, position)
    }

    /// An alignment operand, in bytes.
    pub fn alignment(&self, unit: Alignment, text: &mut Cursor) -> Result<u64> {
        let position = text.position();
        let bytes = match (unit, self.count(text)?) {
            (Alignment::Bytes, bytes) => bytes.max(1),
            (Alignment::Exponent, exponent) => 1 << exponent.min(63),
        };
        match bytes {
            _ if !bytes.is_power_of_two() => Err(position.malformed("expected a power of two")),
            ..=MAX_ALIGN => Ok(bytes),
            _ => Err(position.unsupported("alignment of more than 16 MiB")),
        }
    }

    /// `.p2align alignment, fill, most`. Code is padded with `nop` unless a fill is given.
    fn align(&mut self, unit: Alignment, text: &mut Cursor) -> Result<()> {
        let position = text.position();
        let align = self.alignment(unit, text)?;
        let (fill, most) = (self.optional(text)?, self.optional(text)?);
        let padding = self.sections.padding(align);
        if most.is_some_and(|most| most > 0 && padding > most as u64) {
            return Ok(());
        }
        if fill.is_none() && self.sections.now().role == Role::Code {
            self.sections.fill(&[0], padding % 4, position)?;
            return self.sections.fill(&NOP.to_le_bytes(), padding / 4, position);
        }
        self.sections.fill(&[fill.unwrap_or(0) as u8], padding, position)
    }
}

/// Assemblers give `nan` a payload of all ones, and Rust's parser does not.
fn float<F: FromStr + Neg<Output = F>>(text: &mut Cursor, nan: F) -> Result<F> {
    let start = *text;
    let literal = text.field();
    if literal.contains(['x', 'X']) {
        return Err(start.position().unsupported("hexadecimal floating-point literal"));
    }
    match literal.to_ascii_lowercase().as_str() {
        "nan" | "+nan" => Ok(nan),
        "-nan" => Ok(-nan),
        other => other.parse().map_err(|_| start.expected("a floating-point number")),
    }
}

pub(super) fn leb128(value: i64, signed: bool) -> Vec<u8> {
    let mut rest = if signed { i128::from(value) } else { i128::from(value as u64) };
    let last = if signed { -64..64 } else { 0..128 };
    let mut bytes = Vec::new();
    while !last.contains(&rest) {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8 & 0x7f);
    bytes
}

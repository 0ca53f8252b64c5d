//! Fits a call to a row's signature, and spells its instruction.
//!
//! | Word | Operand | In |
//! |---|---|---|
//! | `a` `b` `c` `m` `d` | a vector of type `T`, or with a number a list of them | Z0, Z4, Z8, Z16, Z24 |
//! | `p` `q` | a predicate with as many lanes as `T` | P0, P1 |
//! | `e` | an `svcount` | PN8 |
//! | `s` | the index of a slice of ZA | W8 and W12 |
//! | `r` `w` | a pointer that is read or written through | X0 |
//! | `n` | a number of vectors, which is added to both of those | |
//! | `t` `i` `z` | a constant: a tile's number, any other number, a set of tiles | the text |
//! | `x` | an `i64` | X1 |
//!
//! A vector may state another type after a colon: a lane, `/2` or `/4` for narrower integers, `int`
//! for integers as wide, `short` for half as many lanes, or `v8i8`. A predicate may state a size.
//!
//! In the text, `$a` has the size of its lanes unless `.` and another follow. `$T` is the size of
//! `T`, `$f` is `f` or `bf` if it has floats, and `$l` is the last index of a list.

use svesim_lanes::{ElementSize, Format, VectorLength};
use svesim_meaning::Place;

use super::table::Row;
use crate::compile::{Compiled, Refusal};
use crate::intrinsics::Intrinsic;
use crate::intrinsics::signature::require;
use crate::{Form, LaneType, Shape};

const VECTORS: [(char, u8); 5] = [('a', 0), ('b', 4), ('c', 8), ('m', 16), ('d', 24)];

const LANES: [(&str, LaneType); 9] = [
    ("i1", LaneType::BOOL),
    ("i8", LaneType::Int(8)),
    ("i16", LaneType::Int(16)),
    ("i32", LaneType::Int(32)),
    ("i64", LaneType::Int(64)),
    ("f16", LaneType::Float(Format::Half)),
    ("bf16", LaneType::Float(Format::BFloat)),
    ("f32", LaneType::Float(Format::Single)),
    ("f64", LaneType::Float(Format::Double)),
];

/// An argument, or a leaf of the result.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub letter: char,
    /// Its place in its list, and the length of that.
    member: (u8, u8),
    stated: &'static str,
    pub shape: Shape,
}

impl Operand {
    fn first_register(self) -> Option<u8> {
        VECTORS.iter().find(|it| it.0 == self.letter).map(|it| it.1)
    }

    pub fn is_predicate(self) -> bool {
        matches!(self.letter, 'p' | 'q')
    }

    pub fn is_in(self, place: Place) -> bool {
        match (self.letter, place) {
            (_, Place::Z(n)) => self.first_register().is_some_and(|it| it + self.member.0 == n),
            ('p', Place::P(0, _)) | ('q', Place::P(1, _)) | ('e', Place::P(8, _)) => true,
            ('r' | 'w', Place::X(0)) | ('x', Place::X(1)) | ('s', Place::X(8 | 12)) => true,
            _ => false,
        }
    }
}

pub(super) struct Operands {
    row: &'static Row,
    pub args: Vec<Operand>,
    pub results: Vec<Operand>,
    /// That of a register, which for Advanced SIMD is the least.
    vl: VectorLength,
    is_neon: bool,
    t: Shape,
}

/// Pairs the words of one side of a signature with as many shapes.
fn paired(words: &'static str, shapes: &[Shape]) -> Result<Vec<Operand>, usize> {
    let mut operands = Vec::new();
    for word in words.split_whitespace() {
        let (name, stated) = word.split_once(':').unwrap_or((word, ""));
        let (letter, count) = (char::from(name.as_bytes()[0]), name[1..].parse().unwrap_or(1));
        operands.extend((0..count).map(|at| (letter, (at, count), stated)));
    }
    if operands.len() != shapes.len() {
        return Err(operands.len());
    }
    let each = operands.into_iter().zip(shapes);
    Ok(each
        .map(|((letter, member, stated), &shape)| Operand { letter, member, stated, shape })
        .collect())
}

impl Operands {
    pub fn new(
        row: &'static Row,
        call: &Intrinsic,
        vl: VectorLength,
        is_neon: bool,
    ) -> Compiled<Self> {
        let (args, results) = row.signature.split_once('>').expect("a signature has two sides");
        let shapes = Vec::from_iter(call.args.iter().map(|it| it.shape()));
        let args = paired(args, &shapes)
            .map_err(|count| Refusal::Malformed(format!("it takes {count} arguments")))?;
        let results = paired(results, &call.results)
            .map_err(|_| Refusal::Malformed("the result has the wrong type".into()))?;
        let all = || args.iter().chain(&results).enumerate();
        let overloaded =
            all().find(|(_, it)| it.first_register().is_some() && it.stated.is_empty());
        let overloaded = overloaded.or_else(|| all().find(|it| it.1.letter == 'q'));
        let (at, t) =
            overloaded.map_or((0, Shape::scalar(LaneType::BOOL)), |it| (it.0, it.1.shape));
        let vl = if is_neon { VectorLength::MIN } else { vl };
        let it = Self { row, args, results, vl, is_neon, t };
        let mut operands = it.args.iter().chain(&it.results);
        let wrong = if it.takes_t() { operands.position(|&one| !it.fits(one)) } else { Some(at) };
        match wrong {
            None => Ok(it),
            Some(at) if at < it.args.len() => {
                Err(Refusal::Malformed(format!("argument {} has the wrong type", at + 1)))
            }
            Some(_) => Err(Refusal::Malformed("the result has the wrong type".into())),
        }
    }

    fn takes_t(&self) -> bool {
        let Some((name, lane)) = LANES.into_iter().find(|it| it.1 == self.t.lane) else {
            return false;
        };
        let is_whole = self.t.bytes() == self.vl.bytes() || self.is_neon && self.t.bytes() == 8;
        let is_data = self.t.form == Form::Vector && lane != LaneType::BOOL && is_whole;
        match self.row.lanes.as_str() {
            "-" => true,
            "i1" => lane == LaneType::BOOL && self.size(self.t).is_some(),
            "any" => is_data,
            "int" => is_data && name.starts_with('i'),
            "float" => is_data && !name.starts_with('i'),
            list => is_data && list.split(' ').any(|it| it == name),
        }
    }

    /// Of a vector's lanes, or of those that a predicate governs.
    fn size(&self, shape: Shape) -> Option<ElementSize> {
        let mut sizes = (0..5).filter_map(ElementSize::from_log2);
        shape.lane.element_size().or_else(|| sizes.find(|&it| self.vl.lanes(it) == shape.lanes))
    }

    fn fits(&self, operand: Operand) -> bool {
        let (t, Operand { shape, stated, .. }) = (self.t, operand);
        let whole =
            |lane: LaneType| Shape::vector(lane, 8 * self.vl.bytes() / lane.bits() as usize);
        let integers = |parts: u32| whole(LaneType::Int((t.lane.bits() / parts).max(1)));
        match (operand.letter, stated) {
            ('s' | 'n' | 't' | 'i' | 'z', _) => shape == Shape::scalar(LaneType::Int(32)),
            ('x', _) => shape == Shape::scalar(LaneType::I64),
            ('r' | 'w', _) => shape == Shape::scalar(LaneType::Ptr),
            ('e', _) => shape.form == Form::Counter,
            ('p' | 'q', "") => shape == Shape::vector(LaneType::BOOL, t.lanes),
            ('p' | 'q', _) => {
                shape == Shape::vector(LaneType::BOOL, shape.lanes)
                    && self.size(shape).is_some_and(|it| stated.starts_with(it.suffix()))
            }
            (_, "") => shape == t,
            (_, "int") => shape == integers(1),
            (_, "/2") => shape == integers(2) && shape.lane.element_size().is_some(),
            (_, "/4") => shape == integers(4),
            (_, "short") => shape == Shape::vector(t.lane, t.lanes / 2),
            (_, "v8i8") => shape == Shape::vector(LaneType::Int(8), 8),
            _ => LANES.iter().any(|it| it.0 == stated && shape == whole(it.1)),
        }
    }

    /// The index of the argument with this letter.
    pub fn position(&self, letter: char) -> Option<usize> {
        self.args.iter().position(|it| it.letter == letter)
    }

    /// Each argument that is part of the text, with its index.
    pub fn constants(&self, call: &Intrinsic) -> Compiled<Vec<(usize, u64)>> {
        let places = ['t', 'i', 'z'].into_iter().filter_map(|letter| self.position(letter));
        let constants =
            places.map(|at| Ok((at, call.immediate(at)?))).collect::<Compiled<Vec<_>>>()?;
        let is_set = |&(at, value): &(usize, u64)| self.args[at].letter != 'z' || value < 256;
        require(constants.iter().all(is_set), "argument 1 must be from 0 to 255")?;
        Ok(constants)
    }

    pub fn instruction(&self, constants: &[(usize, u64)]) -> String {
        let suffix = |shape| self.size(shape).map_or('?', ElementSize::suffix);
        let template = self.row.instruction.replace(", vgx1", "");
        let template = template.replace("$T", &suffix(self.t).to_string());
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (letter, mut rest) = (char::from(part.as_bytes()[0]), &part[1..]);
            let mut all = self.args.iter().chain(&self.results);
            let constant = constants.iter().find(|it| self.args[it.0].letter == letter);
            text += &match (letter, constant) {
                ('z', Some((_, set))) => {
                    let tiles = (0..8).filter(|tile| set >> tile & 1 == 1);
                    format!(
                        "{{{}}}",
                        Vec::from_iter(tiles.map(|it| format!("za{it}.d"))).join(", ")
                    )
                }
                (_, Some((_, value))) => value.to_string(),
                ('f', _) => match self.t.lane {
                    LaneType::Float(Format::BFloat) => "bf".into(),
                    LaneType::Float(_) => "f".into(),
                    _ => String::new(),
                },
                ('l', _) => all.map(|it| it.member.0).max().unwrap_or(0).to_string(),
                _ => {
                    let operand =
                        all.find(|it| it.letter == letter).expect("it is in the signature");
                    let mut size = suffix(operand.shape);
                    if let Some(stated) = rest.strip_prefix('.') {
                        (size, rest) = (char::from(stated.as_bytes()[0]), &stated[1..]);
                    }
                    self.registers(*operand, size)
                }
            };
            text += rest;
        }
        text
    }

    fn registers(&self, operand: Operand, size: char) -> String {
        let first = operand.first_register().expect("it is a vector");
        let names = Vec::from_iter((first..first + operand.member.1).map(|n| match self.is_neon {
            true => format!("v{n}.{}{size}", self.t.lanes),
            false => format!("z{n}.{size}"),
        }));
        if names.len() == 1 { names.concat() } else { format!("{{{}}}", names.join(", ")) }
    }
}

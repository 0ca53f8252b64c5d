//! Evaluates expressions straight from their text.
//!
//! An expression that needs a later symbol or an address comes to [`Term::Unknown`], and is simply
//! read again once the program is laid out. Arithmetic wraps at 64 bits.

use std::num::IntErrorKind;
use std::rc::Rc;

use super::cursor::Cursor;
use super::error::{Position, Result};
use super::symbols::{Definition, Meaning, Symbols};

/// Bounds the nesting of parentheses, operators and symbols defined by other symbols.
const MAX_DEPTH: u32 = 200;

/// What an address counts from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Section(usize),
    Undefined(Rc<str>),
}

#[derive(Clone)]
pub(super) enum Term {
    Number(i64),
    Place(Base, i64),
    Unknown,
}

/// Where an expression stands, which decides what `.`, `1f` and a redefined symbol mean.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// How many definitions come before it.
    pub order: usize,
    pub section: usize,
    pub offset: u64,
}

impl Site {
    pub fn place(self) -> Term {
        Term::Place(Base::Section(self.section), self.offset as i64)
    }
}

/// An expression to read again later.
#[derive(Clone, Copy)]
pub(super) struct Deferred<'a> {
    pub text: Cursor<'a>,
    pub site: Site,
}

pub(super) trait Addresses {
    /// The address of `base`, for a use at `position`.
    fn address(&self, base: &Base, position: Position) -> Result<u64>;
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    symbols: &'a Symbols<'a>,
    /// Present once the whole file is read and laid out. Nothing is unknown from then on.
    addresses: Option<&'a dyn Addresses>,
    site: Site,
    depth: u32,
}

/// A binary operator gives `None` where it has no value.
type Operator = (&'static str, u8, fn(i64, i64) -> Option<i64>);

/// With the GNU assembler's precedences, which are not C's, and its -1 for a true comparison.
/// Longer spellings come first.
const OPERATORS: [Operator; 20] = [
    ("||", 1, |a, b| Some(i64::from(a != 0 || b != 0))),
    ("&&", 2, |a, b| Some(i64::from(a != 0 && b != 0))),
    ("<<", 6, |a, b| a.checked_shl(b.try_into().ok()?)),
    (">>", 6, |a, b| Some((a as u64).checked_shr(b.try_into().ok()?)? as i64)),
    ("==", 3, |a, b| Some(-i64::from(a == b))),
    ("!=", 3, |a, b| Some(-i64::from(a != b))),
    ("<>", 3, |a, b| Some(-i64::from(a != b))),
    ("<=", 3, |a, b| Some(-i64::from(a <= b))),
    (">=", 3, |a, b| Some(-i64::from(a >= b))),
    ("<", 3, |a, b| Some(-i64::from(a < b))),
    (">", 3, |a, b| Some(-i64::from(a > b))),
    ("+", 4, |a, b| Some(a.wrapping_add(b))),
    ("-", 4, |a, b| Some(a.wrapping_sub(b))),
    ("|", 5, |a, b| Some(a | b)),
    ("!", 5, |a, b| Some(a | !b)),
    ("^", 5, |a, b| Some(a ^ b)),
    ("&", 5, |a, b| Some(a & b)),
    ("*", 6, |a, b| Some(a.wrapping_mul(b))),
    ("/", 6, |a, b| (b != 0).then(|| a.wrapping_div(b))),
    ("%", 6, |a, b| (b != 0).then(|| a.wrapping_rem(b))),
];

impl<'a> Evaluator<'a> {
    pub fn new(symbols: &'a Symbols, addresses: Option<&'a dyn Addresses>, site: Site) -> Self {
        Self { symbols, addresses, site, depth: 0 }
    }

    pub fn expression(self, text: &mut Cursor) -> Result<Term> {
        self.binary(text, 0)
    }

    /// The value of a symbol, for a use at `position`.
    pub fn value(self, definition: &Definition, position: Position) -> Result<Term> {
        let (mut formula, known) = match &definition.meaning {
            Meaning::Label(site) => return Ok(site.place()),
            Meaning::Variable { formula, known } => (*formula, known),
            Meaning::Formula(text) => {
                self.symbols.evaluated.update(|it| it + text.rest().len());
                super::trail::check_expansion(self.symbols.evaluated.get(), position)?;
                return self.deeper(position)?.expression(&mut { *text });
            }
        };
        if let Some(term) = known.get() {
            return Ok(term.clone());
        }
        // Each variable is tried when it is defined. Trying again at each use could take exponential
        // time, so the few that fail then wait for the end of the file.
        if self.addresses.is_none() {
            return Ok(Term::Unknown);
        }
        let inner = Self { site: formula.site, ..self.deeper(position)? };
        let term = inner.expression(&mut formula.text)?;
        Ok(known.get_or_init(|| term).clone())
    }

    fn deeper(self, position: Position) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            return Err(position.malformed("this expression is circular or nested too deeply"));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// Reads operators that bind more tightly than `floor`.
    fn binary(self, text: &mut Cursor, floor: u8) -> Result<Term> {
        let mut left = self.unary(text)?;
        loop {
            let next = OPERATORS.iter().find(|(spelling, ..)| text.rest().starts_with(spelling));
            let Some(operator) = next.filter(|(_, precedence, _)| *precedence > floor) else {
                return Ok(left);
            };
            let position = text.position();
            text.take(operator.0.len());
            let right = self.deeper(position)?.binary(text, operator.1)?;
            left = self.apply(operator, left, right, position)?;
        }
    }

    fn apply(self, operator: &Operator, left: Term, right: Term, at: Position) -> Result<Term> {
        use Term::{Number, Place, Unknown};
        let &(spelling, _, function) = operator;
        let compute = |a, b| {
            function(a, b).ok_or_else(|| at.malformed(format!("`{a} {spelling} {b}` has no value")))
        };
        Ok(match (left, spelling, right) {
            (Unknown, ..) | (.., Unknown) => Unknown,
            (Number(a), _, Number(b)) => Number(compute(a, b)?),
            (Place(base, a), "+" | "-", Number(b)) | (Number(a), "+", Place(base, b)) => {
                Place(base, compute(a, b)?)
            }
            (Place(one, a), "-", Place(other, b)) if one == other => Number(compute(a, b)?),
            (Place(one, a), "-", Place(other, b)) => {
                let Some(addresses) = self.addresses else { return Ok(Unknown) };
                let apart =
                    addresses.address(&one, at)?.wrapping_sub(addresses.address(&other, at)?);
                Number(compute(a, b)?.wrapping_add(apart as i64))
            }
            _ => return Err(not_for_addresses(spelling, at)),
        })
    }

    fn unary(self, text: &mut Cursor) -> Result<Term> {
        let position = text.position();
        let function: fn(i64) -> i64 = match text.rest().bytes().next() {
            Some(b'-') => i64::wrapping_neg,
            Some(b'+') => |value| value,
            Some(b'~') => |value| !value,
            Some(b'!') => |value| i64::from(value == 0),
            _ => return self.primary(text),
        };
        let spelling = text.take(1);
        match self.deeper(position)?.unary(text)? {
            Term::Number(value) => Ok(Term::Number(function(value))),
            Term::Place(..) if spelling != "+" => Err(not_for_addresses(spelling, position)),
            term => Ok(term),
        }
    }

    fn primary(self, text: &mut Cursor) -> Result<Term> {
        let start = *text;
        let position = text.position();
        if text.eat("(") {
            let term = self.deeper(position)?.expression(text)?;
            return text.expect(")").map(|()| term);
        }
        if text.eat("%") && !text.word().is_empty() && text.eat("(") {
            return Err(position.unsupported(format!("relocation `{}`", { start }.field())));
        }
        *text = start;
        let name = match text.rest().bytes().next() {
            Some(b'\'') => return Ok(Term::Number(text.character()?.into())),
            Some(b'0'..=b'9') => return self.numeric(text.word(), position),
            Some(b'"') => text.name()?,
            _ => match text.word() {
                "" => return Err(text.expected("an expression")),
                "." => return Ok(self.site.place()),
                word => word.to_owned(),
            },
        };
        // Every function is within reach, so it can be its own PLT entry.
        if let Some(suffix) = text.eat("@").then(|| text.word())
            && !suffix.eq_ignore_ascii_case("plt")
        {
            return Err(position.unsupported(format!("relocation `@{suffix}`")));
        }
        match self.symbols.visible(&name, self.site) {
            Some(definition) => self.value(definition, position),
            None if self.addresses.is_none() => Ok(Term::Unknown),
            None if self.symbols.is_temporary(&name) => {
                Err(position.malformed(format!("the label `{name}` is not defined")))
            }
            None => Ok(Term::Place(Base::Undefined(name.into()), 0)),
        }
    }

    /// A number, or a reference such as `1b` or `2f` to the nearest label of that number.
    fn numeric(self, word: &str, position: Position) -> Result<Term> {
        let Some(number) = word.strip_suffix(['b', 'f']).and_then(|it| it.parse().ok()) else {
            let value = u64::try_from(integer(word, position)?);
            return Ok(Term::Number(value.map_err(|_| too_large(position))? as i64));
        };
        let forward = word.ends_with('f');
        match self.symbols.numbered(number, forward, self.site) {
            Some(site) => Ok(site.place()),
            None if forward && self.addresses.is_none() => Ok(Term::Unknown),
            None => {
                let side = if forward { "after" } else { "before" };
                Err(position.malformed(format!("there is no label `{number}` {side} this")))
            }
        }
    }
}

/// A literal as C writes it, or in binary.
pub(super) fn integer(word: &str, position: Position) -> Result<u128> {
    let bare = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match bare.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &bare[2..]),
        [b'0', b'b' | b'B', ..] => (2, &bare[2..]),
        [b'0', _, ..] => (8, &bare[1..]),
        _ => (10, bare),
    };
    u128::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => too_large(position),
        _ => position.malformed(format!("`{word}` is not an integer")),
    })
}

fn too_large(position: Position) -> super::AsmError {
    position.malformed("this number is too large")
}

fn not_for_addresses(operator: &str, position: Position) -> super::AsmError {
    position.malformed(format!("`{operator}` cannot be applied to an address"))
}

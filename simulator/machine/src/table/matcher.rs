//! Matches a line of text against a template, and solves for the bits that its operands imply.
//!
//! This is a backtracking search: each step offers the next one a [`Partial`] word. Its depth is
//! bounded by the template, never by the line.

use std::cell::RefCell;
use std::ops::Range;

use super::expr::{Expr, Partial, Then};
use super::lexical::{
    RegisterList, expression_at, integer, is_word_byte, register_at, register_list,
};
use super::syntax::{Bank, Kind, List, Node, Operand, each_operand};
use super::za::{read_tiles, tile_number};
use crate::encode::{EncodeError, Resolver, Value};
use svesim_lanes::vector::low_mask;

/// The rest of a match, given the position in the line that has been reached.
type Next<'a> = &'a mut dyn FnMut(usize, Partial) -> bool;

pub(crate) struct Matcher<'a> {
    line: &'a str,
    lowercase: String,
    resolver: &'a dyn Resolver,
    /// Whether to ignore register numbers and immediates, and so compare only the line's shape.
    pub shape_only: bool,
    /// The failure furthest along the line, which is most likely the one that the writer means.
    furthest: RefCell<(usize, Failure)>,
}

/// At one position, a later kind of failure is the more telling.
enum Failure {
    Shape,
    Value,
    Expression(EncodeError),
}

impl<'a> Matcher<'a> {
    pub fn new(line: &'a str, resolver: &'a dyn Resolver) -> Self {
        let (lowercase, furthest) = (line.to_ascii_lowercase(), RefCell::new((0, Failure::Shape)));
        Matcher { line, lowercase, resolver, shape_only: false, furthest }
    }

    pub fn mnemonic(&self) -> &str {
        self.lowercase.split_ascii_whitespace().next().unwrap_or("")
    }

    /// Why nothing has matched, unless no row even has the mnemonic.
    pub fn error(&self) -> Option<EncodeError> {
        let ((at, failure), name) = (&*self.furthest.borrow(), self.mnemonic());
        let (operands, at) = (self.skip_spaces(0) + name.len(), self.skip_spaces(*at));
        if at < operands || at == 0 {
            return None;
        }
        // A failure in a suffix is reported at the start of its register.
        let start = match self.line.as_bytes().get(at) {
            Some(b',' | b']') | None => at,
            _ => self.line.as_bytes()[..at]
                .iter()
                .rposition(|&byte| !is_word_byte(byte) && byte != b'/')
                .map_or(0, |before| before + 1),
        };
        let rest = &self.line[start..];
        let end = if rest.starts_with('{') {
            rest.find('}').map(|end| end + 1)
        } else {
            rest.find([',', ']'])
        };
        let found = rest[..end.unwrap_or(rest.len())].trim_ascii_end();
        let message = match failure {
            Failure::Expression(error) => return Some(error.clone()),
            _ if rest.is_empty() => {
                format!("an operand of `{name}` is missing, or does not suit the others")
            }
            _ if found.is_empty() => format!("unexpected `{}` in `{name}`", &rest[..1]),
            Failure::Value => format!("`{found}` is out of range or not allowed here in `{name}`"),
            Failure::Shape => format!("invalid operand `{found}` for `{name}`"),
        };
        Some(EncodeError::Malformed { column: start + 1, message })
    }

    fn fail(&self, at: usize, failure: Failure) -> bool {
        let rank = |failure: &Failure| match failure {
            Failure::Shape => 0,
            Failure::Value => 1,
            Failure::Expression(_) => 2,
        };
        let mut furthest = self.furthest.borrow_mut();
        if !self.shape_only && (at, rank(&failure)) > (furthest.0, rank(&furthest.1)) {
            *furthest = (at, failure);
        }
        false
    }

    fn skip_spaces(&self, at: usize) -> usize {
        self.line.len() - self.line[at..].trim_ascii_start().len()
    }

    /// Matches the whole line.
    pub(super) fn matches(&self, nodes: &[Node], from: Partial, then: Then) -> bool {
        self.nodes(nodes, self.skip_spaces(0), from, &mut |at, partial| {
            let at = self.skip_spaces(at);
            at == self.line.len() && then(partial) || self.fail(at, Failure::Shape)
        })
    }

    fn nodes(&self, nodes: &[Node], at: usize, from: Partial, next: Next) -> bool {
        let Some((node, rest)) = nodes.split_first() else { return next(at, from) };
        let next: Next = &mut |at, partial| self.nodes(rest, at, partial, next);
        match node {
            Node::Text(text) => match self.text(text, at) {
                Ok(end) => next(end, from),
                Err(at) => self.fail(at, Failure::Shape),
            },
            Node::Operand(operand) => self.operand(operand, at, from, next),
            Node::List(list) => self.list(list, at, from, next),
            Node::Optional(inner) => {
                self.nodes(inner, at, from, next) || {
                    let mut operands = Vec::new();
                    each_operand(inner, &mut |operand| operands.push(operand));
                    defaults(&operands, from, &mut |partial| next(at, partial))
                }
            }
        }
    }

    /// Where the literal `text` ends, or where the line departs from it.
    fn text(&self, text: &str, mut at: usize) -> Result<usize, usize> {
        let line = self.lowercase.as_bytes();
        for byte in text.bytes().map(|byte| byte.to_ascii_lowercase()) {
            let spaced = !is_word_byte(byte);
            let start = if spaced { self.skip_spaces(at) } else { at };
            let word_at = |at: usize| line.get(at).is_some_and(|&byte| is_word_byte(byte));
            at = match byte {
                b' ' if at > 0 && word_at(at - 1) && word_at(at) => return Err(at),
                _ if byte != b' ' && line.get(start) == Some(&byte) => start + 1,
                b' ' | b'#' => start,
                _ => return Err(start),
            };
            if spaced {
                at = self.skip_spaces(at);
            }
        }
        Ok(at)
    }

    /// Solves for a register number or an immediate, which the line has at `at`.
    fn number(&self, expr: &Expr, value: i64, at: usize, from: Partial, then: Then) -> bool {
        if self.shape_only {
            return then(from);
        }
        expr.solve(value, from, then) || self.fail(at, Failure::Value)
    }

    fn operand(&self, operand: &Operand, at: usize, from: Partial, next: Next) -> bool {
        let expr = &operand.value;
        match &operand.kind {
            Kind::Register(bank, _) => {
                let Some((prefix, number, length)) = register_at(&self.lowercase[at..]) else {
                    return self.fail(at, Failure::Shape);
                };
                self.bank(bank, prefix, from, &mut |partial| {
                    self.number(expr, number, at, partial, &mut |partial| {
                        next(at + length, partial)
                    })
                }) || self.fail(at, Failure::Shape)
            }
            Kind::Names(names) => {
                let mut named = (0..).zip(names.split('|')).flat_map(|(value, synonyms)| {
                    synonyms.split('/').map(move |name| (value, name))
                });
                named.any(|(value, name)| {
                    !matches!(name, "-" | "#")
                        && self.lowercase[at..].starts_with(name)
                        && expr.solve(value, from, &mut |partial| next(at + name.len(), partial))
                }) || names.contains('#') && self.integer(expr, None, at, from, next)
                    || self.fail(at, Failure::Shape)
            }
            Kind::Integer(_, bits) => self.integer(expr, bits.as_ref(), at, from, next),
            Kind::Float { .. } => {
                let (start, end) = expression_at(self.line, at);
                let text = &self.line[start..end];
                // An integer in hexadecimal is the eight bits of the encoding.
                let encoded =
                    text.strip_prefix("0x").and_then(|it| u8::from_str_radix(it, 16).ok());
                match encoded
                    .map_or_else(|| text.parse(), |imm8| Ok(super::codecs::float_immediate(imm8)))
                {
                    Ok(value) => {
                        self.number(expr, value.to_bits() as i64, at, from, &mut |it| next(end, it))
                    }
                    Err(_) => self.fail(at, Failure::Shape),
                }
            }
            Kind::Label { granule } => {
                let Some((value, end)) = self.evaluate(at) else { return false };
                let round = |address: u64| address & !(granule - 1);
                let offset = match value {
                    Value::Constant(offset) => offset,
                    Value::Address(to) => round(to).wrapping_sub(round(self.resolver.pc())) as i64,
                };
                self.number(expr, offset, at, from, &mut |partial| next(end, partial))
            }
            Kind::Tile | Kind::Tiles => {
                let read =
                    if matches!(operand.kind, Kind::Tile) { tile_number } else { read_tiles };
                let Some((value, length)) = read(&self.lowercase[at..]) else {
                    return self.fail(at, Failure::Shape);
                };
                self.number(expr, value, at, from, &mut |partial| next(at + length, partial))
            }
            Kind::Offsets(count) => self.offsets(expr, count, at, from, next),
            Kind::Groups => {
                let stated = [(2, ", vgx2"), (4, ", vgx4")]
                    .into_iter()
                    .find_map(|(count, text)| Some((count, self.text(text, at).ok()?)));
                match stated {
                    Some((count, end)) => {
                        expr.solve(count, from, &mut |partial| next(end, partial))
                            || self.fail(end - 1, Failure::Value)
                    }
                    None => next(at, from),
                }
            }
        }
    }

    fn offsets(&self, first: &Expr, count: &Expr, at: usize, from: Partial, next: Next) -> bool {
        let (start, end) = expression_at(self.line, at);
        let colon = self.line[start..end].find(':').map(|colon| start + colon);
        let parts = colon.map_or([start..end, start..end], |it| [start..it, it + 1..end]);
        let [Some(Value::Constant(low)), Some(Value::Constant(high))] =
            parts.map(|part| self.value_of(part, at))
        else {
            return self.fail(at, Failure::Value);
        };
        let length = high.wrapping_sub(low).wrapping_add(1);
        (length == 1) == colon.is_none()
            && self.number(count, length, at, from, &mut |partial| {
                self.number(first, low, at, partial, &mut |partial| next(end, partial))
            })
            || self.fail(at, Failure::Value)
    }

    /// Solves for whatever chooses the register's letter.
    fn bank(&self, bank: &Bank, prefix: &str, from: Partial, then: Then) -> bool {
        match (bank, prefix) {
            (Bank::General { wide, .. }, "w" | "x")
            | (Bank::General { wide, sp: false }, "wzr" | "xzr")
            | (Bank::General { wide, sp: true }, "wsp" | "sp") => {
                wide.solve(i64::from(!prefix.starts_with('w')), from, then)
            }
            (Bank::Scalar(size), _) => {
                let letter = ["b", "h", "s", "d", "q"].iter().position(|letter| *letter == prefix);
                letter.is_some_and(|letter| size.solve(letter as i64, from, then))
            }
            (Bank::V, "v") | (Bank::Z, "z") | (Bank::P, "p") | (Bank::Counter, "pn") => then(from),
            _ => false,
        }
    }

    fn integer(
        &self,
        expr: &Expr,
        bits: Option<&Expr>,
        at: usize,
        from: Partial,
        next: Next,
    ) -> bool {
        if register_at(&self.lowercase[at..]).is_some() {
            return self.fail(at, Failure::Shape);
        }
        let (value, end) = match self.evaluate(at) {
            Some((Value::Constant(value), end)) => (value, end),
            Some((Value::Address(_), _)) => return self.fail(at, Failure::Value),
            None => return false,
        };
        let then: Then = &mut |partial| next(end, partial);
        let Some(bits) = bits else { return self.number(expr, value, at, from, then) };
        from.enumerate(bits.mask(), &mut |partial| {
            let Some(bits @ 1..=64) = bits.value(partial.word) else { return false };
            let (signed, unsigned) =
                (value << (64 - bits) >> (64 - bits), value & low_mask(bits as u32) as i64);
            // Like llvm-mc, take any value whose excess bits are all zeros or all ones.
            let fits = matches!(value.checked_shr(bits as u32), None | Some(0 | -1));
            self.number(expr, if fits { signed } else { value }, at, partial, then)
                || fits && signed != unsigned && self.number(expr, unsigned, at, partial, then)
        })
    }

    /// The value of the expression at `at`, and where it ends.
    fn evaluate(&self, at: usize) -> Option<(Value, usize)> {
        let (start, end) = expression_at(self.line, at);
        Some((self.value_of(start..end, at)?, end))
    }

    /// The value of a part of the operand at `at`.
    fn value_of(&self, part: Range<usize>, at: usize) -> Option<Value> {
        let text = self.line[part.clone()].trim_ascii();
        let value = match integer(text) {
            Some(value) => Ok(Value::Constant(value)),
            None if text.is_empty() || text.starts_with(['[', '{']) || text.contains('#') => {
                Err(Failure::Shape)
            }
            None => self.resolver.evaluate(text).map_err(|error| {
                Failure::Expression(match error {
                    EncodeError::Malformed { column, message } => {
                        EncodeError::Malformed { column: part.start + column, message }
                    }
                    unsupported => unsupported,
                })
            }),
        };
        value.map_err(|failure| self.fail(at, failure)).ok()
    }

    fn list(&self, list: &List, at: usize, from: Partial, next: Next) -> bool {
        let Kind::Register(bank, _) = &list.first.kind else { return false };
        let at = self.skip_spaces(at);
        let fits = |found: &RegisterList| {
            (found.count == 1 || found.stride == list.stride)
                && (found.braced || matches!(bank, Bank::Z))
        };
        let Some(found) = register_list(&self.lowercase[at..], bank.registers()).filter(fits)
        else {
            return self.fail(at, Failure::Shape);
        };
        list.count.solve(found.count, from, &mut |partial| {
            self.operand(&list.first, at + found.first.start, partial, &mut |suffix, partial| {
                self.nodes(&list.suffix, suffix, partial, &mut |end, partial| {
                    end == at + found.first.end && next(at + found.length, partial)
                })
            })
        }) || self.fail(at, Failure::Shape)
    }
}

fn defaults(operands: &[&Operand], from: Partial, then: Then) -> bool {
    match operands.split_first() {
        None => then(from),
        Some((first, rest)) => {
            first.value.solve(first.default, from, &mut |it| defaults(rest, it, then))
        }
    }
}

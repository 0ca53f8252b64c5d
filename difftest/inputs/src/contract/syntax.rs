//! Reads the text of a condition or an extent.

use std::ops::Range;

use svesim_interp::LaneType;
use svesim_lanes::Format;

use super::expression::{Arithmetic, Expression, Number, Relation};

/// These keep the recursion over an expression short.
const DEEPEST: usize = 40;
const MOST_NODES: usize = 2000;

/// The binary operators, from the loosest. Those on bits bind tighter than comparisons.
const LEVELS: [&[(&str, Arithmetic)]; 6] = [
    &[("|", Arithmetic::Or)],
    &[("^", Arithmetic::Xor)],
    &[("&", Arithmetic::And)],
    &[("<<", Arithmetic::Shl), (">>", Arithmetic::Shr)],
    &[("+", Arithmetic::Add), ("-", Arithmetic::Sub)],
    &[("*", Arithmetic::Mul), ("/", Arithmetic::Div), ("%", Arithmetic::Rem)],
];
/// Those that start with another.
const LONG_OPERATORS: [&str; 10] = ["..=", "..", "&&", "||", "<<", ">>", "<=", ">=", "==", "!="];

/// A variable of an expression, as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    /// Its offset in the text.
    pub at: usize,
    /// The elements behind it that are meant, by index.
    pub elements: Option<Range<i64>>,
    /// A stated type, and whether that is signed.
    pub ty: Option<(LaneType, bool)>,
}

pub const EVERY: Range<i64> = i64::MIN..i64::MAX;

#[derive(Clone, Debug)]
pub enum Statement {
    Condition(Expression),
    /// The first name points to a copy of one of these globals, each with its offset in the text.
    Contents(Vec<(String, usize)>),
    /// The bytes behind the first name.
    Extent([Expression; 2]),
    /// The first name alone.
    Pointer,
}

/// An offset in the text, and what is wrong there.
pub type Flaw = (usize, String);

pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    nodes: usize,
    pub names: Vec<Name>,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_$".contains(c)
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, nodes: 0, names: Vec::new() }
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let rest = self.rest();
        let long = LONG_OPERATORS.into_iter().find(|it| rest.starts_with(it));
        let is_there = long.map_or(rest.starts_with(symbol), |it| it == symbol);
        self.at += if is_there { symbol.len() } else { 0 };
        is_there
    }

    fn expected<T>(&mut self, what: &str) -> Result<T, Flaw> {
        let found = self.rest().chars().next();
        let found = found.map_or("the end".into(), |it| format!("`{}`", it.escape_debug()));
        Err((self.at, format!("expected {what}, and not {found}")))
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Flaw> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn end(&mut self) -> Result<(), Flaw> {
        if self.rest().is_empty() { Ok(()) } else { self.expected("an operator or the end") }
    }

    fn count(&mut self, nodes: usize) -> Result<(), Flaw> {
        self.nodes += nodes;
        match self.nodes > MOST_NODES || self.depth > DEEPEST {
            true => Err((self.at, "it is too long; give it in several parts".into())),
            false => Ok(()),
        }
    }

    fn copy(&mut self, expression: &Expression) -> Result<Expression, Flaw> {
        self.count(expression.nodes().count()).map(|()| expression.clone())
    }

    /// Such as `n`, `%0` or `pair.1`.
    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let goes_on = |(at, c): (usize, char)| {
            is_in_word(c)
                || c == '.'
                    && at > 0
                    && rest[at + 1..].starts_with(is_in_word)
                    && !rest[..at].ends_with('.')
        };
        let end = rest.char_indices().find(|&it| !goes_on(it)).map_or(rest.len(), |it| it.0);
        self.at += end;
        &rest[..end]
    }

    fn name(&mut self) -> Result<Name, Flaw> {
        let (_, at) = (self.rest(), self.at);
        self.eat("%");
        match self.word() {
            "" => self.expected("the name of an argument"),
            text => Ok(Name { text: text.to_owned(), at, elements: None, ty: None }),
        }
    }

    fn variable(&mut self, name: Name) -> Expression {
        let is_same = |it: &Name| (&it.text, &it.elements) == (&name.text, &name.elements);
        let index = self.names.iter().position(is_same).unwrap_or(self.names.len());
        match self.names.get_mut(index) {
            Some(known) => known.ty = known.ty.or(name.ty),
            None => self.names.push(name),
        }
        Expression::Variable(index)
    }

    pub fn pointer(&mut self) -> Result<Statement, Flaw> {
        let name = self.name()?;
        self.names.push(name);
        self.end().map(|()| Statement::Pointer)
    }

    pub fn extent(&mut self) -> Result<Statement, Flaw> {
        let name = self.name()?;
        self.names.push(name);
        if !self.eat("[") {
            return self.expected("the bytes, as in `p[0..4*n]`");
        }
        let start = self.choice()?;
        self.expect("..")?;
        let end = self.choice()?;
        self.expect("]")?;
        self.end().map(|()| Statement::Extent([start, end]))
    }

    pub fn condition(&mut self) -> Result<Statement, Flaw> {
        if let Some(globals) = self.contents()? {
            return self.end().map(|()| Statement::Contents(globals));
        }
        // An argument may go by its position.
        let has_names = self
            .text
            .split(|it| !is_in_word(it))
            .any(|it| it.starts_with(|it: char| !it.is_ascii_digit()));
        let by_position = !has_names && !self.rest().starts_with('%');
        let mut condition = self.choice()?;
        self.end()?;
        let position = self.text.trim_start().split(|it: char| !it.is_ascii_digit()).next();
        if let Some(position) = position.filter(|it| by_position && !it.is_empty()) {
            let text = format!("%{}", self.text.trim_start());
            let mut reader = Reader::new(&text);
            condition = reader.choice()?;
            self.names = vec![Name { text: position.to_owned(), at: 0, elements: None, ty: None }];
        }
        match condition.is_condition() {
            true if self.names.is_empty() => Err((0, "it speaks of no argument".into())),
            true => Ok(Statement::Condition(condition)),
            false => Err((
                0,
                "this is no condition; write it as in `n>0`, `n=1..64` or `w%16==0`".into(),
            )),
        }
    }

    /// `p=&table` or `p={&a,&b}`, if that is what the text is.
    fn contents(&mut self) -> Result<Option<Vec<(String, usize)>>, Flaw> {
        let name = self.name().ok().filter(|_| self.eat("=") || self.eat("=="));
        let is_set = self.eat("{");
        let Some(name) = name.filter(|_| self.rest().starts_with('&')) else {
            self.at = 0;
            return Ok(None);
        };
        self.names.push(name);
        let mut globals = Vec::new();
        while globals.is_empty() || is_set && self.eat(",") {
            self.expect("&")?;
            self.eat("@");
            globals.push(match (self.at, self.word()) {
                (_, "") => return self.expected("the name of a global"),
                (at, global) => (global.to_owned(), at),
            });
        }
        if is_set {
            self.expect("}")?;
        }
        Ok(Some(globals))
    }

    fn choice(&mut self) -> Result<Expression, Flaw> {
        self.depth += 1;
        self.count(1)?;
        let both = |it: &mut Self| it.list("&&", Expression::All, Self::comparison);
        let mut expression = self.list("||", Expression::Any, both)?;
        if self.eat("?") {
            let first = self.choice()?;
            self.expect(":")?;
            expression = Expression::Choice(Box::new([expression, first, self.choice()?]));
        }
        self.depth -= 1;
        Ok(expression)
    }

    fn list(
        &mut self,
        separator: &str,
        join: fn(Vec<Expression>) -> Expression,
        mut item: impl FnMut(&mut Self) -> Result<Expression, Flaw>,
    ) -> Result<Expression, Flaw> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { join(items) })
    }

    /// A bound on a magnitude becomes two on the value, which a domain can hold.
    fn compare(
        &mut self,
        relation: Relation,
        a: Expression,
        b: Expression,
    ) -> Result<Expression, Flaw> {
        let plain = |a, b| Expression::Compare(relation, Box::new([a, b]));
        Ok(match (a, b) {
            (Expression::Abs(a), b) if relation != Relation::Equal => {
                Expression::All(vec![plain(self.copy(&a)?, self.copy(&b)?), plain(a.negated(), b)])
            }
            (a, Expression::Abs(b)) if relation != Relation::Equal => {
                Expression::Any(vec![plain(self.copy(&a)?, self.copy(&b)?), plain(a, b.negated())])
            }
            (a, b) => plain(a, b),
        })
    }

    /// `0<n<=64` is two comparisons.
    fn comparison(&mut self) -> Result<Expression, Flaw> {
        let (mut left, mut all) = (self.arithmetic(0)?, Vec::new());
        while let Some(symbol) =
            ["<=", ">=", "==", "!=", "<", ">", "="].into_iter().find(|it| self.eat(it))
        {
            if symbol.ends_with('=') && !symbol.starts_with(['<', '>']) {
                let is_set = self.eat("{");
                let member = |it: &mut Self| it.member(&left);
                let holds = self.list(if is_set { "," } else { "\0" }, Expression::Any, member)?;
                if is_set {
                    self.expect("}")?;
                }
                all.push(if symbol == "!=" { Expression::Not(holds.into()) } else { holds });
                break;
            }
            let right = self.arithmetic(0)?;
            let (a, b) = (std::mem::replace(&mut left, self.copy(&right)?), right);
            let relation = if symbol.ends_with('=') { Relation::AtMost } else { Relation::Less };
            let (a, b) = if symbol.starts_with('<') { (a, b) } else { (b, a) };
            all.push(self.compare(relation, a, b)?);
        }
        Ok(match all.len() {
            0 => left,
            1 => all.remove(0),
            _ => Expression::All(all),
        })
    }

    /// That `left` is a value, or lies in a range, which includes its end.
    fn member(&mut self, left: &Expression) -> Result<Expression, Flaw> {
        let (first, own) = (self.arithmetic(0)?, self.copy(left)?);
        if !self.eat("..") && !self.eat("..=") {
            return self.compare(Relation::Equal, own, first);
        }
        let (last, again) = (self.arithmetic(0)?, self.copy(left)?);
        let bounds = [
            self.compare(Relation::AtMost, first, own)?,
            self.compare(Relation::AtMost, again, last)?,
        ];
        Ok(Expression::All(bounds.into()))
    }

    fn arithmetic(&mut self, level: usize) -> Result<Expression, Flaw> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut expression = self.arithmetic(level + 1)?;
        while let Some(&(_, operation)) = operators.iter().find(|it| self.eat(it.0)) {
            expression = Expression::arithmetic(operation, expression, self.arithmetic(level + 1)?);
        }
        Ok(expression)
    }

    fn operand(&mut self) -> Result<Expression, Flaw> {
        self.count(1)?;
        if let Some(symbol) = ["-", "+", "!", "~"].into_iter().find(|it| self.eat(it)) {
            self.depth += 1;
            let operand = self.operand()?;
            self.depth -= 1;
            return Ok(match symbol {
                "-" => operand.negated(),
                "!" => Expression::Not(operand.into()),
                "~" => Expression::arithmetic(Arithmetic::Xor, operand, Expression::integer(-1)),
                _ => operand,
            });
        }
        if self.eat("(") {
            let inner = self.choice()?;
            return self.expect(")").map(|()| inner);
        }
        let rest = self.rest();
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
            return self.number().map(Expression::Number);
        }
        if !rest.starts_with(|it| is_in_word(it) || it == '%') {
            return self.expected("a number or the name of an argument");
        }
        let mut name = self.name()?;
        match &*name.text {
            _ if self.eat("(") => return self.call(&name),
            "inf" if !rest.starts_with('%') => {
                return Ok(Expression::Number(Number::Float(f64::INFINITY)));
            }
            "null" | "NULL" | "false" | "true" if !rest.starts_with('%') => {
                return Ok(Expression::integer((name.text == "true").into()));
            }
            _ => {}
        }
        if self.eat("[") {
            name.elements = Some(self.indices()?);
        }
        name.ty = self.stated_type();
        Ok(self.variable(name))
    }

    fn call(&mut self, name: &Name) -> Result<Expression, Flaw> {
        let first = self.choice()?;
        let operation = match &*name.text {
            "abs" => return self.expect(")").map(|()| Expression::Abs(first.into())),
            "min" => Arithmetic::Min,
            "max" => Arithmetic::Max,
            other => {
                return Err((
                    name.at,
                    format!("there is no function `{other}`; there are abs, min and max"),
                ));
            }
        };
        self.expect(",")?;
        let second = self.choice()?;
        self.expect(")").map(|()| Expression::arithmetic(operation, first, second))
    }

    /// What follows the `[` of `p[*]`, `p[3]` or `p[0..8]`.
    fn indices(&mut self) -> Result<Range<i64>, Flaw> {
        let index = |this: &mut Self| match (this.at, this.operand()?) {
            (_, Expression::Number(Number::Integer(it))) if it.abs() < 1 << 32 => Ok(it as i64),
            (at, _) => Err((at, "an index is `*`, a number, or a range of numbers".to_owned())),
        };
        let indices = match self.eat("*") {
            true => EVERY,
            false => {
                let first = index(self)?;
                first..if self.eat("..") { index(self)? } else { first + 1 }
            }
        };
        if indices.is_empty() {
            return Err((self.at, "this range has no elements; its end is left out".into()));
        }
        self.expect("]").map(|()| indices)
    }

    /// As in `p[*]:u16`.
    fn stated_type(&mut self) -> Option<(LaneType, bool)> {
        let before = self.at;
        let word = if self.eat(":") { self.word() } else { "" };
        let lane = match word {
            "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64" => {
                word[1..].parse().ok().map(LaneType::Int)
            }
            "f16" => Some(LaneType::Float(Format::Half)),
            "bf16" => Some(LaneType::Float(Format::BFloat)),
            "f32" => Some(LaneType::Float(Format::Single)),
            "f64" => Some(LaneType::Float(Format::Double)),
            _ => None,
        };
        self.at = if lane.is_some() { self.at } else { before };
        Some((lane?, !word.starts_with('u')))
    }

    fn number(&mut self) -> Result<Number, Flaw> {
        let (rest, start) = (self.rest(), self.at);
        let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
        let exponents = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
        let goes_on = |(at, c): (usize, char)| match c {
            '.' => !rest[at..].starts_with(".."),
            '+' | '-' => rest[..at].ends_with(exponents),
            _ => is_in_word(c),
        };
        let end = rest.char_indices().find(|&it| !goes_on(it)).map_or(rest.len(), |it| it.0);
        self.at += end;
        let text = rest[..end].replace('_', "");
        let (digits, radix) = if is_hex { (&text[2..], 16) } else { (&*text, 10) };
        let whole = i128::from_str_radix(digits.trim_end_matches(['u', 'U', 'l', 'L']), radix);
        let float = || match digits.trim_end_matches(['f', 'F']) {
            digits if is_hex => hex_float(digits),
            digits => digits.parse().ok(),
        };
        let number = whole.map(Number::Integer).ok().or_else(|| float().map(Number::Float));
        number.ok_or((start, format!("`{}` is not a number", &rest[..end])))
    }
}

/// Such as `1.8p-3`, in hexadecimal.
fn hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let significand = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?;
    // Two steps, since the power alone may be out of range.
    let half = exponent.clamp(-2000, 2000) / 2;
    let power = |it: i32| f64::from_bits(((it.clamp(-1022, 1023) + 1023) as u64) << 52);
    Some(significand as f64 * power(half) * power(exponent - half))
}

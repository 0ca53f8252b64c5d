//! A macro's parameters, the arguments of a use, and their substitution in a statement.

use std::cell::Cell;
use std::rc::Rc;

use super::cursor::Cursor;
use super::error::{Position, Result};
use super::source::string_length;
use super::trail::Trail;

/// Each use of a macro pays for all of them.
const MAX_PARAMETERS: usize = 256;

pub(super) struct Macro<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Rc<[Cursor<'a>]>,
    pub uses: Cell<usize>,
}

pub(super) struct Parameter<'a> {
    name: &'a str,
    default: &'a str,
    required: bool,
    variadic: bool,
}

pub(super) type Bindings<'a> = Vec<(&'a str, &'a str)>;

/// What follows the name in `.macro name a, b=1, c:req, rest:vararg`.
pub(super) fn parameters(mut text: Cursor<'_>) -> Result<Vec<Parameter<'_>>> {
    let mut all: Vec<Parameter> = Vec::new();
    text.eat(",");
    while !text.is_done() {
        let (start, name) = (text, text.word());
        if name.is_empty() || all.iter().any(|it| it.name == name) {
            return Err(start.expected("the name of a new parameter"));
        }
        if all.len() == MAX_PARAMETERS {
            return Err(start.position().unsupported("macro with more than 256 parameters"));
        }
        if all.last().is_some_and(|it| it.variadic) {
            return Err(start.position().malformed("no parameter can follow a `:vararg` one"));
        }
        let qualifier = text.eat(":").then(|| (text, text.word()));
        let (required, variadic) = match qualifier {
            None => (false, false),
            Some((_, "req")) => (true, false),
            Some((_, "vararg")) => (false, true),
            Some((at, _)) => return Err(at.expected("`req` or `vararg`")),
        };
        let default = if text.eat("=") { argument(&mut text) } else { "" };
        all.push(Parameter { name, default, required, variadic });
        text.eat(",");
    }
    Ok(all)
}

/// An argument ends at a comma, or at a space that no operator stands beside. It loses its quotes.
fn argument<'a>(text: &mut Cursor<'a>) -> &'a str {
    let is_operator = |byte: &u8| b"+-*/%&|^<>=!~".contains(byte);
    let bytes = text.rest().as_bytes();
    let (mut at, mut parentheses, mut brackets) = (0, 0, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at += string_length(&bytes[at..]) - 1,
            b'\'' if bytes.get(at + 2) == Some(&b'\'') => at += 2,
            b'(' => parentheses += 1,
            b')' => parentheses -= 1,
            b'[' | b'{' => brackets += 1,
            b']' | b'}' => brackets -= 1,
            b',' if parentheses <= 0 => break,
            _ if byte.is_ascii_whitespace() && parentheses <= 0 && brackets <= 0 => {
                let after = bytes[at..].trim_ascii_start();
                if !bytes[..at].last().is_some_and(is_operator)
                    && !after.first().is_some_and(is_operator)
                {
                    break;
                }
                at = bytes.len() - after.len() - 1;
            }
            _ => {}
        }
        at += 1;
    }
    let found = text.take(at).trim_ascii_end();
    let inside = found.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inside.filter(|_| string_length(found.as_bytes()) == found.len()).unwrap_or(found)
}

/// The values of an `.irp`.
pub(super) fn arguments(mut text: Cursor<'_>) -> Vec<&str> {
    let mut all = vec![argument(&mut text)];
    while text.eat(",") || !text.is_done() {
        all.push(argument(&mut text));
    }
    all
}

impl<'a> Macro<'a> {
    pub fn bind(&self, mut text: Cursor<'a>, used: Position) -> Result<Bindings<'a>> {
        let name = self.name;
        let mut values = vec![""; self.parameters.len()];
        let mut index = 0;
        while !text.is_done() {
            let (start, mut after) = (text.position(), text);
            let keyword = after.word();
            let variadic = self.parameters.get(index).is_some_and(|it| it.variadic);
            if !keyword.is_empty() && !after.rest().starts_with("==") && after.eat("=") {
                match self.parameters.iter().position(|it| it.name == keyword) {
                    Some(named) => (index, text) = (named, after),
                    None if variadic => {}
                    None => {
                        let fault = format!("macro `{name}` has no parameter `{keyword}`");
                        return Err(start.malformed(fault));
                    }
                }
            }
            let Some(parameter) = self.parameters.get(index) else {
                return Err(start.malformed(format!("too many arguments for macro `{name}`")));
            };
            values[index] =
                if parameter.variadic { text.take(text.rest().len()) } else { argument(&mut text) };
            text.eat(",");
            index += 1;
        }
        let bind = |(parameter, value): (&Parameter<'a>, &'a str)| match value {
            "" if parameter.required => {
                Err(used.malformed(format!("macro `{name}` needs its `{}`", parameter.name)))
            }
            "" => Ok((parameter.name, parameter.default)),
            _ => Ok((parameter.name, value)),
        };
        self.parameters.iter().zip(values).map(bind).collect()
    }
}

/// A statement of `.altmacro` with a backslash before each parameter, and with no `&` beside one.
pub(super) fn marked(statement: &str, bindings: &[(&str, &str)]) -> String {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
    let (mut made, mut rest) = (String::new(), statement);
    while let Some(start) = rest.find(is_name) {
        let (before, word) = rest.split_at(start);
        let (word, after) = word.split_at(word.find(|c| !is_name(c)).unwrap_or(word.len()));
        if before.ends_with('\\') || bindings.iter().all(|it| it.0 != word) {
            made.extend([before, word]);
            rest = after;
        } else {
            made.extend([before.strip_suffix('&').unwrap_or(before), "\\", word, "\\()"]);
            rest = after.strip_prefix('&').unwrap_or(after);
        }
    }
    made + rest
}

/// Replaces `\name`, `\()`, `\@`, which is `serial`, and `\+`, which is `round`.
pub(super) fn substitute(
    statement: &str,
    used: Position,
    bindings: &[(&str, &str)],
    (serial, round): (usize, usize),
    trail: &Trail,
) -> Result<String> {
    let (mut made, mut rest) = (String::new(), statement);
    while let Some((before, after)) = rest.split_once('\\') {
        made += before;
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && !"_$".contains(c));
        let name = &after[..end.unwrap_or(after.len())];
        rest = if let Some((_, value)) = bindings.iter().find(|it| it.0 == name) {
            trail.has_room(made.len() + value.len(), used)?;
            made += value;
            &after[name.len()..]
        } else if let Some(after) = after.strip_prefix('@') {
            made += &serial.to_string();
            after
        } else if let Some(after) = after.strip_prefix('+') {
            made += &round.to_string();
            after
        } else if let Some(after) = after.strip_prefix("()") {
            after
        } else {
            made.push('\\');
            after
        };
    }
    Ok(made + rest)
}

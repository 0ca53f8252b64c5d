//! Colour, which a report has when it is formatted with `{:#}`; and text from users' files made
//! harmless to a terminal.

use std::fmt::{Display, Formatter};

use anstyle::{AnsiColor, Style};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const STRONG: Style = Style::new().bold();

pub(crate) trait Paint {
    fn paint(&self, style: Style, text: impl Display) -> String;
}

impl Paint for Formatter<'_> {
    fn paint(&self, style: Style, text: impl Display) -> String {
        if self.alternate() { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// Spells out control characters as LLVM does, but for tabs and the ends of lines.
pub(crate) fn tame(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() && c != '\n' && c != '\t' {
            true => out += &format!("\\{:02X}", u32::from(c)),
            false => out.push(c),
        }
    }
    out
}

pub(crate) fn one_line(text: &str) -> String {
    tame(text).replace('\n', "\\0A").replace('\t', "\\09")
}

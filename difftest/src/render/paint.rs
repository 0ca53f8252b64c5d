//! Colour, which a report has when it is formatted with `{:#}`.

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

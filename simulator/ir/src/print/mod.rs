//! The printer. What it prints reads back as the same module, both here and in LLVM 22.

mod attributes;
mod constants;
mod inst;
mod module;
mod names;

use std::fmt::{self, Display, Formatter, Write};

pub use self::attributes::{attributes, calling_conv};
use self::inst::Printer;
use crate::{BlockId, Function, InstId, Value};

impl Function {
    /// One instruction, without indentation or debug records. Values have the names that they were read with.
    pub fn display_inst(&self, id: InstId) -> impl Display {
        show(move |f| Printer::plain(self).instruction(f, id))
    }

    /// An operand without its type: `%x`, `7`.
    pub fn display_value(&self, value: &Value) -> impl Display {
        show(move |f| Printer::plain(self).value(value).fmt(f))
    }

    /// A block's name: `%loop`.
    pub fn display_block(&self, block: BlockId) -> impl Display {
        show(move |f| Printer::plain(self).block(block).fmt(f))
    }
}

/// Makes a closure printable.
fn show(write: impl Fn(&mut Formatter<'_>) -> fmt::Result) -> impl Display {
    struct Show<F>(F);

    impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Show<F> {
        fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
            self.0(f)
        }
    }

    Show(write)
}

/// Items with commas between them.
fn commas(items: impl Iterator<Item: Display> + Clone) -> impl Display {
    show(move |f| {
        items
            .clone()
            .enumerate()
            .try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
    })
}

/// Each item after `prefix`. For an `Option`, that is a part which may be absent.
fn each(prefix: &str, items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    show(move |f| items.clone().into_iter().try_for_each(|item| write!(f, "{prefix}{item}")))
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// ` addrspace(N)` after `prefix`, unless it is the default.
fn address_space(prefix: &str, space: u32) -> impl Display {
    show(move |f| if space == 0 { Ok(()) } else { write!(f, "{prefix} addrspace({space})") })
}

/// A string in quotes, with escapes.
pub(crate) struct Quoted<T>(pub T);

impl<T: AsRef<[u8]>> Display for Quoted<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0.as_ref() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// A name without its `%` or `@`, quoted if it needs to be.
pub struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let plain = self.0.starts_with(|first: char| !first.is_ascii_digit())
            && self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
            && !self.0.starts_with('-');
        if plain || names::as_number(self.0).is_some() {
            f.write_str(self.0)
        } else {
            Quoted(self.0).fmt(f)
        }
    }
}

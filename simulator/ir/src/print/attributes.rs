//! Attributes, flags and calling conventions. Those that may be empty print a space before each word.

use std::fmt::{self, Display, Formatter};

use super::{Quoted, each, show};
use crate::{Attribute, AttributeGroup, Attributes, CallingConv, Flags, FpClass};

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.name();
        match self {
            Attribute::Flag(_) => f.write_str(name),
            Attribute::Align(bytes) => write!(f, "align {bytes}"),
            Attribute::Dereferenceable(bytes) | Attribute::DereferenceableOrNull(bytes) => {
                write!(f, "{name}({bytes})")
            }
            Attribute::Range { low, high } => write!(f, "range(i{} {low}, {high})", low.bits()),
            Attribute::NoFpClass(classes) => write!(
                f,
                "nofpclass({})",
                words(FpClass::NAMES, *classes).collect::<Vec<_>>().join(" ")
            ),
            Attribute::VscaleRange { min, max } => {
                write!(f, "vscale_range({min},{})", max.unwrap_or(0))
            }
            Attribute::Typed { ty, .. } => write!(f, "{name}({ty})"),
            Attribute::String { value, .. } if value.is_empty() => Quoted(name).fmt(f),
            Attribute::String { value, .. } => write!(f, "{}={}", Quoted(name), Quoted(value)),
            Attribute::Other { arguments, .. } => write!(f, "{name}({arguments})"),
        }
    }
}

impl Display for AttributeGroup {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "attributes #{} = {{", self.id)?;
        for attribute in &self.attributes {
            match attribute {
                Attribute::Align(bytes) => write!(f, " align={bytes}")?,
                Attribute::Other { name, arguments } if name == "alignstack" => {
                    write!(f, " {name}={arguments}")?
                }
                _ => write!(f, " {attribute}")?,
            }
        }
        f.write_str(" }")
    }
}

/// With a space before each.
pub fn attributes(attributes: &Attributes) -> impl Display {
    show(|f| {
        write!(
            f,
            "{}{}",
            each(" ", &attributes.own),
            each(" #", attributes.groups.iter().map(|group| group.id))
        )
    })
}

pub(super) fn flags(flags: Flags) -> impl Display {
    show(move |f| words(Flags::WORDS, flags).try_for_each(|word| write!(f, " {word}")))
}

/// With a space before it, or nothing for the default one.
pub fn calling_conv(convention: &CallingConv) -> impl Display {
    each(
        " ",
        match convention {
            CallingConv::C => None,
            CallingConv::Fast => Some("fastcc"),
            CallingConv::VectorPcs => Some("aarch64_vector_pcs"),
            CallingConv::SveVectorPcs => Some("aarch64_sve_vector_pcs"),
            CallingConv::Other(text) => Some(text.as_str()),
        },
    )
}

/// The words for a set, from a table that lists each union before its parts.
fn words<F: bitflags::Flags + Copy>(
    table: &[(&'static str, F)],
    mut rest: F,
) -> impl Iterator<Item = &'static str> {
    table.iter().filter_map(move |&(word, part)| {
        let present = rest.contains(part);
        if present {
            rest.remove(part);
        }
        present.then_some(word)
    })
}

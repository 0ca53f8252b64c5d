//! The statements that a family or a row can make. docs/instructions.md shows them in use.

use svesim_features::{Feature, Requires};

use super::codecs::{Codec, Decode};
use super::decoded::{Branch, Decoded};
use super::operation::{Operation, Property};
use super::row::{Clause, Movprfx};

/// The encoding, from bit 31 down.
pub const fn bits(pattern: &'static str) -> Clause {
    Clause::Bits(pattern)
}

/// The operands, as they follow the mnemonic.
pub const fn syntax(template: &'static str) -> Clause {
    Clause::Syntax(template)
}

/// The features and the modes in which the instruction is legal.
pub const fn needs(requires: Requires) -> Clause {
    Clause::Needs(requires)
}

/// One more feature, for the words for which `condition` holds.
pub const fn also_needs(feature: Feature, condition: &'static str) -> Clause {
    Clause::AlsoNeeds(feature, condition)
}

/// `name = expression`. A word for which it has no value is unallocated.
pub const fn define(definition: &'static str) -> Clause {
    Clause::Define(definition)
}

/// A word for which this is false is unallocated, or belongs to another row.
pub const fn when(condition: &'static str) -> Clause {
    Clause::When(condition)
}

/// A word for which this holds is CONSTRAINED UNPREDICTABLE. It decodes, and stops if it is run.
pub const fn unpredictable(condition: &'static str) -> Clause {
    Clause::Unpredictable(condition)
}

/// A spelling that is preferred while `condition` holds. The first that holds is printed.
pub const fn alias(template: &'static str, condition: &'static str) -> Clause {
    Clause::Alias { template, condition, printed: true }
}

/// A spelling that is assembled and never printed.
pub const fn accepts(template: &'static str, condition: &'static str) -> Clause {
    Clause::Alias { template, condition, printed: false }
}

/// A function for expressions. The assembler inverts it by search.
pub const fn codec(name: &'static str, decode: Decode) -> Clause {
    Clause::Codec(Codec { name, decode, encode: None })
}

/// An operand kind that is a list of names.
pub const fn names(kind: &'static str, names: &'static str) -> Clause {
    Clause::Names(kind, names)
}

/// An operand kind that is an integer, printed in its own way.
pub const fn format(kind: &'static str, print: fn(i64) -> String) -> Clause {
    Clause::Format(kind, print)
}

/// What the instruction is. Without this it is a `Branch` if it has [`branch`], and else `Other`.
pub const fn is(operation: Operation) -> Clause {
    is_when(operation, "")
}

/// What the words for which `condition` holds are. The last that holds counts.
pub const fn is_when(operation: Operation, condition: &'static str) -> Clause {
    Clause::Is(operation, condition)
}

pub const fn has(property: Property) -> Clause {
    has_when(property, "")
}

/// A property of the words for which `condition` holds.
pub const fn has_when(property: Property, condition: &'static str) -> Clause {
    Clause::Has(property, condition)
}

/// Where control can go, for an instruction that does not simply go on to the next.
pub const fn branch(branch: fn(&Decoded) -> Branch) -> Clause {
    Clause::Branch(branch)
}

/// A `movprfx` may come before the instruction.
pub const fn destructive() -> Clause {
    Clause::Movprfx(Movprfx::Accepts)
}

/// The instruction is `movprfx`.
pub const fn prefix() -> Clause {
    Clause::Movprfx(Movprfx::Is)
}

//! Large numbers in saved files.

use serde::{Deserialize, Serialize};

/// A 64-bit number as `"0x..."`, since many JSON readers round larger integers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Hex(pub u64);

impl From<Hex> for String {
    fn from(Hex(value): Hex) -> Self {
        format!("{value:#x}")
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let value = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        value.map(Self).ok_or_else(|| format!("`{text}` is not a 64-bit hexadecimal number"))
    }
}

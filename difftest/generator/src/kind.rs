//! The kinds of program that are made from nothing.

use crate::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Ir,
    Mir,
}

#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// For `--kind`.
    pub name: &'static str,
    pub language: Language,
    /// Its share of a mixed campaign.
    pub weight: u32,
    /// Gives a whole file, whose one external function is `f`.
    pub make: fn(&mut Dice) -> String,
}

pub const KINDS: &[Kind] = &[
    Kind { name: "loops", language: Language::Ir, weight: 33, make: crate::loops::make },
    Kind { name: "masks", language: Language::Ir, weight: 15, make: crate::masks::make },
    Kind { name: "vectors", language: Language::Ir, weight: 20, make: crate::vectors::make },
    Kind { name: "shuffles", language: Language::Ir, weight: 15, make: crate::shuffles::make },
    Kind { name: "extracts", language: Language::Ir, weight: 12, make: crate::extracts::make },
    Kind { name: "mir", language: Language::Mir, weight: 5, make: crate::mir::make },
    Kind { name: "intrinsics", language: Language::Ir, weight: 25, make: crate::intrinsics::make },
    Kind { name: "frames", language: Language::Ir, weight: 10, make: crate::frames::make },
];

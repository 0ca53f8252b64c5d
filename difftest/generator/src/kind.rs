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

pub const KINDS: &[Kind] = &[];

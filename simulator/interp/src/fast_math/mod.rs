//! Fast-math: flags that make poison, and flags that let a compiler rewrite an expression.
//!
//! A program that has any is compiled so that all its floating point goes lane by lane through
//! `operation`. One that has none never comes here.
//!
//! Whether a rewrite can change a result depends on how its operands were made. So in the source
//! reading a float may have a *past*, which follows it through lane moves, calls and memory; see
//! `ledger`. A result that some rewrite could change is *lost*: it is open, or poison where an
//! overflow would be.

mod extent;
mod hostile;
mod integer_sums;
mod ledger;
mod operation;
mod steps;

pub(crate) use integer_sums::IntegerSums;
pub(crate) use ledger::Ledger;
pub(crate) use operation::{Kind, forbidden};
use svesim_ir::{Flags, Function};

use crate::Site;

/// What `"unsafe-fp-math"` allows.
const UNSAFE: Flags = Flags::FAST.difference(Flags::NNAN.union(Flags::NINF));

/// What holds for every operation of a function, whatever its own flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Relaxation {
    pub flags: Flags,
    /// Subnormal operands and results may be taken as zero.
    pub flushes: bool,
}

impl Relaxation {
    /// Adds what a function attribute allows. llc's options have the same names, after `enable-`.
    pub fn allow(&mut self, attribute: &str, value: &str) {
        self.flags |= match (attribute, value) {
            ("denormal-fp-math" | "denormal-fp-math-f32", _) => {
                return self.flushes |= value.split(',').any(|mode| mode != "ieee");
            }
            (_, "false" | "0") => return,
            ("no-nans-fp-math", _) => Flags::NNAN,
            ("no-infs-fp-math", _) => Flags::NINF,
            ("no-signed-zeros-fp-math", _) => Flags::NSZ,
            ("approx-func-fp-math", _) => Flags::AFN,
            ("unsafe-fp-math", _) => UNSAFE,
            _ => return,
        };
    }

    pub(crate) fn within(mut self, function: &Function) -> Self {
        let kinds = ["no-nans", "no-infs", "no-signed-zeros", "approx-func", "unsafe", "denormal"];
        let names = kinds.map(|kind| format!("{kind}-fp-math"));
        for name in names.iter().map(String::as_str).chain(["denormal-fp-math-f32"]) {
            if let Some(value) = function.attributes.string(name) {
                self.allow(name, value);
            }
        }
        // LLVM 23 has `denormal_fpenv(ieee, float: preservesign|ieee)`.
        let modes = function.attributes.arguments("denormal_fpenv").unwrap_or_default();
        self.flushes |=
            modes.split([',', '|', ':', ' ']).any(|it| !matches!(it, "" | "float" | "ieee"));
        self
    }
}

/// What a program's fast-math comes to.
#[derive(Clone, Debug)]
pub struct FastMath {
    /// The operations that can lose a result. [`Usage::fates`](crate::Usage::fates) has their order.
    pub sites: Vec<Site>,
    /// The flags that some operation has.
    pub anywhere: Flags,
    /// The flags that no arithmetic lacks.
    pub everywhere: Flags,
    /// Set by the user of a program, for what it is compared with.
    pub stance: Stance,
}

impl Default for FastMath {
    fn default() -> Self {
        let (anywhere, everywhere) = (Flags::empty(), Flags::FAST);
        Self { sites: Vec::new(), anywhere, everywhere, stance: Stance::default() }
    }
}

/// How the two readings take the flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    /// The target reading at times makes the rewrites that these flags allow.
    pub hostile: Flags,
    /// The source reading takes an exact root, or quotient, to be computed and not estimated.
    pub exact_roots: bool,
    pub exact_quotients: bool,
}

/// What became of one operation's results in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// A rewrite could have changed one.
    pub lost: bool,
    /// One was closed, and owed that to no zero.
    pub shown: bool,
}

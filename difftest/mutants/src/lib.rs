//! Plants one fault in a right target, so that the checker itself can be measured.
//!
//! A mutant differs from its target in one instruction. Edits that plainly keep the meaning, such
//! as commuting an addition, are not made; whether any other is a real fault only a run can tell.
//! [`loops`] plants the larger faults of a vectoriser instead, and [`witness`] tells which are real.

mod assembly;
mod ir;
mod listing;
pub mod loops;
pub mod witness;

use std::collections::BTreeMap;

use svesim_ir::Linkage;

use svesim_generator::Dice;

/// A kind of mistake that compilers make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    SwappedOperands,
    Signedness,
    Comparison,
    GoverningPredicate,
    ElementSize,
    VectorCount,
    NoVscale,
    DroppedMask,
    OffByOne,
    OtherOperation,
    PoisonFlag,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::SwappedOperands => "swapped operands",
            Self::Signedness => "signedness",
            Self::Comparison => "comparison or condition",
            Self::GoverningPredicate => "governing predicate",
            Self::ElementSize => "element size",
            Self::VectorCount => "VLx2 and VLx4",
            Self::NoVscale => "offset without vscale",
            Self::DroppedMask => "dropped mask",
            Self::OffByOne => "off by one",
            Self::OtherOperation => "another operation",
            Self::PoisonFlag => "added poison flag",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub fault: Fault,
    /// The whole file.
    pub text: String,
    /// The instruction as it was, and as it is.
    pub before: String,
    pub after: String,
}

/// Up to `count` different mutants of a module, each of which verifies.
pub fn of_ir(text: &str, count: usize, dice: &mut Dice) -> Result<Vec<Mutant>, svesim_ir::Error> {
    let module = svesim_ir::parse(text)?;
    Ok(choose(ir::edits(&module), count, dice, |fault, edit| {
        Some(edit.apply(fault, &module)).filter(|mutant| svesim_ir::parse(&mutant.text).is_ok())
    }))
}

/// Up to `count` different mutants of AArch64 assembly, among those that `assembles` accepts.
pub fn of_assembly(
    text: &str,
    count: usize,
    dice: &mut Dice,
    assembles: impl Fn(&str) -> bool,
) -> Vec<Mutant> {
    let listing = listing::Listing::new(text);
    choose(assembly::edits(&listing), count, dice, |fault, (line, after)| {
        let (before, text) = listing.replace(line, &after);
        assembles(&text).then(|| Mutant { fault, text, before, after: after.replace("\n\t", "; ") })
    })
}

/// Each external function's name, and the module without the others. They must not call each other.
pub fn split(text: &str) -> Result<Vec<(String, String)>, svesim_ir::Error> {
    let module = svesim_ir::parse(text)?;
    let is_entry = |function: &svesim_ir::Function| {
        !function.is_declaration()
            && !matches!(function.linkage, Linkage::Internal | Linkage::Private)
    };
    let alone = |entry: &svesim_ir::Function| {
        let mut module = module.clone();
        module.functions.retain(|other| other.name == entry.name || !is_entry(other));
        (entry.name.clone(), module.to_string())
    };
    Ok(module.functions.iter().filter(|function| is_entry(function)).map(alone).collect())
}

/// Draws a kind of fault and then a place for it, so that a kind with few places is not drowned.
fn choose<E>(
    edits: Vec<(Fault, E)>,
    count: usize,
    dice: &mut Dice,
    apply: impl Fn(Fault, E) -> Option<Mutant>,
) -> Vec<Mutant> {
    let mut by_fault = BTreeMap::<Fault, Vec<E>>::new();
    edits.into_iter().for_each(|(fault, edit)| by_fault.entry(fault).or_default().push(edit));
    let (mut left, mut mutants) = (Vec::from_iter(by_fault), Vec::<Mutant>::new());
    while mutants.len() < count && !left.is_empty() {
        let kind = dice.below(left.len());
        let (fault, edits) = &mut left[kind];
        let mutant = apply(*fault, edits.swap_remove(dice.below(edits.len())));
        if edits.is_empty() {
            left.swap_remove(kind);
        }
        let is_new = |mutant: &Mutant| {
            mutant.before != mutant.after && mutants.iter().all(|other| other.text != mutant.text)
        };
        mutants.extend(mutant.filter(is_new));
    }
    mutants
}

/// What may stand for `word`: the others of each group that holds it. Commas part the groups.
fn others<'t>(groups: &'t str, word: &'t str) -> impl Iterator<Item = &'t str> {
    let groups = groups.split(',').map(str::split_whitespace);
    let holding = groups.filter(move |group| group.clone().any(|member| member == word));
    holding.flatten().filter(move |member| *member != word)
}

/// `word` with a leading `s` for `u` or the reverse, which may or may not name an operation.
fn other_sign(word: &str) -> Option<String> {
    let signed = word.strip_prefix('u').map(|rest| format!("s{rest}"));
    signed.or_else(|| word.strip_prefix('s').map(|rest| format!("u{rest}")))
}

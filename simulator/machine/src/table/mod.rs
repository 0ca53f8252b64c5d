//! The instruction table, and the decoder, disassembler and assembler that are read off it.
//!
//! The rows are in `isa/`, and docs/instructions.md says how to write one. A word belongs to at
//! most one row. A row accepts exactly its allocated encodings, so a word with no row is either
//! unallocated or an instruction that we lack.

pub mod clause;
pub(crate) mod codecs;
mod decoded;
mod expr;
mod extract;
pub(crate) mod lexical;
mod matcher;
pub mod operand;
mod operation;
mod pattern;
mod print;
mod random;
mod row;
mod scope;
mod syntax;
mod za;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

pub use self::decoded::{Branch, Decoded, Instruction};
pub(crate) use self::matcher::Matcher;
pub use self::operation::{Float, Operation, Property};
pub use self::pattern::Fixed;
use self::pattern::Pattern;
pub use self::row::Row;
use self::row::{Clauses, last_clause};
pub(crate) use self::row::{Family, Group, Member, families};

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows = Vec::new();
    for group in crate::isa::groups() {
        for family in group.families {
            let shared = last_clause!(family.clauses, Bits).map(Pattern::parse);
            for member in family.members {
                let own = last_clause!(member.clauses, Bits).map(Pattern::parse);
                let pattern = own.as_ref().or(shared.as_ref()).expect("a row has `bits`");
                let (fixed, clauses) =
                    (pattern.narrowed(member.fixed), Clauses(family.clauses, member.clauses));
                rows.push(Row { group, member, clauses, fixed, parsed: OnceLock::new() });
            }
        }
    }
    rows
});

/// For each top byte, the rows that a word with it can belong to.
static BY_TOP_BYTE: [OnceLock<Vec<&Row>>; 256] = [const { OnceLock::new() }; 256];

/// A row's spelling, by its place among them.
#[derive(Clone, Copy)]
struct Candidate {
    row: &'static Row,
    spelling: usize,
    printed: bool,
    /// Whether the mnemonic goes on after its stem, as `b.<cond>` does.
    open: bool,
}

/// Spellings by the stem of their mnemonic: the part before any operand.
static BY_STEM: LazyLock<FxHashMap<&str, Vec<Candidate>>> = LazyLock::new(|| {
    let mut stems = FxHashMap::<_, Vec<_>>::default();
    for row in rows() {
        for (spelling, (mnemonic, _, _, printed)) in row.spellings().enumerate() {
            let stem = &mnemonic[..mnemonic.find(['<', '(']).unwrap_or(mnemonic.len())];
            let open = stem.len() < mnemonic.len();
            stems.entry(stem).or_default().push(Candidate { row, spelling, printed, open });
        }
    }
    stems
});

pub fn rows() -> &'static [Row] {
    &ROWS
}

/// The instruction that `word` is at address `pc`, if the table has it.
pub fn decode(word: u32, pc: u64) -> Option<Instruction> {
    let candidates = BY_TOP_BYTE[word as usize >> 24].get_or_init(|| {
        rows().iter().filter(|row| ((word ^ row.fixed.value) & row.fixed.mask) >> 24 == 0).collect()
    });
    candidates.iter().find_map(|row| row.decode(word, pc))
}

/// The word for the matcher's line. Spellings that are printed go before those that are not, so
/// `ldr x0, [x1, #8]` is not taken for `ldur`.
pub(crate) fn assemble(matcher: &Matcher) -> Option<u32> {
    let mnemonic = matcher.mnemonic();
    let candidates = || {
        (0..=mnemonic.len().min(LONGEST_STEM)).rev().flat_map(|length| {
            let listed = mnemonic.get(..length).and_then(|stem| BY_STEM.get(stem));
            listed.into_iter().flatten().filter(move |it| it.open || length == mnemonic.len())
        })
    };
    let mut ordered =
        candidates().filter(|it| it.printed).chain(candidates().filter(|it| !it.printed));
    ordered.find_map(|it| it.row.assemble(it.spelling, matcher))
}

const LONGEST_STEM: usize = 16;

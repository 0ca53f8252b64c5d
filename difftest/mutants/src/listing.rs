//! Assembly as lines of text: just enough structure to edit one instruction.

use std::fmt;

#[derive(Clone)]
pub(super) struct Instruction {
    /// An index into the file's lines.
    pub line: usize,
    pub mnemonic: String,
    /// A register list or an address is one operand.
    pub operands: Vec<String>,
}

pub(super) struct Listing<'a> {
    lines: Vec<&'a str>,
    pub instructions: Vec<Instruction>,
}

impl Instruction {
    fn parse(line: usize, text: &str) -> Option<Self> {
        let text = text.split("//").next()?.trim();
        if !text.starts_with(|c: char| c.is_ascii_lowercase()) || text.ends_with(':') {
            return None;
        }
        let (mnemonic, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut depth = 0;
        let parts = rest.split(|c| {
            depth += i32::from(matches!(c, '[' | '{')) - i32::from(matches!(c, ']' | '}'));
            c == ',' && depth == 0
        });
        let operands = parts.map(str::trim).filter(|part| !part.is_empty()).map(String::from);
        Some(Self { line, mnemonic: mnemonic.to_owned(), operands: operands.collect() })
    }

    pub fn named(&self, mnemonic: &str) -> Self {
        Self { mnemonic: mnemonic.to_owned(), ..self.clone() }
    }

    pub fn with(&self, at: usize, operand: impl Into<String>) -> Self {
        let mut changed = self.clone();
        changed.operands[at] = operand.into();
        changed
    }

    /// Whether the mnemonic is among these words.
    pub fn is(&self, mnemonics: &str) -> bool {
        mnemonics.split_whitespace().any(|mnemonic| mnemonic == self.mnemonic)
    }

    /// The registers, suffixes, numbers and keywords of the operands.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().flat_map(|operand| words(operand))
    }

    /// With each word of the operands changed by `change`.
    pub fn map_words(&self, change: impl Fn(&str) -> Option<String>) -> Self {
        let map = |operand: &String| {
            let pieces = operand.split_inclusive(is_separator).map(|piece| {
                let word = piece.trim_end_matches(is_separator);
                change(word).map_or(piece.to_owned(), |new| new + &piece[word.len()..])
            });
            pieces.collect()
        };
        Self { operands: self.operands.iter().map(map).collect(), ..self.clone() }
    }

    /// The numbers of the predicate registers that it writes.
    pub fn predicates_written(&self) -> Vec<u32> {
        let first = self.operands.first().filter(|_| !self.is("str ptest"));
        first.map_or(Vec::new(), |first| words(first).filter_map(predicate_number).collect())
    }
}

fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric()
}

pub(super) fn words(operand: &str) -> impl Iterator<Item = &str> {
    operand.split(is_separator).filter(|word| !word.is_empty())
}

/// 8 for `p8` and for `pn8`.
pub(super) fn predicate_number(word: &str) -> Option<u32> {
    word.strip_prefix('p')?.trim_start_matches('n').parse().ok()
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.mnemonic, self.operands.join(", "))
    }
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let parsed = lines.iter().enumerate().filter_map(|(at, line)| Instruction::parse(at, line));
        Self { instructions: parsed.collect(), lines }
    }

    pub fn has_loop(&self) -> bool {
        self.instructions.iter().any(|branch| {
            let is_target = |line: &&str| {
                line.split_once(':').map(|it| it.0) == branch.operands.last().map(String::as_str)
                    && !branch.operands.is_empty()
            };
            self.lines[..branch.line].iter().any(is_target)
        })
    }

    /// A predicate register in `range` that may be overwritten at no cost.
    pub fn spare_predicate(&self, mut range: std::ops::Range<u32>) -> Option<u32> {
        let preserves = self.lines.iter().any(|line| line.contains(".variant_pcs"));
        let words = self.instructions.iter().flat_map(Instruction::words);
        let used: Vec<_> = words.filter_map(predicate_number).collect();
        range.find(|number| !used.contains(number) && (*number < 4 || !preserves))
    }

    /// The instruction on a line, and the file with `new` in its place.
    pub fn replace(&self, line: usize, new: &str) -> (String, String) {
        let (new, mut lines) = (format!("\t{new}"), self.lines.clone());
        let old = Instruction::parse(line, std::mem::replace(&mut lines[line], &new));
        (old.map_or(String::new(), |old| old.to_string()), lines.join("\n") + "\n")
    }
}

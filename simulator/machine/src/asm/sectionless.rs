//! Gives a file with no section directive the ones that a filter has taken out.
//!
//! Compiler Explorer shows variables and constants after the code, with no `.data` and no alignment.
//! Data stays among the code if an instruction reaches it by a short offset, or may run into it.

use rustc_hash::FxHashSet;

use super::cursor::Cursor;
use super::data::{self, Data, Item};
use super::operand::is_branch;

/// A file with one of these says where its data goes, or has statements that are yet to be made.
const DECISIVE: &str = ".text .data .bss .section .pushsection .subsection .const .const_data \
    .cstring .zerofill .macro .rept .rep .irp .irpc .endif .include .org";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Labels alone, an alignment, or an assignment of `.`, as GCC's anchors are.
    Marks,
    Data,
    Instruction,
    Other,
}

struct Statement {
    labels: Vec<String>,
    kind: Kind,
}

#[derive(Default)]
struct Survey {
    statements: Vec<Statement>,
    /// The symbols that an `adrp` names, and those that a shorter offset leads to.
    paged: FxHashSet<String>,
    near: FxHashSet<String>,
    is_aligned: bool,
    declares_symbols: bool,
}

impl Survey {
    /// `None` if the file is to stay as it is.
    fn add(&mut self, mut text: Cursor) -> Option<()> {
        let (mut labels, mut after) = (Vec::new(), text);
        while let Some(label) = after.name().ok().filter(|_| after.eat(":")) {
            labels.push(label);
            text = after;
        }
        let first = text.word();
        let word = first.to_ascii_lowercase();
        if DECISIVE.split(' ').any(|it| it == word) {
            return None;
        }
        self.declares_symbols |= matches!(&*word, ".globl" | ".global" | ".type");
        let assigned = if word == ".set" { text.word() } else { first };
        let kind = match word.strip_prefix('.').map(data::directive) {
            _ if word.is_empty() => Kind::Marks,
            _ if text.eat("=") || word == ".set" && text.eat(",") => {
                let is_anchor = text.word() == "." && assigned.starts_with(".L");
                labels.extend(is_anchor.then(|| assigned.to_owned()));
                if is_anchor { Kind::Marks } else { Kind::Other }
            }
            Some(Some(Data::Align(_))) => {
                self.is_aligned = true;
                Kind::Marks
            }
            Some(Some(Data::List(Item::Instruction))) => Kind::Instruction,
            Some(Some(_)) => Kind::Data,
            Some(None) => Kind::Other,
            None => {
                self.note_reference(&word, text);
                Kind::Instruction
            }
        };
        self.statements.push(Statement { labels, kind });
        Some(())
    }

    fn note_reference(&mut self, mnemonic: &str, operands: Cursor) {
        let mut operand = super::operand::last_operand(operands);
        if operand.eat(":") {
            operand.word();
            operand.eat(":");
        }
        let Ok(name) = operand.name() else { return };
        if mnemonic == "adrp" {
            self.paged.insert(name);
        } else if is_branch(mnemonic)
            || !operands.rest().contains('[') && matches!(mnemonic, "adr" | "ldr" | "ldrsw")
        {
            self.near.insert(name);
        }
    }

    /// The runs of labelled data that belong in another section.
    fn objects(&self) -> Vec<std::ops::Range<usize>> {
        let (all, mut objects, mut at) = (&self.statements, Vec::new(), 0);
        let has_code = all.iter().any(|it| it.kind == Kind::Instruction);
        let is_far = |it: &Statement| {
            it.labels.iter().all(|it| !self.near.contains(it) && it.parse::<u64>().is_err())
        };
        while let Some(first) = (at..all.len()).find(|&it| all[it].kind == Kind::Data) {
            let marks =
                all[at..first].iter().rev().take_while(|it| it.kind == Kind::Marks && is_far(it));
            let rest = all[first + 1..]
                .iter()
                .take_while(|it| it.kind == Kind::Data && it.labels.is_empty());
            let object = first - marks.count()..first + 1 + rest.count();
            at = object.end;
            let mut labels = all[object.clone()].iter().flat_map(|it| &it.labels).peekable();
            let is_shown = !self.declares_symbols && has_code && labels.peek().is_some();
            let runs_on =
                all.get(at).is_some_and(|it| it.kind == Kind::Instruction && it.labels.is_empty());
            if (is_shown || labels.any(|it| self.paged.contains(it)))
                && is_far(&all[first])
                && !runs_on
            {
                objects.push(object);
            }
        }
        objects
    }
}

pub(super) fn with_sections(statements: Vec<Cursor<'_>>) -> Vec<Cursor<'_>> {
    let mut survey = Survey::default();
    let is_open = statements.iter().try_for_each(|&it| survey.add(it)).is_some();
    // With no `adrp`, nothing could reach data that was far away.
    if !is_open || survey.paged.is_empty() {
        return statements;
    }
    let (mut made, mut copied) = (Vec::new(), 0);
    for object in survey.objects() {
        let mut labels = survey.statements[object.clone()].iter().flat_map(|it| &it.labels);
        let is_constant = labels.clone().all(|it| {
            it.starts_with(".L")
                && !it.starts_with(".LANCHOR")
                && !it.starts_with(".L_MergedGlobals")
        });
        // GCC pads the objects that follow an anchor itself.
        let needs_alignment = !survey.is_aligned && labels.any(|it| survey.paged.contains(it));
        let directive = |text| Cursor::new(text, statements[object.start].position());
        made.extend(&statements[copied..object.start]);
        made.push(directive(if is_constant { ".section .rodata" } else { ".data" }));
        made.extend(needs_alignment.then(|| directive(".p2align 4")));
        made.extend(&statements[object.clone()]);
        made.push(directive(".text"));
        copied = object.end;
    }
    made.extend(&statements[copied..]);
    made
}

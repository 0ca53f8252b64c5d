//! Reads `table.txt`, where a line names some intrinsics and the instruction that each one is.
//!
//! | Column | Holds |
//! |---|---|
//! | Names | What follows `llvm.aarch64.`. `{a,b=c}` is a choice, and the first of them puts `a` or `c` for each `$1` in the other columns. |
//! | Lanes | Those of the overloaded type `T`: a list such as `i8 bf16`, or `int`, `float` or `any`. Of lines with one name, the first that fits serves. |
//! | Signature | A word for each [operand](super::operands), with `>` before the results |
//! | Instruction | Its assembly text, with `$` and a letter for an operand |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(super) struct Row {
    pub lanes: String,
    pub signature: String,
    pub instruction: String,
}

static ROWS: LazyLock<FxHashMap<String, Vec<Row>>> = LazyLock::new(|| {
    let mut rows = FxHashMap::default();
    for line in include_str!("table.txt").lines() {
        if let Some((names, rest)) = line.split_once(" | ").filter(|_| !line.starts_with('#')) {
            add(&mut rows, names, rest, 1);
        }
    }
    rows
});

/// Adds a row for each way to make the choices in `names`, of which the next has this number.
fn add(rows: &mut FxHashMap<String, Vec<Row>>, names: &str, rest: &str, number: u32) {
    let Some((start, (choices, end))) =
        names.split_once('{').and_then(|(start, it)| Some((start, it.split_once('}')?)))
    else {
        let mut columns = rest.split(" | ").map(str::to_owned);
        let mut column = || columns.next().expect("a line has four columns");
        let row = Row { lanes: column(), signature: column(), instruction: column() };
        return rows.entry(names.into()).or_default().push(row);
    };
    for choice in choices.split(',') {
        let (name, value) = choice.split_once('=').unwrap_or((choice, choice));
        let rest = rest.replace(&format!("${number}"), value);
        add(rows, &format!("{start}{name}{end}"), &rest, number + 1);
    }
}

pub(super) fn rows(name: &str) -> &'static [Row] {
    ROWS.get(name).map_or(&[], Vec::as_slice)
}

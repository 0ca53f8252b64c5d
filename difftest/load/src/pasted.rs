//! Text that was copied from a page or a listing: what can be read of it, and what to say of the rest.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("it is ours"));
        &PATTERN
    }};
}

/// What keeps `text` from being read, if it has the marks of where it was copied from, and the cure.
pub(crate) fn cause(text: &str) -> Option<String> {
    let lines = || text.lines().map(str::trim).filter(|it| !it.is_empty());
    if let Some(at) = text.lines().position(|it| pattern!(r"^\s*(```|~~~)").is_match(it)) {
        return Some(format!(
            "line {} is a Markdown fence; keep only the code between the fences",
            at + 1
        ));
    }
    let listing = pattern!(
        r"^(Disassembly of section |Dump of assembler code )|:\s+file format \S+$|^[0-9a-f]{8,16} <.+>:$|^[0-9a-f]+:\s+([0-9a-f]{8}|([0-9a-f]{2} ){4})\s|^(=> )?0x[0-9a-f]+ <.*\+\d+>:"
    );
    if lines().any(|it| listing.is_match(it)) {
        return Some(
            "this is a listing from objdump or a debugger, which has lost its symbols and its data; \
             give the object file itself, or the assembly from `-S`"
                .into(),
        );
    }
    let number = |line| pattern!(r"^(\d+)([\s:.|│]|$)").captures(line)?[1].parse::<u64>().ok();
    let numbers = Vec::from_iter(lines().filter_map(number));
    let steps = numbers.windows(2).filter(|it| it[0].checked_add(1) == Some(it[1])).count();
    // A copy from a page may have each number on a line of its own.
    let stand_alone = lines().filter(|it| it.parse::<u64>().is_ok()).count();
    let is_numbered = numbers.len() == lines().count() || 3 * stand_alone > lines().count();
    (is_numbered && steps > 0 && 2 * steps >= numbers.len() - 1)
        .then(|| "the text has line numbers in it; copy the code without them".into())
}

/// Whether no assembler would take this for a symbol or an expression, and C++ has such names.
pub(crate) fn is_demangled(name: &str) -> bool {
    pattern!(r"::|[\w>]\(|^operator\W|\w<.*>$|^[\w -]+ (for|to) \w").is_match(name)
        && !name.contains(['"', '\\', ';'])
        && !name.replace("::", "").replace("[abi:", "").contains(':')
}

/// Assembly with quotes around each demangled name, as Compiler Explorer shows those. `None` if it has none.
pub(crate) fn with_quoted_names(text: &str) -> Option<String> {
    let label = pattern!(r"^()([^\s#/.].*?)(:\s*(?:(?://|#).*)?)$");
    let operand = pattern!(
        r"^(\s*(?:(?:bl?|b\.?[a-z]{2}|\.xword|\.quad)\s+|(?:adrp?|cbn?z)\s+\w+,\s*(?::got:)?|[^\[]*:lo12:))(.*?)((?:[+-]\d+)?\s*(?://.*)?)$"
    );
    let address = pattern!(r"^(.*\[.*:(?:got_)?lo12:)(.*?)((?:[+-]\d+)?\]\s*(?://.*)?)$");
    let quoted = |line: &str| {
        let parts = [label, address, operand].into_iter().filter_map(|it| it.captures(line));
        let parts = parts.into_iter().find(|it| is_demangled(&it[2]))?;
        Some(format!("{}\"{}\"{}", &parts[1], &parts[2], &parts[3]))
    };
    let lines = Vec::from_iter(text.lines().map(|line| (line, quoted(line))));
    let whole = lines.iter().flat_map(|(line, quoted)| [quoted.as_deref().unwrap_or(line), "\n"]);
    lines.iter().any(|it| it.1.is_some()).then(|| whole.collect())
}

/// Assembly in which each quoted name is as `rename` has it, if that gives another.
pub(crate) fn renamed(text: &str, rename: impl Fn(&str) -> Option<String>) -> String {
    let each =
        |quoted: &Captures| format!("\"{}\"", rename(&quoted[1]).as_deref().unwrap_or(&quoted[1]));
    pattern!(r#""([^"\n]*)""#).replace_all(text, each).into_owned()
}

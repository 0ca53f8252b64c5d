//! The C library as a source: a module of IR that states what ISO C and POSIX say, and no more.
//!
//! What IR cannot state is in attributes, so that a saved copy means the same. docs/references.md
//! lists them.

mod maths;

/// What the command line calls it.
pub const NAME: &str = "libc";

/// On every function. For strings its value says what inputs suit it.
pub const ATTRIBUTE: &str = "svesim-libc";
/// How much of a function's integer output C fixes: `sign`, `zero` or `quotient`.
pub const FIXED_ATTRIBUTE: &str = "svesim-fixed";

/// `strings.ll` for one type of character. Of `{{a|b}}` bytes take the first and wide characters the second.
fn strings(is_wide: bool) -> String {
    let all = include_str!("strings.ll");
    let template = if is_wide { all.split("; Only for bytes.").next().unwrap_or(all) } else { all };
    let template = template.replace("CHAR", "{{i8|i32}}");
    let template = template.replace("TEXT", "ptr noundef nonnull align {{1|4}}");
    let mut parts = template.split("{{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (choice, rest) = part.split_once("}}").expect("each choice in strings.ll is closed");
        let (narrow, wide) =
            choice.split_once('|').expect("each choice in strings.ll has two parts");
        text + if is_wide { wide } else { narrow } + rest
    })
}

pub(crate) fn text() -> String {
    format!(
        "source_filename = \"{NAME}\"\n\n{}\n{}\n{}",
        strings(false),
        strings(true),
        maths::all()
    )
}

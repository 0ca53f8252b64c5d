//! Text from users' files, made harmless in C and in Markdown.

use std::fmt::Write;

use svesim_tools::words::one_line;

/// A C string literal. Octal escapes end after three digits, and `?` could start a trigraph.
pub(super) fn c_string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in one_line(text).bytes() {
        match byte {
            b'"' | b'\\' | b'?' | 0x80.. => _ = write!(literal, "\\{byte:03o}"),
            _ => literal.push(byte.into()),
        }
    }
    literal + "\""
}

/// Bytes as C string literals, sixteen to a line.
pub(super) fn c_bytes(bytes: &[u8]) -> String {
    let line = |bytes: &[u8]| {
        bytes.iter().fold("\"".to_owned(), |line, byte| line + &format!("\\x{byte:02x}")) + "\""
    };
    match bytes.len() {
        ..=8 => line(bytes),
        _ => bytes.chunks(16).map(|bytes| format!("\n    {}", line(bytes))).collect(),
    }
}

fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A Markdown code span.
pub(super) fn span(text: &str) -> String {
    let (ticks, pad) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", one_line(text))
}

/// A Markdown code block, and an empty line.
pub(super) fn block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", text.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_quotes() {
        assert_eq!(c_string("a\"??/\n1é"), r#""a\042\077\077/\1340A1\303\251""#);
        assert_eq!(span("a``b\n# c"), r"``` a``b\0A# c ```");
        assert_eq!(block("text", "```\n<b>"), "````text\n```\n<b>\n````\n\n");
    }
}

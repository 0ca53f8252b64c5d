//! Small helpers for the wording of messages.

/// At most `most` characters of `text`.
pub fn clip(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first words of a message that are the same for any program: no numbers, names or places.
pub fn gist(message: &str) -> String {
    let plain = |word: &&str| {
        word.contains(char::is_alphabetic)
            && !word.contains(|c: char| c.is_ascii_digit() || "%@/<>".contains(c))
    };
    let words = message.lines().next().unwrap_or_default().split_whitespace().filter(plain);
    words.take(12).collect::<Vec<_>>().join(" ")
}

/// Users' text, made harmless to a terminal, a page or XML. Control characters are spelled as LLVM
/// spells them, but for tabs and the ends of lines.
pub fn tame(text: &str) -> String {
    spell_out(text, "\n\t")
}

/// As [`tame`], with tabs and the ends of lines spelled out too.
pub fn one_line(text: &str) -> String {
    spell_out(text, "")
}

fn spell_out(text: &str, kept: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        // Marks that turn the direction of text could make a line read as another.
        let turns = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_not_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
        match c.is_control() && !kept.contains(c) || turns || is_not_xml {
            true => out.extend(c.to_string().bytes().map(|byte| format!("\\{byte:02X}"))),
            false => out.push(c),
        }
    }
    out
}

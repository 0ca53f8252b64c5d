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

//! The part of `sed` that tests use to make variants of themselves: `s/a/b/g` and `/a/d`.

use regex_lite::Regex;

use super::store::LARGEST;

enum Edit {
    Substitute { pattern: Regex, with: String, everywhere: bool },
    Delete(Regex),
}

pub(super) struct Sed {
    edits: Vec<Edit>,
    pub files: Vec<String>,
}

/// Takes the text up to a `delimiter` that is not escaped.
fn field<'a>(rest: &mut &'a str, delimiter: char) -> Option<&'a str> {
    let mut escaped = false;
    let (field, after) = rest.split_once(|c| {
        let ends = c == delimiter && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    })?;
    *rest = after;
    Some(field)
}

/// In a basic expression these are operators only after a backslash.
const EXTENDED: &str = "(){}+?|";

fn pattern(text: &str, delimiter: char, extended: bool) -> Option<Regex> {
    let (mut out, mut chars) = (String::new(), text.chars());
    let literal = |c: char| regex_lite::escape(c.encode_utf8(&mut [0; 4]));
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next()? {
                c if c == delimiter => out += &literal(c),
                c if !extended && EXTENDED.contains(c) => out.push(c),
                c if c.is_alphanumeric() || "<>".contains(c) => out.extend(['\\', c]),
                c => out += &literal(c),
            },
            c if !extended && EXTENDED.contains(c) => out += &literal(c),
            c => out.push(c),
        }
    }
    Regex::new(&out).ok().filter(|_| !text.is_empty())
}

fn replacement(text: &str) -> Option<String> {
    let (mut out, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        match (c == '\\', if c == '\\' { chars.next()? } else { c }) {
            (false, '&') => out += "${0}",
            (true, digit @ '0'..='9') => out += &format!("${{{digit}}}"),
            (true, 'n') => out.push('\n'),
            (true, 't') => out.push('\t'),
            (true, c) if c.is_alphabetic() => return None,
            (_, '$') => out += "$$",
            (_, c) => out.push(c),
        }
    }
    Some(out)
}

fn edits(mut script: &str, extended: bool) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    loop {
        script = script.trim_start_matches([';', ' ']);
        let mut chars = script.chars();
        let (substitutes, delimiter) = match chars.next() {
            None => return Some(edits),
            Some('s') => (true, chars.next()?),
            Some('/') => (false, '/'),
            Some(_) => return None,
        };
        script = chars.as_str();
        let pattern = pattern(field(&mut script, delimiter)?, delimiter, extended)?;
        let with = if substitutes { Some(field(&mut script, delimiter)?) } else { None };
        let flags;
        (flags, script) = script.split_once(';').unwrap_or((script, ""));
        edits.push(match (with, flags.trim()) {
            (Some(with), flags @ ("" | "g")) => {
                Edit::Substitute { pattern, with: replacement(with)?, everywhere: flags == "g" }
            }
            (None, "d") => Edit::Delete(pattern),
            _ => return None,
        });
    }
}

impl Sed {
    pub fn new(arguments: &[String]) -> Result<Self, String> {
        let (mut scripts, mut files, mut extended) = (Vec::new(), Vec::new(), false);
        let mut words = arguments.iter().cloned();
        while let Some(word) = words.next() {
            match word.as_str() {
                "-e" => scripts.extend(words.next()),
                "-E" | "-r" => extended = true,
                _ if word.starts_with("-e") => scripts.push(word[2..].to_owned()),
                _ if word.starts_with('-') && word != "-" => {
                    return Err(format!("sed's option `{word}` is not followed"));
                }
                _ => files.push(word),
            }
        }
        if scripts.is_empty() && !files.is_empty() {
            scripts.push(files.remove(0));
        }
        let read = |script: &String| {
            edits(script, extended)
                .ok_or_else(|| format!("sed's script `{script}` is not followed"))
        };
        let edits: Vec<_> = scripts.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { edits: edits.into_iter().flatten().collect(), files })
    }

    pub fn apply(&self, text: &str) -> Result<String, String> {
        let mut out = String::new();
        'lines: for line in text.lines() {
            let mut line = line.to_owned();
            for edit in &self.edits {
                match edit {
                    Edit::Delete(pattern) if pattern.is_match(&line) => continue 'lines,
                    Edit::Delete(_) => {}
                    Edit::Substitute { pattern, with, everywhere } => {
                        let (mut new, mut at) = (String::new(), 0);
                        let most = if *everywhere { usize::MAX } else { 1 };
                        for captures in pattern.captures_iter(&line).take(most) {
                            let whole = captures.get(0).expect("a match has a group 0");
                            let growth = whole.len() * with.matches('$').count() + with.len();
                            if out.len() + new.len() + growth > LARGEST {
                                return Err(super::store::too_large());
                            }
                            new += &line[at..whole.start()];
                            captures.expand(with, &mut new);
                            at = whole.end();
                        }
                        line = new + &line[at..];
                    }
                }
            }
            out.extend([&line, "\n"]);
        }
        Ok(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sed(arguments: &str) -> Result<String, String> {
        Sed::new(&shell_words::split(arguments).unwrap())?.apply("f(a+a)\nx/y\n")
    }

    /// The expected text is GNU sed's.
    #[test]
    fn edits_are_seds() {
        for (arguments, expected) in [
            ("s/a/b/", "f(b+a)\nx/y\n"),
            (r"-e 's/a/$&/g;s/\//\&/'", "f($a+$a)\nx&y\n"),
            (r"'s,(a+\(.\)),\1\,,'", "fa,\nx/y\n"),
            (r"-E -e 's/\((a|b)+/\1/' -e /y/d", "fa+a)\n"),
        ] {
            assert_eq!(sed(arguments).as_deref(), Ok(expected), "{arguments}");
        }
    }

    #[test]
    fn what_would_run_write_or_grow_without_bound_is_refused() {
        let growing = format!("'{}'", format!("s/.*/{}/;", "&".repeat(9000)).repeat(3));
        for arguments in ["s/a/b/e", "'s/a/b/w out'", "'e true'", "-i s/a/b/", "s/a/b", &growing] {
            assert!(sed(arguments).is_err(), "{arguments}");
        }
    }
}

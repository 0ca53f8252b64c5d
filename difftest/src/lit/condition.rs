//! The expressions of `REQUIRES:`, `UNSUPPORTED:` and `XFAIL:`.

use std::iter::Peekable;
use std::sync::LazyLock;

use regex_lite::Regex;

/// `asserts` is here because the options that need it only print, and are left out.
const FEATURES: [&str; 7] =
    ["*", "true", "asserts", "shell", "default_triple", "object-emission", "llvm-64-bits"];
/// This also bounds the nesting.
const MOST_TOKENS: usize = 200;

/// `None` if `text` is no expression.
pub(super) fn holds(text: &str, triple: &dyn Fn() -> String) -> Option<bool> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"&&|\|\||(?:\{\{.+?\}\}|[-+=.\w])+|\S").expect("the pattern is valid")
    });
    let tokens: Vec<_> = TOKEN.find_iter(text).map(|it| it.as_str()).collect();
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), triple };
    parser.any().filter(|_| parser.tokens.next().is_none())
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    triple: &'a dyn Fn() -> String,
}

impl Parser<'_> {
    fn any(&mut self) -> Option<bool> {
        let mut value = self.all()?;
        while self.tokens.next_if_eq(&"||").is_some() {
            value |= self.all()?;
        }
        Some(value)
    }

    fn all(&mut self) -> Option<bool> {
        let mut value = self.one()?;
        while self.tokens.next_if_eq(&"&&").is_some() {
            value &= self.one()?;
        }
        Some(value)
    }

    fn one(&mut self) -> Option<bool> {
        match self.tokens.next()? {
            "!" => self.one().map(|value| !value),
            "(" => self.any().filter(|_| self.tokens.next() == Some(")")),
            "&&" | "||" | ")" => None,
            // A command for another target is skipped for its triple.
            name if name.ends_with("-registered-target") || FEATURES.contains(&name) => Some(true),
            name => {
                let mut pieces = name.split("{{");
                let mut pattern = regex_lite::escape(pieces.next()?);
                for piece in pieces {
                    let (inner, literal) = piece.split_once("}}")?;
                    pattern += &format!("(?:{inner}){}", regex_lite::escape(literal));
                }
                let pattern = Regex::new(&format!("^{pattern}$")).ok()?;
                let system = std::env::consts::OS.replace("macos", "darwin");
                Some(
                    pattern.is_match(&format!("system-{system}"))
                        || name.starts_with("target=")
                            && pattern.is_match(&format!("target={}", (self.triple)())),
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn conditions_have_lits_meaning() {
        for (text, value) in [
            ("asserts && aarch64-registered-target", Some(true)),
            ("zlib", Some(false)),
            ("asserts || zlib && zlib", Some(true)),
            ("!(asserts || zlib)", Some(false)),
            ("target={{.*}}-linux{{(-gnu|-musl)}}", Some(true)),
            ("target=aarch64", Some(false)),
            ("asserts zlib", None),
            ("(asserts", None),
            (&"!".repeat(100_000), None),
        ] {
            assert_eq!(super::holds(text, &|| "aarch64-linux-gnu".into()), value, "{text}");
        }
    }
}

//! The constraint string of the LangRef, as syntax.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Output,
    Input,
    Label,
    Clobber,
}

#[derive(Debug)]
pub(super) struct Constraint<'a> {
    pub text: &'a str,
    pub role: Role,
    /// `*`: the argument is the operand's address.
    pub is_indirect: bool,
    /// `&`.
    pub is_early_clobber: bool,
    /// Codes such as `r`, `Upl`, `{x0}` or the number of an output. `|` parts the alternatives.
    pub alternatives: Vec<Vec<&'a str>>,
}

impl Constraint<'_> {
    pub fn takes_argument(&self) -> bool {
        self.role == Role::Input || self.role == Role::Output && self.is_indirect
    }

    /// One with a single alternative has it in all.
    pub fn codes(&self, alternative: usize) -> &[&str] {
        self.alternatives.get(alternative).unwrap_or(&self.alternatives[0])
    }
}

pub(super) fn parse(constraints: &str) -> Result<Vec<Constraint<'_>>, String> {
    let each = constraints.split(',').filter(|it| !it.is_empty());
    each.map(|text| one(text).ok_or_else(|| format!("the constraint `{text}`"))).collect()
}

fn one(text: &str) -> Option<Constraint<'_>> {
    let (role, rest) = match text.split_at_checked(1)? {
        ("=", rest) => (Role::Output, rest),
        ("!", rest) => (Role::Label, rest),
        ("~", rest) => (Role::Clobber, rest),
        _ => (Role::Input, text),
    };
    // `%` lets a compiler swap two operands, which a right template does not notice.
    let codes = rest.trim_start_matches(['*', '&', '%']);
    let marks = &rest[..rest.len() - codes.len()];
    Some(Constraint {
        text,
        role,
        is_indirect: marks.contains('*'),
        is_early_clobber: marks.contains('&'),
        alternatives: codes.split('|').map(split_codes).collect::<Option<_>>()?,
    })
}

fn split_codes(mut text: &str) -> Option<Vec<&str>> {
    let mut codes = Vec::new();
    loop {
        let (skipped, length) = match text.as_bytes() {
            [] => return Some(codes),
            [b'{', ..] => (0, text.find('}')? + 1),
            [b'0'..=b'9', ..] => (0, text.bytes().take_while(u8::is_ascii_digit).count()),
            [b'@', length @ b'1'..=b'9', ..] => (2, usize::from(length - b'0')),
            [b'^', ..] => (1, 2),
            _ => (0, 1),
        };
        let (code, rest) = text[skipped..].split_at_checked(length)?;
        codes.push(code);
        text = rest;
    }
}

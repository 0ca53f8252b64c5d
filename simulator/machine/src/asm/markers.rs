//! Line markers, such as `# 12 "asm.h" 1`, which say where the lines of an expanded file come from.

use super::cursor::Cursor;
use super::error::Position;
use super::source::Source;
use super::trail::{Step, Trail};

/// What holds from one marker to the next.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    /// Its first line in the expanded file, and the same line's number in `file`.
    start: u32,
    line: u32,
    pub file: &'a str,
    /// For an included file, the line of the user's file that led to it.
    included_at: Option<u32>,
}

impl Stretch<'_> {
    pub fn line(&self, expanded_line: u32) -> u32 {
        self.line.saturating_add(expanded_line - self.start).max(1)
    }
}

pub(super) struct Markers<'a>(Vec<Stretch<'a>>);

impl<'a> Markers<'a> {
    pub fn new(text: &'a str, name: &'a str) -> Self {
        let mut now = Stretch { start: 1, line: 1, file: name, included_at: None };
        let (mut all, mut depth) = (vec![now], 0u32);
        for (at, (line, file, flags)) in
            (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, marker(line)?)))
        {
            match flags.split_ascii_whitespace().next() {
                Some("1") => depth += 1,
                Some("2") => depth = depth.saturating_sub(1),
                _ => {}
            }
            let included_at = (depth > 0).then(|| now.included_at.unwrap_or(now.line(at)));
            now = Stretch { start: at + 1, line, file, included_at };
            all.push(now);
        }
        Self(all)
    }

    pub fn at(&self, expanded_line: u32) -> Stretch<'a> {
        self.0[self.0.partition_point(|it| it.start <= expanded_line) - 1]
    }
}

fn marker(line: &str) -> Option<(u32, &str, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (file, flags) = rest.rsplit_once('"')?;
    Some((number.parse().ok()?, file, flags))
}

/// The statements of `source`, each at the user's line that it comes from.
pub(super) fn follow<'a>(source: &'a Source, trail: &mut Trail<'a>) -> Vec<Cursor<'a>> {
    let markers = Markers::new(&source.file, "");
    let place = |statement: Cursor<'a>| {
        let position = statement.position();
        let stretch = markers.at(position.line);
        let (line, file) = (stretch.line(position.line), stretch.included_at.map(|_| stretch.file));
        let reported = match stretch.included_at {
            Some(line) => Position { line, ..Position::START },
            None => Position { line, ..position },
        };
        trail.add(Step { text: statement.rest(), file, line, call: None }, reported)
    };
    source.statements().map(place).collect()
}

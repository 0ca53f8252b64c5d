//! One function of a program on a web page, with a line marked.
//!
//! Only the lines near the mark are open, and only so many more are folded beside them, so the page
//! grows with the number of differences and not with the size of the files.

use std::fmt::{Formatter, Result};
use std::ops::Range;

use rustc_hash::FxHashMap;
use svesim_load::{Code, File};
use svesim_tools::words::{clip, count};

use super::html::Text;
use crate::report::Location;

/// Lines on each side of the mark.
const OPEN: usize = 14;
const FOLDED: usize = 300;
const LONGEST_LINE: usize = 1000;

/// The lines of each file, which is split only once however many functions differ.
#[derive(Default)]
pub(super) struct Listings<'a>(FxHashMap<*const u8, Vec<&'a str>>);

/// The indices of a function's lines.
fn lines_of(file: &File, name: &str, lines: &[&str]) -> Option<Range<usize>> {
    let (first, last) = match &file.code {
        Code::Ir(_) => {
            let function = file.ir_function(name)?;
            let body = || function.instructions().map(|it| it.1.location.line).filter(|&it| it > 0);
            let (start, last) = (body().min()?, body().max()?);
            let is_closed = lines.get(last as usize).is_some_and(|it| it.trim() == "}");
            (
                Some(function.location.line).filter(|it| (1..start).contains(it)).unwrap_or(start),
                last + u32::from(is_closed),
            )
        }
        Code::Machine(program, _) => {
            let function = program.function(name)?;
            let body = (function.address..function.address + function.size).step_by(4);
            (function.line, body.filter_map(|pc| program.line(pc)).fold(function.line, u32::max))
        }
    };
    Some((first as usize).saturating_sub(1)..last as usize)
}

impl<'a> Listings<'a> {
    /// `class` is that of the line at `location`.
    pub fn write(
        &mut self,
        f: &mut Formatter<'_>,
        file: &'a File,
        name: &str,
        location: Option<&Location>,
        class: &str,
    ) -> Result {
        let entry = match &file.code {
            Code::Machine(program, executable) => {
                program.function(name).map(|it| (it, program, executable))
            }
            Code::Ir(_) => None,
        };
        let is_object =
            |pc| location.map_or(file.object_at(pc).is_some(), |it| it.symbol.is_some());
        if let Some((_, program, executable)) = entry.filter(|it| is_object(it.0.address)) {
            let words = |start: u64, size: u64| (start..start + size).step_by(4);
            let symbol = location.and_then(|it| it.symbol.as_deref());
            let mut functions = program
                .functions
                .iter()
                .filter(|it| symbol.is_some_and(|symbol| symbol.starts_with(&it.name)));
            let marked = functions.find_map(|it| {
                Some((
                    it,
                    words(it.address, it.size)
                        .position(|pc| Some(&*program.symbolic(pc)) == symbol)?,
                ))
            });
            let Some(function) = marked.map(|it| it.0).or(program.function(name)) else {
                return Ok(());
            };
            let line = |at: usize| {
                let pc = function.address + 4 * at as u64;
                (
                    format!("+{:#x}", 4 * at),
                    svesim_load::object::disassemble(program, executable, pc),
                )
            };
            return listing(
                f,
                0..words(function.address, function.size).count(),
                marked.map(|it| it.1),
                class,
                line,
            );
        }
        let lines = self.0.entry(file.text.as_ptr()).or_insert_with(|| file.text.lines().collect());
        let mark = location
            .and_then(|it| (file.line_at((&it.file, it.line))? as usize).checked_sub(1))
            .filter(|&it| it < lines.len());
        let own = lines_of(file, name, lines).unwrap_or(0..lines.len());
        // The mark may be in a function that this one calls.
        let all = mark.map_or(own.clone(), |mark| {
            own.start.min(mark.saturating_sub(if mark < own.start { OPEN } else { 0 }))
                ..own.end.max(mark + 1)
        });
        let all = all.start.min(lines.len())..all.end.min(lines.len());
        listing(f, all, mark, class, |at| {
            (file.place(at as u32 + 1).1.to_string(), lines[at].to_owned())
        })
    }
}

/// `line` gives the label and the text at an index.
fn listing(
    f: &mut Formatter<'_>,
    all: Range<usize>,
    mark: Option<usize>,
    class: &str,
    line: impl Fn(usize) -> (String, String),
) -> Result {
    let centre = mark.unwrap_or(all.start + OPEN);
    let within =
        |reach: usize| all.start.max(centre.saturating_sub(reach))..all.end.min(centre + reach + 1);
    let (open, kept) =
        (if all.len() <= 3 * OPEN { all.clone() } else { within(OPEN) }, within(OPEN + FOLDED));
    let rows = |f: &mut Formatter<'_>, mut range: Range<usize>| {
        range.try_for_each(|at| {
            let (label, text) = line(at);
            let class =
                if mark == Some(at) { format!(" class=\"marked {class}\"") } else { String::new() };
            writeln!(
                f,
                "<div data-at=\"{label}\"{class}>{}</div>",
                Text(&clip(&text, LONGEST_LINE))
            )
        })
    };
    let fold = |f: &mut Formatter<'_>, range: Range<usize>| match range.len() {
        0 => Ok(()),
        n => {
            writeln!(f, "<details><summary>{}</summary>", count(n as u64, "more line"))?;
            rows(f, range)?;
            writeln!(f, "</details>")
        }
    };
    let left_out = |f: &mut Formatter<'_>, range: Range<usize>| match range.len() {
        0 => Ok(()),
        n => writeln!(f, "<p>{} left out</p>", count(n as u64, "line")),
    };
    writeln!(f, "<div class=\"listing\">")?;
    left_out(f, all.start..kept.start)?;
    fold(f, kept.start..open.start)?;
    rows(f, open.clone())?;
    fold(f, open.end..kept.end)?;
    left_out(f, kept.end..all.end)?;
    writeln!(f, "</div>")
}

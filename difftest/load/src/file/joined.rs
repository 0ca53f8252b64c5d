//! A side that was made of several files, or of parts of them. It runs as one file, and its places
//! lead back to the user's.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use svesim_machine::link::{Input, InputKind};
use svesim_machine::{Executable, Program};
use svesim_memory::STATIC_BASE;
use svesim_tools::{Error, ErrorKind};

use crate::code::{Code, import_addresses};
use crate::file::File;

#[derive(Default)]
pub(crate) struct Joined {
    /// By ascending line.
    pub stretches: Vec<Stretch>,
    /// For machine code, its files in the order of their addresses.
    parts: Vec<Part>,
    /// The definitions that are there only because others need them.
    pub pulled: FxHashSet<String>,
    /// Those of them that come from the other side's files.
    pub borrowed: FxHashSet<String>,
    pub lowered: Option<super::lowered::Lowered>,
}

/// Lines that follow each other in one of the user's files.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub start: u32,
    pub file: Arc<str>,
    pub line: u32,
}

struct Part {
    name: String,
    bytes: Vec<u8>,
    kind: InputKind,
    lines_before: u32,
    /// From the start of all code.
    code_end: u64,
}

type Import<'a> = &'a mut dyn FnMut(&str) -> Option<u64>;

fn link(
    parts: &[Part],
    base: u64,
    offset: &dyn Fn(u64, u64) -> u64,
    import: Import,
) -> Result<(Program, Vec<u64>), String> {
    let inputs = parts.iter().map(|it| Input {
        bytes: &it.bytes,
        kind: it.kind,
        lines_before: it.lines_before,
    });
    Program::link(&Vec::from_iter(inputs), base, offset, import).map_err(|error| {
        let line = if error.line == 0 { String::new() } else { format!(":{}", error.line) };
        format!("{}{line}: {}", parts[error.input].name, error.message)
    })
}

impl Joined {
    /// Links files of machine code, of which there is at least one. Also gives their text.
    pub fn machine(files: &[Arc<File>]) -> Result<(Self, Program, String), Error> {
        let (mut joined, mut text, mut lines_before) = (Self::default(), String::new(), 0);
        for file in files {
            let (name, bytes, kind) = (file.name.clone(), file.bytes.clone(), file.input_kind());
            joined.stretches.push(Stretch {
                start: lines_before + 1,
                file: name[..].into(),
                line: 1,
            });
            joined.parts.push(Part { name, bytes, kind, lines_before, code_end: 0 });
            file.text.lines().for_each(|line| text.extend([line, "\n"]));
            lines_before += file.text.lines().count() as u32;
        }
        let mut imports = import_addresses();
        let linked = link(&joined.parts, STATIC_BASE, &|_, _| 0, &mut |_| imports.next());
        let (program, ends) = linked.map_err(|why| Error::new(ErrorKind::Unsupported, why))?;
        joined.parts.iter_mut().zip(ends).for_each(|(part, end)| part.code_end = end);
        Ok((joined, program, text))
    }

    /// Where the code of the first file ends, from the start of all.
    pub fn first_code_end(&self) -> u64 {
        self.parts.first().map_or(0, |it| it.code_end)
    }
}

impl File {
    fn input_kind(&self) -> InputKind {
        match self.object() {
            Some(_) => InputKind::Object,
            None if self.is_expanded => InputKind::Expanded,
            None => InputKind::Assembly,
        }
    }

    fn parts(&self) -> &[Part] {
        self.joined.as_ref().map_or(&[], |it| &it.parts)
    }

    /// IR with `more` at its end, whose lines are said to be those of a file `name`.
    pub(crate) fn extended(&self, name: &str, more: &str) -> Result<Self, svesim_ir::Error> {
        let (text, mut joined) = (format!("{}\n{more}", self.text), Joined::default());
        match &self.joined {
            Some(own) => {
                joined.stretches = own.stretches.clone();
                (joined.pulled, joined.borrowed) = (own.pulled.clone(), own.borrowed.clone());
            }
            None => {
                joined.stretches.push(Stretch { start: 1, file: self.name[..].into(), line: 1 })
            }
        }
        let start = self.text.split('\n').count() as u32 + 1;
        joined.stretches.push(Stretch { start, file: name.into(), line: 1 });
        let code = Code::Ir(svesim_ir::parse(&text)?);
        let mut file = self.remade(text.clone().into_bytes(), text, code);
        file.joined = Some(Arc::new(joined));
        Ok(file)
    }

    /// Whether it is machine code that was linked here, from several files.
    pub fn has_parts(&self) -> bool {
        !self.parts().is_empty()
    }

    /// Its machine code, laid out again. The arguments are as for [`Program::assemble_placed`].
    pub(crate) fn laid_out_at(
        &self,
        base: u64,
        offset: &dyn Fn(u64, u64) -> u64,
        import: Import,
    ) -> Result<Program, String> {
        match self.object() {
            _ if self.has_parts() => Ok(link(self.parts(), base, offset, import)?.0),
            Some(_) => Program::from_elf_placed(&self.bytes, base, offset, import)
                .map_err(|it| it.to_string()),
            None => Program::assemble_placed(&self.bytes, self.is_expanded, base, offset, import)
                .map_err(|it| format!("line {}: {}", it.line, it.kind)),
        }
    }

    /// The name that the file at `index` of a side is saved under, but for its extension.
    pub fn part_stem(stem: &str, index: usize) -> String {
        if index == 0 { stem.to_owned() } else { format!("{stem}-{}", index + 1) }
    }

    /// The files that make it again, by name: `tgt.s`, and then `tgt-2.o` and so on.
    pub fn saved_as(&self, stem: &str) -> Vec<(String, Vec<u8>)> {
        if !self.has_parts() {
            return vec![(format!("{stem}.{}", self.extension()), self.bytes.clone())];
        }
        let file = |(at, part): (_, &Part)| {
            let extension = if part.kind == InputKind::Object { "o" } else { "s" };
            (format!("{}.{extension}", Self::part_stem(stem, at)), part.bytes.clone())
        };
        self.parts().iter().enumerate().map(file).collect()
    }

    /// Whether the two were read from the same bytes.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.parts().iter().map(|part| &part.bytes));
        self.bytes == other.bytes && ours.eq(theirs)
    }

    /// The user's file and line for a line of `text`.
    pub fn place(&self, line: u32) -> (&str, u32) {
        let all = self.joined.as_ref().map_or(&[][..], |it| &it.stretches);
        let stretch = all[..all.partition_point(|it| it.start <= line)].last();
        stretch.map_or((&self.name, line), |it| (&it.file, it.line + (line - it.start)))
    }

    /// The line of `text` that has this place.
    pub fn line_at(&self, place: (&str, u32)) -> Option<u32> {
        let Some(joined) = &self.joined else { return Some(place.1) };
        let mut lines =
            joined.stretches.iter().filter_map(|it| Some(it.start + place.1.checked_sub(it.line)?));
        lines.find(|&line| self.place(line) == place)
    }

    /// If the code at `pc` is from an object, and so has no lines, that file's name and all the code.
    pub fn object_at(&self, pc: u64) -> Option<(&str, &Program, &Executable)> {
        let Code::Machine(program, executable) = &self.code else { return None };
        let offset = pc.wrapping_sub(program.code.address);
        let name =
            match self.parts().iter().find(|it| offset < it.code_end).or(self.parts().first()) {
                Some(part) => (part.kind == InputKind::Object).then_some(&part.name)?,
                None => self.object().map(|_| &self.name)?,
            };
        Some((name, program, executable))
    }

    /// Whether it has this definition only because another needs it.
    pub fn has_pulled(&self, name: &str) -> bool {
        self.joined.as_ref().is_some_and(|it| it.pulled.contains(name))
    }

    /// Whether this definition is the other side's.
    pub fn has_borrowed(&self, name: &str) -> bool {
        self.joined.as_ref().is_some_and(|it| it.borrowed.contains(name))
    }

    /// For what the interpreter finds wrong with its IR.
    pub fn error(&self, error: &svesim_ir::Error) -> Error {
        match self.place(error.line) {
            _ if self.joined.is_none() => crate::ir_error(&self.name, &self.text, error),
            (name, line) => {
                let what = format!("{name}:{line}:{}: {}", error.column, error.message);
                Error::new(ErrorKind::Malformed, what)
            }
        }
    }
}

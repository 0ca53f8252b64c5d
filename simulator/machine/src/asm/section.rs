//! The sections of a file as they fill, and the directives that switch between them.
//!
//! Sections of one name are one section, whatever their groups.

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::error::{Position, Result};
pub(super) use crate::layout::Role;
use crate::layout::check_code_size;

/// The most bytes of all sections together, and the most that are not trailing zeros.
const MAX_SIZE: u64 = 1 << 30;
const MAX_STORED: u64 = 1 << 26;
/// Comes between the name of a section and the number of a subsection.
const SUBSECTION: &str = ", subsection ";

pub(super) struct Section {
    pub name: String,
    pub role: Role,
    pub only_zeros: bool,
    pub align: u64,
    pub size: u64,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
}

pub(super) struct Sections {
    pub all: Vec<Section>,
    pub current: usize,
    previous: Option<usize>,
    stack: Vec<(usize, Option<usize>)>,
    by_name: FxHashMap<String, usize>,
    total_size: u64,
    total_stored: u64,
}

impl Sections {
    pub fn new() -> Self {
        let mut sections = Self {
            all: Vec::new(),
            current: 0,
            previous: None,
            stack: Vec::new(),
            by_name: FxHashMap::default(),
            total_size: 0,
            total_stored: 0,
        };
        sections.find(".text", "");
        sections
    }

    pub fn now(&self) -> &Section {
        &self.all[self.current]
    }

    /// The index of the section `name`. Its first mention decides what it is.
    pub fn find(&mut self, name: &str, flags: &str) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        let is = |families: &[&str]| {
            let mut suffixes = families.iter().filter_map(|family| name.strip_prefix(family));
            suffixes.any(|suffix| suffix.is_empty() || suffix.starts_with('.'))
        };
        let role = match () {
            _ if is(&[".note", ".eh_frame"]) => Role::Ignored,
            _ if is(&[".gcc_except_table"]) => Role::Constant,
            _ if is(&[".text", ".init", ".fini"]) => Role::Code,
            _ if is(&[".tdata", ".tbss"]) || flags.contains('T') => Role::ThreadLocal,
            _ if is(&[".data.rel.ro", ".init_array", ".fini_array"]) => Role::Constant,
            _ if is(&[".data", ".bss"]) => Role::Writable,
            _ if !flags.contains('a') && !is(&[".rodata"]) => Role::Ignored,
            _ if flags.contains('x') => Role::Code,
            _ if flags.contains('w') => Role::Writable,
            _ => Role::Constant,
        };
        let (name, only_zeros) = (name.to_owned(), is(&[".bss", ".tbss"]));
        self.by_name.insert(name.clone(), self.all.len());
        self.all.push(Section { name, role, only_zeros, align: 1, size: 0, bytes: Vec::new() });
        self.all.len() - 1
    }

    pub fn switch(&mut self, name: &str, flags: &str) {
        self.previous = Some(self.current);
        self.current = self.find(name, flags);
    }

    /// Goes to a subsection of the section `name`, or else of the current one. Each is laid out as a
    /// section of its own, which serves for code that does not run from one into the next.
    pub fn switch_within(&mut self, name: Option<&str>, number: u64, at: Position) -> Result<()> {
        let current = self.now().name.split(SUBSECTION).next().unwrap_or_default();
        let name = name.unwrap_or(current).to_owned();
        let whole = self.find(&name, "");
        match (number, self.all[whole].role) {
            (0, _) => self.switch(&name, ""),
            (_, Role::Code) => self.switch(&format!("{name}{SUBSECTION}{number}"), "ax"),
            _ => return Err(at.unsupported("subsection of data")),
        }
        Ok(())
    }

    /// Whether any code is in a subsection.
    pub fn are_divided(&self) -> bool {
        self.all.iter().any(|it| it.name.contains(SUBSECTION))
    }

    /// `.section name, "flags", @type, ...`. What follows the flags matters only to a linker.
    pub fn open(&mut self, text: &mut Cursor) -> Result<()> {
        let name = if text.rest().starts_with('"') { text.name()? } else { text.field().into() };
        if name.is_empty() {
            return Err(text.expected("a section name"));
        }
        let mut flags = String::new();
        if text.eat(",") {
            if name.starts_with("__") && text.rest().starts_with("__") {
                let (name, flags) = super::macho::section(&name, text.field(), text.rest());
                text.skip_rest();
                self.switch(&name, flags);
                return Ok(());
            }
            flags = String::from_utf8_lossy(&text.string()?).into_owned();
            text.skip_rest();
        }
        self.switch(&name, &flags);
        Ok(())
    }

    pub fn push(&mut self, text: &mut Cursor) -> Result<()> {
        self.stack.push((self.current, self.previous));
        self.open(text)
    }

    pub fn pop(&mut self, position: Position) -> Result<()> {
        let popped = self.stack.pop();
        (self.current, self.previous) =
            popped.ok_or_else(|| position.malformed("no section has been pushed"))?;
        Ok(())
    }

    pub fn swap(&mut self, position: Position) -> Result<()> {
        let previous = self.previous.replace(self.current);
        self.current =
            previous.ok_or_else(|| position.malformed("there is no previous section"))?;
        Ok(())
    }

    /// Appends `count` copies of `pattern`. Zeros cost nothing until something follows them.
    pub fn fill(&mut self, pattern: &[u8], count: u64, position: Position) -> Result<()> {
        let length = count.saturating_mul(pattern.len() as u64);
        if length == 0 || pattern.iter().all(|&byte| byte == 0) && self.now().role != Role::Code {
            return self.grow(length, position);
        }
        for copy in self.hole(length, position)?.chunks_mut(pattern.len()) {
            copy.copy_from_slice(pattern);
        }
        Ok(())
    }

    /// Appends `length` bytes that are to be written.
    pub fn hole(&mut self, length: u64, position: Position) -> Result<&mut [u8]> {
        self.grow(length, position)?;
        let section = &mut self.all[self.current];
        if section.only_zeros {
            return Err(position.malformed(format!("`{}` can hold only zeros", section.name)));
        }
        self.total_stored += section.size - section.bytes.len() as u64;
        if self.total_stored > MAX_STORED {
            return Err(position.unsupported("program with more than 64 MiB of code and data"));
        }
        section.bytes.resize(section.size as usize, 0);
        Ok(&mut section.bytes[(section.size - length) as usize..])
    }

    fn grow(&mut self, length: u64, position: Position) -> Result<()> {
        self.total_size = self.total_size.saturating_add(length);
        if self.total_size > MAX_SIZE {
            return Err(position.unsupported("program of more than 1 GiB"));
        }
        let section = &mut self.all[self.current];
        section.size += length;
        if section.role == Role::Code {
            check_code_size(section.size).map_err(|what| position.unsupported(what))?;
        }
        Ok(())
    }

    /// Raises the section's alignment, and gives the distance to the next multiple of `align`.
    pub fn padding(&mut self, align: u64) -> u64 {
        let section = &mut self.all[self.current];
        section.align = section.align.max(align);
        section.size.next_multiple_of(align) - section.size
    }
}

//! What machine code tells a linker of its symbols, beyond what a run needs.

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, elf};
use rustc_hash::FxHashMap;

use super::Binding;
use crate::file::File;

#[derive(Clone, Copy)]
pub(super) struct Said {
    is_weak: bool,
    /// A bare label in a file that exports nothing is taken to be meant for export.
    is_deliberate: bool,
    pub visibility: Option<&'static str>,
    /// That of its section.
    pub align: u64,
}

impl Default for Said {
    fn default() -> Self {
        let align = u64::MAX;
        Self { is_weak: false, is_deliberate: false, visibility: None, align }
    }
}

impl Said {
    pub fn binding(self, is_global: bool) -> Option<Binding> {
        match (is_global, self.is_weak) {
            (true, true) => Some(Binding::Weak),
            (true, false) => Some(Binding::Global),
            (false, _) => self.is_deliberate.then_some(Binding::Local),
        }
    }
}

#[derive(Default)]
pub(super) struct Stated {
    symbols: FxHashMap<String, Said>,
    exports: bool,
}

impl Stated {
    pub fn of(&self, name: &str) -> Said {
        let said = self.symbols.get(name).copied().unwrap_or_default();
        Said { is_deliberate: said.is_deliberate || self.exports, ..said }
    }
}

/// `None` for Mach-O, for a file that a linker has already bound, and for assembly whose
/// directives depend on macros or conditions.
pub(super) fn read(file: &File) -> Option<Stated> {
    match file.object() {
        _ if file.is_apple() || file.is_linked() || file.has_parts() || file.is_archive() => None,
        Some(_) => of_object(&file.bytes),
        None => of_assembly(&String::from_utf8_lossy(&file.bytes)),
    }
}

fn of_object(bytes: &[u8]) -> Option<Stated> {
    let file = ElfFile64::<LittleEndian>::parse(bytes).ok()?;
    let said = file.symbols().filter_map(|symbol| {
        let section = symbol.section_index().and_then(|it| file.section_by_index(it).ok());
        let said = Said {
            is_weak: symbol.is_weak(),
            is_deliberate: true,
            visibility: match symbol.elf_symbol().st_visibility() {
                elf::STV_DEFAULT => None,
                elf::STV_PROTECTED => Some("protected"),
                _ => Some("hidden"),
            },
            align: section.map_or(u64::MAX, |it| it.align().max(1)),
        };
        Some((symbol.name().ok()?.to_owned(), said))
    });
    Some(Stated { symbols: said.collect(), exports: true })
}

fn of_assembly(text: &str) -> Option<Stated> {
    let mut stated = Stated::default();
    for statement in statements(text) {
        let mut words = words(statement);
        let mut each = |words: &mut dyn Iterator<Item = &str>, note: &dyn Fn(&mut Said)| {
            for name in words {
                note(stated.symbols.entry(name.trim_matches('"').to_owned()).or_default());
            }
        };
        match words.next().unwrap_or_default() {
            ".macro" | ".irp" | ".irpc" => return None,
            word if word.starts_with(".if") && !word.ends_with(':') => return None,
            ".weak" => each(&mut words, &|it| it.is_weak = true),
            ".hidden" | ".internal" => each(&mut words, &|it| it.visibility = Some("hidden")),
            ".protected" => each(&mut words, &|it| it.visibility = Some("protected")),
            ".type" => each(&mut words.take(1), &|it| {
                it.is_deliberate = true;
                // GCC's spelling of an inline variable, which is one for the whole process.
                it.is_weak |= statement.contains("gnu_unique_object");
            }),
            ".globl" | ".global" => stated.exports = true,
            _ => {}
        }
    }
    for (label, align) in alignments(text).unwrap_or_default() {
        // Code written by hand often counts on the linker for as much as a word needs.
        stated.symbols.entry(label.to_owned()).or_default().align = align.max(8);
    }
    Some(stated)
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter_map(|line| line.split("//").next());
    lines.flat_map(|line| line.split(".asci").next().unwrap_or_default().split(';'))
}

fn words(statement: &str) -> impl Iterator<Item = &str> {
    statement.split([' ', '\t', ',']).filter(|it| !it.is_empty())
}

/// The alignment of the section of each label. `None` unless sections and alignments are stated
/// as plainly as compilers do.
fn alignments(text: &str) -> Option<Vec<(&str, u64)>> {
    let (mut section, mut labels, mut most) = (".text", Vec::new(), FxHashMap::default());
    for statement in statements(text) {
        let mut words = words(statement).peekable();
        while let Some(label) = words.next_if(|it| it.ends_with(':')) {
            labels.push((label.trim_end_matches(':'), section));
        }
        let align = match words.next().unwrap_or_default() {
            ".pushsection" | ".previous" => return None,
            ".p2align" | ".align" => 1u64.checked_shl(words.next()?.parse().ok()?)?,
            ".balign" => words.next()?.parse().ok()?,
            name @ (".text" | ".data" | ".bss") => {
                section = name;
                1
            }
            ".section" => {
                section = words.next()?.trim_matches('"');
                1
            }
            _ => continue,
        };
        most.insert(section, align.max(most.get(section).copied().unwrap_or(1)));
    }
    Some(
        labels.into_iter().map(|(label, it)| (label, most.get(it).copied().unwrap_or(1))).collect(),
    )
}

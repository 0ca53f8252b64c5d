//! The list of directives, and those that describe symbols.

use super::cursor::Cursor;
use super::data::{self, Alignment};
use super::error::{Position, Result};
use super::expr::{Base, Deferred, Term};
use super::reader::Unit;
use super::section::Role;
use super::symbols::{Binding, Kind, Meaning, Size};

/// These bear only on debugging, linking, speed or which instructions an assembler accepts.
const IGNORED: &str = "addrsig addrsig_sym aeabi_attribute aeabi_subsection alt_entry arch \
    arch_extension build_version cg_profile cold cpu data_region eject end_data_region endfunc extern \
    func gnu_attribute hidden internal ios_version_min line linker_option list loc \
    loc_label loc_mark_labels loh macosx_version_min memtag no_dead_strip nolist print \
    prefalign protected psize reference sbttl stabd stabn stabs subsections_via_symbols symver title \
    tlsdesccall variant_pcs warning";

const UNSUPPORTED: &str = "balignl balignw incbin nops p2alignl p2alignw reloc weakref";

impl<'a> Unit<'a> {
    /// Reads the operands of `directive`, which is in lowercase.
    pub fn directive(
        &mut self,
        directive: &str,
        text: &mut Cursor<'a>,
        at: Position,
    ) -> Result<()> {
        let name = &directive[1..];
        let among = |list: &str| list.split(' ').any(|listed| listed == name);
        match name {
            "text" | "data" | "bss" if text.is_done() => self.sections.switch(directive, ""),
            "text" | "data" | "bss" | "subsection" => {
                let number = if text.is_done() { 0 } else { self.count(text)? };
                self.sections.switch_within(
                    (name != "subsection").then_some(directive),
                    number,
                    at,
                )?
            }
            "const" | "const_data" | "cstring" | "literal4" | "literal8" | "literal16" => {
                self.sections.switch(directive, "a");
            }
            "zerofill" | "tbss" => self.zerofill(name == "tbss", text)?,
            "ltorg" | "pool" => self.place_pool()?,
            "unreq" => self.aliases.remove(text.word()),
            "error" | "err" if text.is_done() => {
                return Err(at.malformed(format!("`{directive}` is reached")));
            }
            "error" => return Err(at.malformed(String::from_utf8_lossy(&text.string()?))),
            "include" => {
                text.string()?;
                return Err(at.unsupported(
                    "`.include` in a finding, or in text that is not read from a file",
                ));
            }
            "ident" => {
                self.producers.push(String::from_utf8_lossy(&text.string()?).into_owned());
                text.skip_rest();
            }
            "file" => {
                // With a number first, it is an entry of the line table.
                if self.source_file.is_none() && text.rest().trim_start().starts_with('"') {
                    let name = text.string().ok();
                    self.source_file = name.map(|it| String::from_utf8_lossy(&it).into_owned());
                }
                text.skip_rest();
            }
            "org" => self.advance_to(text)?,
            "section" => self.sections.open(text)?,
            "pushsection" => self.sections.push(text)?,
            "popsection" => self.sections.pop(at)?,
            "previous" => self.sections.swap(at)?,
            "globl" | "global" | "private_extern" => self.bind(Binding::Global, text)?,
            "weak" | "weak_reference" | "weak_definition" | "weak_def_can_be_hidden" => {
                self.bind(Binding::Weak, text)?
            }
            "local" => self.bind(Binding::Local, text)?,
            "type" => self.symbol_type(text)?,
            "size" => self.symbol_size(text)?,
            "comm" | "common" | "lcomm" => self.common(name == "lcomm", text)?,
            "eqv" => {
                let symbol = text.name()?;
                text.expect(",")?;
                self.equate(&symbol, text, at)?;
            }
            "set" | "equ" | "equiv" => {
                let symbol = text.name()?;
                if name == "equiv" && self.symbols.is_defined(&symbol) {
                    return Err(at.malformed(format!("`{symbol}` is already defined")));
                }
                text.expect(",")?;
                self.assign(&symbol, text, at)?;
            }
            _ => match data::directive(name) {
                Some(_) if self.sections.now().role == Role::Ignored => text.skip_rest(),
                Some(data) => self.data(data, text)?,
                None if name.starts_with("cfi_") => {
                    self.cfi(&name["cfi_".len()..], *text);
                    text.skip_rest();
                }
                None if among(IGNORED) => {
                    text.skip_rest();
                }
                None if among(UNSUPPORTED) => {
                    return Err(at.unsupported(format!("directive `{directive}`")));
                }
                None => return Err(at.malformed(format!("unknown directive `{directive}`"))),
            },
        }
        Ok(())
    }

    fn bind(&mut self, binding: Binding, text: &mut Cursor) -> Result<()> {
        loop {
            self.symbols.entry(text.name()?).binding = Some(binding);
            if !text.eat(",") {
                return Ok(());
            }
        }
    }

    fn symbol_type(&mut self, text: &mut Cursor) -> Result<()> {
        let symbol = text.name()?;
        text.eat(",");
        let position = text.position();
        let _ = text.eat("@") || text.eat("%") || text.eat("#");
        self.symbols.entry(symbol).kind = match text.name()?.as_str() {
            "function" | "STT_FUNC" => Some(Kind::Function),
            "object" | "STT_OBJECT" | "common" | "STT_COMMON" | "tls_object" | "STT_TLS"
            | "gnu_unique_object" => Some(Kind::Object),
            "notype" | "STT_NOTYPE" => None,
            "gnu_indirect_function" | "STT_GNU_IFUNC" => {
                return Err(position.unsupported("indirect function"));
            }
            other => return Err(position.malformed(format!("unknown symbol type `{other}`"))),
        };
        Ok(())
    }

    fn symbol_size(&mut self, text: &mut Cursor<'a>) -> Result<()> {
        let symbol = text.name()?;
        text.expect(",")?;
        let size = Deferred { text: *text, site: self.site() };
        self.symbols.entry(symbol).size = Some(Size::Stated(size));
        self.expression(text).map(drop)
    }

    /// `.comm name, size, alignment`. A local one goes in `.bss` at once, as in llvm-mc.
    fn common(&mut self, local: bool, text: &mut Cursor) -> Result<()> {
        let position = text.position();
        let name = text.name()?;
        text.expect(",")?;
        let size = self.count(text)?;
        let unit = if self.symbols.is_macho { Alignment::Exponent } else { Alignment::Bytes };
        let align = if text.eat(",") { self.alignment(unit, text)? } else { 1 };

        let symbol = self.symbols.entry(name.clone());
        let default = if local { Binding::Local } else { Binding::Global };
        let local = *symbol.binding.get_or_insert(default) == Binding::Local;
        let home = self.sections.find(if local { ".bss" } else { "COMMON" }, "aw");
        self.reserve(&name, home, (size, align), position)
    }

    /// `.org offset, fill`.
    fn advance_to(&mut self, text: &mut Cursor) -> Result<()> {
        let (start, here) = (*text, self.site());
        let offset = match self.expression(text)? {
            Term::Number(offset) => Some(offset),
            Term::Place(base, offset) if base == Base::Section(here.section) => Some(offset),
            _ => None,
        };
        let distance = offset.and_then(|it| u64::try_from(it).ok()?.checked_sub(here.offset));
        let distance =
            distance.ok_or_else(|| start.expected("a place further on in this section"))?;
        let fill = if text.eat(",") { self.number(text)? } else { 0 };
        self.sections.fill(&[fill as u8], distance, start.position())
    }

    /// Makes `name` an object of zeros in the section `home`.
    pub fn reserve(
        &mut self,
        name: &str,
        home: usize,
        (size, align): (u64, u64),
        position: Position,
    ) -> Result<()> {
        let symbol = self.symbols.entry(name.to_owned());
        (symbol.kind, symbol.size) = (Some(Kind::Object), Some(Size::Common(size)));
        let resume = std::mem::replace(&mut self.sections.current, home);
        let padding = self.sections.padding(align);
        self.sections.fill(&[0], padding, position)?;
        self.symbols.define(name, Meaning::Label(self.site()), position)?;
        self.sections.fill(&[0], size, position)?;
        self.sections.current = resume;
        Ok(())
    }
}

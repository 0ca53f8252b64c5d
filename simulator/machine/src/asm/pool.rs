//! `ldr x0, =value`, and the pools of constants that `.ltorg` or the end of a section holds.

use std::collections::BTreeMap;

use super::cursor::Cursor;
use super::error::Result;
use super::expr::{Term, integer};
use super::reader::{HoleKind, Unit};
use super::symbols::Meaning;
use super::trail::Trail;
use crate::table::lexical::register_at;

#[derive(Default)]
pub(super) struct Pools<'a> {
    /// By section.
    waiting: BTreeMap<usize, Vec<Entry<'a>>>,
    /// The label of each waiting number or plain symbol, by section, size and spelling.
    shared: BTreeMap<(usize, usize, String), String>,
    entries: usize,
}

struct Entry<'a> {
    label: String,
    bytes: usize,
    /// Names a variable, so that the value means what it meant at the load.
    value: Cursor<'a>,
    /// For a Q register, whose value no expression can hold.
    wide: Option<u128>,
}

impl<'a> Unit<'a> {
    /// The instruction that stands for `load`, if that has an `=` operand.
    pub fn pooled(&mut self, load: Cursor<'a>, trail: &mut Trail<'a>) -> Result<Option<String>> {
        let mut text = load;
        let (mnemonic, register) = (text.word(), text.word().to_ascii_lowercase());
        let signed = mnemonic.eq_ignore_ascii_case("ldrsw");
        if !(signed || mnemonic.eq_ignore_ascii_case("ldr")) || !text.eat(",") || !text.eat("=") {
            return Ok(None);
        }
        let class = register_at(&register).map_or("", |it| it.0);
        let bytes = match class {
            "w" | "wzr" | "s" => 4,
            "x" | "xzr" if signed => 4,
            "x" | "xzr" | "d" => 8,
            "q" if !signed => return self.pooled_wide(&register, text).map(Some),
            _ => return Ok(None),
        };
        let (mut value, position) = (text, text.position());
        let term = self.expression(&mut text)?;
        text.finish()?;
        // llvm-mc needs no pool for what one `movz` can make.
        if let (Term::Number(number), "x" | "w", false) = (&term, class, signed) {
            let fits = |shift: &usize| *number as u64 & !(0xffff << shift) == 0;
            if let Some(shift) = (0..8 * bytes).step_by(16).find(fits) {
                let quarter = *number as u64 >> shift;
                return Ok(Some(format!("movz {register}, #{quarter}, lsl #{shift}")));
            }
        }
        let spelling = match term {
            Term::Number(number) => Some(number.to_string()),
            _ => Some(value.rest())
                .filter(|name| *name == { value }.word() && self.symbols.is_fixed(name))
                .map(str::to_owned),
        };
        let section = self.sections.current;
        let key = spelling.map(|spelling| (section, bytes, spelling));
        if let Some(label) = key.as_ref().and_then(|key| self.pools.shared.get(key)) {
            return Ok(Some(format!("{mnemonic} {register}, {label}")));
        }
        let label = format!(".L$pool{}", self.pools.entries);
        let variable = trail.keep(&format!("{label}$value"), position)?;
        self.assign(variable, &mut value, position)?;
        self.pools.entries += 1;
        self.pools.shared.extend(key.map(|key| (key, label.clone())));
        let instruction = format!("{mnemonic} {register}, {label}");
        let entry = Entry { label, bytes, value: Cursor::new(variable, position), wide: None };
        self.pools.waiting.entry(section).or_default().push(entry);
        Ok(Some(instruction))
    }

    /// A literal of up to 128 bits, or an expression, whose sign is extended.
    fn pooled_wide(&mut self, register: &str, value: Cursor<'a>) -> Result<String> {
        let mut text = value;
        let wide = match integer(value.rest(), value.position()) {
            Ok(literal) => literal,
            Err(_) => self.number(&mut text).and_then(|it| text.finish().map(|()| it as u128))?,
        };
        let label = format!(".L$pool{}", self.pools.entries);
        self.pools.entries += 1;
        let instruction = format!("ldr {register}, {label}");
        let entry = Entry { label, bytes: 16, value, wide: Some(wide) };
        self.pools.waiting.entry(self.sections.current).or_default().push(entry);
        Ok(instruction)
    }

    pub fn place_pool(&mut self) -> Result<()> {
        let section = self.sections.current;
        self.pools.shared.retain(|key, _| key.0 != section);
        for Entry { label, bytes, value, wide } in
            self.pools.waiting.remove(&section).unwrap_or_default()
        {
            let padding = self.sections.padding(bytes as u64);
            self.sections.fill(&[0], padding, value.position())?;
            self.symbols.define(&label, Meaning::Label(self.site()), value.position())?;
            match wide {
                Some(wide) => self.sections.fill(&wide.to_le_bytes(), 1, value.position())?,
                None => self.hole(HoleKind::Data { bytes }, value)?,
            }
        }
        Ok(())
    }

    pub fn place_all_pools(&mut self) -> Result<()> {
        while let Some(&section) = self.pools.waiting.keys().next() {
            self.sections.current = section;
            self.place_pool()?;
        }
        Ok(())
    }
}

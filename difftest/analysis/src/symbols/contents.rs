//! Initial values. Bytes are compared as they are, and pointers by what they lead to.

use std::collections::BTreeMap;

use svesim_ir::{ConstKind, Constant};
use svesim_load::symbols::{Kind, Symbol, Symbols, member_offset};
use svesim_memory::{POISON, Region};

use super::{Fault, SymbolComparison};

/// A side's memory before any run, from some address on.
#[derive(Clone, Copy)]
struct Image<'a>(&'a Region, usize);

impl<'a> Image<'a> {
    fn new(symbols: &Symbols<'a>, start: u64, len: u64) -> Option<Self> {
        let regions = &symbols.side.regions;
        let before = &regions[..regions.partition_point(|it| it.addresses.start <= start)];
        let region = before.iter().rfind(|it| !it.addresses.is_empty())?;
        (start.checked_add(len)? <= region.addresses.end)
            .then(|| Self(region, (start - region.addresses.start) as usize))
    }

    /// A byte and its shadow.
    fn byte(self, at: u64) -> [u8; 2] {
        [&self.0.bytes, &self.0.shadow].map(|it| it.get(self.1 + at as usize).copied().unwrap_or(0))
    }

    fn word(self, at: u64) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| self.byte(at + index as u64)[0]))
    }

    /// How many bytes come before those that are all zero.
    fn given(self) -> u64 {
        self.0.bytes.len().max(self.0.shadow.len()).saturating_sub(self.1) as u64
    }

    fn show(self, bytes: std::ops::Range<u64>) -> String {
        let byte = |at| match self.byte(at) {
            [value, 0] => format!("{value:02x}"),
            [_, shadow] => if shadow & POISON == 0 { "undef" } else { "poison" }.to_owned(),
        };
        bytes.map(byte).collect::<Vec<_>>().join(" ")
    }
}

/// A part of an initialiser that depends on where things lie.
#[derive(Clone, Copy)]
enum Relocation<'a> {
    Pointer(&'a str),
    Block,
    /// Of this many bytes, such as the difference of two addresses.
    Other(u64),
}

fn relocations<'a>(constant: &'a Constant, at: u64, all: &mut BTreeMap<u64, Relocation<'a>>) {
    let size = || constant.ty.store_size().map_or(0, |it| it.min_bytes);
    match &constant.kind {
        ConstKind::Aggregate(members) => {
            let is_plain =
                |it: &Constant| matches!(it.kind, ConstKind::Int(_) | ConstKind::Float(_));
            for (member, index) in members.iter().zip(0..).filter(|it| !is_plain(it.0)) {
                relocations(member, at + member_offset(&constant.ty, index).unwrap_or(0), all);
            }
        }
        ConstKind::Other { keyword: "blockaddress", .. } => drop(all.insert(at, Relocation::Block)),
        kind => {
            let mut names = Vec::new();
            constant.symbols(&mut |name| names.push(name));
            match names[..] {
                [name] if size() == 8 => all.insert(at, Relocation::Pointer(name)),
                [] if !matches!(kind, ConstKind::Expr(_)) || !names_block(constant) => None,
                _ => all.insert(at, Relocation::Other(size())),
            };
        }
    }
}

fn names_block(constant: &Constant) -> bool {
    match &constant.kind {
        ConstKind::Expr(it) => it.operands().into_iter().any(|it| names_block(it)),
        kind => matches!(kind, ConstKind::Other { .. }),
    }
}

/// Data of the source, with where the target has it and how much of it to compare.
type Pending<'a> = (&'a Symbol<'a>, u64, u64);

impl<'a> SymbolComparison<'a> {
    /// Compares a variable, and the internal data that it leads to.
    pub(super) fn initial_value(&mut self, ours: &Symbol, theirs: &Symbol) -> Result<(), Fault> {
        let found = self.source.named(ours.name).filter(|it| it.address.is_some());
        let Some((ours, start)) = found.zip(theirs.address) else {
            if ours.initializer.is_some() && ours.initializer == theirs.initializer {
                return Ok(());
            }
            return Err(Fault::Doubt(format!("svesim cannot load the value of @{}", ours.name)));
        };
        let mut pending = vec![(ours, start, ours.size.min(theirs.size))];
        while let Some((data, start, len)) = pending.pop() {
            self.bytes((data, start, len), &mut pending).map_err(|fault| match fault {
                Fault::Differs { values, .. } => Fault::Differs {
                    message: match data.name == ours.name {
                        true => format!("the target gives @{} another initial value", ours.name),
                        false => format!(
                            "the target gives @{}, which @{} leads to, another initial value",
                            data.name, ours.name
                        ),
                    },
                    values,
                },
                doubt => doubt,
            })?;
        }
        Ok(())
    }

    fn bytes(
        &mut self,
        (data, start, len): Pending<'a>,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<(), Fault> {
        let (name, address) = (data.name, data.address.unwrap_or(0));
        let unknown = || Fault::Doubt(format!("svesim cannot compare an address in @{name}"));
        let images = Image::new(self.source, address, len).zip(Image::new(self.target, start, len));
        let Some((ours, theirs)) = images else {
            return if len == 0 { Ok(()) } else { Err(unknown()) };
        };
        // An alias has the relocations of what it lies in.
        let owner = data.aliasee.and_then(|it| self.source.named(it)).unwrap_or(data);
        let (mut known, offset) = (BTreeMap::new(), address - owner.address.unwrap_or(address));
        owner.initializer.iter().for_each(|it| relocations(it, 0, &mut known));
        let is_alike = |at| match (ours.byte(at), theirs.byte(at)) {
            ([ours, 0], [theirs, 0]) => ours == theirs,
            ([_, ours], [_, theirs]) => ours & POISON != 0 || ours != 0 && theirs & POISON == 0,
        };
        let place = |at| if at == 0 { format!("@{name}") } else { format!("@{name}+{at}") };
        let (mut at, end) = (0, len.min(ours.given().max(theirs.given())));
        while at < end {
            let mut relocation = known.get(&(offset + at)).copied();
            let is_word = (address + at).is_multiple_of(8) && at + 8 <= len;
            if owner.initializer.is_none() && is_word && !(at..at + 8).all(is_alike) {
                // Machine code does not say which words are pointers.
                let pointee = self.source.at(ours.word(at)).filter(|_| ours.word(at) != 0);
                let is_address = Image::new(self.source, ours.word(at), 1).is_some();
                relocation = (pointee.map(|it| Relocation::Pointer(it.name)))
                    .or(is_address.then_some(Relocation::Other(8)));
            }
            let words = || [ours.word(at), theirs.word(at)];
            let is_same =
                || self.source.side.same_constant(words()[0], self.target.side, words()[1]);
            let (size, is_right) = match relocation {
                None => (1, is_alike(at)),
                Some(Relocation::Pointer(to)) => (8, self.pointer(to, words(), pending)?),
                Some(Relocation::Block) if is_same() => (8, true),
                Some(Relocation::Other(size)) if (at..at + size).all(is_alike) => (size, true),
                Some(Relocation::Other(8)) if is_same() => (8, true),
                Some(_) => return Err(unknown()),
            };
            if !is_right {
                let shown = at & !7..len.min((at & !7) + 8);
                let (at, values) = match relocation {
                    None => (shown.start, [ours, theirs].map(|it| it.show(shown.clone()))),
                    _ => (at, [pointee(self.source, words()[0]), pointee(self.target, words()[1])]),
                };
                return Err(Fault::differs(String::new(), &place(at), &values[0], &values[1]));
            }
            at += size.max(1);
        }
        Ok(())
    }

    /// Whether the target's word does for the source's, which is based on the symbol `name`.
    fn pointer(
        &mut self,
        name: &str,
        [ours, theirs]: [u64; 2],
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<bool, Fault> {
        let (source, target) = (self.source, self.target);
        let unknown = || Fault::Doubt(format!("svesim cannot compare a pointer to @{name}"));
        let named = source.named(name).ok_or_else(unknown)?;
        let owner = named.aliasee.filter(|_| named.is_local).and_then(|it| source.named(it));
        let symbol = owner.unwrap_or(named);
        let address = symbol.address.ok_or_else(unknown)?;
        let start = theirs.wrapping_sub(ours.wrapping_sub(address));
        let namesake = target.named(symbol.name);
        let is_namesake = namesake.is_some_and(|it| it.address == Some(start));
        if is_namesake && !symbol.is_local {
            return Ok(true);
        }
        // For a word that an ELF file's loader could not fill, the name is a phrase.
        if target.side.unknown_at(theirs).is_some_and(|it| it.contains(' ')) {
            return Err(unknown());
        }
        if !symbol.is_defined || !symbol.is_local && !symbol.has("unnamed_addr") {
            return Ok(false);
        }
        if symbol.kind != Kind::Variable {
            let body = target.at(start).filter(|it| it.kind != Kind::Variable && it.is_defined);
            self.partners.extend(body.map(|it| [symbol.name.to_owned(), it.name.to_owned()]));
            return Ok(body.is_some());
        }
        // Machine code's constants may have no size, and a string may be the end of another.
        if symbol.is_constant && (symbol.initializer.is_none() || ours != address) {
            let is_same = source.side.same_constant(ours, target.side, theirs);
            if symbol.initializer.is_none() || is_same && ours != theirs {
                return Ok(is_same);
            }
        }
        let image = Image::new(target, start, symbol.size);
        let is_fit = symbol.is_constant
            || image.is_some_and(|it| it.0.writable) && (is_namesake || namesake.is_none());
        if is_fit && image.is_some() && self.visited.insert([address, start]) {
            pending.push((symbol, start, symbol.size));
        }
        Ok(symbol.size == 0 || is_fit && image.is_some())
    }
}

fn pointee(symbols: &Symbols, address: u64) -> String {
    match symbols.at(address).and_then(|it| Some((it.name, address - it.address?))) {
        _ if address == 0 => "null".to_owned(),
        Some((name, 0)) => format!("@{name}"),
        Some((name, offset)) => format!("@{name}+{offset}"),
        None => format!("{address:#x}"),
    }
}

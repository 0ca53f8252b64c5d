//! Takes a word's typed operands from a template.
//!
//! The word gives each of the template's operands its value, and the template's punctuation groups
//! them. A template that does not fit is a mistake in the table, and so a panic.

use svesim_lanes::ElementSize;

use super::codecs::{CONDITIONS, PATTERNS};
use super::operand::*;
use super::syntax::{self, Kind, Node, is_needed, name_of};
use crate::op::element_size;

#[derive(Clone, Copy, Debug)]
enum Token {
    Mark(u8),
    Word(&'static str),
    Register(NamedRegister),
    Integer(i64),
    Float(f64),
    Label(u64),
    Condition(Condition),
    Pattern(u8),
    Tiles(u8),
    /// The first, and how many.
    Offsets(u8, u8),
}

/// The operands in these nodes. Those that printing would leave out are there with their defaults.
pub(super) fn operands(nodes: &[Node], word: u32, pc: u64) -> Vec<Operand> {
    let mut filler = Filler { word, pc, tokens: Vec::with_capacity(24) };
    filler.nodes(nodes).expect("an allocated word has no reserved operand");
    let (mut reader, mut operands) = (Reader(&filler.tokens), Vec::new());
    while !reader.0.is_empty() {
        operands.push(reader.operand());
        if reader.eat(b'[') {
            operands.push(reader.index());
        }
        reader.eat(b',');
    }
    operands
}

/// The condition that is part of a mnemonic, as in `b.ne`.
pub(super) fn condition_in(mnemonic: &[Node], word: u32) -> Option<Condition> {
    mnemonic.iter().find_map(|node| match node {
        Node::Operand(syntax::Operand { kind: Kind::Names(CONDITIONS), value, .. }) => {
            Some(Condition::BY_ENCODING[value.value(word)? as usize])
        }
        _ => None,
    })
}

/// Adds the integers that printing these nodes would show after a `#`. `None` if an operand is
/// reserved.
pub(super) fn shown_integers(nodes: &[Node], word: u32, into: &mut Vec<i64>) -> Option<()> {
    let mut after_hash = false;
    for node in nodes {
        match node {
            Node::Optional(inner) if is_needed(inner, word) => shown_integers(inner, word, into)?,
            Node::Operand(operand) => {
                let value = operand.value.value(word)?;
                match &operand.kind {
                    Kind::Integer(..) if after_hash => into.push(operand.integer(word)?),
                    Kind::Names(names) if name_of(names, value)?.starts_with('#') => {
                        into.push(value)
                    }
                    Kind::Label { .. } => into.push(value),
                    _ => {}
                }
            }
            _ => {}
        }
        after_hash = matches!(node, Node::Text(text) if text.ends_with('#'));
    }
    Some(())
}

struct Filler {
    word: u32,
    pc: u64,
    tokens: Vec<Token>,
}

impl Filler {
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Operand(operand) => self.operand(operand, operand.value.value(self.word)?)?,
                Node::Optional(inner) => self.nodes(inner)?,
                Node::List(list) => {
                    self.tokens.push(Token::Mark(b'{'));
                    for number in list.members(self.word)? {
                        self.operand(&list.first, number)?;
                        self.nodes(&list.suffix)?;
                    }
                    self.tokens.push(Token::Mark(b'}'));
                }
            }
        }
        Some(())
    }

    fn text(&mut self, mut text: &'static str) {
        while let Some(&first) = text.as_bytes().first() {
            let word = super::scope::leading_word(text);
            match first {
                b' ' | b'#' => {}
                _ if word.is_empty() => self.tokens.push(Token::Mark(first)),
                _ => self.tokens.push(word.parse().map_or(Token::Word(word), Token::Integer)),
            }
            text = &text[word.len().max(1)..];
        }
    }

    fn operand(&mut self, operand: &syntax::Operand, value: i64) -> Option<()> {
        let token = match &operand.kind {
            Kind::Register(bank, role) => Token::Register(bank.named(*role, value, self.word)?),
            Kind::Names(CONDITIONS) => Token::Condition(Condition::BY_ENCODING[value as usize]),
            Kind::Names(PATTERNS) => Token::Pattern(value as u8),
            Kind::Names(names) => match name_of(names, value)?.split('/').next()? {
                "#" => Token::Integer(value),
                name => Token::Word(name),
            },
            Kind::Integer(..) => Token::Integer(operand.integer(self.word)?),
            Kind::Float { .. } => Token::Float(f64::from_bits(value as u64)),
            Kind::Label { granule } => {
                Token::Label((self.pc & !(granule - 1)).wrapping_add_signed(value))
            }
            Kind::Tile => Token::Integer(value),
            Kind::Tiles => Token::Tiles(value as u8),
            Kind::Offsets(count) => Token::Offsets(value as u8, count.value(self.word)? as u8),
            Kind::Groups => {
                self.tokens.push(Token::Mark(b','));
                Token::Word(if value == 2 { "vgx2" } else { "vgx4" })
            }
        };
        self.tokens.push(token);
        Some(())
    }
}

fn size_named(letter: &str) -> Option<ElementSize> {
    element_size("bhsdq".find(letter)? as i64)
}

struct Reader<'a>(&'a [Token]);

impl Reader<'_> {
    /// Takes the next token if `wanted` makes something of it.
    fn take<T>(&mut self, wanted: impl FnOnce(Token) -> Option<T>) -> Option<T> {
        let taken = wanted(*self.0.first()?)?;
        self.0 = &self.0[1..];
        Some(taken)
    }

    fn eat(&mut self, mark: u8) -> bool {
        self.take(|token| matches!(token, Token::Mark(it) if it == mark).then_some(())).is_some()
    }

    fn word(&mut self) -> &'static str {
        let word = self.take(|token| if let Token::Word(it) = token { Some(it) } else { None });
        word.unwrap_or_else(|| self.misfit())
    }

    fn integer(&mut self) -> Option<i64> {
        self.take(|token| if let Token::Integer(it) = token { Some(it) } else { None })
    }

    fn close(&mut self, mark: u8) {
        if !self.eat(mark) {
            self.misfit()
        }
    }

    fn misfit(&self) -> ! {
        panic!("a template has no typed operand for {:?}", self.0)
    }

    fn operand(&mut self) -> Operand {
        if let Some(named) = self.register() {
            // MOPS writes its count back.
            self.eat(b'!');
            return Operand::Register(named);
        }
        if let Some(modifier) = self.modifier() {
            return Operand::Modifier(modifier);
        }
        match self.take(Some).unwrap_or_else(|| self.misfit()) {
            Token::Mark(b'[') => Operand::Address(self.address()),
            Token::Mark(b'{') => {
                let members = Vec::from_iter(std::iter::from_fn(|| self.register()));
                let inside =
                    if members.is_empty() { self.operand() } else { Operand::List(members) };
                self.close(b'}');
                inside
            }
            // Alone, it is the keyword of `smstart za`.
            Token::Word("za") if !self.0.is_empty() => self.za(),
            Token::Word("zt0") => Operand::Zt0,
            Token::Tiles(mask) => Operand::Tiles(mask),
            Token::Word("mul") => {
                Operand::Multiplier(self.integer().unwrap_or_else(|| self.misfit()) as u8)
            }
            Token::Word(name) if name.starts_with(char::is_uppercase) => {
                Operand::System(SystemRegister(name))
            }
            Token::Word(keyword) => Operand::Keyword(keyword),
            Token::Integer(value) => Operand::Immediate(value),
            Token::Float(value) => Operand::Float(value),
            Token::Label(address) => Operand::Label(address),
            Token::Condition(condition) => Operand::Condition(condition),
            Token::Pattern(pattern) => Operand::Pattern(pattern),
            Token::Mark(_) | Token::Register(_) | Token::Offsets(..) => self.misfit(),
        }
    }

    fn register(&mut self) -> Option<NamedRegister> {
        let mut named =
            self.take(|token| if let Token::Register(it) = token { Some(it) } else { None })?;
        if self.eat(b'.') {
            let suffix = self.word();
            let (lanes, letter) = suffix.split_at(suffix.len() - 1);
            named.lanes = lanes.parse().ok();
            named.size = size_named(letter);
        }
        if self.eat(b'/') {
            let merges = self.word() == "m";
            named.predication =
                Some(if merges { Predication::Merging } else { Predication::Zeroing });
        }
        Some(named)
    }

    /// After `za`.
    fn za(&mut self) -> Operand {
        let number = self.integer();
        let direction =
            self.take(|token| if let Token::Word(it) = token { Some(it) } else { None });
        let size = if self.eat(b'.') { size_named(self.word()) } else { None };
        let tile = number.zip(size).map(|(number, size)| Tile { number: number as u8, size });
        if !self.eat(b'[') {
            return Operand::Tile(tile.unwrap_or_else(|| self.misfit()));
        }
        let register = self.register().unwrap_or_else(|| self.misfit());
        self.close(b',');
        let Some(Token::Offsets(offset, count)) = self.take(Some) else { self.misfit() };
        let groups = match self.eat(b',').then(|| self.word()) {
            None => 1,
            Some("vgx2") => 2,
            Some(_) => 4,
        };
        self.close(b']');
        let select = Select { register, offset, count };
        match tile {
            Some(tile) => Operand::Slices { tile, is_vertical: direction == Some("v"), select },
            None => Operand::Groups { size, select, groups },
        }
    }

    fn modifier(&mut self) -> Option<Modifier> {
        let (&Token::Word(name), rest) = self.0.split_first()? else { return None };
        let mut after = Reader(rest);
        // A row that must tell an absent amount from `#0` makes it negative.
        let amount = after.integer().unwrap_or(0).max(0) as u8;
        let modifier = match name.as_bytes() {
            b"lsl" => Modifier::Lsl(amount),
            b"lsr" => Modifier::Lsr(amount),
            b"asr" => Modifier::Asr(amount),
            b"ror" => Modifier::Ror(amount),
            b"msl" => Modifier::Msl(amount),
            [sign @ (b's' | b'u'), b'x', b't', letter] => {
                let log2 = b"bhwx".iter().position(|it| it == letter)?;
                let from = ElementSize::from_log2(log2 as u32)?;
                Modifier::Extend { signed: *sign == b's', from, shift: amount }
            }
            _ => return None,
        };
        *self = after;
        Some(modifier)
    }

    /// After the opening bracket.
    fn index(&mut self) -> Operand {
        let register = self.register();
        self.eat(b',');
        let number = self.integer().unwrap_or_else(|| self.misfit());
        self.close(b']');
        Operand::Index(register, number as u8)
    }

    /// After the opening bracket.
    fn address(&mut self) -> Address {
        let base = self.register().unwrap_or_else(|| self.misfit());
        let mut offset = if self.eat(b',') { self.offset(true) } else { Offset::Bytes(0) };
        self.close(b']');
        let mut writeback = self.eat(b'!').then_some(Writeback::PreIndex);
        if writeback.is_none() && self.eat(b',') {
            (offset, writeback) = (self.offset(false), Some(Writeback::PostIndex));
        }
        Address { base: NamedRegister { in_address: true, ..base }, offset, writeback }
    }

    fn offset(&mut self, in_address: bool) -> Offset {
        if let Some(index) = self.register() {
            let modifier = match self.eat(b',') {
                true => self.modifier().unwrap_or_else(|| self.misfit()),
                false => Modifier::Lsl(0),
            };
            return Offset::Register(NamedRegister { in_address, ..index }, modifier);
        }
        let number = self.integer().unwrap_or_else(|| self.misfit());
        match self.eat(b',') {
            false => Offset::Bytes(number),
            true if [self.word(), self.word()] == ["mul", "vl"] => Offset::Vectors(number),
            true => self.misfit(),
        }
    }
}

//! Prints a word by a template, as llvm-mc does.

use super::syntax::{Bank, Kind, List, Node, Operand, Style, is_needed, name_of};

/// `None` if an operand is reserved.
pub(super) fn print(nodes: &[Node], word: u32) -> Option<String> {
    print_with(nodes, word, None)
}

/// With `label` in place of the offset of a label.
pub(super) fn print_with(nodes: &[Node], word: u32, label: Option<&str>) -> Option<String> {
    let mut printer = Printer { word, label, text: String::new() };
    printer.nodes(nodes)?;
    printer.text.truncate(printer.text.trim_end().len());
    Some(printer.text)
}

struct Printer<'a> {
    word: u32,
    label: Option<&'a str>,
    text: String,
}

impl Printer<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Text(text) => self.text.push_str(text),
                Node::Operand(operand) => self.operand(operand, operand.value.value(self.word)?)?,
                Node::List(list) => self.list(list)?,
                Node::Optional(inner) if is_needed(inner, self.word) => self.nodes(inner)?,
                Node::Optional(_) => {}
            }
        }
        Some(())
    }

    fn list(&mut self, list: &List) -> Option<()> {
        let mut members: Vec<_> = list.members(self.word)?.collect();
        if let ([only], true) = (&members[..], list.may_be_bare) {
            self.operand(&list.first, *only)?;
            return self.nodes(&list.suffix);
        }
        let range = matches!(list.first.kind, Kind::Register(Bank::Z, _))
            && members.len() > 2
            && members.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        if range {
            members.drain(1..members.len() - 1);
        }
        self.text.push_str("{ ");
        for (index, number) in members.into_iter().enumerate() {
            if index > 0 {
                self.text.push_str(if range { " - " } else { ", " });
            }
            self.operand(&list.first, number)?;
            self.nodes(&list.suffix)?;
        }
        self.text.push_str(" }");
        Some(())
    }

    fn operand(&mut self, operand: &Operand, value: i64) -> Option<()> {
        let text = match &operand.kind {
            Kind::Register(bank, role) => bank.named(*role, value, self.word)?.to_string(),
            Kind::Names(names) => match name_of(names, value)?.split('/').next()? {
                "#" => format!("#{value}"),
                name => name.to_owned(),
            },
            Kind::Integer(style, _) => match (style, operand.integer(self.word)?) {
                (Style::Signed, value) | (Style::Hex, value @ 0) => value.to_string(),
                (Style::Hex, value) => format!("{value:#x}"),
                (Style::Custom(print), value) => print(value),
            },
            Kind::Float { places: Some(places) } => {
                format!("{:.places$}", f64::from_bits(value as u64))
            }
            Kind::Float { places: None } => format!("{:?}", f64::from_bits(value as u64)),
            Kind::Label { .. } => self.label.map_or_else(|| format!("#{value}"), str::to_owned),
            Kind::Tile => value.to_string(),
            Kind::Tiles => super::za::print_tiles(value),
            Kind::Offsets(count) => match count.value(self.word)? {
                1 => value.to_string(),
                count => format!("{value}:{}", value + count - 1),
            },
            Kind::Groups => format!(", vgx{value}"),
        };
        self.text.push_str(&text);
        Some(())
    }
}

//! Syntax templates, such as `<zdn>.<T>, <pg>/m, #<imm>(, lsl #<8*sh>)`.
//!
//! docs/instructions.md has the notation. One parsed template serves the printer, the assembler,
//! the typed operands and the decoder, which takes its register numbers from it.

use svesim_lanes::vector::{low_mask, sign_extend};

use super::codecs::NAMES;
use super::expr::Expr;
use super::operand::{NamedRegister, Register};
use super::row::Clause;
use super::scope::{Scope, leading_word};

pub(super) enum Node {
    Text(&'static str),
    Operand(Operand),
    /// Left out when every operand in it has its default.
    Optional(Vec<Node>),
    List(List),
}

pub(super) struct List {
    pub first: Operand,
    pub suffix: Vec<Node>,
    pub count: Expr,
    pub stride: i64,
    /// Whether a single register is printed with no braces.
    pub may_be_bare: bool,
}

pub(super) struct Operand {
    pub kind: Kind,
    pub value: Expr,
    pub default: i64,
}

pub(super) enum Kind {
    Register(Bank, Role),
    Names(&'static str),
    /// With a width in bits, the signed and the unsigned spelling are both accepted.
    Integer(Style, Option<Expr>),
    /// The value is the bits of an `f64`.
    Float {
        places: Option<usize>,
    },
    /// An offset from the pc, both rounded down to a multiple of this many bytes.
    Label {
        granule: u64,
    },
    /// The number in a tile's name.
    Tile,
    /// A list of tiles in braces, by its mask.
    Tiles,
    /// The first of so many slices or ZA vectors. Several are a range: `4:7`.
    Offsets(Expr),
    /// `, vgx2` or `, vgx4`, which a line may leave to its list of registers.
    Groups,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Signed,
    Hex,
    Custom(fn(i64) -> String),
}

pub(super) enum Bank {
    /// W or X as `wide` is 0 or 1. Number 31 is the stack pointer or else the zero register.
    General {
        wide: Expr,
        sp: bool,
    },
    /// B, H, S, D or Q, by the logarithm of its bytes.
    Scalar(Expr),
    V,
    Z,
    P,
    Counter,
}

/// The places in an `Op` that a register fills, which its field's name decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    D,
    Dn,
    Dm,
    Da,
    N,
    M,
    A,
    G,
    Other,
}

impl Role {
    fn of(expr: &str) -> Role {
        let name = leading_word(expr.trim_start_matches(|c: char| !c.is_ascii_alphabetic()));
        match name.get(1..).unwrap_or("") {
            "d" | "t" => Role::D,
            "dn" => Role::Dn,
            "dm" => Role::Dm,
            "da" => Role::Da,
            "n" => Role::N,
            "m" => Role::M,
            "a" | "k" | "t2" => Role::A,
            "g" | "v" => Role::G,
            _ => Role::Other,
        }
    }
}

impl Bank {
    pub fn registers(&self) -> i64 {
        if matches!(self, Bank::P | Bank::Counter) { 16 } else { 32 }
    }

    /// Register `number`, before any suffix. `None` for a scalar of no size.
    pub fn named(&self, role: Role, number: i64, word: u32) -> Option<NamedRegister> {
        let n = number as u8;
        let (register, log2) = match self {
            Bank::General { wide, sp } => {
                let register = match (n, sp) {
                    (31, false) => Register::Zero,
                    (31, true) => Register::Sp,
                    _ => Register::X(n),
                };
                (register, Some(2 + i64::from(wide.holds(word))))
            }
            Bank::Scalar(size) => (Register::V(n), Some(size.value(word)?)),
            Bank::V => (Register::V(n), None),
            Bank::Z => (Register::Z(n), None),
            Bank::P => (Register::P(n), None),
            Bank::Counter => (Register::Counter(n), None),
        };
        let size = match log2 {
            Some(log2) => Some(crate::op::element_size(log2)?),
            None => None,
        };
        let (is_scalar, lanes, predication) = (size.is_some(), None, None);
        Some(NamedRegister {
            register,
            size,
            is_scalar,
            lanes,
            predication,
            in_address: false,
            role,
        })
    }
}

impl Operand {
    /// The value of an integer, cut to its width and with the sign that its style shows.
    pub fn integer(&self, word: u32) -> Option<i64> {
        let value = self.value.value(word)?;
        let Kind::Integer(style, Some(bits)) = &self.kind else { return Some(value) };
        let bits = bits.value(word)? as u32;
        Some(match style {
            Style::Signed => sign_extend(value as u64, bits),
            Style::Hex | Style::Custom(_) => value & low_mask(bits) as i64,
        })
    }
}

impl List {
    /// The numbers of its registers.
    pub fn members(&self, word: u32) -> Option<impl Iterator<Item = i64>> {
        let Kind::Register(bank, _) = &self.first.kind else { return None };
        let (first, count) = (self.first.value.value(word)?, self.count.value(word)?);
        Some((0..count).map(move |index| (first + index * self.stride) % bank.registers()))
    }
}

/// Whether an optional part has an operand that is not its default.
pub(super) fn is_needed(optional: &[Node], word: u32) -> bool {
    let mut needed = false;
    each_operand(optional, &mut |it| needed |= it.value.value(word) != Some(it.default));
    needed
}

/// How a list of names spells `value`: its synonyms, `#` for a number, or `None` if reserved.
pub(super) fn name_of(names: &'static str, value: i64) -> Option<&'static str> {
    let listed = names.split('|').nth(usize::try_from(value).ok()?);
    listed.or(names.contains('#').then_some("#")).filter(|name| *name != "-")
}

/// Calls `visit` on each operand, in order.
pub(super) fn each_operand<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Operand)) {
    for node in nodes {
        match node {
            Node::Text(_) => {}
            Node::Operand(operand) => visit(operand),
            Node::Optional(inner) => each_operand(inner, visit),
            Node::List(list) => {
                visit(&list.first);
                each_operand(&list.suffix, visit);
            }
        }
    }
}

pub(super) fn parse(scope: &Scope, template: &'static str) -> Vec<Node> {
    let mut rest = template;
    let nodes = sequence(scope, &mut rest);
    assert!(rest.is_empty(), "`{template}` has `{rest}` left over");
    nodes
}

fn sequence(scope: &Scope, rest: &mut &'static str) -> Vec<Node> {
    let mut nodes = Vec::new();
    loop {
        let ends = [rest.find(['<', '(', ')']), rest.find("{<")];
        let (text, tail) = rest.split_at(ends.into_iter().flatten().min().unwrap_or(rest.len()));
        if !text.is_empty() {
            nodes.push(Node::Text(text));
        }
        *rest = tail;
        nodes.push(match tail.bytes().next() {
            Some(b'<') => Node::Operand(operand(scope, enclosed(rest, '>'))),
            Some(b'{') => Node::List(list(scope, enclosed(rest, '}'))),
            Some(b'(') => {
                *rest = &tail[1..];
                let inner = sequence(scope, rest);
                *rest = rest.strip_prefix(')').unwrap_or_else(|| panic!("`{tail}` lacks a `)`"));
                Node::Optional(inner)
            }
            _ => return nodes,
        });
    }
}

fn enclosed(rest: &mut &'static str, close: char) -> &'static str {
    let parts = rest[1..].split_once(close);
    let (inside, tail) = parts.unwrap_or_else(|| panic!("`{rest}` lacks a `{close}`"));
    *rest = tail;
    inside
}

fn list(scope: &Scope, text: &'static str) -> List {
    let may_be_bare = text.ends_with(" or bare");
    let text = text.trim_end_matches(" or bare");
    let (mut element, count) = text.split_once(" * ").unwrap_or((text, "1"));
    let (count, stride) = count.split_once(" by ").unwrap_or((count, "1"));
    List {
        first: operand(scope, enclosed(&mut element, '>')),
        suffix: parse(scope, element),
        count: scope.parse(count),
        stride: stride.parse().expect("a list's stride is a number"),
        may_be_bare,
    }
}

fn operand(scope: &Scope, text: &'static str) -> Operand {
    let (text, default) = text.split_once(" ?").unwrap_or((text, "0"));
    let (kind, value) = match text.split_once(' ') {
        Some(parts) => parts,
        None if text == "T" => ("t", "size"),
        None if text == "A" => ("arrangement", "size:q"),
        None if text.starts_with(['z', 'p', 'v']) && Role::of(text) != Role::Other => {
            (&text[..1], text)
        }
        None => ("int", text),
    };
    Operand {
        kind: kind_named(scope, kind, Role::of(value)),
        value: scope.parse(value),
        default: default.parse().expect("a default is a number"),
    }
}

fn kind_named(scope: &Scope, kind: &'static str, role: Role) -> Kind {
    let (name, parameter) = match kind.strip_suffix(')').and_then(|kind| kind.split_once('(')) {
        Some((name, parameter)) => (name, Some(parameter)),
        None => (kind, None),
    };
    let general = |wide, sp| Kind::Register(Bank::General { wide: scope.parse(wide), sp }, role);
    let scalar = |size| Kind::Register(Bank::Scalar(scope.parse(size)), role);
    let integer = |style| Kind::Integer(style, parameter.map(|bits| scope.parse(bits)));
    match name {
        "w" | "wsp" => general("0", name == "wsp"),
        "x" | "xsp" => general("1", name == "xsp"),
        "r" | "rsp" => general(parameter.unwrap_or("sf"), name == "rsp"),
        "b" => scalar("0"),
        "h" => scalar("1"),
        "s" => scalar("2"),
        "d" => scalar("3"),
        "q" => scalar("4"),
        "f" => scalar(parameter.unwrap_or("size")),
        "v" => Kind::Register(Bank::V, role),
        "z" => Kind::Register(Bank::Z, role),
        "p" => Kind::Register(Bank::P, role),
        "counter" => Kind::Register(Bank::Counter, role),
        "int" => integer(Style::Signed),
        "hex" => integer(Style::Hex),
        "float" => Kind::Float { places: parameter.and_then(|places| places.parse().ok()) },
        "label" => Kind::Label { granule: 1 },
        "page" => Kind::Label { granule: 4096 },
        "tile" => Kind::Tile,
        "tiles" => Kind::Tiles,
        "offsets" => Kind::Offsets(scope.parse(parameter.unwrap_or("1"))),
        "groups" => Kind::Groups,
        _ if name.contains('|') => Kind::Names(name),
        _ => {
            let own = scope.clauses.iter().find_map(|clause| match *clause {
                Clause::Names(known, names) if known == name => Some(Kind::Names(names)),
                Clause::Format(known, print) if known == name => {
                    Some(integer(Style::Custom(print)))
                }
                _ => None,
            });
            let shared = NAMES.iter().find(|(known, _)| *known == name);
            own.or(shared.map(|(_, names)| Kind::Names(names)))
                .unwrap_or_else(|| panic!("no operand kind `{name}`"))
        }
    }
}

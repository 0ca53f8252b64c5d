//! Signatures that run out of registers, and the attributes that change how a frame is laid out.

use crate::Dice;
use crate::shared::{Element, Shape, Type};

/// How a value of some type is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// As it is, with this attribute or none.
    Direct(&'static str),
    /// An array of so many: a homogeneous aggregate, or a tuple.
    Array(u32),
    /// A pointer to the caller's stack, which the callee reads and writes.
    Pointer,
    ByVal,
}

#[derive(Clone, Copy)]
pub struct Param {
    pub ty: Type,
    pub passing: Passing,
}

impl Param {
    /// The type, without attributes.
    pub fn passed_type(&self) -> String {
        match self.passing {
            Passing::Direct(_) => self.ty.to_string(),
            Passing::Array(count) => format!("[{count} x {}]", self.ty),
            Passing::Pointer | Passing::ByVal => "ptr".into(),
        }
    }

    /// As an argument or a parameter.
    pub fn spelt(&self) -> String {
        match self.passing {
            Passing::Direct(attribute) => format!("{} {attribute}", self.ty).trim_end().into(),
            Passing::ByVal => format!("ptr byval({}) align {}", self.ty, self.ty.align().max(8)),
            _ => self.passed_type(),
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.passing, Passing::Pointer | Passing::ByVal)
    }
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    /// With a space after it, unless it is empty.
    pub convention: &'static str,
    pub params: Vec<Param>,
    pub result: Option<Param>,
    /// The attributes that a call repeats, each after a space.
    pub interface: String,
}

/// A register file, or the part of one that a family of types uses.
#[derive(Clone, Copy)]
enum File {
    X,
    Float,
    Neon,
    Z,
    P,
}

fn type_in(dice: &mut Dice, file: File) -> Type {
    let float = dice.pick(&[Element::Half, Element::Float, Element::Double, Element::Double]);
    let int = Element::Int(dice.pick(&[8, 16, 32, 64]));
    let element = dice.pick(&[int, int, float]);
    let full = 128 / element.bits();
    match file {
        File::X => Type::int(dice.pick(&[1, 8, 16, 32, 32, 64, 64, 64, 128])),
        File::Float => float.scalar(),
        File::Neon => {
            Shape::Fixed(dice.pick(&[full, full, (full / 2).max(2), 2 * full])).of(element)
        }
        File::Z => {
            let lanes = dice.weighted(&[(8, full), (1, (full / 2).max(2)), (1, 2 * full)]);
            Shape::Scalable(lanes).of(element)
        }
        // llc can keep no other predicate in memory.
        File::P => Shape::Scalable(16).of(Element::Int(1)),
    }
}

fn files(scalable: bool) -> &'static [File] {
    &[File::X, File::Float, File::Neon, File::Z, File::Z, File::P][..if scalable { 6 } else { 3 }]
}

pub fn any_type(dice: &mut Dice, scalable: bool) -> Type {
    let file = dice.pick(files(scalable));
    type_in(dice, file)
}

fn by_value(dice: &mut Dice, ty: Type) -> Param {
    let fills_register = !ty.is_vector() && ty.bits() > 8 || ty.lanes() * ty.bits() == 128;
    let passing = match dice.below(10) {
        0 if fills_register => Passing::Array(dice.within(2..=4)),
        1..=6 if !ty.is_vector() && ty.element.is_int() && ty.bits() < 32 => {
            Passing::Direct(dice.pick(&["zeroext", "signext"]))
        }
        _ => Passing::Direct(""),
    };
    Param { ty, passing }
}

impl Signature {
    /// `is_inner` allows pointers, which only a caller in the program can supply. `crowding` is the
    /// chance of more parameters than a register file holds.
    pub fn random(
        dice: &mut Dice,
        name: String,
        scalable: bool,
        is_inner: bool,
        crowding: u32,
    ) -> Self {
        let scalable = scalable && dice.percent(70);
        let (favourite, crowded) = (dice.pick(files(scalable)), dice.percent(crowding));
        let count = if crowded { dice.within(8..=13) } else { dice.within(1..=4) };
        let mut params = Vec::new();
        for _ in 0..count {
            let ty =
                if dice.percent(70) { type_in(dice, favourite) } else { any_type(dice, scalable) };
            params.push(match dice.below(16) {
                0 if is_inner && ty != Type::I1 => Param { ty, passing: Passing::Pointer },
                1 if is_inner && ty != Type::I1 && !ty.shape.is_scalable() => {
                    Param { ty, passing: Passing::ByVal }
                }
                _ => by_value(dice, ty),
            });
        }
        let returned = any_type(dice, scalable);
        let result = dice.percent(85).then(|| by_value(dice, returned));
        let convention = dice.weighted(&[
            (20, ""),
            (3, "fastcc "),
            (2, "aarch64_vector_pcs "),
            (2 * u32::from(scalable), "aarch64_sve_vector_pcs "),
            (u32::from(!scalable), "preserve_mostcc "),
            (u32::from(!scalable), "preserve_allcc "),
        ]);
        Self { name, convention, params, result, interface: String::new() }
    }

    /// Whether it passes scalable values, or keeps the registers that hold them.
    pub fn is_scalable(&self) -> bool {
        self.convention.contains("sve")
            || self.params.iter().chain(&self.result).any(|it| it.ty.shape.is_scalable())
    }

    /// The digest decides branches and sizes, so no poison may come in from outside.
    pub fn definition(&self, is_external: bool, attributes: &str, body: &str) -> String {
        let (linkage, defined) = if is_external { ("", " noundef") } else { ("internal ", "") };
        let params = self.params.iter().enumerate();
        let params =
            Vec::from_iter(params.map(|(at, it)| format!("{}{defined} %a{at}", it.spelt())));
        format!(
            "\ndefine {linkage}{}({}){attributes} {{\n{body}\n}}\n",
            self.head(),
            params.join(", ")
        )
    }

    pub fn declaration(&self) -> String {
        let params = Vec::from_iter(self.params.iter().map(Param::spelt));
        let defined = if self.result.is_some() { "noundef " } else { "" };
        let head = format!("{}{defined}{}", self.convention, &self.head()[self.convention.len()..]);
        format!("\ndeclare {head}({}) nounwind{}\n", params.join(", "), self.interface)
    }

    /// From the convention to the name, as both a definition and a call spell it.
    pub fn head(&self) -> String {
        let result = match self.result {
            None => "void".into(),
            Some(Param { ty, passing: Passing::Direct(attribute) }) => format!("{attribute} {ty}"),
            Some(result) => result.passed_type(),
        };
        format!("{}{} @{}", self.convention, result.trim_start(), self.name)
    }
}

/// What follows a definition's parameters. `guarding` is the chance of a protector, and that of probes.
/// `more` has further chances, each of one of some other attributes.
pub fn frame_attributes(dice: &mut Dice, guarding: u32, more: &[(u32, &[&str])]) -> String {
    let choices: [(u32, &[&str]); 8] = [
        (70, &["nounwind"]),
        (25, &["uwtable", "uwtable(sync)"]),
        (guarding, &["ssp", "sspstrong", "sspreq"]),
        (15, &["optsize", "minsize optsize"]),
        (45, &[r#""frame-pointer"="all""#, r#""frame-pointer"="non-leaf""#]),
        (guarding, &[r#""probe-stack"="inline-asm""#]),
        (5, &[r#""stackrealign""#]),
        (8, &[r#""sign-return-address"="all""#, r#""sign-return-address"="non-leaf""#]),
    ];
    let mut text = " noinline".to_owned();
    for &(chance, options) in choices.iter().chain(more) {
        if dice.percent(chance) {
            text.extend([" ", dice.pick(options)]);
        }
    }
    text
}

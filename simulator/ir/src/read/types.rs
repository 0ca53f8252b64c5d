//! Types. A typed pointer such as `i8*` is read as `ptr`, as LLVM does.

use std::sync::Arc;

use super::{Kind, MAX_DEPTH, Pos, Reader, Result};
use crate::{FloatKind, StructType, TargetType, Type};

const MAX_INT_BITS: u32 = 1 << 23;

/// A name for anything but a struct is replaced by its type, so names built on names could grow exponentially.
const MAX_ALIAS_NODES: u64 = 4096;

/// A named type is read at its first use, which may come before its definition.
pub(super) enum NamedType {
    Unread(Pos),
    Reading,
    Read { ty: Type, end: Pos },
}

fn int_width(word: &str) -> Option<&str> {
    word.strip_prefix(['i', 'b'])
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn starts_type(word: &str) -> bool {
    matches!(word, "void" | "ptr" | "label" | "metadata" | "token" | "target")
        || int_width(word).is_some()
        || FloatKind::from_name(word).is_some()
}

impl Reader<'_> {
    /// The type of a value: anything but `void`.
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.pos;
        match self.result_type()? {
            Type::Void => Err(self.error_at(start, "void is allowed only as a result type")),
            ty => Ok(ty),
        }
    }

    /// Any type. It stops before the parameters of a function type.
    pub(super) fn result_type(&mut self) -> Result<Type> {
        let start = self.pos;
        let mut ty = self.base_type()?;
        loop {
            let before = self.pos;
            let function = self.kind() == Kind::LParen;
            if function {
                self.skip_parentheses()?;
            }
            if !self.at_pointer_suffix(self.pos) {
                self.pos = before;
                return Ok(ty);
            }
            if !function
                && matches!(self.text_at(start), "ptr" | "void" | "label")
                && before == start + 1
            {
                return Err(self.error_at(start, format!("'{ty}*' is not a type; write 'ptr'")));
            }
            ty = Type::Ptr(self.address_space()?);
            self.expect("*")?;
        }
    }

    fn at_pointer_suffix(&self, pos: Pos) -> bool {
        self.token(pos).kind == Kind::Star || self.text_at(pos) == "addrspace"
    }

    fn base_type(&mut self) -> Result<Type> {
        let start = self.pos;
        match self.kind() {
            Kind::Word => self.word_type(),
            Kind::Local => {
                self.pos += 1;
                // What a typed pointer points to is dropped, and may be the struct that is being read.
                if self.at_pointer_suffix(self.pos)
                    && self.named_types.contains_key(&self.name_at(start))
                {
                    return Ok(Type::I8);
                }
                Ok(self.named_type(start)?.0)
            }
            _ if self.at_struct() => self.struct_type(None),
            Kind::Less => self.nested(Self::vector_type),
            Kind::LBracket => {
                self.pos += 1;
                let len = self.count_and_x("an array length")?;
                let elem = self.member_type()?;
                self.expect("]")?;
                Ok(Type::array(elem, len))
            }
            _ => Err(self.expected("a type")),
        }
    }

    fn word_type(&mut self) -> Result<Type> {
        let word = self.text();
        if let Some(digits) = int_width(word) {
            let bits = digits.parse().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits));
            let bits = bits.ok_or_else(|| {
                self.error_at(self.pos, format!("an integer has 1 to {MAX_INT_BITS} bits"))
            })?;
            self.pos += 1;
            return Ok(if word.starts_with('b') { Type::Byte(bits) } else { Type::Int(bits) });
        }
        if self.eat_word("ptr") {
            return Ok(Type::Ptr(self.address_space()?));
        }
        if self.eat_word("target") {
            return self.parenthesized(Self::target_type);
        }
        let lookup = |word| match word {
            "void" => Some(Type::Void),
            "label" => Some(Type::Label),
            "metadata" => Some(Type::Metadata),
            "token" => Some(Type::Token),
            _ => FloatKind::from_name(word).map(Type::Float),
        };
        self.eat_keyword(lookup).ok_or_else(|| self.expected("a type"))
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.parenthesized(|reader| {
            // The data layout's symbolic spaces are all 0 on AArch64.
            let lookup = |text: &str| match text {
                "\"A\"" | "\"G\"" | "\"P\"" => Some(0),
                _ => text.parse().ok().filter(|space| *space < 1 << 24),
            };
            reader.eat_keyword(lookup).ok_or_else(|| reader.expected("an address space"))
        })
    }

    /// `4 x`, which may be written `4x`.
    fn count_and_x<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        if let Some(count) = self.eat_keyword(|text| text.strip_suffix('x')?.parse().ok()) {
            return Ok(count);
        }
        let count = self.number(what)?;
        self.expect("x")?;
        Ok(count)
    }

    fn vector_type(&mut self) -> Result<Type> {
        self.expect("<")?;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect("x")?;
        }
        let count = self.pos;
        let lanes = self.count_and_x("a number of lanes")?;
        if lanes == 0 {
            return Err(self.error_at(count, "a vector needs at least one lane"));
        }
        let start = self.pos;
        let elem = self.ty()?;
        if !matches!(elem, Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_)) {
            return Err(self.error_at(start, format!("a vector cannot hold {elem}")));
        }
        self.expect(">")?;
        let elem =
            self.lane_types.entry(elem).or_insert_with_key(|elem| Arc::new(elem.clone())).clone();
        Ok(Type::Vector { elem, lanes, scalable })
    }

    /// A type inside another. Named types can nest deeper than the text does, so the depth is measured too.
    fn member_type(&mut self) -> Result<Type> {
        let start = self.pos;
        let ty = self.nested(Self::ty)?;
        if matches!(ty, Type::Label | Type::Metadata) {
            return Err(self.error_at(start, format!("an aggregate cannot hold {ty}")));
        }
        if ty.extent().depth >= MAX_DEPTH {
            return Err(self.too_deep(start));
        }
        Ok(ty)
    }

    fn at_struct(&self) -> bool {
        self.kind() == Kind::LBrace || (self.kind() == Kind::Less && self.peek(1) == Kind::LBrace)
    }

    fn struct_type(&mut self, name: Option<String>) -> Result<Type> {
        let packed = self.eat(Kind::Less);
        self.expect("{")?;
        let fields = self.list("}", Self::member_type)?;
        if packed {
            self.expect(">")?;
        }
        Ok(Type::Struct(Arc::new(StructType::laid_out(
            name,
            Some(fields),
            packed,
            &self.module.layout,
        ))))
    }

    fn target_type(&mut self) -> Result<Type> {
        let start = self.pos;
        let mut target = TargetType { name: self.string()?, types: Vec::new(), ints: Vec::new() };
        while self.eat(Kind::Comma) {
            if self.kind() == Kind::Number || !target.ints.is_empty() {
                target.ints.push(self.number("an integer")?);
            } else if self.eat_word("void") {
                target.types.push(Type::Void);
            } else {
                target.types.push(self.member_type()?);
            }
        }
        let ty = Type::Target(Arc::new(target));
        if ty.is_svcount() && ty != Type::svcount() {
            return Err(self.error_at(start, "aarch64.svcount takes no parameters"));
        }
        Ok(ty)
    }

    /// The type named by the token at `pos`, and where its definition ends.
    pub(super) fn named_type(&mut self, pos: Pos) -> Result<(Type, Pos)> {
        let name = self.name_at(pos);
        let body = match self.named_types.get(&name) {
            Some(NamedType::Read { ty, end }) => return Ok((ty.clone(), *end)),
            Some(NamedType::Unread(body)) => *body,
            Some(NamedType::Reading) => {
                return Err(
                    self.error_at(pos, format!("type {} contains itself", self.text_at(pos)))
                );
            }
            None => {
                return Err(self.error_at(
                    pos,
                    format!("expected a type, but no type is named {}", self.text_at(pos)),
                ));
            }
        };
        self.named_types.insert(name.clone(), NamedType::Reading);
        let resume = std::mem::replace(&mut self.pos, body);
        let ty = if self.eat_word("opaque") {
            Type::Struct(Arc::new(StructType::new(Some(name.to_string()), None, false)))
        } else if self.at_struct() {
            self.struct_type(Some(name.to_string()))?
        } else {
            self.nested(Self::ty)?
        };
        if ty.extent().nodes > MAX_ALIAS_NODES {
            return Err(self.error_at(
                body,
                format!("this type has more than {MAX_ALIAS_NODES} parts; name a struct instead"),
            ));
        }
        let end = std::mem::replace(&mut self.pos, resume);
        self.named_types.insert(name, NamedType::Read { ty: ty.clone(), end });
        Ok((ty, end))
    }
}

//! The instructions that become [`Op::Other`]: exceptions, atomics, variadic arguments and computed branches.
//!
//! Their syntax and operand types are checked here. What lies between the operands is kept as text.

use super::{Kind, Pos, Reader, Result};
use crate::verify::rules;
use crate::{Op, Piece, Type};

/// The first [`TERMINATORS`] of them end a block.
pub(super) const OTHER_OPCODES: [&str; 14] = [
    "invoke",
    "callbr",
    "indirectbr",
    "resume",
    "catchswitch",
    "catchret",
    "cleanupret",
    "landingpad",
    "catchpad",
    "cleanuppad",
    "cmpxchg",
    "atomicrmw",
    "fence",
    "va_arg",
];
const TERMINATORS: usize = 7;

/// Reads operands, and keeps the tokens between them as text.
struct Recorder<'r, 't> {
    reader: &'r mut Reader<'t>,
    pieces: Vec<Piece>,
    /// The first token that no piece holds yet.
    mark: Pos,
}

impl<'t> Reader<'t> {
    /// What follows the opcode at `start`.
    pub(super) fn other(&mut self, start: Pos) -> Result<(Op, Type)> {
        let Some(index) = OTHER_OPCODES.iter().position(|opcode| *opcode == self.text_at(start))
        else {
            self.pos = start;
            return Err(self.expected("an instruction"));
        };
        let opcode = OTHER_OPCODES[index];
        let (call, result) =
            if matches!(opcode, "invoke" | "callbr") { Some(self.call(None)?) } else { None }
                .unzip();
        let mut recorder = self.recorder();
        let ty = recorder.operands(opcode)?;
        Ok((
            Op::Other { opcode, terminator: index < TERMINATORS, call, pieces: recorder.finish() },
            result.unwrap_or(ty),
        ))
    }

    /// An `alloca` that is `inalloca` or `swifterror`.
    pub(super) fn special_alloca(&mut self) -> Result<(Op, Type)> {
        let mut recorder = self.recorder();
        recorder.reader.eat_word("inalloca");
        recorder.reader.eat_word("swifterror");
        recorder.reader.ty()?;
        if recorder.reader.text_at(recorder.reader.pos + 1) != "align"
            && recorder.reader.eat_operand_comma()
        {
            recorder.typed_value()?;
        }
        recorder.reader.optional_alignment()?;
        Ok((
            Op::Other {
                opcode: "alloca",
                terminator: false,
                call: None,
                pieces: recorder.finish(),
            },
            Type::PTR,
        ))
    }

    fn recorder(&mut self) -> Recorder<'_, 't> {
        Recorder { mark: self.pos, pieces: Vec::new(), reader: self }
    }
}

impl Recorder<'_, '_> {
    /// Returns the result type.
    fn operands(&mut self, opcode: &str) -> Result<Type> {
        match opcode {
            "invoke" => {
                self.label_after("to")?;
                self.label_after("unwind")?;
            }
            "callbr" => {
                self.label_after("to")?;
                self.bracketed(Self::label)?;
            }
            "indirectbr" => {
                self.pointer()?;
                self.bracketed(Self::label)?;
            }
            "resume" => drop(self.typed_value()?),
            "catchswitch" => {
                self.token_after("within")?;
                self.bracketed(Self::label)?;
                self.unwind()?;
                return Ok(Type::Token);
            }
            "catchret" => {
                self.token_after("from")?;
                self.label_after("to")?;
            }
            "cleanupret" => {
                self.token_after("from")?;
                self.unwind()?;
            }
            "catchpad" | "cleanuppad" => {
                self.token_after("within")?;
                self.bracketed(|recorder| recorder.typed_value().map(drop))?;
                return Ok(Type::Token);
            }
            "landingpad" => {
                let ty = self.reader.ty()?;
                self.reader.eat_word("cleanup");
                while self.reader.eat_word("catch") || self.reader.eat_word("filter") {
                    self.reader.typed_constant()?;
                }
                return Ok(ty);
            }
            "cmpxchg" => return self.cmpxchg(),
            "atomicrmw" => {
                self.reader.eat_word("volatile");
                self.reader.eat_word("elementwise");
                self.reader.expect_kind(Kind::Word, "an atomic operation")?;
                self.pointer()?;
                let ty = self.typed_value()?;
                self.reader.atomic()?;
                self.reader.optional_alignment()?;
                return Ok(ty);
            }
            "va_arg" => {
                self.typed_value()?;
                self.reader.expect(",")?;
                return self.reader.ty();
            }
            _ => drop(self.reader.atomic()?),
        }
        Ok(Type::Void)
    }

    fn cmpxchg(&mut self) -> Result<Type> {
        self.reader.eat_word("weak");
        self.reader.eat_word("volatile");
        self.pointer()?;
        let ty = self.typed_value()?;
        self.reader.expect(",")?;
        self.reader.expect_type(&ty)?;
        self.value(&ty)?;
        // One ordering for success and one for failure.
        self.reader.atomic()?;
        self.reader.atomic()?;
        self.reader.optional_alignment()?;
        Ok(Type::structure(vec![ty, Type::I1]))
    }

    /// Keeps the text since the last operand, with a space before it unless it starts with closing punctuation.
    fn flush(&mut self, before_operand: bool) {
        let text = self.reader.spelling(self.mark);
        let lead = if text.is_empty() || text.starts_with([',', ']']) { "" } else { " " };
        let trail = if before_operand { " " } else { "" };
        self.pieces.push(Piece::Text(format!("{lead}{text}{trail}")));
    }

    fn finish(mut self) -> Vec<Piece> {
        self.flush(false);
        self.pieces
    }

    fn value(&mut self, ty: &Type) -> Result<()> {
        self.flush(true);
        self.pieces.push(Piece::Value(self.reader.value(ty)?));
        self.mark = self.reader.pos;
        Ok(())
    }

    fn typed_value(&mut self) -> Result<Type> {
        let ty = self.reader.ty()?;
        self.value(&ty)?;
        Ok(ty)
    }

    /// A pointer and the comma after it.
    fn pointer(&mut self) -> Result<()> {
        let start = self.reader.pos;
        let ty = self.typed_value()?;
        self.reader.rule(start, rules::pointer(&ty))?;
        self.reader.expect(",")
    }

    fn token_after(&mut self, word: &str) -> Result<()> {
        self.reader.expect(word)?;
        self.value(&Type::Token)
    }

    fn label(&mut self) -> Result<()> {
        self.reader.expect("label")?;
        self.flush(true);
        self.pieces.push(Piece::Block(self.reader.block_name()?));
        self.mark = self.reader.pos;
        Ok(())
    }

    fn label_after(&mut self, word: &str) -> Result<()> {
        self.reader.expect(word)?;
        self.label()
    }

    fn unwind(&mut self) -> Result<()> {
        self.reader.expect("unwind")?;
        if self.reader.eat_word("to") { self.reader.expect("caller") } else { self.label() }
    }

    fn bracketed(&mut self, item: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        self.reader.expect("[")?;
        let mut more = self.reader.kind() != Kind::RBracket;
        while more {
            item(self)?;
            more = self.reader.eat(Kind::Comma);
        }
        self.reader.expect("]")
    }
}

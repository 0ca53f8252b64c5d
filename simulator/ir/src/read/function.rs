//! Function headers and bodies.

use super::locals::Definition;
use super::{Kind, Pos, Reader, Result};
use crate::{Block, BlockId, Function, Inst, InstId, Linkage, Op, Param, Piece, Type, UNREAD};

const LATEST_LLVM: u32 = 23;

impl Reader<'_> {
    pub(super) fn function(&mut self) -> Result<Function> {
        let location = self.location();
        let defined = self.take() == "define";
        let leading = if defined { Vec::new() } else { self.attachments()? };
        let mut function = self.header(true)?;
        function.location = location;
        function.metadata = if defined { self.attachments()? } else { leading };
        if defined {
            let (start, uses) = (self.pos, self.uses.len());
            if let Err(error) = self.body(&mut function) {
                self.uses.truncate(uses);
                return self.unread_body(function, start).ok_or(error);
            }
        }
        self.resolve_locals(&mut function)?;
        Ok(function)
    }

    /// In a file that says that it comes from a later LLVM than we know, a body that cannot be read
    /// is kept as text, so that the other functions can run. Elsewhere it is more likely a mistake.
    fn unread_body(&mut self, mut function: Function, start: Pos) -> Option<Function> {
        let release = |pos| {
            let version = self.text_at(pos).split_once("clang version ")?.1;
            version.split('.').next()?.parse::<u32>().ok()
        };
        let is_later =
            |pos| self.token(pos).kind == Kind::String && release(pos) > Some(LATEST_LLVM);
        (start..self.tokens.len()).rev().any(is_later).then_some(())?;
        let mut depth = 0;
        self.pos = (start..self.tokens.len()).find(|&pos| {
            let kind = self.token(pos).kind;
            depth += i64::from(kind == Kind::LBrace) - i64::from(kind == Kind::RBrace);
            depth <= 0
        })?;
        (self.pos > start && self.kind() == Kind::RBrace).then_some(())?;
        let pieces = vec![Piece::Text(self.spelling(start + 1))];
        (self.pos, self.locals) = (self.pos + 1, Default::default());
        let op = Op::Other { opcode: UNREAD, terminator: true, call: None, pieces };
        function.insts = vec![Inst { location: function.location, ..Inst::new(op, Type::Void) }];
        function.blocks =
            vec![Block { name: None, insts: vec![InstId(0)], location: function.location }];
        Some(function)
    }

    /// A header alone, whose name may be left out.
    pub(super) fn signature(mut self) -> Result<Function> {
        let location = self.location();
        let _ = self.eat_word("declare") || self.eat_word("define");
        let function = self.header(false)?;
        self.expect_kind(Kind::End, "the end of the signature")?;
        self.check_uses()?;
        Ok(Function { location, ..function })
    }

    fn header(&mut self, needs_name: bool) -> Result<Function> {
        let linkage = self.eat_keyword(Linkage::from_name).unwrap_or_default();
        let qualifiers = self.qualifiers()?;
        let calling_conv = self.calling_conv()?;
        let return_attributes = self.attributes()?;
        let return_type = self.result_type()?;
        let name = match self.eat(Kind::Global) {
            true => self.name_at(self.pos - 1),
            false if needs_name => return Err(self.expected("the name of a function")),
            false => "".into(),
        };
        let mut function = Function {
            linkage,
            qualifiers,
            calling_conv,
            return_attributes,
            ..Function::new(name, return_type)
        };
        self.expect("(")?;
        self.list(")", |reader| reader.param(&mut function))?;
        if matches!(self.text(), "unnamed_addr" | "local_unnamed_addr") {
            function.unnamed_addr = Some(self.take().into());
        }
        function.address_space = self.address_space()?;
        function.attributes = self.attributes()?;
        while matches!(
            self.text(),
            "section"
                | "partition"
                | "comdat"
                | "align"
                | "prefalign"
                | "gc"
                | "prefix"
                | "prologue"
                | "personality"
        ) {
            function.properties.push(self.property(&function.name)?);
        }
        Ok(function)
    }

    fn param(&mut self, function: &mut Function) -> Result<()> {
        if self.eat_ellipsis() {
            function.variadic = true;
            return Ok(());
        }
        let start = self.pos;
        let ty = self.ty()?;
        if ty == Type::Label {
            return Err(self.error_at(start, "a parameter cannot be a label"));
        }
        let attributes = self.attributes()?;
        let pos = self.pos;
        let written = self.eat(Kind::Local).then(|| &self.text_at(pos)[1..]);
        let name =
            self.define(written, pos, &ty, Definition::Param(function.params.len() as u32))?;
        function.params.push(Param { ty, name: Some(name), attributes });
        Ok(())
    }

    /// Takes the `...` that ends a parameter list.
    pub(super) fn eat_ellipsis(&mut self) -> bool {
        self.peek(1) == Kind::RParen && self.eat_word("...")
    }

    fn body(&mut self, function: &mut Function) -> Result<()> {
        self.expect("{")?;
        if self.kind() == Kind::RBrace {
            return Err(self.error_at(self.pos, "a function body needs at least one block"));
        }
        loop {
            self.block(function)?;
            while self.text() == "uselistorder" {
                self.skip_use_list_order()?;
            }
            if self.eat(Kind::RBrace) {
                function.insts.shrink_to_fit();
                return Ok(());
            }
            if self.kind() == Kind::End
                || matches!(self.text(), "define" | "declare" | "attributes")
            {
                return Err(self.expected("'}'"));
            }
        }
    }

    fn block(&mut self, function: &mut Function) -> Result<()> {
        let (start, location) = (self.pos, self.location());
        let written = self.eat(Kind::Label).then(|| self.text_at(start).trim_end_matches(':'));
        let name = self.define(
            written,
            start,
            &Type::Label,
            Definition::Block(BlockId(function.blocks.len() as u32)),
        )?;
        let first = function.insts.len() as u32;
        loop {
            if matches!(self.kind(), Kind::Label | Kind::RBrace) {
                return Err(self.error_at(
                    self.pos,
                    format!("block %{name} does not end in a terminator such as 'br' or 'ret'"),
                ));
            }
            let inst = self.statement(InstId(function.insts.len() as u32))?;
            let last = inst.op.is_terminator();
            function.insts.push(inst);
            if last {
                let insts = (first..function.insts.len() as u32).map(InstId).collect();
                function.blocks.push(Block { name: Some(name), insts, location });
                return Ok(());
            }
        }
    }

    /// An instruction with its debug records, name and metadata.
    fn statement(&mut self, id: InstId) -> Result<Inst> {
        let mut debug_records = Vec::new();
        while self.kind() == Kind::DebugRecord {
            debug_records.push(self.debug_record()?);
        }
        let (start, location) = (self.pos, self.location());
        let written = self.eat(Kind::Local).then(|| &self.text_at(start)[1..]);
        if written.is_some() {
            self.expect("=")?;
        }
        let mut inst = self.instruction()?;
        (inst.debug_records, inst.location) = (debug_records, location);
        while self.eat(Kind::Comma) {
            // Most instructions have one attachment at most, and a first push would make room for four.
            inst.metadata.reserve_exact(usize::from(inst.metadata.is_empty()));
            inst.metadata.push(self.attachment()?);
        }
        if inst.ty != Type::Void {
            inst.name = Some(self.define(written, start, &inst.ty, Definition::Inst(id))?);
        } else if written.is_some() {
            return Err(
                self.error_at(start, format!("this {} has no result to name", inst.op.opcode()))
            );
        }
        Ok(inst)
    }
}

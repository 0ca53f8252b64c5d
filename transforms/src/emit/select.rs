//! Walks the blocks, gives each instruction to its rule, and writes branches and phis.

use svesim_ir::{BlockId, Call, Inst, InstId, Op, Value};

use super::Result;
use super::calls::{Frame, callee};
use super::home::{File, Home, Kind, Reg};
use super::writer::{Writer, put};

/// How a message names an instruction.
pub(super) fn name(inst: &Inst) -> String {
    match &inst.op {
        Op::Call(call) => call.name().map_or("an indirect call".into(), |name| format!("`{name}`")),
        op => format!("`{}`", op.opcode()),
    }
}

/// Whether an intrinsic only informs the optimiser.
fn is_hint(name: &str) -> bool {
    matches!(name, "assume" | "donothing" | "sideeffect" | "prefetch" | "noalias.scope.decl")
        || name.starts_with("lifetime.")
        || name.starts_with("dbg.")
}

impl Writer<'_> {
    pub fn body(&mut self, order: &[BlockId], frame: &Frame) -> Result<()> {
        let function = self.function;
        let labels: Vec<_> = function.block_ids().map(|_| self.new_label()).collect();
        for &block in order {
            self.place(&labels[block.index()]);
            for (id, inst) in function.block_insts(block) {
                self.current = id;
                match inst.op.is_terminator() {
                    true => self.terminator(block, &labels, frame)?,
                    false => self.instruction(id, frame)?,
                }
                self.write_back()?;
            }
        }
        Ok(())
    }

    pub fn unsupported<T>(&self) -> Result<T> {
        let inst = &self.function[self.current];
        match inst.op.operands().first().filter(|_| !matches!(inst.op, Op::Call(_))) {
            Some(value) => Err(format!("{} on `{}`", name(inst), self.function.type_of(value))),
            None => Err(name(inst)),
        }
    }

    fn instruction(&mut self, id: InstId, frame: &Frame) -> Result<()> {
        let inst = &self.function[id];
        let on_vectors = inst.ty.is_scalable()
            || inst.op.operands().iter().any(|value| self.function.type_of(value).is_scalable());
        self.need(!on_vectors || self.target.has_sve(), "SVE")?;
        match &inst.op {
            Op::Phi(_) | Op::ExtractValue { .. } => Ok(()),
            Op::Freeze(value) => self.same_as(value),
            Op::Alloca { .. } => {
                let (offset, d) = (self.number(frame.allocas[&id]), self.result(File::X));
                put!(self, "add {d}, sp, {offset}");
                Ok(())
            }
            Op::Load { access, .. } | Op::Store { access, .. } if access.atomic.is_some() => {
                Err("an atomic access".into())
            }
            Op::Gep { source, base, indices } => self.gep(source, base, indices),
            Op::Call(call) => self.call_or_intrinsic(call, on_vectors),
            op if on_vectors => self.vector(op),
            op => self.scalar(op),
        }
    }

    fn call_or_intrinsic(&mut self, call: &Call, on_vectors: bool) -> Result<()> {
        if let Some((name, args)) = callee(call) {
            return self.call(call, name, args);
        }
        let Some(name) = call.intrinsic() else { return self.unsupported() };
        let args: Vec<_> = call.args.iter().map(|arg| &arg.value).collect();
        match name.strip_prefix("aarch64.sve.") {
            _ if is_hint(name) => Ok(()),
            Some(name) => self.sve_intrinsic(name, &args),
            None if on_vectors => self.vector_intrinsic(name, &args),
            None => self.scalar_intrinsic(name, &args),
        }
    }

    /// The result is the operand's register, read in another way.
    pub fn same_as(&mut self, value: &Value) -> Result<()> {
        let d = self.result(self.kind(value)?.file());
        self.fill(d, value)
    }

    fn terminator(&mut self, block: BlockId, labels: &[String], frame: &Frame) -> Result<()> {
        let mut edges = Vec::new();
        let last = match &self.function[self.current].op {
            Op::Ret(value) => return self.leave(value.as_ref(), frame),
            Op::Unreachable => {
                put!(self, "brk #1");
                return Ok(());
            }
            Op::Br(to) => *to,
            Op::CondBr { condition, if_true, if_false }
                if self.allocation.closed_loops.contains(&block) =>
            {
                self.set_phis(block, block)?;
                let (again, out) =
                    if *if_true == block { ("ne", if_false) } else { ("eq", if_true) };
                let (condition, label) = (self.x(condition)?, &labels[block.index()]);
                put!(self, "tst {condition}, #1", "b.{again} {label}");
                *out
            }
            Op::CondBr { condition, if_true, if_false } => {
                let (condition, label) = (self.x(condition)?, self.new_label());
                put!(self, "tst {condition}, #1", "b.eq {label}");
                edges.push((label, *if_false));
                *if_true
            }
            Op::Switch { value, default, cases } => {
                let (n, taken) = (self.extended(value, false)?, self.taken);
                for (case, to) in cases {
                    let case = self.extended(&Value::Const(case.clone()), false)?;
                    let label = self.new_label();
                    put!(self, "cmp {n}, {case}", "b.eq {label}");
                    edges.push((label, *to));
                    self.taken = taken;
                }
                *default
            }
            _ => return self.unsupported(),
        };
        self.edge(block, last, labels)?;
        for (label, to) in edges {
            self.place(&label);
            self.edge(block, to, labels)?;
        }
        Ok(())
    }

    fn edge(&mut self, from: BlockId, to: BlockId, labels: &[String]) -> Result<()> {
        self.set_phis(from, to)?;
        let label = &labels[to.index()];
        put!(self, "b {label}");
        Ok(())
    }

    /// Sets all the phis of `to` as if at once.
    fn set_phis(&mut self, from: BlockId, to: BlockId) -> Result<()> {
        let (mut moves, mut constants) = (Vec::<(Kind, Home, Home)>::new(), Vec::new());
        for (id, inst) in self.function.block_insts(to) {
            let Op::Phi(incoming) = &inst.op else { break };
            let value = incoming.iter().find(|(_, block)| *block == from);
            let (Some((value, _)), Some(home)) = (value, self.home(&Value::Inst(id))) else {
                return Err(name(inst));
            };
            match self.home(value) {
                Some(source) if source == home => {}
                Some(source) => moves.push((self.kind(value)?, home, source)),
                None => constants.push((home, value)),
            }
        }
        while let Some(&(kind, _, source)) = moves.first() {
            let is_read = |home| moves.iter().any(|&(_, _, source)| source == home);
            if let Some(ready) = moves.iter().position(|&(_, home, _)| !is_read(home)) {
                let (kind, home, source) = moves.remove(ready);
                self.copy(kind, home, source);
            } else {
                // Only cycles are left. This one unwinds before another needs register 1.
                moves[0].2 = Home::Reg(Reg(kind.file(), 1));
                self.copy(kind, moves[0].2, source);
            }
        }
        for (home, value) in constants {
            let kind = self.kind(value)?;
            let reg = if let Home::Reg(reg) = home { reg } else { Reg(kind.file(), 0) };
            self.fill(reg, value)?;
            self.copy(kind, home, Home::Reg(reg));
        }
        Ok(())
    }
}

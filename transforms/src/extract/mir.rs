//! The rules' view of generic MIR.
//!
//! A folded extract becomes a `COPY`, so its register keeps its name, class and readers. The function has been
//! verified, so its generic registers are in SSA form and their types fit.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::mir::{Function, Inst, InstId, Llt, Operand, Reg, Register};
use svesim_ir::{BlockId, CastOp, Cfg, Int, Location};

use super::code::{Code, Def, Edits, Length, New};

/// Those that may be erased once their result is unused.
const PURE_OPCODES: &str = "COPY G_CONSTANT G_FCONSTANT G_IMPLICIT_DEF G_FREEZE G_TRUNC G_ZEXT G_SEXT G_ANYEXT \
    G_BITCAST G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT G_SHUFFLE_VECTOR G_SPLAT_VECTOR G_BUILD_VECTOR \
    G_BUILD_VECTOR_TRUNC G_CONCAT_VECTORS G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SHL G_LSHR G_ASHR G_FADD G_FSUB \
    G_FMUL G_FDIV G_FNEG G_ICMP G_FCMP G_SELECT G_PTR_ADD";

pub(super) struct Mir<'a> {
    function: &'a mut Function,
    cfg: Cfg,
    definitions: FxHashMap<Reg, InstId>,
    /// Each block's instructions as of the last commit. The function itself also lists the new ones.
    layout: Vec<Vec<InstId>>,
    /// Registers with a new use, which an earlier `killed` would contradict.
    extended: FxHashSet<Reg>,
    next_number: u64,
}

impl<'a> Mir<'a> {
    pub fn new(function: &'a mut Function, cfg: Cfg) -> Self {
        let results = function.instructions().flat_map(|(id, inst)| {
            inst.defs.iter().filter_map(Operand::reg).map(move |reg| (reg, id))
        });
        let numbers = function.registers.iter().filter_map(|it| it.name.parse::<u32>().ok());
        Self {
            definitions: results.collect(),
            layout: function.blocks.iter().map(|block| block.insts.clone()).collect(),
            extended: FxHashSet::default(),
            next_number: numbers.max().map_or(0, |last| u64::from(last) + 1),
            function,
            cfg,
        }
    }

    fn inst(&self, reg: &Reg) -> Option<&Inst> {
        self.definitions.get(reg).map(|&id| &self.function[id])
    }

    /// The instruction that defines a generic register and nothing else, without touching memory.
    fn plain_inst(&self, reg: &Reg) -> Option<&Inst> {
        self.function.ty(*reg)?;
        self.inst(reg).filter(|inst| inst.defs.len() == 1 && inst.memory.is_empty())
    }

    fn known_def(&self, reg: &Reg) -> Option<Def<Reg>> {
        let (inst, ty) = (self.plain_inst(reg)?, self.function.ty(*reg)?);
        let operand = |index| self.value_of(inst, index);
        Some(match (inst.opcode.as_str(), inst.operands.as_slice()) {
            ("G_CONSTANT", [Operand::Int { bits, value }]) => {
                Def::Int(Int::from_big(*bits, value.clone()))
            }
            ("G_IMPLICIT_DEF", []) => Def::Undefined,
            ("COPY", [_]) => Def::Copy(operand(0)?),
            ("G_TRUNC", [_]) => Def::Resize(CastOp::Trunc, operand(0)?),
            ("G_ZEXT", [_]) => Def::Resize(CastOp::ZExt, operand(0)?),
            ("G_SEXT", [_]) => Def::Resize(CastOp::SExt, operand(0)?),
            ("G_FREEZE", [_]) => Def::Freeze(operand(0)?),
            ("G_EXTRACT_VECTOR_ELT", [_, _]) => {
                Def::Extract { vector: operand(0)?, index: operand(1)? }
            }
            ("G_INSERT_VECTOR_ELT", [_, _, _]) => {
                Def::Insert { vector: operand(0)?, element: operand(1)?, index: operand(2)? }
            }
            ("G_SHUFFLE_VECTOR", [_, _, Operand::ShuffleMask(mask)])
                if !ty.scalable || mask.iter().all(|&lane| lane == Some(0)) =>
            {
                Def::Shuffle(operand(0)?, operand(1)?)
            }
            ("G_SPLAT_VECTOR", [_]) => Def::Splat(operand(0)?),
            ("G_BUILD_VECTOR" | "G_BUILD_VECTOR_TRUNC", _) if !ty.scalable => Def::Build,
            _ => return None,
        })
    }

    fn spell(&mut self, new: New<Reg>) -> (&'static str, Vec<Operand>) {
        let (opcode, operands) = match new {
            New::Undefined => ("G_IMPLICIT_DEF", vec![]),
            New::Copy(value) => ("COPY", vec![value]),
            New::Trunc(value) => ("G_TRUNC", vec![value]),
            New::Freeze(value) => ("G_FREEZE", vec![value]),
            New::Extract { vector, index } => ("G_EXTRACT_VECTOR_ELT", vec![vector, index]),
        };
        self.extended.extend(&operands);
        (opcode, operands.into_iter().map(Operand::Reg).collect())
    }

    fn add(&mut self, ty: Option<Llt>, near: &Reg, opcode: &str, operands: Vec<Operand>) -> Reg {
        let (reg, name) = (Reg(self.function.registers.len()), self.next_number.to_string());
        self.function.registers.push(Register { name, class: Some("_".to_owned()), ty });
        self.next_number += 1;
        let mut inst = Inst::new(reg, opcode, operands);
        let annotations = self.inst(near).into_iter().flat_map(|near| &near.annotations);
        inst.annotations.extend(annotations.filter(|it| it.starts_with("debug-location")).cloned());
        inst.at = self.location(near);
        self.definitions.insert(reg, self.function.append(0, inst));
        reg
    }

    /// A register operand that is read and is generic. One with only a class may be written many times.
    fn value_of(&self, inst: &Inst, index: usize) -> Option<Reg> {
        let operand = inst.operands.get(index).filter(|operand| !operand.has_flag("undef"))?;
        operand.reg().filter(|&reg| self.function.ty(reg).is_some())
    }
}

/// Whether the target has had its say on which operations the function may hold.
pub(super) fn is_legalised(function: &Function) -> bool {
    let mut entries = function.preamble.lines().filter_map(|line| line.split_once(':'));
    entries.any(|(key, value)| {
        matches!(key, "legalized" | "regBankSelected" | "selected") && value.trim() == "true"
    })
}

impl Code for Mir<'_> {
    type Value = Reg;

    fn cfg(&self) -> Cfg {
        self.cfg.clone()
    }

    fn results(&self, block: BlockId) -> Vec<Reg> {
        let defs = self.layout[block.index()].iter().flat_map(|&id| &self.function[id].defs);
        defs.filter_map(Operand::reg).collect()
    }

    fn reads(&self) -> Vec<Reg> {
        let insts = self.function.instructions().filter(|(_, inst)| !inst.is_debug());
        insts.flat_map(|(_, inst)| inst.uses()).collect()
    }

    fn def(&self, value: &Reg) -> Def<Reg> {
        self.known_def(value).unwrap_or(Def::Other)
    }

    fn length(&self, value: &Reg) -> Option<Length> {
        let ty = self.function.ty(*value)?;
        Some(Length { lanes: ty.lanes?.into(), scalable: ty.scalable })
    }

    fn bits(&self, value: &Reg) -> Option<u32> {
        self.function.ty(*value).map(|ty| ty.element.bits())
    }

    fn element(&self, vector: &Reg, lane: u64) -> Option<Reg> {
        self.value_of(self.inst(vector)?, lane.try_into().ok()?)
    }

    fn mask(&self, shuffle: &Reg, lane: u64) -> Option<u64> {
        let Operand::ShuffleMask(mask) = self.inst(shuffle)?.operands.get(2)? else { return None };
        mask.get(usize::try_from(lane).ok()?)?.map(u64::from)
    }

    fn pure_operands(&self, value: &Reg) -> Option<Vec<Reg>> {
        let inst = self.plain_inst(value)?;
        // The copies from physical registers are the function's parameters, so they stay.
        let is_pure = PURE_OPCODES.split(' ').any(|opcode| opcode == inst.opcode)
            && inst.operands.iter().all(|operand| operand.physical().is_none());
        is_pure.then(|| inst.uses().collect())
    }

    fn location(&self, value: &Reg) -> Location {
        self.inst(value).map(|inst| inst.at).unwrap_or_default()
    }

    fn redefine(&mut self, value: &Reg, new: New<Reg>) {
        let (opcode, operands) = self.spell(new);
        let inst = &mut self.function[self.definitions[value]];
        (inst.opcode, inst.operands) = (opcode.to_owned(), operands);
    }

    fn create(&mut self, like: &Reg, near: &Reg, new: New<Reg>) -> Reg {
        let (opcode, operands) = self.spell(new);
        let reg = self.add(self.function.ty(*like), near, opcode, operands);
        self.function[self.definitions[&reg]].at = self.location(like);
        reg
    }

    fn index(&mut self, near: &Reg, lane: u64) -> Reg {
        let value = Operand::Int { bits: 64, value: lane.cast_signed().into() };
        self.add(Some(Llt::scalar(64)), near, "G_CONSTANT", vec![value])
    }

    fn commit(&mut self, mut edits: Edits<Reg>) {
        for (position, insts) in self.layout.iter_mut().enumerate() {
            for old in std::mem::take(insts) {
                match self.function[old].def(0) {
                    Some(result) => {
                        let kept = edits.inserted.up_to(result).into_iter();
                        let kept = kept.filter(|reg| !edits.erased.contains(reg));
                        insts.extend(
                            kept.map(
                                |reg| if reg == result { old } else { self.definitions[&reg] },
                            ),
                        );
                    }
                    None => insts.push(old),
                }
            }
            self.function.blocks[position].insts.clone_from(insts);
        }
        for &id in self.layout.iter().flatten() {
            for operand in &mut self.function[id].operands {
                match operand.reg() {
                    // Only a debug instruction still names it.
                    Some(reg) if edits.erased.contains(&reg) => {
                        *operand = Operand::Physical("noreg".to_owned());
                    }
                    Some(reg) if self.extended.contains(&reg) => forget_kill(operand),
                    _ => {}
                }
            }
        }
    }
}

fn forget_kill(operand: &mut Operand) {
    if let Operand::Flagged(flags, register) = operand {
        *flags = flags.split(' ').filter(|&flag| flag != "killed").collect::<Vec<_>>().join(" ");
        if flags.is_empty() {
            *operand = (**register).clone();
        }
    }
}

//! The rules' view of IR.
//!
//! IR has no copy, so an extract that becomes one is only noted, and its users are redirected at the commit.

use rustc_hash::FxHashMap;
use svesim_ir::{
    BlockId, CastOp, Cfg, ConstKind, Constant, Function, Inst, InstId, Location, Op, Value,
};

use super::code::{Code, Def, Edits, Length, New};

pub(super) struct Ir<'a> {
    function: &'a mut Function,
    copies: FxHashMap<InstId, Value>,
}

impl<'a> Ir<'a> {
    pub fn new(function: &'a mut Function) -> Self {
        Self { function, copies: FxHashMap::default() }
    }

    fn inst(&self, value: &Value) -> Option<&Inst> {
        self.function.definition(value)
    }

    fn poison_like(&self, value: &Value) -> Value {
        Value::poison(self.function.type_of(value))
    }

    /// Follows copies to the end, and shortens the way for the next caller.
    fn resolve(&mut self, value: &Value) -> Value {
        let (mut value, mut passed) = (value.clone(), Vec::new());
        while let Some((&id, source)) =
            value.as_inst().and_then(|id| self.copies.get_key_value(&id))
        {
            passed.push(id);
            value = source.clone();
        }
        self.copies.extend(passed.into_iter().map(|id| (id, value.clone())));
        value
    }
}

fn constant_def(constant: &Constant) -> Def<Value> {
    match &constant.kind {
        ConstKind::Int(int) => Def::Int(int.clone()),
        ConstKind::Poison => Def::Undefined,
        _ if !constant.ty.is_vector() => Def::Other,
        ConstKind::Aggregate(_) => Def::Literal,
        // The other kinds that have lanes have them all alike. A lane of `undef` is `undef`, which is not poison.
        _ => constant.element(0).map_or(Def::Other, |lane| Def::Splat(Value::Const(lane))),
    }
}

impl Code for Ir<'_> {
    type Value = Value;

    fn cfg(&self) -> Cfg {
        Cfg::new(self.function)
    }

    fn results(&self, block: BlockId) -> Vec<Value> {
        self.function[block].insts.iter().copied().map(Value::Inst).collect()
    }

    fn reads(&self) -> Vec<Value> {
        let used = self.function.instructions().flat_map(|(_, inst)| inst.op.used_insts());
        used.map(Value::Inst).collect()
    }

    fn def(&self, value: &Value) -> Def<Value> {
        let inst = match value {
            Value::Const(constant) => return constant_def(constant),
            Value::Inst(id) if self.copies.contains_key(id) => {
                return Def::Copy(self.copies[id].clone());
            }
            Value::Inst(id) => &self.function[*id],
            _ => return Def::Other,
        };
        match &inst.op {
            Op::Cast { op: CastOp::Bitcast, value } if *self.function.type_of(value) == inst.ty => {
                Def::Copy(value.clone())
            }
            Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), value } => {
                Def::Resize(*op, value.clone())
            }
            Op::Freeze(value) => Def::Freeze(value.clone()),
            Op::ExtractElement { vector, index } => {
                Def::Extract { vector: vector.clone(), index: index.clone() }
            }
            Op::InsertElement { vector, element, index } => Def::Insert {
                vector: vector.clone(),
                element: element.clone(),
                index: index.clone(),
            },
            Op::ShuffleVector { lhs, rhs, .. } => Def::Shuffle(lhs.clone(), rhs.clone()),
            _ => Def::Other,
        }
    }

    fn length(&self, value: &Value) -> Option<Length> {
        let (lanes, scalable) = self.function.type_of(value).shape()?;
        Some(Length { lanes: lanes.into(), scalable })
    }

    fn bits(&self, value: &Value) -> Option<u32> {
        self.function.type_of(value).scalar_bits()
    }

    fn element(&self, vector: &Value, lane: u64) -> Option<Value> {
        vector.as_constant()?.element(lane).map(Value::Const)
    }

    fn mask(&self, shuffle: &Value, lane: u64) -> Option<u64> {
        let Op::ShuffleVector { mask, .. } = &self.inst(shuffle)?.op else { return None };
        mask.element(lane)?.uniform_u64()
    }

    fn pure_operands(&self, value: &Value) -> Option<Vec<Value>> {
        let id = value.as_inst()?;
        if let Some(source) = self.copies.get(&id) {
            return Some(vec![source.clone()]);
        }
        let op = &self.function[id].op;
        let is_pure = matches!(
            op,
            Op::Binary { .. }
                | Op::FNeg(_)
                | Op::Freeze(_)
                | Op::Cast { .. }
                | Op::ICmp { .. }
                | Op::FCmp { .. }
                | Op::Select { .. }
                | Op::ExtractElement { .. }
                | Op::InsertElement { .. }
                | Op::ShuffleVector { .. }
                | Op::ExtractValue { .. }
                | Op::Gep { .. }
        );
        is_pure.then(|| op.operands().into_iter().cloned().collect())
    }

    fn location(&self, value: &Value) -> Location {
        self.inst(value).map(|inst| inst.location).unwrap_or_default()
    }

    fn redefine(&mut self, value: &Value, new: New<Value>) {
        let Some(id) = value.as_inst() else { return };
        self.function[id].op = match new {
            New::Undefined => return self.redefine(value, New::Copy(self.poison_like(value))),
            New::Copy(source) => {
                self.copies.insert(id, source);
                return;
            }
            New::Trunc(value) => Op::Cast { op: CastOp::Trunc, value },
            New::Freeze(value) => Op::Freeze(value),
            New::Extract { vector, index } => Op::ExtractElement { vector, index },
        };
    }

    fn create(&mut self, like: &Value, near: &Value, new: New<Value>) -> Value {
        let ty = self.function.type_of(like).clone();
        let mut inst = Inst::new(Op::Unreachable, ty);
        inst.location = self.location(like);
        let attachments = self.inst(near).into_iter().flat_map(|near| &near.metadata);
        inst.metadata = attachments.filter(|it| it.kind == "dbg").cloned().collect();
        let value = Value::Inst(InstId(self.function.insts.len() as u32));
        self.function.insts.push(inst);
        self.redefine(&value, new);
        value
    }

    fn index(&mut self, _: &Value, lane: u64) -> Value {
        Value::Const(Constant::int(64, lane.into()))
    }

    fn commit(&mut self, mut edits: Edits<Value>) {
        for block in &mut self.function.blocks {
            let values = block.insts.iter().flat_map(|&old| edits.inserted.up_to(Value::Inst(old)));
            block.insts = values.filter_map(|value| value.as_inst()).collect();
        }
        // Only debug information still names an erased value.
        let copies = self.copies.keys().copied().map(Value::Inst);
        let gone: Vec<_> = copies.chain(edits.erased.iter().cloned()).collect();
        let mut replacements = FxHashMap::default();
        for value in gone {
            let new = self.resolve(&value);
            let new = if edits.erased.contains(&new) { self.poison_like(&new) } else { new };
            replacements.extend(value.as_inst().map(|id| (id, new)));
        }
        self.copies.clear();
        self.function.erase_all(|id| replacements.contains_key(&id));
        self.function.replace_all(&replacements);
    }
}

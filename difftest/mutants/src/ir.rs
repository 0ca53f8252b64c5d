//! Faults in LLVM IR. Only instructions that an effect or the result depends on are changed.

use std::sync::Arc;

use svesim_ir::{
    BinaryOp, Call, Callee, CastOp, Cfg, ConstKind, Constant, Dominators, Flags, FloatPredicate,
    Function, Inst, InstId, IntPredicate, Module, Op, Type, Value,
};

use super::{Fault, Mutant, other_sign, others};

const SIGNS: &str = "udiv sdiv, urem srem, lshr ashr, zext sext, fptoui fptosi, uitofp sitofp,
    ult slt, ule sle, ugt sgt, uge sge, whilelo whilelt, whilels whilele, cmphi cmpgt, cmphs cmpge";
/// Those that start with `s` or `u`, without it.
const SIGNED_INTRINSICS: &str = "max min add sub shl cmp dot abd div mulh qadd qsub unpklo unpkhi";
const COMPARISONS: &str =
    "eq ne, ult ule, ugt uge, slt sle, sgt sge, eq ule, ne sgt, oeq ueq, one une,
    olt ole, ogt oge, olt ult, ogt ugt, ole ule, oge uge, oeq oge, ord uno, whilelo whilels,
    whilelt whilele, cmpeq cmpne, cmpgt cmpge, cmphi cmphs";
const SIZES: &str = "c8 c16, c16 c32, c32 c64, cntb cnth, cnth cntw, cntw cntd";
const OPERATIONS: &str = "add sub, add or, add mul, and or xor, shl lshr, udiv urem, sdiv srem,
    fadd fsub, fmul fdiv, smax smin, umax umin, uadd usub, sadd ssub, ctlz cttz, ctpop bswap bitreverse,
    fshl fshr, maxnum minnum, maxnum maximum, minnum minimum, fmax fmin, floor ceil trunc, round rint,
    fabs sqrt, zip1 zip2, uzp1 uzp2, lasta lastb";
/// Parts of the names of intrinsics whose operands may change places.
const COMMUTATIVE: &str = "smax smin umax umin uadd sadd add mul and or xor maxnum minnum maximum
    minimum fma fmuladd sdot udot sabd uabd umul smul";

/// One instruction, and another to put in its place.
pub(super) struct Edit {
    function: usize,
    id: InstId,
    new: Inst,
}

impl Edit {
    pub fn apply(self, fault: Fault, module: &Module) -> Mutant {
        let mut module = module.clone();
        let function = &mut module.functions[self.function];
        let before = function.display_inst(self.id).to_string();
        function[self.id] = self.new;
        let after = function.display_inst(self.id).to_string();
        Mutant { fault, text: module.to_string(), before, after }
    }
}

struct Site<'a> {
    function: &'a Function,
    dominators: &'a Dominators,
    has_loop: bool,
    id: InstId,
    it: &'a Inst,
}

pub(super) fn edits(module: &Module) -> Vec<(Fault, Edit)> {
    let mut edits = Vec::new();
    for (index, function) in module.functions.iter().enumerate() {
        if function.is_declaration() {
            continue;
        }
        let (cfg, live) = (Cfg::new(function), live(function));
        let dominators = &Dominators::new(&cfg);
        let has_loop = (function.block_ids())
            .any(|from| cfg.successors(from).iter().any(|&to| dominators.dominates(to, from)));
        for (id, it) in function.instructions().filter(|(id, it)| live[id.index()] && !is_idle(it))
        {
            let site = Site { function, dominators, has_loop, id, it };
            let found = [
                (Fault::SwappedOperands, site.swapped()),
                (Fault::Signedness, site.signs()),
                (Fault::Comparison, site.renamed(COMPARISONS)),
                (Fault::GoverningPredicate, site.other_masks()),
                (Fault::ElementSize, site.sizes()),
                (Fault::VectorCount, Vec::from_iter(site.other_vector_count())),
                (Fault::NoVscale, Vec::from_iter(site.without_vscale())),
                (Fault::DroppedMask, Vec::from_iter(site.unmasked())),
                (Fault::OffByOne, site.off_by_one()),
                (Fault::OtherOperation, site.renamed(OPERATIONS)),
                (Fault::PoisonFlag, site.flagged()),
            ];
            for (fault, insts) in found {
                edits.extend(
                    insts.into_iter().map(|new| (fault, Edit { function: index, id, new })),
                );
            }
        }
    }
    edits
}

/// Whether an instruction has so little to decide that most edits of it change nothing.
fn is_idle(inst: &Inst) -> bool {
    match &inst.op {
        Op::ICmp { lhs, rhs, .. } | Op::Select { if_true: lhs, if_false: rhs, .. } => lhs == rhs,
        Op::Cast { value, .. } => value.as_constant().is_some(),
        Op::Gep { indices, .. } => indices
            .iter()
            .all(|index| index.as_constant().and_then(Constant::uniform_u64) == Some(0)),
        _ => false,
    }
}

/// By instruction, whether an effect depends on it.
fn live(function: &Function) -> Vec<bool> {
    let roots = function.instructions().filter(|(_, inst)| inst.ty == Type::Void);
    let (mut live, mut pending) = (vec![false; function.insts.len()], Vec::from_iter(roots));
    while let Some((id, inst)) = pending.pop() {
        if !std::mem::replace(&mut live[id.index()], true) {
            pending.extend(inst.op.operands().into_iter().filter_map(|value| match value {
                Value::Inst(id) => Some((*id, &function[*id])),
                _ => None,
            }));
        }
    }
    live
}

fn splat(ty: &Type, value: i128) -> Option<Value> {
    let lane = Constant::int(ty.scalar().scalar_bits().filter(|_| ty.scalar().is_int())?, value);
    Some(Value::Const(if ty.is_vector() {
        Constant::new(ty.clone(), ConstKind::Splat(lane))
    } else {
        lane
    }))
}

/// With `step` added to an integer, to a splat, or to one lane in each result.
fn stepped(constant: &Constant, step: i128) -> Vec<Arc<Constant>> {
    let rebuilt = |kind| Constant::new(constant.ty.clone(), kind);
    match &constant.kind {
        ConstKind::Int(int) => Vec::from_iter(
            int.to_i64().map(|value| Constant::int(int.bits(), i128::from(value) + step)),
        ),
        ConstKind::Zero => match splat(&constant.ty, step) {
            Some(Value::Const(new)) => vec![new],
            _ => Vec::new(),
        },
        ConstKind::Splat(lane) => {
            stepped(lane, step).into_iter().map(|lane| rebuilt(ConstKind::Splat(lane))).collect()
        }
        ConstKind::Aggregate(lanes) => {
            let ends = [0, lanes.len().saturating_sub(1)].into_iter().filter(|_| !lanes.is_empty());
            let changes = ends.flat_map(|at| stepped(&lanes[at], step).pop().map(|new| (at, new)));
            let with = |(at, new)| {
                let mut lanes = lanes.clone();
                lanes[at] = new;
                rebuilt(ConstKind::Aggregate(lanes))
            };
            changes.map(with).collect()
        }
        _ => Vec::new(),
    }
}

impl Site<'_> {
    fn call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.it.op { Some(call) } else { None }
    }

    fn intrinsic(&self) -> &str {
        self.call().and_then(Call::intrinsic).unwrap_or_default()
    }

    fn as_op(&self, op: Op) -> Inst {
        Inst { op, ..self.it.clone() }
    }

    fn with(&self, at: usize, value: Value) -> Inst {
        let mut new = self.it.clone();
        *new.op.operands_mut()[at] = value;
        new
    }

    /// The words that say what it does: an opcode, a predicate, or the parts of an intrinsic's name.
    fn words(&self) -> Vec<&str> {
        match &self.it.op {
            Op::Binary { op, .. } => vec![op.name()],
            Op::Cast { op, .. } => vec![op.name()],
            Op::ICmp { predicate, .. } => vec![predicate.name()],
            Op::FCmp { predicate, .. } => vec![predicate.name()],
            _ => self.intrinsic().split('.').collect(),
        }
    }

    fn reworded(&self, old: &str, new: &str) -> Option<Inst> {
        let mut inst = self.it.clone();
        match &mut inst.op {
            Op::Binary { op, .. } => {
                *op = BinaryOp::from_name(new)?;
                inst.flags &= op.allowed_flags();
            }
            Op::Cast { op, .. } => {
                // `nneg` says that the two extensions are alike.
                *op = CastOp::from_name(new).filter(|_| !inst.flags.contains(Flags::NNEG))?;
            }
            Op::ICmp { predicate, .. } => *predicate = IntPredicate::from_name(new)?,
            Op::FCmp { predicate, .. } => *predicate = FloatPredicate::from_name(new)?,
            Op::Call(call) => {
                // These exist for few operations, and a name that LLVM lacks is no mutant.
                let is_reduction = self.intrinsic().starts_with("vector.reduce.");
                let is_open_family = is_reduction && !new.ends_with("sub") && new != "fdiv"
                    || !["add", "fadd", "sub", "mul", "fmul", "and", "or"].contains(&old);
                let parts = call.name().filter(|_| is_open_family)?.split('.');
                let parts: Vec<_> =
                    parts.map(|part| if part == old { new } else { part }).collect();
                call.callee = Callee::Direct(parts.join("."));
            }
            _ => return None,
        }
        Some(inst)
    }

    fn renamed(&self, groups: &str) -> Vec<Inst> {
        let changes = |old| others(groups, old).filter_map(move |new| self.reworded(old, new));
        self.words().into_iter().flat_map(changes).collect()
    }

    fn signs(&self) -> Vec<Inst> {
        if matches!(self.it.op, Op::FCmp { .. }) || self.it.flags.contains(Flags::SAMESIGN) {
            return Vec::new();
        }
        // No loop that ends counts to 2^63.
        let is_index = |value: &&Value| *self.function.type_of(value) == Type::Int(64);
        let is_unsigned = |word: &&str| ["ult", "ule", "ugt", "uge", "whilelo"].contains(word);
        if self.has_loop
            && self.it.op.operands().iter().any(is_index)
            && self.words().iter().any(is_unsigned)
        {
            return Vec::new();
        }
        let is_signed = |word: &&str| {
            let stem = word.strip_prefix(['s', 'u']).filter(|_| self.call().is_some());
            SIGNED_INTRINSICS.split(' ').any(|known| stem == Some(known))
        };
        let words = self.words().into_iter().filter(is_signed);
        let prefixed = words.filter_map(|word| self.reworded(word, &other_sign(word)?));
        prefixed.chain(self.renamed(SIGNS)).collect()
    }

    fn swapped(&self) -> Vec<Inst> {
        let commutes = |words: &str| {
            self.words().iter().any(|word| words.split_whitespace().any(|it| it == *word))
        };
        let is_ordered = match &self.it.op {
            Op::Binary { .. } => !commutes("add mul and or xor fadd fmul"),
            Op::ICmp { .. } | Op::FCmp { .. } => {
                !commutes("eq ne oeq one ueq une ord uno true false")
            }
            Op::Select { .. } | Op::ShuffleVector { .. } => true,
            Op::Call(_) => !commutes(COMMUTATIVE),
            Op::CondBr { condition, if_true, if_false } if if_true != if_false => {
                let (condition, if_true, if_false) = (condition.clone(), *if_false, *if_true);
                return vec![self.as_op(Op::CondBr { condition, if_true, if_false })];
            }
            _ => false,
        };
        let (operands, ty) = (self.it.op.operands(), |value| self.function.type_of(value));
        let alike = (1..operands.len()).filter(|&at| {
            let [a, b] = [operands[at - 1], operands[at]];
            is_ordered && !matches!(a, Value::Metadata(_)) && ty(a) == ty(b)
        });
        let swap = |at: usize| {
            let mut new = self.with(at, operands[at - 1].clone());
            *new.op.operands_mut()[at - 1] = operands[at].clone();
            new
        };
        alike.map(swap).collect()
    }

    /// The operand that says which lanes are active.
    fn mask(&self) -> Option<(usize, &Value)> {
        let name = self.intrinsic();
        let is_governed = matches!(self.it.op, Op::Select { .. })
            || ["masked.", "aarch64.sve.", "vector.histogram", "vector.compress"]
                .iter()
                .any(|prefix| name.starts_with(prefix));
        self.it.op.operands().into_iter().enumerate().filter(|_| is_governed).find(|(_, value)| {
            let ty = self.function.type_of(value);
            ty.is_svcount() || ty.is_vector() && *ty.scalar() == Type::I1
        })
    }

    fn other_masks(&self) -> Vec<Inst> {
        let (Some((at, old)), function) = (self.mask(), self.function) else { return Vec::new() };
        let Some((block, position)) = function.place_of(self.id) else { return Vec::new() };
        let above =
            function.block_ids().filter(|&it| it != block && self.dominators.dominates(it, block));
        let insts = above.flat_map(|it| function.block_insts(it));
        let insts = insts.chain(function.block_insts(block).take(position));
        let params = (0..function.params.len() as u32).map(Value::Param);
        let values: Vec<_> = params.chain(insts.map(|(id, _)| Value::Inst(id))).collect();
        let fits = |new: &&Value| *new != old && function.type_of(new) == function.type_of(old);
        values.iter().rev().filter(fits).take(2).map(|new| self.with(at, new.clone())).collect()
    }

    fn unmasked(&self) -> Option<Inst> {
        let (at, old) = self.mask()?;
        let is_all = self.function.intrinsic_call(old, "aarch64.sve.ptrue").is_some();
        // A counter's loads have already zeroed the lanes that it leaves out.
        let is_expanded = self.function.intrinsic_call(old, "vector.insert").is_some();
        let is_idle = is_all || is_expanded && matches!(self.it.op, Op::Select { .. });
        Some(self.with(at, splat(self.function.type_of(old), 1).filter(|_| !is_idle)?))
    }

    fn sizes(&self) -> Vec<Inst> {
        let Op::Gep { source, base, indices } = &self.it.op else { return self.renamed(SIZES) };
        let bits = source.scalar().scalar_bits().into_iter().flat_map(|bits| [bits / 2, bits * 2]);
        let gep = |bits| {
            let source = source.with_scalar(Type::Int(bits));
            self.as_op(Op::Gep { source, base: base.clone(), indices: indices.clone() })
        };
        bits.filter(|&bits| bits >= 8).map(gep).collect()
    }

    fn is_counter_while(&self) -> bool {
        self.it.ty.is_svcount() && self.intrinsic().starts_with("aarch64.sve.while")
    }

    fn other_vector_count(&self) -> Option<Inst> {
        let count = self.call().filter(|_| self.is_counter_while())?.args.get(2)?;
        let other = if count.value.as_constant()?.uniform_u64()? == 2 { 4 } else { 2 };
        // A wider counter is the same over the first two vectors, so one for each loop is enough.
        if other == 4 && self.has_loop && self.it.op.operands()[0].as_constant().is_none() {
            return None;
        }

        Some(self.with(2, splat(&Type::Int(32), other)?))
    }

    /// As if vscale were 1, in one use.
    fn without_vscale(&self) -> Option<Inst> {
        if let Op::Gep { source, base, indices } = &self.it.op
            && let Some((lanes, true)) = source.shape()
        {
            let source = Type::vector(source.scalar().clone(), lanes, false);
            return Some(self.as_op(Op::Gep {
                source,
                base: base.clone(),
                indices: indices.clone(),
            }));
        }
        let operands = self.it.op.operands();
        let at =
            operands.iter().position(|it| self.function.intrinsic_call(it, "vscale").is_some())?;
        Some(self.with(at, splat(self.function.type_of(operands[at]), 1)?))
    }

    fn off_by_one(&self) -> Vec<Inst> {
        let mut changed = Vec::new();
        for step in [1, -1] {
            match &self.it.op {
                Op::ShuffleVector { lhs, rhs, mask } => {
                    changed.extend(stepped(mask, step).into_iter().map(|mask| {
                        self.as_op(Op::ShuffleVector { lhs: lhs.clone(), rhs: rhs.clone(), mask })
                    }));
                }
                Op::ExtractValue { aggregate, indices } if indices.len() == 1 => {
                    changed.extend(indices[0].checked_add_signed(step as i32).map(|index| {
                        self.as_op(Op::ExtractValue {
                            aggregate: aggregate.clone(),
                            indices: vec![index],
                        })
                    }));
                }
                _ => {}
            }
            for (at, operand) in self.it.op.operands().into_iter().enumerate() {
                if let Some(constant) = operand.as_constant().filter(|it| self.may_step(at, it)) {
                    let new = stepped(constant, step).into_iter();
                    changed.extend(new.map(|new| self.with(at, Value::Const(new))));
                }
            }
        }
        changed
    }

    /// An intrinsic's scalar constant is mostly an immediate, with rules that the verifier does not
    /// know. What inactive lanes of a load hold is seldom used.
    fn may_step(&self, at: usize, constant: &Constant) -> bool {
        match self.intrinsic() {
            "" | "get.active.lane.mask" => true,
            name if name.starts_with("aarch64.sve.while") => at < 2,
            name => constant.ty.is_vector() && !name.starts_with("masked."),
        }
    }

    fn flagged(&self) -> Vec<Inst> {
        let is_widened = |value: &Value| {
            let op = self.function.definition(value).map(|inst| &inst.op);
            value.as_constant().is_some()
                || matches!(op, Some(Op::Cast { op: CastOp::ZExt | CastOp::SExt, .. }))
                || self.function.intrinsic_call(value, "vscale").is_some()
        };
        // An induction variable does not wrap in any run that ends, nor does widened arithmetic.
        let cannot_wrap = self.has_loop && self.it.ty == Type::Int(64)
            || self.it.op.operands().into_iter().all(is_widened);
        let may_be_negative = |index: &Value| {
            let constant = index.as_constant().and_then(|it| it.as_int()?.to_i64());
            constant.is_none_or(|value| value < 0)
        };
        let allowed = match &self.it.op {
            Op::Binary { op, .. } if cannot_wrap => op.allowed_flags() - Flags::NSW - Flags::NUW,
            Op::Binary { op, .. } => op.allowed_flags(),
            Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt), .. } => op.allowed_flags(),
            Op::ICmp { .. } if !self.has_loop || self.it.ty.is_vector() => Flags::SAMESIGN,
            Op::Gep { indices, .. } if !self.has_loop && indices.iter().any(may_be_negative) => {
                Flags::NUW
            }
            Op::FCmp { .. } | Op::FNeg(_) => Flags::FAST,
            Op::Call(_) if self.it.ty.scalar().is_float() => Flags::FAST,
            Op::Call(_) if ["abs", "ctlz", "cttz"].contains(&self.intrinsic()) => {
                return Vec::from_iter(splat(&Type::I1, 1).map(|yes| self.with(1, yes)));
            }
            _ => Flags::empty(),
        };
        let poisoning = (Flags::all() - Flags::FAST) | Flags::NNAN | Flags::NINF;
        let added = ((allowed & poisoning) - self.it.flags).iter();
        added.map(|flag| Inst { flags: self.it.flags | flag, ..self.it.clone() }).collect()
    }
}

//! Rewrites a function so that every vector fills one register. docs/emitter.md lists what is left.
//!
//! Blocks are visited with definitions before uses. Each instruction that touches a vector is
//! replaced by instructions on [parts](parts), and scalar code stays as it is. Flags that make
//! poison are dropped from integer operations, since promoted lanes have junk in their high bits.

mod arithmetic;
mod casts;
mod dead;
mod dot;
mod elements;
mod lanes;
mod masks;
mod memory;
mod parts;
mod permute;
mod reduce;
mod shapes;
pub(super) mod signature;

use parts::{Parts, is_legal, natural_lanes, part_count, register_type};
use rustc_hash::FxHashMap;
use svesim_ir::{BlockId, Builder, Call, CastOp, Cfg, Function, Inst, InstId, Op, Type, Value};

use crate::{Context, Target, histogram, interleave};

/// What is known of the source's values.
#[derive(Default)]
struct Values {
    vectors: FxHashMap<Value, Parts>,
    /// The results of `vector.deinterleave`.
    fields: FxHashMap<Value, Vec<Parts>>,
    /// The scalar in every lane.
    splats: FxHashMap<Value, Value>,
    /// Other layouts of a vector. One serves only the block that made it, which it must dominate.
    views: FxHashMap<(BlockId, Value, u32), Vec<Value>>,
    /// What stands for each result that is no vector.
    scalars: FxHashMap<InstId, Value>,
}

/// Adds code before one instruction of the source.
struct Legalizer<'a> {
    builder: Builder<'a>,
    values: &'a mut Values,
    target: Target,
    source: InstId,
}

/// What an instruction has become.
enum Lowered {
    Vector(Parts),
    Fields(Vec<Parts>),
    Scalar(Value),
    Nothing,
}

/// The error names what is unsupported, and the function is then left half done.
pub(crate) fn run(function: &mut Function, target: Target) -> Result<(), String> {
    let signature = function.params.iter().map(|param| &param.ty).chain([&function.return_type]);
    if let Some(ty) = signature.into_iter().find(|ty| has_vector(ty) && !is_legal(ty)) {
        return Err(format!("`{ty}` in a signature"));
    }
    // A loop over lanes splits its block, and a slot must stay in the entry block.
    let mut entry = std::mem::take(&mut function[BlockId::ENTRY].insts);
    entry.sort_by_key(|&id| match &function[id].op {
        Op::Alloca { count, .. } => count.iter().any(|count| count.as_constant().is_none()),
        _ => true,
    });
    function[BlockId::ENTRY].insts = entry;
    // These passes are the only lowering of histograms, and the best of groups of three. A second run does nothing.
    let mut context = Context::new("legalize", &function.name, target);
    interleave::run(function, &mut context);
    histogram::run(function, &mut context);
    elements::run(function, target);
    let order = Cfg::new(function).reverse_postorder();
    dead::empty_unreachable_blocks(function, &order);
    dead::sweep(function);
    shapes::run(function)?;
    // Lanes have become scalars, which may be of any type.
    elements::run(function, target);

    let mut values = Values::default();
    for (index, param) in (0..).zip(&function.params) {
        if let Some((lanes, _)) = param.ty.shape() {
            let value = Value::Param(index);
            values.vectors.insert(value.clone(), Parts { lanes, registers: vec![value] });
        }
    }
    let mut phis = Vec::new();
    for block in Cfg::new(function).reverse_postorder() {
        for id in std::mem::take(&mut function[block].insts) {
            function[block].insts.push(id);
            let inst = &function[id];
            let operands = inst.op.operands().into_iter().map(|value| function.type_of(value));
            let types: Vec<_> = operands.chain([&inst.ty]).filter(|ty| has_vector(ty)).collect();
            if types.is_empty() {
                continue;
            }
            types.into_iter().try_for_each(parts::check_type)?;
            let constants = inst.op.operands().into_iter().filter_map(Value::as_constant);
            if constants.into_iter().any(|it| it.ty.is_vector() && it.element(0).is_none()) {
                return Err("a constant expression of vectors".to_owned());
            }
            let inst = inst.clone();
            let lowered = Legalizer::at_end(function, block, &mut values, target).lower(&inst)?;
            function[block].insts.pop();
            match lowered {
                Lowered::Vector(parts) => _ = values.vectors.insert(Value::Inst(id), parts),
                Lowered::Fields(fields) => _ = values.fields.insert(Value::Inst(id), fields),
                Lowered::Scalar(value) => _ = values.scalars.insert(id, value),
                Lowered::Nothing => {}
            }
            if let Op::Phi(incoming) = inst.op {
                phis.push((Value::Inst(id), incoming));
            }
        }
    }
    for (phi, incoming) in phis {
        let parts = values.vectors[&phi].clone();
        for (value, from) in incoming {
            let given =
                Legalizer::at_end(function, from, &mut values, target).view(&value, parts.lanes);
            for (part, value) in parts.registers.iter().filter_map(Value::as_inst).zip(given) {
                if let Op::Phi(incoming) = &mut function[part].op {
                    incoming.push((value, from));
                }
            }
        }
    }
    function.replace_all(&values.scalars);
    dead::sweep(function);
    Ok(())
}

fn has_vector(ty: &Type) -> bool {
    match ty {
        Type::Struct(body) => body.fields.iter().any(Type::is_vector),
        _ => ty.is_vector(),
    }
}

/// The bits of each lane.
fn to_integers(builder: &mut Builder, value: Value) -> Value {
    let ty = builder.type_of(&value);
    let op = if ty.scalar().is_ptr() { CastOp::PtrToInt } else { CastOp::Bitcast };
    builder.cast(op, value, &ty.with_scalar(Type::Int(parts::bits(&ty))), "")
}

/// The reverse of [`to_integers`].
fn from_integers(builder: &mut Builder, value: Value, ty: &Type) -> Value {
    let op = if ty.scalar().is_ptr() { CastOp::IntToPtr } else { CastOp::Bitcast };
    builder.cast(op, value, ty, "")
}

/// The arguments of an intrinsic, which the verifier has not counted.
fn arguments<const N: usize>(call: &Call) -> Result<[&Value; N], String> {
    let all: Vec<_> = call.args.iter().map(|arg| &arg.value).collect();
    all.try_into().map_err(|_| unsupported(call))
}

fn unsupported(call: &Call) -> String {
    format!("this call to `{}`", call.name().unwrap_or("a pointer"))
}

impl<'a> Legalizer<'a> {
    /// Before the last instruction that `block` has so far.
    fn at_end(
        function: &'a mut Function,
        block: BlockId,
        values: &'a mut Values,
        target: Target,
    ) -> Self {
        let position = function[block].insts.len() - 1;
        let source = function[block].insts[position];
        Self { builder: Builder::at(function, block, position), values, target, source }
    }

    fn lower(&mut self, inst: &Inst) -> Result<Lowered, String> {
        let ty = &inst.ty;
        Ok(Lowered::Vector(match &inst.op {
            Op::Call(call) => return self.call(inst, call),
            Op::ExtractValue { aggregate, indices } => match self.values.fields.get(aggregate) {
                Some(fields) => fields[indices[0] as usize].clone(),
                None => return self.copy(inst),
            },
            Op::Ret(_) => return self.copy(inst),
            _ if ty.is_aggregate() => return Err(format!("`{}` of `{ty}`", inst.op.opcode())),
            Op::Phi(_) => {
                let lanes = natural_lanes(ty);
                let register = register_type(ty, lanes);
                self.each(lanes, part_count(ty, lanes), |this, _| {
                    this.builder.push(Op::Phi(Vec::new()), register.clone(), "")
                })
            }
            Op::Binary { op, lhs, rhs } => self.binary_operator(inst, *op, lhs, rhs)?,
            Op::ICmp { predicate, lhs, rhs } => self.compare(*predicate, lhs, rhs),
            Op::FNeg(_) | Op::Freeze(_) | Op::FCmp { .. } | Op::Select { .. } => {
                self.lane_by_lane(inst)
            }
            Op::Cast { op, value } => self.cast(*op, value, ty)?,
            Op::ExtractElement { vector, index } => {
                return Ok(Lowered::Scalar(self.extract_element(vector, index)));
            }
            Op::InsertElement { vector, element, index } => {
                self.insert_element(vector, element, index)
            }
            Op::ShuffleVector { lhs, .. } => self.broadcast(lhs, ty),
            Op::Gep { source, base, indices } => self.addresses(ty, source, base, indices)?,
            Op::Load { ptr, access } => self.load(ty, ptr, access)?,
            Op::Store { value, ptr, access } => return self.store(value, ptr, access),
            op => return Err(format!("`{}` with vectors", op.opcode())),
        }))
    }

    fn call(&mut self, inst: &Inst, call: &Call) -> Result<Lowered, String> {
        let Some(name) = call.intrinsic() else { return self.copy(inst) };
        let ty = &inst.ty;
        if name.starts_with("aarch64.sve.") {
            return self.copy(inst);
        }
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(inst, operation, call).map(Lowered::Scalar);
        }
        Ok(match name {
            "masked.store" | "masked.scatter" => self.masked_store(call)?,
            "cttz.elts" => Lowered::Scalar(self.first_active(ty, call)?),
            "vector.extract.last.active" => Lowered::Scalar(self.last_active(call)?),
            "vector.deinterleave2" | "vector.deinterleave4" | "vector.deinterleave8" => {
                Lowered::Fields(self.deinterleave(ty, call)?)
            }
            _ if !ty.is_vector() => return Err(unsupported(call)),
            _ => Lowered::Vector(match name {
                "masked.load" | "masked.gather" => self.masked_load(ty, call)?,
                "stepvector" => self.step_vector(ty),
                "get.active.lane.mask" => self.lane_mask(ty, call)?,
                "vector.extract" => self.extract_vector(ty, call)?,
                "vector.insert" => self.insert_vector(call)?,
                "vector.reverse" => self.reverse(call)?,
                "vector.splice" | "vector.splice.right" => self.splice(name, call)?,
                "vector.interleave2" | "vector.interleave4" | "vector.interleave8" => {
                    self.interleave(call)?
                }
                "vector.partial.reduce.add" => self.partial_reduce(call)?,
                _ => self.lane_intrinsic(inst, name, call)?,
            }),
        })
    }

    /// An instruction that cannot be split, so that its types must be legal already.
    fn copy(&mut self, inst: &Inst) -> Result<Lowered, String> {
        let refusal = |ty: &Type| match &inst.op {
            Op::Call(call) => format!("{} with `{ty}`", unsupported(call)),
            op => format!("`{}` of `{ty}`", op.opcode()),
        };
        let is_whole = |ty: &Type| match ty {
            Type::Struct(body) => body.fields.iter().all(is_legal),
            _ => !ty.is_vector() || is_legal(ty),
        };
        let mut op = inst.op.clone();
        for operand in op.operands_mut() {
            let ty = self.builder.type_of(operand);
            if !is_whole(&ty) || self.values.fields.contains_key(operand) {
                return Err(refusal(&ty));
            }
            if let Some((lanes, _)) = ty.shape() {
                *operand = self.view(operand, lanes).remove(0);
            }
        }
        if !is_whole(&inst.ty) {
            return Err(refusal(&inst.ty));
        }
        let result = self.builder.push(op.clone(), inst.ty.clone(), "");
        *self.builder.last() = Inst { op, ..inst.clone() };
        Ok(match inst.ty.shape() {
            Some((lanes, _)) => Lowered::Vector(Parts { lanes, registers: vec![result] }),
            None => Lowered::Scalar(result),
        })
    }
}

//! Intrinsics, as the LangRef defines them for each lane.

use svesim_ir::BinaryOp::*;
use svesim_ir::{Call, Function, Inst, IntPredicate, Op, Type, Value};

use super::lanes::number;
use super::{Expander, Leaves, bits, has_whole_lanes, leaf_types, length, members};

/// Whether a call on scalable vectors of even length must still go lane by lane.
pub(super) fn has_no_instruction(function: &Function, ty: &Type, call: &Call) -> bool {
    let Some(name) = call.intrinsic() else { return false };
    let args: Vec<_> = call.args.iter().map(|arg| &arg.value).collect();
    let is_astray = |part, index| number(index).is_some_and(|at| at % u64::from(length(part)) != 0);
    match (name, &args[..]) {
        ("masked.load" | "masked.gather", _) => !has_whole_lanes(ty),
        ("masked.store" | "masked.scatter", [data, ..]) => !has_whole_lanes(function.type_of(data)),
        ("vector.extract", [_, index]) => is_astray(ty, index),
        ("vector.insert", [_, part, index]) => is_astray(function.type_of(part), index),
        ("vector.splice", [.., offset]) => number(offset) != Some(u32::MAX.into()),
        ("vector.splice.right", [.., offset]) => number(offset) != Some(1),
        ("vector.splice.left" | "vector.partial.reduce.fadd", _) => true,
        _ => match name.strip_prefix("vector.reduce.") {
            Some(operation) => matches!(operation, "mul" | "fmul" | "fminimum" | "fmaximum"),
            None => name.contains("interleave") && name.ends_with(['3', '5', '6', '7']),
        },
    }
}

impl Expander<'_> {
    pub(super) fn intrinsic(&mut self, inst: &Inst, call: &Call) -> Option<Leaves> {
        let (name, ty) = (call.intrinsic()?, &inst.ty);
        let args: Vec<_> = call.args.iter().map(|arg| &arg.value).collect();
        Some(match (name.split_once('.').unwrap_or((name, "")), &args[..]) {
            (("aarch64", name), _) => self.structured(name.strip_prefix("neon.")?, ty, &args)?,
            (("masked", name @ ("load" | "gather" | "store" | "scatter")), _) => {
                self.masked(name, &call.args)?
            }
            (("vector", name), [first, ..]) => match name.strip_prefix("reduce.") {
                Some(operation) => self.reduce(operation, &args)?,
                None => self.permutation(name, ty, &self.builder.type_of(first), &args)?,
            },
            (("stepvector", ""), []) => self
                .build(ty, |this, index| this.builder.resize(index.clone(), bits(ty), false, "")),
            (("get", "active.lane.mask"), [base, end])
                if self.builder.type_of(base).scalar_bits()? <= 64 =>
            {
                let [base, end] =
                    [base, end].map(|it| self.builder.resize((*it).clone(), 64, false, ""));
                let left = self.scalar_call("usub.sat", [end, base]);
                self.build(ty, |this, index| {
                    this.builder.icmp(IntPredicate::Ult, index.clone(), left.clone(), "")
                })
            }
            (("cttz", "elts"), [vector, _]) => {
                let count = self.count(&self.builder.type_of(vector));
                let mut first = self.fold(&count, vec![count.clone()], |this, first, index| {
                    let lane = this.lane(vector, index);
                    let zero = Value::zero(&this.builder.type_of(&lane));
                    let is_set = this.builder.icmp(IntPredicate::Ne, lane, zero, "");
                    let here = this.builder.select(is_set, index.clone(), count.clone(), "");
                    vec![this.if_below(&first[0], &count, first[0].clone(), here)]
                });
                vec![self.builder.resize(first.remove(0), bits(ty), false, "")]
            }
            _ => self.on_each_lane(inst, name)?,
        })
    }

    /// An intrinsic whose lanes are independent. One that is not has no scalar form, and is refused later.
    fn on_each_lane(&mut self, inst: &Inst, name: &str) -> Option<Leaves> {
        let rename = |function: &Function, op: Op, result: &Type| {
            let args: Vec<_> = op.operands().into_iter().cloned().collect();
            let mut overloads = vec![result.member(0).unwrap_or(result)];
            overloads.extend(args.first().map(|first| function.type_of(first)));
            overloads.dedup();
            Op::Call(Box::new(Call::new(svesim_ir::mangle(name, &overloads), args.clone())))
        };
        if inst.ty.is_vector() {
            return Some(self.leaf_by_leaf(inst, &leaf_types(&inst.ty), rename));
        }
        let [first, second] = members(&inst.ty).collect::<Vec<_>>()[..] else { return None };
        let pairs = leaf_types(first).into_iter().zip(leaf_types(second));
        let pairs: Vec<_> = pairs.map(|(a, b)| Type::structure(vec![a, b])).collect();
        let results = self.leaf_by_leaf(inst, &pairs, rename);
        let fields = (0..2).flat_map(|field| results.iter().map(move |pair| (pair, field)));
        Some(
            fields
                .map(|(pair, field)| self.builder.extract_value(pair.clone(), field, ""))
                .collect(),
        )
    }

    fn scalar_call(&mut self, name: &str, args: [Value; 2]) -> Value {
        let ty = self.builder.type_of(&args[0]);
        self.builder.intrinsic(name, &[&ty], &ty, args, "")
    }

    /// In the order of the lanes, which `reassoc` allows too.
    fn reduce(&mut self, operation: &str, args: &[&Value]) -> Option<Leaves> {
        let vector = args.last()?;
        let ty = self.builder.type_of(vector);
        let start = match (operation, args) {
            ("fadd" | "fmul", [start, _]) => (*start).clone(),
            ("add" | "xor", [_]) => Value::zero(ty.scalar()),
            ("mul", [_]) => Value::int(ty.scalar(), 1),
            // The rest lose nothing by seeing a lane twice.
            _ => self.lane(vector, &Value::i64(0)),
        };
        let op = [Add, Mul, And, Or, Xor, FAdd, FMul].into_iter().find(|op| op.name() == operation);
        let name = match operation {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            _ => operation.trim_start_matches('f'),
        };
        let count = self.count(&ty);
        Some(self.fold(&count, vec![start], |this, mut sum, index| {
            let lane = this.lane(vector, index);
            vec![match op {
                Some(op) => this.binary(op, &sum[0], &lane),
                None => this.scalar_call(name, [sum.remove(0), lane]),
            }]
        }))
    }

    /// `llvm.vector.<name>`, whose first argument is of type `from`.
    fn permutation(
        &mut self,
        name: &str,
        ty: &Type,
        from: &Type,
        args: &[&Value],
    ) -> Option<Leaves> {
        let count = self.count(from);
        Some(match (name.trim_end_matches(|c: char| c.is_ascii_digit()), args) {
            ("extract", [whole, first]) => {
                let first = self.scaled(ty, number(first)?);
                self.build(ty, |this, index| {
                    let at = this.binary(Add, index, &first);
                    this.lane(whole, &at)
                })
            }
            ("insert", [whole, part, first]) => {
                let inner = self.builder.type_of(part);
                let (first, count) = (self.scaled(&inner, number(first)?), self.count(&inner));
                let leaves = self.leaves(whole);
                self.fold(&count, leaves, |this, leaves, index| {
                    let (at, lane) = (this.binary(Add, index, &first), this.lane(part, index));
                    this.with_lane(from, leaves, &at, lane)
                })
            }
            ("reverse", [vector]) => {
                let last = self.with_number(Sub, &count, 1u64);
                self.build(ty, |this, index| {
                    let at = this.binary(Sub, &last, index);
                    this.lane(vector, &at)
                })
            }
            ("splice" | "splice.left" | "splice.right", [low, high, offset]) => {
                let mut first = self.builder.resize((*offset).clone(), 64, name == "splice", "");
                if name == "splice.right" {
                    first = self.binary(Sub, &count, &first);
                } else if name == "splice" && (number(&first)? as i64) < 0 {
                    first = self.binary(Add, &count, &first);
                }
                self.build(ty, |this, index| {
                    let at = this.binary(Add, index, &first);
                    let beyond = this.binary(Sub, &at, &count);
                    let (low, high) = (this.lane(low, &at), this.lane(high, &beyond));
                    this.if_below(&at, &count, low, high)
                })
            }
            ("interleave", fields) => {
                let leaves = leaf_types(ty).iter().map(Value::zero).collect();
                self.fold(&count, leaves, |this, leaves, index| {
                    let first = this.with_number(Mul, index, fields.len() as u64);
                    (0u64..).zip(fields).fold(leaves, |leaves, (offset, field)| {
                        let (at, lane) =
                            (this.with_number(Add, &first, offset), this.lane(field, index));
                        this.with_lane(ty, leaves, &at, lane)
                    })
                })
            }
            ("deinterleave", [vector]) => {
                let factor = members(ty).count() as u64;
                let field = |(offset, field): (u64, &Type)| {
                    self.build(field, |this, index| {
                        let first = this.with_number(Mul, index, factor);
                        let at = this.with_number(Add, &first, offset);
                        this.lane(vector, &at)
                    })
                };
                (0..).zip(members(ty)).flat_map(field).collect()
            }
            ("extract.last.active", [vector, mask, otherwise]) => {
                self.fold(&count, vec![(*otherwise).clone()], |this, mut last, index| {
                    let (is_active, lane) = (this.lane(mask, index), this.lane(vector, index));
                    vec![this.builder.select(is_active, lane, last.remove(0), "")]
                })
            }
            ("partial.reduce.add" | "partial.reduce.fadd", [sums, input]) => {
                let op = if ty.scalar().is_float() { FAdd } else { Add };
                let groups = length(&self.builder.type_of(input)) / length(ty);
                self.build(ty, |this, index| {
                    (0..groups).fold(this.lane(sums, index), |sum, group| {
                        let first = this.with_number(Mul, &count, group);
                        let at = this.binary(Add, &first, index);
                        let lane = this.lane(input, &at);
                        this.binary(op, &sum, &lane)
                    })
                })
            }
            _ => return None,
        })
    }
}

//! The loads and stores of a loop, and the vector access that each can be part of.

use svesim_ir::{BinaryOp, InstId, Op, Type, Uses, Value};

use super::Refusal;
use super::affine::{Affine, Evolution};

#[derive(Clone)]
pub(super) struct Access {
    pub id: InstId,
    pub pointer: Value,
    pub form: Option<Affine>,
    /// `None` for a load.
    pub stored: Option<Value>,
    pub ty: Type,
    pub bytes: i64,
    pub align: u64,
}

impl Access {
    pub fn step(&self) -> Option<i64> {
        self.form.as_ref()?.step.as_constant()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Pattern {
    /// A load from one address in every iteration.
    Uniform,
    Consecutive,
    Reversed,
    /// One member for each field of a structure, in the order of their addresses.
    Interleaved,
    /// A gather or scatter.
    Indexed,
    /// A load and the store of its sum with `amount`, or its difference.
    Histogram {
        amount: Value,
        subtracts: bool,
    },
}

/// The scalar accesses that become one vector access.
#[derive(Clone)]
pub(super) struct Group {
    pub pattern: Pattern,
    pub members: Vec<Access>,
    /// The member at whose place it runs: the first of loads, or the last of stores.
    pub at: InstId,
}

impl Group {
    pub fn writes(&self) -> bool {
        self.members.iter().any(|member| member.stored.is_some())
    }
}

pub(super) fn accesses(evolution: Evolution) -> Vec<Access> {
    let Evolution { function, body, .. } = evolution;
    let access = |&id: &InstId| {
        let (pointer, stored, ty, access) = match &function[id].op {
            Op::Load { ptr, access } => (ptr, None, &function[id].ty, access),
            Op::Store { value, ptr, access } => (ptr, Some(value), function.type_of(value), access),
            _ => return None,
        };
        Some(Access {
            id,
            pointer: pointer.clone(),
            form: evolution.of(pointer),
            stored: stored.cloned(),
            ty: ty.clone(),
            bytes: ty.store_size()?.min_bytes as i64,
            align: access.align.or(ty.abi_align())?,
        })
    };
    body.insts.iter().filter_map(access).collect()
}

/// Takes the accesses in program order.
pub(super) fn groups(
    evolution: Evolution,
    uses: &Uses,
    mut left: Vec<Access>,
    interleaves: bool,
) -> Result<Vec<Group>, Refusal> {
    let mut groups = Vec::new();
    while let Some(first) = left.first() {
        let alone = |pattern| Group { pattern, members: vec![first.clone()], at: first.id };
        let group = match first.step() {
            Some(step) if step == first.bytes => alone(Pattern::Consecutive),
            Some(step) if step == -first.bytes => alone(Pattern::Reversed),
            Some(0) if first.stored.is_none() && !evolution.body.is_conditional(first.id) => {
                alone(Pattern::Uniform)
            }
            Some(_) if interleaves => {
                interleaved(evolution, &left).unwrap_or_else(|| alone(Pattern::Indexed))
            }
            Some(_) => alone(Pattern::Indexed),
            None => histogram(evolution, uses, &left)?.unwrap_or_else(|| alone(Pattern::Indexed)),
        };
        left.retain(|access| group.members.iter().all(|member| member.id != access.id));
        groups.push(group);
    }
    Ok(groups)
}

/// A group with the first access in it. It has no gap, so it touches only what the source does.
fn interleaved(evolution: Evolution, accesses: &[Access]) -> Option<Group> {
    let (body, first) = (evolution.body, &accesses[0]);
    let (step, start) = (first.step()?, &first.form.as_ref()?.start);
    let factor = (2..=4).find(|factor| factor * first.bytes == step)?;
    let field = |index: i64| {
        accesses.iter().find(|other| {
            (&other.ty, other.stored.is_some(), other.step(), body.block_of(other.id))
                == (&first.ty, first.stored.is_some(), Some(step), body.block_of(first.id))
                && other.form.as_ref().is_some_and(|form| {
                    form.start.plus(start, -1).as_constant() == Some(index * first.bytes)
                })
        })
    };
    let members: Vec<Access> = (0..factor)
        .find_map(|own| (0..factor).map(|index| field(index - own).cloned()).collect())?;
    let last = members.iter().map(|member| member.id).max_by_key(|&id| body.position(id))?;
    let at = if first.stored.is_some() { last } else { first.id };
    Some(Group { pattern: Pattern::Interleaved, members, at })
}

/// The update of a bucket, if the first access loads one that a later access stores. Any two
/// iterations may share a bucket, so an update that is no histogram cannot be done in lanes at all.
fn histogram(
    evolution: Evolution,
    uses: &Uses,
    accesses: &[Access],
) -> Result<Option<Group>, Refusal> {
    let (Evolution { function, body, .. }, load) = (evolution, &accesses[0]);
    let store = accesses.iter().find(|it| it.stored.is_some() && it.pointer == load.pointer);
    let (None, Some(store @ Access { stored: Some(stored), .. })) = (&load.stored, store) else {
        return Ok(None);
    };
    let refuse = |why| Err(format!("iterations may share a bucket, and {why}"));
    let bucket = Value::Inst(load.id);
    let (amount, subtracts) = match function.definition(stored).map(|inst| &inst.op) {
        Some(Op::Binary { op: BinaryOp::Add, lhs, rhs }) if *rhs == bucket => (lhs, false),
        Some(Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs })
            if *lhs == bucket =>
        {
            (rhs, *op == BinaryOp::Sub)
        }
        _ => return refuse("a histogram can only add an integer to it or subtract one"),
    };
    if body.defines(amount).is_some() {
        return refuse("its increment varies, but a histogram has one for all lanes");
    }
    let mut values = [&bucket, stored].into_iter().filter_map(Value::as_inst);
    if values.any(|id| uses.users(id).nth(1).is_some()) {
        return refuse("its value is used, but a histogram gives none");
    }
    if body.block_of(store.id) != body.block_of(load.id) {
        return refuse("its load and its store are in different blocks");
    }
    if load.align < load.bytes as u64 {
        return refuse("without their natural alignment two buckets may partly overlap");
    }
    Ok(Some(Group {
        pattern: Pattern::Histogram { amount: amount.clone(), subtracts },
        members: vec![load.clone(), store.clone()],
        at: store.id,
    }))
}

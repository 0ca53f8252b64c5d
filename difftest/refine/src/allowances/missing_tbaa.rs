//! Unoptimised IR does not say which pointers C lets overlap, so the types of its accesses must.

use svesim_exec::{Engine, Place, Ran};
use svesim_ir::{BinaryOp, CastOp, Function, Op, Type, Value};
use svesim_lanes::vector::from_bytes;
use svesim_memory::{Access, Memory};

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Case, Difference, Judge, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "missing-tbaa",
    reason: "IR from `-O0` has no `!tbaa`, though the target may have been compiled from the same \
        C with its rules for aliasing.",
    scope: "The source function is `optnone`, no instruction of its file has `!tbaa`, and the \
        target is a file of machine code or of IR that has it. A trial in which pointers overlap \
        is not valid if the source writes bytes as one type and accesses them as another, or as \
        another field. Plain bytes go with any type. IR hides the types of pointers, of copies and \
        of arrays within aggregates, so those may overlap only if the source compares the ends of \
        a range. `long` and `long long` count as one type. Nor is a trial valid if the source reads \
        a `bool` that is neither 0 nor 1.",
    note: Note::File(
        "pointers overlap only where their types are sure to allow it, since IR from -O0 does not \
        say which may. For that, make it with `-O2 -Xclang -disable-llvm-passes`, or give the C file",
    ),
};

struct MissingTbaa;

pub(super) fn grant(context: &Context) -> Granted {
    let (source, target, header) = (context.source.file, context.target.file, context.header);
    let applies = header.attributes.has("optnone")
        && target.origin.is_path()
        && source.module().is_some()
        && !source.has_tbaa()
        && (target.module().is_none() || target.has_tbaa());
    granted_if(applies, MissingTbaa)
}

/// What IR shows of the type that C gives to an access.
#[derive(Default, PartialEq)]
struct Lvalue<'a> {
    /// `None` for a copy, a fill or any other call.
    ty: Option<&'a Type>,
    /// The structs that it lies in, each with the field, from the innermost.
    fields: Vec<(&'a Type, Option<u64>)>,
    /// Its address is a constant, which has lost its fields.
    is_global: bool,
    is_bool: bool,
    /// C may tell two apart that look alike.
    is_vague: bool,
}

impl<'a> Lvalue<'a> {
    fn of(source: &Engine<'a>, place: Place) -> Self {
        let unknown = Self { is_vague: true, ..Self::default() };
        let (Some((function, inst)), Place::Ir(site)) = (source.instruction(place), place) else {
            return unknown;
        };
        let (ty, pointer, is_bool) = match &inst.op {
            Op::Load { ptr, .. } => {
                (&inst.ty, ptr, is_read_as_bool(function, &Value::Inst(site.inst)))
            }
            Op::Store { value, ptr, .. } => {
                (function.type_of(value), ptr, may_be_bool(function, value))
            }
            _ => return unknown,
        };
        let mut lvalue = Self { ty: Some(ty), is_bool, is_vague: ty.is_ptr(), ..Self::default() };
        let mut pointer = pointer;
        while let Some(Op::Gep { source, base, indices }) =
            function.definition(pointer).map(|it| &it.op)
        {
            match (source, indices.get(1)) {
                (Type::Struct(_), Some(index)) => {
                    lvalue
                        .fields
                        .push((source, index.as_constant().and_then(|it| it.uniform_u64())));
                }
                (_, index) => lvalue.is_vague |= index.is_some(),
            }
            pointer = base;
        }
        lvalue.is_global = pointer.as_constant().is_some();
        lvalue
    }

    fn is_plain(&self) -> bool {
        self.fields.is_empty() && !self.is_global
    }

    fn is_bytes(&self) -> bool {
        self.ty == Some(&Type::Int(8)) && self.is_plain() && !self.is_bool && !self.is_vague
    }

    /// `trusts_looks` if the source walks a range, whose elements must have one type.
    fn may_overlap(&self, other: &Self, trusts_looks: bool) -> bool {
        let has_one_path = (&self.fields, self.is_global) == (&other.fields, other.is_global);
        match self.is_vague || other.is_vague {
            _ if self.is_bytes() || other.is_bytes() => true,
            true => {
                trusts_looks
                    && (self.ty == other.ty && has_one_path || self.ty.and(other.ty).is_none())
            }
            false => self.ty == other.ty && (has_one_path || self.is_plain() || other.is_plain()),
        }
    }
}

fn is_read_as_bool(function: &Function, loaded: &Value) -> bool {
    function.instructions().any(|(_, inst)| {
        matches!(&inst.op, Op::Cast { op: CastOp::Trunc, value } if value == loaded)
            && inst.ty == Type::Int(1)
    })
}

fn may_be_bool(function: &Function, stored: &Value) -> bool {
    let is_widened = matches!(
        function.definition(stored).map(|it| &it.op),
        Some(Op::Cast { op: CastOp::ZExt, .. })
    );
    let is_truth = matches!(stored.as_constant().and_then(|it| it.uniform_u64()), Some(0 | 1));
    *function.type_of(stored) == Type::Int(8) && (is_widened || is_truth)
}

/// Whether a pointer comes from a parameter or from a field, as the ends of a range do.
fn may_bound_a_range(function: &Function, value: &Value, depth: u32) -> bool {
    let made = |value: &Value| function.definition(value).map(|it| &it.op);
    let follow = |value: &Value| depth > 0 && may_bound_a_range(function, value, depth - 1);
    match made(value) {
        Some(Op::Gep { base: value, .. } | Op::Cast { op: CastOp::PtrToInt, value }) => follow(value),
        Some(Op::Load { ptr: variable, .. }) => match made(variable) {
            Some(Op::Alloca { .. }) => function.instructions().any(|(_, inst)| {
                matches!(&inst.op, Op::Store { value, ptr, .. } if ptr == variable && follow(value))
            }),
            made => matches!(made, Some(Op::Gep { source: Type::Struct(_), .. })),
        },
        _ => matches!(value, Value::Param(_)),
    }
}

/// Whether the source compares or subtracts two such pointers.
fn has_range(source: &Engine) -> bool {
    source.places().filter_map(|it| source.instruction(it)).any(|(function, inst)| {
        let is_address = |value: &Value| {
            let made = function.definition(value).map(|it| &it.op);
            function.type_of(value).is_ptr()
                || matches!(made, Some(Op::Cast { op: CastOp::PtrToInt, .. }))
        };
        let is_bound = |value| is_address(value) && may_bound_a_range(function, value, 5);
        matches!(&inst.op, Op::ICmp { lhs, rhs, .. } | Op::Binary { op: BinaryOp::Sub, lhs, rhs }
            if is_bound(lhs) && is_bound(rhs))
    })
}

/// Whether the source takes a byte of input for a `bool` that is neither 0 nor 1.
fn reads_no_bool(source: &Engine, trail: &[Ran], memory: &Memory) -> bool {
    let (mut written, mut seen) = (rustc_hash::FxHashSet::default(), Vec::new());
    let mut accesses = trail.iter().flat_map(|ran| ran.accesses.iter().map(|it| (ran.place, it)));
    accesses.any(|(place, it)| {
        if it.access == Access::Write {
            written.extend(it.addresses.clone());
            return false;
        }
        let at = it.addresses.start;
        let byte = memory.initial(at);
        let is_odd = it.is_input && (byte.value > 1 || byte.shadow != 0) && !written.contains(&at);
        is_odd && !seen.contains(&place) && {
            seen.push(place);
            Lvalue::of(source, place).is_bool
        }
    })
}

/// Whether two pointers of the input lead into one object, or one into a global.
fn has_overlap(judge: &Judge, case: &Case) -> bool {
    let (memory, image) = (&judge.memory, judge.memory.initial_image());
    let leaves = judge.pair.signature.leaves.iter().zip(case.args());
    let arguments = leaves.filter(|it| it.0.input.is_some()).map(|it| it.1.get(0));
    let held = image.iter().flat_map(|stretch| {
        let aligned = stretch.bytes.get(stretch.address.wrapping_neg() as usize % 8..);
        aligned.unwrap_or_default().chunks_exact(8).map(from_bytes)
    });
    let mut seen = rustc_hash::FxHashSet::default();
    arguments.chain(held).any(|pointer| {
        memory
            .input_at(pointer)
            .is_some_and(|it| memory.accessed(pointer).is_none() || !seen.insert(it))
    })
}

fn mixes_types(source: &Engine, trail: &[Ran]) -> bool {
    let trusts_looks = has_range(source);
    let (mut places, mut accesses) = (Vec::new(), Vec::new());
    for ran in trail {
        for access in ran.accesses.iter().filter(|it| it.is_input) {
            let at = places.iter().position(|it| *it == ran.place).unwrap_or_else(|| {
                places.push(ran.place);
                places.len() - 1
            });
            let addresses = &access.addresses;
            accesses.push((addresses.start, addresses.end, at, access.access == Access::Write));
        }
    }
    let lvalues: Vec<_> = places.into_iter().map(|it| Lvalue::of(source, it)).collect();
    accesses.sort_unstable();
    accesses.dedup();
    accesses.iter().enumerate().any(|(at, &(_, end, ours, writes))| {
        let mut later = accesses[at + 1..].iter().take_while(|it| it.0 < end);
        later.any(|it| (writes || it.3) && !lvalues[ours].may_overlap(&lvalues[it.2], trusts_looks))
    })
}

impl Allowance for MissingTbaa {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn disowns_difference(&self, judge: &mut Judge, case: &Case, _: &Difference) -> bool {
        let (source, overlaps) = (&judge.pair.source, has_overlap(judge, case));
        let mut instructions = source.places().filter_map(|it| source.instruction(it));
        let has_bools = instructions.any(|(_, inst)| {
            matches!(inst.op, Op::Cast { op: CastOp::Trunc, .. }) && inst.ty == Type::Int(1)
        });
        let trail = if overlaps || has_bools { judge.source_trail(case) } else { Vec::new() };
        overlaps && mixes_types(source, &trail)
            || has_bools && reads_no_bool(source, &trail, &judge.memory)
    }
}

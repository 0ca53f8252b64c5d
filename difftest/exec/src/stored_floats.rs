//! Which bytes of a side's output are floats.

use std::collections::BTreeMap;

use svesim_interp::{LaneType, Shape};
use svesim_ir::{Op, Type, Value};
use svesim_lanes::Format;
use svesim_memory::Access;

use crate::ulp::Floats;
use crate::{Engine, Place, Ran};

fn format_of(ty: &Type, engine: &Engine) -> Option<Format> {
    match Shape::of(ty, engine.vl).ok()?.first()?.lane {
        LaneType::Float(format) => Some(format),
        _ => None,
    }
}

/// The format that an instruction stores. It is `Err` for a copy, which has no type.
fn stored(engine: &Engine, place: Place) -> Result<Option<Format>, ()> {
    let Some((function, inst)) = engine.instruction(place) else {
        // A register of machine code does not say what it holds, but an integer one holds no float.
        let first =
            engine.decoded(place).and_then(|it| it.registers().first().map(|it| it.register));
        let is_simd =
            matches!(first, Some(svesim_machine::Register::V(_) | svesim_machine::Register::Z(_)));
        return match engine.stored_size(place) {
            Some(size) => Ok(Format::of(size).filter(|_| is_simd)),
            None => Err(()),
        };
    };
    let types = inst.op.operands().into_iter().map(|it| function.type_of(it));
    match &inst.op {
        Op::Store { value, .. } => Ok(format_of(function.type_of(value), engine)),
        Op::Call(call) if call.name().is_some_and(|it| it.contains("mem")) => Err(()),
        _ => Ok(types.into_iter().find_map(|it| format_of(it, engine))),
    }
}

impl Floats {
    /// Those of any run of a side, if that can be told by reading it.
    pub fn of_any_run(engine: &Engine) -> Option<Self> {
        let mut formats = Vec::new();
        for place in engine.places() {
            let (function, inst) = engine.instruction(place)?;
            match &inst.op {
                Op::Store { ptr: Value::Inst(slot), .. }
                    if matches!(function[*slot].op, Op::Alloca { .. }) => {}
                Op::Store { value, access, .. } => {
                    let format = format_of(function.type_of(value), engine);
                    let is_aligned = |it: Format| {
                        access.align.is_none_or(|align| align >= it.size().bytes() as u64)
                    };
                    formats.push(format.is_none_or(is_aligned).then_some(format)?);
                }
                Op::Call(call)
                    if call.name().is_some_and(|it| {
                        it.starts_with("llvm.lifetime") || engine.file.defines(it)
                    }) => {}
                Op::Call(_) | Op::Other { .. }
                    if inst
                        .op
                        .operands()
                        .iter()
                        .any(|it| function.type_of(it).scalar().is_ptr()) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        formats.dedup();
        match formats[..] {
            [] | [None] => Some(Self::None),
            [Some(format)] => Some(Self::All(format)),
            _ => None,
        }
    }

    /// Those of one run. What is copied is taken for floats if the side has them in one format.
    pub fn of_run(engine: &Engine, trail: &[Ran], formats: &[Format]) -> Self {
        let mut floats = BTreeMap::new();
        for ran in trail {
            for write in ran.accesses.iter().filter(|it| it.access == Access::Write) {
                let copied = || formats.first().copied().filter(|_| formats.len() == 1);
                let format = stored(engine, ran.place).unwrap_or_else(|()| copied());
                let over = Vec::from_iter(
                    floats.range(write.addresses.clone()).map(|it: (&u64, _)| *it.0),
                );
                over.iter().for_each(|it| _ = floats.remove(it));
                if let Some(format) = format {
                    let size = format.size().bytes();
                    let starts = write
                        .addresses
                        .clone()
                        .step_by(size)
                        .filter(|it| it + size as u64 <= write.addresses.end);
                    floats.extend(starts.map(|it| (it, format)));
                }
            }
        }
        Self::Some(floats.into())
    }
}

fn add_floats(ty: &Type, offset: u64, engine: &Engine, all: &mut Vec<(u64, Format)>) -> Option<()> {
    if !ty.is_aggregate() {
        all.extend(format_of(ty, engine).filter(|_| ty.is_float()).map(|it| (offset, it)));
    }
    for (index, member) in (0..16).map_while(|index| Some((index, ty.member(index)?))) {
        let within = match ty {
            Type::Struct(body) => body.field_offset(index as usize)?.min_bytes,
            _ => index * member.alloc_size()?.min_bytes,
        };
        add_floats(member, offset + within, engine, all)?;
    }
    Some(())
}

/// The floats, by offset, of a struct that a function of C returns in general registers.
pub fn packed_floats(engine: &Engine) -> Vec<(u64, Format)> {
    let mut all = Vec::new();
    for (_, inst) in engine.entry().into_iter().flat_map(|it| it.instructions()) {
        // That is clang's name for the variable that holds the result.
        if let (Op::Alloca { allocated: ty @ Type::Struct(_), .. }, Some("retval")) =
            (&inst.op, inst.name.as_deref())
            && ty.alloc_size().is_some_and(|it| it.min_bytes <= 16)
        {
            add_floats(ty, 0, engine, &mut all);
        }
    }
    all
}

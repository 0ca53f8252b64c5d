//! What each side must know of the other, so that both meet the same world.

use std::ops::Range;

use rustc_hash::FxHashSet;
use svesim_interp::interface::Storage;
use svesim_ir::{Function, Op, Value};
use svesim_load::is_external;
use svesim_machine::Branch;

use crate::engine::Engine;
use crate::prototype::Prototype;
use crate::run::Conditions;
use crate::signature::{Signature, same_interface};

/// How many functions besides the one that is checked may be called in its trials.
const MOST_COMPANIONS: usize = 4;

/// Whether all that a call leaves behind is compared, so that a later call may read it.
fn is_repeatable(function: &Function) -> bool {
    let mut attributes = function.params.iter().flat_map(|it| it.attributes.iter());
    !attributes.any(|it| ["dead_on_return", "writable", "sret"].contains(&it.name()))
}

impl<'a> Engine<'a> {
    /// The variables that only its own file can name, and that a run could use.
    fn statics(&self) -> FxHashSet<&'a str> {
        let mut statics = FxHashSet::default();
        let insts = self.functions().into_iter().flat_map(|(_, it)| it.instructions());
        for constant in
            insts.flat_map(|(_, inst)| inst.op.operands()).filter_map(Value::as_constant)
        {
            constant.symbols(&mut |name| {
                let global = self.file.module().and_then(|it| it.global(name));
                let is_own = |it: &&svesim_ir::Global| !it.constant && !is_external(it.linkage);
                statics.extend(global.filter(is_own).map(|it| it.name.as_str()));
            });
        }
        statics
    }

    /// Whether it does anything that only an audit can judge.
    pub fn needs_audit(&self) -> bool {
        self.file.mir().is_none()
            && self.functions().into_iter().any(|(_, function)| {
                let mut insts = function.instructions();
                let has_locals = insts.any(|it| matches!(it.1.op, Op::Alloca { .. }));
                let mut stated = function.params.iter().flat_map(|it| it.attributes.iter());
                stated.any(|it| {
                    ["byval", "dead_on_return", "dead_on_unwind", "initializes"]
                        .contains(&it.name())
                }) || function.instructions().any(|(_, inst)| {
                    let is_pointer = |value: &Value| function.type_of(value).scalar().is_ptr();
                    let is_root =
                        |value: &Value| is_pointer(value) && !matches!(value, Value::Inst(_));
                    inst.attachment("invariant.group").is_some()
                        || match &inst.op {
                            Op::Call(call) => call.intrinsic().is_none_or(|name| {
                                name.starts_with("mem")
                                    || name.ends_with("trap")
                                    || name == "invariant.start"
                                    || function.attributes.has("memory")
                                        && Storage::of_intrinsic(name).is_some()
                                    || has_locals && call.tail.is_some()
                                    || call.args.iter().any(|it| is_pointer(&it.value))
                                        && (call
                                            .args
                                            .iter()
                                            .filter(|it| is_pointer(&it.value))
                                            .count()
                                            > 1
                                            || inst.ty.scalar().is_ptr())
                            }),
                            Op::Load { access, .. } => {
                                access.atomic.is_some() || access.volatile || inst.ty.is_ptr()
                            }
                            Op::Store { value, access, .. } => {
                                access.atomic.is_some() || access.volatile || is_pointer(value)
                            }
                            Op::Ret(Some(value))
                            | Op::Cast { value, .. }
                            | Op::InsertValue { element: value, .. } => is_pointer(value),
                            Op::Gep { base, .. } => base
                                .as_constant()
                                .is_some_and(|it| it.kind == svesim_ir::ConstKind::Null),
                            Op::Select { .. } => inst.ty.is_ptr(),
                            Op::ICmp { lhs, rhs, .. } => is_root(lhs) || is_root(rhs),
                            Op::Phi(incoming) => {
                                incoming.iter().filter(|it| is_root(&it.0)).count() > 1
                            }
                            op => matches!(op, Op::Other { .. }),
                        }
                })
            })
    }

    /// Introduces a source to its `target`. `names` are the two functions'.
    pub fn meet(&mut self, target: &mut Self, names: [&str; 2], conditions: &[Conditions; 2]) {
        target.file.module().inspect(|module| self.prototypes.trust_library(module));
        self.prototypes.has_other_front_end = self.file.is_from_clang()
            && target.file.names_a_compiler()
            && !target.file.is_from_clang();
        self.prototypes.may_read_freed_blocks =
            target.prototypes.relies_on_dereferenceable || self.prototypes.has_other_front_end;
        let statics = self.statics();
        self.prototypes.exposed = self.exposed(&statics, target);
        // A target may keep state that the source does not.
        if statics.is_empty() && target.statics().is_empty() {
            return;
        }
        // The target may know every caller of an internal function whose address it no longer takes.
        let (source, other) = (self.file, target.file);
        let is_open = |name: &str| {
            other.escapes(name)
                || source.ir_function(name).is_some_and(|it| is_external(it.linkage))
        };
        let others =
            source.sharers(&statics).into_iter().filter(|it| !names.contains(it) && is_open(it));
        for names in [names].into_iter().chain(others.map(|it| [it; 2])) {
            if self.companions.len() > MOST_COMPANIONS {
                break;
            }
            if let Some(([ours, theirs], prototype)) = self.companion(target, names, conditions) {
                self.companions.push(ours);
                target.companions.push(theirs);
                self.prototypes.companions.push(prototype);
            }
        }
    }

    /// Those of some static variables that others can write. An optimiser may have found that the
    /// code which hands one out is dead, or that a library function does not keep it.
    fn exposed(&self, statics: &FxHashSet<&str>, target: &Self) -> Vec<Range<u64>> {
        let is_alike = |name: &&&str| match target.file.module() {
            Some(_) => target.file.exposes(name),
            None => !self.prototypes.has_other_front_end,
        };
        let names = statics.iter().filter(|it| self.file.exposes(it)).filter(is_alike);
        let extents = names.filter_map(|name| {
            let start = *self.side.addresses.get(*name)?;
            let end = start + svesim_interp::global_size(self.file.module()?.global(name)?)?;
            (start < end && target.side.is_variable(end - 1)).then_some(start..end)
        });
        let mut all: Vec<_> = extents.collect();
        all.sort_by_key(|it| it.start);
        all
    }

    fn companion(
        &self,
        target: &Self,
        names: [&str; 2],
        conditions: &[Conditions; 2],
    ) -> Option<([Self; 2], Prototype)> {
        let header = self.file.ir_function(names[0]).filter(|it| is_repeatable(it))?;
        let fits = target.file.ir_function(names[1]).is_none_or(|it| same_interface(header, it));
        let signature = Signature::new(header, Some(header), self.lengths)
            .ok()
            .filter(|it| fits && it.shared.is_empty() && target.file.defines(names[1]))?;
        let engine = |at: usize, like: &Self| {
            Self::new((like.file, like.side), names[at], &signature, &conditions[at]).ok()
        };
        let [mut ours, theirs] = [engine(0, self)?, engine(1, target)?];
        theirs.file.module().inspect(|module| ours.prototypes.trust_library(module));
        let header = Function { blocks: Vec::new(), insts: Vec::new(), ..header.clone() };
        // What fast-math leaves open is followed within one call alone.
        let prototype = Prototype::of(header, [signature.vl, self.lengths.streaming])
            .filter(|_| ours.fast_math().is_none())?;
        Some(([ours, theirs], prototype))
    }

    /// Whether a run could return, as one that always traps or exits cannot.
    pub fn may_return(&self) -> bool {
        let Some(&(_, entry)) = self.functions().first() else { return true };
        let ends = |inst: &svesim_ir::Inst| {
            let Op::Call(call) = &inst.op else { return false };
            let declared = call.name().and_then(|name| self.file.module()?.function(name));
            call.intrinsic().is_some_and(|it| it.ends_with("trap"))
                || call.attributes.has("noreturn")
                || declared.is_some_and(|it| it.attributes.has("noreturn"))
        };
        entry.block_ids().any(|block| {
            matches!(entry.terminator(block), Some(inst) if matches!(inst.op, Op::Ret(_)))
                && !entry.block_insts(block).any(|it| ends(it.1))
        })
    }

    /// Whether a block calls the function of this name, which the file lacks.
    pub fn calls_in(&self, block: usize, name: &str) -> bool {
        self.block_places(&self.blocks[block]).into_iter().any(|place| {
            match (self.instruction(place), self.decoded(place).map(|it| it.branch())) {
                (Some((_, inst)), _) => {
                    matches!(&inst.op, Op::Call(call) if call.name() == Some(name))
                }
                (_, Some(Branch::Call(Some(to)))) => self.side.symbol_at(to, false) == Some(name),
                _ => false,
            }
        })
    }

    /// Whether a block that no run returns from may still be a defined end.
    pub fn may_end_in(&self, block: usize) -> bool {
        let mut places = self.block_places(&self.blocks[block]).into_iter();
        places.any(|place| {
            self.instruction(place)
                .is_some_and(|it| matches!(it.1.op, Op::Call(_) | Op::Other { call: Some(_), .. }))
                || self.decoded(place).is_some()
        })
    }
}

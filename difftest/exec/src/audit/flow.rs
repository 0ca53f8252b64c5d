//! How tags pass through instructions and memory.

use svesim_builtins::Builtin;
use svesim_interp::{Accessed, Values};
use svesim_ir::{
    BinaryOp, Call, CastOp, ConstExpr, ConstKind, Constant, Inst, InstId, Op, Ordering, Value,
};
use svesim_lanes::junk;
use svesim_memory::{Access, Memory, Stop, is_stack};

use super::frame::verb;
use super::tag::Tag;
use super::{Audit, broken, call_in, is_tail};
use crate::conduct::{Conduct, READ, WRITE};

fn is_copy(call: &Call) -> bool {
    let name = call.intrinsic().or(call.name()).unwrap_or_default();
    ["memcpy", "memmove", "va_copy"].iter().any(|it| name.starts_with(it))
}

/// The operand that an instruction other than a `store` writes to memory as it is.
fn stored(op: &Op) -> Option<&Value> {
    match op {
        Op::Other { opcode: "cmpxchg", .. } => op.operands().get(2).copied(),
        Op::Other { opcode: "atomicrmw", .. } if op.words().any(|it| it == "xchg") => {
            op.operands().get(1).copied()
        }
        Op::Call(call) => {
            let name = call.intrinsic()?;
            let is_generic =
                ["masked.", "vp.", "experimental.vp."].iter().any(|it| name.starts_with(it));
            (is_generic && (name.ends_with("store") || name.ends_with("scatter")))
                .then_some(&call.args.first()?.value)
        }
        _ => None,
    }
}

/// Whether an instruction orders memory between threads.
fn synchronises(op: &Op) -> bool {
    match op {
        Op::Load { access, .. } | Op::Store { access, .. } => {
            access.atomic.as_ref().is_some_and(|it| {
                it.sync_scope.is_none()
                    && !matches!(it.ordering, Ordering::Unordered | Ordering::Monotonic)
            })
        }
        Op::Other { opcode: "atomicrmw" | "cmpxchg" | "fence", .. } => {
            op.words().any(|it| {
                ["acquire", "release", "acq_rel", "seq_cst"].contains(&it.trim_end_matches(','))
            }) && !op.words().any(|it| it.starts_with("syncscope"))
        }
        _ => false,
    }
}

impl<'a> Audit<'a> {
    pub(super) fn tag(&self, value: &Value) -> Tag {
        match value {
            Value::Param(index) => self.top().params[*index as usize],
            Value::Inst(id) => self.top().tags[id.index()],
            Value::Const(constant) if constant.ty.is_ptr() => self.constant(constant),
            _ => Tag::NONE,
        }
    }

    fn constant(&self, constant: &Constant) -> Tag {
        match &constant.kind {
            ConstKind::Null if !self.top().function.attributes.has("null_pointer_is_valid") => {
                Tag::of(0..0, 0)
            }
            ConstKind::Global(name) => {
                let global = self.module.global(name).filter(|it| it.initializer.is_some());
                let extent =
                    self.addresses.get(name).zip(global.and_then(svesim_interp::global_size));
                extent.map_or(Tag::NONE, |(&at, size)| Tag::of(at..at + size, at))
            }
            ConstKind::Expr(expression) => match &**expression {
                ConstExpr::Gep { base, .. } => self.constant(base),
                _ => Tag::NONE,
            },
            _ => Tag::NONE,
        }
    }

    /// Moves on to an instruction that is no phi.
    pub(super) fn arrive(&mut self, id: InstId) -> &'a Inst {
        let frame = self.top_mut();
        frame.phis.drain(..).for_each(|(phi, tag)| frame.tags[phi.index()] = tag);
        frame.at = id;
        &frame.function[id]
    }

    pub(super) fn ran(
        &mut self,
        id: InstId,
        accesses: &[Accessed],
        values: Values,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let (function, last) = (self.top().function, self.top().at);
        if let Op::Phi(incoming) = &function[id].op {
            let taken = incoming.iter().find(|it| function[it.1].insts.last() == Some(&last));
            let tag = taken.map_or(Tag::NONE, |it| self.tag(&it.0));
            self.top_mut().phis.push((id, tag));
            return Ok(());
        }
        let inst = self.arrive(id);
        if let Some(call) = call_in(&inst.op) {
            let is_built_in = |name: &str| {
                name.starts_with("llvm.")
                    || Builtin::named(name).is_some()
                        && self.module.function(name).is_none_or(|it| it.is_declaration())
            };
            if !call.name().is_some_and(is_built_in)
                && !matches!(call.callee, svesim_ir::Callee::Asm(_))
            {
                return Ok(());
            }
            call.intrinsic().map(|it| self.judge_use_of_za(it)).transpose()?;
        }
        if let Some(frame) =
            self.frames.iter().find(|it| !it.claims.syncs).filter(|_| synchronises(&inst.op))
        {
            return broken(format!("synchronises, though @{} is `nosync`", frame.function.name));
        }
        match &inst.op {
            Op::Ret(Some(value)) => {
                self.judge_returned(value, values)?;
                self.judge_result(value, values.word(value), memory)?;
                self.judge_comparison(value)?;
            }
            Op::Store { value, .. }
                if accesses.iter().any(|it| memory.input_at(it.addresses.start).is_some()) =>
            {
                self.judge_comparison(value)?
            }
            _ => {}
        }
        if let Op::Call(call) = &inst.op {
            self.note_marker(call, values, memory);
        }
        let loaded = self.accesses(inst, accesses, memory)?;
        let result = values.word(&Value::Inst(id));
        let tag = match (&inst.op, loaded) {
            (Op::Load { .. }, Some(tag)) => tag,
            (Op::Load { .. }, None) if inst.ty.is_ptr() => {
                // Two loads of one pointer may be made one.
                let group = accesses.first().map_or(0, |it| junk::word(0, it.addresses.start));
                self.found(result, group, memory)
            }
            (Op::Load { .. }, None) => Tag { maybe: self.captured, ..Tag::NONE },
            (_, Some(tag)) => self.made(inst, result, values, memory).or(tag),
            _ => self.made(inst, result, values, memory),
        };
        self.top_mut().tags[id.index()] = tag;
        Ok(())
    }

    /// The interpreter judges `returned` on a definition, and this on the call that led to it.
    fn judge_returned(&self, value: &Value, values: Values) -> Result<(), Stop> {
        let [.., caller, frame] = &self.frames[..] else { return Ok(()) };
        let call = caller.function.insts.get(caller.at.index()).and_then(|it| call_in(&it.op));
        let args = call.filter(|_| !frame.is_visit).map_or(&[][..], |it| &it.args);
        let at = args.iter().position(|it| it.attributes.has("returned"));
        let given = at.and_then(|at| values.word(&Value::Param(at as u32)));
        let result = values.word(value).or_else(|| value.as_constant()?.uniform_u64());
        let ty = &frame.function.return_type;
        match given.zip(result) {
            Some((given, result)) if given != result && (ty.is_int() || ty.is_ptr()) => broken(
                format!("does not get the `returned` argument back from @{}", frame.function.name),
            ),
            _ => Ok(()),
        }
    }

    fn made(&mut self, inst: &Inst, result: Option<u64>, values: Values, memory: &Memory) -> Tag {
        let any = |this: &Self| {
            inst.op.operands().into_iter().fold(Tag::NONE, |all, it| all.or(this.tag(it)))
        };
        match &inst.op {
            Op::Alloca { allocated, align, .. } => {
                let object = result.and_then(|it| memory.own_object(it)).map(|it| it.0);
                let Some(object) = object else { return Tag::NONE };
                self.retire(object.start);
                match align.or(allocated.abi_align()) {
                    Some(align) => self.alignments.insert(object.start, align),
                    None => self.alignments.remove(&object.start),
                };
                self.held.set(&object, Tag::NONE);
                Tag::of(object, self.new_group())
            }
            Op::Gep { base: value, .. }
            | Op::Freeze(value)
            | Op::Cast { op: CastOp::Bitcast, value } => self.tag(value),
            Op::Cast { op: CastOp::PtrToInt, value } => {
                Tag { object: Tag::NONE.object, is_number: true, ..self.tag(value) }
            }
            Op::Cast { op: CastOp::IntToPtr, value } => {
                Tag { object: Tag::NONE.object, group: 0, is_number: false, ..self.tag(value) }
            }
            Op::Binary {
                op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor,
                lhs,
                rhs: Value::Const(_),
            } => self.tag(lhs),
            Op::Select { condition, if_true, if_false } => match values.word(condition) {
                Some(0) => self.tag(if_false),
                Some(_) => self.tag(if_true),
                None => self.tag(if_true).or(self.tag(if_false)),
            },
            Op::InsertValue { aggregate: whole, element, .. }
            | Op::InsertElement { vector: whole, element, .. } => {
                // The new member may replace the one that was sure.
                let is_first = whole.as_constant().is_some() || self.tag(element).sure == 0;
                let old = if is_first { self.tag(whole) } else { self.tag(whole).blurred() };
                old.beside(self.tag(element))
            }
            Op::ShuffleVector { lhs: Value::Inst(id), mask, .. }
                if mask.uniform_u64() == Some(0) =>
            {
                let is_first =
                    |it: &Value| it.as_constant().and_then(|it| it.uniform_u64()) == Some(0);
                match &self.top().function[*id].op {
                    Op::InsertElement { element, index, .. } if is_first(index) => {
                        self.tag(element)
                    }
                    _ => any(self),
                }
            }
            Op::ICmp { .. } | Op::FCmp { .. } | Op::Store { .. } => Tag::NONE,
            Op::Call(call) => match (call.intrinsic().unwrap_or_default(), &call.args[..]) {
                ("launder.invariant.group" | "strip.invariant.group", [arg]) => {
                    Tag { group: self.new_group(), ..self.tag(&arg.value) }
                }
                ("ptrmask" | "threadlocal.address", [arg, ..]) => self.tag(&arg.value),
                ("lifetime.start" | "lifetime.end", [.., arg]) => {
                    self.retire(self.tag(&arg.value).object.0);
                    Tag::NONE
                }
                _ => any(self),
            },
            _ => any(self),
        }
    }

    /// Callees lose the stack object at `start`, and it makes no more promises.
    fn retire(&mut self, start: u64) {
        if is_stack(start) {
            self.escaped.retain(|object| object.start != start);
            self.invariants.retain(|key, _| !(start..start + 4096).contains(&key.1));
        }
    }

    /// The index among a call's arguments of the pointer that it makes an access through.
    fn pointer_of(&self, call: &Call, access: Access) -> Option<usize> {
        let function = self.top().function;
        let is_pointer = |at: &usize| function.type_of(&call.args[*at].value).scalar().is_ptr();
        let first = usize::from(stored(&function[self.top().at].op).is_some());
        let mut pointers = (first..call.args.len()).filter(is_pointer);
        match (pointers.next(), pointers.next()) {
            (only, None) => only,
            (first, second) if is_copy(call) => {
                if access == Access::Write {
                    first
                } else {
                    second
                }
            }
            _ => None,
        }
    }

    /// Judges the accesses of an instruction, and gives the tag of what it has read.
    fn accesses(
        &mut self,
        inst: &Inst,
        accesses: &[Accessed],
        memory: &Memory,
    ) -> Result<Option<Tag>, Stop> {
        if accesses.is_empty() {
            return Ok(None);
        }
        let (operands, call, mut loaded) = (inst.op.operands(), call_in(&inst.op), None::<Tag>);
        let any = operands.iter().fold(Tag::NONE, |all, it| all.or(self.tag(it)));
        let claims = call.map(Conduct::of_call);
        for Accessed { access, addresses } in accesses {
            let (kind, address) =
                (if *access == Access::Write { WRITE } else { READ }, addresses.start);
            let argument = call.and_then(|call| self.pointer_of(call, *access));
            let pointer = match (&inst.op, call.zip(argument)) {
                (Op::Load { ptr, .. } | Op::Store { ptr, .. }, _) => self.tag(ptr),
                (Op::Other { call: None, .. }, _) => self.tag(operands[0]),
                (_, Some((call, at))) => self.tag(&call.args[at].value),
                _ => any,
            };
            if let Some(call) = call {
                let place = || format!("{}s {}", verb(kind), memory.place(address));
                if is_tail(call) && is_stack(address) && address < self.top().stack {
                    return broken(format!("{} in a call that is marked `tail`", place()));
                }
                if claims
                    .as_ref()
                    .zip(argument)
                    .is_some_and(|(it, at)| it.param(at).access & kind == 0)
                {
                    return broken(format!(
                        "{}, which the call's attributes promise not to",
                        place()
                    ));
                }
            }
            // LLVM takes such memory for constant, which anything may read.
            if inst.attachment("invariant.load").is_none() {
                self.access(pointer, kind, addresses, memory)?;
            } else {
                self.note_invariant_use(true, addresses);
            }
            if let Op::Load { access, .. } | Op::Store { access, .. } = &inst.op
                && access.volatile
                && memory.input_at(address).is_some()
            {
                self.judge_hidden_effect("makes a volatile access")?;
            }
            if inst.attachment("invariant.group").is_some() && pointer.group != 0 {
                let bytes = addresses.clone().map(|at| memory.current(at).value.into());
                let value = bytes.fold(0, junk::word);
                if *self.invariants.entry((pointer.group, address)).or_insert(value) != value {
                    return broken(format!(
                        "breaks its !invariant.group promise at {}",
                        memory.place(address)
                    ));
                }
            }
            match (&inst.op, accesses) {
                _ if kind == READ => {
                    let held = self.held.get(addresses);
                    loaded = loaded.zip(held).map(|(a, b)| a.beside(b)).or(held).or(loaded);
                }
                (Op::Store { value, .. }, [_]) => self.held.set(addresses, self.tag(value)),
                (Op::Store { value, .. }, _) => self.held.set(addresses, self.tag(value).blurred()),
                (Op::Call(call), [from, _]) if is_copy(call) => {
                    self.held.copy(addresses, &from.addresses)
                }
                (op @ Op::Other { .. }, _) => {
                    self.held.set(addresses, stored(op).map_or(any, |it| self.tag(it)))
                }
                // A mask may leave out the one lane that is sure.
                (op, _) => {
                    self.held.set(addresses, stored(op).map_or(any, |it| self.tag(it).part()))
                }
            }
        }
        Ok(loaded.map(|tag| if accesses.len() > 1 { Tag::NONE.beside(tag) } else { tag }))
    }
}

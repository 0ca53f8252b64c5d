//! The lifetimes of stack objects.
//!
//! A dead object holds poison, which a load may read. A store to it is undefined. That is found from
//! the poison that it displaces, when the object next starts to live or its function returns, so
//! stores themselves pay nothing.

use rustc_hash::FxHashSet;
use svesim_ir::{BlockId, CastOp, Function, InstId, Op, Value};
use svesim_memory::Stop;

use super::Compiler;
use crate::frame::Slot;
use crate::run::{State, undefined};
use crate::shadow::POISON;
use crate::{LaneType, Shape};

#[derive(Clone, Copy)]
struct Object {
    alloca: InstId,
    pointer: Slot,
    size: Slot,
    is_dead: Slot,
}

pub(crate) struct Lifetimes {
    /// The allocas that a `lifetime.start` names, and those that any marker does.
    started: FxHashSet<InstId>,
    marked: FxHashSet<InstId>,
    /// Before LLVM 22 a marker could take any pointer, and might then start any object.
    is_certain: bool,
    objects: Vec<Object>,
}

/// The `alloca` whose own address a value is.
fn alloca_of<'f>(function: &'f Function, mut value: &'f Value) -> Option<InstId> {
    let is_zero = |index: &Value| index.as_constant().and_then(|it| it.uniform_u64()) == Some(0);
    // A block that cannot be reached may hold a cycle.
    for _ in 0..16 {
        let Value::Inst(id) = value else { break };
        value = match &function[*id].op {
            Op::Alloca { .. } => return Some(*id),
            Op::Cast { op: CastOp::Bitcast, value } => value,
            Op::Gep { base, indices, .. } if indices.iter().all(is_zero) => base,
            _ => break,
        };
    }
    None
}

impl Lifetimes {
    pub fn of(function: &Function) -> Self {
        let (started, marked, objects) = Default::default();
        let mut all = Self { started, marked, is_certain: true, objects };
        for (_, inst) in function.instructions() {
            let Op::Call(call) = &inst.op else { continue };
            let marker = call.name().and_then(|name| name.strip_prefix("llvm.lifetime."));
            let Some((marker, object)) = marker.zip(call.args.last()) else { continue };
            let alloca = alloca_of(function, &object.value);
            all.is_certain &= alloca.is_some() || object.value.as_constant().is_some();
            all.marked.extend(alloca);
            all.started.extend(alloca.filter(|_| marker.starts_with("start")));
        }
        all
    }

    /// Whether an `alloca` is dead until a marker starts it.
    pub fn is_started(&self, alloca: InstId) -> bool {
        self.is_certain && self.started.contains(&alloca)
    }
}

impl State<'_> {
    fn check_unwritten(&mut self, object: Object, complaint: &str) -> Result<(), Box<Stop>> {
        if self.frame.word(object.is_dead) == 0 {
            return Ok(());
        }
        self.scratch.resize(self.frame.word(object.size) as usize, 0);
        self.memory.read_shadow(self.frame.word(object.pointer), &mut self.scratch);
        match self.scratch.iter().all(|&shadow| shadow == POISON) {
            true => Ok(()),
            false => Err(undefined(complaint)),
        }
    }
}

impl Compiler<'_> {
    /// Takes note of the current `alloca`, and says whether it is alive from the start.
    pub(super) fn start_lifetimes(&mut self, pointer: Slot, size: Slot) -> bool {
        let alloca = self.site.inst;
        if !self.lifetimes.marked.contains(&alloca) {
            return true;
        }
        let starts_dead = self.lifetimes.is_started(alloca);
        let is_dead = self.slot(Shape::scalar(LaneType::BOOL));
        self.emit(move |state| state.frame.set_word(is_dead, starts_dead.into()));
        self.lifetimes.objects.push(Object { alloca, pointer, size, is_dead });
        !starts_dead
    }

    /// After `llvm.lifetime.start` the object's contents are undef, and after `.end` poison.
    pub fn lifetime_marker(&mut self, pointer: &Value, starts: bool) {
        let alloca = alloca_of(self.function, pointer);
        let Some(&object) = self.lifetimes.objects.iter().find(|it| Some(it.alloca) == alloca)
        else {
            return;
        };
        let (complaint, dies) = (self.complaint(object), !starts && self.lifetimes.is_certain);
        self.emit_fallible(move |state| {
            state.check_unwritten(object, &complaint)?;
            state.frame.set_word(object.is_dead, dies.into());
            state.forget(state.frame.word(object.pointer), state.frame.word(object.size), starts)
        });
    }

    /// At a return. An object of another block may never have been made, or be gone.
    pub(super) fn end_lifetimes(&mut self) {
        let entry = self.function.block_insts(BlockId::ENTRY);
        let lasting = entry.take_while(|(_, inst)| {
            !matches!(&inst.op, Op::Call(call) if call.intrinsic() == Some("stacksave"))
        });
        let lasting: FxHashSet<_> = lasting.map(|(id, _)| id).collect();
        let objects = self.lifetimes.objects.iter().filter(|it| lasting.contains(&it.alloca));
        let objects: Vec<_> = objects.map(|&it| (it, self.complaint(it))).collect();
        if !objects.is_empty() {
            self.emit_fallible(move |state| {
                objects.iter().try_for_each(|(it, complaint)| state.check_unwritten(*it, complaint))
            });
        }
    }

    fn complaint(&self, object: Object) -> String {
        let name = self.function[object.alloca].name.as_ref();
        let name = name.map_or("a stack object".into(), |name| format!("%{name}"));
        format!("has written {name} outside its lifetime")
    }
}

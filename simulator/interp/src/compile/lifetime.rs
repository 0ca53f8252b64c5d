//! The lifetimes of stack objects.
//!
//! A dead object holds poison, which a load may read. A store to it is undefined. That is found from
//! the poison that it displaces, when the object next starts to live or its function returns, so
//! stores themselves pay nothing. A graph keeps only whether each object is dead: a source goes on
//! as if it were not, and a target that may then access it is unmodelled.

use rustc_hash::FxHashSet;
use svesim_ir::{BlockId, CastOp, Function, InstId, Op, Value};
use svesim_meaning::{Bits, Failure};
use svesim_memory::Stop;

use super::Compiler;
use super::memory::{MOST_BULK, forget};
use crate::frame::Slot;
use crate::meaning::is_source;
use crate::run::{State, undefined};
use crate::shadow::POISON;
use crate::{LaneType, Shape};

#[derive(Clone, Copy)]
struct Object {
    alloca: InstId,
    pointer: Slot,
    size: Slot,
    is_dead: Slot,
    /// Its size, if it has a meaning: that is a constant, and it is made in the entry block.
    modelled: Option<u64>,
    /// No marker has named it yet.
    is_new: bool,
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
    pub(super) fn start_lifetimes(
        &mut self,
        pointer: Slot,
        size: Slot,
        bytes: Option<u64>,
    ) -> bool {
        let alloca = self.site.inst;
        if !self.lifetimes.marked.contains(&alloca) {
            return true;
        }
        let starts_dead = self.lifetimes.is_started(alloca);
        let (is_dead, mark) = (self.slot(Shape::scalar(LaneType::BOOL)), self.mark());
        self.emit(move |state| state.frame.set_word(is_dead, starts_dead.into()));
        let modelled = bytes.filter(|_| self.is_in_entry_block());
        if modelled.is_some() {
            self.means_truth(mark, is_dead, starts_dead);
        }
        self.lifetimes.objects.push(Object {
            alloca,
            pointer,
            size,
            is_dead,
            modelled,
            is_new: true,
        });
        !starts_dead
    }

    /// After `llvm.lifetime.start` the object's contents are undef, and after `.end` poison.
    pub fn lifetime_marker(&mut self, pointer: &Value, starts: bool) {
        let alloca = alloca_of(self.function, pointer);
        let is_uncertain = !self.lifetimes.is_certain;
        let Some(known) = self.lifetimes.objects.iter_mut().find(|it| Some(it.alloca) == alloca)
        else {
            if is_uncertain {
                self.is_unmodelled();
            }
            return;
        };
        let object = std::mem::replace(known, Object { is_new: false, ..*known });
        let mark = self.mark();
        let (complaint, dies) = (self.complaint(object), !starts && self.lifetimes.is_certain);
        self.emit_fallible(move |state| {
            state.check_unwritten(object, &complaint)?;
            state.frame.set_word(object.is_dead, dies.into());
            state.forget(state.frame.word(object.pointer), state.frame.word(object.size), starts)
        });
        let Some(bytes) = object.modelled.filter(|_| !is_uncertain) else { return };
        let is_undef = object.is_new && self.is_in_entry_block() || bytes == 0;
        if !starts || is_undef {
            self.means_truth(mark, object.is_dead, dies);
        } else if bytes <= MOST_BULK {
            self.means(mark, (object.is_dead, [object.pointer]), move |[pointer]| {
                let mask = svesim_meaning::Value::truth(true).splat(bytes as usize);
                forget(svesim_meaning::Access { addresses: pointer.value, mask, align: 1 });
                svesim_meaning::Value::truth(false).into()
            });
        }
    }

    fn means_truth(&mut self, mark: super::Mark, d: Slot, holds: bool) {
        self.means(mark, (d, []), move |[]| svesim_meaning::Value::truth(holds).into());
    }

    /// That block runs once, and before any other.
    fn is_in_entry_block(&self) -> bool {
        self.function[BlockId::ENTRY].insts.contains(&self.site.inst)
    }

    /// Leaves a target unmodelled if one of the objects that an access `reaches` is dead.
    pub fn doubt_lifetimes(&mut self, reaches: impl Fn(InstId) -> bool) {
        for object in self.lifetimes.objects.clone() {
            if object.modelled.is_some() && reaches(object.alloca) {
                self.means_effect(self.mark(), [object.is_dead], |[is_dead]| {
                    let what = "an access that may be outside a lifetime in the target";
                    (is_dead.value & !is_source()).fail(Failure::Unmodelled(what.into()));
                });
            }
        }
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
            let mark = self.mark();
            self.emit_fallible(move |state| {
                objects.iter().try_for_each(|(it, complaint)| state.check_unwritten(*it, complaint))
            });
            self.means_nothing(mark);
        }
    }

    fn complaint(&self, object: Object) -> String {
        let name = self.function[object.alloca].name.as_ref();
        let name = name.map_or("a stack object".into(), |name| format!("%{name}"));
        format!("has written {name} outside its lifetime")
    }
}

//! Judges the promises of IR that span calls, or that hang on where a pointer came from.
//!
//! It follows a run instruction by instruction, with a [`Tag`] for each value, so only some short
//! trials are audited. A promise counts as broken only where that is certain. In a source that makes
//! the trial invalid, and in a target it is a difference.

mod added;
mod border;
mod callees;
mod flow;
mod frame;
mod lasting;
mod scopes;
mod tag;

use std::ops::Range;

pub use border::CROSSES;
use callees::Pointers;
use frame::{Exclusive, Frame, Use, verb};
use rustc_hash::FxHashMap;
use svesim_interp::{Addresses, Moment, Values};
use svesim_ir::{Call, Function, InstId, Module, Op, Tail, Value};
use svesim_memory::{Memory, STACK_TOP, Stop, is_stack, slot_of};
use tag::{Held, Marks, Tag};

use crate::border::{Border, Escapes};
use crate::conduct::{Conduct, READ, WRITE};
use crate::prototype::Prototypes;
use crate::signature::{param_name, same_types};

pub(crate) struct Audit<'a> {
    module: &'a Module,
    addresses: &'a Addresses,
    /// If this is a target, the source's function.
    source: Option<&'a Function>,
    source_module: Option<&'a Module>,
    frames: Vec<Frame<'a>>,
    held: Held,
    in_use: Marks,
    /// What an unknown callee may have kept, and what it was certainly free to.
    captured: Marks,
    kept: Marks,
    /// The objects of the run's own whose address a callee has kept, while they last.
    pub escaped: Vec<Range<u64>>,
    /// What each `!invariant.group` pointer has seen, by group and address.
    invariants: FxHashMap<(u64, u64), u64>,
    groups: u64,
    /// What callees have written, and what `!invariant.load` has read.
    invariant_uses: [Vec<Range<u64>>; 2],
    /// The stated alignment of each variable on the stack, by its address.
    pub alignments: FxHashMap<u64, u64>,
    /// The objects that `noalias` results of unknown callees point to, by their start.
    fresh: Vec<u64>,
    /// What the source does and promises anywhere, which a target may then do and promise too.
    precedents: &'a Prototypes,
    /// What the current unknown callee has written.
    callee_writes: Vec<Range<u64>>,
    /// Memory that is to lose its contents before the next instruction, with its new shadow.
    lost: Vec<(Range<u64>, u8)>,
    /// The input that `llvm.invariant.start` has marked.
    constants: Vec<Range<u64>>,
    claims: FxHashMap<usize, Conduct>,
    originals: FxHashMap<usize, Option<Conduct>>,
    /// The next function to be entered is called by the world.
    pub expects_visit: bool,
    /// The input that the last result to go to the world is based on.
    pub result_object: Option<usize>,
    pub border: Option<Border>,
    pub escapes: Escapes,
}

fn call_in(op: &Op) -> Option<&Call> {
    if let Op::Call(call) | Op::Other { call: Some(call), .. } = op { Some(call) } else { None }
}

fn is_tail(call: &Call) -> bool {
    matches!(call.tail, Some(Tail::Tail | Tail::MustTail))
}

/// All that a source promises of a function that its target still has, at the definition or at a call.
fn namesake(source: &Module, function: &Function) -> Option<Conduct> {
    let old = source.function(&function.name).filter(|it| same_types(it, function))?;
    let mut conduct = Conduct::of_function(old);
    let calls =
        source.definitions().flat_map(|it| it.instructions()).filter_map(|it| call_in(&it.1.op));
    calls
        .filter(|it| it.name() == Some(&old.name))
        .for_each(|it| conduct.meet(&Conduct::of_call(it)));
    Some(conduct)
}

fn broken<T>(what: String) -> Result<T, Stop> {
    Err(Stop::Latent(what))
}

impl<'a> Audit<'a> {
    pub fn new(
        module: &'a Module,
        addresses: &'a Addresses,
        source: Option<&'a Function>,
        (precedents, source_module): (&'a Prototypes, Option<&'a Module>),
    ) -> Self {
        Self {
            module,
            addresses,
            source,
            frames: Vec::new(),
            held: Held::default(),
            in_use: 0,
            captured: 0,
            kept: 0,
            escaped: Vec::new(),
            invariants: FxHashMap::default(),
            groups: 0,
            invariant_uses: Default::default(),
            alignments: FxHashMap::default(),
            fresh: Vec::new(),
            precedents,
            source_module,
            callee_writes: Vec::new(),
            lost: Vec::new(),
            constants: Vec::new(),
            claims: FxHashMap::default(),
            originals: FxHashMap::default(),
            expects_visit: false,
            result_object: None,
            border: None,
            escapes: Escapes::new(),
        }
    }

    pub fn watch(
        &mut self,
        moment: Moment,
        values: Values,
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        self.lose(memory);
        match moment {
            Moment::Entered { function, stack } => self.enter(function, stack, values, memory),
            Moment::Ran(site, accesses) => (self.ran(site.inst, accesses, values, memory))
                .and_then(|()| self.ran_near_border(site.inst, values, memory)),
            Moment::Returned => self.leave(false, memory),
            Moment::Unwound => self.leave(true, memory),
        }?;
        self.lose(memory);
        Ok(())
    }

    fn top(&self) -> &Frame<'a> {
        self.frames.last().expect("a function is running")
    }

    fn top_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is running")
    }

    fn new_group(&mut self) -> u64 {
        self.groups += 1;
        self.groups
    }

    /// Of a pointer that the run did not make.
    fn found(&self, pointer: Option<u64>, group: u64, memory: &Memory) -> Tag {
        let tag = match pointer {
            Some(pointer) if memory.accessed(pointer).is_some() => Tag::of(slot_of(pointer), group),
            _ => Tag { group, ..Tag::NONE },
        };
        Tag { maybe: self.captured, ..tag }
    }

    fn enter(
        &mut self,
        index: usize,
        stack: u64,
        values: Values,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let function = &self.module.functions[index];
        let is_entry = self.frames.is_empty() && !self.expects_visit;
        let is_visit = std::mem::take(&mut self.expects_visit) || self.frames.is_empty();
        let mut claims =
            self.claims.entry(index).or_insert_with(|| Conduct::of_function(function)).clone();
        let caller = self.frames.last().filter(|_| !is_visit);
        let call = caller.and_then(|it| call_in(&it.function[it.at].op));
        let own = claims.clone();
        call.inspect(|call| claims.meet(&Conduct::of_call(call)));
        let is_write_only_by_call = claims.other == WRITE && own.other != WRITE
            || (0..function.params.len())
                .any(|at| claims.param(at).access == WRITE && own.param(at).access != WRITE);
        let forbidden =
            caller.filter(|_| call.is_some_and(is_tail)).map_or(0..0, |it| stack..it.stack);
        if function.attributes.has("norecurse")
            && self.frames.iter().any(|it| std::ptr::eq(it.function, function))
        {
            return broken(format!(
                "calls @{} within itself, though it is `norecurse`",
                function.name
            ));
        }
        let original = match self.source {
            Some(source) if is_entry => Some(Conduct::of_function(source)),
            Some(_) if !is_visit => {
                let module = self.source_module;
                self.originals.entry(index).or_insert_with(|| namesake(module?, function)).clone()
            }
            _ => None,
        };
        let (mut marks, mut params, mut exclusives, mut is_marked) = (vec![], vec![], vec![], true);
        for (at, param) in function.params.iter().enumerate() {
            let (arg, group) = (call.and_then(|it| it.args.get(at)), self.new_group());
            let mut tag = match arg {
                _ if param.attributes.has("byval") => Tag { group, ..Tag::NONE },
                Some(arg) => self.tag(&arg.value),
                None if !param.ty.is_ptr() => Tag::NONE,
                None => self.found(values.word(&Value::Param(at as u32)), group, memory),
            };
            if let Some(border) = self.border.filter(|_| is_entry && tag.has_object())
                && let Some(pointer) = values.word(&Value::Param(at as u32))
            {
                border.assign(at, pointer, &mut tag);
            }
            if let Some(arg) = arg.filter(|_| param.attributes.has("byval")) {
                // The copy may hold any pointer that memory does.
                let all = self.held.all().fold(self.tag(&arg.value), |all, it| all.or(it.1));
                self.captured |= all.maybe;
            }
            let has_pointers = param.ty.scalar().is_ptr() || param.ty.is_aggregate();
            let mark = if has_pointers { !self.in_use & self.in_use.wrapping_add(1) } else { 0 };
            is_marked &= mark != 0 || !has_pointers;
            self.in_use |= mark;
            tag.maybe |= mark;
            tag.sure |= if param.ty.is_ptr() { mark } else { 0 };
            if mark != 0
                && (param.attributes.has("noalias")
                    || arg.is_some_and(|it| it.attributes.has("noalias")))
            {
                // LLVM reads ahead through those that the source has, so a target answers for new ones.
                let is_new = original.as_ref().is_some_and(|it| it.param(at).is_shared);
                let is_judged = tag.has_object() && (self.source.is_none() || is_new);
                exclusives.push(Exclusive {
                    param: at,
                    object: tag.object,
                    is_judged,
                    is_of_call: !param.attributes.has("noalias"),
                    uses: Default::default(),
                });
            }
            marks.push(mark);
            params.push(tag);
        }
        let lasting = self.lasting(function, &claims, &marks, values);
        self.frames.push(Frame {
            lasting,
            scoped: Vec::new(),
            function,
            claims,
            original,
            is_write_only_by_call,
            stack,
            older_blocks: memory.blocks().len(),
            forbidden,
            marks,
            is_marked,
            params,
            tags: vec![Tag::NONE; function.insts.len()],
            at: InstId(u32::MAX),
            phis: Vec::new(),
            exclusives,
            is_visit,
        });
        Ok(())
    }

    fn leave(&mut self, unwinds: bool, memory: &Memory) -> Result<(), Stop> {
        let frame = self.top();
        let (function, name) = (frame.function, &frame.function.name);
        if unwinds && !frame.claims.unwinds {
            return broken(format!("unwinds from @{name}, though that is `nounwind`"));
        }
        let returned = match function.insts.get(frame.at.index()).map(|it| &it.op) {
            Some(Op::Ret(Some(value))) if !unwinds => self.tag(value),
            _ => Tag::NONE,
        };
        let is_number = function.return_type.is_int();
        let param = |at| format!("%{} of @{name}", param_name(function, at));
        if let Some((at, _)) =
            frame.among(returned.sure).find(|it| !(it.1.returns || is_number && it.1.tells))
        {
            return broken(format!("returns {}, which it promises not to capture", param(at)));
        }
        if let Some((at, _)) =
            frame.among(returned.sure).next().filter(|_| function.return_attributes.has("noalias"))
        {
            return broken(format!("returns {} as a `noalias` result", param(at)));
        }
        let is_own = is_stack(returned.object.0) && returned.object.0 < frame.stack;
        if is_own && function.return_attributes.has("dereferenceable") {
            return broken(format!("returns a variable of @{name} as `dereferenceable`"));
        }
        let is_gone = |holder| is_stack(holder) && holder < frame.stack || memory.is_freed(holder);
        let is_copy = |at: usize| function.params[at].attributes.has("byval");
        for (holder, tag) in self.held.all().filter(|it| !is_gone(it.0)) {
            let mut marked = frame.among(tag.sure).filter(|it| !is_copy(it.0));
            if let Some((at, _)) = marked.find(|it| !(it.1.keeps || tag.is_number && it.1.tells)) {
                let place = memory.place(holder);
                return broken(format!(
                    "leaves {} at {place}, though it promises not to capture it",
                    param(at)
                ));
            }
        }
        self.judge_exclusives(frame, memory)?;
        self.judge_scopes(frame, memory)?;
        self.judge_what_is_left(memory)?;

        let (marks, stack, is_visit) = (frame.all_marks(), frame.stack, frame.is_visit);
        self.note_losses(unwinds, memory);
        self.frames.pop();
        if self.frames.is_empty() {
            self.result_object =
                memory.input_at(returned.object.0).filter(|_| returned.object.0 >> 40 != 0);
        }
        self.held.set(&(slot_of(STACK_TOP).start..stack), Tag::NONE);
        self.held.forget(marks);
        self.escaped.retain(|object| !is_stack(object.start) || object.start >= stack);
        (self.in_use, self.captured, self.kept) =
            (self.in_use & !marks, self.captured & !marks, self.kept & !marks);
        if let Some(caller) = self.frames.last_mut().filter(|_| !is_visit) {
            caller.tags[caller.at.index()] = returned.without(marks);
        }
        Ok(())
    }

    fn judge_exclusives(&self, frame: &Frame, memory: &Memory) -> Result<(), Stop> {
        match frame.exclusives.iter().find_map(Exclusive::breach) {
            Some(address) => {
                broken(format!("breaks its noalias promise at {}", memory.place(address)))
            }
            None => Ok(()),
        }
    }

    /// Judges the functions that a trap or an exit has cut short.
    pub fn end(&self, memory: &Memory) -> Result<(), Stop> {
        self.frames.iter().try_for_each(|frame| match frame.claims.exits {
            true => self.judge_exclusives(frame, memory),
            false => broken(format!(
                "does not come back from @{}, though that is `willreturn`",
                frame.function.name
            )),
        })
    }

    /// Judges one access by the promises of every function that is running.
    fn access(
        &mut self,
        tag: Tag,
        access: u8,
        addresses: &Range<u64>,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let (tag, address) = (tag.part(), addresses.start);
        let place = || format!("{}s {}", verb(access), memory.place(address));
        self.access_near_border(tag, addresses)?;
        if !(tag.object.0..tag.object.1).contains(&address) {
            let base = if tag.object.1 == 0 { "null" } else { "another object" };
            return broken(format!("{} through a pointer that is based on {base}", place()));
        }
        let is_constant = access == READ && memory.is_constant(address);
        for (depth, frame) in self.frames.iter().rev().enumerate().filter(|_| !is_constant) {
            let mut allowed = frame.allows(tag, address, false, memory);
            // What is only to be written may be read back. Before that the interpreter gives poison.
            if allowed == WRITE
                && (depth == 0 && !frame.is_write_only_by_call
                    || memory.input_at(address).is_none()
                    || memory.has_written(address))
            {
                allowed |= READ;
            }
            if allowed & access == 0 {
                return broken(format!("{}, which {}", place(), frame.promise(address)));
            }
        }
        self.note_use(tag, access == WRITE, addresses, false);
        self.note_lasting(tag, access == WRITE, addresses, memory)?;
        self.note_scoped(access == WRITE, addresses, None, memory);
        Ok(())
    }

    fn note_use(&mut self, tag: Tag, writes: bool, addresses: &Range<u64>, by_callee: bool) {
        let based = if self.source.is_some() { tag.sure } else { tag.maybe };
        for (depth, frame) in self.frames.iter_mut().rev().enumerate() {
            for exclusive in frame.exclusives.iter_mut().filter(|it| it.is_judged) {
                let mark = frame.marks[exclusive.param];
                if (exclusive.object.0..exclusive.object.1).contains(&addresses.start)
                    && (based & mark != 0 || tag.maybe & mark == 0)
                {
                    let (addresses, is_deep) = (addresses.clone(), by_callee || depth > 0);
                    exclusive.note(based & mark != 0, Use { addresses, writes, is_deep });
                }
            }
        }
    }
}

//! What another thread could tell of a sequence of instructions: its accesses and fences, each with
//! its ordering. Machine code is read by the usual mapping of C++ atomics to AArch64.

use rustc_hash::FxHashMap;
use svesim_exec::{Engine, Place, Ran};
use svesim_ir::{
    Attributes, Call, Callee, ConstKind, Function, Inst, InstId, Op, Ordering, Type, Value,
};
use svesim_load::Code;
use svesim_machine::{Branch, Instruction, Operand, Operation, Register};

use super::call_of;
use super::clobbers::clobbers_memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    Update,
    /// A `cmpxchg`, which only reads if it fails.
    Exchange,
    /// A load-exclusive that no store-exclusive has followed.
    Reservation,
    Fence,
    /// `llvm.sideeffect`.
    Effect,
    /// Inline assembly that has side effects or clobbers memory.
    Assembly,
    /// `dmb`, `dsb` or `isb` itself, by the fields `CRm` and `op2` of its encoding.
    Barrier(u8),
    /// A call that may read and write anything.
    Call,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Strength: u8 {
        const UNTORN = 1;
        const COHERENT = 1 << 1;
        const ACQUIRE = 1 << 2;
        const RELEASE = 1 << 3;
        /// It has its place in the one order of all `seq_cst` operations.
        const TOTAL = 1 << 4;
    }
}

const MONOTONIC: Strength = Strength::UNTORN.union(Strength::COHERENT);

#[derive(Clone, Copy, Debug)]
pub(super) struct Step<'a> {
    pub place: Place,
    pub kind: Kind,
    pub strength: Strength,
    /// That of an exchange that fails.
    pub on_failure: Strength,
    pub bytes: u64,
    /// `None` is the whole system.
    pub scope: Option<&'a str>,
    /// It is written as an atomic operation. A plain load of machine code is one without being so.
    pub is_explicit: bool,
    /// It is of the stack or of a constant, as far as can be told.
    pub is_private: bool,
    /// An exchange that may fail for no reason.
    pub is_weak: bool,
    /// It stores a value that it was given, whatever it finds.
    pub is_swap: bool,
    /// It stores only if it finds the value that it was given.
    pub compares: bool,
    /// The global that it names.
    pub global: Option<&'a str>,
    /// What it did, if it is one of a run's.
    pub ran: Option<Done>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Done {
    /// Its index in the trail, and that of the store which completes it.
    pub time: usize,
    pub end: usize,
    pub is_shared: bool,
    /// Its address, if that is in input.
    pub input: Option<u64>,
    pub written: Option<u128>,
}

impl Step<'_> {
    fn new(place: Place, kind: Kind, strength: Strength, bytes: u64) -> Self {
        let (scope, global, is_explicit, is_private) = (None, None, true, false);
        let on_failure = strength;
        Self {
            place,
            kind,
            strength,
            on_failure,
            bytes,
            scope,
            is_explicit,
            is_private,
            is_weak: false,
            is_swap: false,
            compares: false,
            global,
            ran: None,
        }
    }
}

/// Those of some code, in its order.
pub(super) fn steps<'a>(engine: &Engine<'a>, places: impl Iterator<Item = Place>) -> Vec<Step<'a>> {
    read(engine, places.map(|place| (place, None)))
}

pub(super) fn steps_of_run<'a>(engine: &Engine<'a>, trail: &[Ran]) -> Vec<Step<'a>> {
    let all = trail.iter().enumerate().map(|(time, ran)| {
        let input = ran.accesses.iter().find(|it| it.is_input).map(|it| it.addresses.start);
        let written = ran.accesses.iter().find_map(|it| it.written);
        (
            ran.place,
            Some(Done { time, end: time, is_shared: !ran.accesses.is_empty(), input, written }),
        )
    });
    read(engine, all)
}

fn read<'a>(
    engine: &Engine<'a>,
    all: impl Iterator<Item = (Place, Option<Done>)>,
) -> Vec<Step<'a>> {
    let (mut machine, of_mir) = (Machine::default(), mir_orderings(engine));
    for (place, ran) in all {
        machine.ran = ran;
        match (engine.instruction(place), engine.decoded(place)) {
            (Some((_, inst)), _) if machine.add_intrinsic(place, inst) => {}
            (Some((function, inst)), _) => {
                let mut step = of_ir(engine, place, function, inst);
                if let Some((step, &(strength, scope))) =
                    step.as_mut().zip(of_mir.get(&inst.location.line))
                {
                    (step.strength, step.scope, step.is_explicit) = (strength, scope, true);
                }
                machine.steps.extend(step.map(|it| Step { ran, ..it }));
            }
            (_, Some(instruction)) => machine.add(engine, place, &instruction),
            _ => {}
        }
    }
    machine.steps
}

/// MIR is lowered to plain accesses, so this gives the ordering and the scope by line.
fn mir_orderings<'a>(engine: &Engine<'a>) -> FxHashMap<u32, (Strength, Option<&'a str>)> {
    let Some(tree) = engine.file.mir() else { return FxHashMap::default() };
    let functions = engine.functions().into_iter().filter_map(|(_, it)| tree.function(&it.name));
    let ordered = functions.flat_map(|it| it.instructions()).filter_map(|(_, inst)| {
        let mut words = inst.memory.first()?.split(' ');
        let ordering = words.clone().find_map(Ordering::from_name)?;
        let scope = words.find_map(|it| it.strip_prefix("syncscope(\"")?.split('"').next());
        Some((inst.at.line, (strength(ordering), scope)))
    });
    ordered.collect()
}

fn strength(ordering: Ordering) -> Strength {
    match ordering {
        Ordering::Unordered => Strength::UNTORN,
        Ordering::Monotonic => MONOTONIC,
        Ordering::Acquire => MONOTONIC | Strength::ACQUIRE,
        Ordering::Release => MONOTONIC | Strength::RELEASE,
        Ordering::AcqRel => MONOTONIC | Strength::ACQUIRE | Strength::RELEASE,
        Ordering::SeqCst => Strength::all(),
    }
}

fn of_ir<'a>(
    engine: &Engine<'a>,
    place: Place,
    function: &'a Function,
    inst: &'a Inst,
) -> Option<Step<'a>> {
    let size = |ty: &Type| ty.store_size().map_or(0, |it| it.min_bytes);
    let (mut step, pointer) = match &inst.op {
        Op::Load { ptr, access } | Op::Store { ptr, access, .. } => {
            let (kind, ty) = match &inst.op {
                Op::Store { value, .. } => (Kind::Write, function.type_of(value)),
                _ => (Kind::Read, &inst.ty),
            };
            let atomic = access.atomic.as_ref();
            let strength = atomic.map_or(Strength::empty(), |it| strength(it.ordering));
            let mut step = Step::new(place, kind, strength, size(ty));
            step.scope = atomic.and_then(|it| it.sync_scope.as_deref());
            step.is_explicit = atomic.is_some();
            (step, Some(ptr))
        }
        Op::Other { opcode: opcode @ ("atomicrmw" | "cmpxchg" | "fence"), .. } => {
            let words = || inst.op.words().map(|it| it.trim_end_matches(','));
            let mut orderings = words().filter_map(Ordering::from_name).map(strength);
            let operands = inst.op.operands();
            let kind = match *opcode {
                "atomicrmw" => Kind::Update,
                "cmpxchg" => Kind::Exchange,
                _ => Kind::Fence,
            };
            let bytes = operands.get(1).map_or(0, |it| size(function.type_of(it)));
            let mut step = Step::new(place, kind, orderings.next()?, bytes);
            step.on_failure = orderings.next().unwrap_or(step.strength);
            step.is_weak = words().any(|it| it == "weak");
            (step.is_swap, step.compares) =
                (words().any(|it| it == "xchg"), kind == Kind::Exchange);
            step.scope = words().find_map(|it| it.split('"').nth(1));
            (step, operands.first().copied())
        }
        _ => {
            let call = call_of(inst)?;
            if matches!(call.callee, Callee::Asm(_)) && is_ordered_call(call) {
                let strength =
                    if clobbers_memory(inst) { Strength::all() } else { Strength::empty() };
                return Some(Step::new(place, Kind::Assembly, strength, 0));
            }
            let is_effect = call.intrinsic() == Some("sideeffect");
            let is_marker = call.intrinsic().is_some_and(|it| it.starts_with("lifetime."));
            let is_defined = || {
                let name = call.name().filter(|it| !it.starts_with("llvm."));
                name.is_some_and(|it| engine.file.defines(it))
            };
            let kind = if is_effect { Kind::Effect } else { Kind::Call };
            let step = Step::new(place, kind, Strength::empty(), 0);
            return (!is_marker && !is_defined())
                .then_some(Step { is_explicit: is_effect, ..step });
        }
    };
    step.scope = step.scope.filter(|it| !it.is_empty());
    let mut base = pointer;
    // Code that is never reached may have a pointer that is based on itself.
    for _ in 0..64 {
        let Some(Value::Inst(id)) = base else { break };
        step.is_private = matches!(function[*id].op, Op::Alloca { .. })
            && !(step.is_explicit && is_handed_out(engine, function, *id));
        base = if let Op::Gep { base, .. } = &function[*id].op { Some(base) } else { None };
    }
    let constant = base.and_then(Value::as_constant).filter(|it| it.kind != ConstKind::Null);
    constant.iter().for_each(|it| it.symbols(&mut |name| step.global = Some(name)));
    let global = step.global.and_then(|it| engine.file.module()?.global(it));
    step.is_private |= global.is_some_and(|it| it.constant);
    Some(step)
}

/// Whether a call is itself a step that a target must keep.
pub(super) fn is_ordered_call(call: &Call) -> bool {
    if let Callee::Asm(asm) = &call.callee {
        return asm.qualifiers.iter().any(|it| it == "sideeffect")
            || asm.constraints.contains("~{memory}");
    }
    let name = call.intrinsic().unwrap_or_default();
    name == "sideeffect"
        || matches!(
            name.strip_prefix("aarch64."),
            Some("dmb" | "dsb" | "isb" | "ldxr" | "ldaxr" | "ldxp" | "ldaxp")
        )
}

/// Whether a variable is given to a function of another file that may keep it.
fn is_handed_out(engine: &Engine, function: &Function, variable: InstId) -> bool {
    let is_kept = |it: &Attributes| !it.has("captures") && !it.has("nocapture") && !it.has("byval");
    function.instructions().filter_map(|it| call_of(it.1)).any(|call| {
        let name = call.name().filter(|it| !it.starts_with("llvm."));
        let callee =
            name.and_then(|it| engine.file.module()?.function(it)).filter(|it| it.is_declaration());
        let mut given = call.args.iter().zip(callee.into_iter().flat_map(|it| &it.params));
        given.any(|(arg, param)| {
            matches!(arg.value, Value::Inst(id) if id == variable)
                && is_kept(&arg.attributes)
                && is_kept(&param.attributes)
        })
    })
}

#[derive(Default)]
struct Machine<'a> {
    steps: Vec<Step<'a>>,
    /// What the instruction that is being added did.
    ran: Option<Done>,
    /// The last load-exclusive.
    reservation: Option<usize>,
    /// A bit for each register that holds an address on the stack, and for each that holds a page.
    stack: u32,
    pages: u32,
}

fn ordered(acquires: bool, releases: bool) -> Strength {
    let mut strength = MONOTONIC;
    strength.set(Strength::ACQUIRE, acquires);
    strength.set(Strength::RELEASE, releases);
    strength.set(Strength::TOTAL, acquires || releases);
    strength
}

impl<'a> Machine<'a> {
    fn push(&mut self, step: Step<'a>) {
        self.steps.push(Step { ran: self.ran, ..step });
    }

    /// Adds an intrinsic that stands for one instruction, if this is one.
    fn add_intrinsic(&mut self, place: Place, inst: &Inst) -> bool {
        let Some(call) = call_of(inst) else { return false };
        let name = call.intrinsic().and_then(|it| it.strip_prefix("aarch64.")).unwrap_or_default();
        let mut attributes = call.args.iter().flat_map(|it| it.attributes.iter());
        let element = attributes.find_map(|it| match it {
            svesim_ir::Attribute::Typed { ty, .. } => ty.store_size().map(|it| it.min_bytes),
            _ => None,
        });
        match name {
            "ldxr" | "ldaxr" | "ldxp" | "ldaxp" => {
                self.reserve(place, name.starts_with("lda"), element.unwrap_or(8))
            }
            "stxr" | "stlxr" | "stxp" | "stlxp" => {
                self.complete(name.starts_with("stl"), element.unwrap_or(16))
            }
            "dsb" | "dmb" | "isb" => {
                let op2 = 4 + u8::from(name != "dsb") + u8::from(name == "isb");
                let option = call.args.first().and_then(|it| it.value.as_constant()?.uniform_u64());
                let kind = Kind::Barrier((option.unwrap_or(0) as u8 & 15) << 3 | op2);
                self.push(Step::new(place, kind, Strength::all(), 0));
            }
            _ => return false,
        }
        true
    }

    fn reserve(&mut self, place: Place, acquires: bool, bytes: u64) {
        self.reservation = Some(self.steps.len());
        self.push(Step::new(place, Kind::Reservation, ordered(acquires, false), bytes));
    }

    /// Joins a store-exclusive to its load.
    fn complete(&mut self, releases: bool, bytes: u64) {
        let Some(at) = self.reservation.take() else { return };
        let step = &mut self.steps[at];
        if let Some((load, store)) = step.ran.as_mut().zip(self.ran) {
            // An attempt that fails has done nothing.
            if load.is_shared && !store.is_shared {
                self.steps.remove(at);
                return;
            }
            (load.end, load.written) = (store.time, store.written);
        }
        (step.kind, step.bytes) = (Kind::Update, bytes);
        step.strength |= ordered(false, releases);
    }

    fn add(&mut self, engine: &Engine, place: Place, instruction: &Instruction) {
        let (operation, operands) = (instruction.operation(), instruction.operands());
        let register = |at: usize| match operands.get(at) {
            Some(Operand::Register(it)) => Some(it.register),
            _ => None,
        };
        let bit = |it| if let Some(Register::X(n)) = it { 1u32 << n } else { 0 };
        if operation.reads_memory() || operation.writes_memory() {
            self.access(place, instruction, [register(0), register(1)]);
        } else if operation == Operation::Barrier {
            self.barrier(place, instruction);
        } else if let Branch::Call(Some(to)) | Branch::Always(to) = instruction.branch() {
            self.call(engine, place, to);
        }
        if operation.reads_memory() || !operation.writes_memory() {
            let from_stack =
                register(1) == Some(Register::Sp) || self.stack & bit(register(1)) != 0;
            let is_offset = matches!(operation, Operation::Add | Operation::Subtract);
            let written = bit(register(0));
            self.stack = self.stack & !written | if is_offset && from_stack { written } else { 0 };
            let is_page = operation == Operation::PcRelative;
            self.pages = self.pages & !written | if is_page { written } else { 0 };
        }
    }

    fn access(
        &mut self,
        place: Place,
        instruction: &Instruction,
        registers: [Option<Register>; 2],
    ) {
        let mnemonic = instruction.mnemonic();
        let is = |prefixes: &[&str]| prefixes.iter().any(|it| mnemonic.starts_with(it));
        let size = instruction.memory_size().map_or(16, |it| it.bytes() as u64);
        // Only a pair of doublewords is one access.
        let is_pair = size == 8 && (is(&["casp"]) || mnemonic.ends_with('p') && !is(&["swp"]));
        let bytes = if is_pair { 16 } else { size };
        let suffix = mnemonic.trim_end_matches(['b', 'h']);
        // These acquire only if they have somewhere to load to.
        let updates = |destination| {
            let acquires = suffix.ends_with("al") || suffix.ends_with('a');
            ordered(acquires && destination != Some(Register::Zero), suffix.ends_with('l'))
        };
        let (kind, strength) = match instruction.operation() {
            Operation::ReadModifyWrite => (Kind::Update, updates(registers[1])),
            Operation::CompareAndSwap => (Kind::Update, updates(registers[0])),
            Operation::LoadExclusive => return self.reserve(place, is(&["ldax"]), size),
            Operation::StoreExclusive => return self.complete(is(&["stlx"]), bytes),
            _ if is(&["ldapr", "ldapur", "ldiapp"]) => (Kind::Read, MONOTONIC | Strength::ACQUIRE),
            it if it.reads_memory() => (Kind::Read, ordered(is(&["ldar"]), false)),
            _ => (Kind::Write, ordered(false, is(&["stlr", "stlur", "stilp"]))),
        };
        let mut step = Step::new(place, kind, strength, bytes);
        step.is_explicit = kind == Kind::Update || strength != MONOTONIC;
        (step.is_swap, step.compares) = (is(&["swp"]), is(&["cas"]));
        // A load from a page is most often of a constant or from the GOT.
        let private = self.stack | if kind == Kind::Read { self.pages } else { 0 };
        step.is_private = !step.is_explicit
            && match instruction.address().map(|it| it.base.register) {
                Some(Register::X(n)) => private >> n & 1 != 0,
                base => base.is_none_or(|it| it == Register::Sp),
            };
        self.push(step);
    }

    fn barrier(&mut self, place: Place, instruction: &Instruction) {
        let follows_loads = (self.steps.last())
            .is_some_and(|it| it.kind == Kind::Fence && it.strength.contains(Strength::ACQUIRE));
        // This does for an intrinsic alone, and the fence below for anything else.
        let kind = Kind::Barrier((instruction.word() >> 5 & 0x7f) as u8);
        self.push(Step { is_private: true, ..Step::new(place, kind, Strength::all(), 0) });
        let option = match instruction.operands().first() {
            Some(Operand::Keyword(option)) if instruction.mnemonic() != "isb" => *option,
            _ => return,
        };
        let strength = match option {
            "sy" | "ish" | "osh" => Strength::all(),
            "ld" | "ishld" | "oshld" => MONOTONIC | Strength::ACQUIRE,
            // A release orders earlier loads as well as stores.
            "st" | "ishst" | "oshst" if follows_loads => strength(Ordering::AcqRel),
            "st" | "ishst" | "oshst" => MONOTONIC,
            _ => return,
        };
        self.push(Step::new(place, Kind::Fence, strength, 0));
    }

    /// An outline atomic is named like `__aarch64_ldadd4_acq_rel`.
    fn call(&mut self, engine: &Engine, place: Place, to: u64) {
        let Code::Machine(program, executable) = &engine.file.code else { return };
        if executable.addresses().contains(&to) {
            return;
        }
        let name = program.symbolic(to);
        let outline = name.strip_prefix("__aarch64_").and_then(|it| {
            let (operation, order) = it.split_once('_')?;
            let bytes = operation.trim_start_matches(char::is_alphabetic).parse().ok()?;
            let has = |word| order == "sync" || order.split('_').any(|it| it == word);
            let step = Step::new(place, Kind::Update, ordered(has("acq"), has("rel")), bytes);
            let [is_swap, compares] = ["swp", "cas"].map(|it| operation.starts_with(it));
            Some(Step { is_swap, compares, ..step })
        });
        let other =
            Step { is_explicit: false, ..Step::new(place, Kind::Call, Strength::empty(), 0) };
        self.push(outline.unwrap_or(other));
    }
}

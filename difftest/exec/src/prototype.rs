//! What IR says of a function that it calls and lacks.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_builtins::Builtin;
use svesim_features::Mode;
use svesim_interp::interface::{Interface, Sharing, Storage};
use svesim_interp::{Body, LaneType, Shape, Site};
use svesim_ir::{
    Attribute, Attributes, Call, ConstKind, FpClass, Function, Inst, Module, Op, Param, Tail, Value,
};
use svesim_lanes::VectorLength;
use svesim_memory::Memory;

use crate::conduct::{Conduct, READ, WRITE};
use crate::lengths::Lengths;
use crate::{shared_za, variables};

/// The functions that LLVM or GCC knows by name, and so may remove, replace or assume things of.
static LIBRARY: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("library.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

fn is_library(name: &str) -> bool {
    // Of the C++ runtime, compilers know only the guards of statics and the registry of destructors.
    let is_opaque =
        name.starts_with("__cxa_") && !name.contains("guard") && !name.contains("atexit");
    // These only give the address of the library's own data.
    let is_locator = name == "__errno_location" || name.starts_with("__ctype_");
    let is_reserved =
        ["__", "_Zn", "_Zd", "_ZGV", "_ZSt9terminatev"].iter().any(|it| name.starts_with(it));
    LIBRARY.contains(name) || is_reserved && !is_opaque && !is_locator
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    Named(Arc<str>),
    /// A pointer that is input.
    At(u64),
}

impl Callee {
    pub fn name(&self, memory: &Memory) -> String {
        match self {
            Self::Named(name) => format!("@{}", svesim_tools::words::one_line(name)),
            Self::At(address) => memory.place(*address),
        }
    }

    pub(crate) fn symbol(&self) -> Option<&str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }

    pub fn is(&self, symbol: &str) -> bool {
        self.symbol() == Some(symbol)
    }

    pub fn is_library(&self) -> bool {
        self.symbol().is_some_and(is_library)
    }

    /// Whether `assert` calls it: in glibc and musl, on Apple's platforms, in Bionic or in newlib.
    pub fn fails_an_assertion(&self) -> bool {
        ["__assert_fail", "__assert_rtn", "__assert2", "__assert_func"].iter().any(|it| self.is(it))
    }

    /// Whether it prints, so that a compiler may call another such function in its place.
    pub(crate) fn prints(&self) -> bool {
        let name = self.symbol().unwrap_or_default().trim_end_matches("_unlocked");
        [
            "printf", "fprintf", "vprintf", "vfprintf", "puts", "fputs", "putchar", "putc",
            "fputc", "fwrite",
        ]
        .contains(&name)
    }

    /// Whether compilers know what it does to memory, and yet leave its calls as they are.
    pub(crate) fn is_left_alone(&self) -> bool {
        let name = self.symbol().unwrap_or_default();
        let ends = ["abort", "exit", "_exit", "_Exit"];
        let acts =
            ["perror", "fflush", "fclose", "write", "read", "open", "getchar", "getc", "fgetc"];
        let of_floats =
            ["fesetround", "feclearexcept", "feraiseexcept", "fetestexcept", "fegetround"];
        ends.contains(&name) || acts.contains(&name) || of_floats.contains(&name)
    }

    /// Machine code would run it, so IR may not take it for an event.
    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Named(name) if Builtin::named(name).is_some())
    }
}

/// One call's types and attributes, with those of its callee's declaration.
pub struct Prototype {
    /// The variable arguments are among its parameters, after `fixed_args` others.
    pub header: Function,
    pub fixed_args: Option<usize>,
    pub interface: Interface,
    /// The length that its shapes are for.
    pub vl: VectorLength,
    /// For each leaf of the arguments, its shape and its parameter. The parts of ZA's state that the
    /// callee reads come last and have no parameter, and those that it writes end its results.
    pub shapes: Vec<Shape>,
    pub params: Vec<usize>,
    pub results: Vec<Shape>,
    pub(crate) conduct: Conduct,
    /// It writes no memory.
    pub(crate) is_pure: bool,
    /// A compiler may know more of it than the stand-in does.
    pub(crate) is_loose: bool,
    /// It writes so little that a compiler may move or drop its calls.
    pub(crate) is_movable: bool,
    /// The stand-in cannot be a callee with these attributes.
    pub(crate) is_beyond_us: bool,
    pub(crate) is_indirect: bool,
    pub(crate) is_tail: bool,
    /// Its `!noalias` or `!tbaa` keeps it from some of the memory that it could reach.
    pub(crate) is_apart: bool,
    /// Those that `!callees` allows.
    pub(crate) callees: Option<Vec<String>>,
    /// Where the caller takes the variables that it passes to hold pointers, by parameter and offset.
    pub(crate) pointer_places: Vec<(usize, u64)>,
}

fn is_dereferenceable(attributes: &Attributes) -> bool {
    attributes.iter().any(|it| {
        ["dereferenceable", "dereferenceable_or_null", "byval", "sret", "byref"]
            .contains(&it.name())
    })
}

/// Whether a function uses a pointer that is an offset from null.
fn has_null_bases(function: &Function) -> bool {
    function.instructions().flat_map(|it| it.1.op.operands()).any(|operand| {
        matches!(operand, Value::Inst(id) if matches!(&function[*id].op, Op::Gep { base, .. }
            if base.as_constant().is_some_and(|it| it.kind == ConstKind::Null)))
    })
}

fn joined(own: &Attributes, declared: Option<&Attributes>) -> Attributes {
    let mut all = own.clone();
    all.own.extend(declared.into_iter().flat_map(Attributes::iter).cloned());
    all
}

impl Prototype {
    fn new(
        module: &Module,
        caller: &Function,
        inst: &Inst,
        call: &Call,
        lengths: [VectorLength; 2],
    ) -> Option<Self> {
        let declared = call.name().and_then(|name| module.function(name));
        let param = |(at, arg): (usize, &svesim_ir::Arg)| Param {
            ty: caller.type_of(&arg.value).clone(),
            name: None,
            attributes: joined(
                &arg.attributes,
                declared.and_then(|it| it.params.get(at)).map(|it| &it.attributes),
            ),
        };
        let mut header = Function {
            params: call.args.iter().enumerate().map(param).collect(),
            calling_conv: call.calling_conv.clone(),
            attributes: joined(&call.attributes, declared.map(|it| &it.attributes)),
            return_attributes: joined(
                &call.return_attributes,
                declared.map(|it| &it.return_attributes),
            ),
            ..Function::new("", inst.ty.clone())
        };
        let bounds = inst.attachment("range").and_then(|node| module.tuple(node));
        let mut bounds =
            bounds.into_iter().flatten().filter_map(|it| it.as_constant()?.as_int().cloned());
        // The gaps between several ranges are poison to the caller.
        if let Some((low, high)) = bounds.next().zip(bounds.next_back()) {
            header.return_attributes.own.insert(0, Attribute::Range { low, high });
        }
        header
            .return_attributes
            .own
            .extend(inst.attachment("nonnull").map(|_| Attribute::Flag("nonnull".into())));
        header
            .return_attributes
            .own
            .extend(inst.attachment("noundef").map(|_| Attribute::Flag("noundef".into())));
        let plain = Self::of(header, lengths)?;
        let Self { header, conduct, .. } = &plain;
        let has = |name| header.attributes.has(name);
        let param_has = |name| header.params.iter().any(|it| it.attributes.has(name));
        // A compiler may rely on these, and the stand-in's result does not keep to them.
        let is_cast = |it: &Param| it.attributes.has("returned") && it.ty != inst.ty;
        let ordinary = FpClass::PZERO | FpClass::PNORM | FpClass::NNORM;
        let promises_more = header.return_attributes.nofpclass().intersects(ordinary)
            || header.return_attributes.has("noalias")
            || param_has("allocalign")
            || param_has("returned") && plain.interface.parts(Sharing::is_written).count() > 0
            || header.params.iter().any(is_cast);
        let is_known = call.name().is_some_and(is_library) && !has("noreturn")
            || ["allockind", "allocsize", "vector-function-abi-variant"].into_iter().any(has);
        let is_pure = !has("noreturn") && (!conduct.writes() || has("speculatable"));
        let callees = inst.attachment("callees").and_then(|node| module.tuple(node)).map(|all| {
            let mut names = Vec::new();
            all.iter()
                .filter_map(|it| it.as_constant())
                .for_each(|it| it.symbols(&mut |it| names.push(it.to_owned())));
            names
        });
        Some(Self {
            fixed_args: call.fixed_args,
            is_pure,
            is_loose: is_known || promises_more,
            is_movable: conduct.other & WRITE == 0
                && (!conduct.exits || conduct.inaccessible == WRITE),
            is_beyond_us: has("returns_twice")
                || ["inalloca", "preallocated"].into_iter().any(param_has)
                || !call.bundles.is_empty()
                || call.name().is_none() && (is_pure || call.fixed_args.is_some()),
            is_indirect: call.name().is_none(),
            is_tail: matches!(call.tail, Some(Tail::Tail | Tail::MustTail)),
            is_apart: inst.attachment("noalias").or(inst.attachment("tbaa")).is_some(),
            callees,
            pointer_places: variables::pointer_places(caller, call),
            ..plain
        })
    }

    /// Of a plain call to a function with this header, at the current and the streaming length.
    /// `None` if its types cannot be run.
    pub(crate) fn of(header: Function, [vl, svl]: [VectorLength; 2]) -> Option<Self> {
        let (mut shapes, mut params) = (Vec::new(), Vec::new());
        for (at, param) in header.params.iter().enumerate() {
            shapes.extend(Shape::of(&param.ty, vl).ok()?);
            params.resize(shapes.len(), at);
        }
        let (interface, mut results) =
            (Interface::of(&header.attributes), Shape::of(&header.return_type, vl).ok()?);
        let shape = |storage| shared_za::shape(storage, LaneType::Int(32), svl);
        shapes.extend(interface.parts(Sharing::is_read).map(shape));
        results.extend(interface.parts(Sharing::is_written).map(shape));
        Some(Self {
            fixed_args: None,
            interface,
            vl,
            shapes,
            params,
            results,
            conduct: Conduct::of_function(&header),
            is_pure: false,
            is_loose: false,
            is_movable: false,
            is_beyond_us: false,
            is_indirect: false,
            is_tail: false,
            is_apart: false,
            callees: None,
            pointer_places: Vec::new(),
            header,
        })
    }

    pub(crate) fn fits(&self, other: &Self) -> bool {
        (&self.shapes, &self.results) == (&other.shapes, &other.results)
    }

    /// The parts of ZA's state that the callee reads, each with its leaf of the arguments.
    pub fn za_arguments(&self) -> impl Iterator<Item = (usize, Storage)> + use<> {
        (self.params.len()..).zip(self.interface.parts(Sharing::is_read))
    }

    /// Those that it writes, each with its leaf of the results.
    pub fn za_results(&self) -> impl Iterator<Item = (usize, Storage)> + use<> {
        let parts = self.interface.parts(Sharing::is_written);
        (self.results.len() - parts.clone().count()..).zip(parts)
    }

    /// What a report calls a leaf of the arguments.
    pub fn argument_name(&self, leaf: usize) -> String {
        match self.za_arguments().find(|it| it.0 == leaf) {
            Some((_, storage)) => format!("an element of {}", storage.name().to_uppercase()),
            None => format!("argument {}", self.params[leaf] + 1),
        }
    }

    pub(crate) fn is_speculatable(&self) -> bool {
        self.header.attributes.has("speculatable")
    }

    /// How a target's call that [`fits`](Self::fits) would put its arguments elsewhere than this one.
    pub(crate) fn passes_unlike(&self, target: &Self) -> Option<String> {
        if self.header.calling_conv != target.header.calling_conv {
            return Some("uses another calling convention".into());
        }
        let shared = |it: &Self| (it.interface.za(), it.interface.sharing.map(Sharing::is_shared));
        if shared(self) != shared(target) {
            return Some("uses another ZA interface".into());
        }
        let mut params = self.header.params.iter().zip(&target.header.params).enumerate();
        params.find_map(|(at, (ours, theirs))| {
            let is_dropped =
                |name: &&str| ours.attributes.has(name) && !theirs.attributes.has(name);
            let is_changed = |name: &&str| ours.attributes.has(name) != theirs.attributes.has(name);
            let name = ["zeroext", "signext"].into_iter().find(is_dropped);
            let name = name.or(["byval", "sret", "inreg"].into_iter().find(is_changed))?;
            Some(format!("differs over `{name}` on argument {}", at + 1))
        })
    }

    /// What a callee that `may` do so much does to what a parameter points to.
    pub(crate) fn access(&self, may: &Conduct, param: usize) -> u8 {
        let has = |name| self.header.params[param].attributes.has(name);
        may.param(param).access
            & if has("sret") || has("initializes") { WRITE } else { READ | WRITE }
    }

    /// The size of a `byval` argument.
    pub(crate) fn copied_bytes(&self, param: usize) -> Option<u64> {
        Some(self.header.params[param].attributes.type_of("byval")?.alloc_size()?.min_bytes)
    }
}

/// A prototype, with its callee's name if the call is direct.
type Named = (Option<Arc<str>>, Arc<Prototype>);

/// Those of one function and its callees.
#[derive(Default)]
pub struct Prototypes {
    by_site: FxHashMap<(Site, Mode), Named>,
    /// A pure one, if there is any.
    by_name: FxHashMap<Arc<str>, Arc<Prototype>>,
    /// What the target's declarations add, for the functions that LLVM knows by name.
    known: FxHashMap<Arc<str>, Conduct>,
    /// The index of the function that is checked.
    pub(crate) entry: usize,
    /// The functions that share static variables with it. It comes first itself.
    pub(crate) companions: Vec<Prototype>,
    /// The `type_info` of each `catch`.
    pub(crate) caught_types: Vec<String>,
    /// A compiler may move a store across a call.
    pub(crate) has_noalias: bool,
    pub(crate) has_noalias_result: bool,
    /// Some memory is promised not to change, or not to be freed.
    pub(crate) has_invariants: bool,
    pub(crate) relies_on_dereferenceable: bool,
    /// LLVM reads ahead through an allocator's result that is `dereferenceable`.
    pub(crate) may_read_freed_blocks: bool,
    /// The static variables that it uses, and that callers and callees have the address of.
    pub(crate) exposed: Vec<std::ops::Range<u64>>,
    /// It makes pointers by offsets from null.
    pub(crate) has_null_bases: bool,
    /// The constant offsets at which it loads and stores.
    pub(crate) offsets: Vec<u64>,
    /// The integers that it tests for.
    pub(crate) tested: Vec<u64>,
    /// The target was made from the same C by another compiler.
    pub(crate) has_other_front_end: bool,
}

impl Prototypes {
    pub fn of(module: &Module, program: &svesim_interp::Program, lengths: Lengths) -> Self {
        let mut prototypes = Self { entry: program.blocks[0].site.function, ..Self::default() };
        for Body { function: index, mode } in program.bodies() {
            let (function, lengths) =
                (&module.functions[index], [lengths.of(mode), lengths.streaming]);
            prototypes.note_promises(function);
            prototypes.has_null_bases |= has_null_bases(function);
            for (id, inst) in function.instructions() {
                prototypes.note_instruction(inst);
                if let Op::Load { ptr, .. } | Op::Store { ptr, .. } = &inst.op {
                    let offset = variables::place(function, ptr).map(|it| it.1);
                    prototypes.offsets.extend(offset.filter(|it| (1..1 << 16).contains(it)));
                }
                let (Op::Call(call) | Op::Other { call: Some(call), .. }) = &inst.op else {
                    continue;
                };
                let is_known = |name: &str| {
                    name.starts_with("llvm.")
                        || Builtin::named(name).is_some()
                        || module.function(name).is_some_and(|it| !it.is_declaration())
                };
                if call.name().is_some_and(is_known)
                    || matches!(call.callee, svesim_ir::Callee::Asm(_))
                {
                    continue;
                }
                let Some(prototype) =
                    Prototype::new(module, function, inst, call, lengths).map(Arc::new)
                else {
                    continue;
                };
                prototypes.relies_on_dereferenceable |=
                    is_dereferenceable(&prototype.header.return_attributes);
                let name: Option<Arc<str>> = call.name().map(Arc::from);
                if let Some(name) = name
                    .clone()
                    .filter(|it| prototype.is_pure || !prototypes.by_name.contains_key(it))
                {
                    prototypes.by_name.insert(name, prototype.clone());
                }
                prototypes
                    .by_site
                    .insert((Site { function: index, inst: id }, mode), (name, prototype));
            }
        }
        prototypes
    }

    fn note_promises(&mut self, function: &Function) {
        self.has_noalias |= function.params.iter().any(|it| it.attributes.has("noalias"));
        self.has_noalias_result |= function.return_attributes.has("noalias");
        let mut all =
            function.params.iter().map(|it| &it.attributes).chain([&function.return_attributes]);
        self.relies_on_dereferenceable |= all.any(is_dereferenceable);
    }

    fn note_instruction(&mut self, inst: &Inst) {
        self.has_invariants |= inst.attachment("invariant.load").is_some();
        self.relies_on_dereferenceable |=
            inst.metadata.iter().any(|it| it.kind.starts_with("dereferenceable"));
        match &inst.op {
            Op::Call(call) => {
                self.has_noalias_result |= call.return_attributes.has("noalias");
                self.has_invariants |= call.intrinsic() == Some("invariant.start");
                self.relies_on_dereferenceable |= !call.bundles.is_empty();
            }
            Op::ICmp { lhs, rhs, .. } => self
                .tested
                .extend([lhs, rhs].iter().filter_map(|it| it.as_constant()?.uniform_u64())),
            Op::Switch { cases, .. } => {
                self.tested.extend(cases.iter().filter_map(|it| it.0.uniform_u64()))
            }
            op @ Op::Other { opcode: "landingpad", .. } => {
                let types = op.words().filter_map(|word| word.strip_prefix('@'));
                self.caught_types.extend(types.map(|it| it.trim_matches('"').to_owned()));
            }
            _ => {}
        }
    }

    /// Takes the word of a target's `module` for what library functions do.
    pub(crate) fn trust_library(&mut self, module: &Module) {
        let library = self.by_name.keys().filter(|name| is_library(name));
        let known =
            library.filter_map(|it| Some((it.clone(), Conduct::of_function(module.function(it)?))));
        self.known = known.collect();
    }

    pub(crate) fn known(&self, callee: &Callee) -> Option<&Conduct> {
        self.known.get(callee.symbol()?)
    }

    pub(crate) fn at(&self, site: Site, mode: Mode) -> Option<&Named> {
        self.by_site.get(&(site, mode))
    }

    pub(crate) fn named(&self, callee: &Callee) -> Option<&Arc<Prototype>> {
        if let Callee::Named(name) = callee { self.by_name.get(name) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        self.by_site.is_empty() && self.companions.is_empty() && self.exposed.is_empty()
    }
}

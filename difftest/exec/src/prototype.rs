//! What IR says of a function that it calls and lacks.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_builtins::Builtin;
use svesim_interp::{Shape, Site};
use svesim_ir::{Attribute, Attributes, Call, FpClass, Function, Inst, Module, Op, Param};
use svesim_lanes::VectorLength;
use svesim_memory::Memory;

/// The functions that LLVM or GCC knows by name, and so may remove, replace or assume things of.
static LIBRARY: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("library.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    Named(Arc<str>),
    /// A pointer that is input.
    At(u64),
}

impl Callee {
    pub fn name(&self, memory: &Memory) -> String {
        match self {
            Self::Named(name) => format!("@{name}"),
            Self::At(address) => memory.place(*address),
        }
    }

    pub(crate) fn is_library(&self) -> bool {
        let Self::Named(name) = self else { return false };
        // Reserved names, and C++'s `new`, `delete` and standard library.
        LIBRARY.contains(&**name)
            || ["__", "_Zn", "_Zd", "_ZS", "_ZNS", "_ZNKS", "_ZGV"]
                .iter()
                .any(|it| name.starts_with(it))
    }

    /// It only gives the address of the C library's own data, of which compilers know nothing.
    pub(crate) fn is_locator(&self) -> bool {
        let locators =
            ["__errno_location", "__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc"];
        matches!(self, Self::Named(name) if locators.contains(&&**name))
    }

    /// Machine code would run it, so IR may not take it for an event.
    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self, Self::Named(name) if Builtin::named(name).is_some())
    }
}

/// One call's types and attributes, with those of its callee's declaration.
pub struct Prototype {
    /// The variable arguments are among its parameters, since Linux passes them alike.
    pub header: Function,
    pub is_variadic: bool,
    /// For each leaf of the arguments, its shape and its parameter.
    pub shapes: Vec<Shape>,
    pub params: Vec<usize>,
    pub results: Vec<Shape>,
    /// It writes no memory.
    pub(crate) is_pure: bool,
    /// Its attributes let a compiler move or drop calls, though it has effects.
    pub(crate) is_loose: bool,
    /// The stand-in cannot be a callee with these attributes.
    pub(crate) is_beyond_us: bool,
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
        vl: VectorLength,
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
        let (mut shapes, mut params) = (Vec::new(), Vec::new());
        for (at, param) in header.params.iter().enumerate() {
            shapes.extend(Shape::of(&param.ty, vl).ok()?);
            params.resize(shapes.len(), at);
        }
        let has = |name: &&str| header.attributes.has(name);
        let mut stated = [&call.attributes].into_iter().chain(declared.map(|it| &it.attributes));
        let is_pure = ["readnone", "readonly", "speculatable"].iter().any(has)
            || stated.any(|it| it.arguments("memory").is_some_and(|it| !it.contains("write")));
        let limited = [
            "memory",
            "writeonly",
            "argmemonly",
            "inaccessiblememonly",
            "inaccessiblemem_or_argmemonly",
            "allockind",
            "allocsize",
        ];
        let param_has = |name| header.params.iter().any(|it| it.attributes.has(name));
        // A compiler may rely on these, and the stand-in's result does not keep to them.
        let is_cast = |it: &Param| it.attributes.has("returned") && it.ty != inst.ty;
        let promises_more = header
            .return_attributes
            .nofpclass()
            .intersects(FpClass::PZERO | FpClass::PNORM | FpClass::NNORM)
            || param_has("allocalign")
            || header.params.iter().any(is_cast);
        Some(Self {
            is_variadic: call.fixed_args.is_some(),
            results: Shape::of(&inst.ty, vl).ok()?,
            is_pure,
            is_loose: !is_pure && limited.iter().any(has)
                || header.return_attributes.has("noalias")
                || has(&"vector-function-abi-variant")
                || promises_more,
            is_beyond_us: has(&"returns_twice")
                || has(&"noreturn")
                || ["byval", "inalloca", "preallocated"].into_iter().any(param_has)
                || !call.bundles.is_empty()
                || call.name().is_none() && (is_pure || call.fixed_args.is_some()),
            shapes,
            params,
            header,
        })
    }

    pub(crate) fn fits(&self, other: &Self) -> bool {
        (&self.shapes, &self.results) == (&other.shapes, &other.results)
    }

    /// Whether the callee may read, and write, what a leaf of its arguments points to.
    pub(crate) fn accesses(&self, leaf: usize) -> (bool, bool) {
        let has = |name: &&str| self.header.params[self.params[leaf]].attributes.has(name);
        (
            !["readnone", "writeonly", "sret", "initializes"].iter().any(has),
            !["readnone", "readonly"].iter().any(has),
        )
    }
}

/// A prototype, with its callee's name if the call is direct.
type Named = (Option<Arc<str>>, Arc<Prototype>);

/// Those of one function and its callees.
#[derive(Default)]
pub struct Prototypes {
    by_site: FxHashMap<(usize, u32), Named>,
    /// A pure one, if there is any.
    by_name: FxHashMap<Arc<str>, Arc<Prototype>>,
    /// No `noalias` lets a compiler move a store across a call.
    pub(crate) all_memory_is_seen: bool,
}

impl Prototypes {
    pub fn of(module: &Module, program: &svesim_interp::Program, vl: VectorLength) -> Self {
        let mut prototypes = Self { all_memory_is_seen: true, ..Self::default() };
        let mut functions: Vec<usize> =
            program.blocks.iter().map(|block| block.site.function).collect();
        functions.dedup();
        for (index, function) in
            functions.into_iter().map(|index| (index, &module.functions[index]))
        {
            prototypes.all_memory_is_seen &=
                !function.params.iter().any(|it| it.attributes.has("noalias"));
            for (id, inst) in function.instructions() {
                let (Op::Call(call) | Op::Other { call: Some(call), .. }) = &inst.op else {
                    continue;
                };
                let is_known = |name: &str| {
                    name.starts_with("llvm.")
                        || Builtin::named(name).is_some()
                        || module
                            .function(name)
                            .is_some_and(|it| !it.is_declaration() || it.attributes.has("noreturn"))
                };
                if call.name().is_some_and(is_known)
                    || matches!(call.callee, svesim_ir::Callee::Asm(_))
                {
                    continue;
                }
                prototypes.all_memory_is_seen &=
                    inst.attachment("noalias").or(inst.attachment("tbaa")).is_none();
                let Some(prototype) =
                    Prototype::new(module, function, inst, call, vl).map(Arc::new)
                else {
                    continue;
                };
                let name: Option<Arc<str>> = call.name().map(Arc::from);
                if let Some(name) = name
                    .clone()
                    .filter(|it| prototype.is_pure || !prototypes.by_name.contains_key(it))
                {
                    prototypes.by_name.insert(name, prototype.clone());
                }
                prototypes.by_site.insert((index, id.0), (name, prototype));
            }
        }
        prototypes
    }

    pub(crate) fn at(&self, site: Site) -> Option<&(Option<Arc<str>>, Arc<Prototype>)> {
        self.by_site.get(&(site.function, site.inst.0))
    }

    pub(crate) fn named(&self, callee: &Callee) -> Option<&Arc<Prototype>> {
        if let Callee::Named(name) = callee { self.by_name.get(name) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        self.by_site.is_empty()
    }
}

//! Attributes, metadata, bundles and conventions that only one side has, and that no trial checks.

use std::collections::{BTreeMap, BTreeSet};

use svesim_exec::Engine;
use svesim_ir::{Attribute, Attributes, Call, CallingConv, Function, Inst, Metadata, Module};

use super::classes::{self, Class};
use super::{Compared, call_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Whole,
    Result,
    Parameter(usize),
}

/// Something doubted or unknown that IR says.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Mark<'a> {
    kind: &'static str,
    name: &'a str,
    position: Position,
    value: String,
}

#[derive(Default)]
struct Marks<'a>(BTreeSet<Mark<'a>>);

impl<'a> Marks<'a> {
    fn add(&mut self, kind: &'static str, name: &'a str, position: Position, value: String) {
        if classes::find(kind, name).is_none_or(|it| matches!(it.class, Class::Doubted { .. })) {
            self.0.insert(Mark { kind, name, position, value });
        }
    }

    fn attributes(&mut self, attributes: &'a Attributes, position: Position) {
        for attribute in attributes.iter() {
            let name = attribute.name();
            let mut value = match attribute {
                Attribute::String { value, .. } | Attribute::Other { arguments: value, .. } => {
                    value.clone()
                }
                Attribute::Typed { ty, .. } => {
                    ty.alloc_size().map_or(String::new(), |it| format!("{} bytes", it.min_bytes))
                }
                _ => String::new(),
            };
            if let Attribute::String { value: features, .. } = attribute
                && name == "target-features"
            {
                for feature in
                    features.split(',').filter(|it| classes::find("feature", it).is_some())
                {
                    self.add("feature", feature, position, String::new());
                }
            }
            // One mode stands for that of results and that of operands.
            if name.starts_with("denormal-fp-math") && !value.contains(',') {
                value = format!("{value},{value}");
            }
            let is_default = match name {
                "denormal-fp-math" => value == "ieee,ieee",
                "denormal-fp-math-f32" => {
                    value == "ieee,ieee" && !attributes.has("denormal-fp-math")
                }
                "denormal_fpenv" => value == "ieee" || value == "ieee|ieee",
                _ => {
                    value == "false"
                        || value == "none" && matches!(attribute, Attribute::String { .. })
                }
            };
            // Inlining raises the level of stack protection.
            let weaker: &[_] = match name {
                "sspreq" => &["sspstrong", "ssp"],
                "sspstrong" => &["ssp"],
                _ => &[],
            };
            for name in weaker.iter().copied().chain((!is_default).then_some(name)) {
                self.add("attribute", name, position, value.clone());
            }
        }
    }

    fn convention(&mut self, convention: &'a CallingConv) {
        if let CallingConv::Other(name) = convention {
            self.add("convention", name, Position::Whole, String::new());
        }
    }

    /// An optimiser may change the parameters of a function whose callers it knows.
    fn header(&mut self, function: &'a Function, with_interface: bool) {
        self.attributes(&function.attributes, Position::Whole);
        for attachment in &function.metadata {
            self.add("metadata", &attachment.kind, Position::Whole, String::new());
        }
        if with_interface {
            self.convention(&function.calling_conv);
            self.attributes(&function.return_attributes, Position::Result);
            for (at, param) in function.params.iter().enumerate() {
                self.attributes(&param.attributes, Position::Parameter(at));
            }
        }
    }

    fn call(&mut self, call: &'a Call) {
        self.convention(&call.calling_conv);
        self.attributes(&call.attributes, Position::Whole);
        self.attributes(&call.return_attributes, Position::Result);
        for (at, arg) in call.args.iter().enumerate() {
            self.attributes(&arg.attributes, Position::Parameter(at));
        }
        // The interpreter holds `llvm.assume` to its bundles, or refuses it.
        for bundle in call.bundles.iter().filter(|_| call.intrinsic() != Some("assume")) {
            self.add("bundle", &bundle.tag, Position::Whole, String::new());
        }
    }

    fn metadata(&mut self, module: &'a Module, inst: &'a Inst) {
        for attachment in &inst.metadata {
            self.add("metadata", &attachment.kind, Position::Whole, String::new());
        }
        for name in loop_properties(module, inst) {
            self.add("loop", name, Position::Whole, String::new());
        }
    }

    /// The first of these that `others` lack, and that matters in that direction.
    fn beyond(&self, others: &Self, is_added: bool, owner: &str) -> Option<String> {
        self.0.difference(&others.0).find_map(|mark| {
            let reason = match classes::find(mark.kind, mark.name) {
                Some(entry) => {
                    let Class::Doubted { if_added, if_dropped } = entry.class else { return None };
                    (if is_added { if_added } else { if_dropped }).then_some(entry.reason)?
                }
                // Any metadata may be dropped.
                None if !is_added && matches!(mark.kind, "metadata" | "loop") => return None,
                None => "svesim does not know what it means",
            };
            let is_changed =
                others.0.iter().any(|it| (it.name, it.position) == (mark.name, mark.position));
            let (verb, to) = match is_added {
                _ if is_changed => ("changes", "of"),
                true => ("adds", "to"),
                false => ("drops", "from"),
            };
            let part = match mark.position {
                Position::Whole => String::new(),
                Position::Result => "the result of ".to_owned(),
                Position::Parameter(at) => format!("parameter {} of ", at + 1),
            };
            let kind = if mark.kind == "loop" { "loop property" } else { mark.kind };
            Some(format!(
                "the target {verb} the {kind} `{}` {to} {part}{owner}: {reason}",
                mark.name
            ))
        })
    }
}

pub(super) fn loop_properties<'a>(
    module: &'a Module,
    inst: &'a Inst,
) -> impl Iterator<Item = &'a str> {
    let properties = inst.attachment("llvm.loop").and_then(|it| module.tuple(it));
    let properties = properties.unwrap_or_default().iter();
    properties.filter_map(|it| module.tuple(it)?.first().and_then(Metadata::as_str))
}

/// What the code that a function can run says.
#[derive(Default)]
struct Body<'a> {
    /// Of each callee that the file does not define, at its declaration and its calls. Calls
    /// through pointers have no name.
    callees: BTreeMap<Option<&'a str>, Marks<'a>>,
    /// Of all else, without regard to where it stands, since inlining moves it.
    rest: Marks<'a>,
}

impl<'a> Body<'a> {
    fn new(module: &'a Module, insts: impl Iterator<Item = &'a Inst>) -> Self {
        let mut body = Self::default();
        for inst in insts {
            body.rest.metadata(module, inst);
            let Some(call) = call_of(inst) else { continue };
            let name = call.name();
            let is_intrinsic = name.is_some_and(|it| it.starts_with("llvm."));
            match name.filter(|_| !is_intrinsic).and_then(|it| module.function(it)) {
                // An intrinsic's attributes are LLVM's own, whatever is written.
                None if is_intrinsic => {}
                Some(callee) if !callee.is_declaration() => {
                    let mut marks = Marks::default();
                    marks.call(call);
                    // The callee has been run in the mode and with the ZA that it states itself.
                    marks.0.retain(|it| {
                        !(it.name.starts_with("aarch64_") && callee.attributes.has(it.name))
                    });
                    body.rest.0.append(&mut marks.0);
                }
                callee => {
                    let marks = body.callees.entry(name).or_default();
                    marks.call(call);
                    callee.iter().for_each(|it| marks.header(it, true));
                    if name.is_some_and(is_allocator) {
                        marks.0.retain(|it| !it.name.starts_with("alloc"));
                    }
                }
            }
        }
        body
    }

    fn whole(module: &'a Module, engine: &Engine<'a>) -> Self {
        let functions = engine.functions().into_iter();
        Self::new(module, functions.flat_map(|(_, it)| it.instructions()).map(|it| it.1))
    }
}

/// Whether LLVM knows the function by its name, and so infers that it allocates or frees.
fn is_allocator(name: &str) -> bool {
    let name = name.trim_start_matches("vec_").trim_start_matches('_');
    ["Znw", "Zna", "Zdl", "Zda"].iter().any(|it| name.starts_with(it))
        || matches!(
            name,
            "malloc"
                | "calloc"
                | "realloc"
                | "reallocf"
                | "reallocarray"
                | "free"
                | "valloc"
                | "pvalloc"
                | "memalign"
                | "aligned_alloc"
                | "strdup"
                | "strndup"
        )
}

pub(super) fn doubt(compared: Compared) -> Option<String> {
    let Compared { source, target, .. } = compared;
    let (ours, theirs) = (source.file.module()?, target.file.module()?);
    // Inline assembly has been run with what its module defines for it.
    let is_for_statements = ours.asm.is_empty() && target.assembly().next().is_some();
    if ours.asm != theirs.asm && !is_for_statements {
        return Some("the target changes the `module asm`, which is not compared".to_owned());
    }
    let (before, after) = (source.functions(), target.functions());
    let namesakes: BTreeMap<_, _> = before.iter().map(|(_, it)| (&*it.name, *it)).collect();
    let callees =
        after.iter().skip(1).filter_map(|(_, it)| Some((*namesakes.get(&*it.name)?, *it)));
    for (old, new) in [(before.first()?.1, after.first()?.1)].into_iter().chain(callees) {
        let [old_marks, new_marks] = [old, new].map(|it| {
            let mut marks = Marks::default();
            marks.header(it, !target.file.has_known_callers(&new.name));
            marks
        });
        let owner = format!("@{}", new.name);
        let added = new_marks.beyond(&old_marks, true, &owner);
        if let Some(doubt) = added.or_else(|| old_marks.beyond(&new_marks, false, &owner)) {
            return Some(doubt);
        }
    }

    let (mut old, new) = (Body::whole(ours, source), Body::whole(theirs, target));
    for (_, function) in &before {
        old.rest.header(function, true);
    }
    let mut run = None;
    for (name, marks) in &new.callees {
        // A compiler that makes a call of its own declares the callee as it knows it to be.
        let Some(known) = old.callees.get(name) else { continue };
        let owner = name.map_or("an indirect call".to_owned(), |it| format!("a call to @{it}"));
        let dropped = || {
            known.beyond(marks, false, &owner)?;
            let insts = compared.places().filter_map(|it| source.instruction(it)).map(|it| it.1);
            let run: &Body = run.get_or_insert_with(|| Body::new(ours, insts));
            run.callees.get(name)?.beyond(marks, false, &owner)
        };
        if let Some(doubt) = marks.beyond(known, true, &owner).or_else(dropped) {
            return Some(doubt);
        }
    }
    // At -O0 clang leaves out what it knows of types, and a target in C has types of its own.
    if source.file.is_from_clang() && !source.file.has_tbaa() || target.file.is_c() {
        old.rest.add("metadata", "tbaa.struct", Position::Whole, String::new());
    }
    // Such a target passes tuples of vectors to functions of its own.
    if target.file.is_c() {
        old.rest.0.extend(new.rest.0.iter().filter(|it| it.name == "alignstack").cloned());
    }
    // A call through a pointer may become a direct one, and a parameter may move.
    old.rest.0.extend(old.callees.into_values().flat_map(|it| it.0));
    let [old, new] = [old.rest, new.rest].map(|marks| {
        Marks(marks.0.into_iter().map(|it| Mark { position: Position::Whole, ..it }).collect())
    });
    new.beyond(&old, true, "an instruction")
}

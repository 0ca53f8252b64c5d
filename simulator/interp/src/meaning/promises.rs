//! The promises that a graph does not state, such as `memory(read)` and the lifetime of an object.
//!
//! A source may pass over one, since it is legal to carry on where a promise is broken. A target is
//! unmodelled unless it plainly keeps the promise, by much the reasoning with which LLVM infers it.

use rustc_hash::FxHashSet;
use svesim_ir::{Attributes, Call, ConstExpr, ConstKind, Function, InstId, Op, Param, Tail, Value};
use svesim_meaning::Failure;

use super::is_source;
use crate::alias::{Kinds, READ, WRITE, allowed_by_function, allowed_by_word};
use crate::compile::Compiler;
use crate::compile::call::call_in;

/// As attributes or as metadata. [`Compiler::constrain`] applies them.
const OF_VALUES: [&str; 7] = [
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "nofpclass",
    "nonnull",
    "noundef",
    "range",
];
const METADATA: [&str; 5] =
    ["fpmath", "invariant.group", "invariant.load", "noalias.addrspace", "nofree"];
const OF_POINTERS: [&str; 2] = ["dead_on_return", "initializes"];

/// What a pointer may be based on.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Stack(InstId),
    Param(usize),
    Constant,
    Variable,
    Unknown,
}

fn allowed_through(function: &Function, param: &Param) -> Kinds {
    match param.attributes.has("byval") {
        true => READ | WRITE,
        false => {
            allowed_by_function(&function.attributes).arguments & allowed_by_word(&param.attributes)
        }
    }
}

/// What the attributes of a call allow through one of its arguments, or else through no argument.
fn allowed_by_call(call: &Call, pointer: Option<&Value>) -> Kinds {
    let allowed = allowed_by_function(&call.attributes);
    let args = call.args.iter().filter(|arg| pointer.is_none_or(|it| std::ptr::eq(it, &arg.value)));
    let all = if pointer.is_some() { allowed.arguments } else { allowed.others };
    args.fold(all, |all, arg| all & allowed_by_word(&arg.attributes))
}

/// A promise of a value that a declaration makes and its call does not.
fn unrepeated(declared: &Attributes, given: &Attributes) -> Option<&'static str> {
    let mut missing = declared.iter().filter(|&it| !given.iter().any(|other| other == it));
    missing.find_map(|it| OF_VALUES.into_iter().find(|&name| name == it.name()))
}

impl Compiler<'_> {
    pub fn is_unmodelled_in_target(&mut self, what: &str) {
        if self.recorder.is_some() {
            let failure = Failure::Unmodelled(format!("{what} in the target").into());
            self.means_effect(self.mark(), [], |[]| (!is_source()).fail(failure));
        }
    }

    /// Those of the parameters.
    pub fn doubt_entry(&mut self) {
        for param in &self.function.params {
            if let Some(name) = OF_POINTERS.into_iter().find(|it| param.attributes.has(it)) {
                self.is_unmodelled_in_target(&format!("`{name}`"));
            }
        }
    }

    /// Those of the current instruction, but for its own accesses.
    pub fn doubt_instruction(&mut self) {
        if self.recorder.is_none() {
            return;
        }
        let (inst, call) = (self.inst(), call_in(&self.inst().op));
        let applies_values = call.is_some() || matches!(inst.op, Op::Load { .. });
        let mut kinds = METADATA.iter().chain(OF_VALUES.iter().filter(|_| !applies_values));
        if let Some(kind) = kinds.find(|kind| inst.attachment(kind).is_some()) {
            self.is_unmodelled_in_target(&format!("!{kind}"));
        }
        let Some(call) = call else { return };
        let callee = self.callee_of(call);
        if let Some(name) = self.unkept_by_call(call, callee) {
            self.is_unmodelled_in_target(&format!("`{name}` on a call"));
        }
        // The callee's own graphs hold it to its attributes.
        if let Some(callee) = callee.filter(|it| !it.is_declaration()) {
            for (arg, param) in call.args.iter().zip(&callee.params) {
                let is_copied = param.attributes.has("byval");
                if param.ty.scalar().is_ptr() {
                    let kinds = if is_copied { READ } else { allowed_through(callee, param) };
                    self.doubt_access(Some(&arg.value), kinds);
                }
            }
            self.doubt_access(None, allowed_by_function(&callee.attributes).others);
        }
    }

    fn unkept_by_call<'c>(&self, call: &'c Call, callee: Option<&Function>) -> Option<&'c str> {
        let intrinsic = call.intrinsic();
        if let Some(bundle) = call.bundles.first().filter(|_| intrinsic != Some("assume")) {
            return Some(&bundle.tag);
        }
        let (enters, traps) = (self.enters(call), intrinsic.is_some_and(|it| it.ends_with("trap")));
        let may_stay = traps || enters && !callee.is_some_and(|it| it.attributes.has("willreturn"));
        let promised = |name| call.attributes.has(name) || self.function.attributes.has(name);
        if may_stay && promised("willreturn") {
            return Some("willreturn");
        }
        let declared = callee.filter(|_| !enters && intrinsic.is_none());
        let never_returns = |it: &Attributes| it.has("noreturn");
        if !enters && !traps && never_returns(&call.attributes)
            || declared.is_some_and(|it| never_returns(&it.attributes))
        {
            return Some("noreturn");
        }
        let of_argument = |(at, arg): (usize, &svesim_ir::Arg)| {
            let param = callee.and_then(|it| it.params.get(at)).map(|it| &it.attributes);
            let is_new =
                |name: &&str| arg.attributes.has(name) && !param.is_some_and(|it| it.has(name));
            (OF_POINTERS.into_iter().find(|it| arg.attributes.has(it)))
                .or(["returned", "byval"].into_iter().find(is_new))
                .or(declared.and(param).and_then(|it| unrepeated(it, &arg.attributes)))
        };
        (call.args.iter().enumerate().find_map(of_argument))
            .or_else(|| unrepeated(&declared?.return_attributes, &call.return_attributes))
    }

    /// Those that bear on accesses by the current instruction, through a pointer or else any.
    pub fn doubt_access(&mut self, pointer: Option<&Value>, kinds: Kinds) {
        if self.recorder.is_none() || kinds == 0 {
            return;
        }
        let (function, call) = (self.function, call_in(&self.inst().op));
        let bases = pointer.map_or(vec![Base::Unknown], |it| self.bases(it));
        let (others, is_unknown) =
            (allowed_by_function(&function.attributes).others, bases.contains(&Base::Unknown));
        let typed = pointer.filter(|it| function.type_of(it).scalar().is_ptr());
        let escaped = typed.map_or(!0, |it| self.provenance.of(it).possible_params());
        let params = function.params.iter().enumerate().filter(|&(at, param)| {
            let has_escaped = param.ty.scalar().is_ptr() && (at >= 64 || escaped >> at & 1 == 1);
            bases.contains(&Base::Param(at)) || is_unknown && has_escaped
        });
        let params = Vec::from_iter(params.map(|it| it.1));

        let mut allowed = call.map_or(READ | WRITE, |call| allowed_by_call(call, pointer));
        allowed = params.iter().fold(allowed, |all, it| all & allowed_through(function, it));
        if is_unknown || bases.contains(&Base::Variable) {
            allowed &= others;
        }
        if kinds & !allowed != 0 {
            self.is_unmodelled_in_target("an access that attributes may forbid");
        }
        let reaches = |alloca| is_unknown || bases.contains(&Base::Stack(alloca));
        let reaches_frame = || {
            let mut insts = function.instructions();
            insts.any(|(id, inst)| matches!(inst.op, Op::Alloca { .. }) && reaches(id))
                || params.iter().any(|it| it.attributes.has("byval"))
        };
        if call.is_some_and(|it| it.tail.is_some_and(|it| it != Tail::NoTail)) && reaches_frame() {
            self.is_unmodelled_in_target("a `tail` call that may access its caller's stack");
        }
        self.doubt_lifetimes(reaches);
    }

    fn bases(&self, pointer: &Value) -> Vec<Base> {
        let (mut bases, mut seen, mut left) = (Vec::new(), FxHashSet::default(), vec![pointer]);
        let is_pointer = |value: &&Value| self.function.type_of(value).scalar().is_ptr();
        while let Some(value) = left.pop() {
            match value {
                _ if !is_pointer(&value) => bases.push(Base::Unknown),
                Value::Param(index) => bases.push(Base::Param(*index as usize)),
                Value::Const(constant) => bases.extend(self.base_of_constant(constant)),
                Value::Inst(id) if seen.insert(*id) => match &self.function[*id].op {
                    Op::Alloca { .. } => bases.push(Base::Stack(*id)),
                    op @ (Op::Gep { .. }
                    | Op::Phi(_)
                    | Op::Select { .. }
                    | Op::Freeze(_)
                    | Op::InsertElement { .. }
                    | Op::ExtractElement { .. }
                    | Op::ShuffleVector { .. }) => {
                        left.extend(op.operands().into_iter().filter(is_pointer))
                    }
                    _ => bases.push(Base::Unknown),
                },
                _ => {}
            }
        }
        bases
    }

    /// `None` if any access through it is undefined.
    fn base_of_constant(&self, constant: &svesim_ir::Constant) -> Option<Base> {
        Some(match &constant.kind {
            ConstKind::Poison | ConstKind::Undef => return None,
            ConstKind::Global(name) => match self.environment.module.global(name) {
                Some(global) if global.constant => Base::Constant,
                _ => Base::Variable,
            },
            ConstKind::Expr(expression) => match &**expression {
                ConstExpr::Gep { base, .. } => return self.base_of_constant(base),
                _ => Base::Unknown,
            },
            _ => Base::Unknown,
        })
    }
}

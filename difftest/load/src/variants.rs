//! A file of IR as it stands in another setting: among its known callers, or with another file's
//! definitions in the place of its own.

use svesim_ir::{ConstKind, Function, Linkage};

use crate::code::Code;
use crate::file::{File, is_external};

/// What an optimiser may learn of an argument from all the calls that pass it.
const LEARNT: [&str; 8] = [
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "noalias",
    "nofpclass",
    "nonnull",
    "noundef",
    "range",
];

impl File {
    /// Whether a compiler knows every call of this function of IR, and there is one.
    pub fn has_known_callers(&self, name: &str) -> bool {
        self.ir_function(name).is_some_and(|it| !is_external(it.linkage))
            && self.is_called(name)
            && !self.escapes(name)
    }

    /// With the promises that `target` makes of the arguments of an internal function on behalf of
    /// its callers. `None` if there are none to add.
    pub fn within_promises(&self, name: &str, target: &File) -> Option<Self> {
        let (ours, theirs) = (self.ir_function(name)?, target.ir_function(name)?);
        let is_alike =
            ours.params.iter().map(|it| &it.ty).eq(theirs.params.iter().map(|it| &it.ty));
        if is_external(ours.linkage) || !target.has_known_callers(name) || !is_alike {
            return None;
        }
        let (mut params, mut is_changed) = (ours.params.clone(), false);
        for (ours, theirs) in params.iter_mut().zip(&theirs.params) {
            for promise in theirs.attributes.iter().filter(|it| LEARNT.contains(&it.name())) {
                if !ours.attributes.iter().any(|it| it == promise) {
                    ours.attributes.own.push(promise.clone());
                    is_changed = true;
                }
            }
        }
        let mut module = self.module().filter(|_| is_changed)?.clone();
        let index = module.function_index(name)?;
        module.functions[index].params = params;
        Some(self.with_code(Code::Ir(module)))
    }

    /// With each interposable function and constant only declared. Such a function's own body is
    /// kept under the name that [`own_body`] gives.
    pub fn interposed(&self) -> Option<Self> {
        let (original, names) = (self.module()?, self.interposable());
        let (mut module, mut bodies) = (original.clone(), Vec::new());
        for it in &mut module.functions {
            if names.contains(&it.name) {
                it.linkage = Linkage::External;
                bodies.push(Function { name: own_body(&it.name), ..it.clone() });
                (it.blocks, it.insts) = Default::default();
            }
        }
        for it in &mut module.globals {
            if names.contains(&it.name) {
                (it.linkage, it.initializer) = (Linkage::External, None);
            }
        }
        module.aliases.retain(|alias| {
            let ConstKind::Global(aliasee) = &alias.target.kind else { return true };
            let function = original.function(aliasee).filter(|_| names.contains(&alias.name));
            bodies.extend(function.map(|it| Function {
                params: it.params.clone(),
                variadic: it.variadic,
                ..Function::new(&alias.name, it.return_type.clone())
            }));
            function.is_none()
        });
        module.functions.extend(bodies);
        module.hints = Default::default();
        Some(self.with_code(Code::Ir(module)))
    }
}

pub fn own_body(name: &str) -> String {
    format!("{name} itself")
}

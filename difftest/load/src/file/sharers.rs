//! Which functions reach the variables that only their file can name.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{Module, Op, Value};

use super::{File, is_external};

/// How many symbols are looked at for one question.
const MOST_SYMBOLS: usize = 256;

/// For each symbol, those whose body or initialiser names it.
pub(super) type Users = FxHashMap<String, Vec<String>>;

fn users(module: &Module) -> Users {
    let mut users = Users::default();
    let mut note = |used: &str, user: &String| {
        let all = users.entry(used.to_owned()).or_default();
        all.extend((all.last() != Some(user)).then(|| user.clone()));
    };
    for global in &module.globals {
        global.initializer.iter().for_each(|it| it.symbols(&mut |used| note(used, &global.name)));
    }
    for function in module.definitions() {
        for (_, inst) in function.instructions() {
            if let Op::Call(call) | Op::Other { call: Some(call), .. } = &inst.op {
                call.name().inspect(|used| note(used, &function.name));
            }
            let constants = inst.op.operands().into_iter().filter_map(Value::as_constant);
            constants.for_each(|it| it.symbols(&mut |used| note(used, &function.name)));
        }
    }
    users
}

impl File {
    /// The internal variables that a function uses and that something it does not lead to may
    /// write, each with a function that other files can call to have that done.
    pub fn changers(&self, name: &str) -> Vec<(&str, &str)> {
        let (Some(module), Some(reach)) = (self.module(), self.reach(&[name])) else {
            return Vec::new();
        };
        let is_own = |name: &str| {
            module.global(name).is_some_and(|it| !it.constant && !is_external(it.linkage))
        };
        let mut found = Vec::new();
        for function in module.definitions().filter(|it| !reach.contains(&*it.name)) {
            let insts = function.instructions().map(|it| &it.1.op);
            let uses = insts.filter(|it| !matches!(it, Op::Load { .. } | Op::Gep { .. }));
            let bases = uses.flat_map(Op::operands).map(|it| super::escapes::base(function, it));
            for constant in bases.filter_map(Value::as_constant) {
                constant.symbols(&mut |variable| {
                    if reach.contains(variable) && is_own(variable) {
                        let callers = self.sharers(&[&*function.name].into_iter().collect());
                        found.extend(callers.first().map(|&it| (variable, it)));
                    }
                });
            }
        }
        found
    }

    /// The functions that other files can call and that lead to any of these variables, the nearest first.
    pub fn sharers<'f>(&'f self, variables: &FxHashSet<&'f str>) -> Vec<&'f str> {
        let Some(module) = self.module() else { return Vec::new() };
        let users = self.facts.users.get_or_init(|| users(module));
        let (mut found, mut seen, mut next) =
            (Vec::from_iter(variables.iter().copied()), variables.clone(), 0);
        found.sort_unstable();
        while next < found.len() && found.len() < MOST_SYMBOLS {
            let more = users.get(found[next]).into_iter().flatten().take(MOST_SYMBOLS);
            found.extend(more.map(String::as_str).filter(|it| seen.insert(it)));
            next += 1;
        }
        found.retain(|name| {
            self.ir_function(name).is_some_and(|it| is_external(it.linkage) || self.escapes(name))
        });
        found
    }
}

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

//! The functions that the two sides use and lack, and the part that the driver plays for each.

use std::collections::BTreeSet;

use svesim_builtins::Builtin;
use svesim_exec::record::{Asking, Callee, Record};
use svesim_load::{Code, File};
use svesim_refine::{Comparison, Pair};

/// A compiler may bring in calls to these, so another target may have them.
const IMPLIED: [&str; 5] = ["abort", "_Unwind_Resume", "malloc", "calloc", "free"];

/// `struct callee` in world.h describes these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Foreign,
    Event,
    Abort,
    Query(Asking),
    Allocator { kind: &'static str, never_fails: bool },
    Resume,
}

pub(super) struct Stub {
    pub name: String,
    pub role: Role,
}

/// Leaves out those that svesim takes to be the C library's.
fn unknown_functions(file: &File) -> Vec<&str> {
    let names: Vec<&str> = match &file.code {
        Code::Ir(module) => {
            module.functions.iter().filter(|it| it.is_declaration()).map(|it| &*it.name).collect()
        }
        Code::Machine(program, _) => program.undefined.iter().map(|it| &*it.name).collect(),
    };
    let is_known = |name: &&str| {
        Builtin::named(name).is_some()
            || svesim_builtins::OutlineAtomic::named(name).is_some()
            || ["llvm.", "__stack_chk_", "__arm_", "_GLOBAL_OFFSET_TABLE_"]
                .iter()
                .any(|it| name.starts_with(it))
    };
    names.into_iter().filter(|name| !is_known(name)).collect()
}

fn allocator(name: &str) -> Option<Role> {
    // The rest of the name of a `new` or a `delete` says whether it takes an alignment or `nothrow`.
    let rest = |stems: &[&str]| {
        let rest = stems.iter().find_map(|it| name.strip_prefix(it))?;
        let other = rest.trim_start_matches("St11align_val_t").trim_end_matches("RKSt9nothrow_t");
        other.is_empty().then_some(rest)
    };
    let (kind, never_fails) = match name {
        "malloc" => ("MALLOC", false),
        "calloc" => ("CALLOC", false),
        "realloc" => ("REALLOC", false),
        "aligned_alloc" | "memalign" => ("ALIGNED_ALLOC", false),
        "free" => ("FREE", false),
        _ if rest(&["_ZdlPvm", "_ZdaPvm", "_ZdlPv", "_ZdaPv"]).is_some() => ("FREE", false),
        _ => {
            let rest = rest(&["_Znwm", "_Znam"])?;
            (
                if rest.contains("align") { "ALIGNED_NEW" } else { "MALLOC" },
                !rest.contains("nothrow"),
            )
        }
    };
    Some(Role::Allocator { kind, never_fails })
}

fn role(name: &str, pair: &Pair, has_queries: bool) -> Role {
    let [ours, theirs] =
        [&pair.source, &pair.target].map(|it| it.file.module().and_then(|it| it.function(name)));
    match (allocator(name), pair.source.asking(name, &pair.target), name) {
        (Some(role), ..) => role,
        // A sweep has no world.
        _ if pair.comparison == Comparison::Sweep => Role::Foreign,
        (_, Some(asking), _) => Role::Query(if has_queries { asking } else { Asking::Unrecorded }),
        (.., "abort") => Role::Abort,
        (.., "_Unwind_Resume") => Role::Resume,
        _ if ours.is_some() || theirs.is_some_and(|it| it.attributes.has("noreturn")) => {
            Role::Event
        }
        _ => Role::Foreign,
    }
}

/// `record` is what the source did, which may be to call a routine of the compiler's own.
pub(super) fn all(pair: &Pair, record: &Record) -> Vec<Stub> {
    let files = [pair.source.file, pair.target.file];
    let implied = IMPLIED.into_iter().filter(|name| !files.iter().any(|it| it.defines(name)));
    let called = record.events.iter().chain(&record.queries).filter_map(|it| match it.callee {
        Callee::Named(name) => Some(&**name),
        Callee::At(_) => None,
    });
    let names: BTreeSet<_> =
        files.into_iter().flat_map(unknown_functions).chain(implied).chain(called).collect();
    names
        .into_iter()
        .map(|name| Stub { name: name.into(), role: role(name, pair, record.is_attentive) })
        .collect()
}

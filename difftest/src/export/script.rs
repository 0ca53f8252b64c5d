//! `run.sh`: the commands that build and run the driver. Users' names are only ever quoted words.

use svesim_builtins::Builtin;
use svesim_load::{Code, File};
use svesim_refine::Pair;

use super::file_name;
use super::scene::Scene;
use crate::check::Plan;

/// For a function that states no features. At -O0 llc uses few that the IR does not ask for.
const ANY_FEATURES: &str =
    "+sve2p1,+sve2-bitperm,+sve2-aes,+sve2-sha3,+sve2-sm4,+i8mm,+bf16,+dotprod,+fullfp16,+sme2";

pub(super) fn can_rename(symbol: &str) -> bool {
    !symbol.contains(['=', '\0'])
}

/// The functions that a file uses and lacks, but for those that svesim takes to be the C library's.
fn unknown_functions(file: &File) -> Vec<&str> {
    let names: Vec<&str> = match &file.code {
        Code::Ir(module) => {
            module.functions.iter().filter(|it| it.is_declaration()).map(|it| &*it.name).collect()
        }
        Code::Machine(program, _) => program.undefined.iter().map(|it| &*it.name).collect(),
    };
    let is_known = |name: &&str| {
        Builtin::named(name).is_some()
            || ["llvm.", "__stack_chk_", "__arm_", "_GLOBAL_OFFSET_TABLE_"]
                .iter()
                .any(|it| name.starts_with(it))
    };
    names.into_iter().filter(|name| !is_known(name)).collect()
}

/// The options for llvm-objcopy that give one side the names that driver.c knows.
fn renames(side: &str, function: &str, file: &File, pair: &Pair) -> String {
    let globals = pair.globals.iter().enumerate();
    let mut all: Vec<_> = std::iter::once((function, format!("{side}_function")))
        .chain(globals.map(|(index, it)| (&it.name[1..], format!("{side}_global_{index}"))))
        .collect();
    for name in unknown_functions(file) {
        if all.iter().all(|it| it.0 != name) {
            all.push((name, "unknown_function".into()));
        }
    }
    let options = all.into_iter().filter(|it| can_rename(it.0)).map(|(old, new)| {
        // In IR, this byte asks for the rest as it is.
        let option = format!("--redefine-sym={}={new}", old.strip_prefix('\u{1}').unwrap_or(old));
        format!(" \\\n  {}", shell_words::quote(&option))
    });
    options.collect()
}

pub(super) fn text(plan: &Plan, pair: &Pair, scene: &Scene) -> String {
    let (header, source) = (pair.signature.header, &plan.source());
    let (stem, target) = &super::target_side(plan);
    let states_features = header.attributes.string("target-features").is_some();
    let features =
        format!("FEATURES=${{FEATURES-{}}}", if states_features { "" } else { ANY_FEATURES });
    let sides = format!(
        "# The expected values stand in for a source that cannot be built.\n\
         has_source=yes\n\
         side source \"$here/{}\"{} || has_source=\n\
         side target \"${{1:-$here/{}}}\"{} || exit 2",
        file_name("src", source),
        renames("source", &header.name, &source.0, pair),
        file_name(stem, target),
        renames("target", plan.partner(&header.name), &target.0, pair),
    );
    let shim = match scene.frame.shim {
        Some(_) => {
            "compile \"$here/shim.ll\" \"$build/shim.o\" || exit 2\nset -- \"$@\" \"$build/shim.o\"\n"
        }
        None => "",
    };
    // The names go in last, so that none is taken for a place to fill.
    include_str!("run.sh")
        .replace("@FEATURES@", &features)
        .replace("@SHIM@", shim)
        .replace("@SIDES@", &sides)
}

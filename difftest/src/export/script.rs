//! `run.sh`: the commands that build and run the driver. Users' names are only ever quoted words.

use svesim_refine::Pair;

use super::file_name;
use super::scene::Scene;
use super::world::World;
use crate::check::Plan;

/// For a function that states no features. At -O0 llc uses few that the IR does not ask for.
const ANY_FEATURES: &str = "+sve2p1,+sve2-bitperm,+sve2-aes,+sve2-sha3,+sve2-sm4,+i8mm,+bf16,+dotprod,+fullfp16,+sme2p1,\
    +sme-i16i64,+sme-f64f64";

pub(super) fn can_rename(symbol: &str) -> bool {
    !symbol.contains(['=', '\0'])
}

/// The options for llvm-objcopy that give one side the names that driver.c knows.
fn renames(side: &str, function: &str, world: &World, pair: &Pair) -> String {
    let globals = pair.globals.iter().enumerate();
    let mut all: Vec<_> = std::iter::once((function, format!("{side}_function")))
        .chain(globals.map(|(index, it)| (&it.name[1..], format!("{side}_global_{index}"))))
        .collect();
    let symbols = world.symbols.iter().enumerate();
    let symbols = symbols.map(|(index, name)| (&**name, format!("{side}_symbol_{index}")));
    let callees = world.callees.iter().enumerate();
    for (name, new) in symbols.chain(callees.map(|(at, it)| (&*it.name, format!("callee_{at}")))) {
        if all.iter().all(|it| it.0 != name) {
            all.push((name, new));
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
    // No real library has the functions that the maths of `libc` calls.
    let mut functions = source.0.module().into_iter().flat_map(|it| &it.functions);
    let has_source = if functions.any(|it| it.name.starts_with(svesim_builtins::REFERENCE_PREFIX)) {
        ""
    } else {
        "yes"
    };
    let sides = format!(
        "# The expected values stand in for a source that cannot be built.\n\
         has_source={has_source}\n\
         side source \"$here/{}\"{} || has_source=\n\
         side target \"${{1:-$here/{}}}\"{} || exit 2",
        file_name("src", source),
        renames("source", &header.name, &scene.world, pair),
        file_name(stem, target),
        renames("target", plan.partner(&header.name), &scene.world, pair),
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
        .replace("@CPU@", if scene.needs_no_fa64 { ",sme_fa64=off" } else { "" })
        .replace("@SHIM@", shim)
        .replace("@SIDES@", &sides)
}

//! The targets, conventions and layouts on which a comparison would mean nothing.

use svesim_features::{Feature, Features};
use svesim_tools::Driver;

use super::flags::Flags;
use super::tools::Tool;

/// The string of a line such as `target triple = "..."`.
fn setting<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let value = |line: &'a str| {
        let rest = line.trim_start().strip_prefix("target")?.trim_start().strip_prefix(name)?;
        rest.split('"').nth(1)
    };
    text.lines().find_map(value).filter(|it| !it.is_empty())
}

/// Fits the flags to what can be read back, or says why the command is skipped.
pub(super) fn settle(tool: &Tool, flags: &mut Flags, input: &str) -> Result<(), String> {
    let is_llc = tool.driver == Driver::Llc;
    let default = is_llc.then_some(tool.default_triple.as_str());
    let triple = flags.value("mtriple").or(setting(input, "triple")).or(default);
    let triple = triple.unwrap_or_default().to_lowercase();
    let (architecture, system) = triple.split_once('-').unwrap_or((&triple, ""));
    match flags.value("march").filter(|_| is_llc).unwrap_or(architecture) {
        "aarch64" | "arm64" | "" => {}
        "aarch64_be" => return Err("its target is big-endian".into()),
        "arm64e" => return Err("its target authenticates pointers".into()),
        other => return Err(format!("its target is {other}, not AArch64")),
    }
    if system.contains("ilp32") {
        return Err("its target has 32-bit pointers".into());
    }
    let is_on = |name: &&str| flags.value(name).is_some_and(|it| it != "false" && it != "0");
    let assuming = ["loop-flatten-assume-no-overflow", "enable-unsafe-globalsmodref-alias-results"];
    if let Some(name) = assuming.into_iter().find(is_on) {
        return Err(format!("`-{name}` lets LLVM assume what the program does not say"));
    }
    if !is_llc {
        flags.set("S", None);
        return Ok(());
    }
    let list = flags.values("mattr").flat_map(|it| it.split(','));
    let features = list.fold(Features::ALL, |all, entry| all.apply(entry).unwrap_or(all));
    let other_convention = [
        (
            ["win", "mingw", "uefi"].iter().any(|it| system.replace("darwin", "").contains(it)),
            "Windows",
        ),
        (is_on(&"tailcallopt"), "-tailcallopt"),
        (flags.value("float-abi") == Some("soft"), "-float-abi=soft"),
        (flags.value("target-abi").is_some_and(|it| it != "aapcs"), "-target-abi"),
        (!features.has(Feature::Neon), "a target without NEON or floating point"),
    ];
    if let Some((_, what)) = other_convention.iter().find(|it| it.0) {
        return Err(format!("the calling convention of {what} is not modelled"));
    }
    // The assembly of Mach-O has unwinding tables that we read, and its objects do not.
    if ["apple", "darwin", "macos", "ios", "macho"].iter().any(|it| system.contains(it)) {
        flags.remove("filetype");
    }
    Ok(())
}

/// IR is always run with AArch64's layout. With no triple, LLVM aligns wide integers less, and
/// would fold other offsets. This gives the layout to ask opt for, if its output has such a one.
pub(super) fn better_layout(output: &str) -> Result<Option<String>, String> {
    let (layout, mut aligned) = (setting(output, "datalayout").unwrap_or("e"), [false; 2]);
    for part in layout.split('-') {
        let fields: Vec<_> = part.split(':').collect();
        let (kind, size) = fields[0].split_at_checked(1).unwrap_or_default();
        let is_natural = fields.get(1) == Some(&size);
        let is_usual = match (kind, size) {
            ("E", _) => return Err("its target is big-endian".into()),
            ("i", "64" | "128") => {
                aligned[usize::from(size == "128")] = is_natural;
                true
            }
            ("i" | "f" | "v", "8" | "16" | "32" | "64" | "128") => is_natural,
            ("i", odd) if odd != "1" => false,
            ("a", _) => fields.get(1).is_none_or(|it| ["", "0", "8"].contains(it)),
            ("p", "270" | "271" | "272") => true,
            ("p", _) => fields[1..].iter().all(|&it| it == "64"),
            _ => true,
        };
        if !is_usual {
            return Err(format!("its data layout has `{part}`, unlike AArch64's"));
        }
    }
    Ok(aligned.contains(&false).then(|| format!("{layout}-i64:64-i128:128")))
}

//! What a source's attributes, its triple and the compiler's command ask of machine code.

use std::ops::Range;

use svesim_ir::Function;
use svesim_load::{Code, File, is_external};
use svesim_tools::CommandFlags;

/// Those of one function.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Duty {
    pub strict_align: bool,
    /// The size of the guard below the stack, if it must not be stepped over.
    pub guard: Option<u64>,
    pub signing: Option<Signing>,
    pub branch_targets: bool,
    /// A bit for each X register that it must not write.
    pub reserved: u32,
    /// Likewise for those that it and its callees keep, beyond their convention's.
    pub call_saved: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Signing {
    /// Even if the return address stays in its register.
    pub always: bool,
    pub key_b: bool,
}

/// Those of a target: of the function that is checked, and of others in its file.
#[derive(Clone, Default)]
pub struct Duties {
    pub(crate) entry: Duty,
    /// Whether the entry may be called through a pointer.
    pub(crate) is_exposed: bool,
    functions: Vec<(Range<u64>, Duty)>,
}

/// The systems for which LLVM reserves X18.
const KEEP_X18: [&str; 13] = [
    "android",
    "darwin",
    "macos",
    "ios",
    "tvos",
    "watchos",
    "xros",
    "driverkit",
    "fuchsia",
    "windows",
    "win32",
    "mingw",
    "ohos",
];

impl Duty {
    fn of(header: &Function, flags: &CommandFlags, reserves_x18: bool) -> Self {
        let string = |name| header.attributes.string(name);
        let is_on = |name| header.attributes.has(name) && string(name) != Some("false");
        let mut duty =
            Self { branch_targets: is_on("branch-target-enforcement"), ..Self::default() };
        for entry in string("target-features")
            .unwrap_or_default()
            .split(',')
            .chain(flags.features.split(','))
        {
            let (name, is_added) = (entry.trim_start_matches(['+', '-']), !entry.starts_with('-'));
            for (prefix, set) in
                [("reserve-x", &mut duty.reserved), ("call-saved-x", &mut duty.call_saved)]
            {
                // Every call writes X30, whatever is reserved.
                if let Some(n @ ..30) =
                    name.strip_prefix(prefix).and_then(|it| it.parse::<u32>().ok())
                {
                    *set = *set & !(1 << n) | u32::from(is_added) << n;
                }
            }
            if name == "strict-align" {
                duty.strict_align = is_added;
            }
        }
        duty.reserved |= u32::from(reserves_x18) << 18;
        if string("probe-stack") == Some("inline-asm") {
            duty.guard =
                Some(string("stack-probe-size").and_then(|it| it.parse().ok()).unwrap_or(4096));
        }
        duty.signing = match string("sign-return-address") {
            _ if is_on("ptrauth-returns") => Some(Signing { always: false, key_b: true }),
            Some(scope @ ("all" | "non-leaf")) => Some(Signing {
                always: scope == "all",
                key_b: string("sign-return-address-key") == Some("b_key"),
            }),
            _ => None,
        };
        duty
    }
}

impl Duties {
    /// Those of the function `name` in `target`, whose source has this `header`.
    pub fn new(
        [source, target]: [&File; 2],
        header: &Function,
        name: &str,
        flags: &CommandFlags,
    ) -> Self {
        let Code::Machine(program, _) = &target.code else { return Self::default() };
        let triple =
            flags.triple.as_deref().or(source.module().and_then(|it| it.triple.as_deref()));
        let mut parts = triple.unwrap_or_default().split('-');
        let reserves_x18 = program.is_for_apple(name)
            || parts.any(|part| KEEP_X18.iter().any(|it| part.starts_with(it)));
        let mut entry = Duty::of(header, flags, reserves_x18);
        // Machine code that uses such a register itself does not hold another to it.
        if let Code::Machine(_, executable) = &source.code
            && entry.reserved != 0
        {
            entry.reserved &= !executable.named_registers();
        }
        let mut duties =
            Self { entry, is_exposed: is_external(header.linkage), functions: Vec::new() };
        if entry != Duty::default() {
            let start = program.function(name).map(|it| it.address);
            for it in &program.functions {
                let duty = match source.ir_function(&it.name) {
                    _ if Some(it.address) == start => entry,
                    Some(header) => Duty::of(header, flags, reserves_x18),
                    // The compiler has made it, or it is part of a hand-written function.
                    None => Duty { signing: None, branch_targets: false, ..entry },
                };
                duties.functions.push((it.address..it.address + it.size, duty));
            }
        }
        duties
    }

    /// Those of the function that holds an instruction.
    pub(crate) fn at(&self, pc: u64) -> Duty {
        let before = &self.functions[..self.functions.partition_point(|it| it.0.start <= pc)];
        before.iter().rfind(|it| it.0.contains(&pc)).map_or(self.entry, |it| it.1)
    }
}

//! The 128 bytes below SP that some code keeps its frame in.

use svesim_ir::Function;
use svesim_load::File;
use svesim_tools::CommandFlags;

use super::{Context, Granted, granted_if};
use crate::judge::{Allowance, Note, Rule};

pub(super) static RULE: Rule = Rule {
    name: "red-zone",
    reason: "Apple's platforms keep the 128 bytes below SP, and `llc -aarch64-redzone` makes code \
        that counts on them.",
    scope: "The source is not `noredzone`, and the target is Mach-O, or `--red-zone` is given, or \
        the `--with` command has `-aarch64-redzone`. What is stored in those bytes is kept.",
    note: Note::File(
        "the target is given a red zone of 128 bytes below sp, which Linux does not promise",
    ),
};

struct RedZone;

pub(super) fn grant(context: &Context) -> Granted {
    // For Apple it is the convention, and needs no note.
    granted_if(context.conditions[1].red_zone && !context.target.file.is_apple(), RedZone)
}

impl Allowance for RedZone {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn is_noted(&self, _: bool, _: bool) -> bool {
        true
    }
}

/// Whether a function of this file, called as `header` says, has a red zone.
pub fn applies(file: &File, header: &Function, flags: &CommandFlags) -> bool {
    !header.attributes.has("noredzone") && (file.is_apple() || flags.red_zone)
}

//! Definitions that another file may replace, so that a compiler must not look into them.

use std::collections::BTreeSet;

use svesim_exec::{Engine, Place};
use svesim_ir::Inst;
use svesim_load::Code;
use svesim_machine::{Branch, Operation};

use super::{Compared, call_of};

/// The interposable functions that a source has called, and the constants that it has named.
pub struct Interposable<'a> {
    functions: BTreeSet<&'a str>,
    constants: BTreeSet<&'a str>,
}

impl<'a> Interposable<'a> {
    /// `None` if there are none.
    pub fn of(compared: Compared<'a>) -> Option<Self> {
        let (source, all) = (compared.source, compared.source.file.interposable());
        let among = |(mut functions, mut constants): (BTreeSet<&'a str>, BTreeSet<&'a str>)| {
            functions.retain(|it| all.contains(*it));
            constants.retain(|it| all.contains(*it) && !source.file.defines(it));
            (functions.len() + constants.len() > 0).then_some(Self { functions, constants })
        };
        among(names(instructions(source)))?;
        among(names(compared.places().filter_map(|it| source.instruction(it)).map(|it| it.1)))
    }

    /// The doubt, once a target is known to depend on one of them.
    pub fn reason(&self) -> String {
        let names: Vec<_> = self.functions.iter().chain(&self.constants).take(4).copied().collect();
        reason(&names.join(" or @"))
    }

    /// The doubt, if the target does not even refer to one of them.
    pub fn unmentioned(&self, target: &Engine) -> Option<String> {
        let mut all = self.functions.iter().chain(&self.constants);
        let Code::Machine(program, executable) = &target.file.code else {
            let (called, named) = names(instructions(target));
            return all
                .find(|&it| !called.contains(it) && !named.contains(it))
                .map(|it| reason(it));
        };
        let (mut called, mut takes_address) = (BTreeSet::new(), false);
        for place in target.places() {
            let Place::Machine(pc) = place else { continue };
            if let Branch::Call(Some(to)) | Branch::Always(to) = executable.branch(pc) {
                called.insert(to);
            }
            takes_address |=
                target.decoded(place).is_some_and(|it| it.operation() == Operation::PcRelative);
        }
        let is_missed = |name: &&&str| match program.function(name) {
            Some(function) => !called.contains(&function.address),
            None => self.constants.contains(*name) && !takes_address,
        };
        all.find(is_missed).map(|it| reason(it))
    }
}

fn reason(name: &str) -> String {
    format!("the target relies on the definition of @{name}, which another file may replace")
}

fn instructions<'a>(engine: &Engine<'a>) -> impl Iterator<Item = &'a Inst> + use<'a> {
    engine.functions().into_iter().flat_map(|(_, it)| it.instructions()).map(|it| it.1)
}

/// The symbols that are called, and those that are operands.
fn names<'a>(insts: impl Iterator<Item = &'a Inst>) -> (BTreeSet<&'a str>, BTreeSet<&'a str>) {
    let (mut called, mut named) = (BTreeSet::new(), BTreeSet::new());
    for inst in insts {
        called.extend(call_of(inst).and_then(|it| it.name()).filter(|it| !it.starts_with("llvm.")));
        for constant in inst.op.operands().into_iter().filter_map(|it| it.as_constant()) {
            constant.symbols(&mut |name| named.extend([name]));
        }
    }
    (called, named)
}

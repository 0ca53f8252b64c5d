//! Lowers IR to AArch64 assembly for Linux. docs/emitter.md gives the design and the scope.
//!
//! A function is legalised, so that each vector fits one register. Each value then gets one home, a
//! register or a slot, and one walk writes a few instructions for each IR instruction.

mod allocate;
mod calls;
mod data;
mod home;
pub(crate) mod legalize;
mod memory;
mod scalar;
mod select;
mod sve;
mod vector;
mod writer;

use svesim_ir::{Cfg, Function, InstId, Module};

use crate::Target;
use allocate::Allocation;
use data::Symbols;
use writer::Writer;

/// The error names what is unsupported.
type Result<T> = std::result::Result<T, String>;

/// The assembly for a module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Emitted {
    pub text: String,
    /// Each function that is left out of the text, with the name of what it needs.
    pub unsupported: Vec<(String, String)>,
}

/// Lowers every function that has a body. `target` says what each may use.
pub fn emit(module: &Module, target: &dyn Fn(&Function) -> Target) -> Emitted {
    let (symbols, mut labels) = (Symbols::new(module), 0);
    let mut emitted = Emitted { text: "\t.text\n".into(), unsupported: Vec::new() };
    for function in module.definitions() {
        match lower(function.clone(), target(function), &symbols, &mut labels) {
            Ok(text) => emitted.text += &text,
            Err(what) => emitted.unsupported.push((function.name.clone(), what)),
        }
    }
    emitted.text.extend(symbols.data());
    emitted.text += "\t.section .note.GNU-stack, \"\", @progbits\n";
    emitted
}

fn lower(
    mut function: Function,
    target: Target,
    symbols: &Symbols,
    labels: &mut usize,
) -> Result<String> {
    let convention = legalize::signature::run(&mut function)?;
    legalize::run(&mut function, target)?;
    let cfg = Cfg::new(&function);
    let order = cfg.reverse_postorder();
    let heading = data::heading(&function.name, function.linkage, "function", 4)?;
    let mut writer = Writer {
        function: &function,
        target,
        symbols,
        allocation: Allocation::new(&function, &cfg, &order)?,
        text: format!("\n\t.arch {}\n{heading}", architecture(target)),
        current: InstId(0),
        taken: [0; 3],
        pending: Vec::new(),
        labels,
    };
    let frame = writer.enter(&order, convention)?;
    writer.body(&order, &frame)?;
    let name = data::symbol(&function.name)?;
    Ok(format!("{}\t.size {name}, .-{name}\n", writer.text))
}

/// Only the function's own features, so that an assembler rejects any other instruction.
fn architecture(target: Target) -> String {
    let extensions = [
        (target.sve, "+sve"),
        (target.sve2, "+sve2"),
        (target.sve2p1, "+sve2p1"),
        (target.sme, "+sme"),
        (target.sme2, "+sme2"),
        (target.i8mm, "+i8mm"),
    ];
    let present = extensions.into_iter().filter_map(|(has, name)| has.then_some(name));
    std::iter::once("armv8-a").chain(present).collect()
}

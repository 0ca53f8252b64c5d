//! Barriers and atomic instructions in the source's inline assembly, which one thread cannot tell
//! from nothing or from plain accesses.

use svesim_exec::Place;
use svesim_machine::{Instruction, Operation};

use super::Compared;

/// What must stay of an instruction that orders accesses, whatever its registers.
fn ordering(instruction: &Instruction) -> Option<String> {
    use Operation::*;
    let mnemonic = instruction.mnemonic();
    let is_ordered = ["ldar", "ldap", "ldiapp", "stlr", "stlur", "stilp"]
        .iter()
        .any(|it| mnemonic.starts_with(it));
    match instruction.operation() {
        Barrier => Some(instruction.to_string().replace('\t', " ")),
        LoadExclusive | StoreExclusive | ReadModifyWrite | CompareAndSwap => Some(mnemonic),
        _ => is_ordered.then_some(mnemonic),
    }
}

pub(super) fn doubt(compared: Compared) -> Option<String> {
    let Compared { source, target, .. } = compared;
    let mut needs = source.assembly().flat_map(|assembly| {
        assembly.instructions().filter_map(ordering).map(|it| (Place::Ir(assembly.site), it))
    });
    let (place, need) = needs.find(|(place, need)| {
        let own = target.places().filter_map(|it| target.decoded(it));
        let mut theirs = own.chain(target.assembly().flat_map(|it| it.instructions().copied()));
        compared.places().any(|it| it == *place)
            && !theirs.any(|it| ordering(&it).as_ref() == Some(need))
    })?;
    Some(format!(
        "the target lacks the `{need}` of the source's inline assembly, which only another thread could show{}",
        source.mention(Some(place))
    ))
}

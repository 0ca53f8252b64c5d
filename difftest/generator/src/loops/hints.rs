//! What `#pragma clang loop` says. It takes LLVM's vectoriser to plans that its costs seldom pick.

use crate::Dice;

/// The nodes of a loop's metadata after its first, each after a comma.
pub(super) fn random(dice: &mut Dice, scalable: bool) -> String {
    let width = dice.pick(&[2, 2, 4, 4, 8, 16]);
    let count = dice.pick(&[1, 1, 1, 2, 3, 4]);
    let hints = [
        (100, "vectorize.enable\", i1 true".to_owned()),
        (75, format!("vectorize.width\", i32 {width}")),
        (85, format!("vectorize.scalable.enable\", i1 {}", scalable && dice.percent(80))),
        (70, format!("interleave.count\", i32 {count}")),
        (45, "vectorize.predicate.enable\", i1 true".to_owned()),
    ];
    let given = hints.iter().filter(|(chance, _)| dice.percent(*chance));
    given.map(|(_, hint)| format!(", !{{!\"llvm.loop.{hint}}}")).collect()
}

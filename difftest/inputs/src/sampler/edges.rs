//! Pointers whose objects lie against or across the end of a page, or a multiple of 2 or 4 GiB.

use svesim_memory::{Link, PAGE_BYTES};

use super::values::Palette;
use crate::Dice;

/// How far before an edge a pointer lies: so far that a loop over a likely length gets there.
fn distance(dice: &mut Dice, palette: &Palette, align: u64) -> u64 {
    let elements = match dice.below(4) {
        0 => dice.magnitude(4),
        1 => dice.magnitude(7),
        _ => palette.length(dice),
    };
    (elements * dice.pick(&[align.min(16), align.min(16), 1, 1, 4, 8])).next_multiple_of(align)
}

/// An address with that alignment, in the object whose usual address is `home`.
pub(super) fn of_argument(dice: &mut Dice, palette: &Palette, home: u64, align: u64) -> u64 {
    let round = home.next_multiple_of(1 << 32);
    let edge = dice.pick(&[home + PAGE_BYTES, home + PAGE_BYTES, round, round, round + (1 << 31)]);
    let (edge, distance) = (edge.next_multiple_of(align), distance(dice, palette, align));
    // Some code runs backwards, or reads from before its pointer.
    if dice.one_in(6) { edge + distance } else { edge - distance }
}

/// The same, in an object at this depth.
pub(super) fn of_link(dice: &mut Dice, palette: &Palette, depth: u32, align: u64) -> u64 {
    let edge = match dice.one_in(3) {
        true => Link::new(depth, dice.word()).home().next_multiple_of(PAGE_BYTES),
        false => loop {
            if let Some(edge) = Link::new(depth, dice.word()).edge() {
                break edge;
            }
        },
    };
    edge - distance(dice, palette, align)
}

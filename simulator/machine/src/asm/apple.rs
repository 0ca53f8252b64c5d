//! Apple's Advanced SIMD syntax, where the mnemonic has the arrangement: `saddl.8h v0, v1, v2`.
//!
//! The suffix belongs to the first vector operand. The mnemonic then decides the others, so we offer
//! the encoder each possibility and need no second table.

use crate::table::lexical::register_at;

const ARRANGEMENTS: [&str; 10] = ["16b", "8b", "8h", "4h", "4s", "2s", "2d", "1d", "2h", "1q"];
const ELEMENTS: [&str; 6] = ["b", "h", "s", "d", "4b", "2h"];
const MAX_VECTORS: usize = 4;

/// The standard spellings that `text` may stand for, likeliest first. None if it is standard.
pub(super) fn spellings(text: &str) -> Option<Vec<String>> {
    let (head, operands) = text.split_once([' ', '\t'])?;
    // `mov d0, v1[1]` has its element size in the scalar.
    let is_scalar_copy =
        matches!(head, "mov" | "dup") && operands.contains('[') && !operands.contains('.');
    let scalar = operands.trim_ascii_start().get(..1).filter(|_| is_scalar_copy);
    let (mnemonic, suffix) = head.split_once('.').or(Some(head).zip(scalar))?;
    let suffix = suffix.to_ascii_lowercase();
    let element = suffix.trim_start_matches(|c: char| c.is_ascii_digit());
    if !ARRANGEMENTS.contains(&&*suffix) && !ELEMENTS.contains(&&*suffix) {
        return None;
    }
    let (mut all, mut vectors) = (vec![format!("{mnemonic} ")], 0);
    let mut in_list = false;
    let ends_operand = |c| {
        in_list = c == '{' || in_list && c != '}';
        c == ',' && !in_list
    };
    for operand in operands.split_inclusive(ends_operand) {
        let indexed = operand.contains('[');
        let (likeliest, others) =
            if indexed { (element, &ELEMENTS[..]) } else { (&*suffix, &ARRANGEMENTS[..]) };
        let mut choices = vec![arranged(operand, likeliest)];
        if choices[0] != operand {
            vectors += 1;
            if (2..=MAX_VECTORS).contains(&vectors) {
                let others = others.iter().filter(|it| **it != likeliest);
                choices.extend(others.map(|it| arranged(operand, it)));
            }
        }
        all = all
            .iter()
            .flat_map(|start| choices.iter().map(move |it| format!("{start}{it}")))
            .collect();
    }
    Some(all)
}

/// `operand` with `suffix` on each V register that has none.
fn arranged(operand: &str, suffix: &str) -> String {
    let mut made = String::new();
    for piece in operand.split_inclusive([' ', '\t', ',', '{', '}', '[', '-']) {
        match register_at(&piece.to_ascii_lowercase()) {
            Some(("v", _, length)) if !piece.contains('.') => {
                made.extend([&piece[..length], ".", suffix, &piece[length..]]);
            }
            _ => made += piece,
        }
    }
    made
}

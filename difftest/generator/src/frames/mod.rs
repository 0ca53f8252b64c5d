//! Functions that call each other with many arguments, and keep objects of every kind on the stack.
//!
//! A function calls only those after it, so all return. Each folds all that it is given and all that
//! it reads back into `@digest`, so a value that is lost anywhere changes the output.

mod body;
mod digest;
mod signature;

pub use body::{Body, Extra};
pub use signature::{Signature, frame_attributes};

use crate::Dice;
use crate::shared::{Header, Writer};

pub const DIGEST: &str = "\n@digest = global i64 0\n";

const MODES: &[&str] = &[
    r#""aarch64_pstate_sm_enabled""#,
    r#""aarch64_pstate_sm_compatible""#,
    r#""aarch64_pstate_sm_body""#,
];

pub fn make(dice: &mut Dice) -> String {
    let (scalable, streams) = (dice.percent(80), dice.percent(15));
    let bases: &[_] =
        if scalable || streams { &["sve", "sve2", "sve2p1"] } else { &["neon", "sve"] };
    let base = dice.pick(bases);
    let mut header = Header::with(dice, base);
    header.features.extend(streams.then_some("sme2"));

    let mut all = vec![Signature::random(dice, "f".into(), scalable, false, 40)];
    // Whether each function ends in a call to the next.
    let mut tails = Vec::new();
    for index in 1..=dice.pick(&[0, 1, 1, 1, 1, 2, 2]) {
        let mut callee = Signature::random(dice, format!("f.{index}"), scalable, true, 40);
        let is_tail = dice.percent(25);
        if is_tail {
            callee.params.retain(|it| !it.is_pointer());
            callee.result = all[index - 1].result;
        }
        tails.push(is_tail);
        all.push(callee);
    }

    let (mut w, mut text) = (Writer::default(), DIGEST.to_owned());
    // A streaming body may have another vscale than its own arguments.
    let modes = (if streams { 60 } else { 0 }, &MODES[..if scalable { 2 } else { 3 }]);
    for (index, own) in all.iter().enumerate() {
        let callees = &all[index + 1..];
        let tail = callees.first().filter(|_| tails[index]);
        Body::new(&mut w, dice, scalable, callees).write(own, tail);
        let attributes = frame_attributes(dice, 20, &[modes]) + &header.attributes();
        text += &own.definition(index == 0, &attributes, &w.take_body());
    }
    w.module(&text)
}

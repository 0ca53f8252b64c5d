//! Functions that call each other with many arguments, and keep objects of every kind on the stack.
//!
//! A function calls only those after it, so all return. Each folds all that it is given and all that
//! it reads back into `@digest`, so a value that is lost anywhere changes the output.

mod body;
mod digest;
mod signature;

use body::Body;
use signature::{Signature, attributes};

use crate::Dice;
use crate::shared::{Header, Writer};

pub fn make(dice: &mut Dice) -> String {
    let (scalable, streams) = (dice.percent(80), dice.percent(15));
    let bases: &[_] =
        if scalable || streams { &["sve", "sve2", "sve2p1"] } else { &["neon", "sve"] };
    let base = dice.pick(bases);
    let mut header = Header::with(dice, base);
    header.features.extend(streams.then_some("sme2"));

    let mut all = vec![Signature::random(dice, "f".into(), scalable, false)];
    // Whether each function ends in a call to the next.
    let mut tails = Vec::new();
    for index in 1..=dice.pick(&[0, 1, 1, 1, 1, 2, 2]) {
        let mut callee = Signature::random(dice, format!("f.{index}"), scalable, true);
        let is_tail = dice.percent(25);
        if is_tail {
            callee.params.retain(|it| !it.is_pointer());
            callee.result = all[index - 1].result;
        }
        tails.push(is_tail);
        all.push(callee);
    }

    let (mut w, mut text) = (Writer::default(), "\n@digest = global i64 0\n".to_owned());
    for (index, own) in all.iter().enumerate() {
        let callees = &all[index + 1..];
        let tail = callees.first().filter(|_| tails[index]);
        Body::new(&mut w, dice, scalable, callees).write(own, tail);
        // The digest decides branches and sizes, so no poison may come in.
        let (linkage, defined) = if index == 0 { ("", " noundef") } else { ("internal ", "") };
        let params =
            own.params.iter().enumerate().map(|(at, it)| format!("{}{defined} %a{at}", it.spelt()));
        text += &format!(
            "\ndefine {linkage}{}({}){} {{\n{}\n}}\n",
            own.head(),
            params.collect::<Vec<_>>().join(", "),
            attributes(dice, &header, scalable),
            w.take_body(),
        );
    }
    w.module(&text)
}

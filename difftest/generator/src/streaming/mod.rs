//! Functions that differ in their streaming modes and in what they do with ZA and ZT0, and call
//! each other and unknown ones. Their frames and their digest are those of [`crate::frames`].
//!
//! Every function is external. Its callers here would try only one mode, and few states of ZA.

mod interface;
mod intrinsics;
mod steps;

use interface::{Interface, State};
use steps::Steps;

use crate::Dice;
use crate::frames::{Body, DIGEST, Signature, frame_attributes};
use crate::shared::{Header, Writer};

struct Function {
    signature: Signature,
    interface: Interface,
    is_defined: bool,
}

impl Function {
    /// `caller` will be able to call it.
    fn random(
        dice: &mut Dice,
        header: &Header,
        index: usize,
        caller: Option<&Self>,
        is_defined: bool,
    ) -> Self {
        let interface = Interface::random(dice, header, caller.map(|it| it.interface), is_defined);
        let scalable = interface.takes_scalable(header)
            && caller.is_none_or(|it| it.interface.passes_scalable(interface, header));
        let name = if index == 0 { "f".into() } else { format!("f.{index}") };
        let mut signature = Signature::random(dice, name, scalable, index != 0 && is_defined, 10);
        // `frames` tries these, and llc's known faults in them would hide others.
        if signature.convention.starts_with("preserve_") {
            signature.convention = "";
        }
        signature.interface = interface.at_call();
        Self { signature, interface, is_defined }
    }

    /// They mostly avoid two common faults of llc, which would hide others. It gives wrong unwinding
    /// tables for Z registers that it saves in pairs, and loses X30 in a leaf that has new state.
    fn attributes(&self, dice: &mut Dice) -> String {
        // Both kinds of guard leave code that no trial runs.
        let drawn = frame_attributes(dice, 2, &[]);
        let is_new = [self.interface.za, self.interface.zt0].contains(&State::New);
        let mut words = Vec::from_iter(drawn.split(' '));
        let remedies = [
            (self.signature.is_scalable(), "wind uwtable", "nounwind"),
            (is_new, "frame-pointer", r#""frame-pointer"="all""#),
        ];
        for (_, parts, remedy) in remedies.into_iter().filter(|it| it.0 && dice.percent(90)) {
            words.retain(|word| !parts.split(' ').any(|part| word.contains(part)));
            words.push(remedy);
        }
        words.join(" ") + &self.interface.attributes()
    }

    fn may_call(&self, callee: &Self, header: &Header) -> bool {
        self.interface.may_call(callee.interface)
            && (!callee.signature.is_scalable()
                || self.interface.passes_scalable(callee.interface, header))
    }
}

/// Without SVE, only a streaming body has scalable vectors.
fn header(dice: &mut Dice) -> Header {
    let sme = dice.weighted(&[(1, "sme"), (4, "sme2"), (2, "sme2p1")]);
    let mut features = vec![sme];
    features.extend(dice.percent(60).then(|| dice.pick(&["sve", "sve2", "sve2p1"])));
    features.extend(["sme-i16i64", "sme-f64f64"].iter().filter(|_| dice.percent(50)));
    Header { features, streaming: false, vscale_range: dice.percent(70).then_some((1, 16)) }
}

pub fn make(dice: &mut Dice) -> String {
    let header = header(dice);
    let (defined, unknown): (usize, usize) =
        (dice.pick(&[1, 1, 1, 1, 1, 2, 2, 3]), dice.pick(&[0, 1, 1, 1, 2]));
    let mut all: Vec<Function> = Vec::new();
    for index in 0..defined + unknown {
        let caller =
            if index <= defined { index.checked_sub(1) } else { Some(dice.below(defined)) };
        all.push(Function::random(
            dice,
            &header,
            index,
            caller.map(|it| &all[it]),
            index < defined,
        ));
    }
    // Whether each function ends in a call to the next.
    let mut tails = Vec::new();
    for index in 1..all.len().min(defined + 1) {
        let result = all[index - 1].signature.result;
        let is_tail = dice.percent(20) && result.is_none_or(|it| !it.ty.shape.is_scalable());
        if is_tail {
            all[index].signature.params.retain(|it| !it.is_pointer());
            all[index].signature.result = result;
        }
        tails.push(is_tail);
    }

    let (mut w, mut text) = (Writer::default(), DIGEST.to_owned());
    for (index, own) in all.iter().enumerate() {
        if !own.is_defined {
            text += &own.signature.declaration();
            continue;
        }
        let callees = all[index + 1..].iter().filter(|it| own.may_call(it, &header));
        let callees = Vec::from_iter(callees.map(|it| it.signature.clone()));
        let tail = callees.first().filter(|_| tails[index]);
        let steps = Steps { interface: own.interface, header: &header };
        let body = Body::new(&mut w, dice, own.interface.has_scalable(&header), &callees);
        body.with(&steps).write(&own.signature, tail);
        let attributes = own.attributes(dice) + &header.attributes();
        text += &own.signature.definition(true, &attributes, &w.take_body());
    }
    w.module(&text)
}

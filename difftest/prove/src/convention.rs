//! Calls machine code on terms, with a variable for every bit that the convention leaves free.

use svesim_abi::{Argument, Extension, Piece, Place as Home};
use svesim_exec::MachineBody;
use svesim_interp::interface::Interface;
use svesim_lanes::{Bits, ElementSize};
use svesim_machine::SP;
use svesim_meaning::{Failure, Place};
use svesim_terms::Term;

use crate::lane::{Lane, all};
use crate::machine::on_entry;
use crate::memory::{Address, Byte};
use crate::objects::{Owner, Region};
use crate::state::{State, reshaped, total_bits};
use crate::walker::Walker;
use crate::world::World;
use crate::za;

fn register(home: Home) -> Option<Place> {
    match home {
        Home::X(n) => Some(Place::X(n)),
        Home::Z(n) => Some(Place::Z(n)),
        Home::P(n) => Some(Place::P(n, ElementSize::B)),
        Home::Stack(_) | Home::Block { .. } => None,
    }
}

fn extended(piece: &Piece, value: Term) -> Term {
    match piece.extension {
        Extension::None => value,
        Extension::Zero(bits) => value.zext(bits),
        Extension::Sign(bits) => value.sext(bits),
    }
}

/// Writes a piece of an argument over the junk in its place.
fn put(state: &mut State, piece: &Piece, leaf: &[Lane], world: &mut World) {
    let lanes = piece.lanes_at(world.vl.vscale());
    let junk = match register(piece.place) {
        Some(place) => world.junk((0, place)).expect("it has junk"),
        None => lanes.clone().map(|_| world.names.fresh(piece.stride)).collect(),
    };
    let mut image = reshaped(&junk, piece.stride, (total_bits(&junk) / piece.stride) as usize);
    for (slot, lane) in image.iter_mut().zip(lanes) {
        let value = extended(
            piece,
            leaf[lane as usize].value.extract(piece.bits.start, piece.bits.len() as u32),
        );
        let spare = piece.stride - value.width();
        *slot = if spare == 0 { value } else { slot.extract(value.width(), spare).above(value) };
    }
    let as_lanes = |bits| reshaped(&image, bits, (total_bits(&image) / bits) as usize);
    match (register(piece.place), piece.place) {
        (Some(place), _) => {
            let bits = if let Place::Z(_) = place { piece.stride } else { junk[0].width() };
            state.places.insert((0, place), as_lanes(bits).into());
        }
        (_, Home::Stack(offset)) => {
            let start = Address::of(on_entry(SP, world) + offset);
            for (at, value) in as_lanes(8).into_iter().enumerate() {
                let byte =
                    Byte { is_written: Term::truth(true), lane: value.into(), is_first: at == 0 };
                state.contents(Region::Stack, world).write(start.plus(at), byte);
            }
        }
        _ => unreachable!("a call with blocks is not proved"),
    }
}

pub fn enter(code: &MachineBody, world: &mut World) -> State {
    let (mut state, sp) = (State::new(), on_entry(SP, world));
    world.objects.add(sp, (Region::Stack, Owner::Own), Some(0), world.names);
    for (param, argument) in code.call.arguments.iter().enumerate() {
        let Argument::Pieces(pieces) = argument else { unreachable!("`byval` is not proved") };
        let first = world.pair.signature.leaves.partition_point(|it| it.param < param);
        for piece in pieces {
            let leaf = world.arguments[first + piece.leaf as usize].clone();
            put(&mut state, piece, &leaf, world);
        }
    }
    za::enter(Interface::PLAIN, &mut state, world);
    state
}

/// Gives the lanes of the result, and whether they are extended. A target must keep its registers.
pub fn leave(
    walker: &mut Walker,
    code: &MachineBody,
    state: &mut State,
    world: &mut World,
) -> (Vec<Lane>, Term) {
    let (kept, vl, entry) = (code.call.callee_saved, world.vl, enter(code, world));
    let x = kept.x().chain([SP]).map(|n| (Place::X(n), 64, 1));
    let z = kept.z().map(|n| (Place::Z(n), 64, kept.z_bytes(vl.vscale()) / 8));
    let p = kept.p().map(|n| (Place::P(n, ElementSize::B), 16, vl.granules()));
    for (place, bits, count) in x.chain(z).chain(p) {
        if !walker.code.is_source && state.places.contains_key(&(0, place)) {
            let [before, after] = [&entry, &*state]
                .map(|it| reshaped(&it.get((0, place), world).expect("it has junk"), bits, count));
            let failure = Failure::Undefined("does not preserve a callee-saved register".into());
            before
                .into_iter()
                .zip(after)
                .for_each(|(a, b)| walker.fail(state, a.differs(b), &failure));
        }
    }
    let failure = Failure::Undefined("does not preserve its mode or the state of ZA".into());
    let is_broken = za::is_broken(state, world);
    walker.fail(state, is_broken, &failure);
    // The pieces of a wide scalar come lowest first.
    let own = &world.pair.signature.result[..world.pair.signature.own_results()];
    let mut leaves = Vec::from_iter(own.iter().map(|it| vec![Vec::new(); it.lanes]));
    let mut extensions = Vec::new();
    for piece in &code.call.result {
        let whole = state
            .get((0, register(piece.place).expect("there is no block")), world)
            .expect("it has junk");
        let lanes = piece.lanes_at(vl.vscale());
        for (slot, lane) in reshaped(&whole, piece.stride, lanes.len()).into_iter().zip(lanes) {
            let value = slot.trunc(piece.bits.len() as u32);
            let promised = extended(piece, value);
            extensions.push(promised.equals(slot.trunc(promised.width())));
            leaves[piece.leaf as usize][lane as usize].push(value);
        }
    }
    (leaves.iter().flatten().map(|it| Term::concat(it).into()).collect(), all(extensions))
}

//! What must hold for the target's accesses to be safe, given the source's.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use svesim_lanes::Bits;
use svesim_terms::Term;

use crate::Stop;
use crate::goals::{Fault, Goals};
use crate::lane::{all, any};
use crate::memory::Address;
use crate::objects::{Owner, Region};
use crate::walker::Touch;

/// The most accesses of the source that one of the target is compared with by address.
const MOST_COMPARED: usize = 64;

const OUTSIDE: Fault = Fault::Wrong(Cow::Borrowed("accesses memory that need not exist"));
const FORBIDDEN: Fault = Fault::Wrong(Cow::Borrowed("makes an access that its attributes forbid"));
const OVERRUN: Fault = Fault::Uncovered(Cow::Borrowed("a source that may overrun its stack"));

/// What the source has accessed.
#[derive(Default)]
pub struct Touched {
    /// For each byte, when that is, and the mask of the first access.
    bytes: FxHashMap<(Region, Address), [Term; 2]>,
    all: Vec<Touch>,
}

/// Makes one of the lanes that are active together and follow each other.
pub fn joined(mut touches: Vec<Touch>) -> Vec<Touch> {
    touches.dedup_by(|next, kept| {
        let of = |it: &Touch| (it.guard, it.mask, it.writes, it.object.base, it.object.extent);
        let follows = of(next) == of(kept) && next.address == kept.address.plus(kept.bytes);
        kept.bytes += if follows { next.bytes } else { 0 };
        follows
    });
    touches
}

impl Touch {
    fn when(&self) -> Term {
        self.guard & self.mask
    }

    fn is_inside(&self, is_machine: bool) -> Term {
        let (start, last) = (self.address.term(), self.address.plus(self.bytes - 1).term());
        match self.object.holds(start, self.bytes) {
            holds if !is_machine || self.writes || self.object.region == Region::Stack => holds,
            holds if holds.known() == Some(1) => holds,
            _ => self.object.meets_granule(start) & self.object.meets_granule(last),
        }
    }
}

impl Touched {
    pub fn add(&mut self, touches: Vec<Touch>, goals: &mut Goals) -> Result<(), Stop> {
        let is_machine = goals.world.pair.source.ir().is_none();
        for touch in touches {
            let (when, object) = (touch.when(), touch.object);
            goals.world.contract_on(&touch, true).into_iter().for_each(|it| goals.assume(it));
            match object.owner {
                _ if object.region == Region::Stack => {
                    goals.demand(when, touch.is_inside(true), &OVERRUN)?
                }
                Owner::Global { .. } => goals.assume(when.implies(touch.is_inside(is_machine))),
                _ => goals.assume(when.implies(touch.is_inside(false))),
            }
            if object.region.is_output() {
                for at in 0..touch.bytes {
                    let byte = self.bytes.entry((object.region, touch.address.plus(at)));
                    byte.and_modify(|it| it[0] = it[0] | when).or_insert([when, touch.mask]);
                }
                goals.solver.spend(touch.bytes as u64)?;
                self.all.push(touch);
            }
        }
        Ok(())
    }

    /// The mask with which the source accesses the same byte, and the target's.
    pub fn masks(&self, touch: &Touch) -> Option<[Term; 2]> {
        Some([self.bytes.get(&(touch.object.region, touch.address))?[1], touch.mask])
    }

    pub fn demand(&self, touches: &[Touch], goals: &mut Goals) -> Result<(), Stop> {
        let (pair, params) = (goals.world.pair, goals.world.pair.signature.header.params.len());
        let [before, permissions] = [&pair.source, &pair.target].map(|it| it.permissions(params));
        let is_machine = pair.target.ir().is_none();
        for touch in touches {
            let (when, kind) = (touch.when(), usize::from(touch.writes));
            let is_permitted = match touch.object.owner {
                Owner::Own | Owner::Global { is_writable: false } => true,
                Owner::Global { .. } => permissions[params][kind],
                Owner::Parameter(param) => permissions[param][kind],
                Owner::Unknown => {
                    before.iter().zip(&permissions).all(|(old, new)| new[kind] || !old[kind])
                }
            };
            let byte = |at| self.bytes.get(&(touch.object.region, touch.address.plus(at)));
            let is_touched =
                all((0..touch.bytes).map(|at| byte(at).map_or(Term::truth(false), |it| it[0])));
            goals.demand(when, Term::truth(is_permitted), &FORBIDDEN)?;
            if !is_touched.is_false() && goals.holds(when, is_touched)? == Some(true) {
                continue;
            }
            let is_inside = touch.is_inside(is_machine);
            if goals.holds(when, is_inside)? == Some(true) {
                continue;
            }
            // A pointer of IR reaches only its own object, whatever lies at its address.
            let may_share = |it: &&Touch| {
                let is_free =
                    is_machine || [it, touch].iter().all(|it| it.object.owner == Owner::Unknown);
                is_free && it.object.region == touch.object.region && it.bytes >= touch.bytes
            };
            let others = self.all.iter().rev().filter(may_share).take(MOST_COMPARED);
            let covers = |it: &Touch| {
                it.when() & (touch.address.term() - it.address.term()).ule(it.bytes - touch.bytes)
            };
            goals.demand(when, is_inside | any(others.map(covers)), &OUTSIDE)?;
        }
        Ok(())
    }
}

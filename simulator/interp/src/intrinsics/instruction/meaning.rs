//! What a routine means to the prover, which holds ZA and ZT0 with no shadows.
//!
//! So in the source's reading a poison lane that goes there keeps the value that it has, which is
//! one legal choice. In the target's nothing says what happens then.

use svesim_lanes::Format;
use svesim_meaning::{Bits, Choice, Failure, Place, Value};

use super::routine::{Location, Routine, Surroundings};
use super::shadows::{Kinds, Shadowed};
use crate::compile::memory::{Accessor, loaded};
use crate::meaning::{Flag, Term, is_source};

struct Terms<'a> {
    args: &'a [Term],
    /// With the index of its pointer.
    accessor: Option<(usize, Accessor)>,
}

fn shadowed(term: Term) -> Shadowed {
    Shadowed::flagged(term.value, term.doubt().lanes().map(|it| it.zext(8)))
}

fn poison(of: Shadowed) -> Flag {
    Kinds::Poison.flags(of).map_or(Flag::NONE, |it| it.bit(0).into())
}

impl Terms<'_> {
    fn checked(&self, access: svesim_meaning::Access) -> svesim_meaning::Access {
        let (at, accessor) = self.accessor.expect("an instruction with an address takes a pointer");
        accessor.access(Term { value: access.addresses, ..self.args[at] }, 0, access.mask)
    }
}

impl Surroundings for Terms<'_> {
    fn kinds(&self) -> Kinds {
        Kinds::Poison
    }

    fn argument(&mut self, at: usize) -> Shadowed {
        shadowed(self.args[at])
    }

    fn read(&mut self, from: Location, bits: u32, lanes: usize) -> Shadowed {
        match from {
            Location::Za(offsets) => Value::read_za(offsets, bits, lanes).into(),
            Location::Zt0 => Value::read(Place::Zt0, bits, lanes).into(),
            Location::Memory(access) => shadowed(loaded(self.checked(access), bits)),
        }
    }

    fn write(&mut self, to: Location, it: Shadowed) {
        match to {
            Location::Za(offsets) => it.value.write_za(offsets),
            Location::Zt0 => it.value.write(Place::Zt0),
            Location::Memory(access) => {
                let term = Term::from(it.value).poisoned(poison(it));
                return it.value.store(self.checked(access), Some(term.shadow()));
            }
        }
        if let Some(lanes) = poison(it).lanes() {
            (lanes.any() & !is_source()).fail(Failure::Unmodelled("poison in ZA".into()));
        }
    }

    fn any_nan(&mut self, format: Format, it: Shadowed) -> Shadowed {
        Shadowed { value: it.value.or_any(Choice::Nan(format)), ..it }
    }
}

pub(super) fn define(
    routine: &Routine,
    args: &[Term],
    accessor: Option<(usize, Accessor)>,
) -> Option<Term> {
    for (operand, term) in routine.args.iter().zip(args) {
        match operand.letter {
            's' => _ = term.concrete("indexes ZA by"),
            'p' if accessor.is_some() => term.doubt().is_undefined("masks an access with poison"),
            _ => {}
        }
    }
    let results = routine.record(&mut Terms { args, accessor }, false)?;
    Some(Term::from(results.value).poisoned(poison(results)))
}

//! The hardware, the kernel and the linker around a run: what they choose, and what only they see.
//!
//! What a seed means is part of the format of findings. Give a new choice a new [`Chance`].

mod volatile;

use svesim_interp::platform::Raised;
use svesim_lanes::float::Exceptions;
use svesim_lanes::{Fpcr, Rounding, junk};
use svesim_memory::Memory;
pub(crate) use volatile::Accesses;

use crate::reliance::Reliance;

/// Something that happens in half of the trials.
#[derive(Clone, Copy)]
pub(crate) enum Chance {
    Rounding = 0,
    Keys = 1,
    Veneers = 2,
    StackedArguments = 3,
    Exclusives = 4,
}

/// What they choose in one trial.
#[derive(Clone, Default)]
pub struct Platform {
    /// With none they are kind, and always take the usual way.
    pub seed: Option<u64>,
    /// The floating-point environment at the start, if the source is entitled to one.
    pub fpcr: Option<Fpcr>,
    pub(crate) compares_exceptions: bool,
    /// Whether a run of IR notes all its accesses, to tell which bytes are only ever volatile.
    pub(crate) notes_all_accesses: bool,
    /// Whether machine code is watched for the source's volatile accesses.
    pub(crate) watches_volatile: bool,
    /// Whether a store-exclusive may fail. A source's never does.
    pub(crate) fails_exclusives: bool,
    is_source_weak: bool,
}

impl Platform {
    /// That of the source's runs.
    pub fn new(seed: Option<u64>, reliance: &Reliance) -> Self {
        let mut platform = Self {
            seed,
            compares_exceptions: reliance.exceptions,
            notes_all_accesses: reliance.volatile,
            is_source_weak: reliance.weak_exchange,
            ..Self::default()
        };
        let pick = platform.takes(Chance::Rounding).map_or(0, |it| it as usize);
        platform.fpcr = reliance.modes.get(pick % reliance.modes.len().max(1)).copied();
        platform
    }

    /// That of the target's run, once the source has left `first`.
    pub fn following(&self, first: &Observed) -> Self {
        Self {
            notes_all_accesses: false,
            watches_volatile: first.accesses.has_volatile(),
            fails_exclusives: !self.is_source_weak,
            ..self.clone()
        }
    }

    /// A seed for the details, if it happens in this trial.
    pub(crate) fn takes(&self, chance: Chance) -> Option<u64> {
        let word = junk::word(self.seed?, chance as u64);
        (word & 1 == 1).then_some(word >> 1)
    }

    /// What is unusual about the start of a run, as a clause.
    pub(crate) fn story(&self) -> Option<String> {
        let fpcr = self.fpcr.filter(|it| !it.is_default())?;
        Some(format!("the rounding mode is {}", mode_name(fpcr)))
    }
}

fn mode_name(fpcr: Fpcr) -> &'static str {
    match fpcr.rounding() {
        Rounding::TowardPositive => "upward",
        Rounding::TowardNegative => "downward",
        Rounding::TowardZero => "toward zero",
        Rounding::TiesToEven | Rounding::TiesAway => "to nearest",
    }
}

/// What they have seen of a run.
#[derive(Clone, Default)]
pub struct Observed {
    pub(crate) accesses: Accesses,
    /// The environment at the end, and the exceptions, where they are compared.
    pub(crate) fpcr: Option<Fpcr>,
    pub(crate) raised: Option<Raised>,
}

impl Observed {
    pub(crate) fn of_ir(
        left: svesim_interp::platform::Observed,
        platform: &Platform,
        memory: &Memory,
    ) -> Self {
        Self {
            accesses: Accesses::of_ir(left.volatile, memory),
            fpcr: left.fpcr.or(platform.fpcr),
            raised: platform.compares_exceptions.then_some(left.raised),
        }
    }

    /// How a target has done otherwise than this source, as a phrase.
    pub fn unlike(&self, target: &Self) -> Option<String> {
        if let Some((ours, theirs)) = self.fpcr.zip(target.fpcr).filter(|it| it.0 != it.1) {
            let [ours, theirs] = [ours, theirs].map(mode_name);
            return Some(format!(
                "leaves the rounding mode {theirs}, where the source leaves it {ours}"
            ));
        }
        if let Some((ours, theirs)) = self.raised.zip(target.raised) {
            let (extra, lost) =
                (theirs.perhaps.without(ours.perhaps), ours.surely.without(theirs.surely));
            if extra != Exceptions::NONE {
                return Some(format!(
                    "raises a floating-point exception that the source does not: {extra}"
                ));
            }
            if lost != Exceptions::NONE {
                return Some(format!(
                    "omits a floating-point exception that the source raises: {lost}"
                ));
            }
        }
        let how = self.accesses.unlike(&target.accesses)?;
        Some(format!("does not make the volatile accesses that the source makes: {how}"))
    }
}

//! The hardware, the kernel and the linker around a run: what they choose, and what only they see.
//!
//! What a seed means is part of the format of findings. Give a new choice a new [`Chance`].

mod float;
mod volatile;

pub(crate) use float::FloatEnvironment;
use float::mode_name;
use svesim_interp::platform::Failures;
use svesim_lanes::{Fpcr, junk};
use svesim_memory::Memory;
pub(crate) use volatile::{Accesses, Traffic};

use crate::reliance::Reliance;

/// Something that happens in half of the trials.
#[derive(Clone, Copy)]
pub(crate) enum Chance {
    Rounding = 0,
    Keys = 1,
    Veneers = 2,
    StackedArguments = 3,
    Exclusives = 4,
    FloatEnvironment = 5,
    LeastAlignment = 6,
    LiveZa = 7,
    ZeroBlock = 8,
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
    /// None in the source's first run.
    pub failures: Failures,
    /// Whether the source can show a failure itself.
    pub is_source_weak: bool,
    /// The bytes that `dc zva` clears, where those are not QEMU's.
    pub zero_block: Option<u64>,
    /// Whether the source is right in any rounding mode.
    has_free_mode: bool,
}

impl Platform {
    /// That of the source's runs.
    pub fn new(seed: Option<u64>, reliance: &Reliance) -> Self {
        let mut platform = Self {
            seed,
            compares_exceptions: reliance.exceptions,
            notes_all_accesses: reliance.volatile,
            is_source_weak: reliance.weak_exchange,
            has_free_mode: reliance.has_free_mode,
            ..Self::default()
        };
        let pick = platform.takes(Chance::Rounding).map_or(0, |it| it as usize);
        platform.fpcr = reliance.modes.get(pick % reliance.modes.len().max(1)).copied();
        platform.zero_block =
            platform.takes(Chance::ZeroBlock).map(|it| [64, 64, 64, 256][it as usize % 4]);
        platform
    }

    /// That of the target's run, once the source has left `first`.
    pub fn following(&self, first: &Observed) -> Self {
        // One failure alone leaves few runs of the source to look among.
        let failures = self.takes(Chance::Exclusives).map(|seed| match self.is_source_weak {
            true => Failures::Only(u64::from(seed.trailing_zeros()) + 1),
            false => Failures::Half(seed),
        });
        Self {
            notes_all_accesses: false,
            watches_volatile: first.accesses.has_volatile(),
            failures: failures.unwrap_or_default(),
            ..self.clone()
        }
    }

    /// A seed for the details, if it happens in this trial.
    pub(crate) fn takes(&self, chance: Chance) -> Option<u64> {
        let word = junk::word(self.seed?, chance as u64);
        (word & 1 == 1).then_some(word >> 1)
    }

    /// What a `strictfp` callee makes of the environment in the event with this index, if anything.
    pub(crate) fn renewal(&self, event: usize) -> Option<Renewal> {
        let seed = self.takes(Chance::FloatEnvironment).filter(|_| self.fpcr.is_some())?;
        let mode = Fpcr::with_mode(junk::word(seed, event as u64) as u32 % 4);
        Some(Renewal { mode: self.has_free_mode.then_some(mode) })
    }

    /// What is unusual about the start of a run, as a clause.
    pub(crate) fn story(&self) -> Option<String> {
        let fpcr = self.fpcr.filter(|it| !it.is_default())?;
        Some(format!("the rounding mode is {}", mode_name(fpcr)))
    }
}

/// A callee clears the floating-point exceptions, and may set a rounding mode.
#[derive(Clone, Copy)]
pub(crate) struct Renewal {
    pub mode: Option<Fpcr>,
}

impl Renewal {
    pub fn story(self, event: usize) -> String {
        let deed = match self.mode {
            Some(mode) => format!("sets the rounding mode {}", mode_name(mode)),
            None => "clears the floating-point exceptions".into(),
        };
        format!("the callee of call {} {deed}", event + 1)
    }
}

/// What they have seen of a run.
#[derive(Clone, Default)]
pub struct Observed {
    pub(crate) accesses: Accesses,
    pub(crate) float: FloatEnvironment,
}

impl Observed {
    pub(crate) fn of_ir(
        left: svesim_interp::platform::Observed,
        platform: &Platform,
        is_vague: bool,
        memory: &Memory,
    ) -> Self {
        let float = FloatEnvironment::of_ir(&left, platform);
        Self { accesses: Accesses::of_ir(left.volatile, is_vague, memory), float }
    }

    /// How many volatile accesses a target is held to.
    pub fn compared(&self) -> u64 {
        self.accesses.count() as u64
    }

    /// FPCR at the end, if the source is entitled to an environment.
    pub fn fpcr(&self) -> Option<Fpcr> {
        self.float.fpcr
    }

    /// How a target has done otherwise than this source, as a phrase.
    pub fn unlike(&self, target: &Self) -> Option<String> {
        if let Some(how) = self.float.unlike(target.float) {
            return Some(how);
        }
        let how = self.accesses.unlike(&target.accesses)?;
        Some(format!("does not make the volatile accesses that the source makes: {how}"))
    }
}

//! What SME's attributes say of a function: the mode that it is called in, and its use of ZA and ZT0.

use svesim_features::Mode;
use svesim_ir::{Attributes, Call, Function, Module};

use crate::compile::call::call_in;

/// A part of the state that PSTATE.ZA enables. It indexes arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Za,
    Zt0,
}

impl Storage {
    pub const ALL: [Self; 2] = [Self::Za, Self::Zt0];

    pub fn name(self) -> &'static str {
        ["za", "zt0"][self as usize]
    }

    /// What an intrinsic of this name, less `llvm.`, works on.
    pub fn of_intrinsic(name: &str) -> Option<Self> {
        const OTHERS: [&str; 5] = ["cnts", "in.streaming.mode", "famax", "famin", "fp8.scale"];
        let own = name.strip_prefix("aarch64.sme.")?;
        let is_other = OTHERS.iter().any(|it| own.starts_with(it)) || manages_za(name);
        (!is_other).then(|| if own.split('.').any(|it| it == "zt") { Self::Zt0 } else { Self::Za })
    }
}

/// Whether an intrinsic of this name does by hand what attributes leave to the compiler.
pub(crate) fn manages_za(name: &str) -> bool {
    let own = name.strip_prefix("aarch64.sme.");
    matches!(own, Some("za.enable" | "za.disable" | "get.tpidr2" | "set.tpidr2"))
}

/// ACLE's keywords for one part of that state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    None,
    New,
    In,
    Out,
    InOut,
    Preserves,
    /// It is used with no attribute, as in LLVM's tests of instruction selection.
    Implied,
}

impl Sharing {
    pub fn is_shared(self) -> bool {
        !matches!(self, Self::None | Self::New)
    }

    pub fn is_read(self) -> bool {
        matches!(self, Self::In | Self::InOut | Self::Implied)
    }

    pub fn is_written(self) -> bool {
        matches!(self, Self::Out | Self::InOut | Self::Implied)
    }
}

/// The AAPCS64's ZA interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZaInterface {
    Private,
    Shared,
    Agnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interface {
    /// `None` if it is streaming-compatible.
    pub mode: Option<Mode>,
    pub has_streaming_body: bool,
    /// By [`Storage`].
    pub sharing: [Sharing; 2],
    pub is_agnostic: bool,
    /// Whether its body sets PSTATE.ZA or uses TPIDR2_EL0 by intrinsics.
    pub manages_za: bool,
}

impl Interface {
    /// Of a function that knows nothing of SME.
    pub const PLAIN: Self = Self {
        mode: Some(Mode::Normal),
        has_streaming_body: false,
        sharing: [Sharing::None; 2],
        is_agnostic: false,
        manages_za: false,
    };

    pub fn of(attributes: &Attributes) -> Self {
        let mut it = Self::PLAIN;
        for name in attributes.iter().filter_map(|it| it.name().strip_prefix("aarch64_")) {
            // LLVM had other names for ZA's before 18.
            let (keyword, storage) = match name {
                "pstate_za_new" => ("new", "za"),
                "pstate_za_shared" if attributes.has("aarch64_pstate_za_preserved") => ("in", "za"),
                "pstate_za_shared" => ("inout", "za"),
                _ => name.rsplit_once('_').unwrap_or_default(),
            };
            let sharing = match keyword {
                "new" => Sharing::New,
                "in" => Sharing::In,
                "out" => Sharing::Out,
                "inout" => Sharing::InOut,
                "preserves" => Sharing::Preserves,
                _ => Sharing::None,
            };
            match name {
                "pstate_sm_enabled" => it.mode = Some(Mode::Streaming),
                "pstate_sm_compatible" => it.mode = None,
                "pstate_sm_body" => it.has_streaming_body = true,
                "za_state_agnostic" => it.is_agnostic = true,
                _ if sharing == Sharing::None => {}
                _ if storage == "za" => it.sharing[Storage::Za as usize] = sharing,
                _ if storage == "zt0" => it.sharing[Storage::Zt0 as usize] = sharing,
                _ => {}
            }
        }
        it
    }

    /// With what the intrinsics in this function imply.
    pub fn with_body(mut self, function: &Function) -> Self {
        let names = || intrinsics(function).map(|it| it.0);
        self.manages_za = names().any(manages_za);
        let is_own = self.manages_za && names().any(|it| it == "aarch64.sme.za.enable");
        for storage in names().filter_map(Storage::of_intrinsic).filter(|_| !is_own) {
            if self.sharing[storage as usize] == Sharing::None {
                self.sharing[storage as usize] = Sharing::Implied;
            }
        }
        self
    }

    pub fn of_function(function: &Function) -> Self {
        Self::of(&function.attributes).with_body(function)
    }

    /// A call's own attributes count only where it names no function, as in LLVM.
    pub fn of_callee(module: &Module, call: &Call) -> Self {
        let declared = call.name().and_then(|name| module.function(name));
        Self::of(declared.map_or(&call.attributes, |it| &it.attributes))
    }

    /// The mode on entry, for a caller in this one.
    pub fn entry_mode(self, caller: Mode) -> Mode {
        self.mode.unwrap_or(caller)
    }

    pub fn body_mode(self, caller: Mode) -> Mode {
        self.fixed_body_mode().unwrap_or(caller)
    }

    /// `None` if that is its caller's.
    pub(crate) fn fixed_body_mode(self) -> Option<Mode> {
        if self.has_streaming_body { Some(Mode::Streaming) } else { self.mode }
    }

    pub fn za(self) -> ZaInterface {
        match self.sharing.iter().any(|it| it.is_shared()) {
            true => ZaInterface::Shared,
            false if self.is_agnostic => ZaInterface::Agnostic,
            false => ZaInterface::Private,
        }
    }

    /// The parts whose keyword meets a condition.
    pub fn parts(self, is_wanted: fn(Sharing) -> bool) -> impl Iterator<Item = Storage> + Clone {
        Storage::ALL.into_iter().filter(move |&it| is_wanted(self.sharing[it as usize]))
    }

    /// What callers see of it.
    pub(crate) fn outside(self) -> impl PartialEq {
        (self.mode, self.za(), self.sharing.map(|it| it.is_shared().then_some(it)))
    }
}

/// A function's calls to SME's intrinsics, each with its name less `llvm.`.
pub fn intrinsics(function: &Function) -> impl Iterator<Item = (&str, &Call)> {
    let calls = function.instructions().filter_map(|it| call_in(&it.1.op));
    let calls = calls.filter(|it| it.name().is_some_and(|it| it.starts_with("llvm.aarch64.sme.")));
    calls.filter_map(|call| Some((call.intrinsic()?, call)))
}

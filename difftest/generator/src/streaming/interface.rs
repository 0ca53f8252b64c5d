//! What a function's attributes say of its mode, ZA and ZT0, and which calls the ACLE then allows.

use crate::Dice;
use crate::shared::Header;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Normal,
    Streaming,
    Compatible,
}

/// What a function does with ZA, or with ZT0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    None,
    New,
    In,
    Out,
    InOut,
    Preserves,
}

impl State {
    fn is_shared(self) -> bool {
        !matches!(self, Self::None | Self::New)
    }

    /// A body starts by writing what is `out`.
    pub fn may_read(self) -> bool {
        self == Self::In || self.may_write()
    }

    pub fn may_write(self) -> bool {
        matches!(self, Self::New | Self::Out | Self::InOut)
    }

    fn may_call(self, callee: Self) -> bool {
        match callee {
            Self::None | Self::New => true,
            Self::Preserves => self != Self::None,
            Self::In => self.may_read(),
            Self::Out | Self::InOut => self.may_write(),
        }
    }

    fn attribute(self, of: &str) -> String {
        let word = match self {
            Self::None => return String::new(),
            Self::New => "new",
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
            Self::Preserves => "preserves",
        };
        format!(" \"aarch64_{word}_{of}\"")
    }
}

#[derive(Clone, Copy)]
pub struct Interface {
    mode: Mode,
    is_locally_streaming: bool,
    is_agnostic: bool,
    pub za: State,
    pub zt0: State,
}

impl Interface {
    /// One that `caller` may call. Only a definition has new state, or a body that streams.
    pub fn random(
        dice: &mut Dice,
        header: &Header,
        caller: Option<Self>,
        is_defined: bool,
    ) -> Self {
        let mode = dice.weighted(&[(4, Mode::Normal), (4, Mode::Streaming), (3, Mode::Compatible)]);
        // With SVE, llc's frame for such a body is mostly wrong, which would hide other faults.
        let chance = if header.has("sve") { 3 } else { 45 };
        let is_locally_streaming = is_defined && mode != Mode::Streaming && dice.percent(chance);
        let new = if is_defined { 5 } else { 0 };
        let state = |dice: &mut Dice, none| {
            use State::*;
            dice.weighted(&[
                (none, None),
                (new, New),
                (2, In),
                (2, Out),
                (6, InOut),
                (1, Preserves),
            ])
        };
        loop {
            let is_agnostic = dice.percent(10);
            let za = if is_agnostic { State::None } else { state(dice, 7) };
            let zt0 =
                if is_agnostic || !header.has("sme2") { State::None } else { state(dice, 24) };
            let own = Self { mode, is_locally_streaming, is_agnostic, za, zt0 };
            if caller.is_none_or(|it| it.may_call(own)) {
                return own;
            }
        }
    }

    /// Clang refuses a call that shares only ZT0 while ZA is live, as nothing would save ZA.
    pub fn may_call(self, callee: Self) -> bool {
        let loses_za = self.za != State::None && callee.zt0.is_shared() && !callee.za.is_shared();
        self.za.may_call(callee.za) && self.zt0.may_call(callee.zt0) && !loses_za
    }

    fn body(self) -> Mode {
        if self.is_locally_streaming { Mode::Streaming } else { self.mode }
    }

    pub fn streams(self) -> bool {
        self.body() == Mode::Streaming
    }

    /// Whether the body may have scalable vectors.
    pub fn has_scalable(self, header: &Header) -> bool {
        self.streams() || header.has("sve")
    }

    /// Whether the signature may, which needs the same length outside and in.
    pub fn takes_scalable(self, header: &Header) -> bool {
        self.has_scalable(header) && !self.is_locally_streaming
    }

    /// Whether a call from the body may pass them.
    pub fn passes_scalable(self, callee: Self, header: &Header) -> bool {
        self.has_scalable(header) && [self.body(), Mode::Compatible].contains(&callee.mode)
    }

    /// Those of a definition, each after a space.
    pub fn attributes(self) -> String {
        let words = [
            (self.mode == Mode::Streaming, " \"aarch64_pstate_sm_enabled\""),
            (self.mode == Mode::Compatible, " \"aarch64_pstate_sm_compatible\""),
            (self.is_locally_streaming, " \"aarch64_pstate_sm_body\""),
            (self.is_agnostic, " \"aarch64_za_state_agnostic\""),
        ];
        let words = String::from_iter(words.into_iter().filter(|it| it.0).map(|it| it.1));
        words + &self.za.attribute("za") + &self.zt0.attribute("zt0")
    }

    /// Those that a caller knows.
    pub fn at_call(self) -> String {
        let [za, zt0] = [self.za, self.zt0].map(|it| if it.is_shared() { it } else { State::None });
        Self { is_locally_streaming: false, za, zt0, ..self }.attributes()
    }
}

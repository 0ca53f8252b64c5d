//! The target that a program is written for.

use crate::Dice;

pub(super) const PREAMBLE: &str = "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-\
    i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32\"\n\
    target triple = \"aarch64-unknown-linux-gnu\"\n";

#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Without the `+`.
    pub features: Vec<&'static str>,
    pub streaming: bool,
    pub vscale_range: Option<(u32, u32)>,
}

impl Header {
    /// Any target that has scalable vectors, if they are needed.
    pub fn random(dice: &mut Dice, scalable: bool) -> Self {
        let without = if scalable { 0 } else { 50 };
        let base = dice.weighted(&[
            (without, "neon"),
            (25, "sve"),
            (45, "sve2"),
            (22, "sve2p1"),
            (8, "sme2"),
        ]);
        if base == "neon" && dice.percent(30) { Self::default() } else { Self::with(dice, base) }
    }

    /// A target with `base` (`neon`, `sve`, `sve2`, `sve2p1`, or `sme2`, which is streaming) and
    /// some extensions.
    pub fn with(dice: &mut Dice, base: &'static str) -> Self {
        let mut features = vec![base];
        features
            .extend(["i8mm", "dotprod", "fullfp16", "bf16"].iter().filter(|_| dice.percent(30)));
        let ranges = [(1, 16), (2, 2), (2, 16), (4, 4), (1, 1), (1, 4)];
        let range = ranges[dice.weighted(&[(12, 0), (2, 1), (2, 2), (1, 3), (1, 4), (1, 5)])];
        let vscale_range = (base != "neon" && dice.percent(70)).then_some(range);
        Self { features, streaming: base == "sme2", vscale_range }
    }

    /// Whether the feature is named, or implied by a later version of SVE.
    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|own| own.starts_with(feature))
    }

    /// As they follow a function's parameters, each after a space.
    pub fn attributes(&self) -> String {
        let mut text = String::new();
        if let Some((least, most)) = self.vscale_range {
            text += &format!(" vscale_range({least},{most})");
        }
        if self.streaming {
            text += " \"aarch64_pstate_sm_enabled\"";
        }
        if !self.features.is_empty() {
            text += &format!(" \"target-features\"=\"+{}\"", self.features.join(",+"));
        }
        text
    }
}

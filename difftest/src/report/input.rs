//! The concrete arguments, memory and choices of a difference, as they are saved. They replay
//! whatever becomes of the generator.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use svesim_exec::Lengths;
use svesim_exec::signature::Signature;
use svesim_features::{Features, Mode};
use svesim_inputs::{Trial, Zeros};
use svesim_interp::shadow::{POISON, UNDEF_ARGUMENT};
use svesim_interp::{Choices, Fusing, Grouping, Leaf, Reading};
use svesim_lanes::{VectorLength, junk};
use svesim_load::link::Placement;
use svesim_memory::InitialBytes;
use svesim_memory::first_fault::Lengths as FaultLengths;
use svesim_refine::{Budget, Pair};

use super::contract::SavedContract;
use super::hex_number::Hex;
use super::world::World;
use crate::options::Options;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Input {
    pub vscale: u32,
    /// Only in a sweep, which has no target file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_vscale: Option<u32>,
    /// The streaming lengths; absent if they are the normal ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    svl: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source_svl: Option<u32>,
    /// Whether a streaming-compatible function is called in streaming mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    streaming: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_function: Option<String>,
    /// What the target may use; absent if everything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub features: Option<String>,
    /// Whether they are the user's, and not the source's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub features_given: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub red_zone: bool,
    #[serde(default, with = "SavedPlacement", skip_serializing_if = "is_usual")]
    pub globals: Placement,
    #[serde(default, skip_serializing_if = "SavedContract::is_empty")]
    pub contract: SavedContract,
    max_steps: Hex,
    arguments: Vec<Argument>,
    memory: Vec<Stretch>,
    junk_seed: Hex,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    platform_seed: Option<Hex>,
    #[serde(default = "World::of_format_1")]
    world: World,
    choices: SavedChoices,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Argument {
    name: String,
    #[serde(with = "hex")]
    bytes: Vec<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    poison_lanes: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undef_lanes: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stretch {
    address: Hex,
    #[serde(with = "hex")]
    bytes: Vec<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    poison: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedChoices {
    open_values: Vec<Hex>,
    seed: Hex,
    fused: bool,
    #[serde(with = "SavedGrouping")]
    grouping: Grouping,
    #[serde(default, with = "SavedLengths")]
    first_fault: FaultLengths,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FaultLengths", rename_all = "lowercase")]
enum SavedLengths {
    Page,
    Shortest,
    Longest,
    Drawn(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Grouping", rename_all = "lowercase")]
enum SavedGrouping {
    Neighbours,
    Runs(u32),
    Single(u32),
    Scattered(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Placement", rename_all = "lowercase")]
enum SavedPlacement {
    Aligned,
    Early,
    Halfway,
    Late,
    After,
    High,
}

/// IR that runs as machine code is saved as that, which states no signature.
fn lowered_signature(pair: &Pair) -> Option<String> {
    let is_stated = |it: &svesim_exec::Engine| it.file.module().is_some();
    let sides = [&pair.source, &pair.target];
    let is_lost =
        !sides.into_iter().any(is_stated) && sides.iter().any(|it| it.file.lowered().is_some());
    is_lost.then(|| pair.signature.header.signature())
}

fn is_usual(placement: &Placement) -> bool {
    *placement == Placement::Aligned
}

fn lanes_with(value: &Leaf, shadow: u8) -> Vec<usize> {
    (0..value.shape.lanes).filter(|&lane| value.shadow[lane] == shadow).collect()
}

impl Input {
    pub fn new(
        options: &Options,
        pair: &Pair,
        budget: Budget,
        trial: &Trial,
        features: Features,
    ) -> Self {
        let arguments =
            pair.signature.leaves.iter().zip(&trial.args).map(|(leaf, value)| Argument {
                name: leaf.name.clone(),
                bytes: value.bytes.clone(),
                poison_lanes: lanes_with(value, POISON),
                undef_lanes: lanes_with(value, UNDEF_ARGUMENT),
            });
        let memory = trial.given.iter().map(|it| Stretch {
            address: Hex(it.address),
            bytes: it.bytes.clone(),
            poison: it.poison,
        });
        let (given, seed) = if let Reading::Target { given, seed } = &trial.choices.reading {
            (&given[..], *seed)
        } else {
            (&[][..], 0)
        };
        Self {
            vscale: pair.target.lengths.normal.vscale(),
            svl: pair.svls().map(|it| it[1]),
            source_svl: pair.source_vscale().and(pair.svls()).map(|it| it[0]),
            streaming: pair.is_called_streaming(),
            source_vscale: pair.source_vscale(),
            signature: lowered_signature(pair).or(options.signature.clone()),
            target_function: options.target_function.clone(),
            // A list is applied to the generic CPU, which has FP and NEON.
            features: (features != Features::ALL).then(|| format!("-fp-armv8,{features}")),
            features_given: options.features.is_some(),
            red_zone: options.red_zone,
            globals: pair.target.side.placement,
            contract: SavedContract::new(&pair.contract),
            max_steps: Hex(budget.steps),
            arguments: arguments.collect(),
            memory: memory.collect(),
            junk_seed: Hex(trial.junk_seed),
            world: match &trial.world {
                svesim_exec::World::Given(script) => World::new(script),
                svesim_exec::World::Drawn { .. } => World::new(&Default::default()),
            },
            platform_seed: trial.platform.map(Hex),
            choices: SavedChoices {
                open_values: given.iter().copied().map(Hex).collect(),
                seed: Hex(seed),
                fused: trial.choices.fusing == Fusing::Fused,
                grouping: trial.choices.grouping,
                first_fault: trial.choices.first_fault,
            },
        }
    }

    /// Those of the source and the target. `may_stream` if the target is machine code that has SME.
    pub fn lengths(&self, may_stream: bool) -> Result<[Lengths; 2], String> {
        let length = |vscale| {
            VectorLength::from_vscale(vscale).ok_or(format!("vscale {vscale} is not from 1 to 16"))
        };
        let at = |vscale, svl: Option<u32>, is_streaming| {
            let mode = if is_streaming { Mode::Streaming } else { Mode::Normal };
            match svl.filter(|it| !it.is_power_of_two()) {
                Some(svl) => Err(format!("svl {svl} is no power of two")),
                None => Ok(Lengths {
                    normal: length(vscale)?,
                    streaming: length(svl.unwrap_or(vscale))?,
                    mode,
                }),
            }
        };
        // Formats 1 and 2 left the mode to the junk.
        let is_streaming =
            self.streaming.unwrap_or(may_stream && junk::word(self.junk_seed.0, 0) >> 63 == 1);
        let target = at(self.vscale, self.svl, is_streaming)?;
        let source = self.source_vscale.map(|it| at(it, self.source_svl, false));
        Ok([source.unwrap_or(Ok(target))?, target])
    }

    pub fn budget(&self) -> Budget {
        Budget::new(self.max_steps.0)
    }

    pub fn trial(&self, signature: &Signature) -> Result<Trial, String> {
        if self.arguments.len() != signature.leaves.len() {
            return Err(format!(
                "it has {} arguments, and the function takes {}",
                self.arguments.len(),
                signature.leaves.len()
            ));
        }
        let args = self.arguments.iter().zip(&signature.leaves).map(|(saved, leaf)| {
            let (mut value, size) = (Leaf::zero(leaf.shape), leaf.shape.lane.bytes());
            if saved.bytes.len() != value.bytes.len()
                || saved
                    .poison_lanes
                    .iter()
                    .chain(&saved.undef_lanes)
                    .any(|&lane| lane >= leaf.shape.lanes)
            {
                return Err(format!("{} does not fit the function's argument", saved.name));
            }
            saved
                .bytes
                .chunks(size)
                .enumerate()
                .for_each(|(lane, bytes)| value.set_bytes(lane, bytes));
            saved.poison_lanes.iter().for_each(|&lane| value.shadow[lane] = POISON);
            saved.undef_lanes.iter().for_each(|&lane| value.shadow[lane] = UNDEF_ARGUMENT);
            Ok(value)
        });
        if let Some(stretch) = self.memory.iter().find(|it| it.address.0 >= 1 << 63) {
            return Err(format!("there is no memory at {:#x}", stretch.address.0));
        }
        let SavedChoices { open_values, seed, fused, grouping, first_fault } = &self.choices;
        Ok(Trial {
            args: args.collect::<Result<_, _>>()?,
            given: self
                .memory
                .iter()
                .map(|it| InitialBytes {
                    address: it.address.0,
                    bytes: it.bytes.clone(),
                    poison: it.poison,
                })
                .collect(),
            filler: Arc::new(Zeros),
            long_shot: false,
            junk_seed: self.junk_seed.0,
            world: svesim_exec::World::Given(self.world.script()),
            platform: self.platform_seed.map(|it| it.0),
            choices: Choices {
                reading: Reading::Target {
                    given: open_values.iter().map(|value| value.0).collect(),
                    seed: seed.0,
                },
                fusing: if *fused { Fusing::Fused } else { Fusing::Unfused },
                grouping: *grouping,
                first_fault: *first_fault,
                ..Choices::source()
            },
        })
    }
}

//! What a report and a finding keep of a contract.

use serde::{Deserialize, Serialize};
use svesim_exec::ulp::Distance;
use svesim_inputs::contract::{Contract, Flag};

use crate::options::Options;

/// The float of the output that was furthest from the source's, under `--ulp`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WorstError {
    /// In units in the last place.
    pub ulp: u64,
    /// What the source gives, as a number and its bits. `None` if no float differed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What the target gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

impl WorstError {
    pub(crate) fn new(worst: Option<Distance>) -> Self {
        let show = |at: usize| {
            let Distance { format, bits, .. } = worst.filter(|it| it.ulp > 0)?;
            let mut value = svesim_interp::Leaf::zero(svesim_interp::Shape::scalar(
                svesim_interp::LaneType::Float(format),
            ));
            value.set(0, bits[at]);
            Some(format!("{} ({:#x})", svesim_exec::show::lane(&value, 0), bits[at]))
        };
        Self { ulp: worst.map_or(0, |it| it.ulp), source: show(0), target: show(1) }
    }
}

/// The clauses that applied to a function, as a finding saves them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedContract {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assume: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    disjoint: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    readable: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    writable: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    string: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ulp: Option<f64>,
}

impl SavedContract {
    pub fn new(contract: &Contract) -> Self {
        let of = |flag| {
            contract.stated.iter().filter(|it| it.0 == flag).map(|it| it.1.clone()).collect()
        };
        Self {
            assume: of(Flag::Assume),
            disjoint: contract.is_disjoint,
            readable: of(Flag::Readable),
            writable: of(Flag::Writable),
            string: of(Flag::String),
            ulp: contract.ulp,
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Other options, with this as their contract.
    pub fn with(&self, options: Options) -> Options {
        let Self { assume, disjoint, readable, writable, string, ulp } = self.clone();
        Options {
            assumptions: assume,
            disjoint,
            readable,
            writable,
            strings: string,
            ulp,
            ..options
        }
    }

    /// Each option as it would be typed.
    pub fn words(&self) -> Vec<String> {
        self.with(Options::default()).contract_words()
    }
}

/// What a counterexample says of the contract that a target may rely on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clues {
    pub has_overlap: bool,
    /// The arguments that the work grows with, and their values.
    pub lengths: Vec<(String, i64)>,
    pub overrun: Option<Overrun>,
    /// Whether values differ, in a function that has floats.
    pub may_be_rounding: bool,
}

/// An access past the end of what the source touches of an argument.
#[derive(Clone, Debug)]
pub(crate) struct Overrun {
    pub pointer: String,
    pub is_write: bool,
    /// Whether the contract gives that argument an extent.
    pub is_stated: bool,
    /// Where the source's accesses end and where the target's do, from the pointer.
    pub ends: [i64; 2],
}

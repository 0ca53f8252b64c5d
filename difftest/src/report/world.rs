//! What the world did in a difference, as it is saved.

use serde::{Deserialize, Serialize};
use svesim_exec::{Act, Deed, Script, Site, When};

use super::hex_number::Hex;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct World {
    attentive: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gives_no_pointers: bool,
    acts: Vec<SavedAct>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAct {
    #[serde(with = "SavedWhen")]
    when: When,
    does: SavedDeed,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "When", rename_all = "snake_case")]
enum SavedWhen {
    Before,
    Call(usize),
    Query(usize),
    Allocation(usize),
    AnyAllocation,
    After,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum SavedSite {
    Address(Hex),
    Object { object: usize, offset: u64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedDeed {
    Write {
        at: SavedSite,
        #[serde(with = "hex")]
        bytes: Vec<u8>,
    },
    Point {
        at: SavedSite,
        to: SavedSite,
    },
    Free(SavedSite),
    Return(SavedSite),
    ReturnInteger(Hex),
    ReturnPoison,
    Exit,
    Unwind(Option<String>),
    Call {
        function: String,
        seed: Option<Hex>,
    },
    Fail,
}

impl World {
    pub fn new(script: &Script) -> Self {
        let site = |site: &Site| match *site {
            Site::Address(address) => SavedSite::Address(Hex(address)),
            Site::Object { index, offset } => SavedSite::Object { object: index, offset },
        };
        let act = |Act { when, deed }: &Act| SavedAct {
            when: *when,
            does: match deed {
                Deed::Write(at, bytes) => SavedDeed::Write { at: site(at), bytes: bytes.clone() },
                Deed::Point(at, to) => SavedDeed::Point { at: site(at), to: site(to) },
                Deed::Free(at) => SavedDeed::Free(site(at)),
                Deed::Return(at) => SavedDeed::Return(site(at)),
                Deed::ReturnInteger(value) => SavedDeed::ReturnInteger(Hex(*value)),
                Deed::ReturnPoison => SavedDeed::ReturnPoison,
                Deed::Exit => SavedDeed::Exit,
                Deed::Unwind(type_info) => SavedDeed::Unwind(type_info.clone()),
                Deed::Call(name, seed) => {
                    SavedDeed::Call { function: name.clone(), seed: seed.map(Hex) }
                }
                Deed::Fail => SavedDeed::Fail,
            },
        };
        Self {
            attentive: script.is_attentive,
            gives_no_pointers: script.gives_no_pointers,
            acts: script.acts.iter().map(act).collect(),
        }
    }

    /// That of format 1, which does not record one.
    pub fn of_format_1() -> Self {
        Self {
            attentive: false,
            gives_no_pointers: true,
            acts: vec![SavedAct { when: When::AnyAllocation, does: SavedDeed::Fail }],
        }
    }

    pub fn script(&self) -> Script {
        let site = |site: SavedSite| match site {
            SavedSite::Address(address) => Site::Address(address.0),
            SavedSite::Object { object, offset } => Site::Object { index: object, offset },
        };
        let act = |SavedAct { when, does }: &SavedAct| Act {
            when: *when,
            deed: match does.clone() {
                SavedDeed::Write { at, bytes } => Deed::Write(site(at), bytes),
                SavedDeed::Point { at, to } => Deed::Point(site(at), site(to)),
                SavedDeed::Free(at) => Deed::Free(site(at)),
                SavedDeed::Return(at) => Deed::Return(site(at)),
                SavedDeed::ReturnInteger(value) => Deed::ReturnInteger(value.0),
                SavedDeed::ReturnPoison => Deed::ReturnPoison,
                SavedDeed::Exit => Deed::Exit,
                SavedDeed::Unwind(type_info) => Deed::Unwind(type_info),
                SavedDeed::Call { function, seed } => Deed::Call(function, seed.map(|it| it.0)),
                SavedDeed::Fail => Deed::Fail,
            },
        };
        Script {
            acts: self.acts.iter().map(act).collect(),
            is_attentive: self.attentive,
            gives_no_pointers: self.gives_no_pointers,
        }
    }
}

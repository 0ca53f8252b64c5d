//! Exceptions: which landing pad takes one, and what it is given.

use svesim_ir::Inst;
use svesim_lanes::junk;
use svesim_memory::{Ending, Exception, Stop};

use crate::program::Edge;
use crate::run::State;

/// What `llvm.eh.typeid.for` gives for a `type_info`, or for the null of `catch (...)`.
pub fn selector(type_info: Option<&str>) -> u64 {
    let bytes = type_info.unwrap_or_default().bytes();
    1 + bytes.fold(0, |hash, byte| junk::word(hash, byte.into())) % (1 << 30)
}

/// Where an `invoke` unwinds to.
pub(crate) struct Pad {
    pub edge: Edge,
    is_cleanup: bool,
    /// The `type_info` of each `catch`.
    catches: Vec<Option<String>>,
    is_understood: bool,
}

impl Pad {
    pub fn new(edge: Edge, landing: &Inst) -> Self {
        let words: Vec<&str> = landing.op.words().collect();
        let clauses = words.split(|word| *word == "catch").skip(1);
        let type_info = |clause: &[&str]| {
            let name = clause.iter().find_map(|word| word.strip_prefix('@'))?;
            Some(name.trim_matches('"').to_owned())
        };
        Self {
            edge,
            is_cleanup: words.contains(&"cleanup"),
            catches: clauses.map(type_info).collect(),
            is_understood: landing.op.opcode() == "landingpad" && !words.contains(&"filter"),
        }
    }

    /// Whether it takes the exception. If so, its `landingpad` is ready to run.
    pub fn lands(&self, exception: &Exception, state: &mut State) -> Result<bool, Stop> {
        let caught = self.catches.iter().find(|it| it.is_none() || **it == exception.type_info);
        if caught.is_none() && !self.is_understood {
            return Err(Stop::Undecided("unwinds to a filter or a funclet".into()));
        }
        if caught.is_none() && !self.is_cleanup {
            return Ok(false);
        }
        state.exceptions.retain(|it| it.0 != *exception);
        state.exceptions.push((exception.clone(), caught.map_or(0, |it| selector(it.as_deref()))));
        Ok(true)
    }
}

impl State<'_> {
    /// What `resume` does with the pointer that a landing pad was given.
    pub fn resume(&self, pointer: u64) -> Stop {
        match self.exceptions.iter().rfind(|it| it.0.pointer == pointer) {
            Some((exception, _)) => Stop::Ended(Ending::Unwind(exception.clone())),
            None => Stop::Undefined("resumes what is no exception".into()),
        }
    }
}

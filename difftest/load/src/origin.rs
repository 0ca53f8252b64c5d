//! Where a file's contents come from.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Path(String),
    /// What a `--with` command printed.
    Command(String),
    /// What our own passes made, followed by our emitter if `emit`.
    Passes {
        passes: Vec<String>,
        emit: bool,
    },
    /// What one command of a test piped into another.
    Pipe,
}

impl Origin {
    /// The words that name it on svesim's command line.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Path(path) => vec![path.clone()],
            Self::Command(command) => vec!["--with".into(), command.clone()],
            Self::Passes { passes, emit } => {
                let passes = (!passes.is_empty()).then(|| format!("--pass={}", passes.join(",")));
                passes.into_iter().chain(emit.then(|| "--emit".to_owned())).collect()
            }
            Self::Pipe => Vec::new(),
        }
    }

    pub fn command(&self) -> Option<&str> {
        if let Self::Command(command) = self { Some(command) } else { None }
    }

    /// Whether a C compiler printed it, which was given C and not our IR.
    pub fn is_from_c(&self) -> bool {
        self.command().is_some_and(svesim_tools::takes_c)
    }

    /// Whether the user gave it as a file, so that nothing tells how it was made.
    pub fn is_path(&self) -> bool {
        matches!(self, Self::Path(_))
    }
}

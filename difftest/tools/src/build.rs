//! How the user's project builds a file.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::{cflags, database};

/// How a file is compiled, and what it is linked with. Start from `Build::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Build {
    /// For the compiler of C and C++ and the preprocessor of `.S`, with one word in each string.
    pub cflags: Vec<String>,
    /// Further sources, objects and archives. Sources are compiled in the same way.
    pub link: Vec<PathBuf>,
    /// A compile_commands.json or its folder, for the flags of each file. `cflags` win over those.
    pub compile_commands: Option<PathBuf>,
    /// Where the relative paths in `cflags` start from, as if the compiler ran there. All other
    /// paths start from the working directory.
    pub directory: Option<PathBuf>,
}

/// The flags for one file.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub flags: Vec<String>,
    /// The `-march` and `-mcpu` of its entry in a database, which may be ones that only GCC knows.
    pub architecture: Vec<String>,
}

impl Build {
    /// Those of `cflags` that can bear on what a file means, with paths that hold from here.
    #[doc(hidden)]
    pub fn own_flags(&self) -> Result<Vec<cflags::Flag>, Error> {
        cflags::of_user(&self.cflags, self.directory.as_deref().unwrap_or(Path::new("")))
    }

    #[doc(hidden)]
    pub fn recipe(&self, path: &Path) -> Result<Recipe, Error> {
        let own = self.own_flags()?;
        let listed = self.compile_commands.as_ref().map(|it| database::flags(it, path, &own));
        let (architecture, mut flags): (Vec<_>, Vec<_>) =
            listed.transpose()?.into_iter().flatten().partition(cflags::Flag::is_architecture);
        flags.extend(own);
        let language = crate::frontend::Language::of(path, &flags);
        flags.retain(|it| it.suits(language));
        Ok(Recipe { flags: cflags::words(&flags), architecture: cflags::words(&architecture) })
    }
}

impl Recipe {
    pub fn has(&self, is_wanted: impl Fn(&cflags::Flag) -> bool) -> bool {
        cflags::parse(&self.flags).iter().any(is_wanted)
    }

    /// The folders of `-I`, in which an assembler also looks for what `.include` names.
    pub fn include_folders(&self) -> Vec<PathBuf> {
        let flags = cflags::parse(&self.flags).into_iter();
        flags.filter(|it| it.name == "-I").filter_map(|it| it.value).map(PathBuf::from).collect()
    }
}

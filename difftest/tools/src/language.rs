//! Whether a file is C or C++, and which flags are for which.

use std::path::Path;

use crate::cflags::Flag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
}

impl Language {
    /// By the name of a file, unless `-x` says that C is C++ or the reverse.
    pub fn of(path: &Path, flags: &[Flag]) -> Option<Self> {
        let own = match path.extension()?.to_str()? {
            "c" => Self::C,
            "cc" | "cp" | "cpp" | "cxx" | "c++" | "C" | "CC" | "CPP" | "CXX" | "C++" => Self::Cpp,
            _ => return None,
        };
        let mut given = flags.iter().rev().filter(|it| it.name == "-x");
        Some(given.find_map(|it| Self::named(it.value.as_ref()?)).unwrap_or(own))
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::C, Self::Cpp].into_iter().find(|it| it.name() == name)
    }

    /// As `-x` takes it.
    pub fn name(self) -> &'static str {
        if self == Self::C { "c" } else { "c++" }
    }
}

impl Flag {
    /// One list of flags serves all the files of a check, so each takes what is for its language.
    pub(crate) fn suits(&self, language: Option<Language>) -> bool {
        let standard = self.name.trim_start_matches('-').strip_prefix("std=");
        let is_cpp = language == Some(Language::Cpp);
        match standard {
            Some(standard) => language.is_some() && standard.contains("++") == is_cpp,
            None if self.name == "-x" => {
                language.is_some_and(|it| self.value == Some(it.name().into()))
            }
            None => is_cpp || !self.is_among("-stdlib=*"),
        }
    }
}

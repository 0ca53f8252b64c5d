//! Real compiler output: the library-style C of `corpus/programs/wide`, as IR before and after `-O2`.

use std::path::{Path, PathBuf};

use svesim_oracle::{clang, corpus};

use crate::measure::{Result, cost};

pub struct Pair {
    pub unoptimised: PathBuf,
    pub optimised: PathBuf,
}

/// Compiles whatever `folder` does not hold yet.
pub fn pairs(folder: &Path) -> Result<Vec<Pair>> {
    let compile = |source: &Path, extension: &str, flags: &[&str]| -> Result<PathBuf> {
        let file = folder.join(source.file_name().unwrap_or_default()).with_extension(extension);
        if !file.exists() {
            let mut clang = clang();
            cost(
                clang
                    .args(["-O2", "-S", "-emit-llvm"])
                    .args(flags)
                    .arg(source)
                    .arg("-o")
                    .arg(&file),
            )?;
        }
        Ok(file)
    };
    let pair = |source: &PathBuf| {
        Ok(Pair {
            unoptimised: compile(source, "front.ll", &["-Xclang", "-disable-llvm-passes"])?,
            optimised: compile(source, "opt.ll", &[])?,
        })
    };
    let files = list(&corpus().join("programs/wide"))?;
    files.iter().filter(|file| file.extension().is_some_and(|it| it == "c")).map(pair).collect()
}

/// The functions that a module defines for others to call.
pub fn exported(text: &str) -> impl Iterator<Item = &str> {
    (text.lines())
        .filter(|line| line.starts_with("define dso_local "))
        .filter_map(|line| Some(line.split_once('@')?.1.split_once('(')?.0))
}

pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

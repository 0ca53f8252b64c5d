//! The start of a command line that opens the same files in the same way.

use svesim_load::File;
use svesim_tools::cflags;

use crate::options::Options;

fn compiling(files: &[&File]) -> Vec<String> {
    let mut all = Vec::from_iter(files.iter().map(|it| it.build().own_flags().unwrap_or_default()));
    all.dedup();
    let flags = cflags::words(&all.concat());
    // One word needs no quotes of its own, unless it would be split.
    let quoted = flags.iter().map(|it| match shell_words::split(it) {
        Ok(words) if words == [it.as_str()] => it.into(),
        _ => shell_words::quote(it),
    });
    let flags = (!flags.is_empty()).then(|| ["--cflags".into(), Vec::from_iter(quoted).join(" ")]);
    let database = files.iter().find_map(|it| it.build().compile_commands.as_ref());
    let database = database.map(|it| ["--compile-commands".into(), it.display().to_string()]);
    flags.into_iter().chain(database).flatten().collect()
}

fn linking(flag: &str, file: &File) -> Vec<String> {
    file.build().link.iter().flat_map(|it| [flag.to_owned(), it.display().to_string()]).collect()
}

/// For a command that is given one file.
pub(super) fn alone(command: &str, file: &File) -> String {
    let words = [file.origin.words(), compiling(&[file]), linking("--link", file)];
    format!("svesim {command} {}", shell_words::join(words.concat()))
}

pub(super) fn check(source: &File, target: &File, options: &Options) -> String {
    if !options.pairs.is_empty()
        && source.origin == target.origin
        && source.build() == target.build()
    {
        return alone("check", source);
    }
    let words = [
        source.origin.words(),
        target.origin.words(),
        compiling(&[source, target]),
        linking("--link", target),
        linking("--link-source", source),
    ];
    format!("svesim check {}", shell_words::join(words.concat()))
}

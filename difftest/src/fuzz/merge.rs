//! `merge`: shards, as the campaign that one run would have made. The shards are only read.

use std::path::Path;

use super::Summary;
use super::state::{Folder, State};
use crate::{Error, files};

/// Joins the shards of one campaign into a new one in `out`. It is a campaign like any other: it
/// can be resumed, or merged with more shards.
pub fn merge(shards: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Summary, Error> {
    let out = out.as_ref();
    let read = |path: &Path| match State::is_in(path) {
        true => State::read(path),
        false => Err(Error::usage(format!("{} holds no campaign", path.display()))),
    };
    let paths = shards.iter().map(AsRef::as_ref);
    let shards: Vec<_> = paths.map(|path| Ok((path, read(path)?))).collect::<Result<_, Error>>()?;
    let ((first, whole), others) =
        shards.split_first().ok_or_else(|| Error::usage("there are no shards to merge"))?;
    let mut whole = whole.clone();
    for (path, state) in others {
        let (first, path) = (first.display(), path.display());
        let split = (state.shards != whole.shards).then_some("number of shards");
        if let Some(option) = whole.plan.conflict(&state.plan).or(split) {
            return Err(Error::usage(format!("{path} has another {option} than {first}")));
        }
        if let Some(&part) = state.done.keys().find(|part| whole.done.contains_key(part)) {
            return Err(Error::usage(format!("{path} repeats shard {}", label(part, &whole))));
        }
        whole.done.extend(&state.done);
        whole.programs = whole.programs.max(state.programs);
        whole.seconds = whole.seconds.max(state.seconds);
        whole.tally.add(state.tally.clone());
    }

    let folder = Folder::claim(out)?;
    if State::is_in(out) {
        return Err(Error::usage(format!("{} holds a campaign already", out.display())));
    }
    let mut notes = Vec::new();
    for (name, group) in &whole.tally.groups {
        let has_it =
            |state: &State| state.tally.groups.get(name).is_some_and(|it| it.first == group.first);
        for (shard, _) in shards.iter().filter(|(_, state)| has_it(state)).take(1) {
            folder.keep(name, &contents(&shard.join(name), &mut notes)?)?;
        }
    }
    folder.checkpoint(&whole)?;
    let missing =
        (1..=whole.shards).map(|it| it % whole.shards).filter(|it| !whole.done.contains_key(it));
    let missing: Vec<_> = missing.take(20).map(|part| label(part, &whole)).collect();
    if !missing.is_empty() {
        notes.push(format!("shards are missing: {}", missing.join(", ")));
    }
    Ok(Summary::new(whole, out, notes, missing.is_empty()))
}

/// As `--shard` takes it.
pub(super) fn label(part: u64, state: &State) -> String {
    format!("{}/{}", if part == 0 { state.shards } else { part }, state.shards)
}

fn contents(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let (files, others): (Vec<_>, Vec<_>) =
        files::entries(folder)?.into_iter().partition(|path| path.is_file() && !path.is_symlink());
    notes.extend(others.iter().map(|it| format!("{} is no file, and is not copied", it.display())));
    let read = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((name, std::fs::read(path).map_err(|error| Error::io(path, error))?))
    };
    files.iter().map(|path| read(path)).collect()
}

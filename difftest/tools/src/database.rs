//! A file's flags from a compile_commands.json.
//!
//! An entry may be for another compiler and another machine, and from anyone. So its command is
//! never run, and only the flags that say what the source means are taken from it.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::cflags::{self, Flag};
use crate::error::{Error, ErrorKind};
use crate::files;
use crate::language::Language;

const FILE: &str = "compile_commands.json";

/// GCC and clang both know these, for any machine.
pub(crate) const MEANINGFUL: &str = "-D -U -I -isystem -iquote -idirafter -include -imacros -x -std=* \
    --std=* -ansi -pthread -ffreestanding -fbuiltin -fno-builtin* -fsigned-char -funsigned-char \
    -fno-signed-char -fno-unsigned-char -fshort-enums -fno-short-enums -fshort-wchar -fpack-struct* \
    -fwrapv -fno-wrapv -fstrict-overflow -fno-strict-overflow -fstrict-aliasing -fno-strict-aliasing \
    -fno-delete-null-pointer-checks -fcommon -fno-common -fgnu89-inline -fms-extensions \
    -flax-vector-conversions -fexceptions -fno-exceptions -frtti -fno-rtti -fchar8_t -fno-char8_t \
    -fno-threadsafe-statics -ffast-math -fno-fast-math -ffp-contract=* -fmath-errno -fno-math-errno \
    -ffinite-math-only -fno-finite-math-only -fsigned-zeros -fno-signed-zeros -fassociative-math \
    -fno-associative-math -freciprocal-math -fno-reciprocal-math -funsafe-math-optimizations \
    -fno-unsafe-math-optimizations -fvisibility=*";
/// These are taken only from a command that compiles for AArch64.
pub(crate) const FOR_AARCH64: &str = "-march=* -mcpu=* -msve-vector-bits=* -target --target* -arch";

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// The same path for two names of one file, though it may be on no disk.
fn normal(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut normal = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_default().components() {
            match part {
                Component::ParentDir => drop(normal.pop()),
                part => normal.push(part),
            }
        }
        normal
    })
}

fn is_aarch64(name: &str) -> bool {
    name.contains("aarch64") || name.contains("arm64")
}

impl Entry {
    fn flags(&self, database: &Path) -> Result<Vec<Flag>, Error> {
        let malformed = |what: &dyn std::fmt::Display| {
            let (database, file) = (database.display(), self.file.display());
            Error::new(ErrorKind::Malformed, format!("{database}: the entry for {file}: {what}"))
        };
        let words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => shell_words::split(command).map_err(|it| malformed(&it))?,
            (None, None) => return Err(malformed(&"it has neither `command` nor `arguments`")),
        };
        let words = cflags::expanded(&words, &self.directory, 0).map_err(|it| malformed(&it))?;
        let mut flags = cflags::parse(&words);
        // A universal build names several.
        flags.retain(|it| it.triple().is_none_or(|triple| is_aarch64(&triple)));
        let is_ours = flags.iter().any(|it| {
            it.triple().is_some() || it.is_among("-march=armv8* -march=armv9* -msve-vector-bits=*")
        }) || flags
            .iter()
            .take_while(|it| !it.name.starts_with('-'))
            .any(|it| is_aarch64(&it.name));
        let is_taken = |flag: &Flag| match flag.value.as_deref().map(Path::new) {
            Some(root) if flag.is_among("-isysroot --sysroot") => is_ours && root.is_dir(),
            _ => flag.is_among(MEANINGFUL) || is_ours && flag.is_among(FOR_AARCH64),
        };
        // `g++` compiles a `.c` file as C++.
        let is_cpp = flags
            .iter()
            .take_while(|it| !it.name.starts_with('-'))
            .any(|it| it.name.rsplit('/').next().is_some_and(|name| name.contains("++")));
        let language = is_cpp.then(|| Flag { name: "-x".into(), value: Some("c++".into()) });
        let flags = flags.into_iter().map(cflags::without_level).filter(is_taken);
        let flags = flags.filter(|it| !it.name.ends_with("=native"));
        Ok(language.into_iter().chain(flags.map(|it| it.based_on(&self.directory))).collect())
    }
}

fn read(database: &Path) -> Result<Vec<Entry>, Error> {
    let bytes = files::read(database)?;
    let text = &*encoding_rs::UTF_8.decode(&bytes).0;
    let mut entries: Vec<Entry> = serde_json::from_str(text).map_err(|error| {
        let place = (error.line().max(1) as u32, error.column().max(1) as u32);
        let what = error.to_string();
        let what = what.rsplit_once(" at line ").map_or(&*what, |it| it.0);
        let what = format!("this is no compilation database: {what}");
        Error::at(ErrorKind::Malformed, (&database.to_string_lossy(), text), place, what)
    })?;
    for entry in &mut entries {
        entry.directory = files::folder_of(database).join(&entry.directory);
        entry.file = normal(&entry.directory.join(&entry.file));
    }
    Ok(entries)
}

/// The flags for `path`, which `own` come after and may choose among.
pub(crate) fn flags(database: &Path, path: &Path, own: &[Flag]) -> Result<Vec<Flag>, Error> {
    let database = &if database.is_dir() { database.join(FILE) } else { database.to_owned() };
    let (entries, wanted) = (read(database)?, normal(path));
    let listed = entries.iter().filter(|it| it.file == wanted).map(|it| it.flags(database));
    let mut listed = listed.collect::<Result<Vec<_>, _>>()?;
    if listed.is_empty() {
        return of_neighbours(&entries, database, &wanted);
    }
    let likeness = |flags: &Vec<Flag>| {
        let lacks = |it: &Flag| flags.iter().all(|other| other.macro_name() != it.macro_name());
        own.iter().filter(|it| flags.contains(it) || it.name == "-U" && lacks(it)).count()
    };
    let most = listed.iter().map(likeness).max();
    listed.retain(|it| Some(likeness(it)) == most);
    let is_given = |name: &str| own.iter().any(|it| it.macro_name() == Some(name));
    for flags in &mut listed {
        flags.retain(|it| !it.macro_name().is_some_and(is_given));
    }
    let mut disputed = Vec::new();
    for flag in listed.iter().flatten().filter(|it| it.macro_name().is_some_and(is_setting)) {
        if listed.iter().any(|it| !it.contains(flag)) && !disputed.contains(flag) {
            disputed.push(flag.clone());
        }
    }
    if !disputed.is_empty() {
        return Err(Error::usage(format!(
            "{} has {} entries for {}, which differ in {}; choose with -D or -U in --cflags",
            database.display(),
            listed.len(),
            path.display(),
            cflags::words(&disputed).join(", ")
        )));
    }
    Ok(listed.swap_remove(0))
}

/// CMake and libtool compile a file twice, to tell a shared library from a static one.
fn is_setting(name: &str) -> bool {
    !name.ends_with("_EXPORTS") && !["PIC", "DLL_EXPORT"].contains(&name)
}

/// A build for another machine has no entry for a kernel. It gets the folders of headers of the
/// nearest files, and the other flags that those all have.
fn of_neighbours(entries: &[Entry], database: &Path, path: &Path) -> Result<Vec<Flag>, Error> {
    let nearness = |it: &Entry| {
        it.file.components().zip(path.components()).take_while(|(a, b)| a == b).count()
    };
    let most = entries.iter().map(nearness).max();
    let nearest: Vec<_> = entries.iter().filter(|it| Some(nearness(it)) == most).collect();
    let language = |path| Language::of(path, &[]);
    let has_kin = nearest.iter().any(|it| language(&it.file) == language(path));
    let kin = nearest.into_iter().filter(|it| !has_kin || language(&it.file) == language(path));
    let all = kin.map(|it| it.flags(database)).collect::<Result<Vec<_>, _>>()?;
    if all.is_empty() {
        return Err(Error::usage(format!("{} has no entries", database.display())));
    }
    let mut flags = Vec::new();
    for flag in all.iter().flatten().filter(|it| !it.is_architecture() && it.name != "-x") {
        let is_shared =
            flag.is_among("-I -isystem -iquote") || all.iter().all(|it| it.contains(flag));
        if is_shared && !flags.contains(flag) {
            flags.push(flag.clone());
        }
    }
    Ok(flags)
}

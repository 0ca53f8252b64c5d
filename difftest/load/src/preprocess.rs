//! Makes an assembly file whole: the C preprocessor for `.S`, and then `.include`.
//!
//! The result needs no other file, so it is what a finding saves. Its line markers lead back to the
//! user's lines.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use svesim_machine::Included;
use svesim_tools::cflags;
use svesim_tools::process::{self, Ending};
use svesim_tools::{Error, ErrorKind, Recipe, files, frontend};

use crate::text::without_mark;

const LIMIT: Duration = Duration::from_secs(60);

const DIRECTIVES: [&str; 7] = ["include", "define", "undef", "if", "ifdef", "ifndef", "error"];

/// What a compiler for AArch64 Linux with SVE2 would define, for the host's own `cpp`.
const HOST_CPP: &str = "-undef -D__aarch64__ -D__AARCH64EL__ -D__ELF__ -D__linux__ -D__LP64__ \
    -D__ARM_64BIT_STATE -D__ARM_ARCH=9 -D__ARM_ARCH_ISA_A64 -D__ARM_NEON -D__ARM_FEATURE_SVE \
    -D__ARM_FEATURE_SVE2 -D__USER_LABEL_PREFIX__= -D__ORDER_LITTLE_ENDIAN__=1234 \
    -D__ORDER_BIG_ENDIAN__=4321 -D__BYTE_ORDER__=1234";

/// The text that the file at `path` stands for, unless that is just `bytes`. Those are what was
/// `saved`, with no byte-order mark.
pub fn expand(
    path: &Path,
    recipe: &Recipe,
    saved: &[u8],
    bytes: &[u8],
) -> Result<Option<Vec<u8>>, Error> {
    let wanted = path.extension().is_some_and(|it| it == "S" || it == "sx")
        && (has_directive(bytes) || !recipe.flags.is_empty());
    let preprocessed = wanted.then(|| preprocess(path, recipe, saved)).transpose()?;
    let text = preprocessed.as_deref().unwrap_or(bytes);
    let folders = recipe.include_folders();
    let fetch = &mut |name: &str, askers: [&Path; 2]| fetch(name, askers, &folders);
    let inlined = svesim_machine::inline_includes(text, path, fetch);
    let whole = inlined.map(String::into_bytes).or(preprocessed);
    files::check_size(
        whole.as_ref().map_or(0, Vec::len) as u64,
        format!("{}, expanded", path.display()),
    )?;
    Ok(whole)
}

/// Looks beside the files that ask for it, in the `folders` of `-I`, and in the working directory.
fn fetch(name: &str, askers: [&Path; 2], folders: &[PathBuf]) -> Result<Included, String> {
    let beside = askers.iter().map(|asker| asker.with_file_name(name));
    let path = beside
        .chain(folders.iter().map(|it| it.join(name)))
        .find(|path| path.is_file())
        .unwrap_or(name.into());
    let identity = path.canonicalize().map_err(|error| error.to_string())?;
    if !identity.is_file() {
        return Err("it is not a file".into());
    }
    let bytes = files::read(&path).map_err(|error| error.to_string())?;
    Ok(Included { text: without_mark(&bytes)?.into_owned(), path, identity })
}

fn has_directive(bytes: &[u8]) -> bool {
    let lines = bytes.split(|byte| b"\r\n".contains(byte));
    lines.filter_map(|line| line.trim_ascii_start().strip_prefix(b"#")).any(|rest| {
        let word = rest.trim_ascii_start().split(|byte| !byte.is_ascii_alphabetic()).next();
        DIRECTIVES.iter().any(|name| word == Some(name.as_bytes()))
    })
}

/// For a preprocessor that knows one target alone, what Apple's has in the place of ELF's.
const APPLE: &str = "-U__ELF__ -U__linux__ -D__APPLE__ -D__MACH__ -D__arm64__ \
    -U__USER_LABEL_PREFIX__ -D__USER_LABEL_PREFIX__=_";

/// Each preprocessor, best first, with the lists of options to try.
fn preprocessors(recipe: &Recipe) -> impl Iterator<Item = (String, Vec<Vec<String>>)> + '_ {
    let words = |line: &str| Vec::from_iter(line.split_whitespace().map(str::to_owned));
    let tries = |first: &str, march: &str| {
        Vec::from_iter(recipe.attempts(&[march]).into_iter().map(|it| [words(first), it].concat()))
    };
    let platform =
        if recipe.triple().is_some_and(|it| frontend::is_apple(&it)) { APPLE } else { "" };
    let mut gcc = tries(platform, "-march=armv8.5-a+sve2");
    gcc.iter_mut().for_each(|flags| flags.retain(|it| !it.starts_with("--target=")));
    let flags = cflags::parse(&recipe.flags);
    let portable = Vec::from_iter(flags.into_iter().filter(|it| !it.is_among("-m* -f* --target*")));
    let others = [
        ("aarch64-linux-gnu-gcc", gcc.clone()),
        ("aarch64-none-linux-gnu-gcc", gcc),
        ("cpp", vec![[words(HOST_CPP), words(platform), cflags::words(&portable)].concat()]),
    ];
    let clang = tries("--target=aarch64-linux-gnu", "-march=armv9-a");
    (frontend::versions("clang").map(move |name| (name, clang.clone())))
        .chain(others.map(|(tool, options)| (tool.to_owned(), options)))
}

fn preprocess(path: &Path, recipe: &Recipe, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let fail = |kind, what: String| Err(Error::new(kind, format!("{}: {what}", path.display())));
    let (file, input) = frontend::hand_over(path, bytes);
    let last = ["-E", "-x", "assembler-with-cpp"].map(str::to_owned);
    for (tool, tries) in preprocessors(recipe) {
        let mut complaint = None;
        for options in tries {
            let arguments = [&options[..], &last, &file].concat();
            let ending =
                process::run((&tool, &arguments), &input, Some(LIMIT), &AtomicBool::new(false));
            complaint = Some(match ending {
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                Err(error) => format!("cannot run {tool}: {error}"),
                Ok(Ending::Exited { status, stdout, .. }) if status.success() => return Ok(stdout),
                Ok(Ending::Exited { stderr, .. }) => format!(
                    "{tool} cannot preprocess it (--cflags takes -I and -D):\n{}",
                    String::from_utf8_lossy(&stderr).trim_end()
                ),
                Ok(_) => format!("{tool} did not preprocess it within {} seconds", LIMIT.as_secs()),
            });
        }
        if let Some(what) = complaint {
            return fail(ErrorKind::Malformed, what);
        }
    }
    let what =
        "this needs a C preprocessor, and none of clang, aarch64-linux-gnu-gcc and cpp is on PATH";
    fail(ErrorKind::Unsupported, what.to_owned())
}

//! IR from files that are not yet text: bitcode through llvm-dis, and C through clang.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use encoding_rs::Encoding;

use crate::error::{Error, ErrorKind};
use crate::process::{self, Ending};

const LIMIT: Duration = Duration::from_secs(120);

/// A reference is not optimised, since the optimiser may be what is in question. It has the
/// attributes of `-O2`, so that a `--with` command does optimise it.
const CLANG: &str =
    "--target=aarch64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - -x c";
/// The source's features bound the target's, so they are as wide as this clang can name.
const ARCHITECTURES: [&str; 3] = [
    "-march=armv9-a+sve2p1+i8mm+bf16+f32mm+f64mm+sve2-bitperm+sve2-aes+sve2-sha3+sve2-sm4+sha2\
     +sme2p1+sme-i16i64+sme-f64f64+sme-f16f16",
    "-march=armv9-a+sve2p1+i8mm+bf16+f32mm+f64mm+sve2-bitperm+sve2-aes+sve2-sha3+sve2-sm4+sha2",
    "-march=armv9-a",
];

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

pub fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "c")
}

/// The names that an LLVM tool may have on `PATH`, the newest version first.
pub fn versions(tool: &str) -> impl Iterator<Item = String> {
    let versioned = (14..=30).rev().map(move |version| format!("{tool}-{version}"));
    std::iter::once(tool.to_owned()).chain(versioned)
}

/// The path as an argument that cannot be taken for an option, or for a file of options.
pub fn as_argument(path: &Path) -> String {
    let guard = if path.to_string_lossy().starts_with(['-', '@']) { "./" } else { "" };
    format!("{guard}{}", path.display())
}

/// The last arguments and the standard input that give a compiler the file at `path`, which holds
/// `bytes`. No compiler reads UTF-16, so that is piped, and its headers are still sought beside it.
pub fn hand_over(path: &Path, bytes: &[u8]) -> (Vec<String>, Vec<u8>) {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => {
            let folder = as_argument(&path.with_file_name("."));
            let text = encoding.decode(bytes).0.into_owned();
            (vec!["-iquote".into(), folder, "-".into()], text.into_bytes())
        }
        _ => (vec![as_argument(path)], Vec::new()),
    }
}

/// `None` if the file is neither bitcode nor C.
pub fn to_ir(path: &Path, bytes: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let words = |line: &str| line.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let (what, tool, commands, input) = if is_bitcode(bytes) {
        ("LLVM bitcode", "llvm-dis", vec![words("- -o -")], bytes.to_vec())
    } else if is_c(path) {
        let (file, input) = hand_over(path, bytes);
        let command = |march: &str| [words(CLANG), words(march), file.clone()].concat();
        ("C", "clang", ARCHITECTURES.map(command).into(), input)
    } else {
        return Ok(None);
    };
    // An older tool may refuse what a newer one reads, so the first failure is not the last word.
    let mut complaint = None;
    for name in versions(tool) {
        let mut said = None;
        for arguments in &commands {
            match process::run((&name, arguments), &input, Some(LIMIT), &AtomicBool::new(false)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                Err(error) => return Err(Error::io(path, format!("cannot run {name}: {error}"))),
                Ok(Ending::Exited { status, stdout, .. }) if status.success() => {
                    return Ok(Some(stdout));
                }
                Ok(Ending::Exited { stderr, .. }) => {
                    said = Some(format!(
                        "{name} refuses it:\n{}",
                        String::from_utf8_lossy(&stderr).trim_end()
                    ));
                }
                Ok(_) => {
                    return Err(Error::io(path, format!("{name} did not finish in {LIMIT:?}")));
                }
            }
        }
        complaint = complaint.or(said);
    }
    let why = complaint.unwrap_or_else(|| format!("{tool} is not on PATH to read it"));
    Err(Error::new(ErrorKind::Malformed, format!("{}: this is {what}, and {why}", path.display())))
}

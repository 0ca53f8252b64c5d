//! The members of an archive, whole or thin.

use std::path::Path;

use object::read::archive::ArchiveFile;
use svesim_tools::{Error, ErrorKind, files};

pub(crate) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"!<arch>\n") || bytes.starts_with(b"!<thin>\n")
}

/// Each with its name as linkers give it, as in `lib.a(kernel.o)`. A thin one needs its `path`.
pub(crate) fn members(
    name: &str,
    bytes: &[u8],
    path: Option<&Path>,
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let malformed = |error: object::Error| {
        let what = format!("{name}: this archive is truncated or corrupt: {error}");
        Error::new(ErrorKind::Malformed, what)
    };
    let mut all = Vec::new();
    for member in ArchiveFile::parse(bytes).map_err(malformed)?.members() {
        let member = member.map_err(malformed)?;
        let own = String::from_utf8_lossy(member.name());
        let contents = match path {
            _ if !member.is_thin() => member.data(bytes).map_err(malformed)?.to_vec(),
            Some(path) => files::read(&path.with_file_name(".").join(&*own))
                .map_err(|it| Error::new(it.kind(), format!("{name} is a thin archive: {it}")))?,
            None => {
                let what = format!("{name}: a thin archive can only be read beside its members");
                return Err(Error::new(ErrorKind::Unsupported, what));
            }
        };
        all.push((format!("{name}({own})"), contents));
    }
    Ok(all)
}

//! Reading input, and writing output whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};

/// The path that stands for standard input or output.
pub(crate) const STANDARD: &str = "-";

/// What diagnostics call an input.
pub(crate) fn input_name(path: &str) -> &str {
    if path == STANDARD { "<stdin>" } else { path }
}

/// Reads a file, or standard input, unless it has more than `limit` bytes.
pub(crate) fn read(path: &str, limit: usize) -> Result<Vec<u8>> {
    let too_long = || io::Error::other(format!("it exceeds the limit `input_bytes` of {limit}"));
    let read = || {
        let (reader, size): (Box<dyn Read>, _) = if path == STANDARD {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        let size = usize::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(too_long)?;
        let mut bytes = Vec::with_capacity(size);
        reader.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > limit { Err(too_long()) } else { Ok(bytes) }
    };
    read().map_err(|error| Failure::at(input_name(path), format_args!("cannot read: {error}")))
}

/// Writes to standard output.
pub(crate) fn print(contents: impl AsRef<[u8]>) -> Result {
    write(STANDARD, contents)
}

/// Writes one file.
pub(crate) fn write(path: &str, contents: impl AsRef<[u8]>) -> Result {
    write_all(&[(path, contents)])
}

/// Writes each file beside its place, and moves them there only once all are complete.
pub(crate) fn write_all(outputs: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result {
    let failed = |path: &str, error: io::Error| {
        let name = if path == STANDARD { "<stdout>" } else { path };
        Failure::at(name, format_args!("cannot write: {error}"))
    };
    let mut staged = Vec::new();
    let mut streams = Vec::new();
    for (path, contents) in outputs {
        let (path, contents) = (path.as_ref(), contents.as_ref());
        match replaceable(path) {
            Some(place) => {
                let temporary = stage(&place, contents).map_err(|error| failed(path, error))?;
                staged.push((path, temporary, place));
            }
            None => streams.push((path, contents)),
        }
    }
    for (path, contents) in streams {
        stream(path, contents).map_err(|error| failed(path, error))?;
    }
    for (path, temporary, place) in staged {
        temporary.persist(place).map_err(|error| failed(path, error.error))?;
    }
    Ok(())
}

/// The file to replace, behind any link. Devices and pipes have none.
fn replaceable(path: &str) -> Option<PathBuf> {
    if path == STANDARD {
        return None;
    }
    match fs::symlink_metadata(path) {
        Ok(link) if link.is_symlink() => fs::canonicalize(path).ok().filter(|file| file.is_file()),
        Ok(file) if !file.is_file() => None,
        _ => Some(path.into()),
    }
}

fn stage(place: &Path, contents: &[u8]) -> io::Result<TempPath> {
    let folder = place.parent().unwrap_or(Path::new(""));
    // Made by `create_new`, the file has the usual permissions and not a temporary file's.
    let mut builder = tempfile::Builder::new();
    let temporary = builder.prefix(".dxilc").make_in(folder, |path| File::create_new(path))?;
    let (mut file, path) = temporary.into_parts();
    file.write_all(contents)?;
    Ok(path)
}

fn stream(path: &str, contents: &[u8]) -> io::Result<()> {
    if path != STANDARD {
        return fs::write(path, contents);
    }
    let mut output = io::stdout().lock();
    output.write_all(contents)?;
    output.flush()
}

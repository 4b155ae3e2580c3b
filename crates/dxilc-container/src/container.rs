//! The container's header and its table of parts.

use std::borrow::Cow;
use std::fmt;

use crate::Error;
use crate::bytes::{Put, Reader};

pub(crate) const MAGIC: [u8; 4] = *b"DXBC";
const HEADER_SIZE: u32 = 32;
const PART_HEADER_SIZE: u32 = 8;
/// Major version 1 in the low half, minor version 0 in the high half.
const FORMAT_VERSION: u32 = 1;

/// The four characters that name a part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourCc(pub [u8; 4]);

impl FourCc {
    /// The program.
    pub const DXIL: Self = Self(*b"DXIL");
    /// The device features that the program needs.
    pub const SFI0: Self = Self(*b"SFI0");
    /// The input signature.
    pub const ISG1: Self = Self(*b"ISG1");
    /// The output signature.
    pub const OSG1: Self = Self(*b"OSG1");
    /// The patch-constant or primitive signature.
    pub const PSG1: Self = Self(*b"PSG1");
    /// What the runtime checks a pipeline state against.
    pub const PSV0: Self = Self(*b"PSV0");
    /// The root signature.
    pub const RTS0: Self = Self(*b"RTS0");
    /// A library's functions and resources.
    pub const RDAT: Self = Self(*b"RDAT");
    /// The shader's hash.
    pub const HASH: Self = Self(*b"HASH");
    /// A module without code, for reflection.
    pub const STAT: Self = Self(*b"STAT");
    /// The program with debug information.
    pub const ILDB: Self = Self(*b"ILDB");
    /// The name of the file with debug information.
    pub const ILDN: Self = Self(*b"ILDN");
    /// The compiler's version.
    pub const VERS: Self = Self(*b"VERS");
    /// The user's own data.
    pub const PRIV: Self = Self(*b"PRIV");
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One part, without its header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub name: FourCc,
    pub data: Cow<'a, [u8]>,
}

impl<'a> Part<'a> {
    pub fn new(name: FourCc, data: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name, data: data.into() }
    }
}

/// A container that has been split into its parts.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    parts: Vec<(FourCc, &'a [u8])>,
}

impl<'a> Container<'a> {
    /// Whether `bytes` start as a container does.
    pub fn has_magic(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    /// Splits a container. As Direct3D demands, the parts must follow one another without a gap,
    /// up to the size in the header.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut whole = Reader::new("container", sized(bytes)?);
        let [_, _, _, _, _, version, _, count] = whole.words()?;
        if version & 0xffff != FORMAT_VERSION {
            return Err(whole.invalid("version"));
        }
        let offsets = whole.list(count, Reader::word)?;
        let mut parts = Vec::with_capacity(offsets.len());
        for offset in offsets {
            if whole.at(offset)?.rest().len() != whole.rest().len() {
                return Err(whole.invalid("part offset"));
            }
            let (name, size) = (FourCc(whole.bytes()?), whole.word()?);
            parts.push((name, whole.take(size)?));
        }
        if !whole.rest().is_empty() {
            return Err(whole.invalid("size"));
        }
        Ok(Self { parts })
    }

    /// The parts, in the container's order.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part<'a>> + '_ {
        self.parts.iter().map(|&(name, data)| Part::new(name, data))
    }

    /// The first part with this name.
    pub fn part(&self, name: FourCc) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.0 == name).map(|part| part.1)
    }
}

/// As many of `bytes` as the header says belong to the container.
pub(crate) fn sized(bytes: &[u8]) -> Result<&[u8], Error> {
    if !Container::has_magic(bytes) {
        return Err(Error::NotAContainer);
    }
    let mut whole = Reader::new("container", bytes);
    let size = whole.at(24)?.word()?;
    whole.take(size.max(HEADER_SIZE))
}

/// Joins parts into a container with no digest.
pub fn write(parts: &[Part<'_>]) -> Vec<u8> {
    let count = parts.len() as u32;
    let part_size = |part: &Part<'_>| PART_HEADER_SIZE + part.data.len() as u32;
    let mut offset = HEADER_SIZE + 4 * count;
    let size = offset + parts.iter().map(part_size).sum::<u32>();
    let mut out = Vec::with_capacity(size as usize);
    out.extend(MAGIC);
    out.put(&[0, 0, 0, 0, FORMAT_VERSION, size, count]);
    for part in parts {
        out.put(&[offset]);
        offset += part_size(part);
    }
    for part in parts {
        out.extend(part.name.0);
        out.put(&[part.data.len() as u32]);
        out.extend_from_slice(&part.data);
    }
    out
}

//! The parts that hold a module (DXIL, ILDB, STAT), and those that identify it (HASH, ILDN).

use dxilc_spec::{ShaderModel, Stage, Version};
use md5::{Digest, Md5};

use crate::Error;
use crate::bytes::{Put, Reader};

const MAGIC: u32 = u32::from_le_bytes(*b"DXIL");
const HEADER_SIZE: u32 = 24;
/// Where the magic stands. The bitcode's offset counts from there.
const MAGIC_OFFSET: u32 = 8;

/// A stage and a shader model in one word, as program headers and RDAT hold them.
pub fn encode_target(stage: Stage, model: ShaderModel) -> u32 {
    stage.code() << 16 | model.major << 4 | model.minor
}

/// Bitcode, and the header in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramPart<'a> {
    pub stage: Stage,
    pub shader_model: ShaderModel,
    pub dxil_version: Version,
    pub bitcode: &'a [u8],
}

impl<'a> ProgramPart<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut part = Reader::new("program part", bytes);
        let [target, _, _, version] = part.words()?;
        Ok(Self {
            bitcode: Self::bitcode_in(bytes)?,
            stage: Stage::from_code(target >> 16).ok_or(part.invalid("stage"))?,
            shader_model: Version::new(target >> 4 & 15, target & 15),
            dxil_version: Version::new(version >> 8 & 255, version & 255),
        })
    }

    /// The bitcode in a part, whatever the header says that it is.
    pub fn bitcode_in(bytes: &'a [u8]) -> Result<&'a [u8], Error> {
        let mut part = Reader::new("program part", bytes);
        let [_, size_in_words, magic, _, offset, size] = part.words()?;
        part.at(size_in_words.saturating_mul(4))?;
        if magic != MAGIC {
            return Err(part.invalid("magic number"));
        }
        part.at(offset.saturating_add(MAGIC_OFFSET))?.take(size)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let bitcode_size = self.bitcode.len() as u32;
        let size = HEADER_SIZE + bitcode_size.next_multiple_of(4);
        let mut out = Vec::with_capacity(size as usize);
        out.put(&[
            encode_target(self.stage, self.shader_model),
            size / 4,
            MAGIC,
            self.dxil_version.major << 8 | self.dxil_version.minor,
            HEADER_SIZE - MAGIC_OFFSET,
            bitcode_size,
        ]);
        out.extend_from_slice(self.bitcode);
        out.pad_to_word();
        out
    }
}

/// The HASH part, by which tools match a shader with its debug information.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderHash {
    /// The hash is of the bitcode with debug information and sources.
    pub includes_source: bool,
    pub digest: [u8; 16],
}

impl ShaderHash {
    /// The hash of bitcode without debug information.
    pub fn of(bitcode: &[u8]) -> Self {
        Self { includes_source: false, digest: Md5::digest(bitcode).into() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut part = Reader::new("HASH part", bytes);
        Ok(Self { includes_source: part.word()? & 1 != 0, digest: part.bytes()? })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [&u32::from(self.includes_source).to_le_bytes()[..], &self.digest].concat()
    }
}

/// The digest in lowercase hexadecimal.
impl std::fmt::Display for ShaderHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.digest))
    }
}

/// The ILDN part: the name of the file that holds the shader's debug information.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugName<'a>(pub &'a str);

impl<'a> DebugName<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        Reader::new("ILDN part", bytes).string_at(4).map(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put(&[(self.0.len() as u32) << 16]);
        out.put_string(self.0);
        out.pad_to_word();
        out
    }
}

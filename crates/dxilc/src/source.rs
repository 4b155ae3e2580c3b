//! The input of a compile.

use std::path::Path;

/// What an input is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// LLVM IR, as text or bitcode.
    Llvm,
    /// Needs the `naga` feature.
    Wgsl,
    /// Needs the `naga` feature.
    SpirV,
}

impl Language {
    /// The language of `ll`, `bc`, `wgsl` or `spv` files.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "ll" | "bc" => Some(Self::Llvm),
            "wgsl" => Some(Self::Wgsl),
            "spv" => Some(Self::SpirV),
            _ => None,
        }
    }

    /// The language that a file's extension stands for.
    pub fn of_file(name: &str) -> Option<Self> {
        Self::from_extension(Path::new(name).extension()?.to_str()?)
    }
}

/// Bytes to compile, and their name in diagnostics. No file is opened.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub language: Language,
}

impl<'a> Source<'a> {
    /// A source in the language of `name`'s extension; LLVM IR if that tells nothing.
    pub fn new(name: &'a str, bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let language = Language::of_file(name).unwrap_or(Language::Llvm);
        Self { name, bytes: bytes.as_ref(), language }
    }
}

//! `hlsl.h`. Parsing all of it is a third of clang's time, so a shader gets only the parts it names.

use std::ffi::OsString;

use memchr::memmem;

pub(crate) const NAME: &str = "hlsl.h";

struct Part {
    text: &'static str,
    /// Each name that the part declares contains one of these. Without any, it is always needed.
    clues: &'static [&'static str],
}

const fn part(text: &'static str, clues: &'static [&'static str]) -> Part {
    Part { text, clues }
}

const PARTS: &[Part] = &[
    part(include_str!("../header/types.h"), &[]),
    part(include_str!("../header/dialect.h"), &[]),
    part(include_str!("../header/math.h"), &[]),
    part(include_str!("../header/memory.h"), &[]),
    part(
        include_str!("../header/matrices.h"),
        &["1x", "2x", "3x", "4x", "transpose", "determinant"],
    ),
    part(
        include_str!("../header/packing.h"),
        &["pack", "msad4", "dot2add", "AddUint64", "D3DCOLOR"],
    ),
    part(
        include_str!("../header/waves.h"),
        &["Wave", "Quad", "IsHelperLane", "ddx", "ddy", "fwidth"],
    ),
    part(
        include_str!("../header/places.h"),
        &["Interlocked", "ByteAddressBuffer", "Texture", "DescriptorHeap"],
    ),
    part(include_str!("../header/atomics.h"), &["Interlocked"]),
    part(include_str!("../header/buffers.h"), &["ByteAddressBuffer", "DescriptorHeap"]),
    part(
        include_str!("../header/textures.h"),
        &["Texture1D", "Texture3D", "TextureCube", "RWTexture2DArray"],
    ),
    part(include_str!("../header/heaps.h"), &["DescriptorHeap"]),
];

/// With these, the preprocessor can make names that the source does not spell.
const HIDING: &[&str] = &["include", "imacros", "##"];

pub(crate) fn whole() -> String {
    join(|_| true)
}

/// The parts that a source, compiled with `flags`, can need.
pub(crate) fn for_source(source: &[u8], flags: &[OsString]) -> String {
    let texts = || flags.iter().map(|flag| flag.as_encoded_bytes()).chain([source]);
    let mentions = |words: &[&str]| {
        words.iter().any(|word| texts().any(|text| memmem::find(text, word.as_bytes()).is_some()))
    };
    let hidden = mentions(HIDING);
    join(|part| hidden || part.clues.is_empty() || mentions(part.clues))
}

fn join(wanted: impl Fn(&Part) -> bool) -> String {
    PARTS.iter().filter(|part| wanted(part)).map(|part| part.text).collect::<Vec<_>>().join("\n")
}

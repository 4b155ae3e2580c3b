//! `hlsl.h`. Parsing all of it is a third of clang's time, so a shader gets only the parts it names.

use std::collections::HashSet;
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

/// Every shader needs some of this part, but few need much of it.
const MATH: &str = include_str!("../header/math.h");

const PARTS: &[Part] = &[
    part(include_str!("../header/types.h"), &[]),
    part(include_str!("../header/dialect.h"), &[]),
    part(MATH, &[]),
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
    PARTS.iter().map(|part| part.text).collect::<Vec<_>>().join("\n")
}

/// The parts that a source, compiled with `flags`, can need.
pub(crate) fn for_source(source: &[u8], flags: &[OsString]) -> String {
    let texts = || flags.iter().map(|flag| flag.as_encoded_bytes()).chain([source]);
    let mentions = |words: &[&str]| {
        words.iter().any(|word| texts().any(|text| memmem::find(text, word.as_bytes()).is_some()))
    };
    if mentions(HIDING) {
        return whole();
    }
    let needed = PARTS.iter().filter(|part| part.clues.is_empty() || mentions(part.clues));
    let parts: Vec<&str> = needed.map(|part| part.text).collect();
    let later = parts.iter().skip_while(|&&text| text != MATH).skip(1).map(|text| text.as_bytes());
    let math = named_functions(texts().chain(later).flat_map(words).collect());
    let trimmed = parts.iter().map(|&text| if text == MATH { &math } else { text });
    trimmed.collect::<Vec<_>>().join("\n")
}

/// [`MATH`] with only the functions that `names` lead to. Lines keep their numbers.
fn named_functions(mut names: HashSet<&[u8]>) -> String {
    let lines: Vec<&str> = MATH.lines().collect();
    let mut kept = Vec::new();
    let continues =
        |line: &&str, next: &&str| line.ends_with('>') || next.starts_with(' ') || *next == "}";
    // A function can only call those above it.
    for item in lines.chunk_by(continues).rev() {
        let ends =
            item[0].split_inclusive(['(', ',', ')']).filter_map(|it| words(it.as_bytes()).last());
        let mut own = ends.filter(|word| word[0].is_ascii_alphabetic());
        let is_needed = !item[0].starts_with('_') || own.any(|name| names.contains(name));
        if is_needed && !item[0].starts_with("//") {
            names.extend(item.iter().flat_map(|line| words(line.as_bytes())));
        }
        kept.extend(item.iter().rev().map(|&line| if is_needed { line } else { "" }));
    }
    kept.into_iter().rev().flat_map(|line| [line, "\n"]).collect()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').filter(|it| !it.is_empty())
}

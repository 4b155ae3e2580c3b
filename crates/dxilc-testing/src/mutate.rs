//! Changes source text by words and lines, which leaves it valid far more often than by bytes.

use fastrand::Rng;

const EDGES: &str = "0 1 2 3 4 5 7 8 16 17 31 32 33 63 64 65 128 255 256 4096 65535 65536 \
                     2147483647 2147483648 4294967295 4294967296 -1 -4 -2147483648";
const CONSTANTS: &str = "poison undef zeroinitializer null true false 0 1";

/// Words that may stand in for one another, besides those of the text itself.
const FAMILIES: [&str; 7] = [
    CONSTANTS,
    "i1 i3 i8 i16 i24 i32 i48 i64 i128 half float double",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "trunc zext sext bitcast fptoui fptosi uitofp sitofp fpext fptrunc ptrtoint inttoptr",
    "bool u32 f16 f32 f64 u64",
    "vec2 vec3 vec4 mat2x2 mat3x2 mat2x3 mat4x3 mat4x4 array atomic",
];

/// `text` with one change.
pub fn mutate(text: &str, seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    if rng.u8(..4) == 0 { change_line(text, rng) } else { change_word(text, rng) }
        .unwrap_or_default()
}

/// Drops a line, moves it or repeats it.
fn change_line(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let index = rng.choice(0..lines.len())?;
    let line = if rng.u8(..3) == 0 { lines[index] } else { lines.remove(index) };
    if rng.bool() {
        lines.insert(rng.usize(..=lines.len()), line);
    }
    Some(lines.concat())
}

/// Replaces a word by one of its kind: in one place, nearby too, or everywhere.
fn change_word(text: &str, rng: &mut Rng) -> Option<String> {
    let in_word =
        |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"%@!#._".contains(byte);
    let pieces = text.as_bytes().chunk_by(|a, b| in_word(a) && in_word(b));
    let mut pieces: Vec<&str> = pieces.filter_map(|piece| str::from_utf8(piece).ok()).collect();
    let words: Vec<usize> =
        (0..pieces.len()).filter(|&at| in_word(&pieces[at].as_bytes()[0])).collect();
    let chosen = *rng.choice(&words)?;
    let old = pieces[chosen];
    let sigil = |word: &str| word.bytes().next().filter(|byte| !byte.is_ascii_alphabetic());
    let family = FAMILIES.into_iter().find(|family| family.split(' ').any(|word| word == old));
    let others: Vec<&str> = match family {
        _ if old.parse::<u64>().is_ok() && rng.u8(..8) > 0 => EDGES.split(' ').collect(),
        Some(family) if rng.u8(..8) > 0 => family.split(' ').collect(),
        _ if rng.u8(..8) == 0 => CONSTANTS.split(' ').collect(),
        _ => words.iter().map(|&at| pieces[at]).filter(|word| sigil(word) == sigil(old)).collect(),
    };
    let new = rng.choice(others)?;
    let reach = rng.choice([0, 0, 12, usize::MAX])?;
    for (at, piece) in pieces.iter_mut().enumerate() {
        if *piece == old && at.abs_diff(chosen) <= reach {
            *piece = new;
        }
    }
    Some(pieces.concat())
}

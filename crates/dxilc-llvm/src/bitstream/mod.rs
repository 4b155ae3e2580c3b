//! LLVM's bitstream container: nested blocks of records, each a code and a list of integers.

mod reader;
mod writer;

pub(crate) use reader::{BitReader, Entry};
pub(crate) use writer::{Abbreviation, BitWriter};

/// The first four bytes of every bitcode file.
pub(crate) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED: u32 = 3;
/// The id of the first abbreviation that a block defines.
const FIRST_ABBREVIATION: u32 = 4;

/// The six-bit character set, by code.
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How an abbreviation stores one value. The first field holds the record's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Literal(u64),
    Fixed(u8),
    /// Chunks of this many bits, the highest of which says that another follows.
    Vbr(u8),
    /// All remaining values, each stored as the next field says.
    Array,
    Char6,
    Blob,
}

/// The code of a character in the six-bit set.
pub(crate) fn char6(byte: u8) -> Option<u8> {
    const CODES: [u8; 256] = {
        let mut codes = [u8::MAX; 256];
        let mut code = 0;
        while code < CHAR6.len() {
            codes[CHAR6[code] as usize] = code as u8;
            code += 1;
        }
        codes
    };
    Some(CODES[usize::from(byte)]).filter(|&code| code != u8::MAX)
}

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
pub(crate) fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// The inverse of [`encode_signed`]. Negative zero stands for the lowest number.
pub(crate) fn decode_signed(value: u64) -> i64 {
    match value {
        1 => i64::MIN,
        _ if value & 1 == 1 => -((value >> 1) as i64),
        _ => (value >> 1) as i64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_numbers_survive() {
        for value in [0, 1, -1, i64::MAX, i64::MIN] {
            assert_eq!(decode_signed(encode_signed(value)), value);
        }
    }

    #[test]
    fn records_survive() {
        let mut writer = BitWriter::new(0);
        writer.enter(8, 3);
        let text = writer.define(&[Field::Literal(2), Field::Vbr(4), Field::Array, Field::Char6]);
        writer.record(1, &[0, 31, 32, u64::MAX]);
        writer.abbreviated_text(&text, &[900], b"a_");
        writer.leave();
        let bytes = writer.finish();

        let mut reader = BitReader::new(&bytes);
        let mut values = Vec::new();
        assert_eq!(reader.next(&mut values), Ok(Entry::Block(8)));
        reader.enter(8).unwrap();
        assert_eq!(reader.next(&mut values), Ok(Entry::Record(1)));
        assert_eq!(values, [0, 31, 32, u64::MAX]);
        assert_eq!(reader.next(&mut values), Ok(Entry::Record(2)));
        assert_eq!(values, [900, 97, 95]);
        assert_eq!(reader.next(&mut values), Ok(Entry::End));
        assert!(reader.at_end());
    }
}

//! Writes blocks and records as bits.

use smallvec::SmallVec;

use super::{
    DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Field, MAGIC, UNABBREVIATED,
    char6,
};

const MAX_FIELDS: usize = 8;

/// An abbreviation that the current block has defined.
#[derive(Clone, Copy)]
pub(crate) struct Abbreviation {
    id: u32,
    count: usize,
    /// The fields after the record's code.
    fields: [Field; MAX_FIELDS],
}

struct OuterBlock {
    id_width: u32,
    next_abbreviation: u32,
    /// Where the inner block's length goes.
    length_at: usize,
}

pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that do not yet fill a word.
    pending: u64,
    pending_bits: u32,
    id_width: u32,
    next_abbreviation: u32,
    outer: SmallVec<[OuterBlock; 4]>,
}

impl BitWriter {
    pub(crate) fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(&MAGIC);
        Self {
            bytes,
            pending: 0,
            pending_bits: 0,
            id_width: 2,
            next_abbreviation: FIRST_ABBREVIATION,
            outer: SmallVec::new(),
        }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    #[inline(always)]
    fn fixed(&mut self, value: u32, width: u32) {
        debug_assert!(u64::from(value) >> width == 0, "{value} needs more than {width} bits");
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        if self.pending_bits > 0 {
            self.fixed(0, 32 - self.pending_bits);
        }
    }

    /// Starts a block whose abbreviation ids take `id_width` bits.
    pub(crate) fn enter(&mut self, block: u32, id_width: u32) {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.vbr(block.into(), 8);
        self.vbr(id_width.into(), 4);
        self.align();
        self.outer.push(OuterBlock {
            id_width: self.id_width,
            next_abbreviation: self.next_abbreviation,
            length_at: self.bytes.len(),
        });
        self.fixed(0, 32);
        self.id_width = id_width;
        self.next_abbreviation = FIRST_ABBREVIATION;
    }

    pub(crate) fn leave(&mut self) {
        self.fixed(END_BLOCK, self.id_width);
        self.align();
        if let Some(outer) = self.outer.pop() {
            let words = (self.bytes.len() - outer.length_at) / 4 - 1;
            self.bytes[outer.length_at..][..4].copy_from_slice(&(words as u32).to_le_bytes());
            self.id_width = outer.id_width;
            self.next_abbreviation = outer.next_abbreviation;
        }
    }

    /// Defines an abbreviation. Its first field must be the record's code, as a literal.
    pub(crate) fn define(&mut self, fields: &[Field]) -> Abbreviation {
        self.fixed(DEFINE_ABBREVIATION, self.id_width);
        self.vbr(fields.len() as u64, 5);
        for &field in fields {
            // A clear low bit, then the encoding's number.
            let (kind, kind_width, argument) = match field {
                Field::Literal(value) => (1, 1, Some((value, 8))),
                Field::Fixed(width) => (1 << 1, 4, Some((width.into(), 5))),
                Field::Vbr(width) => (2 << 1, 4, Some((width.into(), 5))),
                Field::Array => (3 << 1, 4, None),
                Field::Char6 => (4 << 1, 4, None),
                Field::Blob => (5 << 1, 4, None),
            };
            self.fixed(kind, kind_width);
            if let Some((value, width)) = argument {
                self.vbr(value, width);
            }
        }
        let count = fields.len() - 1;
        let mut abbreviation =
            Abbreviation { id: self.next_abbreviation, count, fields: [Field::Blob; MAX_FIELDS] };
        abbreviation.fields[..count].copy_from_slice(&fields[1..]);
        self.next_abbreviation += 1;
        abbreviation
    }

    /// In the block-info block: makes the next definitions those of `block`.
    pub(crate) fn describe(&mut self, block: u32) {
        self.record(1, &[block.into()]);
        self.next_abbreviation = FIRST_ABBREVIATION;
    }

    pub(crate) fn record(&mut self, code: u32, values: &[u64]) {
        self.fixed(UNABBREVIATED, self.id_width);
        self.vbr(code.into(), 6);
        self.array(Field::Vbr(6), values);
    }

    /// Writes a record's values, without its code, through an abbreviation that they fit.
    pub(crate) fn abbreviated(&mut self, abbreviation: &Abbreviation, values: &[u64]) {
        self.fixed(abbreviation.id, self.id_width);
        let fields = &abbreviation.fields[..abbreviation.count];
        if let [scalars @ .., Field::Array, element] = fields {
            self.scalars(scalars, values);
            self.array(*element, &values[scalars.len()..]);
        } else {
            self.scalars(fields, values);
        }
    }

    /// Like [`Self::abbreviated`], for an abbreviation whose final array is `text`.
    pub(crate) fn abbreviated_text(
        &mut self,
        abbreviation: &Abbreviation,
        values: &[u64],
        text: &[u8],
    ) {
        self.fixed(abbreviation.id, self.id_width);
        self.scalars(&abbreviation.fields[..values.len()], values);
        self.vbr(text.len() as u64, 6);
        match abbreviation.fields[abbreviation.count - 1] {
            Field::Char6 => self.characters::<5>(text, 6, |byte| char6(byte).unwrap_or(0)),
            field => {
                debug_assert_eq!(field, Field::Fixed(8));
                self.characters::<4>(text, 8, |byte| byte);
            }
        }
    }

    /// Writes `N` characters at a time.
    #[inline(always)]
    fn characters<const N: usize>(&mut self, text: &[u8], width: u32, code: impl Fn(u8) -> u8) {
        let pack = |it: &[u8]| it.iter().rfold(0, |bits, &it| bits << width | u32::from(code(it)));
        let (groups, rest) = text.as_chunks::<N>();
        groups.iter().for_each(|group| self.fixed(pack(group), width * N as u32));
        self.fixed(pack(rest), width * rest.len() as u32);
    }

    #[inline(always)]
    fn scalars(&mut self, fields: &[Field], values: &[u64]) {
        for (&field, &value) in fields.iter().zip(values) {
            match field {
                Field::Fixed(width) => self.fixed(value as u32, width.into()),
                Field::Vbr(width) => self.vbr(value, width.into()),
                _ => debug_assert_eq!(field, Field::Literal(value)),
            }
        }
    }

    #[inline(always)]
    fn array(&mut self, element: Field, values: &[u64]) {
        self.vbr(values.len() as u64, 6);
        if element != Field::Vbr(6) {
            return values.iter().for_each(|&value| self.scalars(&[element], &[value]));
        }
        // Most of a module is such values, and most of them need one chunk.
        let (groups, rest) = values.as_chunks::<4>();
        for &[a, b, c, d] in groups {
            match a | b | c | d {
                ..32 => self.fixed((a | b << 6 | c << 12 | d << 18) as u32, 24),
                _ => [a, b, c, d].into_iter().for_each(|value| self.vbr(value, 6)),
            }
        }
        rest.iter().for_each(|&value| self.vbr(value, 6));
    }
}

//! Reads blocks and records from bits.

use std::ops::Range;

use super::{
    CHAR6, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Field, MAGIC,
    UNABBREVIATED,
};

type Result<T> = std::result::Result<T, &'static str>;

const TRUNCATED: &str = "the bitcode ends too early";
const BLOCK_INFO: u32 = 0;
const SET_BLOCK: u32 = 1;
/// Literal fields take no bits, so this bounds how far a few bits can expand.
const MAX_FIELDS: u64 = 64;
const MAX_ABBREVIATIONS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// A block with this id starts: enter or skip it.
    Block(u32),
    Record(u32),
    End,
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
    id_width: u32,
    /// The fields of every abbreviation so far.
    fields: Vec<Field>,
    /// The abbreviations of all open blocks; the innermost block's start at `first_abbreviation`.
    abbreviations: Vec<Range<usize>>,
    first_abbreviation: usize,
    /// Abbreviations that every block with the given id starts with.
    shared: Vec<(u32, Range<usize>)>,
    /// `id_width` and `first_abbreviation` of the enclosing blocks.
    outer: Vec<(u32, usize)>,
    /// Where the block that was entered last ends.
    block_end: usize,
    blob: &'a [u8],
}

/// At least 57 bits, from `position` on. Past the end come zeros.
#[inline(always)]
fn peek(bytes: &[u8], position: usize) -> u64 {
    #[cold]
    fn last_word(rest: &[u8]) -> u64 {
        rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    let at = position / 8;
    let word = match bytes.get(at..at + 8).and_then(|bytes| bytes.first_chunk()) {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => last_word(bytes.get(at..).unwrap_or(&[])),
    };
    word >> (position % 8)
}

#[inline(always)]
fn fixed(bytes: &[u8], position: &mut usize, width: u32) -> u64 {
    let value = peek(bytes, *position) & ((1 << width) - 1);
    *position += width as usize;
    value
}

#[inline(always)]
fn vbr(bytes: &[u8], position: &mut usize, width: u32) -> u64 {
    let more = 1 << (width - 1);
    let mut chunk = fixed(bytes, position, width);
    let (mut value, mut shift) = (chunk & (more - 1), width - 1);
    while chunk & more != 0 && shift < 64 {
        chunk = fixed(bytes, position, width);
        value |= (chunk & (more - 1)) << shift;
        shift += width - 1;
    }
    value
}

/// Appends `count` values in 6-bit chunks, as most of DXC's records have, and returns where they
/// end. One load serves four values, unless one has more than two chunks.
#[inline(always)]
fn unabbreviated(bytes: &[u8], mut position: usize, count: usize, values: &mut Vec<u64>) -> usize {
    const MORE: u64 = 1 << 5;
    const LOW: u64 = MORE - 1;
    let mut word = 0;
    values.reserve(count);
    for index in 0..count {
        if index % 4 == 0 {
            word = peek(bytes, position);
        }
        let value;
        if word & MORE == 0 {
            (value, word, position) = (word & LOW, word >> 6, position + 6);
        } else if word & MORE << 6 == 0 {
            (value, word, position) =
                (word & LOW | word >> 1 & LOW << 5, word >> 12, position + 12);
        } else {
            value = vbr(bytes, &mut position, 6);
            word = peek(bytes, position);
        }
        values.push(value);
    }
    position
}

impl<'a> BitReader<'a> {
    /// Starts after the magic number.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self {
            position: MAGIC.len() * 8,
            fields: Vec::with_capacity(128),
            abbreviations: Vec::with_capacity(32),
            shared: Vec::with_capacity(32),
            ..Self::raw(bytes)
        }
    }

    /// For bare numbers, outside any block.
    pub(crate) fn raw(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            position: 0,
            id_width: 2,
            fields: Vec::new(),
            abbreviations: Vec::new(),
            first_abbreviation: 0,
            shared: Vec::new(),
            outer: Vec::new(),
            block_end: 0,
            blob: &[],
        }
    }

    /// The offset in bytes.
    pub(crate) fn offset(&self) -> usize {
        self.position / 8
    }

    /// Whether there is no room for another block.
    pub(crate) fn at_end(&self) -> bool {
        self.bits_left() < 64
    }

    pub(crate) fn bits_left(&self) -> usize {
        (self.bytes.len() * 8).saturating_sub(self.position)
    }

    /// How many bits the block that was entered last claims to have left.
    pub(crate) fn bits_left_in_block(&self) -> usize {
        self.block_end.saturating_sub(self.position)
    }

    /// The blob of the latest record that had one.
    pub(crate) fn blob(&self) -> &'a [u8] {
        self.blob
    }

    /// Reads up to 32 bits. Past the end come zeros; `next` notices that once per record.
    #[inline(always)]
    fn fixed(&mut self, width: u32) -> u64 {
        fixed(self.bytes, &mut self.position, width)
    }

    #[inline(always)]
    pub(crate) fn vbr(&mut self, width: u32) -> u64 {
        vbr(self.bytes, &mut self.position, width)
    }

    /// Appends `count` values. The position stays in a register meanwhile.
    #[inline(always)]
    fn array(
        &mut self,
        count: usize,
        values: &mut Vec<u64>,
        read: impl Fn(&[u8], &mut usize) -> u64,
    ) {
        let (bytes, mut position, start) = (self.bytes, self.position, values.len());
        values.resize(start + count, 0);
        for value in &mut values[start..] {
            *value = read(bytes, &mut position);
        }
        self.position = position;
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads a count of things that take at least `bits` each.
    #[inline(always)]
    fn count(&mut self, bits: u8) -> Result<usize> {
        let count = self.vbr(6);
        if count.saturating_mul(bits.into()) > self.bits_left() as u64 {
            return Err(TRUNCATED);
        }
        Ok(count as usize)
    }

    /// Reads the next entry of the current block; a record's values replace those in `values`.
    #[inline(always)]
    pub(crate) fn next(&mut self, values: &mut Vec<u64>) -> Result<Entry> {
        values.clear();
        let code = match peek(self.bytes, self.position) as u32 & (u32::MAX >> (32 - self.id_width))
        {
            id @ UNABBREVIATED.. => {
                self.position += self.id_width as usize;
                self.record(id, values)?
            }
            _ => return self.next_of_any_kind(values),
        };
        Ok(Entry::Record(code))
    }

    #[inline(never)]
    fn next_of_any_kind(&mut self, values: &mut Vec<u64>) -> Result<Entry> {
        loop {
            match self.raw_entry(values)? {
                Some(Entry::Block(BLOCK_INFO)) => self.block_info(values)?,
                Some(entry) => return Ok(entry),
                None => {
                    let fields = self.definition(self.abbreviations.len())?;
                    self.abbreviations.push(fields);
                }
            }
        }
    }

    /// `None` stands for the start of an abbreviation's definition.
    #[inline(always)]
    fn raw_entry(&mut self, values: &mut Vec<u64>) -> Result<Option<Entry>> {
        values.clear();
        let entry = match self.fixed(self.id_width) as u32 {
            END_BLOCK => {
                self.align();
                self.abbreviations.truncate(self.first_abbreviation);
                (self.id_width, self.first_abbreviation) =
                    self.outer.pop().ok_or("a block ends that never began")?;
                Entry::End
            }
            ENTER_BLOCK => Entry::Block(self.vbr(8) as u32),
            DEFINE_ABBREVIATION => return Ok(None),
            id => Entry::Record(self.record(id, values)?),
        };
        if self.position > self.bytes.len() * 8 { Err(TRUNCATED) } else { Ok(Some(entry)) }
    }

    /// Reads the record that follows `id` into `values`, which is empty, and returns its code.
    #[inline(always)]
    fn record(&mut self, id: u32, values: &mut Vec<u64>) -> Result<u32> {
        let code = match id.checked_sub(FIRST_ABBREVIATION) {
            Some(index) => self.abbreviated(index as usize, values)?,
            None => {
                let code = self.vbr(6) as u32;
                let count = self.count(6)?;
                self.position = unabbreviated(self.bytes, self.position, count, values);
                code
            }
        };
        if self.position > self.bytes.len() * 8 { Err(TRUNCATED) } else { Ok(code) }
    }

    fn abbreviated(&mut self, index: usize, values: &mut Vec<u64>) -> Result<u32> {
        let fields = self.abbreviations[self.first_abbreviation..]
            .get(index)
            .ok_or("a record uses an undefined abbreviation")?
            .clone();
        let code = self.scalar(self.fields[fields.start]);
        for at in fields.start + 1..fields.end {
            match self.fields[at] {
                Field::Array => {
                    match self.fields[at + 1] {
                        Field::Fixed(width) => {
                            let count = self.count(width)?;
                            self.array(count, values, |bytes, at| fixed(bytes, at, width.into()));
                        }
                        Field::Char6 => {
                            let count = self.count(6)?;
                            self.array(count, values, |bytes, at| {
                                CHAR6[fixed(bytes, at, 6) as usize].into()
                            });
                        }
                        element => {
                            let count = self.count(2)?;
                            values.extend((0..count).map(|_| self.scalar(element)));
                        }
                    }
                    break;
                }
                Field::Blob => {
                    let length = self.count(8)?;
                    self.align();
                    self.blob =
                        self.bytes.get(self.offset()..self.offset() + length).ok_or(TRUNCATED)?;
                    self.position += length * 8;
                    self.align();
                }
                field => values.push(self.scalar(field)),
            }
        }
        Ok(code as u32)
    }

    #[inline(always)]
    fn scalar(&mut self, field: Field) -> u64 {
        match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width.into()),
            Field::Vbr(width) => self.vbr(width.into()),
            _ => CHAR6[self.fixed(6) as usize].into(),
        }
    }

    fn definition(&mut self, defined: usize) -> Result<Range<usize>> {
        const MALFORMED: &str = "an abbreviation is malformed";
        let count = self.vbr(5);
        if count == 0 || count > MAX_FIELDS || defined >= MAX_ABBREVIATIONS {
            return Err(MALFORMED);
        }
        let start = self.fields.len();
        for _ in 0..count {
            let field = if self.fixed(1) == 1 {
                Field::Literal(self.vbr(8))
            } else {
                match self.fixed(3) {
                    encoding @ (1 | 2) => match (encoding, self.vbr(5)) {
                        (_, 0) => Field::Literal(0),
                        (1, width @ 1..=32) => Field::Fixed(width as u8),
                        (_, width @ 2..=32) => Field::Vbr(width as u8),
                        _ => return Err(MALFORMED),
                    },
                    3 => Field::Array,
                    4 => Field::Char6,
                    5 => Field::Blob,
                    _ => return Err(MALFORMED),
                }
            };
            self.fields.push(field);
        }
        let scalars = match &self.fields[start..] {
            [scalars @ .., Field::Array, Field::Fixed(_) | Field::Vbr(_) | Field::Char6]
            | [scalars @ .., Field::Blob] => scalars,
            scalars => scalars,
        };
        if scalars.is_empty()
            || scalars.iter().any(|field| matches!(field, Field::Array | Field::Blob))
        {
            return Err(MALFORMED);
        }
        Ok(start..self.fields.len())
    }

    fn block_info(&mut self, values: &mut Vec<u64>) -> Result<()> {
        self.enter(BLOCK_INFO)?;
        let mut block = None;
        loop {
            match self.raw_entry(values)? {
                Some(Entry::End) => return Ok(()),
                Some(Entry::Block(_)) => return Err("a block lies among the shared abbreviations"),
                Some(Entry::Record(SET_BLOCK)) => block = values.first().map(|&id| id as u32),
                Some(Entry::Record(_)) => {}
                None => {
                    let fields = self.definition(self.shared.len())?;
                    self.shared.push((block.ok_or("an abbreviation belongs to no block")?, fields));
                }
            }
        }
    }

    /// The id width and the length in bits of the block that starts here.
    fn block_header(&mut self) -> Result<(u64, u64)> {
        let id_width = self.vbr(4);
        self.align();
        let bits = self.fixed(32) * 32;
        Ok((id_width, bits))
    }

    /// Enters the block that `next` announced.
    pub(crate) fn enter(&mut self, block: u32) -> Result<()> {
        let (id_width @ 2..=32, bits) = self.block_header()? else {
            return Err("a block's abbreviation width is out of range");
        };
        // LLVM ignores the length of a block that it enters.
        self.block_end = self.position + bits.min(self.bits_left() as u64) as usize;
        self.outer.push((self.id_width, self.first_abbreviation));
        self.id_width = id_width as u32;
        self.first_abbreviation = self.abbreviations.len();
        let shared = self.shared.iter().filter(|(owner, _)| *owner == block);
        self.abbreviations.extend(shared.map(|(_, fields)| fields.clone()));
        Ok(())
    }

    /// The offset at which the block that `next` announced says that it ends.
    pub(crate) fn stated_end(&mut self) -> Result<usize> {
        let start = self.position;
        self.skip()?;
        Ok(std::mem::replace(&mut self.position, start) / 8)
    }

    /// Skips the block that `next` announced.
    pub(crate) fn skip(&mut self) -> Result<()> {
        let (_, bits) = self.block_header()?;
        if bits > self.bits_left() as u64 {
            return Err(TRUNCATED);
        }
        self.position += bits as usize;
        Ok(())
    }
}

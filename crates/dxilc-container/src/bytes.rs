//! Checked little-endian reading, and its counterpart for writing.

use crate::Error;

/// A position in the bytes of `what`, which errors name.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    what: &'static str,
    all: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(crate) fn new(what: &'static str, bytes: &'a [u8]) -> Self {
        Self { what, all: bytes, rest: bytes }
    }

    pub(crate) fn invalid(&self, field: &'static str) -> Error {
        Error::Invalid(self.what, field)
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// A reader at `offset` from the start.
    pub(crate) fn at(&self, offset: u32) -> Result<Self, Error> {
        let rest = self.all.get(offset as usize..).ok_or(Error::Truncated(self.what))?;
        Ok(Self { rest, ..*self })
    }

    pub(crate) fn take(&mut self, size: u32) -> Result<&'a [u8], Error> {
        self.rest.split_off(..size as usize).ok_or(Error::Truncated(self.what))
    }

    /// The next `size` bytes, as a reader that starts with them.
    pub(crate) fn section(&mut self, size: u32) -> Result<Self, Error> {
        Ok(Self::new(self.what, self.take(size)?))
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(Error::Truncated(self.what))?;
        self.rest = rest;
        Ok(*first)
    }

    pub(crate) fn word(&mut self) -> Result<u32, Error> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub(crate) fn words<const N: usize>(&mut self) -> Result<[u32; N], Error> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    /// Reads `count` items. Memory grows with the items found, never with `count` alone.
    pub(crate) fn list<T>(
        &mut self,
        count: u32,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        (0..count).map(|_| item(self)).collect()
    }

    /// The zero-terminated text at `offset` from the start.
    pub(crate) fn string_at(&self, offset: u32) -> Result<&'a str, Error> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.at(offset)?.rest).ok();
        text.and_then(|text| text.to_str().ok()).ok_or(self.invalid("string"))
    }
}

/// Appending to the bytes of a part.
pub(crate) trait Put {
    fn put(&mut self, words: &[u32]);
    /// Appends zero-terminated text, and returns where it starts.
    fn put_string(&mut self, text: &str) -> u32;
    fn pad_to_word(&mut self);
    /// The offset of the next byte.
    fn offset(&self) -> u32;
    /// Stores the offset of the next byte in the word at `at`.
    fn point_here(&mut self, at: u32);
}

impl Put for Vec<u8> {
    fn put(&mut self, words: &[u32]) {
        self.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn put_string(&mut self, text: &str) -> u32 {
        let start = self.offset();
        self.extend_from_slice(text.as_bytes());
        self.push(0);
        start
    }

    fn pad_to_word(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }

    fn offset(&self) -> u32 {
        self.len() as u32
    }

    fn point_here(&mut self, at: u32) {
        let here = self.offset().to_le_bytes();
        self[at as usize..][..4].copy_from_slice(&here);
    }
}

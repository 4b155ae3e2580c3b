//! Tokens, read straight from the text. Between calls the cursor rests on the start of a token.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use dxilc_ir::{Error, Origin};
use memchr::{memchr, memchr2, memchr3, memmem, memrchr2};

use super::Result;
use crate::keywords::{byte_set, is_name_byte};

/// What follows `%`, `@` or `!`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name<'a> {
    Number(u32),
    /// Without its quotes, but still escaped.
    Text(&'a str),
}

impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Number(number) => hasher.write_u32(*number),
            Self::Text(text) => hasher.write(text.as_bytes()),
        }
    }
}

pub(super) struct Cursor<'a> {
    text: &'a str,
    pub(super) at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0 };
        cursor.advance(if text.starts_with('\u{feff}') { 3 } else { 0 });
        cursor
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn origin(&self) -> Origin {
        Origin::at(self.at)
    }

    /// The text from `start` up to the cursor.
    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or(&[])
    }

    /// The byte this far ahead; zero past the end.
    #[inline(always)]
    pub(super) fn ahead(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.at + distance).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.ahead(0)
    }

    /// The next eight bytes, the first one lowest; zeros past the end.
    #[inline(always)]
    pub(super) fn window(&self) -> u64 {
        match self.rest().first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => self.last_window(),
        }
    }

    #[cold]
    fn last_window(&self) -> u64 {
        self.rest().iter().rfold(0, |window, &byte| window << 8 | u64::from(byte))
    }

    /// Moves over `length` bytes, then over spaces and comments.
    #[inline(always)]
    pub(super) fn advance(&mut self, length: usize) {
        self.at += length;
        if may_be_space(self.peek()) {
            if self.peek() == b' ' && !may_be_space(self.ahead(1)) {
                self.at += 1;
            } else {
                self.skip_space();
            }
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        let mut rest = self.rest();
        loop {
            rest = match rest {
                [b'\n', b' ', b' ', next, ..] if !may_be_space(*next) => {
                    rest = &rest[3..];
                    break;
                }
                [b' ', ..] if rest.starts_with(b"        ") => &rest[8..],
                [b' ' | b'\n' | b'\r' | b'\t', after @ ..] => after,
                [b';', ..] => &rest[memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..],
                [b'/', b'*', comment @ ..] => match memmem::find(comment, b"*/") {
                    Some(length) => &comment[length + 2..],
                    None => break,
                },
                _ => break,
            };
        }
        self.at = self.len() - rest.len();
    }

    #[cold]
    pub(super) fn error<T>(&self, message: impl Into<Box<str>>) -> Result<T> {
        error_at(self.at, message)
    }

    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        self.error(format!("expected {what}"))
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { self.missing(byte) }
    }

    #[cold]
    fn missing(&self, byte: u8) -> Result<()> {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    /// Steps through a list whose opening bracket is behind: whether an item follows.
    #[inline(always)]
    pub(super) fn next_item(&mut self, close: u8, is_first: bool) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            self.missing(close).map(|()| false)
        }
    }

    /// The keyword, number or plain name here, which may be empty.
    #[inline(always)]
    pub(super) fn peek_word(&self) -> &'a str {
        let (rest, mut length) = (self.rest(), 0);
        // Most words end within one chunk, whose bytes need no further bounds checks.
        while let Some(chunk) = rest.get(length..).and_then(<[u8]>::first_chunk::<16>) {
            match chunk.iter().position(|&byte| !is_name_byte(byte)) {
                Some(last) => return self.text.get(self.at..self.at + length + last).unwrap_or(""),
                None => length += chunk.len(),
            }
        }
        length += rest[length..].iter().take_while(|&&byte| is_name_byte(byte)).count();
        self.text.get(self.at..self.at + length).unwrap_or("")
    }

    #[inline(always)]
    pub(super) fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = match self.rest().split_at_checked(word.len() + 1) {
            Some(([head @ .., next], _)) => {
                head == word.as_bytes() && !is_name_byte(*next) && *next != b':'
            }
            _ => self.rest() == word.as_bytes(),
        };
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// A floating-point literal's text.
    pub(super) fn float_word(&mut self) -> &'a str {
        let start = self.at;
        let is_part = |&&byte: &&u8| is_name_byte(byte) || byte == b'+';
        let length = self.rest().iter().take_while(is_part).count();
        self.advance(length);
        &self.text[start..start + length]
    }

    /// Moves past a number of up to seven digits that is a whole word, if one is here.
    #[inline(always)]
    pub(super) fn short_number(&mut self) -> Option<u32> {
        let mut value = 0;
        for (length, byte) in self.window().to_le_bytes().into_iter().enumerate() {
            if !byte.is_ascii_digit() {
                let is_whole = length > 0 && !is_name_byte(byte);
                return is_whole.then(|| self.advance(length)).map(|()| value);
            }
            value = value * 10 + u32::from(byte - b'0');
        }
        None
    }

    /// A decimal number without a sign.
    #[inline]
    pub(super) fn number<T: From<u32> + FromStr>(&mut self) -> Result<T> {
        self.short_number().map_or_else(|| self.long_number(), |value| Ok(value.into()))
    }

    #[cold]
    fn long_number<T: FromStr>(&mut self) -> Result<T> {
        let length = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        match self.text.get(self.at..self.at + length).and_then(|digits| digits.parse().ok()) {
            Some(value) => {
                self.advance(length);
                Ok(value)
            }
            None => self.expected(if length == 0 { "a number" } else { "a smaller number" }),
        }
    }

    /// What stands between quotes, still escaped.
    pub(super) fn string(&mut self) -> Result<&'a str> {
        let start = self.at + 1;
        let [b'"', rest @ ..] = self.rest() else { return self.expected("a string") };
        let Some(length) = memchr(b'"', rest) else { return self.error("this string has no end") };
        self.advance(length + 2);
        Ok(&self.text[start..start + length])
    }

    /// The name after the sigil that the cursor is on.
    #[inline(always)]
    pub(super) fn name(&mut self) -> Result<Name<'a>> {
        self.at += 1;
        self.bare_name()
    }

    #[inline(always)]
    pub(super) fn bare_name(&mut self) -> Result<Name<'a>> {
        self.short_number().map_or_else(|| self.long_name(), |number| Ok(Name::Number(number)))
    }

    #[inline(never)]
    fn long_name(&mut self) -> Result<Name<'a>> {
        if self.peek() == b'"' {
            return self.string().map(Name::Text);
        }
        let is_number = self.peek().is_ascii_digit();
        match self.word() {
            "" => self.expected("a name"),
            word if is_number => Ok(word.parse().map_or(Name::Text(word), Name::Number)),
            word => Ok(Name::Text(word)),
        }
    }

    /// Moves past the bracket that matches the `open` that the cursor is on; returns the inside.
    pub(super) fn skip_brackets(&mut self, open: u8, close: u8) -> Result<&'a str> {
        let start = self.at;
        let mut depth = 0usize;
        while let Some(distance) = memchr3(open, close, b'"', self.rest()) {
            let passed = &self.rest()[..distance];
            let line = memrchr2(b'\n', b';', passed).filter(|&at| passed[at] == b';');
            if let Some(comment) = line {
                self.at += comment;
                self.skip_space();
                continue;
            }
            self.at += distance;
            if self.peek() == b'"' {
                self.string()?;
                continue;
            }
            depth = if self.peek() == open { depth + 1 } else { depth.saturating_sub(1) };
            let end = self.at;
            self.advance(1);
            if depth == 0 {
                return Ok(self.text.get(start + 1..end).unwrap_or(""));
            }
        }
        error_at(start, format!("this `{}` is never closed", char::from(open)))
    }

    /// What stands in the parentheses that the cursor is on.
    pub(super) fn argument(&mut self) -> Result<&'a str> {
        static STOPS: [bool; 256] = byte_set(b"()\";");
        let inside = self.rest().get(1..).unwrap_or(&[]);
        match inside.iter().position(|&byte| STOPS[usize::from(byte)]) {
            Some(length) if inside[length] == b')' => {
                let argument = &self.text[self.at + 1..][..length];
                self.advance(length + 2);
                Ok(argument)
            }
            _ => self.skip_brackets(b'(', b')'),
        }
    }

    /// Skips an argument in parentheses, if one follows.
    pub(super) fn skip_argument(&mut self) -> Result<()> {
        if self.peek() == b'(' {
            self.argument()?;
        }
        Ok(())
    }
}

/// Whether a byte may start a space or a comment.
#[inline(always)]
fn may_be_space(byte: u8) -> bool {
    static TABLE: [bool; 256] = byte_set(b" \n\r\t;/");
    TABLE[usize::from(byte)]
}

#[cold]
pub(super) fn error_at<T>(offset: usize, message: impl Into<Box<str>>) -> Result<T> {
    Err(Box::new(Error::new(Origin::at(offset), message)))
}

/// The bytes of a string, with `\\` and `\XX` replaced.
pub(super) fn unescape_bytes(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some(&first) = rest.first() {
        let escape = match *rest {
            [b'\\', b'\\', ..] => Some((b'\\', 2)),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map(|(high, low)| ((high * 16 + low) as u8, 3))
            }
            _ => None,
        };
        let (byte, length) = escape.unwrap_or((first, 1));
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// The text of a string.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    match memchr(b'\\', text.as_bytes()) {
        None => text.into(),
        Some(_) => String::from_utf8_lossy(&unescape_bytes(text)).into_owned().into(),
    }
}

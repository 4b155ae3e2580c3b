//! Remembers how types were spelled, since a module repeats a few long ones many times.

use dxilc_ir::Type;

use super::cursor::Cursor;

const CAPACITY: usize = 24;
/// Longer spellings are not kept, which bounds how far they can stretch the limit on nesting.
const MAX_LEN: usize = 128;

#[derive(Default)]
pub(super) struct Spellings<'a> {
    /// The first bytes of each spelling, for a quick test.
    heads: [u64; CAPACITY],
    entries: [Option<(&'a [u8], Type)>; CAPACITY],
    count: usize,
}

impl<'a> Spellings<'a> {
    /// Moves past a known spelling, if one is here.
    #[inline]
    pub(super) fn eat(&self, text: &mut Cursor) -> Option<Type> {
        let head = text.window();
        let known = self.heads[..self.count.min(CAPACITY)].iter().zip(&self.entries);
        let mut candidates = known.filter(|it| *it.0 == head).filter_map(|it| *it.1);
        let (spelling, ty) = candidates.find(|it| text.rest().starts_with(it.0))?;
        text.advance(spelling.len());
        Some(ty)
    }

    /// Remembers a type that ends in a bracket, which `text` has read from `start` on.
    pub(super) fn remember(&mut self, text: &Cursor<'a>, start: usize, ty: Type) {
        let spelling = text.since(start).as_bytes();
        if let Some(&head) = spelling.first_chunk().filter(|_| spelling.len() <= MAX_LEN)
            && !text.rest().is_empty()
        {
            self.heads[self.count % CAPACITY] = u64::from_le_bytes(head);
            self.entries[self.count % CAPACITY] = Some((spelling, ty));
            self.count += 1;
        }
    }
}

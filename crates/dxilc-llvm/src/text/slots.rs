//! Tables from names and numbers to what they stand for.

use rustc_hash::FxHashMap;

use super::cursor::Name;

pub(super) struct Slots<'a, T> {
    numbered: Vec<Option<T>>,
    /// Numbers from here on go in the map, so that a huge one allocates nothing.
    dense_limit: usize,
    others: FxHashMap<Name<'a>, Option<T>>,
}

impl<'a, T: Copy> Slots<'a, T> {
    /// A table for names in this many bytes of text.
    pub(super) fn new(text_len: usize) -> Self {
        Self { numbered: Vec::new(), dense_limit: text_len / 4, others: FxHashMap::default() }
    }

    pub(super) fn reserve(&mut self, numbers: usize, names: usize) {
        self.numbered.reserve(numbers);
        self.others.reserve(names);
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, name: Name<'a>) -> &mut Option<T> {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                if number as usize >= self.numbered.len() {
                    self.numbered.resize(number as usize + 16, None);
                }
                &mut self.numbered[number as usize]
            }
            _ => self.others.entry(name).or_insert(None),
        }
    }
}
